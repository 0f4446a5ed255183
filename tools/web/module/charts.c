// The charts of the current run beside the pinned ones, and their final values. Each pick has a chart for each member
// that it matches, with a line for each instance; a large array is its mean and extremes.
#include <string.h>

#include "runtime/base/json.h"
#include "runtime/base/label.h"
#include "runtime/results/series_marks.h"
#include "tools/web/module/module.h"

enum { MOST_FIGURES = SUMMARY_PANELS, MOST_LINES = SUMMARY_CHARTED_APART };

// One variable, in each case that has it.
typedef struct {
    const Track *track;
    const Series *series[MAX_CASES];
    size_t elements[MAX_CASES];
    bool lasts[MAX_CASES]; // to the run's last row, as a removed agent's does not
} FigureLine;

// The chart of one member, in one unit.
typedef struct {
    size_t pick;
    const char *member;
    const char *axis;
    VEC(FigureLine *) lines;
    bool cut; // the pick has more variables than a summary keeps
} PageFigure;

// Sorts the tracks of all cases into lines and figures.
typedef struct {
    Arena *arena;
    const ObservedSeriesList *observed;
    VEC(PageFigure *) figures;

    // The pick that is being sorted, and what it has so far.
    size_t pick;
    Map figures_by_member;
    Map lines_by_name;
} FigureSorter;

Chart *reply_new_chart(const PageRequest *request) {
    Chart *chart = chart_new(request->arena);
    chart_fit(chart, request->width);
    return chart;
}

void reply_figure(PageRequest *request, const char *title, const Chart *chart) {
    Text svg = {.arena = request->arena};
    chart_write(chart, &svg);

    json_open_object(&request->reply, NULL);
    json_write_string(&request->reply, "title", title);
    json_write_string(&request->reply, "svg", text_string(&svg));
}

void reply_date(PageRequest *request, const char *key, const Model *model, double time) {
    if (!calendar_is_set(&model->calendar)) return;

    char date[DATE_TEXT_SIZE];
    json_write_string(&request->reply, key, calendar_write(&model->calendar, time, date));
}

// `Items` for `Shop.Items`, and `pop` for an imported `pop[a,b]`.
static const char *member_of(Arena *arena, const char *name) {
    // A dot inside an index divides nothing.
    const char *dot = strrchr(name, '.');
    const char *member = dot && !strchr(dot, ']') ? dot + 1 : name;
    return arena_string(arena, member, strcspn(member, "["));
}

// Values in different units never share an axis, or a row of the table.
static void **slot_with_unit(Arena *arena, Map *map, const char *name, const Track *track) {
    const char *key = arena_printf(arena, "%s\n%s", name, track->unit ? track->unit : "");
    return map_slot(arena, map, key, strlen(key));
}

// Finds or makes the figure that the track belongs in.
static PageFigure *figure_of(FigureSorter *sorter, const Summary *summary, const Track *track) {
    Arena *arena = sorter->arena;
    const char *member = member_of(arena, track->name);
    bool alone = track_stands_alone(track, sorter->observed);
    void **slot = slot_with_unit(arena, &sorter->figures_by_member, alone ? track->name : member, track);
    if (*slot) return *slot;

    PageFigure *figure = NEW(arena, PageFigure);
    *figure = (PageFigure){
        .pick = sorter->pick,
        .member = member,
        .axis = label_with_unit(arena, summary->axis, summary->axis_unit),
        .cut = summary->hidden_columns,
    };
    *slot = figure;
    VEC_PUSH(arena, &sorter->figures, figure);
    return figure;
}

// Finds or makes the line that the track belongs to.
static FigureLine *line_of(FigureSorter *sorter, const Summary *summary, const Track *track) {
    void **slot = slot_with_unit(sorter->arena, &sorter->lines_by_name, track->name, track);
    if (*slot) return *slot;

    FigureLine *line = NEW(sorter->arena, FigureLine);
    line->track = track;
    *slot = line;

    PageFigure *figure = figure_of(sorter, summary, track);
    VEC_PUSH(sorter->arena, &figure->lines, line);
    return line;
}

