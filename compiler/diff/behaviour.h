// Two runs that are compared side by side. Private to the diff.
#ifndef HECTOR_DIFF_BEHAVIOUR_H
#define HECTOR_DIFF_BEHAVIOUR_H

#include "compiler/diff/models.h"
#include "compiler/lower/lower.h"

// One version's model and its run.
typedef struct {
    const Package *package;
    const Node *define; // NULL for a flat file
    const Model *model;
    Outputs outputs;
    Run *run;
    double *row; // the last that was saved
    double time; // and its time
    size_t width;
    size_t rows; // so far
    bool running;
} VersionRun;

// A variable of the old version, and what is known of it so far.
typedef struct {
    Divergence divergence;
    const Variable *variable; // in the new version
    uint32_t row;
    size_t old_column;
    size_t new_column;
    double scale; // the largest magnitude that it has had in the old run
    bool paired;
    bool differs;
} ComparedVariable;

typedef struct {
    Workspace *workspace;
    Arena scratch; // for all but the behaviour
    const ModelChanges *changes;
    const Map *renames; // an old declaration to its new Name
    VersionRun old;
    VersionRun new;
    ComparedVariable *variables; // one for each column of the old run
    Map by_name;                 // the same, by the keys of their new names
    Text name;                   // room for one of those
    BehaviourDiff behaviour;
} RunPair;

// behaviour.c
// Runs to the next saved row, and reads it.
void version_advance(VersionRun *version);
// How far apart they are. A value that is missing on one side alone is as far off as can be.
double compared_gap(ComparedValues values);

// behaviour_charts.c
// Once the runs have been compared, makes them again for the series of the values that have moved most.
void behaviour_record_charts(RunPair *pair);

#endif
