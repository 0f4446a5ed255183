// Instruction selection: each operation of a trace becomes an instruction or two for each interleaved vector.
#include "runtime/native/x86/emitter.h"

static uint8_t mask_register(uint32_t vector) {
    return (uint8_t)(1 + vector % COMPARISON_MASKS);
}

// ---- Arithmetic

static uint8_t predicate_of(NativeTest test) {
    switch (test) {
    case IS_EQUAL: return 0;
    case IS_LESS: return 1;
    case IS_AT_MOST: return 2;
    case IS_NOT_EQUAL: return 4;
    }
    UNREACHABLE();
}

static bool commutes(X86Operation operation) {
    return operation == X86_ADD || operation == X86_MULTIPLY || operation == X86_AND || operation == X86_OR ||
           operation == X86_XOR;
}

static void emit_binary(const X86Emitter *emitter, const NativeOp *op, X86Operation operation, uint8_t target,
                        uint32_t vector) {
    // Where the order does not matter, it is the operand in memory that goes last.
    bool swaps =
        commutes(operation) && !is_in_register(emitter, op->operands[0]) && is_in_register(emitter, op->operands[1]);

    X86Instruction instruction = {.operation = operation, .target = target, .immediate = predicate_of(op->test)};
    instruction.first = in_register(emitter, op, swaps, vector);
    instruction.second = in_register_or_memory(emitter, op, !swaps, vector);
    emit(emitter, instruction);
}

// The scalar forms copy the upper half of `first`, and would wait for it if that were not the operand itself.
static void emit_unary(const X86Emitter *emitter, const NativeOp *op, X86Instruction instruction, uint32_t vector) {
    uint8_t source = in_register(emitter, op, 0, vector);
    instruction.first = emitter->width == X86_SCALAR ? source : 0;
    instruction.second = x86_vector_register(source);
    emit(emitter, instruction);
}

typedef enum { ROUND_DOWN = 9, ROUND_UP = 10, ROUND_TOWARD_ZERO = 11 } X86Rounding;

static void emit_rounding(const X86Emitter *emitter, const NativeOp *op, X86Rounding direction, uint8_t target,
                          uint32_t vector) {
    emit_unary(emitter, op, (X86Instruction){X86_ROUND, target, .immediate = direction}, vector);
}

// ---- Choices

static void emit_compare(const X86Emitter *emitter, const NativeOp *op, uint8_t target, uint32_t vector) {
    if (emitter->width != X86_AVX512) {
        emit_binary(emitter, op, X86_COMPARE, target, vector);
        return;
    }

    emit_binary(emitter, op, X86_COMPARE, mask_register(vector), vector);
    emit(emitter, (X86Instruction){X86_MASK_TO_VECTOR, target, .second = x86_vector_register(mask_register(vector))});
}

static void emit_blend(const X86Emitter *emitter, const NativeOp *op, uint8_t target, uint32_t vector) {
    enum { MASK, YES, NO };
    X86Instruction blend = {.operation = X86_BLEND, .target = target, .mask = mask_register(vector)};

    if (emitter->width != X86_AVX512) {
        blend.mask = in_register(emitter, op, MASK, vector);
    } else if (!location_of(emitter, op->operands[MASK])->in_masks) {
        X86Operand mask = x86_vector_register(in_register(emitter, op, MASK, vector));
        emit(emitter, (X86Instruction){X86_VECTOR_TO_MASK, mask_register(vector), .second = mask});
    }

    blend.first = in_register(emitter, op, NO, vector);
    blend.second = in_register_or_memory(emitter, op, YES, vector);
    emit(emitter, blend);
}

// Whether a comparison's one use is as the mask of a blend, before which nothing else needs the mask registers.
static bool only_feeds_blend(const X86Emitter *emitter, NativeValue at) {
    const NativeOp *ops = emitter->trace->ops;
    if (ops[at].kind != NATIVE_COMPARE || emitter->width != X86_AVX512 || emitter->vectors > COMPARISON_MASKS)
        return false;

    uint32_t use = emitter->uses[at].first_use;
    if (ops[use].kind != NATIVE_BLEND || emitter->uses[use].next_use[0] != NONE) return false;

    for (NativeValue between = at + 1; between < use; between++)
        if (ops[between].kind == NATIVE_COMPARE || ops[between].kind == NATIVE_BLEND) return false;
    return true;
}

// ---- Memory

static X86Operand in_record(const X86Emitter *emitter, uint32_t vector, uint32_t field) {
    return x86_memory(WINDOWS, NO_REGISTER, (int32_t)(vector * emitter->windows->record_size + field));
}

