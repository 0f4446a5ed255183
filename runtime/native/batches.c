// The trace is cut into stages, with the batches between them. A function goes into a stage that has its arguments, and
// takes along what those need; so does a division. Everything else keeps its order, and so never passes a store or a
// call.
#include "runtime/native/batches.h"

#include <stdlib.h>

#include "runtime/native/formulas.h"
#include "runtime/platform/memory/aligned.h"

// For fewer calls, the way through memory takes longer than calling each.
enum { SMALLEST_BATCH = 4 };
// Idle lanes work on this, which is ordinary for most functions.
static const double IDLE_ARGUMENT = 0.5;

// The kinds of function are the Ops, and then the modes of tables.
enum { FIRST_TABLE_KIND = OP_POW + 1, FUNCTION_KINDS = FIRST_TABLE_KIND + LOOKUP_EXTEND + 1 };

typedef struct {
    const Trace *old;
    Trace trace;
    const Program *program;
    const Task *task;
    const BatchKernels *kernels;
    CallBatch **batches;

    // For each old operation
    uint32_t *stages;
    NativeValue *renamed;

    // In the stage at hand, for each kind of function
    uint32_t calls_left[FUNCTION_KINDS];
    CallBatch *filling[FUNCTION_KINDS];
} CallBatcher;

// ---- Stages

// Finds for each operation how many functions the longest chain from it has, itself included. `heights` starts as
// zeros. Returns the greatest.
static uint32_t find_heights(const Trace *trace, uint32_t *heights) {
    uint32_t greatest = 0;

    for (NativeValue at = trace->count; at--;) {
        const NativeOp *op = &trace->ops[at];
        if (op->kind == NATIVE_FUNCTION) heights[at]++;
        if (heights[at] > greatest) greatest = heights[at];

        for (uint32_t k = 0; k < op->count; k++)
            if (heights[op->operands[k]] < heights[at]) heights[op->operands[k]] = heights[at];
    }
    return greatest;
}

// The stage in this interval with the most trailing zero bits. Functions that can wait thus meet in a few stages.
static uint32_t roundest_stage(uint32_t earliest, uint32_t latest) {
    if (latest <= earliest) return earliest;

    uint32_t stage = latest;
    while (stage && (stage & (stage - 1)) >= earliest) stage &= stage - 1;
    return stage;
}

// Gives each operation the stage that it would have in its place, and each function one that makes no chain longer than
// the longest. `stages` starts as zeros, and `ready` has room for a number for each. Returns the number of stages.
static uint32_t find_stages_in_order(const Trace *trace, uint32_t *stages, uint32_t *ready) {
    const uint32_t *heights = stages; // each is read before its stage replaces it
    uint32_t longest = find_heights(trace, stages);
    uint32_t latest = 0;

    for (NativeValue at = 0; at < trace->count; at++) {
        const NativeOp *op = &trace->ops[at];
        bool was_written = op->kind == NATIVE_MEMORY && !op->stays;

        ready[at] = was_written ? latest : 0;
        for (uint32_t k = 0; k < op->count; k++)
            if (ready[op->operands[k]] > ready[at]) ready[at] = ready[op->operands[k]];

        if (op->kind == NATIVE_FUNCTION) {
            stages[at] = roundest_stage(ready[at], longest - heights[at]);
            ready[at] = stages[at] + 1;
        } else if (op->kind == NATIVE_DIVIDE) {
            // The divider would be idle while the batches wait for each other, and then hold up the end of the step.
            stages[at] = ready[at];
        } else {
            stages[at] = latest;
        }
        if (ready[at] > latest) latest = ready[at];
    }
    return latest + 1;
}

// Moves each value up to the stage of its first user.
static void hoist_operands(const Trace *trace, uint32_t *stages) {
    for (NativeValue at = trace->count; at--;) {
        const NativeOp *op = &trace->ops[at];

        for (uint32_t k = 0; k < op->count; k++)
            if (stages[op->operands[k]] > stages[at]) stages[op->operands[k]] = stages[at];
    }
}

