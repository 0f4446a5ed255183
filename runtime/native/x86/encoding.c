// The formats are those of volume 2, chapter 2 of Intel's Software Developer's Manual.
#include "runtime/native/x86/encoding.h"

#include <string.h>

#include "runtime/base/arena.h"

enum { LONGEST_INSTRUCTION = 15 };

// Makes sure that the next instruction fits. If it does not, it overwrites the one before.
static void begin(CodeBuffer *code) {
    if (code->end - code->next >= LONGEST_INSTRUCTION) return;
    code->overflowed = true;
    code->next = code->end - LONGEST_INSTRUCTION;
}

static void put(CodeBuffer *code, unsigned byte) {
    *code->next++ = (uint8_t)byte;
}

static void put_bytes(CodeBuffer *code, const void *bytes, size_t size) {
    memcpy(code->next, bytes, size);
    code->next += size;
}

static unsigned bit(unsigned number, unsigned which) {
    return number >> which & 1;
}

static unsigned index_extension(X86Operand operand) {
    return operand.index == NO_REGISTER ? 0 : bit(operand.index, 3);
}

// The ModRM byte, and whatever address follows it. A short displacement counts in units of `scale` bytes.
static void put_operands(CodeBuffer *code, unsigned reg, X86Operand operand, int32_t scale) {
    enum { SHORT_DISPLACEMENT = 0x40, LONG_DISPLACEMENT = 0x80, IS_REGISTER = 0xC0, HAS_INDEX = 4 };
    unsigned fields = (reg & 7) << 3;
    if (!operand.in_memory) {
        put(code, IS_REGISTER | fields | (operand.base & 7));
        return;
    }

    int32_t units = operand.displacement / scale;
    bool is_short = operand.displacement % scale == 0 && units == (int8_t)units;
    fields |= is_short ? SHORT_DISPLACEMENT : LONG_DISPLACEMENT;

    // These would mean something else in their places.
    assert((operand.base & 7) != HAS_INDEX && operand.index != RSP);
    if (operand.index == NO_REGISTER) {
        put(code, fields | (operand.base & 7));
    } else {
        put(code, fields | HAS_INDEX);
        put(code, (operand.index & 7) << 3 | (operand.base & 7));
    }

    if (is_short) {
        put(code, (uint8_t)units);
    } else {
        put_bytes(code, &operand.displacement, sizeof operand.displacement);
    }
}

// ---- Vector instructions

enum { PREFIX_66 = 1, PREFIX_F3 = 2, PREFIX_F2 = 3 };
enum { MAP_0F = 1, MAP_0F38 = 2, MAP_0F3A = 3 };

typedef struct {
    uint8_t prefix, map, opcode;
} X86Opcode;

