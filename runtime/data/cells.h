// Splits delimited text into cells, and finds how a file is laid out. For the table reader, and for Vensim's
// GET DIRECT, which goes by cell addresses.
#ifndef HECTOR_CELLS_H
#define HECTOR_CELLS_H

#include <string.h>

#include "runtime/base/arena.h"

// A file of one column is split at line ends alone.
enum { NO_SEPARATOR = '\n' };

// The text has a NUL at `end` and none before it.
typedef struct {
    const char *end;
    char separator;
} CellSplitter;

typedef struct {
    const char *start, *end;
} ByteRange;

typedef struct {
    char separator;
    const char *header; // the start of its line; NULL where every line is empty
    const char *above;  // the start of the line just above it, if that is not empty; or NULL
} CsvDialect;

// `separator` is 0 unless it is known.
CsvDialect csv_dialect_of(const char *text, const char *end, char separator);

// Returns the separator or line end after the cell at `at`, or NULL where its quotes are not closed at its end.
const char *cells_skip(CellSplitter splitter, const char *at);
// Takes away the blanks at both ends, also inside the quotes, and the quotes. `quoted` says whether there were any.
ByteRange cells_trim(ByteRange cell, bool *quoted);

static inline bool cells_ends_line(char c) {
    return c == '\n' || c == '\r' || c == '\0';
}

// Returns the start of the line after the line end at `at`.
static inline const char *cells_next_line(const char *at) {
    if (at[0] == '\0') return at;
    if (at[0] == '\r' && at[1] == '\n') return at + 2;
    return at + 1;
}

// Goes through many cells in their order, several times faster than cells_skip, by looking at a block of text at once.
enum { SCANNED_BLOCK = 64 };
typedef struct {
    CellSplitter splitter;
    const char *block;
    uint64_t stops; // those of the block that have not been passed
} CellScanner;

// Returns a bit for each byte of the block that is a separator, a quote or a control character up to CR, or that lies
// past the text's `end`.
uint64_t cells_find_stops(const char *block, const char *end, char separator);

static inline CellScanner cells_scanner(CellSplitter splitter, const char *start) {
    return (CellScanner){splitter, start, cells_find_stops(start, splitter.end, splitter.separator)};
}

// As cells_skip, for a cell that starts after all that the scanner has returned.
static inline const char *cells_scan(CellScanner *scanner, const char *at) {
    const char *stop;
    do {
        while (!scanner->stops) {
            scanner->block += SCANNED_BLOCK;
            scanner->stops = cells_find_stops(scanner->block, scanner->splitter.end, scanner->splitter.separator);
        }
        stop = scanner->block + __builtin_ctzll(scanner->stops);
        scanner->stops &= scanner->stops - 1;
    } while (stop < at);

    bool is_plain = *stop == scanner->splitter.separator || cells_ends_line(*stop);
    return is_plain ? stop : cells_skip(scanner->splitter, at);
}

#endif
