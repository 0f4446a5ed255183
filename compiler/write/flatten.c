// The walk that makes the flat form: the globals, each instance's members, and the functions. Nothing is kept but the
// names, so a format can write a model whose flat form would not fit in memory.
#include "compiler/graph/order.h"
#include "compiler/model/agents.h"
#include "compiler/write/flattener.h"

// Expressions that have been handed over are freed once they have about this many nodes.
enum { MAX_SPENT_NODES = 1024 };

// Reports the construct that the variable belongs to, if any row has it. Returns whether it did.
static bool refuse_if_used(const Model *model, const Variable *variable, const char *construct) {
    if (!variable->definitions.count) return false;

    const Node *node = variable->node;
    Span span = node->name ? node->name_span : node->span;
    Diagnostic *error = diag_error(model->diagnostics, span, "a model with %s has no flat form", construct);
    error->hint = "`hector run` simulates it as it is; states and transitions alone can be compiled";
    return true;
}

// Returns false after reporting the first construct that has none.
static bool has_flat_form(const Model *model) {
    if (!model->agents) return true;

    VEC_EACH (action, &model->agents->actions)
        if (refuse_if_used(model, action->fires, "an ACTION")) return false;
    VEC_EACH (axis, &model->agents->coordinates)
        if (refuse_if_used(model, *axis, "a POSITION")) return false;
    return true;
}

void flat_declare(Flattener *flat, FlatVariable variable) {
    variable.origin = flat->origin;
    flat->origin.first = false;
    flat->format->variable(flat->format->context, &variable);

    if (!flat->format->keep_expressions && flat->expression_nodes > MAX_SPENT_NODES) {
        arena_free(flat->expressions);
        flat->expression_nodes = 0;
    }
}

void flat_declare_proc(Flattener *flat, const char *name, const Term *term, const EvalContext *place, bool once) {
    // A PROC is worked out at every step, so what draws once or reads the start needs INITIAL.
    bool needs_initial = once && term->kind != T_INITIAL;
    const FlatExpr *value = needs_initial ? flatten_initial(flat, term, place) : flatten_term(flat, term, place);
    flat_declare(flat, (FlatVariable){.kind = FLAT_PROC, .name = name, .value = value});
}

static const EvalContext *lasting_copy(Arena *arena, const EvalContext *place) {
    if (!place) return NULL;

    EvalContext *copy = arena_copy(arena, place, sizeof *place);
    copy->outer = lasting_copy(arena, place->outer);
    return copy;
}

PendingVariable *flat_queue_proc(Flattener *flat, const char *name, const Term *term, const EvalContext *place) {
    bool is_nested = place->outer && place->outer->outer;
    PendingVariable proc = {
        .name = name,
        .term = term,
        .table = place->table,
        .here = place->here,
        .self = place->self,
        .outer = is_nested ? lasting_copy(flat->arena, place->outer) : NULL,
        .once = flat->once,
    };
    VEC_PUSH(flat->arena, &flat->pending, proc);
    return &flat->pending.items[flat->pending.count - 1];
}

const char *flat_keep_draws(Flattener *flat, const char *wanted, const Term *term, const EvalContext *place) {
    if (flat->local_names || !(term_kind_set(flat->model, term) & KIND(T_DRAW))) return NULL;
    return flat_queue_proc(flat, flat_new_name(flat, wanted), term, place)->name;
}

// Returns the ARRIVALS or LASTARRIVAL whose T_SHIFT feeds the latch.
static FlatExpr *flatten_arrival(Flattener *flat, const Variable *latch, const Term *shift, const EvalContext *place) {
    FlatExpr *call = flat_call(flat, flat_builtin_named(shift->op == SHIFT_ADD ? "ARRIVALS" : "LASTARRIVAL"), 2);
    call->longest_delay = (uint32_t)variable_definition(latch->delay, place->here)->term->number;
    call->arguments[0] = flatten_enclosed(flat, shift->arguments[SHIFT_INPUT], place);
    call->arguments[1] = flatten_enclosed(flat, shift->arguments[SHIFT_DELAY], place);
    return call;
}

