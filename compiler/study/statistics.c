// Summaries and bands as reports. A chart has a panel for each of the first few measures, shared by compared DEFINEs.
#include <string.h>

#include "compiler/query/variants.h"
#include "compiler/study/sample.h"
#include "runtime/base/label.h"

enum {
    BRIEF_TIMES = 10,
    BRIEF_MEASURES = 100,
    MOST_CURVES = 24,
    CURVE_LABEL_DIGITS = 4,
};

typedef struct {
    const char *header;
    Quantile quantile;
} QuantileColumn;

typedef struct {
    const QuantileColumn *items;
    size_t count;
} QuantileColumns;

static const QuantileColumn summary_items[] = {
    {"min", Q_MIN}, {"p05", Q_05}, {"p50", Q_50}, {"p95", Q_95}, {"max", Q_MAX},
};
static const QuantileColumn band_items[] = {
    {"min", Q_MIN}, {"p025", Q_025}, {"p10", Q_10},   {"p25", Q_25},  {"p50", Q_50},
    {"p75", Q_75},  {"p90", Q_90},   {"p975", Q_975}, {"max", Q_MAX},
};
static const QuantileColumn one_band_items[] = {{"p10", Q_10}, {"p50", Q_50}, {"p90", Q_90}};

static const QuantileColumns summary_columns = {summary_items, COUNT_OF(summary_items)};
static const QuantileColumns band_columns = {band_items, COUNT_OF(band_items)};
static const QuantileColumns one_band_columns = {one_band_items, COUNT_OF(one_band_items)};

typedef struct {
    Report *report;
    const Studies *studies;
    const ObservedSeriesList *observed; // or NULL
    Map panels;                         // a measure's name to its panel
} StudyFigure;

static bool are_compared(const Studies *studies) {
    return studies->count > 1;
}

static bool are_differences(const Studies *studies) {
    return studies->items[0]->baseline != NULL;
}

bool sample_names_defines(const Studies *studies) {
    return are_compared(studies) || are_differences(studies);
}

// A study's series need a label only where DEFINEs are compared. A baseline keeps its colour to itself, so that each
// DEFINE has the same in every report.
static ChartStyle style_of(const Studies *studies, size_t index) {
    size_t colour = are_differences(studies) ? index + 1 : index;
    return chart_style(colour, are_compared(studies) ? study_name(studies->items[index]) : NULL);
}

static size_t charted_measures(const Study *study) {
    return study->measures.count < MOST_PANELS ? study->measures.count : MOST_PANELS;
}

// Gives the report its chart. `note` may be NULL.
static StudyFigure open_figure(const Studies *studies, Report *report, const char *note) {
    report->chart = chart_new(report->arena);

    Text notes = {.arena = report->arena};
    if (note) text_add(&notes, note);

    size_t measures = studies->items[0]->measures.count;
    if (measures > MOST_PANELS) {
        if (note) text_add_char(&notes, ' ');
        text_addf(&notes, "Only the first %d of %zu variables are shown.", MOST_PANELS, measures);
    }
    if (notes.count) chart_note(report->chart, text_string(&notes));
    return (StudyFigure){.report = report, .studies = studies};
}

// The panel of the measure's name, which is added if it is new.
static Panel *panel_for(StudyFigure *figure, const Study *study, size_t measure, const char *x_label) {
    const char *name = study->measures.items[measure].name;
    void **panel = map_slot(study->arena, &figure->panels, name, strlen(name));
    if (!*panel) *panel = chart_panel(figure->report->chart, study_measure_label(study, measure), x_label, NULL);
    return *panel;
}

const OutputStats *sample_digest(Study *study, size_t most_values) {
    size_t measures = study->ensemble.output_count;
    double runs = (double)study->plan.runs;
    double rows = (double)study->steps.count * (double)measures;
    if (rows > MAX_STATS_ROWS || rows * runs > MAX_STATS_VALUES || runs > MAX_HELD_VALUES) {
        Diagnostic *error = diag_error(study->model->diagnostics, (Span){0},
                                       "%zu variables at %zu times in %zu runs are too many to summarise", measures,
                                       study->steps.count, study->plan.runs);
        error->hint = arena_printf(
            study->arena, "the limits are %g rows, %g runs and %g values; use --select, a longer --save or fewer runs",
            MAX_STATS_ROWS, MAX_HELD_VALUES, MAX_STATS_VALUES);
        return NULL;
    }

    const OutputStats *stats = ensemble_stats(study->arena, &study->ensemble, most_values, &study->failures);
    study_close(study);
    return stats;
}

