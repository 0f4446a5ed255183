// Runs a model step by step and judges its CHECKs. One that fails is then looked into, in a run that is stopped at that
// step, to find the comparison that is to blame.
#include "compiler/query/checks.h"

#include <stdlib.h>

#include "compiler/format/format.h"
#include "compiler/graph/graph.h"
#include "compiler/model/agents.h"
#include "compiler/query/agent_selection.h"
#include "compiler/query/seek.h"
#include "compiler/query/select.h"
#include "runtime/agents/population.h"
#include "runtime/base/number.h"

// The share of a value that rounding may well come to over a run.
static const double ROUNDING = 1e-9;

// One CHECK during the run.
typedef struct {
    CheckResult *result;
    uint64_t step;      // of an AT; once it has failed, where it did
    Agent first;        // to fail
    uint32_t failures;  // at that step
    uint32_t instances; // likewise
    bool judged;
} CheckMonitor;

typedef VEC(CheckMonitor) CheckMonitors;

static CheckMonitor start_monitor(const Model *model, ConstEvaluator *const_eval, CheckResult *result) {
    const Check *check = result->check;
    Rows rows = variable_rows(model, check->condition);
    result->instances = rows_declared(model, check->condition->table, rows).count;

    CheckMonitor monitor = {.result = result};
    if (!check->at) return monitor;

    EvalContext context = eval_context_at(GLOBAL_TABLE, 0);
    double time;
    bool known = const_eval_required(const_eval, check->at, &context, "the time of a CHECK", &time);
    result->failure = known ? step_at_time(model, time, &monitor.step) : "its time cannot be worked out";
    return monitor;
}

// A CHECK's values are worked out at every step, but unlike results they need not be finite at each.
static const Program *lower_with_checks(const Model *model) {
    LowerOptions options = {.checks = true};
    select_values(model, &(Strings){0}, &options.outputs);
    options.every_step = model->checks.count > 0;

    VEC_EACH (check, &model->checks) {
        const Variable *parts[] = {check->condition, check->sides[0], check->sides[1]};
        for (size_t i = 0; i < COUNT_OF(parts) && parts[i] && parts[i]->definitions.count; i++)
            VEC_PUSH(model->arena, &options.observed, parts[i]->id);
    }
    return model_lower(model, &options);
}

// A NaN on either side fails the check, whatever the comparison makes of it.
static bool holds_at(const Check *check, const Run *run, uint32_t row) {
    double value = *run_cell(run, check->condition->id, row, 0);
    for (int side = 0; side < 2 && check->sides[side]; side++)
        if (isnan(*run_cell(run, check->sides[side]->id, row, 0))) return false;
    return value != 0 && !isnan(value);
}

// Says how to allow for rounding, if no more than that may have made the comparison false; else returns "".
static const char *tolerance_advice(Op op, double left, double right) {
    // Against 0 there is no telling how large the numbers were that cancelled.
    bool meets_zero = left == 0 || right == 0;
    double size = meets_zero ? 1 : fabs(right);
    if (!isfinite(size) || !(fabs(left - right) <= ROUNDING * size)) return "";

#define ADVICE(form) " (rounding may be to blame: allow a tolerance, as in " form ")"
    if (op == OP_EQ) return meets_zero ? ADVICE("ABS(a - b) <= 1e-9") : ADVICE("ABS(a - b) <= 1e-9 * ABS(b)");
    if (op == OP_LE) return meets_zero ? ADVICE("a <= b + 1e-9") : ADVICE("a <= b + 1e-9 * ABS(b)");
    if (op == OP_GE) return meets_zero ? ADVICE("a >= b - 1e-9") : ADVICE("a >= b - 1e-9 * ABS(b)");
#undef ADVICE
    return "";
}

// `values` and `units` are those of the two sides. A unit may be NULL.
static const char *comparison_text(Arena *arena, Op op, const double values[2], const char *const units[2]) {
    static const char *const signs[] = {
        [OP_EQ] = "=", [OP_NE] = "<>", [OP_LT] = "<", [OP_LE] = "<=", [OP_GT] = ">", [OP_GE] = ">="};
    return arena_printf(arena, "%s %s %s is false%s", value_text(arena, values[0], units[0]), signs[op],
                        value_text(arena, values[1], units[1]), tolerance_advice(op, values[0], values[1]));
}

