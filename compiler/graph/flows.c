// Gathers rates into stocks: each stock gets a hidden variable that is its inflows less its outflows, reading rates
// back through the relations that aim them.
#include "compiler/graph/flows.h"

#include <assert.h>

static Relation *relation_of(const Model *model, const Term *term) {
    assert(term->kind == T_HOP || term->kind == T_LINKED);
    return model->relations.items[term->id];
}

const Term *flow_end_owner(const Term *end) {
    const Term *instance = end->arguments[0];
    return instance->kind == T_ELEMENT ? instance->arguments[ELEMENT_OWNER] : instance;
}

bool flow_end_is_set(const Model *model, const Term *end) {
    if (!end) return false;

    const Term *instance = flow_end_owner(end);
    return instance->kind == T_HOP && !relation_of(model, instance)->single;
}

const Term *flow_end_set(const Model *model, const Term *end) {
    const Term *hop = end->arguments[0];
    return TERM(model->arena, (.kind = T_LINKED, .id = hop->id, .span = hop->span), hop->arguments[0]);
}

bool rate_cannot_be_negative(const Variable *rate) {
    if (rate->nonnegative) return true;

    VEC_EACH (definition, &rate->definitions) {
        const Term *term = definition->term;
        if (!(term->kind == T_NUMBER && term->number >= 0)) return false;
    }
    return true;
}

bool terms_are_alike(const Term *a, const Term *b) {
    if (!a || !b) return a == b;
    if (a->kind != b->kind || a->id != b->id || a->count != b->count) return false;
    if (a->kind == T_NUMBER) return a->number == b->number;
    if (a->kind != T_ELEMENT && a->op != b->op) return false;

    for (uint32_t i = 0; i < a->count; i++) {
        if (a->kind == T_CHAIN && a->ops[i] != b->ops[i]) return false;
        if (!terms_are_alike(a->arguments[i], b->arguments[i])) return false;
    }
    return true;
}

// ---- Making terms

typedef struct {
    Arena *arena;
    const Term *here;
    const Term *self;
} InstanceSubstitution;

static const Term *substitute_instances(void *context, const Term *term) {
    const InstanceSubstitution *substitution = context;
    if (term->kind == T_HERE) return substitution->here;
    if (term->kind == T_SELF) return substitution->self;
    return term_map(substitution->arena, term, substitute_instances, context);
}

const Term *term_with_instances(Arena *arena, const Term *term, const Term *here, const Term *self) {
    return substitute_instances(&(InstanceSubstitution){arena, here, self}, term);
}

// One chain, which adds the first list and then subtracts the second. The first is empty only if both are.
static const Term *difference(Arena *arena, const TermList *added, const TermList *subtracted) {
    assert(added->count || !subtracted->count);

    size_t count = added->count + subtracted->count;
    if (count == 0) return term_number(arena, 0);
    if (count == 1) return added->items[0];

    uint8_t *ops = NEW_ARRAY(arena, uint8_t, count);
    const Term **operands = NEW_ARRAY(arena, const Term *, count);
    for (size_t i = 0; i < added->count; i++) {
        ops[i] = OP_ADD;
        operands[i] = added->items[i];
    }
    for (size_t i = 0; i < subtracted->count; i++) {
        ops[added->count + i] = OP_SUB;
        operands[added->count + i] = subtracted->items[i];
    }
    return term_make(arena, &(Term){.kind = T_CHAIN, .ops = ops}, count, operands);
}

const Term *term_sum(Arena *arena, const TermList *terms) {
    return difference(arena, terms, &(TermList){0});
}

void variable_define_rows(Model *model, Variable *variable, const Term *term, Rows rows) {
    uint32_t definition = variable_add_definition(model, variable, term, NULL);
    variable_assign(model, variable, definition, rows);
    variable->definitions.items[definition].rows = rows;
    if (definition > 0) variable->sole = NONE;
}

// `set` is a T_LINKED.
static const Term *group_over(const Model *model, GroupOp op, const Term *set, const Term *body) {
    uint32_t table = relation_of(model, set)->to->table;
    return TERM(model->arena, (.kind = T_GROUP, .op = op, .id = table), set, body, term_number(model->arena, 0));
}

// ---- A flow as its stocks see it

// Sums an amount over the rate's instances from which `path` leads to the stock's, by following it backwards.
static const Term *gather(Model *model, const Variable *rate, const Term *path, const Term *amount) {
    if (path->kind == T_HOP) {
        const Relation *inverse = relation_of(model, path)->inverse;
        const Term *sources = TERM(model->arena, (.kind = T_LINKED, .id = inverse->id), &term_here);
        return group_over(model, GROUP_SUM, sources, gather(model, rate, path->arguments[0], amount));
    }
    if (path->kind == T_HERE || rate->table == GLOBAL_TABLE) return amount;

    // All of a class's instances flow to or from one global stock.
    const Relation *extent = class_extent(model, rate->owner);
    const Term *instances = TERM(model->arena, (.kind = T_LINKED, .id = extent->id), &term_global);
    return group_over(model, GROUP_SUM, instances, amount);
}

