// Checks calls: finds what is called, and makes the terms of the plain built-ins.
#include <string.h>

#include "compiler/check/agents.h"
#include "compiler/check/symbol_index.h"
#include "compiler/check/vectors.h"
#include "runtime/engine/draw.h"

const Term *check_function_call(const Scope *scope, const Node *call, Function *function) {
    Model *model = scope->model;
    if (!scope->in_library) RECORD_REFERENCE(model->workspace, call, .declaration = function->node);

    const Node **arguments = bind_function(scope, call, function);
    if (!arguments) return &term_error;
    if (!function_has_state(model, function)) return check_stateless_call(scope, call, function, arguments);

    // An argument that is left out stays NULL, and gets its default in the expansion.
    const Node *parameters = function->node->kids[FUNCTION_PARAMETERS];
    uint32_t count = parameters->count;
    const Term **terms = NEW_ARRAY(model->arena, const Term *, count);
    for (uint32_t i = 0; i < count; i++)
        if (arguments[i])
            terms[i] = check_vector_or_number(scope, arguments[i], parameter_is_vector(parameters->kids[i]));
    return expand_call(scope, call, function, terms);
}

// What is wrong with a distribution's parameters, or NULL. Only literals can be judged before the run.
static const char *literal_fault(Distribution distribution, const Term **parameters, size_t count) {
    assert(count <= MAX_DRAW_PARAMETERS);

    double values[MAX_DRAW_PARAMETERS] = {0};
    for (size_t i = 0; i < count; i++) {
        if (parameters[i]->kind != T_NUMBER) return NULL;
        values[i] = parameters[i]->number;
    }
    return draw_fault(distribution, values);
}

static const Term *draw(const Scope *scope, const Node *call, Distribution distribution, const Term **parameters,
                        size_t count) {
    const char *fault = literal_fault(distribution, parameters, count);
    if (fault) return scope_error(scope, call, NULL, "%s", fault);

    uint64_t site = scope_next_site(scope);
    Term shape = {.kind = T_DRAW, .op = distribution, .site = site, .span = scope_span(scope, call)};
    return term_make(scope->model->arena, &shape, count, parameters);
}

static const Term *require(const Scope *scope, const Node *call, const Node **arguments) {
    enum { VALUE, CONDITION, MESSAGE };

    // Text in quotes is parsed as a name.
    const Node *message = arguments[MESSAGE];
    if (message->kind != N_NAME) return scope_error(scope, message, NULL, "REQUIRE needs a message in double quotes");

    const Term *value = check_number(scope, arguments[VALUE]);
    const Term *condition = check_number(scope, arguments[CONDITION]);
    Span span = scope_span(scope, call);
    return TERM(scope->model->arena, (.kind = T_REQUIRE, .message = message->name->text, .span = span), value,
                condition);
}

// A choice is a uniform draw from 0 to the number of options, followed by the options.
static const Term *choice(const Scope *scope, const Node *call, const Term *const *options, size_t count) {
    Arena *arena = scope->model->arena;
    const Term *bounds[] = {term_number(arena, 0), term_number(arena, (double)count)};

    const Term **terms = NEW_ARRAY(arena, const Term *, 1 + count);
    terms[0] = draw(scope, call, DIST_UNIFORM, bounds, COUNT_OF(bounds));
    for (size_t i = 0; i < count; i++) terms[1 + i] = options[i];

    return term_make(arena, &(Term){.kind = T_CHOICE, .span = scope_span(scope, call)}, 1 + count, terms);
}

