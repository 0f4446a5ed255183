// Expands each call of a function with state into hidden variables of the calling instance, so that it costs what the
// same equations cost written out. Its statements become equations too: an assignment makes a new variable, which
// keeps the old value where the assignment is not reached.
#include "compiler/check/symbol_index.h"
#include "compiler/check/vectors.h"
#include "compiler/units/units.h"

static bool node_has_state(Model *model, const Function *within, const Node *node, size_t depth);

// A function that is asked about while its own answer is pending counts as stateless there, which ends recursion.
static bool has_state(Model *model, Function *function, size_t depth) {
    if (function->statefulness == STATE_UNKNOWN && depth < MAX_CALL_NESTING) {
        function->statefulness = STATE_ASKING;
        bool stateful = node_has_state(model, function, function->node, depth + 1);
        function->statefulness = stateful ? STATEFUL : STATELESS;
    }
    return function->statefulness == STATEFUL;
}

static bool callee_has_state(Model *model, const Function *within, const Name *name, size_t depth) {
    Function *callee = find_function(model, name, within->library);
    if (callee) return has_state(model, callee, depth);

    const Builtin *builtin = builtin_named(name);
    return builtin && builtin->form >= FORM_INITIAL;
}

static bool node_has_state(Model *model, const Function *within, const Node *node, size_t depth) {
    if (node_is_member(node)) return true;
    if (node->kind == N_CALL && callee_has_state(model, within, node->name, depth)) return true;

    NODE_EACH (kid, node)
        if (*kid && node_has_state(model, within, *kid, depth)) return true;
    return false;
}

bool function_has_state(Model *model, Function *function) {
    return has_state(model, function, 0);
}

// A model that has grown this far is worth a look ahead.
enum { FORECAST_FROM = 2 * MAX_HIDDEN };

static bool has_too_many_variables(Model *model) {
    if (model->variables.count < FORECAST_FROM) return false;

    ModelBuild *build = model->build;
    if (!build->variables_forecast) build->variables_forecast = fmax(forecast_variables(model), 1);
    return build->variables_forecast > MAX_VARIABLES || model->variables.count > MAX_VARIABLES;
}

bool check_state_allowed(const Scope *scope, const Node *call) {
    Model *model = scope->model;
    const Equation *equation = scope->equation;
    const char *name = call->name->text;

    // The state belongs to the calling instance, so there is none for each member of a set.
    if (scope->sets) {
        const char *hint = "make it a member of the set's class, and read that";
        if (scope->sets > scope->instance_sets) hint = "make it a member with that dimension, and read that";
        scope_error(scope, call, hint, "%s has state, so it cannot be called in a set's expression", name);
        return false;
    }
    if (scope->frame || !equation->placements) {
        scope_error(scope, call, "call it in a PROC, and read that", "%s has state, so it cannot be called here", name);
        return false;
    }

    // Each limit is reported at one place, however many calls meet it.
    if (equation->hidden > MAX_HIDDEN || equation->nesting >= MAX_CALL_NESTING) {
        const Node *declaration = equation->parent->node;
        diag_error(model->diagnostics, declaration ? declaration->name_span : call->span,
                   "the calls with state here go past the limit of %d variables or %d levels", MAX_HIDDEN,
                   MAX_CALL_NESTING);
        return false;
    }
    if (has_too_many_variables(model)) {
        diag_error(model->diagnostics, (Span){0}, "calls with state take the model past the limit of %d variables",
                   MAX_VARIABLES);
        return false;
    }
    return true;
}

// Adds the hidden variable for a part of a function, which is named after both. `term` may be NULL.
static Variable *add_part(const Scope *scope, const Function *function, const char *part, const Term *term) {
    const char *suffix = arena_printf(scope->model->arena, "%s_%s", function->name->text, part);
    return scope_add_hidden(scope, VAR_FORMULA, suffix, term);
}

// What one expansion has come to so far. `result` and `returned` are NULL until a RETURN is met.
typedef struct {
    const Function *function;
    const Term *result;   // of the RETURNs so far
    const Term *returned; // the condition that one of them has run
    bool over;            // one of them always runs, so the rest cannot matter
} CallExpansion;

// Puts a term in a variable, so that its readers do not each copy it, and returns the read.
static const Term *keep(const Scope *scope, const CallExpansion *expansion, const char *what, const Term *term) {
    Variable *variable = add_part(scope, expansion->function, what, term);
    return scope_read_own(scope, variable, term->span);
}

static const Term *negation(Arena *arena, const Term *term) {
    return TERM(arena, (.kind = T_APPLY, .op = OP_NOT), term);
}

