// Gathers the items of the three versions into entries. Code is paired with the base's as the diff pairs it, and a
// comment by its text and its neighbours. What is left is new, and is one entry where both sides have added it.
#include "compiler/merge/merger.h"

// Items that wait for a partner with the same key, first come first served.
typedef struct {
    TextItems items;
    size_t taken;
} ItemQueue;

// Returns a key of a block's child, or 0 to leave it out.
typedef uint64_t CommentKey(const TextItem *block, const TextItem *comment);

static void enqueue(Arena *arena, Map *queues, uint64_t key, TextItem *item) {
    void **slot = map_slot(arena, queues, &key, sizeof key);
    if (!*slot) *slot = NEW(arena, ItemQueue);
    ItemQueue *queue = *slot;
    VEC_PUSH(arena, &queue->items, item);
}

// NULL if none waits.
static TextItem *dequeue(const Map *queues, uint64_t key) {
    ItemQueue *queue = map_get(queues, &key, sizeof key);
    return queue && queue->taken < queue->items.count ? queue->items.items[queue->taken++] : NULL;
}

static void join(MergeEntry *entry, MergeVersion version, TextItem *item) {
    assert(!entry->items[version] && !item->entry);
    entry->items[version] = item;
    item->entry = entry;
}

static void add_entry(Merger *merger, MergeEntry *block, MergeVersion version, TextItem *item) {
    MergeEntry *entry = NEW(merger->arena, MergeEntry);
    entry->parent = block;
    entry->index = (uint32_t)block->children.count;
    join(entry, version, item);
    VEC_PUSH(merger->arena, &block->children, entry);
}

// ---- A side and the base

// The text of one could not stand for the other where they differ in these.
static bool have_one_form(const TextItem *item, const OutlineNode *partner, const TextItem *base) {
    return !item->end == !base->end && item->follows == entity_follows_instance(partner);
}

static void pair_code(const TextItem *base_block, TextItem *item, MergeVersion side) {
    for (const OutlineNode *entity = item->entity; entity; entity = next_entity_of_item(entity)) {
        if (!entity->partner) continue;

        const TextItem *base = item_at(base_block, entity->partner->node->span.start);
        assert(base && base->node == entity->partner->node);
        if (!base->entry->items[side] && have_one_form(item, entity->partner, base))
            return join(base->entry, side, item);
    }
}

// Stands for the block's child at a place, which may lie outside it. 0 where that has no entry yet.
static uint64_t neighbour_key(const TextItem *block, size_t place) {
    if (place >= block->children.count) return 1;
    return (uintptr_t)block->children.items[place]->entry;
}

static uint64_t by_next_item(const TextItem *block, const TextItem *comment) {
    return neighbour_key(block, (size_t)comment->place + 1);
}

static uint64_t by_previous_item(const TextItem *block, const TextItem *comment) {
    return neighbour_key(block, (size_t)comment->place - 1);
}

static uint64_t by_text(const TextItem *block, const TextItem *comment) {
    (void)block;
    return item_comments(comment);
}

static uint64_t by_text_and_next_item(const TextItem *block, const TextItem *comment) {
    return hash_mix(by_text(block, comment), by_next_item(block, comment));
}

// The comment of an item that has gone is not that of the item which has taken its place.
static uint64_t free_by_previous_item(const TextItem *block, const TextItem *comment) {
    return comment->documented ? 0 : by_previous_item(block, comment);
}

static void pair_comments(Merger *merger, const MergeEntry *block, MergeVersion side, CommentKey *key_of) {
    const TextItem *base = block->items[BASE];
    const TextItem *own = block->items[side];

    Map queues = {0};
    VEC_EACH (item, &base->children) {
        if ((*item)->node || (*item)->entry->items[side]) continue;
        uint64_t key = key_of(base, *item);
        if (key) enqueue(merger->arena, &queues, key, *item);
    }
    if (!queues.entries) return;

    VEC_EACH (item, &own->children) {
        if ((*item)->node || (*item)->entry) continue;
        const TextItem *partner = dequeue(&queues, key_of(own, *item));
        if (partner) join(partner->entry, side, *item);
    }
}

