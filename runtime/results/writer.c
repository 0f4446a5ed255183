// The streamed formats are written here, through a buffer; the others pass their cells to a summary.
// JSON is {"columns": [...], "units": [...], "rows": [[...], ...]}, with null for an empty cell or no unit.
#include "runtime/results/writer.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "runtime/base/json.h"
#include "runtime/base/number.h"
#include "runtime/data/workbook_writer.h"
#include "runtime/results/view.h"
#include <stdio.h>

#include "runtime/base/ascii.h"

enum {
    BUFFER_SIZE = 64 << 10,
    BATCH = 256, // numbers that are formatted between two looks at the buffer
    USUAL_WIDTH = 80,
    TERMINAL_BUCKETS = 256,
    CHART_BUCKETS = 1024,
};

struct Writer {
    WriterFormat format;
    Sink sink;
    bool failed;    // the sink has
    bool in_header; // no row has begun
    char separator;
    size_t cells, rows;       // written so far: in this row, and in all
    Text out;                 // the buffer
    Text units;               // JSON's list, which waits for the end of the columns
    Summary *summary;         // NULL for a streamed format
    WorkbookWriter *workbook; // NULL for any other format
    const char *title;
    Heading heading;
    size_t width;
    Strings notes;
};

bool writer_format_of(const char *path, WriterFormat *format) {
    static const struct {
        const char *extension;
        WriterFormat format;
    } known[] = {{".csv", WRITER_CSV},   {".tsv", WRITER_TSV},  {".json", WRITER_JSON}, {".svg", WRITER_SVG},
                 {".html", WRITER_HTML}, {".htm", WRITER_HTML}, {".xlsx", WRITER_XLSX}};

    const char *extension = strrchr(path, '.');
    if (!extension) return false;

    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (ascii_strcasecmp(extension, known[i].extension) != 0) continue;
        *format = known[i].format;
        return true;
    }
    return false;
}

Writer *writer_open(Arena *arena, WriterFormat format, Sink sink) {
    Writer *writer = NEW(arena, Writer);
    *writer = (Writer){
        .format = format,
        .sink = sink,
        .in_header = true,
        .separator = format == WRITER_TSV ? '\t' : ',',
        .out.arena = arena,
        .units.arena = arena,
        .heading.subject = "Results",
        .width = USUAL_WIDTH,
    };

    if (format == WRITER_JSON) text_add(&writer->out, "{\"columns\":[");
    if (format == WRITER_XLSX) writer->workbook = workbook_writer_open(arena, sink);
    if (format >= WRITER_TERMINAL) {
        writer->summary = NEW(arena, Summary);
        writer->summary->arena = arena;
        writer->summary->most_buckets = format == WRITER_TERMINAL ? TERMINAL_BUCKETS : CHART_BUCKETS;
        writer->summary->charted = format != WRITER_TERMINAL;
    }
    return writer;
}

void writer_title(Writer *writer, const char *title) {
    writer->title = title ? arena_string(writer->out.arena, title, strlen(title)) : NULL;
}

void writer_heading(Writer *writer, Heading heading) {
    writer->heading = heading;
}

void writer_width(Writer *writer, size_t width) {
    if (width) writer->width = width;
}

void writer_calendar(Writer *writer, const Calendar *calendar) {
    if (writer->summary) writer->summary->calendar = *calendar;
}

void writer_observations(Writer *writer, ObservedSeriesList observed) {
    if (writer->summary) writer->summary->observed = observed;
}

void writer_named(Writer *writer, size_t count) {
    if (writer->summary) writer->summary->named = count;
}

// Once the sink has failed, the rest is dropped.
static void flush(Writer *writer) {
    if (!writer->failed) writer->failed = !text_flush(&writer->out, writer->sink);
    writer->out.count = 0;
}

static void flush_if_full(Writer *writer) {
    if (writer->out.count >= BUFFER_SIZE) flush(writer);
}

// Whether a spreadsheet would evaluate the text.
static bool looks_like_formula(const char *text) {
    const char *first = text + strspn(text, " \t\r\n");
    if (!*first || !strchr("=+-@", *first)) return false;

    double number;
    return !number_parse(text, strlen(text), &number);
}

// CSV quotes semicolons and tabs too, since the spreadsheet that opens the file may split at those.
static void add_delimited(Text *out, const char *text, char separator) {
    bool quoted = strpbrk(text, separator == ',' ? ",;\t\"\r\n" : "\t\"\r\n");
    if (quoted) text_add_char(out, '"');
    if (looks_like_formula(text)) text_add_char(out, '\'');

    // A quote within the text is doubled.
    for (const char *quote = strchr(text, '"'); quote; quote = strchr(text, '"')) {
        text_add_bytes(out, text, (size_t)(quote + 1 - text));
        text_add_char(out, '"');
        text = quote + 1;
    }
    text_add(out, text);

    if (quoted) text_add_char(out, '"');
}

