// Common subexpression elimination, by local value numbering. No body loads an array after storing it, so loads are
// numbered like any other instruction.
#include <assert.h>
#include <string.h>

#include "compiler/ir/builder.h"
#include "compiler/passes/passes.h"
#include "runtime/base/map.h"

// The table remembers only the last instruction with each hash, and stays small enough for the cache. A flat model's
// body may have millions of instructions, and keeping a value for that long would cost more than it saves.
enum { VALUE_TABLE_SIZE = 1 << 12 };

// The parts of an instruction that say what it works out, with no padding or unused operands.
typedef struct {
    uint32_t operation, id;
    uint32_t operands[MAX_OP_ARGUMENTS];
} ValueKey;

typedef struct {
    ValueKey key;
    uint32_t body; // the entry is empty unless this is the number of the body at hand
    IrValue value;
} ValueEntry;

typedef struct {
    ValueEntry *entries;
    uint32_t body;
} ValueTable;

static ValueKey key_of(const IrInstruction *instruction) {
    ValueKey key = {ir_operation(instruction), instruction->id, {0}};

    if (instruction->opcode == IR_NUMBER) {
        memcpy(key.operands, &instruction->number, sizeof instruction->number);
    } else if (instruction->opcode == IR_DOT) {
        key.operands[0] = instruction->access.map;
        key.operands[1] = instruction->weights;
        key.operands[2] = instruction->weight_map;
    } else if (ir_has_access(instruction)) {
        memcpy(key.operands, &instruction->access, sizeof instruction->access);
    } else {
        for (uint32_t i = 0; i < instruction->count; i++) key.operands[i] = instruction->operands[i];
    }
    return key;
}

static uint64_t hash_of(const ValueKey *key) {
    uint64_t words[sizeof *key / sizeof(uint64_t)];
    memcpy(words, key, sizeof words);
    return hash_mix(hash_mix(words[0], words[1]), words[2] + 3 * words[3]);
}

static IrValue number_value(void *context, IrBuilder *builder, IrInstruction instruction) {
    ValueTable *table = context;
    if (ir_has_effect(&instruction) || instruction.opcode == IR_DELAY) return ir_emit(builder, instruction);

    ValueKey key = key_of(&instruction);
    ValueEntry *entry = &table->entries[hash_of(&key) % VALUE_TABLE_SIZE];
    if (entry->body == table->body && !memcmp(&entry->key, &key, sizeof key)) return entry->value;

    *entry = (ValueEntry){key, table->body, ir_emit(builder, instruction)};
    return entry->value;
}

void pass_cse(IrModule *module) {
    assert(module->form == IR_FUSED);
    Arena scratch = arena_scratch(module->arena);
    ValueTable table = {NEW_ARRAY(&scratch, ValueEntry, VALUE_TABLE_SIZE), 0};

    for (int entry = 0; entry < ENTRY_POINTS; entry++)
        VEC_EACH (loop, &module->entries[entry])
            VEC_EACH (body, &loop->bodies) {
                table.body++;
                ir_rewrite(module, &body->block, number_value, &table);
            }

    arena_free(&scratch);
}
