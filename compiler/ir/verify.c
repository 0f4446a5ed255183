#include "compiler/ir/verify.h"

#include "compiler/ir/dependences.h"
#include "compiler/ir/print.h"

// Each check returns NULL, or what is wrong.
typedef const char *IrProblem;

#define REQUIRE_THAT(condition, problem)    \
    do {                                    \
        if (!(condition)) return (problem); \
    } while (0)

#define PASS_ON(check)                 \
    do {                               \
        IrProblem problem_ = (check);  \
        if (problem_) return problem_; \
    } while (0)

// ---- Instructions

static bool has_right_count(const IrInstruction *instruction) {
#define X(name, count, value) [OP_##name] = (count),
    static const uint8_t arities[] = {FUNCTION_OPS(X) MATHS_OPS(X)};
#undef X
    uint32_t count = instruction->count;

    switch ((IrOpcode)instruction->opcode) {
    case IR_NUMBER:
    case IR_CLOCK:
    case IR_ROW:
    case IR_MASK:
    case IR_LOAD:
    case IR_REDUCE:
    case IR_DOT:
    case IR_COUNT: return count == 0;

    case IR_GATHER:
    case IR_STORE: return count == 1;
    case IR_BINARY: return count == 2 && instruction->op < MACHINE_OP_COUNT;
    case IR_MATRIX:
    case IR_DELAY: return count == 2;
    case IR_SELECT: return count == 3;

    case IR_APPLY:
        return instruction->op >= MACHINE_OP_COUNT && instruction->op < COUNT_OF(arities) &&
               count == arities[instruction->op];
    case IR_LOOKUP: return count == 2 || count == 4;
    case IR_EVALUATE: return count <= 1;
    case IR_DRAW:
    case IR_ASSERT: return count >= 1 && count <= MAX_OP_ARGUMENTS;
    }
    return false;
}

static IrProblem verify_strided(const IrModule *module, uint32_t space, Rows rows, const IrInstruction *load) {
    uint32_t read_space = ir_array(module, load->id)->space;
    if (!rows.count || ir_loads_own_row(module, space, load)) return NULL;

    int64_t size = module->spaces.items[read_space].rows;
    int64_t first = load->access.offset + (int64_t)load->access.stride * rows_at(rows, 0);
    int64_t last = load->access.offset + (int64_t)load->access.stride * rows_at(rows, rows.count - 1);
    REQUIRE_THAT(first >= 0 && first < size && last >= 0 && last < size, "a load is out of bounds");
    return NULL;
}

static IrProblem verify_access(const IrModule *module, uint32_t space, Rows rows, const IrInstruction *instruction) {
    bool is_load = instruction->opcode == IR_LOAD;
    if (instruction->access.map == NONE) {
        REQUIRE_THAT(is_load, "a reduction has no map");
        return verify_strided(module, space, rows, instruction);
    }

    REQUIRE_THAT(instruction->access.map < module->maps.count, "there is no such map");
    const IrMap *map = &module->maps.items[instruction->access.map];
    REQUIRE_THAT(map->links.starts || map->links.targets, "a map has no links");
    REQUIRE_THAT(map->from == space || (!is_load && map->from == IR_GLOBALS), "a map leads from another space");
    REQUIRE_THAT(map->single || !is_load, "a load goes through a map to many");
    REQUIRE_THAT(!map->length == (instruction->opcode != IR_DOT),
                 "only and all dot products go through maps to ranges");
    if (instruction->opcode != IR_COUNT)
        REQUIRE_THAT(map->to == ir_array(module, instruction->id)->space, "a map leads to another space");
    return NULL;
}

static IrProblem verify_fields(const IrModule *module, uint32_t space, const IrInstruction *instruction) {
    uint32_t id = instruction->id;
    IrOpcode opcode = instruction->opcode;

    if (ir_reads_array(instruction) || opcode == IR_DELAY || opcode == IR_STORE) {
        REQUIRE_THAT(id < module->arrays.count, "there is no such array");
        REQUIRE_THAT(ir_array(module, id)->timing != IR_UPDATE, "an update is named in place of its state");
    }
    if (opcode == IR_DELAY || opcode == IR_STORE)
        REQUIRE_THAT(ir_array(module, id)->space == space, "an array of another space is written");
    if (opcode == IR_DELAY) REQUIRE_THAT(ir_array(module, id)->delay != NONE, "a delay's latch has no queue");
    if (ir_has_term(instruction)) REQUIRE_THAT(id < module->terms.count, "there is no such term");
    if (opcode == IR_MASK) REQUIRE_THAT(id < module->masks.count, "there is no such mask");
    return NULL;
}

static IrProblem verify_weights(const IrModule *module, uint32_t space, Rows rows, const IrInstruction *dot) {
    IrInstruction commuted = ir_commuted_dot(dot);
    PASS_ON(verify_fields(module, space, &commuted));
    PASS_ON(verify_access(module, space, rows, &commuted));

    const IrMap *maps = module->maps.items;
    REQUIRE_THAT(maps[dot->access.map].length == maps[dot->weight_map].length,
                 "a dot product's ranges differ in length");
    return NULL;
}

