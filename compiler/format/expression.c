// Writes expressions and units on one line, and marks where that line may be broken.
#include <math.h>

#include "compiler/format/line.h"
#include "compiler/syntax/build.h"
#include "compiler/syntax/scanner.h"
#include "runtime/base/number.h"

void line_add(LogicalLine *line, const char *text) {
    text_add(line->text, text);
}

void line_mark(LogicalLine *line, LayoutMarkKind kind, uint32_t next) {
    if (!line->marked) return;

    LayoutMark mark = {.kind = kind, .at = line->text->count, .next = next};
    VEC_PUSH(line->text->arena, &line->marks, mark);
}

void line_space(LogicalLine *line, const Node *next) {
    line_mark(line, MARK_BREAK, next->span.start);
    line_add(line, " ");
}

void line_name(LogicalLine *line, const Node *named) {
    if (named->flags & FLAG_QUOTED || named->kind == N_FILE)
        name_write_quoted(line->text, named->name->text);
    else
        name_write(line->text, named->name->text);
}

static bool starts_number(char c) {
    return c == '.' || (c >= '0' && c <= '9');
}

// A number keeps its spelling: 1e6 and 0.50 say something to the reader. False where the source has none for it.
static bool add_as_spelt(LogicalLine *line, const Node *node) {
    if (!line->source) return false;

    // A quantity's number follows its `{` and any sign.
    Token token = {K_NUMBER, node->span};
    if (node->kind == N_QUANTITY) {
        Scanner scanner = {.source = line->source, .at = node->span.start - line->source->base};
        do {
            token = scanner_next(&scanner);
            if (token.kind == K_MINUS) line_add(line, "-");
        } while (token.kind != K_NUMBER);
    }

    // The exponent of m² has no digits.
    const char *text = source_at(line->source, token.span.start);
    if (!starts_number(*text)) return false;

    text_add_bytes(line->text, text, token.span.end - token.span.start);
    return true;
}

static void add_number(LogicalLine *line, const Node *node) {
    if (add_as_spelt(line, node)) return;

    // The language has no literal for a number that is not finite.
    double number = node->number;
    if (isnan(number))
        line_add(line, "(0 / 0)");
    else if (isinf(number))
        line_add(line, number > 0 ? "(1 / 0)" : "(-1 / 0)");
    else
        line_add(line, NUMBER_TEXT(number));
}

void line_in_parentheses(LogicalLine *line, const Node *expression, uint32_t closer) {
    line_add(line, "(");
    line_mark(line, MARK_GROUP, 0);
    line_mark(line, MARK_BREAK, expression->span.start);
    line_value(line, expression);
    line_mark(line, MARK_OUTDENT, closer);
    line_mark(line, MARK_END, 0);
    line_add(line, ")");
}

// Writes an operand that must bind at least as tightly as `precedence`.
static void add_operand(LogicalLine *line, const Node *operand, Precedence precedence) {
    if (node_precedence(operand) >= precedence)
        line_expression(line, operand);
    else
        line_in_parentheses(line, operand, 0);
}

static void add_chain(LogicalLine *line, const Node *chain, LayoutMarkKind group) {
    // Operators group to the left, so only the first operand may bind as loosely as they do. Comparisons do not group.
    Precedence precedence = node_precedence(chain);
    Precedence tighter = precedence + 1;

    line_mark(line, group, 0);
    add_operand(line, chain->kids[0], precedence == PRECEDENCE_COMPARISON ? tighter : precedence);
    for (size_t i = 1; i < chain->count; i++) {
        const Node *operand = chain->kids[i];
        line_space(line, operand);
        line_add(line, binary_op_text(operand->preceding_op));
        line_add(line, " ");
        add_operand(line, operand, tighter);
    }
    line_mark(line, MARK_END, 0);
}

void line_value(LogicalLine *line, const Node *expression) {
    if (expression->kind == N_CHAIN)
        add_chain(line, expression, MARK_ALIGNED);
    else
        line_expression(line, expression);
}

