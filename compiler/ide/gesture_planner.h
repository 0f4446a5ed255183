// What the planning of all gestures shares.
#ifndef HECTOR_GESTURE_PLANNER_H
#define HECTOR_GESTURE_PLANNER_H

#include "compiler/ide/gesture.h"

typedef struct {
    const Analysis *analysis;
    Workspace *workspace;
    Arena *arena;
    const Model *model; // a sketch
    const Gesture *gesture;
    const Node *from, *to; // the declarations, or NULL
    GesturePlan plan;
} GesturePlanner;

// gesture.c
// The first refusal stands.
void planner_refuse(GesturePlanner *planner, const char *format, ...) __attribute__((format(printf, 2, 3)));
void planner_replace(GesturePlanner *planner, Span span, const char *text);
// The name of what is added, as source. NULL after a refusal.
const char *planner_new_name(GesturePlanner *planner);
// A name that exists, as source.
const char *planner_spell(const GesturePlanner *planner, const Name *name);

// What a declaration, which may be NULL, declares in the model; or NULL.
const Variable *planner_member(const GesturePlanner *planner, const Node *declaration);
const Instance *planner_instance(const GesturePlanner *planner, const Node *declaration);
// The declaration of what an N_NAME or an N_DOT names, or of what a declaration declares first; or NULL.
const Node *planner_meaning(const GesturePlanner *planner, const Node *node);
// The relation or role that leads from one class to the other. NULL if there is none, or after asking for a choice.
const Relation *planner_relation(GesturePlanner *planner, const Class *from, const Class *to);

// Whether a rate's end, which may be NULL, is no stock.
static inline bool end_is_outside(const Node *end) {
    if (!end) return true;
    if (end->kind != N_NAME) return false;
    return name_is(end->name, "SOURCE") || name_is(end->name, "SINK") || name_is(end->name, "SINKER");
}

// Whether the item of a DEFINE may belong to an instance above it.
static inline bool item_follows_instance(const Node *item) {
    return item->kind == N_SET || item->kind == N_LINK || item->kind == N_ACTIVATE || item->kind == N_IGNORE;
}

// gesture_additions.c
void plan_member(GesturePlanner *planner, const char *keyword, const char *usual_value);
void plan_flow(GesturePlanner *planner);
void plan_class(GesturePlanner *planner);
void plan_instance(GesturePlanner *planner);
void plan_relation(GesturePlanner *planner);

// gesture_links.c
void plan_influence(GesturePlanner *planner);
void plan_instance_link(GesturePlanner *planner);

// gesture_deletion.c
void plan_deletion(GesturePlanner *planner);

#endif
