// The chart of a fit: each series inside its bands; and of a posterior, each input's prior and posterior, and the pairs
// that trade off.
#include "compiler/study/calibration.h"
#include "runtime/base/label.h"
#include "runtime/base/order.h"

enum {
    MOST_CURVE_VALUES = 2000000,
    USUAL_MOST_SERIES = 24,
    MOST_SERIES = 60, // where there are so many variables
    BAND_TIMES = 200,
    DENSITY_BINS = 32,
    PRIOR_POINTS = 129,
    MOST_PAIR_PANELS = 3,
};

// A density is drawn without this share at each end, and with this share of its width to spare.
#define DENSITY_TAIL 0.001
#define DENSITY_MARGIN 0.25

// ---- Series

// The curve has one saved step in so many: every one, unless they are too many to hold for all the series.
static uint64_t curve_thinning(const Study *study) {
    uint64_t last = study->steps.items[study->steps.count - 1];
    uint64_t saved_steps = last / study->model->clock.save_every;
    return saved_steps * study->measures.count / MOST_CURVE_VALUES + 1;
}

// The observations' steps, and those at this interval between them. Past the last the run is not known to be sound.
static Steps curve_steps(const Study *study, uint64_t interval) {
    Steps steps = {0};
    uint64_t next = 0;
    VEC_EACH (observed, &study->steps) {
        for (; next <= *observed; next += interval)
            if (next < *observed) VEC_PUSH(study->arena, &steps, next);
        VEC_PUSH(study->arena, &steps, *observed);
    }
    return steps;
}

// Evenly spaced steps, as far as the last observation's.
static Steps band_steps(const Study *study) {
    uint64_t last = study->steps.items[study->steps.count - 1];
    uint64_t interval = last / BAND_TIMES + 1;

    Steps steps = {0};
    for (uint64_t step = 0; step < last; step += interval) VEC_PUSH(study->arena, &steps, step);
    VEC_PUSH(study->arena, &steps, last);
    return steps;
}

static void add_bands(Panel *panel, const PredictionBands *bands, size_t series) {
    size_t first = series * bands->count;
    ChartStyle outer = chart_style(0, "90% of data");
    outer.colour = chart_shade(outer.colour, 0.5);
    panel_band(panel, outer, bands->times, bands->observed_low + first, bands->observed_high + first, bands->count);
    panel_band(panel, chart_style(0, "90% of fits"), bands->times, bands->low + first, bands->high + first,
               bands->count);
}

// Chooses the series to chart, in their order: the first of each variable, then the second of each, while there is
// room.
static Ids charted_series(const Calibration *calibration) {
    const Study *study = calibration->optimisation.study;
    size_t count = calibration->observations.series.count;

    // A series' turn is how many of its variable's come before it.
    size_t *of_variable = NEW_ARRAY(study->arena, size_t, study->model->variables.count);
    size_t *turns = NEW_ARRAY(study->arena, size_t, count);
    size_t *in_turn = NEW_ARRAY(study->arena, size_t, count + 1);
    for (size_t k = 0; k < count; k++) {
        turns[k] = of_variable[study->measures.items[k].variable->id]++;
        in_turn[turns[k]]++;
    }

    // Cut each turn down to the room that the earlier ones leave.
    size_t room = in_turn[0] > USUAL_MOST_SERIES ? in_turn[0] : USUAL_MOST_SERIES;
    if (room > MOST_SERIES) room = MOST_SERIES;
    for (size_t turn = 0; turn < count; turn++) {
        if (in_turn[turn] > room) in_turn[turn] = room;
        room -= in_turn[turn];
    }

    Ids charted = {0};
    for (uint32_t k = 0; k < count; k++) {
        if (!in_turn[turns[k]]) continue;

        in_turn[turns[k]]--;
        VEC_PUSH(study->arena, &charted, k);
    }
    return charted;
}

// Adds a panel for each charted series. `results` is NULL if the best fit failed between the observations.
static void add_series_panels(const Calibration *calibration, const Ids *charted, const double *results,
                              const PredictionBands *bands, Chart *chart) {
    const Study *study = calibration->optimisation.study;
    size_t points = results ? study->steps.count : 0;
    size_t measures = study->measures.count;
    const double *times = study_times(study);
    ChartGroups dots = report_one_group(study->arena, chart_style(1, "data"));

    for (size_t place = 0; place < charted->count; place++) {
        size_t k = charted->items[place];
        double *values = NEW_ARRAY(study->arena, double, points);
        for (size_t i = 0; i < points; i++) values[i] = results[i * measures + k];

        const Observed *series = &calibration->observations.series.items[k];
        const char *title = label_with_unit(study->arena, series->name, study_measure_unit(study, k));
        Panel *panel = chart_panel(chart, title, study_time_label(study), NULL);
        panel_dates(panel, &study->model->calendar);
        if (bands->count) add_bands(panel, bands, place);
        panel_line(panel, chart_style(0, "fit"), times, values, points);
        panel_points(panel, dots, series->times, series->values, series->count);
    }
}

// The chart is drawn even after the search was stopped, so its runs are not watched.
static void restart(Study *study, Steps steps, const ExecutionContext *execution) {
    ExecutionContext alone = execution_alone(execution);
    study_start(study, steps, &alone);
    study->ensemble.watch = (ProgressCallback){0};
}

