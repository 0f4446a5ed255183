// Decides when a run gets machine code, and compiles its tasks for its own addresses.
#include <stdlib.h>

#include "runtime/engine/native.h"
#include "runtime/platform/memory/aligned.h"

// A larger task would need gigabytes while it is compiled.
enum { MAX_NATIVE_INSTRUCTIONS = 1 << 22 };

typedef struct {
    TraceSource source; // first, so that its callbacks find the rest
    const Run *run;
    NativeProgram *native;
    NativeTask *compiled;
    Trace trace;
    OpUses *uses;
} TaskCompiler;

// ---- One task

static NativePlace locate(const TraceSource *source, Instruction instruction) {
    const TaskCompiler *compiler = (const TaskCompiler *)source;
    BoundOperand operand = bind_operand(compiler->run, source->task, instruction);

    if (operand.base == BASE_FIXED) return (NativePlace){PLACE_UNIFORM, operand.address};
    return (NativePlace){operand.base == BASE_LANE ? PLACE_LANES : PLACE_TEMPORARY, operand.address};
}

static BoundInstruction *bound_at(const TaskCompiler *compiler, uint32_t at) {
    return compiler->run->engine->code + compiler->source.task->code + at;
}

static NativeCall callee(const TraceSource *source, uint32_t at) {
    const TaskCompiler *compiler = (const TaskCompiler *)source;
    if (source->counter) return (NativeCall){(uintptr_t)native_report_fault, bound_at(compiler, at)};
    return (NativeCall){(uintptr_t)compiler->run->engine->kernels->call_scalar, bound_at(compiler, at)};
}

static void add_phase(const TaskCompiler *compiler, NativePhase phase) {
    compiler->compiled->phases[compiler->compiled->phase_count++] = phase;
}

// Adds the phases for the operations from `first` up to `end`.
static void compile_segment(const TaskCompiler *compiler, uint32_t first, uint32_t end) {
    bool has_code = false;
    for (const NativeOp *op = compiler->trace.ops + first; op < compiler->trace.ops + end; op++) {
        if (op->kind == NATIVE_STORE) has_code = true;
        if (op->kind == NATIVE_GATHER)
            add_phase(compiler,
                      (NativePhase){PHASE_GATHER, .instruction = bound_at(compiler, op->id), op->place.address});
    }
    if (!has_code) return;

    // Agents may come to have any number of rows.
    size_t lanes = compiler->compiled->lanes + (compiler->run->program->agents ? CODE_STRIP : 0);
    VectorSegment segment = {first, end, lanes, &compiler->compiled->windows, compiler->compiled->sums.count};
    uint32_t code = code_add_vector(compiler->native->unit, &compiler->trace, compiler->uses, segment);
    add_phase(compiler, (NativePhase){PHASE_CODE, .code = code});
}

static void compile_segments(const TaskCompiler *compiler) {
    const Trace *trace = &compiler->trace;
    uint32_t first = 0;

    for (uint32_t at = 0; at < trace->count; at++) {
        if (trace->ops[at].kind != NATIVE_CALL) continue;

        compile_segment(compiler, first, at);
        add_phase(compiler, (NativePhase){PHASE_CALL, .instruction = bound_at(compiler, trace->ops[at].id)});
        first = at + 1;
    }
    compile_segment(compiler, first, trace->count);
}

static size_t most_phases(const Trace *trace) {
    size_t phases = 1;
    for (const NativeOp *op = trace->ops; op < trace->ops + trace->count; op++)
        if (op->kind == NATIVE_CALL || op->kind == NATIVE_GATHER) phases += 2;
    return phases;
}

