// The values that feedback can go through, one by one, each with the term that gives it. A cell is a row of a variable,
// or a part of a large group operator or a long sum.
#ifndef HECTOR_LOOPS_CELLS_H
#define HECTOR_LOOPS_CELLS_H

#include "compiler/graph/value_numbers.h"
#include "compiler/lower/lower.h"
#include "runtime/engine/run.h"

enum { MAX_LOOP_CELLS = 20000000 };

// The first cells stand for no variable.
enum {
    ABSENT_CELL, // what is read in a row that lacks the variable, which is 0
    FAULTY_CELL, // what is read through a link or an index that leads nowhere
    SPECIAL_CELLS,
};

// A group with more members is split into cells, and a hidden cell with more readers counts as a value of its own.
enum { FEW_CELLS = 8 };

typedef enum {
    CELL_OUTSIDE, // no loop goes through it, so it is only read
    CELL_STATE,   // a stock or a latch, which the cell `other` moves
    CELL_VALUE,   // links end here: it has a name, or moves a state, or comes out of a delay
    CELL_HIDDEN,  // links go through it to its readers, as through the next three
    CELL_MEMBER,  // what member `other` adds to the group `term`, which is read at `row`
    CELL_COPY,    // the same, where that is just the value of the cell `other`
    CELL_PARTIAL, // `op` over the `row` cells from `other` on
} LoopCellKind;

typedef struct {
    uint8_t kind; // LoopCellKind
    uint8_t op;
    uint32_t table, row;
    uint32_t other;
    const Term *term;
    const Variable *variable; // NULL in a group or a sum that has been split
} LoopCell;

// Where the cells are of what a T_READ names: a variable, a snapshot, a group that has been split, or a term
// that has been tabulated.
typedef struct {
    ValueNumbers numbers;    // a variable's cells; they start at NONE where nothing reads it
    const uint32_t *cell_of; // of a group or a tabulated read: for each of those numbers
    const double *constants; // likewise, of a tabulated number, which has no cells
} CellColumn;

// Rows of a variable that are copied from the run.
typedef struct {
    uint32_t variable;
    ValueNumbers cells;
    bool once; // at the start only
} CellCopy;

typedef struct {
    const Model *model;
    Arena *arena;
    ExpandedModel expanded;
    FunctionSummaries summaries;

    VEC(LoopCell) cells;
    VEC(CellColumn) columns;
    VEC(CellCopy) copies;
    Ids evaluated; // the cells that have an equation, with each part of a group before its readers
    Ids states;
    bool too_large; // some cells were not added

    const Run *run;
    Evaluator evaluator;
    VectorMemory vectors;
    const double *values; // what the evaluator reads, for each cell
    Ids *reads;           // if not NULL, gets the cells on loops that it reads, perhaps more than once
} CellNetwork;

// ---- cells.c

// Takes in the variables on cycles or, if there are `targets`, on the cycles that those depend on and from there to the
// targets. The run is read for its links. NULL after an error.
CellNetwork *cell_network_new(const Model *model, const Outputs *targets, const Run *run, Arena *arena);

// Whether so many more stay within MAX_LOOP_CELLS. Once they do not, the network is too large.
bool cells_have_room(CellNetwork *network, size_t more);

// Returns a read of the new column at the own row of an equation of the table.
const Term *cell_network_add_column(CellNetwork *network, CellColumn column, uint32_t table);

// Works out a cell from the network's `values`. NaN where that fails.
double cell_evaluate(CellNetwork *network, uint32_t id);

static inline uint32_t cell_at(const CellNetwork *network, uint32_t variable, uint32_t row) {
    const CellColumn *column = &network->columns.items[variable];
    uint32_t number = value_number(&column->numbers, row);

    if (number == NONE) return ABSENT_CELL;
    return column->cell_of ? column->cell_of[number] : number;
}

static inline bool cell_is_named(const LoopCell *cell) {
    return cell->variable && variable_is_visible(cell->variable);
}

// Whether it is a group operator, a long sum, or a part of one.
static inline bool cell_is_group(const LoopCell *cell) {
    return !cell->variable;
}

// ---- group_cells.c

// Gives the large groups and long sums of an equation cells of their own, and returns the term that reads those.
const Term *split_groups(CellNetwork *network, const Term *term, uint32_t table, Rows rows);

// ---- positions.c

// The cell that a positional read leads to.
uint32_t cell_read_by(CellNetwork *network, const Term *read, const EvalContext *context);

// Returns an equation's term with reads of tables in place of its indices, and of numbers that those decide.
const Term *tabulate_positions(CellNetwork *network, const Term *term, uint32_t table, Rows rows);

#endif
