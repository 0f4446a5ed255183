// NEARBY, NEAREST and FURTHEST. A small set is measured member by member. A large one is searched on its class's
// grid, in ever wider rings until enough members are found; where the rings meet too many points, as in a cluster, the
// search starts again on a k-d tree. Of those as far as each other, the earlier rows come first.
#include <float.h>
#include <stdlib.h>

#include "runtime/agents/parts.h"

// A set is small with this many candidates, or with less than the square root of its class's.
enum { FEW_CANDIDATES = 16 };
// A set gets an index of its own once searches have rejected this many points for each of its class.
enum { REJECTIONS_EACH = 4 };
// The rings may meet this many points, and this many more for each that is wanted.
enum { RING_BUDGET = 128, RING_BUDGET_EACH = 16 };
// Rounding moves the square of a distance by less than this share.
#define SQUARE_SLACK (4 * DBL_EPSILON)
// So few rows are sorted by counting, for each, the rows before it.
enum { FEW_FOUND = 16 };
// A batch of searches ends once it has found this many.
enum { ENOUGH_FOR_A_BATCH = 4096 };
// It fetches the points of a search so many searches before.
enum { SEARCHES_AHEAD = 3 };

// One query as it is being answered.
typedef struct {
    Evaluator *evaluator;
    NeighbourQuery *query;
    const Term *set;
    uint32_t table, own; // of the members; and the searcher's row if it is one of theirs
    const double *x, *y;
    const double *centres[2]; // the searchers' positions
    bool among_members;       // the searchers are of the members' table
    const Plane *plane;
    double centre[2], periods[2];
    double beyond, within; // the ring
    bool tested;           // what is measured may not be in the set...
    bool candidate;        // ...though it comes from the set's own sources
    bool furthest;         // the distances of what is found are negated, so that the least is always the best
    double wanted;         // how many; INFINITY for all within the ring
    Neighbour limit;       // only what precedes this is of use
    double budget;         // of points that the rings may still meet
    uint64_t rejections;   // of points that are not in the set
} NeighbourScan;

// Restores a heap, which has its worst first, below the item at `at`.
static void sift_down(Neighbour *heap, size_t count, size_t at) {
    Neighbour item = heap[at];
    while (2 * at + 1 < count) {
        size_t child = 2 * at + 1;
        if (child + 1 < count && neighbour_precedes(heap[child], heap[child + 1])) child++;
        if (!neighbour_precedes(item, heap[child])) break;

        heap[at] = heap[child];
        at = child;
    }
    heap[at] = item;
}

// Adds a member, for which there is room. Once there are as many as are wanted they form a heap, and each further one
// replaces the worst.
static inline void keep(NeighbourScan *scan, Neighbour member) {
    NeighbourQuery *query = scan->query;
    if ((double)query->found.count == scan->wanted) {
        query->found.items[0] = member;
        sift_down(query->found.items, query->found.count, 0);
    } else {
        query->found.items[query->found.count++] = member;
        if ((double)query->found.count < scan->wanted) return;

        for (size_t at = query->found.count / 2; at > 0; at--)
            sift_down(query->found.items, query->found.count, at - 1);
    }
    scan->limit = query->found.items[0];
}

// Whether a point at this distance is in the ring, and not the searcher.
static bool is_in_ring(const NeighbourScan *scan, double distance, uint32_t row) {
    return distance <= scan->within && distance > scan->beyond && row != scan->own;
}

// Keeps those on the shortlist that are in the ring and the set, and among the best so far.
static void admit_best(NeighbourScan *scan) {
    const Shortlist *list = &scan->query->shortlist;
    for (size_t i = 0; i < list->count; i++) {
        double distance = sqrt(list->squares[i]);
        Neighbour found = {scan->furthest ? -distance : distance, list->rows[i]};
        if (!is_in_ring(scan, distance, found.row) || !neighbour_precedes(found, scan->limit)) continue;

        EvalContext member = eval_context_within(scan->query->context, scan->table, found.row);
        if (!scan->tested || set_contains(scan->evaluator, scan->set, &member, scan->candidate))
            keep(scan, found);
        else
            scan->rejections++;
    }
}

// The same where no test is needed and all within a radius are wanted, whose distances are then of no use.
static void admit_all(NeighbourScan *scan) {
    const Shortlist *list = &scan->query->shortlist;
    NeighbourQuery *query = scan->query;

    // Only a point on the very rim needs its root taken.
    double inside = scan->within * scan->within * (1 - SQUARE_SLACK) - DBL_MIN;
    size_t count = query->found.count;
    for (size_t i = 0; i < list->count; i++) {
        if (list->squares[i] >= inside && sqrt(list->squares[i]) > scan->within) continue;

        query->found.items[count].row = list->rows[i];
        count += list->rows[i] != scan->own;
    }
    query->found.count = count;
}

