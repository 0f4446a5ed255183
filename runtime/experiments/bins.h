// Cuts a column into bins of about equal count. Equal values always share a bin, and no bin is empty.
#ifndef HECTOR_BINS_H
#define HECTOR_BINS_H

#include "runtime/experiments/ranking.h"

// Bin i holds the values above tops[i - 1], up to and including tops[i].
typedef VEC(double) Bins;

// A bin for each value of the column, or none if it has more than `most` different ones.
Bins bins_of_values(Arena *arena, Ranking *column, size_t most);
// About `wanted` bins, by the rule of SimDec's Matlab and R packages.
Bins bins_for_indices(Arena *arena, Ranking *column, size_t wanted);
// At most `wanted` bins, each cut made at the change of value that is nearest to an equal share.
Bins bins_for_states(Arena *arena, Ranking *column, size_t wanted);
// The bins that are cut wherever either of these is, so that each lies within one bin of both.
Bins bins_refine(Arena *arena, const Bins *a, const Bins *b);
// Gives each value's bin. What is above all the bins gets the last.
void bins_assign(const Bins *bins, const double *values, size_t rows, uint32_t *out);

#endif
