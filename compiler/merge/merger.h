// What the steps of a merge share. Each version's text is cut into items. The diff's outline says which of a side's
// items are the base's, and which names it has changed. Each thing that any version has then becomes one entry of a
// tree; the entries are put in order and written, and the result is checked.
#ifndef HECTOR_MERGER_H
#define HECTOR_MERGER_H

#include "compiler/diff/outline.h"
#include "compiler/merge/merged_text.h"

typedef struct TextItem TextItem;
typedef struct MergeEntry MergeEntry;
typedef VEC(TextItem *) TextItems;
typedef VEC(MergeEntry *) MergeEntries;

// A declaration or a statement, a paragraph of comment, or the end of a block. A file is a block with no head.
// Together the items cover the text.
struct TextItem {
    const Node *node; // NULL for a comment or an end
    TextSlice lead;   // blank lines and the indent
    TextSlice code;   // of a block, only the head with its brace
    TextSlice trail;  // a comment and the line's end, unless another item follows on the line
    bool starts_line;
    uint32_t offset; // of the code
    uint32_t place;  // in its block

    TextItems children;
    TextItem *end; // NULL unless it is a block

    // These three are not set in the base, which has an outline for each side.
    OutlineNode *entity; // the first, where it has one for each entry of a list
    TextItem *instance;  // that it is about
    bool follows;        // its meaning depends on which instance stands above it, or that none does

    TextItem *documented; // of a comment, the item directly below it
    MergeEntry *entry;
};

// One thing, in the versions that have it.
struct MergeEntry {
    TextItem *items[VERSIONS];
    MergeEntry *parent;
    MergeEntries children; // of a block; the base's come first, in its order
    MergeEntry *end;

    bool removed;
    const char *conflict; // the reason, or NULL
    bool as_written;      // the conflict shows each side without the other's renames
    MergeVersion source;  // whose code was last written
    bool is_blend;        // that code has parts of the other side's list too

    uint32_t index;    // among its parent's children
    MergeEntries *tie; // what both sides have put in its place, where their order may matter
};

// A reason that two steps give for a conflict.
#define ADDED_TWICE "both sides added this, differently"

// A side, and how it differs from the base.
typedef struct {
    const Package *package;
    Outline base;
    Outline outline;
    TextItem *file;

    Map carried;   // an entity to the CarriedName that the other side has given it
    Map old_names; // the keys of those entities
    bool resolved; // the outline's uses have their targets
    Map doubted;   // the key of a name that the other side may have renamed in another file, to its new name's Node
    Map reordered; // the set of OrderFamily in which it has moved an item or added a setting
} MergeSide;

typedef struct {
    Workspace *workspace;
    Arena *arena;
    const MergeRequest *request;
    const Source *sources[VERSIONS];
    MergeSide sides[SIDES];
    MergeEntry root;
    MergeEntries moved; // by a side; no comments
    bool has_ties;
} Merger;

static inline MergeVersion other_side(MergeVersion side) {
    return side == OURS ? THEIRS : OURS;
}

// The entry's item on a side if there is one, and otherwise the base's.
static inline TextItem *entry_item(const MergeEntry *entry) {
    if (entry->items[OURS]) return entry->items[OURS];
    return entry->items[THEIRS] ? entry->items[THEIRS] : entry->items[BASE];
}

static inline bool entry_is_on_both_sides(const MergeEntry *entry) {
    return entry->items[OURS] && entry->items[THEIRS];
}

// Whether the entity's children are items of their own. Those of a function or a dimension are part of its code.
static inline bool entity_holds_items(const OutlineNode *entity) {
    return entity_is_block(entity) || entity->space == SPACE_INSTANCE;
}

static inline bool item_is_comment(const TextItem *item) {
    return item->code.size && *item->code.bytes == '#';
}

// Whether a side has the entry, with code that is not the base's.
static inline bool entry_is_rewritten(const MergeEntry *entry, MergeVersion side) {
    const TextItem *base = entry->items[BASE];
    return entry->items[side] && (!base || !slices_equal(entry->items[side]->code, base->code));
}

// Whether the code that was last written for the entry has text of the side's.
static inline bool entry_has_code_of(const MergeEntry *entry, MergeVersion side) {
    return entry->source == side || entry->is_blend;
}

static inline bool source_holds(const Source *source, uint32_t offset) {
    return offset >= source->base && offset <= source->base + source->size;
}

