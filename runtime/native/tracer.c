// Executes the bytecode symbolically: the accumulator, the spare registers, the temporaries and the cells hold the
// trace's values. A temporary is really stored only if a call reads it, or vector code after a call does.
#include "runtime/native/tracer.h"

#include <stdlib.h>

#include "runtime/base/map.h"
#include "runtime/native/formulas.h"

// What is in a temporary or a cell. The value is only good in its own segment; those count from 1.
typedef struct {
    uint32_t segment;
    NativeValue value;
} SegmentValue;

typedef struct {
    SegmentValue held;
    NativeValue store; // that would put it in memory, or NONE if it is there
} TracedTemporary;

typedef struct {
    NativePlace place; // its address is 0 in an empty slot
    SegmentValue held;
} TracedCell;

typedef struct {
    const TraceSource *source;
    const Instruction *code;
    bool scalar;
    Trace trace;

    uint32_t segment;
    size_t gathered_bytes;
    NativeValue accumulator;
    NativeValue spares[SPARE_REGISTERS];
    TracedTemporary *temporaries;
    TracedCell *cells; // a hash table, with room for every instruction's operand
    size_t cell_mask;
} TaskTracer;

// ---- Operands

static bool same_place(NativePlace a, NativePlace b) {
    return a.kind == b.kind && a.address == b.address;
}

// Returns the cell's slot, which is new if the task has not touched it.
static TracedCell *cell_at(const TaskTracer *tracer, NativePlace place) {
    size_t slot = hash_mix(place.address, 0) & tracer->cell_mask;
    while (tracer->cells[slot].place.address && !same_place(tracer->cells[slot].place, place))
        slot = (slot + 1) & tracer->cell_mask;

    tracer->cells[slot].place = place;
    return &tracer->cells[slot];
}

static NativePlace locate(const TaskTracer *tracer, Instruction instruction) {
    return tracer->source->locate(tracer->source, instruction);
}

static SegmentValue in_this_segment(const TaskTracer *tracer, NativeValue value) {
    return (SegmentValue){tracer->segment, value};
}

static void need_in_memory(TaskTracer *tracer, TracedTemporary *temporary) {
    if (temporary->store == NONE) return;

    NativeOp *store = &tracer->trace.ops[temporary->store];
    store->kind = NATIVE_STORE;
    store->count = 1;
    temporary->store = NONE;
}

static NativeValue read_temporary(TaskTracer *tracer, Instruction instruction) {
    TracedTemporary *temporary = &tracer->temporaries[instruction.id];

    if (temporary->held.segment != tracer->segment) {
        need_in_memory(tracer, temporary);
        temporary->held = in_this_segment(tracer, trace_memory(&tracer->trace, locate(tracer, instruction), false));
    }
    return temporary->held.value;
}

static NativeValue read_cell(TaskTracer *tracer, NativePlace place) {
    TracedCell *cell = cell_at(tracer, place);

    if (cell->held.segment != tracer->segment) {
        bool untouched = !cell->held.segment;
        cell->held = in_this_segment(tracer, trace_memory(&tracer->trace, place, untouched));
    }
    return cell->held.value;
}

static NativeValue read_operand(TaskTracer *tracer, Instruction instruction) {
    const double *constants = tracer->source->program->constants.items;

    if (instruction.space == IN_REGISTER) return tracer->spares[instruction.id];
    if (instruction.space == IN_CONSTANT) return trace_number(&tracer->trace, constants[instruction.id]);
    if (instruction.space == IN_TEMPORARY) return read_temporary(tracer, instruction);
    return read_cell(tracer, locate(tracer, instruction));
}

// The store does nothing until need_in_memory revives it.
static void write_temporary(TaskTracer *tracer, Instruction target, NativeValue value) {
    NativeOp store = {.kind = NATIVE_NOTHING, .operands = {value}, .place = locate(tracer, target)};
    tracer->temporaries[target.id] =
        (TracedTemporary){in_this_segment(tracer, value), trace_add(&tracer->trace, store)};
}

