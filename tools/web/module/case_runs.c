// Builds and runs a case.
#include <string.h>

#include "runtime/base/json.h"
#include "tools/web/module/embedded.h"
#include "tools/web/module/module.h"

// Selects each pick's values after those of the one before, and counts them.
static void select_apart(CaseRun *case_run, const Strings *picks) {
    case_run->widths = NEW_ARRAY(case_run->model->arena, size_t, picks->count);
    for (size_t i = 0; i < picks->count; i++) {
        size_t before = outputs_count(&case_run->outputs);
        select_values(case_run->model, &(Strings){.items = picks->items + i, .count = 1}, &case_run->outputs);
        case_run->widths[i] = outputs_count(&case_run->outputs) - before;
    }
}

static void select_picks(CaseRun *case_run, const Strings *picks, PickMode mode) {
    if (mode == PICKS_APART)
        select_apart(case_run, picks);
    else if (picks->count)
        select_values(case_run->model, picks, &case_run->outputs);

    // A pick may name what only another DEFINE has, so it is no error if nothing matches.
    diag_clear(&case_run->workspace.diagnostics);
}

static double chosen_value(void *context, const char *path) {
    const double *value = case_value(context, path);
    return value ? *value : NAN;
}

static double built_value(void *context, const char *path) {
    const CaseRun *case_run = context;
    return case_run->built_for ? chosen_value((void *)case_run->built_for, path) : NAN;
}

BuildOptions case_options(const PageCase *wanted) {
    BuildOptions options = wanted->options;
    options.sliders = true;
    options.input_source = (InputSource){chosen_value, (void *)wanted};
    return options;
}

void case_run_build(CaseRun *case_run, const PageRequest *request, const PageCase *wanted) {
    *case_run = (CaseRun){.results = arena_scratch(request->arena)};
    case_run->package = embedded_load(&case_run->workspace);
    case_run->build_key = arena_printf(&case_run->workspace.arena, "%s", wanted->build_key);

    BuildOptions options = case_options(wanted);
    options.input_source = (InputSource){built_value, case_run};
    case_run->built_for = wanted;

    const Model *model = model_build_valid(case_run->package, &options);
    if (model && model_list_inputs(model, &case_run->inputs)) case_run->model = model;
}

// Whether a build with other values of the inputs would find just what this one has. It would not where they shape the
// model, or where an input's own value or its distribution reads another input.
static bool is_reusable(const CaseRun *case_run) {
    if (case_run->model->structure_varies) return false;

    VEC_EACH (input, &case_run->inputs)
        if (input->derived || input->dependent) return false;
    return true;
}

static ObservedSeries read_series(Arena *arena, const char *name, const char *points) {
    VEC(double) times = {0};
    VEC(double) values = {0};
    while (*points) {
        double time = word_take_number(&points);
        double value = word_take_number(&points);
        VEC_PUSH(arena, &times, time);
        VEC_PUSH(arena, &values, value);
    }
    return (ObservedSeries){arena_printf(arena, "%s", name), times.items, values.items, values.count};
}

static void read_observed(CaseRun *case_run, const Strings *words) {
    Arena *arena = &case_run->workspace.arena;
    for (size_t i = 0; i + 1 < words->count; i += 2)
        VEC_PUSH(arena, &case_run->observed, read_series(arena, words->items[i], words->items[i + 1]));
}

void case_run_open(CaseRun *case_run, const PageRequest *request, const PageCase *wanted, PickMode mode) {
    case_run_build(case_run, request, wanted);
    const Model *model = case_run->model;
    if (!model) return;

    case_run->reusable = is_reusable(case_run);
    select_picks(case_run, &request->picks, mode);
    if (wanted == request->cases.items) read_observed(case_run, &request->observed);

    // Lowering would build the chosen values in, where they are to come through their slots.
    if (case_run->reusable) case_run->built_for = NULL;
    case_run->program = model_lower(model, &(LowerOptions){.outputs = case_run->outputs});
    case_run->built_for = NULL;
}

void case_run_close(CaseRun *case_run) {
    run_free(case_run->run);
    arena_free(&case_run->results);
    workspace_close(&case_run->workspace);
}

static void write_inputs(const CaseRun *case_run, const PageCase *wanted, Run *run) {
    VEC_EACH (input, &case_run->inputs) {
        const double *value = case_value(wanted, input->path);
        *run_cell(run, input->slot->id, input->slot_row, 0) = value ? *value : NAN;
    }
}

const PageFailure *case_run_simulate(CaseRun *case_run, const PageCase *wanted, RowVisitor *visit, void *context) {
    const Model *model = case_run->model;
    if (!model) return case_run_errors(case_run);

    Host host = {0};
    if (!case_run->run) case_run->run = model_require_run(model->arena, model, case_run->program, &host);

    Run *run = case_run->run;
    write_inputs(case_run, wanted, run);
    model_simulate(model, run, &(RunContext){.host = &host, .report = show_progress}, visit, context);

    case_run->unfinished = run->lanes->unfinished;
    return case_run_errors(case_run);
}

void reply_derived(PageRequest *request, const CaseRun *case_run) {
    Text *out = &request->reply;
    json_open_array(out, "derived");
    VEC_EACH (input, &case_run->inputs) {
        if (!input->derived) continue;

        json_open_array(out, NULL);
        json_write_string(out, NULL, input->path);
        json_write_number(out, NULL, input->value);
        json_close_array(out);
    }
    json_close_array(out);
}

void case_run_finish(CaseRun *case_run, PageRequest *request, const PageFailure *failure) {
    reply_derived(request, case_run);
    reply_failure(request, "failure", failure);
    case_run_close(case_run);
}

void answer_inputs(PageRequest *request) {
    CaseRun case_run;
    case_run_build(&case_run, request, request->cases.items);
    case_run_finish(&case_run, request, case_run_errors(&case_run));
}
