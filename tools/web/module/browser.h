// What the WebAssembly module asks of the page's worker, which tools/web/page/worker.ts supplies.
#ifndef HECTOR_WEB_BROWSER_H
#define HECTOR_WEB_BROWSER_H

#include <stddef.h>
#include <stdint.h>

#define IMPORTED(name) __attribute__((import_module("browser"), import_name(#name)))
#define EXPORTED(name) __attribute__((export_name(#name)))

// The answer to a request, as JSON.
IMPORTED(reply) void browser_reply(const char *json, size_t size);
// The next piece of a file to download.
IMPORTED(write) void browser_write(const char *bytes, size_t size);
IMPORTED(progress) void browser_progress(double share);
IMPORTED(exhausted) _Noreturn void browser_exhausted(void *context);

// Writes the shortest text for a number, and returns its length.
IMPORTED(format) size_t browser_format(double value, char *out);
// NaN unless the text is a decimal number that a double can hold.
IMPORTED(parse) double browser_parse(const char *text, size_t size);

// These answer as utf8proc does. browser_fold returns the number of characters, and stores them if there is room.
IMPORTED(category) int browser_category(int32_t character);
IMPORTED(width) int browser_width(int32_t character);
IMPORTED(fold) size_t browser_fold(const uint8_t *text, size_t size, int loosely, int32_t *out, size_t room);

#endif
