// Labels to the right of a plot, each as near the height of its line's end as its neighbours allow.
#include <math.h>
#include <stdlib.h>

#include "runtime/base/label.h"
#include "runtime/chart/parts.h"

enum { LABELS_APART = 13, LEADER = 16, GAP = 3 };

double end_labels_width(const Panel *panel) {
    double width = 0;
    VEC_EACH (label, &panel->end_labels)
        width = fmax(width, LEADER + 2 * GAP + (double)label_width(label->style.label) * CHART_LETTER);
    return width;
}

double end_labels_height(const Panel *panel) {
    return (double)panel->end_labels.count * LABELS_APART;
}

// Those that end level keep their order.
static int highest_first(const void *left, const void *right) {
    const EndLabel *a = *(const EndLabel *const *)left;
    const EndLabel *b = *(const EndLabel *const *)right;
    if (a->y != b->y) return a->y > b->y ? -1 : 1;
    return (a > b) - (a < b);
}

// Moves rising places apart by the least sum of squares. Less its index times the spacing, each must be no less than
// the one before: an isotonic regression, which pools adjacent violators.
static void spread(double *places, size_t count, AxisRange room) {
    for (size_t i = 0; i < count; i++) places[i] -= (double)i * LABELS_APART;

    for (size_t last = 1; last < count; last++) {
        size_t first = last;
        double sum = places[last];
        while (first > 0 && places[first - 1] > sum / (double)(last + 1 - first)) {
            first--;
            sum += places[first];
        }
        for (size_t i = first; i <= last; i++) places[i] = sum / (double)(last + 1 - first);
    }

    double lowest_start = room.high - (double)(count - 1) * LABELS_APART;
    for (size_t i = 0; i < count; i++)
        places[i] = fmax(room.low, fmin(places[i], lowest_start)) + (double)i * LABELS_APART;
}

void end_labels_draw(const Panel *panel, const PlotArea *frame, Text *out) {
    size_t count = panel->end_labels.count;
    if (!count) return;

    const EndLabel **labels = NEW_ARRAY(panel->arena, const EndLabel *, count);
    for (size_t i = 0; i < count; i++) labels[i] = &panel->end_labels.items[i];
    qsort(labels, count, sizeof(const EndLabel *), highest_first);

    double *places = NEW_ARRAY(panel->arena, double, count);
    for (size_t i = 0; i < count; i++) places[i] = axis_place(&frame->y, labels[i]->y);
    spread(places, count, (AxisRange){frame->y.to, frame->y.from});

    // A leader starts at the plot's edge, so that it cannot pass for more of a line that has ended early.
    double edge = frame->x.to + GAP;
    for (size_t i = 0; i < count; i++) {
        svg_stroke(out, (ChartStyle){.colour = labels[i]->style.colour}, "stroke-width=\"1\"");
        svg_segment(out, edge, axis_place(&frame->y, labels[i]->y), edge + LEADER - GAP, places[i]);
        svg_end(out);
        svg_text(out, edge + LEADER, places[i], "dy=\"4\" font-size=\"11\"", labels[i]->style.label);
    }
}
