#include "compiler/lower/dot_products.h"

#include "compiler/analysis/element_reads.h"

const uint32_t *elements_of_pairs(Lowering *lowering, uint32_t sets, const Term *read) {
    const IrModule *module = lowering->module;
    const Term *instance = read->arguments[0];
    bool is_one_hop = instance->kind == T_HOP && instance->arguments[0]->kind == T_HERE;
    if (is_one_hop) return module->maps.items[instance->id].links.targets;

    EquationBuilder pairs = {.lowering = lowering, .space = module->maps.items[sets].to};
    uint32_t map = map_of_instance(&pairs, instance, ir_array(module, read->id)->space);
    return module->maps.items[map].links.targets;
}

static bool is_product_of_elements(const Term *term) {
    if (term->kind != T_CHAIN || term->count != 2 || term->ops[1] != OP_MUL || !term_uses_shapes(term)) return false;
    return is_positional_read(term->arguments[0]) && is_positional_read(term->arguments[1]);
}

// The number of pairs that each of these owners has, or 0 if that differs.
static uint32_t common_length(const Links *sets, Rows owners) {
    uint32_t length = owners.count ? links_from(sets, owners.first).count : 0;

    for (uint32_t i = 0; i < owners.count; i++)
        if (links_from(sets, rows_at(owners, i)).count != length) return 0;
    return length;
}

// Whether the elements of each owner's pairs follow each other in memory.
static bool reads_ranges(const Links *sets, Rows owners, const uint32_t *elements) {
    for (uint32_t i = 0; i < owners.count; i++) {
        Rows pairs = links_from(sets, rows_at(owners, i));
        if (elements[pairs.first] == NONE) return false;

        for (uint32_t k = 1; k < pairs.count; k++)
            if (elements[pairs.first + k] != elements[pairs.first] + k) return false;
    }
    return true;
}

// Returns the map from each owner to the range of the array that a factor reads.
static uint32_t map_to_ranges(const EquationBuilder *equation, uint32_t sets, const Term *factor, uint32_t length) {
    Lowering *lowering = equation->lowering;
    IrModule *module = lowering->module;
    const uint32_t *elements = elements_of_pairs(lowering, sets, factor);
    const uint32_t *starts = module->maps.items[sets].links.starts;

    uint32_t *firsts = all_none(module->program_arena, module->spaces.items[equation->space].rows);
    for (uint32_t i = 0; i < equation->rows.count; i++) {
        uint32_t owner = rows_at(equation->rows, i);
        firsts[owner] = elements[starts[owner]];
    }

    IrMap map = {
        .from = equation->space, .to = ir_array(module, factor->id)->space, .links = {NULL, firsts}, .length = length};
    return add_fixed_map(lowering, map, equation->rows, ir_space_rows(module, map.to));
}

IrValue build_dot_product(EquationBuilder *equation, uint32_t sets, const Term *expression) {
    Lowering *lowering = equation->lowering;
    if (!is_product_of_elements(expression)) return NONE;

    // An ensemble has the runs in its lanes, so only a set that it unrolls gains.
    Links links = lowering->module->maps.items[sets].links;
    uint32_t length = common_length(&links, equation->rows);
    uint32_t longest = lowering->module->lanes > 1 ? SMALL_SET : SUM_CHUNK;
    if (!length || length > longest) return NONE;

    const Term *values = expression->arguments[0];
    const Term *weights = expression->arguments[1];
    if (!reads_ranges(&links, equation->rows, elements_of_pairs(lowering, sets, values))) return NONE;
    if (!reads_ranges(&links, equation->rows, elements_of_pairs(lowering, sets, weights))) return NONE;

    IrInstruction dot = {.opcode = IR_DOT, .id = values->id};
    dot.access = ir_through(map_to_ranges(equation, sets, values, length));
    dot.weights = weights->id;
    dot.weight_map = map_to_ranges(equation, sets, weights, length);
    return ir_emit(&equation->builder, dot);
}
