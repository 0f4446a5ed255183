// Loop rerolling, for models that come written out element by element. Once like globals are packed (packing.c), the
// views whose equations have one shape share an equation of their pack. In that, the numbers that differ are loaded
// from a given array, and the globals that differ through a map made for the purpose.
//
// Views keep their own equations for the start, where much cannot be rerolled and speed matters little.
#include <assert.h>

#include "compiler/ir/builder.h"
#include "compiler/passes/long_sums.h"
#include "compiler/passes/packing.h"
#include "compiler/passes/passes.h"
#include "runtime/base/map.h"
#include "runtime/base/text.h"

// A run of fewer steps is over before rerolling has paid.
enum { REROLLED_STEPS = 4 };

// What the nth leaf of an array's equations needs. The equations have different rows, so they can share these.
typedef struct {
    uint32_t numbers; // a given array, or 0 for none yet
    Ids maps;         // one for each space that is read
} LeafTables;

typedef struct {
    IrModule *module;
    Arena scratch;
    uint32_t array;
    const IrBlock *blocks; // for each row of the array; empty where it has no equation
    LeafTables leaves[MAX_REROLLED_LEAVES];

    // The equation at hand
    Rows rows;
    uint32_t position; // of the next instruction, in each of the rows' blocks
    uint32_t leaf;
} Reroller;

// ---- One equation

// The instruction at hand, in the block of the equation's nth row.
static const IrInstruction *counterpart(const Reroller *reroller, uint32_t nth) {
    return &reroller->blocks[rows_at(reroller->rows, nth)].items[reroller->position];
}

static IrValue reroll_number(Reroller *reroller, IrBuilder *builder, LeafTables *tables) {
    IrModule *module = reroller->module;
    uint32_t space = ir_array(module, reroller->array)->space;
    double first = counterpart(reroller, 0)->number;

    bool same = true;
    for (uint32_t i = 1; i < reroller->rows.count; i++) {
        double number = counterpart(reroller, i)->number;
        same &= number == first && signbit(number) == signbit(first);
    }
    if (same) return ir_number(builder, first);

    if (!tables->numbers) {
        tables->numbers = ir_add_array(module, space, IR_GIVEN, reroller->array);
        ir_array(module, tables->numbers)->given =
            NEW_ARRAY(module->program_arena, double, module->spaces.items[space].rows);
    }

    double *numbers = (double *)ir_array(module, tables->numbers)->given;
    for (uint32_t i = 0; i < reroller->rows.count; i++)
        numbers[rows_at(reroller->rows, i)] = counterpart(reroller, i)->number;
    return ir_load(builder, tables->numbers, ir_at_own_row(space));
}

// Rerolling made the map, and so may fill it in.
static uint32_t *targets_of(const IrModule *module, uint32_t map) {
    return (uint32_t *)module->maps.items[map].links.targets;
}

static uint32_t map_to(Reroller *reroller, LeafTables *tables, uint32_t to) {
    IrModule *module = reroller->module;
    VEC_EACH (map, &tables->maps)
        if (module->maps.items[*map].to == to) return *map;

    uint32_t from = ir_array(module, reroller->array)->space;
    Links links = {NULL, all_none(module->program_arena, module->spaces.items[from].rows)};
    uint32_t map = ir_add_map(module, (IrMap){.from = from, .to = to, .links = links, .single = true});
    VEC_PUSH(&reroller->scratch, &tables->maps, map);
    return map;
}

// The rows all load one global, or each a view of one pack.
static IrValue reroll_load(Reroller *reroller, IrBuilder *builder, LeafTables *tables) {
    const IrModule *module = reroller->module;
    const IrInstruction *first = counterpart(reroller, 0);
    uint32_t pack = ir_array(module, first->id)->pack;
    if (pack == NONE) return ir_load(builder, first->id, ir_at_row(0));

    uint32_t space = ir_array(module, pack)->space;
    bool aligned = space == ir_array(module, reroller->array)->space;
    bool same = true;
    for (uint32_t i = 0; i < reroller->rows.count; i++) {
        uint32_t view = counterpart(reroller, i)->id;
        aligned &= ir_array(module, view)->pack_row == rows_at(reroller->rows, i);
        same &= view == first->id;
    }
    if (aligned) return ir_load(builder, pack, ir_at_own_row(space));
    if (same) return ir_load(builder, first->id, ir_at_row(0));

    uint32_t map = map_to(reroller, tables, space);
    uint32_t *targets = targets_of(module, map);
    for (uint32_t i = 0; i < reroller->rows.count; i++)
        targets[rows_at(reroller->rows, i)] = ir_array(module, counterpart(reroller, i)->id)->pack_row;
    return ir_load(builder, pack, ir_through(map));
}

