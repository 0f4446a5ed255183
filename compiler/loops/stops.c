#include "compiler/loops/stops.h"

// Scores have one polarity if their sum keeps this much of their size.
#define ONE_SIDED 0.99

RunPolarity polarity_of_scores(double sum, double size) {
    if (sum > ONE_SIDED * size) return POLARITY_POSITIVE;
    if (-sum > ONE_SIDED * size) return POLARITY_NEGATIVE;
    return POLARITY_MIXED;
}

const char *name_of_cell(const Model *model, const LoopCell *cell, Arena *arena) {
    Text name = {.arena = arena};
    model_write_value_name(&name, model, cell->variable, cell->row);
    return text_string(&name);
}

static const LoopCell *source_of(const CycleSet *set, uint32_t link) {
    return &set->network->cells.items[set->scores->links.items[link].from];
}

// A cycle starts at a named stock, or else at any named value, or else at a hidden state.
static int merit_as_start(const LoopCell *cell) {
    enum { HIDDEN_VALUE, HIDDEN_STATE, NAMED_VALUE, NAMED_STOCK };
    bool is_state = cell->kind == CELL_STATE;
    if (cell_is_named(cell)) return is_state ? NAMED_STOCK : NAMED_VALUE;
    return is_state ? HIDDEN_STATE : HIDDEN_VALUE;
}

static bool is_better_start(const LoopCell *a, const LoopCell *b) {
    if (merit_as_start(a) != merit_as_start(b)) return merit_as_start(a) > merit_as_start(b);
    if (a->variable == b->variable) return a->row < b->row;
    return a->variable && b->variable && a->variable->id < b->variable->id;
}

Ids cycle_links(const CycleSet *set, uint32_t cycle) {
    Ids stack = {0};
    Ids links = {0};
    list_links(set, set->cycles.items[cycle].first, &stack, &links);
    list_links(set, set->cycles.items[cycle].second, &stack, &links);

    size_t start = 0;
    for (size_t i = 1; i < links.count; i++)
        if (is_better_start(source_of(set, links.items[i]), source_of(set, links.items[start]))) start = i;

    Ids turned = {0};
    for (size_t i = 0; i < links.count; i++) VEC_PUSH(set->arena, &turned, links.items[(start + i) % links.count]);
    return turned;
}

// The polarity of some links in a row, with each time weighed by the loop's score then.
static RunPolarity weighed_polarity(const LinkScores *scores, NodeSlice links, const double *loop_score) {
    double sum = 0;
    double size = 0;

    for (size_t time = 0; time < scores->times.count; time++) {
        double weight = fabs(loop_score[time]);
        VEC_EACH (link, &links) {
            double score = link_score_at(scores, *link, time);
            if (score < 0) weight = -weight;
            if (score == 0) weight = 0;
        }
        sum += weight;
        size += fabs(weight);
    }
    return polarity_of_scores(sum, size);
}

// Most links keep their sign, and need no look at their scores.
static RunPolarity polarity_of_links(const LinkScores *scores, NodeSlice links, const double *loop_score) {
    bool is_negative = false;
    VEC_EACH (id, &links) {
        const ScoredLink *link = &scores->links.items[*id];
        if (link->ever_positive && link->ever_negative) return weighed_polarity(scores, links, loop_score);
        if (link->ever_negative) is_negative = !is_negative;
    }
    return is_negative ? POLARITY_NEGATIVE : POLARITY_POSITIVE;
}

void describe_stops(const CycleSet *set, const Ids *links, ScoredLoop *loop, Arena *arena) {
    // The way back to the first stop comes last.
    VEC_PUSH(arena, &loop->stops, (LoopStop){0});
    size_t first = 0;
    bool delayed = false;
    bool grouped = false;

    for (size_t end = 1; end <= links->count; end++) {
        const LoopCell *cell = source_of(set, links->items[end % links->count]);
        bool is_named = cell_is_named(cell);
        if (!is_named && cell->kind == CELL_STATE) delayed = true;
        if (cell_is_group(cell)) grouped = true;
        if (!is_named && end < links->count) continue;

        LoopStop stop = {
            .name = name_of_cell(set->network->model, cell, arena),
            .variable = cell->variable,
            .is_stock = is_named && cell->kind == CELL_STATE,
            .polarity = polarity_of_links(set->scores, (NodeSlice){links->items + first, end - first}, loop->score),
            .delayed = delayed,
            .grouped = grouped,
        };
        if (end < links->count) {
            VEC_PUSH(arena, &loop->stops, stop);
        } else {
            loop->stops.items[0] = stop;
        }
        first = end;
        delayed = false;
        grouped = false;
    }
}
