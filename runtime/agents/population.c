// A population's life: its memory, its restart, and the order in which the end of a step carries out what was queued.
#include <stdlib.h>
#include <string.h>

#include "runtime/agents/parts.h"

void population_fail(Run *run, Fault fault) {
    if (run->lanes->status != LANE_RUNNING) return;

    engine_stop_lane(run, 0, LANE_FAILED, &fault);
    run->lanes->fault.time = run->population->time;
}

bool population_no_room(Run *run) {
    population_fail(run, (Fault){.kind = FAULT_NO_ROOM});
    return false;
}

// ---- Memory

static void close_agent_tables(Run *run, AgentTable *tables) {
    const Program *program = run->program;
    for (uint32_t variable = 0; variable < program->columns.count; variable++) {
        bool on_heap = tables[table_of_variable(run, variable)].capacity > 0;
        if (on_heap && run->columns[variable]) column_free(run->columns[variable]);
    }

    for (size_t i = 0; i < program->tables.count; i++) {
        free(tables[i].marks.items);
        free(tables[i].identities.items);
        free(tables[i].serials.items);
        free(tables[i].new_rows.items);
        free(tables[i].origins.items);
    }
}

// Frees the population, also one that population_open could not finish.
static void population_close(Run *run) {
    Population *population = run->population;
    const AgentPlan *plan = population->plan;
    size_t relations = run->program->links.count;

    if (population->agent_tables) close_agent_tables(run, population->agent_tables);
    for (size_t i = 0; population->link_stores && i < relations; i++) link_store_free(&population->link_stores[i]);
    for (size_t i = 0; population->grids && i < relations; i++) grid_free(&population->grids[i]);
    for (size_t i = 0; population->pools && i < plan->actions.count; i++) free(population->pools[i].items);
    for (size_t i = 0; population->birth_batches && i < plan->birth_sites.count; i++) {
        free(population->birth_batches[i].births.items);
        free(population->birth_batches[i].birth_arguments.items);
    }
    for (uint32_t i = 0; population->neighbour_searches && i < run->engine->host.threads; i++)
        neighbour_search_free(&population->neighbour_searches[i]);

    free(population->agent_tables);
    free(population->birth_batches);
    free(population->link_stores);
    free(population->grids);
    free(population->neighbour_searches);
    free(population->pools);
    free(population->frame);
    free(population->batch_frame);

    free(population->changes.items);
    free(population->take_requests.items);
    free(population->turns.items);
    free(population->choices.items);
    free(population->listed.members.items);
    free(population->firing.items);
    free(population->members.items);
    free(population->counting.items);
    free(population->values.items);
    free(population->partials.items);
    free(population);
}

// How many of the born may be there at once: fewer where each holds many values.
static uint32_t most_born(const Program *program) {
    size_t widest = 1;
    VEC_EACH (site, &program->agents->birth_sites) {
        size_t width = 0;
        VEC_EACH (column, &program->columns) {
            TableOwners of = program->agents->tables.items[column->table];

            // Elements take room even where no column of theirs is stored.
            bool takes_room = column->stored || of.size > 1;
            if (takes_room && of.owners == site->table) width += of.size;
        }
        if (width > widest) widest = width;
    }

    size_t most = MAX_BORN_VALUES / widest;
    return most < MAX_BORN ? (uint32_t)most : MAX_BORN;
}

static uint32_t most_locals(const AgentPlan *plan) {
    uint32_t most = 0;
    VEC_EACH (action, &plan->actions)
        if (action->slots > most) most = action->slots;
    return most;
}

