// The order of the work: the metamodel; global SETs and SPECs; instances; their SETs and LINKs; activations and
// AFFECTs; flows; and last, what can only be judged on the whole.
#include "compiler/define/build.h"

#include <string.h>

#include "compiler/define/define.h"
#include "compiler/graph/order.h"
#include "compiler/tables/data_tables.h"
#include "compiler/units/units.h"

// `arena` is NULL for the workspace's.
static Model *new_model(const Package *package, Arena *arena) {
    Workspace *workspace = package->workspace;
    if (!arena) arena = &workspace->arena;

    Model *model = NEW(arena, Model);
    *model =
        (Model){.workspace = workspace, .arena = arena, .diagnostics = &workspace->diagnostics, .package = package};
    model->build = NEW(arena, ModelBuild);
    model->summaries = NEW(arena, FunctionSummaries);
    *model->summaries = (FunctionSummaries){.arena = arena, .library = &model->library};
    model->clock = (Clock){.stop = 100, .dt = 1, .save_every = 1, .seed = 1};
    return model;
}

// Hands an IGNORE's names to the instance above it.
static void add_ignored(Model *model, Instance *under, const Node *ignore) {
    // An instance without a node stands for one that a syntax error has swallowed.
    if (!under || (under->node && !under->node->kids[INSTANCE_FILE])) {
        diag_error(model->diagnostics, ignore->span, "IGNORE follows a NEW ... FROM");
        return;
    }
    NODE_EACH (name, ignore) VEC_PUSH(model->arena, &under->ignored, *name);
}

// Appends an item that stands under an instance, or NULL. Returns the instance that the next item stands under.
static Instance *add_statement(Model *model, DefineStatements *statements, const Node *node, uint32_t level,
                               Instance *under) {
    if (node->kind == N_INSTANCE) {
        under = NEW(model->arena, Instance);
        *under = (Instance){.name = node->name, .node = node};
    } else if (node->kind == N_IGNORE) {
        add_ignored(model, under, node);
    } else if (node->kind == N_ERROR) {
        // What follows may have been meant for an instance that was lost.
        under = NEW(model->arena, Instance);
    }

    VEC_PUSH(model->arena, statements, (DefineStatement){.node = node, .under = under, .level = level});
    return under;
}

// The statements of a flat file, or of a DEFINE after those of its bases; and then the options.
static DefineStatements list_statements(Model *model, const Nodes *defines, const BuildOptions *options) {
    DefineStatements statements = {0};
    VEC_EACH (item, &model->package->flat)
        if (!node_is_member(*item)) add_statement(model, &statements, *item, 0, NULL);

    for (uint32_t level = 0; level < defines->count; level++) {
        Instance *under = NULL;
        NODE_EACH (item, defines->items[level]->kids[BLOCK_ITEMS])
            under = add_statement(model, &statements, *item, level, under);
    }

    add_options(model, &statements, options, (uint32_t)defines->count + 1);
    place_fitted_values(model, &statements, defines, options->sliders);
    return statements;
}

// Adds a global of the DEFINE's own, which may name instances. The node is a CHECK or an expression.
static Variable *add_global(Model *model, const Name *name, const Node *node) {
    Variable *variable = model_add_variable(model, model->globals, VAR_FORMULA, name);
    variable->node = node;

    Equation equation;
    Placements placements = {0};
    Scope scope = scope_open(model, model->globals, &equation, variable, &placements);
    equation.sees_instances = true;
    if (node->kind == N_CHECK) {
        check_assertion(&scope, node);
    } else {
        scope_define(&scope, variable, check_number(&scope, node), node);
    }

    apply_placements(model, &placements, model->globals->rows);
    return variable;
}

// Adds the global of a NAME=EXPR. A bare expression is its own name.
static void add_result_column(Model *model, const char *column) {
    const char *divider = option_divider(column);
    const char *expression = divider ? divider + 1 : column;
    size_t name_size = divider ? (size_t)(divider - column) : strlen(column);
    while (name_size && column[name_size - 1] == ' ') name_size--;

    const Name *name = name_intern(&model->workspace->names, column, name_size);
    const Node *node = parse_option(model, "expression", expression, strlen(expression));
    VEC_PUSH(model->arena, &model->columns, add_global(model, name, node));
}

// Adds the CHECKs, UNTIL and the options' columns. `own_level` is that of the DEFINE that is being built.
static void add_globals(Model *model, const DefineStatements *statements, const BuildOptions *options,
                        uint32_t own_level) {
    Names *names = &model->workspace->names;
    VEC_EACH (statement, statements) {
        if (statement->node->kind != N_CHECK) continue;

        // A variant inherits only CHECK ALWAYS.
        bool always = !statement->node->kids[CHECK_TIME];
        if (always || statement->level == own_level) add_global(model, name_of(names, "CHECK"), statement->node);
    }

    if (model->specs[SPEC_UNTIL]) model->until = add_global(model, name_of(names, "UNTIL"), model->specs[SPEC_UNTIL]);
    VEC_EACH (column, &options->columns) add_result_column(model, *column);
}

static void finish_deferred(Model *model, size_t first, size_t end) {
    for (size_t i = first; i < end; i++)
        model->build->deferred.items[i].finish(model, model->build->deferred.items[i].subject);
}