static bool is_plain_data(const Node *node) {
    return node->kind == N_NUMBER || node->kind == N_POINT ||
           (node->kind == N_NEGATE && node->kids[0]->kind == N_NUMBER);
}

// Numbers fill their lines, and so does a long list of names; anything else gets a line each, so that a change to one
// touches no other.
static bool fills_lines(const Node *parent, size_t first) {
    enum { LONG_LIST = 12 };
    bool is_long = parent->count - first > LONG_LIST;

    for (size_t i = first; i < parent->count; i++) {
        const Node *item = parent->kids[i];
        bool is_name = !item->count || item->kind == N_PARAMETER;
        if (!is_plain_data(item) && !(is_long && is_name)) return false;
    }
    return true;
}

void line_list(LogicalLine *line, const Node *parent, size_t first) {
    line_mark(line, fills_lines(parent, first) ? MARK_FILLED : MARK_ALIGNED, 0);
    for (size_t i = first; i < parent->count; i++) {
        if (i > first) line_space(line, parent->kids[i]);

        line_mark(line, MARK_ALIGNED, 0);
        line_expression(line, parent->kids[i]);
        line_mark(line, MARK_END, 0);

        if (i + 1 < parent->count) line_add(line, ",");
    }
    line_mark(line, MARK_END, 0);
}

void line_bracketed_list(LogicalLine *line, const char brackets[2], const Node *parent, size_t first) {
    text_add_char(line->text, brackets[0]);
    if (parent->count > first) {
        line_mark(line, MARK_GROUP, 0);
        line_mark(line, MARK_BREAK, parent->kids[first]->span.start);
        line_list(line, parent, first);
        line_mark(line, MARK_OUTDENT, parent->span.end);
        line_mark(line, MARK_END, 0);
    }
    text_add_char(line->text, brackets[1]);
}

// The keywords that can be called are written in capitals, and never in quotes of our own.
static void add_callee(LogicalLine *line, const Node *call) {
    static const char *const keywords[] = {"IF", "AND", "OR"};
    bool quoted = call->flags & FLAG_QUOTED;

    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (quoted || !name_is(call->name, keywords[i])) continue;

        line_add(line, keywords[i]);
        return;
    }
    line_name(line, call);
}

// `width: 3`
static void add_argument(LogicalLine *line, const Node *argument) {
    line_unit_name(line, argument);
    line_add(line, ": ");
    line_expression(line, argument->kids[0]);
}

// `order` or `order = 3`
static void add_parameter(LogicalLine *line, const Node *parameter) {
    line_name(line, parameter);
    if (parameter->flags & FLAG_VECTOR) line_add(line, "[*]");
    if (!parameter->kids[0]) return;

    line_add(line, " = ");
    line_expression(line, parameter->kids[0]);
}

static void add_unit_operand(LogicalLine *line, const Node *unit, bool enclosed) {
    if (enclosed) line_add(line, "(");
    line_unit(line, unit);
    if (enclosed) line_add(line, ")");
}

// Writes a chain of units from its kid `first` on, each after its operator.
static void add_unit_factors(LogicalLine *line, const Node *unit, size_t first) {
    for (size_t i = first; i < unit->count; i++) {
        const Node *factor = unit->kids[i];
        if (i > 0) line_add(line, binary_op_text(factor->preceding_op));
        add_unit_operand(line, factor, i > 0 && factor->kind == N_CHAIN);
    }
}

// Whether the unit starts with `1/`.
static bool is_reciprocal(const Node *unit) {
    if (unit->kind != N_CHAIN) return false;

    const Node *numerator = unit->kids[0];
    return numerator->kind == N_NUMBER && numerator->number == 1 && unit->kids[1]->preceding_op == J_DIV;
}

