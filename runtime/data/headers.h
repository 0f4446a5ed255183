// What a header says beyond a name: a unit, a direction, or a matrix's two sides.
#ifndef HECTOR_DATA_HEADERS_H
#define HECTOR_DATA_HEADERS_H

#include "runtime/data/data_table.h"

typedef struct {
    DataCell name;
    DataCell unit; // empty where there is none
} HeaderParts;

// Takes the last bracket off `Capacity (Ml)` or `Capacity [Ml]`, whatever it holds.
HeaderParts header_parts(DataCell header);
// As data_table_find; or else finds the only column whose header is the name and a bracket, and sets `has_unit`.
bool data_table_find_with_unit(const DataTable *table, const char *name, size_t *column, bool *has_unit);

typedef struct {
    DataCell side; // what the labels under the corner are
    DataCell top;  // what the headers beside it are; empty if it does not say
} Corner;

// Splits a corner such as `From \ To`, `From/To`, `From → To` or `Origin to destination`.
Corner header_corner(DataCell header);

// The two ends are each other's negatives.
typedef enum { LINK_FINISH = -1, LINK_UNSAID = 0, LINK_START = 1 } LinkDirection;

// Which end of a link or a movement a name speaks of, as `From town` and `Destination` do.
LinkDirection header_direction(DataCell header);

// The hint for a fault in this row if it seems to be a second row of headers, such as one of units; or else NULL.
const char *data_table_hint_of_second_header(const DataTable *table, size_t row);

// Whether the column is headed `Total` or the like, and in each row is the sum of the columns that are `parts`.
bool data_table_is_total_column(const DataTable *table, size_t column, const bool *parts);

#endif
