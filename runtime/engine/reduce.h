// The sum, product, minimum or maximum over one set, in a single run or an ensemble, as part of kernels.c.
#include "runtime/engine/fold.h"

typedef struct {
    Op op;
    const double *column;
    Rows rows;
    const Engine *engine;
} Reduction;

// The branches only tell the C compiler what it may take as constant.
INLINE double fold_rows(Op op, const double *column, Rows rows) {
    if (rows.list) return fold_chunk(op, column, rows.list, rows.count);
    return fold_chunk(op, column + rows.first, NULL, rows.count);
}

// The result of the nth SUM_CHUNK members.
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

// For the kernels' table.
static double sum_large(const Engine *engine, const double *column, Rows rows) {
    assert(rows.count > SMALL_SET);
    return reduce_large(&(Reduction){.op = OP_ADD, .column = column, .rows = rows, .engine = engine}, true);
}

INLINE double reduce_small(Op op, const double *column, Rows rows) {
    double result = op_neutral(op);
    for (uint32_t i = 0; i < rows.count; i++) result = op_combine(op, result, column[rows_at(rows, i)]);
    return result;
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

// ---- Ensembles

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
