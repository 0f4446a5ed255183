// Works out each statement of an action that changes something, and queues it. Nothing changes until the step's end, so
// each reads the step's starting values.
#include "runtime/agents/parts.h"
#include "runtime/base/map.h"

// An effect as it is being worked out.
typedef struct {
    Evaluator *evaluator;
    Run *run;
    Population *population;
    const Term *effect;
    const EvalContext *context;
} EffectCall;

// Returns the fault for the caller to add to, or NULL if there was one already.
static Fault *fail(const EffectCall *call, FaultKind kind) {
    return eval_fail(call->evaluator, kind, call->effect, call->context);
}

// Counts one more effect. False past the limit, or after any other fault.
static bool count_effect(const EffectCall *call) {
    call->population->effects++;
    if (call->population->effects > MAX_EFFECTS) fail(call, FAULT_TOO_MANY_EFFECTS);
    return call->evaluator->fault.kind == FAULT_NONE;
}

// Works out an argument, which must be finite.
static inline double argument(const EffectCall *call, uint32_t index) {
    double value = eval_number(call->evaluator, call->effect->arguments[index], call->context);
    if (!isfinite(value)) fail(call, FAULT_EFFECT);
    return value;
}

// Lists the members of an argument, which last until the next effect. NULL after a fault.
static const Ids *argument_members(const EffectCall *call, uint32_t index, uint32_t table) {
    Ids *members = &call->population->members;
    if (!list_members(call->evaluator, call->effect->arguments[index], table, call->context, members)) return NULL;
    return members;
}

// Queues a change to a row, and returns it for the caller to fill in. NULL after a fault.
static inline QueuedChange *queue_change(const EffectCall *call, uint32_t row) {
    Population *population = call->population;
    if (!count_effect(call)) return NULL;
    if (!HEAP_RESERVE(&population->changes, population->changes.count + 1)) {
        fail(call, FAULT_NO_ROOM);
        return NULL;
    }

    QueuedChange *change = &population->changes.items[population->changes.count++];
    change->effect = call->effect;
    change->row = row;
    change->pays = false;
    return change;
}

static void queue_set(const EffectCall *call) {
    const Term *target = call->effect->arguments[ARGUMENT_TARGET];
    uint32_t row = eval_instance(call->evaluator, target->arguments[0], call->context, true);
    double value = argument(call, ARGUMENT_VALUE);
    if (row == NONE) return;

    QueuedChange *change = queue_change(call, row);
    if (!change) return;

    // A state's old value is of no use, and its row may be anywhere, so nothing waits for that.
    const double *cell = &call->run->columns[target->id][row];
    if (call->effect->id == SETS_STATE) {
        __builtin_prefetch(cell);
        change->value = value != 0 ? 1 : 0;
    } else {
        change->value = value;
        change->before = *cell;
    }
}

static inline void queue_vector(const EffectCall *call, bool absolute, double x, double y) {
    QueuedChange *change = queue_change(call, call->context->here);
    if (!change) return;

    change->absolute = absolute;
    change->vector[0] = x;
    change->vector[1] = y;
}

static void queue_move(const EffectCall *call) {
    double x = argument(call, ARGUMENT_VECTOR);
    double y = argument(call, ARGUMENT_VECTOR + 1);
    queue_vector(call, call->effect->op == EFFECT_MOVE_TO, x, y);
}

// The short way round, and not past the target.
static void queue_move_towards(const EffectCall *call) {
    double distance = argument(call, ARGUMENT_DISTANCE);
    const Ids *nearest = argument_members(call, ARGUMENT_NEAREST, NONE);
    if (!nearest || !nearest->count) return;

    const Term *near = call->effect->arguments[ARGUMENT_NEAREST];
    double target[2];
    double gap[2];
    for (int axis = 0; axis < 2; axis++) {
        double period = plane_period(&call->population->plan->plane, axis);
        target[axis] = call->run->columns[near->arguments[NEAR_MEMBER + axis]->id][nearest->items[0]];
        gap[axis] = target[axis] - argument(call, ARGUMENT_X + axis);
        if (fabs(gap[axis]) > period / 2) gap[axis] -= copysign(period, gap[axis]);
    }

    double length = sqrt(gap[0] * gap[0] + gap[1] * gap[1]);
    if (distance >= length) {
        queue_vector(call, true, target[0], target[1]);
    } else if (length > 0) {
        queue_vector(call, false, gap[0] / length * distance, gap[1] / length * distance);
    }
}

static void queue_edit(const EffectCall *call, uint32_t relation, uint32_t from, uint32_t to) {
    if (!count_effect(call)) return;

    Population *population = call->population;
    LinkEdit edit = {.from = from,
                     .to = to,
                     .action = population->action,
                     .links = call->effect->op != EFFECT_UNLINK,
                     .actor = call->context->self};
    if (!HEAP_PUSH(&population->link_stores[relation].edits, edit)) fail(call, FAULT_NO_ROOM);
}

// Queues a LINK or an UNLINK from a row. Only the forward direction of a relation is edited; a symmetric one gets both.
static void queue_links(const EffectCall *call, uint32_t from) {
    uint32_t id = call->effect->id;
    const RelationInfo *relation = &call->population->plan->relations.items[id];
    const Ids *targets = argument_members(call, ARGUMENT_LINKED, relation->to);
    if (!targets) return;

    bool symmetric = relation->inverse == id;
    VEC_EACH (target, targets) {
        if (!relation->backward) queue_edit(call, id, from, *target);
        if (relation->backward || symmetric) queue_edit(call, relation->inverse, *target, from);
    }
}

