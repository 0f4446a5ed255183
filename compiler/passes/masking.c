#include "compiler/passes/masking.h"

// Against 1 for an operation on a vector in memory.
enum { SELECT_COST = 2, GATHER_COST = 4, CALL_COST = 5, MATHS_COST = 25 };

// `own_load` is what it costs to load an element of the row's own.
static double instruction_cost(const IrInstruction *instruction, double own_load) {
    if (instruction->opcode == IR_LOAD) {
        if (instruction->access.map != NONE) return GATHER_COST;
        return ir_access_is_uniform(instruction->access) ? 1 : own_load;
    }

    bool applies = instruction->opcode == IR_APPLY;
    if (instruction->opcode == IR_DRAW || (applies && op_is_maths(instruction->op))) return MATHS_COST;
    return applies || instruction->opcode == IR_LOOKUP || instruction->opcode == IR_GATHER ? CALL_COST : 1;
}

static double block_cost(const IrBlock *block, double own_load) {
    double cost = 0;
    VEC_EACH (instruction, block) cost += instruction_cost(instruction, own_load);
    return cost;
}

// Whether working the block out for rows that do not have it is harmless.
static bool can_speculate(const IrBlock *block) {
    VEC_EACH (instruction, block) {
        IrOpcode opcode = instruction->opcode;
        if (opcode == IR_ASSERT || opcode == IR_EVALUATE || opcode == IR_DELAY || ir_reduces(instruction)) return false;
    }
    return true;
}

// A run of rows that fills less than a tile is a task of its own, and costs about as much as gathering it.
static uint32_t count_scattered(RowPartition partition) {
    uint32_t scattered = 0;
    for (uint32_t part = 0; part < partition.count; part++) {
        Rows rows = partition_part(partition, part);
        if (rows_have_short_runs(rows, TILE)) scattered += rows.count;
    }
    return scattered;
}

bool masking_pays(const IrModule *module, const IrLoop *loop, RowPartition partition) {
    // Masks cover no rows that are born, and an ensemble's vectors hold runs, not rows.
    double rows = module->spaces.items[ir_loop_space(module, loop)].rows;
    bool lanes_are_runs = module->lanes > 1 && !ir_loop_is_run_invariant(module, loop);
    if (module->has_agents || lanes_are_runs || rows < NARROW_ROWS) return false;

    uint32_t scattered = count_scattered(partition);
    if (!scattered) return false;

    double unmasked_load = 1 + (GATHER_COST - 1) * scattered / rows;
    double saving = 0;
    VEC_EACH (member, &loop->members) {
        const IrArray *array = ir_array(module, member->array);
        for (const IrEquation *equation = array->equations; equation < array->equations + array->equation_count;
             equation++) {
            bool partial = equation->rows.count < rows;
            if (partial && !can_speculate(&equation->body)) return false;

            double unmasked = equation->rows.count * block_cost(&equation->body, unmasked_load);
            double masked = rows * (block_cost(&equation->body, 1) + (partial ? SELECT_COST : 0));
            saving += unmasked - masked;
        }
    }
    return saving > 0;
}

bool is_masked_by_map(const IrModule *module, const IrArray *array) {
    if (array->timing == IR_UPDATE || array->equation_count != 1 || array->equations->body.count != 1) return false;

    const IrInstruction *load = array->equations->body.items;
    if (load->opcode != IR_LOAD || load->access.map == NONE) return false;

    // The globals have no padding between them.
    const IrMap *map = &module->maps.items[load->access.map];
    if (map->dynamic || map->from != array->space || map->to == IR_GLOBALS) return false;

    for (uint32_t row = 0; row < module->spaces.items[array->space].rows; row++) {
        bool linked = map->links.targets[row] != NONE;
        if (linked != (ir_equation_at(array, row) != NULL)) return false;
    }
    return true;
}
