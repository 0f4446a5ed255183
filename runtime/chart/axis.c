// Ranges, round steps and the labels of ticks. Differences are taken of halves, so that no finite range overflows.
#include <float.h>
#include <math.h>
#include <string.h>

#include "runtime/base/label.h"
#include "runtime/chart/parts.h"

enum { TICK_DIGITS = 15, GROUP = 3, FIRST_GROUPED = 10000 };
static const double NOISE = 1e-12;    // a range that is so small a share of its values is only rounding
static const double TINIEST = 1e-290; // smaller values are drawn as 0
static const double SLACK = 1e-6;     // the share of a step by which a value may miss a tick

static double half_span(AxisRange range) {
    return range.high / 2 - range.low / 2;
}

void range_include(AxisRange *range, double value) {
    if (!isfinite(value)) return;
    if (value < range->low) range->low = value;
    if (value > range->high) range->high = value;
}

// Rounds a number from 1 to 10 up to 1, 2, 5 or 10.
static double round_factor(double factor) {
    if (factor <= 1) return 1;
    if (factor <= 2) return 2;
    if (factor <= 5) return 5;
    return 10;
}

double range_step(AxisRange range, double parts) {
    double least = half_span(range) / fmax(parts, 2) * 2;
    double power = pow(10, floor(log10(least)));
    return fmin(DBL_MAX, power * round_factor(least / power - SLACK));
}

AxisRange range_drawable(AxisRange range) {
    double size = fmax(fabs(range.low), fabs(range.high));
    if (range.low > range.high || size < TINIEST) return (AxisRange){0, 1};
    if (half_span(range) > size * NOISE) return range;
    return (AxisRange){fmax(range.low - size / 10, -DBL_MAX), fmin(range.high + size / 10, DBL_MAX)};
}

ChartAxis axis_fit(AxisRange data, double parts, bool loose) {
    ChartAxis axis = {.range = range_drawable(data)};
    axis.step = range_step(axis.range, parts);
    if (!loose) return axis;

    range_include(&axis.range, floor(axis.range.low / axis.step + SLACK) * axis.step);
    range_include(&axis.range, ceil(axis.range.high / axis.step - SLACK) * axis.step);
    return axis;
}

double axis_place(const ChartAxis *axis, double value) {
    return axis->from + (value / 2 - axis->range.low / 2) / half_span(axis->range) * (axis->to - axis->from);
}

bool axis_tick(const ChartAxis *axis, size_t index, double *value) {
    if (axis->calendar) return date_axis_tick(axis, index, value);

    double steps = ceil(axis->range.low / axis->step - SLACK) + (double)index;
    *value = steps * axis->step;
    return steps <= axis->range.high / axis->step + SLACK;
}

static bool has_exponent(Arena *arena, double value) {
    return strchr(label_number(arena, value, TICK_DIGITS), 'e') != NULL;
}

// Whether any tick is too large or too small to be written plainly.
static bool needs_exponents(Arena *arena, const ChartAxis *axis) {
    double value;
    for (size_t i = 0; axis_tick(axis, i, &value); i++)
        if (has_exponent(arena, value)) return true;
    return false;
}

const char *numeral_grouped(Arena *arena, const char *numeral, const char *separator) {
    size_t sign = strspn(numeral, "+-");
    size_t whole = sign + strspn(numeral + sign, "0123456789");

    Text text = {.arena = arena};
    for (size_t i = 0; numeral[i]; i++) {
        if (i > sign && i < whole && (whole - i) % GROUP == 0) text_add(&text, separator);
        text_add_char(&text, numeral[i]);
    }
    return text_string(&text);
}

// If one tick has an exponent, all do. On an axis that reaches five digits, thousands are set apart with a narrow
// space.
const char *axis_label(Arena *arena, const ChartAxis *axis, double value) {
    if (axis->calendar) return date_axis_label(arena, axis, value);
    if (needs_exponents(arena, axis)) return label_with_exponent(arena, value, TICK_DIGITS);

    const char *plain = label_number(arena, value, TICK_DIGITS);
    if (fmax(-axis->range.low, axis->range.high) < FIRST_GROUPED) return plain;
    return numeral_grouped(arena, plain, "\u202F");
}

double axis_label_width(Arena *arena, const ChartAxis *axis) {
    double widest = 0;
    double value;
    for (size_t i = 0; axis_tick(axis, i, &value); i++)
        widest = fmax(widest, (double)label_width(axis_label(arena, axis, value)));
    return widest * CHART_LETTER;
}
