// Makes a scene: the author's views, and then views of our own for the boxes that those lack. What such a view reads
// from another is a shadow in it.
#include <string.h>

#include "compiler/scene/parts.h"

enum { SHADOWS_IN_A_VIEW = 60 };

typedef struct {
    Scene *scene;
    Ids *arrows;         // for each box, those that touch it
    uint32_t *symbol_of; // for each box, its symbol in the view that is being made, or NONE
    Map kept;            // a view's name to its KeptPlaces
} SceneBuilder;

// Returns the text, with a number after it if it has been given out before.
static const char *unique(Arena *arena, Map *counts, const char *text) {
    size_t **count = (size_t **)map_slot(arena, counts, text, strlen(text));
    if (!*count) *count = NEW(arena, size_t);

    ++**count;
    if (**count == 1) return text;
    return unique(arena, counts, arena_printf(arena, "%s (%zu)", text, **count));
}

static void name_boxes(Scene *scene) {
    Arena *arena = scene->drawing.arena;
    Map counts = {0};
    VEC_EACH (box, &scene->drawing.boxes) {
        const char *id = box->variable ? box->name->text : box->text;
        if (box_is_marker(box)) id = "(marker)";
        if (box->group) id = arena_printf(arena, "%s.%s", box->group->text, id);
        VEC_PUSH(arena, &scene->ids, unique(arena, &counts, id));
    }
}

static SceneBuilder open_builder(Scene *scene, const SceneOptions *options) {
    const Drawing *drawing = &scene->drawing;
    Arena *arena = drawing->arena;
    SceneBuilder builder = {
        .scene = scene,
        .arrows = NEW_ARRAY(arena, Ids, drawing->boxes.count),
        .symbol_of = NEW_ARRAY(arena, uint32_t, drawing->boxes.count),
    };
    for (size_t box = 0; box < drawing->boxes.count; box++) builder.symbol_of[box] = NONE;

    for (uint32_t i = 0; i < drawing->arrows.count; i++) {
        const Arrow *arrow = &drawing->arrows.items[i];
        VEC_PUSH(arena, &builder.arrows[arrow->to], i);
        if (arrow->from != arrow->to) VEC_PUSH(arena, &builder.arrows[arrow->from], i);
    }

    VEC_EACH (place, &options->kept) {
        KeptPlaces **places = (KeptPlaces **)map_slot(arena, &builder.kept, place->view, strlen(place->view));
        if (!*places) *places = NEW(arena, KeptPlaces);
        VEC_PUSH(arena, *places, *place);
    }
    return builder;
}

// A view goes by its stock with the most arrows, or else by any such box.
static const char *name_of_set(const SceneBuilder *builder, const Ids *boxes) {
    const Drawing *drawing = &builder->scene->drawing;
    uint32_t best = NONE;
    size_t best_merit = 0;

    VEC_EACH (index, boxes) {
        const Box *box = &drawing->boxes.items[*index];
        size_t merit = 1 + builder->arrows[*index].count + (box->kind == BOX_STOCK ? drawing->arrows.count : 0);
        if (box_is_marker(box) || merit <= best_merit) continue;

        best = *index;
        best_merit = merit;
    }

    assert(best != NONE);
    return arena_printf(drawing->arena, "Around %s", builder->scene->ids.items[best]);
}

static void add_symbol(const SceneBuilder *builder, SceneView *view, uint32_t box, SceneSymbolKind kind) {
    const Drawing *drawing = &builder->scene->drawing;
    builder->symbol_of[box] = (uint32_t)view->symbols.count;
    VEC_PUSH(drawing->arena, &view->symbols, symbol_of_box(drawing, box, kind));
}

