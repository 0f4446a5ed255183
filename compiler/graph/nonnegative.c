// Writes NONNEGATIVE stocks as plain equations. Where a stock's drains would take more than it holds in one step, they
// all shrink by the same share.
#include "compiler/graph/flows.h"

static bool can_drain(const Model *model, const Flow *flow, int end) {
    const Term *stock = flow->ends[end];
    if (!stock || !model->variables.items[stock->id]->nonnegative) return false;

    const Variable *written = flow->rate->wanted ? flow->rate->wanted : flow->rate;
    return end == FLOW_FROM || !rate_cannot_be_negative(written);
}

// Whether the flow, or another of the same rate, can drain a NONNEGATIVE stock.
static bool rate_drains(const Model *model, const Flow *flow) {
    if (!flow->rows) return can_drain(model, flow, FLOW_FROM) || can_drain(model, flow, FLOW_TO);

    VEC_EACH (other, &model->flows) {
        if (other->rate != flow->rate) continue;
        if (can_drain(model, other, FLOW_FROM) || can_drain(model, other, FLOW_TO)) return true;
    }
    return false;
}

// Adds what the flow would take from the stock at this end, if nothing shrank it.
static void add_demand(Model *model, const Flow *flow, int end, const Term *wanted, StockFlows *stocks) {
    Arena *arena = model->arena;
    const Term *outward = end == FLOW_FROM ? wanted : TERM(arena, (.kind = T_APPLY, .op = OP_NEGATE), wanted);
    const Term *taken = term_binary(arena, outward, OP_MAX, term_number(arena, 0));
    VEC_PUSH(arena, &stocks[flow->ends[end]->id].demands, flow_amount_at_end(model, flow, end, taken));
}

// The share of the stock at an end. T_SELF is the rate's instance, and T_HERE a member of an end that is a set.
static const Term *share_at(const Model *model, const Term *end, const StockFlows *stocks) {
    const Term *instance = &term_here;
    if (!flow_end_is_set(model, end))
        instance = term_with_instances(model->arena, end->arguments[0], &term_self, &term_self);
    return term_read(model->arena, stocks[end->id].share->id, instance);
}

// What is wanted, times the share of the stock that it comes from. T_SELF and T_HERE are as above.
static const Term *shrunken_amount(const Model *model, const Flow *flow, const bool drains[2],
                                   const StockFlows *stocks) {
    Arena *arena = model->arena;
    const Term *wanted = term_with_instances(arena, variable_term(model, flow->rate->wanted), &term_self, &term_self);

    const Term *shares[2];
    for (int end = FLOW_FROM; end <= FLOW_TO; end++)
        shares[end] = drains[end] ? share_at(model, flow->ends[end], stocks) : term_number(arena, 1);

    const Term *forward = term_binary(arena, wanted, OP_GT, term_number(arena, 0));
    return term_binary(arena, wanted, OP_MUL, term_if(arena, forward, shares[FLOW_FROM], shares[FLOW_TO]));
}

// Whether a flat file's own NONNEGATIVE would shrink the flow in the same way.
static bool has_short_flat_form(const Model *model, const Flow *flow) {
    for (int end = FLOW_FROM; end <= FLOW_TO; end++)
        if (flow_end_is_set(model, flow->ends[end]) || flow->factors[end] != 1) return false;
    return true;
}

void shrink_flow(Model *model, Flow *flow, StockFlows *stocks) {
    if (!rate_drains(model, flow)) return;
    bool drains[2] = {can_drain(model, flow, FLOW_FROM), can_drain(model, flow, FLOW_TO)};

    Variable *rate = flow->rate;
    Rows rows = flow->rows ? *flow->rows : variable_rows(model, rate);
    if (!rate->wanted) variable_set_wanted_apart(model, rate, "wanted");
    const Term *wanted = variable_term(model, rate->wanted);

    const Term *drained_set = NULL;
    for (int end = FLOW_FROM; end <= FLOW_TO; end++) {
        if (!drains[end]) continue;

        add_demand(model, flow, end, wanted, stocks);
        if (flow_end_is_set(model, flow->ends[end])) drained_set = flow->ends[end];
    }

    const Term *amount = shrunken_amount(model, flow, drains, stocks);
    if (drained_set) {
        // Each member gives what it can, so the rate by name is the mean.
        uint32_t table = model->variables.items[drained_set->id]->table;
        flow->each = amount;
        amount = TERM(model->arena, (.kind = T_GROUP, .op = GROUP_MEAN, .id = table, .span = drained_set->span),
                      flow_end_set(model, drained_set), amount, wanted);
    } else {
        amount = term_with_instances(model->arena, amount, &term_here, &term_here);
    }

    variable_define_rows(model, rate, amount, rows);
    rate->passes_nan = true;
    if (!has_short_flat_form(model, flow)) model->explicit_flows = true;
}

static const Term *clock_term(Arena *arena, ClockValue value) {
    return LEAF(arena, .kind = T_CLOCK, .op = value);
}

const Term *term_at_step_start(const Model *model, const Term *term) {
    Arena *arena = model->arena;
    if (!method_has_stages(model->clock.method)) return term;

    // STEP holds its argument over the stages.
    return TERM(arena, (.kind = T_APPLY, .op = OP_STEP), term, clock_term(arena, CLOCK_START),
                clock_term(arena, CLOCK_STEP_TIME), clock_term(arena, CLOCK_DT));
}

static void assert_initial_level(Model *model, Variable *stock) {
    Arena *arena = model->arena;
    const char *message = "it is NONNEGATIVE, but starts below 0";

    // A NaN passes, to be reported as the stock's own.
    const Term *negative = term_binary(arena, variable_term(model, stock), OP_LT, term_number(arena, 0));
    const Term *valid = TERM(arena, (.kind = T_APPLY, .op = OP_NOT), negative);
    const Term *required = TERM(arena, (.kind = T_REQUIRE, .message = message, .span = stock->node->name_span),
                                term_number(arena, 0), valid);

    Variable *assertion = variable_add_beside(model, stock, VAR_INITIAL, "valid", required);
    assertion->passes_nan = true;
    assertion->asserts = true;
}

void define_share(Model *model, Variable *stock, const StockFlows *collected) {
    Arena *arena = model->arena;
    const Term *level = term_at_step_start(model, variable_term(model, stock));
    const Term *in_a_step =
        term_binary(arena, term_sum(arena, &collected->demands), OP_MUL, clock_term(arena, CLOCK_DT));
    const Term *demand = variable_term(model, variable_add_beside(model, stock, VAR_FORMULA, "demand", in_a_step));

    const Term *falls_short = term_binary(arena, demand, OP_GT, level);
    const Term *share = term_if(arena, falls_short, term_binary(arena, level, OP_DIV, demand), term_number(arena, 1));
    variable_define(model, collected->share, share, variable_rows(model, stock));
    collected->share->passes_nan = true;

    if (collected->demands.count) {
        const Term *taken = term_binary(arena, demand, OP_MUL, variable_term(model, collected->share));
        drain_nonnegative(model, stock, level, taken, term_sum(arena, &collected->gains));
    }
    assert_initial_level(model, stock);
}
