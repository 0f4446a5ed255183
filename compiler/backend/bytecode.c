// Turns each range of each loop into a task. In a wide task the machine's lanes are the rows. A few rows, and all rows
// where the lanes are an ensemble's runs, get narrow code instead: a copy of the body for each row, in which maps are
// followed and small reductions unrolled.
#include "compiler/backend/bytecode.h"

#include <assert.h>

#include "compiler/backend/assembler.h"
#include "compiler/backend/selection.h"
#include "compiler/backend/storage.h"

// What the copies of one body share.
typedef struct {
    const uint8_t *emissions[2]; // for rows that are not listed, and for those that are
    uint32_t *intrinsics;        // for each instruction: the number of its Intrinsic, plus 1; or 0
} BodyCode;

typedef struct {
    IrModule *module;
    Program *program;
    Arena scratch;
    Assembler assembler;
    InstructionSelector *selector;
    EntryPoint entry;
    bool run_invariant; // the loop at hand
    Task narrow;        // the narrow task that is being added to, if it has a size

    // The copy of a body that is being written
    const IrBody *body;
    BodyCode *shared;
    const uint8_t *emissions;
    VEC(Operand) places; // for each value that has been emitted
    Rows rows;
    bool wide;
} CodeGenerator;

static Operand emit_value(CodeGenerator *generator, IrValue value);

// Where an operand's value is, once it has been emitted.
static Operand place_of(CodeGenerator *generator, IrValue value) {
    return generator->emissions[value] == EMIT_AT_USE ? emit_value(generator, value) : generator->places.items[value];
}

// ---- Memory

static bool is_listed(const CodeGenerator *generator) {
    return generator->wide && generator->rows.list;
}

static Operand own_element(const CodeGenerator *generator, uint32_t array) {
    return generator->wide ? (Operand){IN_COLUMN, array, 0} : (Operand){IN_CELL, array, generator->rows.first};
}

// The machine has no strided load, so it gathers through an index that says the same.
static uint32_t index_for_stride(CodeGenerator *generator, const IrInstruction *load) {
    IrModule *module = generator->module;
    uint32_t space = generator->body->space;
    uint32_t *targets = all_none(module->program_arena, module->spaces.items[space].rows);

    for (uint32_t i = 0; i < generator->rows.count; i++) {
        uint32_t row = rows_at(generator->rows, i);
        targets[row] = ir_rows_read(module, load->access, row).first;
    }

    IrMap map = {.from = space, .to = ir_array(module, load->id)->space, .links = {NULL, targets}, .single = true};
    return ir_add_map(module, map);
}

// Folding knows only arrays that are one number throughout. Code that names a row can also know that row's, such as
// which table an element reads.
static Operand read_cell(CodeGenerator *generator, uint32_t id, uint32_t row) {
    const IrArray *array = ir_array(generator->module, id);
    Operand cell = {IN_CELL, id, row};
    if (generator->wide || array->equation_count < 2 || ir_is_state(array)) return cell;

    const IrEquation *equation = ir_equation_at(array, row);
    if (!equation) return cell;

    const IrInstruction *value = &equation->body.items[equation->body.result];
    return value->opcode == IR_NUMBER ? assemble_constant(&generator->assembler, value->number) : cell;
}

static Operand emit_load(CodeGenerator *generator, const IrInstruction *load) {
    Assembler *assembler = &generator->assembler;
    IrAccess access = load->access;

    if (!generator->wide || ir_access_is_uniform(access)) {
        Rows read = ir_rows_read(generator->module, access, generator->rows.first);
        return read.count ? read_cell(generator, load->id, read.first) : operand_zero;
    }

    if (access.map != NONE) return assemble_gather(assembler, load->id, access.map);
    if (ir_loads_own_row(generator->module, generator->body->space, load))
        return is_listed(generator) ? assemble_gather(assembler, load->id, NONE) : own_element(generator, load->id);
    if (access.stride == 1 && !is_listed(generator)) return (Operand){IN_SHIFTED, load->id, (uint32_t)access.offset};
    return assemble_gather(assembler, load->id, index_for_stride(generator, load));
}

