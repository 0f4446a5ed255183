// The analysis as a chart, and as a page.
#include "compiler/loops/present.h"
#include "compiler/loops/wording.h"
#include "compiler/model/shown_units.h"
#include "compiler/query/describe.h"
#include "runtime/chart/page.h"
#include "runtime/chart/ring.h"

enum {
    MOST_LINES = 2 * CHART_COLOURS,
    WIDEST_SCALES = 20, // values whose peaks differ by more cannot be read on one axis
};

static const char STYLE[] = ".rings{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(310px,100%),1fr));"
                            "gap:.5rem}.rings p{font-size:13px;margin:1em 1em 0 0}";

Heading loops_heading(Arena *arena, const LoopAnalysis *analysis, const BuildOptions *options) {
    const Model *model = analysis->model;
    Heading heading = {.subject = arena_printf(arena, "Loops of %s", model_scenario_name(model))};
    describe_model(arena, &heading, model, options);
    describe_clock(arena, &heading, model);
    if (analysis->options.of) heading_add(arena, &heading, "Loops that move", analysis->options.of);
    return heading;
}

// ---- Charts

static Panel *add_panel(Chart *chart, const LoopAnalysis *analysis, Arena *arena, const char *title, const char *unit) {
    const Model *model = analysis->model;
    Panel *panel = chart_panel(chart, title, model_time_label(arena, model), unit);
    panel_dates(panel, &model->calendar);
    return panel;
}

static const double *scaled(Arena *arena, const double *values, size_t count, double factor) {
    double *result = NEW_ARRAY(arena, double, count);
    for (size_t i = 0; i < count; i++) result[i] = values[i] * factor;
    return result;
}

static double peak_of(const Behaviour *behaviour, size_t times) {
    double peak = 0;
    for (size_t time = 0; time < times; time++) peak = fmax(peak, fabs(behaviour->values[time]));
    return peak;
}

