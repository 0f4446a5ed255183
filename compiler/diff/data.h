// Compares what two versions read from tables in files. Private to the diff.
#ifndef HECTOR_DIFF_DATA_H
#define HECTOR_DIFF_DATA_H

#include "compiler/diff/renames.h"
#include "runtime/data/data_table.h"

// A declaration that both versions have, and that reads a file in both.
typedef struct {
    ModelChange place;    // says which it is and where it stands; `old` and `new` are its items
    const Node *old_file; // an N_FILE
    const Node *new_file;
    bool compared; // by some pair of models
} FileUser;

typedef VEC(FileUser) FileUsers;

// Collects the changes to the data of one declaration, which several DEFINEs may each come upon.
typedef struct {
    Arena *arena;   // of the changes
    Arena *scratch; // lasts for one pair of models
    ModelChanges *changes;
    Map listed; // the set of the changes so far, in words
    const FileUser *user;
    Map renamed; // the data_table_key of each old name to the new one
    Map renames; // as list_renames gives them
} DataReporter;

// How a table's cells are spoken of.
typedef enum {
    CELLS_OF_INSTANCES, // Tasks[Roof].Size
    CELLS_OF_MATRIX,    // Distance(Lyon, Nice)
    CELLS_OF_LINKS,     // a row is all that there is to say
    CELLS_OF_ELEMENTS,  // likewise, and their order counts
} CellNaming;

typedef enum { COLUMN_UNREAD, COLUMN_NUMBERS, COLUMN_PERCENTS, COLUMN_LINKS } ColumnReading;

// A table as one version reads it.
typedef struct {
    const DataTable *table;
    const char **rows; // each one's name, or NULL where it is not read; a repeated name counts once
    ColumnReading *columns;
} TableReading;

// diff.c: as diff_packages, and lists the declarations that read files.
ModelChanges diff_declarations(const Package *old, const Package *new, FileUsers *users);

// data.c: adds a change that has its kind, name, spans and any texts and detail, all of which are copied.
void data_report(DataReporter *reporter, ModelChange change);

// data_rows.c
// A reading with room for each row and column, of which none is read yet.
TableReading table_reading_new(Arena *arena, const DataTable *table);
// `subject` is the name of the array, the matrix, the relation or the dimension. `in_order` says that their order
// counts.
void data_compare_rows(DataReporter *reporter, const TableReading *old, const TableReading *new, CellNaming naming,
                       const char *subject, bool in_order);

// One version's model, and the table that it has read for the declaration.
typedef struct {
    const Model *model;
    ModelRenames renaming; // from this model to the new one
    const Node *item;      // the declaration
    const DataTable *table;
    VEC(const DataTableUse *) uses;
} TableInModel;

// data_values.c: for a DATA, and for a PROPERTY.
void data_compare_series(DataReporter *reporter, const TableInModel *old, const TableInModel *new);
void data_compare_constants(DataReporter *reporter, const TableInModel *old, const TableInModel *new);

#endif
