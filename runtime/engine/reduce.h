// Sums, minima and maxima over a set, as part of kernels.c. They are grouped as runtime/program/addends.h says.
#include "runtime/engine/engine.h"
#include "runtime/engine/vector.h"

// See sum_padded.
enum { PADDED_SET = 8 };

typedef struct {
    Op op;
    const double *column;
    Rows rows;
    const Engine *engine;
} Reduction;

// op_combine, for vectors.
INLINE Vector vector_combine(Op op, Vector a, Vector b) {
    switch (op) {
#define X(name, value) \
    case OP_##name: return value;
        MACHINE_OPS(X)
#undef X
        FUNCTION_OPS(OP_CASE)
        MATHS_OPS(OP_CASE)
        break;
    }
    return a;
}

// Where a set's members are: in `cells` as they come, or at the rows of `list`. Those of a dot product are each times a
// weight. The functions that take these are inlined, and so lose the cases that they do not have.
typedef struct {
    const double *cells;
    const uint32_t *list;
    bool weighted;
    const double *weights;
} SetMembers;

// The values of a vector of members from `first`. Those from `count` on are any; SIZE_MAX says that there are none.
INLINE Vector members_from(SetMembers set, size_t first, size_t count) {
    const double *column = set.cells;
    const uint32_t *list = set.list;
    if (set.weighted) return *(const Vector *)(column + first) * *(const Vector *)(set.weights + first);
    if (!list) return *(const Vector *)(column + first);
    if (count == SIZE_MAX) return VECTOR_FROM(column, list + first);

    uint32_t rows[VECTOR_LANES];
    UNROLLED (size_t k = 0; k < VECTOR_LANES; k++) rows[k] = list[first + k < count ? first + k : 0];
    return VECTOR_FROM(column, rows);
}

// So many sets' running results fit in the registers.
enum { SETS_AT_ONCE = VECTOR_LANES / 2 };

// Reduces one chunk of each of these sets, which have `count` members each, to a vector. Unrolled, so that the running
// results stay in registers to the end.
INLINE void fold_to_vectors(Op op, const SetMembers *sets, size_t set_count, size_t count, Vector *folded) {
    enum { VECTORS = RUNNING_RESULTS / VECTOR_LANES };
    Vector results[VECTORS][SETS_AT_ONCE];
    UNROLLED (size_t k = 0; k < VECTORS; k++)
        UNROLLED (size_t set = 0; set < set_count; set++) results[k][set] = BROADCAST(op_neutral(op));

    size_t i = 0;
    for (; i + RUNNING_RESULTS <= count; i += RUNNING_RESULTS)
        UNROLLED (size_t k = 0; k < VECTORS; k++)
            UNROLLED (size_t set = 0; set < set_count; set++)
                results[k][set] =
                    vector_combine(op, results[k][set], members_from(sets[set], i + k * VECTOR_LANES, SIZE_MAX));

    // The members that are left over join only the first running results.
    UNROLLED (size_t k = 0; k < VECTORS; k++, i += VECTOR_LANES) {
        if (i >= count) continue;

        Mask is_member = IS(*(const Vector *)COUNTING, LT, BROADCAST((int)(count - i)));
        UNROLLED (size_t set = 0; set < set_count; set++) {
            Vector joined = vector_combine(op, results[k][set], members_from(sets[set], i, count));
            results[k][set] = PICK(is_member, joined, results[k][set]);
        }
    }

    // The running results fold in halves, as the lanes will.
    UNROLLED (size_t set = 0; set < set_count; set++) {
        UNROLLED (size_t half = VECTORS / 2; half; half /= 2)
            UNROLLED (size_t k = 0; k < half; k++)
                results[k][set] = vector_combine(op, results[k][set], results[k + half][set]);
        folded[set] = results[0][set];
    }
}

INLINE Vector fold_to_vector(Op op, SetMembers set, size_t count) {
    Vector folded;
    fold_to_vectors(op, &set, 1, count, &folded);
    return folded;
}

