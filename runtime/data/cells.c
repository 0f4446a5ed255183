// Cells as RFC 4180 has them, with any line end, and with blanks allowed around the quotes.
#include "runtime/data/cells.h"

// Returns the end of a cell that has no quotes.
static const char *skip_plain(CellSplitter splitter, const char *at) {
    while (*at != splitter.separator && !cells_ends_line(*at)) at++;
    return at;
}

static const char *skip_blanks(CellSplitter splitter, const char *at) {
    while (*at == ' ' || (*at == '\t' && splitter.separator != '\t')) at++;
    return at;
}

const char *cells_skip(CellSplitter splitter, const char *at) {
    at = skip_blanks(splitter, at);
    if (*at != '"') return skip_plain(splitter, at);

    // A quote that is followed by another does not close the cell.
    do {
        const char *quote = strchr(at + 1, '"');
        if (!quote) return NULL;
        at = quote + 1;
    } while (*at == '"');

    at = skip_blanks(splitter, at);
    bool ends_cell = *at == splitter.separator || cells_ends_line(*at);
    return ends_cell ? at : NULL;
}

// The lowest bit of each of eight bytes, in their order.
static uint64_t pack_bits(const uint8_t *flags) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a word's first byte is its lowest");
    uint64_t word;
    memcpy(&word, flags, sizeof word);
    return word * 0x0102040810204080u >> 56;
}

uint64_t cells_find_stops(const char *block, const char *end, char separator) {
    // The processor fetches ahead by itself, but not past the end of a page.
    enum { PAGE = 4096 };
    if (end - block > PAGE) __builtin_prefetch(block + PAGE);

    char padded[SCANNED_BLOCK];
    if (end - block < SCANNED_BLOCK) {
        memset(padded, 0, sizeof padded);
        block = memcpy(padded, block, (size_t)(end - block));
    }

    // The C compiler makes vector code of this.
    uint8_t flags[SCANNED_BLOCK];
    for (size_t i = 0; i < SCANNED_BLOCK; i++)
        flags[i] = (block[i] == separator) | (block[i] == '"') | ((uint8_t)block[i] <= '\r');

    uint64_t stops = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < SCANNED_BLOCK; i += 8) stops |= pack_bits(flags + i) << i;
    return stops;
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

static bool is_no_break_space(const char *at) {
    return at[0] == '\xC2' && at[1] == '\xA0';
}

// Takes the blanks off both ends.
static ByteRange strip(ByteRange cell) {
    while (cell.start < cell.end) {
        bool two = cell.end - cell.start >= 2;
        if (is_blank(*cell.start))
            cell.start++;
        else if (is_blank(cell.end[-1]))
            cell.end--;
        else if (two && is_no_break_space(cell.start))
            cell.start += 2;
        else if (two && is_no_break_space(cell.end - 2))
            cell.end -= 2;
        else
            break;
    }
    return cell;
}

ByteRange cells_trim(ByteRange cell, bool *quoted) {
    cell = strip(cell);
    *quoted = cell.end - cell.start >= 2 && *cell.start == '"' && cell.end[-1] == '"';
    return *quoted ? strip((ByteRange){cell.start + 1, cell.end - 1}) : cell;
}
