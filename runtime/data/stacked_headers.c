// Two rows of headers, as a pivot table has them: `North,,South,` above `Young,Old,Young,Old`. Each column's header
// becomes `North,Young`, as a single row would have it. Neither row could be the header alone, since both repeat.
#include <string.h>

#include "runtime/data/data_table_index.h"

typedef VEC(DataCell) DataCells;

// Returns the start of the next line, or NULL where a quote is not closed.
static const char *split_line(const DataTable *table, Arena *scratch, const char *at, DataCells *cells) {
    for (;;) {
        const char *end = cells_skip(table->splitter, at);
        if (!end) return NULL;

        VEC_PUSH(scratch, cells, data_table_unquote(table, (ByteRange){at, end}));
        if (cells_ends_line(*end)) return cells_next_line(end);
        at = end + 1;
    }
}

static bool cells_equal(DataCell a, DataCell b) {
    return a.size == b.size && memcmp(a.text, b.text, a.size) == 0;
}

// Whether some filled cell equals another.
static bool has_repeat(Arena *scratch, const DataCells *cells) {
    Map seen = {0};
    VEC_EACH (cell, cells) {
        if (!cell->size) continue;

        void **slot = map_slot(scratch, &seen, cell->text, cell->size);
        if (*slot) return true;
        *slot = scratch;
    }
    return false;
}

// A row of data may repeat its numbers too, but it has a time or a label of its own.
static bool may_be_lower_row(const DataCells *upper, const DataCells *lower) {
    if (!lower->items[0].size || cells_equal(lower->items[0], upper->items[0])) return true;

    VEC_EACH (cell, lower)
        if (data_table_is_number(*cell)) return false;
    return true;
}

// A heading that is merged across columns is saved in the first of them alone.
static void spread_headings(DataCells *upper, const DataCells *lower) {
    for (size_t field = 1; field < upper->count; field++)
        if (!upper->items[field].size && lower->items[field].size && lower->items[field - 1].size)
            upper->items[field] = upper->items[field - 1];
}

static DataCell join(Arena *arena, DataCell upper, DataCell lower) {
    if (!lower.size) return upper;
    if (!upper.size) return lower;

    const char *text = arena_printf(arena, "%.*s,%.*s", (int)upper.size, upper.text, (int)lower.size, lower.text);
    return (DataCell){text, upper.size + 1 + lower.size, lower.span};
}

// As data_table_stack_headers, with memory for the attempt.
static const char *stack_headers(DataTable *table, Arena *scratch, const char *line) {
    DataCells upper = {0};
    DataCells lower = {0};
    const char *lower_line = split_line(table, scratch, line, &upper);
    if (!lower_line || !split_line(table, scratch, lower_line, &lower)) return NULL;
    if (!may_be_lower_row(&upper, &lower) || !has_repeat(scratch, &lower)) return NULL;

    const DataCell empty = {.text = ""};
    while (upper.count < lower.count) VEC_PUSH(scratch, &upper, empty);
    while (lower.count < upper.count) VEC_PUSH(scratch, &lower, empty);

    // A label's header that is merged down both rows is one header.
    for (size_t field = 0; field < upper.count && cells_equal(upper.items[field], lower.items[field]); field++)
        lower.items[field].size = 0;

    spread_headings(&upper, &lower);
    if (!has_repeat(scratch, &upper)) return NULL;

    DataCells joined = {0};
    for (size_t field = 0; field < upper.count; field++)
        VEC_PUSH(table->arena, &joined, join(table->arena, upper.items[field], lower.items[field]));
    if (has_repeat(scratch, &joined)) return NULL;

    table->given_headers = joined.items;
    return lower_line;
}

const char *data_table_stack_headers(DataTable *table, const char *line) {
    Arena scratch = arena_scratch(table->arena);
    const char *lower_line = stack_headers(table, &scratch, line);
    arena_free(&scratch);
    return lower_line;
}
