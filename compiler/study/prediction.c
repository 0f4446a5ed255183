// What a fit predicts: each of its draws is run, and observed with errors of the loss's kind.
#include "compiler/study/calibration.h"
#include "runtime/base/order.h"

// What keys the random numbers, with the draw and the series. An observation takes two sites.
enum { SITE_SPREAD = 11, SITE_OBSERVATION };

static DrawKey key_of(const Calibration *calibration, uint64_t site, size_t draw, size_t series) {
    return (DrawKey){calibration->optimisation.search.seed, site, draw, series};
}

// A draw has the same luck at all times, which keeps the bands smooth and does not change their width.
static double observe(const Calibration *calibration, size_t draw, size_t series, double simulated) {
    double spread = calibration->spreads[draw * calibration->likelihood.series.count + series];
    DrawKey key = key_of(calibration, SITE_OBSERVATION, draw, series);
    return likelihood_draw_observation(calibration->likelihood.loss, simulated, spread, key);
}

static void run_draws(Calibration *calibration, Scorer scorer) {
    Optimisation *optimisation = &calibration->optimisation;
    InputDraws draws = calibration->draws;
    double *unused = NEW_ARRAY(optimisation->study->arena, double, draws.count);
    optimisation_visit(optimisation, scorer, draws.values, draws.count, unused, NULL);
}

// ---- At the observations

typedef struct {
    Calibration *calibration;
    bool draws_spreads;      // the posterior has not given them
    uint32_t *below, *above; // for each observation, how many predictions lie on that side
    size_t runs;
} PredictionTally;

static double tally_draw(void *context, const ScoredCandidate *candidate) {
    PredictionTally *tally = context;
    Calibration *calibration = tally->calibration;
    const Likelihood *likelihood = &calibration->likelihood;
    size_t draw = candidate->index;
    calibration_terms(calibration, candidate);
    tally->runs++;

    for (size_t k = 0; k < likelihood->series.count; k++) {
        const LikelihoodSeries *fitted = &likelihood->series.items[k];
        if (tally->draws_spreads)
            calibration->spreads[draw * likelihood->series.count + k] =
                likelihood_draw_spread(likelihood, fitted, candidate->terms, key_of(calibration, SITE_SPREAD, draw, k));

        const Observed *series = &calibration->observations.series.items[k];
        double *simulated = candidate->terms + fitted->first;
        observed_simulate(series, candidate->results, calibration->optimisation.study->measures.count, simulated);
        for (size_t i = 0; i < series->count; i++) {
            double predicted = observe(calibration, draw, k, simulated[i]);
            tally->below[fitted->first + i] += predicted < series->values[i];
            tally->above[fitted->first + i] += predicted > series->values[i];
        }
    }
    return 0;
}

size_t prediction_check(Calibration *calibration) {
    Arena *arena = calibration->optimisation.study->arena;
    const Likelihood *likelihood = &calibration->likelihood;
    PredictionTally tally = {
        .calibration = calibration,
        .draws_spreads = !calibration->spreads,
        .below = NEW_ARRAY(arena, uint32_t, likelihood->count),
        .above = NEW_ARRAY(arena, uint32_t, likelihood->count),
    };
    if (tally.draws_spreads)
        calibration->spreads = NEW_ARRAY(arena, double, (calibration->draws.count * likelihood->series.count));
    run_draws(calibration, (Scorer){tally_draw, &tally});

    size_t inside = 0;
    double most = (1 - INTERVAL_TAIL) * (double)tally.runs;
    for (size_t i = 0; i < likelihood->count; i++)
        if (tally.below[i] <= most && tally.above[i] <= most) inside++;
    return inside;
}

// ---- Over time

// For each series and step in turn, room for a value of every draw.
typedef struct {
    const Calibration *calibration;
    const Ids *series;
    double *simulated, *observed;
    size_t runs; // that have not failed
} PredictionCurves;

static double keep_curves(void *context, const ScoredCandidate *candidate) {
    PredictionCurves *curves = context;
    const Calibration *calibration = curves->calibration;
    const Study *study = calibration->optimisation.study;

    for (size_t k = 0; k < curves->series->count; k++) {
        size_t series = curves->series->items[k];
        for (size_t step = 0; step < study->steps.count; step++) {
            size_t place = (k * study->steps.count + step) * calibration->draws.count + curves->runs;
            double simulated = candidate->results[step * study->measures.count + series];
            double observed = observe(calibration, candidate->index, series, simulated);
            curves->simulated[place] = simulated;
            curves->observed[place] = isfinite(observed) ? observed : simulated;
        }
    }
    curves->runs++;
    return 0;
}

// Overwrites the values.
static void find_ends(double *values, size_t count, double *low, double *high) {
    double spare[KEPT_DRAWS];
    double ends[2];
    order_quantiles(values, spare, count, (double[]){INTERVAL_TAIL, 1 - INTERVAL_TAIL}, 2, ends);
    *low = ends[0];
    *high = ends[1];
}

PredictionBands prediction_bands(Calibration *calibration, const Ids *series) {
    const Study *study = calibration->optimisation.study;
    size_t cells = series->count * study->steps.count;
    size_t draws = calibration->draws.count;
    assert(calibration->spreads && draws <= KEPT_DRAWS);
    PredictionCurves curves = {
        .calibration = calibration,
        .series = series,
        .simulated = NEW_ARRAY(study->arena, double, (cells * draws)),
        .observed = NEW_ARRAY(study->arena, double, (cells * draws)),
    };
    run_draws(calibration, (Scorer){keep_curves, &curves});
    if (!curves.runs) return (PredictionBands){0};

    PredictionBands bands = {
        .times = study_times(study),
        .count = study->steps.count,
        .low = NEW_ARRAY(study->arena, double, cells),
        .high = NEW_ARRAY(study->arena, double, cells),
        .observed_low = NEW_ARRAY(study->arena, double, cells),
        .observed_high = NEW_ARRAY(study->arena, double, cells),
    };
    for (size_t cell = 0; cell < cells; cell++) {
        find_ends(curves.simulated + cell * draws, curves.runs, &bands.low[cell], &bands.high[cell]);
        find_ends(curves.observed + cell * draws, curves.runs, &bands.observed_low[cell], &bands.observed_high[cell]);
    }
    return bands;
}
