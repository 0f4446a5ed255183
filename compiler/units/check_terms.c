// Measures a term. Most kinds follow a signature, as builtins.h describes them: a letter for each argument, and one for
// the result.
#include <string.h>

#include "compiler/builtins/builtins.h"
#include "compiler/units/unit_checker.h"

enum { FEW_OPERANDS = 6 };

static const char *chain_signature(Op op) {
    if (op == OP_AND || op == OP_OR) return "?>p";
    if (op >= OP_EQ && op <= OP_GE) return "a>p";
    return "a>a";
}

static const char *signature_of(const Term *term) {
    if (term->kind == T_CHAIN) return chain_signature(term->ops[1]);
    if (term->kind == T_CHOICE) return "?a>a";
    if (term->kind == T_SHIFT) return "a?>a";
    if (term->kind == T_ITEM) return "a1>a";
    if (term->kind == T_LOOKUP) return "?a>*";
    if (term->kind == T_APPLY && term->op == OP_NEGATE) return "a>a";

    // What is no built-in either, such as a set, asks nothing of its arguments.
    const Builtin *builtin = builtin_of(term);
    return builtin ? builtin->units : "?>p";
}

// The letter of an argument.
static char letter_of(const Term *term, const char *signature, uint32_t index) {
    uint32_t place = 0;
    while (place < index && signature[place + 1] != '>') place++;

    // The last letter stands for any further arguments, apart from the clock that some built-ins are handed.
    if (place < index && term->kind == T_APPLY) return '?';
    return signature[place];
}

// Whether scaling its arguments scales its value alike, so that a factor can pass through it.
static bool is_linear(const Term *term) {
    if (term->kind == T_APPLY) return term->op == OP_NEGATE || builtin_of(term)->scales;
    return term->kind != T_DRAW && term->kind != T_LOOKUP && term->kind != T_VECTOR;
}

// A term with its arguments measured.
typedef struct {
    const Term *term;
    const char *signature;
    char result;
    UnitTerm *operands;
    const Unit *shared; // by the operands whose letter is `a`
    const Unit *rival;  // of that unit, or NULL
} UnitOperation;

static bool shares(const UnitOperation *operation, uint32_t index) {
    return letter_of(operation->term, operation->signature, index) == 'a';
}

// Refuses the plain operands whose unit is in doubt, and notes the operation's rival unit. A unit is `imposed` by
// a table's points, or by the member that a distribution is for, whose parameters may all be plain.
static void check_plain_operands(UnitChecker *checker, UnitOperation *operation, bool imposed) {
    const Term *term = operation->term;
    bool meets_unit = imposed && term != checker->distribution;
    for (uint32_t i = 0; i < term->count; i++) {
        if (!shares(operation, i)) continue;
        meets_unit |= unit_is_firm(operation->operands[i].unit);
        operation->rival = rival_after(operation->shared, operation->rival, operation->operands[i]);
    }
    if (!meets_unit) return;

    bool sum = term->kind == T_CHAIN && (term->ops[1] == OP_ADD || term->ops[1] == OP_SUB);
    for (uint32_t i = 0; i < term->count; i++) {
        if (!shares(operation, i)) continue;
        if (sum) refuse_ambiguous_whole(checker, term->arguments[i], operation->shared);
        refuse_ambiguous(checker, operation->operands[i], operation->shared, operation->rival);
    }

    bool rounds = term->kind == T_APPLY && term->count == 1 && operation->result == 'a' && !is_linear(term);
    if (rounds) refuse_ambiguous_rounding(checker, operation->operands[0]);

    bool plain_points = term->kind == T_LOOKUP && term->count == 2 && !imposed && term->arguments[1]->kind != T_CLOCK;
    if (plain_points) refuse_ambiguous_points(checker, term, operation->shared, operation->rival);
}

