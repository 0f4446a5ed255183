// Takes a system of ordinary differential equations across one step, in as many substeps as its tolerance needs. The
// solver knows the system only as a function from time and state to derivatives.
//
// Several runs of one system may go side by side, in lanes. Each has its own substeps, and no lane's result depends on
// another's. Component i of a lane is at [i * lanes + lane].
#ifndef HECTOR_ADAPTIVE_H
#define HECTOR_ADAPTIVE_H

#include <stddef.h>

#include "runtime/solver/tableau.h"

// A lane stalls when a window of tries goes at a pace that would need more than MAX_SUBSTEPS for the step. A large
// system's tries are slow, so it has the shorter window.
enum { MAX_SUBSTEPS = 100000, STALL_WINDOW = 2000, SHORT_STALL_WINDOW = 200, LARGE_SYSTEM = 5000 };

#define DEFAULT_TOLERANCE 1e-6
// Below this, the estimate of the error is itself rounding.
#define LEAST_TOLERANCE 1e-14

// Works out the derivatives of each lane at its time and state. Sets `undefined` for a lane that has none there.
typedef void DerivativeFunction(void *context, const double *times, const double *state, double *derivatives,
                                bool *undefined);

typedef enum {
    OUTCOME_CROSSING,   // not yet at the step's end
    OUTCOME_DONE,       // at the end, or left out
    OUTCOME_STALLED,    // `culprit` needs endless substeps
    OUTCOME_NOT_FINITE, // `culprit` or its derivative is `value`, however short the substep
    OUTCOME_UNDEFINED,  // the system has no derivatives, however short the substep
} SubstepOutcome;

// One lane's progress. Lengths and places are fractions of the step.
typedef struct {
    // Kept from step to step
    double proposal; // the next substep's length
    double peak;     // the largest magnitude that any component has had

    SubstepOutcome outcome;
    size_t culprit; // the component that decided the last try
    double value;
    double time; // of the last derivatives that counted

    double reached;
    double window_start; // what was reached when the tries were last counted from 0
    uint32_t tries;
    bool retrying;   // the last try was rejected
    double obstacle; // the place at which a try last met trouble, or 0
    bool probing;    // the lane has stalled, and tries once more to meet that trouble

    // Of the try under way
    SubstepOutcome trouble; // OUTCOME_CROSSING while there is none
    double stage_place;     // of its latest stage
    double excess;          // the largest error, as a multiple of what is allowed
} SolverLane;

typedef struct {
    Method method;
    double tolerance;
    uint32_t lane_count; // the caller may lower it for a step, before it fills in the arrays
    DerivativeFunction *derivatives;
    void *context;

    // The caller fills in these three, and slopes[0], before each step.
    size_t size;       // components in each lane
    double *state;     // at the step's start; afterwards, at its end
    bool *nonnegative; // for each component: it is never taken below 0

    SolverLane *lanes;
    double *slopes[MAX_TABLEAU_STAGES]; // each stage's derivatives
    double *trial;                      // the state of a stage
    double *errors;
    double *floors;          // a value at or below its floor becomes 0
    double *lengths, *times; // for each lane; the length is 0 where the lane is not trying a substep
    bool *undefined;
    size_t capacity;
} Solver;

// Returns NULL when memory runs out. The solver is ready for a run's first step, once it has a size.
Solver *solver_new(Method method, double tolerance, uint32_t lanes, DerivativeFunction *derivatives, void *context);
void solver_free(Solver *solver);
// Sets the number of components. The arrays' contents may be lost. False when memory runs out.
bool solver_resize(Solver *solver, size_t size);
// Forgets what earlier steps have taught.
void solver_restart(Solver *solver);

// The times of a step. Its length is given too, since `end - start` is rounded.
typedef struct {
    double start, end, length;
} StepSpan;

// Takes each lane whose outcome is OUTCOME_CROSSING across the step, and gives it another outcome. Returns the number
// of tries of the lane that needed most.
uint64_t solver_cross(Solver *solver, StepSpan span);

#endif
