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

typedef struct CallBatch {
    _Alignas(64) double arguments[2][BATCH_LANES];
    double results[BATCH_LANES];
    BatchTables tables;
    uint8_t op; // an Op, or for tables a LookupMode
    uint32_t count;
    struct CallBatch *next;
} CallBatch;

// The functions that do a CallBatch, as NativeCall describes them.
typedef struct {
    uintptr_t maths, tables; // NATIVE_CALLs
    uintptr_t one_table;     // a NATIVE_FUNCTION, for a batch of one
} BatchKernels;

// Reorders a scalar task's trace, and says what each NATIVE_FUNCTION calls, or replaces it with a lane of a batch. The
// batches are on the heap, and join the list at `batches`. When memory runs out, the trace says so.
void batch_functions(Trace *trace, const Program *program, const Task *task, const BatchKernels *kernels,
                     CallBatch **batches);

#endif
