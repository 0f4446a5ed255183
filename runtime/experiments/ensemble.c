// Threads claim tiles of runs from a counter, so that one which is slow or busy writing holds nobody up.
#include "runtime/experiments/ensemble.h"

#include <assert.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum {
    FEWEST_BATCHED = 4, // fewer runs go faster one by one than in a tile
    LINE_PADDING = 8,   // keeps a table's lines from falling on the same cache sets
};

// The Runs that each thread keeps.
enum { RUN_ALONE, RUN_BATCHED, RUNS_PER_THREAD };

typedef struct {
    Ensemble *ensemble;
    const Batch *batch;
    size_t start, end;      // this process's places
    size_t width;           // how many go in a tile
    _Atomic size_t next;    // the first that no thread has claimed
    _Atomic bool stopped;   // by the watch, or for lack of memory
    _Atomic bool exhausted; // memory ran out
} BatchJob;

// The runs in the lanes of one Run.
typedef struct {
    const Ensemble *ensemble;
    Run *run;
    const Batch *batch;
    size_t place; // of the first, in the batch
    size_t count;
} Tile;

void batch_allocate(Arena *arena, Batch *batch) {
    batch->stride = batch->runs;
    if (batch->runs % TILE == 0) batch->stride += LINE_PADDING;
    batch->table = arena_alloc_dense(arena, batch_lines(batch), batch->stride * sizeof(double));
}

// Gives each lane its run's inputs, and copies them to the batch if that wants them.
static void feed_inputs(const Tile *tile) {
    const Ensemble *ensemble = tile->ensemble;
    const Batch *batch = tile->batch;
    for (size_t input = 0; input < ensemble->plan->inputs.count; input++) {
        CellRef cell_ref = ensemble->inputs[input];
        double *cells = run_cell(tile->run, cell_ref.variable, cell_ref.row, 0);
        plan_values(ensemble->plan, input, batch->first_run + tile->place, tile->count, cells);

        // Idle lanes repeat a real run, so that they cannot wander into a slow or endless case of their own.
        for (size_t lane = tile->count; lane < tile->run->program->lanes; lane++) cells[lane] = cells[0];
        if (batch->inputs) memcpy(batch_input(batch, input) + tile->place, cells, tile->count * sizeof *cells);
    }
}

// Gives each lane the number that keys its draws: as plan_number would, without a division for each.
static void number_lanes(const Tile *tile) {
    const ExperimentPlan *plan = tile->ensemble->plan;
    uint64_t first = plan_number(plan, 0);
    uint64_t last = plan->design.runs;
    uint64_t number = plan_number(plan, tile->batch->first_run + tile->place);
    for (size_t lane = 0; lane < tile->count; lane++) {
        tile->run->lanes[lane].number = number;
        number = number < last ? number + 1 : first;
    }
}

// Stores what some lanes now hold at the ensemble's steps from `from` up to `to`, as far as the batch has those.
static void store(const Tile *tile, size_t lane, size_t lanes, size_t from, size_t to) {
    const Batch *batch = tile->batch;
    if (from < batch->first_step) from = batch->first_step;
    if (to > batch->first_step + batch->steps) to = batch->first_step + batch->steps;

    for (size_t step = from; step < to; step++) {
        for (size_t output = 0; output < batch->outputs; output++) {
            CellRef cell_ref = tile->ensemble->outputs[batch->first_output + output];
            double *places = batch_output(batch, step - batch->first_step, output) + tile->place + lane;

            // Only a rebuilt model lacks an output, and that has one lane.
            if (cell_ref.variable == NONE) {
                *places = NAN;
                continue;
            }

            const double *cells = run_cell(tile->run, cell_ref.variable, cell_ref.row, lane);
            if (column_lanes(tile->run->program, cell_ref.variable) == 1) {
                for (size_t i = 0; i < lanes; i++) places[i] = *cells;
            } else {
                memcpy(places, cells, lanes * sizeof(double));
            }
        }
    }
}

static bool fare_alike(const Lane *a, const Lane *b) {
    return a->status == b->status && a->step == b->step;
}

// Stores the row that the run has stopped on, at the ensemble's steps from `from` up to `to`; and for a lane that ends
// here, at all the later ones too. Neighbouring lanes that fare alike go together.
static void record(const Tile *tile, size_t from, size_t to) {
    const Lane *lanes = tile->run->lanes;
    size_t lane = 0;
    while (lane < tile->count) {
        size_t end = lane + 1;
        while (end < tile->count && fare_alike(&lanes[lane], &lanes[end])) end++;

        if (run_has_row(tile->run, lane))
            store(tile, lane, end - lane, from, lanes[lane].status == LANE_ENDED ? SIZE_MAX : to);
        lane = end;
    }
}

// Notes how a run ended. One that failed loses all its outputs.
static void mark(const Batch *batch, size_t place, RunOutcome outcome, double end_time) {
    batch->table[place] = outcome;
    if (batch->end_times) batch->end_times[place] = end_time;
    if (!batch_failed(batch, place)) return;

    for (size_t cell = 0; cell < batch->steps * batch->outputs; cell++) batch_output(batch, 0, cell)[place] = NAN;
}

