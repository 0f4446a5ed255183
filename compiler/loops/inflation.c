#include "compiler/loops/inflation.h"

// A score is inflated if cancelling multiplies it by more than this, and without that it is below the reciprocal.
#define INFLATED 100

static size_t count_states(const CycleSet *set, const Ids *links) {
    size_t states = 0;
    VEC_EACH (link, links)
        if (set->network->cells.items[set->scores->links.items[*link].to].kind == CELL_STATE) states++;
    return states;
}

// For each link of a cycle, all the links that end where it does.
static const Ids *find_rivals(Arena *arena, const CycleSet *set, const Ids *links) {
    const LinkScores *scores = set->scores;
    uint32_t *place_of = all_none(arena, set->network->cells.count);
    for (uint32_t i = 0; i < links->count; i++) place_of[scores->links.items[links->items[i]].to] = i;

    Ids *rivals = NEW_ARRAY(arena, Ids, links->count);
    for (uint32_t id = 0; id < scores->links.count; id++) {
        uint32_t place = place_of[scores->links.items[id].to];
        if (place != NONE) VEC_PUSH(arena, &rivals[place], id);
    }
    return rivals;
}

// Where nothing cancels, no link's score passes 1. So the greatest of some rivals' is what cancelling has multiplied
// them all by.
static double magnification(const LinkScores *scores, const Ids *rivals, size_t time) {
    double greatest = 1;
    VEC_EACH (link, rivals) greatest = fmax(greatest, fabs(link_score_at(scores, *link, time)));
    return greatest;
}

bool share_is_inflated(const CycleSet *set, const Ids *links, const double *score, const DominancePeriod *period) {
    if (count_states(set, links) < 2) return false;

    Arena scratch = arena_scratch(set->arena);
    const Ids *rivals = find_rivals(&scratch, set, links);
    double in_all = 0;
    double inflated = 0;

    for (size_t time = period->first; time <= period->last; time++) {
        // These are logarithms, since a long loop's product may be more than a double holds.
        double strength = 0;
        double magnified = 0;
        for (size_t i = 0; i < links->count; i++) {
            strength += log(fabs(link_score_at(set->scores, links->items[i], time)));
            magnified += log(magnification(set->scores, &rivals[i], time));
        }
        if (isinf(strength)) continue;

        in_all += fabs(score[time]);
        if (magnified > log(INFLATED) && strength - magnified < -log(INFLATED)) inflated += fabs(score[time]);
    }

    arena_free(&scratch);
    return inflated > in_all / 2;
}
