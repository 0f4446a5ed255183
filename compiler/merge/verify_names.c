// Finds names in one side's text whose meaning the other side has changed.
#include "compiler/merge/verify.h"

// Adds the keys of the names that a side declares anew to a set.
static void note_new_names(Arena *arena, const OutlineNode *parent, Map *names) {
    VEC_EACH (child, &parent->children) {
        const OutlineNode *entity = *child;
        if (!entity->name) continue;

        bool is_new = !entity->partner || entity_key(entity->partner) != entity_key(entity);
        if (is_new) *map_slot_at(arena, names, entity_key(entity)) = names;
        note_new_names(arena, entity, names);
    }
}

static size_t count_declarations(const OutlineNode *parent, const Name *key) {
    size_t count = 0;
    VEC_EACH (child, &parent->children)
        if ((*child)->name) count += (entity_key(*child) == key) + count_declarations(*child, key);
    return count;
}

// Whether a use has one of the other side's new names, which are in `names`, and could mean more than one thing.
static bool may_be_captured(Merger *merger, MergeVersion side, const NameUse *use, Map *names) {
    const Name *key = renames_key_of_use(merger, side, use);
    if (!map_get_at(names, key)) return false;
    if (key == use->key) return true;

    // The use has followed a rename, which is safe if nothing else has the name. That is asked once.
    *map_slot_at(merger->arena, names, key) = NULL;
    const MergeSide *sides = merger->sides;
    return count_declarations(&sides[OURS].outline.root, key) + count_declarations(&sides[THEIRS].outline.root, key) >
           1;
}

static bool may_hold_capture(Merger *merger, MergeVersion side, const OutlineNode *entity, Map *names) {
    VEC_EACH (use, &entity->uses)
        if (may_be_captured(merger, side, use, names)) return true;
    if (entity_holds_items(entity)) return false;

    VEC_EACH (child, &entity->children)
        if (may_hold_capture(merger, side, *child, names)) return true;
    return false;
}

static bool may_have_captures(const DraftCheck *check, MergeVersion side) {
    Merger *merger = check->merger;
    Map names = {0};
    note_new_names(merger->arena, &merger->sides[other_side(side)].outline.root, &names);

    VEC_EACH (mark, &check->draft->marks) {
        if (!entry_has_code_of(mark->entry, side)) continue;
        for (const OutlineNode *entity = mark->entry->items[side]->entity; entity; entity = next_entity_of_item(entity))
            if (may_hold_capture(merger, side, entity, &names)) return true;
    }
    return false;
}

static bool is_member_of_class(const OutlineNode *entity) {
    Namespace holder = entity->parent->space;
    return entity->space == SPACE_MEMBER && (holder == SPACE_CLASS || holder == SPACE_EXTENSION);
}

static void check_names(DraftCheck *check, MergeVersion side, const OutlineNode *entity, MergeEntry *entry) {
    const OutlineNode *written = entity->partner;
    if (!entry_has_code_of(entry, side) || written->uses.count != entity->uses.count) return;

    for (size_t i = 0; i < entity->uses.count; i++) {
        const OutlineNode *was = written->uses.items[i].target;
        const OutlineNode *is = entity->uses.items[i].target;
        if (!was || !is || !was->partner || was->partner == is) continue;

        // An override is still the same member.
        if (is_member_of_class(was) && is_member_of_class(is)) continue;
        const char *reason = "together the changes make %s stand for something else";
        draft_dispute(check, entry, arena_printf(check->merger->arena, reason, is->name->text));
    }
}

void verify_captures(DraftCheck *check, MergeVersion side) {
    if (!may_have_captures(check, side)) return;

    DraftComparison *comparison = draft_compare_with(check, check->merger->sides[side].package);
    outline_resolve_uses(&comparison->old);
    outline_resolve_uses(&comparison->draft);
    draft_visit_entities(check, side, &comparison->draft.root, check_names);
}

void verify_doubted_names(DraftCheck *check, MergeVersion side) {
    if (!check->merger->sides[side].doubted.entries) return;

    VEC_EACH (mark, &check->draft->marks) {
        if (!entry_has_code_of(mark->entry, side)) continue;
        const OutlineNode *entity = mark->entry->items[side]->entity;
        for (; entity; entity = next_entity_of_item(entity)) {
            // Of a blended list, the other side has dealt with the parts that the base had.
            if (mark->entry->is_blend && entity->partner) continue;
            const char *reason = imported_renames_doubt(check->merger, side, entity);
            if (reason) draft_dispute(check, mark->entry, reason);
        }
    }
}
