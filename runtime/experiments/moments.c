// Two passes over values that are shifted and scaled by their range, so that squares neither overflow nor vanish, and
// equal values give exactly their value.
#include "runtime/experiments/moments.h"

#include <assert.h>
#include <float.h>
#include <math.h>

Moments moments_of(const double *values, size_t count) {
    assert(count > 0);
    double min = values[0];
    double max = values[0];
    for (size_t i = 1; i < count; i++) {
        if (values[i] < min) min = values[i];
        if (values[i] > max) max = values[i];
    }
    if (min == max) return (Moments){.mean = min, .min = min, .max = max};

    // A power of two scales without rounding. The origin is the point of the range that is nearest to 0.
    double half_range = fmax(max / 2 - min / 2, DBL_MIN);
    double scale = ldexp(1, -ilogb(half_range));
    double origin = fmin(fmax(0, min), max) * scale;

    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += values[i] * scale - origin;
    double mean = origin + sum / (double)count;

    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        double deviation = values[i] * scale - mean;
        squares += deviation * deviation;
    }
    double sd = sqrt(squares / (double)(count - 1));
    return (Moments){.mean = mean / scale, .min = min, .max = max, .sd = sd / scale};
}

double correlation_of(const double *a, Moments of_a, const double *b, Moments of_b, size_t count) {
    if (of_a.min == of_a.max || of_b.min == of_b.max) return 0;

    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += (a[i] - of_a.mean) / of_a.sd * ((b[i] - of_b.mean) / of_b.sd);
    return sum / (double)(count - 1);
}
