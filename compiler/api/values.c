// Reads and changes the values of a stepped run, between its steps.
#include <string.h>

#include "compiler/api/stepping.h"
#include "runtime/agents/population.h"

// Returns none after an error.
typedef PathTargets TargetFinder(const CompiledModel *compiled, const char *text);

// What `find` says of a text is kept in `known`, so that a game's loop does not fill the compiled model's arena.
static PathTargets look_up(ApiCall *call, Map *known, const char *text, TargetFinder *find) {
    api_lock(call);
    const Model *model = call->compiled->model;
    const PathTargets *kept = map_get(known, text, strlen(text));

    PathTargets targets;
    if (kept) {
        // This use has left nothing in the arena.
        targets = *kept;
        call->compiled->uses--;
    } else {
        targets = find(call->compiled, text);
        if (targets.count)
            *map_slot(model->arena, known, text, strlen(text)) = arena_copy(model->arena, &targets, sizeof targets);
    }

    api_unlock(call);
    return targets;
}

// A TargetFinder for the PATH of a setting.
static PathTargets find_path(const CompiledModel *compiled, const char *path) {
    return model_find_path(compiled->model, &compiled->options, path);
}

// The one value that a path names; or else a target without a variable, and nothing is reported.
static PathTarget find_by_path(const CompiledModel *compiled, const char *path) {
    PathTargets found = find_path(compiled, path);
    diag_clear(compiled->model->diagnostics);

    PathTarget none = {.rows.count = 1};
    if (found.count != 1) return none;

    PathTarget target = found.items[0];
    if (!target.variable || target.by_class || target.rows.count != 1) return none;
    return variable_definition(target.variable, target.rows.first) ? target : none;
}

// A TargetFinder for the name of one value.
static PathTargets find_value(const CompiledModel *compiled, const char *name) {
    const Model *model = compiled->model;

    // A path is found at once, and a selected NAME=EXPR goes before it.
    PathTarget target = find_by_path(compiled, name);
    VEC_EACH (column, &model->columns)
        if ((*column)->name->key == name_of(&model->workspace->names, name)->key) target.variable = *column;

    if (!target.variable && option_divider(name)) {
        diag_error(model->diagnostics, (Span){0}, "'%s' is not a name; select it when the run is started", name);
        return (PathTargets){0};
    }

    // A pattern is compared with every name, but knows all their spellings.
    if (!target.variable) target.variable = select_one(model, name, &target.rows.first);
    if (!target.variable) return (PathTargets){0};
    return (PathTargets){.items = arena_copy(model->arena, &target, sizeof target), .count = 1, .capacity = 1};
}

typedef struct {
    const Run *run;
    const char *name;
    double value; // the result, which starts as NaN
} GetArguments;

static HectorStatus get(ApiCall *call) {
    GetArguments *arguments = call->arguments;
    const Run *run = arguments->run;
    if (has_failed(run)) return REFUSE(call, "the run has failed, so it has no present values");

    PathTargets found = look_up(call, &call->compiled->names_read, arguments->name, find_value);
    if (!found.count) return HECTOR_INVALID;

    const Variable *variable = found.items[0].variable;
    uint32_t row = found.items[0].rows.first;
    if (!run_row_is_gone(run, variable->table, row)) arguments->value = *run_cell(run, variable->id, row, 0);
    return HECTOR_OK;
}

HectorStatus hector_get(HectorRun *run, const char *name, double *value, HectorDiagnostics **diagnostics) {
    GetArguments arguments = {.run = run->run, .name = name, .value = NAN};
    ApiCall call = stepped_call(run, &arguments);
    HectorStatus status = api_serve(&call, get, diagnostics);
    *value = arguments.value;
    return status;
}

// Why the variable cannot take the value, or NULL.
static const char *objection(const Variable *variable, const HectorSetting *setting) {
    if (setting->expression) return "during a run it takes a number, not an expression";

    // NaN gives a value its equation back, and a state has none.
    double value = setting->value;
    if (isinf(value) || (isnan(value) && variable_is_state(variable))) return "it needs a finite number";

    if (variable->declared == N_STATE) return value == 0 || value == 1 ? NULL : "a state is 0 or 1";
    if (variable->declared == N_STOCK) return variable->nonnegative && value < 0 ? "it is NONNEGATIVE" : NULL;

    bool has_slot = variable->settings && variable->settings->changed;
    return has_slot ? NULL : "it is no property, PROC, rate, stock or state";
}

