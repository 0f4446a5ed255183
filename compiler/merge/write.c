// Writes the entries. An item's lead, code and trail are each taken from the side that changed them.
#include "compiler/merge/merger.h"

static const char CHANGED_TWICE[] = "both sides changed this";
static const char RENAMED_TWICE[] = "the sides gave one thing different names";

typedef struct {
    Merger *merger;
    MergeDraft draft;
    bool reversed;
} EntryWriter;

// The side to take a part from: the one that has changed it, and of two the same whichever is ours.
static MergeVersion changed_side(TextSlice ours, TextSlice theirs, const TextSlice *base) {
    if (base && slices_equal(ours, *base)) return THEIRS;
    if (base && slices_equal(theirs, *base)) return OURS;
    return slices_compare(ours, theirs) <= 0 ? OURS : THEIRS;
}

static void write_lead(EntryWriter *writer, const MergeEntry *entry) {
    TextItem *const *items = entry->items;
    const TextItem *chosen = entry_item(entry);
    if (entry_is_on_both_sides(entry))
        chosen = items[changed_side(items[OURS]->lead, items[THEIRS]->lead, items[BASE] ? &items[BASE]->lead : NULL)];

    if (chosen->starts_line) merged_text_end_line(&writer->draft.merged);
    merged_text_add(&writer->draft.merged, chosen->lead);
}

static void write_trail(EntryWriter *writer, const MergeEntry *entry) {
    MergedText *merged = &writer->draft.merged;
    const TextItem *ours = entry->items[OURS];
    const TextItem *theirs = entry->items[THEIRS];
    const TextItem *base = entry->items[BASE];
    if (!ours || !theirs) return merged_text_add(merged, entry_item(entry)->trail);

    TextSlice our_comment = item_trailing_comment(ours);
    TextSlice their_comment = item_trailing_comment(theirs);
    TextSlice base_comment = item_trailing_comment(base);
    MergeVersion respaced = changed_side(ours->trail, theirs->trail, base ? &base->trail : NULL);

    if (slices_equal(our_comment, their_comment))
        merged_text_add(merged, entry->items[respaced]->trail);
    else if (slices_equal(our_comment, base_comment))
        merged_text_add(merged, theirs->trail);
    else if (slices_equal(their_comment, base_comment))
        merged_text_add(merged, ours->trail);
    else
        merged_text_add_conflict(merged, ours->trail, theirs->trail, CHANGED_TWICE);
}

// A side's code as that side would see it in a conflict.
static TextSlice code_of(const EntryWriter *writer, const MergeEntry *entry, MergeVersion side) {
    return renames_apply(writer->merger, side, entry->items[side], side);
}

static void write_code_of(EntryWriter *writer, MergeEntry *entry, MergeVersion side) {
    TextSlice as_ours = renames_apply(writer->merger, side, entry->items[side], OURS);
    TextSlice as_theirs = renames_apply(writer->merger, side, entry->items[side], THEIRS);
    entry->source = side;

    if (slices_equal(as_ours, as_theirs))
        merged_text_add(&writer->draft.merged, as_ours);
    else
        merged_text_add_conflict(&writer->draft.merged, as_ours, as_theirs, RENAMED_TWICE);
}

// What would be lost with a side's code, from the gravest down. A rename is carried, unless its thing has gone.
enum { EDITS_SPACING = 1, EDITS_COMMENTS = 2, EDITS_MEANING = 4 };

static unsigned edits_of(const MergeEntry *entry, MergeVersion side) {
    const TextItem *item = entry->items[side];
    const TextItem *base = entry->items[BASE];

    unsigned edits = 0;
    if (item_spacing(item) != item_spacing(base)) edits |= EDITS_SPACING;
    if (item_comments(item) != item_comments(base)) edits |= EDITS_COMMENTS;
    if (entry_changes_meaning(entry, side) || entry_renames_lost_element(entry, side)) edits |= EDITS_MEANING;
    return edits;
}

