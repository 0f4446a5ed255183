// Serves a call: catches a lack of memory, gathers diagnostics, and releases whatever the call still holds.
#include <stdlib.h>
#include <string.h>

#include "compiler/api/api.h"
#include "runtime/host/pool.h"
#include "runtime/platform/escape.h"
#include "runtime/platform/host.h"
#include "runtime/platform/stack.h"

#define WATCH_SECONDS 0.02

const char *hector_version(void) {
    return HECTOR_VERSION;
}

void *api_require(ApiCall *call, void *memory) {
    if (!memory) arena_exhausted(&call->arena);
    return memory;
}

static ApiResult *result_new(ApiCall *call) {
    ApiResult *result = api_require(call, calloc(1, sizeof *result));
    result->arena.on_out_of_memory = &call->on_out_of_memory;
    return result;
}

static void result_free(ApiResult *result) {
    if (!result) return;
    arena_free(&result->arena);
    free(result);
}

void hector_free(const void *result) {
    if (!result) return;

    // Every kind of result lies where the table does.
    result_free((ApiResult *)((char *)result - offsetof(ApiResult, table)));
}

ApiResult *api_new_result(ApiCall *call) {
    assert(!call->result);
    call->result = result_new(call);
    return call->result;
}

const char *result_text(ApiResult *result, const char *text) {
    return text ? arena_string(&result->arena, text, strlen(text)) : NULL;
}

// A copy in the result. `sources` is NULL for a diagnostic that belongs to no workspace.
static HectorDiagnostic public_diagnostic(ApiResult *result, const Diagnostic *diagnostic, const Sources *sources) {
    Position at = {0};
    if (sources) at = sources_position(sources, diagnostic->span.start);

    return (HectorDiagnostic){
        .error = diagnostic->severity == SEVERITY_ERROR,
        .file = at.source ? result_text(result, at.source->path) : NULL,
        .line = at.line,
        .column = at.column,
        .message = result_text(result, diagnostic->message),
        .hint = result_text(result, diagnostic->hint),
    };
}

// Moves the diagnostics to those that the caller will get.
static void take_diagnostics(ApiCall *call, Diagnostics *diagnostics, const Sources *sources) {
    if (!diagnostics->list.count) return;
    if (!call->messages.result) call->messages.result = result_new(call);
    ApiResult *result = call->messages.result;

    VEC_EACH (diagnostic, &diagnostics->list)
        VEC_PUSH(&result->arena, &call->messages.items, public_diagnostic(result, *diagnostic, sources));
    call->messages.text.arena = &result->arena;
    diag_render(diagnostics, sources, false, &call->messages.text);

    result->diagnostics = (HectorDiagnostics){
        .count = call->messages.items.count,
        .items = call->messages.items.items,
        .text = text_string(&call->messages.text),
    };
    diag_clear(diagnostics);
}

void api_lock(ApiCall *call) {
    assert(!call->locked);
    CompiledModel *compiled = call->compiled;
    mutex_lock(&compiled->lock);
    call->locked = true;
    compiled->uses++;

    // The workspace must jump back to the thread that now uses it.
    compiled->workspace.escape = call->on_out_of_memory;
    if (compiled->poisoned) arena_exhausted(&call->arena);
}

static void release_lock(ApiCall *call) {
    if (call->locked) mutex_unlock(&call->compiled->lock);
    call->locked = false;
}

void api_unlock(ApiCall *call) {
    assert(call->locked);
    Workspace *workspace = &call->compiled->workspace;
    take_diagnostics(call, &workspace->diagnostics, &workspace->sources);
    release_lock(call);
}

void api_drop_compiled_model(ApiCall *call) {
    release_lock(call);
    compiled_model_release(call->compiled);
    call->compiled = NULL;
}

static void ask_watch(void *context) {
    ApiCall *call = context;
    locale_leave_c(call->callers_locale);
    call->interrupted = call->options.watch.interrupted(call->options.watch.context);
    call->callers_locale = locale_enter_c();
}

bool api_interrupted(ApiCall *call) {
    const HectorWatch *watch = &call->options.watch;
    if (call->interrupted) return true;
    if (!watch->interrupted) return false;

    double now = elapsed_seconds();
    if (now < call->next_watch) return false;

    // The first time only starts the clock, so that a short call never pays for the watch.
    if (call->next_watch > 0) call_on_own_stack(ask_watch, call);
    call->next_watch = now + WATCH_SECONDS;
    return call->interrupted;
}

bool api_continues(void *call, double done, double total) {
    (void)done;
    (void)total;
    return !api_interrupted(call);
}

static void jump(void *landing) {
    escape_to(landing);
}

typedef struct {
    EscapePoint landing;
    void (*work)(void *context);
    void *context;
    bool finished;
} CaughtWork;

static void do_caught_work(void *context) {
    CaughtWork *caught = context;
    caught->finished = escape_catch(&caught->landing, caught->work, caught->context);
}

bool catch_out_of_memory(OomHandler *handler, void (*work)(void *context), void *context) {
    CaughtWork caught = {.work = work, .context = context};
    *handler = (OomHandler){jump, &caught.landing};
    call_on_deep_stack(do_caught_work, &caught);
    return caught.finished;
}

ApiCall api_call(HectorModel *model, const HectorOptions *options, void *arguments) {
    ApiCall call = {.model = model, .arguments = arguments};
    if (options) call.options = *options;
    return call;
}

typedef struct {
    ApiCall *call;
    ApiHandler *handler;
    HectorStatus status;
} HandlerRun;

// All of a call that may run out of memory.
static void run_handler(void *context) {
    HandlerRun *run = context;
    ApiCall *call = run->call;
    run->status = run->handler(call);

    if (call->locked) api_unlock(call);
    take_diagnostics(call, &call->diagnostics, NULL);
}

static void release_resources(ApiCall *call) {
    VEC_EACH (study, &call->studies) study_close(*study);
    run_free(call->run);
    host_close(&call->host);
    api_drop_compiled_model(call);
    arena_registry_free(&call->registry);
}

HectorStatus api_serve(ApiCall *call, ApiHandler *handler, HectorDiagnostics **diagnostics) {
    call->arena = (Arena){.on_out_of_memory = &call->on_out_of_memory, .registry = &call->registry};
    call->diagnostics.arena = &call->arena;

    HandlerRun run = {.call = call, .handler = handler};
    call->callers_locale = locale_enter_c();
    bool finished = catch_out_of_memory(&call->on_out_of_memory, run_handler, &run);
    locale_leave_c(call->callers_locale);

    HectorStatus status = run.status;
    if (!finished) status = call->interrupted ? HECTOR_INTERRUPTED : HECTOR_NO_MEMORY;

    // Only a jump leaves the lock held, and the workspace may then be half changed.
    if (call->locked) call->compiled->poisoned = true;
    release_resources(call);

    if (status != HECTOR_OK && status != HECTOR_FAILED) {
        result_free(call->result);
        call->result = NULL;
    }
    if (!diagnostics || !finished) {
        result_free(call->messages.result);
        call->messages.result = NULL;
    }
    if (diagnostics) *diagnostics = result_public(call->messages.result);
    return status;
}