static IrProblem verify_block(const IrModule *module, uint32_t space, Rows rows, const IrBlock *block) {
    REQUIRE_THAT(!rows.count || rows_at(rows, rows.count - 1) < module->spaces.items[space].rows,
                 "a row is outside its space");

    for (IrValue value = 0; value < block->count; value++) {
        const IrInstruction *instruction = &block->items[value];
        REQUIRE_THAT(has_right_count(instruction), "an instruction has the wrong number of operands");

        for (uint32_t i = 0; i < instruction->count; i++) {
            REQUIRE_THAT(instruction->operands[i] < value, "a value is used before it is defined");
            REQUIRE_THAT(!ir_has_effect(&block->items[instruction->operands[i]]), "an effect is used as a value");
        }

        PASS_ON(verify_fields(module, space, instruction));
        if (ir_has_access(instruction)) PASS_ON(verify_access(module, space, rows, instruction));
        if (instruction->opcode == IR_DOT) PASS_ON(verify_weights(module, space, rows, instruction));
    }
    return NULL;
}

// ---- Equations

static IrProblem verify_timing(const IrArray *reader, const IrArray *read) {
    REQUIRE_THAT(reader->timing != IR_CONSTANT || !ir_varies(read), "a constant reads what varies");
    REQUIRE_THAT(!reader->run_invariant || read->run_invariant, "a run-invariant array differs by run");
    return NULL;
}

static IrProblem verify_equation(const IrModule *module, const IrArray *array, const IrEquation *equation) {
    const IrBlock *body = &equation->body;
    REQUIRE_THAT(equation->rows.count, "an equation has no rows");
    REQUIRE_THAT(body->result < body->count, "an equation has no result");
    PASS_ON(verify_block(module, array->space, equation->rows, body));

    for (uint32_t i = 0; i < equation->rows.count; i++)
        REQUIRE_THAT(ir_equation_at(array, rows_at(equation->rows, i)) == equation, "a row is assigned twice");

    VEC_EACH (instruction, body) {
        REQUIRE_THAT(instruction->opcode != IR_STORE, "an equation stores");
        REQUIRE_THAT(!array->run_invariant || !ir_differs_by_run(module, instruction),
                     "a run-invariant array differs by run");

        if (ir_reads_array(instruction)) PASS_ON(verify_timing(array, ir_array(module, instruction->id)));
        if (instruction->opcode == IR_DOT) PASS_ON(verify_timing(array, ir_array(module, instruction->weights)));
    }
    return NULL;
}

static IrProblem verify_array(const IrModule *module, uint32_t id) {
    const IrArray *array = ir_array(module, id);
    REQUIRE_THAT(array->space < module->spaces.count, "there is no such space");
    REQUIRE_THAT(array->timing != IR_GIVEN || !array->equation_count, "a given array has an equation");
    REQUIRE_THAT(array->equation_of || array->equation_count <= 1, "several equations have no index");

    if (array->timing == IR_UPDATE) {
        REQUIRE_THAT(array->change != NONE, "an update has no state");
        const IrArray *state = ir_array(module, array->change);
        REQUIRE_THAT(ir_is_state(state) && state->space == array->space, "an update is of no state of its space");
    }
    if (array->pack != NONE) {
        const IrArray *pack = ir_array(module, array->pack);
        REQUIRE_THAT(pack->views && pack->views[array->pack_row] == id, "a view is not its pack's");
    }

    for (uint32_t i = 0; i < array->equation_count; i++) PASS_ON(verify_equation(module, array, &array->equations[i]));
    return NULL;
}

// ---- Loops

typedef struct {
    const IrModule *module;
    Arena scratch;
    EntryPoint entry;
    uint32_t loop;         // the one at hand, from 1
    uint32_t *assigned_in; // for each array: the loop of this entry point that assigns it, or 0
    uint32_t *updated_in;  // and for each state, the one that updates it
    bool *done;            // for each array: the loop at hand has passed it
} EntryVerifier;

// A read must come after the array's assignment, and before its update.
static IrProblem verify_read(const EntryVerifier *verifier, const IrLoop *loop, uint32_t edge) {
    uint32_t id = EDGE_TARGET(edge);
    const IrArray *array = ir_array(verifier->module, id);
    if (array->pack != NONE && ir_entry_uses_packs(verifier->entry))
        return verify_read(verifier, loop, array->pack | EDGE_CROSS);

    uint32_t assigned = verifier->assigned_in[id];
    bool passed_on = assigned == verifier->loop && !loop->recurrent;
    REQUIRE_THAT(assigned <= verifier->loop, "an array is read in a loop before its own");
    if (passed_on) REQUIRE_THAT(verifier->done[id] && !(edge & EDGE_CROSS), "an array is read before it is done");
    if (!passed_on) REQUIRE_THAT(array->stored, "an array that is not in memory is read from there");

    uint32_t updated = verifier->updated_in[id];
    bool overwritten = updated == verifier->loop && (verifier->done[id] || edge & EDGE_CROSS);
    REQUIRE_THAT(!updated || (updated >= verifier->loop && !overwritten), "a state is read after its update");
    return NULL;
}

