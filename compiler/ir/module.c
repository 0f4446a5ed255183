#include <assert.h>

#include "compiler/ir/ir.h"

IrModule *ir_module_new(Arena *arena, Arena *program_arena) {
    IrModule *module = NEW(arena, IrModule);
    module->arena = arena;
    module->program_arena = program_arena;
    module->summaries = (FunctionSummaries){.arena = arena, .library = &module->library};
    module->lanes = 1;

    ir_add_space(module, "globals", 1);
    return module;
}

uint32_t ir_add_space(IrModule *module, const char *name, uint32_t rows) {
    VEC_PUSH(module->arena, &module->spaces, (IrSpace){.name = name, .rows = rows});
    return (uint32_t)module->spaces.count - 1;
}

uint32_t ir_add_map(IrModule *module, IrMap map) {
    VEC_PUSH(module->arena, &module->maps, map);
    return (uint32_t)module->maps.count - 1;
}

uint32_t ir_add_term(IrModule *module, IrTerm term) {
    VEC_PUSH(module->arena, &module->terms, term);
    return (uint32_t)module->terms.count - 1;
}

uint32_t ir_add_array(IrModule *module, uint32_t space, IrTiming timing, uint32_t parent) {
    uint32_t id = (uint32_t)module->arrays.count;

    IrArray *array = NEW(module->arena, IrArray);
    array->space = space;
    array->parent = parent == NONE ? id : ir_array(module, parent)->parent;
    array->timing = timing;
    array->change = NONE;
    array->after = NONE;
    array->delay = NONE;
    array->pack = NONE;

    VEC_PUSH(module->arena, &module->arrays, array);
    return id;
}

void ir_define(IrModule *module, uint32_t id, Rows rows, IrBlock body) {
    IrArray *array = ir_array(module, id);
    assert(!array->equation_count);
    if (!rows.count) return;

    array->equations = NEW(module->arena, IrEquation);
    array->equations[0] = (IrEquation){rows, body};
    array->equation_count = 1;
}

const IrEquation *ir_equation_at(const IrArray *array, uint32_t row) {
    if (array->equation_of) {
        uint32_t index = row_index_get(array->equation_of, row);
        return index == NONE ? NULL : &array->equations[index];
    }

    assert(array->equation_count <= 1);
    bool assigned = array->equation_count && rows_contain(array->equations->rows, row);
    return assigned ? array->equations : NULL;
}

const IrEquation *ir_equation_everywhere(const IrModule *module, const IrArray *array) {
    uint32_t rows = module->spaces.items[array->space].rows;
    const IrEquation *first = rows ? ir_equation_at(array, 0) : NULL;
    return first && first->rows.count == rows ? first : NULL;
}

Rows ir_rows_read(const IrModule *module, IrAccess access, uint32_t row) {
    if (access.map == NONE) return (Rows){(uint32_t)(access.offset + (int64_t)access.stride * row), 1, NULL};

    const IrMap *map = &module->maps.items[access.map];
    Rows rows = links_from(&map->links, map->from == IR_GLOBALS ? 0 : row);
    if (map->length && rows.count) rows.count = map->length;
    return rows;
}

// Whether the load reads row 0, as one at the own row does in a space that has no other.
static bool loads_first_row(const IrModule *module, const IrInstruction *load) {
    if (load->access.map != NONE || load->access.offset != 0) return false;
    return ir_access_is_uniform(load->access) || module->spaces.items[ir_array(module, load->id)->space].rows == 1;
}

bool ir_is_position_free(const IrModule *module, const IrInstruction *instruction) {
    switch ((IrOpcode)instruction->opcode) {
    case IR_NUMBER:
    case IR_CLOCK:
    case IR_BINARY:
    case IR_SELECT:
    case IR_APPLY:
    case IR_LOOKUP: return true;

    case IR_DELAY: return instruction->op == SHIFT_FIXED;
    case IR_ASSERT: return instruction->op == FAULT_REQUIRED || instruction->op == FAULT_TESTS_NAN;
    case IR_LOAD: return loads_first_row(module, instruction);

    // These depend on the space, or on the row: draws are keyed by it.
    case IR_ROW:
    case IR_MASK:
    case IR_GATHER:
    case IR_MATRIX:
    case IR_DRAW:
    case IR_REDUCE:
    case IR_DOT:
    case IR_COUNT:
    case IR_EVALUATE:
    case IR_STORE: return false;
    }
    UNREACHABLE();
}

static const Links *links_of(void *context, uint32_t map) {
    const IrModule *module = context;
    return &module->maps.items[map].links;
}

Evaluator ir_link_evaluator(IrModule *module) {
    return (Evaluator){.environment = {.context = module, .links = links_of, .library = &module->library}};
}