// The same for the stock at this end, and in its unit.
static const Term *gather_at_end(Model *model, const Flow *flow, int end, const Term *amount) {
    double factor = flow->factors[end];
    if (factor != 1) amount = term_binary(model->arena, amount, OP_MUL, term_number(model->arena, factor));
    return gather(model, flow->rate, flow->ends[end]->arguments[0], amount);
}

const Term *flow_amount_at_end(Model *model, const Flow *flow, int end, const Term *amount) {
    // Where the other end is a set, the amount flows once for each member.
    const Term *other = flow->ends[end == FLOW_FROM ? FLOW_TO : FLOW_FROM];
    if (flow_end_is_set(model, other)) {
        const Term *members = group_over(model, GROUP_COUNT, flow_end_set(model, other), term_number(model->arena, 1));
        amount = term_binary(model->arena, amount, OP_MUL, members);
    }
    return gather_at_end(model, flow, end, amount);
}

// The part of an amount that adds to the stock at this end.
static const Term *gain_of(Arena *arena, int end, const Term *amount) {
    if (end == FLOW_FROM) amount = TERM(arena, (.kind = T_APPLY, .op = OP_NEGATE), amount);
    return term_binary(arena, amount, OP_MAX, term_number(arena, 0));
}

typedef enum { WHOLE_FLOW, ONLY_GAIN } FlowPart;

// What the stock at this end sees of the flow.
static const Term *flow_at(Model *model, const Flow *flow, int end, FlowPart part) {
    bool differs_by_member = flow->each && flow_end_is_set(model, flow->ends[end]);

    // Seen from the stock, the rate's instance is the member of a set and the stock's is SELF.
    const Term *amount = variable_term(model, flow->rate);
    if (differs_by_member) amount = term_with_instances(model->arena, flow->each, &term_self, &term_here);
    if (part == ONLY_GAIN) amount = gain_of(model->arena, end, amount);

    if (differs_by_member) return gather_at_end(model, flow, end, amount);
    return flow_amount_at_end(model, flow, end, amount);
}

// ---- The pass

static void collect_flow(Model *model, const Flow *flow, StockFlows *stocks) {
    const Variable *written = variable_as_written(flow->rate);
    bool may_reverse = !flow->rate->nonnegative && !rate_cannot_be_negative(written);

    for (int end = FLOW_FROM; end <= FLOW_TO; end++) {
        if (!flow->ends[end]) continue;

        const Variable *stock = model->variables.items[flow->ends[end]->id];
        StockFlows *collected = &stocks[stock->id];
        VEC_PUSH(model->arena, &collected->flows[end], flow_at(model, flow, end, WHOLE_FLOW));

        if (!stock->nonnegative) {
            if (rate_is_limited_by(written, stock)) collected->limits = true;
        } else if (end == FLOW_TO || may_reverse) {
            VEC_PUSH(model->arena, &collected->gains, flow_at(model, flow, end, ONLY_GAIN));
        }
    }
}

// Gives a NONNEGATIVE stock its share, as yet undefined, and cuts a NONNEGATIVE rate off at 0.
static void prepare_nonnegative(Model *model, Variable *variable, StockFlows *collected) {
    if (variable->kind == VAR_STOCK)
        collected->share = model_add_hidden(model, variable->owner, variable, VAR_FORMULA, "share");

    if (variable->declared == N_RATE) {
        VEC_EACH (definition, &variable->definitions)
            definition->term = term_binary(model->arena, definition->term, OP_MAX, term_number(model->arena, 0));
    }
}

static void connect_stock(Model *model, Variable *stock, const StockFlows *collected) {
    const TermList *inflows = &collected->flows[FLOW_TO];
    const TermList *outflows = &collected->flows[FLOW_FROM];

    if (inflows->count || outflows->count) {
        // With outflows alone, subtracting their sum saves a negation.
        stock->drains = !inflows->count;
        const Term *net =
            stock->drains ? term_sum(model->arena, outflows) : difference(model->arena, inflows, outflows);
        stock->change = variable_add_beside(model, stock, VAR_FORMULA, "net", net);
    }

    if (collected->share) define_share(model, stock, collected);
    if (collected->limits && model->clock.method == METHOD_EULER)
        drain_limited(model, stock, term_sum(model->arena, inflows));
}

void connect_flows(Model *model) {
    Arena scratch = arena_scratch(model->arena);
    size_t count = model->variables.count; // those that are added here are not stocks
    StockFlows *stocks = NEW_ARRAY(&scratch, StockFlows, count);

    for (size_t id = 0; id < count; id++) {
        Variable *variable = model->variables.items[id];
        if (variable->nonnegative) prepare_nonnegative(model, variable, &stocks[id]);
    }

    VEC_EACH (flow, &model->flows) {
        flow->rate->may_shrink = false;
        if (!flow->rate->definitions.count) continue;

        shrink_flow(model, flow, stocks);
        collect_flow(model, flow, stocks);
    }

    size_t first_of_stocks = model->variables.count;
    for (size_t id = 0; id < count; id++) connect_stock(model, model->variables.items[id], &stocks[id]);

    // After an error, links may be missing.
    for (size_t id = first_of_stocks; id < model->variables.count && !model->diagnostics->errors; id++)
        split_sparse_sum(model, model->variables.items[id]);
    arena_free(&scratch);
}