// Converts the operands that share a unit to that unit.
static void bring_together(UnitChecker *checker, UnitOperation *operation) {
    for (uint32_t i = 0; i < operation->term->count; i++) {
        if (!shares(operation, i)) continue;

        UnitTerm *operand = &operation->operands[i];
        if (!unit_fits(operand->unit, operation->shared))
            unit_checker_clash(checker, operand->term->span, "this", operand->unit, "what it meets", operation->shared);
        *operand = unit_term_in(checker, *operand, operation->shared);
    }
}

// The factor from the hinted unit to `shared`, or 1 if the hint says nothing.
static Ratio factor_for_hint(const Unit *shared, const Unit *hint) {
    if (!hint || unit_is_open(hint)) return RATIO_ONE;
    if (!unit_is_firm(shared) || hint->dimension != shared->dimension) return RATIO_ONE;
    return ratio_over(hint->scale, shared->scale);
}

// The factor to leave outside. Operands that differ go straight to the unit that is wanted, or for a comparison to the
// finest of theirs, so that as little as possible is rounded.
static Ratio outer_factor(const UnitChecker *checker, const UnitOperation *operation, const Unit *hint) {
    if (operation->term == checker->distribution) return factor_for_hint(operation->shared, hint);
    if (!is_linear(operation->term)) return RATIO_ONE;

    const Ratio *finest = NULL;
    bool alike = true;
    for (uint32_t i = 0; i < operation->term->count; i++) {
        // 0 needs no factor.
        const UnitTerm *operand = &operation->operands[i];
        if (!shares(operation, i) || term_is_number(operand->term, 0)) continue;

        double factor = ratio_value(operand->factor);
        if (finest && factor != ratio_value(*finest)) alike = false;
        if (!finest || factor < ratio_value(*finest)) finest = &operand->factor;
    }

    if (finest && (alike || operation->result != 'a')) return *finest;
    return factor_for_hint(operation->shared, hint);
}

// An operand, with all of its factor put in that does not stay outside.
static const Term *operand_term(UnitChecker *checker, const UnitOperation *operation, uint32_t index, Ratio outer) {
    UnitTerm operand = operation->operands[index];
    switch (letter_of(operation->term, operation->signature, index)) {
    case 'a': operand.factor = ratio_over(operand.factor, outer); break;
    case 't': operand = unit_term_in(checker, operand, checker->units->time); break;
    case '1': operand = unit_term_in(checker, operand, &unit_one); break;
    default: break;
    }
    return unit_term_scaled(checker, operand);
}

typedef struct {
    UnitChecker *checker;
    const UnitOperation *operation;
    Ratio outer;
    uint32_t next;
} OperandRewrite;

static const Term *next_operand(void *context, const Term *old) {
    OperandRewrite *rewrite = context;
    if (rewrite->checker->dry_run) return old;

    uint32_t index = rewrite->next++;
    return operand_term(rewrite->checker, rewrite->operation, index, rewrite->outer);
}

// The unit of a result whose letter is `1` or `p`.
static const Unit *result_unit(const UnitOperation *operation) {
    const Term *term = operation->term;
    if (operation->result != '1') return &unit_plain;
    if (term->kind == T_GROUP && term->op != GROUP_COUNT) return &unit_plain;
    if (term->kind != T_APPLY) return &unit_tally;

    // A function such as EXP surely has no unit only if an argument's unit is sure.
    for (uint32_t i = 0; i < term->count; i++)
        if (unit_is_firm(operation->operands[i].unit)) return &unit_one;
    return &unit_tally;
}

// The unit of SCALE's items, which are products, or of INVERT's, which are reciprocals. It has no term.
static UnitTerm vector_product(Units *units, const UnitOperation *operation) {
    UnitTerm first = unit_term(NULL, operation->operands[0].unit);
    if (operation->term->op == VECTOR_INVERT) return unit_term_times(units, unit_term(NULL, &unit_plain), first, -1);
    return unit_term_times(units, first, unit_term(NULL, operation->operands[1].unit), 1);
}

