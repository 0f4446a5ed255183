#include "compiler/ir/print.h"

#include "runtime/base/ascii.h"
#include "runtime/base/number.h"

// Rows and ranges are data. Past these many, only their number is written.
enum { ROWS_SHOWN = 8, RANGES_SHOWN = 4 };

// ---- Words

const char *ir_opcode_name(IrOpcode opcode) {
    switch (opcode) {
    case IR_NUMBER: return "number";
    case IR_CLOCK: return "clock";
    case IR_ROW: return "row";
    case IR_MASK: return "mask";
    case IR_LOAD: return "load";
    case IR_GATHER: return "gather";
    case IR_BINARY: return "binary";
    case IR_SELECT: return "select";
    case IR_APPLY: return "call";
    case IR_LOOKUP: return "lookup";
    case IR_MATRIX: return "matrix";
    case IR_DRAW: return "draw";
    case IR_DELAY: return "delay";
    case IR_REDUCE: return "reduce";
    case IR_DOT: return "dot";
    case IR_COUNT: return "count";
    case IR_EVALUATE: return "evaluate";
    case IR_ASSERT: return "assert";
    case IR_STORE: return "store";
    }
    UNREACHABLE();
}

const char *ir_op_name(Op op) {
#define X(name, ...) #name,
    static const char *const names[] = {MACHINE_OPS(X) FUNCTION_OPS(X) MATHS_OPS(X)};
#undef X
    return names[op];
}

const char *ir_timing_name(IrTiming timing) {
    switch (timing) {
    case IR_GIVEN: return "given";
    case IR_CONSTANT: return "constant";
    case IR_INITIAL: return "initial";
    case IR_VARYING: return "varying";
    case IR_HELD: return "held";
    case IR_STOCK: return "stock";
    case IR_LATCH: return "latch";
    case IR_UPDATE: return "update";
    }
    UNREACHABLE();
}

const char *ir_clock_name(ClockValue value) {
    switch (value) {
    case CLOCK_TIME: return "time";
    case CLOCK_STEP_TIME: return "step_time";
    case CLOCK_STRIDE: return "stride";
    case CLOCK_DT: return "dt";
    case CLOCK_START: return "start";
    case CLOCK_STOP: return "stop";
    case CLOCK_VALUES: break;
    }
    UNREACHABLE();
}

const char *ir_entry_name(EntryPoint entry) {
    switch (entry) {
    case ENTRY_START: return "start";
    case ENTRY_REFRESH: return "refresh";
    case ENTRY_OBSERVE: return "observe";
    case ENTRY_STEP: return "step";
    case ENTRY_MIDDLE: return "middle";
    case ENTRY_LAST: return "last";
    case ENTRY_POINTS: break;
    }
    UNREACHABLE();
}

static const char *lookup_mode_name(LookupMode mode) {
    switch (mode) {
    case LOOKUP_LINEAR: return "linear";
    case LOOKUP_STEP: return "step";
    case LOOKUP_EXTEND: return "extend";
    }
    UNREACHABLE();
}

static const char *shift_name(Shift shift) {
    switch (shift) {
    case SHIFT_FIXED: return "fixed";
    case SHIFT_RECORD: return "record";
    case SHIFT_RECALL: return "recall";
    case SHIFT_ADD: return "add";
    case SHIFT_REPLACE: return "replace";
    }
    UNREACHABLE();
}

// ---- References

// Writes `Name.7`. Only the number tells one from another, so the name loses what would break the text up.
static void print_name(Text *out, const char *name, const char *otherwise, uint32_t id) {
    for (const char *at = name ? name : otherwise; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        text_add_char(out, byte >= 0x80 || ascii_is_alnum(byte) ? *at : '_');
    }
    text_addf(out, ".%u", id);
}

static void print_space(Text *out, const IrModule *module, uint32_t id) {
    print_name(out, module->spaces.items[id].name, "space", id);
}

static void print_map(Text *out, const IrModule *module, uint32_t id) {
    print_name(out, module->maps.items[id].name, "map", id);
}

// An array without a name goes by that of its parent.
static void print_array(Text *out, const IrModule *module, uint32_t id) {
    const IrArray *array = ir_array(module, id);
    text_add_char(out, '@');
    print_name(out, array->name ? array->name : ir_array(module, array->parent)->name, "array", id);
}

static void print_rows(Text *out, Rows rows) {
    if (!rows.list) {
        text_addf(out, "%u..%u", rows.first, rows.first + rows.count);
    } else if (rows.count > ROWS_SHOWN) {
        text_addf(out, "{%u rows}", rows.count);
    } else {
        for (uint32_t i = 0; i < rows.count; i++) text_addf(out, "%s%u", i ? ", " : "{", rows.list[i]);
        text_add_char(out, '}');
    }
}

