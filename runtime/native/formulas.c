#include "runtime/native/formulas.h"

// ---- Truth values

// The value if it is a constant, and else NaN.
static double constant_of(const Trace *trace, NativeValue value) {
    const NativeOp *op = &trace->ops[value];
    return op->kind == NATIVE_NUMBER ? op->number : NAN;
}

// 1 where the mask is set, and 0 elsewhere.
static NativeValue truth_of_mask(Trace *trace, NativeValue mask) {
    return trace_binary(trace, NATIVE_AND, mask, trace_number(trace, 1));
}

NativeValue trace_is_true(Trace *trace, NativeValue value) {
    // A truth value has its mask already.
    const NativeOp *op = &trace->ops[value];
    if (op->kind == NATIVE_AND && constant_of(trace, op->operands[1]) == 1) return op->operands[0];

    return trace_compare(trace, value, IS_NOT_EQUAL, trace_number(trace, 0));
}

// ---- The machine's operations

static NativeValue comparison(Trace *trace, NativeValue a, NativeTest test, NativeValue b) {
    return truth_of_mask(trace, trace_compare(trace, a, test, b));
}

static NativeValue logical(Trace *trace, NativeOpKind kind, NativeValue a, NativeValue b) {
    NativeValue first = trace_is_true(trace, a);
    NativeValue second = trace_is_true(trace, b);
    return truth_of_mask(trace, trace_binary(trace, kind, first, second));
}

// MIN and MAX pass on a NaN in either operand, but the processor's only one in the second.
static NativeValue extreme(Trace *trace, NativeOpKind kind, NativeValue a, NativeValue b) {
    if (!isnan(constant_of(trace, a))) return trace_binary(trace, kind, a, b);

    // The order of equal operands matters only for the sign of 0.
    double constant = constant_of(trace, b);
    if (!isnan(constant) && constant != 0) return trace_binary(trace, kind, b, a);

    // A set mask is a NaN itself.
    NativeValue plain = trace_binary(trace, kind, a, b);
    return trace_binary(trace, NATIVE_OR, plain, trace_compare(trace, a, IS_NOT_EQUAL, a));
}

NativeValue trace_combination(Trace *trace, Op op, NativeValue a, NativeValue b) {
    switch (op) {
    case OP_ADD: return trace_binary(trace, NATIVE_ADD, a, b);
    case OP_SUB: return trace_binary(trace, NATIVE_SUBTRACT, a, b);
    case OP_MUL: return trace_binary(trace, NATIVE_MULTIPLY, a, b);
    case OP_DIV: return trace_binary(trace, NATIVE_DIVIDE, a, b);
    case OP_MIN: return extreme(trace, NATIVE_LESSER, a, b);
    case OP_MAX: return extreme(trace, NATIVE_GREATER, a, b);
    case OP_EQ: return comparison(trace, a, IS_EQUAL, b);
    case OP_NE: return comparison(trace, a, IS_NOT_EQUAL, b);
    case OP_LT: return comparison(trace, a, IS_LESS, b);
    case OP_LE: return comparison(trace, a, IS_AT_MOST, b);
    case OP_GT: return comparison(trace, b, IS_LESS, a);
    case OP_GE: return comparison(trace, b, IS_AT_MOST, a);
    case OP_AND: return logical(trace, NATIVE_AND, a, b);
    case OP_OR:
        return logical(trace, NATIVE_OR, a, b);

        FUNCTION_OPS(OP_CASE)
        MATHS_OPS(OP_CASE)
        break;
    }
    UNREACHABLE();
}

// ---- Formulas

static NativeValue negate(Trace *trace, NativeValue a) {
    return trace_binary(trace, NATIVE_XOR, a, trace_number(trace, -0.0));
}

static NativeValue magnitude(Trace *trace, NativeValue a) {
    NativeValue sign = trace_binary(trace, NATIVE_AND, a, trace_number(trace, -0.0));
    return trace_binary(trace, NATIVE_XOR, a, sign);
}

// From here on, a formula of primitives adds its operations to `trace`.
#undef prim_number
#undef prim_add
#undef prim_subtract
#undef prim_multiply
#undef prim_divide
#undef prim_negate
#undef prim_magnitude
#undef prim_square_root
#undef prim_floor
#undef prim_ceiling
#undef prim_truncate
#undef prim_equal
#undef prim_less
#undef prim_at_most
#undef prim_pick

#define prim_number(number) trace_number(trace, number)
#define prim_add(a, b) trace_binary(trace, NATIVE_ADD, a, b)
#define prim_subtract(a, b) trace_binary(trace, NATIVE_SUBTRACT, a, b)
#define prim_multiply(a, b) trace_binary(trace, NATIVE_MULTIPLY, a, b)
#define prim_divide(a, b) trace_binary(trace, NATIVE_DIVIDE, a, b)
#define prim_negate(a) negate(trace, a)
#define prim_magnitude(a) magnitude(trace, a)
#define prim_square_root(a) trace_unary(trace, NATIVE_SQUARE_ROOT, a)
#define prim_floor(a) trace_unary(trace, NATIVE_FLOOR, a)
#define prim_ceiling(a) trace_unary(trace, NATIVE_CEILING, a)
#define prim_truncate(a) trace_unary(trace, NATIVE_TRUNCATE, a)
#define prim_equal(a, b) trace_compare(trace, a, IS_EQUAL, b)
#define prim_less(a, b) trace_compare(trace, a, IS_LESS, b)
#define prim_at_most(a, b) trace_compare(trace, a, IS_AT_MOST, b)
#define prim_pick(condition, yes, no) trace_blend(trace, condition, yes, no)

#define X0 arguments[0]
#define X1 arguments[1]
#define X2 arguments[2]
#define X3 arguments[3]

bool has_formula(Op op) {
#define X(name, ...) op == OP_##name ||
    return FORMULA_OPS(X) false;
#undef X
}

NativeValue trace_formula(Trace *trace, Op op, const NativeValue *arguments) {
    switch (op) {
#define X(name, count, value) \
    case OP_##name: return value;
        FORMULA_OPS(X)
#undef X

        MACHINE_OPS(OP_CASE)
        LANE_OPS(OP_CASE)
        MATHS_OPS(OP_CASE)
        break;
    }
    UNREACHABLE();
}

NativeValue trace_line_at(Trace *trace, const CurveLine *line, NativeValue x) {
    struct {
        NativeValue from, level, rise, run;
    } loaded;
    loaded.from = trace_memory(trace, place_of_cell(&line->from), false);
    loaded.level = trace_memory(trace, place_of_cell(&line->level), false);
    loaded.rise = trace_memory(trace, place_of_cell(&line->rise), false);
    loaded.run = trace_memory(trace, place_of_cell(&line->run), false);
    return CURVE_LINE_AT(loaded, x);
}

NativeValue trace_time(Trace *trace, const Clock *clock, NativeValue step) {
    return CLOCK_TIME_AT(clock, step);
}
