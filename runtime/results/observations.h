// Observed values, which charts show as dots beside a model's lines.
#ifndef HECTOR_OBSERVATIONS_H
#define HECTOR_OBSERVATIONS_H

#include "runtime/chart/chart.h"

typedef struct {
    const char *name; // as results have it
    const double *times;
    const double *values; // NaN for a gap
    size_t count;
} ObservedSeries;

typedef VEC(ObservedSeries) ObservedSeriesList;

bool observations_include(const ObservedSeriesList *observed, const char *name);

// Draws the observations of the value with this name, if there are any. They have the colour of `line`, or where that
// is NULL, a colour and a legend's entry of their own.
void panel_observations(Arena *arena, Panel *panel, const ObservedSeriesList *observed, const char *name,
                        const ChartStyle *line);

#endif
