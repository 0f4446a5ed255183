// Runs two versions side by side, a saved row at a time, and keeps for each variable its first and largest difference.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/diff/behaviour.h"
#include "compiler/model/shown_units.h"
#include "compiler/query/describe.h"
#include "compiler/query/fault.h"
#include "compiler/query/select.h"
#include "runtime/results/rows.h"

static void add_old_column(void *context, const char *name, const Variable *variable, uint32_t row) {
    RunPair *pair = context;
    size_t column = pair->old.width++;
    (void)name;

    pair->name.count = 0;
    write_renamed_value(&pair->name, &(ModelRenames){pair->renames, pair->old.model, pair->new.model}, variable, row);
    const Name *current = name_of(&pair->workspace->names, text_string(&pair->name));

    pair->variables[column] = (ComparedVariable){.divergence.name = current->text, .old_column = column};
    *map_slot_at(&pair->scratch, &pair->by_name, current->key) = &pair->variables[column];
}

static void add_new_column(void *context, const char *name, const Variable *variable, uint32_t row) {
    RunPair *pair = context;
    size_t column = pair->new.width++;
    const Name *current = name_of(&pair->workspace->names, name);

    ComparedVariable *compared = map_get_at(&pair->by_name, current->key);
    if (!compared) {
        VEC_PUSH(&pair->workspace->arena, &pair->behaviour.only_new, current->text);
        return;
    }
    compared->divergence.name = current->text;
    compared->variable = variable;
    compared->row = row;
    compared->new_column = column;
    compared->paired = true;
}

void version_advance(VersionRun *version) {
    RunEvent event = RUN_BUSY;
    while (event == RUN_BUSY) event = run_next(version->run);

    version->running = event == RUN_ROW;
    if (!version->running) return;

    run_read_row(version->run, 0, &(RowCursor){0}, version->row, version->width);
    version->time = version->run->clock[CLOCK_TIME];
    version->rows++;
}

double compared_gap(ComparedValues values) {
    if (isnan(values.old) != isnan(values.new)) return INFINITY;
    return isnan(values.old) ? 0 : fabs(values.new - values.old);
}

static bool is_material(ComparedVariable *compared, ComparedValues values) {
    if (fabs(values.old) > compared->scale) compared->scale = fabs(values.old);
    return compared_gap(values) > BEHAVIOUR_TOLERANCE * compared->scale;
}

static void compare_values(ComparedVariable *compared, ComparedValues values) {
    if (!is_material(compared, values)) return;

    Divergence *divergence = &compared->divergence;
    if (!compared->differs) divergence->first = values;
    if (compared_gap(values) > compared_gap(divergence->largest)) divergence->largest = values;
    compared->differs = true;
}

static void compare_rows(RunPair *pair, double time) {
    pair->behaviour.times++;
    for (size_t i = 0; i < pair->old.width; i++) {
        ComparedVariable *compared = &pair->variables[i];
        if (!compared->paired) continue;
        ComparedValues values = {time, pair->old.row[compared->old_column], pair->new.row[compared->new_column]};
        compare_values(compared, values);
    }
}

// A run that has ended is ahead of any other.
static double time_of(const VersionRun *version) {
    return version->running ? version->time : INFINITY;
}

// The two may have different steps, so the one that is behind goes on alone.
static void run_in_step(RunPair *pair) {
    version_advance(&pair->old);
    version_advance(&pair->new);

    while (pair->old.running || pair->new.running) {
        double old_time = time_of(&pair->old);
        double new_time = time_of(&pair->new);
        if (old_time < new_time) {
            pair->behaviour.times_only_old++;
            version_advance(&pair->old);
        } else if (new_time < old_time) {
            pair->behaviour.times_only_new++;
            version_advance(&pair->new);
        } else {
            compare_rows(pair, new_time);
            version_advance(&pair->old);
            version_advance(&pair->new);
        }
    }
}

