// Dot products of ranges of two columns, as part of kernels.c. The products are added as any set's members are.
#include "runtime/engine/fold.h"

// The factors of each row's dot product.
typedef struct {
    const double *columns[2];
    const uint32_t *firsts[2]; // for each row, where its range of that column starts
    size_t length;
} DotProducts;

INLINE DotProducts dot_products_of(const BoundInstruction *call, const Run *run) {
    const Intrinsic *dot = call->intrinsic;
    return (DotProducts){
        .columns = {run->columns[dot->id], run->columns[dot->weights]},
        .firsts = {run->links[dot->relation].targets, run->links[dot->weight_relation].targets},
        .length = dot->length,
    };
}

// The products that a row adds up.
INLINE SetMembers products_at(const DotProducts *dots, size_t row) {
    return (SetMembers){
        .cells = dots->columns[0] + dots->firsts[0][row],
        .weighted = true,
        .weights = dots->columns[1] + dots->firsts[1][row],
    };
}

INLINE double dot_at(const DotProducts *dots, size_t row) {
    SetMembers products = products_at(dots, row);
    double sum = op_neutral(OP_ADD);
    if (dots->length > SMALL_SET) return sum + fold_lanes(OP_ADD, fold_to_vector(OP_ADD, products, dots->length));

    for (size_t i = 0; i < dots->length; i++) sum += products.cells[i] * products.weights[i];
    return sum;
}

// For a vector of consecutive rows with large sets.
INLINE Vector vector_of_dots(const DotProducts *dots, size_t first) {
    SetMembers sets[VECTOR_LANES];
    UNROLLED (size_t k = 0; k < VECTOR_LANES; k++) sets[k] = products_at(dots, first + k);
    return sum_vector_of_sets(sets, dots->length);
}

// Works out the dot product of each of `count` lanes, from `first` on. An ensemble's runs have theirs unrolled.
static __attribute__((noinline)) void call_dot(const BoundInstruction *call, const Worker *worker, size_t first,
                                               size_t count, double *out) {
    const Task *task = worker->task;
    DotProducts dots = dot_products_of(call, worker->run);
    assert(dots.length <= SUM_CHUNK && (task->wide || task_is_scalar(worker->run->program, task)));

    size_t i = 0;
    if (task->wide && !task->rows.list && dots.length > SMALL_SET)
        for (; i + VECTOR_LANES <= count; i += VECTOR_LANES) *(Vector *)(out + i) = vector_of_dots(&dots, first + i);
    for (; i < count; i++) out[i] = dot_at(&dots, lane_row(call, worker, first + i));
}
