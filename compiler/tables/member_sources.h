// What `FROM "file" COLUMN ... BY ...` says for a DATA or a PROPERTY: which rows and which column of the table belong
// to each instance and element.
#ifndef HECTOR_MEMBER_SOURCES_H
#define HECTOR_MEMBER_SOURCES_H

#include "compiler/tables/column_readers.h"
#include "compiler/tables/long_tables.h"
#include "runtime/data/times.h"

typedef struct {
    ColumnChoice choice;
    const ColumnReader *reader; // once it has been read
} SourceColumn;

typedef struct MemberSource {
    Model *model;
    const Node *node; // the declaration
    Variable *variable;
    Class *class; // whose rows it is for
    const DataTable *data_table;
    LongTable *table;
    ColumnTarget target;
    SourceColumn *columns;   // for each of the table's
    Ids time_columns;        // where the times run along the header
    bool has_joined_headers; // some header is such as `North,young`
    size_t values;           // the column that all rows read, or NO_COLUMN where each has its own
} MemberSource;

// Some cells of one column.
typedef struct {
    size_t group, column;
} SourceCells;

const char *source_file_name(const MemberSource *source);
// The first clause of this kind in the declaration, or NULL.
const Node *source_clause(const MemberSource *source, FromClause kind);
// Reads the file, and finds the columns that the declaration names or that are headed as keys. NULL after an error.
MemberSource *source_open(Model *model, Variable *variable, Class *class, const Node *node);
// Whether the declaration or the headers make the table a long one.
bool source_may_be_long(const MemberSource *source);
// Finds the column that COLUMN names, or else the one with the member's name, or the only one. False after an error.
bool source_choose_values(MemberSource *source);

// These need the instances, where the member is a class's.

// Reads the key columns. False after an error.
bool source_read_keys(MemberSource *source);
// The corner of a matrix may say anything, so where no column is a key, tries the labels down the side as one.
void source_match_labels(MemberSource *source);
// Finds the column that is headed by a row's elements or instance.
bool source_own_column(const MemberSource *source, uint32_t row, size_t *column);
// Groups the rows, and settles `values`. `times` may be NULL. False after an error.
bool source_group(MemberSource *source, const double *times);
// Whether the declaration holds for this row of its class.
bool source_covers(const MemberSource *source, uint32_t row);
// Finds a row's cells, which have NO_COLUMN where the times run along the header. False after an error.
bool source_find(const MemberSource *source, uint32_t row, SourceCells *cells);
// Returns the reader of a column of values, or NULL after an error.
const ColumnReader *source_reader(const MemberSource *source, size_t column);
// Reports that a row of the table is about the same as an earlier one, which is `what`.
void source_report_repeat(const MemberSource *source, size_t earlier, size_t row, const char *what);
// The hint for two rows that a column of text tells apart, or else NULL.
const char *source_hint_of_key(const MemberSource *source, size_t row, size_t other);

// copied_values.c
// Refuses a COLUMN that would give one element's numbers to another that has its own. False after an error.
bool source_check_named_values(const MemberSource *source);
// Warns if several elements read the same cells.
void source_warn_of_copies(const MemberSource *source);

#endif
