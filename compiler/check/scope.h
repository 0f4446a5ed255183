// Checking turns syntax into terms. This is what its files share: where an expression is read, and who reads it.
// Whatever is wrong is reported once and becomes term_error, or a NULL class, which nothing complains about again.
#ifndef HECTOR_SCOPE_H
#define HECTOR_SCOPE_H

#include <assert.h>

#include "compiler/builtins/builtins.h"
#include "compiler/model/model.h"

enum {
    MAX_HIDDEN = 100000, // variables that the calls in one equation may bring
    MAX_STAGES = 1000,   // the order of SMOOTHN and DELAYN
    MAX_CALL_NESTING = 200,
    MAX_DEFAULTS = 100000,     // that the calls in one equation may fill in for each other
    MAX_VARIABLES = 10000000,  // after which no more calls with state are expanded
    MAX_ARRAY_DIMENSIONS = 64, // the arrays in one NEW
    MAX_LAYERS = 10000,        // SETs and AFFECTs of one value
};

// The parts that lead from an owner to an instance, innermost first.
typedef struct PartPath {
    const Part *part;
    const struct PartPath *outer;
} PartPath;

// The equation being checked.
typedef struct {
    Variable *parent;       // whose it is
    const Node *node;       // the parent's declaration, SET or AFFECT, where another may replace it
    Placements *placements; // takes the hidden variables of calls with state; NULL where there can be none
    uint64_t site;          // keys its draws, with the count of `places` so far
    uint32_t places;
    const Piece *piece; // the elements that it is for, where `parent` has dimensions
    uint64_t subject;   // of a statement without a parent, or 0: statements about the same thing count places together
    uint32_t hidden;
    uint32_t nesting;
    uint32_t defaults; // filled in within other calls
    bool replaces;     // it is a SET or AFFECT, so `parent` means the value so far...
    uint32_t layer;    // ...which is held in this layer, or in a variable of its own for NONE
    Variable *before;  // once it has been read
    const Instance *array;
    uint32_t row; // a row that has it, to tell scenarios' members apart; or NONE
    bool sees_instances;
    bool standalone;           // it stands in a CLASS outside any MODEL, and so reads no globals
    const PartPath *enclosing; // in the braces of a PART: the way back to the owner, which is SELF
    bool trial;                // it only checks one function's body; those that this calls get trials of their own
    bool acts;                 // it is the body of an action...
    Relation *taken;           // ...which has a TAKE
} Equation;

// A name inside a function: a slot of its frame or, in a function with state, a hidden variable.
typedef struct Local {
    const Name *name;
    const Node *node; // that declares it
    uint32_t slot;
    bool vector;
    const Term *argument; // in a function with state, the vector that the parameter stands for
    Variable *variable;
    struct Local *outer;
} Local;

// The function without state being checked.
typedef struct {
    Function *function;
    bool gives_vector;
} FunctionFrame;

// Where an expression is read.
typedef struct {
    Model *model;
    Equation *equation;
    Class *here;            // whose members bare names are
    Class *self;            // whose equation it is, which differs in a set's expression
    uint32_t sets;          // how many sets' expressions this is inside
    uint32_t instance_sets; // so many were around the innermost whose members are instances, itself included
    const struct DimensionBinding *bindings; // the innermost first
    struct Slice *slice;                     // whose indices these are, or NULL
    bool in_library;
    const Node *curve_path; // what a lookup reads, where a DATA stands for its series; or NULL
    Connection *connection; // of a scenario, if the equation stands in one
    Local *locals;          // the innermost first
    FunctionFrame *frame;   // NULL outside actions and functions without state
    Span blame;             // inside the standard library: the user's own call
} Scope;

// An instance or a set, with the class of what it holds.
typedef struct {
    const Term *term;
    Class *class;
    const Dimension *dimension; // of a set of elements: the name that stands for each
} ObjectTerm;

