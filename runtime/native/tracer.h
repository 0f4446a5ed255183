// Makes a task's trace from its bytecode, which is the fused IR with its rows, links and storage resolved.
#ifndef HECTOR_TRACER_H
#define HECTOR_TRACER_H

#include "runtime/native/sums.h"
#include "runtime/native/trace.h"
#include "runtime/native/windows.h"

// What code that repeats a step counts with. It goes on while `step` is below `end`, and does at least one.
typedef struct {
    double step, end;
} StepCounter;

typedef struct TraceSource {
    const Program *program;
    const Task *task;
    const WindowTable *windows;
    const SumTable *sums;     // that a scalar task may read
    const TaskSums *own_sums; // that the task adds up
    StepCounter *counter;     // NULL unless the trace is to repeat

    // Where an instruction's operand is, unless that is a spare register.
    NativePlace (*locate)(const struct TraceSource *source, Instruction instruction);
    // What a scalar task calls for the instruction with this number.
    NativeCall (*callee)(const struct TraceSource *source, uint32_t at);
} TraceSource;

// Whether a scalar task that is all of Euler's step could repeat by itself: none of its calls needs the run's clock,
// except to report a fault.
bool task_can_repeat(const Program *program, const Task *task);

// Whether a vector task is all generated code, with no call or gather for the engine to make.
bool task_is_one_segment(const Program *program, const Task *task, const WindowTable *windows);

// The task has no I_SCATTER. When memory runs out, the trace says so. Either way the caller frees it.
Trace trace_task(const TraceSource *source);

#endif
