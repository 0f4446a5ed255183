// Takes a run through a step of an adaptive method. The solver's state is the cells of the stocks that have flows, in
// the order of the program's `derivatives`, and its function is ENTRY_MIDDLE.
#include <assert.h>
#include <string.h>

#include "runtime/engine/engine.h"

// The rows of a stock that the solver has.
static Rows rows_of_stock(const Run *run, const StockDerivative *derivative) {
    return column_rows(run, derivative->stock);
}

static size_t count_components(const Run *run) {
    size_t size = 0;
    VEC_EACH (derivative, &run->program->derivatives) size += rows_of_stock(run, derivative).count;
    return size;
}

// A stock's cells that the solver has: `count` stretches of `length`, which lie `stride` apart in its column.
typedef struct {
    size_t count, length, stride;
} Stretches;

// Where the solver leaves an ensemble's last lanes out, each row is a stretch. Otherwise all the rows are one.
static Stretches stretches_of(const Run *run, Rows rows) {
    size_t lanes = run->program->lanes;
    size_t solved = run->engine->solver->lane_count;
    if (solved < lanes) return (Stretches){rows.count, solved, lanes};
    return (Stretches){1, rows.count * lanes, 0};
}

typedef enum { GATHER_STOCKS, GATHER_DERIVATIVES } SolverInput;

// Copies the stocks or their derivatives into one of the solver's arrays. A row that is gone has 0 for both.
static void gather(const Run *run, SolverInput what, double *out) {
    const Program *program = run->program;
    VEC_EACH (derivative, &program->derivatives) {
        Rows rows = rows_of_stock(run, derivative);
        Stretches cells = stretches_of(run, rows);
        const double *in = run_cell(run, what == GATHER_STOCKS ? derivative->stock : derivative->column, rows.first, 0);
        double sign = what == GATHER_DERIVATIVES && derivative->negated ? -1 : 1;
        for (size_t stretch = 0; stretch < cells.count; stretch++)
            for (size_t i = 0; i < cells.length; i++)
                out[stretch * cells.length + i] = sign * in[stretch * cells.stride + i];

        // A run with a population has one lane.
        uint32_t table = program->columns.items[derivative->stock].table;
        for (uint32_t i = 0; run->population && i < rows.count; i++)
            if (run_row_is_gone(run, table, rows.first + i)) out[i] = 0;
        out += cells.count * cells.length;
    }
}

// Copies a state of the solver's into the stocks, apart from the rows that are gone.
static void scatter(Run *run, const double *state) {
    const Program *program = run->program;
    VEC_EACH (derivative, &program->derivatives) {
        Rows rows = rows_of_stock(run, derivative);
        Stretches cells = stretches_of(run, rows);
        uint32_t table = program->columns.items[derivative->stock].table;
        double *out = run_cell(run, derivative->stock, rows.first, 0);
        if (run->population) {
            for (uint32_t i = 0; i < rows.count; i++)
                if (!run_row_is_gone(run, table, rows.first + i)) out[i] = state[i];
        } else {
            for (size_t stretch = 0; stretch < cells.count; stretch++)
                memcpy(out + stretch * cells.stride, state + stretch * cells.length, cells.length * sizeof *out);
        }
        state += cells.count * cells.length;
    }
}

// The solver's DerivativeFunction. A fault here may come only of a substep that is too long, so it fails no lane yet.
static void evaluate_derivatives(void *context, const double *times, const double *state, double *derivatives,
                                 bool *undefined) {
    Run *run = context;
    Engine *engine = run->engine;
    uint32_t lanes = engine->solver->lane_count;

    run->clock[CLOCK_TIME] = times[0];
    if (engine->lane_times) memcpy(engine->lane_times, times, lanes * sizeof *times);
    scatter(run, state);

    engine->undefined = undefined;
    engine_execute(run, ENTRY_MIDDLE);
    engine->undefined = NULL;

    gather(run, GATHER_DERIVATIVES, derivatives);
    for (uint32_t lane = 0; lane < lanes; lane++) undefined[lane] |= run->lanes[lane].status != LANE_RUNNING;
}

bool substeps_defer_fault(Run *run, uint32_t lane, const Fault *fault) {
    Engine *engine = run->engine;
    if (!engine->undefined) return false;

    // A lane that is waiting for the others is evaluated with them, though alone it would not be.
    if (engine->solver->lengths[lane] == 0) return true;
    // Meeting this one again and again, with ever shorter substeps, would take too long.
    if (fault->kind == FAULT_ENDLESS) return false;

    if (!engine->undefined[lane]) run->lanes[lane].fault = *fault;
    engine->undefined[lane] = true;
    return true;
}

