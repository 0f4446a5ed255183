// The kernels, from one source for every instruction set: the Makefile builds this file once for each.
#include "runtime/engine/batch_calls.h"
#include "runtime/engine/gather.h"

#define GATHER gather_vectors

// A machine for each MachineWidth.
#define MACHINE machine_strips
#define VALUES STRIP_VECTORS
#include "runtime/engine/machine.h"

#define MACHINE machine_vectors
#define VALUES 1
#include "runtime/engine/machine.h"

// The other machines work on plain numbers.
#include "runtime/program/as_numbers.h"
#undef GATHER
#define GATHER(column, rows, count, out) *(out) = (column)[*(rows)]

#define MACHINE machine_numbers
#define VALUES 1
#include "runtime/engine/machine.h"

// For scalar tasks.
#define MACHINE machine_direct
#define VALUES 1
#define DIRECT
#include "runtime/engine/machine.h"

// Counts, where leaving early would keep the loop from being vectorised.
static bool all_finite(const double *values, size_t count) {
    int64_t finite = 0;
    for (size_t i = 0; i < count; i++) finite += fabs(values[i]) < INFINITY;
    return finite == (int64_t)count;
}

enum { STRIP_LANES = STRIP_VECTORS * VECTOR_LANES };

// An I_GATHER for any whole number of vectors.
static void gather_lanes(const BoundInstruction *at, const LaneRange *range, const Worker *worker, size_t first,
                         size_t count, void *out) {
    const double *column = (const double *)at->address; // NOLINT(performance-no-int-to-ptr)
    uint32_t spare[STRIP_LANES];
    Vector *next = out;
    size_t lane = first;

    for (; lane + STRIP_LANES <= first + count; lane += STRIP_LANES, next += STRIP_VECTORS)
        gather_vectors(column, rows_to_visit(at, range, worker, lane, STRIP_LANES, spare), STRIP_VECTORS, next);
    for (; lane < first + count; lane += VECTOR_LANES, next++)
        gather_vectors(column, rows_to_visit(at, range, worker, lane, VECTOR_LANES, spare), 1, next);
}

const Kernels KERNELS = {
    .widths =
        {
            [WIDTH_STRIP] = {machine_strips, STRIP_LANES},
            [WIDTH_VECTOR] = {machine_vectors, VECTOR_LANES},
            [WIDTH_NUMBER] = {machine_numbers, 1},
        },
    .single = machine_direct,
    .finite = all_finite,
    .sum = sum_large,
    .fold_running_results = fold_running_results,
    .apply = call_apply,
    .draw = draw_lanes,
    .call = call_lanes,
    .gather = gather_lanes,
    .call_scalar = call_scalar,
    .maths_batch = call_maths_batch,
    .table_batch = call_table_batch,
    .one_table = read_one_table,
};
