// Constant folding. An array that is one number in every row is propagated to its readers, which is why arrays are
// visited in the order of their dependences.
#include "compiler/passes/fold.h"

#include <assert.h>

#include "compiler/ir/dependences.h"
#include "compiler/passes/passes.h"
#include "runtime/engine/draw.h"

// Gives the values of the instruction's operands from `first` on, if they are all numbers.
static bool operands_are_numbers(const IrBuilder *builder, const IrInstruction *instruction, uint32_t first,
                                 double *values) {
    for (uint32_t i = first; i < instruction->count; i++) {
        const IrInstruction *operand = ir_at(builder, instruction->operands[i]);
        if (operand->opcode != IR_NUMBER) return false;
        values[i - first] = operand->number;
    }
    return true;
}

static IrValue fold_load(IrBuilder *builder, IrInstruction load) {
    const IrModule *module = builder->module;
    const IrArray *array = ir_array(module, load.id);

    bool may_read_padding = load.access.map != NONE && module->maps.items[load.access.map].padded;
    if (may_read_padding || ir_is_state(array)) return ir_emit(builder, load);

    const IrEquation *equation = ir_equation_everywhere(module, array);
    if (!equation) return ir_emit(builder, load);

    const IrInstruction *value = &equation->body.items[equation->body.result];
    return ir_emit(builder, value->opcode == IR_NUMBER ? *value : load);
}

static bool is_false(const IrBuilder *builder, IrValue value) {
    return ir_is_number(ir_at(builder, value), 0);
}

static IrValue fold_gather(IrBuilder *builder, IrInstruction gather) {
    const IrModule *module = builder->module;
    const IrSpace *space = &module->spaces.items[ir_array(module, gather.id)->space];

    double row = 0;
    bool is_fixed = operands_are_numbers(builder, &gather, 0, &row) && row >= 0 && row < space->rows;
    if (!is_fixed) return ir_emit(builder, gather);
    return fold_load(builder, (IrInstruction){.opcode = IR_LOAD, .id = gather.id, .access = ir_at_row((uint32_t)row)});
}

static IrValue fold_binary(IrBuilder *builder, IrInstruction binary) {
    // This is what removes the assertions of a branch that is never taken.
    if (binary.op == OP_AND && (is_false(builder, binary.operands[0]) || is_false(builder, binary.operands[1])))
        return ir_number(builder, 0);

    double values[MAX_OP_ARGUMENTS] = {0};
    if (!operands_are_numbers(builder, &binary, 0, values)) return ir_emit(builder, binary);
    return ir_number(builder, op_combine(binary.op, values[0], values[1]));
}

static IrValue fold_select(IrBuilder *builder, IrInstruction select) {
    const IrInstruction *condition = ir_at(builder, select.operands[0]);
    if (condition->opcode != IR_NUMBER) return ir_emit(builder, select);
    return condition->number != 0 ? select.operands[1] : select.operands[2];
}

IrValue ir_folded_binary(IrBuilder *builder, IrValue a, Op op, IrValue b) {
    return fold_binary(builder, (IrInstruction){.opcode = IR_BINARY, .op = op, .count = 2, .operands = {a, b}});
}

IrValue ir_folded_select(IrBuilder *builder, IrValue condition, IrValue yes, IrValue no) {
    return fold_select(builder, (IrInstruction){.opcode = IR_SELECT, .count = 3, .operands = {condition, yes, no}});
}

IrValue ir_folded_apply(IrBuilder *builder, IrInstruction apply) {
    double values[MAX_OP_ARGUMENTS] = {0};
    if (operands_are_numbers(builder, &apply, 0, values)) return ir_number(builder, op_apply(apply.op, values));

    // POW itself multiplies these out, so this only saves the call.
    bool fixed_power = apply.op == OP_POW && operands_are_numbers(builder, &apply, 1, values);
    if (!fixed_power || !op_power_is_multiplied(values[0])) return ir_emit(builder, apply);

    IrValue base = apply.operands[0];
    IrValue power = base;
    for (int i = 1; i < (int)values[0]; i++) power = ir_binary(builder, power, OP_MUL, base);
    return power;
}

static IrValue fold_evaluate(IrBuilder *builder, IrInstruction evaluate) {
    if (!evaluate.count) return ir_emit(builder, evaluate);
    if (is_false(builder, evaluate.operands[0])) return ir_number(builder, 0);

    bool always = ir_at(builder, evaluate.operands[0])->opcode == IR_NUMBER;
    if (always) evaluate.count = 0;
    return ir_emit(builder, evaluate);
}

// The values of a draw's assertion are its parameters.
static bool guards_sound_draw(const IrBuilder *builder, const IrInstruction *assertion) {
    if (assertion->op != FAULT_PARAMETERS) return false;

    const Term *cause = builder->module->terms.items[assertion->id].term;
    double parameters[MAX_OP_ARGUMENTS] = {0};
    return operands_are_numbers(builder, assertion, 1, parameters) && !draw_fault(cause->op, parameters);
}

static IrValue fold_assert(IrBuilder *builder, IrInstruction assertion) {
    if (is_false(builder, assertion.operands[0]) || guards_sound_draw(builder, &assertion))
        return ir_number(builder, 0);
    return ir_emit(builder, assertion);
}

static IrValue fold_instruction(void *context, IrBuilder *builder, IrInstruction instruction) {
    (void)context;

    switch ((IrOpcode)instruction.opcode) {
    case IR_LOAD: return fold_load(builder, instruction);
    case IR_GATHER: return fold_gather(builder, instruction);
    case IR_BINARY: return fold_binary(builder, instruction);
    case IR_SELECT: return fold_select(builder, instruction);
    case IR_APPLY: return ir_folded_apply(builder, instruction);
    case IR_EVALUATE: return fold_evaluate(builder, instruction);
    case IR_ASSERT: return fold_assert(builder, instruction);

    case IR_NUMBER:
    case IR_CLOCK:
    case IR_ROW:
    case IR_MASK:
    case IR_LOOKUP:
    case IR_MATRIX:
    case IR_DRAW:
    case IR_DELAY:
    case IR_REDUCE:
    case IR_DOT:
    case IR_COUNT:
    case IR_STORE: break;
    }
    return ir_emit(builder, instruction);
}

void pass_fold(IrModule *module) {
    assert(module->form == IR_EQUATIONS);
    Arena scratch = arena_scratch(module->arena);

    Components order = ir_dependence_order(&scratch, module);
    VEC_EACH (id, &order.nodes) {
        IrArray *array = ir_array(module, *id);
        for (uint32_t i = 0; i < array->equation_count; i++)
            ir_rewrite(module, &array->equations[i].body, fold_instruction, NULL);
    }

    arena_free(&scratch);
}
