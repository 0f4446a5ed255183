// Vectors, which the other tools lack outside arrays. Here one is a list of formulas, so its length must be known.
#include <string.h>

#include "compiler/export/exporter.h"

// The functions on vectors, as patterns.
static const ToolCall VECTOR_CALLS[] = {
    {"SUM", 1,
     .pattern = "{ LET total = 0; FOR i = 1 TO LENGTH(a) { total = IF(i = 1, a[i], total + a[i]); } RETURN total; }"},
    {"MEAN", 1, .pattern = "SUM(a) / LENGTH(a)"},
    {"MEDIAN", 1,
     .pattern = "{ LET x = SORT(a); LET middle = (LENGTH(a) + 1) / 2;"
                "RETURN (x[FLOOR(middle)] + x[CEIL(middle)]) / 2; }"},
    {"STDDEV", 1,
     .pattern = "{ LET mean = MEAN(a); LET squares = 0;"
                "FOR i = 1 TO LENGTH(a) { squares = squares + (a[i] - mean) ^ 2; }"
                "RETURN SQRT(squares / (LENGTH(a) - 1)); }"},
    {"SCALE", 2, .pattern = "{ FOR i = 1 TO LENGTH(a) { a[i] = a[i] * b; } RETURN a; }"},
    {"REORDER", 2, .pattern = "{ FOR i = 1 TO LENGTH(b) { b[i] = a[b[i]]; } RETURN b; }"},
    {"SORT", 1, .pattern = "REORDER(a, SORTORDER(a, 1))"},
    {"SORTORDER", 1, .pattern = "SORTORDER(a, 1)"},
    {"SORTORDER", 2,
     .pattern = "{ LET place = RANK(a, b); FOR i = 1 TO LENGTH(a) { a[i] = 0; }"
                "FOR i = 1 TO LENGTH(a) { a[place[i]] = i; } RETURN a; }"},
    {"RANK", 1, .pattern = "RANK(a, 1)"},
    {"RANK", 2,
     .pattern = "{ LET x = SCALE(a, IF(b > 0, 1, -1));"
                "FOR i = 1 TO LENGTH(x) { LET place = 1;"
                "FOR j = 1 TO i - 1 { place = place + (x[j] <= x[i]); }"
                "FOR j = i + 1 TO LENGTH(x) { place = place + (x[j] < x[i]); } a[i] = place; } RETURN a; }"},

    // The library's own has loops whose ends depend on the priorities.
    {"ALLOCATE", 3,
     .pattern = "{ FOR i = 1 TO LENGTH(a) { a[i] = MAX(0, a[i]); } LET given = a;"
                "FOR i = 1 TO LENGTH(a) { LET left = c; LET wanted = 0;"
                "FOR j = 1 TO LENGTH(a) { left = left - (b[j] > b[i]) * a[j]; wanted = wanted + (b[j] = b[i]) * a[j]; }"
                "left = MAX(0, left); given[i] = IF(wanted > left, left * (a[i] / wanted), a[i]); } RETURN given; }"},

    // Gauss-Jordan. Each row in turn is swapped with any later one whose pivot is larger.
    {"INVERT", 1,
     .pattern = "{ LET n = SQRT(LENGTH(a)); LET x = FILL(n * n);"
                "FOR i = 0 TO n - 1 { x[n * i + i + 1] = 1; }"
                "FOR k = 0 TO n - 1 {"
                "FOR i = k + 1 TO n - 1 { LET swaps = ABS(a[n * i + k + 1]) > ABS(a[n * k + k + 1]);"
                "FOR j = 1 TO n { LET upper = n * k + j; LET lower = n * i + j;"
                "LET kept = a[upper]; a[upper] = IF(swaps, a[lower], kept); a[lower] = IF(swaps, kept, a[lower]);"
                "kept = x[upper]; x[upper] = IF(swaps, x[lower], kept); x[lower] = IF(swaps, kept, x[lower]); } }"
                "LET pivot = a[n * k + k + 1];"
                "FOR j = n * k + 1 TO n * k + n { a[j] = a[j] / pivot; x[j] = x[j] / pivot; }"
                "FOR other = 1 TO n - 1 { LET i = MOD(k + other, n); LET factor = a[n * i + k + 1];"
                "FOR j = 1 TO n { a[n * i + j] = a[n * i + j] - factor * a[n * k + j];"
                "x[n * i + j] = x[n * i + j] - factor * x[n * k + j]; } } } RETURN x; }"},
};