static void pair_with_base(Merger *merger, const MergeEntry *block, MergeVersion side) {
    VEC_EACH (item, &block->items[side]->children) pair_code(block->items[BASE], *item, side);

    static CommentKey *const surest_first[] = {by_text_and_next_item, by_text, by_next_item, free_by_previous_item};
    for (size_t i = 0; i < COUNT_OF(surest_first); i++) pair_comments(merger, block, side, surest_first[i]);
}

// ---- What the sides have added

// Whether any number of such statements add up, so that two differ unless they are the same throughout.
static bool is_cumulative(const OutlineNode *entity) {
    NodeKind kind = entity->node->kind;
    if (kind == N_LINK) return entity_links_a_set(entity);
    return kind == N_CHECK || kind == N_IMPORT || kind == N_IGNORE || kind == N_CONSTRAINT;
}

// What an item declares or sets. With `whole`, also what it says of that.
static uint64_t addition_key(Merger *merger, MergeVersion side, const TextItem *item, bool whole) {
    if (!item->node) return hash_mix(item_comments(item), item->documented ? (uintptr_t)item->documented->entry : 0);

    const OutlineNode *entity = item->entity;
    uint64_t key = item->instance ? (uintptr_t)item->instance->entry : 0;
    key = hash_mix(key, !item->end);
    if (entity->name) key = hash_mix(key + entity->space, (uintptr_t)renames_key_of_entity(merger, side, entity));

    if (whole) {
        for (; entity; entity = next_entity_of_item(entity))
            key = renames_hash_uses(merger, side, entity, hash_mix(key, entity->shape), entity->uses.count);
        return key;
    }

    // The subject of a member is its kind and its shape, and only the shape tells its pieces apart.
    if (entity->name && !node_shape(item->node)) return key;
    return renames_hash_uses(merger, side, entity, hash_mix(key, entity->subject_shape), entity->subject_uses);
}

// Each kind's key has the entries of the kinds before it.
typedef enum { ADDED_DECLARATION, ADDED_STATEMENT, ADDED_COMMENT } AdditionKind;

static bool is_new(const TextItem *item, AdditionKind kind) {
    if (item->entry && (item->entry->items[BASE] || entry_is_on_both_sides(item->entry))) return false;

    if (!item->node) return kind == ADDED_COMMENT;
    return kind == (item->entity->name ? ADDED_DECLARATION : ADDED_STATEMENT);
}

// Joins those of their new items to ours that have the same key.
static void pair_additions(Merger *merger, const MergeEntry *block, AdditionKind kind, bool whole) {
    Map queues = {0};
    VEC_EACH (item, &block->items[OURS]->children)
        if (is_new(*item, kind)) enqueue(merger->arena, &queues, addition_key(merger, OURS, *item, whole), *item);
    if (!queues.entries) return;

    VEC_EACH (item, &block->items[THEIRS]->children) {
        if (!is_new(*item, kind)) continue;
        const TextItem *partner = dequeue(&queues, addition_key(merger, THEIRS, *item, whole));
        if (!partner) continue;

        bool adds_up = kind == ADDED_STATEMENT && !whole && is_cumulative((*item)->entity);
        if (!adds_up) join(partner->entry, THEIRS, *item);
    }
}

static void add_unpaired(Merger *merger, MergeEntry *block, MergeVersion version) {
    if (!block->items[version]) return;
    VEC_EACH (item, &block->items[version]->children)
        if (!(*item)->entry) add_entry(merger, block, version, *item);
}

void entries_align(Merger *merger, MergeEntry *block) {
    block->end = NEW(merger->arena, MergeEntry);
    for (MergeVersion version = OURS; version <= BASE; version++)
        if (block->items[version]) join(block->end, version, block->items[version]->end);

    add_unpaired(merger, block, BASE);
    for (MergeVersion side = OURS; side <= THEIRS; side++)
        if (block->items[BASE] && block->items[side]) pair_with_base(merger, block, side);

    add_unpaired(merger, block, OURS);
    if (entry_is_on_both_sides(block)) {
        pair_additions(merger, block, ADDED_DECLARATION, false);
        pair_additions(merger, block, ADDED_STATEMENT, true);
        pair_additions(merger, block, ADDED_STATEMENT, false);
        pair_additions(merger, block, ADDED_COMMENT, true);
    }
    add_unpaired(merger, block, THEIRS);

    VEC_EACH (child, &block->children)
        if (entry_item(*child)->end) entries_align(merger, *child);
    entries_settle_removals(block);
}
