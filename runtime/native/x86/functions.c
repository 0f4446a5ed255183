// Puts functions and loops around the operations, and keeps their memory.
#include <stdlib.h>

#include "runtime/native/x86/emitter.h"

// More than any instruction of the bytecode becomes, with spills and far addresses. Pages that stay empty cost nothing.
enum { MOST_CODE_BYTES = 2048, LEAST_INSTRUCTIONS = 16 };
// A displacement reaches twice as far.
enum { NEAR = 1 << 30 };

// Scalar code makes calls, so it keeps its addresses in registers that survive them.
#define SCALAR_SPILLS RBX

const CodeCosts code_costs = {
    .unit = 30000,
    .scalar_instruction = 60,
    .vector_instruction = 200,
    .scalar_saving = 1,
    .lane_saving = 0.02,
};

bool code_is_available(uint32_t lanes) {
    return lanes == X86_AVX2 || lanes == X86_AVX512;
}

bool code_has_windows(uint32_t lanes, size_t distance) {
    return lanes == X86_AVX512 && distance < NEAR;
}

// Their running results may take a third of the registers.
uint32_t code_most_sums(uint32_t lanes) {
    return usable_registers(lanes) / 3 / registers_for_sums(lanes, 1);
}

// ---- The unit

static void move_saved_registers(CodeBuffer *code, X86Operation operation) {
    for (unsigned reg = 0; reg < SAVED_REGISTERS; reg++) {
        X86Operand slot = x86_memory(SCALAR_SPILLS, NO_REGISTER, (int32_t)(reg * sizeof(double)));
        x86_vector(code, X86_SCALAR, (X86Instruction){operation, (uint8_t)reg, .second = slot});
    }
}

// The push aligns the stack.
static void emit_saving_call(CodeBuffer *code) {
    move_saved_registers(code, X86_STORE);
    x86_push(code, SCRATCH);
    x86_call(code, SCRATCH);
    x86_pop(code, SCRATCH);
    move_saved_registers(code, X86_LOAD);
    x86_return(code);
}

CodeUnit *code_open(const CodeOptions *options) {
    size_t instructions = options->instructions + LEAST_INSTRUCTIONS;
    size_t numbers = most_numbers(instructions);
    size_t code_bytes = instructions * MOST_CODE_BYTES < NEAR ? instructions * MOST_CODE_BYTES : NEAR;

    CodeUnit *unit = calloc(1, sizeof *unit);
    if (!unit) return NULL;
    unit->memory = code_memory_open(numbers * sizeof(double) + code_bytes);
    if (!unit->memory.bytes) {
        free(unit);
        return NULL;
    }

    unit->options = *options;
    unit->pool.numbers = (double *)unit->memory.bytes;
    unit->pool.capacity = numbers;
    unit->code =
        (CodeBuffer){.next = (uint8_t *)(unit->pool.numbers + numbers), .end = unit->memory.bytes + unit->memory.size};

    unit->spill_bytes = SAVED_REGISTERS * sizeof(double);
    unit->saving_call = unit->code.next;
    emit_saving_call(&unit->code);
    return unit;
}

void code_close(CodeUnit *unit) {
    if (!unit) return;
    code_memory_close(unit->memory);
    free(unit);
}

bool code_finish(CodeUnit *unit) {
    bool incomplete = unit->out_of_memory || unit->code.overflowed || unit->pool.overflowed;
    return !incomplete && code_memory_seal(unit->memory);
}

// A function's number is its offset from the first.
uintptr_t code_function(const CodeUnit *unit, uint32_t number) {
    return (uintptr_t)unit->saving_call + number;
}

size_t code_spill_bytes(const CodeUnit *unit) {
    return unit->spill_bytes;
}

// ---- Emitters

static uint32_t next_function(const CodeUnit *unit) {
    return (uint32_t)(unit->code.next - unit->saving_call);
}

// False when memory runs out. Either way the emitter must be closed.
static bool open_emitter(X86Emitter *emitter, CodeUnit *unit, uint32_t first, uint32_t end) {
    emitter->unit = unit;
    emitter->code = &unit->code;
    emitter->first = first;
    emitter->locations = malloc((end - first + 1) * sizeof *emitter->locations);
    emitter->free_spills = malloc((end - first + 1) * sizeof *emitter->free_spills);

    if (!emitter->locations || !emitter->free_spills) unit->out_of_memory = true;
    return !unit->out_of_memory;
}

