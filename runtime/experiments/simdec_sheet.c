// Takes SimDec's columns from anyone's table: tells text from numbers, and leaves out rows with gaps.
#include <math.h>
#include <string.h>

#include "runtime/experiments/simdec.h"

enum {
    LISTED_COLUMNS = 20, // in a hint
};

// Why a column is read, which decides what it may hold.
typedef enum {
    COLUMN_OUTPUT,        // it must be numbers
    COLUMN_NAMED_INPUT,   // it may be text, and it is an error if it cannot be used
    COLUMN_DEFAULT_INPUT, // it is passed over if it cannot be used
} SimdecColumnUse;

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const DataTable *data_table;
    bool *taken;        // for each of the data table's columns
    double **plain;     // likewise: its values, if they have been read ahead
    VEC(double *) read; // the values of every column in use
    size_t gap_row;     // of the first empty cell, or the number of rows
    size_t gap_column;
    Strings caveats;
} SimdecLoader;

// The texts of one column. Each map leads to a place in `names`.
typedef struct {
    const char **names;
    size_t count;
    Map by_spelling;
    Map by_folded;
} SimdecCategories;

static const char *header_of(const SimdecLoader *loader, size_t column) {
    DataCell header = data_table_header(loader->data_table, column);
    return arena_string(loader->arena, header.text, header.size);
}

static const char *list_columns(const SimdecLoader *loader) {
    size_t columns = data_table_columns(loader->data_table);
    Text list = {.arena = loader->arena};
    for (size_t i = 0; i < columns && i < LISTED_COLUMNS; i++) {
        text_add(&list, i ? ", " : "the columns are ");
        text_add(&list, header_of(loader, i));
    }

    if (columns > LISTED_COLUMNS) text_add(&list, ", and more");
    return text_string(&list);
}

// False after an error.
static bool find_column(SimdecLoader *loader, const char *name, size_t *column) {
    if (data_table_find(loader->data_table, name, column)) return true;

    Span span = data_table_header(loader->data_table, 0).span;
    diag_error(loader->diagnostics, span, "there is no column named %s", name)->hint = list_columns(loader);
    return false;
}

// The place of a cell's category among the names, which is added if it is new. NULL if there is no room for that.
static const char **category_of(Arena *arena, SimdecCategories *categories, DataCell cell) {
    // Folding allocates, so it is done once for each spelling.
    void **spelling = map_slot(arena, &categories->by_spelling, cell.text, cell.size);
    if (*spelling) return *spelling;

    const char *key = data_table_fold(arena, cell.text, cell.size);
    void **folded = map_slot(arena, &categories->by_folded, key, strlen(key));
    if (!*folded) {
        if (categories->count == MAX_SIMDEC_CATEGORIES) return NULL;

        const char **name = &categories->names[categories->count];
        *name = arena_string(arena, cell.text, cell.size);
        *folded = name;
        categories->count++;
    }

    *spelling = *folded;
    return *spelling;
}

// Numbers the categories as they first appear, whatever their case. Returns their names, or NULL if there are too many.
static const char **read_categories(SimdecLoader *loader, size_t column, double *values) {
    SimdecCategories categories = {.names = NEW_ARRAY(loader->arena, const char *, MAX_SIMDEC_CATEGORIES)};
    for (size_t row = 0; row < data_table_rows(loader->data_table); row++) {
        DataCell cell = data_table_cell(loader->data_table, row, column);
        values[row] = NAN;
        if (!cell.size) continue;

        const char **name = category_of(loader->arena, &categories, cell);
        if (!name) return NULL;
        values[row] = (double)(name - categories.names);
    }
    return categories.names;
}