static bool has_failed(const VersionRun *version) {
    return version->run->lanes->status == LANE_FAILED;
}

// Where an UNTIL decides the end, the last rows are the outcome, though they are not of one time.
static void compare_ends(RunPair *pair) {
    BehaviourDiff *behaviour = &pair->behaviour;
    behaviour->old_end = pair->old.time;
    behaviour->new_end = pair->new.time;

    bool has_until = pair->old.model->until || pair->new.model->until;
    if (!has_until || pair->old.time == pair->new.time || has_failed(&pair->old) || has_failed(&pair->new)) return;
    behaviour->ends_apart = true;

    for (size_t i = 0; i < pair->old.width; i++) {
        ComparedVariable *compared = &pair->variables[i];
        if (!compared->paired) continue;

        Divergence *divergence = &compared->divergence;
        ComparedValues final = {pair->new.time, pair->old.row[compared->old_column],
                                pair->new.row[compared->new_column]};
        divergence->final = final;
        divergence->ends_apart = is_material(compared, final);
        if (!divergence->ends_apart || compared->differs) continue;

        divergence->only_at_end = true;
        compare_values(compared, final);
    }
}

// Those that differ only at the end come first, or the outcome would be cut from a long list. Among those that part at
// the same time, the order of the results stays.
static int compare_first_times(const void *left, const void *right) {
    const ComparedVariable *a = left;
    const ComparedVariable *b = right;
    if (a->divergence.only_at_end != b->divergence.only_at_end) return a->divergence.only_at_end ? -1 : 1;
    if (a->divergence.first.time != b->divergence.first.time)
        return a->divergence.first.time < b->divergence.first.time ? -1 : 1;
    return a->old_column < b->old_column ? -1 : 1;
}

static void list_differences(RunPair *pair) {
    Arena *arena = &pair->workspace->arena;
    BehaviourDiff *behaviour = &pair->behaviour;
    qsort(pair->variables, pair->old.width, sizeof(ComparedVariable), compare_first_times);

    for (size_t i = 0; i < pair->old.width; i++) {
        const ComparedVariable *compared = &pair->variables[i];
        if (compared->paired)
            behaviour->variables++;
        else
            VEC_PUSH(arena, &behaviour->only_old, compared->divergence.name);
        if (compared->differs) VEC_PUSH(arena, &behaviour->divergences, compared->divergence);
    }
}

static bool selects_any(const Model *model, const char *pattern) {
    Diagnostics kept = diag_clear(model->diagnostics);
    bool found = select_values(model, &(Strings){&pattern, 1, 1}, &(Outputs){0});
    *model->diagnostics = kept;
    return found;
}

// The patterns, of which those that the old model knows only by its own names are given those.
static Strings patterns_for_old(RunPair *pair, const Strings *patterns) {
    Strings known = {0};
    VEC_EACH (pattern, patterns) {
        const char *before = pattern_before_renames(pair->workspace, pair->changes, *pattern);
        bool is_renamed = strcmp(before, *pattern) != 0 && !option_divider(*pattern);
        bool needs_old_names =
            is_renamed && !selects_any(pair->old.model, *pattern) && selects_any(pair->old.model, before);
        VEC_PUSH(&pair->scratch, &known, needs_old_names ? before : *pattern);
    }
    return known;
}

// Builds the model and selects its outputs. False after an error.
static bool build_version(RunPair *pair, VersionRun *version, const BehaviourOptions *options) {
    BuildOptions build = options->build;
    build.arena = &pair->scratch;

    version->model = build_define(version->package, version->define, build);
    if (!version->model) return false;

    Strings patterns = version == &pair->old ? patterns_for_old(pair, &options->patterns) : options->patterns;
    return select_values(version->model, &patterns, &version->outputs);
}

