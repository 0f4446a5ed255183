// Follows a rename whose declaration is in another file. All that shows of it here is that a side has replaced every
// use of one name by another. The imports at hand may be either side's. Where they have lost the old name, the rename
// is certain. Where they lack the new one, it may as well have been added beside the old, so a new use is in doubt.
#include "compiler/define/build.h"
#include "compiler/merge/merger.h"

// A side has `new` where the base has `old`.
typedef struct {
    const Node *old;
    const Node *new;
    bool ambiguous; // elsewhere it has a third name for `old`
} NameSwap;

typedef struct {
    Arena *arena;
    VEC(NameSwap *) list;
    Map by_old_key;
} NameSwaps;

// The entities of one shape in a block that have no partner.
typedef struct {
    VEC(const OutlineNode *) old;
    VEC(const OutlineNode *) new;
} Lookalikes;

typedef VEC(const Node *) NameNodes;

// ---- Swaps

static void compare_uses(NameSwaps *found, const OutlineNode *old, const OutlineNode *new) {
    if (old->shape != new->shape || old->uses.count != new->uses.count) return;

    for (size_t i = 0; i < old->uses.count; i++) {
        const NameUse *was = &old->uses.items[i];
        const NameUse *is = &new->uses.items[i];
        if (was->key == is->key || !was->node || !is->node || was->is_unit || was->target) continue;

        NameSwap **known = (NameSwap **)map_slot_at(found->arena, &found->by_old_key, was->key);
        if (!*known) {
            *known = arena_copy(found->arena, &(NameSwap){.old = was->node, .new = is->node}, sizeof **known);
            VEC_PUSH(found->arena, &found->list, *known);
        }
        if ((*known)->new->name->key != is->key) (*known)->ambiguous = true;
    }
}

static Lookalikes *lookalikes_of(Arena *arena, Map *shapes, const OutlineNode *entity) {
    void **slot = map_slot(arena, shapes, &entity->shape, sizeof entity->shape);
    if (!*slot) *slot = NEW(arena, Lookalikes);
    return *slot;
}

// `old` has a partner. The SET of a renamed member has none, since it seems to be about something else.
static void find_swaps(NameSwaps *found, const OutlineNode *old) {
    Arena *arena = found->arena;
    compare_uses(found, old, old->partner);

    Map shapes = {0};
    VEC_EACH (child, &old->partner->children)
        if (!(*child)->partner && !(*child)->name) VEC_PUSH(arena, &lookalikes_of(arena, &shapes, *child)->new, *child);
    VEC_EACH (child, &old->children) {
        if ((*child)->partner)
            find_swaps(found, *child);
        else if (!(*child)->name)
            VEC_PUSH(arena, &lookalikes_of(arena, &shapes, *child)->old, *child);
    }

    VEC_EACH (child, &old->children) {
        if ((*child)->partner || (*child)->name) continue;
        const Lookalikes *alike = lookalikes_of(arena, &shapes, *child);
        if (alike->old.items[0] != *child || alike->old.count != alike->new.count) continue;
        for (size_t i = 0; i < alike->old.count; i++) compare_uses(found, alike->old.items[i], alike->new.items[i]);
    }
}

// ---- What a version makes of a name

typedef struct {
    Map declared; // a set of keys
    Map uses;     // a key to its NameNodes
    Map refused;  // the set of offsets at which the checker's errors end
} NameCensus;

static void count_names(Arena *arena, NameCensus *census, const OutlineNode *entity) {
    if (entity->name) *map_slot_at(arena, &census->declared, entity_key(entity)) = census;
    VEC_EACH (use, &entity->uses) {
        if (!use->node || use->is_unit) continue;
        void **nodes = map_slot_at(arena, &census->uses, use->key);
        if (!*nodes) *nodes = NEW(arena, NameNodes);
        VEC_PUSH(arena, (NameNodes *)*nodes, use->node);
    }
    VEC_EACH (child, &entity->children) count_names(arena, census, *child);
}

static void note_errors(Merger *merger, NameCensus *census, const Package *package) {
    Diagnostics kept = diag_clear(&merger->workspace->diagnostics);
    package_check_in_turn(package, NULL, NULL);

    VEC_EACH (diagnostic, &merger->workspace->diagnostics.list) {
        uint32_t end = (*diagnostic)->span.end;
        if ((*diagnostic)->severity == SEVERITY_ERROR)
            *map_slot(merger->arena, &census->refused, &end, sizeof end) = census;
    }
    merger->workspace->diagnostics = kept;
}

