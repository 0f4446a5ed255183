// A run that goes step by step. Between calls its columns hold every value of its present step, whose row joins the
// saved ones only when the step is left, since a change may still alter it.
#ifndef HECTOR_STEPPING_H
#define HECTOR_STEPPING_H

#include "compiler/api/api.h"

struct HectorRun {
    CompiledModel *compiled;
    Run *run;
    Run *spare; // what the last change replaced, for the next to be tried on; or NULL
    Host host;
    uint32_t threads; // as they were asked for
    uint32_t until;   // a variable, or NONE
    bool final;       // no rows are saved
    bool ended;
    Arena arena; // for `saved`
    ResultCells saved;
};

// A call that holds the run's compiled model.
ApiCall stepped_call(const HectorRun *stepped, void *arguments);
// Works out the present step of the stepped run, or of a copy that is to replace it. False if that has failed.
bool stepped_observe(HectorRun *stepped, Run *run);
// Reports why the run has just failed, and returns HECTOR_FAILED. `stage_time` is as for run_explain_in_place.
HectorStatus stepped_report_failure(ApiCall *call, Run *run, double stage_time);

// The `stage_time` of a failure that is in no stage.
#define BETWEEN_STEPS NAN

static inline bool has_failed(const Run *run) {
    return run->lanes->status == LANE_FAILED;
}

#endif