// False when memory runs out. Each array has a spare item, since calloc may give NULL for none.
static bool allocate_parts(const Run *run, Population *population) {
    const Program *program = run->program;
    const AgentPlan *plan = population->plan;

    population->agent_tables = calloc(program->tables.count + 1, sizeof(AgentTable));
    population->birth_batches = calloc(plan->birth_sites.count + 1, sizeof(BirthBatch));
    population->link_stores = calloc(program->links.count + 1, sizeof(LinkStore));
    population->grids = calloc(program->links.count + 1, sizeof(SpatialGrid));
    population->neighbour_searches = calloc(run->engine->host.threads + 1, sizeof(NeighbourSearch));
    population->pools = calloc(plan->actions.count + 1, sizeof(Ids));
    population->frame = calloc(most_locals(plan) + 1, sizeof(double));
    population->batch_frame = calloc(most_locals(plan) + 1, sizeof(BatchValues));
    if (!population->agent_tables || !population->birth_batches || !population->link_stores || !population->grids ||
        !population->neighbour_searches || !population->pools || !population->frame || !population->batch_frame)
        return false;

    for (size_t i = 0; i < program->tables.count; i++)
        if (!HEAP_RESERVE(&population->agent_tables[i].marks, (size_t)program->tables.items[i].rows + 1)) return false;
    return true;
}

// ---- The start

// Marks as stale the grids of the tables in which an agent has moved, come or gone.
static void invalidate_grids(Population *population) {
    population->epoch++;
    for (size_t i = 0; i < population->plan->relations.count; i++) {
        const AgentTable *members = &population->agent_tables[population->plan->relations.items[i].to];
        if (members->moved || members->changing) atomic_store(&population->grids[i].state, GRID_STALE);
    }
}

// Forgets all that the step's actions have asked for.
static void clear_effects(Run *run) {
    Population *population = run->population;
    population->changes.count = 0;
    population->effects = 0;
    population->removes = false;

    for (size_t i = 0; i < run->program->tables.count; i++) {
        AgentTable *agents = &population->agent_tables[i];
        agents->changing = false;
        agents->moved = false;
        agents->births = 0;
    }
    for (size_t i = 0; i < run->program->links.count; i++) population->link_stores[i].edits.count = 0;
    for (size_t i = 0; i < population->plan->birth_sites.count; i++) {
        population->birth_batches[i].births.count = 0;
        population->birth_batches[i].birth_arguments.count = 0;
    }
}

static void population_restart(Run *run) {
    const Program *program = run->program;
    Population *population = run->population;

    for (size_t i = 0; i < program->tables.count; i++) {
        AgentTable *agents = &population->agent_tables[i];
        run->tables[i].rows = program->tables.items[i].rows;
        run->tables[i].marks = agents->marks.items;
        memset(agents->marks.items, 0, run->tables[i].rows);

        TableOwners of = owners_of(run, (uint32_t)i);
        VEC_EACH (site, &population->plan->birth_sites)
            if (site->table == of.owners)
                memset(agents->marks.items + (size_t)site->prototype * of.size, ROW_GONE, of.size);

        agents->born = 0;
        agents->moved = true; // back to where they started
    }

    for (size_t i = 0; i < population->plan->birth_sites.count; i++) {
        const BirthSite *site = &population->plan->birth_sites.items[i];
        population->birth_batches[i].first = run->tables[site->table].rows;
        population->birth_batches[i].count = 0;
    }

    for (size_t i = 0; i < program->links.count; i++) run->links[i] = program->links.items[i];
    population->born = 0;
    invalidate_grids(population);
    clear_effects(run);
}

static bool population_open(Run *run) {
    Population *population = malloc(sizeof *population);
    if (!population) return false;

    *population = (Population){.plan = run->program->agents, .most_born = most_born(run->program)};
    run->population = population;
    if (!allocate_parts(run, population)) return false;

    for (uint32_t i = 0; i < run->engine->host.threads; i++) {
        Evaluator *evaluator = &run->engine->workers[i].evaluator;
        evaluator->hooks = &population_hooks;
        evaluator->neighbour_search = &population->neighbour_searches[i];
        population->neighbour_searches[i].run = run;
    }
    population_restart(run);
    return true;
}

// ---- A step

typedef enum { ALL_BORN, ONLY_NEWBORN } BornRows;

static void execute_on_rows(Run *run, const Task *task, uint32_t first, uint32_t count) {
    Task part = *task;
    part.rows = (Rows){.first = first, .count = count};

    // Code that was generated for a list of rows needs one, even where they are consecutive.
    if (task->rows.list) part.rows.list = run->population->counting.items + first;
    engine_execute_task(run, &part);
}

