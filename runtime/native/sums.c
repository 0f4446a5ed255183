#include "runtime/native/sums.h"

#include <stdlib.h>

// A sum that is asked for, while it is not yet known whether it can be fused.
typedef struct {
    Rows rows; // none, if the column has no such sum
    bool is_stored, is_ruled_out;
} SumCandidate;

static bool is_same_range(Rows a, Rows b) {
    return !a.list && !b.list && a.first == b.first && a.count == b.count;
}

// The range that an I_CALL of a scalar task sums, or no rows if it does anything else.
static Rows range_summed(const Program *program, const Instruction *call) {
    const Intrinsic *intrinsic = &program->intrinsics.items[call->id];
    if (intrinsic->kind != INTRINSIC_REDUCE || intrinsic->op != OP_ADD) return (Rows){0};

    Rows rows = links_from(&program->links.items[intrinsic->relation], call->row);
    if (rows.list) rows = rows_of(rows.list, rows.count);
    return rows.list || rows.count <= SMALL_SET ? (Rows){0} : rows;
}

static bool stores_to_column(const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    bool stores = opcode == I_STORE || opcode == I_ACCUMULATE || opcode == I_SCATTER;
    return stores && (instruction->space == IN_COLUMN || instruction->space == IN_CELL);
}

// Whether a store may write any cell of the range.
static bool stores_within(const Task *task, const Instruction *store, Rows range) {
    if (!task->wide) return rows_contain(range, store->row);
    if (!task->rows.count) return false;

    uint32_t last = rows_at(task->rows, task->rows.count - 1);
    return task->rows.first < range.first + range.count && last >= range.first;
}

// ---- Finding them

// Makes a candidate of each range that a scalar task sums. A column has only one, which is the last.
static void note_sums(const Program *program, const Task *task, SumCandidate *candidates) {
    const Instruction *code = program->code.items + task->code;

    for (const Instruction *at = code; at < code + task->size; at++) {
        if (at->opcode != I_CALL) continue;

        Rows rows = range_summed(program, at);
        if (rows.count) candidates[program->intrinsics.items[at->id].id].rows = rows;
    }
}

// Rules out the candidates whose cells the task writes without adding them up, which it can do for `capacity` of them.
static void note_stores(const Program *program, const Task *task, uint32_t capacity, SumCandidate *candidates) {
    const Instruction *code = program->code.items + task->code;

    for (const Instruction *at = code; at < code + task->size; at++) {
        if (!stores_to_column(at)) continue;

        // A view is a cell of its pack.
        uint32_t within = program->columns.items[at->id].within;
        if (within != NONE && program->columns.items[within].views) candidates[within].is_ruled_out = true;

        SumCandidate *candidate = &candidates[at->id];
        if (!candidate->rows.count || candidate->is_ruled_out || !stores_within(task, at, candidate->rows)) continue;

        if (capacity && is_same_range(task->rows, candidate->rows)) {
            candidate->is_stored = true;
            capacity--;
        } else {
            candidate->is_ruled_out = true;
        }
    }
}

static bool can_be_fused(const SumCandidate *candidate) {
    return candidate->is_stored && !candidate->is_ruled_out;
}

// Gives the table the candidates that are left. False when memory runs out.
static bool fill_table(SumTable *table, const Program *program, const SumCandidate *candidates) {
    size_t count = 0;
    for (size_t column = 0; column < program->columns.count; column++) count += can_be_fused(&candidates[column]);
    if (!count) return true;

    table->items = malloc(count * sizeof *table->items);
    table->of_column = malloc(program->columns.count * sizeof *table->of_column);
    if (!table->items || !table->of_column) return false;

    for (uint32_t column = 0; column < program->columns.count; column++) {
        table->of_column[column] = NONE;
        if (!can_be_fused(&candidates[column])) continue;

        Rows rows = candidates[column].rows;
        double *chunks = malloc(sum_chunks(rows.count) * sizeof *chunks);
        if (!chunks) return false;

        table->of_column[column] = table->count;
        table->items[table->count++] = (FusedSum){.column = column, .rows = rows, .chunks = chunks};
    }
    return true;
}

bool sums_find(SumTable *table, const Program *program, const uint8_t *capacities) {
    assert(!program->agents);
    SumCandidate *candidates = calloc(program->columns.count + 1, sizeof *candidates);
    if (!candidates) return false;

    for (int entry = ENTRY_STEP; entry < ENTRY_POINTS; entry++)
        VEC_EACH (task, &program->entries[entry].tasks)
            if (task_is_scalar(program, task)) note_sums(program, task, candidates);

    for (int entry = ENTRY_STEP; entry < ENTRY_POINTS; entry++)
        VEC_EACH (task, &program->entries[entry].tasks)
            note_stores(program, task, capacities[task->number], candidates);

    bool filled = fill_table(table, program, candidates);
    free(candidates);
    return filled;
}

void sums_free(SumTable *table) {
    for (uint32_t i = 0; i < table->count; i++) free(table->items[i].chunks);
    free(table->items);
    free(table->of_column);
    *table = (SumTable){0};
}

// ---- Looking them up

// Returns NULL unless the column has a fused sum over just these rows.
static FusedSum *sum_over(const SumTable *table, uint32_t column, Rows rows) {
    if (!table->count || table->of_column[column] == NONE) return NULL;

    FusedSum *sum = &table->items[table->of_column[column]];
    return is_same_range(sum->rows, rows) ? sum : NULL;
}

TaskSums sums_of_task(const SumTable *table, const Program *program, const Task *task) {
    const Instruction *code = program->code.items + task->code;
    TaskSums sums = {0};

    for (const Instruction *at = code; task->wide && at < code + task->size; at++) {
        FusedSum *sum = stores_to_column(at) ? sum_over(table, at->id, task->rows) : NULL;
        if (!sum) continue;

        assert(sums.count < MAX_TASK_SUMS);
        sums.items[sums.count++] = sum;
    }
    return sums;
}

const FusedSum *sum_of_call(const SumTable *table, const Program *program, const Instruction *call) {
    Rows rows = range_summed(program, call);
    return rows.count ? sum_over(table, program->intrinsics.items[call->id].id, rows) : NULL;
}
