// What a calibration reports: the values with their intervals, how well each series is fitted, and whatever makes the
// intervals doubtful.
#include "compiler/query/describe.h"
#include "compiler/study/calibration.h"
#include "runtime/base/json.h"
#include "runtime/base/label.h"
#include "runtime/base/number.h"
#include "runtime/experiments/fit.h"
#include "runtime/experiments/matrix.h"
#include "runtime/experiments/moments.h"
#include "runtime/experiments/plain_words.h"

enum { LOSS_DIGITS = 6, MOST_NAMED = 8 };

// Inputs trade off from this correlation on.
#define STRONG_CORRELATION 0.8
// Errors follow each other from this correlation on, if it is also this many of its deviations above 0.
#define SERIAL_CORRELATION 0.4
#define SIGNIFICANT 3
// Counts are overdispersed from this ratio of their variance to their mean on, likewise.
#define OVERDISPERSION 1.5
// Errors below this share of their series' scale are rounding.
#define EXACT_FIT 1e-4

static const char *input_path(const Calibration *calibration, size_t input) {
    return calibration->optimisation.study->planned.items[input]->path;
}

// Adds a row to a table, and the same figures to the JSON's open object, whose keys are the table's headers.
static void add_figures(ReportTable *table, const char *name, const double *figures, Text *json) {
    report_text(table, name);
    for (size_t i = 1; i < table->headers.count; i++) {
        report_number(table, figures[i - 1]);
        json_write_number(json, table->headers.items[i], figures[i - 1]);
    }
}

// ---- Inputs

static void add_intervals(const Calibration *calibration, Report *report, Text *json) {
    Strings unsettled = {0};
    json_new_line(json, 0);
    json_open_object(json, "intervals");
    for (size_t i = 0; i < calibration->optimisation.search.inputs; i++) {
        const InputInterval *interval = &calibration->intervals[i];
        json_open_array(json, input_path(calibration, i));
        json_write_number(json, NULL, interval->low);
        json_write_number(json, NULL, interval->high);
        json_close_array(json);
        if (interval->unsettled) VEC_PUSH(report->arena, &unsettled, input_path(calibration, i));
    }
    json_close_object(json);
    json_write_strings(json, "unsettled", unsettled.items, unsettled.count);

    if (calibration->laplace.unknown) {
        report_caveat(report, "There are too few observations to tell how sure the fit is.");
    } else if (unsettled.count) {
        report_caveat(report, "The data do not settle %s; the bounds or priors do.",
                      label_list(report->arena, &unsettled, MOST_NAMED));
    }

    if (calibration->laplace.narrowed && !calibration->posterior)
        report_caveat(report,
                      "The curvature at the best fit does not hold further out, so the intervals are rough, and "
                      "forecasts may be too sure; --posterior finds them properly.");
}

static void add_posterior(const Calibration *calibration, Report *report, Text *json) {
    const Posterior *posterior = calibration->posterior;
    const ChainResult *chains = &posterior->chains;
    json_new_line(json, 0);
    json_write_number(json, "effective", floor(chains->worst.effective));
    json_write_number(json, "rhat", chains->worst.rhat);

    ReportTable *table = report_table(report, "Posterior", "input", "mean", "sd", "median", "effective", "rhat", NULL);
    table->digits = 5;
    json_open_object(json, "posterior");
    for (size_t i = 0; i < calibration->optimisation.search.inputs; i++) {
        const InputPosterior *input = &posterior->inputs[i];
        const double figures[] = {input->mean, input->sd, input->median, floor(input->convergence.effective),
                                  input->convergence.rhat};
        json_new_line(json, 0);
        json_open_object(json, input_path(calibration, i));
        add_figures(table, input_path(calibration, i), figures, json);
        json_close_object(json);
    }
    json_close_object(json);

    report_remark(
        report,
        "The %zu chains agree (%.3f, where 1 is full agreement). Their %s candidates are worth %.0f independent draws.",
        chains->chains, chains->worst.rhat, NUMBER_TEXT((double)chains->evaluations), floor(chains->worst.effective));
    if (chains->failures)
        report_caveat(report, "%s of the chains' candidates failed, and count as impossible.",
                      NUMBER_TEXT((double)chains->failures));
}

