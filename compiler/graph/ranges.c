// Interval arithmetic over the terms. Rounding is monotonic, so bounds that are worked out in doubles hold for doubles.
#include "compiler/graph/ranges.h"

#include <float.h>

#include "compiler/graph/order.h"

// Rounds of widening, after which nothing is assumed of any latch.
enum { MAX_ROUNDS = 4 };
// Each takes bounds through one more PREVIOUS.
enum { NARROWING_ROUNDS = 2 };

static const Interval unknown = {-INFINITY, INFINITY, true};
static const Interval any_finite = {-DBL_MAX, DBL_MAX, false};
static const Interval truth = {0, 1, false};
static const Interval no_value = {INFINITY, -INFINITY, false};

static Interval exactly(double number) {
    return isnan(number) ? unknown : (Interval){number, number, false};
}

static Interval either(Interval a, Interval b) {
    return (Interval){fmin(a.low, b.low), fmax(a.high, b.high), a.may_be_nan || b.may_be_nan};
}

static bool may_be_zero(Interval a) {
    return a.low <= 0 && a.high >= 0;
}

static bool may_be_infinite(Interval a) {
    return isinf(a.low) || isinf(a.high);
}

bool interval_is_finite(Interval a) {
    return !a.may_be_nan && !may_be_infinite(a);
}

// For an operation that is monotonic in each operand, and so has its extremes at the corners.
static Interval by_corners(Op op, Interval a, Interval b) {
    Interval result = either(exactly(op_combine(op, a.low, b.low)), exactly(op_combine(op, a.low, b.high)));
    result = either(result, exactly(op_combine(op, a.high, b.low)));
    result = either(result, exactly(op_combine(op, a.high, b.high)));
    result.may_be_nan |= a.may_be_nan || b.may_be_nan;
    return result;
}

static Interval combined(Op op, Interval a, Interval b) {
    bool zero_meets_infinity = (may_be_zero(a) && may_be_infinite(b)) || (may_be_zero(b) && may_be_infinite(a));
    if (op >= OP_EQ) return truth;
    if (op == OP_MUL && zero_meets_infinity) return unknown;
    if (op == OP_DIV && may_be_zero(b))
        return (Interval){-INFINITY, INFINITY, may_be_zero(a) || !interval_is_finite(a) || b.may_be_nan};
    return by_corners(op, a, b);
}

static Interval magnitude(Interval a) {
    double least = may_be_zero(a) ? 0 : fmin(fabs(a.low), fabs(a.high));
    return (Interval){least, fmax(fabs(a.low), fabs(a.high)), a.may_be_nan};
}

// For a function that never falls, and is NaN only below its domain.
static Interval rising(Op op, Interval a) {
    Interval result = either(exactly(op_apply(op, (double[]){a.low, 0})), exactly(op_apply(op, (double[]){a.high, 0})));
    result.may_be_nan |= a.may_be_nan;
    return result;
}

static Interval power(Interval base, Interval exponent) {
    bool whole = exponent.low == exponent.high && exponent.low == floor(exponent.low);
    if (base.may_be_nan || exponent.may_be_nan || (base.low < 0 && !whole)) return unknown;

    bool even = whole && fmod(exponent.low, 2) == 0;
    return (Interval){base.low > 0 || even ? 0 : -INFINITY, INFINITY, false};
}

