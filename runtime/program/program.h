// A program is what the compiler hands the engine: columns over the rows of tables, and entry points whose tasks
// fill them. It is immutable, so any number of runs may share one.
#ifndef HECTOR_PROGRAM_H
#define HECTOR_PROGRAM_H

#include "runtime/program/addends.h"
#include "runtime/program/agents.h"
#include "runtime/program/clock.h"
#include "runtime/program/curve.h"
#include "runtime/program/row_index.h"
#include "runtime/program/shape.h"

// The most lanes that code works on at once, and the number of runs that an ensemble keeps side by side.
enum { TILE = 128 };
// Fewer rows than this are not worth lanes of their own.
enum { NARROW_ROWS = 8 };

// The code is for a machine with an accumulator and a few spare registers, each holding a value for each lane.
enum { SPARE_REGISTERS = 2 };

// An instruction has one operand. Unless its comment says otherwise, it works on the accumulator.
typedef enum {
    I_END,
    I_LOAD,
    I_STORE,
    I_SELECT,     // the operand where the accumulator is true, else the next instruction's operand
    I_ACCUMULATE, // adds to the operand the accumulator times the next instruction's operand, which is a number
    I_GATHER,     // loads a column through the relation in `row`, or with NONE there, at the task's listed rows
    I_SCATTER,    // stores to a column at the task's listed rows
    I_CALL,       // `id` is an intrinsic; then its destination, then `count` arguments; loses all registers
    I_OPERAND,    // belongs to the instruction before
    I_COMBINE,    // + 2 * op: accumulator op operand; + 2 * op + 1: operand op accumulator
} Opcode;

// An I_CALL is followed by its destination, and then its arguments.
enum { CALL_DESTINATION = 1, CALL_ARGUMENTS = 2 };

// Where an instruction's operand is.
typedef enum {
    IN_COLUMN,   // variable `id`, at the lanes' own rows
    IN_SHIFTED,  // the same, but `row` rows further on, which may be negative
    IN_CELL,     // variable `id`, at `row`
    IN_CONSTANT, // constants[id]
    IN_MASK,     // the constants from `id` on, one for each row
    IN_CLOCK,    // ClockValue `id`
    IN_TEMPORARY,
    IN_REGISTER, // a spare one: not for I_SELECT or I_CALL
} OperandSpace;

typedef struct {
    uint8_t opcode; // Opcode
    uint8_t space;  // OperandSpace
    uint8_t count;  // of a call's arguments
    uint32_t id;
    uint32_t row;
} Instruction;

// What the machine calls, for work that does not fit its registers.
typedef enum {
    INTRINSIC_APPLY,    // `op` is an Op
    INTRINSIC_LOOKUP,   // `op` is a LookupMode
    INTRINSIC_MATRIX,   // `id` is a matrix
    INTRINSIC_GATHER,   // of column `id`, at the row that the argument gives
    INTRINSIC_DRAW,     // the blamed term is the T_DRAW
    INTRINSIC_DELAY,    // `op` is a Shift, `id` a latch
    INTRINSIC_REDUCE,   // `op` is ADD, MUL, MIN or MAX, over column `id` and through `relation`
    INTRINSIC_DOT,      // of `length` cells of column `id` and of `weights`, from the rows that their relations lead to
    INTRINSIC_COUNT,    // of the rows that `relation` leads to
    INTRINSIC_ROW,      // each lane's own
    INTRINSIC_EVALUATE, // the blamed term, where the argument is true or there is none
    INTRINSIC_ASSERT,   // `op` is the FaultKind of the lanes where the first argument is true
} IntrinsicKind;

// What a failure is put down to.
typedef struct {
    const Term *term;
    uint32_t variable;
} Blame;

typedef struct {
    uint8_t kind; // IntrinsicKind
    uint8_t op;
    uint32_t id;
    uint32_t table; // that the lanes' rows are in
    uint32_t relation;
    uint32_t weights, weight_relation, length; // of a dot product
    Blame blame;

    // Where the rows stand for globals, each has a blame of its own, from this row on.
    const Blame *blames;
    uint32_t first_blamed;
} Intrinsic;

// A wide task runs its code with a lane for each of its rows. In a narrow one, the code names its rows and the lanes
// are runs.
typedef struct {
    uint32_t number; // among all the program's tasks
    uint32_t code;   // where it starts in the program's code
    uint32_t size;
    uint32_t temporaries;
    bool wide;
    bool run_invariant; // it works for all runs of an ensemble at once, as it would for a single run
    uint32_t table;
    Rows rows;
} Task;