static bool is_refused(const NameCensus *census, const Name *key) {
    const NameNodes *nodes = map_get_at(&census->uses, key);
    VEC_EACH (node, nodes)
        if (map_get(&census->refused, &(*node)->name_span.end, sizeof(uint32_t))) return true;
    return false;
}

// Leaves the swaps that a rename in another file would explain.
static void keep_thorough(NameSwaps *found, const NameCensus *base, const NameCensus *side) {
    size_t kept = 0;
    VEC_EACH (swap, &found->list) {
        const Name *old = (*swap)->old->name->key;
        const Name *new = (*swap)->new->name->key;
        bool is_local = map_get_at(&base->declared, old) || map_get_at(&side->declared, new);
        bool is_partial = map_get_at(&side->uses, old) || map_get_at(&base->uses, new);
        if (!is_local && !is_partial && !(*swap)->ambiguous) found->list.items[kept++] = *swap;
    }
    found->list.count = kept;
}

// Adds the side's certain renames to `certain`, from the old key to the new name's Node, and notes the doubtful ones.
static void judge_side(Merger *merger, MergeVersion version, Map *certain) {
    Arena *arena = merger->arena;
    MergeSide *side = &merger->sides[version];
    MergeSide *other = &merger->sides[other_side(version)];
    NameSwaps found = {.arena = arena};
    find_swaps(&found, &side->base.root);
    if (!found.list.count) return;

    NameCensus before = {0};
    NameCensus after = {0};
    count_names(arena, &before, &side->base.root);
    count_names(arena, &after, &side->outline.root);
    keep_thorough(&found, &before, &after);
    if (!found.list.count) return;

    note_errors(merger, &before, side->base.package);
    note_errors(merger, &after, side->package);

    // If anything still has the old name, the other side's uses may mean that.
    Outline whole = {.arena = arena, .package = other->package, .with_imports = true};
    NameCensus in_reach = {0};
    outline_build(&whole, false);
    count_names(arena, &in_reach, &whole.root);

    VEC_EACH (swap, &found.list) {
        const Name *old = (*swap)->old->name->key;
        const Node *new = (*swap)->new;
        if (is_refused(&after, new->name->key))
            *map_slot_at(arena, &other->doubted, old) = (void *)new;
        else if (is_refused(&before, old) && !map_get_at(&in_reach.declared, old))
            *map_slot_at(arena, certain, old) = (void *)new;
    }
}

// ---- Acting on them

static void add_places(Merger *merger, const Map *certain, const OutlineNode *entity, Respellings *places) {
    VEC_EACH (use, &entity->uses) {
        const Node *new = use->node && !use->is_unit ? map_get_at(certain, use->key) : NULL;
        if (!new) continue;

        const Source *source =
            merger->sources[source_holds(merger->sources[OURS], new->name_span.start) ? OURS : THEIRS];
        VEC_PUSH(merger->arena, places, (Respelling){use->node->name_span, source_slice(source, new->name_span)});
    }
    VEC_EACH (child, &entity->children) add_places(merger, certain, *child, places);
}

bool imported_renames_find(Merger *merger, TextSlice renamed[VERSIONS]) {
    Map certain = {0};
    judge_side(merger, OURS, &certain);
    judge_side(merger, THEIRS, &certain);
    if (!certain.entries) return false;

    for (MergeVersion version = OURS; version <= BASE; version++) {
        const Outline *outline = version == BASE ? &merger->sides[OURS].base : &merger->sides[version].outline;
        Respellings places = {0};
        add_places(merger, &certain, &outline->root, &places);
        respellings_sort(&places);

        const Source *source = merger->sources[version];
        renamed[version] = respell(merger->arena, source, (Span){source->base, source->base + source->size}, &places);
    }
    return true;
}

const char *imported_renames_doubt(Merger *merger, MergeVersion side, const OutlineNode *entity) {
    VEC_EACH (use, &entity->uses) {
        const Node *new = use->node ? map_get_at(&merger->sides[side].doubted, use->key) : NULL;
        if (!new) continue;
        const char *reason = "one side uses %s, which the other seems to have renamed to %s in another file";
        return arena_printf(merger->arena, reason, use->node->name->text, new->name->text);
    }
    if (entity_holds_items(entity)) return NULL;

    VEC_EACH (child, &entity->children) {
        const char *reason = imported_renames_doubt(merger, side, *child);
        if (reason) return reason;
    }
    return NULL;
}
