// Checks a time that is given as a date: in quotes in any equation, and with or without them in STOP and a CHECK's AT.
#include "compiler/check/scope.h"
#include "runtime/data/date_spelling.h"

// The parser takes an unquoted 2025-10-31 for a subtraction. Returns its text, or NULL for any other expression.
static const char *unquoted_date(Arena *arena, const Node *node) {
    if (node->kind != N_CHAIN || node->count != 3) return NULL;
    NODE_EACH (kid, node)
        if ((*kid)->kind != N_NUMBER) return NULL;

    BinaryOperator first = node->kids[1]->preceding_op;
    if ((first != J_SUB && first != J_DIV) || node->kids[2]->preceding_op != first) return NULL;

    bool has_year = node->kids[0]->number >= 1000 || node->kids[2]->number >= 1000;
    if (!has_year) return NULL;
    return arena_printf(arena, "%g-%02g-%02g", node->kids[0]->number, node->kids[1]->number, node->kids[2]->number);
}

// Whether the expression is such as 2025-10, which may be meant either way.
static bool may_be_month(const Node *node) {
    if (node->kind != N_CHAIN || node->count != 2 || node->kids[1]->preceding_op != J_SUB) return false;
    if (node->kids[0]->kind != N_NUMBER || node->kids[1]->kind != N_NUMBER) return false;
    return node->kids[0]->number >= 1000 && node->kids[1]->number <= YEAR_MONTHS;
}

// The text of an expression that is shaped as a date, or else NULL.
static const char *date_text(const Scope *scope, const Node *node) {
    const char *text = NULL;
    if (node->kind == N_NAME && !scope_variable(scope, node->name)) {
        text = node->name->text;
    } else if (calendar_is_set(&scope->model->calendar)) {
        text = unquoted_date(scope->model->arena, node);
    }

    DateSpelling spelling;
    return text && date_spelling_read(text, strlen(text), &spelling) ? text : NULL;
}

bool spells_date(const Scope *scope, const Node *node) {
    return date_text(scope, node) != NULL;
}

const Term *refuse_unquoted_date(const Scope *scope, const Node *chain) {
    if (!calendar_is_set(&scope->model->calendar)) return NULL;

    for (uint32_t i = 0; i + 2 < chain->count; i++) {
        const Node *year = chain->kids[i];
        const Node *month = chain->kids[i + 1];
        const Node *day = chain->kids[i + 2];
        if (year->kind != N_NUMBER || month->kind != N_NUMBER || day->kind != N_NUMBER) continue;
        if (month->preceding_op != J_SUB || day->preceding_op != J_SUB || year->number < 1000) continue;

        Arena *arena = scope->model->arena;
        const char *text = arena_printf(arena, "%g-%02g-%02g", year->number, month->number, day->number);
        double instant;
        if (date_read_alone(text, strlen(text), &instant)) continue;

        const char *hint = arena_printf(arena, "write the date in quotes, as \"%s\", or the one number", text);
        return scope_error(scope, chain, hint, "this may be a date or a subtraction");
    }
    return NULL;
}

const Term *check_time(const Scope *scope, const Node *node) {
    Model *model = scope->model;
    if (calendar_is_set(&model->calendar) && may_be_month(node))
        return scope_error(scope, node, "write the whole date, as in 2025-10-01, or the one number",
                           "this may be a month or a subtraction");

    const char *text = date_text(scope, node);
    if (!text) return check_number(scope, node);

    double instant;
    const char *fault = date_read_alone(text, strlen(text), &instant);
    if (fault) return scope_error(scope, node, "write it as \"2025-10-31\"", "\"%s\" %s", text, fault);

    Calendar calendar = model->calendar;
    if (!calendar_is_set(&calendar)) {
        // A MODEL alone may yet be given a STARTDATE, and a wrong one has been reported.
        bool is_excused = model->specs[SPEC_STARTDATE] || (model->metamodels.count && !model->define);
        if (is_excused) return term_number(model->arena, 0);
        return scope_error(scope, node, "give the date of START with SPEC STARTDATE",
                           "this is a date, but the model has no STARTDATE");
    }

    // START may not be known yet.
    static const uint8_t add[] = {OP_ADD, OP_ADD};
    calendar.start = 0;
    const Term *start = LEAF(model->arena, .kind = T_CLOCK, .op = CLOCK_START, .span = node->span);
    const Term *elapsed = term_number(model->arena, calendar_time(&calendar, instant));
    return TERM(model->arena, (.kind = T_CHAIN, .ops = add, .span = node->span), start, elapsed);
}
