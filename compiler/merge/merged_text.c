#include "compiler/merge/merged_text.h"

int slices_compare(TextSlice a, TextSlice b) {
    size_t shared = a.size < b.size ? a.size : b.size;
    int order = shared ? memcmp(a.bytes, b.bytes, shared) : 0;
    if (order) return order;
    return (a.size > b.size) - (a.size < b.size);
}

TextSlice slice_first_line(TextSlice text) {
    const char *end = text.size ? memchr(text.bytes, '\n', text.size) : NULL;
    if (end) text.size = (size_t)(end + 1 - text.bytes);
    return text;
}

static TextSlice last_line(TextSlice text) {
    if (!text.size) return text;

    size_t start = text.size - 1;
    while (start && text.bytes[start - 1] != '\n') start--;
    return (TextSlice){text.bytes + start, text.size - start};
}

static TextSlice without_first(TextSlice text, size_t size) {
    return (TextSlice){text.bytes + size, text.size - size};
}

static bool is_at_line_start(const Text *text) {
    return !text->count || text->items[text->count - 1] == '\n';
}

static void end_line(Text *text) {
    if (!is_at_line_start(text)) text_add_char(text, '\n');
}

MergedText merged_text_new(Arena *arena, size_t marker_size) {
    Text empty = {.arena = arena};
    return (MergedText){.text = empty, .marker_size = marker_size, .open = {empty, empty}};
}

static void add_marker(MergedText *merged, char sign, const char *label) {
    for (size_t i = 0; i < merged->marker_size; i++) text_add_char(&merged->text, sign);
    text_add(&merged->text, label);
    text_add_char(&merged->text, '\n');
}

static size_t current_line(MergedText *merged) {
    for (; merged->counted < merged->text.count; merged->counted++)
        if (merged->text.items[merged->counted] == '\n') merged->lines++;
    return merged->lines + 1;
}

// Takes the lines that both start with out of the conflict, and writes them.
static void add_common_start(MergedText *merged, TextSlice *ours, TextSlice *theirs) {
    for (;;) {
        TextSlice line = slice_first_line(*ours);
        if (!line.size || !slices_equal(line, slice_first_line(*theirs))) return;

        text_add_slice(&merged->text, line);
        *ours = without_first(*ours, line.size);
        *theirs = without_first(*theirs, line.size);
    }
}

// Takes the lines that both end with out of the conflict, and returns them.
static TextSlice take_common_end(TextSlice *ours, TextSlice *theirs) {
    TextSlice common = {0};
    for (;;) {
        TextSlice line = last_line(*ours);
        if (!line.size || !slices_equal(line, last_line(*theirs))) return common;

        common = (TextSlice){line.bytes, common.size + line.size};
        ours->size -= line.size;
        theirs->size -= line.size;
    }
}

static void close_conflict(MergedText *merged) {
    merged_text_end_line(merged);
    TextSlice ours = slice_of(&merged->open[OURS]);
    TextSlice theirs = slice_of(&merged->open[THEIRS]);

    // The sides are the same where the conflict is an error in an item that neither changed.
    TextSlice common_end = {0};
    if (!slices_equal(ours, theirs)) {
        add_common_start(merged, &ours, &theirs);
        common_end = take_common_end(&ours, &theirs);
    }

    VEC_PUSH(merged->text.arena, &merged->conflicts, (MergeConflict){current_line(merged), merged->open_reason});
    add_marker(merged, '<', " ours");
    text_add_slice(&merged->text, ours);
    add_marker(merged, '=', "");
    text_add_slice(&merged->text, theirs);
    add_marker(merged, '>', " theirs");
    text_add_slice(&merged->text, common_end);

    merged->open_reason = NULL;
    merged->open[OURS].count = 0;
    merged->open[THEIRS].count = 0;
}

void merged_text_add(MergedText *merged, TextSlice common) {
    if (merged->open_reason && common.size) {
        bool within_line = !is_at_line_start(&merged->open[OURS]) || !is_at_line_start(&merged->open[THEIRS]);
        if (within_line) {
            TextSlice rest_of_line = slice_first_line(common);
            text_add_slice(&merged->open[OURS], rest_of_line);
            text_add_slice(&merged->open[THEIRS], rest_of_line);
            common = without_first(common, rest_of_line.size);
        }
        if (common.size) close_conflict(merged);
    }
    text_add_slice(&merged->text, common);
}

void merged_text_add_conflict(MergedText *merged, TextSlice ours, TextSlice theirs, const char *reason) {
    assert(reason);
    if (!merged->open_reason) merged->open_reason = reason;

    // The conflict takes in the line that it starts on.
    if (!is_at_line_start(&merged->text)) {
        TextSlice start_of_line = last_line(slice_of(&merged->text));
        text_add_slice(&merged->open[OURS], start_of_line);
        text_add_slice(&merged->open[THEIRS], start_of_line);
        merged->text.count -= start_of_line.size;
    }

    text_add_slice(&merged->open[OURS], ours);
    text_add_slice(&merged->open[THEIRS], theirs);
}

void merged_text_end_line(MergedText *merged) {
    // A file with mixed ends keeps a lone CR. Within a conflict that will not do, since git looks for markers after LF.
    const Text *text = &merged->text;
    bool ends_in_cr = text->count && text->items[text->count - 1] == '\r';
    if (!ends_in_cr) end_line(&merged->text);

    end_line(&merged->open[OURS]);
    end_line(&merged->open[THEIRS]);
}

void merged_text_finish(MergedText *merged) {
    if (merged->open_reason) close_conflict(merged);
}
