// Reads the cells of one column as values of a member: numbers, which are converted from the unit in the header, or
// the names of elements.
#ifndef HECTOR_COLUMN_READERS_H
#define HECTOR_COLUMN_READERS_H

#include "compiler/model/model.h"
#include "runtime/data/data_table.h"

// How a column came to be a member's, which decides what a bracket in its header must be.
typedef enum {
    COLUMN_BY_HEADER,    // the bracket is a part of the name
    COLUMN_BY_BARE_NAME, // it must be a unit that converts
    COLUMN_BY_CLAUSE,    // it counts if it converts
    COLUMN_BY_DEFAULT,   // likewise, but another unit gets a warning
} ColumnChoice;

typedef struct {
    const char *name;
    const char *unit; // or NULL
    bool is_series;   // it may have gaps, and holds no elements
} ColumnTarget;

typedef struct ColumnReader ColumnReader;

// NULL after an error.
const ColumnReader *column_reader_open(Model *model, const DataTable *data_table, size_t column, ColumnChoice choice,
                                       ColumnTarget target);
// Whether `25%` is read as 25.
bool column_reader_in_percent(const ColumnReader *reader);
// Gives NaN for an empty cell. False after an error.
bool column_read(const ColumnReader *reader, size_t row, double *value);

#endif
