// What the machine calls for work that does not fit its registers, as part of kernels.c. Each call reads arguments
// and writes a result for up to TILE lanes, in plain loops that the C compiler vectorises for the instruction set.
#include <string.h>

#include "runtime/base/map.h"
#include "runtime/engine/dot.h"
#include "runtime/engine/draw_lanes.h"
#include "runtime/engine/lookup.h"
#include "runtime/engine/maths.h"
#include "runtime/engine/reduce_rows.h"

// The arguments in lane `i`, by the names that the lists of ops.h have for them.
#define X0 in[0][i]
#define X1 in[1][i]
#define X2 in[2][i]
#define X3 in[3][i]
#define X4 in[4][i]
#define X5 in[5][i]

static void call_apply(Op op, const double *const *in, size_t count, double *restrict out) {
    switch (op) {
#define X(name, arguments, value)                          \
    case OP_##name:                                        \
        for (size_t i = 0; i < count; i++) out[i] = value; \
        break;
        FUNCTION_OPS(X)
#undef X
        MACHINE_OPS(OP_CASE)
        MATHS_OPS(OP_CASE)
        call_maths(op, in, count, out);
    }
}

// Whether any lane needs a draw that has a predicate after its parameters.
static bool is_draw_needed(const BoundInstruction *call, const Worker *worker, size_t count) {
    const BoundInstruction *predicate = call + CALL_ARGUMENTS + call->count - 1;
    const double *needs = operand_address(predicate, worker);
    if (operand_is_scalar(predicate)) return needs[0] != 0;

    int64_t needed = 0;
    for (size_t i = 0; i < count; i++) needed += needs[i] != 0;
    return needed > 0;
}

static void call_draw(const BoundInstruction *call, const Worker *worker, size_t first, size_t count, double *out) {
    const Run *run = worker->run;
    const Term *term = call->intrinsic->blame.term;
    const uint64_t *identities = run->tables[call->intrinsic->table].identities;

    if (call->count > term->count && !is_draw_needed(call, worker, count)) {
        memset(out, 0, count * sizeof *out);
        return;
    }

    // A range of rows has a loop of its own, which can be vectorised.
    uint64_t stream[TILE];
    if (worker->task->wide && !worker->task->rows.list) {
        for (size_t i = 0; i < count; i++) stream[i] = hash_mix(identities[first + i], run->lanes[0].number);
    } else {
        for (size_t i = 0; i < count; i++) {
            uint64_t identity = identities[lane_row(call, worker, first + i)];
            stream[i] = hash_mix(identity, run->lanes[lane_run(worker, first + i)].number);
        }
    }

    DrawLanes lanes = {.distribution = term->op, .key = run_draw_key(run, term), .stream = stream, .count = count};

    // The first parameter stands in for those that the distribution does not have.
    for (uint32_t k = 0; k < MAX_DRAW_PARAMETERS; k++) {
        const BoundInstruction *parameter = call + CALL_ARGUMENTS + (k < term->count ? k : 0);
        lanes.parameters[k] = operand_address(parameter, worker);
        lanes.strides[k] = operand_is_scalar(parameter) ? 0 : 1;
    }
    draw_lanes(&lanes, out);
}

// A function or a table, for the first lane. `segment` is for lookup_near.
INLINE double first_value(const BoundInstruction *call, const Worker *worker, uint32_t *segment) {
    const Intrinsic *intrinsic = call->intrinsic;
    double in[MAX_OP_ARGUMENTS] = {0};
    for (uint32_t k = 0; k < call->count; k++) in[k] = *operand_address(call + CALL_ARGUMENTS + k, worker);

    if (intrinsic->kind == INTRINSIC_APPLY) return op_apply(intrinsic->op, in);
    return lookup_near(call, &worker->run->program->library, in, segment);
}

