// A model is one DEFINE (or flat file) with its metamodel, as every stage after parsing sees it. Checking fills in the
// classes, relations and variables; the object graph adds instances, links and which definition each row has.
// It lives in one arena, and is constant once it is finished: a later stage keeps its own data.
#ifndef HECTOR_MODEL_H
#define HECTOR_MODEL_H

#include "compiler/analysis/summary.h"
#include "compiler/model/class.h"
#include "runtime/base/calendar.h"
#include "runtime/engine/eval.h"

enum { MAX_INSTANCES = 50000000, MAX_LINKS = 200000000, MAX_STEPS = 1000000000 };
// Of a run that has an UNTIL and no STOP.
enum { MAX_UNTIL_STEPS = 1000000 };
// Instances times their variables, and that times the steps.
#define MAX_VALUES 1e9
#define MAX_VALUE_STEPS 1e14

// A rate and the stocks that it connects. An end is a T_READ of a stock, whose last hop may be a multirelation,
// or NULL for the outside.
typedef struct {
    Variable *rate;
    const Term *ends[2];
    double factors[2];    // from the rate's unit to the stock's, per unit of time
    const Term *each;     // the flow to or from one member (T_HERE) of the end that is a set, if they differ
    const Rows *elements; // those of a piece of a rate with dimensions, until its flows are aimed
    const Rows *rows;     // from then on, those of a rate that has other flows too; else NULL
} Flow;

enum { FLOW_FROM, FLOW_TO };

// A FUNCTION as it is declared. One with state is expanded at each call; the others have a body.
typedef struct {
    const Node *node;
    const Name *name;
    bool library; // of the standard library
    enum { STATE_UNKNOWN, STATE_ASKING, STATELESS, STATEFUL } statefulness;
    enum { RESULT_UNKNOWN, RESULT_NUMBER, RESULT_VECTOR } result;
    bool expanding;               // a call of it is being expanded
    bool converts;                // units have put a factor into its body
    uint32_t function_body;       // NONE until its body is checked
    VEC(const Name *) slot_names; // NULL for a slot that is no local
} Function;

// A TABLE or DATA's numbers, with what names them.
typedef struct {
    const Variable *variable;
    const Name *label; // a DATA's column
} CurveName;

// What names the rows and columns of a TABLE that is a matrix in a file.
typedef struct {
    const Node *node;
    const struct DataTable *data_table;
    Labels *rows;
    Map keys; // a row's data_table_key to its number, or to NONE where rows share it
} MatrixLabels;

typedef enum {
    DATA_TABLE_IGNORED, // a column of a table of instances
    DATA_TABLE_NUMBERS,
    DATA_TABLE_NAMES,
    DATA_TABLE_TIMES,
    DATA_TABLE_HEADER_TIME, // a column whose header is a time
    DATA_TABLE_KEYS,        // of a long table
    DATA_TABLE_SERIES,
    DATA_TABLE_CONSTANT,
    DATA_TABLE_MATRIX_LABELS,
    DATA_TABLE_MATRIX_COLUMN,
    DATA_TABLE_MATRIX_ROW,
} DataTableUseKind;

// A part of a table that the model has read. A published page holds these parts alone.
typedef struct {
    const struct DataTable *data_table;
    DataTableUseKind kind;
    size_t place;           // the column, or the row of a DATA_TABLE_MATRIX_ROW
    const uint32_t *rows;   // a DATA_TABLE_CONSTANT's one, or that of each point of a DATA_TABLE_SERIES
    uint32_t curve;         // which has those points
    const Class *class;     // whose member that series is
    const double *instants; // for each row, of DATA_TABLE_TIMES that are dates; or else NULL
    bool by_instance;       // with these times, keys or labels, each instance looks for its own cells
    bool links;             // these names are a relation's targets, in a table of instances
    bool in_percent;        // these numbers are read so, as for NumberStyle
    bool across;            // this series runs along the row `place`, and `rows` has the column of each point

    // Where a DATA_TABLE_CONSTANT goes, or the first to read a DATA_TABLE_SERIES that not all rows need share
    uint32_t row;
    const Variable *member;
    const double *value;
} DataTableUse;

// A table that the model has read, and the N_FILE that names it.
typedef struct {
    const Node *file;
    const struct DataTable *data_table;
} LoadedTable;

// `condition` is true where the CHECK holds. A comparison keeps its two sides, to show.
typedef struct {
    const Node *node;
    Variable *condition;
    Variable *sides[2]; // or NULL
    Op comparison;
    const Term *at; // NULL for ALWAYS
} Check;