// The conjunction of two conditions, where NULL is true.
static const Term *both(Arena *arena, const Term *a, const Term *b) {
    if (!a) return b;
    if (!b) return a;
    return term_binary(arena, a, OP_AND, b);
}

// The condition under which a statement runs: its block is `reached`, and no RETURN has run. NULL is always.
static const Term *reached_now(const Scope *scope, const CallExpansion *expansion, const Term *reached) {
    if (!expansion->returned) return reached;

    Arena *arena = scope->model->arena;
    return both(arena, reached, negation(arena, expansion->returned));
}

// Gives a local a new variable, as in static single assignment. A new local is 0 where it is not reached.
static void rebind(const Scope *scope, const CallExpansion *expansion, Local *local, const Term *value,
                   const Term *reached) {
    Arena *arena = scope->model->arena;
    const Term *when = reached_now(scope, expansion, reached);
    if (when) {
        const Term *old = local->variable ? scope_read_own(scope, local->variable, value->span) : term_number(arena, 0);
        value = term_if(arena, when, value, old);
    }
    local->variable = add_part(scope, expansion->function, local->name->text, value);
}

static void expand_let(Scope *scope, const CallExpansion *expansion, const Node *node, const Term *reached) {
    // The value cannot see the new local.
    const Term *value = check_number(scope, node->kids[0]);

    Local *local = scope_add_local(scope, node);
    record_local(scope, node, local);
    rebind(scope, expansion, local, value, reached);
}

static void expand_assignment(const Scope *scope, const CallExpansion *expansion, const Node *node,
                              const Term *reached) {
    const Node *target = node->kids[ASSIGN_TARGET];
    const Term *value = check_number(scope, node->kids[ASSIGN_VALUE]);

    Local *local = target->kind == N_NAME ? scope_local(scope, target->name) : NULL;
    record_local(scope, target, local);

    bool is_member = local && local->variable && local->variable->declared != N_ERROR;
    if (local && local->vector) {
        scope_error(scope, target, "change it in a function without state", "here a vector cannot be assigned");
        return;
    }
    if (!local || is_member) {
        scope_error(scope, target, "declare it with LET", "only a function's own locals can be assigned");
        return;
    }
    rebind(scope, expansion, local, value, reached);
}

static void expand_return(const Scope *scope, CallExpansion *expansion, const Node *node, const Term *reached) {
    Arena *arena = scope->model->arena;

    // Unreachable code is checked too.
    const Term *value = check_number(scope, node->kids[0]);
    if (expansion->over) return;

    // An earlier RETURN wins.
    if (reached) value = term_if(arena, reached, value, term_number(arena, 0));
    if (expansion->returned) value = term_if(arena, expansion->returned, expansion->result, value);

    if (!reached) {
        expansion->result = value;
        expansion->over = true;
        return;
    }

    const Term *returned = reached;
    if (expansion->returned) returned = term_binary(arena, expansion->returned, OP_OR, reached);
    expansion->result = keep(scope, expansion, "result", value);
    expansion->returned = keep(scope, expansion, "returned", returned);
}

static void expand_block(Scope scope, CallExpansion *expansion, const Node *node, const Term *reached);

// If-conversion: both branches are expanded, each under its condition.
static void expand_if(const Scope *scope, CallExpansion *expansion, const Node *node, const Term *reached) {
    Arena *arena = scope->model->arena;

    const Term *here = reached_now(scope, expansion, reached);
    const Term *condition = check_number(scope, node->kids[IF_CONDITION]);
    const Term *taken = keep(scope, expansion, "if", both(arena, here, condition));
    expand_block(*scope, expansion, node->kids[IF_THEN], taken);
    if (!node->kids[IF_ELSE]) return;

    const Term *skipped = keep(scope, expansion, "else", both(arena, here, negation(arena, taken)));
    expand_block(*scope, expansion, node->kids[IF_ELSE], skipped);
}

static void expand_statement(Scope *scope, CallExpansion *expansion, const Node *node, const Term *reached) {
    if (node->kind == N_LET) {
        expand_let(scope, expansion, node, reached);
    } else if (node->kind == N_ASSIGN) {
        expand_assignment(scope, expansion, node, reached);
    } else if (node->kind == N_RETURN) {
        expand_return(scope, expansion, node, reached);
    } else if (node->kind == N_IF) {
        expand_if(scope, expansion, node, reached);
    } else if (node->kind == N_WHILE || node->kind == N_FOR || node->kind == N_FOR_IN) {
        scope_error(scope, node, "keep the loop in a function of its own, and the state outside it",
                    "%s has state or calls a function that has, so it cannot loop", expansion->function->name->text);
        expansion->over = true;
    } else if (node_is_member(node)) {
        // A member whose name was taken has no variable of its own.
        Local *local = scope_local(scope, node->name);
        if (local && !local->vector && local->variable->node == node) check_member(scope, local->variable, node);
    }
}

