// Builds and lowers a model for a call's options. Numbers that are set become inputs, so that a call which differs in
// them alone finds its compiled model ready; unless they shape the model, which then serves those numbers only.
#include <stdlib.h>
#include <string.h>

#include "compiler/api/api.h"
#include "runtime/base/number.h"

// What a build takes for each value, and for each byte of source.
enum { BYTES_PER_VALUE = 16, BYTES_PER_SOURCE_BYTE = 50 };

void compiled_model_release(CompiledModel *compiled) {
    if (!compiled) return;
    size_t references_before = atomic_fetch_sub(&compiled->references, 1);
    assert(references_before > 0);
    if (references_before > 1) return;

    arena_registry_free(&compiled->registry);
    mutex_close(&compiled->lock);
    free(compiled);
}

// A copy of a text that may be NULL, since the caller's does not outlast the call.
static const char *own_text(CompiledModel *compiled, const char *text) {
    return text ? arena_string(&compiled->workspace.arena, text, strlen(text)) : NULL;
}

const char *api_define(const ApiCall *call) {
    return call->options.define ? call->options.define : call->model->define;
}

void options_list_specs(const HectorOptions *options, const char *specs[SPECS]) {
    const char *given[SPECS] = {
        [SPEC_DT] = options->dt,     [SPEC_START] = options->start,   [SPEC_STOP] = options->stop,
        [SPEC_SAVE] = options->save, [SPEC_METHOD] = options->method, [SPEC_SEED] = options->seed,
    };
    memcpy(specs, given, sizeof given);
}

// The setting as PATH=EXPR.
static const char *setting_text(Arena *arena, const HectorSetting *setting) {
    if (setting->expression) return arena_printf(arena, "%s=%s", setting->path, setting->expression);
    return arena_printf(arena, "%s=%s", setting->path, NUMBER_TEXT(setting->value));
}

// Gives the compiled model its build options and patterns.
static void copy_options(const ApiCall *call, CompiledModel *compiled) {
    Arena *arena = &compiled->workspace.arena;
    const HectorOptions *given = &call->options;
    BuildOptions *options = &compiled->options;

    options->define = own_text(compiled, api_define(call));
    options_list_specs(given, options->specs);
    for (SpecKey key = 0; key < SPECS; key++) options->specs[key] = own_text(compiled, options->specs[key]);
    options->specs[SPEC_TOLERANCE] = own_text(compiled, call->model->extras.tolerance);

    if (given->select) select_split(arena, given->select, &compiled->patterns, &options->columns);

    // Settings come after the fits' values, and so overrule them.
    for (size_t i = 0; i < given->setting_count; i++)
        VEC_PUSH(arena, &options->sets, setting_text(arena, &given->settings[i]));
}

// False after an error.
static bool check_settings(ApiCall *call) {
    for (size_t i = 0; i < call->options.setting_count; i++) {
        const HectorSetting *setting = &call->options.settings[i];
        if (!setting->expression && !isfinite(setting->value))
            diag_error(&call->diagnostics, (Span){0}, "the value for %s is not a finite number", setting->path);
    }
    return !call->diagnostics.errors;
}

bool compiled_model_open(ApiCall *call) {
    assert(!call->compiled);
    if (!check_settings(call)) return false;

    CompiledModel *compiled = api_require(call, calloc(1, sizeof *compiled));
    compiled->references = 1;
    mutex_open(&compiled->lock);
    call->compiled = compiled;

    Workspace *workspace = &compiled->workspace;
    workspace_open(workspace, call->on_out_of_memory);
    workspace->arena.registry = &compiled->registry;
    workspace->reader = (Reader){model_read_file, call->model};

    api_lock(call);
    if (!extras_apply(call)) return false;
    copy_options(call, compiled);

    const Source *source = workspace_read(workspace, own_text(compiled, call->model->path), (Span){0});
    if (!source) return false;

    compiled->package = package_load(workspace, source);
    return true;
}

static size_t estimate_size(const Model *model) {
    size_t size = (size_t)(BYTES_PER_VALUE * model_count_values(model));
    VEC_EACH (source, &model->workspace->sources.files) size += (size_t)BYTES_PER_SOURCE_BYTE * (*source)->size;
    return size;
}

void compiled_model_hint_define(const CompiledModel *compiled) {
    VEC_EACH (item, &compiled->workspace.diagnostics.list) {
        Diagnostic *diagnostic = *item;
        if (diagnostic->hint && !strcmp(diagnostic->hint, CHOOSE_DEFINE_HINT))
            diagnostic->hint = "choose one with the option `define`";
    }
}

const Model *compiled_model_private(ApiCall *call) {
    if (!compiled_model_open(call)) return NULL;

    const Model *model = model_build(call->compiled->package, &call->compiled->options);
    if (!model) compiled_model_hint_define(call->compiled);
    return model && !model->errors ? model : NULL;
}

