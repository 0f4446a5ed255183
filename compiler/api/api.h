// What the files behind hector.h share. Each public function is served as an ApiCall, which holds all that it has
// acquired. So that is released on any way out, the longjmp from an exhausted arena too.
#ifndef HECTOR_API_H
#define HECTOR_API_H

#include <assert.h>
#include <stdatomic.h>

#include "compiler/api/hector.h"
#include "compiler/query/simulate.h"
#include "compiler/study/comparison.h"
#include "compiler/study/observed_columns.h"
#include "runtime/platform/thread_locale.h"
#include "runtime/platform/threads.h"

// A model built for one set of options, in a workspace of its own. Its program and names never change once they are
// made; the rest is for whoever holds the lock.
typedef struct CompiledModel {
    _Atomic size_t references;
    _Atomic bool poisoned; // memory ran out while it was being changed
    _Atomic size_t uses;   // of the workspace, each of which may leave something in its arena
    Mutex lock;
    Workspace workspace;
    ArenaRegistry registry;

    // For the cache.
    Text key;             // the options, without the numbers that are set
    const double *values; // those numbers, if it serves no others
    size_t size;          // about how many bytes it holds

    const Package *package;
    BuildOptions options;
    Strings patterns;
    const Model *model;
    Outputs outputs;

    _Atomic(const Program *) program; // NULL until the first run
    Text names;                       // of `time` and the outputs, each with its NUL
    size_t width;                     // how many those are

    // What stepped runs have looked up, as PathTargets.
    Map paths_set;
    Map names_read;
} CompiledModel;

// A whole run keeps only what it reports. A stepped run keeps every value, and they can be changed.
typedef enum { FOR_WHOLE_RUNS, FOR_STEPPING } ModelPurpose;

enum { MAX_COMPILED_MODELS = 16 };

// HectorExtras, as a model keeps them.
typedef struct {
    GivenFiles given; // the tables, datasets and changes that are bytes
    GivenFiles fits;
    ImportInputs imports;
    const char *tolerance;
} ModelExtras;

struct HectorModel {
    Mutex lock; // for `files` and `compiled_models`
    Arena arena;
    const char *path;
    const char *define;
    const char *folder; // the working directory when it was loaded
    Strings defines;
    ModelExtras extras;
    struct CachedFile *files;
    CompiledModel *compiled_models[MAX_COMPILED_MODELS]; // the cache: the last used first, then NULLs
};

// A result, which hector_free finds in front of the part that the caller sees.
typedef struct {
    Arena arena;
    union {
        HectorDiagnostics diagnostics;
        HectorVariables variables;
        HectorTable table;
        HectorSimdec simdec;
        HectorLoops loops;
        HectorTables tables;
        HectorReport report;
        HectorCauses causes;
        HectorFile file;
    };
} ApiResult;

typedef struct {
    HectorModel *model;
    HectorOptions options;
    void *arguments; // the others, in a form that the handler knows

    OomHandler on_out_of_memory;
    Arena arena; // for the length of the call
    ArenaRegistry registry;
    Diagnostics diagnostics; // those that belong to no workspace
    double next_watch;       // when the caller's watch is due, in seconds
    bool interrupted;
    ProgramLocale callers_locale;
    _Atomic bool thread_exhausted; // memory ran out in one of the threads that build a model for each run

    // What it holds.
    CompiledModel *compiled;
    bool locked;
    Host host;
    Run *run;
    Studies studies;
    ApiResult *result;

    // The diagnostics for the caller. The items and their text are in the result's arena.
    struct {
        ApiResult *result;
        VEC(HectorDiagnostic) items;
        Text text;
    } messages;
} ApiCall;

typedef HectorStatus ApiHandler(ApiCall *call);

// api_call.c
// `options` may be NULL.
ApiCall api_call(HectorModel *model, const HectorOptions *options, void *arguments);
// Runs the handler, and releases what the call still holds. Afterwards `call->result` is the caller's; it is NULL
// unless the status is HECTOR_OK or HECTOR_FAILED.
HectorStatus api_serve(ApiCall *call, ApiHandler *handler, HectorDiagnostics **diagnostics);
// Calls `work` with the handler set to jump back here. Returns false if memory ran out.
bool catch_out_of_memory(OomHandler *handler, void (*work)(void *context), void *context);
// Returns memory that malloc gave, or ends the call if there was none.
void *api_require(ApiCall *call, void *memory);
// Gives the call its result.
ApiResult *api_new_result(ApiCall *call);
// A copy in the result of a text that may be NULL.
const char *result_text(ApiResult *result, const char *text);
// Between these two, the compiled model's workspace is the call's. Unlocking takes its diagnostics. A handler may
// return with the lock held.
void api_lock(ApiCall *call);
void api_unlock(ApiCall *call);
// Lets go of the compiled model, and of the diagnostics that have not been taken from it.
void api_drop_compiled_model(ApiCall *call);
// Asks the caller's watch, if that is due. Once true, it stays so.
bool api_interrupted(ApiCall *call);
// The same as the progress callback of a run or a study, whose context is the call.
bool api_continues(void *call, double done, double total);

// Reports a wrong argument, and gives the status for that.
#define REFUSE(call, ...) (diag_error(&(call)->diagnostics, (Span){0}, __VA_ARGS__), HECTOR_INVALID)

