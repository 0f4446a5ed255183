// Reductions in a wide task, where each lane has a set of its own, as part of kernels.c.
#include "runtime/engine/reduce.h"

// ---- Sums over a network

// See sum_padded.
enum { PADDED_SET = 8 };

// The value where the mask is all ones, and 0 where it is none. Vectors keep it out of the integer registers.
INLINE double masked(double value, uint64_t mask) {
    typedef uint64_t ReducePair __attribute__((vector_size(16)));
    typedef double ReduceNumbers __attribute__((vector_size(16)));
    return ((ReduceNumbers)((ReducePair)(ReduceNumbers){value, 0} & (ReducePair){mask, 0}))[0];
}

// Fetches the cells of the `count` links from `first` on, of which there are `end` in all. In a network too large for
// the cache, each long link would otherwise hold the sums up.
INLINE void prefetch_targets(const Links *links, const double *column, uint32_t first, uint32_t count, uint32_t end) {
    enum { CACHED_LINKS = 1 << 21 };
    if (end <= CACHED_LINKS || count > end - first) return;
    _Pragma("GCC unroll 4") for (uint32_t k = first; k < first + count; k++)
        __builtin_prefetch(column + links->targets[k]);
}

// In a network the degrees differ at random, and a loop that ends at each is mostly mispredicted. So PADDED_SET targets
// are read whatever the degree, and those of the next rows count as 0, which changes no sum. Returns the rows done.
static size_t sum_padded(const Links *links, const double *column, size_t first, size_t count, uint32_t end,
                         double *out) {
    static const uint64_t masks[2 * PADDED_SET] = {[0 ... PADDED_SET - 1] = UINT64_MAX};
    const uint32_t *starts = links->starts + first;

    // It pays where the sets are small, and their sizes change often.
    uint32_t changes = 0;
    for (size_t i = 1; i < count; i++) changes += starts[i + 1] - starts[i] != starts[i] - starts[i - 1];
    bool pays = changes > count / 4 && starts[count] - starts[0] < count * PADDED_SET;
    if (!pays) return 0;

    // The next call's rows will have about as many links.
    prefetch_targets(links, column, starts[count], starts[count] - starts[0], end);

    size_t i = 0;
    for (; i < count && starts[i] + PADDED_SET <= end; i++) {
        const uint32_t *targets = links->targets + starts[i];
        uint32_t degree = starts[i + 1] - starts[i];
        if (degree > SMALL_SET) break;

        // The first `degree` masks from here are all ones.
        const uint64_t *mask = masks + (degree < PADDED_SET ? PADDED_SET - degree : 0);
        double sum = 0;
        _Pragma("GCC unroll 8") for (int k = 0; k < PADDED_SET; k++) sum += masked(column[targets[k]], mask[k]);
        for (uint32_t k = PADDED_SET; k < degree; k++) sum += column[targets[k]];
        out[i] = sum;
    }
    return i;
}

// ---- Sums along a dimension

// The sums of a vector of ranges, which have `count` cells each and follow each other.
INLINE Vector sum_vector_of_ranges(const double *cells, size_t count) {
    SetMembers sets[VECTOR_LANES];
    UNROLLED (size_t k = 0; k < VECTOR_LANES; k++) sets[k] = (SetMembers){.cells = cells + k * count};
    return sum_vector_of_sets(sets, count);
}

// Whether each member of `next` is `distance` rows after that of `first`.
INLINE bool lies_beside(Rows first, Rows next, uint32_t distance) {
    if (next.count != first.count || !next.list || *next.list != *first.list + distance) return false;

    uint32_t differences = 0;
    for (size_t i = 0; i < first.count; i++) differences |= next.list[i] ^ (first.list[i] + distance);
    return !differences;
}

INLINE Vector members_beside(const double *column, uint32_t row) {
    return *(const Vector *)(column + row);
}

// fold_chunk, with a set in each lane.
INLINE Vector sum_chunks_beside(const double *column, const uint32_t *list, size_t count) {
    Vector results[RUNNING_RESULTS];
    UNROLLED (size_t k = 0; k < RUNNING_RESULTS; k++) results[k] = BROADCAST(op_neutral(OP_ADD));

    size_t i = 0;
    for (; i + RUNNING_RESULTS <= count; i += RUNNING_RESULTS)
        UNROLLED (size_t k = 0; k < RUNNING_RESULTS; k++) results[k] += members_beside(column, list[i + k]);
    UNROLLED (size_t k = 0; k < RUNNING_RESULTS; k++)
        if (i + k < count) results[k] += members_beside(column, list[i + k]);

    UNROLLED (size_t half = RUNNING_RESULTS / 2; half; half /= 2)
        UNROLLED (size_t k = 0; k < half; k++) results[k] += results[k + half];
    return results[0];
}

// Along any other dimension the sets lie side by side. Sums this one, and in the other lanes those beside it.
static Vector sum_sets_beside(const double *column, Rows rows) {
    Vector sums = BROADCAST(op_neutral(OP_ADD));

    if (rows.count <= SMALL_SET) {
        for (size_t i = 0; i < rows.count; i++) sums += members_beside(column, rows.list[i]);
        return sums;
    }

    for (size_t first = 0; first < rows.count; first += SUM_CHUNK) {
        size_t left = rows.count - first;
        sums += sum_chunks_beside(column, rows.list + first, left < SUM_CHUNK ? left : SUM_CHUNK);
    }
    return sums;
}

// ---- Sets of any kind