// Whether every number that is set has a slot, and none of them has shaped the model.
static bool takes_other_numbers(const CompiledModel *compiled) {
    const SetSlot *slots = compiled->options.set_slots;
    if (!slots || compiled->model->structure_varies) return false;

    for (size_t i = 0; i < compiled->options.sets.count; i++)
        if (slots[i].wanted && !slots[i].slot) return false;
    return true;
}

static const double *copy_numbers(Arena *arena, const HectorOptions *options) {
    double *values = NEW_ARRAY(arena, double, options->setting_count);
    for (size_t i = 0; i < options->setting_count; i++) values[i] = options->settings[i].value;
    return values;
}

bool compiled_model_build(ApiCall *call, ModelPurpose purpose) {
    assert(call->locked);
    CompiledModel *compiled = call->compiled;
    compiled->options.changeable = purpose == FOR_STEPPING;

    const Model *model = model_build(compiled->package, &compiled->options);
    compiled->model = model;
    if (!model) {
        compiled_model_hint_define(compiled);
        return false;
    }
    if (model->errors) return false;
    if (!select_values(model, &compiled->patterns, &compiled->outputs)) return false;

    if (!takes_other_numbers(compiled)) compiled->values = copy_numbers(model->arena, &call->options);
    compiled->key = cache_key(call, model->arena, purpose);
    compiled->size = estimate_size(model);
    api_unlock(call);
    cache_add(call->model, compiled);
    return true;
}

// The slots of a call's settings, which follow those of the fits' values.
static SetSlot *slots_of_settings(const BuildOptions *options) {
    return options->set_slots + options->fitted_in.count;
}

// Asks the build for a slot for each setting that is a number. Returns whether there are any.
static bool ask_for_slots(CompiledModel *compiled, const HectorOptions *options) {
    compiled->options.set_slots = NEW_ARRAY(&compiled->workspace.arena, SetSlot, compiled->options.sets.count);
    SetSlot *slots = slots_of_settings(&compiled->options);

    bool any = false;
    for (size_t i = 0; i < options->setting_count; i++) {
        if (options->settings[i].expression) continue;
        slots[i].wanted = true;
        any = true;
    }
    return any;
}

bool compiled_model_find(ApiCall *call, ModelPurpose purpose) {
    if (!check_settings(call)) return false;
    call->compiled = cache_find(call, purpose);
    if (call->compiled) return true;

    if (!compiled_model_open(call)) return false;
    bool has_slots = ask_for_slots(call->compiled, &call->options);
    if (compiled_model_build(call, purpose)) return true;
    if (!has_slots) return false;

    // An input cannot decide a WHEN, so what is wrong with slots may be right with plain numbers.
    api_drop_compiled_model(call);
    return compiled_model_open(call) && compiled_model_build(call, purpose);
}

static void add_name(void *context, const char *name, const Variable *variable, uint32_t row) {
    (void)variable;
    (void)row;
    CompiledModel *compiled = context;
    table_add_name(&compiled->names, name);
    compiled->width++;
}

// Gives the compiled model its names and then its program, which tells other threads that both are ready.
static void lower(CompiledModel *compiled, bool final) {
    const Model *model = compiled->model;
    compiled->names.arena = model->arena;
    add_name(compiled, "time", NULL, 0);
    outputs_visit(model, &compiled->outputs, add_name, compiled);

    // A stepped run keeps every value, so that any can be read, and a failure traced where it stands.
    LowerOptions options = {
        .outputs = compiled->outputs,
        .final_only = final && !model->changeable,
        .stepping = model->changeable,
        .store_all = model->changeable,
        .whole_columns = model->changeable,
        .reports_missing = true,
    };
    compiled->program = model_lower(model, &options);
}

static void write_slots(Run *run, const SetSlot *slots, const HectorOptions *options) {
    for (size_t i = 0; i < options->setting_count; i++) {
        const SetSlot *set = &slots[i];
        if (!set->slot) continue;

        for (uint32_t k = 0; k < set->rows.count; k++)
            *run_cell(run, set->slot->id, rows_at(set->rows, k), 0) = options->settings[i].value;
    }
}

Run *compiled_model_start(ApiCall *call, const Host *host) {
    CompiledModel *compiled = call->compiled;
    if (!compiled->program) {
        // Another thread may lower it while this one waits.
        api_lock(call);
        if (!compiled->program) lower(compiled, call->options.final);
        api_unlock(call);
    }

    call->run = model_require_run(&call->arena, compiled->model, compiled->program, host);
    if (compiled->options.set_slots) write_slots(call->run, slots_of_settings(&compiled->options), &call->options);
    run_start(call->run, 1);
    return call->run;
}