// Leaves a column out: with an error if it was named, and a warning if not.
static Diagnostic *pass_over(SimdecLoader *loader, size_t column, SimdecColumnUse use, const char *why) {
    const char *name = header_of(loader, column);
    VEC_PUSH(loader->arena, &loader->caveats, arena_printf(loader->arena, "The column %s is left out: %s.", name, why));

    Span span = data_table_header(loader->data_table, column).span;
    const char *message = arena_printf(loader->arena, "%s cannot be an input: %s", name, why);
    if (use == COLUMN_DEFAULT_INPUT) return diag_warning(loader->diagnostics, span, "%s", message);
    return diag_error(loader->diagnostics, span, "%s", message);
}

static size_t count_gaps(const double *values, size_t rows) {
    size_t gaps = 0;
    for (size_t row = 0; row < rows; row++)
        if (isnan(values[row])) gaps++;
    return gaps;
}

static void note_first_gap(SimdecLoader *loader, size_t column, const double *values) {
    for (size_t row = 0; row < loader->gap_row; row++) {
        if (!isnan(values[row])) continue;
        loader->gap_row = row;
        loader->gap_column = column;
        return;
    }
}

// The column's values stay NULL where it cannot be used.
static SimdecColumn read_column(SimdecLoader *loader, size_t column, SimdecColumnUse use) {
    size_t rows = data_table_rows(loader->data_table);
    double *plain = loader->plain[column];
    double *values = plain ? plain : NEW_DENSE_ARRAY(loader->arena, double, rows);
    SimdecColumn result = {.name = header_of(loader, column)};
    loader->taken[column] = true;

    if (use != COLUMN_OUTPUT && data_table_is_text(loader->data_table, column)) {
        result.categories = read_categories(loader, column, values);
        if (!result.categories) {
            const char *why =
                arena_printf(loader->arena, "it holds text, of more than %d kinds", MAX_SIMDEC_CATEGORIES);
            pass_over(loader, column, use, why)->hint =
                "if these are amounts, write them as plain numbers, without units or brackets";
            return result;
        }
    } else if (!plain && !data_table_numbers(loader->data_table, column, values)) {
        return result;
    }

    size_t gaps = count_gaps(values, rows);
    if (use == COLUMN_DEFAULT_INPUT && 2 * gaps > rows) {
        pass_over(loader, column, use, "most of its cells are empty");
        return result;
    }

    if (gaps) note_first_gap(loader, column, values);
    VEC_PUSH(loader->arena, &loader->read, values);
    result.values = values;
    return result;
}

// The result is zero where `name` is NULL, and has no values after an error.
static SimdecColumn read_named(SimdecLoader *loader, const char *name, SimdecColumnUse use) {
    size_t column;
    if (!name || !find_column(loader, name, &column)) return (SimdecColumn){0};

    if (loader->taken[column]) {
        diag_error(loader->diagnostics, (Span){0}, "the column %s is named twice", name);
        return (SimdecColumn){0};
    }
    return read_column(loader, column, use);
}

// A data frame's index, and the bookkeeping of `hector sample`, are no inputs.
static void pass_over_bookkeeping(SimdecLoader *loader) {
    const DataTable *data_table = loader->data_table;
    for (size_t column = 0; column < data_table_unnamed_columns(data_table); column++) loader->taken[column] = true;

    size_t run;
    if (!data_table_find(data_table, "run", &run)) return;
    loader->taken[run] = true;

    size_t error;
    if (data_table_find(data_table, "error", &error) && error + 1 == data_table_columns(data_table))
        loader->taken[error] = true;
}

static void read_inputs(SimdecLoader *loader, const SimdecRequest *request, SimdecData *data) {
    VEC_EACH (name, &request->ignored) {
        size_t column;
        if (find_column(loader, *name, &column)) loader->taken[column] = true;
    }

    if (request->inputs.count) {
        VEC_EACH (name, &request->inputs) {
            SimdecColumn input = read_named(loader, *name, COLUMN_NAMED_INPUT);
            VEC_PUSH(loader->arena, &data->inputs, input);
        }
        return;
    }

    pass_over_bookkeeping(loader);
    for (size_t column = 0; column < data_table_columns(loader->data_table); column++) {
        if (loader->taken[column]) continue;

        SimdecColumn input = read_column(loader, column, COLUMN_DEFAULT_INPUT);
        if (input.values) VEC_PUSH(loader->arena, &data->inputs, input);
    }
}

