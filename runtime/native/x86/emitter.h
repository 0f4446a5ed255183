// What the files of the x86-64 back end share. One pass allocates registers and emits code.
//
// Vector code interleaves several vectors of lanes, so that a long chain of operations does not wait on itself. A value
// then has a group of registers, one for each vector.
#ifndef HECTOR_X86_EMITTER_H
#define HECTOR_X86_EMITTER_H

#include "runtime/native/code.h"
#include "runtime/native/numbers.h"
#include "runtime/native/x86/encoding.h"
#include "runtime/platform/executable.h"

struct X86Unit {
    CodeOptions options;
    CodeMemory memory; // the numbers, and then the code
    CodeBuffer code;
    bool out_of_memory;
    size_t spill_bytes; // the most that any function needs

    NumberPool pool;
    const uint8_t *saving_call; // calls RAX, and keeps all the vector registers
};

// A general register that holds an address, near which memory is reached with a short instruction.
typedef struct {
    X86Register reg;
    uintptr_t address;
} X86Base;

// Vector code is a leaf, and leaves its arguments where the System V convention puts them.
#define LANE RDI // the first base, plus the offset of the first lane at hand
#define END_LANE RSI
#define TEMPORARIES RDX
#define GATHERED RCX
#define WINDOWS R9
#define SCRATCH RAX

// The last vector registers take operands that must be in one and are not. A blend may have three.
enum { SCRATCH_VECTORS = 3, MAX_REGISTERS = 32 - SCRATCH_VECTORS, NOT_IN_REGISTERS = -1 };
// The first spill slots are where `saving_call` keeps the registers.
enum { SAVED_REGISTERS = 16 - SCRATCH_VECTORS };
// With AVX-512 a comparison writes a mask register: each interleaved vector has its own, while they last. The last
// register is for loads and stores that leave lanes out.
enum { COMPARISON_MASKS = 6, LANE_MASK = 7 };

// Where a value is. It may be both in registers and in memory.
typedef struct {
    int8_t group;  // or NOT_IN_REGISTERS
    bool in_place; // `place` has it
    bool in_masks; // it is in the mask registers, for the blend that follows
    uint32_t next_use;
    NativePlace place;
} ValueLocation;

typedef struct {
    CodeUnit *unit;
    CodeBuffer *code;
    const Trace *trace;
    const OpUses *uses;
    const WindowTable *windows;

    X86Width width;
    X86Base bases[3];
    uint32_t base_count;
    X86Register spills;

    uint32_t first;           // the first operation of those at hand
    ValueLocation *locations; // from that one on

    // The straight line of code at hand
    uint32_t vectors;                     // that are interleaved
    uint32_t last_lanes;                  // of the last of them, which are all that it may store
    uint32_t groups;                      // that can be allocated. Those of the carried values follow.
    NativeValue occupants[MAX_REGISTERS]; // of each group, or NONE

    // The addresses of what is the same for all lanes, and stays in a register, from `first_invariant` on.
    uintptr_t invariants[MAX_REGISTERS];
    uint32_t invariant_count, first_invariant;

    uint32_t sum_count, first_running; // the sums' running results have the last registers

    uint32_t *free_spills; // their offsets
    uint32_t free_spill_count;
    size_t spill_bytes;
} X86Emitter;

static inline uint32_t usable_registers(X86Width width) {
    return (width == X86_AVX512 ? 32 : 16) - SCRATCH_VECTORS;
}

static inline uint8_t scratch_vector(const X86Emitter *emitter, uint32_t nth) {
    assert(nth < SCRATCH_VECTORS);
    return (uint8_t)(usable_registers(emitter->width) + nth);
}

static inline uint8_t register_in_group(const X86Emitter *emitter, int group, uint32_t vector) {
    return (uint8_t)((uint32_t)group * emitter->vectors + vector);
}

static inline size_t vector_bytes(const X86Emitter *emitter) {
    return emitter->width * sizeof(double);
}

static inline ValueLocation *location_of(const X86Emitter *emitter, NativeValue value) {
    assert(value >= emitter->first);
    return &emitter->locations[value - emitter->first];
}

static inline void emit(const X86Emitter *emitter, X86Instruction instruction) {
    x86_vector(emitter->code, emitter->width, instruction);
}

// ---- operands.c

// The memory of one of the interleaved vectors. It must be used before the next is asked for.
X86Operand memory_of(const X86Emitter *emitter, NativePlace place, uint32_t vector);
// Whether reading it takes no load.
bool is_in_register(const X86Emitter *emitter, NativeValue value);
// Puts one vector of a value in this register.
void move_value(const X86Emitter *emitter, uint8_t target, NativeValue value, uint32_t vector);
// The register that has one vector of the operation's nth operand, which may first be loaded into a scratch one.
uint8_t in_register(const X86Emitter *emitter, const NativeOp *op, uint32_t nth, uint32_t vector);
// The same for an instruction's last operand, which may stay in memory.
X86Operand in_register_or_memory(const X86Emitter *emitter, const NativeOp *op, uint32_t nth, uint32_t vector);

// Loads the mask of the last vector's lanes. Returns its register, which with AVX-512 is a mask register.
uint8_t load_mask_of_last_lanes(const X86Emitter *emitter);

// ---- running_sums.c

uint32_t registers_for_sums(X86Width width, uint32_t sums);
// These go before and after all the lanes.
void open_sums(X86Emitter *emitter);
void close_sums(const X86Emitter *emitter);
void emit_sum(const X86Emitter *emitter, const NativeOp *op);

// ---- allocation.c

// Starts a straight line of code, with nothing in the groups.
void begin_block(X86Emitter *emitter, uint32_t vectors, uint32_t groups);
// Says that a value is in a group now.
void occupy(X86Emitter *emitter, int group, NativeValue value);
// Notes the operands' next uses, and loads those that are worth keeping.
void take_operands(X86Emitter *emitter, NativeValue at);
// Returns a group for a result. That of an operand which has no later use will do, since each vector's instruction
// reads its operands before it writes.
int choose_group(X86Emitter *emitter);
// Frees what the operands have, if this was their last use.
void release_operands(X86Emitter *emitter, const NativeOp *op);
// Before a call: puts in memory what is used after it. And then, gives up all the registers.
void save_live_values(X86Emitter *emitter);
void forget_registers(X86Emitter *emitter);

// ---- operations.c

// Emits any operation but NATIVE_REPEAT_IF, for which it only sets the flags: not zero to repeat.
void emit_op(X86Emitter *emitter, NativeValue at);

#endif
