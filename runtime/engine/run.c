// Takes a run through its steps, and keeps each lane's status.
#include <assert.h>

#include "runtime/base/missing.h"
#include "runtime/engine/agent_hooks.h"
#include "runtime/engine/native.h"

// A stock that is not finite stays so, which lets the check wait. It is made at least once in this many steps, and at
// every saved row of a model that has few stocks.
enum { CHECK_EVERY = 256, FEW_STOCKS = 4096 };
// run_next returns after about this many lanes times instructions.
#define SLICE_WORK 1e8
// Or after this many steps, where agents may multiply and search.
enum { POPULATION_SLICE = 4 };
// A narrow task's instruction counts as this many lanes' work.
enum { NARROW_TASK_LANES = TILE / 8 };

void engine_stop_lane(Run *run, uint32_t index, LaneStatus status, const Fault *fault) {
    Lane *lane = &run->lanes[index];
    if (lane->status != LANE_RUNNING) return;

    lane->status = status;
    lane->step = run->step;
    if (fault) lane->fault = *fault;
    lane->fault.time = run->engine->lane_times ? run->engine->lane_times[index] : run->clock[CLOCK_TIME];
    run->engine->running--;
}

void engine_set_time(Run *run, double time) {
    run->clock[CLOCK_TIME] = time;
    if (!run->engine->lane_times) return;

    for (uint32_t lane = 0; lane < run->program->lanes; lane++) run->engine->lane_times[lane] = time;
}

// ---- Values that are not finite

// Fails each lane in which one of these rows is not finite.
static void check_cells(Run *run, uint32_t variable, uint32_t first, uint32_t rows, bool may_be_missing) {
    uint32_t lanes = column_lanes(run->program, variable);
    const double *cells = run_cell(run, variable, first, 0);
    size_t count = (size_t)rows * lanes;
    bool all_finite = count == 1 ? isfinite(*cells) : run->engine->kernels->finite(cells, count);
    if (all_finite) return;

    const Column *column = &run->program->columns.items[variable];
    for (size_t i = 0; i < count; i++) {
        uint32_t row = first + (uint32_t)(i / lanes);
        if (isfinite(cells[i]) || run_row_is_gone(run, column->table, row)) continue;
        if (may_be_missing && value_is_missing(cells[i])) continue;

        Fault fault = {.kind = FAULT_NOT_FINITE, .variable = variable, .row = row, .values = {cells[i]}};
        if (column->tenants) fault.variable = row_index_get(column->tenants, row);
        if (column->views) {
            // The user knows a packed global by its own name.
            fault.variable = column->views[row];
            fault.row = 0;
        }
        if (fault.variable == NONE) continue;

        // The runs that share a cell fail together.
        for (uint32_t lane = i % lanes; lane < run->program->lanes; lane += lanes)
            engine_stop_lane(run, lane, LANE_FAILED, &fault);
    }
}

static void check_column(Run *run, uint32_t variable) {
    Rows rows = column_rows(run, variable);
    check_cells(run, variable, rows.first, rows.count, false);
}

void run_check_stocks(Run *run) {
    const Program *program = run->program;
    VEC_EACH (stock, &program->stocks) check_column(run, *stock);

    for (uint32_t lane = 0; lane < program->lanes; lane++)
        if (run->lanes[lane].status == LANE_RUNNING) run->lanes[lane].sound_step = run->step;
    run->engine->checked_step = run->step;
}

void run_check_outputs(Run *run) {
    VEC_EACH (output, &run->program->outputs)
        for (uint32_t i = 0; i < output->count; i++)
            check_cells(run, output->variables[i], output->first, output->rows, run->program->reports_missing);
    VEC_EACH (variable, &run->program->watched) check_column(run, *variable);
}

// ---- The start

// Sets the number of steps after which run_next returns, where each takes this many substeps.
static void size_slice(Run *run, uint64_t substeps) {
    Engine *engine = run->engine;
    engine->slice = 1 + (uint64_t)(SLICE_WORK / (engine->step_work * (double)substeps));
    if (run->population && engine->slice > POPULATION_SLICE) engine->slice = POPULATION_SLICE;
}

