#include "runtime/results/series_marks.h"

void panel_series(Arena *arena, Panel *panel, const Series *series, size_t elements, ChartStyle style, bool at_end) {
    Polyline line = series_line(arena, series);
    if (at_end)
        panel_labelled_line(panel, style, line.x, line.y, line.count);
    else
        panel_line(panel, style, line.x, line.y, line.count);
    if (elements == 1) return;

    Polyline band = series_band(arena, series);
    panel_extremes(panel, style.colour, band.x, band.y, band.high, band.count);
}