// Returns the cells of one vector's window.
static X86Operand find_window(const X86Emitter *emitter, const NativeOp *op, uint32_t vector) {
    const WindowLayout *layout = &emitter->windows->layouts[op->id];
    if (layout->shape == WINDOW_SHIFTED) {
        NativePlace shifted = {PLACE_LANES, op->place.address + (uintptr_t)layout->shift * sizeof(double)};
        return memory_of(emitter, shifted, vector);
    }

    X86Operand cells = memory_of(emitter, op->place, 0);
    assert(cells.base != SCRATCH);
    cells.index = SCRATCH;
    x86_load_signed_word(emitter->code, SCRATCH, in_record(emitter, vector, layout->start));
    return cells;
}

static void emit_window(const X86Emitter *emitter, const NativeOp *op, uint8_t target, uint32_t vector) {
    assert(emitter->width == X86_AVX512);
    const WindowLayout *layout = &emitter->windows->layouts[op->id];
    X86Instruction load = {.target = target, .second = find_window(emitter, op, vector)};

    if (layout->linked != NONE) {
        load.mask = LANE_MASK;
        x86_load_mask(emitter->code, LANE_MASK, in_record(emitter, vector, layout->linked));
    }

    if (layout->shape == WINDOW_PERMUTED) {
        X86Operand picks = in_record(emitter, vector, layout->picks);
        emit(emitter, (X86Instruction){X86_WIDEN_BYTES, target, .second = picks});
        load.operation = X86_PERMUTE;
        load.first = target;
    } else {
        load.operation = layout->shape == WINDOW_OF_ONE_CELL ? X86_BROADCAST : X86_LOAD;
    }
    emit(emitter, load);
}

// Loads the mask of the last vector's lanes, and has the store use it.
static void mask_store(const X86Emitter *emitter, X86Instruction *store) {
    store->operation = X86_STORE_MASKED;

    if (emitter->width == X86_AVX512) {
        store->mask = load_mask_of_last_lanes(emitter);
    } else {
        store->first = load_mask_of_last_lanes(emitter);
    }
}

static void emit_store(const X86Emitter *emitter, const NativeOp *op) {
    bool ends_early = op->place.kind == PLACE_LANES && emitter->last_lanes < emitter->width;

    for (uint32_t vector = 0; vector < emitter->vectors; vector++) {
        X86Instruction store = {.operation = X86_STORE, .target = in_register(emitter, op, 0, vector)};
        if (ends_early && vector + 1 == emitter->vectors) mask_store(emitter, &store);

        store.second = memory_of(emitter, op->place, vector);
        emit(emitter, store);
    }

    ValueLocation *location = location_of(emitter, op->operands[0]);
    if (op->stays && !location->in_place) {
        location->in_place = true;
        location->place = op->place;
    }
}

// ---- Calls, by the System V convention

static void pass_site_and_worker(const X86Emitter *emitter, NativeCall call) {
    x86_move_number(emitter->code, RDI, (uintptr_t)call.site);
    x86_move_number(emitter->code, RSI, (uintptr_t)emitter->unit->options.worker);
    x86_move_number(emitter->code, SCRATCH, call.function);
}

static void emit_call(X86Emitter *emitter, const NativeOp *op) {
    save_live_values(emitter);
    forget_registers(emitter);
    pass_site_and_worker(emitter, op->call);
    x86_call(emitter->code, SCRATCH);
}

// The result is in the first register.
static void emit_function(X86Emitter *emitter, const NativeOp *op) {
    save_live_values(emitter);

    // The second argument may be in the first's register.
    uint8_t second = scratch_vector(emitter, 0);
    if (op->count > 1) move_value(emitter, second, op->operands[1], 0);
    move_value(emitter, 0, op->operands[0], 0);
    if (op->count > 1) emit(emitter, (X86Instruction){X86_MOVE, 1, .second = x86_vector_register(second)});
    forget_registers(emitter);

    x86_move_number(emitter->code, SCRATCH, op->call.function);
    x86_call(emitter->code, SCRATCH);
}

static void test_mask(const X86Emitter *emitter, const NativeOp *op) {
    emit(emitter, (X86Instruction){X86_SIGNS, RAX, .second = x86_vector_register(in_register(emitter, op, 0, 0))});
    x86_test_last_bit(emitter->code);
}

static void emit_call_if(const X86Emitter *emitter, const NativeOp *op) {
    test_mask(emitter, op);
    uint8_t *skip = x86_jump_if(emitter->code, X86_ZERO);

    pass_site_and_worker(emitter, op->call);
    x86_call_near(emitter->code, emitter->unit->saving_call);
    x86_aim(skip, emitter->code->next);
}

// ---- Operations

