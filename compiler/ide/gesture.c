// Finds what a gesture points at, has its edits planned, and sees that they may be made.
#include "compiler/ide/gesture_planner.h"
#include "compiler/import/import.h"

void planner_refuse(GesturePlanner *planner, const char *format, ...) {
    if (planner->plan.refusal) return;

    va_list arguments;
    va_start(arguments, format);
    planner->plan.refusal = arena_vprintf(planner->arena, format, arguments);
    va_end(arguments);
}

void planner_replace(GesturePlanner *planner, Span span, const char *text) {
    VEC_PUSH(planner->arena, &planner->plan.edits, (TextEdit){span, text});
}

const char *planner_new_name(GesturePlanner *planner) {
    const char *typed = planner->gesture->name;
    const char *name = typed_name_as_source(planner->arena, typed ? typed : "");
    if (!name) planner_refuse(planner, "it needs a name, which is one line of text");
    return name;
}

const char *planner_spell(const GesturePlanner *planner, const Name *name) {
    Text text = {.arena = planner->arena};
    name_write(&text, name->text);
    return text_string(&text);
}

const Variable *planner_member(const GesturePlanner *planner, const Node *declaration) {
    if (!declaration) return NULL;

    VEC_EACH (variable, &planner->model->variables) {
        bool is_member = variable_is_visible(*variable) || ((*variable)->declared == N_TABLE && !(*variable)->parent);
        if (is_member && (*variable)->node == declaration) return *variable;
    }
    return NULL;
}

const Instance *planner_instance(const GesturePlanner *planner, const Node *declaration) {
    VEC_EACH (instance, &planner->model->instances)
        if ((*instance)->node == declaration && (*instance)->class && !(*instance)->part) return *instance;
    return NULL;
}

const Node *planner_meaning(const GesturePlanner *planner, const Node *node) {
    // One byte in, so as not to find a name that ends there.
    const SymbolReference *reference = analysis_reference_at(planner->analysis, node->name_span.start + 1);
    if (!reference || reference->span.start != node->name_span.start) return NULL;
    return reference->declaration;
}

const Relation *planner_relation(GesturePlanner *planner, const Class *from, const Class *to) {
    const char *via = planner->gesture->via;
    const Relation *found = NULL;
    Strings names = {0};

    VEC_EACH (item, &planner->model->relations) {
        const Relation *relation = *item;
        if (!relation->name || !class_is(from, relation->from) || !class_is(to, relation->to)) continue;
        if (via && strcmp(via, relation->name->text) != 0) continue;

        found = relation;
        VEC_PUSH(planner->arena, &names, relation->name->text);
    }
    if (names.count <= 1) return found;

    planner_refuse(planner, "several relations lead from %s to %s", from->name->text, to->name->text);
    planner->plan.choices = names;
    return NULL;
}

static const Model *model_shown(const Analysis *analysis, const char *define) {
    VEC_EACH (model, &analysis->models) {
        const Node *own = (*model)->define;
        if (!define || (own && !strcmp(own->name->text, define))) return *model;
    }
    return NULL;
}

// NULL for the offset 0, and after a refusal.
static const Node *declaration_at(GesturePlanner *planner, uint32_t offset) {
    if (!offset) return NULL;

    const SymbolReference *reference = analysis_reference_from(planner->analysis, offset);
    if (reference && reference->declaration) return reference->declaration;
    planner_refuse(planner, "there is no declared name here");
    return NULL;
}

static bool both_are(const GesturePlanner *planner, NodeKind kind) {
    return planner->from && planner->to && planner->from->kind == kind && planner->to->kind == kind;
}

static void plan_link(GesturePlanner *planner) {
    if (both_are(planner, N_CLASS)) return plan_relation(planner);
    if (both_are(planner, N_INSTANCE)) return plan_instance_link(planner);
    plan_influence(planner);
}

static void plan_edits(GesturePlanner *planner) {
    switch (planner->gesture->kind) {
    case GESTURE_STOCK: return plan_member(planner, "STOCK", "0");
    case GESTURE_VARIABLE: return plan_member(planner, "PROC", "0");
    case GESTURE_CONSTANT: return plan_member(planner, "PROPERTY", "1");
    case GESTURE_FLOW: return plan_flow(planner);
    case GESTURE_CLASS: return plan_class(planner);
    case GESTURE_INSTANCE: return plan_instance(planner);
    case GESTURE_LINK: return plan_link(planner);
    case GESTURE_DELETE: return plan_deletion(planner);
    }
}

static void require_own_source(GesturePlanner *planner) {
    VEC_EACH (edit, &planner->plan.edits) {
        const Source *source = sources_find(&planner->workspace->sources, edit->span.start);
        if (!source || source->library)
            planner_refuse(planner, "this is declared in the standard library");
        else if (import_for(source->path))
            planner_refuse(planner, "this is declared in %s, which is another tool's file", source->path);
    }
}

// A link or a deletion is a step on the way, after which units may clash or an equation lack a name. Only what gets a
// new name must leave the model as right as it was.
static bool needs_trial(const GesturePlanner *planner) {
    if (planner->gesture->kind == GESTURE_LINK) return both_are(planner, N_CLASS);
    return planner->gesture->kind != GESTURE_DELETE;
}

GesturePlan gesture_plan(const Analysis *analysis, const Strings *others, const Gesture *gesture) {
    GesturePlanner planner = {.analysis = analysis,
                              .workspace = analysis->workspace,
                              .arena = &analysis->workspace->arena,
                              .model = model_shown(analysis, gesture->define),
                              .gesture = gesture};
    if (!planner.model || analysis->package->errors) planner_refuse(&planner, "mend the errors in the text first");
    planner.from = declaration_at(&planner, gesture->from);
    planner.to = declaration_at(&planner, gesture->to);

    GesturePlan *plan = &planner.plan;
    if (!plan->refusal) plan_edits(&planner);
    require_own_source(&planner);
    if (!plan->refusal && needs_trial(&planner)) plan->refusal = edits_try_out(analysis, others, &plan->edits, NULL);

    if (plan->refusal) plan->edits = (TextEdits){0};
    return *plan;
}