static void mark_lane(const Tile *tile, size_t index) {
    const Lane *lane = &tile->run->lanes[index];
    size_t place = tile->place + index;
    switch (lane->status) {
    case LANE_RUNNING: mark(tile->batch, place, OUTCOME_SOUND, INFINITY); break;
    case LANE_ENDED:
        mark(tile->batch, place, lane->unfinished ? OUTCOME_UNFINISHED : OUTCOME_SOUND, lane->fault.time);
        break;
    case LANE_FAILED:
        mark(tile->batch, place, lane->fault.kind == FAULT_NEVER_UNTIL ? OUTCOME_NEVER_UNTIL : OUTCOME_FAILED, NAN);
        break;
    }
}

// Whether the work is to go on. Only thread 0 is the caller's, and may ask the watch. Of the runs that it has
// taken, it has `pending` still to make.
static bool goes_on(BatchJob *job, uint32_t thread, double pending) {
    const ProgressCallback *watch = &job->ensemble->watch;
    if (job->stopped) return false;
    if (thread != 0 || !watch->call) return true;

    double runs = (double)(job->end - job->start);
    double taken = fmin((double)(job->next - job->start), runs);
    double done = job->batch->done_before + fmax(taken - pending, 0) / runs * (double)job->batch->runs;
    if (!watch->call(watch->context, done, job->batch->total)) job->stopped = true;
    return !job->stopped;
}

// Every batch goes as far as the ensemble's last step, so that all agree on which runs fail. `job` may be NULL.
static void simulate_tile(const Tile *tile, BatchJob *job, uint32_t thread) {
    const Ensemble *ensemble = tile->ensemble;
    assert(tile->count <= tile->run->program->lanes);
    if (ensemble->inputs) feed_inputs(tile);
    number_lanes(tile);
    run_start(tile->run, tile->count);

    size_t recorded = 0; // of the ensemble's steps
    while (recorded < ensemble->step_count) {
        RunEvent event = run_next(tile->run);
        if (event == RUN_OVER) break;

        double share_done = (double)tile->run->step / fmax((double)tile->run->program->clock.steps, 1);
        if (job && !goes_on(job, thread, (double)tile->count * (1 - share_done))) return;
        if (event != RUN_ROW) continue;

        size_t from = recorded;
        if (ensemble->steps[recorded] == tile->run->step) recorded++;
        record(tile, from, recorded);
    }

    // The engine checks stocks only now and then, and the run may be cut short between two checks.
    if (recorded == ensemble->step_count) run_check_stocks(tile->run);
    for (size_t lane = 0; lane < tile->count; lane++) mark_lane(tile, lane);
}

// A lack of memory is no fault of the runs, and to leave them out would bias the results.
static bool lacked_memory(const Run *run, size_t lanes) {
    for (const Lane *lane = run->lanes; lane < run->lanes + lanes; lane++) {
        if (lane->status != LANE_FAILED) continue;
        if (lane->fault.kind == FAULT_MEMORY || lane->fault.kind == FAULT_NO_ROOM) return true;
    }
    return false;
}

bool ensemble_fill(const Ensemble *ensemble, Run *run, const Batch *batch, size_t place, size_t count) {
    Tile tile = {.ensemble = ensemble, .run = run, .batch = batch, .place = place, .count = count};
    simulate_tile(&tile, NULL, 0);
    return !lacked_memory(run, count);
}

// Simulates a run that has a model of its own.
static void simulate_rebuilt(const BatchJob *job, size_t place) {
    const Ensemble *ensemble = job->ensemble;
    const Batch *batch = job->batch;
    for (size_t input = 0; input < batch->inputs; input++)
        plan_values(ensemble->plan, input, batch->first_run + place, 1, batch_input(batch, input) + place);

    if (!ensemble->rebuild(ensemble->context, batch, place)) mark(batch, place, OUTCOME_FAILED, NAN);
}

// The thread's Run of the job's width, which is made when first needed. NULL if memory ran out.
static Run *run_for(BatchJob *job, uint32_t thread) {
    Ensemble *ensemble = job->ensemble;
    bool batched = job->width > 1;
    Run **run = &ensemble->runs[RUNS_PER_THREAD * thread + (batched ? RUN_BATCHED : RUN_ALONE)];
    Host host = host_without_threads(&ensemble->host);
    if (!*run) *run = run_new(batched ? ensemble->batched : ensemble->alone, &host);
    return *run;
}

// Simulates runs that share the ensemble's program.
static void simulate_shared(BatchJob *job, uint32_t thread, size_t place, size_t count) {
    Run *run = run_for(job, thread);
    if (run) {
        Tile tile = {.ensemble = job->ensemble, .run = run, .batch = job->batch, .place = place, .count = count};
        simulate_tile(&tile, job, thread);
        if (!lacked_memory(run, count)) return;
    }

    job->exhausted = true;
    job->stopped = true;
}

