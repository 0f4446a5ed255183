#include "tests/unit/ir_text.h"

#include <ctype.h>
#include <strings.h>

#include "compiler/ir/print.h"
#include "compiler/ir/verify.h"
#include "compiler/passes/passes.h"
#include "tests/unit/support.h"

typedef struct {
    IrModule *module;
    const char *line;
    const char *at;

    // What the lines that follow belong to
    IrArray *array;
    IrLoops *entry;
    IrLoop *loop;
    IrBlock *block;
} IrReader;

// ---- Tokens

static void expect_that(const IrReader *reader, bool condition, const char *wanted) {
    if (!condition) cr_assert_fail("expected %s at `%.40s` in `%.80s`", wanted, reader->at, reader->line);
}

static char peek(IrReader *reader) {
    reader->at += strspn(reader->at, " ");
    return *reader->at;
}

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

// Passes over a mark or a whole word, in either letter case, if it comes next.
static bool accept(IrReader *reader, const char *token) {
    size_t length = strlen(token);
    peek(reader);
    if (strncasecmp(reader->at, token, length) != 0) return false;
    if (is_word_byte(token[length - 1]) && is_word_byte(reader->at[length])) return false;

    reader->at += length;
    return true;
}

static void expect(IrReader *reader, const char *token) {
    expect_that(reader, accept(reader, token), token);
}

static int32_t read_integer(IrReader *reader) {
    char *end;
    long value = strtol(reader->at, &end, 10);
    expect_that(reader, end != reader->at, "a whole number");
    reader->at = end;
    return (int32_t)value;
}

static double read_number(IrReader *reader) {
    char *end;
    double value = strtod(reader->at, &end);
    expect_that(reader, end != reader->at, "a number");
    reader->at = end;
    return value;
}

// Reads `Name.7`, and returns the number. `name` may be NULL.
static uint32_t read_name(IrReader *reader, const char **name) {
    accept(reader, "@");
    const char *start = reader->at;
    while (is_word_byte(*reader->at)) reader->at++;
    if (name) *name = arena_trimmed(test_arena(), start, reader->at);

    expect(reader, ".");
    return read_integer(reader);
}

static uint32_t read_reference(IrReader *reader) {
    return read_name(reader, NULL);
}

// Reads one of these words, and returns its index.
static int read_choice(IrReader *reader, const char *const *words, int count) {
    for (int i = 0; i < count; i++)
        if (accept(reader, words[i])) return i;
    expect_that(reader, false, words[0]);
    return 0;
}

// Sets `found` to the value below `end` whose name comes next, or else to `end`.
#define FIND_NAMED(reader, found, name_of, end) \
    for ((found) = 0; (found) < (end) && !accept(reader, name_of(found));) (found)++

enum { OP_COUNT = OP_POW + 1, IR_OPCODES = IR_STORE + 1, IR_TIMINGS = IR_UPDATE + 1 };

static Op read_op(IrReader *reader) {
    int op;
    FIND_NAMED(reader, op, ir_op_name, OP_COUNT);
    expect_that(reader, op < OP_COUNT, "an operation");
    return op;
}

static EntryPoint read_entry_name(IrReader *reader) {
    int entry;
    FIND_NAMED(reader, entry, ir_entry_name, ENTRY_POINTS);
    expect_that(reader, entry < ENTRY_POINTS, "an entry point");
    return entry;
}

// Adds the numbers up to a closing brace.
static void read_list(IrReader *reader, Ids *list) {
    while (!accept(reader, "}")) {
        uint32_t row = read_integer(reader);
        VEC_PUSH(test_arena(), list, row);
        accept(reader, ",");
    }
}

static Rows read_rows(IrReader *reader) {
    if (accept(reader, "{")) {
        Ids list = {0};
        read_list(reader, &list);
        return rows_of(list.items, list.count);
    }

    uint32_t first = read_integer(reader);
    expect(reader, "..");
    return (Rows){first, read_integer(reader) - first, NULL};
}

// What follows the `i` of a strided access.
static IrAccess read_offset(IrReader *reader, int32_t stride) {
    int32_t offset = peek(reader) == ']' ? 0 : read_integer(reader);
    return (IrAccess){NONE, offset, stride};
}

static IrAccess read_index(IrReader *reader) {
    if (accept(reader, "i")) return read_offset(reader, 1);

    if (isalpha((unsigned char)peek(reader))) {
        uint32_t map = read_reference(reader);
        expect(reader, "[i]");
        return ir_through(map);
    }

    int32_t number = read_integer(reader);
    return accept(reader, "*i") ? read_offset(reader, number) : ir_at_row(number);
}