static const char *sides_text(const Model *model, const Check *check, const Run *run, uint32_t row) {
    double values[2];
    const char *units[2];
    for (int side = 0; side < 2; side++) {
        values[side] = *run_cell(run, check->sides[side]->id, row, 0);

        // A plain number has the unit that it meets.
        units[side] = check->sides[side]->unit_text;
        if (!units[side]) units[side] = check->sides[1 - side]->unit_text;
    }
    return comparison_text(model->arena, check->comparison, values, units);
}

// Judges a CHECK at the run's step, if it is due and has not failed.
static void judge(const Model *model, CheckMonitor *monitor, const Run *run) {
    const Check *check = monitor->result->check;
    if (monitor->failures || monitor->result->failure) return;
    if (check->at && run->step != monitor->step) return;

    monitor->judged = true;
    monitor->instances = 0;

    uint32_t table = check->condition->table;
    for (uint32_t row = 0; row < run->tables[table].rows; row++) {
        if (run_row_is_gone(run, table, row)) continue;
        if (!variable_definition(check->condition, population_origin(run, table, row))) continue;

        monitor->instances++;
        if (holds_at(check, run, row)) continue;

        if (!monitor->failures) agent_at(model, run, table, row, &monitor->first);
        monitor->failures++;
    }
    if (!monitor->failures) return;

    monitor->step = run->step;
    if (check->sides[0]) monitor->result->failure = sides_text(model, check, run, monitor->first.row);
}

static const char *false_part(const Model *model, Run *run, const Term *term, const EvalContext *context);

// Whether the set surely holds a member: by its links, or as a SELECT over such a set.
static bool surely_contains(Evaluator *evaluator, const Term *set, const EvalContext *member) {
    Membership membership = set_may_contain(evaluator, set, member->outer, member->here);
    if (membership != MEMBER_MAYBE) return membership == MEMBER_YES;
    if (set->kind != T_SELECT) return false;

    if (set_may_contain(evaluator, set->arguments[0], member->outer, member->here) != MEMBER_YES) return false;
    return eval_afresh(evaluator, set->arguments[1], member) != 0;
}

// Names the first member that makes an ALL false, or returns NULL.
static const char *false_member(const Model *model, Run *run, const Term *all, const EvalContext *context) {
    const Term *set = all->arguments[GROUP_SET];
    const Term *condition = all->arguments[GROUP_BODY];
    uint32_t table = all->id;

    Evaluator *evaluator = run_evaluator(run, 0);
    Candidates candidates;
    candidates_open(&candidates, evaluator, set, context, false);

    for (uint32_t row = candidates_next(&candidates); row != NONE; row = candidates_next(&candidates)) {
        EvalContext member = eval_context_within(context, table, row);
        if (!surely_contains(evaluator, set, &member) || eval_afresh(evaluator, condition, &member) != 0) continue;

        const char *name =
            agent_name(model, table, population_origin(run, table, row), population_serial(run, table, row));
        const char *part = false_part(model, run, condition, &member);
        return arena_printf(model->arena, "for %s, %s", name, part ? part : "it is false");
    }
    return NULL;
}

static const char *false_comparison(Arena *arena, Evaluator *evaluator, const Term *term, const EvalContext *context) {
    double values[2];
    for (int side = 0; side < 2; side++) values[side] = eval_afresh(evaluator, term->arguments[side], context);
    return comparison_text(arena, term->ops[1], values, (const char *[2]){0});
}

// Looks into a condition that is false. NULL where there is no more to say than that.
static const char *false_part(const Model *model, Run *run, const Term *term, const EvalContext *context) {
    Arena *arena = model->arena;
    Evaluator *evaluator = run_evaluator(run, 0);
    if (term->kind == T_GROUP && term->op == GROUP_ALL) return false_member(model, run, term, context);
    if (term->kind != T_CHAIN) return NULL;

    Op op = term->ops[1];
    bool compares_numbers = op >= OP_EQ && op <= OP_GE && term->arguments[0]->kind >= T_NUMBER;
    if (compares_numbers) return false_comparison(arena, evaluator, term, context);
    if (op != OP_AND && op != OP_OR) return NULL;

    // An AND is false for its first false operand, and an OR for all of them.
    const char *parts = NULL;
    for (uint32_t i = 0; i < term->count; i++) {
        if (eval_afresh(evaluator, term->arguments[i], context) != 0) continue;
        const char *part = false_part(model, run, term->arguments[i], context);
        if (op == OP_AND) return part;
        if (part) parts = parts ? arena_printf(arena, "%s, and %s", parts, part) : part;
    }
    return parts;
}

