// Puts a block's entries in order. What neither side has moved keeps the base's order, and each side's new and moved
// entries go into the gaps where it put them. Two runs in one gap are ordered by their text, so that the result is the
// same whichever side is ours. Last, settings go back under their instances, and comments above their items.
#include "compiler/merge/merger.h"

// Items whose order may matter to each other; the diff knows whether it does. It is a key, and has no padding.
typedef struct {
    const MergeEntry *owner;
    uintptr_t kind;
} OrderFamily;

typedef struct {
    bool moved;  // by either side
    bool placed; // it is in the order
    uint32_t rank;
    uint32_t gaps[SIDES]; // 0, or one more than the gap that the side has put it in

    bool pulled; // it has left the order for another entry's `before` or `after`
    MergeEntries before, after;
    MergeEntry *last_follower;
} EntryPlacement;

typedef struct {
    Merger *merger;
    Arena *arena;
    const MergeEntry *block;
    bool reversed;
    EntryPlacement *placements;   // for each child
    MergeEntries inserted[SIDES]; // what the side has added or moved, in its order
    MergeEntries order;
} BlockOrder;

// A part of a side's insertions.
typedef struct {
    MergeEntry **next, **end;
} EntryRun;

static EntryPlacement *placement_of(const BlockOrder *order, const MergeEntry *entry) {
    return &order->placements[entry->index];
}

static OrderFamily family_of(const MergeEntry *entry) {
    const TextItem *item = entry_item(entry);
    return (OrderFamily){item->instance ? item->instance->entry : entry->parent,
                         item->node ? item->node->kind : N_COMMENT};
}

// Whether it is a statement that can undo an earlier one. A new declaration undoes nothing, wherever it stands.
static bool is_setting(const MergeEntry *entry) {
    NodeKind kind = family_of(entry).kind;
    return kind == N_SET || kind == N_AFFECT || kind == N_LINK || kind == N_ACTIVATE;
}

bool order_is_touched(const Merger *merger, const MergeEntry *entry, MergeVersion side) {
    OrderFamily family = family_of(entry);
    return map_get(&merger->sides[side].reordered, &family, sizeof family);
}

static void insert(BlockOrder *order, MergeVersion side, MergeEntry *entry, uint32_t gap) {
    Merger *merger = order->merger;
    EntryPlacement *placement = placement_of(order, entry);
    placement->gaps[side] = gap + 1;
    placement->moved = entry->items[BASE];
    VEC_PUSH(order->arena, &order->inserted[side], entry);

    if (!placement->moved && !is_setting(entry)) return;
    OrderFamily family = family_of(entry);
    *map_slot(merger->arena, &merger->sides[side].reordered, &family, sizeof family) = entry;
    if (placement->moved && family.kind != N_COMMENT) VEC_PUSH(merger->arena, &merger->moved, entry);
}

// Gap n lies before the base's item n.
static void find_insertions(BlockOrder *order, MergeVersion side) {
    const TextItem *block = order->block->items[side];
    if (!block) return;

    Ids base_places = {0};
    VEC_EACH (item, &block->children)
        if ((*item)->entry->items[BASE]) VEC_PUSH(order->arena, &base_places, (*item)->entry->index);
    const bool *stays = longest_increasing(order->arena, &base_places);

    uint32_t gap = 0;
    VEC_EACH (item, &block->children) {
        MergeEntry *entry = (*item)->entry;
        bool is_in_place = false;
        if (entry->items[BASE]) is_in_place = *stays++;

        if (is_in_place)
            gap = entry->index + 1;
        else
            insert(order, side, entry, gap);
    }
}

// What both sides have put somewhere takes the earlier place.
static void place(BlockOrder *order, MergeEntry *entry) {
    EntryPlacement *placement = placement_of(order, entry);
    if (placement->placed || entry->removed) return;

    placement->placed = true;
    placement->rank = (uint32_t)order->order.count;
    VEC_PUSH(order->arena, &order->order, entry);
}