// Those and reductions, for a single run's narrow task. There the destination's `row` is free to remember a table's
// segment.
static __attribute__((noinline)) double call_alone(const BoundInstruction *call, const Worker *worker) {
    BoundInstruction *destination = (BoundInstruction *)call + CALL_DESTINATION;
    bool reduces = call->intrinsic->kind == INTRINSIC_REDUCE;
    double result = reduces ? reduce_alone(call, worker) : first_value(call, worker, &destination->row);

    *operand_address(destination, worker) = result;
    return result;
}

// Whether the operand has the same bits in all lanes. The last is tried first, which mostly settles it.
INLINE bool is_alike(const BoundInstruction *operand, const Worker *worker, size_t count) {
    if (operand_is_scalar(operand)) return true;

    const double *values = operand_address(operand, worker);
    if (draw_bits_of(values[0]) != draw_bits_of(values[count - 1])) return false;

    uint64_t differences = 0;
    for (size_t i = 0; i < count; i++) differences |= draw_bits_of(values[i]) ^ draw_bits_of(values[0]);
    return !differences;
}

// The runs of an ensemble share their TIME, and so many a table's and function's arguments. Works such a
// call out once, or else returns false.
static bool call_for_all(const BoundInstruction *call, const Worker *worker, size_t count, double *out) {
    const Intrinsic *intrinsic = call->intrinsic;
    bool is_maths = intrinsic->kind == INTRINSIC_APPLY && op_is_maths(intrinsic->op);
    if (!is_maths && intrinsic->kind != INTRINSIC_LOOKUP) return false;

    for (uint32_t k = call->count; k--;)
        if (!is_alike(call + CALL_ARGUMENTS + k, worker, count)) return false;
    vector_fill(first_value(call, worker, &(uint32_t){NONE}), count, out);
    return true;
}

// Where in each slot of the ring a lane has its value.
static size_t ring_cell(const RingBuffer *ring, const BoundInstruction *call, const Worker *worker, size_t lane) {
    size_t row = lane_row(call, worker, lane);
    return ring->cell_of_row ? ring->cell_of_row[row] : row * worker->run->program->lanes + lane_run(worker, lane);
}

// Whether the lanes have neighbouring cells in the ring.
static bool ring_cells_adjoin(const RingBuffer *ring, const Worker *worker, size_t first, size_t count) {
    if (worker->task->rows.list) return false;
    for (size_t i = 1; ring->cell_of_row && i < count; i++)
        if (ring->cell_of_row[first + i] != ring->cell_of_row[first] + i) return false;
    return true;
}

// The slot that was written `back` steps before slot `now`.
INLINE size_t slot_before(const RingBuffer *ring, size_t now, size_t back) {
    return now >= back ? now - back : now + ring->slots - back;
}

// How many steps ago the value was put in that is due at the next step.
INLINE size_t steps_back(const RingBuffer *ring, double delay) {
    if (delay >= (double)ring->slots) return ring->slots - 1;
    return delay > 1 ? (size_t)delay - 1 : 0;
}

// Puts the input, X0, in a delay's ring, and gives what is due next. X1 is the delay in steps.
static void call_shift(const BoundInstruction *call, Worker *worker, size_t first, size_t count,
                       const double *const *in, double *restrict out) {
    const Run *run = worker->run;
    const RingBuffer *ring = &run->engine->rings[call->intrinsic->id];
    if (!ring->values) return; // there was no room for it, and the run has failed

    size_t cells = ring->cells;
    size_t slot = run->step % ring->slots;

    // With one delay, neighbouring lanes go together.
    bool alike = ring_cells_adjoin(ring, worker, first, count) && is_alike(call + CALL_ARGUMENTS + 1, worker, count);
    size_t together = alike ? count : 1;

    for (size_t i = 0; i < count; i += together) {
        double *cell = ring->values + ring_cell(ring, call, worker, first + i);
        double *now = cell + slot * cells;
        const double *due = cell + slot_before(ring, slot, steps_back(ring, X1)) * cells;

        if (together == 1) {
            *now = X0;
            out[i] = *due;
        } else {
            memcpy(now, in[0], count * sizeof *now);
            memcpy(out, due, count * sizeof *due);
        }
    }
}

