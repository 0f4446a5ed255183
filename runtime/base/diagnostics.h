// Errors and warnings as data. The library collects them; its clients decide how to show them.
#ifndef HECTOR_DIAGNOSTICS_H
#define HECTOR_DIAGNOSTICS_H

#include "runtime/base/map.h"
#include "runtime/base/source.h"
#include "runtime/base/text.h"

// Further errors are counted but not kept, and so are further warnings.
enum { MAX_DIAGNOSTICS = 200 };

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING } Severity;

typedef struct {
    Severity severity;
    Span span;
    const char *message;
    const char *hint;        // the likely fix in words, or NULL
    const char *replacement; // text that an editor can put in place of `fix`, or NULL
    Span fix;
    const char *missing_link; // the relation that the instance at `span` should LINK, or NULL
} Diagnostic;

// Ready once `arena` is set and the rest is zero.
typedef struct {
    Arena *arena;
    VEC(Diagnostic *) list;
    size_t errors; // every one reported, repeats too, so a stage can tell whether it added any
    size_t kept[2], left_out[2];
    Map seen;
    Diagnostic discarded;
} Diagnostics;

// Both return the diagnostic, for the caller to add a hint. A repeat of a message at the same place is dropped.
Diagnostic *diag_error(Diagnostics *diagnostics, Span span, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
Diagnostic *diag_warning(Diagnostics *diagnostics, Span span, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Empties the diagnostics. Returns those so far, which the caller can put back after an attempt whose errors are no
// fault.
Diagnostics diag_clear(Diagnostics *diagnostics);
// Puts them back after an attempt that had no errors, and adds its warnings.
void diag_keep_warnings(Diagnostics *diagnostics, Diagnostics before);

// True once no more errors are kept, so that costly hints can be skipped.
static inline bool diag_full(const Diagnostics *diagnostics) {
    return diagnostics->kept[SEVERITY_ERROR] >= MAX_DIAGNOSTICS;
}

// Writes the diagnostics in the order of their places: `file:line:column: error: text`, the line, a caret, the hint.
void diag_render(const Diagnostics *diagnostics, const Sources *sources, bool colour, Text *out);
// Adds one line of users' text, without what could steer a terminal, and returns the columns that it takes.
size_t text_add_printable(Text *out, const char *text, size_t size);
const char *printable(Arena *arena, const char *text);

#endif
