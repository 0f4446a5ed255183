// Builds group operators. The expression becomes an array of its own, and the operator a plain reduction of it. That
// array is over the members where the expression does not read SELF, and else over pairs (pairs.h). Small sets of like
// size are unrolled instead (unroll.h), and some sums are dot products (dot_products.h). An expression that could fail
// is left to the evaluator, since such an array is worked out for rows that are in no set, too.
#include "compiler/analysis/element_reads.h"
#include "compiler/lower/dot_products.h"
#include "compiler/lower/pairs.h"
#include "compiler/lower/representatives.h"
#include "compiler/lower/unroll.h"
#include "runtime/program/grouping.h"

// How an equation reaches a set's members.
typedef struct {
    EquationBuilder *equation;
    Predicate *predicate;
    uint32_t map;
    const Term *from;             // the instance that the map is followed from
    const PairSpace *pairs;       // if the map leads to pairs; else NULL
    const UnrolledSets *unrolled; // or NULL
} MemberAccess;

// ---- Reductions

// Adds a reduction or a count, for the rows that the map is followed from.
static IrValue emit_over_members(const MemberAccess *members, IrInstruction instruction) {
    EquationBuilder *equation = members->equation;
    const Lowering *lowering = equation->lowering;
    uint32_t owners = lowering->module->maps.items[members->map].from;
    instruction.access = ir_through(members->map);

    bool from_own_row = members->from->kind == T_HERE || (owners == IR_GLOBALS && equation->space == IR_GLOBALS);
    if (from_own_row) return ir_emit(&equation->builder, instruction);

    EquationBuilder part = open_part(equation, owners, lowering->maps.items[members->map].domain);
    uint32_t results = close_part(&part, ir_emit(&part.builder, instruction));
    return load_at(equation, results, members->from);
}

static IrValue count_members(const MemberAccess *members) {
    const IrMap *map = &members->equation->lowering->module->maps.items[members->map];
    if (members->from->kind == T_GLOBAL && !map->varies)
        return ir_number(&members->equation->builder, links_from(&map->links, 0).count);

    return emit_over_members(members, (IrInstruction){.opcode = IR_COUNT});
}

// Reduces an array, or without one an expression that reads SELF, member by member.
static IrValue reduce_unrolled(const MemberAccess *members, Op op, uint32_t array, const Term *expression) {
    EquationBuilder *equation = members->equation;
    IrBuilder *builder = &equation->builder;
    const UnrolledSets *sets = members->unrolled;
    IrValue result = ir_number(builder, op_neutral(op));

    for (uint32_t nth = 0; nth < sets->largest; nth++) {
        // A padded load gives 0 for a member that is not there, which a sum ignores.
        bool needs_mask = nth >= sets->smallest && (array == NONE || op != OP_ADD);
        IrValue is_there = needs_mask ? ir_binary_number(builder, count_members(members), OP_GT, nth) : NONE;
        Predicate there = where_true(is_there, members->predicate);

        IrValue value;
        if (array != NONE) {
            value = load_at(equation, array, sets->hops[nth]);
        } else {
            Rebinding rebinding = {sets->hops[nth], &term_here};
            const Term *own = rebind(builder->module->program_arena, expression, rebinding);
            value = build_expression(equation, own, needs_mask ? &there : members->predicate);
        }

        if (needs_mask) value = ir_select(builder, is_there, value, ir_number(builder, op_neutral(op)));
        result = ir_binary(builder, result, op, value);
    }
    return result;
}

static IrValue reduce_array(const MemberAccess *members, Op op, uint32_t array) {
    if (members->unrolled) return reduce_unrolled(members, op, array, NULL);
    return emit_over_members(members, (IrInstruction){.opcode = IR_REDUCE, .op = op, .id = array});
}

// Returns an array that is true in the rows where a part's tests have met a NaN, or NONE if they cannot.
static uint32_t define_tested_nan(EquationBuilder *part) {
    if (part->tested_nan == NONE) return NONE;

    IrModule *module = part->lowering->module;
    uint32_t array = ir_add_array(module, part->space, part->timing, part->variable->id);
    ir_define(module, array, part->rows, ir_slice(&part->builder, part->tested_nan));
    return array;
}

// Returns an array of the expression's values, over all that the map may lead to. A test of NaN in it counts against
// an owner only if the row is among its members.
static uint32_t build_over_members(const MemberAccess *members, const Term *expression) {
    EquationBuilder *equation = members->equation;
    const Lowering *lowering = equation->lowering;
    IrModule *module = lowering->module;
    if (expression->kind == T_READ && expression->arguments[0]->kind == T_HERE) return expression->id;

    uint32_t space = module->maps.items[members->map].to;
    EquationBuilder part = open_part(equation, space, lowering->maps.items[members->map].range);
    IrValue value = build_root(&part, expression);
    uint32_t tested_nan = define_tested_nan(&part);
    uint32_t values = close_part(&part, value);

    if (tested_nan != NONE) note_tested_nan(equation, members->predicate, reduce_array(members, OP_ADD, tested_nan));
    return values;
}