// What keys a newborn's draws: its parent's identity, the step and the NEW, none of which depends on rows.
static uint64_t newborn_identity(const EffectCall *call) {
    const EvalContext *context = call->context;
    const uint64_t *identities = call->run->tables[context->table].identities;
    uint64_t parent = identities ? identities[context->here] : 0;
    return hash_mix(hash_mix(parent, call->run->step), term_site_within(context->site, call->effect->site));
}

// Queues the links to a newborn, or to each of its elements, from an extent. False when memory runs out.
static bool join_extent(Run *run, uint32_t extent, uint32_t newborn) {
    uint32_t size = owners_of(run, run->population->plan->relations.items[extent].to).size;

    for (uint32_t i = 0; i < size; i++) {
        LinkEdit joins = {.to = newborn * size + i, .links = true};
        if (!HEAP_PUSH(&run->population->link_stores[extent].edits, joins)) return false;
    }
    return true;
}

// Queues a birth with its arguments, and its links from the extents of its classes. False when memory runs out.
static bool record_birth(const EffectCall *call, uint32_t site_id, Birth birth) {
    Population *population = call->population;
    const BirthSite *site = &population->plan->birth_sites.items[site_id];
    BirthBatch *batch = &population->birth_batches[site_id];
    if (!HEAP_PUSH(&batch->births, birth)) return false;

    for (uint32_t i = 0; i < site->birth_arguments.count; i++) {
        double value = argument(call, i);
        if (!HEAP_PUSH(&batch->birth_arguments, value)) return false;
    }

    VEC_EACH (extent, &site->extents)
        if (!join_extent(call->run, *extent, birth.row)) return false;
    return true;
}

// Queues the birth of an agent and of its parts, and returns its provisional row.
static uint32_t queue_newborn(const EffectCall *call, uint32_t site_id, uint64_t identity) {
    Population *population = call->population;
    population->born++;
    if (population->born > population->most_born) {
        Fault *fault = fail(call, FAULT_POPULATION_LIMIT);
        if (fault) fault->values[0] = population->most_born;
    }

    const BirthSite *site = &population->plan->birth_sites.items[site_id];
    AgentTable *agents = &population->agent_tables[site->table];
    Birth birth = {.identity = identity, .row = call->run->tables[site->table].rows + agents->births};
    agents->births++;
    agents->changing = true;
    if (!record_birth(call, site_id, birth)) fail(call, FAULT_NO_ROOM);

    VEC_EACH (part, &site->parts) {
        uint32_t row = queue_newborn(call, part->site, hash_mix(identity, part->name));
        queue_edit(call, part->to_part, birth.row, row);
        queue_edit(call, part->to_owner, row, birth.row);
    }
    return birth.row;
}

static void queue_birth(const EffectCall *call) {
    const BirthSite *site = &call->population->plan->birth_sites.items[call->effect->id];
    uint32_t row = queue_newborn(call, call->effect->id, newborn_identity(call));

    // The remaining arguments are the newborn's LINKs.
    EffectCall link = *call;
    for (size_t i = site->birth_arguments.count; i < call->effect->count; i++) {
        link.effect = call->effect->arguments[i];
        queue_links(&link, row);
    }
}

// Marks an agent, and its parts however deep, to be removed at the step's end.
static void mark_leaving(Run *run, uint32_t table, uint32_t row) {
    const AgentPlan *plan = run->population->plan;
    AgentTable *agents = &run->population->agent_tables[table];
    agents->marks.items[row] |= ROW_LEAVING;
    agents->changing = true;

    VEC_EACH (id, &plan->part_relations) {
        const RelationInfo *relation = &plan->relations.items[*id];
        if (relation->from != table) continue;

        Rows part = links_from(&run->links[*id], row);
        if (part.count) mark_leaving(run, relation->to, part.first);
    }
}

static void queue_removal(const EffectCall *call) {
    uint32_t table = call->effect->id;
    const Ids *members = argument_members(call, ARGUMENT_TARGET, table);
    if (!members || !members->count) return;

    VEC_EACH (row, members) mark_leaving(call->run, table, *row);
    call->population->removes = true;
}

void effect_queue(Evaluator *evaluator, const Term *effect, const EvalContext *context) {
    Run *run = evaluator->neighbour_search->run;
    EffectCall call = {
        .evaluator = evaluator, .run = run, .population = run->population, .effect = effect, .context = context};

    switch ((Effect)effect->op) {
    case EFFECT_SET: queue_set(&call); return;
    case EFFECT_MOVE:
    case EFFECT_MOVE_TO: queue_move(&call); return;
    case EFFECT_TOWARDS: queue_move_towards(&call); return;
    case EFFECT_LINK:
    case EFFECT_UNLINK:
        queue_links(&call, eval_instance(evaluator, effect->arguments[ARGUMENT_TARGET], context, true));
        return;
    case EFFECT_BIRTH: queue_birth(&call); return;
    case EFFECT_REMOVE: queue_removal(&call); return;
    case EFFECT_ACTION: break; // it is no statement
    }
    UNREACHABLE();
}
