// What the engine's files share: code bound to one run's memory, the workers that execute it, and the kernels.
#ifndef HECTOR_ENGINE_H
#define HECTOR_ENGINE_H

#include "runtime/engine/draw.h"
#include "runtime/engine/run.h"
#include "runtime/native/batches.h"
#include "runtime/solver/adaptive.h"

// Below this many lanes times instructions, waking other threads costs more than it saves.
enum { PARALLEL_WORK = 200000 };

// The queues of one run's delays hold at most this many values.
#define MAX_QUEUED_VALUES 1e9

// A column of a table that can have wide tasks has this many idle cells after it.
enum { SPILL_CELLS = TILE / 2 };

// What is added to an operand's address: nothing, the offset of the first lane, or the worker's temporaries.
typedef enum { BASE_FIXED, BASE_LANE, BASE_WORKER, BASES } AddressBase;

// An operand has a value for each lane, one for all, or is one of the machine's spare registers.
typedef enum { MODE_LANES, MODE_ONE, MODE_REGISTER, MODES = MODE_REGISTER + SPARE_REGISTERS } OperandMode;

// The handlers for superinstructions.c's sequences follow the plain ones in machine.h's table.
enum { ARITHMETIC_FORMS = 2 * (OP_DIV + 1) }; // + - * and /, each way round
// Which operands of an operation have a value for each lane.
typedef enum { LANES_BOTH, LANES_LEFT, LANES_RIGHT, SHAPES } OperandShape;
enum {
    FUSED_CALL = MODES * (I_COMBINE + 2 * MACHINE_OP_COUNT),
    FUSED_ACCUMULATE,
    FUSED_COMBINE = FUSED_ACCUMULATE + SPARE_REGISTERS,
    HANDLER_COUNT = FUSED_COMBINE + (OP_DIV + 1) * (1 + SPARE_REGISTERS) * SHAPES,
};

typedef struct {
    OperandMode mode;
    AddressBase base;
    uintptr_t address;
} BoundOperand;

// An instruction whose operand is an address in one run's memory.
typedef struct {
    uint16_t handler; // MODES * opcode + OperandMode
    uint8_t base;     // AddressBase
    uint8_t count;
    uint32_t row;
    union {
        uintptr_t address;
        const Intrinsic *intrinsic;
    };
} BoundInstruction;

// Of the faults in a task, the one in the first row is kept, so that every width and thread count reports the same.
typedef struct {
    uint64_t order; // the task's lane, or UINT64_MAX for no fault
    Fault fault;
} LaneFault;

// How far the execution of a task has come: its strips go in order, and so do the instructions for each.
typedef struct {
    const Task *task;
    size_t lane;
    const BoundInstruction *instruction;
} TaskProgress;

// What one thread needs to execute code.
typedef struct Worker {
    _Alignas(64) double arguments[MAX_OP_ARGUMENTS][TILE]; // where single numbers are broadcast over the lanes
    uintptr_t bases[BASES];
    Run *run;
    const Task *task;
    uint32_t lane; // the evaluator's
    Evaluator evaluator;
    VectorMemory vectors;
    TaskProgress last_evaluation;
    double lane_clock[CLOCK_VALUES]; // the evaluator's, where each lane has its own time
    bool has_fault;                  // some of `faults` are waiting for engine_fail_lanes
    bool sweeps_down;                // its last sweep over many rows went from the last to the first
    uint64_t repeats;                // steps that a machine may go on to by itself, from the end of ENTRY_STEP
    LaneFault *faults;               // one for each run
} Worker;

// Whole strips of a task's lanes, for one machine. A list of lane ranges ends with one that has no machine.
typedef struct LaneRange LaneRange;
// Does the lane range, and those after it that are also this machine's, until one meets a fault. Returns the next.
typedef const LaneRange *Machine(const LaneRange *range, Worker *worker);

struct LaneRange {
    Machine *machine;
    const BoundInstruction *code;
    const Task *task;
    size_t first, end;
    size_t counted;                  // the lanes from here on are idle
    const struct NativeTask *native; // for a machine that runs machine code
};

// How many lanes a machine does in one pass through the code: a strip of vectors, one vector, or one number.
typedef enum { WIDTH_STRIP, WIDTH_VECTOR, WIDTH_NUMBER, WIDTHS } MachineWidth;

// A task has a lane range for its machine code, and one for each width.
enum { MOST_LANE_RANGES = 1 + WIDTHS };