bool substeps_open(Run *run) {
    const Program *program = run->program;
    Solver *solver =
        solver_new(program->clock.method, program->clock.tolerance, program->lanes, evaluate_derivatives, run);
    run->engine->solver = solver;
    return solver && solver_resize(solver, count_components(run));
}

// Gives the solver the stocks and their derivatives as they stand. False when memory runs out.
static bool load_solver(const Run *run, Solver *solver) {
    if (!solver_resize(solver, count_components(run))) return false;

    // A few runs leave most of an ensemble's lanes idle, and the solver costs more than most derivatives.
    while (solver->lane_count > 1 && run->lanes[solver->lane_count - 1].status != LANE_RUNNING) solver->lane_count--;

    gather(run, GATHER_STOCKS, solver->state);
    gather(run, GATHER_DERIVATIVES, solver->slopes[0]);

    bool *flags = solver->nonnegative;
    VEC_EACH (derivative, &run->program->derivatives) {
        uint32_t rows = rows_of_stock(run, derivative).count;
        for (uint32_t i = 0; i < rows; i++) flags[i] = derivative->nonnegative;
        flags += rows;
    }

    for (uint32_t lane = 0; lane < solver->lane_count; lane++)
        solver->lanes[lane].outcome = run->lanes[lane].status == LANE_RUNNING ? OUTCOME_CROSSING : OUTCOME_DONE;
    return true;
}

// A fault of the stock that is the lane's culprit.
static Fault blame_stock(const Run *run, const SolverLane *lane, FaultKind kind) {
    const StockDerivative *derivative = run->program->derivatives.items;
    size_t component = lane->culprit;
    for (; component >= rows_of_stock(run, derivative).count; derivative++)
        component -= rows_of_stock(run, derivative).count;

    uint32_t row = rows_of_stock(run, derivative).first + (uint32_t)component;
    return (Fault){
        .kind = kind, .variable = derivative->stock, .row = row, .function_body = NONE, .values = {lane->value}};
}

// Fails a lane that the solver could not take to the step's end.
static void settle_lane(Run *run, uint32_t index) {
    const SolverLane *solved = &run->engine->solver->lanes[index];
    Lane *lane = &run->lanes[index];
    if (lane->status != LANE_RUNNING) return;

    Fault fault = lane->fault; // the last that was deferred
    switch (solved->outcome) {
    case OUTCOME_CROSSING: assert(!"the solver has left a lane within the step"); return;
    case OUTCOME_DONE: return;
    case OUTCOME_UNDEFINED: break;
    case OUTCOME_STALLED: fault = blame_stock(run, solved, FAULT_STIFF); break;
    case OUTCOME_NOT_FINITE: fault = blame_stock(run, solved, FAULT_NOT_FINITE); break;
    }
    engine_stop_lane(run, index, LANE_FAILED, &fault);
    lane->fault.time = solved->time;

    // As with a fixed step, such a stock counts as noticed after the step, so that a replay goes through it.
    if (fault.kind == FAULT_NOT_FINITE) lane->step++;
}

uint64_t substeps_take_step(Run *run) {
    const Clock *clock = &run->program->clock;
    Solver *solver = run->engine->solver;
    StepSpan span = {run->clock[CLOCK_STEP_TIME], clock_time(clock, (double)(int64_t)run->step + 1), clock->dt};

    engine_execute(run, ENTRY_STEP);
    if (!load_solver(run, solver)) {
        // Only births make the state grow, and a run with a population has one lane.
        engine_stop_lane(run, 0, LANE_FAILED, &(Fault){.kind = FAULT_NO_ROOM});
        return 0;
    }

    uint64_t tries = solver_cross(solver, span);
    for (uint32_t lane = 0; lane < solver->lane_count; lane++) settle_lane(run, lane);
    // The columns of a run that has failed stay as they were at the fault, for its diagnosis.
    if (run->engine->running) scatter(run, solver->state);

    // A restart, and the next step, begin with all the lanes.
    solver->lane_count = run->program->lanes;

    engine_set_time(run, span.end);
    if (run->engine->running) engine_execute(run, ENTRY_LAST);
    return tries;
}
