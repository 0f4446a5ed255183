// The diagrams.
#include "runtime/base/json.h"
#include "tools/web/module/module.h"

// Up to this many values times steps, loops are scored in a moment, so the page need not wait to be asked.
static const double QUICKLY_SCORED = 2e6;

// A run that has an UNTIL mostly ends long before its STOP.
enum { LIKELY_STEPS_UNTIL = 1000 };

static void add_scene(PageRequest *request, const Model *model) {
    Text *out = &request->reply;
    scene_request_answer(&request->scene, request->arena, model, out);

    json_open_array(out, "kinds");
    for (DiagramKind kind = 0; kind < DIAGRAM_KINDS; kind++)
        if (kind == request->scene.options.kind || diagram_exists(model, kind))
            json_write_string(out, NULL, diagram_kind_name(kind));
    json_close_array(out);
}

static bool has_quick_loops(const Model *model) {
    double steps = (double)model->clock.steps;
    if (model->until) steps = fmin(steps, LIKELY_STEPS_UNTIL);
    return !model->agents && model_count_values(model) * steps <= QUICKLY_SCORED;
}

void answer_diagram(PageRequest *request) {
    CaseRun case_run;
    case_run_build(&case_run, request, request->cases.items);

    const Model *model = case_run.model;
    json_write_bool(&request->reply, "hasQuickLoops", model && has_quick_loops(model));

    if (!model) model = undefined_metamodel(case_run.package);
    if (model) add_scene(request, model);
    case_run_finish(&case_run, request, case_run_errors(&case_run));
}
