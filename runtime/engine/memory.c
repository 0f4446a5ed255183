// Makes, copies and frees runs. A run's memory is laid out in one block.
#include <stdlib.h>
#include <string.h>

#include "runtime/engine/agent_hooks.h"
#include "runtime/engine/native.h"
#include "runtime/platform/memory/aligned.h"

enum { CACHE_LINE = 64, PAGE = 4096, HUGE_PAGE = 2 << 20 };

// Hands out a block's bytes. Without a block it only adds up their sizes.
typedef struct {
    char *block;
    size_t used;
} BumpAllocator;

// Returns room for `count` items, or NULL without a block. What fills a cache line starts on one.
static void *take(BumpAllocator *layout, size_t count, size_t size) {
    size_t alignment = count * size >= CACHE_LINE ? CACHE_LINE : sizeof(double);
    size_t start = (layout->used + alignment - 1) / alignment * alignment;
    layout->used = start + count * size;
    return layout->block ? layout->block + start : NULL;
}

static double *take_column(BumpAllocator *layout, const Program *program, uint32_t column) {
    uint32_t table = program->columns.items[column].table;
    size_t rows = program->tables.items[table].rows;
    size_t lanes = column_lanes(program, column);
    size_t cells = rows * lanes;
    bool may_be_wide = lanes == 1 && (rows >= NARROW_ROWS || program->agents);
    if (may_be_wide) cells += SPILL_CELLS;

    // A gather may read the cell before a column.
    if (cells > 1 || table) layout->used += sizeof(double);

    // Large columns are staggered within a page, since the processor mistakes loads for earlier stores whose addresses
    // end alike.
    size_t size = cells * sizeof(double);
    if (size >= PAGE && size % PAGE < (size_t)4 * CACHE_LINE) layout->used += (size_t)5 * CACHE_LINE;

    return take(layout, cells, sizeof(double));
}

// The bytes that a worker needs for the temporaries of any one task.
static size_t temporaries_size(const Program *program) {
    size_t most = 0;

    for (int entry = 0; entry < ENTRY_POINTS; entry++)
        VEC_EACH (task, &program->entries[entry].tasks) {
            size_t size = task->temporaries * temporary_size(program, task);
            if (size > most) most = size;
        }
    return most + CACHE_LINE;
}

static void lay_out_workers(BumpAllocator *layout, Run *run, const Program *program, uint32_t threads) {
    Worker *workers = take(layout, threads, sizeof(Worker));
    if (run) run->engine->workers = workers;

    for (uint32_t i = 0; i < threads; i++) {
        void *temporaries = take(layout, temporaries_size(program), 1);
        LaneFault *faults = take(layout, program->lanes + 1, sizeof(LaneFault));
        double *slots = take(layout, program->library.function_bodies.count ? EVAL_SLOTS : 0, sizeof(double));
        if (!run) continue;

        workers[i].run = run;
        workers[i].bases[BASE_WORKER] = (uintptr_t)temporaries;
        workers[i].faults = faults;
        workers[i].evaluator.slots = slots;
        workers[i].evaluator.vectors = &workers[i].vectors;
        for (uint32_t lane = 0; lane < program->lanes; lane++) faults[lane].order = UINT64_MAX;
    }
}

// Whether the column lies in another, and so has no memory of its own.
static bool lies_within(const Program *program, const Column *column) {
    return column->within != NONE && program->columns.items[column->within].stored;
}

// `run` is NULL while the sizes are being added up.
static void lay_out_columns(BumpAllocator *layout, Run *run, const Program *program) {
    for (size_t i = 0; i < program->columns.count; i++) {
        const Column *column = &program->columns.items[i];
        if (!column->stored || lies_within(program, column)) continue;

        double *cells = take_column(layout, program, (uint32_t)i);
        if (run) run->columns[i] = cells;
    }

    // A gather may also read a few cells after a column.
    take(layout, SPILL_CELLS, sizeof(double));
    if (!run) return;

    for (size_t i = 0; i < program->columns.count; i++) {
        const Column *column = &program->columns.items[i];
        if (lies_within(program, column)) run->columns[i] = run->columns[column->within] + column->row;
    }
}

static void lay_out_engine(BumpAllocator *layout, Engine *engine, const Program *program) {
    engine->code = take(layout, program->code.count, sizeof(BoundInstruction));
    for (int entry = 0; entry < ENTRY_POINTS; entry++) {
        size_t most_ranges = MOST_LANE_RANGES * program->entries[entry].tasks.count + 1;
        engine->lane_ranges[entry] = take(layout, most_ranges, sizeof(LaneRange));
    }

    engine->rings = take(layout, program->queues.count ? program->columns.count : 0, sizeof(RingBuffer));
    if (program->lanes > 1 && method_is_adaptive(program->clock.method))
        engine->lane_times = take(layout, program->lanes, sizeof(double));

    size_t chunks = 0;
    VEC_EACH (table, &program->tables) chunks += table->rows / SUM_CHUNK + 1;
    engine->partials = take(layout, chunks, sizeof(double));
}

// Is done twice: first with a NULL `run`, to add up the sizes, and then on the block.
static void lay_out(BumpAllocator *layout, Run *run, const Program *program, uint32_t threads) {
    Engine *engine = take(layout, 1, sizeof(Engine));
    double **columns = take(layout, program->columns.count, sizeof(double *));
    Table *tables = take(layout, program->tables.count, sizeof(Table));
    Links *links = take(layout, program->links.count, sizeof(Links));
    Lane *lanes = take(layout, program->lanes, sizeof(Lane));
    if (run) *run = (Run){.columns = columns, .tables = tables, .links = links, .lanes = lanes, .engine = engine};

    Engine unused = {0};
    lay_out_engine(layout, run ? engine : &unused, program);
    lay_out_workers(layout, run, program, threads);
    lay_out_columns(layout, run, program);
}

