// Draws lines, bands, links, bars and boxes inside a frame. However long a line or a band is, its path stays about as
// long as the frame has pixels.
#include <math.h>

#include "runtime/chart/parts.h"

// Half the height of a box, and of the stroke for its median.
enum { BOX_HALF = 7, MEDIAN_HALF = BOX_HALF + 2 };

static void step_to(Text *out, char command, const PlotArea *frame, double x, double y) {
    svg_step(out, command, axis_place(&frame->x, x), axis_place(&frame->y, y));
}

static bool is_drawn(const ChartMark *mark, size_t i) {
    return isfinite(mark->x[i]) && isfinite(mark->y[i]) && (!mark->high || isfinite(mark->high[i]));
}

// Consecutive points in one column of pixels: the lowest, the highest and the last.
typedef struct {
    size_t least;
    size_t most;
    size_t last;
} PixelColumn;

static PixelColumn column_from(const ChartMark *mark, const PlotArea *frame, size_t first) {
    const double *high = mark->high ? mark->high : mark->y;
    double pixel = floor(axis_place(&frame->x, mark->x[first]));
    PixelColumn column = {first, first, first};

    for (size_t i = first + 1; i < mark->count && is_drawn(mark, i); i++) {
        if (floor(axis_place(&frame->x, mark->x[i])) != pixel) break;

        if (mark->y[i] < mark->y[column.least]) column.least = i;
        if (high[i] > high[column.most]) column.most = i;
        column.last = i;
    }
    return column;
}

// A point that stands alone is a segment without length, which round caps turn into a dot.
static void draw_line(const ChartMark *mark, const PlotArea *frame, Text *out) {
    const char *width = mark->count == 1 ? "7" : "1.8";
    if (mark->thin) width = mark->count == 1 ? "3" : "1.4";
    svg_stroke(out, mark->style, arena_printf(out->arena, "stroke-width=\"%s\"", width));

    for (size_t first = 0; first < mark->count; first++) {
        if (!is_drawn(mark, first)) continue;
        if (!first || !is_drawn(mark, first - 1)) step_to(out, 'M', frame, mark->x[first], mark->y[first]);

        // Four points, in their own order, look the same as all those of the column.
        PixelColumn column = column_from(mark, frame, first);
        size_t earlier = column.least < column.most ? column.least : column.most;
        size_t later = column.least + column.most - earlier;
        size_t kept[] = {first, earlier, later, column.last};
        for (size_t i = 0; i < COUNT_OF(kept); i++)
            if (!i || kept[i] != kept[i - 1]) step_to(out, 'L', frame, mark->x[kept[i]], mark->y[kept[i]]);
        first = column.last;
    }
    svg_end(out);
}

// Goes out along the upper edge and back along the lower, for each stretch without a gap.
static void draw_band(const ChartMark *mark, const PlotArea *frame, Text *out) {
    // Without its outline, a peak that is narrower than a pixel would fade away.
    const char *faint =
        arena_printf(out->arena, "fill-opacity=\"0.25\" stroke=\"#%06x\" stroke-opacity=\"0.25\"", mark->style.colour);
    if (mark->count == 1)
        svg_stroke(out, mark->style, "stroke-opacity=\"0.25\" stroke-width=\"7\"");
    else
        svg_fill(out, mark->style.colour, faint);

    VEC(size_t) lows = {0};
    for (size_t first = 0; first < mark->count; first++) {
        if (!is_drawn(mark, first)) continue;
        PixelColumn column = column_from(mark, frame, first);
        step_to(out, lows.count ? 'L' : 'M', frame, mark->x[column.most], mark->high[column.most]);
        VEC_PUSH(out->arena, &lows, column.least);
        first = column.last;

        if (first + 1 < mark->count && is_drawn(mark, first + 1)) continue;
        while (lows.count) {
            lows.count--;
            size_t low = lows.items[lows.count];
            step_to(out, 'L', frame, mark->x[low], mark->y[low]);
        }
    }
    svg_end(out);
}