// The results that a signature marks with `*`: those, a table's values, or the first operand times or over a time.
static UnitTerm special_result(UnitChecker *checker, const UnitOperation *operation, const Term *term) {
    Units *units = checker->units;
    if (term->kind == T_VECTOR_OP) {
        UnitTerm product = vector_product(units, operation);
        product.term = term;
        return product;
    }

    UnitTerm first = unit_term(term, operation->operands[0].unit);
    if (term->kind == T_LOOKUP || unit_is_loose(first.unit) || units->time == &unit_one) return first;

    double power = term->op == OP_RAMP ? 1 : -1;
    UnitTerm result = unit_term_times(units, first, unit_term(NULL, units->time), power);
    result.term = term;
    return result;
}

// The unit that the operands must share whatever theirs are, or a plain number's.
static const Unit *imposed_unit(const UnitChecker *checker, const Term *term) {
    if (term == checker->distribution) return checker->written;
    if (term->kind != T_LOOKUP || term->arguments[0]->kind != T_READ) return &unit_plain;

    Variable *table = checker->units->model->variables.items[term->arguments[0]->id];
    if (variable_is_series(table) && checker->units->time != &unit_one) return checker->units->time;

    const Unit *x = facts_of(checker->units, table)->x;
    return x ? x : &unit_plain;
}

// Finds the unit of each operand, and the one that they share.
static void check_operands(UnitChecker *checker, UnitOperation *operation, const Unit *hint) {
    const Term *term = operation->term;
    const Class *class = checker->class;
    bool passes_hint = operation->result == 'a' && is_linear(term);

    for (uint32_t i = 0; i < term->count; i++) {
        // In a set's expression, bare names are not this class's.
        checker->class = term_enters_set(term, i) ? NULL : class;

        bool shared = shares(operation, i);
        operation->operands[i] = unit_check(checker, term->arguments[i], passes_hint && shared ? hint : NULL);
        if (shared) operation->shared = unit_meet(operation->shared, operation->operands[i].unit);
    }
    checker->class = class;
}

// Checks a term by its signature.
static UnitTerm unit_check_operation(UnitChecker *checker, const Term *term, const Unit *hint) {
    Arena *arena = checker->units->model->arena;
    const char *signature = signature_of(term);
    const Unit *imposed = imposed_unit(checker, term);

    UnitTerm few[FEW_OPERANDS] = {{.unit = &unit_plain}};
    UnitOperation operation = {
        .term = term,
        .signature = signature,
        .result = signature[strlen(signature) - 1],
        .operands = few,
        .shared = imposed,
    };
    if (term->count > FEW_OPERANDS) operation.operands = NEW_ARRAY(arena, UnitTerm, term->count);

    check_operands(checker, &operation, hint);
    check_plain_operands(checker, &operation, unit_is_firm(imposed));
    bring_together(checker, &operation);

    Ratio outer = outer_factor(checker, &operation, hint);
    OperandRewrite rewrite = {.checker = checker, .operation = &operation, .outer = outer};
    const Term *rebuilt = term_map(arena, term, next_operand, &rewrite);

    if (operation.result == '*') return special_result(checker, &operation, rebuilt);
    if (operation.result != 'a') return unit_term(rebuilt, result_unit(&operation));
    return (UnitTerm){.term = rebuilt, .unit = operation.shared, .factor = outer, .rival = operation.rival};
}

static bool is_own_instance(const Term *instance) {
    if (instance->kind == T_ELEMENT) instance = instance->arguments[ELEMENT_OWNER];
    if (instance->kind == T_OWNER) instance = instance->arguments[0];
    return instance->kind == T_HERE;
}