// The evaluator has no memory of the start, so it cannot look into an INITIAL. `run` is NULL, or not past the step.
static const char *look_into(const Model *model, const CheckMonitor *monitor, Run **run, const Host *host) {
    const Variable *variable = monitor->result->check->condition;
    const Term *condition = variable_definition(variable, monitor->first.origin)->term;
    if (condition->kind_set & KIND(T_INITIAL)) return NULL;

    if (!*run) *run = run_to_step(model, host, monitor->step, true);
    if (!*run) return NULL;
    if ((*run)->step < monitor->step) run_advance_to_step(model, *run, monitor->step);

    EvalContext context = eval_context_at(variable->table, monitor->first.row);
    return false_part(model, *run, condition, &context);
}

static int earlier_first(const void *a, const void *b) {
    uint64_t x = ((const CheckMonitor *)a)->step;
    uint64_t y = ((const CheckMonitor *)b)->step;
    if (x == y) return 0;
    return x < y ? -1 : 1;
}

// One run serves all the failures that are not plain comparisons.
static void find_blame(const Model *model, CheckMonitors *monitors, const Host *host) {
    if (monitors->count) qsort(monitors->items, monitors->count, sizeof(CheckMonitor), earlier_first);

    Run *run = NULL;
    VEC_EACH (monitor, monitors)
        if (monitor->failures && !monitor->result->failure)
            monitor->result->failure = look_into(model, monitor, &run, host);
    run_free(run);
}

static void describe_failure(const Model *model, const CheckMonitor *monitor) {
    CheckResult *result = monitor->result;
    uint32_t table = result->check->condition->table;

    Text text = {.arena = model->arena};
    text_addf(&text, "at time %s", model_time_text(model, clock_time(&model->clock, (double)monitor->step)));
    if (table != GLOBAL_TABLE)
        text_addf(&text, ", for %s", agent_name(model, table, monitor->first.origin, monitor->first.serial));
    text_addf(&text, ": %s", result->failure ? result->failure : "the condition does not hold");
    if (monitor->failures > 1)
        text_addf(&text, " (%u of %u instances fail then)", monitor->failures, monitor->instances);
    result->failure = text_string(&text);
}

// Completes the result of a CHECK that has failed, or that the run did not get to.
static void conclude(const Model *model, const CheckMonitor *monitor, const CheckReport *report) {
    if (monitor->failures) {
        describe_failure(model, monitor);
        return;
    }

    CheckResult *result = monitor->result;
    bool decided = result->check->at ? monitor->judged : report->ran;
    if (result->failure || decided) return;

    if (report->ran) {
        double end = clock_time(&model->clock, (double)report->last_step);
        result->failure = arena_printf(model->arena, "the run never gets there: UNTIL ends it at time %s",
                                       model_time_text(model, end));
    } else {
        result->failure = "the run fails before it can be judged";
    }
}

typedef struct {
    const Model *model;
    CheckMonitors *monitors;
} CheckRunner;

static bool judge_all(void *context, Run *run) {
    const CheckRunner *runner = context;
    VEC_EACH (monitor, runner->monitors) judge(runner->model, monitor, run);
    return true;
}

static void monitor_run(const Model *model, CheckMonitors *monitors, CheckReport *report,
                        const RunContext *run_context) {
    Run *run = model_new_run(model, lower_with_checks(model), run_context->host);
    if (!run) return;

    report->ran = model_simulate(model, run, run_context, judge_all, &(CheckRunner){model, monitors});
    report->last_step = run->lanes->step;
    run_free(run);
}

CheckReport model_run_checks(const Model *model, const RunContext *run_context) {
    CheckReport report = {0};
    VEC_EACH (check, &model->checks) VEC_PUSH(model->arena, &report.check_results, (CheckResult){check, 0, NULL});

    ConstEvaluator *const_eval = const_eval_new(model, model->arena);
    CheckMonitors monitors = {0};
    VEC_EACH (result, &report.check_results)
        VEC_PUSH(model->arena, &monitors, start_monitor(model, const_eval, result));

    monitor_run(model, &monitors, &report, run_context);
    find_blame(model, &monitors, run_context->host);
    VEC_EACH (monitor, &monitors) conclude(model, monitor, &report);
    return report;
}

const char *check_result_title(Arena *arena, const CheckResult *result) {
    const Check *check = result->check;
    Text text = {.arena = arena};
    format_head(&text, check->node);
    if (check->condition->table != GLOBAL_TABLE) {
        const char *noun = result->instances == 1 ? "instance" : "instances";
        text_addf(&text, "  (%u %s of %s)", result->instances, noun, check->condition->owner->name->text);
    }
    return text_string(&text);
}
