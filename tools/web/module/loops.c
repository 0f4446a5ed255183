// The view of the feedback loops that drive the current run, as `hector loops` finds them, and their marks on a
// diagram.
#include "compiler/loops/present.h"
#include "compiler/loops/wording.h"
#include "runtime/base/json.h"
#include "tools/web/module/module.h"

enum { MARKED_LOOPS = 40 };

// Runs a case that has been built, and scores its loops.
static LoopOutcome score_loops(PageRequest *request, const CaseRun *case_run, const LoopOptions *options,
                               LoopAnalysis *analysis) {
    if (!case_run->model) return LOOPS_RUN_FAILED;

    RunContext run_context = {.host = &(Host){0}, .report = show_progress};
    return model_score_loops(case_run->model, options, &run_context, request->arena, analysis);
}

static void add_loop(PageRequest *request, const ScoredLoop *loop, size_t index) {
    Arena *arena = request->arena;
    Text ring = {.arena = arena};
    loops_draw_ring(&ring, loop, index);

    Text *out = &request->reply;
    json_open_object(out, NULL);
    json_write_string(out, "title", arena_printf(arena, "%s: %s", loop->id, say_loop(arena, loop)));
    json_write_string(out, "svg", text_string(&ring));
    json_write_string(out, "description", say_whole_chain(arena, loop));
    json_close_object(out);
}

static void add_subsystem(PageRequest *request, const LoopAnalysis *analysis, const Subsystem *subsystem) {
    Arena *arena = request->arena;
    Chart *chart = reply_new_chart(request);
    loops_draw_subsystem(chart, analysis, subsystem, arena);
    reply_figure(request, say_subsystem(arena, subsystem), chart);

    Text *out = &request->reply;
    json_open_array(out, "periods");
    VEC_EACH (period, &subsystem->periods) {
        const char *cells[] = {say_period(arena, analysis, period), say_leaders(arena, period)};
        json_write_strings(out, NULL, cells, COUNT_OF(cells));
    }
    json_close_array(out);

    json_open_array(out, "loops");
    for (size_t i = 0; i < subsystem->loops.count; i++) add_loop(request, subsystem->loops.items[i], i);
    json_close_array(out);
    json_close_object(out);
}

// An analysis that was not made has no model.
static void add_analysis(PageRequest *request, const LoopAnalysis *analysis) {
    Text *out = &request->reply;
    json_write_string(out, "finding", analysis->model ? say_finding(request->arena, analysis) : NULL);
    json_write_string(out, "untold", say_untold(request->arena, analysis));
    json_write_string(out, "key", analysis->subsystems.count ? LOOPS_SCORE_KEY " " LOOPS_RING_KEY : NULL);

    json_open_array(out, "subsystems");
    VEC_EACH (subsystem, &analysis->subsystems) add_subsystem(request, analysis, subsystem);
    json_close_array(out);
}

void answer_loops(PageRequest *request) {
    CaseRun case_run;
    case_run_build(&case_run, request, request->cases.items);

    LoopOptions options = {.of = *request->output ? request->output : NULL, .interactive = true};
    LoopAnalysis analysis;
    LoopOutcome outcome = score_loops(request, &case_run, &options, &analysis);

    if (outcome != LOOPS_SCORED) analysis = (LoopAnalysis){0};
    add_analysis(request, &analysis);

    PageFailure *failure = case_run_errors(&case_run);
    if (failure) failure->is_notice = outcome == LOOPS_UNSCORED;
    case_run_finish(&case_run, request, failure);
}

static void add_mark(Text *out, const ScoredLoop *loop) {
    // One within a call, such as a SMOOTH, has no arrow to mark.
    if (loop->stops.count < 2) return;

    json_open_object(out, NULL);
    json_write_string(out, "id", loop->id);
    json_write_string(out, "polarity", loop_polarity_name(loop->polarity));
    json_write_number(out, "share", loop->mean);

    // A hidden variable is drawn as the member that it serves.
    json_open_array(out, "variables");
    VEC_EACH (stop, &loop->stops) {
        const Variable *variable = stop->variable;
        while (variable && variable->parent) variable = variable->parent;
        if (variable) json_write_number(out, NULL, variable->id);
    }
    json_close_array(out);
    json_close_object(out);
}

void answer_loop_marks(PageRequest *request) {
    CaseRun case_run;
    case_run_build(&case_run, request, request->cases.items);

    LoopOptions options = {.most = MARKED_LOOPS, .interactive = true};
    LoopAnalysis analysis;
    LoopOutcome outcome = score_loops(request, &case_run, &options, &analysis);

    json_open_array(&request->reply, "loops");
    if (outcome == LOOPS_SCORED)
        VEC_EACH (loop, &analysis.loops) add_mark(&request->reply, *loop);
    json_close_array(&request->reply);
    case_run_finish(&case_run, request, case_run_errors(&case_run));
}
