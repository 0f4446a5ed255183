// The spatial index: a counting sort of a class's members into cells, row by row, so that a run of cells is a
// run of points. It only narrows a search down; whoever visits the points measures them.
#include <stdlib.h>
#include <string.h>

#include "runtime/agents/parts.h"
#include "runtime/base/map.h"

#define POINTS_IN_A_CELL 2.0
// Where a point shares its cell with more than CROWDED on average, the cells follow a sample of the points instead.
enum { CROWDED = 24, SAMPLED_FOR_AN_EDGE = 8 };
// The spacing is never taken for less than this share of the mean.
#define FINEST_SPACING 1e-6
// Bounds are widened by this share, so that rounding can never lose a point.
#define SLACK 1e-9

// Counts the edges at or below a coordinate, by a binary search without branches. There is at least one edge.
static uint32_t edges_up_to(const double *edges, size_t count, double coordinate) {
    size_t low = 0;
    while (count > 1) {
        size_t half = count / 2;
        low += edges[low + half] <= coordinate ? half : 0;
        count -= half;
    }
    return (uint32_t)(edges[low] <= coordinate ? low + 1 : low);
}

// The cell that holds a coordinate, or else the nearest.
static inline uint32_t cell_along(const SpatialGrid *grid, int axis, double coordinate) {
    if (grid->edges[axis].count) return edges_up_to(grid->edges[axis].items, grid->edges[axis].count, coordinate);

    double cell = (coordinate - grid->low[axis]) * grid->scale;
    if (cell >= grid->cells[axis]) return grid->cells[axis] - 1;
    return cell > 0 ? (uint32_t)cell : 0;
}

static inline size_t cell_at(const SpatialGrid *grid, double x, double y) {
    return (size_t)cell_along(grid, 1, y) * grid->cells[0] + cell_along(grid, 0, x);
}

static size_t cell_count(const SpatialGrid *grid) {
    return (size_t)grid->cells[0] * grid->cells[1];
}

// Finds the points' extent along an axis, and returns its length.
static double fit_bounds(SpatialGrid *grid, int axis, Rows rows, const double *coordinates) {
    double low = INFINITY;
    double high = -INFINITY;
    for (uint32_t i = 0; i < rows.count; i++) {
        double coordinate = coordinates[rows_at(rows, i)];
        if (coordinate < low) low = coordinate;
        if (coordinate > high) high = coordinate;
    }

    grid->low[axis] = low;
    grid->high[axis] = high;
    return high - low;
}

// Covers the points with square cells of one size.
static void fit_squares(SpatialGrid *grid, Rows rows, const double *x, const double *y) {
    double sizes[2] = {fit_bounds(grid, 0, rows, x), fit_bounds(grid, 1, rows, y)};

    // Points on a line have no area, and are spread along its length.
    double share = POINTS_IN_A_CELL / rows.count;
    double side = fmax(sqrt(sizes[0] * sizes[1] * share), fmax(sizes[0], sizes[1]) * share);
    bool usable = side > 0 && isnormal(side) && isnormal(1 / side);
    grid->scale = usable ? 1 / side : 0;
    grid->side = usable ? side : INFINITY;

    for (int axis = 0; axis < 2; axis++) {
        grid->edges[axis].count = 0;
        grid->cells[axis] = usable ? (uint32_t)(sizes[axis] * grid->scale) + 1 : 1;
    }
}

static int compare_coordinates(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    if (a < b) return -1;
    return a > b ? 1 : 0;
}

