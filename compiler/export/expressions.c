// Spells names, numbers, operators and choices.
#include "compiler/export/exporter.h"
#include "runtime/base/number.h"

enum {
    MAX_EXPORT_DEPTH = 4 * MAX_NESTING, // expressions within expressions, once functions are inlined
    MAX_ABSORBING_DEPTH = 32,           // past it, a hidden variable stays one
};

// Whether the formula is a condition that the tool does not take for a number.
static bool is_bare_condition(const Exporter *exporter, Formula formula) {
    if (formula.precedence == PREC_COMPARE) return exporter->dialect->nests_choices;
    return formula.precedence == PREC_OR || formula.precedence == PREC_AND;
}

Formula export_number(Exporter *exporter, double number) {
    Formula formula = {.precedence = PREC_PRODUCT, .risky = !isfinite(number), .known = true, .number = number};
    if (isnan(number)) {
        formula.text = "0 / 0";
    } else if (isinf(number)) {
        formula.text = number > 0 ? "1 / 0" : "(-1) / 0";
    } else {
        char text[NUMBER_TEXT_SIZE];
        size_t size = number_format(number == 0 ? 0 : number, text); // never -0
        formula.text = arena_string(&exporter->scratch, text, size);

        // Tools differ on how tightly a sign binds, so it counts as a sum.
        formula.precedence = number < 0 ? PREC_SUM : PREC_ATOM;
    }
    return formula;
}

static const char *choice_text(Exporter *exporter, const char *condition, const char *yes, const char *no) {
    const char *const *around = exporter->dialect->choice;
    return arena_printf(&exporter->scratch, "%s%s%s%s%s%s%s", around[0], condition, around[1], yes, around[2], no,
                        around[3]);
}

const char *export_equation(Exporter *exporter, Formula formula) {
    return is_bare_condition(exporter, formula) ? choice_text(exporter, formula.text, "1", "0") : formula.text;
}

// Returns an equation that is 0 wherever the guard does not hold.
static const char *under_guard(Exporter *exporter, const ExportGuard *guard, const char *equation) {
    const char *condition = text_string(guard->condition);
    if (!guard->wanted) return choice_text(exporter, condition, "0", equation);
    if (exporter->dialect->nests_choices) return choice_text(exporter, condition, equation, "0");

    // Only the second branch can be another choice.
    return choice_text(exporter, arena_printf(&exporter->scratch, "(%s) = 0", condition), "0", equation);
}

Formula export_apart(ExportContext context, Formula formula) {
    Exporter *exporter = context.exporter;
    const char *equation = export_equation(exporter, formula);

    // A helper is worked out at every step, so it must keep clear of what only an untaken branch would have met.
    for (const ExportGuard *guard = context.guard; guard && formula.risky; guard = guard->outer)
        equation = under_guard(exporter, guard, equation);

    if (context.once) equation = arena_printf(&exporter->scratch, "%s(%s)", exporter->dialect->initial, equation);
    return export_helper(exporter, equation, context.unrolled);
}

Formula export_as_number(ExportContext context, Formula formula) {
    Exporter *exporter = context.exporter;
    bool is_condition = is_bare_condition(exporter, formula);

    if (is_condition && exporter->dialect->nests_choices)
        return (Formula){.text = export_equation(exporter, formula), .precedence = PREC_ATOM, .risky = formula.risky};
    return is_condition || formula.precedence == PREC_ANY ? export_apart(context, formula) : formula;
}

const char *export_operand(ExportContext context, Formula formula, FlatPrecedence needed) {
    assert(needed >= PREC_COMPARE);
    formula = export_as_number(context, formula);
    return formula.precedence >= needed ? formula.text : arena_printf(&context.exporter->scratch, "(%s)", formula.text);
}

// Returns the context with this as its innermost guard.
static ExportContext with_guard(ExportContext context, ExportGuard guard) {
    context.guard = arena_copy(&context.exporter->scratch, &guard, sizeof guard);
    return context;
}

