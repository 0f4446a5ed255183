// The maths functions for many lanes at once, as part of kernels.c: op_apply's steps, in vectors.
#include "runtime/engine/engine.h"
#include "runtime/engine/vector.h"
#include "runtime/program/elementary.h"

// The vector of an array that starts at lane `i`.
#define AT(values) (*(Vector *)((values) + i))

// Leaves NaN where the library is needed, and says whether it is.
INLINE bool try_elementary(Op op, const double *x, const double *y, size_t count, double *out) {
    Mask missing = {0};
    double heads[TILE];
    double tails[TILE];

    for (size_t i = 0; has_two_halves(op) && i < count; i += VECTOR_LANES) {
        SplitNumber first = first_half(op, AT(x), AT(y));
        AT(heads) = first.head;
        AT(tails) = first.tail;
    }

    for (size_t i = 0; i < count; i += VECTOR_LANES) {
        Vector value = has_two_halves(op) ? second_half(op, AT(x), (SplitNumber){AT(heads), AT(tails)})
                                          : elementary(op, AT(x), AT(y));
        missing |= IS(value, NE, value);
        AT(out) = value;
    }
    return vector_any(missing);
}

// Asks the library for the lanes that try_elementary has left as NaN.
static void complete_lanes(Op op, const double *x, const double *y, size_t count, double *out) {
    MathsFunction *function = op_maths_function(op);
    for (size_t i = 0; i < count; i++)
        if (out[i] != out[i]) out[i] = function(x[i], y[i]);
}

INLINE void call_library(Op op, const double *x, const double *y, size_t count, double *out) {
    switch (op) {
#define X(name, ...)                                                                           \
    case OP_##name:                                                                            \
        if (try_elementary(OP_##name, x, y, count, out)) complete_lanes(op, x, y, count, out); \
        break;
        MATHS_OPS(X)
#undef X
        MACHINE_OPS(OP_CASE)
        FUNCTION_OPS(OP_CASE)
        break;
    }
}

// Works out one of MATHS_OPS. Small whole powers are multiplied out, as op_apply does.
static void call_maths(Op op, const double *const *in, size_t count, double *out) {
    const double *x = in[0];
    const double *y = in[1];

    size_t multiplied = 0;
    if (op == OP_POW)
        for (size_t i = 0; i < count; i++) multiplied += op_power_is_multiplied(y[i]);

    if (multiplied < count) call_library(op, x, y, count, out);
    if (!multiplied) return;

    for (size_t i = 0; i < count; i++) out[i] = op_power_is_multiplied(y[i]) ? op_multiplied_power(x[i], y[i]) : out[i];
}

// Adding this rounds a small number to a whole one, which is left in the last bits.
#define TO_LAST_BITS 0x1p52

// `&` keeps branches out of a vector loop.
INLINE bool is_small_count(double x) {
    return (x >= 0) & (x < REGISTER_TABLE_SIZE) & (x + TO_LAST_BITS - TO_LAST_BITS == x);
}

// One number to the power of small counts, as in 0.9 ^ COUNT(...), is read from a register table of the very same
// values. `base` is broadcast over the lanes. False if the exponents are not such.
static bool call_counted_power(const double *base, const double *counts, size_t count, double *out) {
    if (count <= REGISTER_TABLE_SIZE || !is_small_count(counts[0])) return false;

    int64_t others = 0;
    for (size_t i = 0; i < count; i++) others += !is_small_count(counts[i]);
    if (others) return false;

    double powers[REGISTER_TABLE_SIZE];
    call_maths(OP_POW, (const double *[]){base, COUNTING}, REGISTER_TABLE_SIZE, powers);
    for (size_t i = 0; i < count; i += VECTOR_LANES) AT(out) = FETCH(powers, (IntVector)(AT(counts) + TO_LAST_BITS));
    return true;
}