// One vector of an operation whose result may go in any register.
static void emit_value(const X86Emitter *emitter, const NativeOp *op, uint8_t target, uint32_t vector) {
    switch ((NativeOpKind)op->kind) {
    case NATIVE_COPY: move_value(emitter, target, op->operands[0], vector); break;
    case NATIVE_ADD: emit_binary(emitter, op, X86_ADD, target, vector); break;
    case NATIVE_SUBTRACT: emit_binary(emitter, op, X86_SUBTRACT, target, vector); break;
    case NATIVE_MULTIPLY: emit_binary(emitter, op, X86_MULTIPLY, target, vector); break;
    case NATIVE_DIVIDE: emit_binary(emitter, op, X86_DIVIDE, target, vector); break;
    case NATIVE_LESSER: emit_binary(emitter, op, X86_MINIMUM, target, vector); break;
    case NATIVE_GREATER: emit_binary(emitter, op, X86_MAXIMUM, target, vector); break;
    case NATIVE_AND: emit_binary(emitter, op, X86_AND, target, vector); break;
    case NATIVE_OR: emit_binary(emitter, op, X86_OR, target, vector); break;
    case NATIVE_XOR: emit_binary(emitter, op, X86_XOR, target, vector); break;
    case NATIVE_COMPARE: emit_compare(emitter, op, target, vector); break;
    case NATIVE_BLEND: emit_blend(emitter, op, target, vector); break;
    case NATIVE_SQUARE_ROOT:
        emit_unary(emitter, op, (X86Instruction){X86_SQUARE_ROOT, .target = target}, vector);
        break;
    case NATIVE_FLOOR: emit_rounding(emitter, op, ROUND_DOWN, target, vector); break;
    case NATIVE_CEILING: emit_rounding(emitter, op, ROUND_UP, target, vector); break;
    case NATIVE_TRUNCATE: emit_rounding(emitter, op, ROUND_TOWARD_ZERO, target, vector); break;
    case NATIVE_WINDOW: emit_window(emitter, op, target, vector); break;

    case NATIVE_NOTHING:
    case NATIVE_NUMBER:
    case NATIVE_MEMORY:
    case NATIVE_STORE:
    case NATIVE_GATHER:
    case NATIVE_SUM:
    case NATIVE_CALL:
    case NATIVE_CALL_IF:
    case NATIVE_FUNCTION:
    case NATIVE_CARRIED:
    case NATIVE_CARRY:
    case NATIVE_REPEAT_IF: UNREACHABLE();
    }
}

static int group_of_carried(const X86Emitter *emitter, const NativeOp *op) {
    return (int)(emitter->groups + op->id);
}

static void emit_effect(X86Emitter *emitter, const NativeOp *op) {
    if (op->kind == NATIVE_STORE) emit_store(emitter, op);
    if (op->kind == NATIVE_SUM) emit_sum(emitter, op);
    if (op->kind == NATIVE_CALL) emit_call(emitter, op);
    if (op->kind == NATIVE_CALL_IF) emit_call_if(emitter, op);
    if (op->kind == NATIVE_CARRY) move_value(emitter, (uint8_t)group_of_carried(emitter, op), op->operands[0], 0);
    if (op->kind == NATIVE_REPEAT_IF) test_mask(emitter, op);
}

// Returns the group that has the result, or NOT_IN_REGISTERS.
static int emit_result(X86Emitter *emitter, NativeValue at) {
    const NativeOp *op = &emitter->trace->ops[at];

    if (op->kind == NATIVE_FUNCTION) {
        emit_function(emitter, op);
        return 0;
    }

    if (only_feeds_blend(emitter, at)) {
        location_of(emitter, at)->in_masks = true;
        for (uint32_t vector = 0; vector < emitter->vectors; vector++)
            emit_binary(emitter, op, X86_COMPARE, mask_register(vector), vector);
        return NOT_IN_REGISTERS;
    }

    int group = choose_group(emitter);
    for (uint32_t vector = 0; vector < emitter->vectors; vector++)
        emit_value(emitter, op, register_in_group(emitter, group, vector), vector);
    return group;
}

void emit_op(X86Emitter *emitter, NativeValue at) {
    const NativeOp *op = &emitter->trace->ops[at];
    const OpUses *uses = &emitter->uses[at];
    ValueLocation *result = location_of(emitter, at);
    *result = (ValueLocation){.group = NOT_IN_REGISTERS, .next_use = uses->first_use};

    if (native_is_leaf(op) && uses->first_use != NONE) {
        result->in_place = true;
        result->place = place_of_leaf(&emitter->unit->pool, op);
    }
    if (op->kind == NATIVE_CARRIED) occupy(emitter, group_of_carried(emitter, op), at);
    if (!op_is_emitted(op, uses)) return;

    take_operands(emitter, at);
    int group = NOT_IN_REGISTERS;
    if (native_has_effect(op)) {
        emit_effect(emitter, op);
    } else {
        group = emit_result(emitter, at);
    }

    release_operands(emitter, op);
    if (group != NOT_IN_REGISTERS) occupy(emitter, group, at);
}