// Executes a task for some consecutive instances, at those of their prototype's elements that it has.
static void execute_like_prototype(Run *run, const Task *task, uint32_t prototype, Rows born) {
    uint32_t size = owners_of(run, task->table).size;

    for (uint32_t first = 0; first < size; first++) {
        uint32_t end = first;
        while (end < size && rows_contain(task->rows, prototype * size + end)) end++;

        if (end - first == size) {
            execute_on_rows(run, task, born.first * size, born.count * size);
        } else if (end > first) {
            for (uint32_t owner = born.first; owner < born.first + born.count; owner++)
                execute_on_rows(run, task, owner * size + first, end - first);
        }
        first = end;
    }
}

// Executes a task for those born of each prototype among its rows.
static void execute_for_born(Run *run, const Task *task, BornRows which) {
    Population *population = run->population;

    for (size_t i = 0; task->wide && i < population->plan->birth_sites.count; i++) {
        const BirthSite *site = &population->plan->birth_sites.items[i];
        const BirthBatch *batch = &population->birth_batches[i];
        uint32_t count = which == ONLY_NEWBORN ? (uint32_t)batch->births.count : batch->count;
        if (!count || site->table != owners_of(run, task->table).owners) continue;

        Rows born = {.first = batch->first + batch->count - count, .count = count};
        execute_like_prototype(run, task, site->prototype, born);
    }

    // Every task ends here, and may have written what the condition of a set reads.
    population->epoch++;
}

static void population_extend(Run *run, const Task *task) {
    execute_for_born(run, task, ALL_BORN);
}

static void population_blank(Run *run) {
    VEC_EACH (output, &run->program->outputs) {
        uint32_t table = table_of_variable(run, output->variables[0]);

        for (uint32_t row = output->first; row < output->first + output->rows; row++) {
            if (!run_row_is_gone(run, table, row)) continue;
            for (uint32_t i = 0; i < output->count; i++) run->columns[output->variables[i]][row] = NAN;
        }
    }
}

// Gives the newborn their initial values.
static void start_newborn(Run *run) {
    // Draws that are made once are keyed with step 0, as run_refresh expects.
    uint64_t step = run->step;
    run->step = 0;
    VEC_EACH (task, &run->program->entries[ENTRY_START].tasks) execute_for_born(run, task, ONLY_NEWBORN);

    run->step = step;
    if (run->lanes->status == LANE_FAILED) run->lanes->step = step;
}

static bool has_births(const Run *run) {
    for (size_t i = 0; i < run->program->tables.count; i++)
        if (run->population->agent_tables[i].births) return true;
    return false;
}

static void population_settle(Run *run) {
    Population *population = run->population;
    if (!run->engine->running) return;
    apply_changes(run);

    // The newborn's initial values may read formulas, as they are before anyone comes or goes.
    bool births = has_births(run);
    if (births && population->plan->births_observe) {
        invalidate_grids(population);
        engine_execute(run, ENTRY_OBSERVE);
    }

    if (!run->engine->running || !renumber_rows(run) || !rewrite_links(run)) return;
    invalidate_grids(population);

    if (births) start_newborn(run);
    if (move_queues(run)) clear_effects(run);
}

const AgentHooks population_hooks = {
    .open = population_open,
    .copy = population_copy,
    .close = population_close,
    .restart = population_restart,
    .act = population_act,
    .settle = population_settle,
    .extend = population_extend,
    .blank = population_blank,
    .near = near_rows,
    .queue = effect_queue,
    .batch = batch_members,
};

uint32_t population_origin(const Run *run, uint32_t table, uint32_t row) {
    const Population *population = run->population;
    if (!population) return row;

    TableOwners of = owners_of(run, table);
    if (of.owners != table) return population_origin(run, of.owners, row / of.size) * of.size + row % of.size;

    for (size_t i = 0; i < population->plan->birth_sites.count; i++) {
        const BirthSite *site = &population->plan->birth_sites.items[i];
        const BirthBatch *batch = &population->birth_batches[i];
        if (site->table == table && row >= batch->first && row < batch->first + batch->count) return site->prototype;
    }
    return row;
}

uint64_t population_serial(const Run *run, uint32_t table, uint32_t row) {
    if (row < declared_rows(run, table)) return 0;
    return run->population->agent_tables[table].serials.items[row];
}
