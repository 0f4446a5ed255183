// Merges a list that both sides have edited, part by part: a LINK's targets, a DIMENSION's elements, or the names of an
// IGNORE or a CONSTRAINT. Two parts are the same if they say the same once each side has the other's renames.
#include "compiler/merge/merger.h"

typedef struct {
    const Node *node;
    uint64_t key;
    TextSlice text;
    TextSlice separator; // before it
    bool inherited;      // from the base's list, unchanged
    bool written;
} ListPart;

// A side's version of the list.
typedef struct {
    TextSlice head;
    VEC(ListPart) parts;
    TextSlice tail;
    Map by_key;
    size_t next; // the first part that is neither written nor dropped
} SideList;

// The entity of an item's first part, or NULL if it has no list.
static const OutlineNode *first_part(const OutlineNode *entity) {
    if (entity->part) return entity;
    if (entity->space != SPACE_DIMENSION || !entity->children.count) return NULL;
    return entity->children.items[0];
}

// NULL after the last.
static const OutlineNode *next_part(const OutlineNode *entity) {
    if (!entity_is_element(entity)) return next_entity_of_item(entity);

    size_t next = entity->place + 1;
    return next < entity->parent->children.count ? entity->parent->children.items[next] : NULL;
}

static uint64_t part_key(Merger *merger, MergeVersion side, const OutlineNode *entity) {
    if (entity->name) return (uintptr_t)renames_key_of_entity(merger, side, entity);
    return renames_hash_uses(merger, side, entity, entity->shape, entity->uses.count);
}

static bool is_inherited(const OutlineNode *entity) {
    const OutlineNode *base = entity->partner;
    if (!base) return false;
    if (entity->name) return entity_key(entity) == entity_key(base);
    return entity_meaning(entity) == entity_meaning(base);
}

static ListPart *find_part(const SideList *list, uint64_t key) {
    return map_get(&list->by_key, &key, sizeof key);
}

// Cuts a side's code into parts. Returns false where that would lose something, such as a comment among them.
static bool read_list(Merger *merger, const MergeEntry *entry, MergeVersion side, SideList *list) {
    const TextItem *item = entry->items[side];
    if (!first_part(item->entity) || item_comments(item)) return false;
    if (!slices_equal(renames_apply(merger, side, item, OURS), renames_apply(merger, side, item, THEIRS))) return false;

    Respellings places = renames_in_item(merger, side, item, OURS);
    const Source *source = merger->sources[side];
    uint32_t read = item->offset;
    for (const OutlineNode *entity = first_part(item->entity); entity; entity = next_part(entity)) {
        // What has come from another statement may have been removed there.
        if (entity->part && entity->partner && entity->partner->node != entry->items[BASE]->node) return false;

        ListPart part = {.node = entity->part ? entity->part : entity->node};
        part.key = part_key(merger, side, entity);
        part.inherited = is_inherited(entity);
        part.separator = respell(merger->arena, source, (Span){read, part.node->span.start}, &places);
        part.text = respell(merger->arena, source, part.node->span, &places);
        VEC_PUSH(merger->arena, &list->parts, part);
        read = part.node->span.end;
    }
    list->tail = respell(merger->arena, source, (Span){read, item->offset + (uint32_t)item->code.size}, &places);

    // The first part may come to stand after another.
    ListPart *parts = list->parts.items;
    list->head = parts[0].separator;
    parts[0].separator = list->parts.count > 1 ? parts[1].separator : (TextSlice){", ", 2};

    VEC_EACH (part, &list->parts) *map_slot(merger->arena, &list->by_key, &part->key, sizeof part->key) = part;
    return true;
}

