// Reads the SPECs into the model's clock, and refuses a model that is too large to run.
#include "compiler/define/define.h"
#include "compiler/tables/data_tables.h"
#include "compiler/units/units.h"
#include "runtime/base/number.h"
#include "runtime/solver/adaptive.h"

// Returns SPECS after an error.
static SpecKey check_key(Model *model, const Node *node) {
    Suggestion suggestion = {.wanted = node->name->text};
    for (SpecKey key = 0; key < SPECS; key++) {
        if (name_is(node->name, spec_key_name(key))) return key;
        suggestion_offer(&suggestion, spec_key_name(key));
    }

    Diagnostic *error = report_unknown(model->package, node, "there is no SPEC", &suggestion);
    if (!error->hint)
        error->hint = "the keys are DT, START, STOP, SAVE, METHOD, TOLERANCE, SEED, TIMEUNIT, STARTDATE and UNTIL";
    return SPECS;
}

// Leaves `value` as it is where the key is not given. False after an error.
static bool read_number(Model *model, SpecKey key, double *value) {
    if (!model->specs[key]) return true;

    Equation equation;
    Scope scope = scope_open(model, model->globals, &equation, NULL, NULL);
    scope_key_draws(&scope, spec_key_name(key), NULL);

    const Node *node = model->specs[key];
    if (key == SPEC_START && spells_date(&scope, node)) {
        diag_error(model->diagnostics, node->span, "START is a number")->hint = "SPEC STARTDATE gives its date";
        return false;
    }

    const Term *term = key == SPEC_STOP ? check_time(&scope, node) : check_number(&scope, node);
    bool is_time = key != SPEC_SEED && key != SPEC_TOLERANCE;
    term = is_time ? units_as_time(model, term) : units_as_number(model, term);
    bool known = const_eval_value(model, term, GLOBAL_TABLE, 0, spec_key_name(key), value);

    // What was evaluated may have read the clock, which this value is about to change.
    const_eval_invalidate(model);
    return known;
}

// Reports a SPEC's value, and returns false.
static bool refuse(Model *model, SpecKey key, const char *hint, const char *message) {
    // A default is at odds with whichever of the others was given.
    const Node *blamed = model->specs[key];
    for (SpecKey other = 0; !blamed && other < SPECS; other++) blamed = model->specs[other];
    assert(blamed);

    diag_error(model->diagnostics, blamed->span, "%s", message)->hint = hint;
    return false;
}

// False after an error.
static bool read_dt(Model *model, Clock *clock) {
    if (!read_number(model, SPEC_DT, &clock->dt)) return false;
    if (clock->dt > 0) return true;
    return refuse(model, SPEC_DT, NULL,
                  arena_printf(model->arena, "DT must be above 0, not %s", NUMBER_TEXT(clock->dt)));
}

// Counts the whole steps from START to STOP. False after an error.
static bool count_steps(Model *model, Clock *clock) {
    if (clock->stop < clock->start) {
        const char *message = arena_printf(model->arena, "STOP (%s) is before START (%s)", NUMBER_TEXT(clock->stop),
                                           NUMBER_TEXT(clock->start));
        if (model->specs[SPEC_STOP]) return refuse(model, SPEC_STOP, NULL, message);
        return refuse(model, SPEC_START, "STOP is 100 unless it is given", message);
    }

    // The rounding error of the times, in steps.
    double rounding = 4 * 0x1p-53 * (fabs(clock->start) + fabs(clock->stop)) / clock->dt;
    double steps = floor((clock->stop - clock->start) / clock->dt + EDGE_TOLERANCE + rounding);
    if (!(steps <= MAX_STEPS)) {
        const char *message = arena_printf(model->arena, "the run would take %s steps, which is past the limit of %d",
                                           NUMBER_TEXT(steps), MAX_STEPS);
        return refuse(model, SPEC_STOP, "raise DT or lower STOP", message);
    }
    if (rounding > 0.01)
        return refuse(model, SPEC_DT, "count time from a nearer START",
                      "DT is too small to tell one step's time from the next");

    clock->steps = (uint64_t)steps;
    return true;
}

// Reads DT, START and STOP, and how the run ends. False after an error.
static bool read_span(Model *model, Clock *clock) {
    bool has_dt = read_dt(model, clock);
    bool has_start = read_number(model, SPEC_START, &clock->start);
    if (has_start) move_dated_series(model, clock->start);

    bool has_stop = read_number(model, SPEC_STOP, &clock->stop);
    if (!has_dt || !has_start || !has_stop) return false;

    if (model->specs[SPEC_UNTIL] && model->specs[SPEC_STOP]) {
        clock->ending = ENDS_BY_UNTIL_OR_STOP;
    } else if (model->specs[SPEC_UNTIL]) {
        clock->ending = ENDS_BY_UNTIL;
        clock->stop = clock->start + MAX_UNTIL_STEPS * clock->dt;
    }
    return count_steps(model, clock);
}

