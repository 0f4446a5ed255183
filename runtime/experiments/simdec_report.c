// A decomposition as tables and as a chart.
#include <math.h>

#include "runtime/base/label.h"
#include "runtime/experiments/moments.h"
#include "runtime/experiments/simdec.h"

enum { SHOWN_PAIRS = 5, COMPARED_INPUTS = 6, EDGE_DIGITS = 4, NOISE_DIGITS = 2 };

// A pair is listed from this second-order index up.
#define NOTABLE_PAIR 0.02
// Inputs go together from this correlation on, if it is also this many of its deviations from 0.
#define NOTABLE_CORRELATION 0.3
#define SIGNIFICANT 4

// People get three decimals, since more would be noise.
static void report_index(ReportTable *table, double index, bool rounded) {
    report_number(table, rounded ? round(index * 1000) / 1000 : index);
}

// Programs read the indices by the names that the literature has for them. A page says what they mean.
typedef struct {
    const char *input, *first_order, *combined, *verdict, *partner, *second_order;
    const char *figures[4]; // of a scenario
} IndexHeaders;

static const IndexHeaders FIELD_NAMES = {
    "input", "first_order", "combined", "verdict", "with", "second_order", {"min", "mean", "max", "probability"}};
static const IndexHeaders PLAIN_WORDS = {"Input",
                                         "Alone",
                                         "Combined with others",
                                         "Verdict",
                                         "With",
                                         "Only together",
                                         {"Lowest", "Mean", "Highest", "Probability"}};

static const char *column_label(Arena *arena, const SimdecColumn *column) {
    return label_with_unit(arena, column->name, column->unit);
}

static const char *rows_word(const SimdecData *data) {
    return data->of_runs ? "runs" : "rows";
}

static const char *verdict_on(const Simdec *simdec, size_t input) {
    bool significant = simdec->indices[input].significant;
    for (size_t k = 0; k < simdec->chosen_count; k++)
        if (simdec->chosen[k].input == input) return significant ? "chosen" : "chosen, but noise";
    return significant ? "matters" : "noise";
}

static void add_indices(Report *report, const Simdec *simdec, const IndexHeaders *headers, bool rounded) {
    ReportTable *table = report_table(report, "Share of the variance that each input explains", headers->input,
                                      headers->first_order, headers->combined, headers->verdict, NULL);
    for (size_t i = 0; i < simdec->data->inputs.count; i++) {
        size_t input = simdec->ranking[i];
        report_text(table, simdec_input(simdec, input)->name);
        report_index(table, simdec->indices[input].first_order, rounded);
        report_index(table, simdec->indices[input].combined, rounded);
        report_text(table, verdict_on(simdec, input));
    }
}

// The place in `second_order` of the strongest pair of significant inputs whose index is below `limit`. Where there is
// none it is 0, which is on the diagonal and so has an index of 0.
static size_t strongest_pair_below(const Simdec *simdec, double limit) {
    size_t count = simdec->data->inputs.count;
    size_t best = 0;
    for (size_t pair = 0; pair < count * count; pair++) {
        if (!simdec->indices[pair / count].significant || !simdec->indices[pair % count].significant) continue;

        double index = simdec->second_order[pair];
        if (index < limit && index > simdec->second_order[best]) best = pair;
    }
    return best;
}

// Adds a table of the notable pairs, if there are any.
static void add_pairs(Report *report, const Simdec *simdec, const IndexHeaders *headers) {
    size_t count = simdec->data->inputs.count;
    ReportTable *table = NULL;
    double index = INFINITY;
    for (int shown = 0; shown < SHOWN_PAIRS; shown++) {
        size_t pair = strongest_pair_below(simdec, index);
        index = simdec->second_order[pair];
        if (index < NOTABLE_PAIR) return;

        if (!table)
            table = report_table(report, "Strongest interactions", headers->input, headers->partner,
                                 headers->second_order, NULL);
        report_text(table, simdec_input(simdec, pair / count)->name);
        report_text(table, simdec_input(simdec, pair % count)->name);
        report_index(table, index, true);
    }
}