// Returns a term that blames each row's failure on that row's own global.
static uint32_t reroll_blame(const Reroller *reroller) {
    IrModule *module = reroller->module;
    uint32_t rows = rows_at(reroller->rows, reroller->rows.count - 1) + 1 - reroller->rows.first;
    Blame *blames = NEW_ARRAY(module->program_arena, Blame, rows);

    for (uint32_t i = 0; i < reroller->rows.count; i++) {
        const IrTerm *own = &module->terms.items[counterpart(reroller, i)->id];
        blames[rows_at(reroller->rows, i) - reroller->rows.first] = (Blame){own->term, own->variable};
    }
    return ir_add_term(module, (IrTerm){.blames = blames, .first_blamed = reroller->rows.first});
}

static IrValue reroll_instruction(void *context, IrBuilder *builder, IrInstruction instruction) {
    Reroller *reroller = context;
    IrValue value;

    if (instruction.opcode == IR_NUMBER) {
        value = reroll_number(reroller, builder, &reroller->leaves[reroller->leaf++]);
    } else if (instruction.opcode == IR_LOAD) {
        value = reroll_load(reroller, builder, &reroller->leaves[reroller->leaf++]);
    } else {
        if (instruction.opcode == IR_DELAY) instruction.id = ir_array(reroller->module, instruction.id)->pack;
        if (instruction.opcode == IR_ASSERT) instruction.id = reroll_blame(reroller);
        value = ir_emit(builder, instruction);
    }

    assert(reroller->leaf <= MAX_REROLLED_LEAVES);
    reroller->position++;
    return value;
}

// ---- One array

// Makes room for an equation on each row.
static void prepare_equations(IrModule *module, uint32_t id, uint32_t most) {
    IrArray *array = ir_array(module, id);
    array->equations = NEW_ARRAY(module->arena, IrEquation, most);
    array->equation_of = row_index_empty(module->arena, module->spaces.items[array->space].rows);
}

static void add_equation(IrModule *module, uint32_t id, Rows rows, IrBlock body) {
    IrArray *array = ir_array(module, id);
    if (rows.list) rows.list = arena_copy(module->arena, rows.list, rows.count * sizeof *rows.list);

    row_index_set_all(module->arena, array->equation_of, rows, array->equation_count);
    array->equations[array->equation_count++] = (IrEquation){rows, body};
}

static void reroll_rows(Reroller *reroller, Rows rows) {
    reroller->rows = rows;
    reroller->position = 0;
    reroller->leaf = 0;

    IrBuilder builder = ir_open(reroller->module);
    IrValue result = ir_append(&builder, &reroller->blocks[rows.first], reroll_instruction, reroller);
    add_equation(reroller->module, reroller->array, rows, ir_finish(&builder, result));
}

// Blocks have one shape if they differ only in their numbers, and in which views of the same packs they name.
static void write_shape(const IrModule *module, Text *shape, const IrBlock *block) {
    VEC_EACH (instruction, block) {
        uint32_t words[2 + MAX_OP_ARGUMENTS] = {ir_operation(instruction)};
        if (instruction->opcode == IR_LOAD || instruction->opcode == IR_DELAY) {
            uint32_t pack = ir_array(module, instruction->id)->pack;
            words[1] = pack == NONE ? instruction->id : pack;
        }
        for (uint32_t i = 0; i < instruction->count; i++) words[2 + i] = instruction->operands[i];
        text_add_bytes(shape, (const char *)words, (2 + instruction->count) * sizeof *words);
    }
}

typedef VEC(Ids *) RowLists;

// Returns the rows of each shape, in the order of their first.
static RowLists group_by_shape(Reroller *reroller, uint32_t rows) {
    Arena *scratch = &reroller->scratch;
    RowLists groups = {0};
    Map known = {0};
    Text shape = {.arena = scratch};

    for (uint32_t row = 0; row < rows; row++) {
        if (!reroller->blocks[row].count) continue;

        shape.count = 0;
        write_shape(reroller->module, &shape, &reroller->blocks[row]);
        Ids **group = (Ids **)map_slot(scratch, &known, shape.items, shape.count);
        if (!*group) {
            *group = NEW(scratch, Ids);
            VEC_PUSH(scratch, &groups, *group);
        }
        VEC_PUSH(scratch, *group, row);
    }
    return groups;
}

// The rows that do not use a map get targets that keep its runs unbroken, since those are loaded faster.
static void bridge_gaps(uint32_t *targets, uint32_t count) {
    uint32_t last = NONE;

    for (uint32_t row = 0; row < count; row++) {
        if (targets[row] == NONE) continue;

        bool in_run = last != NONE && targets[row] - targets[last] == row - last;
        for (uint32_t gap = last + 1; gap < row; gap++) targets[gap] = targets[row] - (in_run ? row - gap : 0);
        last = row;
    }
}

