// Shares out what actions TAKE. The takers of all actions draw tickets; in the order of these, each takes one of its
// set's members that are left, each as likely. So nobody goes without while one of its set is still free.
#include <string.h>

#include "runtime/agents/parts.h"
#include "runtime/base/map.h"

// Sets are listed before the arbitration, in an order that is kinder to the cache, and kept if they are no larger than
// this.
enum { KEPT_CHOICES = 16 };
// So many takers search faster in the order of their positions.
enum { MANY_TAKERS = 4096 };
// What a turn reads is fetched so many turns before.
enum { TURNS_AHEAD = 8 };

// The relation to what an action takes is never rewritten, so its first buffer is free. `targets` holds what each row
// has taken, and `starts` the rows that try.
static LinkBuffer *take_buffer(const Population *population, const Action *action) {
    return &population->link_stores[action->taken].buffers[0];
}

// An action's takers, while their requests are being entered.
typedef struct {
    Run *run;
    uint32_t action;
    bool shares_pool;
    uint64_t round; // keys the tickets of this action, run and step
    const uint64_t *identities;
} TakeEntry;

static TakeEntry open_entry(Run *run, uint32_t action_index) {
    const Action *action = &run->population->plan->actions.items[action_index];
    uint64_t site = hash_mix(run->program->clock.seed, action->site);
    return (TakeEntry){.run = run,
                       .action = action_index,
                       .shares_pool = action->shares_pool,
                       .round = hash_mix(site, hash_mix(run->lanes->number, run->step)),
                       .identities = run->tables[table_of_variable(run, action->fires)].identities};
}

// Lists the set from which a row takes, in the action's pool. False after a fault.
static bool list_pool(Run *run, uint32_t action_index, uint32_t row) {
    Population *population = run->population;
    const Action *action = &population->plan->actions.items[action_index];
    uint32_t table = population->plan->relations.items[action->taken].to;
    EvalContext context = action_context(run, action, row);

    Evaluator *evaluator = population->evaluator;
    eval_reset(evaluator);
    list_members(evaluator, action->term->arguments[ARGUMENT_POOL], table, &context, &population->pools[action_index]);
    return action_went_well(run, evaluator, action, row);
}

// Saves a small set with its request, so that it need not be listed again. False when memory runs out.
static bool keep_choices(Ids *choices, TakeRequest *request, const Ids *pool) {
    if (!HEAP_RESERVE(choices, choices->count + pool->count)) return false;

    request->first = (uint32_t)choices->count;
    request->count = (uint32_t)pool->count;
    VEC_EACH (row, pool) choices->items[choices->count++] = *row;
    return true;
}

// Sorts many takers by position if they search the space, on the grid of the action's relation, which has no other use.
// False when memory runs out.
static bool order_takers(Run *run, const Action *action, Ids *takers) {
    const Term *near = search_of(action->term->arguments[ARGUMENT_POOL]);
    if (!near || takers->count < MANY_TAKERS) return true;

    const double *x = run->columns[near->arguments[NEAR_CENTRE]->id];
    const double *y = run->columns[near->arguments[NEAR_CENTRE + 1]->id];
    SpatialGrid *grid = &run->population->grids[action->taken];
    atomic_store(&grid->state, GRID_STALE);
    if (!grid_prepare(grid, rows_of(takers->items, takers->count), x, y)) return false;

    for (size_t i = 0; i < takers->count; i++) takers->items[i] = grid->points.items[i].row;
    return true;
}

// Lists the rows in which the action fires, and links each to nothing so far. False when memory runs out.
static bool list_takers(Run *run, const Action *action, uint32_t table) {
    LinkBuffer *buffer = take_buffer(run->population, action);
    uint32_t rows = run->tables[table].rows;

    if (!HEAP_RESERVE(&buffer->targets, (size_t)rows + 1)) return false;
    memset(buffer->targets.items, 0xFF, rows * sizeof(uint32_t)); // NONE
    run->links[action->taken] = (Links){NULL, buffer->targets.items};

    return list_firing(run, action, &buffer->starts) && order_takers(run, action, &buffer->starts);
}

// Makes a taker's request, unless its set is empty. False when memory runs out, which fails the run.
static inline bool enter_request(const TakeEntry *entry, uint32_t row, const Ids *pool) {
    if (!pool->count) return true;

    uint64_t ticket = hash_mix(hash_mix(entry->identities[row], entry->round), entry->round);
    TakeRequest request = {.ticket = ticket, .action = entry->action, .row = row};

    Population *population = entry->run->population;
    bool keeps = !entry->shares_pool && pool->count <= KEPT_CHOICES;
    if (keeps && !keep_choices(&population->choices, &request, pool)) return population_no_room(entry->run);
    return HEAP_PUSH(&population->take_requests, request) || population_no_room(entry->run);
}

// Enters the requests of the takers whose sets are in a batch. False as for enter_request.
static bool enter_batch(const TakeEntry *entry, const uint32_t *takers, const SetBatch *sets) {
    uint32_t start = 0;
    for (uint32_t i = 0; i < sets->count; i++) {
        Ids pool = {.items = sets->members.items + start, .count = sets->ends[i] - start};
        if (!enter_request(entry, takers[i], &pool)) return false;
        start = sets->ends[i];
    }
    return true;
}

