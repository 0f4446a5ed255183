// Scatter plots and maps. Each point is a dot, or where they are too many for that, part of a density.
#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "runtime/base/map.h"
#include "runtime/chart/colours.h"
#include "runtime/chart/parts.h"

enum {
    MOST_DOTS = 50000,
    MOST_DOTS_ON_DENSITY = 3000,
    SMALLEST_DOT = 2,
    LARGEST_DOT = 7,
    MOST_RINGS = 4,
    RING_WIDTH = 1,
    RIM_COLOUR = 0x777777,
    CELL = 4,
    SHADES = 6,
};
static const double DOT_SHARE = 0.65; // of the distance between dots that are evenly spread
static const double FAINTEST = 0.3;

typedef struct {
    uint32_t group;
    size_t size;
} GroupSize;

typedef struct {
    size_t point;
    uint32_t rank;  // of its group, from the smallest
    uint32_t rings; // how many smaller groups have a dot at the same place
} Dot;

struct Scatter {
    GroupSize *by_size; // rising
    uint32_t *ranks;    // each group's place in `by_size`
    uint32_t dotted;    // the groups of a lower rank are dots, and the others the density
    VEC(Dot) dots;      // from back to front
    size_t places;      // that the dots have among them
    size_t dense;       // points in the density
};

// A square of the density.
typedef struct {
    size_t count;
    uint32_t group;
} DensityCell;

static bool has_place(const ChartMark *mark, size_t point) {
    return isfinite(mark->x[point]) && isfinite(mark->y[point]);
}

static int compare(size_t a, size_t b) {
    if (a == b) return 0;
    return a < b ? -1 : 1;
}

static int smaller_first(const void *left, const void *right) {
    const GroupSize *a = left;
    const GroupSize *b = right;
    if (a->size != b->size) return compare(a->size, b->size);
    return compare(a->group, b->group);
}

static int front_first(const void *left, const void *right) {
    const Dot *a = left;
    const Dot *b = right;
    if (a->rings != b->rings) return compare(a->rings, b->rings);
    if (a->rank != b->rank) return compare(a->rank, b->rank);
    return compare(a->point, b->point);
}

static int back_first(const void *left, const void *right) {
    return -front_first(left, right);
}

// Ranks the groups by size. In a density the smallest stay dots, since a few would be lost among the many.
static void rank_groups(Arena *arena, const ChartMark *mark, Scatter *scatter) {
    size_t groups = mark->groups.count;
    scatter->by_size = NEW_ARRAY(arena, GroupSize, groups);
    scatter->ranks = NEW_ARRAY(arena, uint32_t, groups);
    for (uint32_t group = 0; group < groups; group++) scatter->by_size[group].group = group;
    for (size_t i = 0; i < mark->count; i++)
        if (has_place(mark, i)) scatter->by_size[chart_group_of(mark->groups, i)].size++;
    qsort(scatter->by_size, groups, sizeof(GroupSize), smaller_first);

    size_t room = mark->count <= MOST_DOTS ? MOST_DOTS : MOST_DOTS_ON_DENSITY;
    size_t so_far = 0;
    for (uint32_t rank = 0; rank < groups; rank++) {
        scatter->ranks[scatter->by_size[rank].group] = rank;
        so_far += scatter->by_size[rank].size;
        if (so_far <= room)
            scatter->dotted++;
        else
            scatter->dense += scatter->by_size[rank].size;
    }
}

// Where groups share a place, the larger show as rings around the smallest, so that none hides another.
static void stack_dots(Arena *arena, const ChartMark *mark, Scatter *scatter) {
    if (!scatter->dots.count) return;
    qsort(scatter->dots.items, scatter->dots.count, sizeof(Dot), front_first);

    Map hindmost = {0};
    VEC_EACH (dot, &scatter->dots) {
        // Adding 0 gives -0 the bytes of 0.
        double place[] = {mark->x[dot->point] + 0.0, mark->y[dot->point] + 0.0};
        void **slot = map_slot(arena, &hindmost, place, sizeof place);
        const Dot *above = *slot;
        if (above) {
            dot->rings = above->rings;
            if (above->rank != dot->rank && dot->rings < MOST_RINGS) dot->rings++;
        } else {
            scatter->places++;
        }
        *slot = dot;
    }
    qsort(scatter->dots.items, scatter->dots.count, sizeof(Dot), back_first);
}

static bool has_rings(const Scatter *scatter) {
    return scatter->dots.count && scatter->dots.items[0].rings;
}

// Says wherever a point is not a dot of its own.
static void add_notes(Panel *panel, const ChartMark *mark, const Scatter *scatter) {
    Arena *arena = panel->arena;
    size_t dots = scatter->dots.count;
    size_t covered = dots - scatter->places;
    size_t lost = mark->count - dots - scatter->dense;

    if (scatter->dense)
        panel_note(panel, arena_printf(arena,
                                       "%zu points are drawn as a density: a square is darker the more it holds, and "
                                       "has the colour of one of them.%s",
                                       scatter->dense, dots ? " The smallest groups are dots." : ""));
    if (covered)
        panel_note(panel, arena_printf(arena, "Of the %zu points, %zu %s exactly under another.%s", dots, covered,
                                       covered == 1 ? "lies" : "lie",
                                       has_rings(scatter) ? " One of another colour shows as a ring." : ""));
    if (lost) panel_note(panel, arena_printf(arena, "Not drawn, for want of a finite place: %zu of the points.", lost));
}