// False when memory runs out.
static bool compile_trace(TaskCompiler *compiler) {
    const Kernels *kernels = compiler->run->engine->kernels;
    const TraceSource *source = &compiler->source;
    NativeProgram *native = compiler->native;
    Trace *trace = &compiler->trace;
    bool scalar = task_is_scalar(source->program, source->task);

    BatchKernels batched = {(uintptr_t)kernels->maths_batch, (uintptr_t)kernels->table_batch,
                            (uintptr_t)kernels->one_table};
    if (scalar) batch_functions(trace, source->program, source->task, &batched, &native->batches);
    if (trace->out_of_memory) return false;

    compiler->uses = find_uses(trace);
    compiler->compiled->phases = malloc((scalar ? 1 : most_phases(trace)) * sizeof(NativePhase));
    if (!compiler->uses || !compiler->compiled->phases) return false;

    if (trace->gathered_bytes > native->gathered_bytes) native->gathered_bytes = trace->gathered_bytes;
    if (scalar) {
        add_phase(compiler, (NativePhase){PHASE_CODE, .code = code_add_scalar(native->unit, trace, compiler->uses)});
    } else {
        compile_segments(compiler);
    }
    return true;
}

// Whether the task is all of Euler's step, and needs nothing of the engine from one step to the next.
static bool repeats(const Program *program, const Task *task) {
    const EntryCode *step = &program->entries[ENTRY_STEP];
    if (step->tasks.count != 1 || task != step->tasks.items || !task_is_scalar(program, task)) return false;

    bool plain = !method_has_stages(program->clock.method) && !program->agents && !program->observes_each_step;
    return plain && task_can_repeat(program, task);
}

// False when memory runs out.
static bool compile_task(const Run *run, EntryPoint entry, const Task *task, NativeProgram *native) {
    static const SumTable no_sums = {0};
    const Program *program = run->program;
    const SumTable *sums = entry >= ENTRY_STEP ? &native->sums : &no_sums;
    size_t first = task->wide ? task->rows.first : 0;

    NativeTask *compiled = &native->tasks[task->number];
    compiled->sums = sums_of_task(sums, program, task);
    compiled->lanes = native_lanes(run, task, compiled, first, first + task_lanes(program, task));
    compiled->repeats = repeats(program, task);

    TraceSource source = {
        .program = program,
        .task = task,
        .windows = &compiled->windows,
        .sums = sums,
        .own_sums = &compiled->sums,
        .counter = compiled->repeats ? &native->counter : NULL,
        .locate = locate,
        .callee = callee,
    };
    TaskCompiler compiler = {.source = source, .run = run, .native = native, .compiled = compiled};
    compiler.trace = trace_task(&compiler.source);
    bool done = compile_trace(&compiler);

    free(compiler.uses);
    trace_free(&compiler.trace);
    return done;
}

// ---- A run

// Whether the run calls the entry point at every step, or often enough to count.
static bool is_hot(const Run *run, EntryPoint entry) {
    if (run->engine->host.code == CODE_NATIVE) return true;
    if (entry == ENTRY_OBSERVE) return run->program->observes_each_step;
    return entry >= ENTRY_STEP;
}

// Listed rows spend their time in gathers and scatters, which the interpreter does as well.
bool native_compiles(const Run *run, EntryPoint entry, const Task *task) {
    return is_hot(run, entry) && !task->rows.list && task->size <= MAX_NATIVE_INSTRUCTIONS;
}

static void find_windows(const Run *run, NativeProgram *native) {
    const Program *program = run->program;
    if (program->agents || !code_has_windows(vector_lanes(run), run->engine->block_size)) return;

    for (int entry = 0; entry < ENTRY_POINTS; entry++)
        VEC_EACH (task, &program->entries[entry].tasks)
            if (task->wide && native_compiles(run, entry, task))
                native->tasks[task->number].windows = windows_of_task(program, task);
}

// What machine code would mean for a run's tasks.
typedef struct {
    size_t instructions;
    double cost;
    double saving; // in each step
} CodeEstimate;

