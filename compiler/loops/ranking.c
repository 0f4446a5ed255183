#include "compiler/loops/ranking.h"

#include "compiler/loops/inflation.h"
#include "compiler/loops/min_heap.h"
#include "compiler/loops/periods.h"
#include "compiler/loops/stops.h"
#include "compiler/model/shown_units.h"

enum {
    MOST_SUBSYSTEMS = 8,
    CONTENDERS = 200, // of a subsystem: no weaker loop can have half of the score for a hundredth of the run
    USUAL_TOLD = 7,   // loops of a subsystem, besides those that lead a period
    MOST_BEHAVIOURS = 4,
};

// A family that may be shown.
typedef struct {
    ScoredLoop loop; // comes first, so that a pointer to it is one to the whole
    const FamilyDetail *detail;
    Ids links; // once it has been described
    bool leads;
} RankedLoop;

typedef struct {
    const LoopFamilies *families;
    const CycleSet *set;
    LoopAnalysis *analysis;
    Arena *arena, *scratch;
    size_t targets;

    uint32_t *loop_counts; // for each subsystem
    uint32_t *place_of;    // for each family: in `details` and `loops`, or NONE
    VEC(FamilyDetail) details;
    RankedLoop *loops;
    size_t numbered[POLARITY_MIXED + 1];
} LoopRanking;

// ---- The greatest few

// Keeps the `most` greatest. Of equal keys, the lower number wins.
static void offer(Arena *arena, MinHeap *best, size_t most, double key, uint32_t id) {
    if (best->count == most) {
        if (key <= best->items[0].key) return;
        min_heap_pop(best);
    }
    min_heap_push(arena, best, (KeyedId){key, ~id});
}

// Empties the heap into a list that has the greatest first.
static Ids greatest_first(Arena *arena, MinHeap *best) {
    Ids ids = {NEW_ARRAY(arena, uint32_t, best->count), best->count, best->count};
    for (size_t i = ids.count; i > 0; i--) ids.items[i - 1] = ~min_heap_pop(best).id;
    return ids;
}

// The strongest families of a subsystem, or for NONE of all. They are asked for in detail.
static Ids strongest_families(LoopRanking *ranking, uint32_t subsystem, size_t most) {
    MinHeap best = {0};
    for (uint32_t id = 0; id < ranking->families->families.count; id++) {
        const LoopFamily *family = &ranking->families->families.items[id];
        bool belongs = subsystem == NONE || family->subsystem == subsystem;
        if (belongs && family->size > 0) offer(ranking->scratch, &best, most, family->size, id);
    }

    Ids strongest = greatest_first(ranking->scratch, &best);
    VEC_EACH (id, &strongest) {
        if (ranking->place_of[*id] != NONE) continue;

        ranking->place_of[*id] = ranking->details.count;
        VEC_PUSH(ranking->scratch, &ranking->details, (FamilyDetail){.family = *id});
    }
    return strongest;
}

static bool is_named_stock(const LoopCell *cell) {
    return cell->kind == CELL_STATE && cell_is_named(cell);
}

// For each subsystem, how many named stocks it has.
static const uint32_t *count_stocks(const LoopRanking *ranking) {
    const CycleSet *set = ranking->set;
    uint32_t *counts = NEW_ARRAY(ranking->scratch, uint32_t, set->partitions.count);

    for (size_t i = 0; i < set->partitions.count; i++)
        VEC_EACH (cell, &set->partitions.items[i])
            if (is_named_stock(&set->network->cells.items[*cell])) counts[ranking->families->subsystem_of[i]]++;
    return counts;
}

// Those with the most loops, but any that has a named stock before one that has none.
static Ids largest_subsystems(LoopRanking *ranking, const uint32_t *stock_counts) {
    LoopAnalysis *analysis = ranking->analysis;
    VEC_EACH (family, &ranking->families->families) {
        if (family->size == 0) continue;
        ranking->loop_counts[family->subsystem]++;
        analysis->loop_count++;
    }

    MinHeap best = {0};
    for (uint32_t id = 0; id < ranking->set->partitions.count; id++) {
        if (!ranking->loop_counts[id]) continue;
        analysis->subsystem_count++;

        double merit = ranking->loop_counts[id];
        if (stock_counts[id] > 0) merit += (double)analysis->loop_count;
        offer(ranking->scratch, &best, MOST_SUBSYSTEMS, merit, id);
    }
    return greatest_first(ranking->scratch, &best);
}

