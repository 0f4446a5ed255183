// Builds the loads of members with dimensions. An element that the row alone decides is reached through a map, which is
// worked out here once for all rows; the stride pass finds those that are affine. Any other has its row worked out as
// the run goes on, and is gathered.
#include "compiler/lower/lowering.h"
#include "runtime/base/map.h"
#include "runtime/base/text.h"

static const Shape *shape_of(const EquationBuilder *equation, const Term *term) {
    return &equation->lowering->module->library.shapes.items[term->id];
}

// ---- Elements that the row decides

// Writes bytes that are the same for two positional terms only if they mean the same.
static void write_key(Text *key, const Term *term) {
    uint32_t words[] = {term->kind, term->op, term->id, term->count};
    text_add_bytes(key, (const char *)words, sizeof words);

    if (term->kind == T_NUMBER) text_add_bytes(key, (const char *)&term->number, sizeof term->number);
    if (term->kind == T_CHAIN) text_add_bytes(key, (const char *)term->ops + 1, term->count - 1);
    for (uint32_t i = 0; i < term->count; i++) write_key(key, term->arguments[i]);
}

static const uint32_t *tabulate(IrModule *module, uint32_t space, const Term *instance) {
    uint32_t rows = module->spaces.items[space].rows;
    uint32_t *targets = NEW_ARRAY(module->program_arena, uint32_t, rows);
    Evaluator evaluator = ir_link_evaluator(module);

    for (uint32_t row = 0; row < rows; row++) {
        EvalContext context = eval_context_at(space, row);
        eval_reset(&evaluator);
        targets[row] = eval_instance(&evaluator, instance, &context, false);
    }
    return targets;
}

uint32_t map_of_instance(const EquationBuilder *equation, const Term *instance, uint32_t to) {
    Lowering *lowering = equation->lowering;
    IrModule *module = lowering->module;
    assert(term_is_positional(instance) && !module->spaces.items[equation->space].grows);

    Text key = {.arena = module->arena};
    text_add_bytes(&key, (const char *)&equation->space, sizeof equation->space);
    write_key(&key, instance);

    uint32_t **known = (uint32_t **)map_slot(module->arena, &lowering->instance_maps, key.items, key.count);
    if (*known) return **known;

    IrMap map = {.from = equation->space, .to = to, .single = true};
    map.links.targets = tabulate(module, equation->space, instance);
    uint32_t id = add_fixed_map(lowering, map, ir_space_rows(module, map.from), ir_space_rows(module, to));
    *known = arena_copy(module->arena, &id, sizeof id);
    return id;
}

static bool leads_somewhere_from_all(const Links *links, Rows rows) {
    for (uint32_t i = 0; i < rows.count; i++)
        if (links->targets[rows_at(rows, i)] == NONE) return false;
    return true;
}

void assert_element_exists(EquationBuilder *equation, const Term *element, Predicate *predicate) {
    IrBuilder *builder = &equation->builder;
    IrModule *module = builder->module;
    IrValue missing;

    if (element->kind_set & KIND(T_HERE)) {
        uint32_t map = map_of_instance(equation, element, shape_of(equation, element)->table);
        if (leads_somewhere_from_all(&module->maps.items[map].links, equation->rows)) return;

        IrValue target = ir_load(builder, targets_of_map(equation, map), ir_at_own_row(equation->space));
        missing = ir_binary_number(builder, target, OP_LT, 0);
    } else {
        Evaluator evaluator = ir_link_evaluator(module);
        if (eval_instance(&evaluator, element, &(EvalContext){0}, false) != NONE) return;
        missing = ir_number(builder, 1);
    }
    build_assertion(equation, predicate, FAULT_UNLINKED, element, missing, NULL, 0);
}

// Returns a given array of each element's number along an axis.
static uint32_t numbers_along(const EquationBuilder *equation, const Shape *shape, uint32_t axis) {
    Lowering *lowering = equation->lowering;
    IrModule *module = lowering->module;

    uint32_t key[] = {shape->table, axis};
    uint32_t **known = (uint32_t **)map_slot(module->arena, &lowering->axis_arrays, key, sizeof key);
    if (*known) return **known;

    uint32_t rows = module->spaces.items[shape->table].rows;
    double *numbers = NEW_DENSE_ARRAY(module->program_arena, double, rows);
    const Axis *along = &shape->axes[axis];
    uint32_t stride = shape_stride(shape, axis);
    assert(!rows || rows % shape->size == 0);
    for (uint32_t row = 0; row < rows;)
        for (uint32_t position = 0; position < along->size; position++)
            for (uint32_t i = 0; i < stride; i++) numbers[row++] = axis_number(along, position);

    uint32_t array = ir_add_array(module, shape->table, IR_GIVEN, equation->variable->id);
    ir_array(module, array)->given = numbers;
    *known = arena_copy(module->arena, &array, sizeof array);
    return array;
}

IrValue build_index(EquationBuilder *equation, const Term *index) {
    return load_at(equation, numbers_along(equation, shape_of(equation, index), index->op), index->arguments[0]);
}

IrValue build_owner(EquationBuilder *equation, const Term *owner, Predicate *predicate) {
    IrBuilder *builder = &equation->builder;
    IrValue row = build_expression(equation, owner->arguments[0], predicate);
    return ir_apply(builder, OP_FLOOR, ir_binary_number(builder, row, OP_DIV, shape_of(equation, owner)->size));
}

// ---- Elements that the run decides

// Whether arithmetic can find the row. Otherwise it takes a search, or a look at what is declared.
static bool is_regular(const Shape *shape) {
    for (uint32_t axis = 0; axis < shape->rank; axis++)
        if (shape->axes[axis].numbers) return false;
    return !shape->declared;
}

// Returns the position along an axis that an index gives, and asserts that there is one.
static IrValue build_position(EquationBuilder *equation, const Term *element, uint32_t which, Predicate *predicate) {
    IrBuilder *builder = &equation->builder;
    const Axis *axis = &shape_of(equation, element)->axes[which];
    IrValue index = build_expression(equation, element->arguments[ELEMENT_INDICES + which], predicate);
    IrValue position = ir_binary_number(builder, index, OP_SUB, axis->first);

    // Only a position that exists is what clamping and rounding make of it. That excludes NaN too.
    IrValue clamped = ir_binary_number(builder, ir_binary_number(builder, position, OP_MAX, 0), OP_MIN, axis->size - 1);
    IrValue missing = ir_binary(builder, position, OP_NE, ir_apply(builder, OP_FLOOR, clamped));

    IrValue values[] = {index, ir_number(builder, which)};
    build_assertion(equation, predicate, FAULT_NO_ELEMENT, element, missing, values, COUNT_OF(values));
    return position;
}

IrValue build_computed_read(EquationBuilder *equation, const Term *read, Predicate *predicate) {
    IrBuilder *builder = &equation->builder;
    const Term *element = read->arguments[0];
    assert(element->kind == T_ELEMENT);

    const Shape *shape = shape_of(equation, element);
    if (!is_regular(shape)) return build_evaluation(equation, read, predicate);

    const Term *owner = element->arguments[ELEMENT_OWNER];
    assert_linked(equation, owner, predicate);
    IrValue row = build_expression(equation, owner, predicate);
    for (uint32_t axis = 0; axis < shape->rank; axis++) {
        IrValue so_far = ir_binary_number(builder, row, OP_MUL, shape->axes[axis].size);
        row = ir_binary(builder, so_far, OP_ADD, build_position(equation, element, axis, predicate));
    }
    return ir_emit(builder, (IrInstruction){.opcode = IR_GATHER, .id = read->id, .count = 1, .operands = {row}});
}
