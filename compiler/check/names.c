// Resolves names to variables, classes and relations, and says what was probably meant where that fails.
#include <string.h>

#include "compiler/check/dimensions.h"
#include "compiler/check/symbol_index.h"
#include "compiler/graph/graph.h"
#include "runtime/base/missing.h"

// Searching for a near name is linear, so a huge scope goes without.
enum { MAX_SUGGESTIONS = 20000 };

static void offer_members(Suggestion *suggestion, const Class *class) {
    for (; class && class->declared.count < MAX_SUGGESTIONS; class = class->base) {
        VEC_EACH (member, &class->declared) suggestion_offer(suggestion, (*member)->name->text);
        VEC_EACH (member, &class->added) suggestion_offer(suggestion, (*member)->name->text);
    }
}

// Says how to name an element, if `array` is the name of an imported array; else returns NULL.
static const char *hint_for_array(Model *model, const Name *array) {
    if (diag_full(model->diagnostics)) return NULL;

    const Name *key = array->key;
    VEC_EACH (global, &model->globals->declared) {
        const Name *element = (*global)->name;
        const char *text = element->key->text;
        if (strncmp(text, key->text, key->size) != 0 || text[key->size] != '[') continue;

        return arena_printf(model->arena,
                            "each element is a variable, whose name needs quotes in a model, as in \"%s\"; the path "
                            "of an option may be %s[*]",
                            element->text, array->text);
    }
    return NULL;
}

bool report_element(Model *model, const Node *node) {
    if (node->kind != N_INDEX || node->kids[0]->kind != N_NAME) return false;

    const Name *array = node->kids[0]->name;
    const char *hint = hint_for_array(model, array);
    if (!hint) return false;

    diag_error(model->diagnostics, node->span, "this names no one element of %s", array->text)->hint = hint;
    return true;
}

Class *check_class_name(Model *model, const Node *name) {
    if (name->kind == N_ERROR) return NULL;

    Class *class = map_get_at(&model->class_names, name->name->key);
    if (class) {
        RECORD_REFERENCE(model->workspace, name, .declaration = class->node);
        return class;
    }

    record_gap(name, (CompletionSite){WANTS_CLASS, .scope.model = model});
    Suggestion suggestion = {.wanted = name->name->text};
    VEC_EACH (known, &model->classes) suggestion_offer(&suggestion, (*known)->name->text);
    report_unknown(model->package, name, "there is no class", &suggestion);
    return NULL;
}

// What else a name may be that is no relation of the class, or NULL. `elsewhere` is another class's relation.
static const char *hint_for_relation(const Scope *scope, const Class *class, const Name *name,
                                     const Relation *elsewhere) {
    Arena *arena = scope->model->arena;
    const char *text = name->text;

    if (elsewhere && scope->instance_sets && class_is(scope->self, elsewhere->from))
        return arena_printf(arena, "this is read in each member's scope; write SELF.%s", text);
    if (elsewhere && !elsewhere->from->name)
        return arena_printf(arena, "%s belongs to the MODEL, not to a class", text);
    if (elsewhere)
        return arena_printf(arena, "%s goes from %s; a role, as in RELATION R A, B (Role), names the way back", text,
                            elsewhere->from->name->text);
    if (class_member(class, name)) return arena_printf(arena, "%s is a number", text);
    if (map_get_at(&scope->model->class_names, name->key))
        return arena_printf(arena, "[%s] is the set of all instances of that class", text);
    return NULL;
}

static void report_unknown_relation(const Scope *scope, const Class *class, const Node *name) {
    Model *model = scope->model;
    record_gap(name, (CompletionSite){WANTS_RELATION, class, .scope = *scope});

    const Relation *elsewhere = NULL;
    Suggestion suggestion = {.wanted = name->name->text};
    VEC_EACH (other, &model->relations) {
        if (!(*other)->name) continue;
        if ((*other)->name->key == name->name->key) elsewhere = *other;
        if (class_is(class, (*other)->from)) suggestion_offer(&suggestion, (*other)->name->text);
    }

    // Its declaration names an unknown class, which has been reported.
    if (elsewhere && !elsewhere->from) return;

    const char *what = "there is no relation here";
    if (class->name) what = arena_printf(model->arena, "%s has no relation", class->name->text);
    Diagnostic *error = report_unknown(model->package, name, what, &suggestion);
    if (!error->hint) error->hint = hint_for_relation(scope, class, name->name, elsewhere);
}

