// Writes the integration method as equations over the derivatives. A fixed-step method's updates then fuse with the
// code that works the derivatives out, which saves storing those. An adaptive method only has them stored, for the
// solver in runtime/solver.
//
// No update reads a state that another update of its entry point writes, so updates never depend on each other's order.
#include <assert.h>

#include "compiler/ir/builder.h"
#include "compiler/passes/passes.h"

#define IN(entry) (1u << (entry))

// The state whose updates are being written.
typedef struct {
    IrModule *module;
    uint32_t id;
    const IrArray *state;
    Rows rows; // those that have a `change`
} Integration;

static IrValue load_own(IrBuilder *builder, uint32_t array) {
    return ir_load(builder, array, ir_at_own_row(ir_array(builder->module, array)->space));
}

// Closes the builder, whose value becomes the target's in these entry points.
static void add_update(const Integration *integration, uint32_t target, unsigned entries, IrBuilder *builder,
                       IrValue value) {
    IrModule *module = integration->module;
    if (ir_array(module, target)->nonnegative) value = ir_binary_number(builder, value, OP_MAX, 0);

    uint32_t id = ir_add_array(module, integration->state->space, IR_UPDATE, target);
    ir_array(module, id)->change = target;
    ir_array(module, id)->entries = (uint8_t)entries;
    ir_define(module, id, integration->rows, ir_finish(builder, value));
}

static void add_copy(const Integration *integration, uint32_t target, unsigned entries, uint32_t source) {
    IrBuilder builder = ir_open(integration->module);
    add_update(integration, target, entries, &builder, load_own(&builder, source));
}

// target += source * factor
static void add_accumulation(const Integration *integration, uint32_t target, unsigned entries, uint32_t source,
                             double factor) {
    IrBuilder builder = ir_open(integration->module);
    IrValue so_far = load_own(&builder, target);
    IrValue increment = ir_binary_number(&builder, load_own(&builder, source), OP_MUL, factor);
    add_update(integration, target, entries, &builder, ir_binary(&builder, so_far, OP_ADD, increment));
}

// A state that only updates write.
static uint32_t add_workspace(const Integration *integration) {
    return ir_add_array(integration->module, integration->state->space, IR_LATCH, integration->id);
}

// ---- Euler

static void integrate_euler(const Integration *integration) {
    const IrArray *stock = integration->state;
    double dt = integration->module->clock.dt;

    if (stock->after != NONE) {
        add_copy(integration, integration->id, IN(ENTRY_STEP), stock->after);
    } else {
        add_accumulation(integration, integration->id, IN(ENTRY_STEP), stock->change, stock->drains ? -dt : dt);
    }
}

// ---- Runge-Kutta

// Returns the array in which the stages before the last add up their values of `source`, with the method's weights.
static uint32_t add_weighted_sum(const Integration *integration, uint32_t source) {
    const FixedScheme *scheme = &fixed_schemes[integration->module->clock.method];
    uint32_t sum = add_workspace(integration);

    IrBuilder builder = ir_open(integration->module);
    IrValue first = ir_binary_number(&builder, load_own(&builder, source), OP_MUL, scheme->first_weight);
    add_update(integration, sum, IN(ENTRY_STEP), &builder, first);

    add_accumulation(integration, sum, IN(ENTRY_MIDDLE), source, scheme->middle_weight);
    return sum;
}

// The mean of `source` over the stages, as the last one has it.
static IrValue weighted_mean(IrBuilder *builder, uint32_t sum, uint32_t source) {
    IrValue so_far = load_own(builder, sum);
    IrValue total = ir_binary(builder, so_far, OP_ADD, load_own(builder, source));
    return ir_binary_number(builder, total, OP_DIV, fixed_schemes[builder->module->clock.method].divisor);
}

// The level at the step's start, moved along a slope as far as this stage goes.
static IrValue stride_from(const Integration *integration, IrBuilder *builder, uint32_t start, IrValue slope) {
    IrValue move = ir_binary(builder, slope, OP_MUL, ir_clock(builder, CLOCK_STRIDE));
    return ir_binary(builder, load_own(builder, start), integration->state->drains ? OP_SUB : OP_ADD, move);
}