// The machines for one instruction set.
typedef struct {
    struct {
        Machine *machine;
        size_t lanes;
    } widths[WIDTHS];
    Machine *single; // for a narrow task of a single run, whose addresses are all BASE_FIXED
    bool (*finite)(const double *values, size_t count);
    // Of more than SMALL_SET rows, while no task is at work.
    double (*sum)(const struct Engine *engine, const double *column, Rows rows);
    double (*fold_running_results)(const double *results);

    // A function or a draw for any arrays, of whole vectors and at most TILE lanes.
    void (*apply)(Op op, const double *const *arguments, size_t count, double *out);
    void (*draw)(const DrawLanes *lanes, double *out);

    // What machine code calls, for `count` lanes from `first`.
    void (*call)(const BoundInstruction *call, Worker *worker, size_t first, size_t count);
    void (*gather)(const BoundInstruction *at, const LaneRange *range, const Worker *worker, size_t first, size_t count,
                   void *out);
    // And for a scalar task.
    CODE_CONVENTION void (*call_scalar)(const BoundInstruction *call, Worker *worker);
    CODE_CONVENTION void (*maths_batch)(CallBatch *batch, Worker *worker);
    CODE_CONVENTION void (*table_batch)(CallBatch *batch, Worker *worker);
    CODE_CONVENTION void (*one_table)(CallBatch *batch, Worker *worker);
} Kernels;

// The key of a T_DRAW that is in no set, call or loop, but for its stream.
static inline DrawKey run_draw_key(const Run *run, const Term *draw) {
    uint64_t counter = draw->id == DRAW_ONCE ? 0 : run->step;
    return (DrawKey){.seed = run->program->clock.seed, .site = draw->site, .counter = counter};
}

// A delay's queue. The step's number, modulo the slots, says which slot it writes.
typedef struct {
    double *values; // slot by slot
    size_t slots;
    size_t cells; // in each slot
    // NULL while a slot is laid out like a column. Once births have moved rows, a permutation of a slot's cells: first
    // that of each row, and then the spare ones.
    uint32_t *cell_of_row;
} RingBuffer;

typedef struct Engine {
    Host host;
    size_t block_size; // of the run's memory, which starts here
    const Kernels *kernels;
    BoundInstruction *code;
    LaneRange *lane_ranges[ENTRY_POINTS];
    Worker *workers;
    RingBuffer *rings;   // for each variable, where the program has queues
    double *partials;    // a large sum's chunks
    bool divides_afresh; // some task is not in `lane_ranges` as it is executed

    uint32_t stage;         // the next of this step
    uint32_t running;       // lanes
    bool observed;          // this step's row has been given
    uint64_t checked_step;  // the last at which the stocks were checked
    uint64_t slice;         // the steps after which run_next returns
    uint64_t history_steps; // the histories of delays have room for the steps before this
    size_t stock_cells;
    double step_work; // lanes times instructions, for one pass through each stage

    // Machine code
    struct NativeProgram *native; // or NULL
    bool wants_native;
    double steps_counted, steps_to_repay; // see native_consider

    // Under an adaptive method
    Solver *solver;
    double *lane_times; // in an ensemble, these stand in for CLOCK_TIME, since each run has its own substeps
    bool *undefined;    // during a trial stage, for each lane: it has met a fault
} Engine;

extern const Kernels kernels_baseline, kernels_avx2, kernels_avx512;

// Lets single handlers do the commonest sequences of a task's bound code. `single` is for Kernels.single.
void choose_superinstructions(BoundInstruction *code, size_t size, bool single);
const Kernels *kernels_for(VectorSet widest);
// Divides each entry point's tasks into lane ranges.
void engine_plan(Run *run);
// Whether the threads' shares of a wide task would still be about even, if they were whole chunks of a sum.
bool engine_may_divide_in_chunks(const Engine *engine, const Task *task);
// Fails the lanes that the first worker has found a fault in.
void engine_fail_lanes(Run *run);
// Executes one task, on several threads if that pays, and fails the lanes that met a fault.
void engine_execute_task(Run *run, const Task *task);
BoundOperand bind_operand(const Run *run, const Task *task, Instruction instruction);
// Points the code at the columns, again after they have moved.
void engine_bind(Run *run);
// Does nothing to a lane that has stopped already. `fault` may be NULL.
void engine_stop_lane(Run *run, uint32_t index, LaneStatus status, const Fault *fault);
// Fails every lane that is still running.
void engine_fail_run(Run *run, FaultKind kind);