static void sort_tracks(FigureSorter *sorter, size_t case_index, const Summary *summary) {
    VEC_EACH (track, &summary->tracks) {
        // Each of the page's summaries is of one run.
        const Series *series = track->runs[0];
        if (!series) continue;

        FigureLine *line = line_of(sorter, summary, track);
        line->series[case_index] = series;
        line->elements[case_index] = track->elements;
        line->lasts[case_index] = series->end_at == summary->to;
    }
}

static void sort_pick(FigureSorter *sorter, const PageRequest *request, size_t pick) {
    sorter->pick = pick;
    sorter->figures_by_member = (Map){0};
    sorter->lines_by_name = (Map){0};
    for (size_t i = 0; i < request->cases.count; i++)
        sort_tracks(sorter, i, &case_run_summarised(request, i)->summaries[pick]);
}

// The chart is headed by its member, so a global's line needs only its elements: `North` for `Sold[North]`.
static const char *legend_name(Arena *arena, const PageFigure *figure, const char *name) {
    size_t member = strlen(figure->member);
    size_t size = strlen(name);
    bool is_element = strncmp(name, figure->member, member) == 0 && name[member] == '[' && name[size - 1] == ']';
    if (!is_element || strchr(name, '*')) return name;
    return arena_string(arena, name + member + 1, size - member - 2);
}

// Whether the lines are more than a legend's colours tell apart.
static bool labels_line_ends(const PageFigure *figure) {
    return figure->lines.count > SUMMARY_APART;
}

// One array's lines differ only in their subscripts.
static const char *end_label(Arena *arena, const PageFigure *figure, const Track *track) {
    VEC_EACH (line, &figure->lines)
        if (strcmp((*line)->track->family, track->family) != 0) return legend_name(arena, figure, track->name);
    return track_subscripts(arena, track);
}

static ChartStyle style_of(const PageRequest *request, const PageFigure *figure, size_t line, size_t case_index) {
    const Track *track = figure->lines.items[line]->track;
    const char *name = legend_name(request->arena, figure, track->name);
    if (labels_line_ends(figure)) name = end_label(request->arena, figure, track);

    const char *run = request->cases.items[case_index].label;
    bool pinned = case_index > 0;

    // With one variable, colour tells the runs apart.
    if (figure->lines.count == 1) {
        ChartStyle style = chart_style(case_index, request->cases.count > 1 ? run : NULL);
        style.dash = pinned ? 1 : 0;
        return style;
    }

    // With several it tells the variables, and dashes the runs. A pinned run is in the legend once.
    ChartStyle style = chart_style(line, pinned ? NULL : name);
    if (labels_line_ends(figure) && request->cases.count > 1) style.dash = 0;
    style.dash += (unsigned)case_index;
    if (pinned && line == 0) style.label = arena_printf(request->arena, "%s, %s", name, run);
    return style;
}

// Draws one of the figure's lines, for each case that has it.
static void draw_line(const PageRequest *request, Panel *panel, const PageFigure *figure, size_t index) {
    const FigureLine *line = figure->lines.items[index];
    for (size_t i = 0; i < request->cases.count; i++) {
        if (!line->series[i]) continue;

        ChartStyle style = style_of(request, figure, index, i);
        bool at_end = i == 0 && labels_line_ends(figure);
        panel_series(request->arena, panel, line->series[i], line->elements[i], style, at_end);
    }
}

static void draw_observed(const PageRequest *request, Panel *panel, const PageFigure *figure, size_t index) {
    const ObservedSeriesList *observed = &case_run_summarised(request, 0)->observed;
    const char *name = figure->lines.items[index]->track->name;
    ChartStyle line = chart_style(index, NULL);
    panel_observations(request->arena, panel, observed, name, figure->lines.count > 1 ? &line : NULL);
}

static void note_unfinished(const PageRequest *request, Chart *chart) {
    for (size_t i = 0; i < request->cases.count; i++) {
        const CaseRun *case_run = case_run_summarised(request, i);
        const char *run = request->cases.items[i].label;
        if (i == 0) run = request->cases.count > 1 ? "The current run" : "The run";

        if (case_run->failure) chart_note(chart, arena_printf(request->arena, "%s failed before its end.", run));
        if (case_run->unfinished)
            chart_note(chart, arena_printf(request->arena, "%s reached STOP unfinished: UNTIL did not hold.", run));
    }
}

