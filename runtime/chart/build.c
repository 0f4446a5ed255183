// Collects what a chart is to show, and the ranges that it needs. Nothing is drawn until the chart is written.
#include <math.h>

#include "runtime/base/label.h"
#include "runtime/chart/parts.h"

// Okabe and Ito's palette for colour-blind readers, without its yellow, which is too faint for a line on white.
static const Colour PALETTE[CHART_COLOURS] = {0x0072B2, 0xD55E00, 0x009E73, 0xE69F00, 0xCC79A7, 0x56B4E9, 0x000000};
enum { LINK_COLOUR = 0x999999, MOST_LINKS = 20000, LONGEST_END_LABEL = 20, DOTTED = 2 };

ChartStyle chart_style(size_t index, const char *label) {
    return (ChartStyle){label, PALETTE[index % CHART_COLOURS], (unsigned)(index / CHART_COLOURS)};
}

Colour chart_shade(Colour colour, double amount) {
    double share = fmin(fabs(amount), 1);
    double towards = amount > 0 ? UINT8_MAX : 0;

    Colour shaded = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        Colour channel = colour >> shift & UINT8_MAX;
        shaded |= (Colour)lround(channel * (1 - share) + towards * share) << shift;
    }
    return shaded;
}

Chart *chart_new(Arena *arena) {
    Chart *chart = NEW(arena, Chart);
    *chart = (Chart){.arena = arena};
    return chart;
}

Panel *chart_panel(Chart *chart, const char *title, const char *x_label, const char *y_label) {
    Panel *panel = NEW(chart->arena, Panel);
    *panel = (Panel){.arena = chart->arena, .chart = chart, .title = title, .x_label = x_label, .y_label = y_label};
    panel->x = (AxisRange){INFINITY, -INFINITY};
    panel->y = panel->x;

    VEC_PUSH(chart->arena, &chart->panels, panel);
    return panel;
}

void chart_fit(Chart *chart, double width) {
    chart->width = width;
}

void chart_stack(Chart *chart) {
    chart->stacked = true;
}

void chart_note(Chart *chart, const char *note) {
    if (!note) return;

    VEC_EACH (earlier, &chart->notes)
        if (strcmp(*earlier, note) == 0) return;
    VEC_PUSH(chart->arena, &chart->notes, note);
}

void panel_note(Panel *panel, const char *note) {
    chart_note(panel->chart, panel->title ? arena_printf(panel->arena, "%s: %s", panel->title, note) : note);
}

void chart_table(Chart *chart, const char *title, const char *const *headers, size_t count) {
    chart->table_title = title;
    chart->table_columns = count;
    chart_table_row(chart, 0, headers);
}

void chart_table_row(Chart *chart, Colour colour, const char *const *cells) {
    TableRow row = {colour, arena_copy(chart->arena, cells, chart->table_columns * sizeof *cells)};
    VEC_PUSH(chart->arena, &chart->table, row);
}

void panel_add_mark(Panel *panel, ChartMark mark) {
    VEC_PUSH(panel->arena, &panel->marks, mark);
}

// Only a style with a label is in the legend.
static void add_key(Panel *panel, ChartStyle style, LegendKey key) {
    if (style.label) VEC_PUSH(panel->arena, &panel->legend, (LegendItem){style, key});
}

void panel_add_keys(Panel *panel, ChartGroups groups) {
    for (size_t i = 0; i < groups.count; i++) add_key(panel, groups.styles[i], KEY_PATCH);
}

static void include_point(Panel *panel, double x, double y) {
    if (!isfinite(x) || !isfinite(y)) return;
    range_include(&panel->x, x);
    range_include(&panel->y, y);
}

// Adds a mark, and widens the axes to hold it.
static void add_series(Panel *panel, ChartMark mark) {
    for (size_t i = 0; i < mark.count; i++) {
        include_point(panel, mark.x[i], mark.y[i]);
        if (mark.high) include_point(panel, mark.x[i], mark.high[i]);
    }
    panel_add_mark(panel, mark);
}

void panel_line(Panel *panel, ChartStyle style, const double *x, const double *y, size_t count) {
    add_series(panel, (ChartMark){.kind = MARK_LINE, .style = style, .x = x, .y = y, .count = count});
    add_key(panel, style, KEY_LINE);
}

