// Starts, copies and advances stepped runs, and hands out their rows.
#include "compiler/api/stepping.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/query/seek.h"
#include "runtime/host/pool.h"

ApiCall stepped_call(const HectorRun *stepped, void *arguments) {
    ApiCall call = api_call(NULL, NULL, arguments);
    call.compiled = stepped->compiled;
    call.compiled->references++;
    return call;
}

HectorStatus stepped_report_failure(ApiCall *call, Run *run, double stage_time) {
    assert(has_failed(run));
    api_lock(call);

    // A replay would not repeat the changes that the caller has made on the way.
    const Model *model = call->compiled->model;
    RunFailure failure = run_explain_in_place(model, run, stage_time);
    diag_error(model->diagnostics, failure.span, "%s", failure.message)->hint = failure.hint;
    return HECTOR_FAILED;
}

bool stepped_observe(HectorRun *stepped, Run *run) {
    if (!has_failed(run)) run_observe(run);
    run_check_outputs(run);
    if (has_failed(run)) return false;

    bool until_holds = stepped->until != NONE && *run_cell(run, stepped->until, 0, 0) != 0;
    bool last_step = run->step == run->program->clock.steps;
    if (last_step && !until_holds && !stepped->ended) run_miss_until(run, 0);
    if (last_step || until_holds) stepped->ended = true;
    return !has_failed(run);
}

void hector_run_free(HectorRun *run) {
    if (!run) return;

    run_free(run->run);
    run_free(run->spare);
    host_close(&run->host);
    compiled_model_release(run->compiled);
    arena_free(&run->arena);
    free(run);
}

// A stepped run of the call's compiled model, as yet without the engine's run.
static HectorRun *stepped_new(ApiCall *call, uint32_t threads) {
    HectorRun *stepped = api_require(call, calloc(1, sizeof *stepped));

    // Threads wait beside a run for as long as it lasts, so it has them only if asked.
    *stepped = (HectorRun){
        .compiled = call->compiled,
        .host = host_open(threads ? threads : 1),
        .threads = threads,
        .arena = {.on_out_of_memory = &call->on_out_of_memory},
    };
    stepped->compiled->references++;
    return stepped;
}

// The caller gets a new run only if all went well.
static void discard_unless_ok(HectorStatus status, HectorRun **run) {
    if (status == HECTOR_OK) return;
    hector_run_free(*run);
    *run = NULL;
}

static HectorStatus start(ApiCall *call) {
    if (!compiled_model_find(call, FOR_STEPPING)) return HECTOR_INVALID;

    HectorRun **result = call->arguments;
    HectorRun *stepped = stepped_new(call, call->options.threads);
    *result = stepped;
    const Variable *until = call->compiled->model->until;
    stepped->until = until ? until->id : NONE;
    stepped->final = call->options.final;

    // The engine's run passes from the call to the stepped run.
    stepped->run = compiled_model_start(call, &stepped->host);
    call->run = NULL;

    run_check_stocks(stepped->run);
    if (!stepped_observe(stepped, stepped->run)) return stepped_report_failure(call, stepped->run, BETWEEN_STEPS);
    return HECTOR_OK;
}

HectorStatus hector_start(HectorModel *model, const HectorOptions *options, HectorRun **run,
                          HectorDiagnostics **diagnostics) {
    *run = NULL;
    ApiCall call = api_call(model, options, run);
    HectorStatus status = api_serve(&call, start, diagnostics);
    discard_unless_ok(status, run);
    return status;
}

typedef struct {
    const HectorRun *original;
    HectorRun *copy;
} CopyArguments;

static HectorStatus copy_run(ApiCall *call) {
    CopyArguments *arguments = call->arguments;
    const HectorRun *original = arguments->original;
    HectorRun *copy = stepped_new(call, original->threads);
    arguments->copy = copy;

    copy->until = original->until;
    copy->final = original->final;
    copy->ended = original->ended;
    copy->run = api_require(call, run_copy(original->run, &copy->host));

    size_t count = original->saved.count;
    double *cells = arena_copy(&copy->arena, original->saved.items, count * sizeof(double));
    copy->saved = (ResultCells){.items = cells, .count = count, .capacity = count};
    return HECTOR_OK;
}

HectorStatus hector_copy(const HectorRun *run, HectorRun **copy) {
    CopyArguments arguments = {.original = run};
    ApiCall call = stepped_call(run, &arguments);
    HectorStatus status = api_serve(&call, copy_run, NULL);
    *copy = arguments.copy;
    discard_unless_ok(status, copy);
    return status;
}