// A stable counting sort. `ends` starts as zeros, and gets where each stage ends in `order`.
static void sort_by_stage(const uint32_t *stages, uint32_t count, uint32_t stage_count, uint32_t *ends,
                          NativeValue *order) {
    for (NativeValue at = 0; at < count; at++) ends[stages[at] + 1]++;
    for (uint32_t stage = 1; stage < stage_count; stage++) ends[stage] += ends[stage - 1];
    for (NativeValue at = 0; at < count; at++) order[ends[stages[at]]++] = at;
}

// ---- Batches

static const Instruction *instruction_of(const CallBatcher *batcher, const NativeOp *function) {
    return batcher->program->code.items + batcher->task->code + function->id;
}

static uint32_t kind_of(const CallBatcher *batcher, const NativeOp *function) {
    const Intrinsic *intrinsic = &batcher->program->intrinsics.items[instruction_of(batcher, function)->id];
    return intrinsic->kind == INTRINSIC_LOOKUP ? FIRST_TABLE_KIND + intrinsic->op : intrinsic->op;
}

// Returns NULL when memory runs out.
static CallBatch *open_batch(CallBatcher *batcher, uint32_t kind) {
    CallBatch *batch = aligned_memory_new(_Alignof(CallBatch), sizeof *batch);
    if (!batch) {
        batcher->trace.out_of_memory = true;
        return NULL;
    }

    *batch = (CallBatch){.op = kind < FIRST_TABLE_KIND ? kind : kind - FIRST_TABLE_KIND, .next = *batcher->batches};
    for (uint32_t lane = 0; lane < BATCH_LANES; lane++) {
        batch->arguments[0][lane] = IDLE_ARGUMENT;
        batch->arguments[1][lane] = IDLE_ARGUMENT;
    }

    *batcher->batches = batch;
    return batch;
}

// Returns the function's lane in the batch.
static uint32_t join_batch(const CallBatcher *batcher, CallBatch *batch, const NativeOp *function) {
    const Program *program = batcher->program;

    if (kind_of(batcher, function) >= FIRST_TABLE_KIND) {
        Instruction curve = instruction_of(batcher, function)[CALL_ARGUMENTS];
        batch->tables.curves[batch->count] = curve_numbered(&program->library, program->constants.items[curve.id]);
    }
    return batch->count++;
}

// Stores the arguments. The result is good once the batch has been called, and only later stages use it.
static NativeValue call_in_batch(CallBatcher *batcher, CallBatch *batch, const NativeOp *function) {
    Trace *trace = &batcher->trace;
    uint32_t lane = join_batch(batcher, batch, function);

    for (uint32_t k = 0; k < function->count; k++) {
        const NativeOp *argument = &trace->ops[function->operands[k]];
        if (argument->kind == NATIVE_NUMBER) {
            batch->arguments[k][lane] = argument->number;
        } else {
            trace_store(trace, place_of_cell(&batch->arguments[k][lane]), function->operands[k], true);
        }
    }
    return trace_memory(trace, place_of_cell(&batch->results[lane]), false);
}

// Works out the line that the table was last on, and makes the call only if x has left that.
static NativeValue read_table_alone(CallBatcher *batcher, const NativeOp *function, uint32_t kind) {
    Trace *trace = &batcher->trace;
    NativeValue x = function->operands[0];
    CallBatch *batch = open_batch(batcher, kind);
    if (!batch) return x;

    NativeValue result = call_in_batch(batcher, batch, function);
    NativeValue low = trace_memory(trace, place_of_cell(&batch->kept.low), false);
    NativeValue high = trace_memory(trace, place_of_cell(&batch->kept.high), false);
    NativeValue below = trace_compare(trace, x, IS_LESS, low);
    NativeValue beyond = trace_compare(trace, high, IS_AT_MOST, x);
    NativeValue has_left = trace_binary(trace, NATIVE_OR, below, beyond);

    NativeCall call = {batcher->kernels->one_table, batch};
    trace_add(trace, (NativeOp){.kind = NATIVE_CALL_IF, .count = 1, .operands = {has_left}, .call = call});
    return trace_blend(trace, has_left, result, trace_line_at(trace, &batch->kept.line, x));
}

