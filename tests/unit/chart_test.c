// Charts: their ticks, the counting behind their marks, and what the writer draws of a run.
#include <float.h>
#include <math.h>

#include "runtime/base/label.h"
#include "runtime/base/map.h"
#include "runtime/chart/parts.h"
#include "runtime/results/writer.h"
#include "tests/unit/support.h"

static const ChartStyle STYLES[] = {{"a", 0x112233, 0}, {"b", 0x445566, 0}};

static const char *written(const Chart *chart) {
    Text out = {.arena = test_arena()};
    chart_write(chart, &out);
    return text_string(&out);
}

static const char *ticks(double low, double high) {
    ChartAxis axis = axis_fit((AxisRange){low, high}, 5, true);
    Text out = {.arena = test_arena()};
    double value;
    for (size_t i = 0; axis_tick(&axis, i, &value); i++) text_addf(&out, "%s|", axis_label(test_arena(), &axis, value));
    return text_string(&out);
}

Test(chart, ticks_are_round_and_cover_the_data) {
    cr_expect_str_eq(ticks(0.03, 0.49), "0|0.1|0.2|0.3|0.4|0.5|");
    cr_expect_str_eq(ticks(-7, 12), "-10|-5|0|5|10|15|");
    cr_expect_str_eq(ticks(2000, 2004), "2000|2001|2002|2003|2004|");
    cr_expect_str_eq(ticks(0, 3e-9), "0|1e-9|2e-9|3e-9|");
    cr_expect_str_eq(ticks(-150000, 0), "-150\u202F000|-100\u202F000|-50\u202F000|0|");
    cr_expect_str_eq(ticks(10, 10), "9|9.5|10|10.5|11|");
}

Test(chart, an_axis_has_one_notation) {
    cr_expect_str_eq(ticks(0, 2e9), "0|5e8|1e9|1.5e9|2e9|");
    cr_expect_str_eq(ticks(-1e9, 1e9), "-1e9|-5e8|0|5e8|1e9|");
    cr_expect_str_eq(ticks(0, 2e-4), "0|5e-5|1e-4|1.5e-4|2e-4|");
}

Test(chart, labels_lose_their_middle) {
    cr_expect_str_eq(label_fit(test_arena(), "Factory.Output", 9), "Fact…tput");
    cr_expect_str_eq(label_fit(test_arena(), "名前名前名前", 6), "名…前");
    cr_expect_str_eq(label_fit(test_arena(), "a\nb\xFF", 9), "a b\uFFFD");
}

Test(chart, a_histogram_stacks_shares) {
    Panel *panel = chart_panel(chart_new(test_arena()), NULL, NULL, NULL);
    panel_histogram(panel, (ChartGroups){STYLES, 2, (uint32_t[]){0, 1, 1, 0, 0}}, (double[]){1, 1, 3, 1, NAN}, 5, 0);
    const ChartMark *lower = &panel->marks.items[0], *upper = lower + 1;
    cr_assert_eq(lower->count, 3);
    cr_expect_arr_eq(lower->x, ((double[]){0.5, 1.5, 2.5, 3.5}), sizeof(double[4]));
    cr_expect_arr_eq(upper->y, ((double[]){50, 0, 0}), sizeof(double[3]));
    cr_expect_arr_eq(upper->high, ((double[]){75, 0, 25}), sizeof(double[3]));
}

Test(chart, a_box_has_its_groups_quartiles) {
    Panel *panel = chart_panel(chart_new(test_arena()), NULL, NULL, NULL);
    panel_boxes(panel, (ChartGroups){STYLES, 2, (uint32_t[]){1, 0, 1, 1, 1}}, (double[]){8, 100, 0, NAN, 4}, 5);
    cr_expect_arr_eq(panel->marks.items[1].x, ((double[]){0, 2, 4, 6, 8}), sizeof(double[5]));
}

