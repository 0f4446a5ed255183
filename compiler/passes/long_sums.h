// Recognises a long written-out sum by the brackets that runtime/program/addends.h gives it, so that it can become a
// reduction again, with the same bits. A sum of more than a chunk is met chunk by chunk.
#ifndef HECTOR_LONG_SUMS_H
#define HECTOR_LONG_SUMS_H

#include "compiler/ir/ir.h"

// Returns the number of addends if the value is such a sum, and else 0. `addends` has room for SUM_CHUNK.
uint32_t match_long_sum(const IrInstruction *code, IrValue value, IrValue *addends);

// Whether the array is a varying global whose whole equation is such a sum, and could move to another space.
bool is_long_sum(const IrModule *module, const IrArray *array);

// Gives each such sum within a varying global's equation an array of its own.
void outline_long_sums(IrModule *module);

#endif
