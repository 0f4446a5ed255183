// What a model reads from tables in files: names (data_tables.c), time series (data_series.c), properties
// (data_constants.c) and matrices (data_matrices.c); and what it leaves out (left_out_columns.c).
#ifndef HECTOR_DATA_TABLES_H
#define HECTOR_DATA_TABLES_H

#include "compiler/model/model.h"
#include "runtime/data/data_table.h"

#define EMPTY_CELL_HINT "an empty cell may mean 0 or a value that is not known; write 0 in each where that is meant"

// `file` is an N_FILE. Returns NULL after an error.
const DataTable *load_data_table(Model *model, const Node *file);

// The same for a declaration with IGNORE, whose names are in `ignored`.
const DataTable *load_data_table_ignoring(Model *model, const Node *file, const Map *ignored);
// Adds the name of an N_NAME to such a set.
void ignored_add(Model *model, Map *ignored, const Node *name);
bool ignored_has(const Model *model, const Map *ignored, DataCell cell);

// The labels of some rows or columns that are left out. Ready once `listed` has its arena.
typedef struct {
    Text listed; // the first few
    DataCell first;
    size_t count;
} LeftOut;

void left_out_add(LeftOut *left_out, DataCell label);
// Warns that those `things`, which are rows or columns, are left out, and why. Returns NULL if there are none.
Diagnostic *left_out_warn(const LeftOut *left_out, const Model *model, const char *things, const char *reason);
// Warns of columns beside those of elements, instances or times, once all that might read them have been loaded.
void warn_of_left_out_columns(Model *model);

// Every reader of a table says what it has taken from it, or a published page will lack that.
void note_data_table_use(Model *model, DataTableUse use);
const Name *cell_name(Model *model, DataCell cell);

// A header matches a name whatever their case, blanks and underscores.
bool header_is(Model *model, DataCell header, const Name *name);

// Reads a column of names that must all differ. NULL after an error.
Labels *load_labels(Model *model, const DataTable *data_table, size_t column, const Name *whose);

// Returns the column that holds a matrix's row labels: the first, unless an index stands before a column of names.
size_t label_column(const DataTable *data_table);

// Whether a unit, which may be NULL, counts in percent, as `%` and `%/year` do.
bool is_percent(const char *unit);
// The unit in a member's declaration, or NULL.
const char *declared_unit_text(const Model *model, const Node *member);
// Whether that unit counts in percent.
bool declares_percent(const Model *model, const Node *member);

// The name by which a file knows an instance: its row's name or number, several of those, or its own.
const char *instance_label(const Model *model, uint32_t table, uint32_t row);

// Returns a term for the number of the DATA's curve, which in a class may be each instance's own.
const Term *load_series(Model *model, Variable *variable, Class *class, const Node *data);

// Gives the calendar the time of START, and the series that have been read from dates their place in the run.
void move_dated_series(Model *model, double start);

// Returns a term for the value of a PROPERTY that comes FROM a file.
const Term *load_constants(Model *model, Variable *variable, Class *class, const Node *property);

// Returns the matrix's number as a term. The file is read once, when it is first needed.
const Term *load_matrix(Model *model, const Node *table);

typedef enum { MATRIX_ROWS, MATRIX_COLUMNS } MatrixSide;

// A variable that gives each instance of the class its row or column of the matrix.
Variable *matrix_indices(Model *model, Variable *table, uint32_t matrix, MatrixSide side, Class *class);

#endif