// Returns the PREVIOUS, the DELAY or the like that the latch was made from.
static FlatExpr *flatten_latch(Flattener *flat, const Variable *latch, const EvalContext *place) {
    const Term *next = variable_definition(latch->change, place->here)->term;
    if (latch->delay && shift_sends_ahead(next->op)) return flatten_arrival(flat, latch, next, place);

    FlatExpr *call;
    if (latch->delay) {
        assert(next->kind == T_SHIFT);
        call = flat_call(flat, flat_builtin_named("DELAY"), 3);
        call->arguments[0] = flatten_enclosed(flat, next->arguments[SHIFT_INPUT], place);
        call->arguments[1] = flatten_enclosed(flat, next->arguments[SHIFT_DELAY], place);
    } else {
        call = flat_call(flat, flat_builtin_named("PREVIOUS"), 2);
        call->arguments[0] = flatten_enclosed(flat, next, place);
    }

    flat->once = true;
    const Term *initial = variable_definition(latch, place->here)->term;
    call->arguments[call->count - 1] = flatten_enclosed(flat, initial, place);
    return call;
}

// Whether a PROC with the variable's equation would change where the variable does not.
static bool keeps_start_value(const Flattener *flat, const Variable *variable, const Term *term) {
    if (variable->kind == VAR_INITIAL) return true;
    return variable->kind == VAR_CONSTANT && term_kind_set(flat->model, term) & KIND(T_DRAW);
}

static void declare_variable(Flattener *flat, const Variable *variable, uint32_t row) {
    flat->origin = (FlatOrigin){variable, row, .first = true};
    flat->once = variable_is_start_only(variable) && variable->kind != VAR_LATCH;
    if (flat_flow_at(flat, variable, row)) return flat_declare_rate(flat, variable, row);

    const char *name = flat_name(flat, variable, row);
    const Term *term = variable_definition(variable, row)->term;
    EvalContext place = eval_context_at(variable->table, row);

    if (flat_is_kept_call(flat, variable)) {
        const FlatExpr *value = flatten_kept_call(flat, variable, &place);
        flat_declare(flat, (FlatVariable){.kind = FLAT_PROC, .name = name, .value = value});
    } else if (variable->kind == VAR_LATCH) {
        const FlatExpr *value = flatten_latch(flat, variable, &place);
        flat_declare(flat, (FlatVariable){.kind = FLAT_PROC, .name = name, .value = value});
    } else if (variable->kind == VAR_STOCK) {
        FlatVariable stock = {.kind = FLAT_STOCK, .name = name, .nonnegative = variable->nonnegative};
        stock.value = flatten_term(flat, term, &place);
        flat_declare(flat, stock);
    } else {
        flat_declare_proc(flat, name, term, &place, keeps_start_value(flat, variable, term));
    }
}

// Declares all that has been queued, and what that queues in turn.
static void declare_pending(Flattener *flat) {
    for (size_t i = 0; i < flat->pending.count; i++) {
        PendingVariable pending = flat->pending.items[i];
        flat->hoisted = pending.hoisted;
        if (pending.variable) {
            declare_variable(flat, pending.variable, pending.here);
            continue;
        }

        EvalContext owner = eval_context_at(NONE, pending.self);
        EvalContext member = eval_context_within(pending.outer ? pending.outer : &owner, pending.table, pending.here);
        flat->once = pending.once;
        flat_declare_proc(flat, pending.name, pending.term, &member, pending.once);
    }
    flat->hoisted = NULL;
    flat->pending.count = 0;

    const Curve *curves = flat->model->library.curves.items;
    VEC_EACH (curve, &flat->pending_curves)
        flat->format->table(flat->format->context, flat->curve_names[*curve], &curves[*curve]);
    flat->pending_curves.count = 0;
}

static void declare_row(Flattener *flat, const Variables *members, uint32_t table, uint32_t row) {
    VEC_EACH (member, members) {
        Rows rows = rows_of_instance(flat->model, (*member)->table, row);
        for (uint32_t own = rows.first; own < rows.first + rows.count; own++) {
            if (variable_definition(*member, own)) declare_variable(flat, *member, own);
            declare_pending(flat);
        }
    }

    // Nothing reads these by name, so nothing else would queue them.
    flat->row_rates.count = 0;
    row_variables_append(&flat->hidden_rates, table, (Rows){row, 1, NULL}, &flat->row_rates);
    VEC_EACH (rate, &flat->row_rates) {
        Rows rows = rows_of_instance(flat->model, (*rate)->table, row);
        for (uint32_t own = rows.first; own < rows.first + rows.count; own++)
            if (variable_definition(*rate, own)) flat_name(flat, *rate, own);
    }
    declare_pending(flat);
}