// Adds the arrows that end at one of the view's `own` boxes, and the pipe by which a flow leaves the view.
static void add_connectors(const SceneBuilder *builder, SceneView *view, uint32_t box, size_t own) {
    const Drawing *drawing = &builder->scene->drawing;

    VEC_EACH (index, &builder->arrows[box]) {
        Arrow arrow = drawing->arrows.items[*index];
        bool leaves = arrow.kind == ARROW_INFLOW && builder->symbol_of[arrow.to] >= own;
        if (arrow.to != box && !leaves) continue;

        uint32_t other = arrow.to == box ? arrow.from : arrow.to;
        if (builder->symbol_of[other] == NONE) {
            if (view->symbols.count == own + SHADOWS_IN_A_VIEW) continue;
            add_symbol(builder, view, other, SHOWS_SHADOW);
        }

        arrow.from = builder->symbol_of[arrow.from];
        arrow.to = builder->symbol_of[arrow.to];
        VEC_PUSH(drawing->arena, &view->connectors, (SceneConnector){.arrow = arrow});
    }
}

// An end such as `Pipes[District, "80+"]` is longer than its pipe, so its elements go under the flow's name.
static void move_ends_to_flows(Arena *arena, SceneView *view, ArrowKind kind) {
    VEC_EACH (connector, &view->connectors) {
        Arrow *pipe = &connector->arrow;
        if (pipe->kind != kind || !pipe->text || !strchr(pipe->text, '[')) continue;

        // The pipe shows which stock it is, but not the relation that leads there.
        size_t name = strcspn(pipe->text, ".[");
        const char *end = pipe->text[name] == '[' ? pipe->text + name : pipe->text;

        bool is_inflow = kind == ARROW_INFLOW;
        SceneSymbol *flow = &view->symbols.items[is_inflow ? pipe->from : pipe->to];
        symbol_add_line(arena, flow, arena_printf(arena, "%s %s", is_inflow ? "to" : "from", end));
        pipe->text = NULL;
    }
}

static void lay_out(const SceneBuilder *builder, SceneView *view) {
    const Drawing *drawing = &builder->scene->drawing;
    Chains chains = chains_find(drawing, view);
    VEC_EACH (connector, &view->connectors) {
        const Arrow *arrow = &connector->arrow;
        connector->slanting = arrow_is_pipe(arrow) && chains.of[arrow->from] != chains.of[arrow->to];
    }

    bool *stays = NEW_ARRAY(drawing->arena, bool, view->symbols.count);
    const KeptPlaces *kept = map_get(&builder->kept, view->name, strlen(view->name));
    if (!kept || !place_as_before(builder->scene, view, &chains, kept, stays)) place_by_stress(drawing, view, &chains);
    remove_overlaps(drawing, view, &chains, stays);
}

static void add_view(const SceneBuilder *builder, const char *name, const Ids *boxes) {
    SceneView view = {.name = name};
    VEC_EACH (box, boxes) add_symbol(builder, &view, *box, SHOWS_BOX);
    VEC_EACH (box, boxes) add_connectors(builder, &view, *box, boxes->count);
    VEC_EACH (symbol, &view.symbols) builder->symbol_of[symbol->box] = NONE;

    move_ends_to_flows(builder->scene->drawing.arena, &view, ARROW_OUTFLOW);
    move_ends_to_flows(builder->scene->drawing.arena, &view, ARROW_INFLOW);
    lay_out(builder, &view);
    VEC_PUSH(builder->scene->drawing.arena, &builder->scene->views, view);
}

Scene scene_make(const Model *model, Arena *arena, const SceneOptions *options) {
    Scene scene = {.drawing = drawing_make(model, arena, options->kind)};
    name_boxes(&scene);

    bool *shown = NEW_ARRAY(arena, bool, scene.drawing.boxes.count);
    if (options->kind == DIAGRAM_STOCK)
        VEC_EACH (layout, &options->layouts) scene_add_authored_views(&scene, *layout, shown);

    SceneBuilder builder = open_builder(&scene, options);
    BoxSets sets = partition_boxes(&scene.drawing, shown);
    const char *sole_name = scene.views.count ? "Other variables" : "Whole model";
    VEC_EACH (set, &sets) add_view(&builder, sets.count == 1 ? sole_name : name_of_set(&builder, set), set);

    Map counts = {0};
    VEC_EACH (view, &scene.views) view->name = unique(arena, &counts, *view->name ? view->name : "View");
    return scene;
}