// `order` gets the indices of the keys from the least up. Counting the smaller keys needs no branches.
static void rank(uint32_t *keys, uint32_t count, uint32_t *order) {
    // The keys are made distinct, and padded to whole vectors.
    uint32_t padded = (count + 15) / 16 * 16;
    for (uint32_t i = 0; i < padded; i++) keys[i] = i < count ? keys[i] * TILE + i : UINT32_MAX;

    for (uint32_t i = 0; i < count; i++) {
        uint32_t before = 0;
        for (uint32_t k = 0; k < padded; k++) before += keys[k] < keys[i];
        order[before] = i;
    }
}

// The lanes of one call whose sets are still to be reduced.
typedef struct {
    uint32_t count;
    uint32_t lanes[TILE];
    Rows sets[TILE];
} WaitingSets;

// Sums the first of these sets, and those that lie beside it. Returns how many that is, or 0 if none does.
static uint32_t sum_neighbours(const WaitingSets *waiting, const uint32_t *order, uint32_t count, const double *column,
                               double *out) {
    Rows first = waiting->sets[order[0]];
    if (!first.list || !first.count) return 0;

    uint32_t beside = 1;
    while (beside < count && beside < VECTOR_LANES && lies_beside(first, waiting->sets[order[beside]], beside))
        beside++;
    if (beside == 1) return 0;

    Vector sums = sum_sets_beside(column, first);
    for (uint32_t k = 0; k < beside; k++) out[waiting->lanes[order[k]]] = sums[k];
    return beside;
}

// They go in the order of their first members, since sets that start close by tend to share cache lines.
static void reduce_waiting(const WaitingSets *waiting, Reduction r, double *out) {
    uint32_t firsts[TILE];
    uint32_t order[TILE];
    bool sorted = true;
    for (uint32_t k = 0; k < waiting->count; k++) {
        firsts[k] = rows_at(waiting->sets[k], 0) % (UINT32_MAX / TILE);
        order[k] = k;
        sorted &= k == 0 || firsts[k - 1] <= firsts[k];
    }
    if (!sorted) rank(firsts, waiting->count, order);

    for (uint32_t k = 0; k < waiting->count;) {
        uint32_t done = r.op == OP_ADD ? sum_neighbours(waiting, order + k, waiting->count - k, r.column, out) : 0;
        if (!done) {
            r.rows = waiting->sets[order[k]];
            bool small = r.rows.count <= SMALL_SET;
            out[waiting->lanes[order[k]]] = small ? reduce_small(r.op, r.column, r.rows) : reduce_large(&r, false);
        }
        k += done ? done : 1;
    }
}

// Whether the sets of a vector of rows are all of one size, which is large, and one chunk.
INLINE bool are_equal_chunks(const uint32_t *starts) {
    uint32_t size = starts[1] - starts[0];
    uint32_t differences = 0;
    for (size_t k = 0; k < VECTOR_LANES; k++) differences |= (starts[k + 1] - starts[k]) ^ size;
    return !differences && size > SMALL_SET && size <= SUM_CHUNK;
}

// Sums the sets of consecutive rows, for as long as they are ranges of one chunk. Returns the rows done.
static size_t sum_ranges(const uint32_t *starts, const double *column, size_t count, double *out) {
    size_t i = 0;
    for (; i + VECTOR_LANES <= count && are_equal_chunks(starts + i); i += VECTOR_LANES)
        *(Vector *)(out + i) = sum_vector_of_ranges(column + starts[i], starts[i + 1] - starts[i]);

    for (; i < count && starts[i + 1] - starts[i] <= SUM_CHUNK; i++) {
        Rows rows = {starts[i], starts[i + 1] - starts[i], NULL};
        out[i] =
            rows.count <= SMALL_SET ? reduce_small(OP_ADD, column, rows) : sum_range(column + rows.first, rows.count);
    }
    return i;
}

// Whether the sets of the first two rows lie side by side, as all then may.
static bool starts_beside(const Links *links, size_t first, size_t count) {
    if (count < 2 || !links->starts || !links->targets) return false;

    Rows rows = links_from(links, (uint32_t)first);
    return rows.count && lies_beside(rows, links_from(links, (uint32_t)first + 1), 1);
}

// Reduces the set of each of `count` lanes of a wide task, from `first` on.
static void reduce_rows(const BoundInstruction *call, const Worker *worker, size_t first, size_t count, double *out) {
    const Run *run = worker->run;
    const Task *task = worker->task;
    const Links links = run->links[call->intrinsic->relation];
    Reduction r = {.op = call->intrinsic->op, .column = run->columns[call->intrinsic->id], .engine = run->engine};

    size_t done = 0;
    bool sums_consecutive = r.op == OP_ADD && !task->rows.list && links.starts;
    bool beside = sums_consecutive && starts_beside(&links, first, count);
    if (sums_consecutive && !links.targets) {
        done = sum_ranges(links.starts + first, r.column, count, out);
    } else if (sums_consecutive && !beside) {
        done = sum_padded(&links, r.column, first, count, links.starts[run->tables[task->table].rows], out);
    }

    // Other small sets are done at once.
    WaitingSets waiting;
    waiting.count = 0;
    for (size_t i = done; i < count; i++) {
        Rows rows = links_from(&links, lane_row(call, worker, first + i));

        if (rows.count > SMALL_SET || (beside && rows.count)) {
            waiting.lanes[waiting.count] = (uint32_t)i;
            waiting.sets[waiting.count++] = rows;
        } else {
            out[i] = r.op == OP_ADD ? reduce_small(OP_ADD, r.column, rows) : reduce_small(r.op, r.column, rows);
        }
    }
    if (waiting.count) reduce_waiting(&waiting, r, out);
}
