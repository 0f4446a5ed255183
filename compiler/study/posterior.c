// Joins the chains to a calibration. A chain's point has a coordinate for each input that is not fixed, and then one
// for each spread of counts. Other spreads are integrated out.
#include "compiler/study/calibration.h"
#include "runtime/base/label.h"
#include "runtime/base/number.h"
#include "runtime/base/order.h"
#include "runtime/engine/draw_math.h"
#include "runtime/experiments/moments.h"

// Chains also start in each valley of the search whose cost is within this of the best.
#define RIVAL_COST 12
// The spreads of counts start no lower than this, and within this of their best logarithms.
#define LEAST_FIRST_SPREAD 0.02
#define FIRST_SPREAD_RANGE 0.5

typedef struct {
    Calibration *calibration;
    Ids moved;             // the inputs that are not fixed
    size_t size;           // of a point
    Likelihood likelihood; // the calibration's, with spreads of its own
    Prior *transforms;     // for each input, a range whose free coordinate is the input's
    Prior spread_prior;
    const double *points; // those that are being evaluated
    VEC(double) values;   // the inputs of each
} PosteriorSampler;

static size_t spread_count(const PosteriorSampler *sampler) {
    return sampler->size - sampler->moved.count;
}

static void values_at(const PosteriorSampler *sampler, const double *point, double *values) {
    const SearchProblem *search = &sampler->calibration->optimisation.search;
    for (size_t i = 0; i < search->inputs; i++) values[i] = search->priors[i].low;
    for (size_t k = 0; k < sampler->moved.count; k++) {
        size_t input = sampler->moved.items[k];
        const Prior *prior = &search->priors[input];
        values[input] = draw_clamp(prior_from_free(&sampler->transforms[input], point[k]), prior->low, prior->high);
    }
}

static double spread_at(const PosteriorSampler *sampler, const double *point, size_t series) {
    return prior_from_free(&sampler->spread_prior, point[sampler->moved.count + series]);
}

// Minus the logarithm of the prior density of a transform's coordinate.
static double cost_of_coordinate(const Prior *prior, const Prior *transform, double coordinate) {
    double value = prior_from_free(transform, coordinate);
    if (value < prior->low || value > prior->high) return INFINITY;
    return prior_cost(prior, value) - prior_free_stretch(transform, coordinate);
}

static double cost_of_point(void *context, const ScoredCandidate *candidate) {
    PosteriorSampler *sampler = context;
    const Prior *priors = sampler->calibration->optimisation.search.priors;
    const double *point = sampler->points + candidate->index * sampler->size;

    double cost = 0;
    for (size_t k = 0; k < sampler->moved.count; k++) {
        size_t input = sampler->moved.items[k];
        cost += cost_of_coordinate(&priors[input], &sampler->transforms[input], point[k]);
    }
    for (size_t k = 0; k < spread_count(sampler); k++) {
        cost += cost_of_coordinate(&sampler->spread_prior, &sampler->spread_prior, point[sampler->moved.count + k]);
        likelihood_set_spread(&sampler->likelihood.series.items[k], spread_at(sampler, point, k));
    }

    calibration_terms(sampler->calibration, candidate);
    return cost + likelihood_cost(&sampler->likelihood, candidate->terms);
}

static bool evaluate_points(void *context, const double *points, size_t count, double *costs) {
    PosteriorSampler *sampler = context;
    Optimisation *optimisation = &sampler->calibration->optimisation;
    size_t inputs = optimisation->search.inputs;
    VEC_RESERVE(optimisation->study->arena, &sampler->values, count * inputs);
    for (size_t i = 0; i < count; i++)
        values_at(sampler, points + i * sampler->size, sampler->values.items + i * inputs);

    sampler->points = points;
    return optimisation_visit(optimisation, (Scorer){cost_of_point, sampler}, sampler->values.items, count, costs,
                              NULL);
}

// ---- Where the chains start

// The best fit, and then the ends of the search's descents that are nearly as probable.
static InputDraws find_rivals(Optimisation *optimisation) {
    Arena *arena = optimisation->study->arena;
    const SearchResult *result = &optimisation->result;
    size_t inputs = optimisation->search.inputs;
    size_t count = 1 + result->ends.count;
    InputDraws rivals = {.values = NEW_ARRAY(arena, double, (count * inputs))};
    for (size_t i = 0; i < count; i++)
        memcpy(rivals.values + i * inputs, i ? result->ends.items[i - 1] : result->values, inputs * sizeof(double));

    double *costs = NEW_ARRAY(arena, double, count);
    optimisation_score(optimisation, rivals.values, count, costs, NULL);
    rivals.count = 1;
    for (size_t i = 1; i < count; i++) {
        if (!(costs[i] - costs[0] <= RIVAL_COST)) continue;
        memmove(rivals.values + rivals.count * inputs, rivals.values + i * inputs, inputs * sizeof(double));
        rivals.count++;
    }
    return rivals;
}