ExportContext export_condition(ExportContext context, Formula condition) {
    Exporter *exporter = context.exporter;
    if (condition.precedence == PREC_ANY) condition = export_apart(context, condition);

    // Between IF and THEN, some readers take a first and a last parenthesis for a pair.
    bool needs_pair = condition.text[0] == '(' && !exporter->dialect->nests_choices;
    Text *text = NEW(&exporter->scratch, Text);
    text->arena = &exporter->scratch;
    text_addf(text, needs_pair ? "(%s)" : "%s", condition.text);

    return with_guard(context, (ExportGuard){context.guard, text, true});
}

ExportContext export_otherwise(ExportContext yes) {
    return with_guard(yes, (ExportGuard){yes.guard->outer, yes.guard->condition, false});
}

Formula export_choice(ExportContext branch, Formula yes, Formula no) {
    Exporter *exporter = branch.exporter;
    bool nests = exporter->dialect->nests_choices;

    const char *condition = text_string(branch.guard->condition);
    const char *first = export_operand(branch, yes, PREC_COMPARE);
    const char *second = export_equation(exporter, no);

    // A first branch that has become a helper has its own guards.
    return (Formula){
        .text = choice_text(exporter, condition, first, second),
        .precedence = nests ? PREC_ATOM : PREC_ANY,
        .risky = no.risky || (yes.risky && (nests || first == yes.text)),
    };
}

ExportContext export_at_start(ExportContext context) {
    context.guard = NULL;
    context.once = true;
    return context;
}

// Lists the expression's arguments, taking `(a AND b) AND c` for `a AND b AND c`, which needs no helper.
static void list_operands(Arena *arena, const FlatExpr *expr, Op op, FlatOperands *operands) {
    const FlatExpr *first = expr->arguments[0];
    bool continues = expr->kind == FLAT_CHAIN && first->kind == FLAT_CHAIN && first->ops[1] == op;
    if (continues)
        list_operands(arena, first, op, operands);
    else
        VEC_PUSH(arena, operands, first);

    for (uint32_t i = 1; i < expr->count; i++) VEC_PUSH(arena, operands, expr->arguments[i]);
}

Formula export_logic(ExportContext context, const FlatExpr *expr, Op op) {
    FlatOperands operands = {0};
    list_operands(&context.exporter->scratch, expr, op, &operands);
    return context.exporter->dialect->logic(context, &operands, op);
}

static bool is_safe_divisor(const FlatExpr *divisor) {
    return divisor->kind == FLAT_NUMBER && divisor->number > 0;
}

// A whole equation has the unit of its variable.
static Formula write_number(Exporter *exporter, const FlatExpr *number) {
    if (!number->unit || number == exporter->whole) return export_number(exporter, number->number);
    return export_quantity(exporter, number->number, exporter->model->number_units.items[number->unit - 1]);
}

static Formula write_chain(ExportContext context, const FlatExpr *chain) {
    Op first = chain->ops[1];
    if (first == OP_AND || first == OP_OR) return export_logic(context, chain, first);

    Formulas operands = {0};
    for (uint32_t i = 0; i < chain->count; i++) {
        Formula operand = export_as_number(context, export_term(context, chain->arguments[i]));
        VEC_PUSH(&context.exporter->scratch, &operands, operand);
    }

    Formula group;
    if (chain->over_elements && export_roll_group(context.exporter, first, &operands, &group)) return group;

    Text text = {.arena = &context.exporter->scratch};
    bool risky = false;
    for (uint32_t i = 0; i < chain->count; i++) {
        Formula operand = operands.items[i];
        bool divides = i > 0 && chain->ops[i] == OP_DIV;
        if (operand.risky || (divides && !is_safe_divisor(chain->arguments[i]))) risky = true;

        if (i > 0) text_add(&text, flat_operator_sign(chain->ops[i]));
        text_add(&text, export_operand(context, operand, flat_operand_precedence(chain, i)));
    }
    return (Formula){.text = text_string(&text), .precedence = flat_operator_precedence(first), .risky = risky};
}