static IrAccess read_access(IrReader *reader) {
    expect(reader, "[");
    IrAccess access = read_index(reader);
    expect(reader, "]");
    return access;
}

// ---- Instructions

static uint32_t read_term(IrReader *reader) {
    IrModule *module = reader->module;
    expect(reader, "#");
    uint32_t id = read_integer(reader);
    while (module->terms.count <= id) ir_add_term(module, (IrTerm){.term = LEAF(test_arena(), .kind = T_REQUIRE)});

    Ids reads = {0};
    accept(reader, "reading");
    while (peek(reader) == '@') {
        uint32_t array = read_reference(reader);
        VEC_PUSH(test_arena(), &reads, array);
    }
    module->terms.items[id].reads = reads;
    return id;
}

static uint32_t read_mask(IrReader *reader) {
    Rows rows = read_rows(reader);
    VEC_PUSH(test_arena(), &reader->module->masks, rows);
    return (uint32_t)reader->module->masks.count - 1;
}

// Reads what comes between an instruction's word and its operands.
static void read_fields(IrReader *reader, IrInstruction *instruction) {
    static const char *const lookup_modes[] = {"linear", "step", "extend"};
    static const char *const shifts[] = {"fixed", "record", "recall", "add", "replace"};

    switch ((IrOpcode)instruction->opcode) {
    case IR_NUMBER: instruction->number = read_number(reader); break;
    case IR_CLOCK: FIND_NAMED(reader, instruction->op, ir_clock_name, CLOCK_VALUES); break;
    case IR_MASK: instruction->id = read_mask(reader); break;
    case IR_BINARY:
    case IR_APPLY: instruction->op = read_op(reader); break;
    case IR_LOOKUP: instruction->op = read_choice(reader, lookup_modes, COUNT_OF(lookup_modes)); break;
    case IR_MATRIX: instruction->id = read_integer(reader); break;
    case IR_COUNT: instruction->access = read_access(reader); break;

    case IR_DELAY:
        instruction->op = read_choice(reader, shifts, COUNT_OF(shifts));
        instruction->id = read_reference(reader);
        break;
    case IR_GATHER:
    case IR_STORE: instruction->id = read_reference(reader); break;

    case IR_ASSERT: instruction->op = FAULT_REQUIRED; __attribute__((fallthrough));
    case IR_DRAW:
    case IR_EVALUATE: instruction->id = read_term(reader); break;

    case IR_REDUCE: instruction->op = read_op(reader); __attribute__((fallthrough));
    case IR_LOAD:
        instruction->id = read_reference(reader);
        instruction->access = read_access(reader);
        break;

    case IR_DOT:
        instruction->id = read_reference(reader);
        instruction->access = read_access(reader);
        expect(reader, ",");
        instruction->weights = read_reference(reader);
        instruction->weight_map = read_access(reader).map;
        break;

    case IR_ROW:
    case IR_SELECT: break;
    }
}

static void read_instruction(IrReader *reader) {
    IrBlock *block = reader->block;
    if (accept(reader, "%")) {
        expect_that(reader, read_integer(reader) == (int32_t)block->count, "the number of the instruction");
        expect(reader, "=");
    }

    // A primitive is its own word.
    IrInstruction instruction = {0};
    FIND_NAMED(reader, instruction.opcode, ir_opcode_name, IR_OPCODES);
    if (instruction.opcode == IR_OPCODES) instruction.opcode = IR_BINARY;
    read_fields(reader, &instruction);

    while (peek(reader)) {
        expect_that(reader, instruction.count < MAX_OP_ARGUMENTS, "no more operands");
        accept(reader, ",");
        expect(reader, "%");
        instruction.operands[instruction.count++] = read_integer(reader);
    }

    IrInstruction *items = NEW_ARRAY(test_arena(), IrInstruction, block->count + 1);
    if (block->count) memcpy(items, block->items, block->count * sizeof *items);
    items[block->count++] = instruction;
    block->items = items;
}

// ---- Declarations

static void read_space(IrReader *reader) {
    IrModule *module = reader->module;
    const char *name;
    uint32_t id = read_name(reader, &name);
    expect(reader, ":");
    uint32_t rows = read_integer(reader);
    if (id == IR_GLOBALS) return;

    expect_that(reader, ir_add_space(module, name, rows) == id, "spaces in order");
    module->spaces.items[id].grows = accept(reader, ", grows");
}