// Each of the curvature's draws, moved from the best fit to one of its rivals.
static double *find_starts(const PosteriorSampler *sampler) {
    Calibration *calibration = sampler->calibration;
    Optimisation *optimisation = &calibration->optimisation;
    const SearchProblem *search = &optimisation->search;
    InputDraws rivals = find_rivals(optimisation);
    InputDraws draws = calibration->laplace.draws;
    double *starts = NEW_ARRAY(optimisation->study->arena, double, (draws.count * sampler->size));

    for (size_t i = 0; i < draws.count; i++) {
        const double *draw = draws.values + i * search->inputs;
        const double *rival = rivals.values + i % rivals.count * search->inputs;
        double *start = starts + i * sampler->size;
        for (size_t k = 0; k < sampler->moved.count; k++) {
            size_t input = sampler->moved.items[k];
            const Prior *prior = &search->priors[input];
            double moved = draw[input] + (rival[input] - optimisation->result.values[input]);
            bool inside = moved > prior->low && moved < prior->high;
            start[k] = prior_to_free(&sampler->transforms[input], inside ? moved : draw[input]);
        }

        for (size_t k = 0; k < spread_count(sampler); k++) {
            double spread = fmax(calibration->likelihood.series.items[k].spread, LEAST_FIRST_SPREAD);
            double range[] = {-FIRST_SPREAD_RANGE, FIRST_SPREAD_RANGE};
            double offset = draw_one(DIST_UNIFORM, range, (DrawKey){.seed = search->seed, .stream = i, .counter = k});
            start[sampler->moved.count + k] = prior_to_free(&sampler->spread_prior, spread) + offset;
        }
    }
    return starts;
}

// ---- What the chains give

static void summarise_input(const PosteriorSampler *sampler, size_t input, double *column, double *spare) {
    Calibration *calibration = sampler->calibration;
    InputDraws draws = calibration->posterior->draws;
    for (size_t i = 0; i < draws.count; i++)
        column[i] = draws.values[i * calibration->optimisation.search.inputs + input];

    Moments moments = moments_of(column, draws.count);
    double quantiles[3];
    order_quantiles(column, spare, draws.count, (double[]){INTERVAL_TAIL, 0.5, 1 - INTERVAL_TAIL}, 3, quantiles);
    calibration->posterior->inputs[input] = (InputPosterior){moments.mean, moments.sd, quantiles[1], {NAN, NAN}};
    calibration->intervals[input].low = quantiles[0];
    calibration->intervals[input].high = quantiles[2];
}

// Takes the inputs at `count` points, from as few generations as hold them, evenly spaced. So the first rows alone are
// a fair sample too. Unless `spreads` is NULL, it gets the points' spreads.
static InputDraws thin(const PosteriorSampler *sampler, const ChainResult *chains, size_t count, double *spreads) {
    const Optimisation *optimisation = &sampler->calibration->optimisation;
    size_t inputs = optimisation->search.inputs;
    size_t generations = (count - 1) / chains->chains + 1;
    assert(generations <= chains->length);

    InputDraws draws = {NEW_ARRAY(optimisation->study->arena, double, (count * inputs)), count};
    for (size_t i = 0; i < count; i++) {
        size_t generation = chains->length - 1 - i / chains->chains * chains->length / generations;
        const double *point = chains->draws + (generation * chains->chains + i % chains->chains) * sampler->size;
        values_at(sampler, point, draws.values + i * inputs);
        for (size_t k = 0; spreads && k < spread_count(sampler); k++)
            spreads[i * spread_count(sampler) + k] = spread_at(sampler, point, k);
    }
    return draws;
}