// Copies the data into its columns, for every lane.
static void fill_given(Run *run) {
    const Program *program = run->program;

    for (uint32_t variable = 0; variable < program->columns.count; variable++) {
        const Column *column = &program->columns.items[variable];
        if (!column->stored || !column->given) continue;

        for (uint32_t row = 0; row < run->tables[column->table].rows; row++)
            for (uint32_t lane = 0; lane < column_lanes(program, variable); lane++)
                *run_cell(run, variable, row, lane) = column->given[row];
    }
}

// A subclass's columns have room for all the rows of its base, and cost nothing there while that is never touched.
static bool is_sparse(const Program *program) {
    size_t used = 0;
    size_t all = 0;

    VEC_EACH (column, &program->columns) {
        if (!column->stored || lies_within(program, column)) continue;
        used += column->end - column->first;
        all += program->tables.items[column->table].rows;
    }
    return 2 * used < all;
}

// Returns a run that is laid out and otherwise zero, or NULL.
static Run *allocate_run(const Program *program, uint32_t threads) {
    BumpAllocator sizes = {0};
    lay_out(&sizes, NULL, program, threads);

    // Every step streams through all of a run's columns, which is a fifth faster on huge pages. One also costs less
    // than the faults of a quarter of its small ones.
    bool huge = sizes.used > HUGE_PAGE / 4 && !is_sparse(program);
    size_t alignment = huge ? HUGE_PAGE : CACHE_LINE;
    size_t size = (sizes.used + alignment - 1) / alignment * alignment;
    Run *run = calloc(1, sizeof *run + alignment + size);
    if (!run) return NULL;

    char *block = (char *)(run + 1) + -(uintptr_t)(run + 1) % alignment;
    if (huge) prefer_huge_pages(block, size);
    lay_out(&(BumpAllocator){block, 0}, run, program, threads);
    run->engine->block_size = size;
    return run;
}

Run *run_new(const Program *program, const Host *host) {
    uint32_t threads = host->threads > 1 && program->lanes == 1 ? host->threads : 1;
    Run *run = allocate_run(program, threads);
    if (!run) return NULL;

    run->program = program;
    run->engine->host = *host;
    run->engine->host.threads = threads;
    run->engine->kernels = kernels_for(host->vectors);
    for (size_t i = 0; i < program->tables.count; i++) run->tables[i] = program->tables.items[i];
    for (size_t i = 0; i < program->links.count; i++) run->links[i] = program->links.items[i];

    engine_bind(run);
    engine_plan(run);
    fill_given(run);

    bool room = !program->agents || agent_hooks_of(run)->open(run);
    if (room && method_is_adaptive(program->clock.method)) room = substeps_open(run);
    if (room) return run;

    run_free(run);
    return NULL;
}

// Copies how far the engine has got, and none of what points into its own run.
static void copy_progress(Engine *copy, const Engine *engine) {
    copy->stage = engine->stage;
    copy->running = engine->running;
    copy->observed = engine->observed;
    copy->checked_step = engine->checked_step;
    copy->slice = engine->slice;
    copy->history_steps = engine->history_steps;
    copy->stock_cells = engine->stock_cells;
    copy->step_work = engine->step_work;
}

// False when memory runs out.
static bool copy_state(Run *copy, const Run *run) {
    const Program *program = run->program;

    // This goes first, since it gives the columns room for the rows that have been born.
    if (run->population && !agent_hooks_of(run)->copy(copy, run)) return false;
    for (uint32_t i = 0; i < program->columns.count; i++) {
        if (!run->columns[i] || lies_within(program, &program->columns.items[i])) continue;
        memcpy(copy->columns[i], run->columns[i], column_cells(run, i) * sizeof(double));
    }

    copy->step = run->step;
    memcpy(copy->clock, run->clock, sizeof run->clock);
    memcpy(copy->lanes, run->lanes, program->lanes * sizeof(Lane));
    copy_progress(copy->engine, run->engine);
    engine_set_time(copy, run->clock[CLOCK_TIME]);

    Solver *solver = copy->engine->solver;
    if (solver) memcpy(solver->lanes, run->engine->solver->lanes, program->lanes * sizeof(SolverLane));
    return engine_copy_rings(copy, run);
}

// Returns the copy, or frees it and returns NULL when memory runs out.
static Run *make_copy(Run *copy, const Run *run) {
    if (copy && copy_state(copy, run)) return copy;

    run_free(copy);
    return NULL;
}

Run *run_copy(const Run *run, const Host *host) {
    return make_copy(run_new(run->program, host), run);
}

Run *run_copy_over(Run *spare, const Run *run) {
    assert(spare->program == run->program && !spare->population);
    engine_free_rings(spare);
    return make_copy(spare, run);
}

static void free_vectors(Worker *worker) {
    memo_clear(&worker->vectors);
    pool_free(&worker->vectors.pool);
}

void run_free(Run *run) {
    if (!run) return;

    native_free(run);
    engine_free_rings(run);
    if (run->population) agent_hooks_of(run)->close(run);
    for (uint32_t i = 0; i < run->engine->host.threads; i++) free_vectors(&run->engine->workers[i]);
    solver_free(run->engine->solver);
    free(run);
}