// Whether each set's targets rise, as those of a map to many must.
static bool sets_rise(const Links *sets, uint32_t owners) {
    for (uint32_t owner = 0; owner < owners; owner++)
        for (uint32_t i = sets->starts[owner] + 1; i < sets->starts[owner + 1]; i++)
            if (sets->targets[i - 1] >= sets->targets[i]) return false;
    return true;
}

static bool counts_up(const uint32_t *targets, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (targets[i] != i) return false;
    return true;
}

// A sum of a member along some of its dimensions needs no array over the pairs: it can reduce the member itself.
// Returns the map for that, or NONE.
static uint32_t map_to_elements(const MemberAccess *members, const Term *expression) {
    Lowering *lowering = members->equation->lowering;
    IrModule *module = lowering->module;
    if (!is_positional_read(expression) || !term_uses_shapes(expression)) return NONE;

    IrMap map = module->maps.items[members->map];
    uint32_t pair_count = module->spaces.items[map.to].rows;
    map.to = ir_array(module, expression->id)->space;
    map.links.targets = elements_of_pairs(lowering, members->map, expression);
    if (!sets_rise(&map.links, module->spaces.items[map.from].rows)) return NONE;
    if (counts_up(map.links.targets, pair_count)) map.links.targets = NULL;
    return add_fixed_map(lowering, map, members->equation->rows, ir_space_rows(module, map.to));
}

static IrValue reduce_expression(const MemberAccess *members, Op op, const Term *expression) {
    Arena *arena = members->equation->lowering->module->program_arena;

    if (members->pairs) {
        expression = rebind(arena, expression, members->pairs->hops);

        MemberAccess direct = *members;
        direct.map = map_to_elements(members, expression);
        if (direct.map != NONE) return reduce_array(&direct, op, expression->id);

        IrValue dot = op == OP_ADD ? build_dot_product(members->equation, members->map, expression) : NONE;
        if (dot != NONE) return dot;
    }
    if (members->unrolled && term_reads_outside(expression, 0)) return reduce_unrolled(members, op, NONE, expression);
    return reduce_array(members, op, build_over_members(members, expression));
}

// ---- Operators

// `condition` is that of the set's SELECTs, or NULL.
static IrValue count_selected(const MemberAccess *members, const Term *condition) {
    const Lowering *lowering = members->equation->lowering;
    const Variables *variables = &lowering->model->variables;
    Arena *arena = lowering->module->program_arena;
    if (!condition) return count_members(members);

    // A state is 0 or 1 already, so it needs no other array.
    bool reads_variable = condition->kind == T_READ && condition->id < variables->count;
    bool is_state = reads_variable && variables->items[condition->id]->declared == N_STATE;
    const Term *truth = is_state ? condition : term_binary(arena, condition, OP_NE, term_number(arena, 0));
    return reduce_expression(members, OP_ADD, truth);
}

static IrValue build_operator(const MemberAccess *members, const Term *group, const Term *condition) {
    EquationBuilder *equation = members->equation;
    IrBuilder *builder = &equation->builder;
    Arena *arena = builder->module->program_arena;
    GroupingRule rule = grouping_rule(group->op);
    if (group->op == GROUP_COUNT) return count_selected(members, condition);

    IrValue count = rule.needs_members ? count_selected(members, condition) : NONE;

    const Term *share = group->arguments[GROUP_BODY];
    if (rule.is_logical) share = term_binary(arena, share, rule.test, term_number(arena, 0));
    if (condition) share = term_if(arena, condition, share, term_number(arena, op_neutral(rule.reduction)));

    IrValue result = reduce_expression(members, rule.reduction, share);
    if (rule.is_logical) result = ir_binary_number(builder, result, rule.test, 0);
    if (rule.averages) result = ir_binary(builder, result, OP_DIV, count);
    if (!rule.needs_members) return result;

    Predicate empty = where_false(count, members->predicate);
    return ir_select(builder, count, result, build_expression(equation, group->arguments[GROUP_EMPTY], &empty));
}

// ---- The choice of a way

static bool may_fail(const Lowering *lowering, const Term *term) {
    if (term->kind_set & (KIND(T_DRAW) | KIND(T_REQUIRE) | KIND(T_CALL) | KIND(T_NEAR))) return true;
    if (term->kind_set & (KIND(T_ITEM) | KIND(T_STATISTIC))) return true;
    if (!(term->kind_set & (KIND(T_HOP) | KIND(T_ELEMENT)))) return false;
    if (term->kind == T_ELEMENT && term->op != ELEMENT_EXISTS) return true;
    if (term->kind == T_HOP && !lowering->maps.items[term->id].total) return true;

    for (uint32_t i = 0; i < term->count; i++)
        if (may_fail(lowering, term->arguments[i])) return true;
    return false;
}