// Applies the statements. False where the model is too large to go on with.
static bool build_graph(Model *model, const DefineStatements *statements, const BuildOptions *options,
                        uint32_t own_level) {
    size_t deferred_by_metamodel = model->build->deferred.count;

    if (!check_value_count(model)) return false;

    // The globals come first, since SPECs and sizes may read them.
    apply_placements(model, &model->globals->placements, model->globals->rows);
    name_scenario_activations(model, statements);
    apply_model_affects(model);
    apply_global_sets(model, statements);
    declare_specs(model, statements);
    evaluate_space(model);

    // The rows, with their classes' definitions.
    declare_instances(model, statements);
    if (!size_shaped_tables(model) || !check_size(model)) return false;
    model->build->has_instances = true;
    link_parts(model);
    VEC_EACH (class, &model->classes) apply_placements(model, &(*class)->placements, (*class)->rows);
    name_activations(model, statements);
    if (!check_value_count(model)) return false;
    finish_deferred(model, 0, deferred_by_metamodel);
    apply_extension_affects(model);

    // Their own values, which a LINK may read.
    apply_instance_sets(model, statements);
    apply_birth_sets(model);
    confine_positions(model);

    // The links, which an ACTIVATE's WHEN may read.
    declare_links(model, statements);
    model->populated = true;
    VEC_EACH (relation, &model->relations)
        if ((*relation)->sources.count) relation_links(model, *relation);

    apply_activations(model);
    apply_affects(model, statements);
    add_globals(model, statements, options, own_level);

    units_settle(model);
    const_eval_invalidate(model);
    finish_deferred(model, deferred_by_metamodel, model->build->deferred.count);
    return true;
}

// Adds the hidden variables that depend on the whole graph, and checks what can only be judged then.
static void complete_graph(Model *model) {
    confine_positions(model);
    guard_empty_sets(model);
    connect_states(model);
    aim_flows(model);
    validate_links(model);
    if (model->changeable) add_change_slots(model);
    connect_conveyors(model);
    connect_flows(model);
    follow_changing_delays(model);
    guard_changing_links(model);
    split_start_values(model);
    finish_graph(model);
}

static bool is_spec(const Node *item, SpecKey key) {
    return item->kind == N_SPEC && name_is(item->name, spec_key_name(key));
}

// The value of the last such SPEC, which is the one that holds; or NULL.
static const Node *last_spec(const Model *model, const Nodes *defines, SpecKey key) {
    const Node *value = NULL;
    VEC_EACH (item, &model->package->flat)
        if (is_spec(*item, key)) value = (*item)->kids[0];
    VEC_EACH (define, defines)
        NODE_EACH (item, (*define)->kids[BLOCK_ITEMS])
            if (is_spec(*item, key)) value = (*item)->kids[0];
    return value;
}

// The metamodel's equations and data need these two SPECs.
static void declare_time(Model *model, const Nodes *defines) {
    const Node *unit = last_spec(model, defines, SPEC_TIMEUNIT);
    if (unit) units_declare_time(model, unit);

    const Node *date = last_spec(model, defines, SPEC_STARTDATE);
    if (date) declare_start_date(model, date);
}

Model *model_build_unfinished(const Package *package, const BuildOptions *options) {
    Model *model = new_model(package, options->arena);
    size_t earlier_errors = model->diagnostics->errors;
    model->run = options->run;
    model->changeable = options->changeable;
    model->keeps_call = options->keeps_call;
    model->input_source = options->input_source;

    Nodes defines = {0};
    if (!find_declarations(model, options->define, &defines)) return NULL;
    declare_time(model, &defines);
    VEC_EACH (define, &defines) declare_space(model, *define);
    check_metamodel(model);

    DefineStatements statements = list_statements(model, &defines, options);
    bool built = build_graph(model, &statements, options, (uint32_t)defines.count - 1);

    // An editor wants only what names stand for.
    if (built && !package->workspace->symbol_index) {
        if (model->diagnostics->errors == earlier_errors) warn_of_left_out_columns(model);
        check_timing(model);
        settle_definitions(model);

        bool lenient = options->lenient || options->input_source.value;
        if (!lenient && model->diagnostics->errors == earlier_errors) {
            check_options_used(model, &statements, options->always_given);
            check_policies_kept(model, &statements, &defines, &options->compared);
        }
        complete_graph(model);
    }

    model->errors = model->diagnostics->errors - earlier_errors + package->errors;
    return model;
}

// Works out what later stages would otherwise have to add, and drops the state of building.
static const Model *finish_model(Model *model) {
    if (!model->errors) units_finish(model);
    for (uint32_t id = 0; id < model->library.function_bodies.count; id++) function_summary(model->summaries, id);
    model->build_draws = const_eval_has_drawn(build_evaluator(model));

    model->build = NULL;
    return model;
}

const Model *model_build(const Package *package, const BuildOptions *options) {
    Model *model = model_build_unfinished(package, options);
    return model ? finish_model(model) : NULL;
}

const Model *model_build_valid(const Package *package, const BuildOptions *options) {
    if (!package) return NULL;

    const Model *model = model_build(package, options);
    return model && !model->errors ? model : NULL;
}

// Checks the AFFECTs and the braces of PARTs, though there are no rows for them.
static void check_metamodel_statements(Model *model) {
    apply_model_affects(model);
    apply_extension_affects(model);
    apply_part_settings(model);
    declare_part_links(model);
    units_settle(model);
}

const Model *model_check_alone(const Package *package, const Node *metamodel) {
    Model *model = new_model(package, NULL);
    size_t earlier_errors = model->diagnostics->errors;
    if (!list_bases(package, metamodel, &model->metamodels, 0)) return NULL;

    check_metamodel(model);
    check_metamodel_statements(model);
    check_timing(model);
    model->errors = model->diagnostics->errors - earlier_errors + package->errors;
    return finish_model(model);
}
