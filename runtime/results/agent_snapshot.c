// Draws a snapshot's agents, coloured by their groups.
#include "runtime/results/agent_snapshot.h"

#include "runtime/base/label.h"
#include "runtime/base/map.h"

// The legend names the groups that have members, with their numbers.
static ChartGroups groups_of(Arena *arena, const AgentSnapshot *snapshot) {
    size_t *sizes = NEW_ARRAY(arena, size_t, snapshot->kind_count);
    for (size_t i = 0; i < snapshot->count; i++) sizes[snapshot->groups[i]]++;

    // A panel needs a group even where there are no agents.
    size_t count = snapshot->kind_count ? snapshot->kind_count : 1;
    ChartStyle *styles = NEW_ARRAY(arena, ChartStyle, count);
    for (size_t i = 0; i < snapshot->kind_count; i++) {
        const char *label = sizes[i] ? arena_printf(arena, "%s (%zu)", snapshot->kinds[i].label, sizes[i]) : NULL;
        styles[i] = (ChartStyle){.label = label, .colour = snapshot->kinds[i].colour};
    }
    return (ChartGroups){styles, count, snapshot->groups};
}

// A link over the edge of a space that wraps would be drawn the long way, across the whole map.
static bool crosses_edge(const AgentSnapshot *snapshot, uint32_t a, uint32_t b) {
    return fabs(snapshot->x[a] - snapshot->x[b]) > plane_period(&snapshot->plane, 0) / 2 ||
           fabs(snapshot->y[a] - snapshot->y[b]) > plane_period(&snapshot->plane, 1) / 2;
}

// NULL for an agent that is no cell of the ground.
static const double *cell_size_of(const AgentSnapshot *snapshot, size_t agent) {
    return snapshot->kinds[snapshot->groups[agent]].cell_size;
}

// That two cells touch can be seen without a link.
static bool are_touching_cells(const AgentSnapshot *snapshot, uint32_t a, uint32_t b) {
    const double *size = cell_size_of(snapshot, a);
    if (!size || size != cell_size_of(snapshot, b)) return false;
    return fabs(snapshot->x[a] - snapshot->x[b]) < 1.5 * size[0] &&
           fabs(snapshot->y[a] - snapshot->y[b]) < 1.5 * size[1];
}

// Returns how many links are left out for crossing an edge.
static size_t draw_links(Arena *arena, const AgentSnapshot *snapshot, Panel *panel) {
    uint32_t *ends = NEW_ARRAY(arena, uint32_t, 2 * snapshot->link_count);
    size_t kept = 0;
    size_t crossing = 0;
    for (size_t i = 0; i < snapshot->link_count; i++) {
        uint32_t from = snapshot->ends[2 * i];
        uint32_t to = snapshot->ends[2 * i + 1];
        if (crosses_edge(snapshot, from, to)) {
            crossing++;
            continue;
        }
        if (are_touching_cells(snapshot, from, to)) continue;

        ends[2 * kept] = from;
        ends[2 * kept + 1] = to;
        kept++;
    }

    if (kept) panel_links(panel, snapshot->x, snapshot->y, ends, kept);
    return crossing;
}

// Draws the cells that have this size, or for NULL, the agents that are dots.
static void draw_layer(Arena *arena, const AgentSnapshot *snapshot, ChartGroups groups, const double *cell_size,
                       Panel *panel) {
    double *x = NEW_ARRAY(arena, double, snapshot->count);
    double *y = NEW_ARRAY(arena, double, snapshot->count);
    uint32_t *of = NEW_ARRAY(arena, uint32_t, snapshot->count);

    size_t count = 0;
    for (size_t i = 0; i < snapshot->count; i++) {
        if (cell_size_of(snapshot, i) != cell_size) continue;

        x[count] = snapshot->x[i];
        y[count] = snapshot->y[i];
        of[count++] = snapshot->groups[i];
    }

    groups.of = of;
    if (cell_size)
        panel_cells(panel, groups, x, y, count, cell_size);
    else
        panel_points(panel, groups, x, y, count);
}

static void draw_agents(Arena *arena, const AgentSnapshot *snapshot, Panel *panel) {
    ChartGroups groups = groups_of(arena, snapshot);

    Map drawn = {0};
    for (size_t i = 0; i < snapshot->kind_count; i++) {
        const double *cell_size = snapshot->kinds[i].cell_size;
        if (!cell_size || map_get_at(&drawn, cell_size)) continue;

        *map_slot_at(arena, &drawn, cell_size) = panel;
        draw_layer(arena, snapshot, groups, cell_size, panel);
    }

    // The dots come last, since their legend must know which groups are ground.
    draw_layer(arena, snapshot, groups, NULL, panel);
}

void agent_snapshot_draw_map(Arena *arena, const AgentSnapshot *snapshot, const char *unit, Chart *chart) {
    Panel *panel;
    if (snapshot->placing == PLACED_BY_POSITION) {
        panel = chart_panel(chart, NULL, label_with_unit(arena, "X", unit), label_with_unit(arena, "Y", unit));
    } else {
        panel = chart_panel(chart, NULL, NULL, NULL);
        panel_hide_axes(panel);
        chart_note(chart, snapshot->placing == PLACED_BY_LINKS
                              ? "The agents have no positions, so each stands near those that it is linked to."
                              : "The agents have no positions, so they stand in a circle in their order.");
    }
    if (snapshot->plane.bounded) panel_map(panel, snapshot->plane.size[0], snapshot->plane.size[1]);

    // The links go under the points.
    size_t left_out = draw_links(arena, snapshot, panel);
    draw_agents(arena, snapshot, panel);
    if (left_out) chart_note(chart, arena_printf(arena, "%zu links over the edges are not drawn.", left_out));
}

void agent_snapshot_draw_histogram(Arena *arena, const AgentSnapshot *snapshot, const char *label, Chart *chart) {
    Panel *panel = chart_panel(chart, NULL, label, "% of the agents");
    panel_histogram(panel, groups_of(arena, snapshot), snapshot->values, snapshot->count, 0);
}
