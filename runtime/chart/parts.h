// What a chart is made of, and the steps that draw it. Private to runtime/chart. Lengths are in pixels.
#ifndef HECTOR_CHART_PARTS_H
#define HECTOR_CHART_PARTS_H

#include "runtime/chart/chart.h"

enum { CHART_LETTER = 7, CHART_LINE = 18, CHART_INK = 0x222222 }; // a letter's width is an estimate

// Empty while `low` is above `high`.
typedef struct {
    double low, high;
} AxisRange;

// From back to front.
typedef enum { MARK_CELLS, MARK_BAND, MARK_BARS, MARK_LINKS, MARK_LINE, MARK_BOX, MARK_POINTS } ChartMarkKind;

// How the points of a mark are to be shown.
typedef struct Scatter Scatter;

// A bar i spans x[i] to x[i + 1] and y[i] to high[i]. A box has its five numbers in x, and its place in y[0].
typedef struct {
    ChartMarkKind kind;
    ChartStyle style;
    const double *x;
    const double *y;
    const double *high; // of bands and bars
    size_t count;
    bool thin;              // of a line
    ChartGroups groups;     // of points and cells
    const Scatter *scatter; // of points
    double cell_size[2];
    const uint32_t *ends; // of links
    size_t stride;        // one link in so many is drawn
} ChartMark;

typedef enum { KEY_PATCH, KEY_LINE, KEY_BAND, KEY_DOT } LegendKey;

typedef struct {
    ChartStyle style;
    LegendKey key;
} LegendItem;

typedef VEC(LegendItem) Legend;

// A line's label, and the line's last value.
typedef struct {
    ChartStyle style;
    double y;
} EndLabel;

struct Panel {
    Arena *arena;
    Chart *chart;
    const char *title;
    const char *x_label;
    const char *y_label;
    VEC(ChartMark) marks;
    Legend legend;
    VEC(EndLabel) end_labels;
    AxisRange x, y;
    Calendar calendar;  // of the horizontal axis, if it is set
    Strings categories; // in place of numbers on the vertical axis, from the top
    bool loose;         // the horizontal axis too extends to round numbers
    bool map;           // a unit is equally long on both axes
    bool bare;          // it has no grid and no ticks
};

typedef struct {
    Colour colour;
    const char *const *cells;
} TableRow;

struct Chart {
    Arena *arena;
    Strings notes;
    double width; // 0 for the usual
    bool stacked;
    VEC(Panel *) panels;
    const char *table_title;
    VEC(TableRow) table; // the first row holds the headers
    size_t table_columns;
};

// One of the two is 0.
typedef struct {
    int seconds, months;
} DateStep;

typedef struct {
    AxisRange range;
    double step;              // between ticks
    double from, to;          // where the range's ends are drawn
    const Calendar *calendar; // where the ticks are dates, and `step` is only their mean distance; or NULL
    DateStep date_step;
} ChartAxis;

typedef struct {
    ChartAxis x, y;
} PlotArea;

// Widens the range to hold the value, if that is finite.
void range_include(AxisRange *range, double value);
// Returns the least of 1, 2 or 5 times a power of ten that parts the range into at most `parts`.
double range_step(AxisRange range, double parts);
// Widens a range that is empty or too narrow to divide.
AxisRange range_drawable(AxisRange range);

// Leaves `from` and `to` for the caller. A `loose` axis starts and ends at a tick.
ChartAxis axis_fit(AxisRange data, double parts, bool loose);
// Where the value is drawn.
double axis_place(const ChartAxis *axis, double value);
// Finds the index-th tick; false past the last.
bool axis_tick(const ChartAxis *axis, size_t index, double *value);
const char *axis_label(Arena *arena, const ChartAxis *axis, double value);
// The width of the widest label.
double axis_label_width(Arena *arena, const ChartAxis *axis);

// Returns a numeral with `separator` between its thousands.
const char *numeral_grouped(Arena *arena, const char *numeral, const char *separator);

// Makes the ticks dates, of about so many parts, unless the axis leaves the calendar or is shorter than its ticks.
void axis_mark_dates(ChartAxis *axis, const Calendar *calendar, double parts);
// As axis_tick and axis_label, for such an axis.
bool date_axis_tick(const ChartAxis *axis, size_t index, double *value);
const char *date_axis_label(Arena *arena, const ChartAxis *axis, double value);
// It says what the labels leave out, such as the year.
const char *date_axis_name(Arena *arena, const ChartAxis *axis);

static inline uint32_t chart_group_of(ChartGroups groups, size_t item) {
    return groups.of ? groups.of[item] : 0;
}

// Whether a table's cell is set flush right.
static inline bool is_numeral(const char *cell) {
    return !cell[strspn(cell, "0123456789.+-e% ")];
}

// Adds a note to the panel's chart, under the panel's title if it has one.
void panel_note(Panel *panel, const char *note);
void panel_add_mark(Panel *panel, ChartMark mark);
void panel_add_keys(Panel *panel, ChartGroups groups);
double panel_height(const Panel *panel, double width);
void panel_draw(const Panel *panel, double x, double y, double width, double height, Text *out);
// The room that the labels at the lines' ends need to the right of the plot, and from top to bottom.
double end_labels_width(const Panel *panel);
double end_labels_height(const Panel *panel);
void end_labels_draw(const Panel *panel, const PlotArea *frame, Text *out);
void mark_draw(const ChartMark *mark, const PlotArea *frame, Text *out);
// Decides how each of the mark's points is shown, and notes on the panel where that is not as a dot of its own.
const Scatter *scatter_plan(Panel *panel, const ChartMark *mark);
void cells_draw(const ChartMark *mark, const PlotArea *frame, Text *out);
void scatter_draw(const ChartMark *mark, const PlotArea *frame, Text *out);

typedef enum { TEXT_TITLE, TEXT_SUBJECT, TEXT_PANEL_TITLE, TEXT_SMALL } TextStyle;

// Begins a picture, on white. It ends with `</svg>`.
void svg_begin(Text *out, int width, int height, const char *title);
// The same for a picture that is a file of its own.
void svg_begin_file(Text *out, int width, int height, const Heading *heading);
// Draws the heading from `top` down, in lines of the width `room`. Returns the height that it took.
double svg_heading(Text *out, double x, double top, double room, const Heading *heading);
// The same for one text, in this style.
double svg_paragraph(Text *out, double x, double top, double room, TextStyle style, const char *text);
// `attributes` are the program's own, and are not escaped.
void svg_text(Text *out, double x, double y, const char *attributes, const char *text);
// A path is begun as a stroke or a fill, is given its steps, and is ended.
void svg_stroke(Text *out, ChartStyle style, const char *attributes);
void svg_fill(Text *out, Colour colour, const char *attributes);
void svg_step(Text *out, char command, double x, double y);
void svg_segment(Text *out, double x0, double y0, double x1, double y1);
void svg_rectangle(Text *out, double x0, double y0, double x1, double y1);
void svg_circle(Text *out, double x, double y, double radius);
void svg_end(Text *out);

#endif