// Gives an array the equations that say what `blocks` say, row by row, with room for `spare` more.
static void reroll_array(IrModule *module, uint32_t id, const IrBlock *blocks, uint32_t spare) {
    Reroller reroller = {.module = module, .scratch = arena_scratch(module->arena), .array = id, .blocks = blocks};
    uint32_t rows = module->spaces.items[ir_array(module, id)->space].rows;
    RowLists groups = group_by_shape(&reroller, rows);

    // A few rows run one by one anyway, and would need whole arrays for what differs between them.
    uint32_t equations = spare;
    VEC_EACH (group, &groups) equations += (*group)->count < NARROW_ROWS ? (uint32_t)(*group)->count : 1;
    prepare_equations(module, id, equations);

    VEC_EACH (item, &groups) {
        const Ids *group = *item;
        size_t together = group->count < NARROW_ROWS ? 1 : group->count;
        for (size_t i = 0; i < group->count; i += together) reroll_rows(&reroller, rows_of(group->items + i, together));
    }

    for (size_t leaf = 0; leaf < MAX_REROLLED_LEAVES; leaf++)
        VEC_EACH (map, &reroller.leaves[leaf].maps) bridge_gaps(targets_of(module, *map), rows);
    arena_free(&reroller.scratch);
}

// ---- Long sums

// Returns the view that the first block loads, if the blocks load consecutive views of one pack; else NULL.
static const IrArray *first_of_consecutive(const IrModule *module, const IrBlock *blocks, uint32_t count) {
    const IrArray *first = NULL;

    for (uint32_t i = 0; i < count; i++) {
        if (blocks[i].count != 1 || blocks[i].items->opcode != IR_LOAD) return NULL;

        const IrArray *view = ir_array(module, blocks[i].items->id);
        if (!first) first = view;
        if (view->pack == NONE || view->pack != first->pack || view->pack_row != first->pack_row + i) return NULL;
    }
    return first;
}

// Returns a block for each addend of a long sum, or NULL if one of them cannot be rerolled.
static const IrBlock *slice_addends(IrModule *module, Arena *scratch, const IrBlock *sum, uint32_t *count) {
    IrValue addends[SUM_CHUNK];
    *count = match_long_sum(sum->items, sum->result, addends);
    IrBlock *blocks = NEW_ARRAY(scratch, IrBlock, *count);

    IrBuilder builder = ir_open(module);
    ir_append(&builder, sum, NULL, NULL);
    bool all = true;
    for (uint32_t i = 0; i < *count; i++) {
        blocks[i] = ir_slice(&builder, addends[i]);
        all &= can_reroll(module, &blocks[i]);
    }
    ir_finish(&builder, NONE);
    return all ? blocks : NULL;
}

// Returns a reduction for a long sum: of its addends' pack, or else of an array that is made for them.
static IrBlock reroll_sum(IrModule *module, Arena *scratch, uint32_t parent, const IrBlock *sum) {
    IrBuilder builder;
    uint32_t count;
    const IrBlock *addends = slice_addends(module, scratch, sum, &count);
    if (!addends) {
        builder = ir_open(module);
        return ir_finish(&builder, ir_append(&builder, sum, NULL, NULL));
    }

    const IrArray *first = first_of_consecutive(module, addends, count);
    uint32_t array = first ? first->pack : ir_add_array(module, ir_add_space(module, NULL, count), IR_VARYING, parent);
    if (!first) reroll_array(module, array, addends, 0);

    uint32_t start = first ? first->pack_row : 0;
    Links links = {arena_copy(module->program_arena, (uint32_t[]){start, start + count}, 2 * sizeof start), NULL};
    uint32_t map =
        ir_add_map(module, (IrMap){.from = IR_GLOBALS, .to = ir_array(module, array)->space, .links = links});

    builder = ir_open(module);
    IrInstruction reduction = {.opcode = IR_REDUCE, .op = OP_ADD, .id = array, .access = ir_through(map)};
    return ir_finish(&builder, ir_emit(&builder, reduction));
}

// ---- The pass

static void reroll_pack(IrModule *module, uint32_t id) {
    Arena scratch = arena_scratch(module->arena);
    const IrArray *pack = ir_array(module, id);
    uint32_t rows = module->spaces.items[pack->space].rows;

    IrBlock *blocks = NEW_ARRAY(&scratch, IrBlock, rows);
    Ids sums = {0};
    for (uint32_t row = 0; row < rows; row++) {
        if (pack->views[row] == NONE) continue;

        const IrArray *view = ir_array(module, pack->views[row]);
        if (is_long_sum(module, view)) {
            VEC_PUSH(&scratch, &sums, row);
        } else {
            blocks[row] = view->equations->body;
        }
    }

    reroll_array(module, id, blocks, (uint32_t)sums.count);
    VEC_EACH (row, &sums) {
        const IrBlock *sum = &ir_array(module, pack->views[*row])->equations->body;
        add_equation(module, id, (Rows){*row, 1, NULL}, reroll_sum(module, &scratch, id, sum));
    }
    arena_free(&scratch);
}

void pass_reroll(IrModule *module) {
    assert(module->form == IR_EQUATIONS);
    if (!module->may_reroll || module->clock.steps < REROLLED_STEPS) return;

    outline_long_sums(module);
    uint32_t first_pack = (uint32_t)module->arrays.count;
    pack_globals(module);

    for (uint32_t id = first_pack, end = (uint32_t)module->arrays.count; id < end; id++)
        if (ir_is_stepped(ir_array(module, id))) reroll_pack(module, id);
}