static X86Opcode opcode_of(X86Operation operation, X86Width width) {
    uint8_t doubles = width == X86_SCALAR ? PREFIX_F2 : PREFIX_66;

    switch (operation) {
    case X86_LOAD: return (X86Opcode){doubles, MAP_0F, 0x10};
    case X86_STORE: return (X86Opcode){doubles, MAP_0F, 0x11};
    case X86_BROADCAST: return (X86Opcode){PREFIX_66, MAP_0F38, 0x19};
    case X86_ADD: return (X86Opcode){doubles, MAP_0F, 0x58};
    case X86_SUBTRACT: return (X86Opcode){doubles, MAP_0F, 0x5C};
    case X86_MULTIPLY: return (X86Opcode){doubles, MAP_0F, 0x59};
    case X86_DIVIDE: return (X86Opcode){doubles, MAP_0F, 0x5E};
    case X86_MINIMUM: return (X86Opcode){doubles, MAP_0F, 0x5D};
    case X86_MAXIMUM: return (X86Opcode){doubles, MAP_0F, 0x5F};
    case X86_COMPARE: return (X86Opcode){doubles, MAP_0F, 0xC2};
    case X86_AND: return (X86Opcode){PREFIX_66, MAP_0F, 0x54};
    case X86_OR: return (X86Opcode){PREFIX_66, MAP_0F, 0x56};
    case X86_XOR: return (X86Opcode){PREFIX_66, MAP_0F, 0x57};
    case X86_MOVE: return (X86Opcode){PREFIX_66, MAP_0F, 0x28};
    case X86_SQUARE_ROOT: return (X86Opcode){doubles, MAP_0F, 0x51};
    case X86_ROUND: return (X86Opcode){PREFIX_66, MAP_0F3A, width == X86_SCALAR ? 0x0B : 0x09};
    case X86_WIDEN_BYTES: return (X86Opcode){PREFIX_66, MAP_0F38, 0x32};
    case X86_PERMUTE: return (X86Opcode){PREFIX_66, MAP_0F38, 0x16};
    case X86_SIGNS: return (X86Opcode){PREFIX_66, MAP_0F, 0x50};
    case X86_MASK_TO_VECTOR: return (X86Opcode){PREFIX_F3, MAP_0F38, 0x38};
    case X86_VECTOR_TO_MASK: return (X86Opcode){PREFIX_F3, MAP_0F38, 0x39};
    case X86_STORE_MASKED:
        if (width == X86_AVX512) return (X86Opcode){PREFIX_66, MAP_0F, 0x11};
        return (X86Opcode){PREFIX_66, MAP_0F38, 0x2F};
    case X86_BLEND:
        if (width == X86_AVX512) return (X86Opcode){PREFIX_66, MAP_0F38, 0x65};
        return (X86Opcode){PREFIX_66, MAP_0F3A, 0x4B};
    }
    UNREACHABLE();
}

// In both prefixes, the registers' upper bits and the first source are stored inverted.
static void put_vex(CodeBuffer *code, X86Width width, X86Opcode opcode, const X86Instruction *instruction) {
    unsigned r = bit(instruction->target, 3);
    unsigned x = index_extension(instruction->second);
    unsigned b = bit(instruction->second.base, 3);
    unsigned tail = (~instruction->first & 15) << 3 | (width == X86_AVX2 ? 4 : 0) | opcode.prefix;

    if (!x && !b && opcode.map == MAP_0F) {
        put(code, 0xC5);
        put(code, (r ^ 1) << 7 | tail);
    } else {
        put(code, 0xC4);
        put(code, ((r << 2 | x << 1 | b) ^ 7) << 5 | opcode.map);
        put(code, tail);
    }
}

static void put_evex(CodeBuffer *code, X86Opcode opcode, const X86Instruction *instruction) {
    enum { OF_DOUBLES = 0x80, ALWAYS_SET = 0x04, OF_512_BITS = 0x40, BROADCASTS = 0x10, ZEROES = 0x80 };
    X86Operand second = instruction->second;
    unsigned x = second.in_memory ? index_extension(second) : bit(second.base, 4);
    unsigned extensions =
        bit(instruction->target, 3) << 3 | x << 2 | bit(second.base, 3) << 1 | bit(instruction->target, 4);
    unsigned mask = instruction->mask;
    bool keeps_other_lanes = instruction->operation == X86_BLEND || instruction->operation == X86_STORE_MASKED;
    if (mask && !keeps_other_lanes) mask |= ZEROES;

    put(code, 0x62);
    put(code, (extensions ^ 15) << 4 | opcode.map);
    put(code, OF_DOUBLES | (~instruction->first & 15) << 3 | ALWAYS_SET | opcode.prefix);
    put(code, OF_512_BITS | (second.broadcast ? BROADCASTS : 0) | (bit(instruction->first, 4) ^ 1) << 3 | mask);
}

void x86_vector(CodeBuffer *code, X86Width width, X86Instruction instruction) {
    X86Opcode opcode = opcode_of(instruction.operation, width);
    int32_t scale = 1;
    begin(code);

    if (width == X86_AVX512) {
        X86Operation operation = instruction.operation;
        bool reads_one = instruction.second.broadcast || operation == X86_BROADCAST || operation == X86_WIDEN_BYTES;
        scale = (int32_t)sizeof(double) * (reads_one ? 1 : X86_AVX512);
        put_evex(code, opcode, &instruction);
    } else {
        put_vex(code, width, opcode, &instruction);
    }

    put(code, opcode.opcode);
    put_operands(code, instruction.target, instruction.second, scale);
    if (instruction.operation == X86_COMPARE || instruction.operation == X86_ROUND) put(code, instruction.immediate);
    if (instruction.operation == X86_BLEND && width != X86_AVX512) put(code, instruction.mask << 4);
}

