// What the parts of the Vensim importer share.
#ifndef HECTOR_VENSIM_H
#define HECTOR_VENSIM_H

#include "compiler/import/equation.h"
#include "compiler/import/translate.h"

typedef struct {
    ForeignStatement statement;
    const char *units, *documentation; // as written, or NULL
    const ForeignGroup *group;
} VensimDefinition;

typedef VEC(VensimDefinition) VensimDefinitions;
typedef struct ShiftedLevel ShiftedLevel;

typedef struct {
    VensimDefinitions definitions;
    const char *sketch;   // the text after the definitions
    const char *settings; // the text after the sketches, or NULL
    Map strings;          // from a string variable's key to its N_FILE
    Map files;            // from a name in an equation to its Source
    Map grids;            // from a file and a separator to its cells
    Map datasets;         // from a name to what it holds
    Map graphs;           // from the points of a WITH LOOKUP
    Map listings;         // from a range that repeats elements to its RangeListing
    ForeignCells data;    // from files, or from `:=` equations
    VEC(ShiftedLevel *) shifted;
    VEC(const struct Dataset *) loaded; // the model's own datasets, and then the user's
    bool has_loaded;
    Map without_data; // the variables that lack some
    Map data_times;   // from a variable to what vensim_data_times gives
    bool fills_gaps;  // some equation has X IF MISSING
    VEC(ForeignStatement) changes;
} VensimReader;

static inline VensimReader *vensim_reader(const Importer *importer) {
    return importer->reader;
}

// text.c
// Splits the file into definitions, and parses their equations.
void vensim_read_definitions(Importer *importer, VensimReader *vensim);
// Returns what follows `number:` on the next such line of the settings after `after`, which may be NULL; or NULL.
const char *vensim_setting(const VensimReader *vensim, const char *number, const char *after);
// Gives a variable the group, documentation, units and range of one of its definitions.
void vensim_describe(Importer *importer, ForeignVariable *variable, const VensimDefinition *definition);

// vensim.c
// Whether the node is a number with any signs before it, and then its value.
bool vensim_signed_number(const Node *node, double *number);
// The elements that a subscript names, which is a range or an element; NULL for any other name.
const ForeignDimension *vensim_axis_named(Importer *importer, const Node *name);
// A table's points from an N_LIST of pairs, or of all the x's and then all the y's. NULL after an error.
const LookupCurve *vensim_graph(Importer *importer, const ForeignVariable *variable, const Node *list);

// macros.c
// Replaces the calls of each macro that cannot be a FUNCTION by definitions of their own.
void vensim_expand_macros(Importer *importer, VensimReader *vensim);

// ranges.c
// A range may list an element several times, to pair it with several of another range's. Its dimension has each
// element once, but mappings, sums and ELMCOUNT go by the list.
typedef struct {
    VEC(const Element *) elements;
    const ForeignDimension *places; // numbers them, once a sum needs that
} RangeListing;

// Whether it lists a range's elements, or makes it another's alias.
bool vensim_defines_range(const ForeignStatement *statement);
// Makes dimensions of the subscript ranges, before any variable is declared.
void vensim_declare_ranges(Importer *importer, const VensimReader *vensim);
// NULL for a range that repeats no element.
RangeListing *vensim_listing(Importer *importer, const ForeignDimension *range);
// What a sum over the range runs over: the range itself, or the places in its list.
const ForeignDimension *vensim_summed_dimension(Importer *importer, const ForeignDimension *range);

// wholes.c
// Once the ranges have their elements.
void vensim_find_wholes(Importer *importer, const VensimReader *vensim);

// subscripts.c
ForeignVariable *vensim_find(Translation *translation, const Name *name);
Node *vensim_read(Translation *translation, const Node *reference);
ForeignReference vensim_reference(Translation *translation, const Node *reference);

// files.c
// The part of a file that an equation reads.
typedef struct SpreadsheetBlock SpreadsheetBlock;

typedef enum { GET_NOTHING, GET_CONSTANTS, GET_DATA, GET_LOOKUPS, GET_SUBSCRIPT } VensimGetKind;

