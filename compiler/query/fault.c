#include "compiler/query/fault.h"

#include "compiler/graph/const_eval.h"
#include "compiler/lower/lower.h"
#include "compiler/model/faults.h"
#include "runtime/agents/population.h"
#include "runtime/base/missing.h"
#include "runtime/base/number.h"

// Watches an evaluation for the first value that it reads and that is not finite.
typedef struct {
    const Model *model;
    EvalEnvironment environment;
    bool skip_states;  // a stage has moved them since
    uint32_t variable; // NONE until there is one
    uint32_t row;
} Tracer;

static double traced_read(void *context, uint32_t variable, uint32_t row) {
    Tracer *tracer = context;
    double value = tracer->environment.read(tracer->environment.context, variable, row);
    if (variable >= tracer->model->variables.count) return value; // a snapshot, which has no equation to trace

    if (isfinite(value) || tracer->variable != NONE) return value;

    // NaN in a slot only says that the input is not given.
    const Variable *read = tracer->model->variables.items[variable];
    if (variable_is_slot(read) || (tracer->skip_states && read->kind == VAR_STOCK)) return value;

    tracer->variable = variable;
    tracer->row = row;
    return value;
}

static const Links *traced_links(void *context, uint32_t relation) {
    const EvalEnvironment *environment = &((Tracer *)context)->environment;
    return environment->links(environment->context, relation);
}

static uint64_t traced_identity(void *context, uint32_t table, uint32_t row) {
    const EvalEnvironment *environment = &((Tracer *)context)->environment;
    return environment->identity(environment->context, table, row);
}

// The run's evaluator, reading through the tracer.
static Evaluator tracing_evaluator(Run *run, Tracer *tracer) {
    Evaluator evaluator = *run_evaluator(run, 0);
    tracer->environment = evaluator.environment;

    evaluator.environment.context = tracer;
    evaluator.environment.read = traced_read;
    evaluator.environment.links = traced_links;
    evaluator.environment.identity = traced_identity;
    return evaluator;
}

// Follows values that are not finite back to one whose equation reads none.
static void trace(const Model *model, Run *run, Fault *fault, bool after_stage) {
    Tracer tracer = {.model = model, .skip_states = after_stage, .variable = fault->variable, .row = fault->row};
    Evaluator evaluator = tracing_evaluator(run, &tracer);

    for (size_t steps = 0; tracer.variable != NONE && steps < MAX_INSTANCES; steps++) {
        const Variable *variable = model->variables.items[tracer.variable];
        fault->variable = tracer.variable;
        fault->row = tracer.row;
        fault->values[0] = *run_cell(run, tracer.variable, tracer.row, 0);

        const Definition *definition =
            variable_definition(variable, population_origin(run, variable->table, tracer.row));
        if (!definition) return;

        // Once a state has moved, its definition no longer gives its value.
        if (variable_is_state(variable) && (run->step || after_stage)) return;

        tracer.variable = NONE;
        EvalContext context = eval_context_at(variable->table, fault->row);
        eval_afresh(&evaluator, definition->term, &context);
    }
}

// Blames the variable that a failed comparison or condition got its NaN from, unless its own equation made that.
static void trace_test(const Model *model, Run *run, Fault *fault, bool after_stage) {
    const Variable *variable = model->variables.items[fault->variable];
    const Definition *definition = variable_definition(variable, population_origin(run, variable->table, fault->row));
    if (!definition) return;

    Tracer tracer = {.model = model, .skip_states = after_stage, .variable = NONE};
    Evaluator evaluator = tracing_evaluator(run, &tracer);

    // An action's body cannot be executed again, but the part that failed can be, if it stands by itself.
    const uint64_t needs_body =
        KIND(T_LOCAL) | KIND(T_SELF) | KIND(T_DRAW) | KIND(T_CALL) | KIND(T_ITEM) | KIND(T_VECTOR_OP);
    const Node *node = variable_member(variable)->node;
    bool acts = node && node->kind == N_ACTION;
    bool standalone = acts && !(fault->term->kind_set & needs_body);
    EvalContext context = eval_context_at(variable->table, standalone ? fault->at : fault->row);
    eval_afresh(&evaluator, standalone ? fault->term : definition->term, &context);
    if (tracer.variable == NONE) return;

    Fault source = {.kind = FAULT_NOT_FINITE, .variable = tracer.variable, .row = tracer.row, .time = fault->time};
    trace(model, run, &source, after_stage);
    *fault = source;
}