// Puts the edges along an axis at the quantiles of a sample, so that each band of cells has about as many points. False
// when memory runs out.
static bool fit_edges(SpatialGrid *grid, int axis, Rows rows, const double *coordinates) {
    size_t count = (size_t)sqrt(rows.count / POINTS_IN_A_CELL);
    size_t sampled = (count + 1) * SAMPLED_FOR_AN_EDGE;
    if (!HEAP_RESERVE(&grid->edges[axis], sampled)) return false;

    double *edges = grid->edges[axis].items;
    for (size_t i = 0; i < sampled; i++) edges[i] = coordinates[rows_at(rows, hash_mix(i, 0) % rows.count)];
    qsort(edges, sampled, sizeof *edges, compare_coordinates);
    for (size_t i = 0; i < count; i++) edges[i] = edges[(i + 1) * SAMPLED_FOR_AN_EDGE];

    grid->edges[axis].count = count;
    grid->cells[axis] = (uint32_t)count + 1;
    return true;
}

// Leaves each cell's count two places after its own. `company` gets how many share a point's cell, on average. False
// when memory runs out.
static bool count_points(SpatialGrid *grid, Rows rows, const double *x, const double *y, double *company) {
    if (!HEAP_RESERVE(&grid->starts, cell_count(grid) + 2)) return false;
    uint32_t *starts = grid->starts.items;
    memset(starts, 0, (cell_count(grid) + 2) * sizeof *starts);

    uint64_t pairs = 0;
    for (uint32_t i = 0; i < rows.count; i++) {
        uint32_t row = rows_at(rows, i);
        uint32_t *count = &starts[cell_at(grid, x[row], y[row]) + 2];
        pairs += *count;
        *count += 1;
    }
    *company = 2 * (double)pairs / rows.count;
    return true;
}

// False when memory runs out.
static bool build(SpatialGrid *grid, Rows rows, const double *x, const double *y) {
    if (!HEAP_RESERVE(&grid->points, (size_t)rows.count + 1)) return false;
    grid->points.count = rows.count;

    double company;
    fit_squares(grid, rows, x, y);
    if (!count_points(grid, rows, x, y, &company)) return false;
    if (company > CROWDED) {
        if (!fit_edges(grid, 0, rows, x) || !fit_edges(grid, 1, rows, y)) return false;
        if (!count_points(grid, rows, x, y, &company)) return false;
    }

    // Summed, a cell's start is one place after its own, and filling the cell moves that on to its end.
    uint32_t *starts = grid->starts.items;
    size_t cells = cell_count(grid);
    for (size_t cell = 0; cell < cells; cell++) starts[cell + 2] += starts[cell + 1];
    for (uint32_t i = 0; i < rows.count; i++) {
        uint32_t row = rows_at(rows, i);
        uint32_t at = starts[cell_at(grid, x[row], y[row]) + 1]++;
        grid->points.items[at] = (AgentPoint){x[row], y[row], row};
    }
    return true;
}

// Returns true to the one worker that is to build what is stale, and then to store the outcome.
static bool claim(atomic_int *state) {
    int stale = GRID_STALE;
    return atomic_load(state) == GRID_STALE && atomic_compare_exchange_strong(state, &stale, GRID_BUILDING);
}

// Waits for the worker that builds, and says whether it could.
static bool await_ready(atomic_int *state) {
    while (atomic_load(state) < GRID_READY) continue;
    return atomic_load(state) == GRID_READY;
}

bool grid_prepare(SpatialGrid *grid, Rows rows, const double *x, const double *y) {
    if (claim(&grid->state)) {
        atomic_store(&grid->tree_state, GRID_STALE);
        bool built = build(grid, rows, x, y);
        atomic_store(&grid->state, built ? GRID_READY : GRID_FAILED);
    }
    return await_ready(&grid->state);
}

bool point_index_build(PointIndex *index) {
    if (!HEAP_RESERVE(&index->nodes, kd_node_count(index->points.count))) return false;
    index->tree = kd_build(index->points.items, index->points.count, index->nodes.items);
    return true;
}

void point_index_free(PointIndex *index) {
    free(index->points.items);
    free(index->nodes.items);
}

void grid_free(SpatialGrid *grid) {
    free(grid->starts.items);
    free(grid->points.items);
    free(grid->edges[0].items);
    free(grid->edges[1].items);
    point_index_free(&grid->index);
}