// queues.c
// Makes room to record the steps up to `last_step`. Otherwise fails the run, and returns false.
bool engine_grow_histories(Run *run, uint64_t last_step);
// Makes the delays' queues, full of their initial values. False when memory runs out.
bool engine_fill_rings(Run *run);
// Gives a new run the queues of another. False when memory runs out.
bool engine_copy_rings(Run *copy, const Run *run);
void engine_free_rings(Run *run);

// Sets TIME, in all lanes.
void engine_set_time(Run *run, double time);

// substeps.c, under an adaptive method
// Gives the run its solver. False when memory runs out.
bool substeps_open(Run *run);
// Moves the stocks, latches and queues to the step's end. Returns the number of substeps that were tried.
uint64_t substeps_take_step(Run *run);
// Whether the fault is of a trial stage, and is now the solver's to deal with.
bool substeps_defer_fault(Run *run, uint32_t lane, const Fault *fault);

// The calls that go a lane at a time, whatever the width. `first` and `count` are the lanes.
void lanes_evaluate(const BoundInstruction *call, Worker *worker, size_t first, size_t count, double *out);
void lanes_report(const BoundInstruction *call, Worker *worker, size_t lane, const double *values);

// Whether idle lanes may follow the lane before `end`. They do no harm in a column's SPILL_CELLS, and a scatter leaves
// them out.
static inline bool may_spill(const Run *run, const Task *task, size_t end) {
    return task->wide && (task->rows.list || end == run->tables[task->table].rows);
}

// Whether a scalar task has a quicker way to call it.
static inline bool intrinsic_has_scalar_form(const Intrinsic *intrinsic) {
    IntrinsicKind kind = intrinsic->kind;
    return kind == INTRINSIC_APPLY || kind == INTRINSIC_LOOKUP || kind == INTRINSIC_REDUCE;
}

// The bytes of each of a task's temporaries.
static inline size_t temporary_size(const Program *program, const Task *task) {
    return sizeof(double) * (task_is_scalar(program, task) ? 1 : TILE);
}

static inline size_t column_cells(const Run *run, uint32_t variable) {
    return (size_t)run->tables[run->program->columns.items[variable].table].rows * column_lanes(run->program, variable);
}

// The rows in which a variable may have a value.
static inline Rows column_rows(const Run *run, uint32_t variable) {
    const Column *column = &run->program->columns.items[variable];
    uint32_t end = run->population ? run->tables[column->table].rows : column->end;
    return (Rows){column->first, end - column->first, NULL};
}

// Puts the clock at the start of a step.
static inline void engine_set_step(Run *run, uint64_t step) {
    run->step = step;

    // A signed number converts in one instruction.
    double time = clock_time(&run->program->clock, (double)(int64_t)step);
    run->clock[CLOCK_STEP_TIME] = time;
    run->clock[CLOCK_TIME] = time;
}

static inline void engine_next_step(Run *run) {
    engine_set_step(run, run->step + 1);
}

// Returns the next lane range, which after a step's last may be the first of the next step. A small model's step is
// over in less time than leaving the machine and entering it again would take.
static inline const LaneRange *lane_range_after(const LaneRange *range, Worker *worker) {
    const LaneRange *next = range + 1;
    if (next->machine || !worker->repeats || worker->has_fault) return next;

    worker->repeats--;
    engine_next_step(worker->run);
    return worker->run->engine->lane_ranges[ENTRY_STEP];
}

// Executes an entry point, and fails the lanes that met a fault.
static inline void engine_execute(Run *run, EntryPoint entry) {
    Worker *worker = run->engine->workers;
    const LaneRange *range = run->engine->lane_ranges[entry];

    while (range->machine) {
        range = range->machine(range, worker);
        if (worker->has_fault) engine_fail_lanes(run);
    }
}

// Where the operand is for the first lane of the worker's strip.
static inline double *operand_address(const BoundInstruction *operand, const Worker *worker) {
    return (double *)(operand->address + worker->bases[operand->base]); // NOLINT(performance-no-int-to-ptr)
}

static inline bool operand_is_scalar(const BoundInstruction *operand) {
    return operand->handler % MODES == MODE_ONE;
}

// The row that a lane of the worker's task stands for.
static inline uint32_t lane_row(const BoundInstruction *call, const Worker *worker, size_t lane) {
    const Task *task = worker->task;
    if (!task->wide) return call->row;
    return task->rows.list ? task->rows.list[lane] : (uint32_t)lane;
}

// And which run of an ensemble.
static inline uint32_t lane_run(const Worker *worker, size_t lane) {
    return worker->task->wide ? 0 : (uint32_t)lane;
}

#endif
