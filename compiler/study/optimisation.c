// Runs a search's candidates in a study, and says how the search went.
#include "compiler/study/optimisation.h"

#include <assert.h>

#include "runtime/base/json.h"
#include "runtime/base/label.h"
#include "runtime/base/number.h"

enum { BATCH_VALUES = 1 << 22 };

// A value this share of its range from a bound is at it.
#define AT_BOUND 1e-6

// Allocates the batch, or a new one if the study's steps have changed since the last. False after an error.
static bool make_room(Optimisation *optimisation) {
    Study *study = optimisation->study;
    if (optimisation->batch.table && optimisation->batch.steps == study->steps.count) return true;

    Batch batch = {.steps = study->steps.count, .outputs = study->measures.count};
    double values = (double)batch_lines(&batch) * (double)optimisation->repeats;
    if (values > MAX_CANDIDATE_VALUES) {
        diag_error(study->model->diagnostics, (Span){0},
                   "each candidate would need %g values, and the limit is %g; use fewer runs", values,
                   MAX_CANDIDATE_VALUES);
        return false;
    }

    optimisation->room = (size_t)fmin(fmax(BATCH_VALUES / values, 1), MOST_CANDIDATES);
    batch.runs = optimisation->room * optimisation->repeats;
    batch_allocate(study->arena, &batch);
    batch.end_times = NEW_ARRAY(study->arena, double, batch.runs);
    optimisation->batch = batch;
    optimisation->results = NEW_ARRAY(study->arena, double, batch_lines(&batch));
    optimisation->terms = NEW_ARRAY(study->arena, double, optimisation->search.terms);
    return true;
}

// Makes the runs of some candidates, each of which has a value for every input. False if it was stopped.
static bool simulate(Optimisation *optimisation, const double *candidates, size_t count) {
    assert(count <= optimisation->room);
    size_t inputs = optimisation->search.inputs;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < inputs; k++) optimisation->values[k * MOST_CANDIDATES + i] = candidates[i * inputs + k];

    // A small batch keeps its lines close together.
    Batch *batch = &optimisation->batch;
    batch->runs = count * optimisation->repeats;
    batch->stride = batch->runs;

    // What follows a search cannot stop half way. So for an owner, who then wants no result, it is given up whole.
    Study *study = optimisation->study;
    bool may_give_up = optimisation->searched && study->execution.owner.adopt;
    if (may_give_up) study->ensemble.watch = study->execution.watch;

    bool whole = ensemble_simulate(study->arena, &study->ensemble, batch);
    if (may_give_up && !whole) arena_exhausted(study->arena);
    batch->done_before += (double)batch->runs;

    // Every process takes the same decisions, and so needs all the results.
    const RankGroup *ranks = &study->ensemble.rank_group;
    if (whole && ranks->size > 1) ranks->broadcast(batch->table, batch_lines(batch) * batch->stride);
    return whole;
}

// Leaves the means of one of the batch's candidates in `results`. False if any of its runs failed.
static bool average(Optimisation *optimisation, size_t candidate) {
    const Batch *batch = &optimisation->batch;
    size_t repeats = optimisation->repeats;
    for (size_t cell = 0; cell < batch->steps * batch->outputs; cell++) {
        const double *values = batch_output(batch, 0, cell) + candidate * repeats;
        double sum = 0;
        for (size_t i = 0; i < repeats; i++) sum += values[i];

        double mean = sum / (double)repeats;
        if (!isfinite(mean)) return false;
        optimisation->results[cell] = mean;
    }
    return true;
}

const double *optimisation_results(Optimisation *optimisation, const double *values) {
    if (!make_room(optimisation) || !simulate(optimisation, values, 1)) return NULL;
    return average(optimisation, 0) ? optimisation->results : NULL;
}

bool optimisation_visit(Optimisation *optimisation, Scorer scorer, const double *candidates, size_t count,
                        double *scores, double *terms) {
    const SearchProblem *search = &optimisation->search;
    if (!make_room(optimisation)) return false;

    for (size_t first = 0; first < count; first += optimisation->room) {
        size_t size = count - first < optimisation->room ? count - first : optimisation->room;
        if (!simulate(optimisation, candidates + first * search->inputs, size)) return false;

        for (size_t i = first; i < first + size; i++) {
            ScoredCandidate candidate = {
                .index = i,
                .values = candidates + i * search->inputs,
                .results = optimisation->results,
            };
            candidate.terms = terms ? terms + i * search->terms : optimisation->terms;
            scores[i] = average(optimisation, i - first) ? scorer.call(scorer.context, &candidate) : NAN;
        }
    }
    return true;
}

