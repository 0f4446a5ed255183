// Which feedback loops drive a run, by the method Loops that Matter (Schoenberg, Davidsen and Eberlein 2020;
// Schoenberg, Hayward and Eberlein 2023). docs/loops.md gives the definitions.
#ifndef HECTOR_LOOPS_H
#define HECTOR_LOOPS_H

#include "compiler/query/simulate.h"

enum { USUAL_LISTED_LOOPS = 100, MAX_LISTED_LOOPS = 1000000 };

typedef struct {
    const char *of;   // a path or a pattern: only the loops that move it are kept. NULL for all.
    uint32_t most;    // loops to list; 0 for the usual number
    bool each;        // loops that differ only in instances or elements stay apart
    bool interactive; // the reader has a page's controls, and is not told of the command's options
    Run **held_run;   // NULL, or where the run is noted while it lasts, for a caller that frees it after an escape
} LoopOptions;

// Of a loop, or of one of its links, over the whole run.
typedef enum { POLARITY_POSITIVE, POLARITY_NEGATIVE, POLARITY_MIXED } RunPolarity;

// A value on a loop, with the link that leads to it.
typedef struct {
    const char *name;
    const Variable *variable;
    bool is_stock;
    RunPolarity polarity;
    bool delayed; // the link goes through the state of a call, such as SMOOTH or DELAY
    bool grouped; // or through a group operator of this value's equation, which counts as a value of its own
} LoopStop;

// A loop, or several that differ only in instances or elements. The strongest of those gives the names.
typedef struct {
    const char *id; // R1, B2 or M3
    RunPolarity polarity;
    size_t alike; // how many loops it stands for
    VEC(LoopStop) stops;
    const double *score; // relative, for each time
    double mean;         // of the score's size
} ScoredLoop;

typedef VEC(ScoredLoop *) ScoredLoops;

typedef struct {
    ScoredLoop *loop;
    double share;  // its mean over a period
    bool inflated; // it owes that to stocks that are nearly in balance
} LoopShare;

// A stretch of the run in which one loop is mostly the strongest.
typedef struct {
    size_t first, last;     // among the times
    VEC(LoopShare) leaders; // the strongest few; none where no loop is active
    bool dominate;          // they pass half together
} DominancePeriod;

typedef VEC(DominancePeriod) DominancePeriods;

// A value over the times.
typedef struct {
    const char *name;
    const char *unit; // or NULL
    const double *values;
} Behaviour;

// Strongly connected stocks, whose loops share the whole score among them. Those that have like loops count as one.
typedef struct {
    Strings stocks;     // the first few, by the strength of their loops
    size_t stock_count; // with those of every instance
    size_t loop_count;  // where like loops count once
    size_t joined_at;   // before this one of the times, some of its stocks are separate groups; or 0
    DominancePeriods periods;
    ScoredLoops loops; // the strongest, and any other that leads a period
    VEC(Behaviour) behaviour;
} Subsystem;

typedef enum {
    LOOPS_ACTIVE,
    LOOPS_ABSENT,   // the equations have none
    LOOPS_AT_REST,  // no stock on one ever moves
    LOOPS_INACTIVE, // on each, some link always stands still
} LoopFinding;

typedef struct {
    const Model *model;
    LoopOptions options;
    LoopFinding finding;
    bool complete;        // every active loop was found
    size_t counted_times; // if not, that still holds at so many of the first times

    const double *times;
    size_t time_count;

    size_t loop_count; // where like loops count once
    ScoredLoops loops; // the strongest first

    size_t subsystem_count;
    VEC(Subsystem) subsystems; // the few that have the most loops
} LoopAnalysis;

typedef enum {
    LOOPS_SCORED,
    LOOPS_RUN_FAILED, // which has been reported
    LOOPS_UNSCORED,   // after any other error, or because the run was stopped
} LoopOutcome;

// Runs the model and scores its loops. All that the analysis points to is in `arena`.
LoopOutcome model_score_loops(const Model *model, const LoopOptions *options, const RunContext *run_context,
                              Arena *arena, LoopAnalysis *analysis);

// `reinforcing`, `balancing` or `mixed`.
const char *loop_polarity_name(RunPolarity polarity);

#endif