// `leading` are the headers before the quantiles', and end with NULL.
static ReportTable *open_table(const Studies *studies, Report *report, const char *const *leading,
                               QuantileColumns quantiles) {
    ReportTable *table = report_table(report, NULL, NULL);
    if (sample_names_defines(studies)) VEC_PUSH(report->arena, &table->headers, "define");
    for (size_t i = 0; leading[i]; i++) VEC_PUSH(report->arena, &table->headers, leading[i]);
    VEC_EACH (column, &quantiles) VEC_PUSH(report->arena, &table->headers, column->header);

    static const char *const dispensable[] = {"min", "p25", "p75", "max"};
    for (size_t i = 0; i < COUNT_OF(dispensable); i++) VEC_PUSH(report->arena, &table->dispensable, dispensable[i]);
    return table;
}

static void add_quantiles(ReportTable *table, const OutputStats *stats, QuantileColumns quantiles) {
    VEC_EACH (column, &quantiles) report_number(table, stats->quantiles[column->quantile]);
}

static void add_name(const Report *report, ReportTable *table, const Study *study, size_t measure) {
    report_name(table, study->measures.items[measure].name,
                report->on_page ? study_measure_unit(study, measure) : NULL);
}

// An instance may be missing from a run that builds its own model, or have been removed.
static void note_missing_values(Report *report, const Study *study, const OutputStats *stats) {
    size_t measures = study->ensemble.output_count;
    if (!measures) return;

    size_t sparsest = 0;
    for (size_t cell = 1; cell < study->steps.count * measures; cell++)
        if (stats[cell].count < stats[sparsest].count) sparsest = cell;

    size_t sound = study->plan.runs - study->failures.count;
    if (stats[sparsest].count >= sound) return;
    report_caveat(report, "A run in which an instance is missing is left out of its figures: up to %zu runs, for %s.",
                  sound - stats[sparsest].count, study->measures.items[sparsest % measures].name);
}

void sample_add_caveats(Report *report, const Study *study, const OutputStats *stats) {
    study_list_caveats(study, &report->caveats);
    note_missing_values(report, study, stats);
    if (study->steps.items[0] == STEP_END) return;

    const char *name = study_name(study);
    if (study->model->until) report_caveat(report, "A run of %s that UNTIL has ended keeps its last values.", name);
    if (study_spec_may_vary(study, SPEC_STOP))
        report_caveat(report, "A run of %s that has reached its own STOP keeps its last values.", name);
    if (study->saves_differ)
        report_caveat(report, "The runs of %s differ in their saved times; these are those of a single run.", name);
}

// Gives a histogram the axis of all the DEFINEs' values with its label, so that they can be compared by eye.
static void share_axis(Panel *panel, const char *label, const Studies *studies, const Batch *batches) {
    for (size_t i = 0; i < studies->count; i++) {
        for (size_t k = 0; k < batches[i].outputs; k++) {
            if (strcmp(study_measure_label(studies->items[i], k), label) != 0) continue;
            panel_include(panel, batch_output(&batches[i], 0, k), batches[i].runs);
        }
    }
}

// A histogram needs the values themselves, so the runs are made again for the few measures that are shown.
static bool add_histograms(const Studies *studies, Report *report) {
    open_figure(studies, report, NULL);
    Batch *batches = NEW_ARRAY(report->arena, Batch, studies->count);
    for (size_t i = 0; i < studies->count; i++)
        if (!sample_hold(studies->items[i], charted_measures(studies->items[i]), &batches[i])) return false;

    for (size_t i = 0; i < studies->count; i++) {
        ChartGroups groups = report_one_group(report->arena, style_of(studies, i));
        for (size_t k = 0; k < batches[i].outputs; k++) {
            const char *label = study_measure_label(studies->items[i], k);
            Panel *panel = chart_panel(report->chart, label, NULL, "% of runs");
            share_axis(panel, label, studies, batches);
            panel_histogram(panel, groups, batch_output(&batches[i], 0, k), batches[i].runs, 0);
        }
    }
    return true;
}