// Puts the input, X0, in the slot that is due after X1 steps, and empties the one that is due next.
static void call_send(const BoundInstruction *call, Worker *worker, size_t first, size_t count, const double *const *in,
                      double *restrict out) {
    const Run *run = worker->run;
    const RingBuffer *ring = &run->engine->rings[call->intrinsic->id];
    if (!ring->values) return; // there was no room for it, and the run has failed

    size_t slot = run->step % ring->slots;
    bool adds = call->intrinsic->op == SHIFT_ADD;

    for (size_t i = 0; i < count; i++) {
        double *cell = ring->values + ring_cell(ring, call, worker, first + i);
        double *next = cell + slot * ring->cells;
        double *due = cell + (slot + steps_back(ring, X1)) % ring->slots * ring->cells;

        // A longer delay ends after the run does.
        if (X1 <= (double)ring->slots) *due = adds ? *due + X0 : X0;
        out[i] = *next;
        *next = 0;
    }
}

// Reads a delay's history. A row that has none yet asks for 0 steps, and may have no place in the ring.
static void call_recall(const BoundInstruction *call, Worker *worker, size_t first, size_t count,
                        const double *const *in, double *restrict out) {
    const Run *run = worker->run;
    const RingBuffer *ring = &run->engine->rings[call->intrinsic->id];
    size_t cells = ring->cells;
    size_t now = ring->slots ? run->step % ring->slots : 0;

    for (size_t i = 0; i < count; i++) {
        out[i] = X0;
        if (!(X1 >= 1 && X1 <= (double)ring->slots) || !ring->values) continue;

        size_t slot = slot_before(ring, now, (size_t)X1);
        out[i] = ring->values[slot * cells + ring_cell(ring, call, worker, first + i)];
    }
}

// Points `in` at each argument's lanes. A single number is first broadcast, unless it is among the first `as_they_are`.
INLINE void find_arguments(const BoundInstruction *call, Worker *worker, size_t count, uint32_t as_they_are,
                           const double **in) {
    for (uint32_t k = 0; k < MAX_OP_ARGUMENTS; k++) in[k] = worker->arguments[k];

    for (uint32_t k = 0; k < call->count; k++) {
        const double *argument = operand_address(call + CALL_ARGUMENTS + k, worker);
        if (count == 1 || !operand_is_scalar(call + CALL_ARGUMENTS + k) || k < as_they_are) {
            in[k] = argument;
        } else {
            vector_fill(*argument, count, worker->arguments[k]);
        }
    }
}

static void call_function(const BoundInstruction *call, Worker *worker, size_t count, double *out) {
    if (call_for_all(call, worker, count, out)) return;

    const double *in[MAX_OP_ARGUMENTS];
    find_arguments(call, worker, count, 0, in);

    Op op = call->intrinsic->op;
    if (op == OP_POW && operand_is_scalar(call + CALL_ARGUMENTS) && call_counted_power(in[0], in[1], count, out))
        return;
    call_apply(op, in, count, out);
}

static void call_table(const BoundInstruction *call, Worker *worker, size_t count, double *out) {
    if (call_for_all(call, worker, count, out)) return;

    bool one_curve = is_alike(call + CALL_ARGUMENTS, worker, count);
    const double *in[MAX_OP_ARGUMENTS];
    find_arguments(call, worker, count, one_curve ? 1 : 0, in);
    call_lookup(call, &worker->run->program->library, in, one_curve, count, out);
}

static void call_matrix(const BoundInstruction *call, Worker *worker, size_t count, double *out) {
    const Matrix *matrix = &worker->run->program->library.matrices.items[call->intrinsic->id];
    const double *in[MAX_OP_ARGUMENTS];
    find_arguments(call, worker, count, 0, in);

    for (size_t i = 0; i < count; i++) out[i] = matrix_at(matrix, X0, X1);
}