Relation *check_relation_name(const Scope *scope, const Class *class, const Node *name) {
    Relation *relation = class_relation(class, name->name);
    if (!relation) {
        report_unknown_relation(scope, class, name);
        return NULL;
    }

    RECORD_REFERENCE(scope->model->workspace, name, .declaration = relation->node, .relation = relation);
    return relation->to ? relation : NULL;
}

// How sure it is that an instance has a member that a scenario adds, from least to most.
typedef enum { MAY_LACK, SAME_SCENARIO, ROW_ACTIVATES, CONSTRAINT_NEEDS, SAME_CONNECTION } Certainty;

static Certainty certainty(const Scope *scope, const Variable *member, uint32_t row) {
    const Connection *own = scope->connection;
    const Connection *its = member->connection;
    if (own == its) return SAME_CONNECTION;

    for (size_t i = 0; own && i < own->needs.count; i++)
        if (own->needs.items[i].connection == its) return CONSTRAINT_NEEDS;

    // Within a scenario, its own members come before any other's.
    if (own && own->scenario == its->scenario) return SAME_SCENARIO;

    if (connection_is_whole(its) && !own) row = 0;
    bool activates = row != NONE && connection_is_active(its, row);
    return activates ? ROW_ACTIVATES : MAY_LACK;
}

// Finds the class's own member, or else the likeliest that a scenario adds, or NULL. `rival` gets another member that
// is as likely to be meant.
static Variable *find_member(const Scope *scope, const Class *class, const Name *name, uint32_t row, Variable **rival) {
    Variable *best = class_member(class, name);
    if (best) return best;

    // Nothing is as certain as the connection's own member, however many scenarios use the name.
    const Connection *own = scope->connection;
    best = own && class_is(class, own->class) ? connection_member(own, name) : NULL;
    if (best) {
        *rival = NULL;
        return best;
    }

    const Variables *namesakes = model_added_members(scope->model, name);
    for (; class; class = class->base) {
        VEC_EACH (added, namesakes) {
            if ((*added)->connection->class != class) continue;

            if (!best || certainty(scope, *added, row) > certainty(scope, best, row)) {
                best = *added;
                *rival = NULL;
            } else if (certainty(scope, *added, row) == certainty(scope, best, row)) {
                *rival = *added;
            }
        }
    }
    return best;
}

// What else a name may be that is no member of the class, or NULL.
static const char *hint_for_member(Model *model, const Class *class, const Name *name) {
    if (class_relation(class, name))
        return "that is a relation: LINK gives it its targets, and a dot or a group operator reads through it";
    if (!class->name) return hint_for_array(model, name);
    if (class_member(model->globals, name))
        return "that is a global: it is read by its bare name, and SET before the first instance";
    return NULL;
}

static void report_unknown_member(const Scope *scope, const Class *class, const Node *name) {
    Model *model = scope->model;
    record_gap(name, (CompletionSite){WANTS_MEMBER, class, .scope = *scope});

    Suggestion suggestion = {.wanted = name->name->text};
    if (!diag_full(model->diagnostics)) offer_members(&suggestion, class);

    const char *what = "there is no global";
    if (class->name) what = arena_printf(model->arena, "%s has no member", class->name->text);
    Diagnostic *error = report_unknown(model->package, name, what, &suggestion);

    const char *hint = hint_for_member(model, class, name->name);
    if (hint) error->hint = hint;
}

Variable *check_member_name(const Scope *scope, Class *class, const Node *name, uint32_t row) {
    Variable *rival = NULL;
    Variable *member = find_member(scope, class, name->name, row, &rival);
    record_member(scope->model, name, class, member, row);

    if (!member) {
        report_unknown_member(scope, class, name);
        return NULL;
    }
    if (rival) {
        const char *hint = "rename one of them, or add a CONSTRAINT that says which is meant";
        if (member->connection->scenario != rival->connection->scenario)
            hint = arena_printf(scope->model->arena, "say which is meant, as in %s.%s",
                                member->connection->scenario->name->text, name->name->text);
        scope_error(scope, name, hint, "both the scenarios %s and %s add a member %s",
                    member->connection->scenario->name->text, rival->connection->scenario->name->text,
                    name->name->text);
        return NULL;
    }
    return member;
}

// Whether it is the member that a dotted name such as `Strike.Begins` names.
static bool is_named_by(const Variable *member, const Node *dot) {
    return member->node->name->key == dot->name->key &&
           member->connection->scenario->name->key == dot->kids[0]->name->key;
}

