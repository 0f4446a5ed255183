// A summary's series on a chart.
#ifndef HECTOR_SERIES_MARKS_H
#define HECTOR_SERIES_MARKS_H

#include "runtime/chart/chart.h"
#include "runtime/results/series.h"

// Draws its line, and where that is the mean of several elements, their extremes. `at_end` puts the style's label at
// the line's end.
void panel_series(Arena *arena, Panel *panel, const Series *series, size_t elements, ChartStyle style, bool at_end);

#endif