// Makes a request for each of an action's takers whose set is not empty. False after a fault.
static bool enter_requests(Run *run, uint32_t action_index) {
    Population *population = run->population;
    const Action *action = &population->plan->actions.items[action_index];
    if (!list_takers(run, action, table_of_variable(run, action->fires))) return population_no_room(run);

    const Ids *takers = &take_buffer(population, action)->starts;
    TakeEntry entry = open_entry(run, action_index);
    SetBatch *sets = &population->listed;
    size_t done = 0;
    bool in_batches = take_suits_batches(action);
    while (in_batches && done < takers->count && take_list_batch(run, action, batch_from(takers, done), sets)) {
        if (!enter_batch(&entry, takers->items + done, sets)) return false;
        done += sets->count;
    }

    for (; done < takers->count; done++) {
        uint32_t row = takers->items[done];
        bool listed = action->shares_pool && done > 0;
        if (!listed && !list_pool(run, action_index, row)) return false;
        if (!enter_request(&entry, row, &population->pools[action_index])) return false;
    }
    return true;
}

static size_t bucket_of(const TakeRequest *request, size_t buckets) {
    return (request->ticket >> 32) * buckets >> 32;
}

// Sorts the requests into `turns`. Tickets are spread evenly, so a bucket sort on their top bits leaves an insertion
// sort little to do. False when memory runs out.
static bool sort_requests(Population *population) {
    size_t count = population->take_requests.count;
    if (!HEAP_RESERVE(&population->turns, count) || !HEAP_RESERVE(&population->members, count + 1)) return false;
    TakeRequest *turns = population->turns.items;
    population->turns.count = count;

    uint32_t *starts = population->members.items;
    memset(starts, 0, (count + 1) * sizeof *starts);
    VEC_EACH (request, &population->take_requests) starts[bucket_of(request, count) + 1]++;
    for (size_t i = 0; i < count; i++) starts[i + 1] += starts[i];
    VEC_EACH (request, &population->take_requests) turns[starts[bucket_of(request, count)]++] = *request;

    for (size_t i = 1; i < count; i++) {
        TakeRequest next = turns[i];
        size_t at = i;
        for (; at > 0 && turns[at - 1].ticket > next.ticket; at--) turns[at] = turns[at - 1];
        turns[at] = next;
    }
    return true;
}

// Draws a free member of the pool, or NONE. What is drawn leaves the pool, also if it proves to be taken. The taker
// itself, `own`, is passed over but stays for the others.
static uint32_t pick(Ids *pool, const uint8_t *marks, uint32_t own, uint64_t ticket) {
    uint32_t picked = NONE;
    bool met_own = false;

    while (pool->count && picked == NONE) {
        ticket = hash_mix(ticket, pool->count);
        size_t index = ticket % pool->count;
        uint32_t row = pool->items[index];
        pool->count--;
        pool->items[index] = pool->items[pool->count];

        if (row == own) {
            met_own = true;
        } else if (!(marks[row] & ROW_TAKEN)) {
            picked = row;
        }
    }

    if (met_own) pool->items[pool->count++] = own;
    return picked;
}

// Gives a request its turn. False after a fault.
static bool take(Run *run, const TakeRequest *request) {
    Population *population = run->population;
    const Action *action = &population->plan->actions.items[request->action];
    const RelationInfo *relation = &population->plan->relations.items[action->taken];

    Ids kept;
    Ids *pool = &population->pools[request->action];
    if (request->count) {
        kept = (Ids){.items = population->choices.items + request->first, .count = request->count};
        pool = &kept;
    } else if (!action->shares_pool && !list_pool(run, request->action, request->row)) {
        return false;
    }

    uint8_t *marks = population->agent_tables[relation->to].marks.items;
    uint32_t own = relation->from == relation->to ? request->row : NONE;
    uint32_t row = pick(pool, marks, own, request->ticket);
    if (row != NONE) marks[row] |= ROW_TAKEN;

    take_buffer(population, action)->targets.items[request->row] = row;
    return true;
}

// The turns are in no order of rows, so each would wait for memory to learn whether its choice is free.
static void prefetch_mark(const Population *population, const TakeRequest *request) {
    if (!request->count) return;

    uint32_t relation = population->plan->actions.items[request->action].taken;
    const AgentTable *members = &population->agent_tables[population->plan->relations.items[relation].to];
    __builtin_prefetch(members->marks.items + population->choices.items[request->first]);
}

// No body has run yet, so ROW_TAKEN is the only mark that a living row has.
static void clear_marks(Run *run) {
    Population *population = run->population;
    VEC_EACH (request, &population->take_requests) {
        uint32_t relation = population->plan->actions.items[request->action].taken;
        uint32_t table = population->plan->relations.items[relation].to;
        uint32_t row = run->links[relation].targets[request->row];
        if (row != NONE) population->agent_tables[table].marks.items[row] = 0;
    }
}

bool arbitrate_takes(Run *run) {
    Population *population = run->population;
    population->take_requests.count = 0;
    population->choices.count = 0;

    for (uint32_t i = 0; i < population->plan->actions.count; i++)
        if (population->plan->actions.items[i].taken != NONE && !enter_requests(run, i)) return false;
    if (!sort_requests(population)) return population_no_room(run);

    const TakeRequest *turns = population->turns.items;
    for (size_t i = 0; i < population->turns.count; i++) {
        if (i + TURNS_AHEAD < population->turns.count) prefetch_mark(population, &turns[i + TURNS_AHEAD]);
        if (!take(run, &turns[i])) return false;
    }
    clear_marks(run);
    return true;
}