INLINE double fold_lanes(Op op, Vector folded) {
    double lanes[VECTOR_LANES];
    UNROLLED (size_t k = 0; k < VECTOR_LANES; k++) lanes[k] = folded[k];
    UNROLLED (size_t half = VECTOR_LANES / 2; half; half /= 2)
        UNROLLED (size_t k = 0; k < half; k++) lanes[k] = op_combine(op, lanes[k], lanes[k + half]);
    return lanes[0];
}

INLINE double fold_chunk(Op op, const double *column, const uint32_t *list, size_t count) {
    return fold_lanes(op, fold_to_vector(op, (SetMembers){.cells = column, .list = list}, count));
}

// The branches only tell the C compiler what it may take as constant.
INLINE double fold_rows(Op op, const double *column, Rows rows) {
    if (rows.list) return fold_chunk(op, column, rows.list, rows.count);
    return fold_chunk(op, column + rows.first, NULL, rows.count);
}

static double reduce_chunk(const Reduction *r, size_t chunk) {
    size_t first = chunk * SUM_CHUNK;
    size_t count = r->rows.count - first;
    if (count > SUM_CHUNK) count = SUM_CHUNK;

    // A chunk of a list may have no gaps, and is then read as a range.
    Rows rows = {r->rows.first + (uint32_t)first, count, NULL};
    if (r->rows.list) rows = rows_of(r->rows.list + first, count);

    // The branches only tell the C compiler what it may take as constant.
    if (r->op == OP_ADD) return fold_rows(OP_ADD, r->column, rows);
    if (r->op == OP_MAX) return fold_rows(OP_MAX, r->column, rows);
    if (r->op == OP_MUL) return fold_rows(OP_MUL, r->column, rows);
    return fold_rows(OP_MIN, r->column, rows);
}

// Leaves the chunks' results in `partials`. They go backwards, since the loop before has left its last rows in the
// cache, and the loop after wants its first.
static void reduce_chunks(const Reduction *r, size_t first, size_t end) {
    for (size_t chunk = end; chunk-- > first;) r->engine->partials[chunk] = reduce_chunk(r, chunk);
}

static void reduce_share(void *argument, uint32_t thread) {
    const Reduction *r = argument;
    size_t chunks = sum_chunks(r->rows.count);
    size_t threads = r->engine->host.threads;
    reduce_chunks(r, chunks * thread / threads, chunks * (thread + 1) / threads);
}

// `alone` says that no other thread is at work, so that they can help, and `partials` is free.
static double reduce_large(Reduction *r, bool alone) {
    const Host *host = &r->engine->host;
    bool shared = alone && host->threads > 1 && r->rows.count >= PARALLEL_WORK / 8;
    if (shared) {
        host->parallel_for(host->context, reduce_share, r);
    } else if (alone) {
        reduce_chunks(r, 0, sum_chunks(r->rows.count));
    }

    double result = op_neutral(r->op);
    for (size_t chunk = 0; chunk < sum_chunks(r->rows.count); chunk++)
        result = op_combine(r->op, result, alone ? r->engine->partials[chunk] : reduce_chunk(r, chunk));
    return result;
}

INLINE double reduce_small(Op op, const double *column, Rows rows) {
    double result = op_neutral(op);
    for (uint32_t i = 0; i < rows.count; i++) result = op_combine(op, result, column[rows_at(rows, i)]);
    return result;
}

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

// The reduction that a call asks for at one row.
INLINE Reduction reduction_at(const BoundInstruction *call, const Run *run, uint32_t row) {
    const Intrinsic *intrinsic = call->intrinsic;
    return (Reduction){
        .op = intrinsic->op,
        .column = run->columns[intrinsic->id],
        .rows = links_from(&run->links[intrinsic->relation], row),
        .engine = run->engine,
    };
}

// A class, and a set along the last dimension, is mostly a short range of cells, and needs none of reduce_large's care.
INLINE double sum_range(const double *cells, size_t count) {
    assert(count > SMALL_SET && count <= SUM_CHUNK);
    return op_neutral(OP_ADD) + fold_chunk(OP_ADD, cells, NULL, count);
}

