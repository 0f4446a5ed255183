// A calibration under way: what its stages share.
#ifndef HECTOR_CALIBRATION_H
#define HECTOR_CALIBRATION_H

#include "compiler/study/observed.h"
#include "compiler/study/optimisation.h"

enum {
    KEPT_DRAWS = 1000, // in a saved fit, and for its bands
    MOST_PAIRS = 6,    // of inputs that trade off, in a report
};

typedef struct {
    double mean, sd, median;
    Convergence convergence; // NaN for an input that is fixed
} InputPosterior;

typedef struct {
    InputDraws draws; // about one for each effective draw
    InputPosterior *inputs;
    ChainResult chains;
} Posterior;

typedef struct {
    size_t first, second;
    double correlation;
} InputPair;

// The search's terms are the likelihood's, and then the inputs themselves where any prior is not flat.
typedef struct {
    Optimisation optimisation;
    Observations observations;
    Likelihood likelihood; // has a series for each of theirs

    double *simulated, *terms; // of the best fit
    Laplace laplace;
    Posterior *posterior; // or NULL

    // From the posterior if there is one, and otherwise from the curvature:
    InputInterval *intervals;
    InputDraws draws;
    double *spreads;      // NULL, or each series' for each of those draws
    VEC(InputPair) pairs; // the most strongly correlated first
} Calibration;

// calibrate.c. Writes the terms of a candidate's likelihood.
void calibration_terms(const Calibration *calibration, const ScoredCandidate *candidate);

// posterior.c
// Samples the posterior, which then gives the intervals and the draws. False after an error.
bool posterior_sample(Calibration *calibration, size_t effective, const ExecutionContext *execution);
// Fills in a report whose one table has a column of draws for each input.
void posterior_tabulate(const Calibration *calibration, Report *draws);

// prediction.c
// Bands over time, of the model's values and of their observations.
typedef struct {
    const double *times;
    size_t count;
    double *low, *high, *observed_low, *observed_high; // for each series in turn
} PredictionBands;

// Gives each draw its spreads, and returns how many observations lie inside their predictive intervals.
size_t prediction_check(Calibration *calibration);
// After that, finds the bands of the series with these numbers at the study's steps.
PredictionBands prediction_bands(Calibration *calibration, const Ids *series);

// fit_report.c
void fit_report(Calibration *calibration, Report *report);

// fit_chart.c. Comes after fit_report, and starts the study again with other steps.
void fit_chart(Calibration *calibration, const ExecutionContext *execution, Report *report);

#endif
