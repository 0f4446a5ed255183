// A run is the mutable side of a program: its columns, its time and how it has fared. With `program->lanes` above 1
// it is that many runs side by side, each with its own inputs and status.
#ifndef HECTOR_RUN_H
#define HECTOR_RUN_H

#include "runtime/engine/eval.h"

typedef enum { VECTORS_BASELINE, VECTORS_AVX2, VECTORS_AVX512, VECTORS_BEST } VectorSet;

// Whether a run's tasks become machine code: where that pays, never, or wherever they can.
typedef enum { CODE_AUTOMATIC, CODE_INTERPRETED, CODE_NATIVE } CodeChoice;

// What the engine needs from outside. Zero is one thread on baseline vectors.
typedef struct {
    VectorSet vectors; // the widest to use, if the processor has it
    CodeChoice code;
    uint32_t threads;
    // Calls work(argument, i) for each i below `threads`, at the same time, and returns when all are done.
    void (*parallel_for)(void *context, void (*work)(void *argument, uint32_t index), void *argument);
    void *context;
    const Arena *interruptible; // see EvalEnvironment; only for one thread
} Host;

// The same, on one thread.
static inline Host host_without_threads(const Host *host) {
    return (Host){.vectors = host->vectors, .code = host->code, .threads = 1};
}

typedef enum { LANE_RUNNING, LANE_ENDED, LANE_FAILED } LaneStatus;

typedef struct {
    LaneStatus status;
    uint64_t number;     // keys the draws: 0 for a single run, else the run's number in its experiment
    uint64_t step;       // where it ended, or where the failure was noticed
    uint64_t sound_step; // the stocks were finite here
    bool unfinished;     // it reached STOP, and its UNTIL did not hold
    Fault fault;
} Lane;

typedef struct Run {
    const Program *program;
    uint64_t step;
    double clock[CLOCK_VALUES];
    double **columns; // for each variable; NULL where it is not stored
    Table *tables;
    Links *links;
    Lane *lanes;
    struct Engine *engine;
    struct Population *population; // or NULL
} Run;

typedef enum {
    RUN_ROW,  // the reported values of this step are in their columns, and finite in every lane that has not failed
    RUN_BUSY, // some work was done; a chance to show progress or to give up
    RUN_OVER, // every lane has ended or failed
} RunEvent;

// Returns NULL when memory runs out. The program must outlive the run.
Run *run_new(const Program *program, const Host *host);
// A run that goes on from where this one is, on its own. Returns NULL when memory runs out.
Run *run_copy(const Run *run, const Host *host);
// The same, made of another run of the program, whose code is bound already. That has no population, and is freed
// when memory runs out.
Run *run_copy_over(Run *spare, const Run *run);
void run_free(Run *run);
// The same, for arena_guard.
static inline void run_release(void *run) {
    run_free(run);
}

// An input is set by writing its slot's cell, where NaN stands for the model's own value. It lasts over restarts.
static inline double *run_cell(const Run *run, uint32_t variable, uint32_t row, uint32_t lane) {
    uint32_t lanes = column_lanes(run->program, variable);
    if (lanes == 1) return run->columns[variable] + row;
    return run->columns[variable] + (size_t)row * lanes + lane;
}

// The values of a row that is gone mean nothing; those that are reported are NaN.
static inline bool run_row_is_gone(const Run *run, uint32_t table, uint32_t row) {
    return run->population && run->tables[table].marks[row] & ROW_GONE;
}

// Goes to step 0 with the inputs and lane numbers as they stand. Any lanes from `used` on count as ended.
void run_start(Run *run, uint32_t used);
// Goes on to the next step that is saved, or at which a lane ends by UNTIL.
RunEvent run_next(Run *run);
// Whether the lane has a row at the step that run_next stopped on.
bool run_has_row(const Run *run, uint32_t lane);

// Finer control, for stepping and diagnosis. A step is run_observe, which may be left out unless the program
// `observes_each_step`, then run_stage until it returns true. An adaptive method's whole step is one stage.
void run_observe(Run *run);
bool run_stage(Run *run);
// Between steps, after a slot has been written: works out again the constants of a changeable model.
void run_refresh(Run *run);
// For a lane whose UNTIL does not hold at the last step: marks it as unfinished or fails it, as the clock's ending
// says.
void run_miss_until(Run *run, uint32_t lane);
// Fails each lane in which a stock is not finite.
void run_check_stocks(Run *run);
// The same for the reported values, after run_observe.
void run_check_outputs(Run *run);
// An evaluator that reads one lane's stored columns. It is the run's own, and good until the run goes on.
Evaluator *run_evaluator(Run *run, uint32_t lane);

// Which vectors a run would use, and their name.
VectorSet vectors_available(VectorSet widest);
const char *vectors_name(VectorSet vectors);

#endif