void x86_load_mask(CodeBuffer *code, uint8_t mask, X86Operand byte) {
    X86Opcode opcode = {PREFIX_66, MAP_0F, 0x90};
    begin(code);

    put_vex(code, X86_SCALAR, opcode, &(X86Instruction){.target = mask, .second = byte});
    put(code, opcode.opcode);
    put_operands(code, mask, byte, 1);
}

// ---- General registers

enum { REX_WIDE = 0x48 };

static void put_general(CodeBuffer *code, unsigned rex, unsigned opcode, X86Register reg, X86Operand operand) {
    begin(code);
    put(code, rex | bit(reg, 3) << 2 | index_extension(operand) << 1 | bit(operand.base, 3));
    put(code, opcode);
    put_operands(code, reg, operand, 1);
}

static X86Operand general_register(X86Register reg) {
    return (X86Operand){.base = reg, .index = NO_REGISTER};
}

void x86_move(CodeBuffer *code, X86Register to, X86Register from) {
    put_general(code, REX_WIDE, 0x8B, to, general_register(from));
}

void x86_load_signed_word(CodeBuffer *code, X86Register to, X86Operand from) {
    put_general(code, REX_WIDE, 0x63, to, from);
}

void x86_address(CodeBuffer *code, X86Register to, X86Operand address) {
    put_general(code, REX_WIDE, 0x8D, to, address);
}

// An instruction whose opcode holds its register.
static void put_short(CodeBuffer *code, unsigned opcode, X86Register reg) {
    begin(code);
    if (bit(reg, 3)) put(code, 0x41);
    put(code, opcode + (reg & 7));
}

void x86_move_number(CodeBuffer *code, X86Register to, uint64_t number) {
    if (number <= UINT32_MAX) {
        put_short(code, 0xB8, to);
        put_bytes(code, &(uint32_t){(uint32_t)number}, sizeof(uint32_t));
        return;
    }

    begin(code);
    put(code, REX_WIDE | bit(to, 3));
    put(code, 0xB8 + (to & 7));
    put_bytes(code, &number, sizeof number);
}

void x86_push(CodeBuffer *code, X86Register from) {
    put_short(code, 0x50, from);
}

void x86_pop(CodeBuffer *code, X86Register to) {
    put_short(code, 0x58, to);
}

void x86_call(CodeBuffer *code, X86Register function) {
    enum { CALL_INDIRECT = 2 }; // in the place of a register
    put_general(code, REX_WIDE, 0xFF, (X86Register)CALL_INDIRECT, general_register(function));
}

void x86_return(CodeBuffer *code) {
    begin(code);
    put(code, 0xC3);
}

void x86_clear_upper_halves(CodeBuffer *code) {
    begin(code);
    put_bytes(code, (const uint8_t[]){0xC5, 0xF8, 0x77}, 3);
}

void x86_compare(CodeBuffer *code, X86Register a, X86Register b) {
    put_general(code, REX_WIDE, 0x3B, a, general_register(b));
}

void x86_test_last_bit(CodeBuffer *code) {
    begin(code);
    put_bytes(code, (const uint8_t[]){0xA8, 1}, 2);
}

// A jump is known by its end, from which its distance counts.
void x86_aim(uint8_t *jump, const uint8_t *target) {
    int32_t distance = (int32_t)(target - jump);
    memcpy(jump - sizeof distance, &distance, sizeof distance);
}

uint8_t *x86_jump_if(CodeBuffer *code, X86Condition condition) {
    begin(code);
    put_bytes(code, (const uint8_t[]){0x0F, 0x80 | condition, 0, 0, 0, 0}, 6);
    return code->next;
}

void x86_call_near(CodeBuffer *code, const uint8_t *target) {
    begin(code);
    put_bytes(code, (const uint8_t[]){0xE8, 0, 0, 0, 0}, 5);
    x86_aim(code->next, target);
}
