// Executes the bodies of the actions that fire, in the order of the actions and then of the rows.
#include "runtime/agents/parts.h"

// Fewer firings go faster without their prelude.
enum { LEAST_FIRINGS = 4 };

// Appends a set's members, up to any fault. False when memory runs out.
static bool add_members(Evaluator *evaluator, const Term *set, uint32_t table, const EvalContext *context, Ids *rows) {
    Candidates candidates;
    candidates_open(&candidates, evaluator, set, context, true);

    uint32_t room[BATCH_ROWS];
    Rows members;
    while (candidates_next_batch(&candidates, evaluator, set, context, room, &members)) {
        if (!HEAP_RESERVE(rows, rows->count + members.count)) return false;
        for (uint32_t i = 0; i < members.count; i++) rows->items[rows->count++] = rows_at(members, i);
    }

    while (evaluator->fault.kind == FAULT_NONE) {
        uint32_t row = candidates_next(&candidates);
        if (row == NONE) break;

        EvalContext member = eval_context_within(context, table, row);
        if (set_contains(evaluator, set, &member, true) && !HEAP_PUSH(rows, row)) return false;
    }
    return true;
}

bool list_members(Evaluator *evaluator, const Term *set, uint32_t table, const EvalContext *context, Ids *rows) {
    bool room;
    rows->count = 0;

    bool is_instance = set->kind < T_LINKED;
    if (is_instance) {
        uint32_t row = eval_instance(evaluator, set, context, true);
        room = HEAP_PUSH(rows, row);
    } else {
        // The searches that the set opens are closed again.
        uint32_t searches = evaluator->searches;
        room = add_members(evaluator, set, table, context, rows);
        evaluator->searches = searches;
    }

    if (!room) eval_fail(evaluator, FAULT_NO_ROOM, set, context);
    return evaluator->fault.kind == FAULT_NONE;
}

bool action_went_well(Run *run, const Evaluator *evaluator, const Action *action, uint32_t row) {
    if (evaluator->fault.kind == FAULT_NONE) return true;

    Fault fault = evaluator->fault;
    fault.variable = action->fires;
    fault.row = row;
    population_fail(run, fault);
    return false;
}

// Whether any change from `first` on raises a stock.
static bool raises_stock(const Population *population, size_t first) {
    for (size_t i = first; i < population->changes.count; i++) {
        const QueuedChange *change = &population->changes.items[i];
        bool sets_stock = change->effect->op == EFFECT_SET && change->effect->id != SETS_STATE;
        if (sets_stock && change->value > change->before) return true;
    }
    return false;
}

// Executes an action's body, or what its prelude leaves of it, for one row. False after a fault.
static bool fire(Run *run, const Action *action, const Term *block, uint32_t row) {
    Population *population = run->population;
    Evaluator *evaluator = population->evaluator;
    size_t first_change = population->changes.count;
    uint32_t born_before = population->born;

    EvalContext context = action_context(run, action, row);
    eval_reset(evaluator);
    eval_statements(evaluator, block, &context);
    if (!action_went_well(run, evaluator, action, row)) return false;

    // What a firing takes from a stock pays for what it gains.
    if (population->born > born_before || raises_stock(population, first_change))
        for (size_t i = first_change; i < population->changes.count; i++) population->changes.items[i].pays = true;
    return true;
}

// Fires an action in up to BATCH_ROWS rows. False after a fault.
static bool fire_batch(Run *run, const Action *action, Rows rows) {
    Population *population = run->population;
    bool batched = rows.count >= LEAST_FIRINGS && batch_prelude(run, action, rows, population->batch_frame);
    const Term *block = batched ? action->rest : action->term->arguments[ARGUMENT_BODY];

    for (uint32_t i = 0; i < rows.count; i++) {
        for (size_t k = 0; batched && k < action->prelude.count; k++) {
            uint32_t slot = action->prelude.items[k].slot;
            population->frame[slot] = population->batch_frame[slot][i];
        }
        if (!fire(run, action, block, rows_at(rows, i))) return false;
    }
    return true;
}

// Who fires is hard to predict, so this and the next write each row first and then decide whether it counts.
bool list_firing(const Run *run, const Action *action, Ids *rows) {
    Table table = run->tables[table_of_variable(run, action->fires)];
    const double *conditions = run->columns[action->fires];
    if (!HEAP_RESERVE(rows, (size_t)table.rows + 1)) return false;

    uint32_t *list = rows->items;
    size_t count = 0;
    for (uint32_t row = 0; row < table.rows; row++) {
        list[count] = row;
        count += (conditions[row] != 0) & !(table.marks[row] & ROW_GONE);
    }
    rows->count = count;
    return true;
}

// Lists the rows that have got something by the action's TAKE. False when memory runs out.
static bool list_served(const Run *run, const Action *action, Ids *rows) {
    uint32_t table_rows = run->tables[table_of_variable(run, action->fires)].rows;
    const uint32_t *taken = run->links[action->taken].targets;
    if (!HEAP_RESERVE(rows, (size_t)table_rows + 1)) return false;

    size_t count = 0;
    for (uint32_t row = 0; row < table_rows; row++) {
        rows->items[count] = row;
        count += taken[row] != NONE;
    }
    rows->count = count;
    return true;
}

// Fires an action where its condition holds, or with a TAKE where it has got something. False after a fault.
static bool perform(Run *run, const Action *action) {
    Ids *firing = &run->population->firing;
    bool listed = action->taken == NONE ? list_firing(run, action, firing) : list_served(run, action, firing);
    if (!listed) return population_no_room(run);

    for (size_t first = 0; first < firing->count; first += BATCH_ROWS)
        if (!fire_batch(run, action, batch_from(firing, first))) return false;
    return true;
}

void population_act(Run *run) {
    Population *population = run->population;
    const AgentPlan *plan = population->plan;
    if (plan->actions.count && !run->program->observes_each_step) engine_execute(run, ENTRY_OBSERVE);

    population->evaluator = run_evaluator(run, 0);
    population->time = run->clock[CLOCK_TIME];
    if (!run->engine->running || !arbitrate_takes(run)) return;

    population->epoch++; // a set may read what was taken
    for (uint32_t i = 0; i < plan->actions.count; i++) {
        population->action = i;
        if (!perform(run, &plan->actions.items[i])) break;
    }
    population->epoch++;

    // The engine puts its check off because a stock that is not finite stays so, but a removal would hide it.
    if (population->removes) run_check_stocks(run);
}
