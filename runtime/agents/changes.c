// Carries out the SETs and moves that a step's actions have queued, once the stocks have moved by their rates.
#include "runtime/agents/parts.h"

// An overdraft of less than this share of the amounts is rounding.
static const double ROUNDING = 1e-9;

// The variable that one of the effect's first arguments reads.
static uint32_t variable_of(const QueuedChange *change, uint32_t argument) {
    return change->effect->arguments[argument]->id;
}

static double *cell_of(const Run *run, const QueuedChange *change, uint32_t argument) {
    return &run->columns[variable_of(change, argument)][change->row];
}

static void fail_change(Run *run, const QueuedChange *change, FaultKind kind, uint32_t argument, double value) {
    Fault fault = {.kind = kind,
                   .variable = variable_of(change, argument),
                   .row = change->row,
                   .term = change->effect,
                   .function_body = NONE,
                   .values = {value}};
    population_fail(run, fault);
}

// Wraps or clamps a coordinate into the space.
static inline double confine(const Plane *plane, uint32_t axis, double coordinate) {
    double size = plane->size[axis];
    if (!plane->bounded || (coordinate >= 0 && coordinate < size)) return coordinate;

    // The modulus of a small negative number rounds to the size itself.
    if (plane->wraps) return fmod(op_mod(coordinate, size), size);
    return coordinate < 0 ? 0 : size;
}

// Carries out the moves from `first` on that one statement has queued in a row. Returns their end.
static const QueuedChange *apply_moves(Run *run, const QueuedChange *first, const QueuedChange *end) {
    Population *population = run->population;
    population->agent_tables[table_of_variable(run, variable_of(first, ARGUMENT_X))].moved = true;
    const Plane plane = population->plan->plane;
    double *columns[2] = {run->columns[variable_of(first, ARGUMENT_X)],
                          run->columns[variable_of(first, ARGUMENT_X + 1)]};

    const QueuedChange *change = first;
    for (; change < end && change->effect == first->effect; change++) {
#pragma GCC unroll 2
        for (uint32_t axis = 0; axis < 2; axis++) {
            double *cell = &columns[axis][change->row];
            double from = change->absolute ? 0 : *cell;
            *cell = confine(&plane, axis, from + change->vector[axis]);

            // A later MOVETO would hide this.
            if (!isfinite(*cell)) fail_change(run, change, FAULT_EFFECT, ARGUMENT_X + axis, *cell);
        }
    }
    return change;
}

// A stock keeps what its rates and earlier SETs have done to it; with none, it gets exactly the value.
static void apply_set(const Run *run, const QueuedChange *change) {
    double *cell = cell_of(run, change, ARGUMENT_TARGET);
    double drift = change->effect->id == SETS_STATE ? 0 : *cell - change->before;
    *cell = change->value + drift;
}

// What is wrong with a SET, given the result of all of them.
static FaultKind fault_of_set(const QueuedChange *change, double result) {
    if (change->effect->id == SETS_STATE) return result == change->value ? FAULT_NONE : FAULT_CONTRARY_STATES;

    // A NONNEGATIVE stock may be cut at 0 unless somebody has gained by what it did not have.
    if (change->effect->id != SETS_NONNEGATIVE || !change->pays) return FAULT_NONE;
    double taken = change->before - change->value;
    bool overdrawn = taken > 0 && result < -ROUNDING * fmax(change->before, taken);
    return overdrawn ? FAULT_OVERDRAWN : FAULT_NONE;
}

// Whether a NONNEGATIVE stock has come out below 0, or with only a rounding error left.
static bool is_drained(const QueuedChange *change, double result) {
    if (change->effect->op != EFFECT_SET || change->effect->id != SETS_NONNEGATIVE) return false;
    return result < STOCK_RESIDUE * change->before;
}

void apply_changes(Run *run) {
    Population *population = run->population;
    if (!population->changes.count) return;

    const QueuedChange *next = population->changes.items;
    const QueuedChange *end = next + population->changes.count;
    while (next < end) {
        if (next->effect->op == EFFECT_SET) {
            apply_set(run, next);
            next++;
        } else {
            next = apply_moves(run, next, end);
        }
    }

    bool any_drained = false;
    VEC_EACH (change, &population->changes) {
        if (change->effect->op != EFFECT_SET) continue;

        double result = *cell_of(run, change, ARGUMENT_TARGET);
        FaultKind fault = fault_of_set(change, result);
        if (fault != FAULT_NONE) fail_change(run, change, fault, ARGUMENT_TARGET, -result);
        if (is_drained(change, result)) any_drained = true;
    }
    if (!any_drained) return;

    // Only now, since each SET of a stock had to see the overdraft.
    VEC_EACH (change, &population->changes) {
        double *cell = cell_of(run, change, ARGUMENT_TARGET);
        if (is_drained(change, *cell)) *cell = 0;
    }
}
