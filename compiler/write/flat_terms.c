// Turns a term into one instance's flat expression. Whatever the links alone decide becomes its number.
#include "compiler/graph/graph.h"
#include "compiler/write/flattener.h"

#define ELEMENTS (KIND(T_ELEMENT) | KIND(T_OWNER) | KIND(T_INDEX))
#define INSTANCES (KIND(T_GLOBAL) | KIND(T_HERE) | KIND(T_SELF) | KIND(T_ROW) | KIND(T_HOP) | ELEMENTS)
#define STRUCTURAL                                                                                     \
    (INSTANCES | KIND(T_LINKED) | KIND(T_UNION) | KIND(T_INTERSECT) | KIND(T_EXCEPT) | KIND(T_GROUP) | \
     KIND(T_NUMBER) | KIND(T_CHAIN) | KIND(T_APPLY) | KIND(T_IF))

FlatExpr *flat_new(Flattener *flat, FlatKind kind, uint32_t count) {
    flat->expression_nodes++;
    return flat_expr_new(flat->expressions, kind, count);
}

FlatExpr *flat_number(Flattener *flat, double number) {
    FlatExpr *expr = flat_new(flat, FLAT_NUMBER, 0);
    expr->number = number;
    return expr;
}

static FlatExpr *named(Flattener *flat, FlatKind kind, const char *name, uint32_t count) {
    FlatExpr *expr = flat_new(flat, kind, count);
    expr->name = name;
    return expr;
}

FlatExpr *flat_reference(Flattener *flat, const char *name) {
    return named(flat, FLAT_NAME, name, 0);
}

FlatExpr *flat_call(Flattener *flat, const Builtin *builtin, uint32_t count) {
    assert(builtin);
    FlatExpr *call = flat_new(flat, FLAT_BUILTIN, count);
    call->builtin = builtin;
    return call;
}

FlatExpr *flat_chain(Flattener *flat, Op op, uint32_t count) {
    assert(count >= 2);
    FlatExpr *chain = flat_new(flat, FLAT_CHAIN, count);
    chain->ops = memset(NEW_ARRAY(flat->expressions, uint8_t, count), op, count);
    return chain;
}

FlatExpr *flat_enclose(FlatExpr *expr, FlatPrecedence needed) {
    if (flat_precedence(expr) < needed) expr->bracketed = true;
    return expr;
}

FlatExpr *flatten_enclosed(Flattener *flat, const Term *term, const EvalContext *place) {
    return flat_enclose(flatten_term(flat, term, place), PREC_SUM);
}

// Returns NaN unless the term's value is the same in every run.
static double fixed_value(const Flattener *flat, const Term *term, const EvalContext *place) {
    double value;
    bool fixed = const_eval_fixed(flat->const_eval, term, place, &value);
    return fixed ? value : NAN;
}

// Whether the term is about instances and links, and reads no variable.
static bool is_structural(const Term *term) {
    return term->kind_set & INSTANCES && !(term->kind_set & ~STRUCTURAL) && !term_is_vector(term);
}

static FlatExpr *flatten_argument(Flattener *flat, const Term *argument, const EvalContext *place) {
    // Bare, `a = b` could be taken for a named argument.
    bool looks_named =
        argument->kind == T_CHAIN && argument->ops[1] == OP_EQ && argument->arguments[0]->kind != T_CHAIN;
    return looks_named ? flatten_enclosed(flat, argument, place) : flatten_term(flat, argument, place);
}

// Sets all of the call's arguments, and returns it.
static FlatExpr *with_arguments(Flattener *flat, FlatExpr *call, const Term *const *arguments,
                                const EvalContext *place) {
    for (uint32_t i = 0; i < call->count; i++) call->arguments[i] = flatten_argument(flat, arguments[i], place);
    return call;
}

// For a built-in whose term has just the arguments that users write.
static FlatExpr *flatten_builtin(Flattener *flat, const Term *term, const EvalContext *place) {
    return with_arguments(flat, flat_call(flat, builtin_of(term), term->count), term->arguments, place);
}

