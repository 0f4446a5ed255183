// The machines that execute machine code.
#include "runtime/engine/native.h"

// NOLINTBEGIN(performance-no-int-to-ptr)
static ScalarCode *scalar_code_of(const LaneRange *range) {
    return (ScalarCode *)range->native->phases->code;
}

static VectorCode *vector_code_of(const NativePhase *phase) {
    return (VectorCode *)phase->code;
}

static void *temporaries_of(const Worker *worker) {
    return (void *)worker->bases[BASE_WORKER];
}
// NOLINTEND(performance-no-int-to-ptr)

static char *scratch_of(const Worker *worker) {
    const Engine *engine = worker->run->engine;
    return engine->native->scratch + (size_t)(worker - engine->workers) * engine->native->scratch_bytes;
}

// ---- Scalar tasks, which are the first worker's alone

static void execute_once(const LaneRange *range, Worker *worker) {
    worker->bases[BASE_LANE] = 0;
    worker->task = range->task;
    scalar_code_of(range)(worker->run->engine->native->scratch);
}

static const LaneRange *execute_scalar(const LaneRange *range, Worker *worker) {
    do {
        execute_once(range, worker);
        range = lane_range_after(range, worker);
    } while (range->machine == execute_scalar && !worker->has_fault);
    return range;
}

// Leaves the run at the start of the last step that was taken, as the other machines do.
static const LaneRange *execute_repeating(const LaneRange *range, Worker *worker) {
    Run *run = worker->run;
    StepCounter *counter = &run->engine->native->counter;
    *counter = (StepCounter){(double)run->step, (double)(run->step + worker->repeats + 1)};
    worker->repeats = 0;

    execute_once(range, worker);
    engine_set_step(run, (uint64_t)counter->step - 1);
    return range + 1;
}

CODE_CONVENTION void native_report_fault(const BoundInstruction *call, Worker *worker) {
    Run *run = worker->run;
    StepCounter *counter = &run->engine->native->counter;

    engine_set_step(run, (uint64_t)counter->step);
    run->engine->kernels->call_scalar(call, worker);
    if (worker->has_fault) counter->end = 0;
}

// ---- Vector tasks

static const uint8_t *windows_from(const LaneRange *range, size_t lane) {
    const WindowTable *table = &range->native->windows;
    if (!table->count) return NULL;
    return table->records + (lane - range->task->rows.first) / WINDOW_CELLS * table->record_size;
}

// For a task that is one segment of code, which needs no memory between phases, and so takes all its lanes at once.
static const LaneRange *execute_code(const LaneRange *range, Worker *worker) {
    void *spills = scratch_of(worker);

    do {
        VectorCode *code = vector_code_of(range->native->phases);
        code(range->first * sizeof(double), range->end * sizeof(double), NULL, NULL, spills,
             windows_from(range, range->first));
        range = lane_range_after(range, worker);
    } while (range->machine == execute_code);
    return range;
}

static void execute_tile(const LaneRange *range, Worker *worker, size_t first, size_t end) {
    const Engine *engine = worker->run->engine;
    const NativeTask *task = range->native;
    const uint8_t *windows = windows_from(range, first);
    char *gathered = scratch_of(worker);
    char *spills = gathered + engine->native->gathered_bytes;
    size_t counted = (range->counted < end ? range->counted : end) - first;

    worker->bases[BASE_LANE] = first * sizeof(double);
    for (const NativePhase *phase = task->phases; phase < task->phases + task->phase_count; phase++) {
        switch (phase->kind) {
        case PHASE_GATHER:
            engine->kernels->gather(phase->instruction, range, worker, first, end - first, gathered + phase->offset);
            break;
        case PHASE_CODE:
            vector_code_of(phase)(first * sizeof(double), end * sizeof(double), temporaries_of(worker), gathered,
                                  spills, windows);
            break;
        case PHASE_CALL: engine->kernels->call(phase->instruction, worker, first, counted); break;
        }
    }
}

