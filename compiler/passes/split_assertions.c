// An equation is worked out only if something needs its value, but whether a run fails must not depend on what is
// selected. So each assertion moves, with what it reads, to an array that is always worked out.
#include <assert.h>

#include "compiler/ir/builder.h"
#include "compiler/passes/passes.h"

typedef struct {
    IrOutlining where;
    const bool *asserted; // for each instruction of the equation: an assertion needs it
    uint32_t next;        // the place of the instruction that is being rewritten
} AssertionSplitter;

// The assertion and the value may end up in different loops, and these are too dear to work out twice.
static bool is_worth_sharing(const IrInstruction *instruction) {
    return instruction->opcode == IR_DRAW || instruction->opcode == IR_EVALUATE || ir_reduces(instruction);
}

static IrValue split_instruction(void *context, IrBuilder *builder, IrInstruction instruction) {
    AssertionSplitter *splitter = context;
    IrModule *module = builder->module;
    bool asserted = splitter->asserted[splitter->next++];
    IrValue value = ir_emit(builder, instruction);

    if (instruction.opcode == IR_ASSERT) {
        uint32_t array = ir_outline(builder, value, splitter->where);
        ir_array(module, array)->asserts = true;
    } else if (asserted && is_worth_sharing(&instruction)) {
        ir_outline(builder, value, splitter->where);
    }
    return value;
}

// Returns NULL where the block has no assertion.
static const bool *find_asserted(Arena *scratch, const IrBlock *block) {
    bool any = false;
    VEC_EACH (instruction, block) any |= instruction->opcode == IR_ASSERT;
    if (!any) return NULL;

    bool *asserted = NEW_ARRAY(scratch, bool, block->count);
    for (uint32_t i = block->count; i--;) {
        const IrInstruction *instruction = &block->items[i];
        if (instruction->opcode != IR_ASSERT && !asserted[i]) continue;
        for (uint32_t k = 0; k < instruction->count; k++) asserted[instruction->operands[k]] = true;
    }
    return asserted;
}

void pass_split_assertions(IrModule *module) {
    assert(module->form == IR_EQUATIONS);
    Arena scratch = arena_scratch(module->arena);

    for (uint32_t id = 0, count = (uint32_t)module->arrays.count; id < count; id++) {
        IrArray *array = ir_array(module, id);
        for (uint32_t i = 0; i < array->equation_count; i++) {
            IrEquation *equation = &array->equations[i];
            const bool *asserted = find_asserted(&scratch, &equation->body);
            if (!asserted) continue;

            IrOutlining where = {id, array->space, equation->rows, ir_timing_of_parts(array)};
            ir_rewrite(module, &equation->body, split_instruction, &(AssertionSplitter){where, asserted, 0});
        }
    }

    arena_free(&scratch);
}