bool optimisation_score(void *context, const double *candidates, size_t count, double *scores, double *terms) {
    Optimisation *optimisation = context;
    if (!optimisation_visit(optimisation, optimisation->scorer, candidates, count, scores, terms)) return false;

    size_t inputs = optimisation->search.inputs;
    for (size_t i = 0; i < count && !optimisation->failing; i++)
        if (!isfinite(scores[i]))
            optimisation->failing =
                arena_copy(optimisation->study->arena, candidates + i * inputs, inputs * sizeof(double));
    return true;
}

const char *optimisation_values_text(const Optimisation *optimisation, const double *values) {
    const Study *study = optimisation->study;
    Text text = {.arena = study->arena};
    for (size_t i = 0; i < optimisation->search.inputs; i++) {
        const char *value = label_number(study->arena, values[i], VALUE_DIGITS);
        if (i) text_add(&text, ", ");
        text_addf(&text, "%s=%s", study->planned.items[i]->path, value);
    }
    return text_string(&text);
}

static const char *unfinished_text(const Optimisation *optimisation) {
    if (optimisation->repeats == 1) return "1 run, the best candidate's, reached STOP unfinished: UNTIL did not hold";
    return arena_printf(optimisation->study->arena,
                        "%zu of the best candidate's %zu runs reached STOP unfinished: UNTIL did not hold",
                        optimisation->unfinished, optimisation->repeats);
}

// Makes one candidate's runs again, and leaves them in the batch.
static FailedRuns repeat_candidate(Optimisation *optimisation, const double *values) {
    FailedRuns failures = {0};
    simulate(optimisation, values, 1);
    failures_add(&failures, &optimisation->batch);
    return failures;
}

// Notes how the best candidate's runs end, and warns of those that are unfinished.
static void inspect_best(Optimisation *optimisation) {
    optimisation->unfinished = repeat_candidate(optimisation, optimisation->result.values).unfinished;

    optimisation->earliest_end = INFINITY;
    for (size_t run = 0; run < optimisation->repeats; run++)
        optimisation->earliest_end = fmin(optimisation->earliest_end, optimisation->batch.end_times[run]);

    const Model *model = optimisation->study->model;
    if (optimisation->unfinished)
        diag_warning(model->diagnostics, model->until->node->span, "%s", unfinished_text(optimisation))->hint =
            UNFINISHED_HINT;
}

// Says how many candidates failed, and why the first did. It is an error only if all did.
static void report_failures(Optimisation *optimisation) {
    Study *study = optimisation->study;
    const SearchResult *result = &optimisation->result;
    FailedRuns failures = repeat_candidate(optimisation, optimisation->failing);
    RunFailure failure = study_explain(study, failures.first);

    const char *message = arena_printf(study->arena, "%s of the %s candidates failed; with %s, %s",
                                       NUMBER_TEXT((double)result->failures), NUMBER_TEXT((double)result->evaluations),
                                       optimisation_values_text(optimisation, optimisation->failing), failure.message);
    if (isfinite(result->score)) {
        diag_warning(study->model->diagnostics, failure.span, "%s", message)->hint = failure.hint;
    } else {
        diag_error(study->model->diagnostics, failure.span, "%s", message)->hint = failure.hint;
    }
}

// Returns "lower", "upper" or NULL.
static const char *bound_reached(const Optimisation *optimisation, size_t input) {
    const Prior *prior = &optimisation->search.priors[input];
    if (prior_is_fixed(prior) || isinf(prior->high)) return NULL;

    double share = search_share_of(prior, optimisation->result.values[input]);
    if (share <= AT_BOUND) return "lower";
    if (share >= 1 - AT_BOUND) return "upper";
    return NULL;
}

static void warn_of_bounds(const Optimisation *optimisation) {
    const Study *study = optimisation->study;
    for (size_t i = 0; i < optimisation->search.inputs; i++) {
        const char *bound = bound_reached(optimisation, i);
        if (!bound) continue;

        const char *path = study->planned.items[i]->path;
        const char *value = label_number(study->arena, optimisation->result.values[i], VALUE_DIGITS);
        diag_warning(study->model->diagnostics, (Span){0}, "%s is at its %s bound, %s", path, bound, value)->hint =
            "a wider range may give a better result";
    }
}

bool optimisation_search(Optimisation *optimisation) {
    Study *study = optimisation->study;
    Diagnostics *diagnostics = study->model->diagnostics;
    if (!make_room(optimisation)) return false;

    optimisation->one_seed = !optimisation->options->design.runs && study_is_random(study);
    if (optimisation->one_seed)
        diag_warning(diagnostics, (Span){0}, "%s draws random numbers, so the result suits this one seed",
                     study_name(study))
            ->hint = "--runs N averages N runs";

    optimisation->result = search_minimize(study->arena, &optimisation->search);
    if (optimisation->refine && isfinite(optimisation->result.score)) optimisation->refine(optimisation);

    // What follows is short, and must finish even after the search was stopped.
    study->ensemble.watch = (ProgressCallback){0};
    optimisation->searched = true;
    if (optimisation->result.failures) report_failures(optimisation);
    if (!optimisation->result.evaluations)
        diag_error(diagnostics, (Span){0}, "the search was stopped before any candidate was scored");
    if (!isfinite(optimisation->result.score)) return false;
    if (optimisation->result.infeasible) return true;

    inspect_best(optimisation);
    warn_of_bounds(optimisation);
    return true;
}

