// Checks TABLE and DATA, and the calls that read them. A table is a constant whose value is its curve's number, so
// that subclasses and relations need nothing special.
#include "compiler/check/scope.h"
#include "compiler/graph/graph.h"
#include "compiler/syntax/build.h"
#include "compiler/tables/data_tables.h"
#include "compiler/units/units.h"
#include "runtime/base/number.h"

TableShape table_shape(const Node *table) {
    const Node *value = table->kids[MEMBER_VALUE];
    if (value->kind == N_FILE) return TABLE_MATRIX;
    if (node_has_points(value)) return TABLE_POINTS;
    return TABLE_EVEN;
}

// One axis of a table's declaration.
typedef struct {
    Variable *table;
    const Node *declaration;
    LookupAxis axis;
    bool literals_stand; // they are known to need no converting
} TableAxis;

// Works out one number of a table, in the unit of its axis. False after an error.
static bool check_entry(const Scope *scope, TableAxis *axis, const Node *node, double *value) {
    *value = node->number;
    if (node->kind == N_NUMBER && axis->literals_stand) return true;

    // One declaration makes one curve, for all of its elements.
    Scope constant = *scope;
    constant.bindings = NULL;

    const Term *term = check_number(&constant, node);
    term = units_as_entry(scope->model, term, axis->table, axis->declaration, axis->axis);
    if (!const_eval_shape(scope->model, term, "a table's entry", value)) return false;

    // All literals get the same factor, so one that keeps its value speaks for the rest.
    if (node->kind == N_NUMBER && isnormal(*value) && *value == node->number) axis->literals_stand = true;
    return true;
}

// A matrix has only the file of its last declaration, which a derived MODEL or a DEFINE may have made.
static const Node *matrix_declaration(const Variable *table) {
    const Node *again = table->parent ? NULL : map_get_at(&table->owner->declarations, table->name->key);
    return again ? again : table->node;
}

static const Term *curve_term(Model *model, Variable *table, Curve curve) {
    return term_number(model->arena, model_add_curve(model, curve, (CurveName){table, NULL}));
}

const Term *check_table(const Scope *scope, Variable *variable, const Node *node) {
    Model *model = scope->model;
    const Node *list = node->kids[MEMBER_VALUE];
    if (list->kind == N_FILE && variable->shape)
        return scope_error(scope, node_shape(node), "a matrix is read with two instances",
                           "%s is a matrix, so it cannot have dimensions", node->name->text);
    if (list->kind == N_FILE) return load_matrix(model, matrix_declaration(variable));

    // A literal can need converting only where the table is declared again with a unit.
    bool own_unit = node == variable->node || !node->kids[MEMBER_UNIT];
    if (list->kind == N_POINTS && own_unit)
        return curve_term(model, variable, curve_of_points(model->arena, list->points));
    if (list->kind == N_POINTS) list = node_list_points(model->arena, list);
    if (list->kind != N_LIST || !list->count) return &term_error;

    // Evenly spaced values have no x.
    bool points = table_shape(node) == TABLE_POINTS;
    double *x = points ? NEW_ARRAY(model->arena, double, list->count) : NULL;
    double *y = NEW_ARRAY(model->arena, double, list->count);

    TableAxis x_axis = {variable, node, AXIS_X, own_unit};
    TableAxis y_axis = {variable, node, AXIS_Y, own_unit};

    for (uint32_t i = 0; i < list->count; i++) {
        const Node *entry = list->kids[i];
        if (points != (entry->kind == N_POINT))
            return scope_error(scope, entry, NULL, "%s mixes points with single values", node->name->text);

        const Node *value = points ? entry->kids[POINT_Y] : entry;
        if (!check_entry(scope, &y_axis, value, &y[i])) return &term_error;
        if (!points) continue;

        if (!check_entry(scope, &x_axis, entry->kids[POINT_X], &x[i])) return &term_error;
        if (i > 0 && !(x[i] > x[i - 1]))
            return scope_error(scope, entry, "list the points from the smallest x to the largest, each x once",
                               "the points of %s must have rising x, but %s follows %s", node->name->text,
                               NUMBER_TEXT(x[i]), NUMBER_TEXT(x[i - 1]));
    }

    return curve_term(model, variable, (Curve){x, y, list->count});
}

Variable *data_series(Model *model, Variable *data) {
    if (data->series) return data->series;

    data->series = model_add_hidden(model, data->owner, data, VAR_CONSTANT, "series");
    data->series->made_for = data->made_for;
    data->series->unit_rule = UNIT_LIKE;
    data->series->unit_partner = data;
    return data->series;
}

