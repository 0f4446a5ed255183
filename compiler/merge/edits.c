// Tells a change of meaning from one of comments or of layout.
#include "compiler/merge/merger.h"
#include "compiler/syntax/scanner.h"

// How the names in an entity are read: as the diff reads them, or with `merger`, as the result will have them.
typedef struct {
    Merger *merger;
    MergeVersion side;
} NameReading;

static uint64_t own_meaning(NameReading reading, const OutlineNode *entity) {
    if (!reading.merger) return entity_meaning(entity);
    return renames_hash_uses(reading.merger, reading.side, entity, entity->shape, entity->uses.count);
}

static const Name *own_key(NameReading reading, const OutlineNode *entity) {
    if (!entity->name) return NULL;
    if (reading.merger) return renames_key_of_entity(reading.merger, reading.side, entity);
    return entity_key(entity->old && entity->partner ? entity->partner : entity);
}

// A hash of all that an item's code says. The elements of a dimension and the members of a function are in its code.
static uint64_t code_meaning(NameReading reading, const OutlineNode *first) {
    uint64_t hash = (uintptr_t)own_key(reading, first);
    for (const OutlineNode *entity = first; entity; entity = next_entity_of_item(entity))
        hash = hash_mix(hash, own_meaning(reading, entity));
    if (entity_holds_items(first)) return hash;

    VEC_EACH (child, &first->children)
        if ((*child)->space != SPACE_LOCAL) hash = hash_mix(hash, code_meaning(reading, *child));
    return hash;
}

const OutlineNode *entry_base_entity(const MergeEntry *entry, MergeVersion side) {
    const Node *node = entry->items[BASE]->node;
    const OutlineNode *entity = entry->items[side]->entity;
    while (!entity->partner || entity->partner->node != node) entity = next_entity_of_item(entity);

    OutlineNode *const *siblings = entity->partner->parent->children.items;
    size_t place = entity->partner->place;
    while (place && siblings[place - 1]->node == node) place--;
    return siblings[place];
}

bool entry_changes_meaning(const MergeEntry *entry, MergeVersion side) {
    const TextItem *item = entry->items[side];
    if (!item->node || !entry_is_rewritten(entry, side)) return false;
    if (!entry->items[BASE]) return true;

    NameReading as_diff = {0};
    return code_meaning(as_diff, item->entity) != code_meaning(as_diff, entry_base_entity(entry, side));
}

bool entry_renames_lost_element(const MergeEntry *entry, MergeVersion side) {
    const TextItem *base = entry->items[BASE];
    if (!base || !base->node || base->node->kind != N_DIMENSION) return false;

    const OutlineNode *for_other = entry_base_entity(entry, other_side(side));
    VEC_EACH (element, &entry_base_entity(entry, side)->children) {
        const OutlineNode *now = (*element)->partner;
        bool renamed = now && now->name && entity_key(now) != entity_key(*element);
        if (renamed && !for_other->children.items[(*element)->place]->partner) return true;
    }
    return false;
}

bool entry_sides_agree(Merger *merger, const MergeEntry *entry) {
    uint64_t ours = code_meaning((NameReading){merger, OURS}, entry->items[OURS]->entity);
    uint64_t theirs = code_meaning((NameReading){merger, THEIRS}, entry->items[THEIRS]->entity);
    return ours == theirs;
}

// The first comment in text that has no tokens, without the blanks after it; or nothing.
static TextSlice first_comment(TextSlice gap) {
    const char *start = gap.size ? memchr(gap.bytes, '#', gap.size) : NULL;
    if (!start) return (TextSlice){0};

    TextSlice comment = slice_first_line((TextSlice){start, (size_t)(gap.bytes + gap.size - start)});
    while (strchr(" \t\r\n", comment.bytes[comment.size - 1])) comment.size--;
    return comment;
}

static uint64_t mix_comments(uint64_t hash, TextSlice gap) {
    const char *end = gap.bytes + gap.size;
    for (TextSlice comment = first_comment(gap); comment.size; comment = first_comment(gap)) {
        hash = hash_mix(hash, hash_bytes(comment.bytes, comment.size));
        gap.bytes = comment.bytes + comment.size;
        gap.size = (size_t)(end - gap.bytes);
    }
    return hash;
}

static uint64_t mix_spacing(uint64_t hash, TextSlice gap) {
    return hash_mix(hash, hash_bytes(gap.bytes, gap.size));
}

static uint64_t hash_gaps(const TextItem *item, uint64_t (*mix)(uint64_t hash, TextSlice gap)) {
    if (!item) return 0;
    TextSlice code = item->code;
    if (!code.size || item_is_comment(item)) return mix(0, code);

    // The scanner needs no more of the file than that it ends in a NUL.
    Source rest = {.text = code.bytes, .size = (uint32_t)code.size};
    Scanner scanner = {.source = &rest};
    uint64_t hash = 0;
    for (uint32_t at = 0; at < code.size;) {
        Token token = scanner_next(&scanner);
        hash = mix(hash, (TextSlice){code.bytes + at, token.span.start - at});
        at = token.span.end;
    }
    return hash;
}

uint64_t item_comments(const TextItem *item) {
    return hash_gaps(item, mix_comments);
}

uint64_t item_spacing(const TextItem *item) {
    return hash_gaps(item, mix_spacing);
}

TextSlice item_trailing_comment(const TextItem *item) {
    return item ? first_comment(item->trail) : (TextSlice){0};
}
