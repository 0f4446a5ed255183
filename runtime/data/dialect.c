// Finds a file's separator and its header from its first lines. Each separator is tried; the one that splits the
// longest run of lines wins. Lines above the header are a title only where the file itself shows it, so that a
// faulty row is reported rather than taken for the header.

#include "runtime/base/ascii.h"
#include "runtime/data/amounts.h"
#include "runtime/data/cells.h"

enum { SAMPLE_LINES = 100 };
static const char SEPARATORS[] = "\t;,|"; // the first wins a tie, since cells often hold the later ones

// A line that is not empty.
typedef struct {
    const char *start;
    size_t cells;
    size_t extent; // the cells up to the last that is filled
    size_t filled;
    size_t numbers;
    bool after_gap;  // the line above is empty
    ByteRange first; // its first cell
} SampledLine;

typedef struct {
    SampledLine lines[SAMPLE_LINES];
    size_t count;
} Sample;

// Loosely, so that dates and amounts count: whatever tells data from a header.
static bool looks_numeric(ByteRange cell) {
    DataCell number = amount_split((DataCell){.text = cell.start, .size = (uint32_t)(cell.end - cell.start)}).number;
    return number.size && ascii_is_digit(number.text[strspn(number.text, "+-.")]);
}

// Counts the cells of the line at `*at`, and moves to the next line.
static SampledLine read_line(CellSplitter splitter, const char **at) {
    SampledLine line = {.start = *at};
    const char *start = *at;

    for (;;) {
        // With the wrong separator a quote may seem unclosed. The cell is then the rest of the line.
        const char *end = cells_skip(splitter, start);
        if (!end) end = start + strcspn(start, "\r\n");

        bool quoted;
        ByteRange cell = cells_trim((ByteRange){start, end}, &quoted);
        if (!line.cells) line.first = cell;
        line.cells++;
        if (cell.start < cell.end) {
            line.extent = line.cells;
            line.filled++;
            if (looks_numeric(cell)) line.numbers++;
        }

        if (cells_ends_line(*end)) {
            *at = cells_next_line(end);
            return line;
        }
        start = end + 1;
    }
}

static void take_sample(CellSplitter splitter, const char *at, Sample *sample) {
    sample->count = 0;
    bool gap = false;

    while (*at && sample->count < SAMPLE_LINES) {
        SampledLine line = read_line(splitter, &at);
        line.after_gap = gap;
        gap = !line.filled;
        if (gap) continue;

        sample->lines[sample->count] = line;
        sample->count++;
    }
}

static bool is_data(const SampledLine *line) {
    return line->numbers == line->filled && line->first.start < line->first.end;
}

// Whether a run of lines that hold the separator could be the table.
static bool may_be_table(const Sample *sample, size_t start, size_t end) {
    if (start == 0) {
        bool is_title = end == 1 && sample->count > 2 && sample->lines[1].after_gap;
        return !is_title;
    }

    // A run that starts with data, below a line without the separator, is a single column with decimal commas.
    return end - start > 1 && !is_data(&sample->lines[start]);
}

// Weighs the best run of lines that hold the separator; a line counts twice where it parts two filled cells.
static size_t best_run(const Sample *sample) {
    size_t best = 0;
    size_t start = 0;

    while (start < sample->count) {
        size_t weight = 0;
        size_t end = start;
        for (; end < sample->count && sample->lines[end].cells > 1; end++)
            weight += sample->lines[end].filled > 1 ? 2 : 1;

        if (weight > best && may_be_table(sample, start, end)) best = weight;
        start = end + 1;
    }
    return best;
}

// The greatest extent among the lines from `first` on.
static size_t widest_from(const Sample *sample, size_t first) {
    size_t widest = 0;
    for (size_t i = first; i < sample->count; i++)
        if (sample->lines[i].extent > widest) widest = sample->lines[i].extent;
    return widest;
}

// Whether the line is a better header than `top`, the first line with several cells, which is then part of a title.
static bool heads_table(const Sample *sample, size_t top, size_t index) {
    assert(top < index && index + 1 < sample->count);
    const SampledLine *title = &sample->lines[top];
    const SampledLine *line = &sample->lines[index];
    const SampledLine *next = line + 1;

    // A header has no numbers, and is at least as wide as the title and as all that follows.
    if (line->numbers || line->extent < widest_from(sample, index) || line->extent < title->extent) return false;

    // It names every column, except perhaps the first.
    bool empty_corner = line->first.start == line->first.end;
    size_t named = empty_corner ? line->filled + 1 : line->filled;
    if (line->filled < title->filled || named < next->filled) return false;

    // Above numbers one sign is enough; above words it takes two.
    bool wider = line->extent > title->extent;
    bool set_apart = line->after_gap && !next->after_gap;
    if (next->numbers) return wider || set_apart || title->numbers;
    return wider && (set_apart || title->filled == 1);
}

// Returns the index of the header, in a sample that has a line of several cells.
static size_t header_of_table(const Sample *sample) {
    size_t top = 0;
    while (sample->lines[top].extent < 2) top++;

    for (size_t i = top + 1; i + 1 < sample->count; i++) {
        if (heads_table(sample, top, i)) return i;
        if (is_data(&sample->lines[i])) break;
    }
    return top;
}

// In a single column the header is `name`, or stands just above the numbers, under lines that read as a title.
static size_t header_of_column(const Sample *sample) {
    for (size_t i = 0; i + 1 < sample->count; i++) {
        const SampledLine *line = &sample->lines[i];
        const SampledLine *next = line + 1;
        size_t size = (size_t)(line->first.end - line->first.start);
        bool is_name = size == strlen("name") && ascii_strncasecmp(line->first.start, "name", size) == 0;
        if (next->numbers || is_name) return i;

        // A title has several words, or an empty line under it.
        if (!next->after_gap && !memchr(line->first.start, ' ', size)) break;
    }
    return 0;
}

static char choose_separator(const char *text, const char *end, Sample *sample) {
    char best = NO_SEPARATOR;
    size_t heaviest = 0;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        take_sample((CellSplitter){end, *separator}, text, sample);
        size_t weight = best_run(sample);
        if (weight > heaviest) {
            heaviest = weight;
            best = *separator;
        }
    }
    return best;
}

// Excel reads a first line such as `sep=;`. Returns the separator and passes the line, or returns 0.
static char declared_separator(const char **text) {
    const char *at = *text;
    if (*at == '"') at++;
    if (ascii_strncasecmp(at, "sep=", strlen("sep=")) != 0) return 0;

    at += strlen("sep=");
    if (!*at || !strchr(SEPARATORS, *at)) return 0;

    *text = at + strcspn(at, "\r\n");
    return *at;
}

CsvDialect csv_dialect_of(const char *text, const char *end, char separator) {
    Sample sample;
    if (!separator) separator = declared_separator(&text);
    if (!separator) separator = choose_separator(text, end, &sample);

    take_sample((CellSplitter){end, separator}, text, &sample);
    if (!sample.count) return (CsvDialect){.separator = separator};

    bool has_columns = widest_from(&sample, 0) > 1;
    size_t header = has_columns ? header_of_table(&sample) : header_of_column(&sample);
    const char *above = header && !sample.lines[header].after_gap ? sample.lines[header - 1].start : NULL;
    return (CsvDialect){.separator = separator, .header = sample.lines[header].start, .above = above};
}
