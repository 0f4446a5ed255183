// The steps that make a scene. Private to compiler/scene.
#ifndef HECTOR_SCENE_PARTS_H
#define HECTOR_SCENE_PARTS_H

#include "compiler/scene/scene.h"

enum { VALVE_SIZE = 16 };

// symbols.c
// Returns a box's symbol at the origin, as large as its text needs.
SceneSymbol symbol_of_box(const Drawing *drawing, uint32_t index, SceneSymbolKind kind);
// Returns a symbol that is only text, which is wrapped to the width where its words allow.
SceneSymbol symbol_of_text(Arena *arena, SceneSymbolKind kind, const char *text, double width);
// Makes room above a flow's name for its valve, which is then where the centre was.
void symbol_add_valve(SceneSymbol *symbol);
// Adds a line to a symbol that has no place yet.
void symbol_add_line(Arena *arena, SceneSymbol *symbol, const char *text);
double text_width(const char *text);

// authored.c
// Adds those of the layout's views that show a box, and marks the boxes that they show in full.
void scene_add_authored_views(Scene *scene, const DiagramLayout *layout, bool *shown);

// partition.c
typedef VEC(Ids) BoxSets;
// Divides the boxes that are not `shown` into sets of a readable size, which few arrows leave.
BoxSets partition_boxes(const Drawing *drawing, const bool *shown);

// Symbols that move as one: a chain of stocks and flows, or a symbol alone.
typedef struct {
    uint32_t *of;         // for each symbol, the first of its chain
    LayoutPoint *offsets; // for each symbol, from that one
} Chains;

// chains.c
// Sets stocks and flows in rows, so that material runs from left to right. Those whose pipes would tangle are
// left as symbols alone. A stock is widened for the flows that return to it.
Chains chains_find(const Drawing *drawing, SceneView *view);

// stress.c
// Places the symbols so that their distances follow those along the connectors. They may overlap.
void place_by_stress(const Drawing *drawing, SceneView *view, const Chains *chains);

// keep.c
// Puts symbols where they stood, and new ones beside their neighbours, and marks the former. Where too few are known
// it returns false, and nothing has changed.
bool place_as_before(const Scene *scene, SceneView *view, const Chains *chains, const KeptPlaces *kept, bool *stays);

// overlaps.c
// Moves chains apart, and frames each group. What `stays` gives way last, and nothing moves that has room.
void remove_overlaps(const Drawing *drawing, SceneView *view, const Chains *chains, const bool *stays);

// The group whose frame holds the symbol, or NULL. A chain has that of its first symbol.
static inline const Name *symbol_group(const Drawing *drawing, const SceneSymbol *symbol) {
    return symbol->kind == SHOWS_BOX ? drawing->boxes.items[symbol->box].group : NULL;
}

#endif