static void emit_store(CodeGenerator *generator, const IrInstruction *store) {
    IrValue value = store->operands[0];
    Operand target = own_element(generator, store->id);
    Operand source = place_of(generator, value);

    if (is_listed(generator)) {
        assemble_scatter(&generator->assembler, target, source);
        return;
    }

    // Later users find the value where it has been stored, so it needs no temporary.
    assemble_store(&generator->assembler, target, source);
    if (source.space == IN_TEMPORARY) generator->places.items[value] = target;
}

static void emit_accumulation(CodeGenerator *generator, const IrInstruction *store) {
    Accumulation parts = accumulation_of(&generator->body->block, store);
    Operand addend = place_of(generator, parts.addend);
    assemble_accumulate(&generator->assembler, own_element(generator, store->id), addend, parts.factor);
}

// ---- Intrinsics

static Intrinsic describe_intrinsic(const CodeGenerator *generator, const IrInstruction *instruction,
                                    IntrinsicKind kind) {
    Intrinsic intrinsic = {.kind = kind, .op = instruction->op, .id = instruction->id, .table = generator->body->space};
    if (ir_has_access(instruction)) intrinsic.relation = instruction->access.map;

    if (instruction->opcode == IR_DOT) {
        intrinsic.weights = instruction->weights;
        intrinsic.weight_relation = instruction->weight_map;
        intrinsic.length = generator->module->maps.items[instruction->weight_map].length;
    }

    if (ir_has_term(instruction)) {
        const IrTerm *term = &generator->module->terms.items[instruction->id];
        intrinsic.blame = (Blame){term->term, term->variable};
        intrinsic.blames = term->blames;
        intrinsic.first_blamed = term->first_blamed;
    }
    return intrinsic;
}

// `row` is what narrow code tells the intrinsic.
static Operand emit_call_at(CodeGenerator *generator, IrValue value, IntrinsicKind kind, uint32_t row) {
    Program *program = generator->program;
    const IrBlock *block = &generator->body->block;
    const IrInstruction *instruction = &block->items[value];

    BodyCode *shared = generator->shared;
    if (!shared->intrinsics) shared->intrinsics = NEW_ARRAY(&generator->scratch, uint32_t, block->count);
    if (!shared->intrinsics[value]) {
        Intrinsic intrinsic = describe_intrinsic(generator, instruction, kind);
        VEC_PUSH(generator->module->program_arena, &program->intrinsics, intrinsic);
        shared->intrinsics[value] = (uint32_t)program->intrinsics.count;
    }

    Operand arguments[MAX_OP_ARGUMENTS];
    for (uint32_t i = 0; i < instruction->count; i++) arguments[i] = place_of(generator, instruction->operands[i]);
    return assemble_call(&generator->assembler, shared->intrinsics[value] - 1, generator->wide ? NONE : row, arguments,
                         instruction->count);
}

static Operand emit_call(CodeGenerator *generator, IrValue value, IntrinsicKind kind) {
    return emit_call_at(generator, value, kind, generator->rows.first);
}

// A reduction or a count.
static Operand emit_over_set(CodeGenerator *generator, IrValue value, IntrinsicKind kind) {
    Assembler *assembler = &generator->assembler;
    const IrInstruction *instruction = &generator->body->block.items[value];
    const IrMap *map = &generator->module->maps.items[instruction->access.map];
    uint32_t owner = map->from == IR_GLOBALS ? 0 : generator->rows.first;

    assert(!generator->wide || map->from != IR_GLOBALS);
    if (generator->wide || map->dynamic) return emit_call_at(generator, value, kind, owner);

    Rows members = links_from(&map->links, owner);
    if (kind == INTRINSIC_COUNT) return assemble_constant(assembler, members.count);
    if (members.count > SMALL_SET) return emit_call_at(generator, value, kind, owner);

    Operand result = assemble_constant(assembler, op_neutral(instruction->op));
    for (uint32_t i = 0; i < members.count; i++) {
        Operand member = {IN_CELL, instruction->id, rows_at(members, i)};
        result = assemble_combine(assembler, result, instruction->op, member);
    }
    return result;
}

