// Lays a report's tables out for the terminal and for a page, and hands files to the results writer.
#include "runtime/experiments/report.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "runtime/base/label.h"
#include "runtime/chart/page.h"
#include "runtime/experiments/plain_words.h"

enum { USUAL_DIGITS = 4, EXACT_DIGITS = 12, WIDEST_CELL = 48, WIDEST_SENTENCE = 1000, GAP = 2 };

ReportTable *report_table(Report *report, const char *heading, ...) {
    ReportTable *table = NEW(report->arena, ReportTable);
    *table = (ReportTable){.arena = report->arena, .heading = heading, .digits = USUAL_DIGITS};

    va_list headers;
    va_start(headers, heading);
    const char *header = va_arg(headers, const char *);
    while (header) {
        VEC_PUSH(table->arena, &table->headers, header);
        header = va_arg(headers, const char *);
    }
    va_end(headers);

    VEC_PUSH(report->arena, &report->tables, table);
    return table;
}

void report_text(ReportTable *table, const char *text) {
    report_name(table, text, NULL);
}

void report_name(ReportTable *table, const char *name, const char *unit) {
    VEC_PUSH(table->arena, &table->cells, (ReportCell){.text = name, .number = NAN, .unit = unit});
}

void report_number(ReportTable *table, double number) {
    VEC_PUSH(table->arena, &table->cells, (ReportCell){.number = number});
}

// Four digits would make 2020.25 and 2020.4 the same time.
void report_time(ReportTable *table, double time) {
    VEC_PUSH(table->arena, &table->cells, (ReportCell){.number = time, .exact = true});
}

void report_date(ReportTable *table, const Calendar *calendar, double time) {
    if (!calendar_is_set(calendar)) return report_text(table, "");

    const char *date = calendar_write(calendar, time, NEW_ARRAY(table->arena, char, DATE_TEXT_SIZE));
    VEC_PUSH(table->arena, &table->cells,
             (ReportCell){.text = date, .number = NAN, .calendar = calendar, .time = time});
}

void report_remark(Report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    VEC_PUSH(report->arena, &report->remarks, arena_vprintf(report->arena, format, arguments));
    va_end(arguments);
}

void report_caveat(Report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    VEC_PUSH(report->arena, &report->caveats, arena_vprintf(report->arena, format, arguments));
    va_end(arguments);
}

// The caveats, then the remarks.
static Strings report_sentences(const Report *report) {
    Strings all = {0};
    VEC_EACH (caveat, &report->caveats) VEC_PUSH(report->arena, &all, *caveat);
    VEC_EACH (remark, &report->remarks) VEC_PUSH(report->arena, &all, *remark);
    return all;
}

const char *report_cell_text(const ReportTable *table, size_t cell) {
    const ReportCell *it = &table->cells.items[cell];
    if (it->text) return it->text;
    return label_number(table->arena, it->number, it->exact ? EXACT_DIGITS : table->digits);
}

// The headers, then every row.
static const char **texts_of(const ReportTable *table) {
    size_t columns = table->headers.count;
    const char **texts = NEW_ARRAY(table->arena, const char *, columns + table->cells.count);
    for (size_t i = 0; i < columns; i++) texts[i] = table->headers.items[i];
    for (size_t i = 0; i < table->cells.count; i++) texts[columns + i] = report_cell_text(table, i);
    return texts;
}

// Shortens the texts that are too long, and returns the width of each column.
static size_t *fit_columns(const ReportTable *table, const char **texts, size_t count) {
    size_t columns = table->headers.count;
    size_t *widths = NEW_ARRAY(table->arena, size_t, columns);
    for (size_t i = 0; i < count; i++) {
        texts[i] = label_fit(table->arena, texts[i], WIDEST_CELL);

        size_t width = label_width(texts[i]);
        if (widths[i % columns] < width) widths[i % columns] = width;
    }
    return widths;
}

static void add_terminal_row(const ReportTable *table, const char **texts, const size_t *widths, Text *out) {
    for (size_t column = 0; column < table->headers.count; column++) {
        if (column > 0) text_addf(out, "%*s", GAP, "");

        // Numbers keep to the right and texts to the left. The first row decides which a column holds.
        bool numeric = table->cells.count && !table->cells.items[column].text;
        int padding = (int)(widths[column] - label_width(texts[column]));
        int before = numeric ? padding : 0;
        text_addf(out, "%*s%s%*s", before, "", texts[column], padding - before, "");
    }

    while (out->items[out->count - 1] == ' ') out->count--;
    text_add_char(out, '\n');
}

static void add_terminal_table(const ReportTable *table, Text *out) {
    size_t columns = table->headers.count;
    size_t count = columns + table->cells.count;
    const char **texts = texts_of(table);
    const size_t *widths = fit_columns(table, texts, count);

    for (size_t first = 0; first < count; first += columns) add_terminal_row(table, texts + first, widths, out);
}

static void add_sentence(Text *out, const char *sentence) {
    text_addf(out, "%s\n", label_fit(out->arena, sentence, WIDEST_SENTENCE));
}

static void add_terminal(const Report *report, Text *out) {
    add_sentence(out, report->title);

    VEC_EACH (table, &report->tables) {
        text_add_char(out, '\n');
        if ((*table)->heading) add_sentence(out, (*table)->heading);
        add_terminal_table(*table, out);
    }

    Strings sentences = report_sentences(report);
    if (sentences.count) text_add_char(out, '\n');
    VEC_EACH (sentence, &sentences) add_sentence(out, *sentence);
}