static void print_access(Text *out, const IrModule *module, IrAccess access) {
    text_add_char(out, '[');
    if (access.map != NONE) {
        print_map(out, module, access.map);
        text_add(out, "[i]");
    } else if (access.stride == 0) {
        text_addf(out, "%d", access.offset);
    } else {
        if (access.stride != 1) text_addf(out, "%d*", access.stride);
        text_add_char(out, 'i');
        if (access.offset) text_addf(out, "%+d", access.offset);
    }
    text_add_char(out, ']');
}

// ---- Instructions

static void print_number(Text *out, double number) {
    if (isnan(number)) {
        text_add(out, "nan");
    } else if (isinf(number)) {
        text_add(out, number < 0 ? "-inf" : "inf");
    } else {
        text_add(out, number == 0 && signbit(number) ? "-0" : NUMBER_TEXT(number));
    }
}

static void print_op(Text *out, Op op) {
    for (const char *at = ir_op_name(op); *at; at++) text_add_char(out, ascii_lower(*at));
}

static void print_term(Text *out, const IrModule *module, uint32_t id) {
    const IrTerm *term = &module->terms.items[id];
    text_addf(out, "#%u", id);

    for (size_t i = 0; i < term->reads.count; i++) {
        text_add(out, i ? " " : " reading ");
        print_array(out, module, term->reads.items[i]);
    }
}

// Writes what comes between an instruction's word and its operands.
static void print_fields(Text *out, const IrModule *module, const IrInstruction *instruction) {
    switch ((IrOpcode)instruction->opcode) {
    case IR_NUMBER: print_number(out, instruction->number); break;
    case IR_CLOCK: text_add(out, ir_clock_name(instruction->op)); break;
    case IR_MASK: print_rows(out, module->masks.items[instruction->id]); break;
    case IR_APPLY: print_op(out, instruction->op); break;
    case IR_LOOKUP: text_add(out, lookup_mode_name(instruction->op)); break;
    case IR_MATRIX: text_addf(out, "%u", instruction->id); break;
    case IR_COUNT: print_access(out, module, instruction->access); break;

    case IR_DELAY:
        text_addf(out, "%s ", shift_name(instruction->op));
        print_array(out, module, instruction->id);
        break;
    case IR_GATHER:
    case IR_STORE: print_array(out, module, instruction->id); break;

    case IR_DRAW:
    case IR_EVALUATE:
    case IR_ASSERT: print_term(out, module, instruction->id); break;

    case IR_REDUCE:
        print_op(out, instruction->op);
        text_add_char(out, ' ');
        __attribute__((fallthrough));
    case IR_LOAD:
        print_array(out, module, instruction->id);
        print_access(out, module, instruction->access);
        break;

    case IR_DOT:
        print_array(out, module, instruction->id);
        print_access(out, module, instruction->access);
        text_add(out, ", ");
        print_array(out, module, instruction->weights);
        print_access(out, module, ir_through(instruction->weight_map));
        break;

    case IR_ROW:
    case IR_BINARY:
    case IR_SELECT: break;
    }
}

static void print_instruction(Text *out, const IrModule *module, const IrInstruction *instruction, IrValue value) {
    if (instruction->opcode != IR_STORE) text_addf(out, "%%%u = ", value);

    // A primitive is its own word.
    if (instruction->opcode == IR_BINARY) {
        print_op(out, instruction->op);
    } else {
        text_add(out, ir_opcode_name(instruction->opcode));
    }

    text_add_char(out, ' ');
    size_t before_fields = out->count;
    print_fields(out, module, instruction);
    bool has_fields = out->count > before_fields;
    if (!has_fields) out->count--;

    for (uint32_t i = 0; i < instruction->count; i++)
        text_addf(out, "%s%%%u", i || has_fields ? ", " : " ", instruction->operands[i]);
}

static void print_block(Text *out, const IrModule *module, const IrBlock *block) {
    for (IrValue value = 0; value < block->count; value++) {
        text_add(out, "    ");
        print_instruction(out, module, &block->items[value], value);
        text_add_char(out, '\n');
    }
    if (block->result != NONE) text_addf(out, "    yield %%%u\n", block->result);
}

// ---- Declarations

static void print_flag(Text *out, bool set, const char *word) {
    if (set) text_addf(out, ", %s", word);
}

static void print_link(Text *out, const IrModule *module, const char *word, uint32_t array) {
    if (array == NONE) return;
    text_addf(out, ", %s ", word);
    print_array(out, module, array);
}

static void declare_space(Text *out, const IrModule *module, uint32_t id) {
    const IrSpace *space = &module->spaces.items[id];

    text_add(out, "space ");
    print_space(out, module, id);
    text_addf(out, ": %u", space->rows);
    print_flag(out, space->grows, "grows");
    text_add_char(out, '\n');
}