// Estimates what a step costs, and what checking the stocks does.
static void measure(Run *run) {
    const Program *program = run->program;
    Engine *engine = run->engine;

    engine->step_work = 1;
    for (int entry = ENTRY_STEP; entry < ENTRY_POINTS; entry++)
        VEC_EACH (task, &program->entries[entry].tasks) {
            uint32_t lanes = task->wide ? task->rows.count : NARROW_TASK_LANES;
            engine->step_work += (double)task->size * lanes;
        }
    size_slice(run, engine->solver ? MAX_SUBSTEPS : 1);

    engine->stock_cells = 0;
    VEC_EACH (stock, &program->stocks) engine->stock_cells += run->tables[program->columns.items[*stock].table].rows;
}

static void reset_lanes(Run *run, uint32_t used) {
    run->engine->running = used;

    for (uint32_t i = 0; i < run->program->lanes; i++) {
        Lane *lane = &run->lanes[i];
        *lane = (Lane){.status = i < used ? LANE_RUNNING : LANE_ENDED, .number = lane->number, .step = UINT64_MAX};
    }
}

void engine_fail_run(Run *run, FaultKind kind) {
    for (uint32_t lane = 0; lane < run->program->lanes; lane++)
        engine_stop_lane(run, lane, LANE_FAILED, &(Fault){.kind = kind});
}

void run_start(Run *run, uint32_t used) {
    assert(used <= run->program->lanes);
    Engine *engine = run->engine;
    run->step = 0;
    engine->stage = 0;
    engine->observed = false;
    engine->checked_step = 0;
    reset_lanes(run, used);

    clock_read(&run->program->clock, 0, run->clock);
    engine_set_time(run, run->clock[CLOCK_TIME]);
    if (engine->solver) solver_restart(engine->solver);
    if (run->population) agent_hooks_of(run)->restart(run);
    measure(run);
    native_consider(run, (double)run->program->clock.steps);

    // The queues take their lengths and their first values from the start.
    engine_execute(run, ENTRY_START);
    if (!engine_fill_rings(run)) engine_fail_run(run, FAULT_MEMORY);
    if (run->program->unsound) engine_fail_run(run, FAULT_UNSOUND);
}

// ---- Steps

void run_observe(Run *run) {
    engine_execute(run, ENTRY_OBSERVE);
    if (run->population) agent_hooks_of(run)->blank(run);
}

// Draws that are made once are keyed with step 0.
void run_refresh(Run *run) {
    uint64_t step = run->step;
    run->step = 0;
    engine_execute(run, ENTRY_REFRESH);
    run->step = step;
}

// Executes the next stage of a fixed-step method. Returns whether it was the step's last.
static inline __attribute__((always_inline)) bool take_fixed_stage(Run *run) {
    const Clock *clock = &run->program->clock;
    const FixedScheme *scheme = &fixed_schemes[clock->method];
    uint32_t stage = run->engine->stage;
    bool last = stage + 1 == scheme->stages;

    EntryPoint entry = last ? ENTRY_LAST : ENTRY_MIDDLE;
    if (stage == 0) entry = ENTRY_STEP;
    run->clock[CLOCK_STRIDE] = scheme->strides[stage] * clock->dt;
    engine_execute(run, entry);

    run->engine->stage = last ? 0 : stage + 1;
    if (!last) run->clock[CLOCK_TIME] = clock_time(clock, (double)(int64_t)run->step + scheme->strides[stage]);
    return last;
}

// As run_stage. A small model's stage is so short that a call would add a tenth to it.
static inline __attribute__((always_inline)) bool take_stage(Run *run) {
    bool begins_step = !run->engine->stage;

    // A program that keeps every value also records the next step's input when that step is observed.
    uint64_t last_recorded = run->step + run->engine->workers->repeats + 1;
    if (begins_step && !engine_grow_histories(run, last_recorded)) return true;
    if (begins_step && run->population) agent_hooks_of(run)->act(run);

    if (run->engine->solver) {
        size_slice(run, 1 + substeps_take_step(run));
    } else if (!take_fixed_stage(run)) {
        return false;
    }

    engine_next_step(run);
    if (run->population) agent_hooks_of(run)->settle(run);
    return true;
}

