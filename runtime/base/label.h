// Short texts for people to read, in a chart or a terminal. Widths are in a terminal's columns.
#ifndef HECTOR_LABEL_H
#define HECTOR_LABEL_H

#include "runtime/base/text.h"

size_t label_width(const char *text);
// Returns printable UTF-8 of at most `width` columns: a longer text loses its middle.
const char *label_fit(Arena *arena, const char *text, size_t width);
// Returns printable lines of at most `width` columns, which is 2 or more. A word that is longer is broken, if it can
// be, before its subscript, after its punctuation, or before a capital that follows a small letter.
Strings label_wrap(Arena *arena, const char *text, size_t width);
// The least width at which label_wrap needs no other breaks than those.
size_t label_longest_word(const char *text);
// Returns the number to `digits` significant digits, with an exponent only where it would be long. NaN is empty.
const char *label_number(Arena *arena, double value, int digits);
// The same of a finite number, with an exponent unless it is 0.
const char *label_with_exponent(Arena *arena, double value, int digits);
// Returns `name [unit]`, or the name alone where the unit is NULL.
const char *label_with_unit(Arena *arena, const char *name, const char *unit);
// Returns `A, B and C`, with a count in place of the names after the first `most`.
const char *label_list(Arena *arena, const Strings *names, size_t most);

#endif