// Each branch is flattened under the guard of the condition, unless the links decide which is taken.
static FlatExpr *flatten_if(Flattener *flat, const Term *term, const EvalContext *place) {
    const Term *condition = term->arguments[IF_CONDITION];
    double known = is_structural(condition) ? fixed_value(flat, condition, place) : NAN;
    if (!isnan(known)) return flatten_term(flat, term->arguments[known != 0 ? IF_THEN : IF_ELSE], place);

    FlatExpr *call = flat_call(flat, builtin_of(term), term->count);
    call->arguments[IF_CONDITION] = flatten_argument(flat, condition, place);

    FlatGuard guard = {.outer = flat->guard, .condition = condition, .place = place};
    flat->guard = &guard;
    for (uint32_t branch = IF_THEN; branch <= IF_ELSE; branch++) {
        guard.wanted = branch == IF_THEN;
        call->arguments[branch] = flatten_argument(flat, term->arguments[branch], place);
    }
    flat->guard = guard.outer;
    return call;
}

// A CHOICE works out only the option that it draws. The draw is the term's first argument, and is not written.
static FlatExpr *flatten_choice(Flattener *flat, const Term *term, const EvalContext *place) {
    FlatExpr *call = flat_call(flat, builtin_of(term), term->count - 1);

    FlatGuard drawn = {.outer = flat->guard};
    flat->guard = &drawn;
    with_arguments(flat, call, term->arguments + 1, place);
    flat->guard = drawn.outer;
    return call;
}

static FlatExpr *flatten_chain(Flattener *flat, const Term *term, const EvalContext *place) {
    Op first = term->ops[1];
    if (first == OP_MIN || first == OP_MAX) return flatten_builtin(flat, term, place);

    FlatExpr *chain = flat_new(flat, FLAT_CHAIN, term->count);
    chain->ops = term->ops;

    // AND and OR stop early, so the second operand is guarded by the first, and a later one by several.
    FlatGuard guard = {.outer = flat->guard, .place = place, .wanted = first == OP_AND};
    for (uint32_t i = 0; i < term->count; i++) {
        guard.condition = i == 1 ? term->arguments[0] : NULL;
        if (term_guards(term, i)) flat->guard = &guard;
        chain->arguments[i] = flatten_term(flat, term->arguments[i], place);
    }
    flat->guard = guard.outer;
    return chain;
}

// Returns an operator of this kind, on the term's arguments.
static FlatExpr *flatten_operator(Flattener *flat, FlatKind kind, const Term *term, const EvalContext *place) {
    FlatExpr *expr = flat_new(flat, kind, term->count);
    for (uint32_t i = 0; i < term->count; i++) expr->arguments[i] = flatten_term(flat, term->arguments[i], place);
    return expr;
}

static FlatExpr *flatten_apply(Flattener *flat, const Term *term, const EvalContext *place) {
    if (term->op == OP_NEGATE) return flatten_operator(flat, FLAT_NEGATE, term, place);
    if (term->op == OP_POW) return flatten_operator(flat, FLAT_POWER, term, place);

    // The flat form has no inputs, so the model's own value stands.
    if (term->op == OP_OVERRIDE) return flatten_term(flat, term->arguments[1], place);

    // Left out are the clock's values that checking added, and optional arguments that say nothing.
    const Builtin *builtin = builtin_of(term);
    uint32_t count = (uint32_t)builtin_parameter_count(builtin);
    while (count > builtin->required && term_is_number(term->arguments[count - 1], builtin->absent)) count--;
    return with_arguments(flat, flat_call(flat, builtin, count), term->arguments, place);
}

// Whether it is a hidden variable that only passes on a number or a name, and so needs no name of its own.
static bool is_transparent(const Flattener *flat, const Variable *variable, const Term *term) {
    if (variable_is_visible(variable) || variable_is_state(variable) || variable->declared == N_RATE) return false;
    if (flat_is_kept_call(flat, variable)) return false;
    return term->kind == T_NUMBER || (term->kind == T_READ && variable->kind != VAR_INITIAL);
}

FlatExpr *flatten_read_at(Flattener *flat, const Term *read, uint32_t row) {
    if (row == NONE) return flat_number(flat, NAN);

    const Variable *variable = flat_variable_read(flat, flat->model->variables.items[read->id]);
    const Definition *definition = variable_definition(variable, row);
    if (!definition) return flat_number(flat, variable->given ? variable->given[row] : 0);

    if (is_transparent(flat, variable, definition->term)) {
        EvalContext there = eval_context_at(variable->table, row);
        return flatten_term(flat, definition->term, &there);
    }
    return flat_reference(flat, flat_name(flat, variable, row));
}

