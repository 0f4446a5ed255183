// Finds the arrays in a flat model. sd.txt and imported models have a global for each element, such as `Team_3_Skill`
// or `pop[a,b]`. Globals whose names are alike form a family. Names only decide how fast the result is, never what it
// is.
#ifndef HECTOR_FAMILIES_H
#define HECTOR_FAMILIES_H

#include "compiler/ir/ir.h"

typedef struct {
    uint64_t hash;    // of what its names have in common; a clash only costs speed
    uint32_t offered; // names that could join it
    uint32_t size;    // and those that did
} NameFamily;

typedef struct {
    const NameFamily *family; // or NULL
    uint32_t row;
} FamilyMember;

// Returns the place of each array. `is_scalar` says of each space whether its arrays count as globals.
FamilyMember *find_families(const IrModule *module, Arena *arena, const bool *is_scalar);

#endif