// The same where no test is needed and only the nearest is wanted.
static void admit_nearest(NeighbourScan *scan) {
    const Shortlist *list = &scan->query->shortlist;
    Neighbour best = scan->limit;

    // A mask of all ones or none picks the row, since a branch here could not be predicted.
    for (size_t i = 0; i < list->count; i++) {
        Neighbour found = {sqrt(list->squares[i]), list->rows[i]};
        if (!is_in_ring(scan, found.distance, found.row)) continue;

        uint32_t better = -(uint32_t)neighbour_precedes(found, best);
        best.row = (found.row & better) | (best.row & ~better);
        best.distance = found.distance < best.distance ? found.distance : best.distance;
    }
    if (best.row == NONE) return;

    scan->query->found.items[0] = best;
    scan->query->found.count = 1;
    scan->limit = best;
}

// Keeps those on the shortlist that the search wants, and empties it.
static void admit(NeighbourScan *scan) {
    NeighbourQuery *query = scan->query;
    NearKind kind = query->near->op;

    if (!HEAP_RESERVE(&query->found, query->found.count + SHORTLIST)) {
        eval_fail(scan->evaluator, FAULT_NO_ROOM, query->near, query->context);
    } else if (!scan->tested && kind == NEAR_WITHIN) {
        admit_all(scan);
    } else if (!scan->tested && kind == NEAR_NEAREST && scan->wanted == 1) {
        admit_nearest(scan);
    } else {
        admit_best(scan);
    }
    query->shortlist.count = 0;
}

// No square of a distance that is of use is above this, whatever the rounding.
static double greatest_square(const NeighbourScan *scan) {
    double most = scan->furthest || scan->within < scan->limit.distance ? scan->within : scan->limit.distance;
    return most * most * (1 + SQUARE_SLACK) + DBL_MIN;
}

// Shortlists points, for a later `admit`.
static void sift(void *context, const AgentPoint *points, size_t count) {
    NeighbourScan *scan = context;
    Shortlist *list = &scan->query->shortlist;
    const double x = scan->centre[0];
    const double y = scan->centre[1];
    const double x_period = scan->periods[0];
    const double y_period = scan->periods[1];

    while (count > 0) {
        size_t part = count < SHORTLIST ? count : SHORTLIST;
        if (list->count + part > SHORTLIST) admit(scan);
        double most = greatest_square(scan);

        // Which are near is hard to predict, so this writes each first and then decides whether it counts.
        size_t listed = list->count;
        for (size_t i = 0; i < part; i++) {
            double square = op_squared_distance(x, y, points[i].x, points[i].y, x_period, y_period);
            list->squares[listed] = square;
            list->rows[listed] = points[i].row;
            listed += square <= most;
        }
        list->count = listed;

        points += part;
        count -= part;
    }
}

// A run of cells costs a little even where it is empty.
static void sift_on_budget(void *context, const AgentPoint *points, size_t count) {
    NeighbourScan *scan = context;
    scan->budget -= (double)count + 1;
    if (scan->budget >= 0) sift(scan, points, count);
}

// Keeps what is wanted of the points at once, since the limit then lets a tree's search pass over more.
static void measure(void *context, const AgentPoint *points, size_t count) {
    sift(context, points, count);
    admit(context);
}

// Keeps what is wanted of the grid's points in the ring.
static inline void search_ring(NeighbourScan *scan, const SpatialGrid *grid) {
    size_t met =
        grid_sift(grid, scan->plane, scan->centre, scan->within, greatest_square(scan), &scan->query->shortlist);

    if (met == SIZE_MAX) {
        grid_visit(grid, scan->plane, scan->centre, scan->beyond, scan->within, sift_on_budget, scan);
    } else {
        scan->budget -= (double)met;
    }
    admit(scan);
}

// Forgets what was found, and opens the search to the whole of its reach: a radius or a count.
static void restart(NeighbourScan *scan, double reach) {
    bool by_radius = scan->query->near->op == NEAR_WITHIN;
    scan->query->found.count = 0;
    scan->beyond = -1;
    scan->within = by_radius ? reach : INFINITY;
    scan->wanted = by_radius ? INFINITY : reach;
    scan->limit = (Neighbour){scan->within, NONE};
    scan->budget = INFINITY;
}