bool names_scenario_member(const Model *model, const Node *dot) {
    if (dot->kind != N_DOT) return false;
    const Node *left = dot->kids[0];
    if (left->kind != N_NAME && left->kind != N_DOT) return false;

    bool found = false;
    const Variables *namesakes = model_added_members(model, dot->name);
    VEC_EACH (member, namesakes)
        if (is_named_by(*member, dot)) found = true;
    if (!found) return false;

    // An instance, a class or a relation of the scenario's name hides it.
    const Name *key = left->name->key;
    if (left->kind == N_NAME && (map_get_at(&model->instance_names, key) || map_get_at(&model->class_names, key)))
        return false;
    VEC_EACH (relation, &model->relations)
        if ((*relation)->name && (*relation)->name->key == key) return false;
    return true;
}

// The member of the class that a name such as `Strike.Begins` stands for, or NULL.
static Variable *find_scenario_member(const Class *class, const Node *dot) {
    for (; class; class = class->base)
        VEC_EACH (added, &class->added)
            if (is_named_by(*added, dot)) return *added;
    return NULL;
}

Variable *check_scenario_member(const Scope *scope, Class *class, const Node *dot) {
    Model *model = scope->model;
    const Node *scenario = dot->kids[0];

    // Without an instance before it, it may be a global, as a bare name may.
    Variable *member = find_scenario_member(class, dot);
    if (!member && scenario->kind == N_NAME) member = find_scenario_member(model->globals, dot);
    if (!member) {
        scope_error(scope, dot, "name the instance first, as in Instance.Scenario.Name", "%s adds no %s to %s",
                    scenario->name->text, dot->name->text, class->name ? class->name->text : "the globals");
        return NULL;
    }

    RECORD_REFERENCE(model->workspace, scenario, .declaration = member->connection->scenario);
    record_member(model, dot, class, member, NONE);
    return member;
}

// A row whose members bare names are, or NONE.
static uint32_t own_row(const Scope *scope) {
    return scope->instance_sets ? NONE : scope->equation->row;
}

Variable *scope_variable(const Scope *scope, const Name *name) {
    // A local hides a member, and a member hides a global.
    const Local *local = scope_local(scope, name);
    if (local) return local->variable;

    Variable *rival = NULL;
    Variable *member = find_member(scope, scope->here, name, own_row(scope), &rival);
    if (scope->here == scope->model->globals || scope->equation->standalone) return member;
    if (member && (!member->connection || certainty(scope, member, NONE) != MAY_LACK)) return member;

    // Within a scenario, its own global comes before what another scenario adds to the class.
    Variable *global = find_member(scope, scope->model->globals, name, NONE, &rival);
    bool own = global && global->connection && certainty(scope, global, NONE) == SAME_SCENARIO;
    return member && !own ? member : global;
}

// Makes a connection that reads a global of its own scenario need the scenario to be activated.
static void note_needed_scenario(const Scope *scope, const Variable *member) {
    Connection *reader = scope->connection;
    if (!reader || !member->connection || !connection_is_whole(member->connection)) return;
    if (certainty(scope, member, NONE) != SAME_SCENARIO) return;

    VEC_PUSH(scope->model->arena, &reader->needs, (ScenarioConstraint){.connection = member->connection});
}

// Makes the read of a scenario's member fail for an instance that has not activated its connection.
static const Term *require_activation(Arena *arena, const Connection *connection, const Name *name, const Term *read,
                                      const Term *instance) {
    const char *whose = connection_is_whole(connection) ? ", but the DEFINE" : " of an instance that";
    const char *message = arena_printf(arena, "it reads %s%s has not activated %s", name->text, whose,
                                       connection_title(arena, connection));
    const Term *active = term_read(arena, connection->active->id, instance);
    return TERM(arena, (.kind = T_REQUIRE, .message = message, .span = read->span), read, active);
}

