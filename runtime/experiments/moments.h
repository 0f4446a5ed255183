// The mean and spread of finite numbers of any size, summed in one fixed order.
#ifndef HECTOR_MOMENTS_H
#define HECTOR_MOMENTS_H

#include <stddef.h>

typedef struct {
    double mean, min, max;
    double sd; // of a sample: divided by count - 1, and 0 for a single value
} Moments;

// Needs at least one value.
Moments moments_of(const double *values, size_t count);

// Pearson's correlation of two columns, each with its moments. It is 0 where either does not vary.
double correlation_of(const double *a, Moments of_a, const double *b, Moments of_b, size_t count);

#endif
