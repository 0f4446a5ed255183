// The running results of a task's fused sums. They stay in registers through the loop over the lanes, grouped as
// runtime/program/addends.h says, and are left in the first spill slots.
#include "runtime/native/x86/emitter.h"

uint32_t registers_for_sums(X86Width width, uint32_t sums) {
    return sums * RUNNING_RESULTS / width;
}

// The register of the nth vector of a sum's running results.
static uint8_t running_register(const X86Emitter *emitter, uint32_t sum, uint32_t nth) {
    return (uint8_t)(emitter->first_running + registers_for_sums(emitter->width, sum) + nth);
}

void open_sums(X86Emitter *emitter) {
    uint32_t registers = registers_for_sums(emitter->width, emitter->sum_count);
    emitter->first_running = usable_registers(emitter->width) - registers;

    for (uint32_t i = 0; i < registers; i++) {
        uint8_t reg = running_register(emitter, 0, i);
        emit(emitter, (X86Instruction){X86_XOR, reg, reg, .second = x86_vector_register(reg)});
    }
}

// Where a round of the loop reaches only half of the running results, the halves change places after it. It does not
// matter which way round they end, since the first fold adds them to each other.
static void swap_halves(const X86Emitter *emitter, uint32_t sum) {
    uint32_t half = registers_for_sums(emitter->width, 1) / 2;
    uint8_t spare = scratch_vector(emitter, 0);

    for (uint32_t nth = 0; nth < half; nth++) {
        uint8_t lower = running_register(emitter, sum, nth);
        uint8_t upper = running_register(emitter, sum, nth + half);
        emit(emitter, (X86Instruction){X86_MOVE, spare, .second = x86_vector_register(lower)});
        emit(emitter, (X86Instruction){X86_MOVE, lower, .second = x86_vector_register(upper)});
        emit(emitter, (X86Instruction){X86_MOVE, upper, .second = x86_vector_register(spare)});
    }
}

// Returns a register that has the last vector's lanes of this one, and 0 in the others. A running result starts from 0
// and so is never -0, the one number that adding 0 would change.
static uint8_t without_idle_lanes(const X86Emitter *emitter, uint8_t source) {
    uint8_t target = scratch_vector(emitter, 0);
    uint8_t mask = load_mask_of_last_lanes(emitter);

    if (emitter->width == X86_AVX512) {
        emit(emitter, (X86Instruction){X86_MOVE, target, .second = x86_vector_register(source), .mask = mask});
    } else {
        emit(emitter, (X86Instruction){X86_AND, target, source, .second = x86_vector_register(mask)});
    }
    return target;
}

// Each vector joins the running results that its place in the round gives it.
void emit_sum(const X86Emitter *emitter, const NativeOp *op) {
    uint32_t registers = registers_for_sums(emitter->width, 1);

    for (uint32_t vector = 0; vector < emitter->vectors; vector++) {
        uint8_t addend = in_register(emitter, op, 0, vector);
        bool ends_early = vector + 1 == emitter->vectors && emitter->last_lanes < emitter->width;
        if (ends_early) addend = without_idle_lanes(emitter, addend);

        uint8_t running = running_register(emitter, op->id, vector % registers);
        emit(emitter, (X86Instruction){X86_ADD, running, running, .second = x86_vector_register(addend)});
    }

    if (2 * emitter->vectors == registers) swap_halves(emitter, op->id);
}

void close_sums(const X86Emitter *emitter) {
    uint32_t registers = registers_for_sums(emitter->width, emitter->sum_count);
    size_t bytes = registers * vector_bytes(emitter);
    if (bytes > emitter->unit->spill_bytes) emitter->unit->spill_bytes = bytes;

    for (uint32_t i = 0; i < registers; i++) {
        X86Operand slot = memory_of(emitter, (NativePlace){PLACE_SPILLED, 0}, i);
        emit(emitter, (X86Instruction){X86_STORE, running_register(emitter, 0, i), .second = slot});
    }
}
