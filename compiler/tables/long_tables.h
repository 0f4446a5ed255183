// Finds a member's values in a table. The member has an axis for its instances, if it is a class's, and one for each of
// its dimensions. An axis may have a key column, whose cells name its instances or elements: the table is then long.
#ifndef HECTOR_LONG_TABLES_H
#define HECTOR_LONG_TABLES_H

#include "compiler/tables/data_tables.h"
#include "runtime/data/row_groups.h"

#define NO_COLUMN SIZE_MAX

typedef struct {
    const Dimension *dimension; // NULL for the instances
    size_t column;              // or NO_COLUMN
    const KeyColumn *key;
    uint32_t *labels; // in that column, for each element of the whole dimension or each row of the instances' table
} LongAxis;

typedef struct {
    const Model *model;
    const DataTable *data_table;
    const Variable *member;
    const Class *class; // of the instances
    bool *taken;        // for each column, whether its use is settled
    const Map *ignored; // the labels that IGNORE names; NULL where there is no declaration to say so
    LongAxis axes[1 + MAX_AXES];
    uint32_t rank;
    RowGroups groups;
} LongTable;

// `class` is the member's or a subclass, and may stand for its elements. No axis has a column yet.
LongTable *long_table_open(const Model *model, const DataTable *data_table, const Variable *member, const Class *class);
// A table without a member, and so without axes.
LongTable *long_table_open_plain(const Model *model, const DataTable *data_table);
// Gives each axis the column that is headed by its class or its dimension, unless that is taken.
void long_table_match_headers(LongTable *table);
// How many axes have a column.
uint32_t long_table_keys(const LongTable *table);

// All that follow need the instances, where the member is a class's.

// Reads the columns that the headers gave. One of numbers that name nothing is no key after all.
void long_table_read_keys(LongTable *table);
// Gives a column to an axis without one whose elements its cells name: the one that its header speaks of, or else the
// first that they name best. False if they name none.
bool long_table_match_cells(LongTable *table, size_t column);
// The same for the labels down a matrix's side, whose header is its corner.
bool long_table_match_side(LongTable *table, size_t column);
// The same for a column that the user named, which may also displace another. False after an error.
bool long_table_match_named(LongTable *table, size_t column, Span span);
// Sorts the rows into groups, and warns of those that name nothing. `times` may be NULL. False after an error.
bool long_table_group(LongTable *table, const double *times);

// The index of the group for a row of the member, or SIZE_MAX if the table has none.
size_t long_table_group_of(const LongTable *table, uint32_t row);
// A row's names on the axes that have a column, or on those that have none: `Lyon,old`.
const char *long_table_names(const LongTable *table, uint32_t row, bool keyed);
// Whether just two axes have no column, and are of different things, so that names in either order are in no doubt.
bool long_table_can_reverse(const LongTable *table);
// The names on the axes that have no column, with the last first.
const char *long_table_names_reversed(const LongTable *table, uint32_t row);
// Whether two rows of the member are different elements of a dimension that has no column.
bool long_table_lacks_key_between(const LongTable *table, uint32_t row, uint32_t other);
// Warns of columns that are headed by nothing on the axes without a column.
void long_table_warn_of_columns(const LongTable *table, const LeftOut *left_out);
// The first axis without a column, as `Town` or `Age`; NULL if there is none.
const char *long_table_missing_axis(const LongTable *table);
// A column of text that is not taken, and in which two rows differ; or NO_COLUMN.
size_t long_table_telling_column(const LongTable *table, size_t row, size_t other);

#endif