static void search_tree(NeighbourScan *scan, const KdTree *tree) {
    KdSearch search = {.centre = {scan->centre[0], scan->centre[1]},
                       .periods = {scan->periods[0], scan->periods[1]},
                       .furthest = scan->furthest,
                       .limit = &scan->limit,
                       .visit = measure,
                       .context = scan};
    kd_search(tree, &search);
}

static bool wants_more(const NeighbourScan *scan) {
    return (double)scan->query->found.count < scan->wanted;
}

// Searches ever wider rings from the centre outwards, until enough are found or the budget runs out.
static void search_outwards(NeighbourScan *scan, const SpatialGrid *grid, double width) {
    for (;;) {
        scan->within = width;
        search_ring(scan, grid);
        if (scan->budget < 0 || !wants_more(scan) || width == INFINITY) return;

        double reach = grid_reach(grid, scan->plane, scan->centre);
        scan->beyond = width;
        width = 2 * width < reach && isfinite(reach) ? 2 * width : INFINITY;
    }
}

// The same from the furthest that a point can be, inwards.
static void search_inwards(NeighbourScan *scan, const SpatialGrid *grid, double width) {
    double reach = grid_reach(grid, scan->plane, scan->centre);

    for (;;) {
        bool last = !(width < reach && isfinite(reach));
        scan->beyond = last ? -1 : reach - width;
        search_ring(scan, grid);
        if (scan->budget < 0 || !wants_more(scan) || last) return;

        scan->within = scan->beyond;
        width *= 2;
    }
}

// Returns false if the budget ran out before enough were found.
static bool search_rings(NeighbourScan *scan, const SpatialGrid *grid) {
    double width = sqrt(scan->wanted / 2) * grid_spacing(grid, scan->centre);
    scan->budget = RING_BUDGET + RING_BUDGET_EACH * scan->wanted;

    if (scan->furthest) {
        search_inwards(scan, grid, width);
    } else {
        search_outwards(scan, grid, width);
    }
    return scan->budget >= 0;
}

// Searches all of the members' class. False when memory runs out.
static bool search_class(NeighbourScan *scan, Rows extent, double reach) {
    Population *population = scan->evaluator->neighbour_search->run->population;
    SpatialGrid *grid = &population->grids[scan->query->near->id];
    if (!grid_prepare(grid, extent, scan->x, scan->y)) return false;

    if (scan->query->near->op == NEAR_WITHIN) {
        search_ring(scan, grid);
        return true;
    }
    if (search_rings(scan, grid)) return true;

    const KdTree *tree = grid_tree(grid);
    if (!tree) return false;

    restart(scan, reach);
    search_tree(scan, tree);
    return true;
}

// Searches a set that is only a part of its class. False when memory runs out.
static bool search_subset(NeighbourScan *scan, Rows extent, double reach) {
    SetIndex *subset = subset_of(scan->evaluator->neighbour_search, scan->query->near);
    if (!subset) return false;

    if (subset->state == SUBSET_UNBUILT && subset->rejections > (uint64_t)REJECTIONS_EACH * extent.count)
        subset_build(subset, scan->evaluator, scan->query->context);
    if (subset->state == SUBSET_BUILT) {
        scan->tested = false;
        search_tree(scan, &subset->index.tree);
        return true;
    }

    bool room = search_class(scan, extent, reach);
    subset->rejections += scan->rejections;
    return room;
}

static bool is_small(const Candidates *candidates, Rows extent) {
    double count = 0;
    for (uint32_t i = 0; i < candidates->count; i++) count += candidates->sources[i].count;
    return count <= FEW_CANDIDATES || count * count < extent.count;
}

// Whether the set is the whole class of a search's members.
static bool is_extent(const Term *set, const Term *near) {
    return set->kind == T_LINKED && set->id == near->id;
}

// False when memory runs out.
static inline __attribute__((always_inline)) bool search_members(NeighbourScan *scan, double reach) {
    const Term *near = scan->query->near;
    Run *run = scan->evaluator->neighbour_search->run;
    Rows extent = links_from(&run->links[near->id], 0);
    restart(scan, reach);

    // Only a set that is its whole class needs no test.
    if (is_extent(scan->set, near) && extent.count > FEW_CANDIDATES)
        return scan->wanted == 0 || search_class(scan, extent, reach);

    Candidates candidates;
    candidates_open(&candidates, scan->evaluator, scan->set, scan->query->context, true);
    if (scan->wanted == 0) return true;
    if (is_small(&candidates, extent)) {
        scan->tested = true;
        scan->candidate = true;
        for (uint32_t row = candidates_next(&candidates); row != NONE; row = candidates_next(&candidates))
            sift(scan, &(AgentPoint){scan->x[row], scan->y[row], row}, 1);
        admit(scan);
        return true;
    }

    const Term *source = scan->set;
    while (source->kind == T_SELECT) source = source->arguments[0];
    scan->candidate = is_extent(source, near);
    scan->tested = true;
    return search_subset(scan, extent, reach);
}