// Runs of different DEFINEs may start on different dates, and then have only their times in common.
static void mark_dates(const PageRequest *request, Panel *panel, const PageFigure *figure) {
    const Calendar *calendar = &case_run_summarised(request, 0)->summaries[figure->pick].calendar;
    for (size_t i = 1; i < request->cases.count; i++)
        if (!calendars_agree(calendar, &case_run_summarised(request, i)->summaries[figure->pick].calendar)) return;
    panel_dates(panel, calendar);
}

static Chart *draw_figure(const PageRequest *request, const PageFigure *figure) {
    Chart *chart = reply_new_chart(request);
    Panel *panel = chart_panel(chart, NULL, figure->axis, figure->lines.items[0]->track->unit);
    mark_dates(request, panel, figure);

    bool has_arrays = false;
    for (size_t i = 0; i < figure->lines.count && i < MOST_LINES; i++) {
        draw_line(request, panel, figure, i);
        draw_observed(request, panel, figure, i);
        if (figure->lines.items[i]->track->elements > 1) has_arrays = true;
    }

    if (has_arrays) chart_note(chart, "The mean of an array, with its lowest and highest dotted.");
    if (figure->cut || figure->lines.count > MOST_LINES) chart_note(chart, "Only the first instances are drawn.");
    note_unfinished(request, chart);
    return chart;
}

// Adds a line's final value in each case.
static void add_final(PageRequest *request, const FigureLine *line) {
    Text *out = &request->reply;
    json_open_object(out, NULL);
    json_write_string(out, "name", line->track->name);
    json_write_string(out, "unit", line->track->unit);

    json_open_array(out, "elements");
    for (size_t i = 0; i < request->cases.count; i++) json_write_number(out, NULL, (double)line->elements[i]);
    json_close_array(out);

    json_open_array(out, "values");
    for (size_t i = 0; i < request->cases.count; i++)
        json_write_number(out, NULL, line->lasts[i] ? line->series[i]->end : NAN);
    json_close_array(out);
    json_close_object(out);
}

static void add_figure(PageRequest *request, const PageFigure *figure) {
    assert(figure->lines.count > 0);
    const char *title = figure->lines.count == 1 ? figure->lines.items[0]->track->name : figure->member;
    reply_figure(request, title, draw_figure(request, figure));

    Text *out = &request->reply;
    json_write_number(out, "pick", (double)figure->pick);
    json_write_string(out, "member", figure->member);
    json_open_array(out, "finals");
    VEC_EACH (line, &figure->lines) add_final(request, *line);
    json_close_array(out);
    json_close_object(out);
}

// Adds why a case failed, and the time of its last row.
static void add_outcome(PageRequest *request, const CaseRun *case_run) {
    bool has_rows = request->picks.count && case_run->summaries[0].rows;

    Text *out = &request->reply;
    json_open_object(out, NULL);
    reply_failure(request, "failure", case_run->failure);
    json_write_number(out, "end", has_rows ? case_run->summaries[0].to : NAN);
    if (has_rows) reply_date(request, "date", case_run->model, case_run->summaries[0].to);
    json_close_object(out);
}

void answer_charts(PageRequest *request) {
    Text *out = &request->reply;
    json_open_array(out, "outcomes");
    for (size_t i = 0; i < request->cases.count; i++) {
        show_progress_of(i, request->cases.count);
        add_outcome(request, case_run_summarised(request, i));
    }
    json_close_array(out);
    reply_derived(request, case_run_summarised(request, 0));

    FigureSorter sorter = {.arena = request->arena, .observed = &case_run_summarised(request, 0)->observed};
    for (size_t pick = 0; pick < request->picks.count; pick++) sort_pick(&sorter, request, pick);

    json_open_array(out, "figures");
    for (size_t i = 0; i < sorter.figures.count && i < MOST_FIGURES; i++) add_figure(request, sorter.figures.items[i]);
    json_close_array(out);
    json_write_number(out, "figureCount", (double)sorter.figures.count);
}
