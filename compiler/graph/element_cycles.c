// Sharpens the reads in a cycle among members with dimensions, so that each names just the elements that it can need.
// By itself a read counts even in a branch that its element never takes, and one whose index is a property counts as
// reading every element. What is the same throughout a run can be worked out now, and then decides both.
#include "compiler/analysis/element_reads.h"
#include "compiler/graph/graph.h"
#include "compiler/graph/order.h"
#include "compiler/model/agents.h"
#include "compiler/model/shaped_tables.h"

typedef struct {
    Model *model;
    Arena *scratch;
    bool *in_cycle;    // for each variable
    Map matrices;      // a Variable to the T_MATRIX of its values, or to term_error if they are not known
    Map gates;         // a ModelTable to the number of its gate's Shape
    const Term *guard; // positional: the term at hand is worked out only where this is not 0. NULL for everywhere
} ReadSharpener;

// ---- Values that stay the same

// NaN where it is not known. The slots for changes during a run do not make each run need a build of its own.
static double starting_value(Model *model, const Variable *variable, uint32_t row) {
    if (model->changeable) return const_eval_variable(build_evaluator(model), variable, row);

    EvalContext place = eval_context_at(variable->table, row);
    return const_eval_or_nan(model, variable_term(model, variable), &place);
}

// Refuses changes during a run to the variable, and to all that it is worked out from.
static void freeze(const ReadSharpener *sharpener, const Variable *first) {
    Model *model = sharpener->model;
    bool *seen = NEW_ARRAY(sharpener->scratch, bool, model->variables.count);
    Ids reads = {0};
    VEC_PUSH(sharpener->scratch, &reads, first->id);

    for (size_t i = 0; i < reads.count; i++) {
        Variable *variable = model->variables.items[EDGE_TARGET(reads.items[i])];
        if (seen[variable->id]) continue;
        seen[variable->id] = true;

        variable->orders_elements = true;
        VEC_EACH (definition, &variable->definitions)
            term_list_reads(model, sharpener->scratch, definition->term, variable->table, &reads);
    }
}

// Returns a T_MATRIX with no arguments yet, whose one row has the variable's values; or term_error.
static const Term *tabulate(const ReadSharpener *sharpener, const Variable *variable) {
    Model *model = sharpener->model;
    const ModelTable *owners = &model->tables.items[table_of_owners(model, variable->table)];
    if (variable->dynamic || sharpener->in_cycle[variable->id] || owners->has_births) return &term_error;

    uint32_t rows = table_rows(model, variable->table).count;
    double *values = NEW_ARRAY(model->arena, double, rows);
    for (uint32_t row = 0; row < rows; row++) {
        values[row] = starting_value(model, variable, row);
        if (isnan(values[row])) return &term_error;
    }

    if (model->changeable) freeze(sharpener, variable);

    VEC_PUSH(model->arena, &model->library.matrices, (Matrix){.values = values, .rows = 1, .columns = rows});
    return LEAF(model->arena, .kind = T_MATRIX, .id = (uint32_t)model->library.matrices.count - 1);
}

static const Term *with_known_values(void *context, const Term *term) {
    ReadSharpener *sharpener = context;
    Arena *arena = sharpener->model->arena;
    if (term_is_positional(term) || term->kind == T_GROUP) return term;

    term = term_map(arena, term, with_known_values, sharpener);
    if (!is_positional_read(term)) return term;

    const Variable *variable = sharpener->model->variables.items[term->id];
    void **matrix = map_slot_at(sharpener->scratch, &sharpener->matrices, variable);
    if (!*matrix) *matrix = (void *)tabulate(sharpener, variable);
    if (*matrix == &term_error) return term;

    // As a number, an instance is its row.
    return term_make(arena, *matrix, 2, (const Term *[]){term_number(arena, 0), term->arguments[0]});
}

// Returns a positional term with the same value, or NULL where there is none.
static const Term *as_positional(ReadSharpener *sharpener, const Term *term) {
    if (term_goes_through(sharpener->model, term, relation_is_dynamic)) return NULL;

    const Term *known = with_known_values(sharpener, term);
    return term_is_positional(known) ? known : NULL;
}

// ---- Guards

// A shape with one element, numbered 1, over a table. Each row is its own element.
static uint32_t gate_shape(ReadSharpener *sharpener, uint32_t table) {
    static const Axis one_element = {.size = 1, .first = 1};
    Model *model = sharpener->model;

    uint32_t **known = (uint32_t **)map_slot_at(sharpener->scratch, &sharpener->gates, &model->tables.items[table]);
    if (!*known) {
        uint32_t id = (uint32_t)model->library.shapes.count;
        VEC_PUSH(model->arena, &model->library.shapes,
                 (Shape){.table = table, .size = 1, .rank = 1, .axes = &one_element});
        *known = arena_copy(sharpener->scratch, &id, sizeof id);
    }
    return **known;
}

