#include "compiler/ir/dependences.h"

// Adds an edge for each read in a block over this space.
static void list_block_reads(Arena *arena, const IrModule *module, uint32_t space, const IrBlock *block, Ids *edges) {
    VEC_EACH (instruction, block) {
        if (ir_reads_array(instruction)) {
            bool aligned = ir_loads_own_row(module, space, instruction);
            VEC_PUSH(arena, edges, instruction->id | (aligned ? 0 : EDGE_CROSS));
            if (instruction->opcode == IR_DOT) VEC_PUSH(arena, edges, instruction->weights | EDGE_CROSS);
        } else if (instruction->opcode == IR_EVALUATE) {
            // The evaluator finds even the row's own values in memory.
            VEC_EACH (read, &module->terms.items[instruction->id].reads) VEC_PUSH(arena, edges, *read | EDGE_CROSS);
        }
    }
}

void ir_list_array_reads(Arena *arena, const IrModule *module, const IrArray *array, Ids *edges) {
    for (uint32_t i = 0; i < array->equation_count; i++)
        list_block_reads(arena, module, array->space, &array->equations[i].body, edges);
}

Digraph ir_dependences(Arena *arena, const IrModule *module) {
    Digraph graph = {0};
    VEC_RESERVE(arena, &graph.starts, module->arrays.count + 1);

    VEC_EACH (array, &module->arrays) {
        VEC_PUSH(arena, &graph.starts, (uint32_t)graph.edges.count);
        ir_list_array_reads(arena, module, *array, &graph.edges);
    }

    VEC_PUSH(arena, &graph.starts, (uint32_t)graph.edges.count);
    return graph;
}

Components ir_dependence_order(Arena *arena, const IrModule *module) {
    Digraph graph = ir_dependences(arena, module);
    return graph_components(arena, &graph, NULL, NULL, NULL);
}