// The fault of a run that has failed in the stage that began at `time`.
static Fault trace_stage(const Model *model, Run *run, double time) {
    Fault fault = run->lanes->fault;
    if (fault.kind == FAULT_TESTS_NAN) {
        run->clock[CLOCK_TIME] = fault.time;
        trace_test(model, run, &fault, true);
        return fault;
    }

    if (fault.kind != FAULT_NOT_FINITE) return fault;

    const Variable *change = model->variables.items[fault.variable]->change;
    if (!change || isfinite(*run_cell(run, change->id, fault.row, 0))) return fault;

    // An adaptive method's stage is a whole step, and its fault has the time of the substep.
    if (method_is_adaptive(model->clock.method)) time = fault.time;
    fault.variable = change->id;
    fault.time = time;
    run->clock[CLOCK_TIME] = time;
    trace(model, run, &fault, true);
    return fault;
}

// Returns true once a stock has gone wrong, with the fault traced.
static bool take_stage(const Model *model, Run *run, Fault *fault) {
    double time = run->clock[CLOCK_TIME];
    run_stage(run);
    run_check_stocks(run);
    if (run->lanes->status == LANE_FAILED) *fault = trace_stage(model, run, time);
    return run->lanes->status == LANE_FAILED;
}

// A reported value that was not finite when the run failed. Where births move rows, `row` is NONE, for any.
typedef struct {
    uint32_t variable;
    uint32_t row;
} BadOutput;

typedef VEC(BadOutput) BadOutputs;

// The output's first row that is not finite in a lane, or NONE.
static uint32_t wrong_row(const Model *model, const Run *run, uint32_t lane, BadOutput output) {
    const Variable *variable = model->variables.items[output.variable];
    if (!run->columns[variable->id] || variable_is_state(variable)) return NONE;

    uint32_t first = output.row == NONE ? 0 : output.row;
    uint32_t end = output.row == NONE ? run->tables[variable->table].rows : first + 1;
    for (uint32_t row = first; row < end; row++) {
        double value = *run_cell(run, variable->id, row, lane);
        if (run->program->reports_missing && value_is_missing(value)) continue;
        if (!isfinite(value) && !run_row_is_gone(run, variable->table, row)) return row;
    }
    return NONE;
}

// Whether the run has passed steps without looking at its reported values.
static bool has_skipped(const Run *failed, uint32_t lane) {
    return failed->lanes[lane].step && (failed->program->final_only || failed->program->clock.save_every > 1);
}

static BadOutputs list_bad_outputs(const Model *model, Arena *arena, const Run *failed, uint32_t lane) {
    BadOutputs bad_outputs = {0};

    VEC_EACH (block, &failed->program->outputs) {
        for (uint32_t i = 0; i < block->count; i++) {
            for (uint32_t row = block->first; row < block->first + block->rows; row++) {
                BadOutput output = {block->variables[i], row};
                if (wrong_row(model, failed, lane, output) != NONE) VEC_PUSH(arena, &bad_outputs, output);
            }
        }
    }

    VEC_EACH (variable, &failed->program->watched) {
        BadOutput output = {*variable, NONE};
        if (wrong_row(model, failed, lane, output) != NONE) VEC_PUSH(arena, &bad_outputs, output);
    }
    return bad_outputs;
}

// Returns true if one of the outputs is already wrong at this step, with the fault traced.
static bool catch_bad_output(const Model *model, Run *run, const BadOutputs *bad_outputs, Fault *fault) {
    if (!bad_outputs->count) return false;

    run_observe(run);
    if (run->lanes->status == LANE_FAILED) return false;

    VEC_EACH (output, bad_outputs) {
        uint32_t row = wrong_row(model, run, 0, *output);
        if (row == NONE) continue;

        *fault =
            (Fault){.kind = FAULT_NOT_FINITE, .variable = output->variable, .row = row, .time = run->clock[CLOCK_TIME]};
        trace(model, run, fault, false);
        return true;
    }
    return false;
}

// Returns true once a stock has gone wrong.
static bool take_step(const Model *model, Run *run, const Lane *failed, Fault *fault) {
    uint64_t step = run->step;
    while (run->lanes->status != LANE_FAILED && run->step == step) {
        // The failed run found its stocks finite after such a step.
        if (step < failed->sound_step) {
            run_stage(run);
        } else if (take_stage(model, run, fault)) {
            return true;
        }
    }
    return false;
}