static void close_emitter(const X86Emitter *emitter) {
    free(emitter->locations);
    free(emitter->free_spills);
}

static void add_base(X86Emitter *emitter, X86Register reg, const void *address) {
    assert(emitter->base_count < COUNT_OF(emitter->bases));
    emitter->bases[emitter->base_count++] = (X86Base){reg, (uintptr_t)address};
    x86_move_number(emitter->code, reg, (uintptr_t)address);
}

// ---- Scalar code

static void emit_scalar_body(X86Emitter *emitter) {
    const Trace *trace = emitter->trace;
    begin_block(emitter, 1, usable_registers(X86_SCALAR) - trace->carried);

    for (uint32_t i = 0; i < trace->carried; i++) {
        assert(trace->ops[i].kind == NATIVE_CARRIED);
        X86Operand cell = memory_of(emitter, trace->ops[i].place, 0);
        emit(emitter, (X86Instruction){X86_LOAD, (uint8_t)(emitter->groups + i), .second = cell});
    }

    const uint8_t *top = emitter->code->next;
    for (NativeValue at = 0; at < trace->count; at++) {
        emit_op(emitter, at);
        if (trace->ops[at].kind == NATIVE_REPEAT_IF) x86_aim(x86_jump_if(emitter->code, X86_NOT_ZERO), top);
    }
}

uint32_t code_add_scalar(CodeUnit *unit, const Trace *trace, const OpUses *uses) {
    // With the return address, an odd number of pushes leaves the stack aligned for calls.
    static const X86Register saved[] = {R14, RBP, R15, SCALAR_SPILLS, SCRATCH};
    uint32_t function = next_function(unit);
    X86Emitter emitter = {.trace = trace, .uses = uses, .width = X86_SCALAR, .spills = SCALAR_SPILLS};

    if (open_emitter(&emitter, unit, 0, trace->count)) {
        for (size_t i = 0; i < COUNT_OF(saved); i++) x86_push(&unit->code, saved[i]);
        x86_move(&unit->code, SCALAR_SPILLS, RDI);
        add_base(&emitter, R14, unit->options.landmarks[0]);
        add_base(&emitter, RBP, unit->pool.numbers);
        add_base(&emitter, R15, unit->options.landmarks[1]);

        emit_scalar_body(&emitter);

        for (size_t i = COUNT_OF(saved); i--;) x86_pop(&unit->code, saved[i]);
        x86_return(&unit->code);
    }

    close_emitter(&emitter);
    return function;
}

// ---- Vector code

// How many vectors to interleave. The processor overlaps the rounds of a short body by itself; a longer one is helped
// by as many as the registers allow.
static uint32_t choose_interleaving(uint32_t registers, VectorSegment segment, uint32_t pressure) {
    enum { SHORT_BODY = 96, MOST_VECTORS = CODE_STRIP / X86_AVX512 };

    uint32_t vectors = segment.end - segment.first <= SHORT_BODY ? 2 : MOST_VECTORS;
    while (vectors > 2 && vectors * pressure > registers) vectors /= 2;
    return vectors;
}

static bool is_invariant(const X86Emitter *emitter, uintptr_t address) {
    for (uint32_t i = 0; i < emitter->invariant_count; i++)
        if (emitter->invariants[i] == address) return true;
    return false;
}

// Loads what is the same for all lanes into at most this many registers, before those of the sums.
static void load_invariants(X86Emitter *emitter, VectorSegment segment, uint32_t most) {
    for (NativeValue at = segment.first; at < segment.end && emitter->invariant_count < most; at++) {
        const NativeOp *op = &emitter->trace->ops[at];
        if (!native_is_leaf(op) || emitter->uses[at].first_use == NONE) continue;

        NativePlace place = place_of_leaf(&emitter->unit->pool, op);
        if (place.kind == PLACE_UNIFORM && !is_invariant(emitter, place.address))
            emitter->invariants[emitter->invariant_count++] = place.address;
    }

    emitter->first_invariant = emitter->first_running - emitter->invariant_count;
    for (uint32_t i = 0; i < emitter->invariant_count; i++) {
        X86Operand number = memory_of(emitter, (NativePlace){PLACE_UNIFORM, emitter->invariants[i]}, 0);
        emit(emitter, (X86Instruction){X86_BROADCAST, (uint8_t)(emitter->first_invariant + i), .second = number});
    }
}