// A DATA is a lookup of its series at TIME.
void check_data(const Scope *scope, Variable *variable, const Node *node) {
    Model *model = scope->model;
    Span span = node->name_span;
    const Piece *piece = scope->equation->piece;

    const Term *curve = load_series(model, variable, piece ? piece->owner : scope->self, node);
    const Term *time = LEAF(model->arena, .kind = T_CLOCK, .op = CLOCK_TIME, .span = span);
    const Term *lookup = TERM(model->arena, (.kind = T_LOOKUP, .op = LOOKUP_LINEAR, .span = span), curve, time);
    scope_define(scope, variable, lookup, node);
    scope_define(scope, data_series(model, variable), curve, NULL);
}

const Term *check_curve(const Scope *scope, const Node *path) {
    Scope reading = *scope;
    reading.curve_path = path;
    return check_variable(&reading, path);
}

// Checking units puts a factor around the lookup of a DATA that is declared again in another unit. Its curve has none.
static void refuse_converted_series(Model *model, void *subject) {
    const Term *read = subject;
    const Variable *data = model->variables.items[read->id]->parent;
    VEC_EACH (definition, &data->definitions) {
        if (definition->term->kind == T_LOOKUP || definition->term->kind == T_ERROR) continue;

        diag_error(model->diagnostics, read->span, "%s is declared again in another unit, so it is read only at TIME",
                   data->name->text)
            ->hint = "give all its declarations one unit";
        return;
    }
}

// `series` is a T_READ of a DATA's series.
static const Term *read_series(const Scope *scope, const Node *call, const Term *series, LookupMode mode,
                               const Node **arguments, size_t count) {
    Model *model = scope->model;
    const char *name = model->variables.items[series->id]->parent->node->name->text;
    if (count != 1)
        return scope_error(scope, call, arena_printf(model->arena, "read it with %s(time)", name),
                           "%s is a series, so it takes a time and nothing else", name);

    model_defer(model, refuse_converted_series, (void *)series);
    const Term *time = check_number(scope, arguments[0]);
    return TERM(model->arena, (.kind = T_LOOKUP, .op = mode, .span = scope_span(scope, call)), series, time);
}

static const Term *read_matrix(const Scope *scope, const Node *call, Variable *table, const Node **arguments,
                               size_t count) {
    Model *model = scope->model;
    if (count != 2 || !names_an_instance(scope, arguments[0]) || !names_an_instance(scope, arguments[1]))
        return scope_error(scope, call, "each is SELF, a single relation or, in a set's expression, the members' class",
                           "%s is a matrix, which is read with two instances", table->name->text);

    const Term *loaded = load_matrix(model, matrix_declaration(table));
    if (loaded->kind != T_NUMBER) return &term_error;
    uint32_t matrix = (uint32_t)loaded->number;

    // Each instance holds its row or column of the matrix in a hidden variable.
    const Term *places[2];
    for (int side = 0; side < 2; side++) {
        ObjectTerm instance = check_instance(scope, arguments[side]);
        if (!instance.class) return &term_error;

        const Variable *indices = matrix_indices(model, table, matrix, side, instance.class);
        places[side] = term_read(model->arena, indices->id, instance.term);
    }
    return TERM(model->arena, (.kind = T_MATRIX, .id = matrix, .span = scope_span(scope, call)), places[0], places[1]);
}

const Term *check_lookup(const Scope *scope, const Node *call, const Term *table, LookupMode mode,
                         const Node **arguments, size_t count) {
    Arena *arena = scope->model->arena;
    if (table->kind == T_ERROR) return table;

    // A scenario's DATA is there only where that is activated.
    if (table->kind == T_REQUIRE) {
        const Term *lookup = check_lookup(scope, call, table->arguments[0], mode, arguments, count);
        return TERM(arena, (.kind = T_REQUIRE, .message = table->message, .span = table->span), lookup,
                    table->arguments[1]);
    }

    Variable *variable = table->kind == T_READ ? scope->model->variables.items[table->id] : NULL;
    if (variable && variable_is_series(variable)) return read_series(scope, call, table, mode, arguments, count);
    if (!variable || variable->declared != N_TABLE)
        return scope_error(scope, call, NULL, "%s needs a TABLE or a DATA first", call->name->text);

    const char *name = variable->node->name->text;
    switch (table_shape(variable->node)) {
    case TABLE_MATRIX: return read_matrix(scope, call, variable, arguments, count);
    case TABLE_POINTS:
        if (count == 1) break;
        return scope_error(scope, call, arena_printf(arena, "read it with %s(x)", name),
                           "%s has points, so it takes x and nothing else", name);
    case TABLE_EVEN:
        if (count == 3) break;
        return scope_error(scope, call, arena_printf(arena, "read it with LOOKUP(%s, x, xmin, xmax)", name),
                           "%s is evenly spaced values, so it needs the range of x", name);
    }

    const Term *terms[MAX_PARAMETERS] = {table};
    for (size_t i = 0; i < count; i++) terms[1 + i] = check_number(scope, arguments[i]);
    return term_make(arena, &(Term){.kind = T_LOOKUP, .op = mode, .span = scope_span(scope, call)}, 1 + count, terms);
}
