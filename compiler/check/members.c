// Declares members, and checks their equations, AFFECTs and CHECKs.
#include "compiler/check/agents.h"
#include "compiler/check/dimensions.h"
#include "compiler/check/symbol_index.h"
#include "compiler/graph/graph.h"
#include "compiler/tables/data_tables.h"
#include "compiler/units/units.h"

const char *member_keyword(NodeKind kind) {
    static const char *const keywords[] = {
        [N_PROPERTY] = "PROPERTY", [N_STOCK] = "STOCK",           [N_PROC] = "PROC",
        [N_RATE] = "RATE",         [N_STATE] = "STATE",           [N_TABLE] = "TABLE",
        [N_DATA] = "DATA",         [N_TRANSITION] = "TRANSITION", [N_POSITION] = "POSITION"};
    return kind < COUNT_OF(keywords) ? keywords[kind] : NULL;
}

const Node *member_equation(const Variable *variable, const Node *node) {
    if (node->kind == N_POSITION) return node->kids[name_is(variable->name, "Y") ? 1 : 0];
    if (node->kind == N_TRANSITION) return node->kids[TRANSITION_VALUE];
    return node->kids[MEMBER_VALUE];
}

static VariableKind variable_kind_of(NodeKind declared) {
    if (declared == N_STOCK) return VAR_STOCK;
    if (declared == N_STATE) return VAR_LATCH;
    if (declared == N_PROPERTY || declared == N_TABLE) return VAR_CONSTANT;
    return VAR_FORMULA;
}

void describe_member(Variable *variable, const Node *node) {
    variable->node = node;
    variable->declared = node->kind;
    variable->nonnegative = node->flags & FLAG_NONNEGATIVE;
    variable->kind = variable_kind_of(node->kind);
}

// Whether the base's equations can read the redeclared member as they read the inherited one.
static bool is_same_kind(const Variable *inherited, const Node *node) {
    bool nonnegative = node->flags & FLAG_NONNEGATIVE;
    if (inherited->declared != node->kind || inherited->nonnegative != nonnegative) return false;
    return node->kind != N_TABLE || table_shape(node) == table_shape(inherited->node);
}

// A subclass's declaration makes no new variable: it will add a definition to the inherited one.
static void redeclare(Model *model, Class *class, Variable *inherited, const Node *node) {
    const char *name = node->name->text;
    if (inherited->declared == N_TABLE && table_shape(inherited->node) == TABLE_MATRIX) {
        diag_error(model->diagnostics, node->name_span, "%s is a matrix, which a subclass cannot redeclare", name);
        return;
    }
    if (!is_same_kind(inherited, node)) {
        Diagnostic *error =
            diag_error(model->diagnostics, node->name_span, "%s is a %s%s in %s, and stays the same kind in a subclass",
                       name, inherited->nonnegative ? "NONNEGATIVE " : "", member_keyword(inherited->declared),
                       inherited->owner->name->text);
        error->hint = "declare it in the same way, or give it another name";
        return;
    }

    if (!inherited->shape != !node_shape(node)) {
        diag_error(model->diagnostics, node->name_span, "%s has %sdimensions in %s, and keeps its shape in a subclass",
                   name, inherited->shape ? "" : "no ", inherited->owner->name->text);
        return;
    }

    if (inherited->shape) declare_piece(model, inherited, class, node);
    *map_slot_at(model->arena, &class->members, node->name->key) = inherited;
    *map_slot_at(model->arena, &class->declarations, node->name->key) = (void *)node;
    record_member(model, node, class, inherited, NONE);
}

// A scenario's member may not share a name with a member of any class that it could be added to.
static const Variable *clash_of(const Model *model, const Connection *connection, const Name *name) {
    if (connection_is_whole(connection)) return class_member(model->globals, name);

    VEC_EACH (class, &model->classes) {
        if (!class_is(*class, connection->class)) continue;

        const Variable *member = class_member(*class, name);
        if (member) return member;
    }
    return NULL;
}

