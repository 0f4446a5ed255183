// Inlines functions where they are called, since few tools read another's macros. Our own functions come if-converted
// or as statements; a built-in that the tool lacks is a pattern, which is written in our language.
#include <string.h>

#include "compiler/export/exporter.h"

// The bytes of a local's value that is repeated rather than made a helper.
enum { LONGEST_REPEATED = 32 };

Formula export_repeatable(ExportContext context, Formula value) {
    if (formula_is_vector(value) || value.known) return value;

    bool can_stand_anywhere = value.precedence >= PREC_COMPARE || context.exporter->dialect->nests_choices;
    if (can_stand_anywhere && strlen(value.text) <= LONGEST_REPEATED) return value;
    return export_apart(context, value);
}

ExportContext export_bind(ExportContext context, const char *name, Formula value) {
    ExportLocal *local = NEW(&context.exporter->scratch, ExportLocal);
    *local = (ExportLocal){context.locals, name, export_repeatable(context, value)};
    context.locals = local;
    return context;
}

ExportLocal *export_local(ExportContext context, const char *name) {
    ExportLocal *local = context.locals;
    while (local && strcmp(local->name, name) != 0) local = local->earlier;
    return local;
}

Formula export_let(ExportContext context, const FlatExpr *let) {
    uint32_t bindings = let->count - 1;
    for (uint32_t i = 0; i < bindings; i++) {
        const FlatExpr *binding = let->arguments[i];
        context = export_bind(context, binding->name, export_value(context, binding->arguments[0]));
    }
    return export_value(context, let->arguments[bindings]);
}

static bool is_being_inlined(ExportContext context, const FlatFunction *function) {
    for (const InlineStack *caller = context.calling; caller; caller = caller->outer)
        if (caller->function == function) return true;
    return false;
}

// Returns the context of the function's body, with the arguments as its first parameters. `frame` must outlast it.
static ExportContext enter(ExportContext context, InlineStack *frame, const FlatExpr *const *arguments, size_t count) {
    const FlatFunction *function = frame->function;
    assert(count <= function->parameter_count);
    if (!function->value) context.unrolled = true;

    ExportContext inner = context;
    inner.locals = NULL;
    for (size_t i = 0; i < count; i++)
        inner = export_bind(inner, function->parameters[i], export_value(context, arguments[i]));

    frame->outer = context.calling;
    inner.calling = frame;
    return inner;
}

static Formula write_body(ExportContext inner) {
    const FlatFunction *function = inner.calling->function;
    return function->value ? export_value(inner, function->value) : export_unroll(inner, function->statements);
}

// ---- Calls that many equations repeat

static void add_to_key(Text *key, Formula value) {
    if (!formula_is_vector(value)) {
        text_add_char(key, value.risky ? '!' : '=');
        text_add_bytes(key, value.text, strlen(value.text) + 1);
        return;
    }

    text_add_char(key, '[');
    for (uint32_t i = 0; i < value.length; i++) add_to_key(key, value.items[i]);
    text_add_char(key, ']');
}

static Formula lasting_formula(Arena *arena, Formula value) {
    if (value.ranges) value.ranges = arena_copy(arena, value.ranges, value.summed_ranges * sizeof(ExportRange *));
    if (!formula_is_vector(value)) {
        value.text = arena_string(arena, value.text, strlen(value.text));
        return value;
    }

    Formula *items = NEW_ARRAY(arena, Formula, value.length);
    for (uint32_t i = 0; i < value.length; i++) items[i] = lasting_formula(arena, value.items[i]);
    value.items = items;
    return value;
}

// Unrolls a pattern once for all who give it the same arguments, as the elements of an array that each take their own
// item of one RANK. Its helpers are shared anyway, so this only saves the work.
static Formula unroll_once(ExportContext inner) {
    Exporter *exporter = inner.exporter;
    Text key = {.arena = &exporter->scratch};
    text_addf(&key, "%p %d", (const void *)inner.calling->function, inner.once);
    for (const ExportLocal *local = inner.locals; local; local = local->earlier) add_to_key(&key, local->value);

    const Formula *known = map_get(&exporter->unrolled_calls, key.items, key.count);
    if (known) return *known;

    Formula value = write_body(inner);
    if (exporter->refused) return value;

    value = lasting_formula(&exporter->arena, value);
    *map_slot(&exporter->arena, &exporter->unrolled_calls, key.items, key.count) =
        arena_copy(&exporter->arena, &value, sizeof value);
    return value;
}

// ---- Calls

Formula export_inline(ExportContext context, const FlatExpr *call) {
    Exporter *exporter = context.exporter;
    const FlatFunction *function = map_get_at(&exporter->functions, call->name);

    // Going on after a refusal could take exponential time.
    if (exporter->refused) return formula_atom("0");
    if (is_being_inlined(context, function))
        return export_refuse(exporter, NULL, "the function %s calls itself", function->name);

    // The library's draws within bounds try up to a million times.
    if (function->library_name && strcmp(function->library_name, "DrawBetween") == 0)
        return export_refuse(exporter, NULL, "%s has no such draw within bounds", exporter->dialect->name);

    // A body that is not if-converted counts its statements as they are run.
    if (!context.calling) exporter->statements = 0;
    exporter->statements += function->value ? function->length : 1;
    if (exporter->statements > MAX_FLAT_STATEMENTS)
        return export_refuse(exporter, NULL, "its functions come to more than %d statements", MAX_FLAT_STATEMENTS);

    InlineStack frame = {.function = function};
    return write_body(enter(context, &frame, call->arguments, call->count));
}

Formula export_pattern(ExportContext context, const char *pattern, const FlatExpr *const *arguments, size_t count) {
    Exporter *exporter = context.exporter;
    InlineStack frame = {.function = export_parse_pattern(exporter, pattern)};
    ExportContext inner = enter(context, &frame, arguments, count);

    // An expression's functions are in capitals, so this can only be the uniform draw.
    if (frame.function->value && strchr(pattern, 'u'))
        inner = export_bind(inner, "u", export_draw(context, NULL, formula_atom(exporter->dialect->uniform)));

    // Under a guard, the helpers are that guard's own.
    bool may_share = !frame.function->value && !inner.guard;
    return may_share ? unroll_once(inner) : write_body(inner);
}
