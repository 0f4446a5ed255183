// Lowers the language's operations to a trace's.
#ifndef HECTOR_NATIVE_FORMULAS_H
#define HECTOR_NATIVE_FORMULAS_H

#include "runtime/native/trace.h"

// Whether the operation is among FORMULA_OPS.
bool has_formula(Op op);
NativeValue trace_formula(Trace *trace, Op op, const NativeValue *arguments);

// One of MACHINE_OPS.
NativeValue trace_combination(Trace *trace, Op op, NativeValue a, NativeValue b);

// The mask of where a value is not 0.
NativeValue trace_is_true(Trace *trace, NativeValue value);

// The value at x of a line that is in memory, and may change.
NativeValue trace_line_at(Trace *trace, const CurveLine *line, NativeValue x);

// TIME at the start of a step.
NativeValue trace_time(Trace *trace, const Clock *clock, NativeValue step);

#endif