// The pieces of code that a run calls.
typedef enum {
    ENTRY_START,   // constants and initial values
    ENTRY_REFRESH, // the constants again, after an input has changed; empty unless that was asked for
    ENTRY_OBSERVE, // what is reported, from the stocks as they stand
    ENTRY_STEP,    // a whole Euler step, or the first stage of another method
    ENTRY_MIDDLE,  // the stages between; under an adaptive method, it and the first only store derivatives
    ENTRY_LAST,    // the last stage; under an adaptive method, it only moves latches and queues on
    ENTRY_POINTS
} EntryPoint;

// An entry point's tasks, in the order in which they are executed.
typedef struct {
    VEC(Task) tasks;
} EntryCode;

typedef struct {
    uint32_t rows;
    const uint64_t *identities; // what keys each row's draws; NULL if nothing draws
    const uint8_t *marks; // in a run with a population: ROW_GONE for a prototype, or a declared row that was removed
} Table;

enum { ROW_GONE = 1 };

// A variable's storage in a run. Its value for a row and a run is at column[row * lanes + run].
typedef struct {
    uint32_t table;
    bool stored;
    bool run_invariant;    // all runs of an ensemble share the value at column[row]
    const double *given;   // for each row, where no code works it out
    uint32_t first, end;   // only rows between these have the variable, unless actions add more
    uint32_t within, row;  // the column in whose memory it lies from that row on, if that is stored; else NONE
    const uint32_t *views; // of a column that globals lie in: the one at each row; else NULL
    RowIndex *tenants; // of one that columns of its table may lie in: which has each row; `first` and `end` cover all
} Column;

// A delay's queue, which feeds `latch`. It starts `steps` long for each row.
typedef struct {
    uint32_t latch, steps;
    double longest; // the slots that the history of a delay that changes may grow to; 0 for a fixed delay
} DelayQueue;

// Where the entry points of an adaptive method leave a stock's derivative.
typedef struct {
    uint32_t stock, column;
    bool negated; // the column holds the net outflow
    bool nonnegative;
} StockDerivative;

typedef VEC(StockDerivative) StockDerivatives;

// Reported values: for each of the rows in turn, each of the variables.
typedef struct {
    uint32_t first, rows;
    const uint32_t *variables;
    uint32_t count;
} OutputBlock;

// What terms refer to by number.
typedef struct {
    VEC(Curve) curves;
    VEC(Matrix) matrices;
    VEC(Shape) shapes;
    VEC(FunctionBody) function_bodies;
} ConstantPool;

typedef struct {
    Clock clock;
    uint32_t lanes; // runs side by side: 1 or TILE
    bool final_only;
    bool reports_missing; // NAN is a result like any other
    bool has_checks;
    bool unsound;            // compiling it reported an error, so every run fails
    bool observes_each_step; // ENTRY_STEP then relies on what ENTRY_OBSERVE stored
    uint32_t until;          // a global that ends the run, or NONE
    VEC(Table) tables;
    VEC(Column) columns; // one for each variable
    VEC(Links) links;
    ConstantPool library;
    const AgentPlan *agents; // or NULL
    Ids stocks;
    StockDerivatives derivatives; // empty under a fixed-step method
    VEC(DelayQueue) queues;
    VEC(OutputBlock) outputs;
    Ids watched; // variables that are reported for all their rows, those of the born too
    VEC(Instruction) code;
    VEC(double) constants;
    VEC(Intrinsic) intrinsics;
    EntryCode entries[ENTRY_POINTS];
    uint32_t task_count;
} Program;

// The cells that each row of a column has.
static inline uint32_t column_lanes(const Program *program, uint32_t column) {
    return program->lanes == 1 || program->columns.items[column].run_invariant ? 1 : program->lanes;
}

// Whether the task has one lane: it is narrow, and no ensemble has a lane of it for each run.
static inline bool task_is_scalar(const Program *program, const Task *task) {
    return !task->wide && (program->lanes == 1 || task->run_invariant);
}

static inline size_t task_lanes(const Program *program, const Task *task) {
    if (task->wide) return task->rows.count;
    return task_is_scalar(program, task) ? 1 : program->lanes;
}

// A lane whose row lacks the table has any number for it.
static inline const Curve *curve_numbered(const ConstantPool *pool, double number) {
    bool exists = number > 0 && number < (double)pool->curves.count;
    return &pool->curves.items[exists ? (size_t)number : 0];
}

#endif
