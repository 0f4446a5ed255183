// Lists the elements that a term could read for one instance, whatever its conditions say.
#ifndef HECTOR_ELEMENT_READS_H
#define HECTOR_ELEMENT_READS_H

#include "compiler/analysis/summary.h"
#include "runtime/engine/eval.h"

// Whether the term reads a variable at a row that the reader's row and its links alone decide.
static inline bool is_positional_read(const Term *term) {
    return term->kind == T_READ && term_is_positional(term->arguments[0]);
}

typedef struct {
    FunctionSummaries *summaries;
    Evaluator *evaluator; // is asked only to follow links

    void *context;
    // Whether reads of this variable are of interest. A set is not walked for the sake of any other.
    bool (*wants)(void *context, uint32_t variable);
    // `row` is NONE for a read that could be of any row: one inside a function, or at an index that varies.
    void (*visit)(void *context, uint32_t variable, uint32_t row);
} ElementReadVisitor;

void visit_element_reads(const ElementReadVisitor *visitor, const Term *term, const EvalContext *place);

#endif