bool sample_summary(const Studies *studies, Report *report, bool charted) {
    ReportTable *table = open_table(studies, report, (const char *[]){"name", "mean", "sd", NULL}, summary_columns);
    if (are_differences(studies)) {
        VEC_PUSH(report->arena, &table->headers, "lower");
        VEC_PUSH(report->arena, &table->headers, "higher");
        report_remark(report, "Lower and higher are the shares of the runs in which the value is so, against %s.",
                      study_name(studies->items[0]->baseline));
    }

    VEC_EACH (item, studies) {
        Study *study = *item;
        const OutputStats *stats = sample_digest(study, STATS_BUFFER_VALUES);
        if (!stats) return false;

        sample_add_caveats(report, study, stats);
        for (size_t k = 0; k < study->measures.count; k++) {
            if (sample_names_defines(studies)) report_text(table, study_name(study));
            add_name(report, table, study, k);
            report_number(table, stats[k].mean);
            report_number(table, stats[k].sd);
            add_quantiles(table, &stats[k], summary_columns);
            if (!study->baseline) continue;

            report_number(table, (double)stats[k].below / (double)stats[k].count);
            report_number(table, (double)stats[k].above / (double)stats[k].count);
        }
    }
    return !charted || add_histograms(studies, report);
}

void sample_draw_fan(const Study *study, const OutputStats *stats, size_t measure, Panel *panel, ChartStyle style) {
    // Whole fans would hide each other, so compared DEFINEs have one band each.
    QuantileColumns quantiles = style.label ? one_band_columns : band_columns;
    size_t times = study->steps.count;
    size_t measures = study->ensemble.output_count;

    const double **series = NEW_ARRAY(study->arena, const double *, quantiles.count);
    for (size_t level = 0; level < quantiles.count; level++) {
        Quantile quantile = quantiles.items[level].quantile;
        double *values = NEW_ARRAY(study->arena, double, times);
        for (size_t i = 0; i < times; i++) values[i] = stats[i * measures + measure].quantiles[quantile];
        series[level] = values;
    }
    panel_fan(panel, style, study_times(study), series, quantiles.count, times);
}

static bool share_calendar(const Studies *studies) {
    VEC_EACH (study, studies)
        if (!calendars_agree(&(*study)->model->calendar, &studies->items[0]->model->calendar)) return false;
    return true;
}

static bool have_dates(const Studies *studies) {
    VEC_EACH (study, studies)
        if (calendar_is_set(&(*study)->model->calendar)) return true;
    return false;
}

static void add_fans(StudyFigure *figure, size_t index, const OutputStats *stats) {
    const Study *study = figure->studies->items[index];
    for (size_t k = 0; k < charted_measures(study); k++) {
        Panel *panel = panel_for(figure, study, k, study_time_label(study));
        if (share_calendar(figure->studies)) panel_dates(panel, &study->model->calendar);
        sample_draw_fan(study, stats, k, panel, style_of(figure->studies, index));

        // They come last, so that no band hides them.
        if (figure->observed && index + 1 == figure->studies->count)
            panel_observations(study->arena, panel, figure->observed, study->measures.items[k].name, NULL);
    }
}

// A brief table has evenly spaced times, and the last.
static void add_band_rows(const Report *report, ReportTable *table, const Study *study, const OutputStats *stats,
                          const Studies *studies, bool brief) {
    bool compared = sample_names_defines(studies);
    bool dated = have_dates(studies);
    size_t times = study->steps.count;
    size_t measures = study->ensemble.output_count;
    size_t every = 1;
    if (brief && times > 1) every = (times - 1 + BRIEF_TIMES - 1) / BRIEF_TIMES;

    for (size_t i = 0; i < times; i++) {
        if (i % every != 0 && i + 1 < times) continue;

        double time = study_time(study, study->steps.items[i]);
        for (size_t k = 0; k < measures; k++) {
            const OutputStats *cell = &stats[i * measures + k];
            if (compared) report_text(table, study_name(study));
            report_time(table, time);
            if (dated) report_date(table, &study->model->calendar, time);
            add_name(report, table, study, k);
            report_number(table, cell->mean);
            add_quantiles(table, cell, band_columns);
        }
    }
}

// Leaves the later measures out of the runs, and says so.
static void keep_first_measures(Study *study, Report *report) {
    Ensemble *ensemble = &study->ensemble;
    if (ensemble->output_count <= BRIEF_MEASURES) return;

    report_remark(report, "The table has the first %d of the %zu variables of %s; use --select, or a .csv file.",
                  BRIEF_MEASURES, ensemble->output_count, study_name(study));
    ensemble->output_count = BRIEF_MEASURES;
}

