// Finds shares that say little. A link's score is over the net change at its end, so it is huge where the causes of
// that change nearly cancel, as at a stock that keeps up with a slow trend. A loop gains such a factor at each of its
// stocks, and so a long one takes the lead whatever its links carry.
#ifndef HECTOR_LOOPS_INFLATION_H
#define HECTOR_LOOPS_INFLATION_H

#include "compiler/loops/cycles.h"
#include "compiler/loops/loops.h"

// Whether the cycle of these links owes most of its relative `score` in the period to such factors.
bool share_is_inflated(const CycleSet *set, const Ids *links, const double *score, const DominancePeriod *period);

#endif
