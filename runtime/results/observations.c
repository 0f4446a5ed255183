#include "runtime/results/observations.h"

#include <math.h>
#include <string.h>

#include "runtime/results/summary.h"

static const ChartStyle OWN_STYLE = {.label = "observed", .colour = 0x444444};

bool observations_include(const ObservedSeriesList *observed, const char *name) {
    VEC_EACH (series, observed)
        if (strcmp(series->name, name) == 0) return true;
    return false;
}

void panel_observations(Arena *arena, Panel *panel, const ObservedSeriesList *observed, const char *name,
                        const ChartStyle *line) {
    // The elements of an array that is drawn as its mean are one set of dots.
    VEC(double) times = {0};
    VEC(double) values = {0};
    VEC_EACH (series, observed) {
        if (strcmp(series->name, name) != 0 && !summary_is_in_family(series->name, name)) continue;

        for (size_t i = 0; i < series->count; i++) {
            if (isnan(series->values[i])) continue;

            VEC_PUSH(arena, &times, series->times[i]);
            VEC_PUSH(arena, &values, series->values[i]);
        }
    }
    if (!times.count) return;

    ChartStyle style = line ? (ChartStyle){.colour = line->colour} : OWN_STYLE;
    if (style.label && !observations_include(observed, name)) style.label = "observed, in any element";
    ChartGroups one = {.styles = arena_copy(arena, &style, sizeof style), .count = 1};
    panel_points(panel, one, times.items, values.items, times.count);
}