void panel_labelled_line(Panel *panel, ChartStyle style, const double *x, const double *y, size_t count) {
    size_t end = count;
    while (end > 0 && !isfinite(y[end - 1])) end--;

    if (end > 0 && label_width(style.label) <= LONGEST_END_LABEL) {
        VEC_PUSH(panel->arena, &panel->end_labels, (EndLabel){style, y[end - 1]});
        style.label = NULL;
    }
    panel_line(panel, style, x, y, count);
}

void panel_extremes(Panel *panel, Colour colour, const double *x, const double *low, const double *high, size_t count) {
    ChartMark mark = {
        .kind = MARK_LINE, .style = {.colour = colour, .dash = DOTTED}, .thin = true, .x = x, .count = count};
    mark.y = low;
    add_series(panel, mark);
    mark.y = high;
    add_series(panel, mark);
}

void panel_include(Panel *panel, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) range_include(&panel->x, values[i]);
}

void panel_band(Panel *panel, ChartStyle style, const double *x, const double *low, const double *high, size_t count) {
    add_series(panel, (ChartMark){.kind = MARK_BAND, .style = style, .x = x, .y = low, .high = high, .count = count});
    add_key(panel, style, KEY_BAND);
}

void panel_fan(Panel *panel, ChartStyle style, const double *x, const double *const *quantiles, size_t levels,
               size_t count) {
    bool has_median = levels % 2 == 1;

    // The label goes to the median's line, or else to the widest band.
    for (size_t i = 0; i < levels / 2; i++) {
        ChartStyle band = {.colour = style.colour};
        if (i == 0 && !has_median) band.label = style.label;
        panel_band(panel, band, x, quantiles[i], quantiles[levels - 1 - i], count);
    }

    if (has_median) panel_line(panel, style, x, quantiles[levels / 2], count);
}

// A group's key is a dot, unless the group is in the ground of a map.
static void add_point_keys(Panel *panel, ChartGroups groups) {
    bool *is_ground = NEW_ARRAY(panel->arena, bool, groups.count);
    VEC_EACH (mark, &panel->marks) {
        if (mark->kind != MARK_CELLS) continue;

        assert(mark->groups.count == groups.count);
        for (size_t i = 0; i < mark->count; i++) is_ground[chart_group_of(mark->groups, i)] = true;
    }

    for (size_t i = 0; i < groups.count; i++) add_key(panel, groups.styles[i], is_ground[i] ? KEY_PATCH : KEY_DOT);
}

void panel_points(Panel *panel, ChartGroups groups, const double *x, const double *y, size_t count) {
    ChartMark mark = {.kind = MARK_POINTS, .groups = groups, .x = x, .y = y, .count = count};
    mark.scatter = scatter_plan(panel, &mark);
    add_series(panel, mark);
    add_point_keys(panel, groups);
    panel->loose = true;
}

void panel_cells(Panel *panel, ChartGroups groups, const double *x, const double *y, size_t count,
                 const double size[2]) {
    ChartMark mark = {
        .kind = MARK_CELLS, .groups = groups, .x = x, .y = y, .count = count, .cell_size = {size[0], size[1]}};
    add_series(panel, mark);

    // A map has its own edges.
    for (size_t i = 0; !panel->map && i < count; i++) {
        include_point(panel, x[i] - size[0] / 2, y[i] - size[1] / 2);
        include_point(panel, x[i] + size[0] / 2, y[i] + size[1] / 2);
    }
}

void panel_links(Panel *panel, const double *x, const double *y, const uint32_t *ends, size_t count) {
    for (size_t i = 0; i < 2 * count; i++) include_point(panel, x[ends[i]], y[ends[i]]);

    ChartMark mark = {.kind = MARK_LINKS, .style.colour = LINK_COLOUR, .x = x, .y = y, .ends = ends, .count = count};
    mark.stride = count / MOST_LINKS + 1;
    if (mark.stride > 1)
        panel_note(panel, arena_printf(panel->arena, "Of the %zu links, one in %zu is drawn.", count, mark.stride));
    panel_add_mark(panel, mark);
}

void panel_dates(Panel *panel, const Calendar *calendar) {
    panel->calendar = *calendar;
}

void panel_map(Panel *panel, double width, double height) {
    include_point(panel, 0, 0);
    include_point(panel, width, height);
    panel->map = true;
}

void panel_hide_axes(Panel *panel) {
    panel->bare = true;
}