// The tree has a copy of the points, since other workers go on reading the grid's.
static bool build_tree(SpatialGrid *grid) {
    PointIndex *index = &grid->index;
    if (!HEAP_RESERVE(&index->points, grid->points.count + 1)) return false;

    index->points.count = grid->points.count;
    memcpy(index->points.items, grid->points.items, grid->points.count * sizeof(AgentPoint));
    return point_index_build(index);
}

const KdTree *grid_tree(SpatialGrid *grid) {
    if (claim(&grid->tree_state)) {
        bool built = build_tree(grid);
        atomic_store(&grid->tree_state, built ? GRID_READY : GRID_FAILED);
    }
    return await_ready(&grid->tree_state) ? &grid->index.tree : NULL;
}

double grid_spacing(const SpatialGrid *grid, const double centre[2]) {
    double mean = grid->side;
    if (!grid->edges[0].count) return mean;

    double spacing = mean;
    // The outermost cells have no far edge, so their neighbours stand for them.
    for (int axis = 0; axis < 2 && grid->edges[axis].count > 2; axis++) {
        const double *edges = grid->edges[axis].items;
        size_t cell = 1 + edges_up_to(edges + 1, grid->edges[axis].count - 2, centre[axis]);
        spacing = fmin(spacing, edges[cell] - edges[cell - 1]);
    }
    return fmax(spacing, mean * FINEST_SPACING);
}

// No point is further from the centre along the axis than this.
static double widest_gap(const SpatialGrid *grid, const Plane *plane, int axis, double centre) {
    double below = centre - grid->low[axis];
    double above = grid->high[axis] - centre;
    double gap = below > above ? below : above;

    double half = plane_period(plane, axis) / 2;
    return gap < half ? gap : half;
}

double grid_reach(const SpatialGrid *grid, const Plane *plane, const double centre[2]) {
    double x = widest_gap(grid, plane, 0, centre[0]);
    double y = widest_gap(grid, plane, 1, centre[1]);
    return sqrt(x * x + y * y) * (1 + SLACK);
}

// Cells along an axis, up to but not including `end`.
typedef struct {
    uint32_t first, end;
} CellRun;

// Rising runs that do not touch: one on either side of the centre, and of its images where the space wraps.
typedef struct {
    CellRun items[4];
    uint32_t count;
} CellRuns;

// Adds the cells between two coordinates, which are not below those of the earlier runs.
static inline void add_run(CellRuns *runs, const SpatialGrid *grid, int axis, double from, double to) {
    if (to < grid->low[axis] || from > grid->high[axis]) return;
    CellRun run = {cell_along(grid, axis, from), cell_along(grid, axis, to) + 1};

    if (runs->count == 0 || run.first > runs->items[runs->count - 1].end) {
        runs->items[runs->count++] = run;
        return;
    }

    CellRun *last = &runs->items[runs->count - 1];
    if (run.end > last->end) last->end = run.end;
}

// The cells whose gap from the centre along the axis can be from `least` to `most`: on either side, and in a space
// that wraps, the other way round too.
static CellRuns find_runs(const SpatialGrid *grid, const Plane *plane, int axis, double centre, double least,
                          double most) {
    double widest = widest_gap(grid, plane, axis, centre);
    if (most > widest) most = widest;
    double slack = SLACK * (fabs(centre) + most + plane->size[axis]);
    most += slack;
    least -= slack;

    CellRuns runs = {.count = 0};
    double period = plane_period(plane, axis);
    if (plane->wraps) add_run(&runs, grid, axis, centre - period + least, centre - period + most);
    if (least > 0) add_run(&runs, grid, axis, centre - most, centre - least);
    add_run(&runs, grid, axis, least > 0 ? centre + least : centre - most, centre + most);
    if (plane->wraps) add_run(&runs, grid, axis, centre + period - most, centre + period - least);
    return runs;
}