static IrProblem verify_members(EntryVerifier *verifier, const IrLoop *loop) {
    const IrModule *module = verifier->module;
    Ids reads = {0};

    REQUIRE_THAT(loop->members.count, "a loop is empty");
    VEC_EACH (member, &loop->members) {
        const IrArray *array = ir_array(module, member->array);
        REQUIRE_THAT(loop->recurrent || array->space == ir_loop_space(module, loop), "a loop has several spaces");
        REQUIRE_THAT(array->run_invariant == ir_loop_is_run_invariant(module, loop), "a loop is partly run-invariant");

        reads.count = 0;
        ir_list_array_reads(&verifier->scratch, module, array, &reads);
        VEC_EACH (read, &reads) PASS_ON(verify_read(verifier, loop, *read));

        verifier->done[array->timing == IR_UPDATE ? array->change : member->array] = true;
    }
    return NULL;
}

// `stored_by` has, for each array, the last block that was seen to store it.
static IrProblem verify_memory(const IrModule *module, const IrBlock *block, const IrBlock **stored_by) {
    VEC_EACH (instruction, block) {
        if (instruction->opcode != IR_LOAD && instruction->opcode != IR_STORE) continue;

        const IrArray *array = ir_array(module, instruction->id);
        bool in_memory = array->stored || (array->pack != NONE && ir_array(module, array->pack)->stored);
        REQUIRE_THAT(in_memory, "an array that is not in memory is loaded or stored");
        REQUIRE_THAT(stored_by[instruction->id] != block, "a body loads or stores an array after storing it");
        if (instruction->opcode == IR_STORE) stored_by[instruction->id] = block;
    }
    return NULL;
}

static IrProblem verify_bodies(const IrModule *module, const IrLoop *loop, const IrBlock **stored_by) {
    VEC_EACH (body, &loop->bodies) {
        REQUIRE_THAT(body->block.result == NONE, "the body of a loop has a result");
        PASS_ON(verify_block(module, body->space, (Rows){0}, &body->block));
        PASS_ON(verify_memory(module, &body->block, stored_by));
    }

    VEC_EACH (range, &loop->ranges) {
        REQUIRE_THAT(range->body < loop->bodies.count && range->rows.count, "a range has no body or no rows");
        const IrBody *body = &loop->bodies.items[range->body];
        PASS_ON(verify_block(module, body->space, range->rows, &body->block));
    }
    return NULL;
}

static IrProblem note_assignments(EntryVerifier *verifier, const IrLoops *loops) {
    for (uint32_t i = 0; i < loops->count; i++)
        VEC_EACH (member, &loops->items[i].members) {
            const IrArray *array = ir_array(verifier->module, member->array);
            bool updates = array->timing == IR_UPDATE;
            uint32_t *loop = updates ? &verifier->updated_in[array->change] : &verifier->assigned_in[member->array];

            REQUIRE_THAT(!*loop, "an entry point assigns an array twice");
            *loop = i + 1;
        }
    return NULL;
}

static IrProblem verify_loops(EntryVerifier *verifier) {
    const IrModule *module = verifier->module;
    const IrLoops *loops = &module->entries[verifier->entry];
    size_t count = module->arrays.count;
    verifier->assigned_in = NEW_ARRAY(&verifier->scratch, uint32_t, count);
    verifier->updated_in = NEW_ARRAY(&verifier->scratch, uint32_t, count);
    verifier->done = NEW_ARRAY(&verifier->scratch, bool, count);
    const IrBlock **stored_by = NEW_ARRAY(&verifier->scratch, const IrBlock *, count);

    PASS_ON(note_assignments(verifier, loops));
    VEC_EACH (loop, loops) {
        verifier->loop++;
        PASS_ON(verify_members(verifier, loop));
        PASS_ON(verify_bodies(module, loop, stored_by));
    }
    return NULL;
}

const char *ir_verify(const IrModule *module) {
    if (module->open_instructions.count) return "a builder is still open";

    for (uint32_t id = 0; id < module->arrays.count; id++) {
        IrProblem problem = verify_array(module, id);
        if (problem) return arena_printf(module->arena, "in array %u: %s", id, problem);
    }

    for (int entry = 0; entry < ENTRY_POINTS; entry++) {
        EntryVerifier verifier = {.module = module, .scratch = arena_scratch(module->arena), .entry = entry};
        IrProblem problem = verify_loops(&verifier);
        arena_free(&verifier.scratch);
        if (problem) return arena_printf(module->arena, "in entry %s: %s", ir_entry_name(entry), problem);
    }
    return NULL;
}