static UnitTerm unit_check_read(UnitChecker *checker, const Term *term) {
    Units *units = checker->units;
    Variable *variable = units->model->variables.items[term->id];
    const UnitFacts *facts = facts_of(units, variable);

    // An index may have any unit, but what it is made of must agree.
    const Term *instance = term->arguments[0];
    if (!term_is_positional(instance) && !checker->dry_run) {
        instance = unit_check_as(checker, instance, NULL);
        term = term_make(units->model->arena, term, 1, &instance);
    }

    UnitTerm kept = unit_term(term, facts->unit);
    if (!facts->fixed && units_are_rivals(facts->unit, facts->rival)) kept.rival = facts->rival;

    // A subclass's own equations see a member in the unit in which the subclass redeclares it.
    if (!checker->class || !is_own_instance(instance) || variable->declared == N_TABLE) return kept;
    Variable *member = variable->unit_rule == UNIT_LIKE ? variable->unit_partner : variable;
    if (!facts_of(units, member)->redeclared) return kept;

    const Unit *seen = member_unit(units, checker->class, member);
    if (!unit_fits(kept.unit, seen)) return kept;
    return unit_term_in(checker, kept, seen);
}

// NULL for a leaf that has no unit of its own.
static const Unit *unit_of_leaf(const UnitChecker *checker, const Term *term) {
    Units *units = checker->units;
    if (term->kind == T_ERROR) return &unit_unknown;
    if (term->kind == T_CLOCK) return units->time;
    if (term->kind == T_MATRIX) return declared_unit(units, units->model->build->matrix_labels.items[term->id].node);
    if (term->kind == T_LOCAL && checker->locals) return checker->locals->units[term->id];
    return NULL;
}

static UnitTerm unit_check_leaf(UnitChecker *checker, const Term *term) {
    const Unit *unit = unit_of_leaf(checker, term);
    return unit_term(term, unit ? unit : &unit_plain);
}

// A quantity becomes its bare number.
static UnitTerm unit_check_quantity(UnitChecker *checker, const Term *term) {
    const Unit *unit = unit_of_node(checker->units, term->unit);
    if (checker->dry_run) return unit_term(term, unit);

    // Other tools check units too, so a model that is built for one remembers this one.
    Model *model = checker->units->model;
    uint32_t place = 0;
    if (model->keeps_call && unit->count) {
        VEC_PUSH(model->arena, &model->number_units, unit_text(model->arena, unit));
        place = (uint32_t)model->number_units.count;
    }

    double number = term->arguments[0]->number;
    return unit_term(LEAF(model->arena, .kind = T_NUMBER, .id = place, .number = number, .span = term->span), unit);
}

// Picks the rule for a term. Any that has none of its own follows a signature.
static UnitTerm unit_check_kind(UnitChecker *checker, const Term *term, const Unit *hint) {
    TermKind kind = term->kind;
    if (kind == T_READ) return unit_check_read(checker, term);
    if (kind == T_QUANTITY) return unit_check_quantity(checker, term);
    if (kind == T_CALL) return unit_check_call(checker, term);
    if (kind == T_NEAR || kind == T_EFFECT) return unit_check_agent_term(checker, term);
    if (kind == T_MATRIX || term->count == 0) return unit_check_leaf(checker, term);

    if (kind == T_CHAIN && (term->ops[1] == OP_MUL || term->ops[1] == OP_DIV)) return unit_check_product(checker, term);
    if (kind == T_APPLY) {
        if (term->op == OP_POW || term->op == OP_SQRT) return unit_check_power(checker, term);
        if (term->op == OP_SAFEDIV) return unit_check_quotient(checker, term);
        if (term->op == OP_OVERRIDE) return unit_check(checker, term->arguments[1], hint);
    }
    return unit_check_operation(checker, term, hint);
}

UnitTerm unit_check(UnitChecker *checker, const Term *term, const Unit *hint) {
    Units *units = checker->units;
    if (units->depth == MAX_UNIT_DEPTH) units->too_deep = true;
    if (units->too_deep) return unit_term(&term_error, &unit_unknown);

    units->depth++;
    UnitTerm checked = unit_check_kind(checker, term, hint);
    units->depth--;
    return checked;
}

const Term *unit_check_as(UnitChecker *checker, const Term *term, const Unit *wanted) {
    UnitTerm checked = unit_check(checker, term, wanted);
    if (wanted) checked = unit_term_in(checker, checked, wanted);
    return unit_term_scaled(checker, checked);
}
