// Picks the kernels for the processor, and divides tasks among their machines and the host's threads.
#include "runtime/engine/agent_hooks.h"
#include "runtime/engine/native.h"

VectorSet vectors_available(VectorSet widest) {
#ifdef __x86_64__
    bool avx512 =
        __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    if (widest >= VECTORS_AVX512 && avx512) return VECTORS_AVX512;
    if (widest >= VECTORS_AVX2 && __builtin_cpu_supports("avx2")) return VECTORS_AVX2;
#endif
    (void)widest;
    return VECTORS_BASELINE;
}

const char *vectors_name(VectorSet vectors) {
    switch (vectors) {
    case VECTORS_BASELINE: return "baseline";
    case VECTORS_AVX2: return "avx2";
    case VECTORS_AVX512: return "avx512";
    case VECTORS_BEST: return "best";
    }
    UNREACHABLE();
}

const Kernels *kernels_for(VectorSet widest) {
#ifdef __x86_64__
    VectorSet vectors = vectors_available(widest);
    if (vectors == VECTORS_AVX512) return &kernels_avx512;
    if (vectors == VECTORS_AVX2) return &kernels_avx2;
#endif
    (void)widest;
    return &kernels_baseline;
}

// How many idle lanes to add to `count`, so that one machine does all that is left after the whole strips. They cost
// less than going through the code again for a narrower machine. Every width is a power of two.
static size_t idle_lanes(const Kernels *kernels, size_t count) {
    size_t strip = kernels->widths[WIDTH_STRIP].lanes;
    size_t rest = count % strip;

    size_t width = kernels->widths[WIDTH_VECTOR].lanes;
    if (rest > strip / 4) width = strip;
    return -rest & (width - 1);
}

// Gives any machine code the lanes that it takes, and each of the interpreter's machines, from the widest down, as many
// whole strips as are left. `from` and `to` count within a wide task's rows. Writes the lane ranges at `out`, and
// returns the end of their list.
static LaneRange *divide(const Run *run, const Task *task, size_t from, size_t to, LaneRange *out) {
    const Kernels *kernels = run->engine->kernels;

    // In a range of rows, a lane's number is its row.
    size_t offset = task->wide && !task->rows.list ? task->rows.first : 0;
    size_t end = offset + to;
    LaneRange range = {.code = run->engine->code + task->code, .task = task, .end = offset + from, .counted = end};

    if (native_attach(run, task, &range)) *out++ = range;
    if (range.end < end && may_spill(run, task, end)) end += idle_lanes(kernels, end - range.end);

    for (MachineWidth width = 0; width < WIDTHS && range.end < end; width++) {
        range.first = range.end;
        range.end += (end - range.first) & -kernels->widths[width].lanes;
        range.machine = task_is_scalar(run->program, task) ? kernels->single : kernels->widths[width].machine;
        if (range.end > range.first) *out++ = range;
    }

    out->machine = NULL;
    return out;
}

static void execute_lanes(Worker *worker, const Task *task, size_t from, size_t to) {
    LaneRange lane_ranges[MOST_LANE_RANGES + 1];
    divide(worker->run, task, from, to, lane_ranges);

    const LaneRange *range = lane_ranges;
    while (range->machine) range = range->machine(range, worker);
}

typedef struct {
    Engine *engine;
    const Task *task;
} TaskJob;

// Each thread always gets the same whole tiles, or chunks of a sum, which then stay in its cache.
static void execute_share(void *argument, uint32_t thread) {
    const TaskJob *job = argument;
    Worker *worker = &job->engine->workers[thread];
    size_t rows = job->task->rows.count;
    size_t unit = native_sums_of(worker->run, job->task)->count ? SUM_CHUNK : TILE;
    size_t units = (rows + unit - 1) / unit;
    size_t threads = job->engine->host.threads;

    size_t from = units * thread / threads * unit;
    size_t to = units * (thread + 1) / threads * unit;
    execute_lanes(worker, job->task, from, to < rows ? to : rows);
}

// Whether the task is large enough for threads to share.
static bool is_shared(const Engine *engine, const Task *task) {
    uint32_t threads = engine->host.threads;
    if (!task->wide || threads <= 1) return false;

    size_t work = (size_t)task->rows.count * task->size;
    return work >= PARALLEL_WORK && task->rows.count >= 2 * TILE * threads;
}

bool engine_may_divide_in_chunks(const Engine *engine, const Task *task) {
    enum { LEAST_CHUNKS = 8 }; // for each thread
    return !is_shared(engine, task) || sum_chunks(task->rows.count) >= LEAST_CHUNKS * engine->host.threads;
}

// Leaves the fault of the first row, if there is any, with the first worker.
static void execute_shared(Engine *engine, const Task *task) {
    engine->host.parallel_for(engine->host.context, execute_share, &(TaskJob){engine, task});

    Worker *first = engine->workers;
    native_join_sums(native_sums_of(first->run, task));

    for (uint32_t thread = 1; thread < engine->host.threads; thread++) {
        Worker *worker = &engine->workers[thread];
        if (!worker->has_fault) continue;

        if (worker->faults->order < first->faults->order) *first->faults = *worker->faults;
        first->has_fault = true;
        worker->has_fault = false;
        worker->faults->order = UINT64_MAX;
    }
}

void engine_fail_lanes(Run *run) {
    Worker *worker = run->engine->workers;
    worker->has_fault = false;
    worker->repeats = 0;

    for (uint32_t lane = 0; lane < run->program->lanes; lane++) {
        LaneFault *kept = &worker->faults[lane];
        if (kept->order == UINT64_MAX) continue;

        bool deferred = substeps_defer_fault(run, lane, &kept->fault);
        if (!deferred) engine_stop_lane(run, lane, LANE_FAILED, &kept->fault);
        kept->order = UINT64_MAX;
    }
}

void engine_execute_task(Run *run, const Task *task) {
    if (is_shared(run->engine, task)) {
        execute_shared(run->engine, task);
    } else {
        execute_lanes(run->engine->workers, task, 0, task_lanes(run->program, task));
    }
    if (run->engine->workers->has_fault) engine_fail_lanes(run);
}

// Stands in for the machine of a task that threads share, or whose table may grow.
static const LaneRange *divide_afresh(const LaneRange *range, Worker *worker) {
    Run *run = worker->run;
    engine_execute_task(run, range->task);
    if (run->population) agent_hooks_of(run)->extend(run, range->task);
    return range + 1;
}

void engine_plan(Run *run) {
    for (int entry = 0; entry < ENTRY_POINTS; entry++) {
        LaneRange *next = run->engine->lane_ranges[entry];
        VEC_EACH (task, &run->program->entries[entry].tasks) {
            if (run->program->agents || is_shared(run->engine, task)) {
                run->engine->divides_afresh = true;
                *next++ = (LaneRange){.machine = divide_afresh, .task = task};
            } else {
                next = divide(run, task, 0, task_lanes(run->program, task), next);
            }
        }
        next->machine = NULL;
    }
}
