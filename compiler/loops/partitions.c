// Splits the active links into strongly connected partitions: those of the whole run, and those of its first part.
#include "compiler/loops/cycles.h"

// Marks an edge whose link has no score in the times that are looked at.
#define EDGE_IDLE EDGE_INITIAL

// Links wake one after another as a run gets going. Those that do so in the first such part of it are not late.
enum { START_PARTS = 20, LEAST_START = 3 };

static bool wakes_before(const ScoredLink *link, size_t time) {
    return link->active && link->woke < time;
}

// A node for each cell, with an edge to each that has a link to it. It is idle unless the link wakes before `end`.
static Digraph graph_of_links(Arena *arena, const CycleSet *set, size_t end) {
    const LinkScores *scores = set->scores;
    size_t cells = set->network->cells.count;
    uint32_t *starts = NEW_ARRAY(arena, uint32_t, cells + 2);
    uint32_t *edges = NEW_ARRAY(arena, uint32_t, scores->links.count);

    VEC_EACH (link, &scores->links) starts[link->to + 2]++;
    for (size_t cell = 0; cell < cells; cell++) starts[cell + 2] += starts[cell + 1];
    VEC_EACH (link, &scores->links)
        edges[starts[link->to + 1]++] = link->from | (wakes_before(link, end) ? 0 : EDGE_IDLE);

    return (Digraph){.starts = {.items = starts, .count = cells + 1},
                     .edges = {.items = edges, .count = scores->links.count}};
}

static bool is_active(void *context, uint32_t from, uint32_t edge) {
    (void)context;
    (void)from;
    return !(edge & EDGE_IDLE);
}

// A partition for each component that has a cycle, with those of its links that wake before `end`.
static CyclePartitions partitions_of(Arena *arena, const CycleSet *set, const Components *components, size_t end) {
    CyclePartitions partitions = {0};
    uint32_t *partition_of = all_none(arena, set->network->cells.count);
    uint32_t *node_of = NEW_ARRAY(arena, uint32_t, set->network->cells.count);
    for (size_t i = 0; i < components->ends.count; i++) {
        NodeSlice cells = component_at(components, i);
        if (cells.count == 1) continue;

        for (uint32_t node = 0; node < cells.count; node++) {
            partition_of[cells.items[node]] = partitions.count;
            node_of[cells.items[node]] = node;
        }
        VEC_PUSH(arena, &partitions, (CyclePartition){.number = partitions.count, .cells = cells, .node_of = node_of});
    }

    for (uint32_t id = 0; id < set->scores->links.count && partitions.count > 0; id++) {
        const ScoredLink *link = &set->scores->links.items[id];
        uint32_t partition = partition_of[link->from];
        bool is_inside = partition != NONE && partition == partition_of[link->to];
        if (is_inside && wakes_before(link, end)) VEC_PUSH(arena, &partitions.items[partition].links, id);
    }
    return partitions;
}

CyclePartitions find_partitions(const CycleSet *set, const Ids *targets) {
    Arena *arena = set->arena;
    size_t end = set->scores->times.count;
    Digraph graph = graph_of_links(arena, set, end);

    Ids roots = set->network->states;
    if (targets->count) roots = graph_components(arena, &graph, targets, NULL, NULL).nodes;
    Components components = graph_components(arena, &graph, &roots, is_active, NULL);
    return partitions_of(arena, set, &components, end);
}

// ---- Before some links wake

CyclePartitions partitions_before(Arena *arena, const CycleSet *set, const CyclePartitions *wholes, size_t end) {
    uint32_t *whole_of = all_none(arena, set->network->cells.count);
    VEC_EACH (whole, wholes)
        VEC_EACH (cell, &whole->cells) whole_of[*cell] = whole->number;

    Digraph graph = graph_of_links(arena, set, end);
    Components components = graph_components(arena, &graph, &set->network->states, is_active, NULL);
    CyclePartitions all = partitions_of(arena, set, &components, end);

    CyclePartitions parts = {0};
    VEC_EACH (part, &all) {
        part->number = whole_of[part->cells.items[0]];
        if (part->number != NONE) VEC_PUSH(arena, &parts, *part);
    }
    return parts;
}

// For each time, how many of the partitions' links wake then, if that is late.
static const uint32_t *count_late_wakings(const CycleSet *set, const CyclePartitions *partitions) {
    size_t times = set->scores->times.count;
    uint32_t *counts = NEW_ARRAY(set->arena, uint32_t, times + 1);

    VEC_EACH (partition, partitions)
        VEC_EACH (link, &partition->links) {
            uint32_t woke = set->scores->links.items[*link].woke;
            if (woke >= LEAST_START && woke >= times / START_PARTS) counts[woke]++;
        }
    return counts;
}

size_t busiest_waking(const CycleSet *set, const CyclePartitions *partitions) {
    const uint32_t *counts = count_late_wakings(set, partitions);
    size_t busiest = 0;
    for (size_t time = 0; time < set->scores->times.count; time++)
        if (counts[time] > counts[busiest]) busiest = time;
    return busiest;
}

// Notes the time for each partition that is in several parts before it, unless it has a later one.
static void note_joins(const CycleSet *set, const CyclePartitions *partitions, size_t time, uint32_t *joined_at) {
    Arena scratch = arena_scratch(set->arena);
    CyclePartitions parts = partitions_before(&scratch, set, partitions, time);
    bool *has_part = NEW_ARRAY(&scratch, bool, partitions->count);

    VEC_EACH (part, &parts) {
        if (has_part[part->number] && !joined_at[part->number]) joined_at[part->number] = time;
        has_part[part->number] = true;
    }
    arena_free(&scratch);
}

const uint32_t *find_late_joins(const CycleSet *set, const CyclePartitions *partitions) {
    uint32_t *joined_at = NEW_ARRAY(set->arena, uint32_t, partitions->count);
    const uint32_t *wakings = count_late_wakings(set, partitions);

    // Each look costs less than scoring one time did.
    for (size_t time = set->scores->times.count; time > 0; time--)
        if (wakings[time]) note_joins(set, partitions, time, joined_at);
    return joined_at;
}