double hector_time(const HectorRun *run) {
    return run->run->clock[CLOCK_STEP_TIME];
}

bool hector_ended(const HectorRun *run) {
    return run->ended || has_failed(run->run);
}

static bool step_is_saved(const HectorRun *stepped) {
    return !stepped->final && stepped->run->step % stepped->run->program->clock.save_every == 0;
}

// Leaves the present step. The values of the next are not worked out yet.
static HectorStatus take_step(ApiCall *call, HectorRun *stepped) {
    Run *run = stepped->run;
    if (step_is_saved(stepped)) {
        if (!cells_reserve(call, &stepped->arena, &stepped->saved, 1)) return HECTOR_INVALID;
        cells_add_row(&stepped->saved, run);
    }

    // The stocks are checked after each stage, while the values that explain a failure are still there.
    bool step_done = false;
    while (!step_done) {
        double stage_time = run->clock[CLOCK_TIME];
        step_done = run_stage(run);
        run_check_stocks(run);
        if (has_failed(run)) return stepped_report_failure(call, run, stage_time);
    }
    return HECTOR_OK;
}

typedef struct {
    HectorRun *stepped;
    double steps; // any number, even a negative or an infinite one
} AdvanceArguments;

// The step that is so many further on, within the rest of the run.
static uint64_t goal_after(const Run *run, double steps) {
    double remaining = (double)(run->program->clock.steps - run->step);
    return run->step + (uint64_t)fmax(0, fmin(steps, remaining));
}

static HectorStatus advance(ApiCall *call) {
    const AdvanceArguments *arguments = call->arguments;
    HectorRun *stepped = arguments->stepped;
    Run *run = stepped->run;
    if (has_failed(run)) return REFUSE(call, "the run has failed, so it cannot go on");
    if (isnan(arguments->steps)) return REFUSE(call, "the time is not a number");

    stepped->arena.on_out_of_memory = &call->on_out_of_memory;
    uint64_t goal = goal_after(run, arguments->steps);
    while (run->step < goal && !stepped->ended) {
        HectorStatus status = take_step(call, stepped);
        if (status != HECTOR_OK) return status;

        // A step's values are worked out only where the caller, a saved row or the UNTIL will read them.
        bool interrupted = api_interrupted(call);
        bool needed = interrupted || run->step == goal || step_is_saved(stepped) || stepped->until != NONE;
        if (needed && !stepped_observe(stepped, run)) return stepped_report_failure(call, run, BETWEEN_STEPS);

        api_report_outcome(call, run);
        if (interrupted) return HECTOR_INTERRUPTED;
    }
    return HECTOR_OK;
}

static HectorStatus serve_advance(HectorRun *run, double steps, const HectorWatch *watch,
                                  HectorDiagnostics **diagnostics) {
    AdvanceArguments arguments = {.stepped = run, .steps = steps};
    ApiCall call = stepped_call(run, &arguments);
    if (watch) call.options.watch = *watch;
    return api_serve(&call, advance, diagnostics);
}

HectorStatus hector_step(HectorRun *run, uint64_t steps, const HectorWatch *watch, HectorDiagnostics **diagnostics) {
    return serve_advance(run, (double)steps, watch, diagnostics);
}

HectorStatus hector_step_to(HectorRun *run, double time, const HectorWatch *watch, HectorDiagnostics **diagnostics) {
    const Clock *clock = &run->run->program->clock;
    double step = ceil((time - clock->start) / clock->dt - STEP_TOLERANCE);
    return serve_advance(run, step - (double)run->run->step, watch, diagnostics);
}

typedef struct {
    const HectorRun *stepped;
    bool final;
} ResultsArguments;

static HectorStatus read_results(ApiCall *call) {
    const ResultsArguments *arguments = call->arguments;
    const HectorRun *stepped = arguments->stepped;
    Arena *arena = &api_new_result(call)->arena;

    size_t saved = arguments->final ? 0 : stepped->saved.count;
    size_t room = saved + call->compiled->width;
    ResultCells cells = {.items = NEW_ARRAY(arena, double, room), .count = saved, .capacity = room};
    if (saved) memcpy(cells.items, stepped->saved.items, saved * sizeof(double));
    if (!has_failed(stepped->run)) cells_add_row(&cells, stepped->run);

    table_of_rows(call, &cells);
    return HECTOR_OK;
}

HectorStatus hector_results(const HectorRun *run, bool final, HectorTable **table) {
    ResultsArguments arguments = {.stepped = run, .final = final};
    ApiCall call = stepped_call(run, &arguments);
    HectorStatus status = api_serve(&call, read_results, NULL);
    *table = result_public(call.result);
    return status;
}
