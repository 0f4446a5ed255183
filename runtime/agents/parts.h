// What the files of runtime/agents share: the population's memory, and the queues of what actions have asked for.
#ifndef HECTOR_AGENT_PARTS_H
#define HECTOR_AGENT_PARTS_H

#include <stdatomic.h>

#include "runtime/agents/heap_vec.h"
#include "runtime/agents/kd_tree.h"
#include "runtime/agents/population.h"
#include "runtime/engine/engine.h"

// Beside ROW_GONE, for the rest of the step.
enum { ROW_LEAVING = 2, ROW_TAKEN = 4 };

// The arguments of a T_EFFECT, as runtime/program/agents.h lists them for each kind.
enum { ARGUMENT_BODY, ARGUMENT_POOL };                         // an action
enum { ARGUMENT_TARGET, ARGUMENT_VALUE, ARGUMENT_LINKED = 1 }; // SET, LINK, UNLINK and REMOVE
enum { ARGUMENT_X, ARGUMENT_VECTOR = 2 };                      // a move; each is an x and then a y
enum { ARGUMENT_NEAREST = 2, ARGUMENT_DISTANCE };              // MOVETOWARDS

typedef VEC(uint64_t) AgentIds;
// A value for each row of a batch.
typedef double BatchValues[BATCH_ROWS];

// The rows of one table.
typedef struct {
    VEC(uint8_t) marks;
    AgentIds identities, serials; // once the table has grown
    uint32_t capacity;            // of its columns; 0 while they lie in the run's own block
    uint64_t born;                // since the start
    uint32_t births;              // in this step; they go by the rows after the last until they are given their own
    bool changing;                // some agent comes or goes in this step
    bool moved;                   // some of its rows have, in this step
    uint32_t old_rows;            // before the step's births and removals
    Ids new_rows, origins; // while `changing`: each old row's new one or NONE, and each new row's old one or prototype
} AgentTable;

typedef struct {
    uint64_t identity;
    uint32_t row; // provisional
} Birth;

// Those born of one prototype. The last `births.count` rows are the newborn, once they have been placed.
typedef struct {
    uint32_t first, count;
    VEC(Birth) births;
    VEC(double) birth_arguments;
} BirthBatch;

// A SET or a move.
typedef struct {
    const Term *effect;
    uint32_t row;
    bool absolute; // a move to the vector, and not by it
    bool pays;     // its action also raised a stock, or gave birth
    union {
        struct {
            double value;
            double before; // at the step's start; not for a state
        };
        double vector[2];
    };
} QueuedChange;

// A LINK or an UNLINK of one pair.
typedef struct {
    uint32_t from, to;
    uint32_t action : 31, links : 1;
    uint32_t actor; // the row in which the action fired
} LinkEdit;

// The memory of a Links.
typedef struct {
    Ids starts, targets;
} LinkBuffer;

// A relation's links, once they differ from the program's. They are rewritten from one buffer to the other.
typedef struct {
    VEC(LinkEdit) edits;
    LinkBuffer buffers[2];
    int current;
} LinkStore;

// A k-d tree with its memory.
typedef struct {
    VEC(AgentPoint) points;
    VEC(KdNode) nodes;
    KdTree tree;
} PointIndex;

// The members of a class, sorted into cells over the box that holds them.
typedef struct {
    atomic_int state; // the first worker that needs it builds it
    double low[2], high[2];
    double side, scale; // of a square cell, and its reciprocal
    uint32_t cells[2];
    VEC(double) edges[2]; // between the cells along each axis; none where the cells are squares of one size
    Ids starts;
    VEC(AgentPoint) points;
    atomic_int tree_state; // likewise; only searches that the cells suit badly need the tree
    PointIndex index;
} SpatialGrid;

enum { GRID_STALE, GRID_BUILDING, GRID_READY, GRID_FAILED };

// One worker's index of the members of the set that a T_NEAR searches. It holds while the population's epoch lasts.
typedef struct SetIndex {
    struct SetIndex *next;
    const Term *near;
    uint64_t epoch;
    uint64_t rejections; // of points that searches found not to be in the set
    enum { SUBSET_UNBUILT, SUBSET_BUILT, SUBSET_NONE } state;
    PointIndex index;
} SetIndex;