// The map leads nowhere until it is given data.
static void read_map(IrReader *reader) {
    IrMap map = {0};
    uint32_t id = read_name(reader, &map.name);
    expect(reader, ":");
    map.from = read_reference(reader);
    map.single = accept(reader, "to one");
    if (!map.single) expect(reader, "to many");
    map.to = read_reference(reader);

    if (accept(reader, ", ranges of")) map.length = read_integer(reader);
    map.padded = accept(reader, ", padded");
    map.dynamic = accept(reader, ", dynamic");
    map.varies = accept(reader, ", varies");

    uint32_t rows = reader->module->spaces.items[map.from].rows;
    if (map.single || map.length) {
        map.links.targets = all_none(test_arena(), rows);
    } else {
        map.links.starts = NEW_ARRAY(test_arena(), uint32_t, rows + 1);
    }
    expect_that(reader, ir_add_map(reader->module, map) == id, "maps in order");
}

static void read_array(IrReader *reader, IrTiming timing) {
    IrModule *module = reader->module;
    const char *name;
    uint32_t id = read_name(reader, &name);

    // A fused module's text leaves out the arrays that are not in memory.
    while (module->arrays.count <= id) ir_add_array(module, IR_GLOBALS, IR_VARYING, NONE);
    IrArray *array = ir_array(module, id);
    reader->array = array;
    array->name = name;
    array->timing = timing;
    expect(reader, ":");
    array->space = read_reference(reader);

    if (accept(reader, ", change") || accept(reader, ", of")) array->change = read_reference(reader);
    if (accept(reader, ", after")) array->after = read_reference(reader);
    if (accept(reader, ", delay")) array->delay = read_reference(reader);
    if (accept(reader, ", view of")) {
        array->pack = read_reference(reader);
        array->pack_row = read_access(reader).offset;
    }
    while (accept(reader, ", in")) array->entries |= 1 << read_entry_name(reader);

    array->drains = accept(reader, ", drains");
    array->nonnegative = accept(reader, ", nonnegative");
    array->input = accept(reader, ", input");
    array->observed = accept(reader, ", observed");
    array->asserts = accept(reader, ", asserts");
    array->run_invariant = accept(reader, ", run-invariant");
}

static void read_equation(IrReader *reader) {
    IrArray *array = reader->array;
    IrEquation *equations = NEW_ARRAY(test_arena(), IrEquation, array->equation_count + 1);
    if (array->equation_count) memcpy(equations, array->equations, array->equation_count * sizeof *equations);
    array->equations = equations;

    IrEquation *equation = &equations[array->equation_count++];
    *equation = (IrEquation){read_rows(reader), {.result = NONE}};
    reader->block = &equation->body;
}

// ---- Data and settings

static void read_values(IrReader *reader, IrArray *array) {
    uint32_t rows = reader->module->spaces.items[array->space].rows;
    double *values = NEW_ARRAY(test_arena(), double, rows);
    for (uint32_t row = 0; row < rows; row++) values[row] = read_number(reader);
    array->given = values;
}

static void read_links(IrReader *reader, IrMap *map) {
    uint32_t rows = reader->module->spaces.items[map->from].rows;
    uint32_t *starts = NEW_ARRAY(test_arena(), uint32_t, rows + 1);
    Ids targets = {0};

    for (uint32_t row = 0; row < rows; row++) {
        if (map->single) {
            uint32_t target = accept(reader, "-") ? NONE : (uint32_t)read_integer(reader);
            VEC_PUSH(test_arena(), &targets, target);
        } else {
            expect(reader, "{");
            read_list(reader, &targets);
            starts[row + 1] = (uint32_t)targets.count;
        }
    }
    map->links = (Links){map->single ? NULL : starts, targets.items};
}

static void read_data(IrReader *reader) {
    bool of_array = peek(reader) == '@';
    uint32_t id = read_reference(reader);
    expect(reader, "=");

    if (of_array) {
        read_values(reader, ir_array(reader->module, id));
    } else {
        read_links(reader, &reader->module->maps.items[id]);
    }
}

static void read_setting(IrReader *reader) {
    IrModule *module = reader->module;

    if (accept(reader, "reroll")) {
        module->may_reroll = true;
    } else if (accept(reader, "agents")) {
        module->has_agents = true;
    } else if (accept(reader, "changeable")) {
        module->changeable = true;
    } else if (accept(reader, "ensemble")) {
        module->lanes = TILE;
    } else {
        FIND_NAMED(reader, module->clock.method, method_name, METHODS);
    }
}

// ---- Entry points