Test(chart, a_long_line_is_thinned_and_keeps_its_peak) {
    enum { COUNT = 200000 };
    double *x = NEW_ARRAY(test_arena(), double, COUNT), *y = NEW_ARRAY(test_arena(), double, COUNT);
    for (size_t i = 0; i < COUNT; i++) x[i] = i, y[i] = i == 77777 ? 50 : i % 2;
    PlotArea frame = {{{0, COUNT}, .step = 1, 0, 100}, {{0, 100}, .step = 1, 1000, 0}};
    Text out = {.arena = test_arena()};
    mark_draw(&(ChartMark){.kind = MARK_LINE, .x = x, .y = y, .count = COUNT}, &frame, &out);
    EXPECT_CONTAINS(text_string(&out), "L38.9 500L");
    cr_expect_leq(test_occurrences(out.items, "L"), 4 * 100);
}

Test(chart, every_note_is_written_in_full) {
    enum { LINKS = 50000 };
    Chart *chart = chart_new(test_arena());
    chart_fit(chart, 300);
    panel_links(chart_panel(chart, NULL, NULL, NULL), (double[]){0}, (double[]){0},
                NEW_ARRAY(test_arena(), uint32_t, 2 * LINKS), LINKS);
    chart_note(chart, "This note is a good deal longer than such a narrow chart is wide.");

    const char *svg = written(chart);
    EXPECT_CONTAINS(svg, ">Of the 50000 links, one in 3 is drawn.<");
    EXPECT_CONTAINS(svg, ">This note is a good deal longer than such a<");
    EXPECT_CONTAINS(svg, ">narrow chart is wide.<");
}

Test(chart, any_values_give_finite_places) {
    static const double ODD[] = {0,    1,     1 + DBL_EPSILON, -3,       1e-300, 5e-324,
                                 1e15, 1e300, DBL_MAX,         -DBL_MAX, NAN,    INFINITY};
    for (uint64_t seed = 0; seed < 500; seed++) {
        double x[3], y[3];
        size_t count = seed % 4;
        for (size_t i = 0; i < 3; i++)
            x[i] = ODD[hash_mix(seed, i) % COUNT_OF(ODD)], y[i] = ODD[hash_mix(~seed, i) % COUNT_OF(ODD)];
        ChartGroups groups = {STYLES, 2, NULL};
        Chart *chart = chart_new(test_arena());
        panel_fan(chart_panel(chart, NULL, NULL, NULL), STYLES[0], x, (const double *[]){x, y, y}, 3, count);
        panel_histogram(chart_panel(chart, NULL, NULL, NULL), groups, x, count, seed % 3);
        panel_boxes(chart_panel(chart, NULL, NULL, NULL), groups, x, count);
        Panel *map = chart_panel(chart, NULL, NULL, NULL);
        panel_points(map, groups, x, y, count);
        panel_links(map, x, y, (uint32_t[]){0, 2}, 1);
        if (seed % 5 == 0) panel_map(map, 10, 20);
        const char *svg = written(chart);
        if (strstr(svg, "nan") || strstr(svg, "inf") || strstr(svg, "e+"))
            cr_assert_fail("%g %g %g, %g %g %g: %s", x[0], x[1], x[2], y[0], y[1], y[2], svg);
    }
}

// The steps of the path that is the legend's key for this colour.
static const char *key_of(const Chart *chart, Colour colour) {
    const char *start = strstr(written(chart), arena_printf(test_arena(), "fill=\"#%06x\" stroke=\"#888\"", colour));
    cr_assert_not_null(start);
    const char *steps = strstr(start, " d=\"") + strlen(" d=\"");
    return arena_string(test_arena(), steps, strcspn(steps, "\""));
}

