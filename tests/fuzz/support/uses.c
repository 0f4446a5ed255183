// All that is done with a sound model. Besides not crashing: a model that starts has a sound sd.txt, no reported value
// is infinite, and a run gives the same bits alone, with every value stored and in an ensemble, interpreted or as
// machine code.
#include <string.h>

#include "compiler/diagram/diagram.h"
#include "compiler/export/export.h"
#include "compiler/import/import.h"
#include "compiler/loops/present.h"
#include "compiler/query/agent_colours.h"
#include "compiler/query/checks.h"
#include "compiler/query/explain.h"
#include "compiler/query/fault.h"
#include "compiler/query/select.h"
#include "compiler/scene/scene.h"
#include "compiler/write/write.h"
#include "runtime/results/rows.h"
#include "tests/fuzz/support/pipeline.h"

// Larger models are only built, since they would take the fuzzer's time and show nothing new.
enum { MAX_ROWS = 100, STEPS = 4, MAX_WHOLE_STEPS = 20, MAX_TEXT = 1 << 15, EXPLAINED = 2, LOOPS = 3 };

typedef VEC(double) FuzzNumbers;

static bool collect(void *context, const char *bytes, size_t size) {
    Text *text = context;
    text_add_bytes(text, bytes, size);
    return text->count < MAX_TEXT;
}

// Whether the writer has put all of the model into the text.
static bool written(const Model *model, bool (*write)(const Model *model, Sink sink), Text *text) {
    size_t errors = model->diagnostics->errors;
    text->count = 0;
    return write(model, (Sink){.write = collect, .context = text}) && model->diagnostics->errors == errors;
}

static void try_exports(const Model *model, const DiagramLayout *layout) {
    ExportOptions options = {.layout = layout};
    export_vensim(model, &options, (Sink){.write = collect, .context = &(Text){.arena = model->arena}});
    export_xmile(model, &options, (Sink){.write = collect, .context = &(Text){.arena = model->arena}});
}

// Returns sd.txt if it has errors.
static Text try_writers(const Model *model) {
    Workspace *workspace = model->workspace;
    Text text = {.arena = model->arena};
    written(model, write_json, &text);
    if (!written(model, write_flat, &text)) return (Text){0};
    const Model *flat =
        model_build(package_load(workspace, fuzz_add_source(workspace, "sd.txt", &text)), &(BuildOptions){0});
    return flat && !flat->errors ? (Text){0} : text;
}

static void try_diagrams(const Model *model) {
    Text text = {.arena = model->arena};
    for (DiagramKind kind = 0; kind < DIAGRAM_KINDS; kind++)
        if (diagram_exists(model, kind))
            diagram_write(model, &(DiagramOptions){.kind = kind}, (Sink){.write = collect, .context = &text});
    diagram_write_loops(model, LOOPS, (Sink){.write = collect, .context = &text});
}

// A class's documentation may name its colour.
static void try_colours(const Model *model) {
    VEC_EACH (class, &model->classes)
        agent_colours_choose(model->arena, model, &(AgentGroup){.class = *class}, 1, chart_new(model->arena));
}

// Only with the author's views, since a layout of our own takes long and reads nothing more of the input.
static void try_scene(const Model *model, const DiagramLayout *layout) {
    if (!layout) return;

    SceneOptions options = {.kind = DIAGRAM_STOCK};
    VEC_PUSH(model->arena, &options.layouts, layout);
    Scene scene = scene_make(model, model->arena, &options);
    scene_write_json(&(Text){.arena = model->arena}, "scene", &scene);
}

typedef struct {
    const Model *model;
    size_t left;
} Explaining;

static void explain(void *context, const char *name, const Variable *variable, uint32_t row) {
    (void)name;
    Explaining *explaining = context;
    if (explaining->left-- <= EXPLAINED) model_explain(explaining->model, (ValueRef){variable, row});
}

static void release_run(void *run) {
    run_free(run);
}