const Scatter *scatter_plan(Panel *panel, const ChartMark *mark) {
    assert(mark->kind == MARK_POINTS);
    Arena *arena = panel->arena;
    Scatter *scatter = NEW(arena, Scatter);
    rank_groups(arena, mark, scatter);

    for (size_t i = 0; i < mark->count; i++) {
        uint32_t rank = scatter->ranks[chart_group_of(mark->groups, i)];
        if (has_place(mark, i) && rank < scatter->dotted) VEC_PUSH(arena, &scatter->dots, (Dot){i, rank, 0});
    }
    stack_dots(arena, mark, scatter);

    add_notes(panel, mark, scatter);
    return scatter;
}

// Counts the density's points into the cells, row by row, and returns the most that one holds. Each point of a cell
// is equally likely to give it its group, so a group's share of the area follows its share of the points.
static size_t fill_cells(const ChartMark *mark, const PlotArea *frame, DensityCell *cells, size_t columns) {
    size_t fullest = 0;
    for (size_t i = 0; i < mark->count; i++) {
        uint32_t group = chart_group_of(mark->groups, i);
        if (!has_place(mark, i) || mark->scatter->ranks[group] < mark->scatter->dotted) continue;

        size_t column = (size_t)fabs(axis_place(&frame->x, mark->x[i]) - frame->x.from) / CELL;
        size_t row = (size_t)fabs(axis_place(&frame->y, mark->y[i]) - frame->y.to) / CELL;
        DensityCell *cell = &cells[row * columns + column];
        cell->count++;
        if (hash_mix(i, cell->count) % cell->count == 0) cell->group = group;
        if (cell->count > fullest) fullest = cell->count;
    }
    return fullest;
}

static void draw_density(const ChartMark *mark, const PlotArea *frame, Text *out) {
    Arena *arena = out->arena;
    size_t columns = (size_t)(frame->x.to - frame->x.from) / CELL + 2;
    size_t rows = (size_t)(frame->y.from - frame->y.to) / CELL + 2;
    DensityCell *cells = NEW_ARRAY(arena, DensityCell, (rows * columns));
    size_t fullest = fill_cells(mark, frame, cells, columns);

    // A path for each group and shade. The scale is logarithmic, so that one crowded cell does not bleach the rest.
    Text *paths = NEW_ARRAY(arena, Text, (mark->groups.count * SHADES));
    for (size_t i = 0; i < rows * columns; i++) {
        if (!cells[i].count) continue;
        size_t shade = (size_t)lround((SHADES - 1) * log1p((double)cells[i].count) / log1p((double)fullest));
        size_t row = i / columns;
        size_t column = i % columns;
        Text *path = &paths[(size_t)cells[i].group * SHADES + shade];
        path->arena = arena;
        svg_step(path, 'M', frame->x.from + (double)(column * CELL), frame->y.to + (double)(row * CELL));
        text_addf(path, "h%dv%dh-%dz", CELL, CELL, CELL);
    }

    for (size_t i = 0; i < mark->groups.count * SHADES; i++) {
        if (!paths[i].count) continue;
        double strength = FAINTEST + (1 - FAINTEST) * (double)(i % SHADES) / (SHADES - 1);
        svg_fill(out, chart_shade(mark->groups.styles[i / SHADES].colour, 1 - strength),
                 "shape-rendering=\"crispEdges\"");
        text_add_bytes(out, paths[i].items, paths[i].count);
        svg_end(out);
    }
}

// Whether the colour would be lost on a white page or on a dark one. Pure black is swapped on the latter.
static bool needs_rim(Colour colour) {
    return colours_are_alike(colour, 0xFFFFFF) || (colour != 0 && colours_are_alike(colour, 0));
}

// Ends a path that has been begun with the dots from `first` up to `end`.
static void stroke_dots(const ChartMark *mark, const PlotArea *frame, const Dot *first, const Dot *end, Text *out) {
    for (const Dot *dot = first; dot < end; dot++) {
        svg_step(out, 'M', axis_place(&frame->x, mark->x[dot->point]), axis_place(&frame->y, mark->y[dot->point]));
        text_add(out, "h0");
    }
    svg_end(out);
}

static void draw_dots(const ChartMark *mark, const PlotArea *frame, Text *out) {
    const Scatter *scatter = mark->scatter;
    double area = (frame->x.to - frame->x.from) * (frame->y.from - frame->y.to);
    int diameter = (int)fmax(fmin(DOT_SHARE * sqrt(area / (double)scatter->places), LARGEST_DOT), SMALLEST_DOT);

    const Dot *last = scatter->dots.items + scatter->dots.count;
    for (const Dot *first = scatter->dots.items, *end = first; first < last; first = end) {
        while (end < last && end->rank == first->rank && end->rings == first->rings) end++;
        Colour colour = mark->groups.styles[scatter->by_size[first->rank].group].colour;
        int width = diameter + 2 * RING_WIDTH * (int)first->rings;

        if (needs_rim(colour)) {
            svg_stroke(out, (ChartStyle){.colour = RIM_COLOUR},
                       arena_printf(out->arena, "stroke-width=\"%d\"", width + 2));
            stroke_dots(mark, frame, first, end, out);
        }

        // A ring or a rim would shine through its dot.
        const char *opacity = has_rings(scatter) || needs_rim(colour) ? "" : " stroke-opacity=\"0.85\"";
        svg_stroke(out, (ChartStyle){.colour = colour},
                   arena_printf(out->arena, "stroke-width=\"%d\"%s", width, opacity));
        stroke_dots(mark, frame, first, end, out);
    }
}

void scatter_draw(const ChartMark *mark, const PlotArea *frame, Text *out) {
    if (mark->scatter->dense) draw_density(mark, frame, out);
    if (mark->scatter->dots.count) draw_dots(mark, frame, out);
}