// One thread's work: it claims tiles until there are none.
static void work(void *context, uint32_t thread) {
    BatchJob *job = context;
    if (thread == 0 && job->batch->overlap_work) job->batch->overlap_work(job->batch->context);

    for (;;) {
        size_t place = atomic_fetch_add(&job->next, job->width);
        if (place >= job->end || !goes_on(job, thread, (double)job->width)) return;

        if (job->ensemble->rebuild) {
            simulate_rebuilt(job, place);
        } else {
            size_t left = job->end - place;
            simulate_shared(job, thread, place, left < job->width ? left : job->width);
        }
    }
}

void ensemble_share(const Ensemble *ensemble, void (*work)(void *context, uint32_t thread), void *context) {
    if (ensemble->host.threads > 1) {
        ensemble->host.parallel_for(ensemble->host.context, work, context);
    } else {
        work(context, 0);
    }
}

// A host of no threads still has the caller's.
static size_t run_slots(const Ensemble *ensemble) {
    return RUNS_PER_THREAD * ((size_t)ensemble->host.threads + 1);
}

// Simulates this process's share of the batch. Returns false if the watch stopped it.
static bool simulate_share(Arena *arena, Ensemble *ensemble, const Batch *batch) {
    const RankGroup *ranks = &ensemble->rank_group;
    size_t start = rank_group_share(batch->runs, ranks->rank, ranks->size);
    size_t end = rank_group_share(batch->runs, ranks->rank + 1, ranks->size);
    bool batched = ensemble->batched && end - start >= FEWEST_BATCHED;
    BatchJob job = {
        .ensemble = ensemble,
        .batch = batch,
        .start = start,
        .end = end,
        .width = batched ? TILE : 1,
        .next = start,
    };
    if (!ensemble->runs) ensemble->runs = NEW_ARRAY(arena, Run *, run_slots(ensemble));

    // One tile is not worth waking the threads for.
    if (end - start > job.width) {
        ensemble_share(ensemble, work, &job);
    } else {
        work(&job, 0);
    }
    if (job.exhausted) arena_exhausted(arena);
    return !job.stopped;
}

// Takes the baseline's outputs from the batch's, in this process's share. A pair fails if either of its runs does.
static void subtract_baseline(const RankGroup *ranks, const Batch *batch, const Batch *baseline) {
    size_t start = rank_group_share(batch->runs, ranks->rank, ranks->size);
    size_t end = rank_group_share(batch->runs, ranks->rank + 1, ranks->size);

    for (size_t cell = 0; cell < batch->steps * batch->outputs; cell++) {
        double *own = batch_output(batch, 0, cell);
        const double *theirs = batch_output(baseline, 0, cell);
        for (size_t place = start; place < end; place++) own[place] -= theirs[place];
    }

    for (size_t place = start; place < end; place++) {
        if (batch_failed(batch, place)) continue;

        if (batch_failed(baseline, place)) {
            batch->table[place] = OUTCOME_BASELINE_FAILED;
        } else if (batch_outcome(baseline, place) == OUTCOME_UNFINISHED) {
            batch->table[place] = OUTCOME_UNFINISHED;
        }
    }
}

static void release_scratch(void *scratch) {
    arena_free(scratch);
}

// The same as simulate_share, for an ensemble with a baseline.
static bool simulate_differences(Arena *arena, Ensemble *ensemble, const Batch *batch) {
    // Each half of the work is half of the progress.
    Batch own = *batch;
    own.done_before *= 2;
    own.total *= 2;
    if (!simulate_share(arena, ensemble, &own)) return false;

    Batch baseline = own;
    baseline.done_before += (double)batch->runs;
    baseline.inputs = 0;
    baseline.end_times = NULL;
    baseline.overlap_work = NULL;

    Arena scratch = arena_scratch(arena);
    batch_allocate(&scratch, &baseline);
    ArenaGuard guard;
    arena_guard(arena, &guard, release_scratch, &scratch);

    bool whole = simulate_share(arena, ensemble->baseline, &baseline);
    if (whole) subtract_baseline(&ensemble->rank_group, batch, &baseline);
    arena_unguard(&guard);
    return whole;
}

bool ensemble_simulate(Arena *arena, Ensemble *ensemble, const Batch *batch) {
    bool whole = (ensemble->baseline ? simulate_differences : simulate_share)(arena, ensemble, batch);
    if (!whole) return false;

    const RankGroup *ranks = &ensemble->rank_group;
    if (ranks->size > 1) ranks->collect(ranks, batch->table, batch_lines(batch), batch->stride, batch->runs);
    return true;
}

void ensemble_close(Ensemble *ensemble) {
    if (!ensemble->runs) return;

    for (size_t i = 0; i < run_slots(ensemble); i++) run_free(ensemble->runs[i]);
    ensemble->runs = NULL;
}
