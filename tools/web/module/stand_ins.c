// Stands in for what has no WebAssembly build: the C++ library's number text and utf8proc, whose work the browser
// does, and the writer of workbooks.
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>
#include <wchar.h>

#include "runtime/base/number.h"
#include "runtime/data/workbook_writer.h"
#include "tools/web/module/browser.h"

enum { LONGEST_CHARACTER = 4, FIRST_PRINTABLE = 0x20, LAST_PRINTABLE = 0x7E };

// A page writes no workbook.
WorkbookWriter *workbook_writer_open(Arena *arena, Sink sink) {
    (void)arena, (void)sink;
    UNREACHABLE();
}

void workbook_write_numbers(WorkbookWriter *writer, const double *values, size_t count) {
    (void)writer, (void)values, (void)count;
}

void workbook_write_text(WorkbookWriter *writer, const char *text) {
    (void)writer, (void)text;
}

void workbook_write_date(WorkbookWriter *writer, double instant, bool shows_time) {
    (void)writer, (void)instant, (void)shows_time;
}

bool workbook_end_row(WorkbookWriter *writer) {
    (void)writer;
    return false;
}

bool workbook_writer_close(WorkbookWriter *writer) {
    (void)writer;
    return false;
}

size_t number_format(double value, char out[NUMBER_TEXT_SIZE]) {
    size_t size = browser_format(value, out);
    out[size] = '\0';
    return size;
}

// printf takes a tie to the even digit, as the command does. JavaScript takes it away from 0.
double number_round(double value, int digits) {
    char text[NUMBER_TEXT_SIZE];
    int size = snprintf(text, sizeof text, "%.*e", digits - 1, value);

    // Rounding may take it past the largest double.
    double rounded;
    return number_parse(text, (size_t)size, &rounded) ? rounded : value;
}

bool number_parse(const char *text, size_t size, double *value) {
    *value = browser_parse(text, size);
    return isfinite(*value);
}

// For mbtowc and wctomb.
__attribute__((constructor)) static void speak_utf8(void) {
    setlocale(LC_CTYPE, "C.UTF-8");
}

utf8proc_ssize_t utf8proc_iterate(const utf8proc_uint8_t *str, utf8proc_ssize_t strlen,
                                  utf8proc_int32_t *codepoint_ref) {
    size_t available = strlen < 0 ? LONGEST_CHARACTER : (size_t)strlen;
    wchar_t character;
    int size = mbtowc(&character, (const char *)str, available);
    if (size < 0) {
        *codepoint_ref = -1;
        return UTF8PROC_ERROR_INVALIDUTF8;
    }

    // mbtowc gives a NUL no length.
    *codepoint_ref = character;
    return size ? size : 1;
}

utf8proc_ssize_t utf8proc_encode_char(utf8proc_int32_t codepoint, utf8proc_uint8_t *dst) {
    return wctomb((char *)dst, codepoint);
}

utf8proc_category_t utf8proc_category(utf8proc_int32_t codepoint) {
    return browser_category(codepoint);
}

int utf8proc_charwidth(utf8proc_int32_t codepoint) {
    if (codepoint >= FIRST_PRINTABLE && codepoint <= LAST_PRINTABLE) return 1;
    return browser_width(codepoint);
}

// The library only ever folds case and composes, which is done here at once.
utf8proc_ssize_t utf8proc_decompose(const utf8proc_uint8_t *str, utf8proc_ssize_t strlen, utf8proc_int32_t *buffer,
                                    utf8proc_ssize_t bufsize, utf8proc_option_t options) {
    bool loosely = options & UTF8PROC_LUMP;
    return (utf8proc_ssize_t)browser_fold(str, (size_t)strlen, loosely, buffer, (size_t)bufsize);
}

utf8proc_ssize_t utf8proc_reencode(utf8proc_int32_t *buffer, utf8proc_ssize_t length, utf8proc_option_t options) {
    (void)options;

    // In place, since no character's bytes are more than its code.
    uint8_t *start = (uint8_t *)buffer;
    uint8_t *end = start;
    for (utf8proc_ssize_t i = 0; i < length; i++) end += utf8proc_encode_char(buffer[i], end);
    *end = '\0';
    return end - start;
}

utf8proc_ssize_t utf8proc_map(const utf8proc_uint8_t *str, utf8proc_ssize_t strlen, utf8proc_uint8_t **dstptr,
                              utf8proc_option_t options) {
    utf8proc_ssize_t count = utf8proc_decompose(str, strlen, NULL, 0, options);
    int32_t *characters = calloc((size_t)count + 1, sizeof *characters);
    if (!characters) browser_exhausted(NULL);

    utf8proc_decompose(str, strlen, characters, count, options);
    *dstptr = (uint8_t *)characters;
    return utf8proc_reencode(characters, count, options);
}
