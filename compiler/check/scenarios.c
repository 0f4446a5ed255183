// Checks the scenarios of a metamodel and of its bases: their connections, and the constraints between them.
#include "compiler/check/symbol_index.h"

// Whether the scenario is for this metamodel or one of its bases.
static bool applies(const Model *model, const Node *scenario) {
    const Node *name = scenario->kids[BLOCK_SUBJECT];
    if (name->kind != N_NAME) return false;

    VEC_EACH (metamodel, &model->metamodels)
        if (name->name->key == (*metamodel)->name->key) return true;
    return false;
}

// With no `name`, any connection of the scenario will do.
static Connection *find_connection(const Model *model, const Name *scenario, const Name *name) {
    const Connections *connections = map_get_at(&model->scenario_names, scenario->key);
    if (!connections) return NULL;

    VEC_EACH (connection, connections) {
        if (!name) return *connection;
        if (!connection_is_whole(*connection) && (*connection)->node->name->key == name->key) return *connection;
    }
    return NULL;
}

static void report_unknown_scenario(Model *model, const Node *scenario) {
    record_gap(scenario, (CompletionSite){WANTS_SCENARIO, .scenario = scenario->name, .scope.model = model});

    Suggestion suggestion = {.wanted = scenario->name->text};
    VEC_EACH (connection, &model->connections) suggestion_offer(&suggestion, (*connection)->scenario->name->text);
    report_unknown(model->package, scenario, "this metamodel has no scenario", &suggestion);
}

static void report_unknown_connection(Model *model, const Name *scenario, const Node *name) {
    record_gap(name, (CompletionSite){WANTS_CONNECTION, .scenario = scenario, .scope.model = model});

    Suggestion suggestion = {.wanted = name->name->text};
    VEC_EACH (connection, &model->connections)
        if ((*connection)->scenario->name->key == scenario->key && !connection_is_whole(*connection))
            suggestion_offer(&suggestion, (*connection)->node->name->text);

    const char *what = arena_printf(model->arena, "%s has no connection", scenario->text);
    report_unknown(model->package, name, what, &suggestion);
}

// `first` is the scenario's first connection, which is its own if it has one.
static Connection *check_whole_scenario(Model *model, const Node *scenario, Connection *first) {
    if (connection_is_whole(first)) return first;

    Diagnostic *error = diag_error(model->diagnostics, scenario->span,
                                   "%s has only connections, which instances activate", scenario->name->text);
    error->hint =
        arena_printf(model->arena, "write ACTIVATE %s; under an instance", connection_title(model->arena, first));
    return NULL;
}

Connection *check_connection_name(Model *model, const Node *scenario, const Node *name) {
    if (scenario->kind == N_ERROR || (name && name->kind == N_ERROR)) return NULL;

    Connection *any = find_connection(model, scenario->name, NULL);
    if (!any) {
        report_unknown_scenario(model, scenario);
        return NULL;
    }
    RECORD_REFERENCE(model->workspace, scenario, .declaration = any->scenario);
    if (!name) return check_whole_scenario(model, scenario, any);

    Connection *connection = find_connection(model, scenario->name, name->name);
    if (!connection) {
        report_unknown_connection(model, scenario->name, name);
        return NULL;
    }
    RECORD_REFERENCE(model->workspace, name, .declaration = connection->node);

    return connection->class ? connection : NULL;
}

// Adds the constant that is 1 for the instances that activate the connection.
static void declare_activation_flag(Model *model, Connection *connection) {
    const char *suffix = connection_is_whole(connection) ? "active" : connection->node->name->text;
    const char *text = arena_printf(model->arena, "%s_%s", connection->scenario->name->text, suffix);
    Variable *active =
        model_add_variable(model, connection->class, VAR_CONSTANT, name_of(&model->workspace->names, text));
    active->made_for = connection;
    connection->active = active;

    uint32_t definition = variable_add_definition(model, active, term_number(model->arena, 1), NULL);
    VEC_PUSH(model->arena, &connection->placements, (Placement){active, definition, NULL});
}

