#include "compiler/query/explain.h"

#include "compiler/check/scope.h"
#include "compiler/format/format.h"
#include "compiler/graph/order.h"
#include "compiler/model/agents.h"
#include "compiler/query/seek.h"
#include "runtime/base/number.h"

// An AFFECT that reads the value so far twice doubles the equation.
enum { MAX_EQUATION_NODES = 2000 };

typedef struct {
    const Model *model;
    Arena scratch;
    ConstEvaluator *const_eval;
    ValueRef subject;
    uint32_t *wanted; // for each variable
    RowIndex **seen;  // for each variable
    ValueRefs *found;

    ValueRefs waiting; // the subject's hidden variables, whose inputs are its own
    bool hit;          // the equation at hand reads the subject
} UseSearch;

// Returns whether the value is new.
static bool mark_seen(UseSearch *search, ValueRef value) {
    RowIndex **rows = &search->seen[value.variable->id];
    if (!*rows) *rows = row_index_empty(&search->scratch, table_rows(search->model, value.variable->table).count);

    bool is_new = row_index_get(*rows, value.row) == NONE;
    row_index_set(&search->scratch, *rows, value.row, true);
    return is_new;
}

static UseSearch search_open(const Model *model, ValueRef subject, ValueRefs *found) {
    UseSearch search = {.model = model, .scratch = arena_scratch(model->arena), .subject = subject, .found = found};
    search.wanted = NEW_ARRAY(&search.scratch, uint32_t, model->variables.count);
    search.seen = NEW_ARRAY(&search.scratch, RowIndex *, model->variables.count);
    search.const_eval = const_eval_new(model, model->arena);
    mark_seen(&search, subject);
    return search;
}

// A hidden variable of another member stands for that member.
static void add_named(UseSearch *search, ValueRef value) {
    const Variable *member = variable_member(value.variable);
    if (!member->node || member->table != value.variable->table) return;
    if (!row_is_declared(search->model, member->table, value.row)) return;

    // A stock adds up the rates of all subclasses and scenarios, but only those that an instance has are its inputs.
    if (member->declared == N_RATE && !variable_definition(member, value.row)) return;

    ValueRef named = {member, value.row};
    bool is_new = mark_seen(search, named);
    if (is_new) VEC_PUSH(search->model->arena, search->found, named);
}

// A matrix is read through hidden variables that hold each instance's place in it.
static bool is_place_in_matrix(const Variable *variable) {
    return variable->parent && variable->parent->declared == N_TABLE;
}

// All rows have the same matrix, so it goes by the subject's own, or else by the first.
static ValueRef matrix_of(const UseSearch *search, const Variable *place) {
    const Variable *matrix = place->parent;
    ValueRef subject = search->subject;

    bool is_own = matrix->table == subject.variable->table && rows_contain(matrix->owner->rows, subject.row);
    if (is_own) return (ValueRef){matrix, subject.row};
    return (ValueRef){matrix, rows_at(matrix->owner->rows, 0)};
}

static void note_input(void *context, uint32_t id, uint32_t row) {
    UseSearch *search = context;
    ValueRef value = {search->model->variables.items[id], row};
    if (is_place_in_matrix(value.variable)) value = matrix_of(search, value.variable);

    bool serves_subject = value.variable->parent == search->subject.variable && row == search->subject.row;
    if (!serves_subject) {
        add_named(search, value);
        return;
    }

    bool is_new = mark_seen(search, value);
    if (is_new) VEC_PUSH(&search->scratch, &search->waiting, value);
}

ValueRefs model_inputs_of(const Model *model, ValueRef subject) {
    ValueRefs inputs = {0};
    UseSearch search = search_open(model, subject, &inputs);
    for (size_t id = 0; id < model->variables.count; id++) search.wanted[id] = true;

    VEC_PUSH(&search.scratch, &search.waiting, subject);
    for (size_t i = 0; i < search.waiting.count; i++) {
        ValueRef value = search.waiting.items[i];
        const Definition *definition = variable_definition(value.variable, value.row);
        EvalContext context = eval_context_at(value.variable->table, value.row);
        if (definition)
            term_visit_values(search.const_eval, definition->term, &context, search.wanted, note_input, &search);
        if (value.variable->change) note_input(&search, value.variable->change->id, value.row);
    }
    arena_free(&search.scratch);
    return inputs;
}

static void note_hit(void *context, uint32_t id, uint32_t row) {
    (void)id;
    UseSearch *search = context;
    if (row == search->subject.row) search->hit = true;
}

static bool reads_variable(UseSearch *search, const Variable *reader, const Term *term, Ids *reads) {
    reads->count = 0;
    term_list_reads(search->model, &search->scratch, term, reader->table, reads);
    VEC_EACH (read, reads)
        if (search->wanted[EDGE_TARGET(*read)]) return true;
    return false;
}

static void find_users(const Model *model, ValueRef subject, ValueRefs *users) {
    UseSearch search = search_open(model, subject, users);
    Ids reads = {0};
    search.wanted[subject.variable->id] = true;
    if (subject.variable->series) search.wanted[subject.variable->series->id] = true;

    VEC_EACH (reader, &model->variables)
        VEC_EACH (definition, &(*reader)->definitions) {
            if (!reads_variable(&search, *reader, definition->term, &reads)) continue;

            for (uint32_t i = 0; i < definition->rows.count; i++) {
                EvalContext context = eval_context_at((*reader)->table, rows_at(definition->rows, i));
                search.hit = false;
                term_visit_values(search.const_eval, definition->term, &context, search.wanted, note_hit, &search);
                if (search.hit) add_named(&search, (ValueRef){*reader, context.self});
            }
        }
    arena_free(&search.scratch);
}

