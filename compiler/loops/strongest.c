// Searches a partition that has too many cycles to count. At each of some times, two trees of the strongest paths grow
// from each stock by Dijkstra's algorithm, one with the links and one against them. A link from the first to the second
// closes a cycle, and the strongest of those are kept. The trees are bounded, so the work is linear in the stocks.
#include "compiler/loops/cycles.h"
#include "compiler/loops/id_table.h"
#include "compiler/loops/min_heap.h"

// What a whole model may spend: links that the trees look at, and cycles that are tried.
#define SEARCH_LINKS 1e7
#define SEARCH_CYCLES 3e5

// Whatever that costs, each stock has this much at each of a few times.
enum { LEAST_LINKS = 48, LEAST_CYCLES = 8, LEAST_TIMES = 8, MOST_TIMES = 200 };

// What tracing may walk for each cycle that is wanted. Many come to nothing, since the two trees' paths cross.
enum { LINKS_FOR_A_CYCLE = 200 };

enum { FORWARD, BACKWARD, DIRECTIONS };

// A link of the partition, at the time that is being searched.
typedef struct {
    uint32_t ends[DIRECTIONS]; // the node that it leads to, either way
    double strength;           // the logarithm of its score's size
    double length;             // what Dijkstra's algorithm adds up, which cannot be negative
} SearchLink;

// A node's place in a tree.
typedef struct {
    uint32_t search; // the rest is stale unless this is the present one
    uint32_t link;   // towards the root, or NONE there
    double distance, strength;
} TreeNode;

typedef struct {
    CycleSet *set;
    const CyclePartition *partition;
    const bool *is_counted; // for each of the set's links
    Arena *arena;
    size_t links_to_a_tree, cycles_to_a_search;

    SearchLink *links;
    Ids *adjacent[DIRECTIONS]; // for each node, its links
    TreeNode *trees[DIRECTIONS];
    double *inflow; // for each node, the sum of the sizes of its links' scores
    uint32_t search;
    MinHeap frontier;
    Ids scanned; // the links that the trees have looked at
    MinHeap closings;

    Ids cycle;
    bool *on_cycle; // for each node
    IdTable known_cycles, known_paths;
} StrongestSearch;

// A score may pass 1 where effects cancel, so a link's length comes from its share among those into its node.
static void weigh_links(StrongestSearch *search, size_t time) {
    const CyclePartition *partition = search->partition;
    const LinkScores *scores = search->set->scores;

    memset(search->inflow, 0, partition->cells.count * sizeof *search->inflow);
    for (size_t i = 0; i < partition->links.count; i++)
        search->inflow[search->links[i].ends[FORWARD]] += fabs(link_score_at(scores, partition->links.items[i], time));

    for (size_t i = 0; i < partition->links.count; i++) {
        SearchLink *link = &search->links[i];
        link->strength = log(fabs(link_score_at(scores, partition->links.items[i], time)));
        link->length = fmax(0, log(fmax(1, search->inflow[link->ends[FORWARD]])) - link->strength);
    }
}

static void relax(StrongestSearch *search, int direction, const TreeNode *parent, uint32_t id) {
    const SearchLink *link = &search->links[id];
    if (isinf(link->length)) return;
    VEC_PUSH(search->arena, &search->scanned, id);

    TreeNode *node = &search->trees[direction][link->ends[direction]];
    double distance = parent->distance + link->length;
    if (node->search == search->search && node->distance <= distance) return;

    *node = (TreeNode){search->search, id, distance, parent->strength + link->strength};
    min_heap_push(search->arena, &search->frontier, (KeyedId){distance, link->ends[direction]});
}