static void add_text_cell(Writer *writer, const char *text) {
    if (writer->workbook) return workbook_write_text(writer->workbook, text);

    if (writer->cells > 0) text_add_char(&writer->out, writer->separator);
    writer->cells++;

    if (writer->format == WRITER_JSON) {
        json_write_string(&writer->out, NULL, text);
    } else {
        add_delimited(&writer->out, text, writer->separator);
    }
    flush_if_full(writer);
}

void writer_column(Writer *writer, const char *name, const char *unit) {
    assert(writer->in_header);
    if (writer->summary) return summary_column(writer->summary, name, unit);

    if (writer->format == WRITER_JSON) {
        if (writer->cells) text_add_char(&writer->units, ',');
        json_write_string(&writer->units, NULL, unit);
    }
    add_text_cell(writer, name);
}

static void end_header(Writer *writer) {
    if (writer->format == WRITER_JSON)
        text_addf(&writer->out, "],\n\"units\":[%s],\n\"rows\":[", text_string(&writer->units));
    else if (writer->workbook)
        workbook_end_row(writer->workbook);
    else
        text_add_char(&writer->out, '\n');

    writer->in_header = false;
    writer->cells = 0;
}

// Writes what must come before a row's next cell.
static void begin_cells(Writer *writer) {
    if (writer->in_header) end_header(writer);
    if (writer->format == WRITER_JSON && !writer->cells) text_add(&writer->out, writer->rows ? ",\n[" : "\n[");
}

// Formats straight into the buffer, since this is where the time goes in writing a large table.
static void add_numbers(Writer *writer, const double *values, size_t count) {
    Text *out = &writer->out;
    VEC_RESERVE(out->arena, out, count * (NUMBER_TEXT_SIZE + 1));

    char *at = out->items + out->count;
    for (size_t i = 0; i < count; i++) {
        if (writer->cells > 0) *at++ = writer->separator;
        writer->cells++;

        if (isfinite(values[i]))
            at += number_format(values[i], at);
        else if (writer->format == WRITER_JSON)
            at += sprintf(at, "null");
    }
    out->count = (size_t)(at - out->items);
}

void writer_numbers(Writer *writer, const double *values, size_t count) {
    if (!count) return;
    if (writer->summary) return summary_numbers(writer->summary, values, count);

    begin_cells(writer);
    if (writer->workbook) return workbook_write_numbers(writer->workbook, values, count);

    for (size_t done = 0; done < count; done += BATCH) {
        add_numbers(writer, values + done, count - done < BATCH ? count - done : BATCH);
        flush_if_full(writer);
    }
}

void writer_text(Writer *writer, const char *text) {
    if (writer->summary) return summary_text(writer->summary, text);

    begin_cells(writer);
    add_text_cell(writer, text);
}

void writer_date(Writer *writer, const Calendar *calendar, double time) {
    // A summary has no use for the text, which takes longer to make than the rest of its row.
    char date[DATE_TEXT_SIZE] = "";
    if (!writer->summary && calendar_is_set(calendar)) calendar_write(calendar, time, date);

    if (date[0] && writer->workbook) {
        begin_cells(writer);
        workbook_write_date(writer->workbook, calendar_instant(calendar, time), calendar->shows_time);
    } else if (date[0]) {
        writer_text(writer, date);
    } else {
        writer_numbers(writer, &(double){NAN}, 1);
    }
}

bool writer_end_row(Writer *writer) {
    if (writer->summary) {
        summary_end_row(writer->summary);
        return true;
    }
    if (writer->workbook) return workbook_end_row(writer->workbook);

    text_add_char(&writer->out, writer->format == WRITER_JSON ? ']' : '\n');
    writer->cells = 0;
    writer->rows++;
    return !writer->failed;
}

void writer_notes(Writer *writer, Strings notes) {
    writer->notes = notes;
}

static void end_json(Writer *writer) {
    text_add(&writer->out, "\n]");
    if (writer->notes.count) json_write_strings(&writer->out, "notes", writer->notes.items, writer->notes.count);
    text_add(&writer->out, "}\n");
}

bool writer_close(Writer *writer) {
    if (!writer->summary && writer->in_header) end_header(writer);

    switch (writer->format) {
    case WRITER_CSV:
    case WRITER_TSV: break;
    case WRITER_JSON: end_json(writer); break;
    case WRITER_XLSX: return workbook_writer_close(writer->workbook);
    case WRITER_TERMINAL: view_terminal(writer->summary, writer->title, writer->width, &writer->out); break;
    case WRITER_SVG: view_svg(writer->summary, &writer->heading, &writer->out); break;
    case WRITER_HTML: view_html(writer->summary, &writer->heading, &writer->out); break;
    }

    flush(writer);
    return !writer->failed;
}