// Takes the worker's next free query, whose memory is used again. NULL when memory runs out.
static NeighbourQuery *open_query(Evaluator *evaluator, const Term *near, const EvalContext *context) {
    NeighbourSearch *search = evaluator->neighbour_search;
    if (evaluator->searches == search->searches.count) {
        NeighbourQuery *added = calloc(1, sizeof *added);
        if (!added || !HEAP_PUSH(&search->searches, added)) {
            free(added);
            return NULL;
        }
    }

    NeighbourQuery *query = search->searches.items[evaluator->searches];
    evaluator->searches++;
    query->near = near;
    query->context = context;
    query->found.count = 0;
    query->rows.count = 0;
    query->shortlist.count = 0;
    return query;
}

// Sorts at most FEW_FOUND different rows without a branch that depends on them.
static void rank_few(const Neighbour *found, size_t count, uint32_t *sorted) {
    typedef int32_t Four __attribute__((vector_size(4 * sizeof(int32_t))));

    for (size_t first = 0; first < count; first += 8) {
        // The places past the last repeat it.
        const Neighbour *at = found + first;
        size_t last = count - 1 - first;
#define ROW(i) (int32_t) at[(i) < last ? (i) : last].row
        Four rows[2] = {{ROW(0), ROW(1), ROW(2), ROW(3)}, {ROW(4), ROW(5), ROW(6), ROW(7)}};
#undef ROW

        // A comparison of vectors gives -1 where it holds.
        Four ranks[2] = {0};
        for (size_t i = 0; i < count; i++) {
            ranks[0] -= rows[0] > (int32_t)found[i].row;
            ranks[1] -= rows[1] > (int32_t)found[i].row;
        }

#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++) sorted[ranks[i / 4][i % 4]] = (uint32_t)rows[i / 4][i % 4];
    }
}

// Lists the rows of what the query has found, in rising order. False when memory runs out.
static inline bool list_found(NeighbourQuery *query) {
    size_t count = query->found.count;
    if (!HEAP_RESERVE(&query->rows, count)) return false;
    query->rows.count = count;

    if (count > 2 && count <= FEW_FOUND) {
        rank_few(query->found.items, count, query->rows.items);
        return true;
    }

    for (size_t i = 0; i < count; i++) query->rows.items[i] = query->found.items[i].row;
    if (count > 1) rows_sort(query->rows.items, count);
    return true;
}

// Sets what is the same for every searcher. To clear the rest first would slow a quick search.
static inline void open_scan(NeighbourScan *scan, Evaluator *evaluator, NeighbourQuery *query) {
    const Run *run = evaluator->neighbour_search->run;
    const Term *const *arguments = query->near->arguments;

    scan->evaluator = evaluator;
    scan->query = query;
    scan->set = arguments[NEAR_SET];
    scan->table = table_of_variable(run, arguments[NEAR_MEMBER]->id);
    scan->x = run->columns[arguments[NEAR_MEMBER]->id];
    scan->y = run->columns[arguments[NEAR_MEMBER + 1]->id];
    scan->furthest = query->near->op == NEAR_FURTHEST;
    scan->plane = &run->population->plan->plane;
    scan->among_members = table_of_variable(run, arguments[NEAR_CENTRE]->id) == scan->table;

    for (int axis = 0; axis < 2; axis++) {
        scan->centres[axis] = run->columns[arguments[NEAR_CENTRE + axis]->id];
        scan->periods[axis] = plane_period(scan->plane, axis);
    }
}

// Gives the scan's query the rows that a searcher finds. False when memory runs out.
static inline __attribute__((always_inline)) bool answer(NeighbourScan *scan, uint32_t searcher, double reach) {
    scan->own = scan->among_members ? searcher : NONE;
    scan->centre[0] = scan->centres[0][searcher];
    scan->centre[1] = scan->centres[1][searcher];
    scan->tested = false;
    scan->candidate = false;
    scan->rejections = 0;
    return search_members(scan, reach) && list_found(scan->query);
}

static Rows rows_found(const NeighbourQuery *query) {
    return (Rows){0, (uint32_t)query->rows.count, query->rows.items};
}