// ---- Loops

static void make_loops(LoopRanking *ranking) {
    detail_families(ranking->families, ranking->details.items, ranking->details.count, ranking->arena);
    ranking->loops = NEW_ARRAY(ranking->arena, RankedLoop, ranking->details.count);

    for (size_t i = 0; i < ranking->details.count; i++) {
        const FamilyDetail *detail = &ranking->details.items[i];
        const LoopFamily *family = &ranking->families->families.items[detail->family];

        ranking->loops[i].detail = detail;
        ranking->loops[i].loop = (ScoredLoop){
            .polarity = polarity_of_scores(family->sum, family->size),
            .alike = detail->active,
            .score = detail->score,
            .mean = fmin(family->size / (double)ranking->analysis->time_count, 1),
        };
    }
}

static RankedLoop *loop_of(const LoopRanking *ranking, uint32_t family) {
    return &ranking->loops[ranking->place_of[family]];
}

// Gives the loop its stops and the next number of its polarity, unless it has them.
static ScoredLoop *describe(LoopRanking *ranking, RankedLoop *ranked) {
    static const char LETTERS[] = {[POLARITY_POSITIVE] = 'R', [POLARITY_NEGATIVE] = 'B', [POLARITY_MIXED] = 'M'};
    ScoredLoop *loop = &ranked->loop;
    if (loop->id) return loop;

    loop->id = arena_printf(ranking->arena, "%c%zu", LETTERS[loop->polarity], ++ranking->numbered[loop->polarity]);
    ranked->links = cycle_links(ranking->set, ranked->detail->strongest);
    describe_stops(ranking->set, &ranked->links, loop, ranking->arena);
    return loop;
}

// ---- Subsystems

static void add_behaviour(const LoopRanking *ranking, Subsystem *subsystem, uint32_t cell) {
    const LinkScores *scores = ranking->set->scores;
    const LoopCell *value = &ranking->set->network->cells.items[cell];

    size_t place = 0;
    while (scores->recorded.items[place] != cell) place++;

    double *values = NEW_ARRAY(ranking->arena, double, scores->times.count);
    for (size_t time = 0; time < scores->times.count; time++) values[time] = scores->histories.items[time][place];

    const char *name = name_of_cell(ranking->analysis->model, value, ranking->arena);
    const char *unit = variable_shown_unit(ranking->arena, ranking->analysis->model, value->variable);
    VEC_PUSH(ranking->arena, &subsystem->behaviour, (Behaviour){name, unit, values});
}

// The first few stocks on the subsystem's loops, with one instance or element of each.
static Ids leading_stocks(const LoopRanking *ranking, const Subsystem *subsystem) {
    const LoopCell *cells = ranking->set->network->cells.items;
    Ids stocks = {0};

    VEC_EACH (loop, &subsystem->loops)
        VEC_EACH (link, &((const RankedLoop *)*loop)->links) {
            uint32_t cell = ranking->set->scores->links.items[*link].from;
            bool is_new = is_named_stock(&cells[cell]) && stocks.count < MOST_BEHAVIOURS;
            VEC_EACH (stock, &stocks)
                if (cells[*stock].variable == cells[cell].variable) is_new = false;
            if (is_new) VEC_PUSH(ranking->scratch, &stocks, cell);
        }
    return stocks;
}

static void name_stocks(const LoopRanking *ranking, Subsystem *subsystem) {
    const CycleSet *set = ranking->set;
    Ids stocks = leading_stocks(ranking, subsystem);

    VEC_EACH (stock, &stocks) {
        const char *name = name_of_cell(ranking->analysis->model, &set->network->cells.items[*stock], ranking->arena);
        VEC_PUSH(ranking->arena, &subsystem->stocks, name);
        if (!ranking->targets) add_behaviour(ranking, subsystem, *stock);
    }
    for (size_t i = 0; i < ranking->targets && i < MOST_BEHAVIOURS; i++)
        add_behaviour(ranking, subsystem, set->scores->recorded.items[i]);
}