bool run_stage(Run *run) {
    // A copy has had no start, and may be replaced by another after any step. So it counts them as they come.
    if (!run->engine->stage) native_consider(run, 1);

    native_refresh_sums(run);
    return take_stage(run);
}

// ---- Going from row to row

static bool is_saved(const Run *run) {
    const Program *program = run->program;
    return run->step == program->clock.steps || (!program->final_only && run->step % program->clock.save_every == 0);
}

bool run_has_row(const Run *run, uint32_t index) {
    const Lane *lane = &run->lanes[index];
    if (lane->status == LANE_RUNNING) return is_saved(run);
    return lane->status == LANE_ENDED && lane->step == run->step;
}

void run_miss_until(Run *run, uint32_t lane) {
    switch (run->program->clock.ending) {
    case ENDS_AT_STOP: break;
    case ENDS_BY_UNTIL_OR_STOP: run->lanes[lane].unfinished = true; break;
    case ENDS_BY_UNTIL: engine_stop_lane(run, lane, LANE_FAILED, &(Fault){.kind = FAULT_NEVER_UNTIL}); break;
    }
}

static void end_lane(Run *run, uint32_t lane) {
    uint32_t until = run->program->until;
    if (until != NONE && *run_cell(run, until, 0, lane) == 0) run_miss_until(run, lane);
    engine_stop_lane(run, lane, LANE_ENDED, NULL);
}

// Whether a lane ends at this step, which has been observed.
static bool ends(const Run *run, uint32_t lane) {
    const Program *program = run->program;
    if (run->lanes[lane].status != LANE_RUNNING) return false;
    if (run->step == program->clock.steps) return true;
    return program->until != NONE && *run_cell(run, program->until, 0, lane) != 0;
}

// Observes this step if anything needs it, and says whether a lane has a row here.
static bool observe(Run *run) {
    const Program *program = run->program;
    bool saved = is_saved(run);
    run->engine->observed = true;
    if (!saved && !program->observes_each_step) return false;

    run_observe(run);
    bool ending = false;
    for (uint32_t lane = 0; lane < program->lanes; lane++) ending |= ends(run, lane);
    if (!saved && !ending) return false;

    // The checks go first, so that a lane with such a value fails rather than ends.
    run_check_outputs(run);
    if (ending || run->engine->stock_cells <= FEW_STOCKS) run_check_stocks(run);

    bool has_row = false;
    for (uint32_t lane = 0; lane < program->lanes; lane++) {
        if (ending && ends(run, lane)) end_lane(run, lane);
        has_row |= run_has_row(run, lane);
    }
    return has_row;
}

static uint64_t earlier(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

// The next step at which there is something to look at.
static uint64_t next_pause(const Run *run) {
    const Program *program = run->program;
    if (program->observes_each_step) return run->step + 1;

    uint64_t pause = earlier(program->clock.steps, run->engine->checked_step + CHECK_EVERY);
    pause = earlier(pause, run->step + run->engine->slice);
    if (program->final_only) return pause;

    uint64_t every = program->clock.save_every;
    return earlier(pause, (run->step / every + 1) * every);
}

// Takes the steps up to `pause`. Where a step is one list of lane ranges, the machine repeats it by itself.
static void advance(Run *run, uint64_t pause) {
    Engine *engine = run->engine;
    // Threads and populations have lists of lane ranges of their own, whose ends are no step's.
    bool plain = !method_has_stages(run->program->clock.method) && !engine->divides_afresh && !run->population;

    native_refresh_sums(run);
    while (run->step < pause && engine->running) {
        engine->workers->repeats = plain ? pause - run->step - 1 : 0;
        take_stage(run);
    }
    engine->workers->repeats = 0;
}

RunEvent run_next(Run *run) {
    Engine *engine = run->engine;
    uint64_t first = run->step;

    while (engine->running) {
        if (!engine->observed && observe(run)) return RUN_ROW;
        if (run->step - first >= engine->slice) return RUN_BUSY;

        advance(run, next_pause(run));
        engine->observed = false;
        if (run->step - engine->checked_step >= CHECK_EVERY) run_check_stocks(run);
    }
    return RUN_OVER;
}