static Variable *add_member(Model *model, Class *class, const Node *node) {
    Variable *variable = model_add_variable(model, class, VAR_FORMULA, node->name);
    describe_member(variable, node);
    if (node_shape(node)) declare_piece(model, variable, class, node);
    return variable;
}

// Takes a second declaration of a name in one class, which is another piece or else an error.
static void declare_further_piece(Model *model, Class *class, Variable *member, const Node *node) {
    // A syntax error may have swallowed the shape of one of two pieces.
    bool is_broken = (node->flags | member->node->flags) & FLAG_PARTIAL;
    if (is_broken && (member->shape || node_shape(node))) return;

    if (!member->shape || !node_shape(node)) {
        report_duplicate(model->workspace, node, member->node);
    } else if (is_same_kind(member, node)) {
        declare_piece(model, member, class, node);
        RECORD_REFERENCE(model->workspace, node, .declaration = member->node, .nearest = node);
    } else {
        diag_error(model->diagnostics, node->name_span, "the pieces of %s must be of one kind, and its first is a %s%s",
                   node->name->text, member->nonnegative ? "NONNEGATIVE " : "", member_keyword(member->declared));
    }
}

static void declare_in_connection(Model *model, Class *class, Connection *connection, const Node *node) {
    Variable *sibling = connection_member(connection, node->name);
    if (sibling) {
        declare_further_piece(model, class, sibling, node);
        return;
    }

    const Variable *clash = clash_of(model, connection, node->name);
    if (clash) {
        report_duplicate(model->workspace, node, clash->node);
        return;
    }

    Variable *variable = add_member(model, class, node);
    variable->connection = connection;
    variable->made_for = connection;
    VEC_PUSH(model->arena, &class->added, variable);
    VEC_PUSH(model->arena, &connection->declared, variable);

    Variables **namesakes = (Variables **)map_slot_at(model->arena, &model->added_names, node->name->key);
    if (!*namesakes) *namesakes = NEW(model->arena, Variables);
    VEC_PUSH(model->arena, *namesakes, variable);
}

static void declare_in_class(Model *model, Class *class, const Node *node) {
    Variable *earlier = class_member(class, node->name);
    if (!earlier) {
        Variable *variable = add_member(model, class, node);
        VEC_PUSH(model->arena, &class->declared, variable);
        *map_slot_at(model->arena, &class->members, node->name->key) = variable;
    } else if (map_get_at(&class->members, node->name->key)) {
        bool is_plain = !earlier->shape && !node_shape(node);
        if (!is_plain || !declare_again(model, class, earlier, node))
            declare_further_piece(model, class, earlier, node);
    } else {
        redeclare(model, class, earlier, node);
    }
}

void declare_member(Model *model, Class *class, Connection *connection, const Node *node) {
    if (!member_keyword(node->kind)) return;
    if (node_unit(node)) model->build->met_unit = true;

    if (node->kind == N_POSITION) {
        declare_position(model, class, connection, node);
    } else if (connection) {
        declare_in_connection(model, class, connection, node);
    } else {
        declare_in_class(model, class, node);
    }
}

// Whether a parameter of the distribution reads the instance, or makes a draw of its own.
static bool may_differ_by_instance(const Term *distribution) {
    uint64_t personal = KIND(T_HERE) | KIND(T_SELF) | KIND(T_DRAW) | KIND(T_CHOICE) | KIND(T_CALL);

    // A choice's first argument is its own draw.
    uint32_t first = distribution->kind == T_CHOICE ? 1 : 0;
    for (uint32_t i = first; i < distribution->count; i++)
        if (distribution->arguments[i]->kind_set & personal) return true;
    return false;
}

static bool has_when(const Node *node) {
    return node && node->kind == N_SET && node->kids[SET_WHEN];
}