// Puts one layer's expression into the next, wherever that names the value so far.
typedef struct {
    const Model *model;
    const Name *name;
    Node *before;       // the layers so far, or NULL
    size_t before_size; // in nodes
    size_t size;        // of what has been made of the next layer
    bool indexed;       // that names the member's other elements, for which the layers so far do not hold
} LayerSubstitution;

// Whether a node's kid is read in the scope of a set's member.
static bool enters_set(const Node *call, uint32_t index) {
    if (call->kind != N_CALL || index != 1) return false;

    const Builtin *builtin = builtin_named(call->name);
    return builtin && (builtin->form == FORM_GROUP || (builtin->form == FORM_SET && builtin->op == T_SELECT));
}

static bool names_value_so_far(const LayerSubstitution *substitution, const Node *node, bool in_set) {
    bool is_bare = node->kind == N_NAME && !in_set;
    bool is_of_self = node->kind == N_DOT && node->kids[PATH_LEFT]->kind == N_SELF;
    return (is_bare || is_of_self) && node->name->key == substitution->name->key;
}

static Node *substitute(LayerSubstitution *substitution, const Node *node, bool in_set) {
    Arena *arena = substitution->model->arena;

    if (substitution->before && names_value_so_far(substitution, node, in_set)) {
        Node *before = arena_copy(arena, substitution->before, sizeof(Node));
        before->preceding_op = node->preceding_op;
        substitution->size += substitution->before_size;
        return before;
    }

    if (substitution->before && node->kind == N_INDEX &&
        names_value_so_far(substitution, node->kids[PATH_LEFT], in_set))
        substitution->indexed = true;

    Node *copy = arena_copy(arena, node, sizeof(Node));
    substitution->size++;
    if (!node->count || node->kind == N_DOT) return copy;

    copy->kids = NEW_ARRAY(arena, Node *, node->count);
    for (uint32_t i = 0; i < node->count; i++)
        copy->kids[i] = substitute(substitution, node->kids[i], in_set || enters_set(node, i));
    return copy;
}

static const Node *expression_of(const Variable *variable, const Node *node) {
    if (node->kind == N_SET) return node->kids[SET_WHEN] ? NULL : node->kids[SET_VALUE];
    if (node->kind == N_AFFECT) return node->kids[AFFECT_VALUE];

    const Node *equation = member_equation(variable, node);
    return equation && equation->kind == N_FROM ? NULL : equation;
}

// Returns the layer's expression, or NULL if it has none.
static const Node *add_layer(const Model *model, Explanation *explanation, ValueRef value,
                             const Definition *definition) {
    Text text = {.arena = model->arena};
    const Node *node = definition->node;
    const Settings *settings = value.variable->settings;

    const Node *expression;
    if (!node && settings && settings->data) {
        expression = arena_copy(model->arena, &(Node){.kind = N_NUMBER, .number = settings->data->given[value.row]},
                                sizeof(Node));
        text_addf(&text, "SET %s", value.variable->name->text);
        model_write_elements(&text, model, value.variable->table, value.row);
        text_addf(&text, " = %s", NUMBER_TEXT(expression->number));
    } else {
        if (!node) node = value.variable->node;
        expression = expression_of(value.variable, node);
        format_head(&text, node);
    }

    VEC_PUSH(model->arena, &explanation->layers, (EquationLayer){node, text_string(&text)});
    return expression;
}

// Whether it only passes an element's value on, through a SET or an AFFECT of other elements.
static bool is_unchanged(const Definition *definition) {
    const Term *term = definition->term;
    return !definition->node && definition->before && term->kind == T_READ && term->id == definition->before->id;
}

static void find_layers(const Model *model, ValueRef value, Explanation *explanation) {
    // From the top down.
    VEC(const Definition *) definitions = {0};
    const Definition *definition = variable_definition(variable_as_written(value.variable), value.row);
    for (; definition; definition = definition_under(definition, value.row))
        if (!is_unchanged(definition)) VEC_PUSH(model->arena, &definitions, definition);

    LayerSubstitution substitution = {.model = model, .name = value.variable->name};
    bool has_equation = definitions.count > 1;
    for (size_t i = definitions.count; i > 0; i--) {
        const Node *expression = add_layer(model, explanation, value, definitions.items[i - 1]);
        if (!expression || expression->kind == N_LIST) has_equation = false;
        if (!has_equation) continue;

        substitution.before_size = substitution.size;
        substitution.size = 0;
        substitution.before = substitute(&substitution, expression, false);
        if (substitution.size > MAX_EQUATION_NODES || substitution.indexed) has_equation = false;
    }
    if (!has_equation) return;

    Text text = {.arena = model->arena};
    format_expression(&text, substitution.before);
    explanation->equation = text_string(&text);
}

Explanation model_explain(const Model *model, ValueRef value) {
    Explanation explanation = {0};
    find_layers(model, value, &explanation);
    explanation.inputs = model_inputs_of(model, value);
    find_users(model, value, &explanation.users);
    return explanation;
}

const char *value_ref_text(const Model *model, const Run *run, ValueRef value) {
    const Variable *variable = value.variable;
    if (variable->declared == N_TABLE) return table_is_matrix(variable) ? "a matrix" : "a table";
    if (!run || variable->declared == N_CHECK || !variable_definition(variable, value.row)) return "";
    if (run_row_is_gone(run, variable->table, value.row)) return "gone";

    return value_text(model->arena, *run_cell(run, variable->id, value.row, 0), variable->unit_text);
}
