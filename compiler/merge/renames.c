// Carries each side's renames into the text that is taken from the other. What a name stands for is asked only once
// such text spells an old name, since that runs the checker.
#include "compiler/merge/merger.h"

// The declaration whose name a thing takes. The two differ where each side has given it another.
typedef struct {
    const OutlineNode *views[SIDES];
} CarriedName;

typedef struct {
    Merger *merger;
    MergeVersion side;
    MergeVersion view;
    Respellings places;
} Respeller;

// A later one outweighs an earlier.
typedef enum { NAME_KEPT, NAME_RECASED, NAME_CHANGED } NameEdit;

static NameEdit name_edit(const OutlineNode *base) {
    if (base->name == base->partner->name) return NAME_KEPT;
    return entity_key(base) == entity_key(base->partner) ? NAME_RECASED : NAME_CHANGED;
}

static void carry(Merger *merger, MergeVersion side, const OutlineNode *entity, CarriedName name) {
    MergeSide *into = &merger->sides[side];
    *map_slot_at(merger->arena, &into->carried, entity) = arena_copy(merger->arena, &name, sizeof name);
    *map_slot_at(merger->arena, &into->old_names, entity_key(entity)) = into;
}

// The arguments are one entity of the base, in the outline of each side.
static void compare_names(Merger *merger, const OutlineNode *for_ours, const OutlineNode *for_theirs) {
    const OutlineNode *ours = for_ours->partner;
    const OutlineNode *theirs = for_theirs->partner;
    if (!ours || !theirs) return;

    if (ours->name != theirs->name) {
        NameEdit our_edit = name_edit(for_ours);
        NameEdit their_edit = name_edit(for_theirs);
        CarriedName name = {{ours, theirs}};
        if (our_edit > their_edit) name.views[THEIRS] = ours;
        if (their_edit > our_edit) name.views[OURS] = theirs;

        if (our_edit >= their_edit) carry(merger, THEIRS, theirs, name);
        if (their_edit >= our_edit) carry(merger, OURS, ours, name);
    }

    assert(for_ours->children.count == for_theirs->children.count);
    for (size_t i = 0; i < for_ours->children.count; i++)
        compare_names(merger, for_ours->children.items[i], for_theirs->children.items[i]);
}

void renames_find(Merger *merger) {
    compare_names(merger, &merger->sides[OURS].base.root, &merger->sides[THEIRS].base.root);
}

// NULL unless the other side has renamed the entity, which may be NULL.
static const CarriedName *name_of_entity(const MergeSide *side, const OutlineNode *entity) {
    if (!entity || !entity->name || !map_get_at(&side->old_names, entity_key(entity))) return NULL;
    if (entity->partner) return map_get_at(&side->carried, entity);

    // What is new here may declare the renamed thing again: an override, another piece, or an EXTEND.
    return map_get_at(&side->carried, entity_named_by(entity, entity->node));
}

static const CarriedName *name_of_use(MergeSide *side, const NameUse *use) {
    if (!map_get_at(&side->old_names, use->key)) return NULL;

    if (!side->resolved) outline_resolve_uses(&side->outline);
    side->resolved = true;
    return name_of_entity(side, use->target);
}

const Name *renames_key_of_use(Merger *merger, MergeVersion side, const NameUse *use) {
    const CarriedName *name = name_of_use(&merger->sides[side], use);
    return name ? entity_key(name->views[OURS]) : use->key;
}

const Name *renames_key_of_entity(Merger *merger, MergeVersion side, const OutlineNode *entity) {
    const CarriedName *name = name_of_entity(&merger->sides[side], entity);
    return entity_key(name ? name->views[OURS] : entity);
}

uint64_t renames_hash_uses(Merger *merger, MergeVersion side, const OutlineNode *entity, uint64_t hash, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = hash_mix(hash, (uintptr_t)renames_key_of_use(merger, side, &entity->uses.items[i]));
    return hash;
}

// `name` may be NULL.
static void add_place(Respeller *respeller, const Node *node, const CarriedName *name) {
    if (!name) return;

    const OutlineNode *named_as = name->views[respeller->view];
    Respelling place = {node->name_span, source_slice(named_as->file->source, named_as->node->name_span)};
    VEC_PUSH(respeller->merger->arena, &respeller->places, place);
}

static void add_places(Respeller *respeller, const OutlineNode *entity) {
    MergeSide *side = &respeller->merger->sides[respeller->side];
    add_place(respeller, entity->node, name_of_entity(side, entity));
    VEC_EACH (use, &entity->uses)
        if (use->node) add_place(respeller, use->node, name_of_use(side, use));

    // The outline has the `Ann` of `SET Ann.Skill` as the parent, and not as a use.
    const Node *index;
    const Node *instance = setting_instance(entity->node, &index);
    const OutlineNode *parent = entity->parent;
    if (instance && parent->space == SPACE_INSTANCE && instance->name->key == entity_key(parent))
        add_place(respeller, instance, name_of_entity(side, parent));

    if (entity_holds_items(entity)) return;
    VEC_EACH (child, &entity->children) add_places(respeller, *child);
}

Respellings renames_in_item(Merger *merger, MergeVersion side, const TextItem *item, MergeVersion view) {
    Respeller respeller = {.merger = merger, .side = side, .view = view};
    if (!merger->sides[side].carried.entries) return respeller.places;

    for (const OutlineNode *entity = item->entity; entity; entity = next_entity_of_item(entity))
        add_places(&respeller, entity);
    respellings_sort(&respeller.places);
    return respeller.places;
}

TextSlice renames_apply(Merger *merger, MergeVersion side, const TextItem *item, MergeVersion view) {
    Respellings places = renames_in_item(merger, side, item, view);
    Span code = {item->offset, item->offset + (uint32_t)item->code.size};
    return respell(merger->arena, merger->sources[side], code, &places);
}