static FlatExpr *flatten_read(Flattener *flat, const Term *term, const EvalContext *place) {
    const Term *instance = term->arguments[0];
    if (!term_is_positional(instance)) return flatten_chosen_element(flat, term, place);
    return flatten_read_at(flat, term, eval_instance(const_eval_walker(flat->const_eval), instance, place, false));
}

// Whether a global of the model hides the built-in constant of this name.
static bool is_hidden_by_global(const Model *model, const char *constant) {
    return class_member(model->globals, name_of(&model->workspace->names, constant)) != NULL;
}

static FlatExpr *flatten_clock(Flattener *flat, ClockValue value) {
    const Model *model = flat->model;
    if (value == CLOCK_START && is_hidden_by_global(model, "STARTTIME")) return flat_number(flat, model->clock.start);
    if (value == CLOCK_STOP && is_hidden_by_global(model, "STOPTIME")) return flat_number(flat, model->clock.stop);

    FlatExpr *expr = flat_new(flat, FLAT_CLOCK, 0);
    expr->clock = value;
    return expr;
}

FlatExpr *flatten_curve_lookup(Flattener *flat, const Term *term, double curve, const EvalContext *place) {
    if (isnan(curve)) return flat_number(flat, NAN);

    FlatExpr *call = flat_call(flat, builtin_of(term), term->count);
    call->arguments[0] = flat_reference(flat, flat_curve_name(flat, (uint32_t)curve));
    for (uint32_t i = 1; i < term->count; i++) call->arguments[i] = flatten_enclosed(flat, term->arguments[i], place);
    return call;
}

static FlatExpr *flatten_lookup(Flattener *flat, const Term *term, const EvalContext *place) {
    const Term *table = term->arguments[0];
    bool is_chosen = table->kind == T_READ && !term_is_positional(table->arguments[0]);
    if (is_chosen) return flatten_chosen_element(flat, term, place);
    return flatten_curve_lookup(flat, term, fixed_value(flat, table, place), place);
}

// Whether the condition of a REQUIRE is a constant that the compiler added, and that holds in every run.
static bool always_holds(const Flattener *flat, const Term *condition, const EvalContext *place) {
    if (condition->kind != T_READ) return false;

    const Variable *flag = flat->model->variables.items[condition->id];
    if (flag->node || flag->kind != VAR_CONSTANT) return false;

    double value;
    bool fixed = const_eval_fixed(flat->const_eval, condition, place, &value);
    return fixed && value != 0;
}

static FlatExpr *flatten_require(Flattener *flat, const Term *term, const EvalContext *place) {
    const Term *value = term->arguments[0];
    const Term *condition = term->arguments[1];
    if (always_holds(flat, condition, place)) return flatten_term(flat, value, place);

    FlatExpr *message = flat_new(flat, FLAT_MESSAGE, 0);
    message->message = term->message;

    FlatExpr *call = flat_call(flat, builtin_of(term), 3);
    call->arguments[0] = flatten_argument(flat, value, place);
    call->arguments[1] = flatten_argument(flat, condition, place);
    call->arguments[2] = message;
    return call;
}

FlatExpr *flatten_initial(Flattener *flat, const Term *value, const EvalContext *place) {
    FlatExpr *call = flat_call(flat, flat_builtin_named("INITIAL"), 1);

    bool once = flat->once;
    flat->once = true;
    call->arguments[0] = flatten_argument(flat, value, place);
    flat->once = once;
    return call;
}

// A DELAY that follows its delay. Its input and its initial value are those of the latch that keeps its history.
static FlatExpr *flatten_recall(Flattener *flat, const Term *term, const EvalContext *place) {
    const Variable *history = flat->model->variables.items[term->id];
    const Term *input = variable_definition(history->change, place->here)->term->arguments[0];
    const Term *delay = term->arguments[2];
    const Term *initial = variable_definition(history, place->here)->term;

    FlatExpr *call = flat_call(flat, flat_builtin_named("DELAY"), 3);
    call->varying = true;
    call->longest_delay = (uint32_t)history->longest - 2; // it has a slot to spare at each end
    call->arguments[0] = flatten_argument(flat, input, place);
    call->arguments[1] = flatten_argument(flat, delay, place);
    call->arguments[2] = flatten_argument(flat, initial, place);
    return call;
}

static FlatExpr *flatten_function_call(Flattener *flat, const Term *term, const EvalContext *place) {
    FlatExpr *call = named(flat, FLAT_CALL, flat->function_names[term->id], term->count);
    return with_arguments(flat, call, term->arguments, place);
}

