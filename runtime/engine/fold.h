// Reduces one chunk of a set by running results, as runtime/program/addends.h says. It is part of kernels.c.
#ifndef HECTOR_ENGINE_FOLD_H
#define HECTOR_ENGINE_FOLD_H

#include "runtime/engine/engine.h"
#include "runtime/engine/vector.h"

// op_combine, for vectors.
INLINE Vector vector_combine(Op op, Vector a, Vector b) {
    switch (op) {
#define X(name, value) \
    case OP_##name: return value;
        MACHINE_OPS(X)
#undef X
        FUNCTION_OPS(OP_CASE)
        MATHS_OPS(OP_CASE)
        break;
    }
    return a;
}

// Where a set's members are: in `cells` as they come, or at the rows of `list`. Those of a dot product are each times a
// weight. The functions that take these are inlined, and so lose the cases that they do not have.
typedef struct {
    const double *cells;
    const uint32_t *list;
    bool weighted;
    const double *weights;
} SetMembers;

// The values of a vector of members from `first`. Those from `count` on are any; SIZE_MAX says that there are none.
INLINE Vector members_from(SetMembers set, size_t first, size_t count) {
    const double *column = set.cells;
    const uint32_t *list = set.list;
    if (set.weighted) return *(const Vector *)(column + first) * *(const Vector *)(set.weights + first);
    if (!list) return *(const Vector *)(column + first);
    if (count == SIZE_MAX) return VECTOR_FROM(column, list + first);

    uint32_t rows[VECTOR_LANES];
    UNROLLED (size_t k = 0; k < VECTOR_LANES; k++) rows[k] = list[first + k < count ? first + k : 0];
    return VECTOR_FROM(column, rows);
}

// So many sets' running results fit in the registers.
enum { SETS_AT_ONCE = VECTOR_LANES / 2 };

// Reduces one chunk of each of these sets, which have `count` members each, to a vector. Unrolled, so that the running
// results stay in registers to the end.
INLINE void fold_to_vectors(Op op, const SetMembers *sets, size_t set_count, size_t count, Vector *folded) {
    enum { VECTORS = RUNNING_RESULTS / VECTOR_LANES };
    Vector results[VECTORS][SETS_AT_ONCE];
    UNROLLED (size_t k = 0; k < VECTORS; k++)
        UNROLLED (size_t set = 0; set < set_count; set++) results[k][set] = BROADCAST(op_neutral(op));

    size_t i = 0;
    for (; i + RUNNING_RESULTS <= count; i += RUNNING_RESULTS)
        UNROLLED (size_t k = 0; k < VECTORS; k++)
            UNROLLED (size_t set = 0; set < set_count; set++)
                results[k][set] =
                    vector_combine(op, results[k][set], members_from(sets[set], i + k * VECTOR_LANES, SIZE_MAX));

    // The members that are left over join only the first running results.
    UNROLLED (size_t k = 0; k < VECTORS; k++, i += VECTOR_LANES) {
        if (i >= count) continue;

        Mask is_member = IS(*(const Vector *)COUNTING, LT, BROADCAST((int)(count - i)));
        UNROLLED (size_t set = 0; set < set_count; set++) {
            Vector joined = vector_combine(op, results[k][set], members_from(sets[set], i, count));
            results[k][set] = PICK(is_member, joined, results[k][set]);
        }
    }

    // The running results fold in halves, as the lanes will.
    UNROLLED (size_t set = 0; set < set_count; set++) {
        UNROLLED (size_t half = VECTORS / 2; half; half /= 2)
            UNROLLED (size_t k = 0; k < half; k++)
                results[k][set] = vector_combine(op, results[k][set], results[k + half][set]);
        folded[set] = results[0][set];
    }
}

// The same for one set.
INLINE Vector fold_to_vector(Op op, SetMembers set, size_t count) {
    Vector folded;
    fold_to_vectors(op, &set, 1, count, &folded);
    return folded;
}

// Folds the lanes in halves, down to one.
INLINE double fold_lanes(Op op, Vector folded) {
    double lanes[VECTOR_LANES];
    UNROLLED (size_t k = 0; k < VECTOR_LANES; k++) lanes[k] = folded[k];
    UNROLLED (size_t half = VECTOR_LANES / 2; half; half /= 2)
        UNROLLED (size_t k = 0; k < half; k++) lanes[k] = op_combine(op, lanes[k], lanes[k + half]);
    return lanes[0];
}

// Reduces the first `count` cells of the column, or with a list those at its rows.
INLINE double fold_chunk(Op op, const double *column, const uint32_t *list, size_t count) {
    return fold_lanes(op, fold_to_vector(op, (SetMembers){.cells = column, .list = list}, count));
}

// ---- Sums

// A class, and a set along the last dimension, is mostly a short range of cells, and needs none of reduce_large's care.
INLINE double sum_range(const double *cells, size_t count) {
    assert(count > SMALL_SET && count <= SUM_CHUNK);
    return op_neutral(OP_ADD) + fold_chunk(OP_ADD, cells, NULL, count);
}

// sum_range for a vector of sets of one size, which share their loops and the shuffles that add their lanes up.
INLINE Vector sum_vector_of_sets(const SetMembers *sets, size_t count) {
    Vector folded[VECTOR_LANES];
    UNROLLED (size_t k = 0; k < VECTOR_LANES; k += SETS_AT_ONCE)
        fold_to_vectors(OP_ADD, sets + k, SETS_AT_ONCE, count, folded + k);

    return BROADCAST(op_neutral(OP_ADD)) + vector_sum_each(folded);
}

// For the kernels' table.
static double fold_running_results(const double *results) {
    return fold_chunk(OP_ADD, results, NULL, RUNNING_RESULTS);
}

#endif