static CodeEstimate estimate(const Run *run) {
    const Program *program = run->program;
    CodeEstimate total = {.cost = code_costs.unit};

    for (int entry = 0; entry < ENTRY_POINTS; entry++)
        VEC_EACH (task, &program->entries[entry].tasks) {
            if (!native_compiles(run, entry, task)) continue;

            total.instructions += task->size;
            if (task_is_scalar(program, task)) {
                total.cost += task->size * code_costs.scalar_instruction;
                total.saving += task->size * code_costs.scalar_saving;
            } else {
                total.cost += task->size * code_costs.vector_instruction;
                total.saving += task->size * code_costs.lane_saving * (double)(task_lanes(program, task) + CODE_STRIP);
            }
        }
    return total;
}

static void link_phases(const Program *program, const NativeProgram *native) {
    for (const NativeTask *task = native->tasks; task < native->tasks + program->task_count; task++)
        for (size_t i = 0; i < task->phase_count; i++) {
            NativePhase *phase = &task->phases[i];
            if (phase->kind == PHASE_CODE) phase->code = code_function(native->unit, (uint32_t)phase->code);
        }
}

static bool allocate_scratch(const Run *run, NativeProgram *native) {
    enum { LINE = 64 };
    size_t spill_bytes = (code_spill_bytes(native->unit) + LINE) / LINE * LINE;

    native->scratch_bytes = native->gathered_bytes + spill_bytes;
    native->scratch = aligned_memory_new(LINE, native->scratch_bytes * run->engine->host.threads);
    return native->scratch != NULL;
}

static bool compile_program(const Run *run, NativeProgram *native) {
    const Program *program = run->program;
    CodeOptions options = {vector_lanes(run), estimate(run).instructions, run->engine->workers, {run->engine, native}};

    native->tasks = calloc(program->task_count + 1, sizeof *native->tasks);
    native->unit = code_open(&options);
    if (!native->tasks || !native->unit) return false;

    find_windows(run, native);
    if (!native_find_sums(run, native)) return false;

    for (int entry = 0; entry < ENTRY_POINTS; entry++)
        VEC_EACH (task, &program->entries[entry].tasks)
            if (native_compiles(run, entry, task) && !compile_task(run, entry, task, native)) return false;
    if (!allocate_scratch(run, native) || !code_finish(native->unit)) return false;

    link_phases(program, native);
    return true;
}

void native_free(Run *run) {
    NativeProgram *native = run->engine->native;
    if (!native) return;

    for (uint32_t i = 0; native->tasks && i < run->program->task_count; i++) {
        free(native->tasks[i].phases);
        free(native->tasks[i].windows.records);
    }
    while (native->batches) {
        CallBatch *batch = native->batches;
        native->batches = batch->next;
        aligned_memory_free(batch);
    }

    sums_free(&native->sums);
    free(native->tasks);
    aligned_memory_free(native->scratch);
    code_close(native->unit);
    free(native);
    run->engine->native = NULL;
}

void native_recompile(Run *run) {
    Engine *engine = run->engine;
    if (!engine->wants_native) return;

    native_free(run);
    engine->native = calloc(1, sizeof *engine->native);
    if (engine->native && !compile_program(run, engine->native)) native_free(run);
}

// The steps after which machine code has repaid its compiling.
static double steps_to_repay(const Run *run) {
    if (run->engine->host.code == CODE_NATIVE) return 0;

    CodeEstimate code = estimate(run);
    return code.saving > 0 ? code.cost / code.saving : INFINITY;
}

void native_consider(Run *run, double steps) {
    Engine *engine = run->engine;
    if (engine->wants_native || engine->host.code == CODE_INTERPRETED || !code_is_available(vector_lanes(run))) return;

    if (!engine->steps_counted) engine->steps_to_repay = steps_to_repay(run);
    engine->steps_counted += steps;
    if (engine->steps_counted < engine->steps_to_repay) return;

    engine->wants_native = true;
    native_recompile(run);
    engine_plan(run);
}