// An operation that is not named here is unknown, which is always safe.
static Interval applied(const IntervalAnalysis *ranges, const Term *term) {
    Interval x[MAX_OP_ARGUMENTS] = {0};
    for (uint32_t i = 0; i < term->count; i++) x[i] = term_range(ranges, term->arguments[i]);

    switch ((Op)term->op) {
    case OP_NEGATE: return (Interval){-x[0].high, -x[0].low, x[0].may_be_nan};
    case OP_NOT:
    case OP_ISNAN: return truth;
    case OP_ABS: return magnitude(x[0]);
    case OP_SIGN:
    case OP_SQRT:
    case OP_FLOOR:
    case OP_CEIL:
    case OP_TRUNC:
    case OP_ROUND:
    case OP_EXP:
    case OP_LN:
    case OP_LOG10:
    case OP_ATAN:
    case OP_TANH: return rising(term->op, x[0]);
    case OP_SIN:
    case OP_COS: return (Interval){-1, 1, !interval_is_finite(x[0])};
    case OP_POW: return power(x[0], x[1]);
    case OP_MOD:
    case OP_REM:
        if (!interval_is_finite(x[0]) || !interval_is_finite(x[1]) || may_be_zero(x[1])) return unknown;
        return (Interval){-magnitude(x[1]).high, magnitude(x[1]).high, false};
    case OP_SAFEDIV: {
        bool both_infinite = may_be_infinite(x[0]) && may_be_infinite(x[1]);
        return (Interval){-INFINITY, INFINITY, both_infinite || x[0].may_be_nan || x[1].may_be_nan || x[2].may_be_nan};
    }
    case OP_OVERRIDE: return either(any_finite, x[1]);
    case OP_DISTANCE:
        return (Interval){0, INFINITY, !interval_is_finite(either(either(x[0], x[1]), either(x[2], x[3])))};
    case OP_STEP:
    case OP_PULSE: return either(exactly(0), x[0]);
    case OP_RAMP:
        if (x[2].may_be_nan) return unknown;
        return either(exactly(0), combined(OP_MUL, x[0], magnitude(combined(OP_SUB, x[3], x[1]))));
    case OP_IMPULSE: return (Interval){-INFINITY, INFINITY, !interval_is_finite(x[0]) || !interval_is_finite(x[1])};

    case OP_TAN:
    case OP_ASIN:
    case OP_ACOS:
    case OP_SINH:
    case OP_COSH:
    case OP_ATAN2: MACHINE_OPS(OP_CASE) break;
    }
    return unknown;
}

static Interval of_numbers(const double *numbers, size_t count) {
    Interval range = count ? no_value : exactly(0);
    for (size_t i = 0; i < count; i++) range = either(range, exactly(numbers[i]));
    return range;
}

static Interval looked_up(const IntervalAnalysis *ranges, const Term *term) {
    Interval x = term_range(ranges, term->arguments[1]);
    if (term->count > 2) {
        Interval low = term_range(ranges, term->arguments[2]);
        Interval width = combined(OP_SUB, term_range(ranges, term->arguments[3]), low);
        x = combined(OP_DIV, combined(OP_SUB, x, low), width);
    }
    if (term->op == LOOKUP_EXTEND) return (Interval){-INFINITY, INFINITY, !interval_is_finite(x)};

    const Term *curve = term->arguments[0];
    bool known =
        curve->kind == T_NUMBER && curve->number >= 0 && curve->number < (double)ranges->model->library.curves.count;
    Interval values = known ? ranges->of_curve[(size_t)curve->number] : any_finite;
    values.may_be_nan |= x.may_be_nan;
    return values;
}

static Interval grouped(const IntervalAnalysis *ranges, const Term *group) {
    const Interval count = {0, UINT32_MAX, false};
    Interval body = term_range(ranges, group->arguments[GROUP_BODY]);
    Interval empty = term_range(ranges, group->arguments[GROUP_EMPTY]);

    switch ((GroupOp)group->op) {
    case GROUP_COUNT: return count;
    case GROUP_VECTOR: return body;
    case GROUP_PRODUCT: return (Interval){-INFINITY, INFINITY, true};
    case GROUP_ALL:
    case GROUP_ANY: return truth;
    case GROUP_MIN:
    case GROUP_MAX: return either(body, empty);
    case GROUP_SUM:
    case GROUP_MEAN: break;
    }

    // Partial sums of finite addends would have to overflow both ways to give NaN, which is left out of account.
    Interval sum = combined(OP_MUL, body, (Interval){1, count.high, false});
    sum.may_be_nan = body.may_be_nan || (isinf(body.low) && isinf(body.high));
    return either(sum, empty);
}

