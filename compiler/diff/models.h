// The parts of a comparison that need the versions built: their data, how far a change reaches, and how the results and
// the CHECKs differ.
#ifndef HECTOR_DIFF_MODELS_H
#define HECTOR_DIFF_MODELS_H

#include "compiler/define/build.h"
#include "compiler/diff/renames.h"
#include "compiler/diff/report.h"
#include "runtime/engine/run.h"

// Differences below this share of the largest value that a variable has had are rounding, as from a sum in another
// order.
#define BEHAVIOUR_TOLERANCE 1e-9

// As diff_packages, and then the changes to what both versions read from tables. Reports nothing.
ModelChanges diff_with_data(const Package *old, const Package *new);

// Counts the instances that each change to a class reaches, in each DEFINE of the file that builds. Reports nothing.
void diff_count_reach(ModelChanges *changes, const Package *new);

typedef struct {
    BuildOptions build; // `define` is a name in the new version, or NULL for all that both have
    Strings patterns;
    const Host *host;
    bool with_charts; // the series of the variables that have moved most are kept
} BehaviourOptions;

// Runs both versions of each DEFINE that they share, following the renames among the comparison's changes. Faults go to
// the diagnostics.
void diff_behaviour(Comparison *comparison, const Package *old, const Package *new, const BehaviourOptions *options);

// Judges the CHECKs of each DEFINE, in each version that has it and builds. Only the faults of a DEFINE that is new go
// to the diagnostics, since diff_behaviour finds those of the others.
void diff_checks(Comparison *comparison, const Package *old, const Package *new, const BehaviourOptions *options);

// ---- defines.c, for those above

// A DEFINE, or a flat file, in the versions that have it.
typedef struct {
    const Node *old; // NULL for a flat file too
    const Node *new;
    bool in_old;
    bool in_new;
    bool imported;
} DefinePair;

typedef VEC(DefinePair) DefinePairs;

// Those of the files themselves come first.
DefinePairs pair_defines(const Package *old, const Package *new, const ModelChanges *changes);
// Whether it has the name that is wanted or, where that is NULL, is a file's own.
bool define_is_wanted(Names *names, DefinePair pair, const char *wanted);
// As model_build_valid. `define` is NULL for a flat file.
const Model *build_define(const Package *package, const Node *define, BuildOptions options);

#endif