static const Term *overridden_by(const Scope *scope, const Variable *slot, const Term *value) {
    Model *model = scope->model;
    const Term *given = scope->equation->piece ? read_at_own_elements(scope, slot) : variable_term(model, slot);
    return TERM(model->arena, (.kind = T_APPLY, .op = OP_OVERRIDE, .span = value->span), given, value);
}

// Adds the slot of an input that instances share. It has a row for each element.
static Variable *add_shared_slot(Model *model, Variable *variable) {
    const ShapedTable *table = table_shaped(model, variable->table);
    Class *owner = table ? shaped_class(model, model->globals, table->rank, table->wholes) : model->globals;
    return model_add_hidden(model, owner, variable, VAR_GIVEN, "input");
}

// Reports a distribution that is no draw.
static const Term *check_distribution(const Scope *scope, const Node *node) {
    const Term *term = check_number(scope, node);
    if (term->kind != T_DRAW && term->kind != T_CHOICE && term->kind != T_ERROR)
        scope_error(scope, node, "write one such as UNIFORM(0, 1) or NORMAL(5, 2)", "a distribution is needed here");
    return term;
}

void check_input(const Scope *scope, Setting *setting, const Node *distribution, const char *path) {
    Model *model = scope->model;
    Variable *variable = scope->equation->parent;
    if (distribution) setting->distribution = check_distribution(scope, distribution);

    // The elements of a global are inputs of their own, as instances are.
    if (variable->shape && variable_is_global(model, variable)) path = NULL;

    // A shared input needs a slot for each row too, if its rows may be drawn from different distributions.
    Settings *settings = variable_settings(model, variable);
    bool by_instance = path && distribution && variable->table != GLOBAL_TABLE &&
                       (has_when(scope->equation->node) || may_differ_by_instance(setting->distribution));
    if ((!path || by_instance) && !settings->slot)
        settings->slot = model_add_hidden(model, variable->owner, variable, VAR_GIVEN, "input");
    settings->has_inputs = true;

    setting->slot = path ? add_shared_slot(model, variable) : settings->slot;
    setting->slot->shared_path = path;
    setting->path = path;
    setting->class = scope->self;
    setting->value = overridden_by(scope, setting->slot, setting->value);
    if (!by_instance) return;

    setting->instance_slot = settings->slot;
    setting->value = overridden_by(scope, setting->instance_slot, setting->value);
}

// A PROPERTY with a distribution is an input that the instances of its class share.
static void check_uncertain(const Scope *scope, Variable *variable, const Node *node, const Term *value) {
    Model *model = scope->model;
    Setting *setting = NEW(model->arena, Setting);
    setting->value = value;

    if (variable->parent) {
        scope_error(scope, node, "declare it outside the function", "a function cannot have an uncertain input");
    } else {
        const char *path = variable->name->text;
        if (scope->self->name) path = arena_printf(model->arena, "%s.%s", scope->self->name->text, path);
        check_input(scope, setting, node->kids[PROPERTY_DISTRIBUTION], path);
    }

    scope_define(scope, variable, setting->value, node);
    variable->definitions.items[variable->definitions.count - 1].setting = setting;
}

static const Term *check_written_value(const Scope *scope, Variable *variable, const Node *node, const Node *written) {
    // Only a STATE may have no value, and then starts inactive.
    if (!written) return term_number(scope->model->arena, 0);

    const Term *conveyed = node->kind == N_RATE ? check_conveyor_call(scope, variable, written) : NULL;
    if (conveyed) return conveyed;
    if (written->kind != N_FROM) return check_member_value(scope, written);

    if (variable->parent)
        return scope_error(scope, written, "declare it outside the function", "a function cannot read a file");
    const Piece *piece = scope->equation->piece;
    return load_constants(scope->model, variable, piece ? piece->owner : scope->self, node);
}

static void define_member(const Scope *scope, Variable *variable, const Node *node, const Node *written) {
    const Term *value = check_written_value(scope, variable, node, written);
    if (node->kind == N_PROPERTY && node->kids[PROPERTY_DISTRIBUTION]) {
        check_uncertain(scope, variable, node, value);
    } else {
        scope_define(scope, variable, value, node);
    }
}

