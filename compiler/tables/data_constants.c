// A PROPERTY's numbers from a file: a long table, or a matrix with labels down its side and along its header.
#include "compiler/model/shaped_tables.h"
#include "compiler/tables/data_tables.h"
#include "compiler/tables/member_sources.h"

typedef struct {
    MemberSource *source;
    Variable *numbers;
} ConstantLoader;

// Reads the number for a row of the member. False after an error.
static bool read_constant(const MemberSource *source, uint32_t row, double *number) {
    Model *model = source->model;
    SourceCells cells;
    if (!source_find(source, row, &cells)) return false;

    RowGroup group = source->table->groups.groups.items[cells.group];
    if (group.count > 1) {
        source_report_repeat(source, group.rows[0], group.rows[1], model_value_name(model, source->variable, row));
        return false;
    }

    note_data_table_use(model, (DataTableUse){source->data_table, DATA_TABLE_CONSTANT, cells.column, .rows = group.rows,
                                              .row = row, .member = source->variable, .value = number});
    const ColumnReader *reader = source_reader(source, cells.column);
    if (!reader || !column_read(reader, group.rows[0], number)) return false;
    if (!isnan(*number)) return true;

    Span span = data_table_cell(source->data_table, group.rows[0], cells.column).span;
    diag_error(model->diagnostics, span, "the cell for %s is empty", model_value_name(model, source->variable, row))
        ->hint = EMPTY_CELL_HINT;
    return false;
}

// Reports the first row that has no number.
static void read_constants(Model *model, void *subject) {
    const ConstantLoader *loader = subject;
    MemberSource *source = loader->source;
    double *numbers = NEW_ARRAY(model->arena, double, table_rows(model, source->class->table).count);
    loader->numbers->given = numbers;

    if (!source_read_keys(source)) return;
    source_match_labels(source);
    if (!source_group(source, NULL)) return;

    for (uint32_t i = 0; i < source->class->rows.count; i++) {
        uint32_t row = rows_at(source->class->rows, i);
        if (source_covers(source, row) && !read_constant(source, row, &numbers[row])) return;
    }
}

const Term *load_constants(Model *model, Variable *variable, Class *class, const Node *property) {
    MemberSource *source = source_open(model, variable, class, property);
    if (!source) return &term_error;

    ConstantLoader *loader = NEW(model->arena, ConstantLoader);
    *loader = (ConstantLoader){source, model_add_hidden(model, class, variable, VAR_GIVEN, "data")};
    if (!variable_is_global(model, variable)) {
        model_defer(model, read_constants, loader);
        return variable_term(model, loader->numbers);
    }

    // SPECs and sizes may read a global, so it cannot wait for the instances.
    size_t errors = model->diagnostics->errors;
    read_constants(model, loader);
    return model->diagnostics->errors == errors ? variable_term(model, loader->numbers) : &term_error;
}