static void grow_tree(StrongestSearch *search, int direction, uint32_t root) {
    TreeNode *tree = search->trees[direction];
    tree[root] = (TreeNode){.search = search->search, .link = NONE};
    search->frontier.count = 0;
    min_heap_push(search->arena, &search->frontier, (KeyedId){0, root});

    size_t left = search->links_to_a_tree;
    while (search->frontier.count > 0 && left > 0) {
        KeyedId next = min_heap_pop(&search->frontier);
        if (next.key > tree[next.id].distance) continue;

        // A hub would use up the tree. It gets half, from a place that differs between searches.
        const Ids *links = &search->adjacent[direction][next.id];
        size_t count = links->count < (left + 1) / 2 ? links->count : (left + 1) / 2;
        size_t first = count < links->count ? hash_mix(search->search, next.id) % links->count : 0;

        for (size_t i = 0; i < count; i++)
            relax(search, direction, &tree[next.id], links->items[(first + i) % links->count]);
        left -= count;
    }
}

// Appends the links from a node to the root of a tree.
static void climb(StrongestSearch *search, int direction, uint32_t node) {
    for (uint32_t link = search->trees[direction][node].link; link != NONE;
         link = search->trees[direction][node].link) {
        VEC_PUSH(search->arena, &search->cycle, link);
        node = search->links[link].ends[direction == FORWARD ? BACKWARD : FORWARD];
    }
}

// Lists the cycle that a link closes, from the root on. False if it goes through a node twice.
static bool trace_cycle(StrongestSearch *search, uint32_t closing) {
    Ids *cycle = &search->cycle;
    cycle->count = 0;
    climb(search, FORWARD, search->links[closing].ends[BACKWARD]);
    for (size_t i = 0; i < cycle->count / 2; i++) {
        uint32_t link = cycle->items[i];
        cycle->items[i] = cycle->items[cycle->count - 1 - i];
        cycle->items[cycle->count - 1 - i] = link;
    }
    VEC_PUSH(search->arena, cycle, closing);
    climb(search, BACKWARD, search->links[closing].ends[FORWARD]);

    bool is_elementary = true;
    VEC_EACH (link, cycle) {
        bool *seen = &search->on_cycle[search->links[*link].ends[FORWARD]];
        if (*seen) is_elementary = false;
        *seen = true;
    }
    VEC_EACH (link, cycle) search->on_cycle[search->links[*link].ends[FORWARD]] = false;
    return is_elementary;
}

// The path of some of the traced cycle's links, made of halves that other cycles may share.
static uint32_t path_of(StrongestSearch *search, size_t first, size_t count) {
    if (count == 1) return search->partition->links.items[search->cycle.items[first]];

    size_t half = 1;
    while (2 * half < count) half *= 2;
    uint32_t head = path_of(search, first, half);
    uint32_t tail = path_of(search, first + half, count - half);

    CycleSet *set = search->set;
    uint32_t fresh = set->scores->links.count + set->joined.count;
    uint32_t path = id_table_intern(search->arena, &search->known_paths, id_pair(head, tail), fresh);
    return path == fresh ? join_paths(set, head, tail) : path;
}

static bool was_counted(const StrongestSearch *search) {
    VEC_EACH (link, &search->cycle)
        if (!search->is_counted[search->partition->links.items[*link]]) return false;
    return true;
}

static void keep_cycle(StrongestSearch *search) {
    CycleSet *set = search->set;
    if (was_counted(search)) return;

    uint64_t key = 0;
    VEC_EACH (link, &search->cycle) key += hash_mix(*link, 0);
    if (id_table_intern(search->arena, &search->known_cycles, key, set->cycles.count) != set->cycles.count) return;

    size_t half = search->cycle.count / 2;
    uint32_t first = path_of(search, 0, half);
    uint32_t second = path_of(search, half, search->cycle.count - half);
    VEC_PUSH(set->arena, &set->cycles, (LinkCycle){first, second, search->partition->number});
}

