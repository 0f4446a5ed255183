// The intermediate representation: static single assignment (SSA) over arrays.
//
// A module has index spaces, maps between them, and arrays over them. Each element of an array is assigned by at most
// one equation, whose body is a straight line of instructions that is read for each row `i` of the equation. There is
// no control flow: a choice is a `select`. Rows and links are data, so the code's size follows the metamodel.
//
// Equations have no order until the module is scheduled. Each entry point then has a list of loops, and fusion gives
// those bodies of the same instructions, which end in stores. docs/architecture.md follows a model through the forms.
#ifndef HECTOR_IR_H
#define HECTOR_IR_H

#include "compiler/analysis/summary.h"
#include "runtime/engine/eval.h"
#include "runtime/program/row_index.h"

// ---- Instructions

// An instruction's place in its block, which stands for its result.
typedef uint32_t IrValue;

// The comment on each gives its fields, then its operands.
typedef enum {
    IR_NUMBER,   // `number`
    IR_CLOCK,    // `op` is a ClockValue
    IR_ROW,      // `i` itself
    IR_MASK,     // 1 where `i` is among the rows of mask `id`, else 0
    IR_LOAD,     // `id` is an array, read by `access`
    IR_GATHER,   // `id` is an array; the row to read, which gives 0 if there is none such
    IR_BINARY,   // `op` is one of MACHINE_OPS; a, b
    IR_SELECT,   // condition, yes, no
    IR_APPLY,    // `op` is any other Op; its arguments
    IR_LOOKUP,   // `op` is a LookupMode; curve, x, and for evenly spaced values xmin, xmax
    IR_MATRIX,   // `id` is a matrix; row, column
    IR_DRAW,     // `id` is the IrTerm of a T_DRAW; parameters, of which impossible ones give NaN; perhaps a
                 // predicate, without which the value may be any number
    IR_DELAY,    // `op` is a Shift, `id` the latch whose queue it uses; value, steps
    IR_REDUCE,   // `op` is ADD, MUL, MIN or MAX, over array `id` at the rows that `access.map` leads to
    IR_DOT,      // the sum of the products of two ranges: of array `id` by `access`, and of `weights` by `weight_map`
    IR_COUNT,    // the number of rows that `access.map` leads to
    IR_EVALUATE, // `id` is an IrTerm for the tree evaluator; perhaps a predicate, without which it gives 0
    IR_ASSERT,   // `op` is a FaultKind, `id` an IrTerm; a predicate that fails the run, then values for the message
    IR_STORE,    // `id` is an array, written at `i`; value. Only in the bodies of loops.
} IrOpcode;

// Which element row `i` reads: through a map if there is one, and else the one at `offset + stride * i`.
typedef struct {
    uint32_t map; // or NONE
    int32_t offset, stride;
} IrAccess;

typedef struct {
    uint8_t opcode; // IrOpcode
    uint8_t op;
    uint8_t count; // of operands
    uint32_t id;
    union {
        IrValue operands[MAX_OP_ARGUMENTS];
        double number;
        struct {
            IrAccess access;
            uint32_t weights, weight_map;
        };
    };
} IrInstruction;

typedef struct {
    IrInstruction *items;
    uint32_t count;
    IrValue result; // NONE in the body of a loop
} IrBlock;

// ---- Data

// The space of the globals, which has one row.
enum { IR_GLOBALS };

typedef struct {
    const char *name; // or NULL
    uint32_t rows;
    bool holds_packs;           // its rows are globals, which rerolling has gathered
    bool grows;                 // births add rows during a run
    const uint64_t *identities; // what keys each row's draws; NULL if nothing draws
} IrSpace;

// Leads from each row of one space to at most one row of another, or to a set of them. A map from the globals leads
// every row of any space to the same.
typedef struct {
    const char *name; // or NULL
    uint32_t from, to;
    Links links;
    uint32_t length; // unless 0: each set is a range of so many rows, and `links` lead to its first alone
    bool single;
    bool padded;  // a load gives 0 where there is no target. Otherwise it gives anything, and is guarded.
    bool dynamic; // a run keeps links of its own, and `links` are only the first
    bool varies;  // and those can lead one row elsewhere from one step to the next
} IrMap;

