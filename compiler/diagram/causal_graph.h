// The causal graph of a model's values: a node for each instance's variable that could be in a feedback loop, with an
// edge to each value that moves it.
#ifndef HECTOR_CAUSAL_GRAPH_H
#define HECTOR_CAUSAL_GRAPH_H

#include "compiler/diagram/sign.h"
#include "compiler/graph/order.h"
#include "compiler/graph/value_numbers.h"

enum { MAX_CAUSAL_GRAPH_SIZE = 30000000 }; // nodes, and likewise edges

typedef struct {
    Digraph graph;
    VEC(Sign) signs;     // for each edge
    Ids variable_of;     // for each node
    ValueNumbers *nodes; // for each variable
} CausalGraph;

// Returns false where the causal graph would be past its limit.
bool causal_graph_build(CausalGraph *causal, const Model *model, Arena *arena);

// Returns, for each node, a number that it shares with just those that are in a loop with it, or 0 if it is in none.
uint32_t *cyclic_components(Arena *arena, const Digraph *graph);

#endif
