// Each of thousands of subclasses or scenarios may add a rate to one stock of their base, which all its rows would then
// add up. Here a row keeps only the addends that it can have, in their order, so no bit of its sum changes.
#include "compiler/graph/flows.h"

enum {
    FEW_ADDENDS = 16, // are not worth an equation for each kind of row
    RARE_SHARE = 32,  // an addend is rare if at most one in so many rows has it
};

// ---- Supports: the rows outside which a term is 0

static Rows find_support(Model *model, const Term *term, uint32_t table);

static bool is_rare(const Model *model, Rows support, uint32_t table) {
    return support.count <= table_rows(model, table).count / RARE_SHARE;
}

// Whether the operation gives 0 where its first operand is 0.
static bool keeps_zero(const Term *chain) {
    if (chain->count != 2) return false;

    const Term *second = chain->arguments[1];
    if (chain->ops[1] == OP_MAX) return term_is_number(second, 0);
    if (chain->ops[1] != OP_MUL) return false;

    bool is_factor = second->kind == T_NUMBER && second->number > 0 && isfinite(second->number);
    return is_factor || (second->kind == T_GROUP && second->op == GROUP_COUNT);
}

// Whether the group operator is a sum over the row's own links.
static bool gathers_by_relation(const Term *group) {
    const Term *set = group->arguments[GROUP_SET];
    return group->op == GROUP_SUM && set->kind == T_LINKED && set->arguments[0]->kind == T_HERE;
}

// The rows that are linked to some in the support of the sum's expression.
static Rows find_gatherers(Model *model, const Term *sum, uint32_t table) {
    Relation *relation = model->relations.items[sum->arguments[GROUP_SET]->id];
    Rows sources = find_support(model, sum->arguments[GROUP_BODY], relation->to->table);
    if (!is_rare(model, sources, relation->to->table)) return table_rows(model, table);

    const Links *links = relation_links(model, relation->inverse);
    Ids rows = {0};
    for (uint32_t i = 0; i < sources.count; i++) {
        Rows targets = links_from(links, rows_at(sources, i));
        for (uint32_t k = 0; k < targets.count; k++) VEC_PUSH(model->arena, &rows, rows_at(targets, k));
    }
    rows_sort(rows.items, rows.count);

    size_t kept = 0;
    for (size_t i = 0; i < rows.count; i++)
        if (i == 0 || rows.items[i] != rows.items[kept - 1]) rows.items[kept++] = rows.items[i];
    return rows_of(rows.items, kept);
}

// It knows the terms that flows.c makes of a rate, and gives all of the table's rows for any other.
static Rows find_support(Model *model, const Term *term, uint32_t table) {
    if (term->kind == T_READ && term->arguments[0]->kind == T_HERE)
        return variable_rows(model, model->variables.items[term->id]);
    if (term->kind == T_GROUP && gathers_by_relation(term)) return find_gatherers(model, term, table);

    bool negates = term->kind == T_APPLY && term->op == OP_NEGATE;
    if (negates || (term->kind == T_CHAIN && keeps_zero(term))) return find_support(model, term->arguments[0], table);
    return table_rows(model, table);
}

// ---- A sum for each kind of row

// Addends go by their places in the sum.
typedef struct {
    Model *model;
    Arena scratch;
    const Term *sum;
    const Term **addends; // as the shorter sums have them
    Rows *supports;
    Ids common, rare;
    Ids *rare_by_row;
    const Term *shortened; // the sum for the rows at hand
} SumSplitter;

// The rows that have the same rare addends.
typedef struct {
    const Ids *rare;
    Ids rows;
} RowKind;

typedef VEC(RowKind *) RowKinds;

// The first chain of many operands in the term, or NULL. The terms that connect rates read the user's equations only by
// name, so this is one of their sums of flows.
static const Term *find_long_sum(const Term *term) {
    if (term->kind == T_CHAIN && term->count > FEW_ADDENDS) return term;

    for (uint32_t i = 0; i < term->count; i++) {
        const Term *sum = find_long_sum(term->arguments[i]);
        if (sum) return sum;
    }
    return NULL;
}

// Finds each addend's support, and sorts the addends into the common and the rare.
static void classify_addends(SumSplitter *splitter, uint32_t table) {
    Arena *scratch = &splitter->scratch;
    splitter->rare_by_row = NEW_ARRAY(scratch, Ids, table_rows(splitter->model, table).count);
    splitter->supports = NEW_ARRAY(scratch, Rows, splitter->sum->count);

    for (uint32_t place = 0; place < splitter->sum->count; place++) {
        assert(splitter->sum->ops[place] == OP_ADD || splitter->sum->ops[place] == OP_SUB);

        Rows support = find_support(splitter->model, splitter->sum->arguments[place], table);
        splitter->supports[place] = support;
        if (!is_rare(splitter->model, support, table)) {
            VEC_PUSH(scratch, &splitter->common, place);
            continue;
        }

        VEC_PUSH(scratch, &splitter->rare, place);
        for (uint32_t i = 0; i < support.count; i++)
            VEC_PUSH(scratch, &splitter->rare_by_row[rows_at(support, i)], place);
    }
}

