// Lowers a model to the IR, runs the passes, and hands the result to a back end. The model is only read, so it can be
// lowered any number of times, with any options, before or after anything else that reads it.
#ifndef HECTOR_LOWER_H
#define HECTOR_LOWER_H

#include "compiler/graph/ranges.h"
#include "compiler/model/model.h"

typedef VEC(OutputBlock) Outputs;

typedef struct {
    Arena *arena;       // where the program lives; by default, with the model
    const Clock *clock; // NULL for the model's, or one that differs from it only in where it saves and ends

    Outputs outputs;
    Ids watched;  // variables that are reported for all their rows, those of the born too: see query/agent_selection.h
    Ids observed; // variables that are kept at each saved step, but are no results and need not be finite
    Ids finite;   // variables that fail the run where they are not finite, though they are not kept

    bool ensemble;   // TILE runs side by side; see model_suits_ensemble
    bool final_only; // only the last step is saved
    bool every_step; // every step is saved, whatever the model's SAVE
    bool stepping;   // the caller observes only when it wants to, and there is no UNTIL
    bool store_all;  // every equation's values are kept, for diagnosis and explanation
    bool checks;     // the CHECKs are worked out. Otherwise they cost nothing and cannot fail the run, as in sd.txt.

    bool whole_columns;   // the caller may read a variable in rows that lack it, so no columns share memory
    bool reports_missing; // an output that is NAN does not fail the run
} LowerOptions;

// The model must have no errors.
const Program *model_lower(const Model *model, const LowerOptions *options);

// The name that stands for the IR as it is built, before any pass.
#define IR_BEFORE_PASSES "build"

// Writes the IR as it is after the pass of this name, or after the last for NULL.
void model_write_ir(const Model *model, const LowerOptions *options, const char *last_pass, Text *out);

// A model's equations as a run works them out. Small functions are inline, and what is read at another moment than the
// present is a snapshot: a variable past the model's own, of which `terms` has the original.
typedef struct {
    RewrittenTerms terms;
    const bool *of_start; // for each snapshot: it is of the run's start, and not of the step's
    ConstantPool library; // what the terms refer to
} ExpandedModel;

ExpandedModel model_expand(const Model *model, Arena *arena);

// Whether runs are better put side by side in lanes than each run in lanes of its own instances.
bool model_suits_ensemble(const Model *model);

#endif
