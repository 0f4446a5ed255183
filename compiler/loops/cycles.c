// Has the cycles of each partition counted, or else searched for.
#include "compiler/loops/cycles.h"

// All partitions together may make this many times the paths that one may. Each may always make a few for each link.
enum { BUDGETS_IN_ALL = 3, PATHS_FOR_A_LINK = 16 };

uint32_t join_paths(CycleSet *set, uint32_t first, uint32_t second) {
    VEC_PUSH(set->arena, &set->joined, (JoinedPath){first, second});
    return set->scores->links.count + set->joined.count - 1;
}

void list_links(const CycleSet *set, uint32_t path, Ids *stack, Ids *links) {
    size_t link_count = set->scores->links.count;
    VEC_PUSH(set->arena, stack, path);

    while (stack->count > 0) {
        path = stack->items[--stack->count];
        while (path >= link_count) {
            JoinedPath joined = set->joined.items[path - link_count];
            VEC_PUSH(set->arena, stack, joined.second);
            path = joined.first;
        }
        VEC_PUSH(set->arena, links, path);
    }
}

// Adds all of the partition's cycles, and takes what that costs from `spare`. False if they are too many.
static bool count_cycles(CycleSet *set, const CyclePartition *partition, double *spare) {
    double granted = fmin(*spare, MAX_COUNTED_LOOPS);
    double budget = granted + PATHS_FOR_A_LINK * (double)partition->links.count;

    bool counted = enumerate_cycles(set, partition, &budget);
    *spare -= granted - fmax(0, fmin(budget, granted));
    return counted;
}

// Links that wake late, as a policy's do, may be what makes the cycles too many. The cycles from before then are
// counted, so that the scores of those times do not depend on the search. Returns, for each link, whether it is in a
// partition whose cycles are all known so.
static const bool *count_early_cycles(CycleSet *set, const CyclePartitions *uncounted, double *spare) {
    bool *is_counted = NEW_ARRAY(set->arena, bool, set->scores->links.count);
    size_t waking = busiest_waking(set, uncounted);
    if (!waking) return is_counted;

    set->counted_times = waking;
    CyclePartitions early = partitions_before(set->arena, set, uncounted, waking);
    VEC_EACH (partition, &early) {
        if (count_cycles(set, partition, spare)) {
            VEC_EACH (link, &partition->links) is_counted[*link] = true;
        } else {
            set->counted_times = 0;
        }
    }
    return is_counted;
}

CycleSet find_cycles(const CellNetwork *network, const LinkScores *scores, const Ids *targets) {
    CycleSet set = {.arena = network->arena, .network = network, .scores = scores};
    CyclePartitions partitions = find_partitions(&set, targets);
    set.joined_at = find_late_joins(&set, &partitions);

    double spare = (double)BUDGETS_IN_ALL * MAX_COUNTED_LOOPS;
    double links_in_all = 0;
    CyclePartitions uncounted = {0};
    VEC_EACH (partition, &partitions) {
        VEC_PUSH(set.arena, &set.partitions, partition->cells);
        links_in_all += (double)partition->links.count;
        if (!count_cycles(&set, partition, &spare)) VEC_PUSH(set.arena, &uncounted, *partition);
    }

    set.complete = uncounted.count == 0;
    if (set.complete) return set;

    const bool *is_counted = count_early_cycles(&set, &uncounted, &spare);
    VEC_EACH (partition, &uncounted)
        search_strongest_cycles(&set, partition, is_counted, (double)partition->links.count / links_in_all);
    return set;
}