static void open_entry(IrReader *reader) {
    IrModule *module = reader->module;
    reader->entry = &module->entries[read_entry_name(reader)];
    reader->block = NULL;
    if (module->form != IR_EQUATIONS) return;

    // What no loop stores is in memory from the outset, unless it is only passed on.
    module->form = IR_SCHEDULED;
    VEC_EACH (array, &module->arrays) (*array)->stored = (*array)->name != NULL;
}

static void open_loop(IrReader *reader, bool recurrent) {
    VEC_PUSH(test_arena(), reader->entry, (IrLoop){.recurrent = recurrent});
    reader->loop = &reader->entry->items[reader->entry->count - 1];
}

static void read_member(IrReader *reader, bool stored) {
    uint32_t id = read_reference(reader);
    VEC_PUSH(test_arena(), &reader->loop->members, (IrLoopMember){id, stored});
    if (!stored) ir_array(reader->module, id)->stored = false;
}

static void read_body(IrReader *reader) {
    IrLoop *loop = reader->loop;
    uint32_t body = (uint32_t)loop->bodies.count;
    reader->module->form = IR_FUSED;

    do {
        Rows rows = read_rows(reader);
        VEC_PUSH(test_arena(), &loop->ranges, (IrRange){body, rows});
    } while (accept(reader, ","));

    expect(reader, "of");
    uint32_t space = read_reference(reader);
    VEC_PUSH(test_arena(), &loop->bodies, (IrBody){space, {.result = NONE}});
    reader->block = &loop->bodies.items[body].block;
}

// ---- Lines

static void read_entry_line(IrReader *reader) {
    if (accept(reader, "loop")) {
        open_loop(reader, false);
    } else if (accept(reader, "recurrent loop")) {
        open_loop(reader, true);
    } else if (accept(reader, "for i in")) {
        read_body(reader);
    } else if (reader->block) {
        read_instruction(reader);
    } else if (accept(reader, "pass on")) {
        read_member(reader, false);
    } else {
        expect(reader, "store");
        read_member(reader, true);
    }
}

static void read_array_line(IrReader *reader) {
    int timing;
    FIND_NAMED(reader, timing, ir_timing_name, IR_TIMINGS);

    if (timing < IR_TIMINGS) {
        read_array(reader, timing);
    } else if (accept(reader, "for i in")) {
        read_equation(reader);
    } else if (accept(reader, "yield")) {
        expect(reader, "%");
        reader->block->result = read_integer(reader);
    } else {
        expect_that(reader, reader->block, "a declaration");
        read_instruction(reader);
    }
}

static void read_line(IrReader *reader) {
    if (accept(reader, "space")) {
        read_space(reader);
    } else if (accept(reader, "map")) {
        read_map(reader);
    } else if (accept(reader, "data")) {
        read_data(reader);
    } else if (accept(reader, "with")) {
        read_setting(reader);
    } else if (accept(reader, "entry")) {
        open_entry(reader);
    } else if (reader->entry) {
        read_entry_line(reader);
    } else {
        read_array_line(reader);
    }
    expect_that(reader, !peek(reader), "the line's end");
}

// Makes the index from rows to equations, which the text only implies.
static void index_equations(const IrModule *module, IrArray *array) {
    if (array->equation_count <= 1) return;

    array->equation_of = row_index_empty(test_arena(), module->spaces.items[array->space].rows);
    for (uint32_t i = 0; i < array->equation_count; i++)
        row_index_set_all(test_arena(), array->equation_of, array->equations[i].rows, i);
}

IrModule *ir_text_read(const char *text) {
    IrModule *module = ir_module_new(test_arena(), test_arena());
    module->clock = (Clock){.stop = 2, .dt = 0.25, .steps = 8, .save_every = 1};
    clock_find_scale(&module->clock);

    IrReader reader = {.module = module};
    char *rest = arena_printf(test_arena(), "%s", text);
    while (rest) {
        reader.line = strsep(&rest, "\n");
        reader.at = reader.line;
        if (peek(&reader)) read_line(&reader);
    }

    VEC_EACH (array, &module->arrays) index_equations(module, *array);
    return module;
}

const char *ir_text_of(const IrModule *module) {
    Text text = {.arena = test_arena()};
    ir_print(&text, module);
    return text_string(&text);
}

void ir_text_run(IrModule *module, const char *passes) {
    char *rest = arena_printf(test_arena(), "%s", passes);

    while (rest) {
        const char *name = strsep(&rest, " ");
        const IrPass *pass = ir_pass_named(name);
        if (!pass) cr_assert_fail("there is no pass `%s`", name);

        pass->run(module);
        const char *problem = ir_verify(module);
        if (problem) cr_assert_fail("after %s, %s:\n%s", name, problem, ir_text_of(module));
    }
}