static bool same_unit(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool share_an_axis(const Subsystem *subsystem, size_t times) {
    double lowest = INFINITY;
    double highest = 0;

    VEC_EACH (behaviour, &subsystem->behaviour) {
        if (!same_unit(behaviour->unit, subsystem->behaviour.items[0].unit)) return false;
        lowest = fmin(lowest, peak_of(behaviour, times));
        highest = fmax(highest, peak_of(behaviour, times));
    }
    return highest <= WIDEST_SCALES * lowest;
}

static void add_behaviour(Chart *chart, const LoopAnalysis *analysis, const Subsystem *subsystem, Arena *arena) {
    size_t times = analysis->time_count;
    bool as_they_are = share_an_axis(subsystem, times);
    const char *unit = as_they_are ? subsystem->behaviour.items[0].unit : "% of its peak";
    Panel *panel = add_panel(chart, analysis, arena, "Behaviour", unit);

    // The colours are the loops', so these lines differ by their dashes.
    for (unsigned i = 0; i < subsystem->behaviour.count; i++) {
        const Behaviour *behaviour = &subsystem->behaviour.items[i];
        ChartStyle style = {.label = behaviour->name, .colour = 0x444444, .dash = i};
        const double *values = behaviour->values;

        double peak = peak_of(behaviour, times);
        if (!as_they_are && peak > 0) values = scaled(arena, values, times, 100 / peak);
        panel_line(panel, style, analysis->times, values, times);
    }
}

void loops_draw_subsystem(Chart *chart, const LoopAnalysis *analysis, const Subsystem *subsystem, Arena *arena) {
    size_t times = analysis->time_count;
    chart_stack(chart);
    if (subsystem->behaviour.count) add_behaviour(chart, analysis, subsystem, arena);

    Panel *panel = add_panel(chart, analysis, arena, "Loops", "relative score [%]");
    for (size_t i = 0; i < subsystem->loops.count && i < MOST_LINES; i++) {
        const ScoredLoop *loop = subsystem->loops.items[i];
        panel_line(panel, chart_style(i, loop->id), analysis->times, scaled(arena, loop->score, times, 100), times);
    }

    if (subsystem->loop_count > subsystem->loops.count || subsystem->loops.count > MOST_LINES)
        chart_note(chart, arena_printf(arena, "The weaker of the %zu loops are not drawn.", subsystem->loop_count));

    Strings cautions = say_cautions(arena, analysis, subsystem);
    VEC_EACH (caution, &cautions) chart_note(chart, *caution);
}

void loops_write_chart(const LoopAnalysis *analysis, const Heading *heading, Text *out) {
    Arena *arena = out->arena;
    Chart *chart = chart_new(arena);
    chart_note(chart, say_finding(arena, analysis));

    if (analysis->subsystems.count) {
        const Subsystem *subsystem = &analysis->subsystems.items[0];
        if (analysis->subsystem_count > 1)
            chart_note(chart, arena_printf(arena, "Here: %s. --of chooses others.", say_subsystem(arena, subsystem)));

        loops_draw_subsystem(chart, analysis, subsystem, arena);
        for (size_t i = 0; i < subsystem->loops.count && i < MOST_LINES; i++)
            chart_note(chart, say_whole_chain(arena, subsystem->loops.items[i]));
    }
    chart_write_file(chart, heading, out);
}

// ---- The page

void loops_draw_ring(Text *out, const ScoredLoop *loop, size_t index) {
    Arena *arena = out->arena;
    size_t count;
    const LoopStop *stops = shown_stops(arena, loop, &count);

    RingStop *ring = NEW_ARRAY(arena, RingStop, count);
    for (size_t i = 0; i < count; i++) {
        ring[i] = (RingStop){stops[i].name, stops[i].is_stock, polarity_mark(stops[i].polarity), stops[i].delayed};

        // A hyphen is too short to be seen there.
        if (stops[i].polarity == POLARITY_NEGATIVE) ring[i].sign = "\u2212";
    }

    ring_write(out, chart_style(index, loop->id), ring, count);
}

static void draw_loop(Text *out, const ScoredLoop *loop, size_t index) {
    Arena *arena = out->arena;
    text_add(out, "\n<figure>");
    page_paragraph(out, arena_printf(arena, "%s: %s", loop->id, say_loop(arena, loop)));
    loops_draw_ring(out, loop, index);
    text_add(out, "</figure>");
}

static void write_periods(const LoopAnalysis *analysis, const Subsystem *subsystem, Text *out) {
    Arena *arena = out->arena;
    const char *headers[] = {"Time", "Dominant loops"};
    PageTable table = {.headers = {.items = headers, .count = COUNT_OF(headers)}};
    VEC_EACH (period, &subsystem->periods) {
        VEC_PUSH(arena, &table.cells, say_period(arena, analysis, period));
        VEC_PUSH(arena, &table.cells, say_leaders(arena, period));
    }
    page_table(out, &table);
}

static void write_subsystem(const LoopAnalysis *analysis, const Subsystem *subsystem, Text *out) {
    Arena *arena = out->arena;
    bool is_first = subsystem == analysis->subsystems.items;
    page_heading(out, say_subsystem(arena, subsystem));

    Chart *chart = chart_new(arena);
    loops_draw_subsystem(chart, analysis, subsystem, arena);
    if (is_first) chart_note(chart, LOOPS_SCORE_KEY);
    chart_write_in_page(chart, out);
    write_periods(analysis, subsystem, out);

    if (is_first) page_small_print(out, LOOPS_RING_KEY);
    text_add(out, "<div class=\"rings\">");
    for (size_t i = 0; i < subsystem->loops.count; i++) draw_loop(out, subsystem->loops.items[i], i);
    text_add(out, "</div>\n");
}

void loops_write_report(const LoopAnalysis *analysis, const Heading *heading, Text *out) {
    page_begin(out, heading, STYLE);
    page_paragraph(out, say_finding(out->arena, analysis));
    VEC_EACH (subsystem, &analysis->subsystems) write_subsystem(analysis, subsystem, out);

    const char *untold = say_untold(out->arena, analysis);
    if (untold) page_paragraph(out, untold);
    page_end(out, heading);
}
