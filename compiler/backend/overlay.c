// A column is addressed by the rows of its whole table, though a subclass's or a scenario's uses only some. Columns
// whose rows are disjoint are therefore laid over each other, by first-fit colouring, and a table takes about as many
// columns as one instance has members. A column's *footprint* includes the rows that code only reads, which stay 0.
#include "compiler/backend/overlay.h"

// A column may leave a gap of this many rows to those that it joins: a page, which its own memory would waste too.
enum { WIDEST_GAP = 512 };

// Code that reads or writes an array from each of these rows.
typedef struct {
    IrAccess access;
    Rows rows;
} ArrayUse;

typedef struct {
    bool may_share;
    VEC(ArrayUse) uses;
} OverlayCandidate;

// The columns of one table that may share with each other.
typedef struct {
    Ids hosts;            // the first tenant of each piece of memory, which owns it
    uint32_t *first_free; // for each row: all the hosts before this one have it taken
} OverlayGroup;

// Stocks keep to themselves, so that their memory can be checked as a whole. An ensemble's columns have two widths.
enum { GROUP_STOCKS = 1, GROUP_RUN_INVARIANT = 2, GROUPS_PER_TABLE = 4 };

typedef struct {
    const IrModule *module;
    Program *program;
    Arena scratch;
    OverlayCandidate *candidates; // for each array
    OverlayGroup *groups;
    uint32_t **seen_by; // for each space and row: the last array whose footprint has it, plus 1
    Ids footprint;      // of the array at hand
} Overlayer;

// ---- Candidates

// A column with more rows than this saves too little.
static uint32_t most_rows(const IrModule *module, const IrArray *array) {
    return module->spaces.items[array->space].rows / 2;
}

static bool is_partial(const IrModule *module, const IrArray *array) {
    if (!array->stored || array->timing == IR_GIVEN || array->pack != NONE || array->views) return false;

    size_t rows = 0;
    for (uint32_t i = 0; i < array->equation_count; i++) rows += array->equations[i].rows.count;
    return rows > 0 && rows <= most_rows(module, array);
}

// Returns whether any array may share.
static bool find_candidates(Overlayer *overlayer) {
    const IrModule *module = overlayer->module;
    OverlayCandidate *candidates = overlayer->candidates;

    bool any = false;
    for (uint32_t id = 0; id < module->arrays.count; id++) {
        candidates[id].may_share = is_partial(module, ir_array(module, id));
        any |= candidates[id].may_share;
    }

    // The engine copies these whole.
    VEC_EACH (queue, &overlayer->program->queues) {
        candidates[queue->latch].may_share = false;
        candidates[queue->steps].may_share = false;
    }
    VEC_EACH (derivative, &module->derivatives) {
        candidates[derivative->stock].may_share = false;
        candidates[derivative->column].may_share = false;
    }
    return any;
}

static void note_evaluation(Overlayer *overlayer, const IrBody *body, const IrTerm *term, Rows rows) {
    VEC_EACH (read, &term->reads) {
        OverlayCandidate *candidate = &overlayer->candidates[*read];
        if (!candidate->may_share) continue;

        if (term->is_local && ir_array(overlayer->module, *read)->space == body->space) {
            VEC_PUSH(&overlayer->scratch, &candidate->uses, (ArrayUse){ir_at_own_row(body->space), rows});
        } else {
            candidate->may_share = false;
        }
    }
}

static void note_use(Overlayer *overlayer, const IrBody *body, const IrInstruction *instruction, Rows rows) {
    OverlayCandidate *candidates = overlayer->candidates;

    if (instruction->opcode == IR_EVALUATE) {
        note_evaluation(overlayer, body, &overlayer->module->terms.items[instruction->id], rows);
        return;
    }

    // Which rows a gather reads is not known before the run.
    if (instruction->opcode == IR_GATHER) candidates[instruction->id].may_share = false;

    bool stores = instruction->opcode == IR_STORE;
    if (!(stores || ir_reads_array(instruction)) || !candidates[instruction->id].may_share) return;

    IrAccess access = stores ? ir_at_own_row(body->space) : instruction->access;
    if (ir_access_is_uniform(access)) rows.count = 1;
    VEC_PUSH(&overlayer->scratch, &candidates[instruction->id].uses, (ArrayUse){access, rows});
}

static void note_uses(Overlayer *overlayer, const IrLoop *loop) {
    VEC_EACH (range, &loop->ranges) {
        const IrBody *body = &loop->bodies.items[range->body];
        VEC_EACH (instruction, &body->block) {
            note_use(overlayer, body, instruction, range->rows);
            if (instruction->opcode != IR_DOT) continue;

            IrInstruction commuted = ir_commuted_dot(instruction);
            note_use(overlayer, body, &commuted, range->rows);
        }
    }
}

// ---- Footprints