// The part of a result that the caller sees.
static inline void *result_public(ApiResult *result) {
    return result ? &result->table : NULL;
}

// model.c
// A Reader, whose context is a HectorModel, of its files as they were when they were first read.
const char *model_read_file(void *context, Arena *arena, const char *path, size_t *size);

// extras.c
// Copies extras, with all that they point to.
ModelExtras extras_copy(Arena *arena, const ModelExtras *extras);
// Adds to the extras of the call's model, which is being loaded. False after an error.
bool extras_add(ApiCall *call, const HectorExtras *extras);
// Gives the call's compiled model, which is just open, its model's extras. False after an error.
bool extras_apply(ApiCall *call);
// Once the compiled model has been checked: false, after an error, if it has made no use of some extra.
bool extras_are_used(ApiCall *call, const HectorExtras *extras);
// Reads a table that belongs to this call alone, so that the model does not keep it. NULL after an error.
const DataTable *api_read_table(ApiCall *call, const HectorFile *file);
// The same for observations. False after an error.
bool api_read_observations(ApiCall *call, const HectorObservations *observations, ObservedTable *table);

// studies.c
// Opens the call's host. The call then closes the studies that are started in the context.
ExecutionContext api_execution(ApiCall *call);
// The status of work on studies that is `done` or not. It ends the call if a thread has run out of memory.
HectorStatus api_study_status(ApiCall *call, bool done);
// False after an error.
bool api_design(ApiCall *call, HectorDesign kind, size_t runs, Design *design);

// The caller's own list, which must not be changed.
static inline Strings strings_of(HectorTexts texts) {
    return (Strings){.items = (const char **)texts.items, .count = texts.count, .capacity = texts.count};
}

// experiment.c
// A sample or a sweep under way.
typedef struct {
    ApiCall *call;
    HectorExperiment given;
    const HectorObservations *observations; // or NULL
    ObservedSeriesList observed;
    StudyComparison comparison;
    Design design;
    DesignAxes axes;
    Sweep sweep;
} ApiExperiment;

// Starts the studies of an experiment that has its first three fields and its view, in a compiled model that is not
// cached. `several` lets the options name more than one DEFINE.
HectorStatus experiment_start(ApiExperiment *experiment, bool several);
// Reports the runs that failed, and what became of them. Returns the call's status.
HectorStatus experiment_report_failures(const ApiExperiment *experiment, const char *outcome);

// report.c
// The report in a format, in the call's result.
const char *api_report_text(ApiCall *call, const Report *report, WriterFormat format);
// Gives the call a result with all of the report but its text for a terminal.
HectorReport *api_new_report(ApiCall *call, const Report *report);

// model_cache.c
// All of the call's options that a build depends on, but for the numbers that are set.
Text cache_key(const ApiCall *call, Arena *arena, ModelPurpose purpose);
// Returns a new reference to a compiled model that serves the call's options, or NULL.
CompiledModel *cache_find(ApiCall *call, ModelPurpose purpose);
// Adds a compiled model, and evicts those that were used longest ago.
void cache_add(HectorModel *model, CompiledModel *compiled);

// compiled_model.c
// The name of the call's DEFINE, or NULL.
const char *api_define(const ApiCall *call);
// The SPECs that the options replace, as BuildOptions has them. TOLERANCE is among a model's extras.
void options_list_specs(const HectorOptions *options, const char *specs[SPECS]);
// Gives the call a new compiled model, locked, with its package and options but no model. False after an error.
bool compiled_model_open(ApiCall *call);
// Builds the model of a compiled model that is open, then unlocks and caches it. False after an error.
bool compiled_model_build(ApiCall *call, ModelPurpose purpose);
// Gives the call a compiled model with a model and outputs, unlocked; from the cache, if it can. False after an error.
bool compiled_model_find(ApiCall *call, ModelPurpose purpose);
// Builds a model of the call's own. It stays out of the cache, so holding its lock keeps no other thread waiting. NULL
// after an error.
const Model *compiled_model_private(ApiCall *call);
// Says how to choose, if a build has just failed for want of a DEFINE.
void compiled_model_hint_define(const CompiledModel *compiled);
// Returns the call's run, started with the numbers that are set.
Run *compiled_model_start(ApiCall *call, const Host *host);
// Gives up a reference. It takes NULL.
void compiled_model_release(CompiledModel *compiled);

// table.c
typedef VEC(double) ResultCells;

// Makes room for more rows of the call's compiled model. False, after an error, if they would be too many.
bool cells_reserve(ApiCall *call, Arena *arena, ResultCells *cells, size_t rows);
// Adds the row that the run stands at, for which there must be room.
void cells_add_row(ResultCells *cells, const Run *run);
// Adds a name with its NUL.
void table_add_name(Text *names, const char *name);
// Gives a table of the result its columns, from such names.
void table_name_columns(ApiResult *result, HectorTable *table, const Text *names);
// Gives each row of the result's table the instant of its time, or of its day where the command would show only that.
void table_add_dates(ApiResult *result, const Calendar *calendar);
// Makes the call's result a table of its compiled model's rows.
void table_of_rows(ApiCall *call, const ResultCells *cells);

// whole_run.c
// As run_report_outcome. It takes the lock, and keeps it, only if there is something to report.
bool api_report_outcome(ApiCall *call, const Run *run);

#endif
