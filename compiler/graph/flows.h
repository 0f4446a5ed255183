// What flows.c and the files beside it share while they connect rates to stocks.
#ifndef HECTOR_FLOWS_H
#define HECTOR_FLOWS_H

#include "compiler/graph/graph.h"

typedef VEC(const Term *) TermList;

// What has been collected for one stock, as terms that are read at the stock's instance.
typedef struct {
    TermList flows[2]; // by the end that the stock is
    bool limits;       // one of its rates is limited by its level

    // Of a NONNEGATIVE stock
    TermList demands; // what would drain it
    TermList gains;   // what adds to it
    Variable *share;  // the part of the demands that it can meet
} StockFlows;

// ---- flows.c

// Turns an amount that is read at the rate's instance into the total that the stock at this end sees.
const Term *flow_amount_at_end(Model *model, const Flow *flow, int end, const Term *amount);

// Returns the term with other instances in place of T_HERE and T_SELF.
const Term *term_with_instances(Arena *arena, const Term *term, const Term *here, const Term *self);

// The sum of the terms, which is 0 for none.
const Term *term_sum(Arena *arena, const TermList *terms);

// Gives an equation to some rows that have none, once the definitions are settled.
void variable_define_rows(Model *model, Variable *variable, const Term *term, Rows rows);

// Whether the rate is declared NONNEGATIVE, or has only numbers from 0 up for equations.
bool rate_cannot_be_negative(const Variable *rate);

// ---- nonnegative.c

// If the flow can drain a NONNEGATIVE stock, adds to that stock's demands and scales the rate by its share.
// `stocks` is indexed by variable.
void shrink_flow(Model *model, Flow *flow, StockFlows *stocks);

// The term's value at the start of the step, in all the stages of a method.
const Term *term_at_step_start(const Model *model, const Term *term);

// Defines the share of a NONNEGATIVE stock that has its `change`, and asserts that it starts from 0 up.
void define_share(Model *model, Variable *stock, const StockFlows *collected);

// ---- draining.c: both give a stock that has its `change` its `after`.

// `level` is the stock at the step's start, `taken` what its drains take of that in a step, and `gains` what flows in.
void drain_nonnegative(Model *model, Variable *stock, const Term *level, const Term *taken, const Term *gains);

// For a plain stock that limits one of its rates.
void drain_limited(Model *model, Variable *stock, const Term *inflows);

// Whether the rate's equation has `Stock / DT` in it, as in MIN(wanted, Stock / DT).
bool rate_is_limited_by(const Variable *rate, const Variable *stock);

// ---- sparse_sums.c

// Where the variable's one equation adds up many flows of which each reaches few rows, gives each kind of row its own.
void split_sparse_sum(Model *model, Variable *variable);

#endif