// Makes a read name no row at all where the guard does not hold.
static const Term *sharpen_read(ReadSharpener *sharpener, const Term *read) {
    Model *model = sharpener->model;
    const Term *instance = as_positional(sharpener, read->arguments[0]);
    if (!instance) return read;

    if (sharpener->guard) {
        uint32_t gate = gate_shape(sharpener, model->variables.items[read->id]->table);
        const Term *holds = term_binary(model->arena, sharpener->guard, OP_NE, term_number(model->arena, 0));
        instance = TERM(model->arena, (.kind = T_ELEMENT, .id = gate, .span = read->span), instance, holds);
    }
    return term_make(model->arena, read, 1, &instance);
}

// Adds that a condition is as `wanted` to the guard, as far as that can be known now.
static void assume(ReadSharpener *sharpener, const Term *condition, bool wanted) {
    Arena *arena = sharpener->model->arena;
    const Term *known = as_positional(sharpener, condition);

    if (known) {
        known = term_binary(arena, known, wanted ? OP_NE : OP_EQ, term_number(arena, 0));
        sharpener->guard = sharpener->guard ? term_binary(arena, sharpener->guard, OP_AND, known) : known;
    } else if (condition->kind == T_CHAIN && condition->ops[1] == (wanted ? OP_AND : OP_OR)) {
        for (uint32_t i = 0; i < condition->count; i++) assume(sharpener, condition->arguments[i], wanted);
    }
}

typedef struct {
    Arena *arena;
    uint32_t sets; // that the guard already stands in
} GuardShift;

static const Term *from_within_set(void *context, const Term *term) {
    const GuardShift *shift = context;
    if (term->kind == T_HERE) return shift->sets ? LEAF(shift->arena, .kind = T_SELF, .id = 1) : &term_self;
    if (term->kind == T_SELF) return term->id ? LEAF(shift->arena, .kind = T_SELF, .id = term->id + 1) : term;
    return term_map(shift->arena, term, from_within_set, context);
}

// Sets the guard for one of a term's arguments, given that for the term, which stands within so many sets.
static void guard_argument(ReadSharpener *sharpener, const Term *term, uint32_t index, uint32_t sets) {
    if (term_enters_set(term, index)) {
        if (sharpener->guard)
            sharpener->guard = from_within_set(&(GuardShift){sharpener->model->arena, sets}, sharpener->guard);
        for (const Term *set = term->arguments[0]; set->kind == T_SELECT; set = set->arguments[0])
            assume(sharpener, set->arguments[1], true);
    } else if (term->kind == T_IF && index != IF_CONDITION) {
        assume(sharpener, term->arguments[IF_CONDITION], index == IF_THEN);
    } else if (term->kind == T_CHAIN && term_guards(term, index)) {
        for (uint32_t i = 0; i < index; i++) assume(sharpener, term->arguments[i], term->ops[1] == OP_AND);
    }
}

static bool reads_cycle(const ReadSharpener *sharpener, const Term *term) {
    if (term->kind == T_READ && sharpener->in_cycle[term->id]) return true;

    for (uint32_t i = 0; i < term->count; i++)
        if (reads_cycle(sharpener, term->arguments[i])) return true;
    return false;
}

static const Term *sharpen(ReadSharpener *sharpener, const Term *term, uint32_t sets) {
    if (!reads_cycle(sharpener, term)) return term;
    if (term->kind == T_READ) return sharpen_read(sharpener, term);

    const Term *outer_guard = sharpener->guard;
    const Term **arguments = NEW_ARRAY(sharpener->scratch, const Term *, term->count);
    for (uint32_t i = 0; i < term->count; i++) {
        arguments[i] = term->arguments[i];
        if (!reads_cycle(sharpener, arguments[i])) continue;

        guard_argument(sharpener, term, i, sets);
        arguments[i] = sharpen(sharpener, arguments[i], term_enters_set(term, i) ? sets + 1 : sets);
        sharpener->guard = outer_guard;
    }
    return term_make(sharpener->model->arena, term, term->count, arguments);
}

bool sharpen_element_reads(Model *model, const uint32_t *variables, size_t count) {
    bool has_elements = false;
    for (size_t i = 0; i < count; i++)
        if (table_shaped(model, model->variables.items[variables[i]]->table)) has_elements = true;
    if (!has_elements) return false;

    Arena scratch = arena_scratch(model->arena);
    ReadSharpener sharpener = {.model = model, .scratch = &scratch};
    sharpener.in_cycle = NEW_ARRAY(&scratch, bool, model->variables.count);
    for (size_t i = 0; i < count; i++) sharpener.in_cycle[variables[i]] = true;

    for (size_t i = 0; i < count; i++) {
        VEC_EACH (definition, &model->variables.items[variables[i]]->definitions)
            definition->term = sharpen(&sharpener, definition->term, 0);
    }
    arena_free(&scratch);
    return true;
}