// Finds the periods, and numbers the loops that are told of by default. So those numbers do not depend on `most`.
static void tell_story(LoopRanking *ranking, Subsystem *subsystem, const Ids *strongest) {
    ScoredLoops contenders = {0};
    for (size_t i = 0; i < strongest->count && i < CONTENDERS; i++)
        VEC_PUSH(ranking->scratch, &contenders, &loop_of(ranking, strongest->items[i])->loop);

    subsystem->periods = find_periods(ranking->arena, &contenders, ranking->analysis->time_count);
    VEC_EACH (period, &subsystem->periods)
        VEC_EACH (leader, &period->leaders) ((RankedLoop *)leader->loop)->leads = true;

    for (size_t i = 0; i < contenders.count; i++) {
        RankedLoop *ranked = loop_of(ranking, strongest->items[i]);
        if (i < USUAL_TOLD || ranked->leads) describe(ranking, ranked);
    }
}

// Finds what the story must warn of. The subsystem's leaders have been described.
static void find_cautions(const LoopRanking *ranking, Subsystem *subsystem, uint32_t id) {
    const CycleSet *set = ranking->set;
    for (size_t i = 0; i < set->partitions.count; i++)
        if (ranking->families->subsystem_of[i] == id && set->joined_at[i] > subsystem->joined_at)
            subsystem->joined_at = set->joined_at[i];

    // A loop that has no rival has the whole, however its score comes about.
    if (subsystem->loop_count == 1) return;
    VEC_EACH (period, &subsystem->periods)
        VEC_EACH (leader, &period->leaders) {
            const RankedLoop *ranked = (const RankedLoop *)leader->loop;
            leader->inflated = share_is_inflated(set, &ranked->links, ranked->loop.score, period);
        }
}

static void list_loops(LoopRanking *ranking, Subsystem *subsystem, const Ids *strongest) {
    size_t told = ranking->analysis->options.most ? ranking->analysis->options.most : USUAL_TOLD;

    for (size_t i = 0; i < strongest->count; i++) {
        RankedLoop *ranked = loop_of(ranking, strongest->items[i]);
        if (i < told || ranked->leads) VEC_PUSH(ranking->arena, &subsystem->loops, describe(ranking, ranked));
    }
    name_stocks(ranking, subsystem);
}

void rank_loops(const LoopFamilies *families, size_t targets, LoopAnalysis *analysis, Arena *arena) {
    Arena *scratch = families->set->arena;
    LoopRanking ranking = {
        .families = families,
        .set = families->set,
        .analysis = analysis,
        .arena = arena,
        .scratch = scratch,
        .targets = targets,
        .loop_counts = NEW_ARRAY(scratch, uint32_t, families->set->partitions.count),
        .place_of = all_none(scratch, families->families.count),
    };
    size_t most = analysis->options.most ? analysis->options.most : USUAL_LISTED_LOOPS;

    const uint32_t *stock_counts = count_stocks(&ranking);
    Ids largest = largest_subsystems(&ranking, stock_counts);
    Ids listed = strongest_families(&ranking, NONE, most);
    Ids strongest[MOST_SUBSYSTEMS];
    for (size_t i = 0; i < largest.count; i++)
        strongest[i] = strongest_families(&ranking, largest.items[i], most > CONTENDERS ? most : CONTENDERS);
    make_loops(&ranking);

    for (size_t i = 0; i < largest.count; i++) {
        uint32_t id = largest.items[i];
        Subsystem subsystem = {.stock_count = stock_counts[id], .loop_count = ranking.loop_counts[id]};
        tell_story(&ranking, &subsystem, &strongest[i]);
        find_cautions(&ranking, &subsystem, id);
        VEC_PUSH(arena, &analysis->subsystems, subsystem);
    }

    VEC_EACH (family, &listed) VEC_PUSH(arena, &analysis->loops, describe(&ranking, loop_of(&ranking, *family)));
    for (size_t i = 0; i < largest.count; i++) list_loops(&ranking, &analysis->subsystems.items[i], &strongest[i]);
}