// Draws the links whose lengths are in a range, as faintly as leaves the plot behind them in sight.
static void draw_links_within(const ChartMark *mark, const PlotArea *frame, AxisRange lengths, Text *out) {
    static const double WIDTH = 0.7, STRONGEST = 0.6, COVERED_SHARE = 0.08;
    Text path = {.arena = out->arena};
    double ink = 0;

    for (size_t i = 0; i < mark->count; i += mark->stride) {
        size_t from = mark->ends[2 * i];
        size_t to = mark->ends[2 * i + 1];
        if (!is_drawn(mark, from) || !is_drawn(mark, to)) continue;

        double across = axis_place(&frame->x, mark->x[to]) - axis_place(&frame->x, mark->x[from]);
        double down = axis_place(&frame->y, mark->y[to]) - axis_place(&frame->y, mark->y[from]);
        double length = sqrt(across * across + down * down);
        if (length < lengths.low || length >= lengths.high) continue;

        step_to(&path, 'M', frame, mark->x[from], mark->y[from]);
        step_to(&path, 'L', frame, mark->x[to], mark->y[to]);
        ink += length * WIDTH;
    }
    if (!path.count) return;

    // A path's lines do not darken each other, so it covers the plot once at most.
    double covered = fmin(ink / ((frame->x.to - frame->x.from) * (frame->y.from - frame->y.to)), 1);
    double opacity = fmin(COVERED_SHARE / covered, STRONGEST);
    svg_stroke(out, mark->style,
               arena_printf(out->arena, "stroke-width=\"0.7\" stroke-opacity=\"0.%02d\"", (int)(100 * opacity)));
    text_add_bytes(out, path.items, path.count);
    svg_end(out);
}

// The short ones show a network's shape, and must not fade with the long.
static void draw_links(const ChartMark *mark, const PlotArea *frame, Text *out) {
    enum { SHORT_LINK = 24 };
    draw_links_within(mark, frame, (AxisRange){SHORT_LINK, INFINITY}, out);
    draw_links_within(mark, frame, (AxisRange){0, SHORT_LINK}, out);
}

static void draw_bars(const ChartMark *mark, const PlotArea *frame, Text *out) {
    svg_fill(out, mark->style.colour, "stroke=\"none\"");
    for (size_t i = 0; i < mark->count; i++) {
        double left = axis_place(&frame->x, mark->x[i]);
        double right = axis_place(&frame->x, mark->x[i + 1]);
        double gap = fmin((right - left) / 20, 0.5);
        if (mark->high[i] > mark->y[i] && isfinite(right - left))
            svg_rectangle(out, left + gap, axis_place(&frame->y, mark->y[i]), right - gap,
                          axis_place(&frame->y, mark->high[i]));
    }
    svg_end(out);
}

static void draw_box(const ChartMark *mark, const PlotArea *frame, Text *out) {
    enum { LEAST, LOWER, MEDIAN, UPPER, MOST, NUMBERS };
    double x[NUMBERS];
    double y = axis_place(&frame->y, mark->y[0]);
    for (size_t i = 0; i < NUMBERS; i++) x[i] = axis_place(&frame->x, mark->x[i]);

    svg_fill(out, mark->style.colour, "stroke=\"#222\"");
    svg_rectangle(out, x[LOWER], y - BOX_HALF, x[UPPER], y + BOX_HALF);
    svg_segment(out, x[LEAST], y, x[LOWER], y);
    svg_segment(out, x[UPPER], y, x[MOST], y);

    svg_segment(out, x[LEAST], y - BOX_HALF / 2.0, x[LEAST], y + BOX_HALF / 2.0);
    svg_segment(out, x[MEDIAN], y - MEDIAN_HALF, x[MEDIAN], y + MEDIAN_HALF);
    svg_segment(out, x[MOST], y - BOX_HALF / 2.0, x[MOST], y + BOX_HALF / 2.0);
    svg_end(out);
}

void mark_draw(const ChartMark *mark, const PlotArea *frame, Text *out) {
    switch (mark->kind) {
    case MARK_BAND: return draw_band(mark, frame, out);
    case MARK_BARS: return draw_bars(mark, frame, out);
    case MARK_CELLS: return cells_draw(mark, frame, out);
    case MARK_LINKS: return draw_links(mark, frame, out);
    case MARK_LINE: return draw_line(mark, frame, out);
    case MARK_BOX: return draw_box(mark, frame, out);
    case MARK_POINTS: return scatter_draw(mark, frame, out);
    }
}