static void pair_columns(RunPair *pair) {
    pair->name = (Text){.arena = &pair->scratch};
    pair->variables = NEW_ARRAY(&pair->scratch, ComparedVariable, outputs_count(&pair->old.outputs));
    outputs_visit(pair->old.model, &pair->old.outputs, add_old_column, pair);
    outputs_visit(pair->new.model, &pair->new.outputs, add_new_column, pair);

    pair->old.row = NEW_ARRAY(&pair->scratch, double, pair->old.width);
    pair->new.row = NEW_ARRAY(&pair->scratch, double, pair->new.width);
}

static const Program *lower_version(const VersionRun *version) {
    return model_lower(version->model, &(LowerOptions){.outputs = version->outputs, .reports_missing = true});
}

// Leaves `run` NULL where there is no memory for it.
static void start_run(VersionRun *version, const Program *program, const Host *host) {
    version->run = run_new(program, host);
    if (version->run) run_start(version->run, 1);
}

static void report_failure(const VersionRun *version) {
    if (has_failed(version)) run_report_failure(version->model, version->run, 0);
}

static void run_both(RunPair *pair, const BehaviourOptions *options) {
    // Both are lowered first: that may escape for lack of memory, and no arena would free a run.
    const Program *old_program = lower_version(&pair->old);
    const Program *new_program = lower_version(&pair->new);
    start_run(&pair->old, old_program, options->host);
    start_run(&pair->new, new_program, options->host);

    if (pair->old.run && pair->new.run) {
        run_in_step(pair);
        compare_ends(pair);
        report_failure(&pair->old);
        report_failure(&pair->new);
        if (options->with_charts) behaviour_record_charts(pair);
    } else {
        diag_error(&pair->workspace->diagnostics, (Span){0}, "there is not enough memory to run both versions");
    }

    run_free(pair->old.run);
    run_free(pair->new.run);
}

// A review's texts outlast the models.
static void describe_runs(RunPair *pair, const BehaviourOptions *options) {
    Arena *arena = &pair->workspace->arena;
    const Model *model = pair->new.model;
    describe_model(arena, &pair->behaviour.heading, model, &options->build);
    describe_clock(arena, &pair->behaviour.heading, model);
    pair->behaviour.time_label = model_time_label(arena, model);
}

// Adds the behaviour of one DEFINE to the comparison, if both versions build.
static void compare_runs(Comparison *comparison, VersionRun old, VersionRun new, const Map *renames,
                         const BehaviourOptions *options) {
    Workspace *workspace = new.package->workspace;
    RunPair pair = {
        .workspace = workspace,
        .scratch = arena_scratch(&workspace->arena),
        .changes = &comparison->changes,
        .renames = renames,
        .old = old,
        .new = new,
        .behaviour.define = new.define ? new.define->name->text : NULL,
    };

    // The errors of both are reported.
    bool old_built = build_version(&pair, &pair.old, options);
    bool new_built = build_version(&pair, &pair.new, options);
    if (old_built && new_built) {
        pair_columns(&pair);
        pair.behaviour.calendar = pair.new.model->calendar;
        if (options->with_charts) describe_runs(&pair, options);
        run_both(&pair, options);
        list_differences(&pair);
        VEC_PUSH(&workspace->arena, &comparison->behaviours, pair.behaviour);
    }

    workspace_release(workspace, &pair.scratch);
}

void diff_behaviour(Comparison *comparison, const Package *old, const Package *new, const BehaviourOptions *options) {
    Workspace *workspace = new->workspace;
    Map renames = list_renames(&workspace->arena, &comparison->changes);
    DefinePairs pairs = pair_defines(old, new, &comparison->changes);
    comparison->simulated = true;

    VEC_EACH (pair, &pairs) {
        if (!pair->in_old || !pair->in_new || !define_is_wanted(&workspace->names, *pair, options->build.define))
            continue;

        VersionRun before = {.package = old, .define = pair->old};
        VersionRun after = {.package = new, .define = pair->new};
        compare_runs(comparison, before, after, &renames, options);
    }
}