static void declare_map(Text *out, const IrModule *module, uint32_t id) {
    const IrMap *map = &module->maps.items[id];
    if (!map->links.starts && !map->links.targets) return; // nothing reads it, so it was never built

    text_add(out, "map ");
    print_map(out, module, id);
    text_add(out, ": ");
    print_space(out, module, map->from);
    text_add(out, map->single ? " to one " : " to many ");
    print_space(out, module, map->to);
    if (map->length) text_addf(out, ", ranges of %u", map->length);
    print_flag(out, map->padded, "padded");
    print_flag(out, map->dynamic, "dynamic");
    print_flag(out, map->varies, "varies");
    text_add_char(out, '\n');
}

static void declare_array(Text *out, const IrModule *module, uint32_t id) {
    const IrArray *array = ir_array(module, id);

    text_addf(out, "%s ", ir_timing_name(array->timing));
    print_array(out, module, id);
    text_add(out, ": ");
    print_space(out, module, array->space);

    print_link(out, module, array->timing == IR_UPDATE ? "of" : "change", array->change);
    print_link(out, module, "after", array->after);
    print_link(out, module, "delay", array->delay);
    print_link(out, module, "view of", array->pack);
    if (array->pack != NONE) print_access(out, module, ir_at_row(array->pack_row));
    for (int entry = 0; entry < ENTRY_POINTS; entry++)
        if (array->entries >> entry & 1) text_addf(out, ", in %s", ir_entry_name(entry));

    print_flag(out, array->drains, "drains");
    print_flag(out, array->nonnegative, "nonnegative");
    print_flag(out, array->input, "input");
    print_flag(out, array->observed, "observed");
    print_flag(out, array->asserts, "asserts");
    print_flag(out, array->run_invariant, "run-invariant");
    text_add_char(out, '\n');
}

// ---- Equations and loops

static void print_equations(Text *out, const IrModule *module, uint32_t id) {
    const IrArray *array = ir_array(module, id);

    for (uint32_t i = 0; i < array->equation_count; i++) {
        text_add(out, "  for i in ");
        print_rows(out, array->equations[i].rows);
        text_add_char(out, '\n');
        print_block(out, module, &array->equations[i].body);
    }
}

static void print_members(Text *out, const IrModule *module, const IrLoop *loop) {
    VEC_EACH (member, &loop->members) {
        text_add(out, member->stored ? "    store " : "    pass on ");
        print_array(out, module, member->array);
        text_add_char(out, '\n');
    }
}

static void print_ranges(Text *out, const IrLoop *loop, uint32_t body, uint32_t count) {
    if (count > RANGES_SHOWN) {
        text_addf(out, "%u ranges", count);
        return;
    }

    // With a body for each instance, a search for each one's ranges would take quadratic time.
    bool in_step = count == 1 && body < loop->ranges.count && loop->ranges.items[body].body == body;
    for (size_t i = in_step ? body : 0; count; i++) {
        if (loop->ranges.items[i].body != body) continue;
        print_rows(out, loop->ranges.items[i].rows);
        if (--count) text_add(out, ", ");
    }
}

static void print_bodies(Text *out, const IrModule *module, const IrLoop *loop) {
    Arena scratch = arena_scratch(module->arena);
    uint32_t *range_counts = NEW_ARRAY(&scratch, uint32_t, loop->bodies.count);
    VEC_EACH (range, &loop->ranges) range_counts[range->body]++;

    for (uint32_t body = 0; body < loop->bodies.count; body++) {
        if (!range_counts[body]) continue;

        text_add(out, "   for i in ");
        print_ranges(out, loop, body, range_counts[body]);
        text_add(out, " of ");
        print_space(out, module, loop->bodies.items[body].space);
        text_add_char(out, '\n');
        print_block(out, module, &loop->bodies.items[body].block);
    }
    arena_free(&scratch);
}

static void print_entry(Text *out, const IrModule *module, EntryPoint entry) {
    if (!module->entries[entry].count) return;

    text_addf(out, "\nentry %s\n", ir_entry_name(entry));
    VEC_EACH (loop, &module->entries[entry]) {
        text_add(out, loop->recurrent ? "  recurrent loop\n" : "  loop\n");
        if (module->form == IR_FUSED) {
            print_bodies(out, module, loop);
        } else {
            print_members(out, module, loop);
        }
    }
}

void ir_print(Text *out, const IrModule *module) {
    for (uint32_t id = 0; id < module->spaces.count; id++) declare_space(out, module, id);
    for (uint32_t id = 0; id < module->maps.count; id++) declare_map(out, module, id);

    // Once they are fused, only the arrays in memory are left.
    text_add_char(out, '\n');
    for (uint32_t id = 0; id < module->arrays.count; id++) {
        const IrArray *array = ir_array(module, id);
        bool fused = module->form == IR_FUSED;
        if (!fused || array->stored || array->pack != NONE) declare_array(out, module, id);
        if (!fused) print_equations(out, module, id);
    }

    for (int entry = 0; entry < ENTRY_POINTS; entry++) print_entry(out, module, entry);
}