// The column that takes a change: a state's own, or the slot that overrides an equation.
static const Variable *column_to_write(PathTarget target) {
    if (variable_is_state(target.variable)) return target.variable;
    if (target.by_class) return target.variable->settings->changed_default;
    return target.variable->settings->changed;
}

static void write_cells(Run *run, PathTarget target, double given) {
    const Variable *column = column_to_write(target);
    double value = given * target.scale;

    // A slot that nothing reads is not stored.
    if (!run->columns[column->id]) return;

    for (uint32_t i = 0; i < target.rows.count; i++) {
        uint32_t row = rows_at(target.rows, i);
        if (variable_definition(target.variable, row)) *run_cell(run, column->id, row, 0) = value;
    }

    // The born follow their prototypes, which a class's rows include.
    uint32_t table = column->table;
    uint32_t first_born = run->program->tables.items[table].rows;
    for (uint32_t row = first_born; row < run->tables[table].rows; row++) {
        uint32_t prototype = population_origin(run, table, row);
        if (rows_contain(target.rows, prototype) && variable_definition(target.variable, prototype))
            *run_cell(run, column->id, row, 0) = value;
    }
}

static const char *why_idle(const PathTarget *target) {
    if (!target->rows.count) return "no instance has it";
    if (target->by_class) return "it is the class's default, and no instance follows that";
    return "an AFFECT replaces that equation without reading it";
}

// After an error, the run may be changed in part.
static HectorStatus apply_setting(ApiCall *call, Run *run, const HectorSetting *setting) {
    PathTargets targets = look_up(call, &call->compiled->paths_set, setting->path, find_path);
    if (!targets.count) return HECTOR_INVALID;

    bool has_effect = false;
    VEC_EACH (target, &targets) {
        const char *why = objection(target->variable, setting);
        if (why) return REFUSE(call, "%s cannot be changed so: %s", setting->path, why);

        write_cells(run, *target, setting->value);
        if (!target->idle) has_effect = true;
    }

    if (!has_effect) return REFUSE(call, "changing %s has no effect: %s", setting->path, why_idle(targets.items));
    return HECTOR_OK;
}

// Returns NULL when memory runs out.
static Run *copy_to_change(HectorRun *stepped) {
    Run *spare = stepped->spare;
    stepped->spare = NULL;
    return spare ? run_copy_over(spare, stepped->run) : run_copy(stepped->run, &stepped->host);
}

// The changes are tried on a copy, which replaces the run only if all goes well.
static HectorStatus change(ApiCall *call) {
    HectorRun *stepped = call->arguments;
    if (has_failed(stepped->run)) return REFUSE(call, "the run has failed, so it cannot be changed");

    Run *changed = api_require(call, copy_to_change(stepped));
    call->run = changed;
    for (size_t i = 0; i < call->options.setting_count; i++)
        if (apply_setting(call, changed, &call->options.settings[i]) != HECTOR_OK) return HECTOR_INVALID;

    run_refresh(changed);
    if (!stepped_observe(stepped, changed)) {
        // The run itself has not failed.
        stepped_report_failure(call, changed, BETWEEN_STEPS);
        return HECTOR_INVALID;
    }

    // The call frees what it holds. A population cannot be copied over another.
    if (stepped->run->population) {
        call->run = stepped->run;
    } else {
        call->run = NULL;
        stepped->spare = stepped->run;
    }
    stepped->run = changed;
    return HECTOR_OK;
}

HectorStatus hector_set(HectorRun *run, const HectorSetting *settings, size_t count, HectorDiagnostics **diagnostics) {
    ApiCall call = stepped_call(run, run);
    call.options = (HectorOptions){.settings = settings, .setting_count = count};
    return api_serve(&call, change, diagnostics);
}