// Whether the owners and their members stay as they are, so that maps made now stay right.
static bool stays_as_it_is(const EquationBuilder *equation, const Term *group) {
    const Lowering *lowering = equation->lowering;
    return !lowering->module->spaces.items[equation->space].grows && !follows_dynamic_links(lowering, group);
}

// `kinds` are those in the expression and the conditions.
static const UnrolledSets *try_unrolling(const EquationBuilder *equation, const Term *group, const Term *set,
                                         uint64_t kinds, bool reads_self) {
    if (set->kind != T_LINKED || set->arguments[0]->kind != T_HERE || !stays_as_it_is(equation, group)) return NULL;
    if (reads_self && kinds & (KIND(T_GROUP) | KIND(T_HOP) | KIND(T_ELEMENT) | KIND(T_INDEX))) return NULL;

    bool plain_sum = grouping_rule(group->op).reduction == OP_ADD && !reads_self;
    const UnrolledSets *sets = unroll_sets(equation->lowering, set->id, plain_sum);

    // The expression is unrolled for every owner, but one without members must not come to depend on what it reads.
    return sets && reads_self && !sets->smallest ? NULL : sets;
}

static void assert_sources_linked(EquationBuilder *equation, const Term *set, Predicate *predicate) {
    if (set->kind == T_LINKED) {
        assert_linked(equation, set->arguments[0], predicate);
        return;
    }
    for (uint32_t i = 0; i < set->count; i++) assert_sources_linked(equation, set->arguments[i], predicate);
}

// Works the operator out for the representatives alone, in an array that the other rows read.
static IrValue build_for_representatives(EquationBuilder *equation, const Term *group, Representatives representatives,
                                         Predicate *predicate) {
    EquationBuilder part = open_part(equation, equation->space, representatives.rows);
    IrValue value = build_group(&part, group, NULL);
    uint32_t tested_nan = define_tested_nan(&part);
    uint32_t values = close_part(&part, value);

    IrBuilder *builder = &equation->builder;
    IrAccess access = ir_through(representatives.map);
    if (tested_nan != NONE) note_tested_nan(equation, predicate, ir_load(builder, tested_nan, access));
    return ir_load(builder, values, access);
}

// Whether the operator needs no predicate, and its rows stay as they are.
static bool can_be_shared(const EquationBuilder *equation, const Term *group, const Term *set) {
    bool may_be_unlinked = set->kind_set & KIND(T_HOP);
    return !may_be_unlinked && !may_fail(equation->lowering, group->arguments[GROUP_EMPTY]) &&
           stays_as_it_is(equation, group);
}

IrValue build_group(EquationBuilder *equation, const Term *group, Predicate *predicate) {
    const Lowering *lowering = equation->lowering;
    const Term *body = group->arguments[GROUP_BODY];

    // The SELECTs around the set become one condition, in which the innermost is asked first.
    const Term *set = group->arguments[GROUP_SET];
    const Term *condition = NULL;
    for (; set->kind == T_SELECT; set = set->arguments[0]) {
        const Term *inner = set->arguments[1];
        condition = condition ? term_binary(lowering->module->program_arena, inner, OP_AND, condition) : inner;
    }

    if (set->kind_set & KIND(T_SELECT) || may_fail(lowering, body) || (condition && may_fail(lowering, condition)))
        return build_evaluation(equation, group, predicate);

    uint64_t kinds = body->kind_set | (condition ? condition->kind_set : 0);
    bool reads_self = term_reads_outside(body, 0) || (condition && term_reads_outside(condition, 0));

    Representatives representatives;
    bool shareable = reads_self && term_uses_shapes(group) && can_be_shared(equation, group, set);
    if (shareable && find_representatives(equation, group, &representatives))
        return build_for_representatives(equation, group, representatives, predicate);

    const UnrolledSets *unrolled = try_unrolling(equation, group, set, kinds, reads_self);
    PairSpace pairs;
    MemberAccess members;
    if (unrolled || (set->kind == T_LINKED && !reads_self)) {
        members = (MemberAccess){equation, predicate, set->id, set->arguments[0], NULL, unrolled};
    } else if (stays_as_it_is(equation, group) && make_pair_space(equation, set, group->id, &pairs)) {
        members = (MemberAccess){equation, predicate, pairs.map, &term_here, &pairs, NULL};
    } else {
        return build_evaluation(equation, group, predicate);
    }

    assert_sources_linked(equation, set, predicate);
    return build_operator(&members, group, condition);
}