// Whether a part that neither side has kept may have been replaced by one, and removed or replaced otherwise by the
// other.
static bool have_rival_edits(const MergeEntry *entry, const SideList lists[SIDES]) {
    size_t kept = 0;
    bool additions_differ = false;
    for (MergeVersion side = OURS; side <= THEIRS; side++) {
        VEC_EACH (part, &lists[side].parts) {
            const ListPart *twin = find_part(&lists[other_side(side)], part->key);
            bool counted = side == THEIRS && twin && twin->inherited;
            if (part->inherited && !counted) kept++;
            if (!part->inherited && !twin) additions_differ = true;
        }
    }

    size_t had = 0;
    for (const OutlineNode *entity = first_part(entry_base_entity(entry, OURS)); entity; entity = next_part(entity))
        had++;
    return kept < had && additions_differ;
}

// The next part of a side that is still to be written, or NULL. Passes over those that the other side has removed.
static ListPart *pending_part(SideList lists[SIDES], MergeVersion side) {
    SideList *list = &lists[side];
    for (; list->next < list->parts.count; list->next++) {
        ListPart *part = &list->parts.items[list->next];
        bool removed = part->inherited && !find_part(&lists[other_side(side)], part->key);
        if (!part->written && !removed) return part;
    }
    return NULL;
}

// An order that does not depend on which side is ours, and that keeps rising numbers so.
static bool precedes(const ListPart *a, const ListPart *b) {
    if (a->node->kind == N_NUMBER && b->node->kind == N_NUMBER) return a->node->number < b->node->number;
    return slices_compare(a->text, b->text) < 0;
}

// Writes a part, which is `twin` on the other side unless that is NULL. A line break in either separator is kept.
static void write_part(Text *text, ListPart *part, ListPart *twin) {
    if (!twin) twin = part;
    TextSlice separator = slices_compare(part->separator, twin->separator) < 0 ? part->separator : twin->separator;
    TextSlice spelling = slices_compare(part->text, twin->text) < 0 ? part->text : twin->text;

    if (text->count) text_add_slice(text, separator);
    text_add_slice(text, spelling);
    part->written = true;
    twin->written = true;
}

// Writes the parts in an order that both sides' agree with. If there is none and `ordered`, returns false.
static bool interleave(Text *text, SideList lists[SIDES], bool ordered) {
    for (;;) {
        ListPart *next[SIDES] = {pending_part(lists, OURS), pending_part(lists, THEIRS)};
        if (!next[OURS] && !next[THEIRS]) return true;

        ListPart *twins[SIDES] = {0};
        for (MergeVersion side = OURS; side <= THEIRS; side++)
            if (next[side]) twins[side] = find_part(&lists[other_side(side)], next[side]->key);
        if (ordered && twins[OURS] && twins[THEIRS] && twins[OURS] != next[THEIRS]) return false;

        // What one side has added goes before the next part that both have.
        MergeVersion first;
        if (!next[OURS] || !next[THEIRS])
            first = next[OURS] ? OURS : THEIRS;
        else if (!twins[OURS] != !twins[THEIRS])
            first = twins[OURS] ? THEIRS : OURS;
        else
            first = precedes(next[OURS], next[THEIRS]) ? OURS : THEIRS;
        write_part(text, next[first], twins[first]);
    }
}

TextSlice lists_merge(Merger *merger, const MergeEntry *entry) {
    const TextSlice conflict = {0};
    SideList lists[SIDES] = {0};
    if (!entry->items[BASE]) return conflict;
    for (MergeVersion side = OURS; side <= THEIRS; side++)
        if (!read_list(merger, entry, side, &lists[side])) return conflict;

    const SideList *ours = &lists[OURS];
    if (!slices_equal(ours->head, lists[THEIRS].head) || !slices_equal(ours->tail, lists[THEIRS].tail)) return conflict;
    if (!first_part(entry_base_entity(entry, OURS)) || have_rival_edits(entry, lists)) return conflict;

    Text parts = {.arena = merger->arena};
    bool ordered = entry->items[BASE]->node->kind == N_DIMENSION;
    if (!interleave(&parts, lists, ordered) || !parts.count) return conflict;

    Text code = {.arena = merger->arena};
    text_add_slice(&code, ours->head);
    text_add_bytes(&code, parts.items, parts.count);
    text_add_slice(&code, ours->tail);
    return slice_of(&code);
}