// Checks a member whose equation is an expression, or a list of them.
static void check_equation(const Scope *scope, Variable *variable, const Node *node) {
    if (node->kind == N_RATE) check_rate_ends(scope, variable, node);

    const Node *value = node->kids[MEMBER_VALUE];
    const Piece *piece = scope->equation->piece;
    bool is_list = value && value->kind == N_LIST;
    if (is_list && !check_list_length(scope, variable, piece, value)) {
        scope_define(scope, variable, &term_error, node);
    } else if (!is_list || list_is_data(scope, value)) {
        define_member(scope, variable, node, value);
    } else {
        for (uint32_t place = 0; place < value->count; place++) {
            Scope item = *scope;
            scope_enter_piece(&item, piece_of_item(scope->model, piece, place));
            define_member(&item, variable, node, value->kids[place]);
        }
    }
}

void check_member(const Scope *scope, Variable *variable, const Node *node) {
    if (node->kind == N_DATA) {
        check_data(scope, variable, node);
    } else if (node->kind == N_TABLE) {
        const Term *curve = check_table(scope, variable, node);
        scope_define(scope, variable, curve, node);
    } else if (node->kind == N_TRANSITION) {
        check_transition(scope, variable, node);
    } else {
        check_equation(scope, variable, node);
    }
}

uint32_t check_affect(const Scope *scope, Variable *variable, const Node *node) {
    if (variable->kind != VAR_FORMULA) {
        scope_error(scope, node->kids[AFFECT_PATH], "SET gives a property or a stock another value",
                    "AFFECT changes a PROC or a RATE, and %s is a %s", variable->name->text,
                    member_keyword(variable->declared));
        return NONE;
    }

    Equation *equation = scope->equation;
    equation->replaces = true;
    equation->node = node;
    const Term *term = check_member_value(scope, node->kids[AFFECT_VALUE]);

    // A scenario's is converted with the rest of the metamodel.
    if (!scope->connection) term = units_as_member(scope->model, term, scope->self, variable);

    uint32_t index = variable_add_definition(scope->model, variable, term, node);
    Definition *definition = &variable->definitions.items[index];
    definition->before = equation->before;
    definition->layer = equation->layer == NONE ? 0 : equation->layer + 1;
    return index;
}

static void check_connection_affect(Model *model, Connection *connection, const Node *node) {
    Equation equation;
    Scope scope = scope_open(model, connection->class, &equation, NULL, NULL);
    scope.connection = connection;

    const Node *path = node->kids[AFFECT_PATH];
    const Node *name = node_without_indices(path);
    if (name->kind != N_NAME) {
        const char *what = "a connection affects its own instance's members";
        if (connection_is_whole(connection)) what = "outside its CONNECTIONs, a scenario affects globals";
        scope_error(&scope, name, NULL, "%s, by their bare names", what);
        return;
    }
    Variable *variable = check_member_name(&scope, connection->class, name, NONE);
    const Piece *piece;
    if (!variable || !check_path_elements(&scope, variable, path, &piece)) return;

    // The equation starts again, now that its variable is known. Each AFFECT has draws of its own.
    scope_open(model, connection->class, &equation, variable, &connection->placements);
    uint64_t whose = hash_mix(name_hash(connection->scenario->name), name_hash(connection->node->name));
    equation.site = hash_mix(hash_mix(equation.site, connection->affects.count), whose);
    equation.layer = NONE;
    if (piece) scope_enter_piece(&scope, piece);

    uint32_t index = check_affect(&scope, variable, node);
    if (index == NONE) return;
    VEC_PUSH(model->arena, &connection->affects, (Placement){variable, index, piece ? &piece->elements : NULL});
    if (!piece || !equation.before || !reads_other_elements(variable, node)) return;

    Rows others = elements_outside(model, variable, piece);
    Placement unchanged = {variable, define_unchanged(model, variable, index),
                           arena_copy(model->arena, &others, sizeof others)};
    VEC_PUSH(model->arena, &connection->affects, unchanged);
}

