// Checks expressions that stand for numbers.
#include "compiler/builtins/operators.h"
#include "compiler/check/dimensions.h"
#include "compiler/check/vectors.h"
#include "compiler/syntax/build.h"

// Two instances are the same if their rows are, which has a meaning only within one table.
static const Term *compare_instances(const Scope *scope, const Node *node) {
    ObjectTerm left = check_instance(scope, node->kids[0]);
    ObjectTerm right = check_instance(scope, node->kids[1]);
    if (!left.class || !right.class) return &term_error;

    if (left.class->table != right.class->table || left.class->table == GLOBAL_TABLE)
        return scope_error(scope, node, NULL, "these are instances of different classes, so they are never the same");
    return term_binary(scope->model->arena, left.term, operator_op(node->kids[1]->preceding_op), right.term);
}

static bool compares_instances(const Scope *scope, const Node *chain) {
    BinaryOperator op = chain->kids[1]->preceding_op;
    if (op != J_EQ && op != J_NE) return false;
    return names_an_instance(scope, chain->kids[0]) && names_an_instance(scope, chain->kids[1]);
}

static const Term *check_chain(const Scope *scope, const Node *node) {
    Arena *arena = scope->model->arena;
    assert(node->count >= 2);
    if (compares_instances(scope, node)) return compare_instances(scope, node);

    const Term *refused = refuse_unquoted_date(scope, node);
    if (refused) return refused;

    // The term copies its operands, so a short chain needs no allocation for them.
    const Term *few[4];
    const Term **operands = few;
    if (node->count > COUNT_OF(few)) operands = NEW_ARRAY(arena, const Term *, node->count);

    bool is_comparison = node_precedence(node) == PRECEDENCE_COMPARISON;
    uint8_t *ops = NEW_ARRAY(arena, uint8_t, node->count);
    for (uint32_t i = 0; i < node->count; i++) {
        ops[i] = operator_op(node->kids[i]->preceding_op);
        operands[i] = is_comparison ? check_compared(scope, node->kids[i], node->kids[1 - i])
                                    : check_number(scope, node->kids[i]);
    }

    Term shape = {.kind = T_CHAIN, .ops = ops, .span = scope_span(scope, node)};
    return term_make(arena, &shape, node->count, operands);
}

// A negative literal becomes a number, so that it can stand wherever a literal can.
static const Term *check_negation(const Scope *scope, const Node *node) {
    Arena *arena = scope->model->arena;
    const Term *operand = check_number(scope, node->kids[0]);
    Span span = scope_span(scope, node);

    if (operand->kind == T_NUMBER) return LEAF(arena, .kind = T_NUMBER, .number = -operand->number, .span = span);
    return TERM(arena, (.kind = T_APPLY, .op = OP_NEGATE, .span = span), operand);
}

static const Term *check_power(const Scope *scope, const Node *node) {
    const Term *base = check_number(scope, node->kids[0]);
    const Term *exponent = check_number(scope, node->kids[1]);
    return TERM(scope->model->arena, (.kind = T_APPLY, .op = OP_POW, .span = scope_span(scope, node)), base, exponent);
}

static const Term *check_quantity(const Scope *scope, const Node *node) {
    Arena *arena = scope->model->arena;
    scope->model->build->met_unit = true;

    const Term *number = term_number(arena, node->number);
    return TERM(arena, (.kind = T_QUANTITY, .unit = node->kids[0], .span = scope_span(scope, node)), number);
}

static const Term *check_item_read(const Scope *scope, const Node *node) {
    if (node_is_vector(scope, node->kids[0])) return check_item_of_vector(scope, node);
    if (scope->frame && node->count == 2) return check_item_of_vector(scope, node);
    if (!scope->frame && report_element(scope->model, node)) return &term_error;
    return scope_error(scope, node, "a member of an instance follows a dot, as in Team[3].Skill",
                       "this is not a number");
}

static const Term *report_not_a_number(const Scope *scope, const Node *node) {
    if (node->kind == N_SELF)
        return scope_error(scope, node, "SELF.Name reads one of its members", "SELF is an instance, not a number");
    if (node->kind == N_EXTENT)
        return scope_error(scope, node, "use COUNT or a group operator such as GROUPSUM",
                           "this is a set, not a number");
    return scope_error(scope, node, NULL, "a number is needed here");
}

const Term *check_number(const Scope *scope, const Node *node) {
    Arena *arena = scope->model->arena;
    Span span = scope_span(scope, node);
    NodeKind kind = node->kind;

    // Operands
    if (kind == N_NAME || kind == N_DOT || indexes_a_member(scope, node)) return check_name(scope, node);
    if (kind == N_NUMBER) return LEAF(arena, .kind = T_NUMBER, .number = node->number, .span = span);
    if (kind == N_QUANTITY) return check_quantity(scope, node);
    if (kind == N_TIME) return LEAF(arena, .kind = T_CLOCK, .op = CLOCK_TIME, .span = span);
    if (kind == N_DT) return LEAF(arena, .kind = T_CLOCK, .op = CLOCK_DT, .span = span);

    // Operators
    if (kind == N_CHAIN) return check_chain(scope, node);
    if (kind == N_PAREN || kind == N_PLUS) return check_number(scope, node->kids[0]);
    if (kind == N_NEGATE) return check_negation(scope, node);
    if (kind == N_POWER) return check_power(scope, node);
    if (kind == N_CALL) return check_call(scope, node);
    if (kind == N_INDEX) return check_item_read(scope, node);

    return report_not_a_number(scope, node);
}

const Term *check_optional(const Scope *scope, const Node *node, double absent) {
    if (!node) return term_number(scope->model->arena, absent);
    return check_number(scope, node);
}