static void keep_posterior(const PosteriorSampler *sampler, const ChainResult *chains) {
    Calibration *calibration = sampler->calibration;
    Arena *arena = calibration->optimisation.study->arena;
    size_t inputs = calibration->optimisation.search.inputs;
    size_t count = (size_t)fmin(chains->worst.effective, (double)(chains->chains * chains->length));

    Posterior *posterior = NEW(arena, Posterior);
    *posterior = (Posterior){thin(sampler, chains, count, NULL), NEW_ARRAY(arena, InputPosterior, inputs), *chains};
    calibration->posterior = posterior;

    double *column = NEW_ARRAY(arena, double, count);
    double *spare = NEW_ARRAY(arena, double, count);
    for (size_t input = 0; input < inputs; input++) summarise_input(sampler, input, column, spare);
    for (size_t k = 0; k < sampler->moved.count; k++)
        posterior->inputs[sampler->moved.items[k]].convergence = chains->convergences[k];

    if (spread_count(sampler)) calibration->spreads = NEW_ARRAY(arena, double, (KEPT_DRAWS * spread_count(sampler)));
    calibration->draws = thin(sampler, chains, KEPT_DRAWS, calibration->spreads);
}

static const char *coordinate_name(const PosteriorSampler *sampler, size_t coordinate) {
    const Study *study = sampler->calibration->optimisation.study;
    if (coordinate < sampler->moved.count) return study->planned.items[sampler->moved.items[coordinate]]->path;

    const Observed *series = &sampler->calibration->observations.series.items[coordinate - sampler->moved.count];
    return arena_printf(study->arena, "the spread of %s", series->name);
}

static void report_disagreement(const PosteriorSampler *sampler, const ChainResult *chains, size_t effective) {
    const Optimisation *optimisation = &sampler->calibration->optimisation;
    Diagnostics *diagnostics = optimisation->study->model->diagnostics;
    if (chains->outcome == CHAINS_STOPPED) {
        diag_error(diagnostics, (Span){0}, "the chains were stopped before they agreed");
        return;
    }

    const char *tried = arena_printf(optimisation->study->arena, "%s", NUMBER_TEXT((double)chains->evaluations));
    if (!chains->convergences) {
        diag_error(diagnostics, (Span){0}, "the chains do not agree: %s candidates are too few to warm them up", tried)
            ->hint = "allow more with --evaluations";
        return;
    }

    size_t worst = 0;
    for (size_t k = 1; k < sampler->size; k++)
        if (chains->convergences[k].rhat > chains->convergences[worst].rhat) worst = k;
    diag_error(diagnostics, (Span){0},
               "the chains do not agree after %s candidates: their disagreement is %.3f for %s and must be at most %g, "
               "and there "
               "are %.0f effective draws of the %zu wanted",
               tried, chains->worst.rhat, coordinate_name(sampler, worst), AGREED_RHAT, floor(chains->worst.effective),
               effective)
        ->hint = "fix an input that the data do not settle, narrow the priors, or allow more with --evaluations";
}

// False after an error.
static bool can_sample(const PosteriorSampler *sampler, size_t effective) {
    const Calibration *calibration = sampler->calibration;
    Diagnostics *diagnostics = calibration->optimisation.study->model->diagnostics;
    if (!sampler->moved.count) {
        diag_error(diagnostics, (Span){0}, "there is no posterior to sample: every input is fixed");
    } else if (calibration->laplace.unknown) {
        diag_error(diagnostics, (Span){0},
                   "there are too few observations for a posterior: the inputs can fit them all");
    } else if (calibration->laplace.draws.count < 2) {
        diag_error(diagnostics, (Span){0}, "the chains cannot start: no values near the best fit the data");
    } else if (chains_room(sampler->size, effective) > MAX_CANDIDATE_VALUES) {
        diag_error(diagnostics, (Span){0},
                   "the chains would need more than the limit of %g values; ask for fewer draws", MAX_CANDIDATE_VALUES);
    } else {
        return true;
    }
    return false;
}

// An input's free coordinate stretches its bounds out to infinity, so no proposal is wasted beyond them. But that would
// fold a narrow valley which runs into a bound. So an input that is entangled with others keeps its bounds as walls,
// and its coordinate is its logarithm, in which products are straight, or else itself.
// `valleys_by_ratios` chooses for the inputs that the data do not settle.
static Prior transform_of(const Calibration *calibration, size_t input, bool valleys_by_ratios) {
    const Prior *prior = &calibration->optimisation.search.priors[input];
    const Laplace *laplace = &calibration->laplace;
    if (!laplace->entangled[input] || isinf(prior->high)) return *prior;

    bool by_ratios = laplace->intervals[input].unsettled ? valleys_by_ratios && prior->low >= 0 : prior->low > 0;
    return (Prior){.low = by_ratios ? 0 : -INFINITY, .high = INFINITY};
}