// A vector's range is that of its items.
static Interval of_vector(const IntervalAnalysis *ranges, const Term *vector) {
    if (vector->kind == T_VECTOR) {
        Interval range = no_value;
        for (uint32_t i = 0; i < vector->count; i++) range = either(range, term_range(ranges, vector->arguments[i]));
        return range;
    }

    Interval first = term_range(ranges, vector->arguments[0]);
    switch ((VectorOp)vector->op) {
    case VECTOR_FILL: return term_range(ranges, vector->arguments[1]);
    case VECTOR_SCALE: return combined(OP_MUL, first, term_range(ranges, vector->arguments[1]));
    case VECTOR_SORT:
    case VECTOR_REORDER: return first;
    case VECTOR_SORT_ORDER:
    case VECTOR_RANK: return (Interval){1, UINT32_MAX, false};
    case VECTOR_INVERT: return unknown;
    }
    UNREACHABLE();
}

static Interval of_clock(const Clock *clock, ClockValue which) {
    if (which == CLOCK_DT) return exactly(clock->dt);
    if (which == CLOCK_START) return exactly(clock->start);
    if (which == CLOCK_STRIDE) return (Interval){0, clock->dt, false};
    return (Interval){clock->start, fmax(clock->stop, clock_time(clock, (double)clock->steps + 1)), false};
}

static Interval of_read(const IntervalAnalysis *ranges, uint32_t id) {
    if (id < ranges->count) return ranges->of_variable[id];
    if (!ranges->rewritten) return unknown;
    return ranges->of_variable[ranges->rewritten->originals.items[id - ranges->count]];
}

Interval term_range(const IntervalAnalysis *ranges, const Term *term) {
    const Term *const *arguments = term->arguments;
    if (term->kind != T_ERROR && term->kind < T_LINKED) return (Interval){-1, UINT32_MAX, false};

    switch ((TermKind)term->kind) {
    case T_NUMBER: return exactly(term->number);
    case T_CLOCK: return of_clock(&ranges->model->clock, term->op);
    case T_READ: return of_read(ranges, term->id);
    case T_APPLY: return applied(ranges, term);
    case T_LOOKUP: return looked_up(ranges, term);
    case T_GROUP: return grouped(ranges, term);
    case T_VECTOR:
    case T_VECTOR_OP: return of_vector(ranges, term);
    case T_ITEM: return term_range(ranges, arguments[0]);
    case T_LOCAL:
    case T_STATISTIC:
    case T_CALL: return ranges->locals;
    case T_INDEX:
    case T_MATRIX: return any_finite;
    case T_IF: return either(term_range(ranges, arguments[1]), term_range(ranges, arguments[2]));
    case T_ACTIVE: return either(term_range(ranges, arguments[0]), term_range(ranges, arguments[1]));
    case T_INITIAL:
    case T_REQUIRE: return term_range(ranges, arguments[0]);
    case T_SHIFT: return term->op == SHIFT_ADD ? unknown : term_range(ranges, arguments[0]);
    // A draw that gives NaN fails the run.
    case T_DRAW: return any_finite;
    case T_CHAIN: {
        if (term->ops[1] >= OP_EQ) return truth;
        Interval range = term_range(ranges, arguments[0]);
        for (uint32_t i = 1; i < term->count; i++)
            range = combined(term->ops[i], range, term_range(ranges, arguments[i]));
        return range;
    }
    case T_CHOICE: {
        Interval range = no_value;
        for (uint32_t i = 1; i < term->count; i++) range = either(range, term_range(ranges, arguments[i]));
        return range;
    }

    case T_ERROR:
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
    case T_NEAR:
    case T_QUANTITY:
    case T_BLOCK:
    case T_ASSIGN:
    case T_BRANCH:
    case T_WHILE:
    case T_FOR:
    case T_FOR_IN:
    case T_RETURN:
    case T_EFFECT: return unknown;
    }
    UNREACHABLE();
}

static Interval of_definitions(const IntervalAnalysis *ranges, const Variable *variable) {
    Interval range = variable->definitions.count ? no_value : exactly(0);
    for (size_t i = 0; i < variable->definitions.count; i++)
        range = either(range, term_range(ranges, rewritten_term(ranges->rewritten, variable, i)));
    return range;
}