// A task stores each cell once.
static void write_cell(TaskTracer *tracer, Instruction target, NativeValue value) {
    NativePlace place = locate(tracer, target);
    trace_store(&tracer->trace, place, value, true);
    cell_at(tracer, place)->held = in_this_segment(tracer, value);

    const TaskSums *sums = tracer->source->own_sums;
    for (uint32_t i = 0; i < sums->count; i++)
        if (sums->items[i]->column == target.id)
            trace_add(&tracer->trace, (NativeOp){.kind = NATIVE_SUM, .count = 1, .operands = {value}, .id = i});
}

// A value that is kept must not change with the memory or the carried value that it was read from.
static NativeValue settle(TaskTracer *tracer, NativeValue value) {
    NativeOpKind kind = tracer->trace.ops[value].kind;
    return kind == NATIVE_MEMORY || kind == NATIVE_CARRIED ? trace_unary(&tracer->trace, NATIVE_COPY, value) : value;
}

// ---- Calls

typedef enum { AS_FORMULA, AS_FUNCTION, AS_ASSERTION, AS_CALL } CallForm;

// What becomes of an I_CALL.
static CallForm form_of_call(const Program *program, const Instruction *call, bool scalar) {
    const Intrinsic *intrinsic = &program->intrinsics.items[call->id];
    bool applies = intrinsic->kind == INTRINSIC_APPLY;

    if (applies && has_formula(intrinsic->op)) return AS_FORMULA;
    if (!scalar) return AS_CALL;

    bool reads_known_table =
        intrinsic->kind == INTRINSIC_LOOKUP && call->count == 2 && call[CALL_ARGUMENTS].space == IN_CONSTANT;
    if (reads_known_table || (applies && op_is_maths(intrinsic->op))) return AS_FUNCTION;
    return intrinsic->kind == INTRINSIC_ASSERT ? AS_ASSERTION : AS_CALL;
}

static void trace_inline_call(TaskTracer *tracer, const Instruction *call, Op op) {
    NativeValue arguments[MAX_OP_ARGUMENTS];
    for (uint32_t k = 0; k < call->count; k++) arguments[k] = read_operand(tracer, call[CALL_ARGUMENTS + k]);

    write_temporary(tracer, call[CALL_DESTINATION], trace_formula(&tracer->trace, op, arguments));
}

// A table's first argument is its number, which batch_functions finds by itself.
static void trace_function(TaskTracer *tracer, uint32_t at, bool reads_table) {
    const Instruction *call = &tracer->code[at];
    NativeOp function = {.kind = NATIVE_FUNCTION, .id = at};

    for (uint32_t k = reads_table ? 1 : 0; k < call->count; k++)
        function.operands[function.count++] = read_operand(tracer, call[CALL_ARGUMENTS + k]);
    write_temporary(tracer, call[CALL_DESTINATION], trace_add(&tracer->trace, function));
}

// Adds a call that finds its arguments in memory.
static void add_call(TaskTracer *tracer, uint32_t at, NativeOp op) {
    const Instruction *call = &tracer->code[at];
    for (const Instruction *argument = call + CALL_ARGUMENTS; argument < call + CALL_ARGUMENTS + call->count;
         argument++)
        if (argument->space == IN_TEMPORARY) need_in_memory(tracer, &tracer->temporaries[argument->id]);

    op.id = at;
    if (tracer->scalar) op.call = tracer->source->callee(tracer->source, at);
    trace_add(&tracer->trace, op);
    tracer->temporaries[call[CALL_DESTINATION].id] = (TracedTemporary){.store = NONE};

    // Scalar code keeps its values through a call.
    if (tracer->scalar) return;
    tracer->segment++;
    tracer->gathered_bytes = 0;
}

static void trace_assertion(TaskTracer *tracer, uint32_t at) {
    NativeValue fails = trace_is_true(&tracer->trace, read_operand(tracer, tracer->code[at + CALL_ARGUMENTS]));
    add_call(tracer, at, (NativeOp){.kind = NATIVE_CALL_IF, .count = 1, .operands = {fails}});
}

