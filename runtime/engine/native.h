// Machine code for a run's tasks, in place of the interpreter's machines. It gives the same bits.
#ifndef HECTOR_ENGINE_NATIVE_H
#define HECTOR_ENGINE_NATIVE_H

#include "runtime/engine/engine.h"
#include "runtime/native/code.h"
#include "runtime/native/tracer.h"

// A vector task does these in turn for each tile of lanes: the gathers of a segment, its code, and the call after it.
typedef enum { PHASE_GATHER, PHASE_CODE, PHASE_CALL } NativePhaseKind;

typedef struct {
    NativePhaseKind kind;
    uintptr_t code; // its number in the unit until that is finished, and then the function
    const BoundInstruction *instruction;
    size_t offset; // where a gather puts its values
} NativePhase;

// A scalar task is one PHASE_CODE. One that the interpreter keeps has no phases.
typedef struct NativeTask {
    NativePhase *phases;
    uint32_t phase_count;
    bool repeats; // it takes steps by itself, as `counter` says
    size_t lanes; // that it was compiled for, with any idle ones
    WindowTable windows;
    TaskSums sums;
} NativeTask;

typedef struct NativeProgram {
    CodeUnit *unit;
    NativeTask *tasks; // by their numbers
    CallBatch *batches;
    SumTable sums;
    StepCounter counter;

    // Each worker's scratch memory: first what is gathered, and then the spill slots.
    char *scratch;
    size_t gathered_bytes, scratch_bytes;
} NativeProgram;

static inline uint32_t vector_lanes(const Run *run) {
    return (uint32_t)run->engine->kernels->widths[WIDTH_VECTOR].lanes;
}

// ---- native_compile.c

// Whether the task is one that gets machine code.
bool native_compiles(const Run *run, EntryPoint entry, const Task *task);

// Counts steps that are about to be taken, and compiles the tasks once those so far and ahead repay that.
void native_consider(Run *run, double steps);

// Compiles the tasks again, after columns have moved. Wherever that fails, the interpreter goes on.
void native_recompile(Run *run);

void native_free(Run *run);

// ---- native.c

// How many lanes machine code does for those from `first` up to `end`: whole vectors, where idle lanes do no harm.
size_t native_lanes(const Run *run, const Task *task, const NativeTask *compiled, size_t first, size_t end);

// For a range whose `end` is its first lane: gives it the task's machine code, and as many of the lanes up to `counted`
// as that takes. False if that is none.
bool native_attach(const Run *run, const Task *task, LaneRange *range);

// What a task that repeats calls for an assertion that fails.
CODE_CONVENTION void native_report_fault(const BoundInstruction *call, Worker *worker);

// ---- native_sums.c

// Fills in `native->sums`, once the tasks have their windows. False when memory runs out.
bool native_find_sums(const Run *run, NativeProgram *native);

// Works the fused sums out afresh. This goes before any steps, since others may have written the columns since the
// last.
void native_refresh_sums(Run *run);

// The sums that the task's code adds up.
const TaskSums *native_sums_of(const Run *run, const Task *task);
// Adds up the chunks of those sums, once threads have done their shares.
void native_join_sums(const TaskSums *sums);

#endif