// Returns a T_READ, within a T_REQUIRE where the instance may lack the member. `path` may have indices.
static const Term *read_member(const Scope *scope, Variable *member, const Term *instance, const Node *path) {
    Model *model = scope->model;
    Equation *equation = scope->equation;
    const Node *node = node_without_indices(path);
    if (variable_is_global(model, member)) instance = &term_global;
    bool own = instance == &term_global || scope_owns(scope, instance);

    const Term *row = instance;
    if (member->shape || node != path) row = check_element(scope, member, instance, node, node == path ? NULL : path);
    if (row->kind == T_ERROR) return row;

    // In a SET or an AFFECT, the variable's own name means its value so far.
    if (own && equation->replaces && member == equation->parent) {
        if (!equation->before) equation->before = variable_layer(model, member, equation->layer);
        member = equation->before;
    }

    Variable *source = member->declared == N_DATA && path == scope->curve_path ? data_series(model, member) : member;
    source->read = true;
    const Term *read = TERM(model->arena, (.kind = T_READ, .id = source->id, .span = scope_span(scope, path)), row);

    if (!member->connection || member->declared == N_TABLE) return read;
    note_needed_scenario(scope, member);
    if (own && certainty(scope, member, NONE) >= CONSTRAINT_NEEDS) return read;
    return require_activation(model->arena, member->connection, node->name, read, instance);
}

// What else a bare name may be that is no variable here, or NULL.
static const char *hint_for_name(const Scope *scope, const Name *name) {
    Model *model = scope->model;
    Arena *arena = model->arena;
    const char *text = name->text;

    if (scope->equation->standalone && class_member(model->globals, name))
        return "a CLASS outside any MODEL reads no globals; give it a PROC, and AFFECT that in a PART or an EXTEND";
    const PartPath *enclosing = scope->equation->enclosing;
    if (enclosing && class_member(enclosing->part->owner, name))
        return arena_printf(arena, "the braces are read in the part's scope; write SELF.%s for the owner's", text);

    const Relation *relation = class_relation(scope->here, name);
    if (relation && relation->single)
        return arena_printf(arena, "%s is a relation; %s.Name reads through it", text, text);
    if (relation) return arena_printf(arena, "%s is a set; use COUNT(%s) or GROUPSUM(%s, ...)", text, text, text);

    if (scope->instance_sets && class_member(scope->self, name))
        return arena_printf(arena, "this is read in each member's scope; write SELF.%s", text);
    if (name_is(name, "INDEX")) return "INDEX is known in the SETs and LINKs of an array";
    if (builtin_named(name)) return arena_printf(arena, "%s is a function; its arguments go in parentheses", text);

    VEC_EACH (class, &model->classes) {
        if (!map_get_at(&(*class)->members, name->key)) continue;

        const char *owner = (*class)->name->text;
        return arena_printf(arena, "%s is a member of %s; read it through a relation, or as in GROUPSUM([%s], %s)",
                            text, owner, owner, text);
    }
    return hint_for_array(model, name);
}

static const Term *unknown_name(const Scope *scope, const Node *node) {
    Model *model = scope->model;
    record_gap(node, (CompletionSite){WANTS_VALUE, .scope = *scope});

    // A name that means something else is no misspelling.
    const char *hint = hint_for_name(scope, node->name);
    Suggestion suggestion = {.wanted = node->name->text};
    if (!hint && !diag_full(model->diagnostics)) {
        for (const Local *local = scope->locals; local; local = local->outer)
            suggestion_offer(&suggestion, local->name->text);
        offer_members(&suggestion, scope->here);
        offer_members(&suggestion, model->globals);
        offer_dimensions(&suggestion, model);
    }

    Diagnostic *error = report_unknown(model->package, node, "there is no variable", &suggestion);
    if (hint) error->hint = hint;
    return &term_error;
}

// Whether a member captures a name whose letter case shows that a global was meant.
static bool captures_global(const Scope *scope, const Variable *variable, const Name *spelling) {
    if (variable_is_global(scope->model, variable) || variable->name == spelling) return false;

    const Variable *global = class_member(scope->model->globals, spelling);
    return global && global->name == spelling;
}

// Reads the variable that scope_variable found for a bare name.
static const Term *bare_variable(const Scope *scope, const Node *path, Variable *variable) {
    const Node *node = node_without_indices(path);
    record_name(scope, node, variable, own_row(scope));

    // A local of a function with state.
    if (variable->parent && node != path && !check_index_count(scope, variable, path)) return &term_error;
    if (variable->parent) return scope_read_own(scope, variable, scope_span(scope, node));

    if (captures_global(scope, variable, node->name))
        return scope_error(scope, node, "names ignore case; rename one of them",
                           "%s is spelt as the global, but the member %s hides it", node->name->text,
                           variable->name->text);

    // Two scenarios may add the same name.
    Class *holder = variable_is_global(scope->model, variable) ? scope->model->globals : scope->here;
    if (variable->connection) variable = check_member_name(scope, holder, node, own_row(scope));
    if (!variable) return &term_error;
    return read_member(scope, variable, scope_here(scope), path);
}