// The built-ins whose arguments are all numbers.
static const Term *call_with_numbers(const Scope *scope, const Node *call, const Builtin *builtin,
                                     const Node **arguments) {
    enum { MAX_CLOCK_ARGUMENTS = 2 };
    Arena *arena = scope->model->arena;

    size_t count = builtin_is_variadic(builtin) ? call->count : builtin_parameter_count(builtin);
    const Term **terms = NEW_ARRAY(arena, const Term *, count + MAX_CLOCK_ARGUMENTS);
    for (size_t i = 0; i < count; i++) terms[i] = check_optional(scope, arguments[i], builtin->absent);

    if (builtin->form == FORM_DRAW) return draw(scope, call, builtin->op, terms, count);
    if (builtin->form == FORM_CHOICE) return choice(scope, call, terms, count);

    Term shape = {.kind = T_APPLY, .op = builtin->op, .span = scope_span(scope, call)};
    if (builtin->form == FORM_IF) {
        shape.kind = T_IF;
    } else if (builtin->form == FORM_CHAIN) {
        uint8_t *ops = NEW_ARRAY(arena, uint8_t, count);
        memset(ops, builtin->op, count);
        shape.kind = T_CHAIN;
        shape.ops = ops;
    } else if (builtin->form == FORM_RAMP) {
        terms[count++] = LEAF(arena, .kind = T_CLOCK, .op = CLOCK_TIME, .span = shape.span);
    } else if (builtin->form == FORM_EDGE) {
        terms[count++] = LEAF(arena, .kind = T_CLOCK, .op = CLOCK_STEP_TIME, .span = shape.span);
        terms[count++] = LEAF(arena, .kind = T_CLOCK, .op = CLOCK_DT);
    }
    return term_make(arena, &shape, count, terms);
}

// LOOKUP(table, x), or LOOKUP(table, x, xmin, xmax).
static const Term *call_lookup(const Scope *scope, const Node *call, const Builtin *builtin, const Node **arguments) {
    enum { TABLE, X, X_MIN, X_MAX };

    size_t count = 1;
    if (arguments[X_MIN]) count++;
    if (arguments[X_MAX]) count++;

    const Term *table = check_curve(scope, arguments[TABLE]);
    return check_lookup(scope, call, table, builtin->op, arguments + X, count);
}

static const Term *call_builtin(const Scope *scope, const Node *call, const Builtin *builtin) {
    if (builtin_gives_set(builtin))
        return scope_error(scope, call, "use COUNT or a group operator such as GROUPSUM",
                           "%s gives a set, not a number", builtin->name);
    if (builtin_gives_vector(builtin)) return report_vector(scope, call);
    if (builtin->form == FORM_CHAIN && call->count == 1 && node_is_vector(scope, call->kids[0]))
        return scope_error(scope, call, "over a dimension, use GROUPMIN, GROUPMAX, ALL or ANY",
                           "%s takes numbers, not a vector", builtin->name);

    const Node **arguments = bind_builtin(scope, call, builtin);
    if (!arguments) return &term_error;

    switch ((BuiltinForm)builtin->form) {
    case FORM_APPLY:
    case FORM_EDGE:
    case FORM_RAMP:
    case FORM_CHAIN:
    case FORM_IF:
    case FORM_DRAW:
    case FORM_CHOICE: return call_with_numbers(scope, call, builtin, arguments);
    case FORM_REQUIRE: return require(scope, call, arguments);
    case FORM_LOOKUP: return call_lookup(scope, call, builtin, arguments);
    case FORM_GROUP: return check_group(scope, call, builtin, arguments);
    case FORM_DISTANCE: return check_distance(scope, call, arguments[0]);
    case FORM_PLACE: return check_place(scope, arguments[0]);
    case FORM_STATISTIC: return check_statistic(scope, call, builtin, arguments);
    case FORM_INITIAL:
    case FORM_ACTIVE:
    case FORM_PREVIOUS:
    case FORM_DELAY:
    case FORM_ARRIVAL:
    case FORM_STAGES: return check_stateful_builtin(scope, call, builtin, arguments);
    case FORM_CONVEYOR:
        if (builtin->op == CONVEYOR_AGED) return check_aged(scope, call, arguments);
        return scope_error(scope, call, "give it a RATE of its own, and read that",
                           "%s can only be the whole equation of a RATE", builtin->name);
    case FORM_VECTOR:
    case FORM_VECTOR_OP:
    case FORM_SET:
    case FORM_BOUND:
    case FORM_NEAR: break; // refused above
    }
    UNREACHABLE();
}