// Where the row is none of the column's, an assertion has failed the lane or its value does not count.
static void call_gather(const BoundInstruction *call, Worker *worker, size_t first, size_t count, double *out) {
    const Run *run = worker->run;
    uint32_t column = call->intrinsic->id;
    double rows = run->tables[run->program->columns.items[column].table].rows;
    const double *in[MAX_OP_ARGUMENTS];
    find_arguments(call, worker, count, 0, in);

    for (size_t i = 0; i < count; i++)
        out[i] = X0 >= 0 && X0 < rows ? *run_cell(run, column, (uint32_t)X0, lane_run(worker, first + i)) : 0;
}

static void call_delay(const BoundInstruction *call, Worker *worker, size_t first, size_t count, double *out) {
    const double *in[MAX_OP_ARGUMENTS];
    find_arguments(call, worker, count, 0, in);

    switch ((Shift)call->intrinsic->op) {
    case SHIFT_FIXED:
    case SHIFT_RECORD: call_shift(call, worker, first, count, in, out); break;
    case SHIFT_RECALL: call_recall(call, worker, first, count, in, out); break;
    case SHIFT_ADD:
    case SHIFT_REPLACE: call_send(call, worker, first, count, in, out); break;
    }
}

static void call_assert(const BoundInstruction *call, Worker *worker, size_t first, size_t count) {
    const double *in[MAX_OP_ARGUMENTS];
    find_arguments(call, worker, count, 0, in);

    // Failures are rare, and counting them can be vectorised.
    int64_t failures = 0;
    for (size_t i = 0; i < count; i++) failures += X0 != 0;
    if (!failures) return;

    for (size_t i = 0; i < count; i++) {
        double values[MAX_DRAW_PARAMETERS] = {0};
        for (uint32_t k = 1; k < call->count; k++) values[k - 1] = in[k][i];
        if (X0 != 0) lanes_report(call, worker, first + i, values);
    }
}

INLINE void call_reduce(const BoundInstruction *call, const Worker *worker, size_t first, size_t count, double *out) {
    if (worker->task->wide) {
        reduce_rows(call, worker, first, count, out);
    } else if (column_lanes(worker->run->program, call->intrinsic->id) == 1) {
        vector_fill(reduce_alone(call, worker), count, out);
    } else {
        reduce_runs(call, worker, first, count, out);
    }
}

static void call_count(const BoundInstruction *call, const Worker *worker, size_t first, size_t count, double *out) {
    const Links *links = &worker->run->links[call->intrinsic->relation];
    for (size_t i = 0; i < count; i++) out[i] = links_from(links, lane_row(call, worker, first + i)).count;
}

// Operands have room for whole vectors, whatever `count` is.
static __attribute__((noinline)) void call_lanes(const BoundInstruction *call, Worker *worker, size_t first,
                                                 size_t count) {
    double *out = operand_address(call + CALL_DESTINATION, worker);

    switch ((IntrinsicKind)call->intrinsic->kind) {
    case INTRINSIC_APPLY: call_function(call, worker, count, out); break;
    case INTRINSIC_LOOKUP: call_table(call, worker, count, out); break;
    case INTRINSIC_MATRIX: call_matrix(call, worker, count, out); break;
    case INTRINSIC_GATHER: call_gather(call, worker, first, count, out); break;
    case INTRINSIC_DRAW: call_draw(call, worker, first, count, out); break;
    case INTRINSIC_DELAY: call_delay(call, worker, first, count, out); break;
    case INTRINSIC_REDUCE: call_reduce(call, worker, first, count, out); break;
    case INTRINSIC_DOT: call_dot(call, worker, first, count, out); break;
    case INTRINSIC_COUNT: call_count(call, worker, first, count, out); break;
    case INTRINSIC_EVALUATE: lanes_evaluate(call, worker, first, count, out); break;
    case INTRINSIC_ASSERT: call_assert(call, worker, first, count); break;
    case INTRINSIC_ROW:
        for (size_t i = 0; i < count; i++) out[i] = lane_row(call, worker, first + i);
        break;
    }
}