// These two are for the kernels' table.
static double sum_chunk(const double *cells, size_t count) {
    assert(count <= SUM_CHUNK);
    return fold_chunk(OP_ADD, cells, NULL, count);
}

static double fold_running_results(const double *results) {
    return fold_chunk(OP_ADD, results, NULL, RUNNING_RESULTS);
}

static __attribute__((noinline)) double reduce_any_set(const BoundInstruction *call, const Worker *worker) {
    Reduction r = reduction_at(call, worker->run, call->row);
    if (r.rows.count <= SMALL_SET) return reduce_small(r.op, r.column, r.rows);
    return reduce_large(&r, true);
}

// A single run's narrow task has one set, which is large unless actions change it.
INLINE double reduce_alone(const BoundInstruction *call, const Worker *worker) {
    Reduction r = reduction_at(call, worker->run, call->row);
    Rows rows = r.rows;
    if (r.op != OP_ADD || rows.count <= SMALL_SET || rows.count > SUM_CHUNK) return reduce_any_set(call, worker);

    if (rows.list) rows = rows_of(rows.list, rows.count);
    return rows.list ? reduce_any_set(call, worker) : sum_range(r.column + rows.first, rows.count);
}

// For `count` runs of an ensemble, whose cells for a member lie side by side: joins the addends' results to `out`.
static void join_runs(const Reduction *r, Addends addends, size_t count, Vector *out) {
    if (!addends.count) return;

    size_t vectors = (count + VECTOR_LANES - 1) / VECTOR_LANES;
    Vector own[TILE / VECTOR_LANES];
    const Vector *result = own;

    if (addends.count == 1) {
        result = (const Vector *)(r->column + (size_t)rows_at(r->rows, addends.first) * TILE);
    } else {
        for (size_t i = 0; i < vectors; i++) own[i] = BROADCAST(op_neutral(r->op));
        for (uint32_t part = 0; part < addends_parts(addends); part++)
            join_runs(r, addends_part(addends, part), count, own);
    }

    // Sums are by far the commonest, and get a loop without a switch.
    if (r->op == OP_ADD) {
        for (size_t i = 0; i < vectors; i++) out[i] = vector_combine(OP_ADD, out[i], result[i]);
    } else {
        for (size_t i = 0; i < vectors; i++) out[i] = vector_combine(r->op, out[i], result[i]);
    }
}

// An ensemble's small sets were unrolled into its code.
static void reduce_runs(const BoundInstruction *call, const Worker *worker, size_t first, size_t count, double *out) {
    Reduction r = reduction_at(call, worker->run, call->row);
    r.column += first;

    vector_fill(op_neutral(r.op), count, out);
    join_runs(&r, (Addends){.count = r.rows.count, .stride = 1, .results = RUNNING_RESULTS}, count, (Vector *)out);
}

// ---- Sums along a dimension

// sum_range for a vector of sets of one size, which share their loops and the shuffles that add their lanes up.
INLINE Vector sum_vector_of_sets(const SetMembers *sets, size_t count) {
    Vector folded[VECTOR_LANES];
    UNROLLED (size_t k = 0; k < VECTOR_LANES; k += SETS_AT_ONCE)
        fold_to_vectors(OP_ADD, sets + k, SETS_AT_ONCE, count, folded + k);

    return BROADCAST(op_neutral(OP_ADD)) + vector_sum_each(folded);
}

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

// ---- A wide task, in which each lane has a set of its own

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

// Whether a vector of sets are all of one size, which is large, and one chunk.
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

INLINE void call_reduce(const BoundInstruction *call, const Worker *worker, size_t first, size_t count, double *out) {
    if (worker->task->wide) {
        reduce_rows(call, worker, first, count, out);
    } else if (column_lanes(worker->run->program, call->intrinsic->id) == 1) {
        vector_fill(reduce_alone(call, worker), count, out);
    } else {
        reduce_runs(call, worker, first, count, out);
    }
}