static FlatExpr *flatten_statistic(Flattener *flat, const Term *term, const EvalContext *place) {
    const Term *vector = term->arguments[0];

    // Checking has put a SORT around MEDIAN's vector.
    if (term->op == STATISTIC_MEDIAN) vector = vector->arguments[0];

    FlatExpr *call = flat_call(flat, builtin_of(term), 1);
    call->arguments[0] = flatten_argument(flat, vector, place);
    return call;
}

static FlatExpr *flatten_binding(Flattener *flat, const Term *assignment, const EvalContext *place) {
    FlatExpr *binding = flatten_operator(flat, FLAT_BINDING, assignment, place);
    binding->name = flat->local_names[assignment->id];
    return binding;
}

// Whether it is arithmetic on elements' numbers that the format wants as it is written.
static bool keeps_elements(const Flattener *flat, const Term *term) {
    bool is_arithmetic = term->kind == T_INDEX || term->kind == T_CHAIN || term->kind == T_APPLY || term->kind == T_IF;
    return flat->format->has_arrays && is_arithmetic && term->kind_set & KIND(T_INDEX);
}

static FlatExpr *flatten_number(Flattener *flat, const Term *term) {
    FlatExpr *number = flat_number(flat, term->number);
    number->unit = term->id;
    return number;
}

static FlatExpr *flatten_index(Flattener *flat, const Term *term, const EvalContext *place) {
    const Shape *shape = &flat->model->library.shapes.items[term->id];
    const Dimension *dimension = table_shaped(flat->model, shape->table)->wholes[term->op];
    uint32_t position = axis_position(&dimension->axis, fixed_value(flat, term, place));
    if (position == NONE) return flat_number(flat, NAN);

    FlatExpr *index = flat_new(flat, FLAT_INDEX, 0);
    index->dimension = dimension;
    index->position = position;
    return index;
}

FlatExpr *flatten_term(Flattener *flat, const Term *term, const EvalContext *place) {
    if (is_structural(term) && !keeps_elements(flat, term)) return flat_number(flat, fixed_value(flat, term, place));

    switch ((TermKind)term->kind) {
    case T_NUMBER: return flatten_number(flat, term);
    case T_MATRIX: return flat_number(flat, fixed_value(flat, term, place));
    case T_INDEX: return flatten_index(flat, term, place);
    case T_CLOCK: return flatten_clock(flat, term->op);
    case T_READ: return flatten_read(flat, term, place);
    case T_CHAIN: return flatten_chain(flat, term, place);
    case T_APPLY: return flatten_apply(flat, term, place);
    case T_IF: return flatten_if(flat, term, place);
    case T_LOOKUP: return flatten_lookup(flat, term, place);
    case T_GROUP: return flatten_group(flat, term, place);
    case T_CHOICE: return flatten_choice(flat, term, place);
    case T_INITIAL: return flatten_initial(flat, term->arguments[0], place);
    case T_REQUIRE: return flatten_require(flat, term, place);
    case T_CALL: return flatten_function_call(flat, term, place);
    case T_SHIFT: return flatten_recall(flat, term, place);
    case T_LOCAL: return named(flat, FLAT_LOCAL, flat->local_names[term->id], 0);
    case T_ITEM: return flatten_operator(flat, FLAT_ITEM, term, place);
    case T_STATISTIC: return flatten_statistic(flat, term, place);
    case T_DRAW:
    case T_VECTOR:
    case T_VECTOR_OP: return flatten_builtin(flat, term, place);

    // What if-conversion leaves of a function's locals
    case T_BLOCK: return flatten_operator(flat, FLAT_LET, term, place);
    case T_ASSIGN: return flatten_binding(flat, term, place);

    // Instances are structural, and sets stand only in group operators.
    case T_GLOBAL:
    case T_HERE:
    case T_SELF:
    case T_ROW:
    case T_HOP:
    case T_ELEMENT:
    case T_OWNER:
    case T_LINKED:
    case T_SELECT:
    case T_UNION:
    case T_INTERSECT:
    case T_EXCEPT:
    // These are no expressions, or no built model with a flat form has them.
    case T_ERROR:
    case T_NEAR:
    case T_QUANTITY:
    case T_ACTIVE:
    case T_BRANCH:
    case T_WHILE:
    case T_FOR:
    case T_FOR_IN:
    case T_RETURN:
    case T_EFFECT: break;
    }
    UNREACHABLE();
}
