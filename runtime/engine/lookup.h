// Reads tables for many lanes at once, as part of kernels.c: first each lane's segment, then the arithmetic in vectors.
#include "runtime/engine/engine.h"
#include "runtime/engine/vector.h"

// A lookup's arguments. Only evenly spaced values have a range.
enum { CURVE_ARGUMENT, X_ARGUMENT, LOW_ARGUMENT, HIGH_ARGUMENT };

// A segment for each lane of a vector.
typedef struct {
    _Alignas(Vector) double x0[VECTOR_LANES], y0[VECTOR_LANES], x1[VECTOR_LANES], y1[VECTOR_LANES];
} Segments;

// The arithmetic is for numbers, and the C compiler makes one vector of this loop.
INLINE void read_segments(const Segments *s, LookupMode mode, const double *x, double *restrict out) {
    for (size_t i = 0; i < VECTOR_LANES; i++)
        out[i] = segment_at((Segment){s->x0[i], s->y0[i], s->x1[i], s->y1[i]}, mode, x[i]);
}

// One coordinate of one end of each of a curve's segments. A short curve's are in registers, and
// a long one's are read lane by lane.
typedef struct {
    const double *numbers;
    RegisterTable register_table;
} SegmentEnds;

INLINE Vector end_at(SegmentEnds ends, bool in_registers, IntVector point) {
    return in_registers ? register_table_fetch(ends.register_table, point) : VECTOR_FROM(ends.numbers, point);
}

// Tries each point of a short curve, and halves a long one as curve_find does. Several vectors go in step, since one
// would wait on itself. Columns have room for the lanes after `count`.
INLINE void read_in_step(const Curve *curve, const double *xs, bool in_registers, LookupMode mode, const Vector *x,
                         size_t count, double *restrict out) {
    enum { IN_STEP = 4 };
    uint32_t segments = curve->count - 1;
    uint32_t held = in_registers ? segments : 0;
    SegmentEnds x0 = {xs, register_table_of(xs, held)};
    SegmentEnds x1 = {xs + 1, register_table_of(xs + 1, held)};
    SegmentEnds y0 = {curve->y, register_table_of(curve->y, held)};
    SegmentEnds y1 = {curve->y + 1, register_table_of(curve->y + 1, held)};

    for (size_t i = 0; i * VECTOR_LANES < count; i += IN_STEP) {
        IntVector points[IN_STEP];
        UNROLLED (size_t k = 0; k < IN_STEP; k++) points[k] = (IntVector){0};

        // A short curve: the last point that x has reached.
        for (uint32_t point = 1; in_registers && point < segments; point++)
            UNROLLED (size_t k = 0; k < IN_STEP; k++)
                points[k] = (IntVector)PICK(IS(BROADCAST(xs[point]), LE, x[i + k]), (Vector)((IntVector){0} + point),
                                            (Vector)points[k]);

        // A long one: binary search.
        for (uint64_t left = segments; !in_registers && left > 1; left -= left / 2)
            UNROLLED (size_t k = 0; k < IN_STEP; k++) {
                IntVector further = points[k] + left / 2;
                points[k] =
                    (IntVector)PICK(IS(VECTOR_FROM(xs, further), LE, x[i + k]), (Vector)further, (Vector)points[k]);
            }

        UNROLLED (size_t k = 0; k < IN_STEP; k++) {
            Segments s;
            *(Vector *)s.x0 = end_at(x0, in_registers, points[k]);
            *(Vector *)s.y0 = end_at(y0, in_registers, points[k]);
            *(Vector *)s.x1 = end_at(x1, in_registers, points[k]);
            *(Vector *)s.y1 = end_at(y1, in_registers, points[k]);
            read_segments(&s, mode, (const double *)(x + i + k), out + (i + k) * VECTOR_LANES);
        }
    }
}

// From step to step x seldom leaves its segment, and a branch that says so is faster than any search.
static inline double lookup_near(const BoundInstruction *call, const ConstantPool *pool, const double *in,
                                 uint32_t *last) {
    const Curve *curve = curve_numbered(pool, in[CURVE_ARGUMENT]);
    double x = in[X_ARGUMENT];
    if (call->count > LOW_ARGUMENT) x = curve_position(curve, x, in[LOW_ARGUMENT], in[HIGH_ARGUMENT]);

    if (!curve_segment_holds(curve, *last, x)) *last = (uint32_t)curve_find_after(curve, x, *last);
    return segment_at(curve_segment(curve, *last), call->intrinsic->op, x);
}

// `in` is the curve's number, x, and the range of x.
INLINE double lane_position(const Curve *curve, const double *const *in, size_t lane) {
    return curve_position(curve, in[X_ARGUMENT][lane], in[LOW_ARGUMENT][lane], in[HIGH_ARGUMENT][lane]);
}

// `shared` says that all lanes read one curve.
static void call_lookup(const BoundInstruction *call, const ConstantPool *pool, const double *const *in, bool shared,
                        size_t count, double *restrict out) {
    const Curve curve = *curve_numbered(pool, in[CURVE_ARGUMENT][0]);
    LookupMode mode = call->intrinsic->op;
    bool has_range = call->count > LOW_ARGUMENT;
    bool in_registers = curve.count <= REGISTER_TABLE_SIZE + 1;

    // Vectors need one curve to search, and a long one that is evenly spaced needs no search.
    if (!shared || curve.count < 2 || (!curve.x && !in_registers)) {
        size_t point = 0;
        for (size_t i = 0; i < count; i++) {
            const Curve *own = shared ? &curve : curve_numbered(pool, in[CURVE_ARGUMENT][i]);
            double x = has_range ? lane_position(own, in, i) : in[X_ARGUMENT][i];

            // Series that are read at one time mostly have their points at the same times too.
            bool at_same_x = i > 0 && x == in[X_ARGUMENT][i - 1];
            if (!at_same_x || !curve_segment_holds(own, point, x)) point = curve_find(own, x);
            out[i] = segment_at(curve_segment(own, point), mode, x);
        }
        return;
    }

    double positions[TILE];
    if (has_range)
        for (size_t i = 0; i < count; i++) positions[i] = lane_position(&curve, in, i);
    const Vector *x = (const Vector *)(has_range ? positions : in[X_ARGUMENT]);
    const double *xs = curve.x ? curve.x : COUNTING;

    // The branches only tell the C compiler what it may take as constant.
    if (!in_registers) {
        read_in_step(&curve, xs, false, mode, x, count, out);
    } else if (mode == LOOKUP_LINEAR) {
        read_in_step(&curve, xs, true, LOOKUP_LINEAR, x, count, out);
    } else {
        read_in_step(&curve, xs, true, mode, x, count, out);
    }
}