static void trace_call(TaskTracer *tracer, uint32_t at) {
    const Program *program = tracer->source->program;
    const Instruction *call = &tracer->code[at];
    const Intrinsic *intrinsic = &program->intrinsics.items[call->id];

    const FusedSum *sum = tracer->scalar ? sum_of_call(tracer->source->sums, program, call) : NULL;
    if (sum) {
        write_temporary(tracer, call[CALL_DESTINATION], read_cell(tracer, place_of_cell(&sum->value)));
        return;
    }

    switch (form_of_call(program, call, tracer->scalar)) {
    case AS_FORMULA: trace_inline_call(tracer, call, intrinsic->op); break;
    case AS_FUNCTION: trace_function(tracer, at, intrinsic->kind == INTRINSIC_LOOKUP); break;
    case AS_ASSERTION: trace_assertion(tracer, at); break;
    case AS_CALL: add_call(tracer, at, (NativeOp){.kind = NATIVE_CALL}); break;
    }
}

bool task_is_one_segment(const Program *program, const Task *task, const WindowTable *windows) {
    const Instruction *code = program->code.items + task->code;

    for (const Instruction *at = code; at < code + task->size; at++) {
        if (at->opcode == I_CALL && form_of_call(program, at, false) == AS_CALL) return false;
        if (at->opcode == I_GATHER && window_of_relation(windows, at->row) == NONE) return false;
    }
    return true;
}

// ---- Other instructions

static void trace_assignment(TaskTracer *tracer, Instruction target) {
    NativeValue value = settle(tracer, tracer->accumulator);
    tracer->accumulator = value;

    if (target.space == IN_REGISTER) {
        tracer->spares[target.id] = value;
    } else if (target.space == IN_TEMPORARY) {
        write_temporary(tracer, target, value);
    } else {
        write_cell(tracer, target, value);
    }
}

static void trace_select(TaskTracer *tracer, const Instruction *select) {
    NativeValue yes = read_operand(tracer, select[0]);
    NativeValue no = read_operand(tracer, select[1]);
    NativeValue mask = trace_is_true(&tracer->trace, tracer->accumulator);
    tracer->accumulator = trace_blend(&tracer->trace, mask, yes, no);
}

static void trace_accumulate(TaskTracer *tracer, const Instruction *accumulate) {
    Trace *trace = &tracer->trace;
    double factor = tracer->source->program->constants.items[accumulate[1].id];

    NativeValue increment = tracer->accumulator;
    if (factor != 1) increment = trace_binary(trace, NATIVE_MULTIPLY, increment, trace_number(trace, factor));

    NativeValue so_far = read_cell(tracer, locate(tracer, accumulate[0]));
    write_cell(tracer, accumulate[0], trace_binary(trace, NATIVE_ADD, so_far, increment));
}

// A gather never reads what its own task stores for the same strip, so it can go before the segment.
static void trace_gather(TaskTracer *tracer, uint32_t at) {
    Trace *trace = &tracer->trace;
    uint32_t window = window_of_relation(tracer->source->windows, tracer->code[at].row);
    if (window != NONE) {
        NativePlace column = {PLACE_UNIFORM, locate(tracer, tracer->code[at]).address};
        tracer->accumulator = trace_add(trace, (NativeOp){.kind = NATIVE_WINDOW, .id = window, .place = column});
        return;
    }

    NativePlace place = {PLACE_GATHERED, tracer->gathered_bytes};
    tracer->gathered_bytes += TILE * sizeof(double);
    if (tracer->gathered_bytes > trace->gathered_bytes) trace->gathered_bytes = tracer->gathered_bytes;

    trace_add(trace, (NativeOp){.kind = NATIVE_GATHER, .id = at, .place = place});
    tracer->accumulator = trace_memory(trace, place, true);
}

static void trace_combine(TaskTracer *tracer, Instruction instruction) {
    Op op = (instruction.opcode - I_COMBINE) / 2;
    bool reversed = (instruction.opcode - I_COMBINE) % 2;
    NativeValue operand = read_operand(tracer, instruction);

    NativeValue a = reversed ? operand : tracer->accumulator;
    NativeValue b = reversed ? tracer->accumulator : operand;
    tracer->accumulator = trace_combination(&tracer->trace, op, a, b);
}

