#include "runtime/experiments/ranking.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "runtime/base/order.h"

enum { ROWS_IN_A_BUCKET = 32, VALUES_IN_A_CACHE_LINE = 8 };

EvenBuckets even_buckets(double low, double high, size_t count) {
    assert(count > 0 && count <= MOST_EVEN_BUCKETS);
    double scale = (double)count / (high - low);
    return (EvenBuckets){.low = low, .scale = isfinite(scale) ? scale : 0, .last = (double)count - 1};
}

void even_buckets_assign(const EvenBuckets *buckets, const double *values, size_t count, uint16_t *out) {
    // The C compiler makes vector code only of a loop whose length it knows.
    enum { TOGETHER = 8 };
    size_t done = 0;
    for (; count - done >= TOGETHER; done += TOGETHER)
        for (size_t i = 0; i < TOGETHER; i++) out[done + i] = even_bucket_of(*buckets, values[done + i]);

    for (; done < count; done++) out[done] = even_bucket_of(*buckets, values[done]);
}

static size_t bucket_count(size_t rows) {
    size_t count = rows / ROWS_IN_A_BUCKET + 1;
    return count < MOST_EVEN_BUCKETS ? count : MOST_EVEN_BUCKETS;
}

Ranking ranking_new(Arena *arena, size_t rows) {
    return (Ranking){
        .rows = rows,
        .values = NEW_DENSE_ARRAY(arena, double, rows + VALUES_IN_A_CACHE_LINE),
        .spare = NEW_ARRAY(arena, double, rows),
        .bucket_of = NEW_DENSE_ARRAY(arena, uint16_t, rows),
        .starts = NEW_ARRAY(arena, uint32_t, bucket_count(rows) + 2),
        .sorted = NEW_ARRAY(arena, bool, bucket_count(rows)),
    };
}

// Fits the buckets to a sample of about one value for each, which most outliers miss.
static EvenBuckets buckets_for(const double *column, size_t rows) {
    size_t count = bucket_count(rows);
    double low = column[rows - 1];
    double high = low;

    for (size_t row = 0; row < rows; row += rows / count) {
        low = fmin(low, column[row]);
        high = fmax(high, column[row]);
    }
    return even_buckets(low, high, count);
}

void ranking_fill(Ranking *ranking, const double *column) {
    size_t rows = ranking->rows;
    if (!rows) return;

    size_t count = bucket_count(rows);
    ranking->buckets = buckets_for(column, rows);
    even_buckets_assign(&ranking->buckets, column, rows, ranking->bucket_of);
    memset(ranking->sorted, 0, count * sizeof *ranking->sorted);

    // A bucket's count goes two places after its own. Summed, its start is one after, and filling moves that to its
    // end.
    uint32_t *starts = ranking->starts;
    memset(starts, 0, (count + 2) * sizeof *starts);
    for (size_t row = 0; row < rows; row++) starts[ranking->bucket_of[row] + 2]++;
    for (size_t i = 0; i < count; i++) starts[i + 2] += starts[i + 1];

    for (size_t row = 0; row < rows; row++) {
        uint32_t place = starts[ranking->bucket_of[row] + 1]++;
        ranking->values[place] = column[row];

        // The processor does not follow thousands of streams by itself.
        __builtin_prefetch(&ranking->values[place + VALUES_IN_A_CACHE_LINE]);
    }
}

double ranking_at(Ranking *ranking, size_t rank) {
    assert(rank < ranking->rows);

    // Whichever value lies there so far is of the right bucket.
    uint32_t bucket = even_bucket_of(ranking->buckets, ranking->values[rank]);
    if (!ranking->sorted[bucket]) {
        uint32_t start = ranking->starts[bucket];
        order_sort(ranking->values + start, ranking->spare, ranking->starts[bucket + 1] - start);
        ranking->sorted[bucket] = true;
    }
    return ranking->values[rank];
}

// Ties share a bucket, so in this and the next no other needs sorting.
size_t ranking_ties_start(Ranking *ranking, size_t rank) {
    double value = ranking_at(ranking, rank);
    while (rank > 0 && ranking->values[rank - 1] == value) rank--;
    return rank;
}

size_t ranking_ties_end(Ranking *ranking, size_t rank) {
    double value = ranking_at(ranking, rank);
    while (rank < ranking->rows && ranking->values[rank] == value) rank++;
    return rank;
}
