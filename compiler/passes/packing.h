// The first half of rerolling: decides which globals become views of which pack arrays.
#ifndef HECTOR_PACKING_H
#define HECTOR_PACKING_H

#include "compiler/ir/ir.h"

// An equation with more loads and numbers is not rerolled, since each may need an array or a map.
enum { MAX_REROLLED_LEAVES = 256 };

// Adds the packs, still without equations, after all other arrays.
void pack_globals(IrModule *module);

// Whether a global's equation would mean the same in another space, and is small enough to move there.
bool can_reroll(const IrModule *module, const IrBlock *block);

#endif
