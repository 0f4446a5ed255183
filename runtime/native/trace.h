// A trace is one task in SSA form, over the operations that processors have and the addresses of one run. It is what
// the back ends for x86-64 and WebAssembly compile.
#ifndef HECTOR_TRACE_H
#define HECTOR_TRACE_H

#include "runtime/program/program.h"

typedef enum {
    PLACE_UNIFORM,   // at `address`, for all lanes
    PLACE_LANES,     // at `address` for lane 0, and so on
    PLACE_TEMPORARY, // `address` bytes into the worker's temporaries, for the first lane at hand
    PLACE_GATHERED,  // the same, among the values that were gathered for the segment
    PLACE_SPILLED,   // `address` bytes into the worker's spill slots
} NativePlaceKind;

typedef struct {
    NativePlaceKind kind;
    uintptr_t address;
} NativePlace;

// Like C's operators: NOT_EQUAL is true of NaN, and the others are false.
typedef enum { IS_EQUAL, IS_NOT_EQUAL, IS_LESS, IS_AT_MOST } NativeTest;

// A mask is a value whose bits are all 1 or all 0, in each lane. Each comment gives the operands last.
typedef enum {
    NATIVE_NOTHING, // a store that nothing has turned out to need
    NATIVE_NUMBER,  // no code: `number`
    NATIVE_MEMORY,  // no code: the value is in `place`, from where its users read it
    NATIVE_COPY,    // a

    NATIVE_ADD, // a, b
    NATIVE_SUBTRACT,
    NATIVE_MULTIPLY,
    NATIVE_DIVIDE,
    NATIVE_LESSER,  // a < b ? a : b
    NATIVE_GREATER, // a > b ? a : b
    NATIVE_COMPARE, // the mask of `test`; a, b
    NATIVE_AND,     // bit by bit; a, b
    NATIVE_OR,
    NATIVE_XOR,
    NATIVE_BLEND, // mask, yes, no

    NATIVE_SQUARE_ROOT, // a
    NATIVE_FLOOR,
    NATIVE_CEILING,
    NATIVE_TRUNCATE,

    NATIVE_STORE, // to `place`; a

    // Only in vector code.
    NATIVE_GATHER, // into `place`, as instruction `id` says, before any of the segment's code
    NATIVE_WINDOW, // the column at `place`, through window `id` of windows.h
    NATIVE_SUM,    // adds to the running results of the task's sum `id`, of sums.h; a

    // `call` does instruction `id`, with its arguments and result in memory. In vector code the engine makes the call,
    // and the operations between two calls are a segment, which is compiled by itself.
    NATIVE_CALL,

    // Only in scalar code.
    NATIVE_CALL_IF,  // a NATIVE_CALL that is seldom made, and has no result; mask
    NATIVE_FUNCTION, // what `call` returns, which depends on nothing else; a, and perhaps b

    // Only in scalar code that repeats. These come first and last in the trace.
    NATIVE_CARRIED,   // carried value `id`: at first what is in `place`, and then what NATIVE_CARRY gave
    NATIVE_CARRY,     // gives carried value `id` for the next round; a
    NATIVE_REPEAT_IF, // mask
} NativeOpKind;

enum { MAX_NATIVE_OPERANDS = 3, MAX_CARRIED = 6 };

// A NATIVE_CALL is `void function(site, worker)`. A NATIVE_FUNCTION is `double function(a, b)`, and has no site.
typedef struct {
    uintptr_t function;
    void *site;
} NativeCall;

// The number of an operation, which stands for its result.
typedef uint32_t NativeValue;

typedef struct {
    uint8_t kind;  // NativeOpKind
    uint8_t test;  // NativeTest
    uint8_t count; // of operands
    bool stays;    // of a store: nothing else is stored there afterwards. Of memory: the task has not written it.
    NativeValue operands[MAX_NATIVE_OPERANDS];
    uint32_t id;
    union {
        double number;
        NativePlace place;
        NativeCall call;
    };
} NativeOp;

// Zero is an empty trace.
typedef struct {
    NativeOp *ops; // on the heap
    uint32_t count, capacity;
    bool out_of_memory;    // then it is of no use, but may still be added to
    uint32_t carried;      // the number of its NATIVE_CARRIED operations
    size_t gathered_bytes; // the most that one segment needs
} Trace;

// False when memory runs out. Either way the trace must be freed.
bool trace_open(Trace *trace, uint32_t capacity);
void trace_free(Trace *trace);

// Each of these adds an operation.
NativeValue trace_add(Trace *trace, NativeOp op);
NativeValue trace_number(Trace *trace, double number);
NativeValue trace_memory(Trace *trace, NativePlace place, bool stays);
NativeValue trace_unary(Trace *trace, NativeOpKind kind, NativeValue a);
NativeValue trace_binary(Trace *trace, NativeOpKind kind, NativeValue a, NativeValue b);
NativeValue trace_compare(Trace *trace, NativeValue a, NativeTest test, NativeValue b);
NativeValue trace_blend(Trace *trace, NativeValue mask, NativeValue yes, NativeValue no);
NativeValue trace_store(Trace *trace, NativePlace place, NativeValue value, bool stays);

static inline NativePlace place_of_cell(const void *cell) {
    return (NativePlace){PLACE_UNIFORM, (uintptr_t)cell};
}

// Whether the operation needs code even if nothing uses its result.
static inline bool native_has_effect(const NativeOp *op) {
    NativeOpKind kind = op->kind;
    return kind == NATIVE_STORE || kind == NATIVE_SUM || kind == NATIVE_CALL || kind == NATIVE_CALL_IF ||
           kind == NATIVE_CARRY || kind == NATIVE_REPEAT_IF;
}

// Whether the operation is only the name of a number or a place.
static inline bool native_is_leaf(const NativeOp *op) {
    return op->kind == NATIVE_NUMBER || op->kind == NATIVE_MEMORY;
}

#endif