// Returns the flow of each variable that is a rate.
static const Flow **index_flows(const Model *model, Arena *arena) {
    const Flow **flows = NEW_ARRAY(arena, const Flow *, model->variables.count);
    VEC_EACH (flow, &model->flows)
        if (!flows[flow->rate->id]) flows[flow->rate->id] = flow;
    return flows;
}

static void index_hidden_rates(Flattener *flat) {
    VEC_EACH (flow, &flat->model->flows) {
        Variable *rate = flow->rate;
        if (flat_is_within_kept_call(flat, rate)) continue;
        if (rate->parent && rate->parent->declared != N_CHECK) row_variables_add(&flat->hidden_rates, rate);
    }
}

// Returns false if the format wants no more.
static bool open_section(const Flattener *flat, FlatSection section, const Instance *instance, uint32_t row) {
    const FlatFormat *format = flat->format;
    return !format->section || format->section(format->context, section, instance, row);
}

static void begin(Flattener *flat) {
    const Model *model = flat->model;
    const FlatExpr *until = NULL;

    if (model->specs[SPEC_UNTIL]) {
        EvalContext place = eval_context_at(GLOBAL_TABLE, 0);
        flat->origin = (FlatOrigin){.variable = model->until};
        until = flatten_term(flat, model->until->definitions.items[0].term, &place);
    }
    if (flat->format->begin) flat->format->begin(flat->format->context, until);
}

static bool declare_globals(Flattener *flat) {
    const Model *model = flat->model;
    Variables members = {0};
    class_list_members(flat->arena, model->globals, &members);

    // A global table is declared even if nothing reads it.
    for (uint32_t curve = 0; curve < model->curve_names.count; curve++) {
        const Variable *table = model->curve_names.items[curve].variable;
        if (variable_is_global(model, table) && !table->parent) flat_curve_name(flat, curve);
    }

    bool any = members.count || flat->pending_curves.count;
    if (any && !open_section(flat, FLAT_GLOBALS, NULL, 0)) return false;
    declare_row(flat, &members, GLOBAL_TABLE, 0);
    return true;
}

static bool declare_instances(Flattener *flat) {
    VEC_EACH (item, &flat->model->instances) {
        const Instance *instance = *item;
        for (uint32_t row = instance->first; row < instance->first + instance->count; row++) {
            if (!open_section(flat, FLAT_INSTANCE, instance, row)) return false;

            const Variables *members = members_of_row(&flat->members, instance->class, row);
            declare_row(flat, members, instance->class->table, row);
        }
    }
    return true;
}

static bool walk(Flattener *flat) {
    flat_name_members(flat);
    flat->function_names = flat_name_functions(flat);
    begin(flat);

    index_hidden_rates(flat);
    if (!declare_globals(flat)) return false;
    if (!declare_instances(flat)) return false;

    if (flat->model->function_bodies.count && !open_section(flat, FLAT_FUNCTIONS, NULL, 0)) return false;
    flat_declare_functions(flat);
    declare_pending(flat);
    return true;
}

bool flatten(const Model *model, Arena *arena, const FlatFormat *format) {
    if (!has_flat_form(model)) return false;

    Arena scratch = arena_scratch(arena);
    Flattener flat = {
        .model = model,
        .const_eval = const_eval_new(model, arena),
        .format = format,
        .arena = arena,
        .expressions = format->keep_expressions ? arena : &scratch,
        .explicit_flows = format->explicit_flows || model->explicit_flows,
        .start_equations = format->start_equations && flat_keeps_start_equations(model),
        .flows = index_flows(model, arena),
        .members = member_lister_new(model, arena),
        .hidden_rates = row_variables_new(model, arena),
        .used_names.arena = arena,
        .name_places = NEW_ARRAY(arena, RowIndex *, model->variables.count),
        .curve_names = NEW_ARRAY(arena, const char *, model->curve_names.count),
        .wanted_name.arena = arena,
        .spelt_name.arena = arena,
    };

    bool finished = walk(&flat);
    arena_free(&scratch);
    return finished;
}