static const char *band_key(const Studies *studies) {
    if (are_compared(studies)) return "Each line is a median, and its band holds 80% of the runs.";
    return "The line is the median; the bands hold 50, 80, 95 and 100% of the runs.";
}

bool sample_bands(const Studies *studies, const ObservedSeriesList *observed, Report *report, bool charted,
                  bool brief) {
    static const char *const plain[] = {"time", "name", "mean", NULL};
    static const char *const dated[] = {"time", "date", "name", "mean", NULL};
    ReportTable *table = open_table(studies, report, have_dates(studies) ? dated : plain, band_columns);
    StudyFigure figure = {0};
    if (charted) figure = open_figure(studies, report, band_key(studies));
    figure.observed = observed;

    for (size_t i = 0; i < studies->count; i++) {
        Study *study = studies->items[i];
        if (brief) keep_first_measures(study, report);

        const OutputStats *stats = sample_digest(study, STATS_BUFFER_VALUES);
        if (!stats) return false;

        add_band_rows(report, table, study, stats, studies, brief);
        if (charted) add_fans(&figure, i, stats);
        sample_add_caveats(report, study, stats);
    }

    if (brief && studies->items[0]->steps.count > BRIEF_TIMES + 1)
        report_remark(report, "Some of the times are shown; a .csv file has them all.");
    return true;
}

static bool has_first_input(const Study *study) {
    return !variant_passes_over(&study->options, study->sweep->paths.items[0]);
}

// The input along a sweep's horizontal axis. A DEFINE that lacks it has level curves.
static PlanInput first_input(const Study *study) {
    if (has_first_input(study)) return study->plan.inputs.items[0];

    const Bins *levels = &study->sweep->levels.items[0];
    return (PlanInput){
        .name = study->sweep->paths.items[0],
        .values = levels->items,
        .count = levels->count,
        .period = study->plan.runs / levels->count,
    };
}

static const char *first_input_label(const Study *study) {
    return has_first_input(study) ? study_input_label(study, 0) : first_input(study).name;
}

// The first input changes slowest, so a curve's runs lie a period apart.
static const double *curve_of(Arena *arena, const PlanInput *first, const double *line, size_t curve) {
    double *values = NEW_ARRAY(arena, double, first->count);
    for (size_t i = 0; i < first->count; i++) values[i] = line[i * first->period + curve];
    return values;
}

// The DEFINE and the later inputs' values, as far as they tell curves apart; or NULL.
static const char *curve_label(const Study *study, const Batch *batch, size_t curve, bool compared) {
    Text label = {.arena = study->arena};
    if (compared) text_add(&label, study_name(study));

    const PlanInput *inputs = study->plan.inputs.items;
    for (size_t i = has_first_input(study) ? 1 : 0; i < batch->inputs; i++) {
        // The inputs that one option made share their levels.
        if (i > 0 && inputs[i].values == inputs[i - 1].values) continue;

        const char *value = label_number(study->arena, batch_input(batch, i)[curve], CURVE_LABEL_DIGITS);
        if (label.count) text_add(&label, ", ");
        text_addf(&label, "%s %s", inputs[i].name, value);
    }
    return label.count ? text_string(&label) : NULL;
}

bool sample_curves(const Studies *studies, Report *report) {
    size_t curves = first_input(studies->items[0]).period;
    size_t every = (curves + MOST_CURVES - 1) / MOST_CURVES;
    const char *note = NULL;
    if (every > 1) note = arena_printf(report->arena, "Of the %zu curves, one in %zu is shown.", curves, every);
    StudyFigure figure = open_figure(studies, report, note);

    size_t drawn = 0;
    VEC_EACH (item, studies) {
        Study *study = *item;
        Batch batch;
        if (!sample_hold(study, charted_measures(study), &batch)) return false;

        PlanInput first = first_input(study);
        const char *axis = first_input_label(study);
        for (size_t curve = 0; curve < curves; curve += every) {
            ChartStyle style = chart_style(drawn, curve_label(study, &batch, curve, are_compared(studies)));
            drawn++;
            for (size_t k = 0; k < batch.outputs; k++) {
                const double *values = curve_of(study->arena, &first, batch_output(&batch, 0, k), curve);
                panel_line(panel_for(&figure, study, k, axis), style, first.values, values, first.count);
            }
        }
    }
    return true;
}