static bool is_blank_column(const ReportTable *table, size_t column) {
    for (size_t i = column; i < table->cells.count; i += table->headers.count)
        if (*report_cell_text(table, i)) return false;
    return table->cells.count > 0;
}

static bool is_dispensable(const ReportTable *table, size_t column) {
    VEC_EACH (header, &table->dispensable)
        if (strcmp(*header, table->headers.items[column]) == 0) return true;
    return false;
}

// It has plain words for headers, whose meanings are appended to `meanings`, and no blank column.
static PageTable page_table_of(const ReportTable *table, bool abridged, Text *meanings) {
    Arena *arena = table->arena;
    size_t columns = table->headers.count;
    assert(columns > 0);

    bool *shown = NEW_ARRAY(arena, bool, columns);
    PageTable page = {0};

    for (size_t column = 0; column < columns; column++) {
        shown[column] = column == 0 || !is_blank_column(table, column);
        if (abridged && is_dispensable(table, column)) shown[column] = false;
        if (!shown[column]) continue;

        PlainWords plain = plain_words_for(table->headers.items[column]);
        VEC_PUSH(arena, &page.headers, plain.words);
        if (plain.meaning) text_addf(meanings, "%s%s", meanings->count ? " " : "", plain.meaning);
    }

    for (size_t i = 0; i < table->cells.count; i++)
        if (shown[i % columns])
            VEC_PUSH(arena, &page.cells,
                     label_with_unit(arena, report_cell_text(table, i), table->cells.items[i].unit));
    return page;
}

static void add_page_table(const ReportTable *table, Text *out) {
    Text meanings = {.arena = table->arena};
    PageTable page = page_table_of(table, false, &meanings);

    bool abridged = table->dispensable.count && !page_table_fits(table->arena, &page);
    if (abridged) {
        meanings.count = 0;
        page = page_table_of(table, true, &meanings);
    }

    if (table->heading) page_heading(out, table->heading);
    page_table(out, &page);
    if (meanings.count) page_small_print(out, text_string(&meanings));
    if (abridged) page_small_print(out, "A .csv file has more columns than there is room for here.");
}

static Heading heading_of(const Report *report) {
    Heading heading = report->heading;
    if (!heading.subject) heading.subject = report->title;
    return heading;
}

static void add_page(const Report *report, Text *out) {
    Heading heading = heading_of(report);
    page_begin(out, &heading, NULL);

    // Caveats follow what they qualify.
    bool leads = report->tables.count && report->tables.items[0]->leads;
    if (leads) add_page_table(report->tables.items[0], out);
    if (report->chart && !leads) chart_write_in_page(report->chart, out);
    VEC_EACH (caveat, &report->caveats) page_caveat(out, *caveat);
    if (report->chart && leads) chart_write_in_page(report->chart, out);

    VEC_EACH (table, &report->tables)
        if (!(*table)->in_chart && !(*table)->leads) add_page_table(*table, out);
    VEC_EACH (remark, &report->remarks) page_small_print(out, *remark);
    page_end(out, &heading);
}

ChartGroups report_one_group(Arena *arena, ChartStyle style) {
    return (ChartGroups){.styles = arena_copy(arena, &style, sizeof style), .count = 1};
}

void report_note_caveats(const Report *report) {
    VEC_EACH (caveat, &report->caveats) chart_note(report->chart, *caveat);
}

// A picture has no tables, so its heading gives the values.
static void add_leading_values(const ReportTable *table, Heading *heading) {
    for (size_t first = 0; first < table->cells.count; first += table->headers.count) {
        const char *value = label_number(table->arena, table->cells.items[first + 1].number, USUAL_DIGITS);
        const char *item = arena_printf(table->arena, "%s = %s", report_cell_text(table, first), value);
        heading_add(table->arena, heading, "Best values", item);
    }
}

static void add_picture(const Report *report, Text *out) {
    assert(report->chart);
    report_note_caveats(report);
    Heading heading = heading_of(report);
    if (report->tables.count && report->tables.items[0]->leads) add_leading_values(report->tables.items[0], &heading);
    chart_write_file(report->chart, &heading, out);
}

// Streams the first table, with all the digits of its numbers. False if the sink fails.
static bool write_table(const Report *report, WriterFormat format, Sink sink) {
    assert(report->tables.count > 0);
    const ReportTable *table = report->tables.items[0];
    Writer *writer = writer_open(table->arena, format, sink);
    writer_notes(writer, report->caveats);
    VEC_EACH (header, &table->headers) writer_column(writer, *header, NULL);

    for (size_t i = 0; i < table->cells.count; i++) {
        const ReportCell *cell = &table->cells.items[i];
        if (cell->calendar) {
            writer_date(writer, cell->calendar, cell->time);
        } else if (cell->text) {
            writer_text(writer, cell->text);
        } else {
            writer_numbers(writer, &cell->number, 1);
        }
        if ((i + 1) % table->headers.count == 0) writer_end_row(writer);
    }
    return writer_close(writer);
}

bool report_write(const Report *report, WriterFormat format, Sink sink) {
    Text out = {.arena = report->arena};
    switch (format) {
    case WRITER_CSV:
    case WRITER_TSV:
    case WRITER_XLSX: return write_table(report, format, sink);
    case WRITER_JSON:
        if (!report->json) return write_table(report, format, sink);
        text_add(&out, report->json);
        break;
    case WRITER_TERMINAL: add_terminal(report, &out); break;
    case WRITER_SVG: add_picture(report, &out); break;
    case WRITER_HTML: add_page(report, &out); break;
    }
    return text_flush(&out, sink);
}
