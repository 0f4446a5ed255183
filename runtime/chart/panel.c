// Draws one panel below its title and legend: fits the axes to the room there is, then grid, labels and marks.
#include <math.h>

#include "runtime/base/label.h"
#include "runtime/chart/parts.h"

enum {
    LEFT = 66,
    RIGHT = 24,
    TOP = 8,
    BOTTOM = 42,
    GAP = 6,
    X_TICKS_APART = 50,
    Y_TICKS_APART = 32,
    LOWEST_PLOT = 160,
    CATEGORY_HEIGHT = 24,
    CATEGORY_LETTERS = 28,
    GRID = 0xE6E6E6,
    AXIS = 0x888888,
};

// A plot's height over its width.
static const double USUAL_SHAPE = 0.46;
static const double FLATTEST_MAP = 0.2;
// Labels that filled the height would be far from their lines.
static const double END_LABEL_SLACK = 1.4;

// The height of the plot alone, without its margins.
static double plot_height(const Panel *panel, double plot_width) {
    if (panel->map) {
        AxisRange x = range_drawable(panel->x);
        AxisRange y = range_drawable(panel->y);
        double shape = (y.high - y.low) / (x.high - x.low);
        return plot_width * fmax(fmin(shape, 1), FLATTEST_MAP);
    }

    if (panel->categories.count) return (double)panel->categories.count * CATEGORY_HEIGHT;
    return fmax(fmax(plot_width * USUAL_SHAPE, LOWEST_PLOT), END_LABEL_SLACK * end_labels_height(panel));
}

double panel_height(const Panel *panel, double width) {
    return round(TOP + plot_height(panel, width - LEFT - RIGHT) + BOTTOM);
}

static const char *category_label(const Panel *panel, size_t index) {
    return label_fit(panel->arena, panel->categories.items[index], CATEGORY_LETTERS);
}

static double left_margin(const Panel *panel, const ChartAxis *y) {
    double labels = panel->categories.count ? 0 : axis_label_width(panel->arena, y);
    for (size_t i = 0; i < panel->categories.count; i++)
        labels = fmax(labels, (double)label_width(category_label(panel, i)) * CHART_LETTER);
    return fmax(LEFT, labels + GAP + (panel->y_label ? CHART_LINE : 0));
}

// Takes fewer ticks until their labels no longer touch.
static ChartAxis fit_horizontal(const Panel *panel, double from, double to) {
    for (double parts = (to - from) / X_TICKS_APART;; parts--) {
        bool dated = calendar_is_set(&panel->calendar);
        ChartAxis axis = axis_fit(panel->x, parts, panel->loose && !panel->map && !dated);
        if (dated) axis_mark_dates(&axis, &panel->calendar, parts);
        axis.from = from;
        axis.to = to;

        double apart = axis_place(&axis, axis.step) - axis_place(&axis, 0);
        if (parts <= 2 || apart >= axis_label_width(panel->arena, &axis) + 2 * GAP) return axis;
    }
}

// Shortens the axis that has the more pixels for a unit.
static void equalise(const Panel *panel, PlotArea *frame) {
    double width = frame->x.range.high - frame->x.range.low;
    double height = frame->y.range.high - frame->y.range.low;
    double scale = fmin((frame->x.to - frame->x.from) / width, (frame->y.from - frame->y.to) / height);

    frame->x = fit_horizontal(panel, frame->x.from, frame->x.from + fmax(width * scale, 1));
    frame->y.from = frame->y.to + fmax(height * scale, 1);
    frame->y.step = range_step(frame->y.range, (frame->y.from - frame->y.to) / Y_TICKS_APART);
}

static PlotArea fit_frame(const Panel *panel, double x, double y, double width, double height) {
    PlotArea frame = {.y = axis_fit(panel->y, (height - TOP - BOTTOM) / Y_TICKS_APART + 1, !panel->map)};
    if (panel->categories.count) frame.y.range = (AxisRange){(double)panel->categories.count - 0.5, -0.5};
    frame.y.from = y + height - BOTTOM;
    frame.y.to = y + TOP;

    // The vertical axis comes first, since its labels decide the left margin.
    double left = x + left_margin(panel, &frame.y);
    double right = x + width - fmax(RIGHT, end_labels_width(panel));
    frame.x = fit_horizontal(panel, left, fmax(right, left + 1));
    if (panel->map) equalise(panel, &frame);
    return frame;
}

