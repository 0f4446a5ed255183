// Builds a model from a package: checks the metamodel, then makes the object graph of one DEFINE.
#ifndef HECTOR_BUILD_H
#define HECTOR_BUILD_H

#include "compiler/model/model.h"

// The values that a saved fit's input may have. The nth draws of all inputs belong together.
typedef struct {
    const char *path;
    const char *set; // that gives its best value: the very text that is among the options' sets
    const double *values;
    size_t count;
} FittedDraws;

// For a file with several DEFINEs, of which the options name none.
#define CHOOSE_DEFINE_HINT "choose one with -d NAME"

// What a command line can add to a DEFINE. Zero adds nothing.
typedef struct {
    const char *define;  // NULL where the file has one
    Strings sets;        // PATH=EXPR
    Strings fitted_in;   // the first so many sets are a saved fit's: the DEFINE of each, or "" if that is unknown
    Map origins;         // from the very text of a set or a vary that a file gave, to what messages call that file
    Strings compared;    // the DEFINEs whose results are to be shown side by side
    Strings passed_over; // the paths that only other such DEFINEs have
    SetSlot *set_slots;  // NULL, or one for each of the sets; one that covers several elements gets no slot
    Strings varies;      // PATH=DISTRIBUTION, or a bare PATH for an input whose values the caller supplies
    Strings columns;     // NAME=EXPR: a global that is added, in `model->columns`
    VEC(FittedDraws) fitted_draws;
    const char *specs[SPECS];
    uint64_t run; // keys the draws that sizes, links and activations depend on
    InputSource input_source;
    bool always_given;        // no run uses the own value of an input that is varied
    bool draws_fitted;        // a set that has fitted draws is an input too, as it is for sliders
    bool lenient;             // sets and varies may have no effect, as they may wherever there is an input source
    bool sliders;             // bare varies are a page's sliders, and one of a fitted value stands where that does
    bool changeable;          // properties, PROCs and rates can be given other values during a run
    KeptCallTest *keeps_call; // for a model that is to be written for another tool
    Arena *arena;             // NULL for the workspace's, or a scratch arena that the caller gives to workspace_release
} BuildOptions;

// What a PATH stands for. `variable` is NULL after an error.
typedef struct {
    const Variable *variable;
    Rows rows;
    double scale;  // from the unit in which it is set to the variable's
    bool by_class; // it is the default of a class, as `Worker.Skill` is
    bool idle;     // SETs or AFFECTs have replaced what it stands for in every row
} PathTarget;

typedef VEC(PathTarget) PathTargets;

// Returns NULL where there is nothing to build. Otherwise, the model may be written or run only if it has no `errors`.
const Model *model_build(const Package *package, const BuildOptions *options);
// The same, but NULL unless the model is free of errors. `package` may be NULL.
const Model *model_build_valid(const Package *package, const BuildOptions *options);
// Checks a MODEL that may have no DEFINE. The model has no instances.
const Model *model_check_alone(const Package *package, const Node *metamodel);
// Reports everything that is wrong in a package: builds each of the root file's DEFINEs, or the flat file, and checks
// each MODEL that none of them uses. `visit` may be NULL, and gets each model.
void package_check(const Package *package, void (*visit)(void *context, const Model *model), void *context);
// The same in the memory of one DEFINE, since each is freed after its visit.
void package_check_in_turn(const Package *package, void (*visit)(void *context, const Model *model), void *context);

// The name of the DEFINE after whose statements the model puts values that were fitted in `origin`; "" if it is flat.
const char *model_fitted_base(const Model *model, const char *origin);

// Resolves the PATH of a PATH=EXPR in a model that has been built with these options: one target, or for `x[*]` one for
// each element of an imported array. None after an error.
PathTargets model_find_path(const Model *model, const BuildOptions *options, const char *path);
// A name or a pattern as it is typed, folded, and without its quotes or the blanks in its index.
const Name *option_key(const Model *model, const char *text, size_t size);
// Takes the blanks after the bracket and the commas out of a name's index.
void option_squeeze(Text *name);
// Whether a text fits a pattern in which `*` is any text.
bool option_matches(const char *pattern, const char *text);
// The first such character outside quotes and brackets, or NULL.
const char *option_find(const char *option, char wanted);

// Where NAME=EXPR divides, or NULL.
static inline const char *option_divider(const char *option) {
    return option_find(option, '=');
}

#endif