// A row for each input, of its draws less their mean, scaled to a length of 1; or of zeros, if they are all equal.
static double *standard_draws(const Calibration *calibration, Arena *arena) {
    size_t inputs = calibration->optimisation.search.inputs;
    size_t count = calibration->draws.count;
    double *rows = NEW_ARRAY(arena, double, (inputs * count));
    for (size_t input = 0; input < inputs; input++) {
        double *row = rows + input * count;
        for (size_t i = 0; i < count; i++) row[i] = calibration->draws.values[i * inputs + input];

        Moments moments = moments_of(row, count);
        double factor = moments.min < moments.max ? 1 / moments.sd / sqrt((double)count - 1) : 0;
        for (size_t i = 0; i < count; i++) row[i] = (row[i] - moments.mean) * factor;
    }
    return rows;
}

// Keeps the pair in its place, if it is among the strongest.
static void offer_pair(Calibration *calibration, InputPair pair) {
    VEC_PUSH(calibration->optimisation.study->arena, &calibration->pairs, pair);
    InputPair *pairs = calibration->pairs.items;
    for (size_t i = calibration->pairs.count - 1; i > 0 && fabs(pair.correlation) > fabs(pairs[i - 1].correlation);
         i--) {
        pairs[i] = pairs[i - 1];
        pairs[i - 1] = pair;
    }
    if (calibration->pairs.count > MOST_PAIRS) calibration->pairs.count = MOST_PAIRS;
}

static void find_pairs(Calibration *calibration) {
    size_t count = calibration->draws.count;
    if (count < 2) return;

    const double *rows = standard_draws(calibration, calibration->optimisation.study->arena);
    for (size_t second = 1; second < calibration->optimisation.search.inputs; second++) {
        for (size_t first = 0; first < second; first++) {
            double correlation = matrix_dot(rows + first * count, rows + second * count, count);
            if (fabs(correlation) >= STRONG_CORRELATION)
                offer_pair(calibration, (InputPair){first, second, correlation});
        }
    }
}

static void add_pairs(const Calibration *calibration, Report *report, Text *json) {
    ReportTable *table = NULL;
    if (calibration->pairs.count)
        table = report_table(report, "Inputs that trade off", "input", "with", "correlation", NULL);

    json_new_line(json, 0);
    json_open_array(json, "pairs");
    for (size_t i = 0; table && i < calibration->pairs.count; i++) {
        const InputPair *pair = &calibration->pairs.items[i];
        const char *paths[] = {input_path(calibration, pair->first), input_path(calibration, pair->second)};
        report_text(table, paths[0]);
        report_text(table, paths[1]);
        report_number(table, pair->correlation);

        json_open_object(json, NULL);
        json_write_strings(json, "inputs", paths, COUNT_OF(paths));
        json_write_number(json, "correlation", pair->correlation);
        json_close_object(json);
    }
    json_close_array(json);
}

// ---- Series

static void add_goodness(const Calibration *calibration, Report *report, Text *json) {
    const Likelihood *likelihood = &calibration->likelihood;
    ReportTable *table = report_table(report, "Goodness of fit", "series", "count", "r2", "rmse", "mae", "bias", NULL);
    bool has_spreads = !loss_is_pooled(likelihood->loss) && likelihood->loss != LOSS_POISSON;
    if (has_spreads) VEC_PUSH(report->arena, &table->headers, "spread");

    json_new_line(json, 0);
    json_open_array(json, "series");
    for (size_t k = 0; k < likelihood->series.count; k++) {
        const Observed *series = &calibration->observations.series.items[k];
        const LikelihoodSeries *fitted = &likelihood->series.items[k];
        GoodnessOfFit goodness = fit_goodness(series->values, calibration->simulated + fitted->first, series->count);
        double spread = likelihood_spread(likelihood, fitted, calibration->terms);
        const double figures[] = {(double)series->count, goodness.r2,   goodness.rmse,
                                  goodness.mae,          goodness.bias, spread};

        json_new_line(json, 0);
        json_open_object(json, NULL);
        json_write_string(json, "name", series->name);
        add_figures(table, series->name, figures, json);
        json_close_object(json);
    }
    json_close_array(json);
}

// Each observation's error over the deviation that the loss expects of it; 0 in a series that does not count.
static double *standard_errors(const Calibration *calibration, Arena *arena) {
    const Likelihood *likelihood = &calibration->likelihood;
    double *errors = NEW_ARRAY(arena, double, likelihood->count);
    double *curvatures = NEW_ARRAY(arena, double, likelihood->count);
    likelihood_weigh(likelihood, calibration->terms, errors, curvatures);

    VEC_EACH (series, &likelihood->series)
        for (size_t k = series->first; k < series->first + series->count && series->weight > 0; k++)
            errors[k] /= sqrt(curvatures[k] * series->weight);
    return errors;
}