static void add_quantity(LogicalLine *line, const Node *quantity) {
    line_add(line, "{");
    add_number(line, quantity);
    line_add(line, " ");

    // {5 /s} reads better than {5 1/s}.
    const Node *unit = quantity->kids[0];
    if (is_reciprocal(unit))
        add_unit_factors(line, unit, 1);
    else
        line_unit(line, unit);
    line_add(line, "}");
}

static void add_signed(LogicalLine *line, const char *sign, const Node *operand) {
    line_add(line, sign);
    add_operand(line, operand, PRECEDENCE_SIGN);
}

static void add_power(LogicalLine *line, const Node *power) {
    add_operand(line, power->kids[POWER_BASE], PRECEDENCE_ATOM);
    line_add(line, "^");
    add_operand(line, power->kids[POWER_EXPONENT], PRECEDENCE_SIGN);
}

static void add_call(LogicalLine *line, const Node *call) {
    add_callee(line, call);
    line_bracketed_list(line, "()", call, 0);
}

static void add_dot(LogicalLine *line, const Node *dot) {
    line_expression(line, dot->kids[0]);
    line_add(line, ".");
    line_name(line, dot);
}

static void add_index(LogicalLine *line, const Node *index) {
    line_expression(line, index->kids[0]);
    line_bracketed_list(line, "[]", index, 1);
}

static void add_extent(LogicalLine *line, const Node *extent) {
    line_add(line, "[");
    line_name(line, extent);
    line_add(line, "]");
}

// `Region EXCEPT Coast` or `Age EXCEPT (0, 99)`
static void add_except(LogicalLine *line, const Node *except) {
    line_expression(line, except->kids[0]);
    line_add(line, " EXCEPT ");
    if (except->count == 2)
        line_expression(line, except->kids[1]);
    else
        line_bracketed_list(line, "()", except, 1);
}

static void add_from(LogicalLine *line, const Node *from) {
    static const char *const words[] = {[FROM_COLUMN] = " COLUMN ", [FROM_BY] = " BY ",       [FROM_AND_BY] = ", ",
                                        [FROM_IGNORE] = " IGNORE ", [FROM_AND_IGNORE] = ", ", [FROM_DATES] = " DATES "};
    line_add(line, "FROM ");
    line_expression(line, from->kids[FROM_FILE]);

    for (uint32_t i = FROM_CLAUSES; i < from->count; i++) {
        line_add(line, words[from->kids[i]->variant]);
        line_expression(line, from->kids[i]);
    }
}

static void add_points(LogicalLine *line, const Node *points) {
    Arena scratch = arena_scratch(line->text->arena);
    line_list(line, node_list_points(&scratch, points), 0);
    arena_free(&scratch);
}

static void add_range(LogicalLine *line, const Node *range) {
    line_expression(line, range->kids[0]);
    line_add(line, " TO ");
    line_expression(line, range->kids[1]);
}

// A shape is never broken, since the line of a member's name should show it whole.
static void add_shape(LogicalLine *line, const Node *shape) {
    bool marked = line->marked;
    line->marked = false;
    line_bracketed_list(line, "[]", shape, 0);
    line->marked = marked;
}

static void add_file(LogicalLine *line, const Node *file) {
    line_name(line, file);
    if (!file->count) return;

    line_add(line, " SHEET ");
    line_name(line, file->kids[0]);
}