static void add_to_footprint(Overlayer *overlayer, uint32_t id, Rows rows) {
    uint32_t space = ir_array(overlayer->module, id)->space;
    uint32_t size = overlayer->module->spaces.items[space].rows;
    if (!overlayer->seen_by[space]) overlayer->seen_by[space] = NEW_ARRAY(&overlayer->scratch, uint32_t, size);
    uint32_t *seen_by = overlayer->seen_by[space];

    for (uint32_t i = 0; i < rows.count; i++) {
        uint32_t row = rows_at(rows, i);
        if (row >= size || seen_by[row] == id + 1) continue;

        seen_by[row] = id + 1;
        VEC_PUSH(&overlayer->scratch, &overlayer->footprint, row);
    }
}

// Returns no rows if they are too many. The list lasts until the next call.
static Rows find_footprint(Overlayer *overlayer, uint32_t id) {
    const IrModule *module = overlayer->module;
    const IrArray *array = ir_array(module, id);
    Ids *footprint = &overlayer->footprint;

    footprint->count = 0;
    for (uint32_t i = 0; i < array->equation_count; i++) add_to_footprint(overlayer, id, array->equations[i].rows);

    VEC_EACH (use, &overlayer->candidates[id].uses) {
        for (uint32_t i = 0; i < use->rows.count; i++)
            add_to_footprint(overlayer, id, ir_rows_read(module, use->access, rows_at(use->rows, i)));
        if (footprint->count > most_rows(module, array)) return (Rows){0};
    }

    rows_sort(footprint->items, footprint->count);
    return rows_of(footprint->items, footprint->count);
}

// ---- Colouring

static OverlayGroup *group_of(Overlayer *overlayer, const IrArray *array) {
    size_t number = (size_t)array->space * GROUPS_PER_TABLE;
    if (array->timing == IR_STOCK) number += GROUP_STOCKS;
    if (array->run_invariant) number += GROUP_RUN_INVARIANT;

    OverlayGroup *group = &overlayer->groups[number];
    uint32_t size = overlayer->module->spaces.items[array->space].rows;
    if (!group->first_free) group->first_free = NEW_ARRAY(&overlayer->scratch, uint32_t, size);
    return group;
}

static bool can_join(const Column *host, const Column *column, Rows footprint) {
    if (column->first > host->end + WIDEST_GAP || host->first > column->end + WIDEST_GAP) return false;

    for (uint32_t i = 0; i < footprint.count; i++)
        if (row_index_get(host->tenants, rows_at(footprint, i)) != NONE) return false;
    return true;
}

// The first host that the column can join, or NONE.
static uint32_t find_host(const Program *program, OverlayGroup *group, const Column *column, Rows footprint) {
    const Column *columns = program->columns.items;
    const Ids *hosts = &group->hosts;

    uint32_t *first = &group->first_free[footprint.first];
    while (*first < hosts->count && row_index_get(columns[hosts->items[*first]].tenants, footprint.first) != NONE)
        (*first)++;

    for (size_t i = *first; i < hosts->count; i++)
        if (can_join(&columns[hosts->items[i]], column, footprint)) return hosts->items[i];
    return NONE;
}

static void place_column(Overlayer *overlayer, uint32_t id, Rows footprint) {
    Arena *arena = overlayer->module->program_arena;
    Program *program = overlayer->program;
    OverlayGroup *group = group_of(overlayer, ir_array(overlayer->module, id));
    Column *column = &program->columns.items[id];

    uint32_t found = find_host(program, group, column, footprint);
    if (found == NONE) {
        if (footprint.list) footprint.list = arena_copy(arena, footprint.list, footprint.count * sizeof(uint32_t));
        column->tenants = row_index_new(arena, program->tables.items[column->table].rows, footprint, id);
        VEC_PUSH(&overlayer->scratch, &group->hosts, id);
        return;
    }

    Column *host = &program->columns.items[found];
    row_index_set_all(arena, host->tenants, footprint, id);
    if (column->first < host->first) host->first = column->first;
    if (column->end > host->end) host->end = column->end;
    column->within = found;
    column->row = 0;
}

static void place_columns(Overlayer *overlayer) {
    const IrModule *module = overlayer->module;
    overlayer->groups = NEW_ARRAY(&overlayer->scratch, OverlayGroup, module->spaces.count * GROUPS_PER_TABLE);
    overlayer->seen_by = NEW_ARRAY(&overlayer->scratch, uint32_t *, module->spaces.count);

    for (int entry = 0; entry < ENTRY_POINTS; entry++)
        VEC_EACH (loop, &module->entries[entry]) note_uses(overlayer, loop);

    for (uint32_t id = 0; id < module->arrays.count; id++) {
        if (!overlayer->candidates[id].may_share) continue;

        Rows footprint = find_footprint(overlayer, id);
        if (footprint.count) place_column(overlayer, id, footprint);
    }
}

void overlay_columns(const IrModule *module, Program *program) {
    assert(module->form == IR_FUSED);
    if (!module->may_overlay) return;

    Overlayer overlayer = {.module = module, .program = program, .scratch = arena_scratch(module->arena)};
    overlayer.candidates = NEW_ARRAY(&overlayer.scratch, OverlayCandidate, module->arrays.count);
    if (find_candidates(&overlayer)) place_columns(&overlayer);
    arena_free(&overlayer.scratch);
}
