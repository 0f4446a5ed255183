// Judges a column whose values are copied to several elements, since the table has nothing of their dimension.
#include "compiler/tables/member_sources.h"

// Returns the first of the declaration's rows that is another element than `row` of a dimension without a key; or NONE.
static uint32_t find_sharer(const MemberSource *source, uint32_t row) {
    for (uint32_t i = 0; i < source->class->rows.count; i++) {
        uint32_t other = rows_at(source->class->rows, i);
        if (source_covers(source, other) && long_table_lacks_key_between(source->table, row, other)) return other;
    }
    return NONE;
}

// Returns the first of the declaration's rows whose own column is the one that COLUMN names; or NONE.
static uint32_t find_owner_of_values(const MemberSource *source) {
    SourceColumn chosen = source->columns[source->values];
    source->table->taken[source->values] = false;

    uint32_t owner = NONE;
    for (uint32_t i = 0; i < source->class->rows.count && owner == NONE; i++) {
        uint32_t row = rows_at(source->class->rows, i);
        size_t column;
        if (source_covers(source, row) && source_own_column(source, row, &column) && column == source->values)
            owner = row;
    }

    source->table->taken[source->values] = true;
    source->columns[source->values] = chosen;
    return owner;
}

bool source_check_named_values(const MemberSource *source) {
    uint32_t owner = find_owner_of_values(source);
    uint32_t other = owner == NONE ? NONE : find_sharer(source, owner);
    size_t column;
    if (other == NONE || !source_own_column(source, other, &column)) return true;

    const Model *model = source->model;
    diag_error(model->diagnostics, source_clause(source, FROM_COLUMN)->span,
               "this would give the numbers of %s to %s too, which has a column of its own",
               long_table_names(source->table, owner, false), long_table_names(source->table, other, false))
        ->hint = "remove the COLUMN, so that each element reads its own";
    return false;
}

// A total that is copied to each of its parts is counted many times.
void source_warn_of_copies(const MemberSource *source) {
    uint32_t first = rows_at(source->class->rows, 0);
    uint32_t other = find_sharer(source, first);
    if (other == NONE) return;

    const Model *model = source->model;
    diag_warning(model->diagnostics, source->node->name_span,
                 "%s does not tell %s from %s, so each gets the whole value, and not a part of it",
                 source_file_name(source), long_table_names(source->table, first, false),
                 long_table_names(source->table, other, false))
        ->hint = arena_printf(model->arena, "if that is meant, declare %s without that dimension", source->target.name);
}