// Whether the expression would need a helper anywhere but as a whole equation.
static bool must_be_whole(const Exporter *exporter, const FlatExpr *expr) {
    if (expr->kind != FLAT_BUILTIN && expr->kind != FLAT_CALL) return false;

    const ToolCall *row = export_tool_call(exporter, expr);
    if (row && row->flags & (CALL_IS_WHOLE | CALL_DRAWS)) return true;
    if (expr->kind == FLAT_CALL) return false;

    BuiltinForm form = expr->builtin->form;
    if (form == FORM_IF) return !exporter->dialect->nests_choices;
    return form == FORM_INITIAL || form == FORM_DELAY || form == FORM_ARRIVAL || form == FORM_PREVIOUS ||
           form == FORM_DRAW;
}

// Whether the cell is a hidden variable of ours that is better spelt in the place of this, its only reference.
static bool is_absorbed(const Exporter *exporter, const ExportCell *cell, const FlatExpr *reference) {
    const FlatVariable *flat = &cell->flat;
    if (cell->is_spelt || cell->readers != 1 || exporter->depth > MAX_ABSORBING_DEPTH) return false;
    if (flat->kind != FLAT_PROC || !flat->origin.first || !flat->origin.variable->parent) return false;
    if (!must_be_whole(exporter, flat->value)) return true;

    // What reads its own past would come to read itself, which not every tool allows.
    bool is_previous = flat->value->kind == FLAT_BUILTIN && flat->value->builtin->form == FORM_PREVIOUS;

    // Nor may an array's pieces be of different types.
    bool has_pieces = cell->variable->rank > 0 && flat->origin.variable->parent->definitions.count > 1;
    return reference == exporter->whole && !is_previous && !has_pieces;
}

// The flat form names a group operator that many elements share. Where the tool has it in one call, it is better left
// to each of them, so that their equations stay alike.
static void spell_shared_group(Exporter *exporter, ExportCell *cell) {
    cell->is_spelt = true;
    Formula group = export_term((ExportContext){.exporter = exporter}, cell->flat.value);
    const char *text = arena_printf(&exporter->arena, "%s", export_equation(exporter, group));
    if (group.summed_ranges == 0) {
        cell->equation = text;
        return;
    }

    group.text = text;
    group.ranges = arena_copy(&exporter->arena, group.ranges, group.summed_ranges * sizeof(ExportRange *));
    cell->group = arena_copy(&exporter->arena, &group, sizeof group);
}

static bool is_shared_group(const ExportCell *cell) {
    const FlatVariable *flat = &cell->flat;
    return flat->kind == FLAT_PROC && !flat->origin.first && flat->value->over_elements;
}

static Formula write_name(ExportContext context, const FlatExpr *reference) {
    Exporter *exporter = context.exporter;
    ExportCell *cell = map_get_at(&exporter->named_cells, reference->name);
    assert(cell);

    // A function's body is spelt once for each call.
    if (!context.calling && is_absorbed(exporter, cell, reference)) {
        cell->is_spelt = true;
        if (reference == exporter->whole) exporter->whole = cell->flat.value;

        // It may feed some state, which moves whichever branches are taken.
        return export_term((ExportContext){.exporter = exporter, .once = context.once}, cell->flat.value);
    }

    if (!cell->is_spelt && is_shared_group(cell)) spell_shared_group(exporter, cell);
    if (cell->group) return *cell->group;

    // Such a stock's drains are shrunk, but rounding can still leave it a hair below 0.
    Formula name = export_reference(exporter, cell);
    return cell->variable->nonnegative ? FORMULA(exporter, PREC_ATOM, false, "MAX(0, %s)", name.text) : name;
}