// Lists the correlated pairs among the numeric inputs that matter most, as `A with B (-0.97)`.
static Strings correlated_pairs(Arena *arena, const Simdec *simdec) {
    size_t rows = simdec->data->rows;
    double least = fmax(NOTABLE_CORRELATION, SIGNIFICANT / sqrt((double)rows));
    const SimdecColumn *columns[COMPARED_INPUTS];
    Moments moments[COMPARED_INPUTS];
    size_t count = 0;

    Strings pairs = {0};
    for (size_t i = 0; i < simdec->data->inputs.count && count < COMPARED_INPUTS; i++) {
        const SimdecColumn *column = simdec_input(simdec, simdec->ranking[i]);
        if (column->categories || !simdec->indices[simdec->ranking[i]].significant) continue;

        columns[count] = column;
        moments[count] = moments_of(column->values, rows);
        for (size_t k = 0; k < count; k++) {
            double correlation = correlation_of(columns[k]->values, moments[k], column->values, moments[count], rows);
            if (fabs(correlation) >= least)
                VEC_PUSH(arena, &pairs,
                         arena_printf(arena, "%s with %s (%.2f)", columns[k]->name, column->name, correlation));
        }
        count++;
    }
    return pairs;
}

// The shares divide the variance only among independent inputs, which the draws of a fit seldom are.
static void note_correlations(Report *report, const Simdec *simdec) {
    Strings pairs = correlated_pairs(report->arena, simdec);
    if (!pairs.count) return;

    report_caveat(report,
                  "Some inputs are correlated: %s. The share of each includes effects of the other, so the shares "
                  "need not add up to 1, and do not say what changing one input alone would do.",
                  label_list(report->arena, &pairs, SHOWN_PAIRS));
}

// A state's label, with its range if it is one.
static const char *state_text(Arena *arena, const SimdecChoice *choice, size_t state) {
    if (!choice->ranges) return choice->labels[state];

    double from = state > 0 ? choice->states.items[state - 1] : choice->least;
    double to = choice->states.items[state];
    return arena_printf(arena, "%s (%s to %s)", choice->labels[state], label_number(arena, from, EDGE_DIGITS),
                        label_number(arena, to, EDGE_DIGITS));
}

static const ReportTable *add_scenarios(Report *report, const Simdec *simdec, const IndexHeaders *headers) {
    Arena *arena = report->arena;
    const char *heading = arena_printf(arena, "%s in each scenario", simdec->data->output.name);
    ReportTable *table = report_table(report, heading, "#", NULL);
    table->in_chart = true;
    for (size_t k = 0; k < simdec->chosen_count; k++) {
        const SimdecColumn *input = simdec_input(simdec, simdec->chosen[k].input);
        VEC_PUSH(arena, &table->headers, headers == &PLAIN_WORDS ? column_label(arena, input) : input->name);
    }
    for (size_t k = 0; k < COUNT_OF(headers->figures); k++) VEC_PUSH(arena, &table->headers, headers->figures[k]);

    for (size_t i = 0; i < simdec->scenarios.count; i++) {
        const SimdecScenario *scenario = &simdec->scenarios.items[i];
        report_number(table, (double)(i + 1));
        for (size_t k = 0; k < simdec->chosen_count; k++)
            report_text(table, state_text(arena, &simdec->chosen[k], scenario->states[k]));

        report_number(table, scenario->min);
        report_number(table, scenario->mean);
        report_number(table, scenario->max);
        report_index(table, simdec_probability(simdec, scenario), true);
    }
    return table;
}

