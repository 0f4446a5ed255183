// Finds the sums along a dimension that are dot products, as each row of a matrix times a vector is. They need no array
// over the pairs, and neither factor is gathered.
#ifndef HECTOR_DOT_PRODUCTS_H
#define HECTOR_DOT_PRODUCTS_H

#include "compiler/lower/lowering.h"

// Returns the row that each pair reads by a positional read. `sets` is the map from the owners to their pairs.
const uint32_t *elements_of_pairs(Lowering *lowering, uint32_t sets, const Term *read);

// Adds the sum of an expression that is bound to the pairs, if that is a dot product. Otherwise returns NONE.
IrValue build_dot_product(EquationBuilder *equation, uint32_t sets, const Term *expression);

#endif
