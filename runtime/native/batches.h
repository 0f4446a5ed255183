// A model of unlike equations has no lanes, yet it calls the same few functions again and again. Scalar code collects
// the arguments of calls that do not depend on each other, and has them worked out together in vectors.
#ifndef HECTOR_BATCHES_H
#define HECTOR_BATCHES_H

#include "runtime/native/trace.h"

enum { BATCH_LANES = 32 };

// The segment of its table that each lane last read. From step to step x seldom leaves it.
typedef struct {
    const Curve *curves[BATCH_LANES];
    double low[BATCH_LANES], high[BATCH_LANES]; // it serves from the first up to the second
    double x0[BATCH_LANES], y0[BATCH_LANES], x1[BATCH_LANES], y1[BATCH_LANES];
    uint32_t points[BATCH_LANES]; // at which it starts
} BatchTables;

// A table that is read by itself has no call while x stays from `low` up to `high`: the code works its line out.
typedef struct {
    double low, high;
    CurveLine line; // never flat; a flat one is given no rise instead
} KeptLine;

typedef struct CallBatch {
    _Alignas(64) double arguments[2][BATCH_LANES];
    double results[BATCH_LANES];
    BatchTables tables;
    KeptLine kept; // of a table by itself, which is a batch of one
    uint8_t op;    // an Op, or for tables a LookupMode
    uint32_t count;
    struct CallBatch *next;
} CallBatch;

// The functions that do a CallBatch, for a NATIVE_CALL or a NATIVE_CALL_IF.
typedef struct {
    uintptr_t maths, tables;
    uintptr_t one_table; // which also keeps its line
} BatchKernels;

// Reorders a scalar task's trace, and says what each NATIVE_FUNCTION calls, or replaces it with a lane of a batch. The
// batches are on the heap, and join the list at `batches`. When memory runs out, the trace says so.
void batch_functions(Trace *trace, const Program *program, const Task *task, const BatchKernels *kernels,
                     CallBatch **batches);

#endif