// Whether the choice makes a difference to any input.
static bool has_other_transforms(const Calibration *calibration) {
    for (size_t i = 0; i < calibration->optimisation.search.inputs; i++)
        if (transform_of(calibration, i, true).low != transform_of(calibration, i, false).low) return true;
    return false;
}

static void choose_transforms(PosteriorSampler *sampler, bool valleys_by_ratios) {
    for (size_t i = 0; i < sampler->calibration->optimisation.search.inputs; i++)
        sampler->transforms[i] = transform_of(sampler->calibration, i, valleys_by_ratios);
}

static PosteriorSampler new_sampler(Calibration *calibration) {
    Arena *arena = calibration->optimisation.study->arena;
    const SearchProblem *search = &calibration->optimisation.search;

    // The prior 1 / spread would put all its weight on Poisson counts, which have no spread.
    PosteriorSampler sampler = {
        .calibration = calibration,
        .likelihood = calibration->likelihood,
        .transforms = NEW_ARRAY(arena, Prior, search->inputs),
        .spread_prior = prior_of(DIST_EXPONENTIAL, (double[]){1}),
    };
    size_t series = sampler.likelihood.series.count;
    sampler.likelihood.series.items =
        arena_copy(arena, sampler.likelihood.series.items, series * sizeof(LikelihoodSeries));

    choose_transforms(&sampler, calibration->laplace.by_ratios);
    for (size_t i = 0; i < search->inputs; i++)
        if (!prior_is_fixed(&search->priors[i])) VEC_PUSH(arena, &sampler.moved, i);
    sampler.size = sampler.moved.count;
    if (sampler.likelihood.loss == LOSS_NEGBIN) sampler.size += series;
    return sampler;
}

// The curvature at the best fit only guesses which coordinates straighten a valley. If chains stick, the others are
// tried.
static ChainResult run_chains(PosteriorSampler *sampler, ChainProblem problem) {
    Calibration *calibration = sampler->calibration;
    Arena *arena = calibration->optimisation.study->arena;
    problem.may_give_up = has_other_transforms(calibration);
    ChainResult first = chains_sample(arena, &problem);
    if (first.outcome != CHAINS_STUCK) return first;
    if (problem.budget && problem.budget < 2 * first.evaluations) return first;

    choose_transforms(sampler, !calibration->laplace.by_ratios);
    problem.starts = find_starts(sampler);
    problem.may_give_up = false;
    if (problem.budget) problem.budget -= first.evaluations;

    ChainResult second = chains_sample(arena, &problem);
    second.evaluations += first.evaluations;
    second.failures += first.failures;
    return second;
}

bool posterior_sample(Calibration *calibration, size_t effective, const ExecutionContext *execution) {
    Optimisation *optimisation = &calibration->optimisation;
    PosteriorSampler sampler = new_sampler(calibration);
    if (!can_sample(&sampler, effective)) return false;

    ChainProblem problem = {
        .size = sampler.size,
        .starts = find_starts(&sampler),
        .start_count = calibration->laplace.draws.count,
        .effective = effective,
        .seed = optimisation->search.seed,
        .budget = optimisation->search.budget,
        .evaluate = evaluate_points,
        .context = &sampler,
    };

    Ensemble *ensemble = &optimisation->study->ensemble;
    ensemble->watch = execution->watch;
    ensemble->rank_group = execution->rank_group;
    ChainResult chains = run_chains(&sampler, problem);
    ensemble->watch = (ProgressCallback){0};
    ensemble->rank_group = (RankGroup){0};

    if (chains.outcome != CHAINS_AGREE) {
        report_disagreement(&sampler, &chains, effective);
        return false;
    }
    keep_posterior(&sampler, &chains);
    return true;
}

void posterior_tabulate(const Calibration *calibration, Report *draws) {
    const Study *study = calibration->optimisation.study;
    InputDraws kept = calibration->posterior->draws;
    draws->title = arena_printf(draws->arena, "The posterior of %s", study_name(study));

    ReportTable *table = report_table(draws, NULL, NULL);
    for (size_t i = 0; i < study->searched; i++) VEC_PUSH(draws->arena, &table->headers, study->planned.items[i]->path);
    VEC_RESERVE(draws->arena, &table->cells, kept.count * study->searched);
    for (size_t i = 0; i < kept.count * study->searched; i++) report_number(table, kept.values[i]);
}