static const LaneRange *execute_tiles(const LaneRange *range, Worker *worker) {
    worker->task = range->task;

    for (size_t first = range->first; first < range->end; first += TILE)
        execute_tile(range, worker, first, range->end - first < TILE ? range->end : first + TILE);
    return lane_range_after(range, worker);
}

// ---- Tasks that go chunk by chunk

// A few columns of so many rows fill the second level of cache.
enum { MANY_LANES = 8 * SUM_CHUNK };

// Executes the chunk that starts at the lane `first`, and keeps its part of each of the task's sums.
static void execute_chunk(const LaneRange *range, const Kernels *kernels, double *spills, size_t first) {
    size_t end = range->end - first < SUM_CHUNK ? range->end : first + SUM_CHUNK;
    VectorCode *code = vector_code_of(range->native->phases);
    code(first * sizeof(double), end * sizeof(double), NULL, NULL, spills, windows_from(range, first));

    const TaskSums *sums = &range->native->sums;
    size_t chunk = (first - range->task->rows.first) / SUM_CHUNK;
    for (size_t i = 0; i < sums->count; i++)
        sums->items[i]->chunks[chunk] = kernels->fold_running_results(spills + i * RUNNING_RESULTS);
}

// execute_code for a task that has sums or many lanes. Many lanes are swept up and down by turns, so that each sweep
// starts with the rows that the one before has left in the cache. No row reads what its task stores in another.
static const LaneRange *execute_chunks(const LaneRange *range, Worker *worker) {
    const Kernels *kernels = worker->run->engine->kernels;
    double *spills = (double *)scratch_of(worker);

    do {
        uint32_t lanes = (uint32_t)(range->end - range->first);
        size_t chunks = sum_chunks(lanes);
        bool alternates = lanes >= MANY_LANES;
        if (alternates) worker->sweeps_down = !worker->sweeps_down;
        bool down = alternates && worker->sweeps_down;

        for (size_t i = 0; i < chunks; i++) {
            size_t chunk = down ? chunks - 1 - i : i;
            execute_chunk(range, kernels, spills, range->first + chunk * SUM_CHUNK);
        }

        // A thread has only a share of the chunks, which are joined once all have finished.
        if (lanes == range->task->rows.count) native_join_sums(&range->native->sums);
        range = lane_range_after(range, worker);
    } while (range->machine == execute_chunks);
    return range;
}

// ---- Lane ranges

static Machine *machine_for(const Run *run, const Task *task, const NativeTask *compiled) {
    if (task_is_scalar(run->program, task)) return compiled->repeats ? execute_repeating : execute_scalar;

    bool only_code = compiled->phase_count == 1 && compiled->phases->kind == PHASE_CODE;
    if (!only_code) return execute_tiles;
    return compiled->sums.count || compiled->lanes >= MANY_LANES ? execute_chunks : execute_code;
}

size_t native_lanes(const Run *run, const Task *task, const NativeTask *compiled, size_t first, size_t end) {
    size_t vector = vector_lanes(run);
    size_t lanes = end - first;
    bool may_idle = may_spill(run, task, end) && !compiled->sums.count;
    return may_idle ? (lanes + vector - 1) / vector * vector : lanes;
}

bool native_attach(const Run *run, const Task *task, LaneRange *range) {
    const NativeProgram *native = run->engine->native;
    const NativeTask *compiled = native ? &native->tasks[task->number] : NULL;
    if (!compiled || !compiled->phase_count) return false;

    // A thread's share, or a table that has grown, may leave another rest than the code has.
    size_t lanes = native_lanes(run, task, compiled, range->end, range->counted);
    if (lanes % CODE_STRIP != compiled->lanes % CODE_STRIP) lanes -= lanes % CODE_STRIP;
    assert(!compiled->sums.count || range->end + lanes == range->counted);
    if (!lanes) return false;

    range->native = compiled;
    range->machine = machine_for(run, task, compiled);
    range->first = range->end;
    range->end += lanes;
    return true;
}
