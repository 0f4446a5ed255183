// Charts as SVG. A chart is a grid of panels, each with its own axes and legend, and perhaps a table below them.
// Axes fit what is drawn. Values that are not finite are left out, and break a line. Texts are escaped.
// Arrays and texts are not copied: they must last until the chart is written.
#ifndef HECTOR_CHART_H
#define HECTOR_CHART_H

#include "runtime/chart/heading.h"

typedef struct Chart Chart;
typedef struct Panel Panel;
typedef uint32_t Colour; // 0xRRGGBB

typedef struct {
    const char *label; // for the panel's legend; NULL for no entry
    Colour colour;
    unsigned dash; // of a line: 0 is solid, and each further number another pattern
} ChartStyle;

// Sorts items into styles: item i has styles[of[i]]. Where `of` is NULL, all have the first.
typedef struct {
    const ChartStyle *styles;
    size_t count;
    const uint32_t *of;
} ChartGroups;

enum { CHART_COLOURS = 7 };

// The index-th of a series of styles that colour-blind readers can tell apart; dashes follow the last colour.
ChartStyle chart_style(size_t index, const char *label);
// Mixes a colour with white (`amount` up to 1) or with black (down to -1).
Colour chart_shade(Colour colour, double amount);

Chart *chart_new(Arena *arena);
// The title and the labels may be NULL.
Panel *chart_panel(Chart *chart, const char *title, const char *x_label, const char *y_label);
// Lays the chart out for this many pixels, not the usual number. Panels stand side by side only where there is room.
void chart_fit(Chart *chart, double width);
// Puts each panel under the one before, so that they can share a horizontal axis.
void chart_stack(Chart *chart);
// Adds a paragraph of small print under the panels, unless `note` is NULL or is there already.
void chart_note(Chart *chart, const char *note);
// Starts the chart's table, a legend with columns; each row has a patch of colour and a cell for each header.
// The lists of cells are copied.
void chart_table(Chart *chart, const char *title, const char *const *headers, size_t count);
void chart_table_row(Chart *chart, Colour colour, const char *const *cells);
// Appends an <svg> element, for a page that has fitted the chart and has its own colours.
void chart_write(const Chart *chart, Text *out);
// Appends a whole file, with the heading above the chart. It follows the reader's dark mode.
void chart_write_file(const Chart *chart, const Heading *heading, Text *out);
// Appends the chart to a page of page.h. It is laid out for a phone and for a wider screen, and the page shows one.
void chart_write_in_page(const Chart *chart, Text *out);

// A long line is thinned to what can be seen, peaks included.
void panel_line(Panel *panel, ChartStyle style, const double *x, const double *y, size_t count);
// The same with its label at its right end, which tells more lines apart than colours can. A label that is too long
// for that goes in the legend.
void panel_labelled_line(Panel *panel, ChartStyle style, const double *x, const double *y, size_t count);
// Thin dotted lines for the least and the greatest of many series. A band would pass for uncertainty.
void panel_extremes(Panel *panel, Colour colour, const double *x, const double *low, const double *high, size_t count);
void panel_band(Panel *panel, ChartStyle style, const double *x, const double *low, const double *high, size_t count);
// Nested bands between `levels` series of rising quantiles, with a line for the middle one of an odd number.
void panel_fan(Panel *panel, ChartStyle style, const double *x, const double *const *quantiles, size_t levels,
               size_t count);
// A scatter plot. Every point is a dot, but very many become a density, and a note says so.
void panel_points(Panel *panel, ChartGroups groups, const double *x, const double *y, size_t count);
// The ground of a map: a cell of the given width and height around each point. It has no keys in the legend, since the
// points on it share its groups.
void panel_cells(Panel *panel, ChartGroups groups, const double *x, const double *y, size_t count,
                 const double size[2]);
// Thin lines from point ends[2 i] to point ends[2 i + 1]. Of very many, an even sample is drawn, with a note.
// They are the fainter the more of the plot they would cover.
void panel_links(Panel *panel, const double *x, const double *y, const uint32_t *ends, size_t count);
// Widens the horizontal axis to hold the values. Histograms that follow it on like axes have like bins.
void panel_include(Panel *panel, const double *values, size_t count);
// Bars for the share of the values in each bin, in percent, stacked by group. With `bins` 0 the data decide.
void panel_histogram(Panel *panel, ChartGroups groups, const double *values, size_t count, size_t bins);
// A horizontal box for each group, named on the axis: quartiles and median, with whiskers to the extremes.
void panel_boxes(Panel *panel, ChartGroups groups, const double *values, size_t count);
// Marks the horizontal axis with dates, and names it so, if the calendar is set.
void panel_dates(Panel *panel, const Calendar *calendar);
// Makes the panel a map from (0, 0) to (width, height), at one scale both ways.
void panel_map(Panel *panel, double width, double height);
// Leaves out the grid and the axes, where places stand for no numbers.
void panel_hide_axes(Panel *panel);

#endif