enum { SHORTLIST = 128 };

// The points that are near enough to be of use to a search, with the squares of their distances.
typedef struct {
    size_t count;
    double squares[SHORTLIST];
    uint32_t rows[SHORTLIST];
} Shortlist;

// An open search, and what it has found.
typedef struct {
    const Term *near;
    const EvalContext *context;
    VEC(Neighbour) found;
    Ids rows;
    Shortlist shortlist;
} NeighbourQuery;

// A worker's searches, of which the first `evaluator.searches` are in use.
typedef struct NeighbourSearch {
    Run *run;
    VEC(NeighbourQuery *) searches;
    SetIndex *subsets;
} NeighbourSearch;

// The sets of some rows, end to end.
typedef struct {
    uint32_t count;
    uint32_t ends[BATCH_ROWS];
    Ids members;
} SetBatch;

// One row's turn to TAKE.
typedef struct {
    uint64_t ticket;
    uint32_t action, row;
    uint32_t first, count; // its set, where that is kept in `choices`
} TakeRequest;

typedef struct Population {
    const AgentPlan *plan;
    AgentTable *agent_tables;
    BirthBatch *birth_batches;
    LinkStore *link_stores;
    SpatialGrid *grids; // for each relation that is an extent
    NeighbourSearch *neighbour_searches;
    Ids *pools; // for each action: what is left to take

    VEC(QueuedChange) changes;
    VEC(TakeRequest) take_requests, turns; // as they came, and by their tickets
    Ids choices;
    SetBatch listed; // scratch, for the takers in hand

    Ids firing;               // the rows of the action at work
    Ids members;              // scratch, as for a set
    Ids counting;             // 0, 1, 2..., for the tasks that go by a list
    VEC(double) values;       // scratch, for a column
    VEC(double) partials;     // the engine's, once a table has grown
    double *frame;            // the locals of an action
    BatchValues *batch_frame; // and those of its prelude

    uint32_t born, most_born; // of those who are still there
    uint32_t effects;         // in this step
    uint64_t epoch;           // moves on whenever values, rows or links may have changed
    Evaluator *evaluator;     // of the actions, while they are at work
    uint32_t action;          // the one at work
    bool removes;             // some action of this step does
    double time;              // at which the actions fired
} Population;

// population.c
// Fails the run, at the time when the actions fired.
void population_fail(Run *run, Fault fault);
// Fails the run for want of memory, and returns false.
bool population_no_room(Run *run);

// The AgentHooks that lie in other files.
bool population_copy(Run *copy, const Run *run);
void population_act(Run *run);
Rows near_rows(Evaluator *evaluator, const Term *near, const EvalContext *context);
bool batch_members(Evaluator *evaluator, const Term *term, const EvalContext *outer, Rows members, double *values);
void effect_queue(Evaluator *evaluator, const Term *effect, const EvalContext *context);

// actions.c
// Fails the run, and returns false, if the evaluator met a fault in this action of this row.
bool action_went_well(Run *run, const Evaluator *evaluator, const Action *action, uint32_t row);
// Lists a set's members, or an instance. False after a fault.
bool list_members(Evaluator *evaluator, const Term *set, uint32_t table, const EvalContext *context, Ids *rows);

// Lists the rows in which an action's condition holds, in place of what `rows` had. False when memory runs out.
bool list_firing(const Run *run, const Action *action, Ids *rows);

// batch.c
// Works out the prelude of an action for up to BATCH_ROWS rows, into the locals by slot. False if it gives up.
bool batch_prelude(const Run *run, const Action *action, Rows rows, BatchValues *locals);

// take_batch.c
bool take_suits_batches(const Action *action);
// Lists the sets of at least the first of up to BATCH_ROWS takers, for an action that suits it. False if it gives up.
bool take_list_batch(Run *run, const Action *action, Rows takers, SetBatch *sets);

// arbitration.c
// Gives each action with a TAKE its target or none. False after a fault.
bool arbitrate_takes(Run *run);

// The end of a step, in order. Each may fail the run, and those with a result are then false.
// Carries out the SETs and moves.
void apply_changes(Run *run);
// Takes the removed out of the tables and puts the newborn in, still without their initial values.
bool renumber_rows(Run *run);
bool rewrite_links(Run *run);
// Gives the newborn their places in the queues of delays, once they have their initial values.
bool move_queues(Run *run);