// What a call of GET DIRECT, GET XLS or GET VDF fetches; GET_NOTHING for any other value.
VensimGetKind vensim_get_kind(Importer *importer, const Node *value);
bool vensim_gets_from_dataset(Importer *importer, const Node *call);
// The text of a string or of a string variable, or NULL.
const char *vensim_string(Importer *importer, const Node *node);
// The file's name as such a call gives it; NULL for any other value.
const char *vensim_file_read_by(Importer *importer, const Node *value);
// These are false or NULL after an error. Constants come in rows of `width`.
const SpreadsheetBlock *vensim_block_open(Importer *importer, const ForeignVariable *variable, const Node *call);
bool vensim_block_constants(Importer *importer, const SpreadsheetBlock *block, size_t count, size_t width,
                            double *numbers);
LookupCurve *vensim_block_series(Importer *importer, const SpreadsheetBlock *block, size_t index);
bool vensim_get_subscript(Importer *importer, ForeignDimension *dimension, const Node *call);

// datasets.c
// The curve of data that is not there.
LookupCurve *vensim_vacant_curve(Importer *importer);
// Reads those that the user has given.
void vensim_open_datasets(Importer *importer);
// That of one element of a data variable. NULL after an error.
LookupCurve *vensim_dataset_series(Importer *importer, const ForeignVariable *variable, const Element *const *elements,
                                   Span span);
// The curve of an element that has no data, with one warning for its variable.
LookupCurve *vensim_no_data(Importer *importer, const ForeignVariable *variable, Span span, const char *reason);
// What a call of GET VDF gives each of `count` elements. False after an error.
bool vensim_vdf_constants(Importer *importer, const ForeignVariable *variable, const Node *call, size_t count,
                          double *numbers);
bool vensim_vdf_series(Importer *importer, const ForeignVariable *variable, const Node *call, size_t count,
                       LookupCurve **series);

// changes.c
// Reads the user's .cin files, and gives string variables their new texts, before any file is named.
void vensim_read_changes(Importer *importer);
// Gives constants and tables their new values, once all are declared.
void vensim_apply_changes(Importer *importer);

// data.c
// Once every cell is translated.
void vensim_settle_data(Importer *importer);
// For data that a `:=` equation gives: a table from each of its times to itself, or NULL where it is no such data.
ForeignVariable *vensim_data_times(Importer *importer, ForeignVariable *variable);
// The number of the X IF MISSING that is the whole of a cell's equation, or NULL.
const Node *vensim_gap_filler(Importer *importer, const ForeignCell *cell);
// What a read of that data gives at another time.
Node *vensim_data_at(Importer *importer, const Node *read, Node *when);

// clock.c
// Finds TIME STEP and its like, and the method, before translation.
void vensim_find_controls(Importer *importer);
// What reading this cell means, if it is a control that a SPEC says all of; else NULL.
Node *vensim_read_control(Translation *translation, ForeignCell *cell);
// Once every cell is translated.
void vensim_settle_clock(Importer *importer);

// shifts.c
CallTranslator vensim_shift_if_true;
// Rewrites the levels that are shifted, once every cell is translated.
void vensim_settle_shifts(Importer *importer);

// arrays.c
// Whether the left side ends in this many ranges; false after an error.
bool vensim_ends_in_ranges(Translation *translation, const ForeignFunction *function, size_t count);
// Opens a loop for each of those, for which the left side's range stands until they are closed. Returns the first.
size_t vensim_open_last(Translation *translation, size_t count);
void vensim_close_last(Translation *translation, size_t count);
// A vector of `foreign` for every element of those ranges.
Node *vensim_along_last(Translation *translation, const Node *foreign, size_t count);
// The place, from 1, of the equation's own element in the range that is `back` from the last.
Node *vensim_own_place(Translation *translation, size_t back);
// The elements along an axis from the one that a reference names to the variable's last; NULL unless it names one.
const ForeignDimension *vensim_rest_of_range(Translation *translation, const ForeignReference *first, size_t axis);

extern const ForeignFunction vensim_functions[], vensim_data_functions[], vensim_array_functions[],
    vensim_market_functions[];

#endif