static void place_run(BlockOrder *order, EntryRun run) {
    for (; run.next < run.end; run.next++) place(order, *run.next);
}

// Notes two runs between which no one has chosen an order, if it may matter.
static void note_tie(BlockOrder *order, const EntryRun runs[SIDES]) {
    Merger *merger = order->merger;
    bool may_matter = false;
    for (MergeEntry **entry = runs[OURS].next; entry < runs[OURS].end; entry++)
        may_matter |= is_setting(*entry) && order_is_touched(merger, *entry, THEIRS);
    if (!may_matter) return;

    MergeEntries *tie = NEW(merger->arena, MergeEntries);
    for (MergeVersion side = OURS; side <= THEIRS; side++) {
        for (MergeEntry **entry = runs[side].next; entry < runs[side].end; entry++) {
            if (!is_setting(*entry) || !order_is_touched(merger, *entry, other_side(side))) continue;
            VEC_PUSH(merger->arena, tie, *entry);
            (*entry)->tie = tie;
        }
    }
    merger->has_ties = true;
}

static void place_runs(BlockOrder *order, const EntryRun runs[SIDES]) {
    MergeVersion first = OURS;
    if (runs[OURS].next < runs[OURS].end && runs[THEIRS].next < runs[THEIRS].end) {
        TextSlice ours = (*runs[OURS].next)->items[OURS]->code;
        TextSlice theirs = (*runs[THEIRS].next)->items[THEIRS]->code;
        if ((slices_compare(ours, theirs) > 0) != order->reversed) first = THEIRS;
        note_tie(order, runs);
    }

    place_run(order, runs[first]);
    place_run(order, runs[other_side(first)]);
}

// Takes from the front of `rest` the entries that this side alone has put in the gap.
static EntryRun take_own(const BlockOrder *order, EntryRun *rest, MergeVersion side, uint32_t gap) {
    EntryRun own = {rest->next, rest->next};
    for (; own.end < rest->end; own.end++) {
        const uint32_t *gaps = placement_of(order, *own.end)->gaps;
        if (gaps[side] != gap + 1 || gaps[other_side(side)] == gap + 1) break;
    }
    rest->next = own.end;
    return own;
}

// Takes one entry, if the next is in the gap.
static EntryRun take_shared(const BlockOrder *order, EntryRun *rest, MergeVersion side, uint32_t gap) {
    EntryRun shared = {rest->next, rest->next};
    if (rest->next < rest->end && placement_of(order, *rest->next)->gaps[side] == gap + 1) shared.end = ++rest->next;
    return shared;
}

// What both sides have put in the gap keeps its place among each side's own.
static void fill_gap(BlockOrder *order, EntryRun rest[SIDES], uint32_t gap) {
    for (;;) {
        EntryRun own[SIDES] = {take_own(order, &rest[OURS], OURS, gap), take_own(order, &rest[THEIRS], THEIRS, gap)};
        place_runs(order, own);

        EntryRun ours = take_shared(order, &rest[OURS], OURS, gap);
        EntryRun theirs = take_shared(order, &rest[THEIRS], THEIRS, gap);
        if (ours.next == ours.end) return;

        assert(theirs.next < theirs.end);
        if (*ours.next == *theirs.next)
            place_run(order, ours);
        else
            place_runs(order, (EntryRun[]){ours, theirs});
    }
}

static EntryRun run_of(const MergeEntries *entries) {
    if (!entries->count) return (EntryRun){0};
    return (EntryRun){entries->items, entries->items + entries->count};
}

static void merge_sequences(BlockOrder *order) {
    find_insertions(order, OURS);
    find_insertions(order, THEIRS);
    EntryRun rest[SIDES] = {run_of(&order->inserted[OURS]), run_of(&order->inserted[THEIRS])};

    const TextItem *base = order->block->items[BASE];
    uint32_t count = base ? (uint32_t)base->children.count : 0;
    for (uint32_t gap = 0; gap < count; gap++) {
        fill_gap(order, rest, gap);
        MergeEntry *entry = order->block->children.items[gap];
        if (!placement_of(order, entry)->moved) place(order, entry);
    }
    fill_gap(order, rest, count);
}