// What to write for a function of another tool, or NULL.
static const char *foreign_function_hint(const Name *name) {
    static const char *const hints[][2] = {
        {"LOG", "write LN(x) or LOG10(x)"},
        {"INTEG", "write `STOCK Name initial;` and `RATE (Name) Flow value;`, or INTEGRAL(input, initial)"},
        {"INT", "write FLOOR(x) or TRUNC(x)"},
        {"INTEGER", "write TRUNC(x)"},
        {"INIT", "write INITIAL(x)"},
        {"MODULO", "write REM(a, b) or MOD(a, b)"},
        {"POW", "write a ^ b"},
        {"POWER", "write a ^ b"},
        {"IfThenElse", "write IF(condition, a, b)"},
        {"IF_THEN_ELSE", "write IF(condition, a, b)"},
        {"SMTH1", "write SMOOTH(input, delay, initial)"},
        {"RAND", "write UNIFORM(min, max)"},
        {"RANDOM", "write UNIFORM(min, max)"},
        {"XIDZ", "write SAFEDIV(a, b, otherwise)"},
        {"ZIDZ", "write SAFEDIV(a, b)"},
    };
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (name_is(name, hints[i][0])) return hints[i][1];
    return NULL;
}

// Offers every name that can be called.
static void offer_callables(Model *model, Suggestion *suggestion) {
    for (const Builtin *builtin = builtins; builtin->name; builtin++) suggestion_offer(suggestion, builtin->name);

    const Syntax *library = library_syntax(model);
    if (library) {
        NODE_EACH (item, library->items)
            if ((*item)->kind == N_FUNCTION) suggestion_offer(suggestion, (*item)->name->text);
    }

    VEC_EACH (node, &model->package->shared) suggestion_offer(suggestion, (*node)->name->text);
    VEC_EACH (node, &model->metamodels) {
        NODE_EACH (item, (*node)->kids[BLOCK_ITEMS])
            if ((*item)->kind == N_FUNCTION || (*item)->kind == N_TABLE)
                suggestion_offer(suggestion, (*item)->name->text);
    }
}

static const Term *unknown_function(const Scope *scope, const Node *call) {
    Model *model = scope->model;
    const char *name = call->name->text;

    Suggestion suggestion = {.wanted = name};
    offer_callables(model, &suggestion);
    Diagnostic *error = report_unknown(model->package, call, "there is no function or table", &suggestion);

    const char *foreign = foreign_function_hint(call->name);
    if (scope_variable(scope, call->name)) {
        error->hint = arena_printf(model->arena, "%s is a number; to multiply, write %s * (...)", name, name);
    } else if (foreign) {
        error->hint = foreign;
    }
    return &term_error;
}

bool calls_table(const Scope *scope, const Node *call, const Builtin *builtin) {
    // The library sees only its own tables.
    if (scope->in_library && !scope_local(scope, call->name)) return false;

    const Variable *table = scope_variable(scope, call->name);
    if (table && table->declared == N_DATA) return !builtin && !find_function(scope->model, call->name, false);
    if (!table || table->declared != N_TABLE) return false;
    if (map_get_at(&scope->model->functions, call->name->key)) return false;

    // A table hides a built-in only from calls that fit the table.
    uint32_t arity = table_shape(table->node) == TABLE_MATRIX ? 2 : 1;
    return !builtin || call->count == arity;
}

const Term *check_call(const Scope *scope, const Node *call) {
    const Builtin *builtin = builtin_named(call->name);
    if (calls_table(scope, call, builtin)) {
        Node name = {.kind = N_NAME, .name = call->name, .span = call->name_span, .name_span = call->name_span};
        const Term *table = check_curve(scope, &name);
        return check_lookup(scope, call, table, LOOKUP_LINEAR, (const Node **)call->kids, call->count);
    }

    Function *function = find_function(scope->model, call->name, scope->in_library);
    if (function && function_gives_vector(scope->model, function)) return report_vector(scope, call);
    if (function) return check_function_call(scope, call, function);
    if (builtin) return call_builtin(scope, call, builtin);
    return unknown_function(scope, call);
}
