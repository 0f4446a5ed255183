// The sentences that the story, the chart and the report share.
#ifndef HECTOR_LOOPS_WORDING_H
#define HECTOR_LOOPS_WORDING_H

#include "compiler/loops/loops.h"

#define LOOPS_SCORE_KEY                                                                                         \
    "A loop's score is its share of the change in its stocks: above 0 where it reinforces, and below where it " \
    "balances. Loops that together pass half dominate."
#define LOOPS_RING_KEY                                                                                          \
    "In the drawings a square is a stock, two strokes across an arrow are a delay, and ? is a link whose sign " \
    "changes during the run."

// What was found, in all, and whether the list is partial.
const char *say_finding(Arena *arena, const LoopAnalysis *analysis);
// The subsystems that are not told of, or NULL if there are none.
const char *say_untold(Arena *arena, const LoopAnalysis *analysis);
// `2 loops through Prey and Predators`
const char *say_subsystem(Arena *arena, const Subsystem *subsystem);
// `0 to 45`
const char *say_period(Arena *arena, const LoopAnalysis *analysis, const DominancePeriod *period);
// `R1 (40%) and B2 (21%) dominate`
const char *say_leaders(Arena *arena, const DominancePeriod *period);
// Why the subsystem's periods may mislead, in a paragraph for each reason.
Strings say_cautions(Arena *arena, const LoopAnalysis *analysis, const Subsystem *subsystem);
// `reinforcing, 48% on average`
const char *say_loop(Arena *arena, const ScoredLoop *loop);

// The loop's stops as they are shown: the middle of a very long one is a single stop that says so.
const LoopStop *shown_stops(Arena *arena, const ScoredLoop *loop, size_t *count);
// The first name, and then each arrow with the name that it leads to, round to the first again.
Strings say_chain(Arena *arena, const ScoredLoop *loop);
// The loop's id and its chain, in one line.
const char *say_whole_chain(Arena *arena, const ScoredLoop *loop);
// `+`, `-` or `?`
const char *polarity_mark(RunPolarity polarity);

#endif