static void declare_own_member(Scope *scope, const CallExpansion *expansion, const Node *node) {
    if (scope_local(scope, node->name)) {
        scope_error(scope, node, "give it another name", "%s is already a name in this function", node->name->text);
        return;
    }

    if (node_shape(node))
        scope_error(scope, node_shape(node), "a call in a member with dimensions has state for each element",
                    "a function's own member cannot have dimensions");

    Variable *variable = add_part(scope, expansion->function, node->name->text, NULL);
    describe_member(variable, node);
    if (node_unit(node)) scope->model->build->met_unit = true;
    scope_add_local(scope, node)->variable = variable;
}

// `node` is a list, or the one statement after ELSE. The scope is a copy, so the block's locals end with it.
static void expand_block(Scope scope, CallExpansion *expansion, const Node *node, const Term *reached) {
    if (node->kind != N_LIST) {
        expand_statement(&scope, expansion, node, reached);
        return;
    }

    // Members may be used before they are declared.
    NODE_EACH (item, node)
        if (node_is_member(*item)) declare_own_member(&scope, expansion, *item);

    NODE_EACH (item, node) expand_statement(&scope, expansion, *item, reached);
}

// Returns the call's value.
static const Term *expand_body(const Scope *scope, const Function *function) {
    Arena *arena = scope->model->arena;
    const Node *body = function->node->kids[FUNCTION_BODY];
    if (body->kind != N_LIST) return check_number(scope, body);

    CallExpansion expansion = {.function = function};
    expand_block(*scope, &expansion, body, NULL);

    // A syntax error may have swallowed a RETURN.
    const Term *result = expansion.result;
    if (expansion.over || scope->model->package->damaged) return result ? result : &term_error;
    if (!result)
        return scope_error(scope, function->node, "end it with RETURN", "%s never gives a value", function->name->text);

    // Every RETURN is under a condition, so the run must check that one was reached.
    const char *message = arena_printf(arena, "%s ended without RETURN", function->name->text);
    return TERM(arena, (.kind = T_REQUIRE, .message = message, .span = result->span), result, expansion.returned);
}

// Makes each parameter a hidden variable. A default is read in the function's scope, with the parameters before it.
static Variable **bind_parameters(Scope *inner, const Function *function, const Term **arguments) {
    const Node *parameters = function->node->kids[FUNCTION_PARAMETERS];
    Variable **variables = NEW_ARRAY(inner->model->arena, Variable *, parameters->count);

    for (uint32_t i = 0; i < parameters->count; i++) {
        const Node *parameter = parameters->kids[i];
        if (parameter->kind != N_PARAMETER) continue;

        // No variable can hold a vector, so it is worked out where it is read.
        if (parameter_is_vector(parameter)) {
            Local *local = scope_add_local(inner, parameter);
            local->vector = true;
            local->argument = arguments[i];
            continue;
        }

        const Term *value = arguments[i];
        if (!value) value = check_number(inner, parameter->kids[PARAMETER_DEFAULT]);
        variables[i] = add_part(inner, function, parameter->name->text, value);
        scope_add_local(inner, parameter)->variable = variables[i];
    }
    units_describe_call(function, variables);
    return variables;
}

const Term *expand_call(const Scope *scope, const Node *call, Function *function, const Term **arguments) {
    if (!check_state_allowed(scope, call)) return &term_error;
    if (function->expanding)
        return scope_error(scope, call, NULL, "%s has state, so it cannot call itself", function->name->text);

    // A callee gets a trial of its own.
    Equation *equation = scope->equation;
    if (equation->trial && equation->nesting) return &term_error;

    function->expanding = true;
    equation->nesting++;

    Scope inner = scope_within_function(scope, function, call);
    KeptCall kept = {.name = function->name->text, .parameters = bind_parameters(&inner, function, arguments)};
    size_t first_part = scope->model->variables.count;

    const Term *result = expand_body(&inner, function);
    if (call_is_kept(scope->model, function, arguments, &kept.count))
        result = keep_call(scope, kept, first_part, result);

    equation->nesting--;
    function->expanding = false;
    return result;
}