// An addend that gathers gets a variable of its own, so that it stays one reduction over all of its rows.
static const Term *hoist_addend(const SumSplitter *splitter, Variable *variable, uint32_t place) {
    Model *model = splitter->model;
    const Term *addend = splitter->sum->arguments[place];
    if (!(addend->kind_set & KIND(T_GROUP))) return addend;

    Rows rows = splitter->supports[place];
    if (!rows.count) return term_number(model->arena, 0);
    if (!is_rare(model, rows, variable->table)) rows = variable_rows(model, variable);

    Variable *hoisted = model_add_hidden(model, variable->owner, variable, VAR_FORMULA, "flow");
    variable_define(model, hoisted, addend, rows);
    return variable_term(model, hoisted);
}

// The kinds go in the order of their first rows.
static RowKinds sort_into_kinds(SumSplitter *splitter, Rows rows) {
    Arena *scratch = &splitter->scratch;
    RowKinds kinds = {0};
    Map by_addends = {0};

    for (uint32_t i = 0; i < rows.count; i++) {
        const Ids *rare = &splitter->rare_by_row[rows_at(rows, i)];
        const void *key = rare->count ? (const void *)rare->items : "";
        RowKind **kind = (RowKind **)map_slot(scratch, &by_addends, key, rare->count * sizeof *rare->items);
        if (!*kind) {
            *kind = NEW(scratch, RowKind);
            (*kind)->rare = rare;
            VEC_PUSH(scratch, &kinds, *kind);
        }
        VEC_PUSH(splitter->model->arena, &(*kind)->rows, rows_at(rows, i));
    }
    return kinds;
}

// The sum of the common addends and of these rare ones.
static const Term *shorten_sum(SumSplitter *splitter, const Ids *present) {
    Arena *scratch = &splitter->scratch;
    Ids places = {0};
    VEC_EACH (place, &splitter->common) VEC_PUSH(scratch, &places, *place);
    VEC_EACH (place, present) VEC_PUSH(scratch, &places, *place);

    // The first that is absent stays: adding 0 turns -0 into 0, and outflows need something to be taken from.
    size_t absent = 0;
    while (absent < present->count && present->items[absent] == splitter->rare.items[absent]) absent++;
    if (absent < splitter->rare.count) VEC_PUSH(scratch, &places, splitter->rare.items[absent]);
    rows_sort(places.items, places.count);

    assert(places.items && places.items[0] == 0);
    if (places.count == 1) return splitter->addends[0];

    Arena *arena = splitter->model->arena;
    uint8_t *ops = NEW_ARRAY(arena, uint8_t, places.count);
    const Term **addends = NEW_ARRAY(scratch, const Term *, places.count);
    for (size_t i = 0; i < places.count; i++) {
        ops[i] = splitter->sum->ops[places.items[i]];
        addends[i] = splitter->addends[places.items[i]];
    }
    return term_make(arena, &(Term){.kind = T_CHAIN, .ops = ops}, places.count, addends);
}

static const Term *replace_sum(void *context, const Term *term) {
    const SumSplitter *splitter = context;
    if (term == splitter->sum) return splitter->shortened;
    return term_map(splitter->model->arena, term, replace_sum, context);
}

// Replaces the variable's one definition by one for each kind of row.
static void define_by_kind(SumSplitter *splitter, Variable *variable) {
    splitter->addends = NEW_ARRAY(&splitter->scratch, const Term *, splitter->sum->count);
    for (uint32_t place = 0; place < splitter->sum->count; place++)
        splitter->addends[place] = hoist_addend(splitter, variable, place);

    Definition whole = variable->definitions.items[0];
    RowKinds kinds = sort_into_kinds(splitter, whole.rows);
    variable->definitions.count = 0;
    variable->sole = NONE;

    VEC_EACH (kind, &kinds) {
        splitter->shortened = shorten_sum(splitter, (*kind)->rare);
        Rows rows = rows_of((*kind)->rows.items, (*kind)->rows.count);
        variable_define_rows(splitter->model, variable, replace_sum(splitter, whole.term), rows);
    }
}

void split_sparse_sum(Model *model, Variable *variable) {
    // Agents' rows and links change during a run.
    if (model->agents || variable->definitions.count != 1) return;

    const Term *sum = find_long_sum(variable->definitions.items[0].term);
    if (!sum || table_rows(model, variable->table).count < RARE_SHARE) return;

    SumSplitter splitter = {.model = model, .scratch = arena_scratch(model->arena), .sum = sum};
    classify_addends(&splitter, variable->table);
    if (splitter.rare.count > FEW_ADDENDS) define_by_kind(&splitter, variable);
    arena_free(&splitter.scratch);
}
