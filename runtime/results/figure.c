// A summary as a chart, and as a page around that chart. With several runs each variable has a panel, and colour tells
// the runs apart. With one run, variables of the same unit and a like scale share a panel. So do the
// elements of a larger array, whose lines are labelled at their ends, but for those that have observations.
#include <math.h>
#include <string.h>

#include "runtime/base/label.h"
#include "runtime/chart/chart.h"
#include "runtime/chart/page.h"
#include "runtime/results/overview.h"
#include "runtime/results/series_marks.h"
#include "runtime/results/view.h"

// A line must move over at least a fifth of its panel.
enum { LIKE_SCALE = 5 };

// The tracks of one panel.
typedef struct {
    const Track *tracks[SUMMARY_CHARTED_APART];
    size_t count;
} PanelTracks;

typedef VEC(PanelTracks) PanelTrackList;

static bool has_values(const Summary *summary, const Track *track) {
    for (size_t run = 0; run < summary->runs.count; run++)
        if (track->runs[run]) return true;
    return false;
}

static bool same_unit(const Track *a, const Track *b) {
    if (!a->unit || !b->unit) return a->unit == b->unit;
    return strcmp(a->unit, b->unit) == 0;
}

// How much of a panel's range a series needs to be seen. A constant has no movement to lose, but should not be pressed
// against zero; and zero itself shows at any scale.
static double visible_size(const Series *series) {
    if (series->max > series->min) return series->max - series->min;
    return series->max == 0 ? INFINITY : fabs(series->max);
}

// Whether each of the tracks, in a single run, can be seen at the scale of all.
static bool like_scales(const PanelTracks *group) {
    double low = INFINITY;
    double high = -INFINITY;
    double least = INFINITY;
    for (size_t i = 0; i < group->count; i++) {
        const Series *series = group->tracks[i]->runs[0];
        low = fmin(low, series->min);
        high = fmax(high, series->max);
        least = fmin(least, visible_size(series));
    }
    return least * LIKE_SCALE >= high - low;
}

// The elements of an array share a panel only with each other.
static bool may_share(const Track *a, const Track *b) {
    if (strstr(a->family, "[*]") || strstr(b->family, "[*]")) return a->family == b->family;
    return same_unit(a, b);
}

// Adds the track to the group, if it suits that.
static bool join_group(PanelTracks *group, const Track *track) {
    size_t room = track_is_one_of_many(track) ? SUMMARY_CHARTED_APART : SUMMARY_APART;
    if (group->count >= room || !may_share(group->tracks[0], track)) return false;

    PanelTracks joined = *group;
    joined.tracks[joined.count] = track;
    joined.count++;
    if (!track_is_one_of_many(track) && !like_scales(&joined)) return false;

    *group = joined;
    return true;
}

// Puts the track in the first panel that it suits, or in a new one. False if there is no room for that.
static bool place_track(const Summary *summary, PanelTrackList *groups, const Track *track) {
    if (summary->runs.count == 1 && !track_stands_alone(track, &summary->observed)) {
        VEC_EACH (group, groups)
            if (!track_stands_alone(group->tracks[0], &summary->observed) && join_group(group, track)) return true;
    }

    if (groups->count == SUMMARY_PANELS) return false;
    VEC_PUSH(summary->arena, groups, (PanelTracks){{track}, 1});
    return true;
}

static bool labels_line_ends(const PanelTracks *group) {
    return group->count > 1 && track_is_one_of_many(group->tracks[0]);
}

// NULL where the legend names the tracks.
static const char *title_of(Arena *arena, const PanelTracks *group) {
    const Track *first = group->tracks[0];
    if (first->elements > 1)
        return arena_printf(arena, "%s: mean of %zu, lowest and highest dotted", first->name, first->elements);
    if (labels_line_ends(group)) return first->family;
    return group->count == 1 ? first->name : NULL;
}

// What tells a line from the others in its panel, or NULL if it is alone.
static const char *line_label(const Summary *summary, const PanelTracks *group, const Track *track, size_t run) {
    if (summary->runs.count > 1) return summary->runs.items[run];
    if (labels_line_ends(group)) return track_subscripts(summary->arena, track);
    return group->count > 1 ? track->name : NULL;
}

static void draw_group(const Summary *summary, Chart *chart, const PanelTracks *group) {
    Arena *arena = summary->arena;
    const char *axis = label_with_unit(arena, summary->axis, summary->axis_unit);
    Panel *panel = chart_panel(chart, title_of(arena, group), axis, group->tracks[0]->unit);
    panel_dates(panel, &summary->calendar);

    for (size_t i = 0; i < group->count; i++) {
        const Track *track = group->tracks[i];
        for (size_t run = 0; run < summary->runs.count; run++) {
            if (!track->runs[run]) continue;

            // A panel has one track or one run, so the sum counts its lines.
            ChartStyle style = chart_style(i + run, line_label(summary, group, track, run));
            panel_series(arena, panel, track->runs[run], track->elements, style, labels_line_ends(group));
        }

        ChartStyle own = chart_style(i, NULL);
        panel_observations(arena, panel, &summary->observed, track->name, group->count > 1 ? &own : NULL);
    }
}

static const Chart *chart_of(const Summary *summary) {
    PanelTrackList groups = {0};
    size_t hidden = 0;
    VEC_EACH (track, &summary->tracks) {
        if (!has_values(summary, track)) continue;
        if (!place_track(summary, &groups, track)) hidden += track->elements;
    }

    Chart *chart = chart_new(summary->arena);
    VEC_EACH (group, &groups) draw_group(summary, chart, group);
    chart_note(chart, groups.count ? summary_omissions(summary, hidden) : "There are no results to draw.");
    return chart;
}

static void add_time(const Summary *summary, Heading *heading) {
    if (!summary->rows || !summary->axis) return;

    Arena *arena = summary->arena;
    const char *span = heading_span(arena, &summary->calendar, summary->axis_unit, summary->from, summary->to);
    heading_add(arena, heading, "Time", span);
}

void view_svg(const Summary *summary, Heading *heading, Text *out) {
    add_time(summary, heading);
    chart_write_file(chart_of(summary), heading, out);
}

static void add_overview_table(const Overview *overview, Text *out) {
    const char *end = overview->wanted[OVERVIEW_START] ? "At the end" : "Value";
    const char *headers[OVERVIEW_COLUMNS] = {"Variable", "Scenario", "At the start", end, "Lowest", "Highest"};

    PageTable table = {0};
    VEC_EACH (line, &overview->lines) {
        for (size_t i = 0; i < OVERVIEW_COLUMNS; i++) {
            if (!overview->wanted[i]) continue;

            if (line->track)
                VEC_PUSH(out->arena, &table.cells, line->cells[i]);
            else
                VEC_PUSH(out->arena, &table.headers, headers[i]);
        }
    }
    page_table(out, &table);
}

void view_html(const Summary *summary, Heading *heading, Text *out) {
    add_time(summary, heading);
    page_begin(out, heading, NULL);
    chart_write_in_page(chart_of(summary), out);

    Overview overview = overview_of(summary);
    add_overview_table(&overview, out);
    if (overview.legend) page_small_print(out, "×N: the mean of N instances; the lowest and highest are of any one.");
    page_end(out, heading);
}
