// A column in rising order, sorted lazily. Its values are distributed over buckets of equal width, and a bucket is
// sorted when a rank in it is first asked for. Cutting a column into bins needs only a few of them.
#ifndef HECTOR_RANKING_H
#define HECTOR_RANKING_H

#include "runtime/base/arena.h"

// With more buckets, what is kept for each would not stay in the cache.
enum { MOST_EVEN_BUCKETS = 4096 };

// Divides a range into buckets of equal width. A greater value never has an earlier bucket.
typedef struct {
    double low, scale;
    double first, last; // the buckets at the ends; a constant 0 would keep the clamp from being two instructions
} EvenBuckets;

// `count` is from 1 to MOST_EVEN_BUCKETS.
EvenBuckets even_buckets(double low, double high, size_t count);

// What lies outside the range goes to the bucket at that end.
static inline uint16_t even_bucket_of(EvenBuckets buckets, double value) {
    double place = (value - buckets.low) * buckets.scale;
    place = place > buckets.first ? place : buckets.first;
    place = place < buckets.last ? place : buckets.last;
    return (uint16_t)(int32_t)place;
}

// The same for many values, in vectors.
void even_buckets_assign(const EvenBuckets *buckets, const double *values, size_t count, uint16_t *out);

typedef struct {
    size_t rows;
    double *values; // bucket by bucket
    double *spare;
    EvenBuckets buckets;
    uint16_t *bucket_of; // for each row
    uint32_t *starts;    // of each bucket, and then the end of the last
    bool *sorted;        // for each bucket
} Ranking;

// Makes room for columns of this many rows.
Ranking ranking_new(Arena *arena, size_t rows);
// Takes a column of finite numbers, in place of the last.
void ranking_fill(Ranking *ranking, const double *column);
// The value that has `rank` others before it.
double ranking_at(Ranking *ranking, size_t rank);
// The first rank whose value equals the one at `rank`.
size_t ranking_ties_start(Ranking *ranking, size_t rank);
// The first rank whose value is above the one at `rank`, or else the number of rows.
size_t ranking_ties_end(Ranking *ranking, size_t rank);

#endif
