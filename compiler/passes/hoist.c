// Loop-invariant code motion, out of the loops that every equation stands in: over its rows, over time, and over the
// runs of an ensemble. An operand that varies with less than its user does gets an array of its own: a global if it is
// the same for all rows, a constant if it is the same at all steps, and a run-invariant one if it is the same in all
// runs.
#include <assert.h>

#include "compiler/ir/builder.h"
#include "compiler/ir/dependences.h"
#include "compiler/passes/passes.h"

// What a value varies with.
typedef uint8_t Variance;
enum { BY_ROW = 1, BY_TIME = 2, BY_RUN = 4 };

typedef struct {
    IrModule *module;
    Arena scratch;
    Ids uniform_copies; // for each array: a global that every row of it equals, or NONE

    // The equation at hand
    uint32_t array;
    Rows rows;
    Variance possible;       // what anything in it can vary with
    VEC(Variance) variances; // for each value so far
    uint32_t columns;        // the arrays over its rows that have been moved out
} Hoister;

// What something varies with that has a value for each row of a space, and perhaps another at each step.
static Variance variance_over(uint32_t space, bool varies) {
    return (space == IR_GLOBALS ? 0 : BY_ROW) | (varies ? BY_TIME : 0);
}

static Variance variance_over_runs(const IrModule *module, const IrArray *array) {
    return ir_runs_share_time(module) && !array->run_invariant ? BY_RUN : 0;
}

static Variance variance_of_map(const IrModule *module, uint32_t id) {
    const IrMap *map = &module->maps.items[id];
    return variance_over(map->from, map->varies);
}

// Of any one of its elements.
static Variance variance_of_array(const IrModule *module, uint32_t id) {
    const IrArray *array = ir_array(module, id);
    return variance_over(IR_GLOBALS, ir_varies(array)) | variance_over_runs(module, array);
}

static Variance variance_of_load(const IrModule *module, const IrInstruction *load) {
    Variance variance = variance_of_array(module, load->id);
    if (load->access.map != NONE) return variance | variance_of_map(module, load->access.map);
    return ir_access_is_uniform(load->access) ? variance : variance | BY_ROW;
}

static Variance variance_of_evaluation(const IrModule *module, const IrTerm *term) {
    Variance variance = term->varies ? BY_ROW | BY_TIME : BY_ROW;
    VEC_EACH (read, &term->reads) variance |= variance_of_array(module, *read);
    return variance;
}

// What the instruction varies with, apart from its operands.
static Variance own_variance(const IrModule *module, const IrInstruction *instruction) {
    switch ((IrOpcode)instruction->opcode) {
    case IR_CLOCK: return clock_value_moves(instruction->op) ? BY_TIME : 0;
    case IR_LOAD: return variance_of_load(module, instruction);
    case IR_GATHER: return variance_of_array(module, instruction->id);
    case IR_COUNT: return variance_of_map(module, instruction->access.map);
    case IR_REDUCE:
        return variance_of_map(module, instruction->access.map) | variance_of_array(module, instruction->id);
    case IR_DOT:
        return variance_of_map(module, instruction->access.map) | variance_of_array(module, instruction->id) |
               variance_of_array(module, instruction->weights);
    case IR_EVALUATE: return variance_of_evaluation(module, &module->terms.items[instruction->id]);
    case IR_DRAW: return module->terms.items[instruction->id].term->id == DRAW_ONCE ? BY_ROW : BY_ROW | BY_TIME;
    case IR_DELAY: return BY_ROW | BY_TIME;

    // An assertion blames a row.
    case IR_ASSERT:
    case IR_ROW:
    case IR_MASK:
    case IR_STORE: return BY_ROW;

    case IR_NUMBER:
    case IR_BINARY:
    case IR_SELECT:
    case IR_APPLY:
    case IR_LOOKUP:
    case IR_MATRIX: break;
    }
    return 0;
}

// Whether loading it from another array would cost as much as working it out.
static bool is_free(const IrInstruction *instruction) {
    if (instruction->opcode == IR_LOAD) return instruction->access.map == NONE;
    return instruction->opcode == IR_NUMBER || instruction->opcode == IR_CLOCK;
}

// Moves the value to an array that varies with no more than it does. Returns the array.
static uint32_t move_out(Hoister *hoister, IrBuilder *builder, IrValue value) {
    const IrModule *module = hoister->module;
    const IrArray *array = ir_array(module, hoister->array);
    Variance variance = hoister->variances.items[value];

    IrOutlining where = {hoister->array, array->space, hoister->rows, ir_timing_of_parts(array)};
    if (variance & BY_ROW) {
        hoister->columns++;
    } else {
        where.space = IR_GLOBALS;
        where.rows = ir_space_rows(module, IR_GLOBALS);
    }
    if (!(variance & BY_TIME) && where.timing == IR_VARYING) where.timing = IR_CONSTANT;

    uint32_t moved = ir_outline(builder, value, where);
    ir_array(module, moved)->run_invariant = ir_runs_share_time(module) && !(variance & BY_RUN);
    return moved;
}

