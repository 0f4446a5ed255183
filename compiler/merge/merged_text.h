// The text of a merge as it is written, with its conflicts marked as git marks them.
#ifndef HECTOR_MERGED_TEXT_H
#define HECTOR_MERGED_TEXT_H

#include "compiler/merge/merge.h"

// A part of a text.
typedef struct {
    const char *bytes;
    size_t size;
} TextSlice;

static inline bool slices_equal(TextSlice a, TextSlice b) {
    return a.size == b.size && (!a.size || memcmp(a.bytes, b.bytes, a.size) == 0);
}

static inline TextSlice slice_of(const Text *text) {
    return (TextSlice){text->items, text->count};
}

static inline void text_add_slice(Text *text, TextSlice slice) {
    text_add_bytes(text, slice.bytes, slice.size);
}

// Negative, zero or positive, by the order of their bytes.
int slices_compare(TextSlice a, TextSlice b);
// The first line, with its end if it has one.
TextSlice slice_first_line(TextSlice text);

typedef struct {
    Text text;
    MergeConflicts conflicts;
    size_t marker_size;

    // A conflict stays open until both sides are at the end of a line and common text follows.
    const char *open_reason;
    Text open[SIDES];
    size_t counted; // the bytes of `text` whose lines are in `lines`
    size_t lines;
} MergedText;

MergedText merged_text_new(Arena *arena, size_t marker_size);
// Adds what both sides agree on.
void merged_text_add(MergedText *merged, TextSlice common);
// Adds a text for each side. Conflicts that touch become one, which covers whole lines.
void merged_text_add_conflict(MergedText *merged, TextSlice ours, TextSlice theirs, const char *reason);
// Ends the last line, unless it is empty.
void merged_text_end_line(MergedText *merged);
// Writes the conflict that is still open, if there is one.
void merged_text_finish(MergedText *merged);

// lines.c
// Adds a three-way merge by lines.
void merge_lines(MergedText *merged, const TextSlice versions[VERSIONS], const char *reason);

// subsequence.c
// Says of each value whether it is in one longest increasing subsequence.
bool *longest_increasing(Arena *arena, const Ids *values);

#endif