static void read_save(Model *model, Clock *clock) {
    double save = clock->dt;
    if (!read_number(model, SPEC_SAVE, &save)) return;

    double steps = round(save / clock->dt);
    if (steps >= 1 && fabs(save / clock->dt - steps) <= EDGE_TOLERANCE * steps) {
        clock->save_every = (uint64_t)fmin(steps, 2.0 * MAX_STEPS);
        model->save = save;
        return;
    }

    refuse(model, SPEC_SAVE, "make SAVE a multiple of DT",
           arena_printf(model->arena, "SAVE must be a whole number of steps, and %s is not with DT %s",
                        NUMBER_TEXT(save), NUMBER_TEXT(clock->dt)));
}

static void read_method(Model *model, Clock *clock) {
    const Node *node = model->specs[SPEC_METHOD];
    if (!node || node->kind == N_ERROR) return;

    Method method = node->kind == N_NAME ? method_named(node->name->text) : METHODS;
    if (method == METHODS) {
        refuse(model, SPEC_METHOD, NULL, "METHOD is " METHOD_CHOICES);
        return;
    }
    clock->method = method;
}

static void read_tolerance(Model *model, Clock *clock) {
    clock->tolerance = DEFAULT_TOLERANCE;
    if (!read_number(model, SPEC_TOLERANCE, &clock->tolerance)) return;
    if (clock->tolerance >= LEAST_TOLERANCE && clock->tolerance <= 1) return;

    refuse(model, SPEC_TOLERANCE, NULL,
           arena_printf(model->arena, "TOLERANCE must be from %g to 1, not %s", LEAST_TOLERANCE,
                        NUMBER_TEXT(clock->tolerance)));
}

static void read_seed(Model *model, Clock *clock) {
    double seed = 1;
    if (!read_number(model, SPEC_SEED, &seed)) return;
    if (seed >= 0 && seed < 0x1p53 && seed == floor(seed)) {
        clock->seed = (uint64_t)seed;
    } else {
        refuse(model, SPEC_SEED, NULL, "SEED is a whole number from 0 to 2^53 - 1");
    }
}

// Keeps the last value of each key. A variant or an option may give one again, but one DEFINE may not.
static void collect_specs(Model *model, const DefineStatements *statements) {
    const DefineStatement *given[SPECS] = {0};
    VEC_EACH (statement, statements) {
        if (statement->node->kind != N_SPEC) continue;
        SpecKey key = check_key(model, statement->node);
        if (key == SPECS) continue;

        if (given[key] && given[key]->level == statement->level)
            report_duplicate(model->workspace, statement->node, given[key]->node);
        given[key] = statement;
        model->specs[key] = statement->node->kids[0];
    }
}

void declare_specs(Model *model, const DefineStatements *statements) {
    collect_specs(model, statements);

    read_method(model, &model->clock);
    read_tolerance(model, &model->clock);
    read_seed(model, &model->clock);
    if (read_span(model, &model->clock)) {
        read_save(model, &model->clock);
        settle_date_format(model);
    } else {
        // The rest of the build still divides by it.
        model->clock.dt = 1;
    }
    const_eval_invalidate(model);
}

static Span span_of_model(const Model *model) {
    return model->define ? model->define->name_span : (Span){0};
}

bool check_value_count(Model *model) {
    double values = model_count_values(model);
    if (values <= MAX_VALUES) return true;

    diag_error(model->diagnostics, span_of_model(model), "the %s have %s values in all, which is past the limit of %s",
               model->instances.count ? "instances" : "members with dimensions", NUMBER_TEXT(values),
               NUMBER_TEXT(MAX_VALUES));
    return false;
}

bool check_size(Model *model) {
    if (!check_value_count(model)) return false;

    Span span = span_of_model(model);
    double values = model_count_values(model);

    // A model that would only run for too long can still be checked.
    double steps = (double)model->clock.steps;
    if (model->clock.ending != ENDS_BY_UNTIL && values * steps > MAX_VALUE_STEPS) {
        Diagnostic *error =
            diag_error(model->diagnostics, span, "%s values over %s steps are past the limit of %s in all",
                       NUMBER_TEXT(values), NUMBER_TEXT(steps), "1e14");
        error->hint = "raise DT, lower STOP or use fewer instances";
    }
    return true;
}
