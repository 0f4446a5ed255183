// Histograms and box plots: the counting that turns many values into a few marks.
#include <math.h>

#include "runtime/base/order.h"
#include "runtime/chart/parts.h"

enum { FEWEST_BINS = 8, USUAL_MOST_BINS = 100, MOST_BINS = 1000 };
static const double BOX_SHARES[] = {0, 0.25, 0.5, 0.75, 1};
static const double LARGEST_WHOLE = 1e12;
static const double ON_EDGE = 1e-9; // a value so little below an edge, in bins, counts as on it

typedef struct {
    double start;
    double width;
    size_t count;
} HistogramBins;

// Edges are round numbers. Each bin of whole numbers holds equally many of them, or the bars would form a comb.
static HistogramBins choose_bins(AxisRange data, size_t values, bool whole, size_t wanted) {
    AxisRange range = range_drawable(data);
    size_t exact = wanted < MOST_BINS ? wanted : MOST_BINS;
    if (exact) return (HistogramBins){range.low, range.high / exact - range.low / exact, exact};

    double width = range_step(range, fmin(fmax(2 * sqrt(values), FEWEST_BINS), USUAL_MOST_BINS));
    if (whole && values && width <= 1)
        return (HistogramBins){floor(data.low) - 0.5, 1, (size_t)(ceil(data.high) - floor(data.low)) + 1};

    double first = floor(range.low / width);
    return (HistogramBins){first * width, width, (size_t)(floor(range.high / width) - first) + 1};
}

static size_t bin_of(HistogramBins bins, double value) {
    // Dividing first keeps the difference finite.
    double place = value / bins.width - bins.start / bins.width + ON_EDGE;
    return (size_t)fmin(fmax(place, 0), (double)bins.count - 1);
}

// `tops` has a row of zeros, and then each group's counts; they become the heights that the stack has reached.
static void stack_bars(Panel *panel, ChartGroups groups, HistogramBins bins, double *tops, size_t total) {
    double *edges = NEW_ARRAY(panel->arena, double, bins.count + 1);
    for (size_t i = 0; i <= bins.count; i++) {
        edges[i] = bins.start + (double)i * bins.width;
        range_include(&panel->x, edges[i]);
    }

    range_include(&panel->y, 0);
    for (size_t group = 0; group < groups.count; group++) {
        double *low = tops + group * bins.count;
        double *high = low + bins.count;
        for (size_t i = 0; i < bins.count; i++) {
            high[i] = low[i] + 100 * high[i] / (double)total;
            range_include(&panel->y, high[i]);
        }

        panel_add_mark(panel, (ChartMark){.kind = MARK_BARS,
                                          .style = groups.styles[group],
                                          .x = edges,
                                          .y = low,
                                          .high = high,
                                          .count = bins.count});
    }
}

void panel_histogram(Panel *panel, ChartGroups groups, const double *values, size_t count, size_t bins) {
    AxisRange range = panel->x;
    size_t finite = 0;
    bool whole = true;

    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) continue;
        range_include(&range, values[i]);
        whole = whole && values[i] == floor(values[i]) && fabs(values[i]) < LARGEST_WHOLE;
        finite++;
    }
    if (!finite) return;

    HistogramBins chosen = choose_bins(range, finite, whole, bins);
    double *tops = NEW_ARRAY(panel->arena, double, (groups.count + 1) * chosen.count);
    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i])) tops[(chart_group_of(groups, i) + 1) * chosen.count + bin_of(chosen, values[i])]++;

    stack_bars(panel, groups, chosen, tops, finite);
    panel_add_keys(panel, groups);
}

// Adds a category, with a box if it has any values. It reorders them.
static void add_box(Panel *panel, ChartStyle style, double *values, double *spare, size_t count) {
    double *place = NEW(panel->arena, double);
    *place = (double)panel->categories.count;
    VEC_PUSH(panel->arena, &panel->categories, style.label ? style.label : "");
    if (!count) return;

    double *numbers = NEW_ARRAY(panel->arena, double, COUNT_OF(BOX_SHARES));
    order_quantiles(values, spare, count, BOX_SHARES, COUNT_OF(BOX_SHARES), numbers);
    for (size_t i = 0; i < COUNT_OF(BOX_SHARES); i++) range_include(&panel->x, numbers[i]);
    panel_add_mark(panel, (ChartMark){.kind = MARK_BOX, .style = style, .x = numbers, .y = place});
}

void panel_boxes(Panel *panel, ChartGroups groups, const double *values, size_t count) {
    // A counting sort by group. `next` first holds where each group starts, and in the end where it ends.
    size_t *next = NEW_ARRAY(panel->arena, size_t, groups.count + 1);
    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i])) next[chart_group_of(groups, i) + 1]++;
    for (size_t group = 0; group < groups.count; group++) next[group + 1] += next[group];

    double *sorted = NEW_ARRAY(panel->arena, double, count);
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) continue;

        uint32_t group = chart_group_of(groups, i);
        sorted[next[group]] = values[i];
        next[group]++;
    }

    double *spare = NEW_ARRAY(panel->arena, double, count);
    size_t start = 0;
    for (size_t group = 0; group < groups.count; group++) {
        add_box(panel, groups.styles[group], sorted + start, spare, next[group] - start);
        start = next[group];
    }
    panel->loose = true;
}
