// Writes a table of results to a sink, a row at a time. CSV, TSV and JSON are streamed, and a workbook is compressed
// as it comes; the terminal view and the charts keep a summary of bounded size and write it at the end.
//
// For those summaries the first column of numbers is the horizontal axis (time). Where the first column is text, it
// names the run (the DEFINE), and the rows of one run follow another's.
#ifndef HECTOR_WRITER_H
#define HECTOR_WRITER_H

#include "runtime/base/calendar.h"
#include "runtime/base/text.h"
#include "runtime/results/observations.h"

typedef enum {
    WRITER_CSV,
    WRITER_TSV,
    WRITER_JSON,
    WRITER_XLSX,
    WRITER_TERMINAL,
    WRITER_SVG,
    WRITER_HTML
} WriterFormat;

typedef struct Writer Writer;

// Finds the format that a file name's extension asks for, in any case. False for an unknown extension.
bool writer_format_of(const char *path, WriterFormat *format);

Writer *writer_open(Arena *arena, WriterFormat format, Sink sink);
// Optional. The title heads the terminal view, and `width` is the terminal's, in characters.
void writer_title(Writer *writer, const char *title);
void writer_width(Writer *writer, size_t width);
// Optional. It heads a chart or a page, and gains the time that the rows cover. Its texts must last until the close.
void writer_heading(Writer *writer, Heading heading);
// Optional. Summaries then show their axis as dates.
void writer_calendar(Writer *writer, const Calendar *calendar);
// Optional. Charts then show these beside the columns of their names. They must last until the close.
void writer_observations(Writer *writer, ObservedSeriesList observed);
// Optional. So many values may have been asked for one by one, and summaries then keep them apart.
void writer_named(Writer *writer, size_t count);
// Declares the next column; all come before the first row. `unit` may be NULL. Neither text needs to last.
void writer_column(Writer *writer, const char *name, const char *unit);
// Each fills the row's next cells. A value that is not finite is an empty cell.
void writer_numbers(Writer *writer, const double *values, size_t count);
void writer_text(Writer *writer, const char *text);
// The date of a time, or an empty cell if the calendar is not set.
void writer_date(Writer *writer, const Calendar *calendar, double time);
// Sentences about the rows, which JSON has as `notes`. They may come after the rows, and must last until the close.
void writer_notes(Writer *writer, Strings notes);
// Both return false once the sink has failed.
bool writer_end_row(Writer *writer);
bool writer_close(Writer *writer);

#endif