static void trace_instructions(TaskTracer *tracer) {
    for (uint32_t at = 0; at < tracer->source->task->size; at++) {
        const Instruction *instruction = &tracer->code[at];

        switch (instruction->opcode < I_COMBINE ? (Opcode)instruction->opcode : I_COMBINE) {
        case I_LOAD: tracer->accumulator = read_operand(tracer, *instruction); break;
        case I_STORE: trace_assignment(tracer, *instruction); break;
        case I_SELECT: trace_select(tracer, instruction); break;
        case I_ACCUMULATE: trace_accumulate(tracer, instruction); break;
        case I_GATHER: trace_gather(tracer, at); break;
        case I_CALL: trace_call(tracer, at); break;
        case I_COMBINE: trace_combine(tracer, *instruction); break;
        case I_SCATTER: UNREACHABLE();
        case I_OPERAND:
        case I_END: break;
        }
    }
}

// ---- Steps that repeat

bool task_can_repeat(const Program *program, const Task *task) {
    const Instruction *code = program->code.items + task->code;

    for (const Instruction *at = code; at < code + task->size; at++)
        if (at->opcode == I_CALL && form_of_call(program, at, true) == AS_CALL) return false;
    return true;
}

// Lists the cells that the task stores. Returns 0 if there are too many to keep in registers.
static uint32_t find_stored_cells(const TaskTracer *tracer, NativePlace *cells) {
    uint32_t count = 0;

    for (const Instruction *at = tracer->code; at < tracer->code + tracer->source->task->size; at++) {
        bool stores = at->opcode == I_STORE || at->opcode == I_ACCUMULATE;
        if (!stores || at->space != IN_CELL) continue;

        if (count == MAX_CARRIED) return 0;
        cells[count++] = locate(tracer, *at);
    }
    return count;
}

// A small model's step is one chain of latencies, of which the way through memory would be a third.
static void trace_repeating(TaskTracer *tracer) {
    Trace *trace = &tracer->trace;
    StepCounter *counter = tracer->source->counter;

    NativePlace cells[MAX_CARRIED] = {0};
    trace->carried = find_stored_cells(tracer, cells);
    for (uint32_t i = 0; i < trace->carried; i++) {
        NativeValue carried = trace_add(trace, (NativeOp){.kind = NATIVE_CARRIED, .id = i, .place = cells[i]});
        cell_at(tracer, cells[i])->held = in_this_segment(tracer, carried);
    }

    NativeValue step = trace_memory(trace, place_of_cell(&counter->step), true);
    NativeValue time = trace_time(trace, &tracer->source->program->clock, step);
    for (ClockValue which = CLOCK_TIME; which <= CLOCK_STEP_TIME; which++)
        cell_at(tracer, locate(tracer, (Instruction){.space = IN_CLOCK, .id = which}))->held =
            in_this_segment(tracer, time);

    trace_instructions(tracer);

    // A fault moves the end.
    NativeValue next = trace_binary(trace, NATIVE_ADD, step, trace_number(trace, 1));
    trace_store(trace, place_of_cell(&counter->step), next, true);
    NativeValue goes_on = trace_compare(trace, next, IS_LESS, trace_memory(trace, place_of_cell(&counter->end), false));

    for (uint32_t i = 0; i < trace->carried; i++)
        trace_add(trace,
                  (NativeOp){.kind = NATIVE_CARRY, .count = 1, .operands = {read_cell(tracer, cells[i])}, .id = i});
    trace_unary(trace, NATIVE_REPEAT_IF, goes_on);
}

Trace trace_task(const TraceSource *source) {
    const Task *task = source->task;
    TaskTracer tracer = {
        .source = source,
        .code = source->program->code.items + task->code,
        .scalar = task_is_scalar(source->program, task),
        .segment = 1,
    };

    // Repeating adds the clock's cells.
    size_t slots = 1;
    while (slots <= (size_t)task->size + CLOCK_VALUES) slots *= 2;
    tracer.cell_mask = slots - 1;
    tracer.cells = calloc(slots, sizeof *tracer.cells);
    tracer.temporaries = calloc(task->temporaries + 1, sizeof *tracer.temporaries);

    if (!tracer.cells || !tracer.temporaries || !trace_open(&tracer.trace, 2 * task->size)) {
        tracer.trace.out_of_memory = true;
    } else if (source->counter) {
        trace_repeating(&tracer);
    } else {
        trace_instructions(&tracer);
    }

    free(tracer.temporaries);
    free(tracer.cells);
    return tracer.trace;
}