// When an array's equations are worked out.
typedef enum {
    IR_GIVEN,    // never: it is data, or an input that clients write
    IR_CONSTANT, // at the start, and again when an input changes
    IR_INITIAL,  // at the start only, from anything
    IR_VARYING,  // at every stage of the solver
    IR_HELD,     // at a step's first stage
    IR_STOCK,    // at the start; `change` is its derivative
    IR_LATCH,    // at the start; `change` is its value at the next step
    IR_UPDATE,   // in the entry points of `entries`; the result goes to the state in `change`
} IrTiming;

typedef struct {
    Rows rows;
    IrBlock body;
} IrEquation;

typedef struct {
    const char *name; // or NULL
    uint32_t space;
    uint32_t parent; // the declared array that it serves, or itself
    uint8_t timing;  // IrTiming

    IrEquation *equations;
    uint32_t equation_count;
    RowIndex *equation_of; // for each row, or NONE; it may be NULL with one equation
    const double *given;   // for each row of a given array

    // What the run needs of it.
    bool input;          // clients may write it
    bool observed;       // clients read it after observing a step
    bool traced;         // every entry point that could work it out keeps it, for diagnosis
    bool advances_queue; // so it may be worked out only once a step
    bool asserts;        // it can fail the run, and so is worked out even if nothing reads it
    bool bears_on_next;  // it only decides the next step, so its assertions wait for that
    bool run_invariant;  // it is the same in all runs of an ensemble, and is worked out once for them
    bool stored;         // once scheduled: it has a place in memory

    // Of states and their updates.
    uint32_t change; // or NONE
    uint32_t after;  // of a stock that can run dry: its level after a step of DT at the present flows; else NONE
    uint32_t delay;  // of a latch with a queue: the array of its lengths in steps; else NONE
    double longest;  // the slots that such a queue may grow to as a history; 0 for a fixed delay
    bool drains;     // a stock's `change` is the negative of its derivative
    bool nonnegative;
    uint8_t entries; // a bit for each EntryPoint

    // Rerolling gathers like globals into one array, their pack, of which each is then a view.
    uint32_t pack, pack_row; // of a view; else `pack` is NONE
    uint32_t *views;         // of a pack: for each row, or NONE
} IrArray;

// A term of the model that an instruction refers to.
typedef struct {
    const Term *term;  // NULL in an assertion that a value is finite
    uint32_t variable; // whose equation is blamed for a failure
    Ids reads;         // the arrays that evaluating it reads
    bool varies;       // evaluating it can give another result at each step, even if those arrays stay the same
    bool draws;        // and in each run
    bool is_local;     // it reads only globals and its own row

    // A rerolled assertion has these in place of `term` and `variable`.
    const Blame *blames; // for each row from `first_blamed` on
    uint32_t first_blamed;
} IrTerm;

// ---- Loops

typedef struct {
    uint32_t array;
    bool stored; // otherwise only later members of the loop read it, at the same row
} IrLoopMember;

typedef VEC(IrLoopMember) IrLoopMembers;

typedef struct {
    uint32_t space;
    IrBlock block;
} IrBody;

typedef struct {
    uint32_t body;
    Rows rows;
} IrRange;

// Works out its members in turn for each row. The rows of one range are independent of each other.
typedef struct {
    IrLoopMembers members;
    bool recurrent; // the members read each other across rows, so the order of the ranges matters

    // Once fused
    VEC(IrBody) bodies;
    VEC(IrRange) ranges;
} IrLoop;

typedef VEC(IrLoop) IrLoops;

// ---- The module

typedef enum { IR_EQUATIONS, IR_SCHEDULED, IR_FUSED } IrForm;

