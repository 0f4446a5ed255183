// Removes overlaps greedily: each body in turn takes the nearest place where it touches none before it. That is done
// for the chains within each group, and then for the groups' frames and the chains that have no group.
#include <math.h>
#include <stdlib.h>

#include "compiler/scene/parts.h"

enum { GAP = 18, FRAME_PADDING = 16, FRAME_HEADING = 20, SEARCH_STEP = 8, DIRECTIONS = 24 };

// Each ring of the search is this much wider than the last, as well as a step.
static const double SEARCH_GROWTH = 1.06;

// What moves as one.
typedef struct {
    Ids symbols;
    VEC(Rectangle) outline; // those symbols and their pipes, or their frame
    Rectangle *frame;       // or NULL
    bool stays;
    double area;
} RigidBody;

typedef VEC(RigidBody) RigidBodies;

static bool overlap(const Rectangle *one, LayoutPoint shift, const Rectangle *other) {
    return fabs(one->x + shift.x - other->x) < (one->width + other->width) / 2 + GAP &&
           fabs(one->y + shift.y - other->y) < (one->height + other->height) / 2 + GAP;
}

// Whether a body, once shifted, is clear of those before it.
static bool has_room(const RigidBodies *bodies, const RigidBody *body, LayoutPoint shift) {
    for (const RigidBody *other = bodies->items; other < body; other++)
        VEC_EACH (own, &body->outline)
            VEC_EACH (theirs, &other->outline)
                if (overlap(own, shift, theirs)) return false;
    return true;
}

static LayoutPoint nearest_room(const RigidBodies *bodies, const RigidBody *body) {
    LayoutPoint shift = {0};
    double radius = 0;
    for (int tried = 0; !has_room(bodies, body, shift); tried++) {
        if (tried % DIRECTIONS == 0) radius = radius * SEARCH_GROWTH + SEARCH_STEP;

        double angle = 2 * M_PI * tried / DIRECTIONS;
        shift = (LayoutPoint){round(radius * sin(angle)), round(radius * cos(angle))};
    }
    return shift;
}

static void shift_by(Rectangle *place, LayoutPoint shift) {
    place->x += shift.x;
    place->y += shift.y;
}

static int firmest_first(const void *left, const void *right) {
    const RigidBody *a = left;
    const RigidBody *b = right;
    if (a->stays != b->stays) return a->stays ? -1 : 1;
    if (a->area != b->area) return a->area > b->area ? -1 : 1;
    return (a->symbols.items[0] > b->symbols.items[0]) - (a->symbols.items[0] < b->symbols.items[0]);
}

static void separate(SceneView *view, RigidBodies *bodies) {
    VEC_EACH (body, bodies)
        VEC_EACH (place, &body->outline) body->area += place->width * place->height;
    if (bodies->count) qsort(bodies->items, bodies->count, sizeof(RigidBody), firmest_first);

    VEC_EACH (body, bodies) {
        LayoutPoint shift = nearest_room(bodies, body);
        VEC_EACH (symbol, &body->symbols) shift_by(&view->symbols.items[*symbol].place, shift);
        VEC_EACH (place, &body->outline) shift_by(place, shift);
        if (body->frame) shift_by(body->frame, shift);
    }
}

// The stretch of a pipe between its ends, which nothing should stand on. It runs level with the valve.
static Rectangle place_of_pipe(const SceneView *view, const Arrow *pipe) {
    const Rectangle *from = &view->symbols.items[pipe->from].place;
    const Rectangle *to = &view->symbols.items[pipe->to].place;
    const Rectangle *flow = pipe->kind == ARROW_INFLOW ? from : to;
    const Rectangle *stock = pipe->kind == ARROW_INFLOW ? to : from;
    double level = flow->y - (flow->height - VALVE_SIZE) / 2;

    // The pipes of a flow that returns to its stock enclose all between the two.
    if (fabs(flow->x - stock->x) < 1)
        return (Rectangle){stock->x, (level + stock->y) / 2, stock->width, fabs(level - stock->y)};
    return (Rectangle){(from->x + to->x) / 2, level, fabs(from->x - to->x), 0};
}

// Returns a body for each chain of a group.
static RigidBodies list_chains(const Drawing *drawing, SceneView *view, const Chains *chains, const bool *stays,
                               const Name *group) {
    Arena *arena = drawing->arena;
    RigidBodies bodies = {0};

    for (uint32_t first = 0; first < view->symbols.count; first++) {
        if (chains->of[first] != first || symbol_group(drawing, &view->symbols.items[first]) != group) continue;

        RigidBody body = {.stays = stays[first]};
        for (uint32_t i = first; i < view->symbols.count; i++) {
            if (chains->of[i] != first) continue;

            VEC_PUSH(arena, &body.symbols, i);
            VEC_PUSH(arena, &body.outline, view->symbols.items[i].place);
        }
        VEC_EACH (connector, &view->connectors) {
            const Arrow *pipe = &connector->arrow;
            if (!arrow_is_pipe(pipe) || chains->of[pipe->from] != first || chains->of[pipe->to] != first) continue;

            VEC_PUSH(arena, &body.outline, place_of_pipe(view, pipe));
        }
        VEC_PUSH(arena, &bodies, body);
    }
    return bodies;
}

// Fits the frame around its chains, and returns them as one body.
static RigidBody enclose(Arena *arena, const SceneView *view, SceneFrame *frame, const RigidBodies *chains) {
    RigidBody whole = {.frame = &frame->place};
    VEC_EACH (chain, chains) {
        whole.stays |= chain->stays;
        VEC_EACH (symbol, &chain->symbols) VEC_PUSH(arena, &whole.symbols, *symbol);
    }

    LayoutPoint low = {INFINITY, INFINITY};
    LayoutPoint high = {-INFINITY, -INFINITY};
    VEC_EACH (symbol, &whole.symbols) {
        const Rectangle *place = &view->symbols.items[*symbol].place;
        low = (LayoutPoint){fmin(low.x, place->x - place->width / 2), fmin(low.y, place->y - place->height / 2)};
        high = (LayoutPoint){fmax(high.x, place->x + place->width / 2), fmax(high.y, place->y + place->height / 2)};
    }

    low.y -= FRAME_HEADING;
    frame->place = (Rectangle){
        .x = (low.x + high.x) / 2,
        .y = (low.y + high.y) / 2,
        .width = fmax(high.x - low.x, text_width(frame->group->text)) + 2 * FRAME_PADDING,
        .height = high.y - low.y + 2 * FRAME_PADDING,
    };
    VEC_PUSH(arena, &whole.outline, frame->place);
    return whole;
}

void remove_overlaps(const Drawing *drawing, SceneView *view, const Chains *chains, const bool *stays) {
    Arena *arena = drawing->arena;
    Map framed = {0};
    VEC_EACH (symbol, &view->symbols) {
        const Name *group = symbol_group(drawing, symbol);
        if (!group || map_get_at(&framed, group)) continue;

        *map_slot_at(arena, &framed, group) = view;
        VEC_PUSH(arena, &view->frames, (SceneFrame){.group = group});
    }

    RigidBodies outermost = list_chains(drawing, view, chains, stays, NULL);
    VEC_EACH (frame, &view->frames) {
        RigidBodies within = list_chains(drawing, view, chains, stays, frame->group);
        separate(view, &within);
        VEC_PUSH(arena, &outermost, enclose(arena, view, frame, &within));
    }
    separate(view, &outermost);
}