// For code that both sides have rewritten.
static void write_rewritten_code(EntryWriter *writer, MergeEntry *entry) {
    MergedText *merged = &writer->draft.merged;
    const TextItem *base = entry->items[BASE];
    TextSlice code[VERSIONS] = {code_of(writer, entry, OURS), code_of(writer, entry, THEIRS)};
    unsigned edits[SIDES] = {edits_of(entry, OURS), edits_of(entry, THEIRS)};
    const char *reason = base ? CHANGED_TWICE : ADDED_TWICE;

    bool both_change_meaning = edits[OURS] & edits[THEIRS] & EDITS_MEANING;
    if (both_change_meaning && !entry_sides_agree(writer->merger, entry)) {
        TextSlice list = lists_merge(writer->merger, entry);
        if (!list.size) return merged_text_add_conflict(merged, code[OURS], code[THEIRS], reason);

        entry->source = changed_side(code[OURS], code[THEIRS], NULL);
        entry->is_blend = true;
        return merged_text_add(merged, list);
    }

    MergeVersion kept = edits[OURS] > edits[THEIRS] ? OURS : THEIRS;
    if (edits[OURS] == edits[THEIRS]) kept = changed_side(code[OURS], code[THEIRS], NULL);

    bool same_comments = item_comments(entry->items[OURS]) == item_comments(entry->items[THEIRS]);
    if (same_comments || !(edits[other_side(kept)] & EDITS_COMMENTS)) return write_code_of(writer, entry, kept);

    // The other side's comments are to be kept too, and may lie on other lines.
    if (!base) return merged_text_add_conflict(merged, code[OURS], code[THEIRS], reason);
    code[BASE] = base->code;
    entry->source = kept;
    merge_lines(merged, code, reason);
}

static void write_code(EntryWriter *writer, MergeEntry *entry) {
    bool by_us = entry_is_rewritten(entry, OURS);
    bool by_them = entry_is_rewritten(entry, THEIRS);
    entry->source = BASE;

    if (by_us && by_them)
        write_rewritten_code(writer, entry);
    else if (by_us || by_them)
        write_code_of(writer, entry, by_us ? OURS : THEIRS);
    else
        merged_text_add(&writer->draft.merged, entry->items[BASE]->code);
}

// Adds a side's item to its half of a conflict. `whole` includes what a block holds.
static void add_item(const EntryWriter *writer, Text *text, const TextItem *item, MergeVersion side, bool whole) {
    TextSlice code = item->entry->as_written ? item->code : code_of(writer, item->entry, side);
    text_add_slice(text, item->lead);
    text_add_slice(text, code);
    text_add_slice(text, item->trail);
    if (!whole || !item->end) return;

    VEC_EACH (child, &item->children) add_item(writer, text, *child, side, true);
    add_item(writer, text, item->end, side, true);
}

static void write_conflict(EntryWriter *writer, const MergeEntry *entry, bool whole) {
    Text halves[SIDES] = {{.arena = writer->merger->arena}, {.arena = writer->merger->arena}};
    for (MergeVersion side = OURS; side <= THEIRS; side++)
        if (entry->items[side]) add_item(writer, &halves[side], entry->items[side], side, whole);

    MergedText *merged = &writer->draft.merged;
    if (entry_item(entry)->starts_line) merged_text_end_line(merged);
    merged_text_add_conflict(merged, slice_of(&halves[OURS]), slice_of(&halves[THEIRS]), entry->conflict);
}

static void write_entry(EntryWriter *writer, MergeEntry *entry);

static void write_children(EntryWriter *writer, MergeEntry *block) {
    MergeEntries children = entries_order(writer->merger, block, writer->reversed);
    VEC_EACH (child, &children) write_entry(writer, *child);
    write_entry(writer, block->end);
}

static void write_entry(EntryWriter *writer, MergeEntry *entry) {
    MergeDraft *draft = &writer->draft;
    VEC_PUSH(writer->merger->arena, &draft->marks, (EntryMark){draft->merged.text.count, entry});

    if (entry->conflict && !entry_is_on_both_sides(entry)) return write_conflict(writer, entry, true);

    if (entry->conflict) {
        write_conflict(writer, entry, false);
    } else {
        write_lead(writer, entry);
        write_code(writer, entry);
        write_trail(writer, entry);
    }
    if (entry->end) write_children(writer, entry);
}

MergeDraft merge_write(Merger *merger, bool reversed) {
    EntryWriter writer = {.merger = merger, .reversed = reversed};
    writer.draft.merged = merged_text_new(merger->arena, merger->request->marker_size);
    VEC_RESERVE(merger->arena, &writer.draft.merged.text, merger->sources[OURS]->size + merger->sources[THEIRS]->size);

    write_children(&writer, &merger->root);
    merged_text_finish(&writer.draft.merged);
    return writer.draft;
}
