#include "runtime/base/diagnostics.h"

// Counts a diagnostic, and keeps it unless it is a repeat or past the limit. The caller may write to what it returns.
static Diagnostic *report(Diagnostics *diagnostics, Severity severity, Span span, const char *format,
                          va_list arguments) {
    if (severity == SEVERITY_ERROR) diagnostics->errors++;

    if (diagnostics->kept[severity] >= MAX_DIAGNOSTICS) {
        diagnostics->left_out[severity]++;
        return &diagnostics->discarded;
    }

    Arena *arena = diagnostics->arena;
    const char *message = arena_vprintf(arena, format, arguments);

    // A repeat has the same place and the same message.
    Text key = {.arena = arena};
    text_addf(&key, "%u %s", span.start, message);
    void **seen = map_slot(arena, &diagnostics->seen, key.items, key.count);
    if (*seen) return &diagnostics->discarded;

    Diagnostic *diagnostic = NEW(arena, Diagnostic);
    *seen = diagnostic;
    *diagnostic = (Diagnostic){.severity = severity, .span = span, .message = message};
    VEC_PUSH(arena, &diagnostics->list, diagnostic);
    diagnostics->kept[severity]++;
    return diagnostic;
}

Diagnostic *diag_error(Diagnostics *diagnostics, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = report(diagnostics, SEVERITY_ERROR, span, format, arguments);
    va_end(arguments);
    return diagnostic;
}

Diagnostic *diag_warning(Diagnostics *diagnostics, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = report(diagnostics, SEVERITY_WARNING, span, format, arguments);
    va_end(arguments);
    return diagnostic;
}

Diagnostics diag_clear(Diagnostics *diagnostics) {
    Diagnostics before = *diagnostics;
    *diagnostics = (Diagnostics){.arena = before.arena};
    return before;
}

void diag_keep_warnings(Diagnostics *diagnostics, Diagnostics before) {
    Diagnostics of_attempt = *diagnostics;
    *diagnostics = before;

    // The warnings are added whole, with their hints.
    VEC_EACH (warning, &of_attempt.list)
        *diag_warning(diagnostics, (*warning)->span, "%s", (*warning)->message) = **warning;
}
