// The numbers behind TABLE and DATA, and the arithmetic of reading them.
#ifndef HECTOR_CURVE_H
#define HECTOR_CURVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "runtime/program/primitives.h"

typedef enum { LOOKUP_LINEAR, LOOKUP_STEP, LOOKUP_EXTEND } LookupMode;

// At least one point. `x` rises strictly; without it the values are evenly spaced, at 0, 1, 2 and so on.
typedef struct {
    const double *x, *y;
    uint32_t count;
} Curve;

typedef struct {
    const double *values;
    uint32_t rows, columns;
} Matrix;

// Two neighbouring points.
typedef struct {
    double x0, y0, x1, y1;
} Segment;

// The first point of the segment that holds x, or of the nearest one.
static inline size_t curve_find(const Curve *curve, double x) {
    size_t last = curve->count < 2 ? 0 : curve->count - 2;
    if (!curve->x) {
        if (x >= (double)last) return last;
        return x > 0 ? (size_t)x : 0;
    }

    // A binary search whose number of rounds does not depend on x, so that no branch is mispredicted.
    size_t point = 0;
    for (size_t left = last + 1; left > 1; left -= left / 2) {
        size_t half = left / 2;
        point += curve->x[point + half] <= x ? half : 0;
    }
    return point;
}

// The same, where x has probably gone on from the segment at `last` to the next, as time does through data.
static inline size_t curve_find_after(const Curve *curve, double x, size_t last) {
    bool has_next = curve->x && curve->count > 2 && last < curve->count - 2;
    if (has_next && x >= curve->x[last + 1] && x < curve->x[last + 2]) return last + 1;
    return curve_find(curve, x);
}

// The segment that starts at a point. A single point makes a level one.
static inline Segment curve_segment(const Curve *curve, size_t point) {
    if (curve->count < 2) return (Segment){.x0 = 0, .y0 = curve->y[0], .x1 = 1, .y1 = curve->y[0]};

    double x0 = curve->x ? curve->x[point] : (double)point;
    double x1 = curve->x ? curve->x[point + 1] : x0 + 1;
    return (Segment){.x0 = x0, .y0 = curve->y[point], .x1 = x1, .y1 = curve->y[point + 1]};
}

// Whether a point starts the segment for x. The first and the last also serve all that is beyond them, as data that has
// run out is.
static inline bool curve_segment_holds(const Curve *curve, size_t point, double x) {
    if (point >= curve->count - 1) return false;

    Segment segment = curve_segment(curve, point);
    bool has_reached = x >= segment.x0 || point == 0;
    bool has_passed = x >= segment.x1 && point < curve->count - 2;
    return has_reached && !has_passed;
}

// What a curve follows around some x: it is `level` at `from`, and goes up by `rise` in each `run`, unless it is flat.
typedef struct {
    double from, level, rise, run;
    bool is_flat;
} CurveLine;

#define CURVE_LINE_AT(line, x) \
    prim_add((line).level, prim_divide(prim_multiply(prim_subtract(x, (line).from), (line).rise), (line).run))

// The line at x, which may lie outside the segment. This has no branches, so that a loop of it is vectorised.
static inline CurveLine segment_line(Segment segment, LookupMode mode, double x) {
    bool after = x >= segment.x1;
    bool outside = after | (x < segment.x0);

    // Measuring from the last point that x has reached makes the value at each point exact. A NaN takes the slope,
    // which passes it on.
    return (CurveLine){
        .from = after ? segment.x1 : segment.x0,
        .level = after ? segment.y1 : segment.y0,
        .rise = segment.y1 - segment.y0,
        .run = segment.x1 - segment.x0,
        .is_flat = ((mode == LOOKUP_STEP) & (x == x)) | ((mode == LOOKUP_LINEAR) & outside),
    };
}

static inline double segment_at(Segment segment, LookupMode mode, double x) {
    CurveLine line = segment_line(segment, mode, x);
    double sloped = CURVE_LINE_AT(line, x);
    return line.is_flat ? line.level : sloped;
}

static inline double curve_at(const Curve *curve, LookupMode mode, double x) {
    return segment_at(curve_segment(curve, curve_find(curve, x)), mode, x);
}

// Where x falls among evenly spaced values that run from `low` to `high`.
static inline double curve_position(const Curve *curve, double x, double low, double high) {
    return (x - low) * (curve->count - 1) / (high - low);
}

// Rows and columns count from 0. Outside the matrix the value is 0.
static inline double matrix_at(const Matrix *matrix, double row, double column) {
    bool inside = row >= 0 && row < matrix->rows && column >= 0 && column < matrix->columns;
    return inside ? matrix->values[(size_t)row * matrix->columns + (size_t)column] : 0;
}

#endif
