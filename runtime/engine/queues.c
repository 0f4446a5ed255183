// The memory of delays' queues. A fixed delay's has its length from the start.
//
// The history of a delay that changes has a slot for each step so far, until it is as long as its
// delay can get, and only then wraps around. So a run that ends early never pays for the steps that it did not take.
#include <stdlib.h>
#include <string.h>

#include "runtime/engine/engine.h"

// Whether all of a run's queues may hold this many values.
static bool may_queue(double values) {
    return values <= MAX_QUEUED_VALUES && values <= (double)(SIZE_MAX / sizeof(double));
}

// One byte more, so that NULL always means that memory has run out.
static size_t bytes_for(size_t values) {
    return values * sizeof(double) + 1;
}

static void free_ring(RingBuffer *ring) {
    free(ring->values);
    free(ring->cell_of_row);
    *ring = (RingBuffer){0};
}

void engine_free_rings(Run *run) {
    VEC_EACH (queue, &run->program->queues) free_ring(&run->engine->rings[queue->latch]);
}

// The rows of a column outside which it is 0. One piece of a large array has few, and touches no page of the rest.
static Rows rows_in_use(const Run *run, uint32_t variable) {
    const Column *column = &run->program->columns.items[variable];
    Rows rows = column_rows(run, variable);
    if (column->views || column->given) rows = (Rows){0, run->tables[column->table].rows, NULL};
    return rows;
}

// The longest delay of any row or lane, in steps.
static double initial_slots(const Run *run, const DelayQueue *queue) {
    Rows rows = rows_in_use(run, queue->latch);
    size_t lanes = column_lanes(run->program, queue->latch);
    const double *steps = run->columns[queue->steps] + rows.first * lanes;

    double longest = 1;
    for (size_t i = 0; i < rows.count * lanes; i++) longest = fmax(longest, steps[i]);

    // What is due after the run's end is never read.
    return fmin(longest, (double)run->program->clock.steps + 2);
}

// Puts the latch's initial value in every slot, for the rows that have the delay.
static void fill_ring(const Run *run, RingBuffer *ring, uint32_t latch) {
    Rows rows = rows_in_use(run, latch);
    size_t lanes = column_lanes(run->program, latch);
    size_t first = rows.first * lanes;

    for (size_t slot = 0; slot < ring->slots; slot++)
        memcpy(ring->values + slot * ring->cells + first, run->columns[latch] + first,
               rows.count * lanes * sizeof(double));
}

bool engine_fill_rings(Run *run) {
    double total = 0;
    run->engine->history_steps = 0;

    VEC_EACH (queue, &run->program->queues) {
        size_t cells = column_cells(run, queue->latch);
        double slots = initial_slots(run, queue);
        total += slots * (double)cells;
        if (!may_queue(total)) return false;

        RingBuffer *ring = &run->engine->rings[queue->latch];
        free_ring(ring);
        *ring = (RingBuffer){.slots = (size_t)slots, .cells = cells};
        ring->values = malloc(bytes_for(ring->slots * cells));
        if (!ring->values) return false;

        fill_ring(run, ring, queue->latch);
    }
    return true;
}

static bool copy_ring(RingBuffer *copy, const RingBuffer *ring) {
    size_t values = ring->slots * ring->cells;
    *copy = (RingBuffer){.values = malloc(bytes_for(values)), .slots = ring->slots, .cells = ring->cells};
    if (!copy->values) return false;
    if (values) memcpy(copy->values, ring->values, values * sizeof(double));
    if (!ring->cell_of_row) return true;

    copy->cell_of_row = malloc(ring->cells * sizeof(uint32_t));
    if (!copy->cell_of_row) return false;
    memcpy(copy->cell_of_row, ring->cell_of_row, ring->cells * sizeof(uint32_t));
    return true;
}

bool engine_copy_rings(Run *copy, const Run *run) {
    VEC_EACH (queue, &run->program->queues)
        if (!copy_ring(&copy->engine->rings[queue->latch], &run->engine->rings[queue->latch])) return false;
    return true;
}

// ---- Histories

static double cells_in_slot(const Run *run, const DelayQueue *queue) {
    return (double)run->engine->rings[queue->latch].cells;
}

static double values_queued(const Run *run) {
    double total = 0;
    VEC_EACH (queue, &run->program->queues)
        total += (double)run->engine->rings[queue->latch].slots * cells_in_slot(run, queue);
    return total;
}

// Gives each history that is not yet at its full length this many slots. False past the limit, or without memory.
static bool grow_to(Run *run, double slots) {
    double total = values_queued(run);
    VEC_EACH (queue, &run->program->queues) {
        RingBuffer *ring = &run->engine->rings[queue->latch];
        double wanted = fmin(slots, queue->longest);
        double cells = cells_in_slot(run, queue);
        if (wanted <= (double)ring->slots) continue;

        total += (wanted - (double)ring->slots) * cells;
        if (!may_queue(total)) return false;

        double *values = realloc(ring->values, bytes_for((size_t)(wanted * cells)));
        if (!values) return false;
        ring->values = values;
        ring->slots = (size_t)wanted;
    }
    return true;
}

bool engine_grow_histories(Run *run, uint64_t last_step) {
    Engine *engine = run->engine;
    if (last_step < engine->history_steps) return true;

    // Growing by a share keeps the copying linear.
    uint64_t steps = last_step + last_step / 4 + 1;
    if (steps > run->program->clock.steps && last_step <= run->program->clock.steps)
        steps = run->program->clock.steps + 1;
    if (grow_to(run, (double)steps)) {
        engine->history_steps = steps;
        return true;
    }

    engine_fail_run(run, FAULT_MEMORY);
    return false;
}
