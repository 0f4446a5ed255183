// Sorts cycles into the families that are shown as one loop, and gives each family its relative score.
#ifndef HECTOR_LOOPS_FAMILIES_H
#define HECTOR_LOOPS_FAMILIES_H

#include "compiler/loops/products.h"

// Which of its cycles' scores a family has. Where some reinforce while others balance, adding them would hide both, so
// the cycles make two families.
typedef enum { SIGNS_BOTH, SIGNS_POSITIVE, SIGNS_NEGATIVE } FamilySigns;

// Cycles that go through the same named values, or unless each is wanted, through the same members.
typedef struct {
    uint32_t first, count; // in the set's cycles
    uint32_t subsystem;    // the lowest of the partitions that families join to its own
    FamilySigns signs;
    double size, sum; // of its relative scores over all times, without their signs and with them
} LoopFamily;

typedef struct {
    CycleSet *set;
    VEC(LoopFamily) families;
    uint32_t *subsystem_of; // for each partition
    BlockScores *weights;   // for each block and partition: what makes a score relative
    CycleProducts *products;
} LoopFamilies;

// A family in full.
typedef struct {
    uint32_t family;
    double *score;      // for each time
    uint32_t strongest; // of its cycles
    size_t active;      // of its cycles, those that ever have a score
} FamilyDetail;

// ---- families.c

// Puts the set's cycles in the order of their families, which have no scores yet.
LoopFamilies sort_into_families(CycleSet *set, bool each);

// ---- relative_scores.c

// Fills in the weights, and each family's `size` and `sum`. A family whose cycles oppose each other becomes two.
void score_families(LoopFamilies *families);

// Fills in details that have their `family`. Their scores go to `arena`.
void detail_families(const LoopFamilies *families, FamilyDetail *details, size_t count, Arena *arena);

#endif