// The segment's operations, for this many lanes.
static void emit_block(X86Emitter *emitter, VectorSegment segment, uint32_t lanes) {
    uint32_t vectors = (lanes + emitter->width - 1) / emitter->width;
    begin_block(emitter, vectors, emitter->first_invariant / vectors);
    emitter->last_lanes = lanes - (vectors - 1) * emitter->width;

    for (NativeValue at = segment.first; at < segment.end; at++) emit_op(emitter, at);
}

static void advance(CodeBuffer *code, X86Register reg, intptr_t bytes) {
    if (bytes) x86_address(code, reg, x86_memory(reg, NO_REGISTER, (int32_t)bytes));
}

// A loop that takes this many vectors at a time, for as long as so many are left.
static void emit_loop(X86Emitter *emitter, VectorSegment segment, uint32_t vectors) {
    CodeBuffer *code = emitter->code;
    intptr_t stride = (intptr_t)(vectors * vector_bytes(emitter));

    advance(code, END_LANE, -stride);
    x86_compare(code, LANE, END_LANE);
    uint8_t *skip = x86_jump_if(code, X86_ABOVE);

    const uint8_t *top = code->next;
    emit_block(emitter, segment, vectors * emitter->width);

    advance(code, LANE, stride);
    advance(code, TEMPORARIES, stride);
    advance(code, GATHERED, emitter->trace->gathered_bytes ? stride : 0);
    advance(code, WINDOWS, (intptr_t)vectors * segment.windows->record_size);
    x86_compare(code, LANE, END_LANE);
    x86_aim(x86_jump_if(code, X86_NOT_ABOVE), top);

    x86_aim(skip, code->next);
    advance(code, END_LANE, stride);
}

// The lanes that the loop leaves, if it leaves any.
static void emit_rest(X86Emitter *emitter, VectorSegment segment, uint32_t lanes) {
    x86_compare(emitter->code, LANE, END_LANE);
    uint8_t *skip = x86_jump_if(emitter->code, X86_NOT_BELOW);

    emit_block(emitter, segment, lanes);
    x86_aim(skip, emitter->code->next);
}

static void emit_vector_body(X86Emitter *emitter, VectorSegment segment) {
    // Beside the results, a group or two keep what has been loaded.
    enum { GROUPS_FOR_LOADS = 2 };
    open_sums(emitter);

    uint32_t registers = emitter->first_running;
    uint32_t pressure = register_pressure(emitter->trace, emitter->uses, segment.first, segment.end);
    uint32_t vectors = choose_interleaving(registers, segment, pressure);
    uint32_t stride = vectors * emitter->width;
    bool loops = segment.lanes >= stride;

    uint32_t needed = vectors * (pressure + GROUPS_FOR_LOADS);
    load_invariants(emitter, segment, loops && needed < registers ? registers - needed : 0);

    if (loops) emit_loop(emitter, segment, vectors);
    if (segment.lanes % stride) emit_rest(emitter, segment, (uint32_t)(segment.lanes % stride));
    close_sums(emitter);
}

uint32_t code_add_vector(CodeUnit *unit, const Trace *trace, const OpUses *uses, VectorSegment segment) {
    uint32_t function = next_function(unit);
    X86Emitter emitter = {.trace = trace,
                          .uses = uses,
                          .windows = segment.windows,
                          .sum_count = segment.sums,
                          .width = unit->options.lanes,
                          .spills = R8};

    if (open_emitter(&emitter, unit, segment.first, segment.end)) {
        add_base(&emitter, R10, unit->options.landmarks[0]);
        add_base(&emitter, R11, unit->pool.numbers);
        x86_address(&unit->code, LANE, x86_memory(R10, LANE, 0));
        x86_address(&unit->code, END_LANE, x86_memory(R10, END_LANE, 0));

        emit_vector_body(&emitter, segment);

        x86_clear_upper_halves(&unit->code);
        x86_return(&unit->code);
    }

    close_emitter(&emitter);
    return function;
}
