// Pairs the things that the two versions can run.
#include "compiler/diff/models.h"

static bool is_own(const Package *package, const Node *define) {
    const Source *source = package->root->source;
    return define->span.start >= source->base && define->span.start <= source->base + source->size;
}

// Whether the file has just one thing to run, which `define` then names unless the file is flat.
static bool has_one_model(const Package *package, const Node **define) {
    if (package->own_defines.count != 1) return package_is_flat(package) && package->flat.count;

    *define = package->own_defines.items[0];
    return true;
}

static bool has_own_pair(const DefinePairs *pairs) {
    VEC_EACH (pair, pairs)
        if (pair->in_old && pair->in_new && !pair->imported) return true;
    return false;
}

// Adds the DEFINEs of the new version that are its file's own, or else those that are not. `olds` has the old ones by
// their new names, and loses those that pair.
static void add_new_defines(DefinePairs *pairs, const Package *new, Map *olds, bool own) {
    Arena *arena = &new->workspace->arena;
    VEC_EACH (define, &new->all_defines) {
        if (is_own(new, *define) != own) continue;

        void **old = map_slot_at(arena, olds, (*define)->name->key);
        VEC_PUSH(arena, pairs, (DefinePair){*old, *define, *old != NULL, true, !own});
        *old = NULL;
    }
}

// Adds the old file's own DEFINEs that are left in `olds`. They may have moved to an import.
static void add_old_defines(DefinePairs *pairs, const Package *old, const Package *new, const Map *renames, Map *olds) {
    Arena *arena = &new->workspace->arena;
    VEC_EACH (define, &old->own_defines) {
        const Name *key = name_after_renames(renames, *define, (*define)->name)->key;
        if (!map_get_at(olds, key)) continue;

        const Node *moved = map_get_at(&new->defines, key);
        VEC_PUSH(arena, pairs, (DefinePair){*define, moved, true, moved != NULL, false});
        *map_slot_at(arena, olds, key) = NULL;
    }
}

DefinePairs pair_defines(const Package *old, const Package *new, const ModelChanges *changes) {
    Arena *arena = &new->workspace->arena;
    Map renames = list_renames(arena, changes);
    Map olds = {0};
    VEC_EACH (define, &old->all_defines)
        *map_slot_at(arena, &olds, name_after_renames(&renames, *define, (*define)->name)->key) = (void *)*define;

    DefinePairs pairs = {0};
    add_new_defines(&pairs, new, &olds, true);
    add_old_defines(&pairs, old, new, &renames, &olds);

    // Where each has only one thing to run, that is the same, whatever it is called.
    DefinePair only = {0};
    only.in_old = has_one_model(old, &only.old);
    only.in_new = has_one_model(new, &only.new);
    if (only.in_old && only.in_new && !has_own_pair(&pairs)) {
        pairs.count = 0;
        VEC_PUSH(arena, &pairs, only);
    } else {
        // A flat file that the other version is not.
        if (only.in_new && !only.new) VEC_PUSH(arena, &pairs, (DefinePair){.in_new = true});
        if (only.in_old && !only.old) VEC_PUSH(arena, &pairs, (DefinePair){.in_old = true});
    }

    add_new_defines(&pairs, new, &olds, false);
    return pairs;
}

bool define_is_wanted(Names *names, DefinePair pair, const char *wanted) {
    if (!wanted) return !pair.imported;

    const Node *define = pair.new ? pair.new : pair.old;
    return define && define->name->key == name_of(names, wanted)->key;
}

const Model *build_define(const Package *package, const Node *define, BuildOptions options) {
    options.define = define ? define->name->text : NULL;
    return model_build_valid(package, &options);
}