static void search_from(StrongestSearch *search, uint32_t root) {
    search->search++;
    search->scanned.count = 0;
    grow_tree(search, FORWARD, root);
    grow_tree(search, BACKWARD, root);

    search->closings.count = 0;
    VEC_EACH (id, &search->scanned) {
        const SearchLink *link = &search->links[*id];
        const TreeNode *before = &search->trees[FORWARD][link->ends[BACKWARD]];
        const TreeNode *after = &search->trees[BACKWARD][link->ends[FORWARD]];
        if (before->search != search->search || after->search != search->search) continue;

        // The next link on the way closes the same cycle, if it is in both trees too.
        const TreeNode *reached = &search->trees[FORWARD][link->ends[FORWARD]];
        if (reached->search == search->search && reached->link == *id) continue;

        double strength = before->strength + link->strength + after->strength;
        min_heap_push(search->arena, &search->closings, (KeyedId){-strength, *id});
    }

    // A link that both trees have looked at comes twice.
    uint32_t last = NONE;
    size_t walked = 0;
    for (size_t kept = 0; kept < search->cycles_to_a_search && search->closings.count > 0;) {
        uint32_t closing = min_heap_pop(&search->closings).id;
        if (closing == last) continue;
        last = closing;

        if (trace_cycle(search, closing)) {
            keep_cycle(search);
            kept++;
        }

        walked += search->cycle.count;
        if (kept > 0 && walked > LINKS_FOR_A_CYCLE * search->cycles_to_a_search) break;
    }
}

static StrongestSearch open_search(CycleSet *set, const CyclePartition *partition, Arena *arena) {
    size_t nodes = partition->cells.count;
    StrongestSearch search = {
        .set = set,
        .partition = partition,
        .arena = arena,
        .links = NEW_ARRAY(arena, SearchLink, partition->links.count),
        .inflow = NEW_ARRAY(arena, double, nodes),
        .on_cycle = NEW_ARRAY(arena, bool, nodes),
    };
    for (int direction = FORWARD; direction < DIRECTIONS; direction++) {
        search.adjacent[direction] = NEW_ARRAY(arena, Ids, nodes);
        search.trees[direction] = NEW_ARRAY(arena, TreeNode, nodes);
    }

    for (uint32_t i = 0; i < partition->links.count; i++) {
        const ScoredLink *link = &set->scores->links.items[partition->links.items[i]];
        uint32_t from = partition->node_of[link->from];
        uint32_t to = partition->node_of[link->to];

        search.links[i] = (SearchLink){.ends = {[FORWARD] = to, [BACKWARD] = from}};
        VEC_PUSH(arena, &search.adjacent[FORWARD][from], i);
        VEC_PUSH(arena, &search.adjacent[BACKWARD][to], i);
    }
    return search;
}

void search_strongest_cycles(CycleSet *set, const CyclePartition *partition, const bool *is_counted, double effort) {
    Arena scratch = arena_scratch(set->arena);
    StrongestSearch search = open_search(set, partition, &scratch);
    search.is_counted = is_counted;

    Ids roots = {0};
    for (uint32_t node = 0; node < partition->cells.count; node++)
        if (set->network->cells.items[partition->cells.items[node]].kind == CELL_STATE)
            VEC_PUSH(&scratch, &roots, node);

    // Whole trees come before many times.
    double links_to_a_root = effort * SEARCH_LINKS / (double)(DIRECTIONS * roots.count);
    double affordable = fmin(fmax(links_to_a_root / (double)partition->links.count, LEAST_TIMES), MOST_TIMES);
    size_t all_times = set->scores->times.count - set->counted_times;
    size_t times = (size_t)fmin(affordable, (double)all_times);
    search.links_to_a_tree = (size_t)fmax(links_to_a_root / (double)times, LEAST_LINKS);
    search.cycles_to_a_search = (size_t)fmax(effort * SEARCH_CYCLES / (double)(times * roots.count), LEAST_CYCLES);

    for (size_t i = 0; i < times; i++) {
        weigh_links(&search, set->counted_times + (2 * i + 1) * all_times / (2 * times));
        VEC_EACH (root, &roots) search_from(&search, *root);
    }
    arena_free(&scratch);
}