static void pull(BlockOrder *order, MergeEntry *entry, MergeEntries *into) {
    placement_of(order, entry)->pulled = true;
    VEC_PUSH(order->arena, into, entry);
}

// A setting under another instance than its own would be that one's.
static void return_settings(BlockOrder *order) {
    MergeEntries strays = {0};
    MergeEntry *first_instance = NULL;
    MergeEntry *above = NULL;
    VEC_EACH (entry, &order->order) {
        const TextItem *item = entry_item(*entry);
        if (item->node && item->node->kind == N_INSTANCE) {
            above = *entry;
            placement_of(order, above)->last_follower = above;
            if (!first_instance) first_instance = above;
        }
        if (!item->follows) continue;

        const MergeEntry *own = item->instance ? item->instance->entry : NULL;
        if (own != above)
            VEC_PUSH(order->arena, &strays, *entry);
        else if (above)
            placement_of(order, above)->last_follower = *entry;
    }

    VEC_EACH (stray, &strays) {
        const TextItem *instance = entry_item(*stray)->instance;
        if (!instance) {
            pull(order, *stray, &placement_of(order, first_instance)->before);
            continue;
        }

        const MergeEntry *last = placement_of(order, instance->entry)->last_follower;
        assert(last); // an instance goes only with all that follows it
        pull(order, *stray, &placement_of(order, last)->after);
    }
}

// The entry below a comment in a version, or NULL.
static MergeEntry *documented_in(const MergeEntry *comment, MergeVersion version) {
    const TextItem *item = comment->items[version];
    return item && item->documented ? item->documented->entry : NULL;
}

// Where both sides have put something new under a comment, it heads both.
static MergeEntry *documented_entry(const BlockOrder *order, const MergeEntry *comment) {
    MergeEntry *ours = documented_in(comment, OURS);
    MergeEntry *theirs = documented_in(comment, THEIRS);
    if (!entry_is_on_both_sides(comment)) return ours ? ours : theirs;

    if (comment->items[BASE] && ours == documented_in(comment, BASE)) return theirs;
    if (comment->items[BASE] && theirs == documented_in(comment, BASE)) return ours;
    if (!ours || !theirs) return NULL;
    return placement_of(order, ours)->rank < placement_of(order, theirs)->rank ? ours : theirs;
}

static void return_comments(BlockOrder *order) {
    VEC_EACH (entry, &order->order) {
        const MergeEntry *documented = entry_item(*entry)->node ? NULL : documented_entry(order, *entry);
        if (documented && !documented->removed) pull(order, *entry, &placement_of(order, documented)->before);
    }
}

static void add_with_pulled(const BlockOrder *order, MergeEntry *entry, MergeEntries *result) {
    const EntryPlacement *placement = placement_of(order, entry);
    VEC_EACH (earlier, &placement->before) add_with_pulled(order, *earlier, result);
    VEC_PUSH(order->arena, result, entry);
    VEC_EACH (later, &placement->after) add_with_pulled(order, *later, result);
}

MergeEntries entries_order(Merger *merger, MergeEntry *block, bool reversed) {
    BlockOrder order = {
        .merger = merger,
        .arena = merger->arena,
        .block = block,
        .reversed = reversed,
        .placements = NEW_ARRAY(merger->arena, EntryPlacement, block->children.count),
    };
    merge_sequences(&order);
    return_settings(&order);
    return_comments(&order);

    MergeEntries result = {0};
    VEC_RESERVE(order.arena, &result, order.order.count);
    VEC_EACH (entry, &order.order)
        if (!placement_of(&order, *entry)->pulled) add_with_pulled(&order, *entry, &result);
    return result;
}