typedef struct {
    Arena *arena;         // holds the IR, which is not needed once there is a program
    Arena *program_arena; // holds what the program goes on to use: links, data and terms

    // The first of each have the numbers of the model's tables, relations and variables.
    VEC(IrSpace) spaces;
    VEC(IrMap) maps;
    VEC(IrArray *) arrays;
    VEC(IrTerm) terms;
    VEC(Rows) masks;
    ConstantPool library;
    FunctionSummaries summaries;

    Clock clock;
    uint32_t lanes;          // runs side by side
    bool changeable;         // inputs may change during a run
    bool observes_each_step; // a step may then rely on what observing has stored
    bool may_reroll;         // clients need no global to have memory of its own
    bool may_overlay;        // clients read no array in the rows that lack it
    bool has_agents;
    bool rows_move; // actions move and remove rows, so code cannot name them

    IrForm form;
    IrLoops entries[ENTRY_POINTS];
    bool births_observe;          // the initial values of the newborn read what observing works out
    bool unsound;                 // some elements could not be put in order
    StockDerivatives derivatives; // where an adaptive method finds them

    // The stacks of the builders that are open.
    VEC(IrInstruction) open_instructions;
    Ids open_values;
} IrModule;

// Returns a module that has only the space of the globals.
IrModule *ir_module_new(Arena *arena, Arena *program_arena);

// Each of these returns the number of what it adds.
uint32_t ir_add_space(IrModule *module, const char *name, uint32_t rows);
uint32_t ir_add_map(IrModule *module, IrMap map);
uint32_t ir_add_term(IrModule *module, IrTerm term);
// `parent` is an array that the new one serves, or NONE. It has no equations yet.
uint32_t ir_add_array(IrModule *module, uint32_t space, IrTiming timing, uint32_t parent);

// Gives an array that has no equation its only one, unless there are no rows.
void ir_define(IrModule *module, uint32_t id, Rows rows, IrBlock body);

// Returns NULL where no equation assigns the row.
const IrEquation *ir_equation_at(const IrArray *array, uint32_t row);
// The equation that assigns every row of the array's space, or NULL.
const IrEquation *ir_equation_everywhere(const IrModule *module, const IrArray *array);

// An evaluator that knows the module's links and no values, for walking sets and following relations.
Evaluator ir_link_evaluator(IrModule *module);

static inline IrArray *ir_array(const IrModule *module, uint32_t array) {
    return module->arrays.items[array];
}

static inline Rows ir_space_rows(const IrModule *module, uint32_t space) {
    return (Rows){0, module->spaces.items[space].rows, NULL};
}

static inline bool ir_is_state(const IrArray *array) {
    return array->timing == IR_STOCK || array->timing == IR_LATCH;
}

// Whether it can differ from one step to the next.
static inline bool ir_varies(const IrArray *array) {
    return array->timing != IR_GIVEN && array->timing != IR_CONSTANT && array->timing != IR_INITIAL;
}

// Whether its equations are worked out as the run goes on, rather than at its start.
static inline bool ir_is_stepped(const IrArray *array) {
    return ir_varies(array) && !ir_is_state(array);
}

// The timing of a new array that holds a part of one of this array's equations.
static inline IrTiming ir_timing_of_parts(const IrArray *array) {
    if (ir_is_stepped(array)) return IR_VARYING;
    return array->timing == IR_CONSTANT ? IR_CONSTANT : IR_INITIAL;
}

// Rerolled globals are worked out one by one at the start, and by their packs' equations at each step.
static inline bool ir_entry_uses_packs(EntryPoint entry) {
    return entry != ENTRY_START && entry != ENTRY_REFRESH;
}

// The space of a loop that is not recurrent.
static inline uint32_t ir_loop_space(const IrModule *module, const IrLoop *loop) {
    return ir_array(module, loop->members.items[0].array)->space;
}

// A loop's members are all run-invariant, or none is.
static inline bool ir_loop_is_run_invariant(const IrModule *module, const IrLoop *loop) {
    return loop->members.count && ir_array(module, loop->members.items[0].array)->run_invariant;
}