static void add_trial_stages(const Integration *integration, uint32_t start) {
    const IrArray *stock = integration->state;
    IrBuilder builder = ir_open(integration->module);
    IrValue level = stride_from(integration, &builder, start, load_own(&builder, stock->change));

    if (stock->after != NONE) {
        IrValue stride = ir_clock(&builder, CLOCK_STRIDE);
        IrValue is_whole_step = ir_binary_number(&builder, stride, OP_EQ, integration->module->clock.dt);
        level = ir_select(&builder, is_whole_step, load_own(&builder, stock->after), level);
    }
    add_update(integration, integration->id, IN(ENTRY_STEP) | IN(ENTRY_MIDDLE), &builder, level);
}

static void add_last_stage(const Integration *integration, uint32_t start, uint32_t slopes, uint32_t afters) {
    const IrArray *stock = integration->state;
    IrBuilder builder = ir_open(integration->module);
    IrValue level = stride_from(integration, &builder, start, weighted_mean(&builder, slopes, stock->change));

    // The mean of `after` is the same level but for rounding, and is the more exact where little is left.
    if (stock->after != NONE) {
        IrValue left = weighted_mean(&builder, afters, stock->after);
        IrValue half = ir_binary_number(&builder, load_own(&builder, start), OP_MUL, 0.5);
        level = ir_select(&builder, ir_binary(&builder, left, OP_LT, half), left, level);
    }
    add_update(integration, integration->id, IN(ENTRY_LAST), &builder, level);
}

static void integrate_in_stages(const Integration *integration) {
    IrModule *module = integration->module;
    const IrArray *stock = integration->state;

    uint32_t start = ir_add_array(module, stock->space, IR_HELD, integration->id);
    IrBuilder builder = ir_open(module);
    ir_define(module, start, integration->rows, ir_finish(&builder, load_own(&builder, integration->id)));

    uint32_t slopes = add_weighted_sum(integration, stock->change);
    uint32_t afters = stock->after == NONE ? NONE : add_weighted_sum(integration, stock->after);
    add_trial_stages(integration, start);
    add_last_stage(integration, start, slopes, afters);
}

// ---- Adaptive methods

static void store_derivative(const Integration *integration) {
    IrModule *module = integration->module;
    const IrArray *stock = integration->state;
    uint32_t derivative = add_workspace(integration);

    add_copy(integration, derivative, IN(ENTRY_STEP) | IN(ENTRY_MIDDLE), stock->change);
    VEC_PUSH(module->program_arena, &module->derivatives,
             (StockDerivative){integration->id, derivative, stock->drains, stock->nonnegative});
}

// The rows of all the array's equations.
static Rows assigned_rows(IrModule *module, const IrArray *array) {
    if (array->equation_count == 1) return array->equations->rows;

    Ids rows = {0};
    for (uint32_t row = 0; row < module->spaces.items[array->space].rows; row++)
        if (ir_equation_at(array, row)) VEC_PUSH(module->program_arena, &rows, row);
    return rows_of(rows.items, rows.count);
}

void pass_integrate(IrModule *module) {
    assert(module->form == IR_EQUATIONS);
    Method method = module->clock.method;

    for (uint32_t id = 0, count = (uint32_t)module->arrays.count; id < count; id++) {
        const IrArray *state = ir_array(module, id);
        if (!ir_is_state(state) || state->change == NONE) continue;

        const IrArray *change = ir_array(module, state->change);
        if (!change->equation_count) continue;

        Integration integration = {module, id, state, assigned_rows(module, change)};
        if (state->timing == IR_LATCH) {
            add_copy(&integration, id, IN(method_has_stages(method) ? ENTRY_LAST : ENTRY_STEP), state->change);
        } else if (method_is_adaptive(method)) {
            store_derivative(&integration);
        } else if (method_has_stages(method)) {
            integrate_in_stages(&integration);
        } else {
            integrate_euler(&integration);
        }
    }
}