// Sets the flag of the column with this name, if there is one.
static void flag_column(const SimdecLoader *loader, const char *name, bool *flags, bool flag) {
    size_t column;
    if (name && data_table_find(loader->data_table, name, &column)) flags[column] = flag;
}

// Reads together the columns of plain numbers that the request is likely to need, and reports nothing.
static void read_ahead(SimdecLoader *loader, const SimdecRequest *request) {
    size_t columns = data_table_columns(loader->data_table);
    bool *wanted = NEW_ARRAY(loader->arena, bool, columns);
    for (size_t column = 0; column < columns; column++) wanted[column] = !request->inputs.count;

    VEC_EACH (name, &request->ignored) flag_column(loader, *name, wanted, false);
    VEC_EACH (name, &request->inputs) flag_column(loader, *name, wanted, true);
    flag_column(loader, request->output, wanted, true);
    flag_column(loader, request->second_output, wanted, true);

    loader->plain = NEW_ARRAY(loader->arena, double *, columns);
    for (size_t column = 0; column < columns; column++)
        if (wanted[column])
            loader->plain[column] = NEW_DENSE_ARRAY(loader->arena, double, data_table_rows(loader->data_table));
    data_table_plain_numbers(loader->data_table, loader->plain);
}

static bool has_gap(double *const *columns, size_t count, size_t row) {
    for (size_t i = 0; i < count; i++)
        if (isnan(columns[i][row])) return true;
    return false;
}

size_t simdec_drop_gaps(double *const *columns, size_t count, size_t rows) {
    size_t kept = 0;
    for (size_t row = 0; row < rows; row++) {
        if (has_gap(columns, count, row)) continue;
        for (size_t i = 0; i < count; i++) columns[i][kept] = columns[i][row];
        kept++;
    }
    return kept;
}

// Drops the rows that have an empty cell, and reports the first.
static void leave_out_gaps(const SimdecLoader *loader, SimdecData *data) {
    size_t rows = data->rows;
    data->rows = simdec_drop_gaps(loader->read.items, loader->read.count, rows);
    data->left_out = rows - data->rows;

    const char *caveat =
        arena_printf(loader->arena, "%zu of the %zu rows have an empty cell, and are left out.", data->left_out, rows);
    VEC_PUSH(loader->arena, &data->caveats, caveat);

    Span span = data_table_cell(loader->data_table, loader->gap_row, loader->gap_column).span;
    diag_error(loader->diagnostics, span,
               "a value of %s is missing; %zu of the %zu rows have an empty cell and are left out",
               header_of(loader, loader->gap_column), data->left_out, rows);
}

bool simdec_read_data_table(Arena *arena, Diagnostics *diagnostics, const DataTable *data_table,
                            const SimdecRequest *request, SimdecData *data) {
    size_t errors = diagnostics->errors;
    size_t rows = data_table_rows(data_table);
    SimdecLoader loader = {
        .arena = arena,
        .diagnostics = diagnostics,
        .data_table = data_table,
        .taken = NEW_ARRAY(arena, bool, data_table_columns(data_table)),
        .gap_row = rows,
    };
    read_ahead(&loader, request);

    *data = (SimdecData){.rows = rows, .all_chosen = simdec_chooses_all(request)};
    data->output = read_named(&loader, request->output, COLUMN_OUTPUT);
    data->second_output = read_named(&loader, request->second_output, COLUMN_OUTPUT);
    if (diagnostics->errors > errors) return false;

    read_inputs(&loader, request, data);
    if (diagnostics->errors > errors) return false;

    data->caveats = loader.caveats;
    if (loader.gap_row < rows) leave_out_gaps(&loader, data);
    return true;
}