static void draw_grid(const Panel *panel, const PlotArea *frame, Text *out) {
    const ChartAxis *x = &frame->x;
    const ChartAxis *y = &frame->y;
    double value;

    svg_stroke(out, (ChartStyle){.colour = GRID}, "shape-rendering=\"crispEdges\"");
    for (size_t i = 0; axis_tick(x, i, &value); i++)
        svg_segment(out, axis_place(x, value), y->from, axis_place(x, value), y->to);
    for (size_t i = 0; !panel->categories.count && axis_tick(y, i, &value); i++)
        svg_segment(out, x->from, axis_place(y, value), x->to, axis_place(y, value));
    svg_end(out);

    svg_stroke(out, (ChartStyle){.colour = AXIS}, "shape-rendering=\"crispEdges\"");
    if (panel->map) svg_rectangle(out, x->from, y->from, x->to, y->to);
    svg_segment(out, x->from, y->from, x->to, y->from);
    if (y->range.low < 0 && y->range.high > 0) svg_segment(out, x->from, axis_place(y, 0), x->to, axis_place(y, 0));
    svg_end(out);
}

static void draw_ticks(const Panel *panel, const PlotArea *frame, Text *out) {
    const char *below = "text-anchor=\"middle\" fill=\"#555\"";
    const char *beside = "text-anchor=\"end\" dy=\"4\" fill=\"#555\"";
    const ChartAxis *x = &frame->x;
    const ChartAxis *y = &frame->y;
    double value;

    for (size_t i = 0; axis_tick(x, i, &value); i++)
        svg_text(out, axis_place(x, value), y->from + CHART_LINE - 2, below, axis_label(panel->arena, x, value));
    for (size_t i = 0; !panel->categories.count && axis_tick(y, i, &value); i++)
        svg_text(out, x->from - GAP, axis_place(y, value), beside, axis_label(panel->arena, y, value));
    for (size_t i = 0; i < panel->categories.count; i++)
        svg_text(out, x->from - GAP, axis_place(y, (double)i), beside, category_label(panel, i));
}

static void draw_axis_names(const Panel *panel, const PlotArea *frame, double left, Text *out) {
    const ChartAxis *x = &frame->x;
    const ChartAxis *y = &frame->y;
    size_t across = (size_t)(x->to - x->from + RIGHT) / CHART_LETTER;
    size_t down = (size_t)(y->from - y->to + BOTTOM) / CHART_LETTER;

    const char *x_label = x->calendar ? date_axis_name(panel->arena, x) : panel->x_label;
    if (x_label)
        svg_text(out, (x->from + x->to) / 2, y->from + 2 * CHART_LINE - 2, "text-anchor=\"middle\"",
                 label_fit(panel->arena, x_label, across));
    if (panel->y_label)
        svg_text(out, -(y->from + y->to) / 2, left + 2 * GAP, "text-anchor=\"middle\" transform=\"rotate(-90)\"",
                 label_fit(panel->arena, panel->y_label, down));
}

void panel_draw(const Panel *panel, double x, double y, double width, double height, Text *out) {
    PlotArea frame = fit_frame(panel, x, y, width, height);
    if (!panel->bare) {
        draw_grid(panel, &frame, out);
        draw_ticks(panel, &frame, out);
    }
    draw_axis_names(panel, &frame, x, out);
    end_labels_draw(panel, &frame, out);

    // The kinds are numbered from back to front.
    for (ChartMarkKind kind = 0; kind <= MARK_POINTS; kind++) {
        VEC_EACH (mark, &panel->marks) {
            if (mark->kind == kind) mark_draw(mark, &frame, out);
        }
    }
}
