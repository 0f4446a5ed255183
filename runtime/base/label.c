// Measures, shortens and cleans labels, and rounds numbers for the eye.
#include "runtime/base/label.h"

#include <math.h>
#include <utf8proc.h>

#include "runtime/base/number.h"

enum { REPLACEMENT = 0xFFFD, ALL_DIGITS = 15 };
static const double SMALLEST_PLAIN = 1e-4;
static const double FIRST_WITH_EXPONENT = 1e9;
static const double SMALLEST_POWER = 1e-300; // a lower power of ten may be too coarse to divide by

// Reads a character, and returns one that neither a terminal nor an XML reader takes amiss.
static int32_t next_printable(const char **text) {
    int32_t code;
    utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)*text, -1, &code);
    *text += size > 0 ? size : 1;

    if (size <= 0 || code == 0xFFFE || code == 0xFFFF) return REPLACEMENT;
    return utf8proc_category(code) == UTF8PROC_CATEGORY_CC ? ' ' : code;
}

// How many bytes of printable ASCII the text starts with. Each takes one column.
static size_t plain_start(const char *text) {
    size_t size = 0;
    while (text[size] >= ' ' && text[size] <= '~') size++;
    return size;
}

size_t label_width(const char *text) {
    size_t width = plain_start(text);
    text += width;

    while (*text) {
        int32_t code = next_printable(&text);
        width += (size_t)utf8proc_charwidth(code);
    }
    return width;
}

const char *label_fit(Arena *arena, const char *text, size_t width) {
    size_t plain = plain_start(text);
    if (!text[plain] && plain <= width) return arena_string(arena, text, plain);

    // The columns from `head` up to `tail` give way to one for the ellipsis.
    size_t whole = label_width(text);
    size_t head = whole;
    size_t tail = 0;
    if (whole > width) {
        head = width / 2;
        tail = whole + head + 1 - width;
    }

    Text out = {.arena = arena};
    size_t column = 0;
    bool cut = false;
    while (*text) {
        int32_t code = next_printable(&text);
        size_t start = column;
        column += (size_t)utf8proc_charwidth(code);

        if (column <= head || start >= tail) {
            text_add_code_point(&out, code);
        } else if (!cut) {
            text_add(&out, "…");
            cut = true;
        }
    }
    return text_string(&out);
}

static bool is_punctuation(char letter) {
    return letter && strchr("._,-/]", letter);
}

// Whether a part of a name starts here, as in `Open|Leaks|[North]`. It is not the text's start.
static bool starts_part(const char *at) {
    return *at == '[' || (at[-1] >= 'a' && at[-1] <= 'z' && *at >= 'A' && *at <= 'Z');
}

size_t label_longest_word(const char *text) {
    size_t longest = 0;
    size_t width = 0;

    for (const char *at = text; *at;) {
        if (at > text && (at[-1] == ' ' || is_punctuation(at[-1]) || starts_part(at))) width = 0;
        int32_t code = next_printable(&at);
        if (code != ' ') width += (size_t)utf8proc_charwidth(code);
        if (width > longest) longest = width;
    }
    return longest;
}

// Where the first line of a printable text ends.
static const char *line_end(const char *text, size_t width) {
    const char *blank = NULL;
    const char *punctuation = NULL;
    const char *part = NULL;
    const char *subscript = NULL; // one that is still open
    const char *at = text;

    for (size_t column = 0; *at;) {
        const char *next = at;
        int32_t code = next_printable(&next);
        if (code == ' ' && at > text) blank = at;
        if (at > text && starts_part(at)) part = at;
        if (code == '[' && at > text && at[-1] != ' ') subscript = at;

        column += (size_t)utf8proc_charwidth(code);
        if (column > width) break;
        if (is_punctuation(*at)) punctuation = next;
        if (code == ']') subscript = NULL;
        at = next;
    }

    if (!*at) return at;
    if (subscript) return subscript;
    if (blank) return blank;
    if (punctuation) return punctuation;
    return part ? part : at;
}

Strings label_wrap(Arena *arena, const char *text, size_t width) {
    assert(width >= 2);
    Strings lines = {0};
    const char *at = label_fit(arena, text, SIZE_MAX);
    while (*at) {
        const char *end = line_end(at, width);
        VEC_PUSH(arena, &lines, arena_string(arena, at, (size_t)(end - at)));
        at = end + strspn(end, " ");
    }
    return lines;
}

const char *label_number(Arena *arena, double value, int digits) {
    if (!isfinite(value)) return "";

    value = number_round(value, digits);
    double size = fabs(value);
    if (size >= SMALLEST_PLAIN && size < FIRST_WITH_EXPONENT) return arena_printf(arena, "%s", NUMBER_TEXT(value));
    return label_with_exponent(arena, value, digits);
}

const char *label_with_exponent(Arena *arena, double value, int digits) {
    value = number_round(value, digits);
    double size = fabs(value);
    if (size < SMALLEST_POWER) return arena_printf(arena, "%s", NUMBER_TEXT(value));

    int exponent = (int)floor(log10(size));
    double scaled = number_round(value / pow(10, exponent), digits < ALL_DIGITS ? digits : ALL_DIGITS);
    return arena_printf(arena, "%se%d", NUMBER_TEXT(scaled), exponent);
}

const char *label_with_unit(Arena *arena, const char *name, const char *unit) {
    return unit ? arena_printf(arena, "%s [%s]", name, unit) : name;
}

const char *label_list(Arena *arena, const Strings *names, size_t most) {
    Text text = {.arena = arena};
    for (size_t i = 0; i < names->count && i < most; i++) {
        if (i > 0) text_add(&text, i + 1 == names->count ? " and " : ", ");
        text_add(&text, names->items[i]);
    }

    if (names->count > most) text_addf(&text, " and %zu more", names->count - most);
    return text_string(&text);
}
