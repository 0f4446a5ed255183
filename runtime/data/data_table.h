// The one reader of tables as spreadsheets save them, for instances, links, series, matrices, draws and observations.
#ifndef HECTOR_DATA_TABLE_H
#define HECTOR_DATA_TABLE_H

#include "runtime/base/diagnostics.h"

// A cell's text without its quotes and outer blanks; not NUL-terminated. An empty cell has size 0.
typedef struct {
    const char *text;
    uint32_t size;
    Span span;
} DataCell;

typedef struct DataTable DataTable;

// Finds the separator and the header, and indexes the rows that are not empty. Returns NULL after an error.
DataTable *data_table_read(Arena *arena, Diagnostics *diagnostics, const Source *source);
// The same, with no warning of a total or a note whose label's data_table_key is in `ignored`.
DataTable *data_table_read_ignoring(Arena *arena, Diagnostics *diagnostics, const Source *source, const Map *ignored);
// Reads a file that is no table with a header: every line that is not empty is a row, and empty columns count.
DataTable *data_table_read_grid(Arena *arena, Diagnostics *diagnostics, const Source *source);
size_t data_table_rows(const DataTable *data_table);
size_t data_table_columns(const DataTable *data_table);
// Columns that are wholly empty do not count. Only the first column's header can be empty, as in a matrix.
DataCell data_table_header(const DataTable *data_table, size_t column);
DataCell data_table_cell(const DataTable *data_table, size_t row, size_t column);
// Fills `values` with a column's numbers, NaN for an empty cell. Returns false after errors that name each cell that
// is not wholly a number, or is ambiguous.
bool data_table_numbers(const DataTable *data_table, size_t column, double *values);
// Reads many columns in one pass over the text, which is quicker for a large table. `values` has room or NULL for each
// column. One with a cell that is neither empty nor a plain number gets NULL, and is left to data_table_numbers.
void data_table_plain_numbers(const DataTable *data_table, double **values);
// Reads one cell as data_table_numbers would.
bool data_table_number(const DataTable *data_table, size_t row, size_t column, double *value);
// Whether the cell spells a number, even an ambiguous one. It may have a currency sign or `%`.
bool data_table_is_number(DataCell cell);
// Whether the cell is empty, or says that a value is missing, as `NA` does.
bool data_table_is_gap(DataCell cell);
// Whether the column has no numbers, or more other cells than numbers, gaps aside.
bool data_table_is_text(const DataTable *data_table, size_t column);

// What the reader of a column makes of some cells. Zero is how data_table_numbers reads.
typedef struct {
    bool has_gaps;   // `NA` and the like are empty cells
    bool in_percent; // `25%` is 25, and not 0.25
} NumberStyle;

// As data_table_number and data_table_numbers, in a style.
bool data_table_value(const DataTable *data_table, size_t row, size_t column, NumberStyle style, double *value);
bool data_table_values(const DataTable *data_table, size_t column, NumberStyle style, double *values);

// Finds the column with this header, ignoring case, or else the only one with the name's data_table_key.
bool data_table_find(const DataTable *data_table, const char *name, size_t *column);
// How many of the first columns have no header of the user's, as the index that pandas or R saves. Never all.
size_t data_table_unnamed_columns(const DataTable *data_table);
// How many of those hold only whole numbers, and so no names.
size_t data_table_index_columns(const DataTable *data_table);
// Whether the header is a word for time, perhaps with a unit: `Year`, `Time (days)`, `time_step`.
bool data_table_heads_time(DataCell header);
// Returns the column that the headers show to be the time, or SIZE_MAX after an error. A column that is `taken` is
// wanted for something else.
size_t data_table_time_column(const DataTable *table, const bool *taken);
// Finds where the links of a file of links start and end. Returns false after an error.
bool data_table_link_columns(const DataTable *data_table, size_t *from, size_t *to);

// Returns a text without case, and with one spelling for its accents.
char *data_table_fold(Arena *arena, const char *text, size_t size);
// Returns what is left of a header or a name without case, blanks and underscores: `Birth rate` meets `BirthRate`.
const char *data_table_key(Arena *arena, const char *text, size_t size);

#endif