// Says how far the result can be trusted to be the best.
static void add_convergence(const Optimisation *optimisation, Report *report) {
    const SearchResult *result = &optimisation->result;
    size_t starts = optimisation->search.starts;
    if (result->cut_short) {
        report_caveat(report, "The search was cut short; this is the best so far.");
    } else if (starts > 1 && result->agreeing == starts) {
        report_remark(report, "All %zu starts agree on this result.", starts);
    } else if (starts > 1) {
        report_caveat(report,
                      "The starts disagree: %zu of %zu reached this result, so there are other valleys, and perhaps a "
                      "better one.",
                      result->agreeing, starts);
    }

    if (result->ambiguous) report_caveat(report, "Other values do as well, so this result does not settle them all.");
}

static void add_remarks(const Optimisation *optimisation, Report *report) {
    const SearchResult *result = &optimisation->result;
    const char *averaging = "";
    if (optimisation->repeats > 1)
        averaging = arena_printf(report->arena, ", each on the same %zu runs", optimisation->repeats);
    report_remark(report, "%s candidates were tried%s.", NUMBER_TEXT((double)result->evaluations), averaging);

    if (result->failures)
        report_caveat(report, "%s of the %s candidates failed, and are left out.",
                      NUMBER_TEXT((double)result->failures), NUMBER_TEXT((double)result->evaluations));
    if (optimisation->unfinished) report_caveat(report, "%s.", unfinished_text(optimisation));
    if (optimisation->one_seed)
        report_caveat(report, "The model draws random numbers, so the result suits this one seed.");

    add_convergence(optimisation, report);
}

static const char *note_on(const Optimisation *optimisation, const InputInterval *intervals, size_t input) {
    const char *bound = bound_reached(optimisation, input);
    if (bound) return arena_printf(optimisation->study->arena, "at its %s bound", bound);
    return intervals && intervals[input].unsettled ? "not settled" : "";
}

// A range without an end has an empty cell.
static void add_bound(ReportTable *table, double bound) {
    report_number(table, isinf(bound) ? NAN : bound);
}

static void add_values_table(const Optimisation *optimisation, const InputInterval *intervals, Report *report) {
    ReportTable *table = intervals
                             ? report_table(report, NULL, "input", "value", "5%", "95%", "low", "high", "note", NULL)
                             : report_table(report, NULL, "input", "value", "low", "high", "note", NULL);
    table->digits = VALUE_DIGITS;
    table->leads = true;

    for (size_t i = 0; i < optimisation->search.inputs; i++) {
        const Study *study = optimisation->study;
        report_name(table, study->planned.items[i]->path, study_input_unit(study, i));
        report_number(table, optimisation->result.values[i]);
        if (intervals) {
            report_number(table, intervals[i].low);
            report_number(table, intervals[i].high);
        }
        add_bound(table, optimisation->search.priors[i].low);
        add_bound(table, optimisation->search.priors[i].high);
        report_text(table, note_on(optimisation, intervals, i));
    }
}

void optimisation_report(const Optimisation *optimisation, double objective, const InputInterval *intervals,
                         Report *report, Text *json) {
    if (optimisation->options->charted) study_describe(optimisation->study, &report->heading);
    add_values_table(optimisation, intervals, report);
    add_remarks(optimisation, report);

    const SearchResult *result = &optimisation->result;
    saved_fit_write(optimisation->study, result->values, json);
    json_write_number(json, "objective", objective);
    json_new_line(json, 0);
    json_write_bool(json, "finished", !result->cut_short);
    json_write_bool(json, "unique", !result->ambiguous);
    json_write_number(json, "starts", (double)optimisation->search.starts);
    json_write_number(json, "agreeing", (double)result->agreeing);
    json_write_number(json, "evaluations", (double)result->evaluations);
    json_write_number(json, "failures", (double)result->failures);
    json_write_number(json, "unfinished", (double)optimisation->unfinished);
}

void optimisation_end_report(const Optimisation *optimisation, InputDraws draws, Report *report, Text *json) {
    saved_fit_write_draws(optimisation->study, draws, json);
    json_close_object(json);
    text_add_char(json, '\n');
    report->json = text_string(json);
}