static bool compares_numbers(const Term *term) {
    if (term->kind != T_CHAIN || term->ops[1] < OP_EQ || term->ops[1] > OP_GE) return false;
    return term->arguments[0]->kind >= T_NUMBER;
}

// Keeps each side of a comparison in a variable, for a failure to show. Returns the comparison of those.
static const Term *keep_sides(const Scope *scope, Check *check, const Term *comparison) {
    check->comparison = comparison->ops[1];

    const Term *reads[2];
    for (int side = 0; side < 2; side++) {
        check->sides[side] = scope_add_hidden(scope, VAR_FORMULA, "side", comparison->arguments[side]);
        reads[side] = scope_read_own(scope, check->sides[side], comparison->span);
    }
    return TERM(scope->model->arena, (.kind = T_CHAIN, .ops = comparison->ops, .span = comparison->span), reads[0],
                reads[1]);
}

void check_assertion(const Scope *outer, const Node *node) {
    Model *model = outer->model;

    Variable *holds = model_add_variable(model, outer->self, VAR_FORMULA, name_of(&model->workspace->names, "CHECK"));
    holds->declared = N_CHECK;
    holds->node = node;
    outer->equation->parent = holds;

    Check check = {.node = node, .condition = holds};
    const Term *condition = check_number(outer, node->kids[CHECK_CONDITION]);
    if (compares_numbers(condition)) condition = keep_sides(outer, &check, condition);
    scope_define(outer, holds, condition, node);

    // The time is the same for every instance.
    if (node->kids[CHECK_TIME]) {
        Equation equation;
        Scope global = scope_open(model, model->globals, &equation, NULL, NULL);
        check.at = check_time(&global, node->kids[CHECK_TIME]);
    }
    VEC_PUSH(model->arena, &model->checks, check);
}

static bool is_early(const Node *node) {
    return node->kind == N_PROPERTY || (node->kind == N_PROC && node->kids[MEMBER_VALUE]->kind == N_NUMBER);
}

// The variable that this very node declares or redeclares; NULL where there is none, or that was refused.
static Variable *variable_declared_by(const Class *class, const Connection *connection, const Node *node) {
    if (!member_keyword(node->kind) || !node->name) return NULL;

    const Name *key = node->name->key;
    Variable *variable = connection ? connection_member(connection, key) : map_get_at(&class->members, key);
    if (!variable) return NULL;

    // The file of a DATA that is declared again is never read. A TABLE's first declaration gives it its units.
    const Node *again = connection ? NULL : map_get_at(&class->declarations, key);
    if (again && node->kind == N_DATA) return again == node ? variable : NULL;

    bool declares = variable->node == node || again == node;
    return declares ? variable : NULL;
}

void check_item(Model *model, Class *class, Connection *connection, const Node *node, bool early) {
    if (!node_is_member(node) || early != is_early(node)) return;
    if (node->kind == N_AFFECT && connection) {
        check_connection_affect(model, connection, node);
        return;
    }

    const DeclaredPiece *declared = map_get_at(&model->dimensions.pieces, node);
    if (declared && !declared->piece.owner) return;

    Variable *variable = declared ? declared->member : variable_declared_by(class, connection, node);
    Placements *placements = connection ? &connection->placements : &class->placements;
    Equation equation;
    Scope scope = scope_open(model, class, &equation, variable, placements);
    scope.connection = connection;
    equation.standalone = class->standalone && node_holds(class->node, node);
    if (declared) scope_enter_piece(&scope, &declared->piece);

    if (node->kind == N_CHECK) {
        check_assertion(&scope, node);
    } else if (node->kind == N_ACTION) {
        check_action(&scope, node);
    } else if (node->kind == N_POSITION) {
        check_position(&scope, node);
    } else if (variable) {
        if (node->kind != N_TRANSITION) equation.node = node;
        check_member(&scope, variable, node);
    }
}
