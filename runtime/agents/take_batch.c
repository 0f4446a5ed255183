// Lists the sets of many takers at once, where each is a search with perhaps some conditions. The searches share their
// set-up, and the conditions are worked out in batches over all that was found. Like a batch, it gives up on whatever
// might be a fault.
#include "runtime/agents/parts.h"

// The set must be a search of each taker's own, within any number of SELECTs.
bool take_suits_batches(const Action *action) {
    const Term *set = action->term->arguments[ARGUMENT_POOL];
    if (action->shares_pool || !search_of(set)) return false;

    // One batch has the members of different takers' sets, so a condition may read nothing of the taker.
    for (; set->kind == T_SELECT; set = set->arguments[0]) {
        const Term *condition = set->arguments[1];
        if (!term_suits_batches(condition) || condition->kind_set & (KIND(T_SELF) | KIND(T_LOCAL) | KIND(T_DRAW)))
            return false;
    }
    return true;
}

// Narrows the sets down to the members for which a condition holds. False if it gives up.
static bool select_members(Population *population, const Term *condition, const EvalContext *context, SetBatch *sets) {
    uint32_t *members = sets->members.items;
    size_t count = sets->members.count;
    if (!HEAP_RESERVE(&population->values, count + BATCH_ROWS)) return false;

    double *holds = population->values.items;
    for (size_t first = 0; first < count; first += BATCH_ROWS) {
        Rows rows = batch_from(&sets->members, first);
        if (!batch_members(population->evaluator, condition, context, rows, holds + first)) return false;
    }

    uint32_t kept = 0;
    uint32_t at = 0;
    for (uint32_t set = 0; set < sets->count; set++) {
        for (; at < sets->ends[set]; at++) {
            if (isnan(holds[at])) return false;
            members[kept] = members[at];
            kept += holds[at] != 0;
        }
        sets->ends[set] = kept;
    }
    sets->members.count = kept;
    return true;
}

// Lists `set`, which is the action's or one that it selects from.
static bool list_sets(Run *run, const Action *action, const Term *set, Rows takers, SetBatch *sets) {
    Population *population = run->population;
    EvalContext context = action_context(run, action, NONE);
    if (set->kind == T_NEAR) return near_batch(population->evaluator, set, &context, takers, sets);

    return list_sets(run, action, set->arguments[0], takers, sets) &&
           select_members(population, set->arguments[1], &context, sets);
}

bool take_list_batch(Run *run, const Action *action, Rows takers, SetBatch *sets) {
    assert(take_suits_batches(action));
    return list_sets(run, action, action->term->arguments[ARGUMENT_POOL], takers, sets);
}