static Formula write_clock(Exporter *exporter, ClockValue value) {
    const ExportDialect *dialect = exporter->dialect;
    const Clock *clock = &exporter->model->clock;
    if (value == CLOCK_START)
        return dialect->start ? formula_atom(dialect->start) : export_number(exporter, clock->start);
    if (value != CLOCK_STOP) return formula_atom(value == CLOCK_DT ? dialect->dt : dialect->time);

    // The file's end is the last step, or where UNTIL holds.
    bool is_files_end = !exporter->until && clock_time(clock, (double)clock->steps) == clock->stop;
    return dialect->stop && is_files_end ? formula_atom(dialect->stop) : export_number(exporter, clock->stop);
}

static Formula write_power(ExportContext context, const FlatExpr *power) {
    const char *base = export_operand(context, export_term(context, power->arguments[0]), PREC_ATOM);
    const char *exponent = export_operand(context, export_term(context, power->arguments[1]), PREC_ATOM);
    return FORMULA(context.exporter, PREC_POWER, true, "%s ^ %s", base, exponent);
}

static Formula write_negation(ExportContext context, const FlatExpr *negation) {
    Formula operand = export_term(context, negation->arguments[0]);
    const char *text = export_operand(context, operand, PREC_ATOM);
    return FORMULA(context.exporter, PREC_SUM, operand.risky, "-%s", text);
}

static Formula write_call(ExportContext context, const FlatExpr *call) {
    const ExportDialect *dialect = context.exporter->dialect;
    Formula special;
    if (dialect->special_call && dialect->special_call(context, call, &special)) return special;

    const ToolCall *row = export_tool_call(context.exporter, call);
    return row ? export_by_row(context, call, row) : export_inline(context, call);
}

static Formula write_expression(ExportContext context, const FlatExpr *expr) {
    Exporter *exporter = context.exporter;

    switch ((FlatKind)expr->kind) {
    case FLAT_NUMBER: return write_number(exporter, expr);
    case FLAT_INDEX: return export_index(exporter, expr->dimension, expr->position);
    case FLAT_CLOCK: return write_clock(exporter, expr->clock);
    case FLAT_NAME: return write_name(context, expr);
    case FLAT_CHAIN: return write_chain(context, expr);
    case FLAT_NEGATE: return write_negation(context, expr);
    case FLAT_POWER: return write_power(context, expr);
    case FLAT_BUILTIN: return exporter->dialect->builtin(context, expr);
    case FLAT_CALL: return write_call(context, expr);
    case FLAT_LOCAL: return export_local(context, expr->name)->value;
    case FLAT_LET: return export_let(context, expr);
    case FLAT_ITEM: return export_item(context, expr);

    // These are only parts of a REQUIRE and of a FLAT_LET, or not asked for.
    case FLAT_SPELT:
    case FLAT_MESSAGE:
    case FLAT_BINDING: break;
    }
    UNREACHABLE();
}

Formula export_value(ExportContext context, const FlatExpr *expr) {
    Exporter *exporter = context.exporter;
    if (exporter->depth >= MAX_EXPORT_DEPTH)
        return export_refuse(exporter, NULL, "its functions nest past %d levels", MAX_EXPORT_DEPTH);

    // The model's own equations stay as they are written, and a number keeps its unit.
    double known;
    bool may_fold = (context.calling || context.unrolled) && expr->kind != FLAT_NUMBER && expr->kind != FLAT_LOCAL;
    if (may_fold && export_fold(context, expr, &known)) return export_number(exporter, known);

    exporter->depth++;
    Formula formula = write_expression(context, expr);
    exporter->depth--;
    return formula;
}

Formula export_term(ExportContext context, const FlatExpr *expr) {
    Formula formula = export_value(context, expr);
    if (!formula_is_vector(formula)) return formula;
    return export_refuse(context.exporter, NULL, "it chooses between vectors");
}