Test(chart, a_legend_has_dots_for_points_and_squares_for_the_ground) {
    const double place[] = {1};
    Chart *chart = chart_new(test_arena());
    Panel *map = chart_panel(chart, NULL, NULL, NULL);
    panel_cells(map, (ChartGroups){STYLES, 2, (uint32_t[]){0}}, place, place, 1, (double[]){1, 1});
    panel_points(map, (ChartGroups){STYLES, 2, (uint32_t[]){1}}, place, place, 1);

    // A square has horizontal sides, and a dot has arcs.
    cr_expect_eq(test_occurrences(key_of(chart, STYLES[0].colour), "H"), 2);
    cr_expect_eq(test_occurrences(key_of(chart, STYLES[1].colour), "A"), 2);
    cr_expect_eq(test_occurrences(key_of(chart, STYLES[1].colour), "H"), 0);
}

// Two variables of a like scale, a far larger one, and an array of forty.
static const char *run_as(WriterFormat format, size_t runs) {
    Text out;
    Writer *writer = writer_open(test_arena(), format, test_sink(&out));
    writer_heading(writer, (Heading){.subject = "<script>"});
    if (runs > 1) writer_column(writer, "define", NULL);
    writer_column(writer, "time", "day");
    for (size_t i = 0; i < 3; i++) writer_column(writer, (const char *[]){"Up", "A&B", "Large"}[i], "l");
    for (int i = 1; i <= 40; i++) writer_column(writer, arena_printf(test_arena(), "Team[%d].Out", i), NULL);
    for (size_t row = 0; row < 5 * runs; row++) {
        double time = row % 5;
        if (runs > 1) writer_text(writer, row < 5 ? "Base" : "Rush");
        writer_numbers(writer, (double[44]){time, time, 4 - time, 1000 * time, 80}, 44);
        writer_end_row(writer);
    }
    writer_close(writer);
    return text_string(&out);
}

Test(chart, a_run_has_a_panel_for_each_scale) {
    const char *svg = run_as(WRITER_SVG, 1);
    cr_expect_eq(test_occurrences(svg, ">time [day]<"), 3);
    EXPECT_CONTAINS(svg, "Team[*].Out: mean of 40, lowest and highest");
    cr_expect_not(strstr(svg, "fill-opacity"));
    EXPECT_CONTAINS(svg, ">A&amp;B<");
    cr_expect_not(strstr(svg, "<script"));
}

Test(chart, runs_are_overlaid_under_one_legend) {
    const char *svg = run_as(WRITER_SVG, 2);
    cr_expect_eq(test_occurrences(svg, ">time [day]<"), 4);
    cr_expect_eq(test_occurrences(svg, ">Rush</text>"), 1);

    const char *page = run_as(WRITER_HTML, 2);
    const char *row = strstr(page, ">Team[*].Out ×40</td><td data-header=\"Scenario\">Rush<");
    cr_assert_not_null(row);
    const char *figures[] = {"start\">2<", "end\">2<", "Lowest\">0<", "Highest\">80<"};
    for (size_t i = 0; i < COUNT_OF(figures); i++) EXPECT_CONTAINS(row, figures[i]);
    cr_expect_not(strstr(page, "<script"));
}

Test(chart, a_label_is_wrapped_at_blanks_then_at_punctuation_then_anywhere) {
    Strings lines = label_wrap(test_arena(), "the first Team[3].Output_rate abcdefghijkl 人口人口人口", 10);
    const char *expected[] = {"the first", "Team[3].", "Output_", "rate", "abcdefghij", "kl", "人口人口人", "口"};
    cr_assert_eq(lines.count, COUNT_OF(expected));
    for (size_t i = 0; i < lines.count; i++) cr_expect_str_eq(lines.items[i], expected[i]);
}

Test(chart, a_narrow_chart_stacks_its_panels) {
    Chart *chart = chart_new(test_arena());
    for (int i = 0; i < 2; i++) chart_panel(chart, "Level", NULL, NULL);
    for (int width = 400; width <= 800; width += 400) {
        chart_fit(chart, width);
        const char *svg = written(chart), *first = strstr(svg, "<text x=\"16\"");
        cr_expect(
            strstr(svg, arena_printf(test_arena(), "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\"", width)));
        cr_expect_eq(strstr(first + 1, "<text x=\"16\"") != NULL, width == 400);
    }
}