// Takes a run that keeps every value as far as the failed one got, and moves the fault to its source.
static void replay(const Model *model, Run *run, const Lane *failed, const BadOutputs *bad_outputs, Fault *fault) {
    run_check_stocks(run);
    if (run->lanes->status == LANE_FAILED) *fault = run->lanes->fault;

    while (run->lanes->status != LANE_FAILED && run->step < failed->step)
        if (catch_bad_output(model, run, bad_outputs, fault) || take_step(model, run, failed, fault)) return;

    if (run->lanes->status != LANE_FAILED) run_observe(run);
    if (fault->kind == FAULT_NOT_FINITE && run->columns[fault->variable]) trace(model, run, fault, false);
    if (fault->kind == FAULT_TESTS_NAN) trace_test(model, run, fault, false);

    // The test may have failed only in one of the step's later stages.
    if (fault->kind == FAULT_TESTS_NAN && method_has_stages(model->clock.method)) take_step(model, run, failed, fault);
}

// A run of the program with the failed lane's inputs, at its start. NULL if there is no memory for it.
// The caller frees it with arena_unguard.
static Run *start_again(const Model *model, const Program *program, const Run *failed, uint32_t lane,
                        ArenaGuard *guard) {
    Run *run =
        run_new(program, &(Host){.vectors = VECTORS_BEST, .interruptible = arena_if_interruptible(model->arena)});
    arena_guard(model->arena, guard, run_release, run);
    if (!run) return NULL;

    VEC_EACH (variable, &model->variables)
        for (uint32_t row = 0; variable_is_slot(*variable) && row < run->tables[(*variable)->table].rows; row++)
            *run_cell(run, (*variable)->id, row, 0) = *run_cell(failed, (*variable)->id, row, lane);

    run->lanes->number = failed->lanes[lane].number;
    run_start(run, 1);
    return run;
}

// The fault may come to refer to terms in `scratch`.
static void find_source(const Model *model, Arena *scratch, const Run *failed, uint32_t lane, Fault *fault) {
    LowerOptions options = {.arena = scratch,
                            .stepping = true,
                            .store_all = true,
                            .whole_columns = true,
                            .checks = failed->program->has_checks,
                            .reports_missing = failed->program->reports_missing};
    BadOutputs bad_outputs =
        has_skipped(failed, lane) ? list_bad_outputs(model, scratch, failed, lane) : (BadOutputs){0};

    ArenaGuard guard;
    Run *run = start_again(model, model_lower(model, &options), failed, lane, &guard);
    if (run) replay(model, run, &failed->lanes[lane], &bad_outputs, fault);
    locate_fault(model, run ? run : failed, fault);
    arena_unguard(&guard);
}

// A function that only a reported value calls is not called at the steps that are skipped, and may fail there too.
static void find_earliest(const Model *model, const Run *failed, uint32_t lane, Fault *fault) {
    bool lacks_memory = fault->kind == FAULT_MEMORY || fault->kind == FAULT_NO_ROOM;
    bool skipped = has_skipped(failed, lane) && !failed->program->observes_each_step;
    bool may_be_earlier = skipped && !lacks_memory && !model->variables.items[fault->variable]->asserts;
    if (!may_be_earlier) return locate_fault(model, failed, fault);

    ArenaGuard guard;
    Run *run = start_again(model, failed->program, failed, lane, &guard);
    while (run && run->lanes->status == LANE_RUNNING && run->step < failed->lanes[lane].step) {
        run_observe(run);
        while (!run_stage(run)) continue;
    }

    bool earlier = run && run->lanes->status == LANE_FAILED && run->lanes->fault.variable == fault->variable;
    if (earlier) *fault = run->lanes->fault;
    locate_fault(model, earlier ? run : failed, fault);
    arena_unguard(&guard);
}

// The term that failed, if it is the user's own; or else the statement or declaration that the value comes from.
static Span span_of(const Model *model, const Fault *fault) {
    const Source *source = fault->term ? sources_find(&model->workspace->sources, fault->term->span.start) : NULL;
    if (source && !source->library) return fault->term->span;

    const Variable *variable = model->variables.items[fault->variable];
    const Definition *definition = variable_definition(variable, fault->row);
    const Node *node = variable_member(variable)->node;
    if (definition && definition->node && !variable->parent) node = definition->node;

    Span span = {0};
    if (node) span = node_is_member(node) && node->name ? node->name_span : node->span;
    return model_user_span(model, span, variable->table, fault->row);
}