// Some rows of an instance or array. An index is NULL for `*`, and counts from 1.
typedef struct {
    Instance *instance;
    const Term **indices;
    uint32_t count;
    Span span;
} Selector;

// Starts an equation of `parent`, in the scope of `class`.
Scope scope_open(Model *model, Class *class, Equation *equation, Variable *parent, Placements *placements);
// The scope of a set's expression, in which bare names are those of `members`.
Scope scope_within_set(const Scope *scope, Class *members);
// Where to report a node: never inside the standard library, if a user's call led there.
Span scope_span(const Scope *scope, const Node *node);
// Reports an error at the node, with a hint that may be NULL, and returns term_error.
const Term *scope_error(const Scope *scope, const Node *node, const char *hint, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
// Gives a statement that defines no variable draws of its own, by what it is, whose it is, and a name or NULL.
void scope_key_draws(const Scope *scope, const char *what, const Name *name);
// The site of the equation's next draw or call.
uint64_t scope_next_site(const Scope *scope);
// A hidden variable of the equation's instance; `term` may be NULL, for scope_define to give later.
Variable *scope_add_hidden(const Scope *scope, VariableKind kind, const char *suffix, const Term *term);
// Adds a definition to the variable, for the rows that the equation covers.
void scope_define(const Scope *scope, Variable *variable, const Term *term, const Node *node);
// The row that was T_HERE within so many sets: for 0, the equation's own.
const Term *scope_row_within(const Scope *scope, uint32_t sets);
// The instance whose members bare names are.
const Term *scope_here(const Scope *scope);
// Whether the term is the equation's own instance.
bool scope_owns(const Scope *scope, const Term *instance);
// The equation's own instance: its row or, where that is an element, the row's owner.
const Term *scope_own_instance(const Scope *scope);
// Reads a variable of the equation's own instance, also from within a set.
const Term *scope_read_own(const Scope *scope, const Variable *variable, Span span);
// The innermost local of this name, or NULL.
Local *scope_local(const Scope *scope, const Name *name);
Local *scope_add_local(Scope *scope, const Node *node);

// names.c
// Checks a name or a dotted path that stands for a number.
const Term *check_name(const Scope *scope, const Node *node);
// Finds the T_READ that a name or a dotted path stands for, with any indices; tables too.
const Term *check_variable(const Scope *scope, const Node *path);
// Finds a member of the class or of a scenario on it, or reports that there is none. `row` may be NONE.
Variable *check_member_name(const Scope *scope, Class *class, const Node *name, uint32_t row);
// The same for a name such as `Strike.Begins` or `Front.Strike.Begins`, of which names_scenario_member holds.
Variable *check_scenario_member(const Scope *scope, Class *class, const Node *dot);
// Whether what stands before a name's last dot is a scenario that adds a member of that name.
bool names_scenario_member(const Model *model, const Node *dot);
// What a bare name means as a variable, with no error.
Variable *scope_variable(const Scope *scope, const Name *name);
// Reports a node such as `x[a]`, where x is an imported array, whose elements are globals; else returns false.
bool report_element(Model *model, const Node *node);
// Both return NULL after an error.
Class *check_class_name(Model *model, const Node *name);
Relation *check_relation_name(const Scope *scope, const Class *class, const Node *name);

// objects.c
ObjectTerm check_instance(const Scope *scope, const Node *node);
// The instance whose member a dotted name reads.
ObjectTerm check_dotted_owner(const Scope *scope, const Node *dot);
ObjectTerm check_set(const Scope *scope, const Node *node);
// Whether the node stands for an instance rather than a number. Reports nothing.
bool names_an_instance(const Scope *scope, const Node *node);
const Term *check_group(const Scope *scope, const Node *call, const Builtin *builtin, const Node **arguments);

// selectors.c
// Its `instance` is NULL after an error.
Selector check_selector(const Scope *scope, const Node *node);
// Adds the rows that a selector stands for, as seen from a row of a table. False after an error.
bool selector_rows(Model *model, const Selector *selector, uint32_t table, uint32_t row, Ids *rows);
// The same where the indices must be the same for everybody.
bool selector_fixed_rows(Model *model, const Selector *selector, Rows *rows);

// expression.c
const Term *check_number(const Scope *scope, const Node *node);
// The same for an argument that may be left out, which is then the number `absent`, with no span.
const Term *check_optional(const Scope *scope, const Node *node, double absent);

// times.c
// As check_number, but a date stands for its time.
const Term *check_time(const Scope *scope, const Node *node);
// Reports a chain that holds such as 2025-10-31 in a model with dates, and returns term_error; else returns NULL.
const Term *refuse_unquoted_date(const Scope *scope, const Node *chain);
// Whether the expression is a date: one in quotes that names nothing, or one such as 2025-10-31 in a model with dates.
bool spells_date(const Scope *scope, const Node *node);

// calls.c
const Term *check_call(const Scope *scope, const Node *call);
// Checks a call of a FUNCTION, which may give a vector.
const Term *check_function_call(const Scope *scope, const Node *call, Function *function);
// Whether the call reads a TABLE. `builtin` is the one of the same name, or NULL.
bool calls_table(const Scope *scope, const Node *call, const Builtin *builtin);

// arguments.c
// Both put a call's arguments in the order of the parameters, NULL for those left out. NULL after an error.
const Node **bind_builtin(const Scope *scope, const Node *call, const Builtin *builtin);
const Node **bind_function(const Scope *scope, const Node *call, const Function *function);

// functions.c
// stdlib/functions.hm, or NULL after an error.
const Syntax *library_syntax(Model *model);
Function *find_function(Model *model, const Name *name, bool in_library);
void declare_function(Model *model, Map *functions, const Node *node);
// Checks a function that may have no calls.
void check_function(Model *model, Function *function);
// Opens the scope of a function's body, as called from `scope`.
Scope scope_within_function(const Scope *scope, const Function *function, const Node *call);

// function_body.c
const Term *check_stateless_call(const Scope *scope, const Node *call, Function *function, const Node **arguments);
// Checks an action's block, and says how many slots its frame needs.
const Term *check_statements(const Scope *outer, const Node *list, uint32_t *slots);
void check_function_body(Model *model, Function *function);

// stateful.c
// Whether it declares members, or calls anything that has state.
bool function_has_state(Model *model, Function *function);
// The first-order function of which SMOOTHN or DELAYN is a chain, and which of their arguments is the order.
Function *stage_function(Model *model, const Builtin *builtin);
enum { STAGES_ORDER = 2 };
// The fewest variables that the model will have once its calls with state are expanded.
double forecast_variables(Model *model);
// `arguments` has a term for each parameter, or NULL for its default.
const Term *expand_call(const Scope *scope, const Node *call, Function *function, const Term **arguments);

// kept_calls.c
// Whether the model keeps a record of this call, and then with how many arguments. One that is left out is NULL.
bool call_is_kept(const Model *model, const Function *function, const Term *const *arguments, uint32_t *given);
// Records a call whose parts are the variables from `first_part` on. Returns the read of a new one for its result.
const Term *keep_call(const Scope *scope, KeptCall call, size_t first_part, const Term *result);
// Whether a call with state may stand here, within the limits. Reports it if not.
bool check_state_allowed(const Scope *scope, const Node *call);

// stateful_builtins.c
const Term *check_stateful_builtin(const Scope *scope, const Node *call, const Builtin *builtin,
                                   const Node **arguments);

// tables.c
typedef enum { TABLE_EVEN, TABLE_POINTS, TABLE_MATRIX } TableShape;
TableShape table_shape(const Node *table);
const Term *check_table(const Scope *scope, Variable *variable, const Node *node);
void check_data(const Scope *scope, Variable *variable, const Node *node);
// The hidden variable that holds the number of a DATA's curve, as a TABLE does.
Variable *data_series(Model *model, Variable *data);
// Checks the path that a lookup reads: a TABLE, or the series of a DATA.
const Term *check_curve(const Scope *scope, const Node *path);
// `table` is the table's T_READ; `arguments` are those after it.
const Term *check_lookup(const Scope *scope, const Node *call, const Term *table, LookupMode mode,
                         const Node **arguments, size_t count);

// members.c
// NULL for a kind of node that declares no variable.
const char *member_keyword(NodeKind kind);
// The expression that a declaration of the variable gives it; NULL for a state that has none.
const Node *member_equation(const Variable *variable, const Node *node);
// Gives a variable the kind that its declaration asks for.
void describe_member(Variable *variable, const Node *node);
// Declares a member of the class, or of a connection on it. Does nothing for a CHECK or an AFFECT.
void declare_member(Model *model, Class *class, Connection *connection, const Node *node);
// Gives the variable its equation from `node`, through the scope's placements.
void check_member(const Scope *scope, Variable *variable, const Node *node);
// Checks a member of a class, a connection or the globals, if it is one for this pass. What can decide the shape of
// other equations, such as the order of a delay, goes in the early pass.
void check_item(Model *model, Class *class, Connection *connection, const Node *node, bool early);
void check_assertion(const Scope *outer, const Node *node);
// Checks an AFFECT of `variable`, and returns its definition's index, or NONE.
uint32_t check_affect(const Scope *scope, Variable *variable, const Node *node);

// Makes `setting->value` an input: one for each row, or with a `path`, one that they share. `distribution` may be NULL.
void check_input(const Scope *scope, Setting *setting, const Node *distribution, const char *path);

// rates.c
// Adds the rate's flow to the model or, for a redeclaration, checks that its ends are the same.
void check_rate_ends(const Scope *scope, Variable *rate, const Node *node);

// conveyors.c
// Checks the equation of a rate if that is a call of CONVEYOR, LEAK or SPREAD; else returns NULL.
const Term *check_conveyor_call(const Scope *scope, Variable *rate, const Node *value);
const Term *check_aged(const Scope *scope, const Node *written, const Node **arguments);

// extensions.c
// Adds each EXTEND among a metamodel's items to the blocks of its class.
// The place of the MODEL or DEFINE that holds the node, from 1, where DEFINEs come after MODELs. It is 0 for what
// stands outside any.
size_t declaration_rank(const Model *model, const Node *node);
void declare_extensions(Model *model, const Nodes *items);
// Reports a member that an EXTEND adds where an older subclass has one of that name.
void check_extended_members(Model *model);
// Lets a TABLE or DATA replace one of a base MODEL or DEFINE in the same class. False if it is no such declaration.
bool declare_again(Model *model, Class *class, Variable *earlier, const Node *node);
// Declares the DEFINEs' TABLEs and DATA, and checks their values.
void declare_define_tables(Model *model);
void check_define_tables(Model *model);

// parts.c
// Declares the PARTs of the classes and, among the items, of the MODEL. Reports one that holds itself.
void declare_parts(Model *model, const Nodes *items);
// Has parts born and removed with their owners, once the actions are checked.
void let_parts_follow_owners(Model *model);
// Reports a LINK or UNLINK of a part's relation, and then returns false.
bool check_linkable(const Scope *scope, const Relation *relation, const Node *name);

// metamodel.c and scenarios.c
void check_metamodel(Model *model);
void declare_relation(Model *model, const Node *node);
// Gives a relation or a role its name, which neither the class nor any subclass may have already.
void name_relation(Model *model, Relation *relation, const Node *name);
// Adds the relation that leads back, which has no name.
Relation *add_inverse(Model *model, Relation *relation);
void declare_scenarios(Model *model);
void check_scenarios(Model *model, bool early);
// With no `name`, finds the connection of the scenario's own members and AFFECTs.
Connection *check_connection_name(Model *model, const Node *scenario, const Node *name);

#endif
