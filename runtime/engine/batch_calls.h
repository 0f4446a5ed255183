// What the machine code of a scalar task calls, as part of kernels.c.
#include <float.h>

#include "runtime/engine/calls.h"

static CODE_CONVENTION void call_scalar(const BoundInstruction *call, Worker *worker) {
    if (call->intrinsic->kind == INTRINSIC_REDUCE) {
        *operand_address(call + CALL_DESTINATION, worker) = reduce_alone(call, worker);
    } else if (intrinsic_has_scalar_form(call->intrinsic)) {
        call_alone(call, worker);
    } else {
        call_lanes(call, worker, 0, 1);
    }
}

static CODE_CONVENTION void call_maths_batch(CallBatch *batch, Worker *worker) {
    (void)worker;
    call_maths(batch->op, (const double *[]){batch->arguments[0], batch->arguments[1]}, batch->count, batch->results);
}

INLINE bool is_in_segment(const BatchTables *tables, size_t lane, double x) {
    return (x >= tables->low[lane]) & (x < tables->high[lane]);
}

// Moves a lane on to the point of its table that starts the segment for x, and returns that segment.
INLINE Segment find_segment(BatchTables *tables, size_t lane, double x) {
    const Curve *curve = tables->curves[lane];
    tables->points[lane] = (uint32_t)curve_find_after(curve, x, tables->points[lane]);
    return curve_segment(curve, tables->points[lane]);
}

// The first segment and the last also serve beyond the table's ends.
static __attribute__((noinline)) void move_to_segment(BatchTables *tables, size_t lane, double x) {
    Segment segment = find_segment(tables, lane, x);
    size_t point = tables->points[lane];

    tables->x0[lane] = segment.x0;
    tables->y0[lane] = segment.y0;
    tables->x1[lane] = segment.x1;
    tables->y1[lane] = segment.y1;
    tables->low[lane] = point == 0 ? -INFINITY : segment.x0;
    tables->high[lane] = point + 2 >= tables->curves[lane]->count ? INFINITY : segment.x1;
}

INLINE double read_in_segment(const BatchTables *tables, size_t lane, LookupMode mode, double x) {
    return segment_at((Segment){tables->x0[lane], tables->y0[lane], tables->x1[lane], tables->y1[lane]}, mode, x);
}

static CODE_CONVENTION void call_table_batch(CallBatch *batch, Worker *worker) {
    (void)worker;
    BatchTables *tables = &batch->tables;
    const double *x = batch->arguments[0];
    LookupMode mode = batch->op;

    // Counting can be vectorised, and mostly all lanes stay.
    int64_t staying = 0;
    for (size_t lane = 0; lane < BATCH_LANES; lane++) staying += is_in_segment(tables, lane, x[lane]);
    for (size_t lane = 0; staying < batch->count && lane < batch->count; lane++)
        if (!is_in_segment(tables, lane, x[lane])) move_to_segment(tables, lane, x[lane]);

    for (size_t first = 0; first < batch->count; first += VECTOR_LANES)
        for (size_t lane = first; lane < first + VECTOR_LANES; lane++)
            batch->results[lane] = read_in_segment(tables, lane, mode, batch->arguments[0][lane]);
}

// The line at x, and the finite numbers about x that have the same.
static KeptLine line_to_keep(Segment segment, LookupMode mode, double x) {
    KeptLine kept = {segment.x0, segment.x1, segment_line(segment, mode, x)};
    if (x < segment.x0) kept = (KeptLine){-DBL_MAX, segment.x0, kept.line};
    if (x >= segment.x1) kept = (KeptLine){segment.x1, DBL_MAX, kept.line};
    if (!kept.line.is_flat) return kept;

    // Adding no rise leaves every level as it is but -0, which is therefore kept for no x.
    double level = kept.line.level;
    if (level == 0 && signbit(level)) kept.high = kept.low;
    kept.line = (CurveLine){.level = level, .run = 1};
    return kept;
}

static CODE_CONVENTION void read_one_table(CallBatch *batch, Worker *worker) {
    (void)worker;
    double x = batch->arguments[0][0];
    Segment segment = find_segment(&batch->tables, 0, x);

    batch->results[0] = segment_at(segment, batch->op, x);
    batch->kept = line_to_keep(segment, batch->op, x);
}