static inline TextSlice source_slice(const Source *source, Span span) {
    return (TextSlice){source->text + (span.start - source->base), span.end - span.start};
}

// items.c
// Cuts a file that parses into items. `outline` is NULL for the base.
TextItem *items_of_file(Arena *arena, const Syntax *syntax, Outline *outline);
// The last of the block's children that starts at or before the offset, or NULL.
TextItem *item_at(const TextItem *block, uint32_t offset);
// The entity after this one that has the same node, or NULL.
OutlineNode *next_entity_of_item(const OutlineNode *entity);
// What TextItem.follows says, of the entity's item.
bool entity_follows_instance(const OutlineNode *entity);

// edits.c: what a side has done to an entry that it has.
// Whether its code says something else than the base's, renames apart. What is new does.
bool entry_changes_meaning(const MergeEntry *entry, MergeVersion side);
// The first entity of the base's item, in the outline that this side is compared with.
const OutlineNode *entry_base_entity(const MergeEntry *entry, MergeVersion side);
// Whether it has given another name to an element of a dimension that the other side has removed.
bool entry_renames_lost_element(const MergeEntry *entry, MergeVersion side);
// Whether the two sides' code says the same, once each has the other's renames.
bool entry_sides_agree(Merger *merger, const MergeEntry *entry);
// Hashes of the comments in an item's code, and of all that lies between its tokens. `item` may be NULL.
uint64_t item_comments(const TextItem *item);
uint64_t item_spacing(const TextItem *item);
// The comment after it on its line, or nothing. `item` may be NULL.
TextSlice item_trailing_comment(const TextItem *item);

// respell.c
typedef struct {
    Span span;
    TextSlice name;
} Respelling;

typedef VEC(Respelling) Respellings;

void respellings_sort(Respellings *places);
// A part of a source, with new names at those of the sorted places that lie in it.
TextSlice respell(Arena *arena, const Source *source, Span part, const Respellings *places);

// renames.c
// Notes, for each side, the names that the other has changed.
void renames_find(Merger *merger);
// An item's code with the other side's renames. Where both renamed a thing, it has the name that `view` gave it.
TextSlice renames_apply(Merger *merger, MergeVersion side, const TextItem *item, MergeVersion view);
// The places that renames_apply changes, sorted.
Respellings renames_in_item(Merger *merger, MergeVersion side, const TextItem *item, MergeVersion view);
// The key that a use in a side's text has in the result.
const Name *renames_key_of_use(Merger *merger, MergeVersion side, const NameUse *use);
// The same for the entity's own name.
const Name *renames_key_of_entity(Merger *merger, MergeVersion side, const OutlineNode *entity);
// Mixes the keys of the entity's first so many uses into a hash.
uint64_t renames_hash_uses(Merger *merger, MergeVersion side, const OutlineNode *entity, uint64_t hash, size_t count);

// imported_renames.c
// Looks for names that a side has changed in another file. If any is certain, returns true and gives the text of each
// version with the new names.
bool imported_renames_find(Merger *merger, TextSlice renamed[VERSIONS]);
// Why a name in the text of a side's entity may be out of date, or NULL.
const char *imported_renames_doubt(Merger *merger, MergeVersion side, const OutlineNode *entity);

// lists.c
// The code of an entry whose sides have edited different parts of its list, with both edits. Otherwise nothing.
TextSlice lists_merge(Merger *merger, const MergeEntry *entry);

// entries.c
// Gives the entry of a block an entry for each thing in it, however deep.
void entries_align(Merger *merger, MergeEntry *block);

// removals.c
// Decides which of a block's entries go, and which conflict since only one side has them.
void entries_settle_removals(MergeEntry *block);

// order.c
// The children of a block that are written, in order. `reversed` breaks ties the other way.
MergeEntries entries_order(Merger *merger, MergeEntry *block, bool reversed);
// Whether the side has moved an item, or added a setting, whose order may matter to this one.
bool order_is_touched(const Merger *merger, const MergeEntry *entry, MergeVersion side);

// write.c
typedef struct {
    size_t offset;
    MergeEntry *entry;
} EntryMark;

typedef struct {
    MergedText merged;
    VEC(EntryMark) marks; // where each entry starts; they hold only if there is no conflict
} MergeDraft;

MergeDraft merge_write(Merger *merger, bool reversed);

// verify.c
// Gives a conflict to each entry that is wrong in a draft without any, and returns whether there was one.
bool merge_verify(Merger *merger, MergeDraft *draft);

#endif