static Operand emit_dot(CodeGenerator *generator, IrValue value) {
    Assembler *assembler = &generator->assembler;
    const IrInstruction *dot = &generator->body->block.items[value];
    Rows values = ir_rows_read(generator->module, dot->access, generator->rows.first);
    Rows weights = ir_rows_read(generator->module, ir_through(dot->weight_map), generator->rows.first);
    if (generator->wide || values.count > SMALL_SET) return emit_call(generator, value, INTRINSIC_DOT);

    Operand sum = assemble_constant(assembler, op_neutral(OP_ADD));
    for (uint32_t i = 0; i < values.count; i++) {
        Operand factor = read_cell(generator, dot->id, values.first + i);
        Operand weight = read_cell(generator, dot->weights, weights.first + i);
        sum = assemble_combine(assembler, sum, OP_ADD, assemble_combine(assembler, factor, OP_MUL, weight));
    }
    return sum;
}

// ---- Values

static Operand emit_binary(CodeGenerator *generator, const IrInstruction *binary) {
    Operand a = place_of(generator, binary->operands[0]);
    Operand b = place_of(generator, binary->operands[1]);
    return assemble_combine(&generator->assembler, a, binary->op, b);
}

// The condition goes last, so that it is in the accumulator.
static Operand emit_select(CodeGenerator *generator, const IrInstruction *select) {
    Operand yes = place_of(generator, select->operands[1]);
    Operand no = place_of(generator, select->operands[2]);
    return assemble_select(&generator->assembler, place_of(generator, select->operands[0]), yes, no);
}

static Operand emit_mask(CodeGenerator *generator, const IrInstruction *mask) {
    const IrModule *module = generator->module;
    assert(generator->wide && !is_listed(generator));

    uint32_t rows = module->spaces.items[generator->body->space].rows;
    return assemble_mask(&generator->assembler, module->masks.items[mask->id], rows);
}

// Emits whatever code an instruction needs, and returns where its value is.
static Operand emit_value(CodeGenerator *generator, IrValue value) {
    Assembler *assembler = &generator->assembler;
    const IrInstruction *instruction = &generator->body->block.items[value];

    switch ((IrOpcode)instruction->opcode) {
    case IR_NUMBER: return assemble_constant(assembler, instruction->number);
    case IR_CLOCK: return (Operand){IN_CLOCK, instruction->op, 0};
    case IR_MASK: return emit_mask(generator, instruction);
    case IR_LOAD: return emit_load(generator, instruction);
    case IR_BINARY: return emit_binary(generator, instruction);
    case IR_SELECT: return emit_select(generator, instruction);

    case IR_ROW:
        if (!generator->wide) return assemble_constant(assembler, generator->rows.first);
        return emit_call(generator, value, INTRINSIC_ROW);

    case IR_APPLY: return emit_call(generator, value, INTRINSIC_APPLY);
    case IR_LOOKUP: return emit_call(generator, value, INTRINSIC_LOOKUP);
    case IR_MATRIX: return emit_call(generator, value, INTRINSIC_MATRIX);
    case IR_GATHER: return emit_call(generator, value, INTRINSIC_GATHER);
    case IR_DRAW: return emit_call(generator, value, INTRINSIC_DRAW);
    case IR_DELAY: return emit_call(generator, value, INTRINSIC_DELAY);
    case IR_EVALUATE: return emit_call(generator, value, INTRINSIC_EVALUATE);
    case IR_ASSERT: return emit_call(generator, value, INTRINSIC_ASSERT);
    case IR_REDUCE: return emit_over_set(generator, value, INTRINSIC_REDUCE);
    case IR_DOT: return emit_dot(generator, value);
    case IR_COUNT: return emit_over_set(generator, value, INTRINSIC_COUNT);

    case IR_STORE: emit_store(generator, instruction); return operand_none;
    }
    UNREACHABLE();
}

static Operand emit_copy(CodeGenerator *generator, IrValue value) {
    Operand place = emit_value(generator, value);
    return place.space == IN_TEMPORARY ? place : assemble_copy(&generator->assembler, place);
}

static void emit_instructions(CodeGenerator *generator) {
    const IrBlock *block = &generator->body->block;

    for (IrValue value = 0; value < block->count; value++) {
        switch ((Emission)generator->emissions[value]) {
        case EMIT_IN_PLACE: generator->places.items[value] = emit_value(generator, value); break;
        case EMIT_AS_COPY: generator->places.items[value] = emit_copy(generator, value); break;
        case EMIT_ACCUMULATE: emit_accumulation(generator, &block->items[value]); break;
        case EMIT_NOTHING:
        case EMIT_AT_USE: break;
        }
    }
}