// Returns NULL where there is nothing to suggest.
static const char *hint_for(const Model *model, const Fault *fault) {
    if (fault->kind == FAULT_MEMORY)
        return "raise DT, or shorten the delays; MIN(delay, limit) bounds one that changes";
    if (fault->kind == FAULT_STIFF)
        return "the model is stiff, or a rate switches back and forth or grows without bound; lengthen the "
               "shortest time constant, smooth the switch, or lower DT";
    if (fault->kind == FAULT_OVERDRAWN)
        return "all actions see the step's starting values; share an amount out with RATEs, which shrink in "
               "proportion, or instances with TAKE";
    if (fault->kind != FAULT_NOT_FINITE && fault->kind != FAULT_TESTS_NAN) return NULL;

    bool is_stock = model->variables.items[fault->variable]->kind == VAR_STOCK;
    if (is_stock && fault->time > model->clock.start)
        return "it has grown past the largest number; if it should not, try a smaller DT";
    return "look for a division by 0 (SAFEDIV gives 0 there), a root or logarithm of a negative number, or growth "
           "without bound";
}

// Lanes only know that the row decides on an element that is not there. The evaluator can say why.
static void find_missing_element(const Model *model, Fault *fault) {
    Evaluator *evaluator = const_eval_walker(const_eval_new(model, model->arena));
    EvalContext place = eval_context_at(model->variables.items[fault->variable]->table, fault->row);
    eval_instance(evaluator, fault->term, &place, true);

    Fault cause = evaluator->fault;
    assert(cause.kind);
    cause.variable = fault->variable;
    cause.row = fault->row;
    cause.time = fault->time;
    *fault = cause;
}

static RunFailure explain(const Model *model, Fault fault) {
    if (fault.kind == FAULT_UNLINKED && fault.term->kind == T_ELEMENT) find_missing_element(model, &fault);

    RunFailure failure = {.message = fault_describe(model, &fault), .hint = hint_for(model, &fault)};

    // These are faults of the whole run, not of one value.
    if (fault.kind == FAULT_MEMORY || fault.kind == FAULT_NO_ROOM || fault.kind == FAULT_UNSOUND) return failure;

    failure.span = span_of(model, &fault);
    failure.message = arena_printf(model->arena, "%s fails at time %s: %s", fault_subject(model, &fault),
                                   model_time_text(model, fault.time), failure.message);
    return failure;
}

RunFailure until_never_holds(const Model *model) {
    return (RunFailure){model->until->node->span,
                        arena_printf(model->arena, "UNTIL does not hold within the limit of %d steps", MAX_UNTIL_STEPS),
                        "check the condition, or give a STOP, which may be later than that"};
}

void run_report_unfinished(const Model *model, const Run *run) {
    if (!run->lanes->unfinished) return;

    diag_warning(model->diagnostics, model->until->node->span,
                 "the run reached STOP, at time %s, unfinished: UNTIL did not hold",
                 NUMBER_TEXT(run->clock[CLOCK_TIME]))
        ->hint = UNFINISHED_HINT;
}

RunFailure run_explain_failure(const Model *model, const Run *run, uint32_t lane) {
    Fault fault = run->lanes[lane].fault;
    if (fault.kind == FAULT_NEVER_UNTIL) return until_never_holds(model);

    Arena scratch = arena_scratch(model->arena);
    if (fault.kind == FAULT_NOT_FINITE || fault.kind == FAULT_TESTS_NAN) {
        find_source(model, &scratch, run, lane, &fault);
    } else {
        find_earliest(model, run, lane, &fault);
    }

    RunFailure failure = explain(model, fault);
    arena_free(&scratch);
    return failure;
}

RunFailure run_explain_in_place(const Model *model, Run *run, double stage_time) {
    if (run->lanes->fault.kind == FAULT_NEVER_UNTIL) return until_never_holds(model);

    Fault fault = run->lanes->fault;
    if (!isnan(stage_time)) {
        fault = trace_stage(model, run, stage_time);
    } else if (fault.kind == FAULT_NOT_FINITE) {
        trace(model, run, &fault, false);
    } else if (fault.kind == FAULT_TESTS_NAN) {
        trace_test(model, run, &fault, false);
    }

    locate_fault(model, run, &fault);
    return explain(model, fault);
}

void run_report_failure(const Model *model, const Run *run, uint32_t lane) {
    RunFailure failure = run_explain_failure(model, run, lane);
    diag_error(model->diagnostics, failure.span, "%s", failure.message)->hint = failure.hint;
}