// Makes the table of scenarios the chart's legend, and returns the rows grouped by scenario.
static ChartGroups add_legend(Report *report, const Simdec *simdec, const ReportTable *table) {
    size_t count = simdec->scenarios.count;
    size_t columns = table->headers.count;
    chart_table(report->chart, table->heading, table->headers.items, columns);

    ChartStyle *styles = NEW_ARRAY(report->arena, ChartStyle, count);
    const char **cells = NEW_ARRAY(report->arena, const char *, columns);
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < columns; k++) cells[k] = report_cell_text(table, i * columns + k);
        styles[i].colour = simdec->scenarios.items[i].colour;
        chart_table_row(report->chart, styles[i].colour, cells);
    }
    return (ChartGroups){styles, count, simdec->scenario_of};
}

// The same groups, labelled with their numbers in the legend.
static ChartGroups numbered(Arena *arena, ChartGroups groups) {
    ChartStyle *styles = arena_copy(arena, groups.styles, groups.count * sizeof *styles);
    for (size_t i = 0; i < groups.count; i++) styles[i].label = arena_printf(arena, "%zu", i + 1);
    return (ChartGroups){styles, groups.count, groups.of};
}

static void add_distribution(Report *report, const SimdecData *data, const SimdecColumn *output, ChartGroups groups) {
    const char *label = column_label(report->arena, output);
    Panel *panel = chart_panel(report->chart, "Distribution", label, data->of_runs ? "% of runs" : "% of rows");
    panel_histogram(panel, groups, output->values, data->rows, 0);
}

// `scenarios` is NULL where no input is chosen.
static void add_chart(Report *report, const Simdec *simdec, const ReportTable *scenarios) {
    const SimdecData *data = simdec->data;
    const SimdecColumn *output = &data->output;
    Chart *chart = chart_new(report->arena);
    report->chart = chart;

    ChartGroups groups = report_one_group(report->arena, chart_style(0, NULL));
    if (scenarios) groups = add_legend(report, simdec, scenarios);
    add_distribution(report, data, output, groups);

    if (scenarios) {
        Panel *boxes = chart_panel(chart, "By scenario", column_label(report->arena, output), NULL);
        panel_boxes(boxes, numbered(report->arena, groups), output->values, data->rows);
    } else {
        chart_note(chart, "No input stands above the noise, so there are no scenarios.");
    }

    const SimdecColumn *second = &data->second_output;
    if (!second->name) return;

    Panel *scatter =
        chart_panel(chart, "Both outputs", column_label(report->arena, output), column_label(report->arena, second));
    panel_points(scatter, groups, output->values, second->values, data->rows);
    add_distribution(report, data, second, groups);
}

Report simdec_report(Arena *arena, const Simdec *simdec, WriterFormat format) {
    const SimdecData *data = simdec->data;
    Report report = {
        .arena = arena,
        .title = arena_printf(arena, "What drives %s, from %zu %s", data->output.name, data->rows, rows_word(data)),
        .heading = data->heading,
        .json = simdec_json(arena, simdec),
    };

    VEC_EACH (caveat, &data->caveats) report_caveat(&report, "%s", *caveat);
    if (data->rows < AMPLE_SIMDEC_ROWS)
        report_caveat(&report, "These are few %s; the indices settle from about %d.", rows_word(data),
                      AMPLE_SIMDEC_ROWS);
    note_correlations(&report, simdec);

    const IndexHeaders *headers = format >= WRITER_SVG ? &PLAIN_WORDS : &FIELD_NAMES;
    add_indices(&report, simdec, headers, format >= WRITER_TERMINAL);
    add_pairs(&report, simdec, headers);
    const ReportTable *scenarios = simdec->chosen_count ? add_scenarios(&report, simdec, headers) : NULL;

    report_remark(&report, "An input with no effect would have a combined index of about %s.",
                  label_number(arena, simdec->noise, NOISE_DIGITS));
    if (!scenarios) report_remark(&report, "No input stands above that noise, so none is chosen.");

    if (format >= WRITER_SVG) add_chart(&report, simdec, scenarios);
    return report;
}