// Gives inputs their values while a model is built, for one run of an experiment. NaN keeps the model's own.
typedef struct {
    double (*value)(void *context, const char *path);
    void *context;
} InputSource;

typedef enum {
    SPEC_DT,
    SPEC_START,
    SPEC_STOP,
    SPEC_SAVE,
    SPEC_METHOD,
    SPEC_TOLERANCE,
    SPEC_SEED,
    SPEC_TIMEUNIT,
    SPEC_STARTDATE,
    SPEC_UNTIL,
    SPECS
} SpecKey;

// What only the build needs.
typedef struct {
    bool has_instances; // they exist, with their rows
    VEC(struct Deferred) deferred;
    VEC(struct MemberSource *) wide_sources; // whose elements, instances or times each have a column
    VEC(struct Activation) activations;
    struct ConstEvaluator *const_eval;

    // Checking
    size_t checked_function_bodies;
    bool checking_function_bodies;
    Map draw_places; // what statements are about, to how many sites for draws they have used
    Map matrices;    // a TABLE's Node to the term for its number
    VEC(MatrixLabels) matrix_labels;
    Ids dated_curves; // their times follow from dates, and so from START

    // Units
    struct Units *units;
    bool met_unit;  // the checker has met a unit
    bool has_units; // and that may have been in the metamodel, so all of it is questioned

    double variables_forecast; // 0 until the model is large enough to ask

    // Statements
    Ids link_targets; // room that LINKs borrow
    Map set_slots;    // an option's SET to its SetSlot
} ModelBuild;

typedef struct {
    ModelBuild *build; // NULL once the model is finished

    // Where it comes from. Later stages may allocate and report here too.
    Workspace *workspace;
    Arena *arena;
    Diagnostics *diagnostics;
    const Package *package;
    const Node *define; // NULL for a flat file or a metamodel alone
    Nodes metamodels;   // the MODEL's bases, then itself
    Nodes defines;      // likewise the DEFINE's
    size_t errors;      // found in this model or its files

    // What it was built for
    uint64_t run; // keys the draws that the structure depends on
    InputSource input_source;
    KeptCallTest *keeps_call; // or NULL
    bool changeable;          // it has slots for changes during a run, and its programs a SCHEDULE_REFRESH

    // Classes and their members
    Class *globals;
    VEC(Class *) classes; // each after its base
    Map class_names;
    Dimensions dimensions;
    Variables variables;
    VEC(Relation *) relations;
    VEC(Part *) parts; // each after the parts of its class
    Connections connections;
    Map scenario_names; // name's key to the scenario's Connections
    Map added_names;    // name's key to the Variables that scenarios add
    VEC(Flow) flows;
    VEC(struct Transition) transitions;
    struct Agents *agents; // NULL without a SPACE, a POSITION or an ACTION

    // Functions, curves and data
    Map functions;
    Map library_functions;
    VEC(Function *) function_bodies;
    FunctionSummaries *summaries; // complete once the model is finished
    ConstantPool library;
    VEC(CurveName) curve_names;
    Strings number_units; // for another tool, where a T_NUMBER that was written with a unit has its place here, from 1,
                          // as `id`
    Strings held_data;    // for readers of the results: a phrase on each DATA that covers only a part of the run
    VEC(LoadedTable) data_tables;
    VEC(DataTableUse) data_table_uses;

    // Instances
    VEC(ModelTable) tables;
    Instances instances;
    Map instance_names;
    bool populated; // they exist, and have their SETs

    // The run
    const Node *specs[SPECS]; // their values, where given
    Clock clock;
    double save;
    const char *time_unit_text; // or NULL
    Calendar calendar;          // set by a STARTDATE
    bool has_own_time_unit;     // with that: no word of the standard library spells it
    Variable *until;
    VEC(Check) checks;
    Variables columns; // those that --select adds

    // What the build found
    bool structure_varies; // sizes, links or activations read an input or a draw
    bool build_draws;      // something that the build worked out drew a random number
    bool explicit_flows;   // NONNEGATIVE's shrinking has no short flat form here
    bool has_missing;      // an equation has NAN
} Model;

// Work that waits until the instances exist, or, if it was deferred after that, until they are linked and activated.
typedef struct Deferred {
    void (*finish)(Model *model, void *subject);
    void *subject;
} Deferred;

// ---- model.c: building. All of these need a model that is not finished.