// Whether the module is for an ensemble whose runs go through the same times. An adaptive method gives each its own.
static inline bool ir_runs_share_time(const IrModule *module) {
    return module->lanes > 1 && !method_is_adaptive(module->clock.method);
}

static inline IrAccess ir_at_row(uint32_t row) {
    return (IrAccess){NONE, (int32_t)row, 0};
}

// The globals have one row, so there this is the same as ir_at_row(0).
static inline IrAccess ir_at_own_row(uint32_t space) {
    return (IrAccess){NONE, 0, space == IR_GLOBALS ? 0 : 1};
}

static inline IrAccess ir_through(uint32_t map) {
    return (IrAccess){map, 0, 0};
}

// Whether every row reads the same element.
static inline bool ir_access_is_uniform(IrAccess access) {
    return access.map == NONE && access.stride == 0;
}

// Whether an instruction of a block over this space is a load of the row's own element.
static inline bool ir_loads_own_row(const IrModule *module, uint32_t space, const IrInstruction *instruction) {
    if (instruction->opcode != IR_LOAD || ir_array(module, instruction->id)->space != space) return false;

    IrAccess access = instruction->access;
    return access.map == NONE && access.offset == 0 && access.stride == ir_at_own_row(space).stride;
}

// The rows that row `i` reads by this access: none, one, or through a map a set.
Rows ir_rows_read(const IrModule *module, IrAccess access, uint32_t row);

static inline bool ir_reduces(const IrInstruction *instruction) {
    return instruction->opcode == IR_REDUCE || instruction->opcode == IR_DOT;
}

static inline bool ir_has_access(const IrInstruction *instruction) {
    return instruction->opcode == IR_LOAD || ir_reduces(instruction) || instruction->opcode == IR_COUNT;
}

// Whether it reads elements of array `id`. A dot product also reads its weights.
static inline bool ir_reads_array(const IrInstruction *instruction) {
    return instruction->opcode == IR_LOAD || instruction->opcode == IR_GATHER || ir_reduces(instruction);
}

// The same dot product with its factors the other way round, so that its weights are `id` and `access`.
static inline IrInstruction ir_commuted_dot(const IrInstruction *dot) {
    assert(dot->opcode == IR_DOT);
    IrInstruction commuted = {.opcode = IR_DOT, .id = dot->weights};
    commuted.access = ir_through(dot->weight_map);
    commuted.weights = dot->id;
    commuted.weight_map = dot->access.map;
    return commuted;
}

static inline bool ir_has_term(const IrInstruction *instruction) {
    return instruction->opcode == IR_DRAW || instruction->opcode == IR_EVALUATE || instruction->opcode == IR_ASSERT;
}

// Whether the array is nothing but an assertion, and so has no values.
static inline bool ir_is_assertion(const IrArray *array) {
    if (!array->equation_count) return false;

    const IrBlock *body = &array->equations->body;
    return body->items[body->result].opcode == IR_ASSERT;
}

// Whether the instruction of an equation for one row could be made to mean the same at any row of any space.
bool ir_is_position_free(const IrModule *module, const IrInstruction *instruction);

// Whether the instruction can give each run another result from the same operands and arrays.
static inline bool ir_differs_by_run(const IrModule *module, const IrInstruction *instruction) {
    if (instruction->opcode == IR_EVALUATE) return module->terms.items[instruction->id].draws;
    return instruction->opcode == IR_DRAW || instruction->opcode == IR_DELAY;
}

// One word for what the instruction does, whatever it does that to.
static inline uint32_t ir_operation(const IrInstruction *instruction) {
    return (uint32_t)(instruction->opcode << 16 | instruction->op << 8 | instruction->count);
}

// Whether the instruction must stay even if nothing uses its result.
static inline bool ir_has_effect(const IrInstruction *instruction) {
    return instruction->opcode == IR_ASSERT || instruction->opcode == IR_STORE;
}

static inline bool ir_is_number(const IrInstruction *instruction, double number) {
    return instruction->opcode == IR_NUMBER && instruction->number == number;
}

#endif