// Reads `Strike.Begins` or `Front.Strike.Begins`.
static const Term *scenario_variable(const Scope *scope, const Node *path) {
    const Node *node = node_without_indices(path);
    const Node *scenario = node->kids[0];
    ObjectTerm owner = {.term = scope_here(scope), .class = scope->here};
    if (scenario->kind == N_DOT) owner = check_dotted_owner(scope, scenario);
    if (!owner.class) return &term_error;

    Variable *member = check_scenario_member(scope, owner.class, node);
    if (!member) return &term_error;
    return read_member(scope, member, owner.term, path);
}

const Term *check_variable(const Scope *scope, const Node *path) {
    const Node *node = indexes_a_member(scope, path) ? path->kids[0] : path;
    if (node->kind == N_NAME) {
        Variable *variable = scope_variable(scope, node->name);
        if (!variable) return unknown_name(scope, node);
        return bare_variable(scope, path, variable);
    }
    if (node->kind != N_DOT) return scope_error(scope, node, NULL, "a name is needed here");
    if (names_scenario_member(scope->model, node)) return scenario_variable(scope, path);

    ObjectTerm owner = check_dotted_owner(scope, node);
    if (!owner.class) return &term_error;

    uint32_t row = owner.term->kind == T_ROW ? owner.term->id : NONE;
    Variable *member = check_member_name(scope, owner.class, node, row);
    if (!member) return &term_error;
    return read_member(scope, member, owner.term, path);
}

static const BuiltinConstant *constant_named(const Name *name) {
    for (const BuiltinConstant *constant = constants; constant->name; constant++)
        if (name_is(name, constant->name)) return constant;
    return NULL;
}

// Checks a name that no variable has: INDEX, a built-in constant, a date, or an error.
static const Term *predefined(const Scope *scope, const Node *node) {
    Arena *arena = scope->model->arena;

    // An instance's value as a number is its row.
    const Instance *array = scope->equation->array;
    if (array && !scope->frame && name_is(node->name, "INDEX"))
        return term_binary(arena, scope_own_instance(scope), OP_SUB, term_number(arena, array->first - 1.0));

    if (node->flags & FLAG_QUOTED && spells_date(scope, node)) return check_time(scope, node);

    const BuiltinConstant *constant = constant_named(node->name);
    if (!constant) return unknown_name(scope, node);
    RECORD_REFERENCE(scope->model->workspace, node, .constant = constant);

    Span span = scope_span(scope, node);
    if (constant->clock >= 0) return LEAF(arena, .kind = T_CLOCK, .op = (uint8_t)constant->clock, .span = span);

    if (value_is_missing(constant->value)) scope->model->has_missing = true;
    return LEAF(arena, .kind = T_NUMBER, .number = constant->value, .span = span);
}

// Reads a local that is a slot of a frame.
static const Term *read_slot(const Scope *scope, const Node *node, const Local *local) {
    record_local(scope, node, local);
    if (local->vector)
        return scope_error(scope, node, "take an item with [i], or use SUM, MEAN or LENGTH",
                           "%s is a vector, not a number", node->name->text);
    return LEAF(scope->model->arena, .kind = T_LOCAL, .id = local->slot, .span = scope_span(scope, node));
}

// Returns `read`, unless it reads a table, which is an error.
static const Term *refuse_table(const Scope *scope, const Node *node, const Term *read) {
    Model *model = scope->model;
    if (read->kind != T_READ || model->variables.items[read->id]->declared != N_TABLE) return read;

    Text spelt = {.arena = model->arena};
    name_write(&spelt, node_without_indices(node)->name->text);
    const char *name = text_string(&spelt);
    const char *hint = arena_printf(model->arena, "read it with %s(x) or LOOKUP(%s, x, xmin, xmax)", name, name);
    return scope_error(scope, node, hint, "%s is a table, not a number", name);
}

const Term *check_name(const Scope *scope, const Node *node) {
    const Term *element = check_element_number(scope, node);
    if (element) return element;
    if (node->kind != N_NAME) return refuse_table(scope, node, check_variable(scope, node));

    const Local *local = scope_local(scope, node->name);
    if (local && !local->variable) return read_slot(scope, node, local);

    // A user's name hides a constant, but never from the library.
    if (!local && scope->in_library && constant_named(node->name)) return predefined(scope, node);

    Variable *variable = scope_variable(scope, node->name);
    if (!variable) return predefined(scope, node);
    return refuse_table(scope, node, bare_variable(scope, node, variable));
}
