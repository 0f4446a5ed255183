// The elementary cycles of the active links. A path is a link or two shorter paths joined, and a cycle is two paths, so
// cycles share their parts and each costs one multiplication to score, whatever its length.
#ifndef HECTOR_LOOPS_CYCLES_H
#define HECTOR_LOOPS_CYCLES_H

#include "compiler/analysis/digraph.h"
#include "compiler/loops/link_scores.h"

// Strongly connected stocks with more loops than about this get a search for the strongest.
enum { MAX_COUNTED_LOOPS = 1000000 };

// Paths are numbered: first the links, then the joined ones.
typedef struct {
    uint32_t first, second;
} JoinedPath;

typedef struct {
    uint32_t first, second; // paths
    uint32_t partition;
} LinkCycle;

// The active links of some strongly connected cells, which are its nodes and are numbered from 0.
typedef struct {
    uint32_t number;
    NodeSlice cells;
    const uint32_t *node_of; // for each of its cells
    Ids links;
} CyclePartition;

typedef VEC(CyclePartition) CyclePartitions;

typedef struct {
    Arena *arena;
    const CellNetwork *network;
    const LinkScores *scores;
    VEC(JoinedPath) joined; // each after its parts
    VEC(LinkCycle) cycles;
    VEC(NodeSlice) partitions; // the cells of each
    const uint32_t *joined_at; // for each partition, as find_late_joins gives it
    bool complete;
    size_t counted_times; // if not, every cycle that is active at so many of the first times is still here
} CycleSet;

// ---- cycles.c

// Finds the cycles from which links lead to one of the `targets`, which are cells, or without any, all.
CycleSet find_cycles(const CellNetwork *network, const LinkScores *scores, const Ids *targets);

// Returns the number of the new path.
uint32_t join_paths(CycleSet *set, uint32_t first, uint32_t second);

// Appends the path's links, in order. `stack` is room to work in.
void list_links(const CycleSet *set, uint32_t path, Ids *stack, Ids *links);

// ---- partitions.c

// The partitions from which links lead to one of the `targets`, or without any, all. They are numbered in order.
CyclePartitions find_partitions(const CycleSet *set, const Ids *targets);

// The partitions that some of the whole run's fall into without the links that wake at the time `end` or later. Each
// has the number of its whole.
CyclePartitions partitions_before(Arena *arena, const CycleSet *set, const CyclePartitions *wholes, size_t end);

// The time, past the run's start, at which most of the partitions' links wake. 0 if none wakes so late.
size_t busiest_waking(const CycleSet *set, const CyclePartitions *partitions);

// For each of the whole run's partitions, the last time at which links wake that join parts of it with cycles of their
// own. 0 if that does not happen past the run's start.
const uint32_t *find_late_joins(const CycleSet *set, const CyclePartitions *partitions);

// ---- elimination.c

// Adds all of the partition's cycles, and takes the paths that it has made from `budget`. If that does not last, it
// adds nothing and returns false.
bool enumerate_cycles(CycleSet *set, const CyclePartition *partition, double *budget);

// ---- strongest.c

// Adds cycles that are strong at some time after the counted ones, unless `is_counted` holds for all their links.
// `effort` is the partition's part, up to 1, of what a model may spend on it.
void search_strongest_cycles(CycleSet *set, const CyclePartition *partition, const bool *is_counted, double effort);

#endif
