#include "compiler/loops/periods.h"

enum {
    MOST_PERIODS = 12,
    MOST_LEADERS = 5,
    FEW_LEADERS = 2,  // where the most do not pass half
    BRIEF_PARTS = 50, // a lead that lasts less than one such part of the run is no period
};

// Shares that differ by less are equal.
#define ROUNDING 1e-9

// Times at which one loop, or NULL for none, is the strongest.
typedef struct {
    size_t first, count;
    const ScoredLoop *leader;
} LeadSpan;

typedef VEC(LeadSpan) LeadSpans;

static bool any_is_active(const ScoredLoops *loops, size_t time) {
    VEC_EACH (loop, loops)
        if ((*loop)->score[time] != 0) return true;
    return false;
}

// The leader around each time, over so many times on either side, so that a lead which flickers is not lost.
static LeadSpans find_leaders(Arena *arena, const ScoredLoops *loops, size_t times, size_t reach) {
    LeadSpans spans = {0};
    for (size_t time = 0; time < times; time++) VEC_PUSH(arena, &spans, (LeadSpan){.first = time, .count = 1});

    double *most = NEW_ARRAY(arena, double, times);
    double *so_far = NEW_ARRAY(arena, double, times + 1);
    VEC_EACH (loop, loops) {
        for (size_t time = 0; time < times; time++) so_far[time + 1] = so_far[time] + fabs((*loop)->score[time]);

        for (size_t time = 0; time < times; time++) {
            size_t first = time > reach ? time - reach : 0;
            size_t end = time + reach < times ? time + reach + 1 : times;
            double size = so_far[end] - so_far[first];
            if (size <= most[time] * (1 + ROUNDING)) continue;

            spans.items[time].leader = *loop;
            most[time] = size;
        }
    }

    for (size_t time = 0; time < times; time++)
        if (!any_is_active(loops, time)) spans.items[time].leader = NULL;
    return spans;
}

// Joins each span that is shorter than `least`, or has the same leader, to the one before. The first joins the next.
static void join_spans(LeadSpans *spans, size_t least) {
    size_t kept = 1;

    for (size_t i = 1; i < spans->count; i++) {
        LeadSpan span = spans->items[i];
        LeadSpan *last = &spans->items[kept - 1];
        if (last->count < least && span.count >= least) last->leader = span.leader;

        if (span.count < least || span.leader == last->leader) {
            last->count += span.count;
        } else {
            spans->items[kept++] = span;
        }
    }
    spans->count = kept;
}

// Each loop's mean share, over those of the span's times at which any is active.
static double *mean_shares(Arena *arena, const ScoredLoops *loops, LeadSpan span) {
    size_t active = 0;
    for (size_t time = span.first; time < span.first + span.count; time++)
        if (any_is_active(loops, time)) active++;

    double *shares = NEW_ARRAY(arena, double, loops->count);
    for (size_t i = 0; i < loops->count && active > 0; i++) {
        for (size_t time = span.first; time < span.first + span.count; time++)
            shares[i] += fabs(loops->items[i]->score[time]);
        shares[i] /= (double)active;
    }
    return shares;
}

static DominancePeriod describe_period(Arena *arena, const ScoredLoops *loops, LeadSpan span) {
    DominancePeriod period = {.first = span.first, .last = span.first + span.count - 1};
    double *shares = mean_shares(arena, loops, span);

    double together = 0;
    while (!period.dominate && period.leaders.count < MOST_LEADERS) {
        size_t best = 0;
        for (size_t i = 1; i < loops->count; i++)
            if (shares[i] > shares[best] * (1 + ROUNDING)) best = i;
        if (shares[best] == 0) break;

        VEC_PUSH(arena, &period.leaders, (LoopShare){.loop = loops->items[best], .share = shares[best]});
        together += shares[best];
        shares[best] = 0;
        period.dominate = together > 0.5 + ROUNDING;
    }

    if (!period.dominate && period.leaders.count > FEW_LEADERS) period.leaders.count = FEW_LEADERS;
    return period;
}

DominancePeriods find_periods(Arena *arena, const ScoredLoops *loops, size_t times) {
    assert(loops->count > 0 && times > 0);
    size_t least = times / BRIEF_PARTS;
    LeadSpans spans = find_leaders(arena, loops, times, least / 2);
    join_spans(&spans, 0);

    do {
        join_spans(&spans, least);
        least += 1 + least / 4;
    } while (spans.count > MOST_PERIODS);

    DominancePeriods periods = {0};
    VEC_EACH (span, &spans) VEC_PUSH(arena, &periods, describe_period(arena, loops, *span));
    return periods;
}
