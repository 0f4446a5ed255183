// Matrices from files: a TABLE whose rows and columns have labels, which instances find by their names.
#include <string.h>

#include "compiler/tables/data_tables.h"

// ---- Reading

static void index_row_keys(Arena *arena, MatrixLabels *labels) {
    for (uint32_t row = 0; row < labels->rows->count; row++) {
        const char *text = labels->rows->texts[row];
        const char *key = data_table_key(arena, text, strlen(text));
        void **slot = map_slot(arena, &labels->keys, key, strlen(key));

        uint32_t only_row = *slot ? NONE : row;
        *slot = arena_copy(arena, &only_row, sizeof only_row);
    }
}

// Reads the numbers from the column `first` on, and reports each cell that has none.
static Matrix read_cells(Model *model, const Node *table, const DataTable *data_table, size_t first) {
    size_t rows = data_table_rows(data_table);
    size_t columns = data_table_columns(data_table) - first;
    size_t cells = rows * columns;
    double *values = NEW_ARRAY(model->arena, double, cells);
    double *numbers = NEW_ARRAY(model->arena, double, rows);
    NumberStyle style = {.in_percent = declares_percent(model, table)};

    for (size_t column = 0; column < columns; column++) {
        if (!data_table_values(data_table, first + column, style, numbers)) continue;

        for (size_t row = 0; row < rows; row++) {
            values[row * columns + column] = numbers[row];
            if (!isnan(numbers[row])) continue;

            Span span = data_table_cell(data_table, row, first + column).span;
            Diagnostic *error = diag_error(model->diagnostics, span, "this cell of %s is empty", table->name->text);
            error->hint = EMPTY_CELL_HINT;
        }
    }
    return (Matrix){values, (uint32_t)rows, (uint32_t)columns};
}

static const Term *read_matrix(Model *model, const Node *table) {
    const DataTable *data_table = load_data_table(model, table->kids[MEMBER_VALUE]);
    if (!data_table) return &term_error;

    size_t errors = model->diagnostics->errors;
    size_t column = label_column(data_table);
    MatrixLabels labels = {.node = table, .data_table = data_table};
    labels.rows = load_labels(model, data_table, column, table->name);
    if (labels.rows) index_row_keys(model->arena, &labels);
    note_data_table_use(model, (DataTableUse){data_table, DATA_TABLE_MATRIX_LABELS, column, .by_instance = true});

    Matrix matrix = read_cells(model, table, data_table, column + 1);
    if (model->diagnostics->errors > errors) return &term_error;

    size_t number = model->library.matrices.count;
    VEC_PUSH(model->arena, &model->library.matrices, matrix);
    VEC_PUSH(model->arena, &model->build->matrix_labels, labels);
    return term_number(model->arena, (double)number);
}

const Term *load_matrix(Model *model, const Node *table) {
    void **known = map_slot_at(model->arena, &model->build->matrices, table);
    if (!*known) *known = (void *)read_matrix(model, table);
    return *known;
}

// ---- The instances' rows and columns

typedef struct {
    Variable *variable;
    uint32_t matrix;
    MatrixSide side;
} MatrixIndices;

// Returns the matrix's column with this label, or NONE, and notes its use.
static uint32_t use_column(Model *model, uint32_t matrix, const char *label) {
    const DataTable *data_table = model->build->matrix_labels.items[matrix].data_table;
    size_t first = data_table_columns(data_table) - model->library.matrices.items[matrix].columns;

    size_t column;
    if (!data_table_find(data_table, label, &column) || column < first) return NONE;

    note_data_table_use(model, (DataTableUse){data_table, DATA_TABLE_MATRIX_COLUMN, .place = column});
    return (uint32_t)(column - first);
}

// The same for a row. A label finds its row by the rule by which it finds its column.
static uint32_t use_row(Model *model, uint32_t matrix, const char *label) {
    const MatrixLabels *labels = &model->build->matrix_labels.items[matrix];

    uint32_t row = labels_find(labels->rows, label, strlen(label));
    if (row == NONE) {
        const char *key = data_table_key(model->arena, label, strlen(label));
        const uint32_t *alike = map_get(&labels->keys, key, strlen(key));
        if (!alike || *alike == NONE) return NONE;
        row = *alike;
    }

    note_data_table_use(model, (DataTableUse){labels->data_table, DATA_TABLE_MATRIX_ROW, .place = row});
    return row;
}

static void finish_indices(Model *model, void *subject) {
    const MatrixIndices *indices = subject;
    const Node *table = model->build->matrix_labels.items[indices->matrix].node;
    bool of_columns = indices->side == MATRIX_COLUMNS;

    Variable *variable = indices->variable;
    variable->given = NEW_ARRAY(model->arena, double, table_rows(model, variable->table).count);

    for (uint32_t i = 0; i < variable->owner->rows.count; i++) {
        uint32_t row = rows_at(variable->owner->rows, i);
        const char *label = instance_label(model, variable->table, row);
        uint32_t index =
            of_columns ? use_column(model, indices->matrix, label) : use_row(model, indices->matrix, label);
        variable->given[row] = index;
        if (index != NONE) continue;

        diag_error(model->diagnostics, table->span, "%s has no %s labelled %s, which %s needs",
                   table->kids[MEMBER_VALUE]->name->text, of_columns ? "column" : "row", label,
                   model_row_name(model, variable->table, row));
    }
}

Variable *matrix_indices(Model *model, Variable *table, uint32_t matrix, MatrixSide side, Class *class) {
    Variable *variable = model_add_hidden(model, class, table, VAR_GIVEN, "place");

    MatrixIndices indices = {variable, matrix, side};
    model_defer(model, finish_indices, arena_copy(model->arena, &indices, sizeof indices));
    return variable;
}
