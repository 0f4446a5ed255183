// Settles the entries that only one side has. A removal stands unless the other side has edited what it removes, or has
// added to it: a setting under an instance, or a comment above an item.
#include "compiler/merge/merger.h"

static const char REMOVED_AND_CHANGED[] = "one side removed what the other changed";
static const char RESTATED[] = "one side rewrote what the other changed or removed";

// The item that this one belongs to, or NULL.
static const TextItem *owner_of(const TextItem *item) {
    return item->follows ? item->instance : item->documented;
}

// Whether the side has done more to an entry than to lay it out, or to follow a rename.
static bool is_edited(const MergeEntry *entry, MergeVersion side) {
    const TextItem *item = entry->items[side];
    const TextItem *base = entry->items[BASE];
    if (!item || !base) return item != base;

    if (!slices_equal(item_trailing_comment(item), item_trailing_comment(base))) return true;
    if (entry_is_rewritten(entry, side)) {
        if (entry_changes_meaning(entry, side) || item_comments(item) != item_comments(base)) return true;
        if (item->entity && item->entity->name && entity_key(item->entity) != entity_key(item->entity->partner))
            return true;
    }

    // What both sides have removed from a block is no edit of it.
    VEC_EACH (child, &entry->children)
        if ((*child)->items[side] && is_edited(*child, side)) return true;
    return entry->end && is_edited(entry->end, side);
}

// The outermost of an item and its owners that the other side has removed, or NULL.
static MergeEntry *removed_with(const TextItem *item, MergeVersion side) {
    assert(item);
    MergeEntry *outermost = NULL;
    for (; item && !item->entry->items[other_side(side)]; item = owner_of(item))
        if (item->entry->items[BASE]) outermost = item->entry;
    return outermost;
}

static bool is_added_by_both(const MergeEntry *entry) {
    return entry_is_on_both_sides(entry) && !entry->items[BASE];
}

// Two new things of one name are one only if they hold the same.
static bool tells_additions_apart(const MergeEntry *block, const TextItem *item) {
    if (!item->node || is_added_by_both(item->entry)) return false;
    return is_added_by_both(block) || (item->follows && item->instance && is_added_by_both(item->instance->entry));
}

// Whether the item says again, in another form, some of what the other side has changed or removed: one LINK may have
// become two, or `SET Skill` have become `SET Ann.Skill`.
static bool restates_an_edit(const MergeEntry *block, const TextItem *item, MergeVersion side) {
    if (!entry_is_rewritten(item->entry, side) || entry_is_rewritten(item->entry, other_side(side))) return false;

    for (const OutlineNode *entity = item->entity; entity; entity = next_entity_of_item(entity)) {
        if (!entity->partner) continue;
        const MergeEntry *origin = item_at(block->items[BASE], entity->partner->node->span.start)->entry;
        if (origin != item->entry && is_edited(origin, other_side(side))) return true;
    }
    return false;
}

static void settle_side(const MergeEntry *block, MergeVersion side) {
    const TextItems *items = &block->items[side]->children;
    VEC_EACH (item, items) {
        MergeEntry *removal = removed_with(*item, side);
        if (removal && is_edited((*item)->entry, side)) removal->conflict = REMOVED_AND_CHANGED;
        if (tells_additions_apart(block, *item)) (*item)->entry->conflict = ADDED_TWICE;
        if (restates_an_edit(block, *item, side)) (*item)->entry->conflict = RESTATED;
    }

    // A conflict shows the removed thing whole.
    VEC_EACH (item, items) {
        const MergeEntry *removal = removed_with(*item, side);
        if (removal && removal->conflict) (*item)->entry->conflict = removal->conflict;
    }
}

void entries_settle_removals(MergeEntry *block) {
    // A block that one side alone has is kept or removed as a whole.
    if (!entry_is_on_both_sides(block)) return;

    settle_side(block, OURS);
    settle_side(block, THEIRS);
    VEC_EACH (child, &block->children) {
        MergeEntry *entry = *child;
        entry->removed = entry->items[BASE] && !entry_is_on_both_sides(entry) && !entry->conflict;
    }
}
