// What an experiment has to say: tables, remarks and a chart, which are written in whichever format is asked for.
#ifndef HECTOR_REPORT_H
#define HECTOR_REPORT_H

#include "runtime/base/calendar.h"
#include "runtime/chart/chart.h"
#include "runtime/results/writer.h"

// A report's chart shows no more variables than this.
enum { MOST_PANELS = 12 };

// A number where `text` is NULL; NaN is an empty cell.
typedef struct {
    const char *text;
    double number;
    const char *unit; // of what the text names, which only a page shows; or NULL
    bool exact;       // the number is not rounded for people

    // Of a text that is a date, which a workbook holds as one
    const Calendar *calendar;
    double time;
} ReportCell;

typedef struct {
    Arena *arena;
    const char *heading;   // or NULL
    int digits;            // shown to people; files have them all
    Strings headers;       // keys, which a page puts into plain words
    bool in_chart;         // the chart has the table as its legend, so a page does not repeat it
    bool leads;            // a first table, whose rows start with a name and its best value: it precedes the chart
    Strings dispensable;   // the headers of columns that a page leaves out where it cannot fit them all
    VEC(ReportCell) cells; // row by row
} ReportTable;

// Ready once `arena` and `title` are set and the rest is zero. Texts are not copied.
typedef struct {
    Arena *arena;
    const char *title;
    Heading heading; // of a chart or a page; without a subject of its own, it takes the title
    bool on_page;    // its tables may be shown there, so names want their units
    VEC(ReportTable *) tables;
    Strings caveats; // what the results leave out or cannot vouch for, which even a chart alone says
    Strings remarks;
    Chart *chart;     // needed for SVG
    const char *json; // NULL stands for the first table
} Report;

// The headers end with NULL; more may be pushed before the first cell.
ReportTable *report_table(Report *report, const char *heading, ...) __attribute__((sentinel));
// Each adds the table's next cell.
void report_text(ReportTable *table, const char *text);
void report_name(ReportTable *table, const char *name, const char *unit);
void report_number(ReportTable *table, double number);
void report_time(ReportTable *table, double time);
// The date of a time, or an empty text if the calendar is not set. The calendar must last as long as the table.
void report_date(ReportTable *table, const Calendar *calendar, double time);
void report_remark(Report *report, const char *format, ...) __attribute__((format(printf, 2, 3)));
void report_caveat(Report *report, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Puts the caveats under the chart, for where it is shown without the sentences.
void report_note_caveats(const Report *report);
// Puts all of a panel's values in one group, with this style.
ChartGroups report_one_group(Arena *arena, ChartStyle style);
// A cell as people see it.
const char *report_cell_text(const ReportTable *table, size_t cell);

// CSV and TSV take the first table, SVG the chart and the caveats, the terminal all but the chart, and HTML everything.
bool report_write(const Report *report, WriterFormat format, Sink sink);

#endif