const ToolCall *export_vector_call(const char *name, size_t count) {
    for (size_t i = 0; i < COUNT_OF(VECTOR_CALLS); i++)
        if (VECTOR_CALLS[i].count == count && strcmp(VECTOR_CALLS[i].name, name) == 0) return &VECTOR_CALLS[i];
    return NULL;
}

// The item at an index that lies from `first` to `last`, found by halving.
static Formula pick(ExportContext context, Formula vector, Formula index, uint32_t first, uint32_t last) {
    if (first == last) return vector.items[first - 1];

    uint32_t middle = first + (last - first + 1) / 2;
    const char *text = export_operand(context, index, PREC_SUM);
    ExportContext lower =
        export_condition(context, FORMULA(context.exporter, PREC_COMPARE, false, "%s < %u", text, middle));

    Formula below = pick(lower, vector, index, first, middle - 1);
    Formula above = pick(export_otherwise(lower), vector, index, middle, last);

    Formula choice = export_choice(lower, below, above);
    if (index.risky) choice.risky = true;
    return choice;
}

Formula export_item(ExportContext context, const FlatExpr *item) {
    Formula vector = export_value(context, item->arguments[0]);

    // An element's own place is a number here.
    ExportContext folding = context;
    folding.unrolled = true;
    double place;
    bool is_fixed = export_fold(folding, item->arguments[1], &place);
    Formula index = is_fixed ? export_number(context.exporter, place) : export_term(context, item->arguments[1]);

    // The run would fail at an index that is out of range.
    if (vector.length == 0) return export_number(context.exporter, NAN);

    Formula element;
    if (!index.known && export_roll_choice(context, vector, index, &element)) return element;
    if (!index.known) return pick(context, vector, export_repeatable(context, index), 1, vector.length);

    bool in_range = index.number >= 1 && index.number <= vector.length;
    return in_range ? vector.items[(uint32_t)index.number - 1] : export_number(context.exporter, NAN);
}

// VECTOR(...), whose arguments are numbers and vectors.
static Formula join(ExportContext context, const FlatExpr *call) {
    Arena *arena = &context.exporter->scratch;
    VEC(Formula) items = {0};

    for (uint32_t i = 0; i < call->count; i++) {
        Formula part = export_repeatable(context, export_value(context, call->arguments[i]));
        if (!formula_is_vector(part)) VEC_PUSH(arena, &items, part);
        for (uint32_t k = 0; k < part.length; k++) VEC_PUSH(arena, &items, part.items[k]);
    }
    return (Formula){.length = (uint32_t)items.count, .items = items.items};
}

// FILL(length[, value])
static Formula fill(ExportContext context, const FlatExpr *call) {
    Exporter *exporter = context.exporter;
    Formula length = export_term(context, call->arguments[0]);
    if (!length.known) return export_refuse(exporter, NULL, "only the run can tell a vector's length");
    if (!(length.number >= 0 && length.number <= MAX_FLAT_STATEMENTS))
        return export_refuse(exporter, NULL, "a vector's length is not from 0 to %d", MAX_FLAT_STATEMENTS);

    Formula value = export_number(exporter, 0);
    if (call->count > 1) value = export_repeatable(context, export_term(context, call->arguments[1]));

    Formula *items = NEW_ARRAY(&exporter->scratch, Formula, (size_t)length.number);
    for (uint32_t i = 0; i + 1 <= length.number; i++) items[i] = value;
    return (Formula){.length = (uint32_t)length.number, .items = items};
}

Formula export_vector_builtin(ExportContext context, const FlatExpr *call) {
    Exporter *exporter = context.exporter;
    const char *name = call->builtin->name;
    context.unrolled = true;

    if (strcmp(name, "VECTOR") == 0) return join(context, call);
    if (strcmp(name, "FILL") == 0) return fill(context, call);
    if (strcmp(name, "LENGTH") == 0) return export_number(exporter, export_value(context, call->arguments[0]).length);

    const ToolCall *row = export_vector_call(name, call->count);
    if (row) return export_by_row(context, call, row);
    return export_refuse(exporter, NULL, "%s has no %s", exporter->dialect->name, name);
}
