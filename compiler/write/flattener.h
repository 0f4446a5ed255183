// What the files that make the flat form share. Names are given as they are first asked for, so an expression's parts
// are always flattened from left to right.
#ifndef HECTOR_FLATTENER_H
#define HECTOR_FLATTENER_H

#include "compiler/graph/const_eval.h"
#include "compiler/model/row_variables.h"
#include "compiler/model/shaped_tables.h"
#include "compiler/write/flat.h"
#include "compiler/write/unique_names.h"

// A flat variable that has a name but is still to be declared: a hidden variable at row `here`, or else a PROC for a
// term that must draw only once, or that many equations share.
typedef struct {
    const Variable *variable;
    const char *name;
    const Term *term;
    uint32_t table, here, self;
    const EvalContext *outer; // the sets around the one that `here` is a member of; or NULL
    bool once;
    const Term *hoisted; // the shared group operator that the PROC stands for, or NULL
} PendingVariable;

// What is being flattened is worked out only where the condition, read from `place`, is as `wanted`.
typedef struct FlatGuard {
    const struct FlatGuard *outer;
    const Term *condition; // NULL where no one term says it
    const EvalContext *place;
    bool wanted;
} FlatGuard;

typedef struct {
    const Model *model;
    ConstEvaluator *const_eval;
    const FlatFormat *format;
    Arena *arena;
    Arena *expressions;      // `arena` if the format keeps them, and otherwise emptied now and then
    size_t expression_nodes; // made since then, roughly
    bool explicit_flows;
    bool start_equations;
    const Flow **flows; // for each variable that is a rate, its first
    MemberLister members;
    RowVariables hidden_rates; // those inside calls with state
    Variables row_rates;       // room for one instance's

    UniqueNames used_names;
    Strings names;          // of values
    RowIndex **name_places; // for each variable, where in those its rows' names are; or NULL
    const char **curve_names, **function_names;
    Text wanted_name, spelt_name; // room for making one
    Map shared_groups;            // to the names of their PROCs

    VEC(PendingVariable) pending;
    Ids pending_curves;

    // What is being flattened
    FlatOrigin origin;
    bool once;                // it is worked out at the start only
    const FlatGuard *guard;   // the innermost, or NULL
    const Term *hoisted;      // the group operator whose own PROC it is
    const char **local_names; // for each slot; NULL outside a function
} Flattener;

// flatten.c
// Hands a variable to the format, after which its expression may be gone.
void flat_declare(Flattener *flat, FlatVariable variable);
// With `once`, the PROC keeps its value from the start.
void flat_declare_proc(Flattener *flat, const char *name, const Term *term, const EvalContext *place, bool once);

// Queues a PROC of this name for a term as it is read from `place`, and returns it.
PendingVariable *flat_queue_proc(Flattener *flat, const char *name, const Term *term, const EvalContext *place);
// Queues a PROC for a term that would draw anew each time that it is written, and returns its name. NULL where the
// term does not draw, or stands in a function.
const char *flat_keep_draws(Flattener *flat, const char *wanted, const Term *term, const EvalContext *place);

// flat_rates.c
// The flow that a variable is the rate of at this row, or NULL.
const Flow *flat_flow_at(const Flattener *flat, const Variable *variable, uint32_t row);
// Declares a rate's flat rates, one for each pair of stocks that it joins.
void flat_declare_rate(Flattener *flat, const Variable *rate, uint32_t row);
// Whether an end of the flow is another instance's stock. Its flat rates are then numbered.
bool flow_targets_relation(const Model *model, const Flow *flow);

// flat_names.c
// Names every member whose name needs no suffix, so that nothing else takes those names.
void flat_name_members(Flattener *flat);
// A hidden variable is named, and queued, when it is first asked for. So is a curve.
const char *flat_name(Flattener *flat, const Variable *variable, uint32_t row);
const char *flat_curve_name(Flattener *flat, uint32_t curve);
// Returns a new name, made of the variable's at that row and `suffix`.
const char *flat_name_beside(Flattener *flat, const Variable *variable, uint32_t row, const char *suffix);
const char *flat_new_name(Flattener *flat, const char *wanted);
// Returns the name as the format spells it, whether or not it is taken.
const char *flat_spell(Flattener *flat, const char *name);

// flat_terms.c
FlatExpr *flat_new(Flattener *flat, FlatKind kind, uint32_t count);
FlatExpr *flat_number(Flattener *flat, double number);
FlatExpr *flat_reference(Flattener *flat, const char *name);
// Returns a call whose `count` arguments are still to be set.
FlatExpr *flat_call(Flattener *flat, const Builtin *builtin, uint32_t count);
// Returns a chain of one operator, whose `count` operands are still to be set.
FlatExpr *flat_chain(Flattener *flat, Op op, uint32_t count);
// Brackets the expression if it binds looser than `needed`, and returns it.
FlatExpr *flat_enclose(FlatExpr *expr, FlatPrecedence needed);
// Returns the term as it is read from `place`, as a new tree.
FlatExpr *flatten_term(Flattener *flat, const Term *term, const EvalContext *place);
// The same, with a comparison or a logical operator in brackets, for an argument of a call that we make up.
FlatExpr *flatten_enclosed(Flattener *flat, const Term *term, const EvalContext *place);
// Returns what a T_READ gives at a row, which may be NONE.
FlatExpr *flatten_read_at(Flattener *flat, const Term *read, uint32_t row);
// Returns a T_LOOKUP as it reads the curve with this number, which may be NaN.
FlatExpr *flatten_curve_lookup(Flattener *flat, const Term *term, double curve, const EvalContext *place);
// Returns INITIAL(value).
FlatExpr *flatten_initial(Flattener *flat, const Term *value, const EvalContext *place);

// flat_elements.c
// For a T_READ of an element that is not positional, or a T_LOOKUP in such an element of a table.
FlatExpr *flatten_chosen_element(Flattener *flat, const Term *term, const EvalContext *place);

// flat_groups.c
FlatExpr *flatten_group(Flattener *flat, const Term *group, const EvalContext *place);
// How many rows the set could hold at most.
size_t flat_count_candidates(const Flattener *flat, const Term *set, const EvalContext *place);

// flat_shared.c
// Returns the name of a PROC, queued when it is first asked for, that holds the group operator's value at this place;
// NULL where the operator is to be written out.
const char *flat_shared_group(Flattener *flat, const Term *group, const EvalContext *place);

// flat_kept_calls.c
// Whether the variable is the result of a call with state that is written as a call.
bool flat_is_kept_call(const Flattener *flat, const Variable *variable);
// Whether it is a part of such a call, which the flat form then does without.
bool flat_is_within_kept_call(const Flattener *flat, const Variable *variable);
// Whether every ACTIVEINITIAL of the model is written as a call, or is within one.
bool flat_keeps_start_equations(const Model *model);
// The variable that a read of this one is written as.
const Variable *flat_variable_read(const Flattener *flat, const Variable *variable);
FlatExpr *flatten_kept_call(Flattener *flat, const Variable *result, const EvalContext *place);

// flat_functions.c
// Returns a name for each function.
const char **flat_name_functions(Flattener *flat);
void flat_declare_functions(Flattener *flat);

#endif