// An array has room for all rows of its space, so one for each of very many equations would cost the square, and one
// for each round of an unrolled loop more than it saves.
static bool can_afford(const Hoister *hoister, Variance variance) {
    enum { MANY_EQUATIONS = 64, MOST_COLUMNS = 32 };
    const IrArray *array = ir_array(hoister->module, hoister->array);
    if (!(variance & BY_ROW)) return true;
    if (hoister->columns >= MOST_COLUMNS) return false;
    if (array->equation_count <= MANY_EQUATIONS) return true;

    return hoister->rows.count >= hoister->module->spaces.items[array->space].rows / MANY_EQUATIONS;
}

// Reads the global in place of an array that only repeats it.
static IrInstruction bypass_uniform(const Hoister *hoister, IrInstruction load) {
    uint32_t copy = load.id < hoister->uniform_copies.count ? hoister->uniform_copies.items[load.id] : NONE;
    bool may_read_padding = load.access.map != NONE && hoister->module->maps.items[load.access.map].padded;
    if (copy == NONE || may_read_padding) return load;

    return (IrInstruction){.opcode = IR_LOAD, .id = copy, .access = ir_at_row(0)};
}

static IrValue hoist_operands(void *context, IrBuilder *builder, IrInstruction instruction) {
    Hoister *hoister = context;
    if (instruction.opcode == IR_LOAD) instruction = bypass_uniform(hoister, instruction);

    Variance variance = own_variance(hoister->module, &instruction);
    if (ir_differs_by_run(hoister->module, &instruction)) variance |= BY_RUN;
    variance &= hoister->possible;
    for (uint32_t i = 0; i < instruction.count; i++) variance |= hoister->variances.items[instruction.operands[i]];

    for (uint32_t i = 0; i < instruction.count; i++) {
        IrValue operand = instruction.operands[i];
        Variance own = hoister->variances.items[operand];
        if (own != variance && !is_free(ir_at(builder, operand)) && can_afford(hoister, own))
            move_out(hoister, builder, operand);
    }

    VEC_PUSH(&hoister->scratch, &hoister->variances, variance);
    return ir_emit(builder, instruction);
}

// Whether an equation's whole value should be worked out once for all rows. A held value is left as it is, since the
// global would go on moving through the step's stages.
static bool should_share(const IrArray *array, const IrInstruction *result, Variance variance) {
    return array->space != IR_GLOBALS && array->timing != IR_HELD && !(variance & BY_ROW) &&
           result->opcode != IR_NUMBER;
}

// Returns what the equation's value varies with.
static Variance hoist_equation(Hoister *hoister, IrEquation *equation) {
    IrModule *module = hoister->module;
    const IrArray *array = ir_array(module, hoister->array);
    hoister->rows = equation->rows;
    hoister->variances.count = 0;
    hoister->columns = 0;

    IrBuilder builder = ir_open(module);
    IrValue result = ir_append(&builder, &equation->body, hoist_operands, hoister);
    Variance variance = hoister->variances.items[result];

    if (should_share(array, ir_at(&builder, result), variance)) {
        uint32_t global = move_out(hoister, &builder, result);
        bool everywhere = equation->rows.count == module->spaces.items[array->space].rows;
        if (everywhere && !ir_is_state(array)) hoister->uniform_copies.items[hoister->array] = global;
    }

    ir_finish_into(&builder, result, &equation->body);
    return variance;
}

static void hoist_array(Hoister *hoister, uint32_t id) {
    IrArray *array = ir_array(hoister->module, id);
    hoister->array = id;
    hoister->possible = variance_over(array->space, ir_is_stepped(array)) | variance_over_runs(hoister->module, array);

    Variance variance = 0;
    for (uint32_t i = 0; i < array->equation_count; i++) variance |= hoist_equation(hoister, &array->equations[i]);

    // The whole array may be invariant. In a cycle, what has not been visited yet still counts as varying.
    bool may_be_constant = array->timing == IR_VARYING || array->timing == IR_HELD;
    if (may_be_constant && array->equation_count && !(variance & BY_TIME)) array->timing = IR_CONSTANT;
}

void pass_hoist(IrModule *module) {
    assert(module->form == IR_EQUATIONS);
    Hoister hoister = {.module = module, .scratch = arena_scratch(module->arena)};
    size_t count = module->arrays.count;
    hoister.uniform_copies = (Ids){all_none(&hoister.scratch, count), count, count};

    // What is read goes first, so that its readers see whether it is uniform or constant.
    Components order = ir_dependence_order(&hoister.scratch, module);
    VEC_EACH (id, &order.nodes) hoist_array(&hoister, *id);

    arena_free(&hoister.scratch);
}