static FuzzNumbers simulate(const Model *model, const LowerOptions *options, VectorSet vectors, CodeChoice code) {
    FuzzNumbers numbers = {0};
    Run *run = run_new(model_lower(model, options), &(Host){.vectors = vectors, .code = code});
    if (!run) return numbers;
    ArenaGuard guard;
    arena_guard(model->arena, &guard, release_run, run);
    run_start(run, 1);
    for (RunEvent event; (event = run_next(run)) != RUN_OVER;) {
        RowCursor cursor = {0};
        for (double value; event == RUN_ROW && run_has_row(run, 0) && run_read_row(run, 0, &cursor, &value, 1);) {
            fuzz_require(model->workspace, !isinf(value), "a reported value is infinite", NULL);
            VEC_PUSH(model->arena, &numbers, value);
        }
    }
    if (run->lanes->status == LANE_FAILED && !options->store_all) run_report_failure(model, run, 0);
    arena_unguard(&guard);
    return numbers;
}

// A run that works out more may fail sooner.
static void require_same(const Model *model, FuzzNumbers a, FuzzNumbers b, const char *what) {
    for (size_t i = 0; i < a.count && i < b.count; i++)
        fuzz_require(model->workspace, a.items[i] == b.items[i] || (isnan(a.items[i]) && isnan(b.items[i])), what,
                     NULL);
}

// Returns whether the run got past its start.
static bool try_runs(const Model *model, Outputs outputs) {
    Clock clock = model->clock;
    if (clock.steps > STEPS) clock.steps = STEPS;

    LowerOptions usual = {.clock = &clock, .outputs = outputs};
    FuzzNumbers alone = simulate(model, &usual, VECTORS_BEST, CODE_INTERPRETED);
    for (VectorSet vectors = VECTORS_BASELINE; vectors < VECTORS_BEST; vectors++) {
        FuzzNumbers native = simulate(model, &usual, vectors, CODE_NATIVE);
        require_same(model, alone, native, "machine code gives other results");
    }

    LowerOptions storing = {.clock = &clock, .outputs = outputs, .store_all = true};
    require_same(model, alone, simulate(model, &storing, VECTORS_BASELINE, CODE_INTERPRETED),
                 "storing every value changes the results");

    LowerOptions ensemble = {.clock = &clock, .outputs = outputs, .ensemble = true};
    if (model_suits_ensemble(model)) {
        FuzzNumbers in_lanes = simulate(model, &ensemble, VECTORS_AVX2, CODE_NATIVE);
        require_same(model, alone, in_lanes, "an ensemble gives other results");
    }
    return alone.count;
}

static bool go_on(void *context, double done, double total) {
    (void)context;
    (void)done;
    (void)total;
    return true;
}

// These take the model's own clock.
static void try_whole_runs(const Model *model) {
    if (model->clock.steps > MAX_WHOLE_STEPS) return;

    RunContext context = {.host = &(Host){0}, .report = go_on};
    if (model->checks.count) model_run_checks(model, &context);

    LoopAnalysis analysis = {0};
    if (model_score_loops(model, &(LoopOptions){0}, &context, model->arena, &analysis) != LOOPS_SCORED) return;

    Text text = {.arena = model->arena};
    Heading heading = loops_heading(model->arena, &analysis, &(BuildOptions){0});
    loops_write_report(&analysis, &heading, &text);
}

void fuzz_use_model(void *context, const Model *model) {
    (void)context;
    size_t rows = 0;
    VEC_EACH (table, &model->tables) rows += table->rows;
    if (model->errors || !model->populated || rows > MAX_ROWS) return;
    Outputs outputs = {0};
    select_values(model, &(Strings){(const char *[]){"*"}, 1, 1}, &outputs);
    Text faulty = try_writers(model);
    const DiagramLayout *layout = import_layout(model->workspace, model->package->root->source);
    try_exports(model, layout);
    try_diagrams(model);
    try_scene(model, layout);
    try_colours(model);
    outputs_visit(model, &outputs, explain, &(Explaining){model, outputs_count(&outputs)});
    fuzz_require(model->workspace, !try_runs(model, outputs) || !faulty.count, "sd.txt has errors", &faulty);
    try_whole_runs(model);
}
