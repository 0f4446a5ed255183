// Warns of the columns of numbers that nothing reads, beside those of elements, instances or times. A table may cover
// more than the model does, but a misspelt or forgotten name would lose its numbers without a sign.
#include <string.h>

#include "compiler/model/shaped_tables.h"
#include "compiler/tables/data_tables.h"
#include "compiler/tables/member_sources.h"
#include "runtime/data/headers.h"

// Each declaration reads its file anew, so a column is known by the place of its header.
static uint32_t column_identity(const DataTable *data_table, size_t column) {
    return data_table_header(data_table, column).span.start;
}

// The identities of the columns that any declaration reads.
static Map list_read_columns(const Model *model, Arena *scratch) {
    Map read = {0};
    VEC_EACH (use, &model->data_table_uses) {
        if (use->kind == DATA_TABLE_IGNORED || use->kind == DATA_TABLE_MATRIX_ROW || use->across) continue;

        uint32_t identity = column_identity(use->data_table, use->place);
        *map_slot(scratch, &read, &identity, sizeof identity) = scratch;
    }
    return read;
}

// What the headers of a member's columns start with where they are whole names, as in a file of results: `People[`.
// The other columns of such a file are other variables.
static DataCell shared_prefix(const MemberSource *source) {
    size_t column;
    if (!source_own_column(source, rows_at(source->class->rows, 0), &column)) return (DataCell){.text = ""};

    DataCell name = data_table_header(source->data_table, column);
    if (source->columns[column].choice == COLUMN_BY_BARE_NAME) name = header_parts(name).name;

    const char *bracket = memchr(name.text, '[', name.size);
    name.size = bracket ? (uint32_t)(bracket + 1 - name.text) : 0;
    return name;
}

// Lists the columns that hold numbers for the member, as it seems, and that nothing reads.
static Ids list_unread(const MemberSource *source, Arena *scratch, const Map *read) {
    const DataTable *data_table = source->data_table;
    DataCell prefix = shared_prefix(source);

    Ids unread = {0};
    for (size_t column = data_table_unnamed_columns(data_table); column < data_table_columns(data_table); column++) {
        uint32_t identity = column_identity(data_table, column);
        if (source->table->taken[column] || map_get(read, &identity, sizeof identity)) continue;

        DataCell header = data_table_header(data_table, column);
        if (header.size < prefix.size || memcmp(header.text, prefix.text, prefix.size) != 0) continue;
        if (data_table_heads_time(header) || data_table_is_text(data_table, column)) continue;
        VEC_PUSH(scratch, &unread, (uint32_t)column);
    }
    return unread;
}

// For each column, whether it is that of a time, or of an element or an instance that the model has anywhere.
static bool *find_known(const MemberSource *source, Arena *scratch) {
    bool *known = NEW_ARRAY(scratch, bool, data_table_columns(source->data_table));
    VEC_EACH (column, &source->time_columns) known[*column] = true;
    if (source->time_columns.count) return known;

    for (uint32_t row = 0; row < table_rows(source->model, source->class->table).count; row++) {
        size_t column;
        if (source_own_column(source, row, &column)) known[column] = true;
    }
    return known;
}

static void warn_of_source(const MemberSource *source, Arena *scratch, const Map *read) {
    Ids unread = list_unread(source, scratch, read);
    if (!unread.count) return;

    const bool *known = find_known(source, scratch);
    LeftOut left_out = {.listed = {.arena = source->model->arena}};
    VEC_EACH (column, &unread)
        if (!known[*column] && !data_table_is_total_column(source->data_table, *column, known))
            left_out_add(&left_out, data_table_header(source->data_table, *column));

    if (source->time_columns.count)
        left_out_warn(&left_out, source->model, "columns", "their headers are no times");
    else
        long_table_warn_of_columns(source->table, &left_out);
}

void warn_of_left_out_columns(Model *model) {
    if (!model->build->wide_sources.count) return;

    Arena scratch = arena_scratch(model->arena);
    Map read = list_read_columns(model, &scratch);
    VEC_EACH (source, &model->build->wide_sources) warn_of_source(*source, &scratch, &read);
    arena_free(&scratch);
}
