#include "compiler/passes/long_sums.h"

#include "compiler/ir/builder.h"

static bool is_addition(const IrInstruction *instruction) {
    return instruction->opcode == IR_BINARY && instruction->op == OP_ADD;
}

// How many addends the value would have, if it were a sum in this many running results. 0 if it cannot be.
static uint32_t count_addends(const IrInstruction *code, IrValue value, uint32_t results) {
    if (!is_addition(&code[value])) return 0;

    if (results == 1) {
        uint32_t count = 1;
        for (; is_addition(&code[value]) && count <= SUM_CHUNK; value = code[value].operands[0]) count++;
        return count;
    }

    // In a plain sum it is the right side that is no addition, so trying that first ends the search at once.
    uint32_t right = count_addends(code, code[value].operands[1], results / 2);
    uint32_t left = right ? count_addends(code, code[value].operands[0], results / 2) : 0;
    return left ? left + right : 0;
}

// A sum's parts are added from the left, so the last is found first.
static bool match_parts(const IrInstruction *code, IrValue value, Addends sum, IrValue *addends) {
    if (sum.count == 1) {
        addends[sum.first] = value;
        return true;
    }

    for (uint32_t part = addends_parts(sum) - 1; part > 0; part--) {
        if (!is_addition(&code[value])) return false;
        if (!match_parts(code, code[value].operands[1], addends_part(sum, part), addends)) return false;
        value = code[value].operands[0];
    }
    return match_parts(code, value, addends_part(sum, 0), addends);
}

uint32_t match_long_sum(const IrInstruction *code, IrValue value, IrValue *addends) {
    uint32_t count = count_addends(code, value, RUNNING_RESULTS);
    if (count < LONG_SUM || count > SUM_CHUNK) return 0;
    return match_parts(code, value, addends_written(count), addends) ? count : 0;
}

static bool may_hold_long_sum(const IrArray *array) {
    return array->space == IR_GLOBALS && ir_is_stepped(array) && array->equation_count == 1 &&
           array->equations->body.count >= LONG_SUM;
}

bool is_long_sum(const IrModule *module, const IrArray *array) {
    if (array->timing != IR_VARYING || !may_hold_long_sum(array)) return false;

    const IrBlock *body = &array->equations->body;
    VEC_EACH (instruction, body)
        if (!ir_is_position_free(module, instruction)) return false;

    IrValue addends[SUM_CHUNK];
    return match_long_sum(body->items, body->result, addends);
}

static IrValue outline_if_long(void *context, IrBuilder *builder, IrInstruction instruction) {
    const IrOutlining *where = context;
    IrValue value = ir_emit(builder, instruction);

    IrValue addends[SUM_CHUNK];
    if (match_long_sum(ir_at(builder, 0), value, addends)) ir_outline(builder, value, *where);
    return value;
}

void outline_long_sums(IrModule *module) {
    for (uint32_t id = 0, count = (uint32_t)module->arrays.count; id < count; id++) {
        IrArray *array = ir_array(module, id);
        if (!may_hold_long_sum(array)) continue;

        IrOutlining where = {id, IR_GLOBALS, array->equations->rows, IR_VARYING};
        ir_rewrite(module, &array->equations->body, outline_if_long, &where);
    }
}