void grid_visit(const SpatialGrid *grid, const Plane *plane, const double centre[2], double least, double most,
                void (*visit)(void *context, const AgentPoint *points, size_t count), void *context) {
    CellRuns runs[2];
    for (int axis = 0; axis < 2; axis++) {
        // What the other axis cannot give of the least distance, this one must.
        int other = 1 - axis;
        double across = widest_gap(grid, plane, other, centre[other]) * (1 + SLACK);
        double along = least > across ? sqrt(least * least - across * across) : 0;
        runs[axis] = find_runs(grid, plane, axis, centre[axis], along, most);
    }

    const CellRuns *xs = &runs[0];
    const CellRuns *ys = &runs[1];
    for (uint32_t band = 0; band < ys->count; band++)
        for (size_t y = ys->items[band].first; y < ys->items[band].end; y++) {
            const uint32_t *starts = grid->starts.items + y * grid->cells[0];

            for (uint32_t i = 0; i < xs->count; i++) {
                uint32_t first = starts[xs->items[i].first];
                uint32_t end = starts[xs->items[i].end];
                visit(context, grid->points.items + first, end - first);
            }
        }
}

// Finds the cells within a radius along an axis. False if a point may be that near the other way round.
static inline bool find_run(const SpatialGrid *grid, const Plane *plane, int axis, double centre, double radius,
                            CellRun *run) {
    double most = radius + SLACK * (fabs(centre) + radius + plane->size[axis]);
    double period = plane_period(plane, axis);
    if (!(centre + most < grid->low[axis] + period && centre - most > grid->high[axis] - period)) return false;

    *run = (CellRun){cell_along(grid, axis, centre - most), cell_along(grid, axis, centre + most) + 1};
    return true;
}

size_t grid_sift(const SpatialGrid *grid, const Plane *plane, const double centre[2], double radius, double square,
                 Shortlist *list) {
    assert(list->count == 0);
    const double x = centre[0];
    const double y = centre[1];

    CellRun xs;
    CellRun ys;
    if (!find_run(grid, plane, 0, x, radius, &xs) || !find_run(grid, plane, 1, y, radius, &ys)) return SIZE_MAX;

    // The bands lie far apart in memory, so all are fetched before any is read.
    size_t met = 0;
    for (size_t band = ys.first; band < ys.end; band++) {
        const uint32_t *starts = grid->starts.items + band * grid->cells[0];
        __builtin_prefetch(grid->points.items + starts[xs.first]);
        __builtin_prefetch(grid->points.items + starts[xs.end]);

        met += starts[xs.end] - starts[xs.first] + 1;
        if (met > SHORTLIST) return SIZE_MAX;
    }

    size_t listed = 0;
    for (size_t band = ys.first; band < ys.end; band++) {
        const uint32_t *starts = grid->starts.items + band * grid->cells[0];
        const AgentPoint *end = grid->points.items + starts[xs.end];

        for (const AgentPoint *point = grid->points.items + starts[xs.first]; point < end; point++) {
            double squared = (x - point->x) * (x - point->x) + (y - point->y) * (y - point->y);
            list->squares[listed] = squared;
            list->rows[listed] = point->row;
            listed += squared <= square;
        }
    }
    list->count = listed;
    return met;
}

void grid_prefetch(const SpatialGrid *grid, double x, double y) {
    uint32_t column = cell_along(grid, 0, x);
    uint32_t middle = cell_along(grid, 1, y);
    const uint32_t *starts = grid->starts.items + column - (column > 0);
    const size_t bands[] = {middle - (middle > 0), middle, middle + (middle + 1 < grid->cells[1])};

    // Three cells of a band mostly lie within so many cache lines.
    enum { LINES = 4, CACHE_LINE = 64 };
#pragma GCC unroll 3
    for (size_t i = 0; i < COUNT_OF(bands); i++) {
        const char *first = (const char *)(grid->points.items + starts[bands[i] * grid->cells[0]]);
#pragma GCC unroll 4
        for (size_t line = 0; line < LINES; line++) __builtin_prefetch(first + line * CACHE_LINE);
    }
}
