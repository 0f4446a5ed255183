// What a back end does with traces. A build has one of them: x86/, or in WebAssembly wasm/.
#ifndef HECTOR_NATIVE_CODE_H
#define HECTOR_NATIVE_CODE_H

#include "runtime/native/liveness.h"
#include "runtime/native/windows.h"

// A whole scalar task. `spills` has room for code_spill_bytes.
typedef CODE_CONVENTION void ScalarCode(void *spills);

// One segment, for the lanes from `first` up to `end`, which count in bytes. The temporaries, what was gathered and the
// windows' records start at the first of those lanes. Each sum leaves its RUNNING_RESULTS in turn at the start of
// `spills`.
typedef CODE_CONVENTION void VectorCode(size_t first, size_t end, void *temporaries, void *gathered, void *spills,
                                        const uint8_t *windows);

// Vector code takes any multiple of this many lanes, and then the rest that it was compiled for.
enum { CODE_STRIP = 64 };

typedef struct {
    uint32_t first, end; // among the trace's operations, with no call between them
    size_t lanes;        // the most that it is given. Any other count leaves the same rest, or none.
    const WindowTable *windows;
    uint32_t sums; // that it adds up, so that none of its lanes may be idle
} VectorSegment;

typedef struct {
    uint32_t lanes;      // of a vector
    size_t instructions; // of bytecode, in all the tasks that will be added
    void *worker;        // for the calls of scalar code

    // Most of what the code reads lies near one of these. The first is among the run's columns.
    const void *landmarks[2];
} CodeOptions;

// In nanoseconds on a recent processor.
typedef struct {
    double unit, scalar_instruction, vector_instruction; // what compiling each costs
    double scalar_saving, lane_saving;                   // against the interpreter, at each execution of an instruction
} CodeCosts;

extern const CodeCosts code_costs;

// Whether the back end has code for the engine's vectors of this many lanes, and whether it has NATIVE_WINDOW for a
// column at this distance from the first landmark.
bool code_is_available(uint32_t lanes);
bool code_has_windows(uint32_t lanes, size_t distance);

// The most sums that a segment can add up.
uint32_t code_most_sums(uint32_t lanes);

// Functions that are compiled and freed together.
#ifdef __wasm__
#define BACK_END_UNIT WasmUnit
#else
#define BACK_END_UNIT X86Unit
#endif
typedef struct BACK_END_UNIT CodeUnit;

// Returns NULL when memory runs out.
CodeUnit *code_open(const CodeOptions *options);
void code_close(CodeUnit *unit);

// Each compiles a function, and returns its number. A lack of memory shows in code_finish.
uint32_t code_add_scalar(CodeUnit *unit, const Trace *trace, const OpUses *uses);
uint32_t code_add_vector(CodeUnit *unit, const Trace *trace, const OpUses *uses, VectorSegment segment);

// Makes the functions callable. False where memory ran out, or the system forbids it.
bool code_finish(CodeUnit *unit);
uintptr_t code_function(const CodeUnit *unit, uint32_t number);
size_t code_spill_bytes(const CodeUnit *unit);

#endif