// It is kept even without a class, so that its uses raise no further errors.
static void add_connection(Model *model, const Node *scenario, const Node *node, Class *class) {
    Connection *connection = NEW(model->arena, Connection);
    *connection = (Connection){.scenario = scenario, .node = node, .class = class};
    VEC_PUSH(model->arena, &model->connections, connection);

    Connections **siblings = (Connections **)map_slot_at(model->arena, &model->scenario_names, scenario->name->key);
    if (!*siblings) *siblings = NEW(model->arena, Connections);
    VEC_PUSH(model->arena, *siblings, connection);
    if (!class) return;

    declare_activation_flag(model, connection);
    NODE_EACH (member, node->kids[BLOCK_ITEMS]) declare_member(model, class, connection, *member);
}

// Whether it has anything that `ACTIVATE Scenario;` switches on.
static bool has_own_items(const Node *scenario) {
    NODE_EACH (item, scenario->kids[BLOCK_ITEMS])
        if (node_is_member(*item) || (*item)->kind == N_RELATION) return true;
    return false;
}

static void declare_connection(Model *model, const Node *scenario, const Node *node) {
    const Connection *earlier = find_connection(model, scenario->name, node->name);
    if (earlier) {
        report_duplicate(model->workspace, node, earlier->node);
        return;
    }

    add_connection(model, scenario, node, check_class_name(model, node->kids[BLOCK_SUBJECT]));
}

// `Who`, or `Scenario.Who`.
static Connection *needed_connection(Model *model, const Node *scenario, const Node *path) {
    if (path->kind == N_DOT && path->kids[0]->kind == N_NAME) scenario = path->kids[0];
    return check_connection_name(model, scenario, path);
}

static void declare_constraint(Model *model, const Node *scenario, const Node *node) {
    // The subject is `Who` or `Who.Relation`.
    const Node *subject = node->kids[0];
    const Node *who = subject->kind == N_DOT ? subject->kids[0] : subject;
    Connection *connection = check_connection_name(model, scenario, who);
    if (!connection) return;

    Equation equation;
    Scope scope = scope_open(model, connection->class, &equation, NULL, NULL);

    const Class *class = connection->class;
    Relation *through = NULL;
    if (subject->kind == N_DOT) {
        through = check_relation_name(&scope, class, subject);
        if (!through) return;
        class = through->to;
    }

    for (uint32_t i = 1; i < node->count; i++) {
        Connection *needed = needed_connection(model, scenario, node->kids[i]);
        if (!needed) continue;

        if (needed->class->table == class->table) {
            VEC_PUSH(model->arena, &connection->needs, (ScenarioConstraint){needed, through});
        } else {
            scope_error(&scope, node->kids[i], NULL, "this is a connection for %s, which no %s can activate",
                        needed->class->name->text, class->name->text);
        }
    }
}

void declare_scenarios(Model *model) {
    Nodes scenarios = {0};
    VEC_EACH (scenario, &model->package->scenarios) {
        if (!applies(model, *scenario)) continue;

        const Connection *earlier = find_connection(model, (*scenario)->name, NULL);
        if (earlier) {
            report_duplicate(model->workspace, *scenario, earlier->scenario);
            continue;
        }

        VEC_PUSH(model->arena, &scenarios, *scenario);
        if (has_own_items(*scenario)) add_connection(model, *scenario, *scenario, model->globals);
        NODE_EACH (item, (*scenario)->kids[BLOCK_ITEMS]) {
            if ((*item)->kind == N_RELATION) declare_relation(model, *item);
            if ((*item)->kind == N_CONNECTION) declare_connection(model, *scenario, *item);
        }
    }

    // A constraint may name a connection of a later scenario.
    VEC_EACH (scenario, &scenarios) {
        NODE_EACH (item, (*scenario)->kids[BLOCK_ITEMS])
            if ((*item)->kind == N_CONSTRAINT) declare_constraint(model, *scenario, *item);
    }
}

void check_scenarios(Model *model, bool early) {
    VEC_EACH (item, &model->connections) {
        Connection *connection = *item;
        if (!connection->class) continue;

        size_t first_hidden = model->variables.count;
        NODE_EACH (member, connection->node->kids[BLOCK_ITEMS])
            check_item(model, connection->class, connection, *member, early);
        for (size_t id = first_hidden; id < model->variables.count; id++)
            if (model->variables.items[id]->table == connection->class->table)
                model->variables.items[id]->made_for = connection;
    }
}
