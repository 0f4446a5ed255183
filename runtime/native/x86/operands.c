// Turns the places of values into the operands of instructions.
#include "runtime/native/x86/emitter.h"

// ---- Memory

static bool fits_displacement(intptr_t distance) {
    return distance == (int32_t)distance;
}

static X86Operand at_fixed_address(const X86Emitter *emitter, uintptr_t address) {
    for (const X86Base *base = emitter->bases; base < emitter->bases + emitter->base_count; base++) {
        intptr_t distance = (intptr_t)(address - base->address);
        if (fits_displacement(distance)) return x86_memory(base->reg, NO_REGISTER, (int32_t)distance);
    }

    x86_move_number(emitter->code, SCRATCH, address);
    return x86_memory(SCRATCH, NO_REGISTER, 0);
}

static X86Operand at_lane(const X86Emitter *emitter, uintptr_t address) {
    intptr_t distance = (intptr_t)(address - emitter->bases->address);
    if (fits_displacement(distance)) return x86_memory(LANE, NO_REGISTER, (int32_t)distance);

    x86_move_number(emitter->code, SCRATCH, (uint64_t)distance);
    return x86_memory(LANE, SCRATCH, 0);
}

X86Operand memory_of(const X86Emitter *emitter, NativePlace place, uint32_t vector) {
    uintptr_t address = place.address + vector * vector_bytes(emitter);

    switch (place.kind) {
    case PLACE_UNIFORM: return at_fixed_address(emitter, place.address);
    case PLACE_LANES: return at_lane(emitter, address);
    case PLACE_TEMPORARY: return x86_memory(TEMPORARIES, NO_REGISTER, (int32_t)address);
    case PLACE_GATHERED: return x86_memory(GATHERED, NO_REGISTER, (int32_t)address);
    case PLACE_SPILLED: return x86_memory(emitter->spills, NO_REGISTER, (int32_t)address);
    }
    UNREACHABLE();
}

// ---- Values

static bool is_broadcast(const X86Emitter *emitter, const ValueLocation *location) {
    return emitter->width != X86_SCALAR && location->place.kind == PLACE_UNIFORM;
}

// The register that has one vector of the value, or NOT_IN_REGISTERS.
static int register_of(const X86Emitter *emitter, const ValueLocation *location, uint32_t vector) {
    if (location->group != NOT_IN_REGISTERS) return register_in_group(emitter, location->group, vector);
    if (!is_broadcast(emitter, location)) return NOT_IN_REGISTERS;

    for (uint32_t i = 0; i < emitter->invariant_count; i++)
        if (emitter->invariants[i] == location->place.address) return (int)(emitter->first_invariant + i);
    return NOT_IN_REGISTERS;
}

bool is_in_register(const X86Emitter *emitter, NativeValue value) {
    return register_of(emitter, location_of(emitter, value), 0) != NOT_IN_REGISTERS;
}

void move_value(const X86Emitter *emitter, uint8_t target, NativeValue value, uint32_t vector) {
    const ValueLocation *location = location_of(emitter, value);
    int source = register_of(emitter, location, vector);
    if (source == target) return;

    if (source != NOT_IN_REGISTERS) {
        emit(emitter, (X86Instruction){X86_MOVE, target, .second = x86_vector_register((unsigned)source)});
        return;
    }

    assert(location->in_place);
    X86Operation operation = is_broadcast(emitter, location) ? X86_BROADCAST : X86_LOAD;
    emit(emitter, (X86Instruction){operation, target, .second = memory_of(emitter, location->place, vector)});
}

uint8_t in_register(const X86Emitter *emitter, const NativeOp *op, uint32_t nth, uint32_t vector) {
    const ValueLocation *location = location_of(emitter, op->operands[nth]);
    int own = register_of(emitter, location, vector);
    if (own != NOT_IN_REGISTERS) return (uint8_t)own;

    // What is the same for all lanes is still there from the first vector.
    uint8_t scratch = scratch_vector(emitter, nth);
    if (vector == 0 || !is_broadcast(emitter, location)) move_value(emitter, scratch, op->operands[nth], vector);
    return scratch;
}

static bool works_on_bits(const NativeOp *op) {
    return op->kind == NATIVE_AND || op->kind == NATIVE_OR || op->kind == NATIVE_XOR || op->kind == NATIVE_BLEND;
}

X86Operand in_register_or_memory(const X86Emitter *emitter, const NativeOp *op, uint32_t nth, uint32_t vector) {
    const ValueLocation *location = location_of(emitter, op->operands[nth]);
    bool broadcast = is_broadcast(emitter, location);

    // Only AVX-512 broadcasts within an instruction, and several vectors do better to share one load.
    bool loads_once = broadcast && (emitter->width != X86_AVX512 || emitter->vectors > 2);
    bool reads_too_much = emitter->width == X86_SCALAR && works_on_bits(op);
    if (is_in_register(emitter, op->operands[nth]) || loads_once || reads_too_much)
        return x86_vector_register(in_register(emitter, op, nth, vector));

    X86Operand memory = memory_of(emitter, location->place, vector);
    memory.broadcast = broadcast;
    return memory;
}

// ---- Masks

uint8_t load_mask_of_last_lanes(const X86Emitter *emitter) {
    static const uint8_t bits[X86_AVX512] = {0x00, 0x01, 0x03, 0x07, 0x0F, 0x1F, 0x3F, 0x7F};
    static const int64_t lanes[2 * X86_AVX2] = {-1, -1, -1, -1};

    if (emitter->width == X86_AVX512) {
        x86_load_mask(emitter->code, LANE_MASK, memory_of(emitter, place_of_cell(bits + emitter->last_lanes), 0));
        return LANE_MASK;
    }

    uint8_t target = scratch_vector(emitter, 1);
    X86Operand mask = memory_of(emitter, place_of_cell(lanes + X86_AVX2 - emitter->last_lanes), 0);
    emit(emitter, (X86Instruction){X86_LOAD, target, .second = mask});
    return target;
}