void line_expression(LogicalLine *line, const Node *expression) {
    switch ((NodeKind)expression->kind) {
    case N_NUMBER: add_number(line, expression); break;
    case N_QUANTITY: add_quantity(line, expression); break;
    case N_FILE: add_file(line, expression); break;
    case N_NAME: line_name(line, expression); break;
    case N_TIME: line_add(line, "TIME"); break;
    case N_DT: line_add(line, "DT"); break;
    case N_SELF: line_add(line, "SELF"); break;
    case N_STAR: line_add(line, "*"); break;
    case N_PAREN: line_in_parentheses(line, expression->kids[0], expression->span.end); break;
    case N_CHAIN: add_chain(line, expression, MARK_GROUP); break;
    case N_ARGUMENT: add_argument(line, expression); break;
    case N_PARAMETER: add_parameter(line, expression); break;
    case N_POINTS: add_points(line, expression); break;
    case N_POINT: line_bracketed_list(line, "()", expression, 0); break;
    case N_LIST: line_list(line, expression, 0); break;
    case N_NEGATE: add_signed(line, "-", expression->kids[0]); break;
    case N_PLUS: add_signed(line, "+", expression->kids[0]); break;
    case N_POWER: add_power(line, expression); break;
    case N_CALL: add_call(line, expression); break;
    case N_DOT: add_dot(line, expression); break;
    case N_INDEX: add_index(line, expression); break;
    case N_EXTENT: add_extent(line, expression); break;
    case N_SHAPE: add_shape(line, expression); break;
    case N_EXCEPT: add_except(line, expression); break;
    case N_RANGE: add_range(line, expression); break;
    case N_FROM: add_from(line, expression); break;

    // What could not be parsed, and the items, which are no expressions.
    case N_ERROR:
    case N_COMMENT:
    case N_PROPERTY:
    case N_STOCK:
    case N_PROC:
    case N_RATE:
    case N_STATE:
    case N_TABLE:
    case N_DATA:
    case N_TRANSITION:
    case N_ACTION:
    case N_POSITION:
    case N_CHECK:
    case N_AFFECT:
    case N_IMPORT:
    case N_UNIT:
    case N_DIMENSION:
    case N_FUNCTION:
    case N_MODEL:
    case N_CLASS:
    case N_EXTEND:
    case N_PART:
    case N_RELATION:
    case N_SCENARIO:
    case N_CONNECTION:
    case N_CONSTRAINT:
    case N_DEFINE:
    case N_SPEC:
    case N_SPACE:
    case N_INSTANCE:
    case N_IGNORE:
    case N_SET:
    case N_LINK:
    case N_ACTIVATE:
    case N_LET:
    case N_ASSIGN:
    case N_IF:
    case N_WHILE:
    case N_FOR:
    case N_FOR_IN:
    case N_RETURN:
    case N_MOVE:
    case N_UNLINK:
    case N_BIRTH:
    case N_REMOVE: line_add(line, "?"); break;
    }
}

// Where a unit or a key stands, TIME, DT and signs such as € need no quotes.
void line_unit_name(LogicalLine *line, const Node *named) {
    Source source = {.text = named->name->text, .size = named->name->size};
    Scanner scanner = {.source = &source};
    Token token = scanner_next(&scanner);

    bool is_one_token = token.span.start == 0 && token.span.end == source.size;
    bool may_be_bare = token.kind == K_SYMBOL || token.kind == K_TIME || token.kind == K_DT;
    if (is_one_token && may_be_bare && !(named->flags & FLAG_QUOTED))
        line_add(line, source.text);
    else
        line_name(line, named);
}

static void add_unit_power(LogicalLine *line, const Node *power) {
    const Node *base = power->kids[POWER_BASE];
    add_unit_operand(line, base, node_precedence(base) != PRECEDENCE_ATOM);
    line_add(line, "^");
    line_expression(line, power->kids[POWER_EXPONENT]);
}

void line_unit(LogicalLine *line, const Node *unit) {
    if (unit->kind == N_NAME)
        line_unit_name(line, unit);
    else if (unit->kind == N_PAREN)
        add_unit_operand(line, unit->kids[0], true);
    else if (unit->kind == N_POWER)
        add_unit_power(line, unit);
    else if (unit->kind == N_CHAIN)
        add_unit_factors(line, unit, 0);
    else
        line_expression(line, unit);
}

void format_expression(Text *out, const Node *expression) {
    line_expression(&(LogicalLine){.text = out}, expression);
}

void format_unit(Text *out, const Node *unit) {
    line_unit(&(LogicalLine){.text = out}, unit);
}