// rows.c
// Lets a table hold this many rows. False when memory runs out.
bool agent_table_make_room(Run *run, uint32_t table, uint32_t rows);
// Frees a column of a table that has grown.
void column_free(double *column);

// link_store.c
void link_store_free(LinkStore *store);

// neighbour_search.c
// Answers a T_NEAR for at least the first of up to BATCH_ROWS searchers, each in turn the row of `context`. False after
// a fault, or when memory runs out.
bool near_batch(Evaluator *evaluator, const Term *near, EvalContext *context, Rows searchers, SetBatch *sets);
void neighbour_search_free(NeighbourSearch *search);

// grid.c
// Builds the grid if it is stale; any worker may ask. False when memory runs out.
bool grid_prepare(SpatialGrid *grid, Rows rows, const double *x, const double *y);
void grid_free(SpatialGrid *grid);
// Calls `visit` for at least the points whose distance from the centre is from `least` to `most`, each once.
void grid_visit(const SpatialGrid *grid, const Plane *plane, const double centre[2], double least, double most,
                void (*visit)(void *context, const AgentPoint *points, size_t count), void *context);
// The quick way, for a small disc that does not reach round the space's edge. Fills an empty shortlist with the points
// whose squared distance is at most `square`, as far as `radius`. Returns how many it has met, or SIZE_MAX if it
// cannot.
size_t grid_sift(const SpatialGrid *grid, const Plane *plane, const double centre[2], double radius, double square,
                 Shortlist *list);
// Brings the points around a place into the cache.
void grid_prefetch(const SpatialGrid *grid, double x, double y);
// About how wide the cells are around the centre.
double grid_spacing(const SpatialGrid *grid, const double centre[2]);
// No point is further from the centre than this.
double grid_reach(const SpatialGrid *grid, const Plane *plane, const double centre[2]);
// Returns the tree of a prepared grid's points, or NULL when memory runs out.
const KdTree *grid_tree(SpatialGrid *grid);
// Builds the tree of the index's points. False when memory runs out.
bool point_index_build(PointIndex *index);
void point_index_free(PointIndex *index);

// subsets.c
// Returns the worker's subset for a T_NEAR, or NULL when memory runs out.
SetIndex *subset_of(NeighbourSearch *search, const Term *near);
// Indexes the set if it is the same for every searcher, and otherwise marks it as SUBSET_NONE. It never faults.
void subset_build(SetIndex *subset, Evaluator *evaluator, const EvalContext *context);
// Frees a list.
void subsets_free(SetIndex *subset);

static inline uint32_t table_of_variable(const Run *run, uint32_t variable) {
    return run->program->columns.items[variable].table;
}

// The rows that a table starts with, its prototypes among them.
static inline uint32_t declared_rows(const Run *run, uint32_t table) {
    return run->program->tables.items[table].rows;
}

static inline TableOwners owners_of(const Run *run, uint32_t table) {
    return run->program->agents->tables.items[table];
}

// Whether the grid is ready, and too large for its points to be near in the cache.
static inline bool grid_gains_by_prefetch(const SpatialGrid *grid) {
    enum { CACHED_POINTS = 1 << 16 };
    return atomic_load(&grid->state) == GRID_READY && grid->points.count > CACHED_POINTS;
}

// Up to BATCH_ROWS of a list's rows.
static inline Rows batch_from(const Ids *rows, size_t first) {
    size_t left = rows->count - first;
    return (Rows){.count = left < BATCH_ROWS ? (uint32_t)left : BATCH_ROWS, .list = rows->items + first};
}

// The T_NEAR that a set is, or is selected from; or NULL.
static inline const Term *search_of(const Term *set) {
    while (set->kind == T_SELECT) set = set->arguments[0];
    return set->kind == T_NEAR ? set : NULL;
}

static inline EvalContext action_context(const Run *run, const Action *action, uint32_t row) {
    uint32_t table = table_of_variable(run, action->fires);
    return (EvalContext){
        .table = table, .here = row, .self = row, .frame = run->population->frame, .function_body = NONE};
}

#endif