static void add_series(Calibration *calibration, const ExecutionContext *execution, Chart *chart) {
    Optimisation *optimisation = &calibration->optimisation;
    Study *study = optimisation->study;
    Arena *arena = study->arena;
    size_t count = calibration->observations.series.count;
    size_t thinning = curve_thinning(study);
    Steps steps = curve_steps(study, thinning * study->model->clock.save_every);

    Ids charted = charted_series(calibration);
    PredictionBands bands = {0};
    if (calibration->draws.count) {
        restart(study, band_steps(study), execution);
        bands = prediction_bands(calibration, &charted);
    }

    restart(study, steps, execution);
    add_series_panels(calibration, &charted, optimisation_results(optimisation, optimisation->result.values), &bands,
                      chart);

    if (thinning > 1)
        chart_note(chart,
                   arena_printf(arena, "Between observations, the fit is drawn at one saved time in %zu.", thinning));
    if (count > charted.count)
        chart_note(chart, arena_printf(arena, "Of the %zu series, %zu are shown, taken from each variable in turn.",
                                       count, charted.count));
}

// ---- Inputs

static double *column_of(const Calibration *calibration, InputDraws draws, size_t input) {
    const Optimisation *optimisation = &calibration->optimisation;
    double *column = NEW_ARRAY(optimisation->study->arena, double, draws.count);
    for (size_t i = 0; i < draws.count; i++) column[i] = draws.values[i * optimisation->search.inputs + input];
    return column;
}

static void add_prior(Arena *arena, Panel *panel, const Prior *prior, double from, double to) {
    // The width of the middle hundredth gives the density there, and the cost gives its shape.
    double middle_density = 0.01 / (prior_quantile(prior, 0.505) - prior_quantile(prior, 0.495));
    double middle_cost = prior_cost(prior, prior_quantile(prior, 0.5));

    double *x = NEW_ARRAY(arena, double, PRIOR_POINTS);
    double *y = NEW_ARRAY(arena, double, PRIOR_POINTS);
    for (size_t i = 0; i < PRIOR_POINTS; i++) {
        x[i] = from + (to - from) * ((double)i + 0.5) / PRIOR_POINTS;
        y[i] = middle_density * exp(middle_cost - prior_cost(prior, x[i]));
    }
    panel_line(panel, chart_style(1, "prior"), x, y, PRIOR_POINTS);
}

// A frequency polygon between two values, with the area of a density.
static void add_density(Arena *arena, Panel *panel, const double *values, size_t count, double from, double to) {
    double width = (to - from) / DENSITY_BINS;
    double *x = NEW_ARRAY(arena, double, DENSITY_BINS);
    for (size_t bin = 0; bin < DENSITY_BINS; bin++) x[bin] = from + width * ((double)bin + 0.5);

    double *y = NEW_ARRAY(arena, double, DENSITY_BINS);
    for (size_t i = 0; i < count; i++) {
        double place = (values[i] - from) / width;
        if (place >= 0 && place < DENSITY_BINS) y[(size_t)place] += 1 / ((double)count * width);
    }

    panel_band(panel, chart_style(0, "posterior"), x, NEW_ARRAY(arena, double, DENSITY_BINS), y, DENSITY_BINS);
    panel_line(panel, chart_style(0, NULL), x, y, DENSITY_BINS);
}

static void add_input(const Calibration *calibration, size_t input, Chart *chart) {
    const Study *study = calibration->optimisation.study;
    const Prior *prior = &calibration->optimisation.search.priors[input];
    InputDraws draws = calibration->posterior->draws;

    double ends[2];
    order_quantiles(column_of(calibration, draws, input), NEW_ARRAY(study->arena, double, draws.count), draws.count,
                    (double[]){DENSITY_TAIL, 1 - DENSITY_TAIL}, 2, ends);
    double margin = DENSITY_MARGIN * (ends[1] - ends[0]);

    Panel *panel = chart_panel(chart, study_input_label(study, input), NULL, "density");
    add_density(study->arena, panel, column_of(calibration, draws, input), draws.count, ends[0], ends[1]);
    add_prior(study->arena, panel, prior, fmax(ends[0] - margin, prior->low), fmin(ends[1] + margin, prior->high));
}

static void add_pair(const Calibration *calibration, const InputPair *pair, Chart *chart) {
    const Study *study = calibration->optimisation.study;
    InputDraws draws = calibration->draws;
    const char *title = arena_printf(study->arena, "Correlation %.2f", pair->correlation);
    Panel *panel =
        chart_panel(chart, title, study_input_label(study, pair->first), study_input_label(study, pair->second));
    panel_points(panel, report_one_group(study->arena, chart_style(0, NULL)),
                 column_of(calibration, draws, pair->first), column_of(calibration, draws, pair->second), draws.count);
}

static void add_posterior(const Calibration *calibration, Chart *chart) {
    const SearchProblem *search = &calibration->optimisation.search;
    Arena *arena = calibration->optimisation.study->arena;
    for (size_t i = 0; i < search->inputs && i < MOST_PANELS; i++)
        if (!prior_is_fixed(&search->priors[i])) add_input(calibration, i, chart);
    if (search->inputs > MOST_PANELS)
        chart_note(chart,
                   arena_printf(arena, "Only the first %d of %zu inputs are shown.", MOST_PANELS, search->inputs));

    for (size_t i = 0; i < calibration->pairs.count && i < MOST_PAIR_PANELS; i++)
        add_pair(calibration, &calibration->pairs.items[i], chart);
}

void fit_chart(Calibration *calibration, const ExecutionContext *execution, Report *report) {
    report->chart = chart_new(calibration->optimisation.study->arena);
    add_series(calibration, execution, report->chart);
    if (calibration->posterior) add_posterior(calibration, report->chart);
}