// ---- Tasks

// Adds a copy of the body at hand to a task: for all the rows of a wide one, or for one row.
static void emit_body(CodeGenerator *generator, Task *task, Rows rows) {
    const Program *program = generator->program;
    generator->rows = rows;
    generator->wide = task->wide;

    bool listed = is_listed(generator);
    const uint8_t **emissions = &generator->shared->emissions[listed];
    if (!*emissions) *emissions = select_instructions(generator->selector, generator->body, listed);
    generator->emissions = *emissions;
    VEC_RESERVE(&generator->scratch, &generator->places, generator->body->block.count);

    if (!task->size) task->code = (uint32_t)program->code.count;
    assembler_begin(&generator->assembler, task->size != 0);
    emit_instructions(generator);
    uint32_t temporaries = assembler_end(&generator->assembler);

    if (temporaries > task->temporaries) task->temporaries = temporaries;
    task->size = (uint32_t)program->code.count - task->code;
}

static void close_task(CodeGenerator *generator, Task *task) {
    if (!task->size) return;

    assemble(&generator->assembler, I_END, operand_zero);
    task->size++;
    task->run_invariant = generator->run_invariant;
    task->number = generator->program->task_count++;
    VEC_PUSH(generator->module->program_arena, &generator->program->entries[generator->entry].tasks, *task);
    *task = (Task){0};
}

static bool needs_narrow_code(const CodeGenerator *generator, uint32_t space, Rows rows) {
    const IrModule *module = generator->module;
    if (module->lanes > 1 && !generator->run_invariant) return true;

    // Globals that are scattered over their packs are quicker one by one, as they were written, than gathered.
    if (module->spaces.items[space].holds_packs && rows.list) return true;

    // Narrow code names its rows and follows their links once and for all, which actions would outdate.
    bool rows_stay = !module->rows_move || space == IR_GLOBALS;
    return rows_stay && rows.count < NARROW_ROWS;
}

static void emit_range(CodeGenerator *generator, Rows rows) {
    const IrModule *module = generator->module;
    uint32_t space = generator->body->space;

    if (needs_narrow_code(generator, space, rows)) {
        for (uint32_t i = 0; i < rows.count; i++)
            emit_body(generator, &generator->narrow, (Rows){rows_at(rows, i), 1, NULL});
        return;
    }

    close_task(generator, &generator->narrow);
    if (rows.list) rows.list = arena_copy(module->program_arena, rows.list, rows.count * sizeof *rows.list);
    Task task = {.wide = true, .table = space, .rows = rows};
    emit_body(generator, &task, rows);
    close_task(generator, &task);
}

static void emit_entry(CodeGenerator *generator, EntryPoint entry) {
    generator->entry = entry;

    VEC_EACH (loop, &generator->module->entries[entry]) {
        bool run_invariant = ir_loop_is_run_invariant(generator->module, loop);
        if (run_invariant != generator->run_invariant) close_task(generator, &generator->narrow);
        generator->run_invariant = run_invariant;

        BodyCode *shared = NEW_ARRAY(&generator->scratch, BodyCode, loop->bodies.count);
        VEC_EACH (range, &loop->ranges) {
            generator->body = &loop->bodies.items[range->body];
            generator->shared = &shared[range->body];
            emit_range(generator, range->rows);
        }
    }
    close_task(generator, &generator->narrow);
}

Program *generate_bytecode(IrModule *module) {
    assert(module->form == IR_FUSED);

    Program *program = NEW(module->program_arena, Program);
    program->clock = module->clock;
    program->lanes = module->lanes;
    program->observes_each_step = module->observes_each_step;
    program->unsound = module->unsound;
    program->library = module->library;
    program->derivatives = module->derivatives;

    CodeGenerator generator = {.module = module, .program = program, .scratch = arena_scratch(module->arena)};
    generator.assembler = assembler_open(module->program_arena, &generator.scratch, program);
    generator.selector = selector_open(module, &generator.scratch);
    for (int entry = 0; entry < ENTRY_POINTS; entry++) emit_entry(&generator, entry);
    arena_free(&generator.scratch);

    describe_storage(module, program);
    return program;
}
