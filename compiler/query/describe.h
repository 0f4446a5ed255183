// What a report's heading says of a model. It never holds a path, which is the analyst's own affair.
#ifndef HECTOR_DESCRIBE_H
#define HECTOR_DESCRIBE_H

#include "compiler/define/build.h"
#include "runtime/chart/heading.h"

// The DEFINE's name; or for a flat file its own, without folder or extension.
const char *model_scenario_name(const Model *model);

// Adds the model, the scenario, the values that the options have changed, and the data that the run outlasts.
void describe_model(Arena *arena, Heading *heading, const Model *model, const BuildOptions *options);
// Adds the time that a run is to cover.
void describe_clock(Arena *arena, Heading *heading, const Model *model);

#endif