static NativeValue call_alone(CallBatcher *batcher, NativeOp function, uint32_t kind) {
    if (kind >= FIRST_TABLE_KIND) return read_table_alone(batcher, &function, kind);

    function.call = (NativeCall){(uintptr_t)op_maths_function(kind), NULL};
    return trace_add(&batcher->trace, function);
}

static void close_batch(CallBatcher *batcher, uint32_t kind) {
    uintptr_t function = kind < FIRST_TABLE_KIND ? batcher->kernels->maths : batcher->kernels->tables;
    trace_add(&batcher->trace, (NativeOp){.kind = NATIVE_CALL, .call = {function, batcher->filling[kind]}});
    batcher->filling[kind] = NULL;
}

static NativeValue add_function(CallBatcher *batcher, NativeOp function) {
    uint32_t kind = kind_of(batcher, &function);
    CallBatch **batch = &batcher->filling[kind];

    if (*batch && (*batch)->count == BATCH_LANES) close_batch(batcher, kind);
    if (!*batch && batcher->calls_left[kind] >= SMALLEST_BATCH) *batch = open_batch(batcher, kind);
    batcher->calls_left[kind]--;

    return *batch ? call_in_batch(batcher, *batch, &function) : call_alone(batcher, function, kind);
}

static void add_stage(CallBatcher *batcher, const NativeValue *first, const NativeValue *end) {
    const NativeOp *ops = batcher->old->ops;
    for (const NativeValue *at = first; at < end; at++)
        if (ops[*at].kind == NATIVE_FUNCTION) batcher->calls_left[kind_of(batcher, &ops[*at])]++;

    for (const NativeValue *at = first; at < end; at++) {
        NativeOp op = ops[*at];
        for (uint32_t k = 0; k < op.count; k++) op.operands[k] = batcher->renamed[op.operands[k]];
        batcher->renamed[*at] = op.kind == NATIVE_FUNCTION ? add_function(batcher, op) : trace_add(&batcher->trace, op);
    }

    for (uint32_t kind = 0; kind < FUNCTION_KINDS; kind++)
        if (batcher->filling[kind]) close_batch(batcher, kind);
}

// `order` and `ends` have room for a number for each operation, and two more.
static void add_stages(CallBatcher *batcher, NativeValue *order, uint32_t *ends) {
    const Trace *old = batcher->old;
    uint32_t stage_count = find_stages_in_order(old, batcher->stages, order);
    hoist_operands(old, batcher->stages);
    sort_by_stage(batcher->stages, old->count, stage_count, ends, order);

    const NativeValue *first = order;
    for (uint32_t stage = 0; stage < stage_count; stage++) {
        add_stage(batcher, first, order + ends[stage]);
        first = order + ends[stage];
    }
}

static bool has_functions(const Trace *trace) {
    for (NativeValue at = 0; at < trace->count; at++)
        if (trace->ops[at].kind == NATIVE_FUNCTION) return true;
    return false;
}

void batch_functions(Trace *trace, const Program *program, const Task *task, const BatchKernels *kernels,
                     CallBatch **batches) {
    if (trace->out_of_memory || !has_functions(trace)) return;

    CallBatcher batcher = {.old = trace, .program = program, .task = task, .kernels = kernels, .batches = batches};
    size_t room = (size_t)trace->count + 2;
    uint32_t *numbers = calloc(4 * room, sizeof *numbers);

    if (numbers && trace_open(&batcher.trace, trace->count + trace->count / 8 + 1)) {
        batcher.stages = numbers;
        batcher.renamed = numbers + room;
        add_stages(&batcher, numbers + 2 * room, numbers + 3 * room);

        batcher.trace.carried = trace->carried;
        trace_free(trace);
        *trace = batcher.trace;
    } else {
        trace->out_of_memory = true;
    }
    free(numbers);
}
