// What a data table holds. Private to the table reader.
#ifndef HECTOR_DATA_TABLE_INDEX_H
#define HECTOR_DATA_TABLE_INDEX_H

#include "runtime/data/cells.h"
#include "runtime/data/data_table.h"

// The decimal marks that some cells prove to be in use, and whether some separate thousands, as bits.
typedef enum { MARK_POINT = 1, MARK_COMMA = 2, MARK_GROUPS = 4, MARKS_KNOWN = 8 } NumberMarks;

// The index takes little more than a byte for a cell: its size, and the place of every sixteenth. A field is a column
// as the file has it, where empty ones count. Row 0 is the header.
struct DataTable {
    Arena *arena;
    Diagnostics *diagnostics;
    const Source *source;
    CellSplitter splitter;
    size_t rows;
    size_t fields;
    size_t anchors_in_row;
    Ids anchors;                   // the places in the text, row by row
    VEC(uint8_t) sizes;            // with the separator; 0 past the end of a short row
    Ids columns;                   // the field of each
    Ids lone_cells;                // the rows that have no separator, which only a note at the foot may lack
    Map headers;                   // from a folded header to its place in `columns`
    Map keys;                      // the same, without regard to blanks and underscores
    Map bare_keys;                 // likewise, for the headers that end in a bracket, without it
    bool has_brackets;             // there are such headers
    const DataCell *given_headers; // for each field, where row 0 does not hold them as they are; or NULL
    bool is_header_row;            // its one column holds another table's headers
    DataCell *signs;               // worked out on demand: for each column, the currency or % of its first number
    uint8_t *marks;                // worked out on demand: for each column, and last for the whole file
};

// Returns a cell as the file has it, with its quotes and blanks.
ByteRange data_table_raw(const DataTable *table, size_t row, size_t column);
// The same for all of a row's fields.
void data_table_raw_row(const DataTable *table, size_t row, ByteRange *fields);
// Returns the cell that has these bytes in the file.
DataCell data_table_unquote(const DataTable *table, ByteRange raw);
// Gives the table its headers from this line and the next, if they are two rows of headers. Returns the start of the
// lower one, or NULL if they are not.
const char *data_table_stack_headers(DataTable *table, const char *line);
// Returns a table of one column, headed `time`, whose rows are the headers of these columns.
const DataTable *data_table_of_headers(const DataTable *table, const Ids *columns);
// Returns a cell's number, or NaN, and reports nothing.
double data_table_peek(const DataTable *table, size_t row, size_t column);
// Leaves out a total and the notes at the table's foot. Returns false after an error about such a row elsewhere.
bool data_table_drop_footer(DataTable *table, const Map *ignored);
// Returns the text for a message: shortened, and on one line.
const char *data_table_excerpt(const DataTable *table, DataCell cell);

#endif