// Works out the radius or the count, and faults if it cannot be one.
static double evaluate_reach(Evaluator *evaluator, const Term *near, const EvalContext *context) {
    double reach = eval_number(evaluator, near->arguments[NEAR_REACH], context);
    if (reach >= 0 && (near->op == NEAR_WITHIN || reach == floor(reach))) return reach;

    Fault *fault = eval_fail(evaluator, FAULT_REACH, near, context);
    if (fault) fault->values[0] = reach;
    return reach;
}

// Rows mostly search in their order, which need not be that of their positions.
static void prefetch_later_row(const NeighbourScan *scan, uint32_t searcher) {
    const Run *run = scan->evaluator->neighbour_search->run;
    const Term *near = scan->query->near;
    const SpatialGrid *grid = &run->population->grids[near->id];
    if (!grid_gains_by_prefetch(grid)) return;

    uint32_t later = searcher + SEARCHES_AHEAD;
    if (later < run->tables[table_of_variable(run, near->arguments[NEAR_CENTRE]->id)].rows)
        grid_prefetch(grid, scan->centres[0][later], scan->centres[1][later]);
}

Rows near_rows(Evaluator *evaluator, const Term *near, const EvalContext *context) {
    // UNION and EXCEPT ask again for each candidate, and get the query that is still open.
    for (uint32_t i = 0; i < evaluator->searches; i++) {
        const NeighbourQuery *open = evaluator->neighbour_search->searches.items[i];
        if (open->near == near && open->context == context) return rows_found(open);
    }

    double reach = evaluate_reach(evaluator, near, context);
    if (evaluator->fault.kind) return (Rows){0};

    NeighbourQuery *query = open_query(evaluator, near, context);
    if (query) {
        NeighbourScan scan;
        open_scan(&scan, evaluator, query);
        uint32_t searcher = eval_instance(evaluator, near->arguments[NEAR_CENTRE]->arguments[0], context, true);
        prefetch_later_row(&scan, searcher);
        if (answer(&scan, searcher, reach)) return rows_found(query);
    }

    eval_fail(evaluator, FAULT_NO_ROOM, near, context);
    return (Rows){0};
}

// Adds to the batch the set that the row of `context` finds. False after a fault, or when memory runs out.
static bool add_found(NeighbourScan *scan, const EvalContext *context, SetBatch *sets) {
    Evaluator *evaluator = scan->evaluator;
    eval_reset(evaluator);
    double reach = evaluate_reach(evaluator, scan->query->near, context);
    if (evaluator->fault.kind || !answer(scan, context->here, reach) || evaluator->fault.kind) return false;

    const Ids *found = &scan->query->rows;
    Ids *members = &sets->members;
    if (!HEAP_RESERVE(members, members->count + found->count + 1)) return false;
    for (size_t i = 0; i < found->count; i++) members->items[members->count++] = found->items[i];

    sets->ends[sets->count++] = (uint32_t)members->count;
    return true;
}

bool near_batch(Evaluator *evaluator, const Term *near, EvalContext *context, Rows searchers, SetBatch *sets) {
    assert(searchers.count > 0 && searchers.count <= BATCH_ROWS);
    uint32_t open_before = evaluator->searches;
    NeighbourQuery *query = open_query(evaluator, near, context);
    if (!query) return false;

    NeighbourScan scan;
    open_scan(&scan, evaluator, query);
    const SpatialGrid *grid = &evaluator->neighbour_search->run->population->grids[near->id];

    // These loads overlap here, as they would not between the searches.
    double x[BATCH_ROWS];
    double y[BATCH_ROWS];
    for (uint32_t i = 0; i < searchers.count; i++) {
        x[i] = scan.centres[0][rows_at(searchers, i)];
        y[i] = scan.centres[1][rows_at(searchers, i)];
    }

    bool good = true;
    sets->count = 0;
    sets->members.count = 0;
    while (good && sets->count < searchers.count && sets->members.count < ENOUGH_FOR_A_BATCH) {
        uint32_t ahead = sets->count + SEARCHES_AHEAD;
        if (ahead < searchers.count && grid_gains_by_prefetch(grid)) grid_prefetch(grid, x[ahead], y[ahead]);

        context->here = rows_at(searchers, sets->count);
        context->self = context->here;
        good = add_found(&scan, context, sets);

        // What the search has opened within itself holds only for that searcher.
        evaluator->searches = open_before + 1;
    }

    evaluator->searches = open_before;
    return good;
}

void neighbour_search_free(NeighbourSearch *search) {
    VEC_EACH (query, &search->searches) {
        free((*query)->found.items);
        free((*query)->rows.items);
        free(*query);
    }
    free((void *)search->searches.items);
    subsets_free(search->subsets);
}
