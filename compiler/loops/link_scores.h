// The score of each link that is ever active, at each saved time of a run.
#ifndef HECTOR_LOOPS_LINK_SCORES_H
#define HECTOR_LOOPS_LINK_SCORES_H

#include "compiler/loops/cells.h"
#include "compiler/query/simulate.h"

// Scores are kept, and multiplied, in blocks of so many times.
enum { BLOCK_TIMES = 16 };

// Links times saved times.
#define MAX_LINK_SCORES 2.5e8
// For one step: the reads of all equations that are worked out again for each value that they read.
#define MAX_STEP_READS 2e9

typedef struct {
    double at[BLOCK_TIMES];
} BlockScores;

// For each link that had been met by the block's end.
typedef VEC(BlockScores) LinkBlock;

typedef struct {
    uint32_t from, to; // cells
    uint64_t active;   // a bit for each of 64 parts of the run in which it has a score
    uint32_t woke;     // the first of the times at which it has one
    bool ever_positive, ever_negative;
} ScoredLink;

typedef struct {
    VEC(ScoredLink) links;
    VEC(LinkBlock) blocks;
    VEC(double) times;
    bool any_state_moves;

    Ids recorded;                  // cells; the caller fills this in
    VEC(const double *) histories; // for each time, the values of those
} LinkScores;

// Takes the network's run from its start to one step past its end, for which its clock must have room. False if it
// was stopped, or after an error.
bool score_links(CellNetwork *network, Run *run, const RunContext *run_context, LinkScores *scores);

static inline double link_score_at(const LinkScores *scores, uint32_t link, size_t time) {
    const LinkBlock *block = &scores->blocks.items[time / BLOCK_TIMES];
    return link < block->count ? block->items[link].at[time % BLOCK_TIMES] : 0;
}

#endif