// What is assumed of a variable before any equation is looked at.
static Interval assumed(const Model *model, const Variable *variable) {
    const ModelTable *table = &model->tables.items[variable->table];
    if (variable->declared == N_STATE) return truth;
    if (variable->kind == VAR_STOCK && variable->nonnegative) return (Interval){0, DBL_MAX, false};
    if (variable_is_state(variable)) return any_finite;
    if (variable->kind != VAR_GIVEN || !variable->given) return unknown;

    // Births write cells of their own.
    Interval given = of_numbers(variable->given, table->rows);
    return table->has_births ? either(given, any_finite) : given;
}

static bool leads_to_equation(void *context, uint32_t from, uint32_t edge) {
    (void)from;
    return !variable_is_state(((const Model *)context)->variables.items[EDGE_TARGET(edge)]);
}

// `order` has each variable after those that it reads. Within a cycle, what has not been reached yet is unknown.
static void propagate(IntervalAnalysis *ranges, const Ids *order) {
    Variable *const *variables = ranges->model->variables.items;
    VEC_EACH (id, order)
        if (!variable_is_state(variables[*id]) && variables[*id]->kind != VAR_GIVEN) ranges->of_variable[*id] = unknown;

    VEC_EACH (id, order)
        if (!variable_is_state(variables[*id]) && variables[*id]->kind != VAR_GIVEN)
            ranges->of_variable[*id] = of_definitions(ranges, variables[*id]);
}

// Covers the latch's initial and next values.
static Interval of_latch(const IntervalAnalysis *ranges, const Variable *latch) {
    Interval initial = of_definitions(ranges, latch);
    return latch->change ? either(initial, ranges->of_variable[latch->change->id]) : initial;
}

static bool is_wider(Interval a, Interval b) {
    return a.low < b.low || a.high > b.high || (a.may_be_nan && !b.may_be_nan);
}

// Widens each latch to cover its initial and next values, or with `give_up` everything. Returns whether any grew.
static bool widen_latches(IntervalAnalysis *ranges, bool give_up) {
    bool grown = false;
    VEC_EACH (item, &ranges->model->variables) {
        const Variable *latch = *item;
        if (latch->kind != VAR_LATCH || latch->declared == N_STATE) continue;

        Interval *range = &ranges->of_variable[latch->id];
        Interval wider = either(*range, give_up ? unknown : of_latch(ranges, latch));
        grown |= is_wider(wider, *range);
        *range = wider;
    }
    return grown;
}

// Once the ranges hold, a PREVIOUS is no wider than what goes into it. Returns whether any shrank.
static bool narrow_latches(IntervalAnalysis *ranges) {
    bool shrunk = false;
    VEC_EACH (item, &ranges->model->variables) {
        const Variable *latch = *item;
        if (latch->kind != VAR_LATCH || latch->declared == N_STATE || latch->delay || !latch->change) continue;

        Interval narrower = of_latch(ranges, latch);
        shrunk |= is_wider(ranges->of_variable[latch->id], narrower);
        ranges->of_variable[latch->id] = narrower;
    }
    return shrunk;
}

IntervalAnalysis ranges_find(const Model *model, const RewrittenTerms *rewritten, Arena *arena) {
    IntervalAnalysis ranges = {
        .model = model,
        .rewritten = rewritten,
        .count = model->variables.count,
        .of_variable = NEW_ARRAY(arena, Interval, model->variables.count),
        .of_curve = NEW_ARRAY(arena, Interval, model->library.curves.count),
        .locals = unknown,
    };

    for (size_t i = 0; i < model->library.curves.count; i++)
        ranges.of_curve[i] = of_numbers(model->library.curves.items[i].y, model->library.curves.items[i].count);
    VEC_EACH (variable, &model->variables) ranges.of_variable[(*variable)->id] = assumed(model, *variable);

    Arena scratch = arena_scratch(arena);
    Digraph graph = model_dependencies(model, &scratch);
    Components components = graph_components(&scratch, &graph, NULL, leads_to_equation, (void *)model);

    propagate(&ranges, &components.nodes);
    for (int round = 0; widen_latches(&ranges, round >= MAX_ROUNDS); round++) propagate(&ranges, &components.nodes);
    for (int round = 0; round < NARROWING_ROUNDS && narrow_latches(&ranges); round++)
        propagate(&ranges, &components.nodes);

    arena_free(&scratch);
    return ranges;
}