Class *model_add_class(Model *model, const Name *name, const Node *node, Class *base);
Relation *model_add_relation(Model *model, Class *from, Class *to, bool single);
Variable *model_add_variable(Model *model, Class *owner, VariableKind kind, const Name *name);

// The relation from the globals to every instance of the class.
Relation *class_extent(Model *model, Class *class);

// A hidden variable of `owner` that serves `parent`; `suffix` goes into its flat name, and may be NULL.
Variable *model_add_hidden(Model *model, Class *owner, Variable *parent, VariableKind kind, const char *suffix);

// Returns the index of the new definition, which no row has yet.
uint32_t variable_add_definition(Model *model, Variable *variable, const Term *term, const Node *node);

// Gives a variable that has no definition this one, on these rows.
void variable_define(Model *model, Variable *variable, const Term *term, Rows rows);

// Returns the curve's number.
uint32_t model_add_curve(Model *model, Curve curve, CurveName name);
// The points that an importer has read, as a run takes them.
Curve curve_of_points(Arena *arena, const LookupPoints *points);

// See Deferred.
void model_defer(Model *model, void (*finish)(Model *model, void *subject), void *subject);

// ---- model.c: reading

const char *spec_key_name(SpecKey key);

// A time for a message, with its date if the model has dates: `7 (2025-10-08)`.
const char *model_time_text(const Model *model, double time);

// Reads the variable of the equation's own instance, or the global.
const Term *variable_term(const Model *model, const Variable *variable);

// The instance in that term.
static inline const Term *variable_own_row(const Variable *variable) {
    return variable->table == GLOBAL_TABLE ? &term_global : &term_here;
}

// Whether a SET changes a class's default, as `SET Worker.Skill = 2` does.
bool set_names_class(const Model *model, const Node *set);

// Whether it is declared in a file of the standard library.
bool function_is_standard(const Model *model, const Function *function);
// Over all variables and rows.
double model_count_values(const Model *model);
// Whether so few of its table's rows have the variable that an array over all of them would be a waste.
bool variable_is_rare(const Model *model, const Variable *variable);
// The members of this name that scenarios add to any class, in the order of their declarations.
const Variables *model_added_members(const Model *model, const Name *name);

static inline Rows table_rows(const Model *model, uint32_t table) {
    return (Rows){0, model->tables.items[table].rows, NULL};
}

// ---- rows.c

// Returns NULL for the globals.
const Instance *model_instance_at(const Model *model, uint32_t table, uint32_t row);

// Writes what stands between the brackets of an array's row, which counts from 0 here.
void instance_write_index(Text *out, const Instance *array, uint32_t index);

// Writes `.Inbound.Pump` for a part of a part, and nothing for an instance that has no owner.
void instance_write_parts(Text *out, const Instance *instance);

// A path to all of the instance's rows: `Shop`, `Team[*]` or `Plants[*].Inbound`.
const char *instance_pattern(Arena *arena, const Instance *instance);

// Writes `Shop`, `Team[3]`, `Cells[Lyon,Old]` or `Plants[2].Inbound`.
void instance_write_name(Text *out, const Instance *instance, uint32_t row);

// The same for a row of any table. Elements follow their instance, as in `Lyon at North,3`.
const char *model_row_name(const Model *model, uint32_t table, uint32_t row);

// `Team[3].Skill`, `Lyon.People[3]`, or a global's name; a hidden variable goes by the member that it serves.
void model_write_value_name(Text *out, const Model *model, const Variable *variable, uint32_t row);
const char *model_value_name(const Model *model, const Variable *variable, uint32_t row);

// Writes `[North,3]` for a row that is an element, and nothing for any other.
void model_write_elements(Text *out, const Model *model, uint32_t table, uint32_t row);

// The path by which options name the input at a row of a slot.
const char *model_input_path(const Model *model, const Variable *slot, uint32_t row);

// Where to report something about a row: at `span`, unless that is in the standard library, and then at its NEW.
Span model_user_span(const Model *model, Span span, uint32_t table, uint32_t row);

// What the source puts in a row of a slot, or NaN.
double input_source_value(const InputSource *source, const Model *model, const Variable *slot, uint32_t row);

// What keys a row's draws. It comes from the instance's name, so other instances cannot change it.
uint64_t instance_identity(const Instance *instance, uint32_t row);

// The same for a row of any table, with the names of its elements.
uint64_t model_row_identity(const Model *model, uint32_t table, uint32_t row);

#endif