static bool follow_each_other(const Calibration *calibration, const LikelihoodSeries *series, const double *errors) {
    double count = (double)series->count;
    double misfit =
        fit_squared_errors(series->targets, calibration->terms + series->first, series->count, series->scale);
    if (misfit < count * EXACT_FIT * EXACT_FIT) return false;

    const double *own = errors + series->first;
    double correlation = matrix_dot(own, own + 1, series->count - 1) / matrix_dot(own, own, series->count);
    return correlation > SERIAL_CORRELATION && correlation * sqrt(count) > SIGNIFICANT;
}

// The intervals take the errors to be independent, and of the loss's kind. This says where they plainly are not.
static void add_doubts(const Calibration *calibration, Report *report) {
    const Likelihood *likelihood = &calibration->likelihood;
    const double *errors = standard_errors(calibration, report->arena);
    bool own_spreads = likelihood->loss == LOSS_NORMAL || likelihood->loss == LOSS_LOGNORMAL;

    Strings serial = {0};
    Strings used_up = {0};
    for (size_t k = 0; k < likelihood->series.count; k++) {
        const LikelihoodSeries *series = &likelihood->series.items[k];
        const char *name = calibration->observations.series.items[k].name;
        if (follow_each_other(calibration, series, errors)) VEC_PUSH(report->arena, &serial, name);
        if (own_spreads && (double)series->count - calibration->laplace.leverages[k] < 0.5)
            VEC_PUSH(report->arena, &used_up, name);
    }

    if (serial.count)
        report_caveat(report,
                      "The errors of %s run in streaks, as when the model misses something or the data are "
                      "running totals, so the intervals are too narrow.",
                      label_list(report->arena, &serial, MOST_NAMED));
    if (used_up.count)
        report_caveat(report,
                      "The inputs can follow %s exactly, so its spread and the intervals are too small; --loss "
                      "squares has one spread for all series.",
                      label_list(report->arena, &used_up, MOST_NAMED));

    double freedom = calibration->laplace.freedom;
    if (likelihood->loss != LOSS_POISSON || freedom < 1) return;

    double dispersion = matrix_dot(errors, errors, likelihood->count) / freedom;
    if (dispersion > OVERDISPERSION && dispersion - 1 > SIGNIFICANT * sqrt(2 / freedom))
        report_caveat(report,
                      "The counts vary %s times as much as Poisson counts, so the intervals are too narrow; "
                      "--loss negbin allows for that.",
                      label_number(report->arena, dispersion, 3));
}

void fit_report(Calibration *calibration, Report *report) {
    Optimisation *optimisation = &calibration->optimisation;
    const Study *study = optimisation->study;
    double loss = likelihood_loss(&calibration->likelihood, calibration->terms);
    report->title = arena_printf(study->arena, "The best fit of %s has a loss of %s", study_name(study),
                                 label_number(study->arena, loss, LOSS_DIGITS));
    report->heading.subject = arena_printf(study->arena, "The best fit of %s", model_scenario_name(study->model));

    Text json = {.arena = study->arena};
    optimisation_report(optimisation, loss, calibration->intervals, report, &json);
    heading_add(study->arena, &report->heading, "Loss",
                arena_printf(study->arena, "%s (%s)", label_number(study->arena, loss, LOSS_DIGITS),
                             plain_words_for(LOSS_NAMES[calibration->likelihood.loss]).words));
    json_write_string(&json, "loss", LOSS_NAMES[calibration->likelihood.loss]);
    add_intervals(calibration, report, &json);
    if (calibration->posterior) add_posterior(calibration, report, &json);
    find_pairs(calibration);
    add_pairs(calibration, report, &json);
    add_goodness(calibration, report, &json);
    add_doubts(calibration, report);

    if (calibration->draws.count && (calibration->posterior || optimisation->options->charted))
        report_remark(report, "%zu of the %zu observations lie inside their 90%% predictive bands.",
                      prediction_check(calibration), calibration->likelihood.count);

    json_new_line(&json, 0);
    json_write_strings(&json, "notes", report->caveats.items, report->caveats.count);
    optimisation_end_report(optimisation, calibration->draws, report, &json);
}
