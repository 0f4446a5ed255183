// A run's fused sums (runtime/native/sums.h): which of its tasks can add them up, and how they are kept up to date.
#include <stdlib.h>

#include "runtime/engine/native.h"

// ---- Choosing them

// Whether the run takes several steps at a time, with nothing but its tasks writing to the columns.
static bool takes_steps_unseen(const Program *program) {
    if (program->agents || program->observes_each_step || method_is_adaptive(program->clock.method)) return false;
    return program->final_only || program->clock.save_every > 1;
}

// How many sums the task's code can add up.
static uint8_t capacity_for_sums(const Run *run, EntryPoint entry, const Task *task, const NativeProgram *native) {
    if (!task->wide || !native_compiles(run, entry, task) || !engine_may_divide_in_chunks(run->engine, task)) return 0;
    if (!task_is_one_segment(run->program, task, &native->tasks[task->number].windows)) return 0;
    return (uint8_t)code_most_sums(vector_lanes(run));
}

bool native_find_sums(const Run *run, NativeProgram *native) {
    const Program *program = run->program;
    if (!takes_steps_unseen(program)) return true;

    uint8_t *capacities = calloc(program->task_count + 1, sizeof *capacities);
    if (!capacities) return false;

    for (int entry = ENTRY_STEP; entry < ENTRY_POINTS; entry++)
        VEC_EACH (task, &program->entries[entry].tasks)
            capacities[task->number] = capacity_for_sums(run, entry, task, native);

    bool found = sums_find(&native->sums, program, capacities);
    free(capacities);
    return found;
}

// ---- Their values

void native_join_sums(const TaskSums *sums) {
    for (uint32_t i = 0; i < sums->count; i++) {
        FusedSum *sum = sums->items[i];

        double value = op_neutral(OP_ADD);
        for (uint32_t chunk = 0; chunk < sum_chunks(sum->rows.count); chunk++) value += sum->chunks[chunk];
        sum->value = value;
    }
}

void native_refresh_sums(Run *run) {
    const Engine *engine = run->engine;
    if (!engine->native) return;

    VEC_EACH (sum, &engine->native->sums)
        sum->value = engine->kernels->sum(engine, run->columns[sum->column], sum->rows);
}

const TaskSums *native_sums_of(const Run *run, const Task *task) {
    static const TaskSums none = {0};
    const NativeProgram *native = run->engine->native;
    return native ? &native->tasks[task->number].sums : &none;
}
