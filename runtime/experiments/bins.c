// Bins are found by the ranks of the column's values, so its scale cannot matter.
#include "runtime/experiments/bins.h"

#include <assert.h>
#include <math.h>

// Binary searches that go in step, so that their loads overlap.
enum { PARALLEL_SEARCHES = 256 };

Bins bins_of_values(Arena *arena, Ranking *column, size_t most) {
    Bins bins = {0};
    for (size_t rank = 0; rank < column->rows; rank = ranking_ties_end(column, rank)) {
        if (bins.count == most) return (Bins){0};
        VEC_PUSH(arena, &bins, ranking_at(column, rank));
    }
    return bins;
}

Bins bins_for_indices(Arena *arena, Ranking *column, size_t wanted) {
    Bins bins = bins_of_values(arena, column, wanted);
    if (bins.count) return bins;

    // A bin takes its share of the rows and their ties; the last takes what would not fill two.
    size_t rows = column->rows;
    size_t size = rows / wanted;
    size_t end = 0;
    while (end < rows) {
        end = rows - end < 2 * size ? rows : ranking_ties_end(column, end + size - 1);
        VEC_PUSH(arena, &bins, ranking_at(column, end - 1));
    }

    // Where nearly all rows tie at the top, that rule makes one bin and would hide the input's effect.
    return bins.count > 1 ? bins : bins_for_states(arena, column, wanted);
}

// The change of value that is nearest to the row `goal`, and that leaves rows on both sides from `start` on.
static size_t nearest_cut(Ranking *column, size_t start, size_t goal) {
    size_t before = ranking_ties_start(column, goal - 1);
    size_t after = ranking_ties_end(column, goal - 1);
    if (before <= start) return after;
    if (after == column->rows) return before;
    return goal - before < after - goal ? before : after;
}

Bins bins_for_states(Arena *arena, Ranking *column, size_t wanted) {
    size_t rows = column->rows;
    double greatest = ranking_at(column, rows - 1);

    Bins bins = {0};
    size_t start = 0;
    for (size_t left = wanted; left > 1 && ranking_at(column, start) < greatest; left--) {
        size_t share = (rows - start + left / 2) / left;
        if (share == 0) share = 1;

        start = nearest_cut(column, start, start + share);
        VEC_PUSH(arena, &bins, ranking_at(column, start - 1));
    }

    VEC_PUSH(arena, &bins, greatest);
    return bins;
}

Bins bins_refine(Arena *arena, const Bins *a, const Bins *b) {
    Bins both = {0};
    size_t in_a = 0;
    size_t in_b = 0;
    while (in_a < a->count || in_b < b->count) {
        double top_of_a = in_a < a->count ? a->items[in_a] : INFINITY;
        double top_of_b = in_b < b->count ? b->items[in_b] : INFINITY;
        double top = fmin(top_of_a, top_of_b);

        VEC_PUSH(arena, &both, top);
        if (top_of_a == top) in_a++;
        if (top_of_b == top) in_b++;
    }
    return both;
}

// Shortens the search for a value's bin: that is among the `width` bins from its bucket's `first` on.
typedef struct {
    EvenBuckets buckets;
    uint32_t first[MOST_EVEN_BUCKETS];
    size_t width;
} BinHints;

// There are no more buckets than values to look up, so that the hints cost less than they save.
static void make_hints(BinHints *hints, const Bins *bins, size_t lookups) {
    size_t cuts = bins->count - 1;
    size_t count = lookups < MOST_EVEN_BUCKETS ? lookups : MOST_EVEN_BUCKETS;
    hints->buckets = even_buckets(bins->items[0], bins->items[cuts ? cuts - 1 : 0], count);
    hints->width = 1;

    size_t cut = 0;
    for (size_t bucket = 0; bucket < count; bucket++) {
        size_t first = cut;
        while (cut < cuts && even_bucket_of(hints->buckets, bins->items[cut]) == bucket) cut++;

        hints->first[bucket] = (uint32_t)first;
        if (cut - first + 1 > hints->width) hints->width = cut - first + 1;
    }

    // No search may run past the last bin.
    uint32_t latest = (uint32_t)(bins->count - hints->width);
    for (size_t bucket = 0; bucket < count; bucket++)
        if (hints->first[bucket] > latest) hints->first[bucket] = latest;
}

// Finds the bins of at most PARALLEL_SEARCHES values.
static void assign(const Bins *bins, const BinHints *hints, const double *values, size_t count, uint32_t *found) {
    uint16_t buckets[PARALLEL_SEARCHES];
    even_buckets_assign(&hints->buckets, values, count, buckets);
    for (size_t i = 0; i < count; i++) found[i] = hints->first[buckets[i]];

    for (size_t left = hints->width; left > 1; left -= left / 2) {
        uint32_t half = (uint32_t)(left / 2);
        const double *tops = bins->items + half - 1;

        // A branch here would be mispredicted half the time.
        for (size_t i = 0; i < count; i++) found[i] += half * (tops[found[i]] < values[i]);
    }
}

void bins_assign(const Bins *bins, const double *values, size_t rows, uint32_t *out) {
    if (!rows) return;
    assert(bins->count > 0);

    BinHints hints;
    make_hints(&hints, bins, rows);

    for (size_t row = 0; row < rows; row += PARALLEL_SEARCHES) {
        size_t count = rows - row < PARALLEL_SEARCHES ? rows - row : PARALLEL_SEARCHES;
        assign(bins, &hints, values + row, count, out + row);
    }
}
