// Finds like cycles by a hash of what they show. The hash is a sum over neighbours, so it does not depend on where a
// cycle starts, and a joined path's follows from its parts'.
#include "compiler/loops/families.h"

#include "compiler/analysis/union_find.h"
#include "compiler/loops/id_table.h"

// What a path shows, as tokens that stand for values. A token that repeats counts once.
typedef struct {
    uint64_t first, last; // 0 where it shows nothing
    uint64_t neighbours;
} PathSignature;

// All the hidden states of one member have a token together, apart from the member's own. A group operator that counts
// as a value has one too, since a way through it is not the way that passes it by.
static uint64_t token_of(const LoopCell *cell, bool each) {
    if (cell_is_group(cell)) return id_pair(0, 1);

    bool is_named = cell_is_named(cell);
    if (!is_named && cell->kind != CELL_STATE) return 0;

    const Variable *member = variable_member(cell->variable);
    uint32_t row = each && member->table == cell->table ? cell->row : 0;
    return id_pair(2 * member->id + (is_named ? 1 : 2), row);
}

static uint64_t hash_neighbours(uint64_t a, uint64_t b) {
    return a == b ? 0 : hash_mix(hash_mix(a, 0), b);
}

static PathSignature concatenate(PathSignature a, PathSignature b) {
    if (!a.first) return b;
    if (!b.first) return a;
    return (PathSignature){a.first, b.last, a.neighbours + hash_neighbours(a.last, b.first) + b.neighbours};
}

static uint64_t hash_cycle(PathSignature whole) {
    uint64_t neighbours = whole.neighbours + hash_neighbours(whole.last, whole.first);
    return neighbours ? neighbours : whole.first;
}

static const PathSignature *sign_paths(const CycleSet *set, bool each) {
    size_t links = set->scores->links.count;
    PathSignature *signatures = NEW_ARRAY(set->arena, PathSignature, links + set->joined.count);

    for (size_t i = 0; i < links; i++) {
        uint64_t token = token_of(&set->network->cells.items[set->scores->links.items[i].from], each);
        signatures[i] = (PathSignature){.first = token, .last = token};
    }
    for (size_t i = 0; i < set->joined.count; i++) {
        JoinedPath joined = set->joined.items[i];
        signatures[links + i] = concatenate(signatures[joined.first], signatures[joined.second]);
    }
    return signatures;
}

// ---- Subsystems, by union and find

static void unite(uint32_t *parents, uint32_t a, uint32_t b) {
    a = union_find_root(parents, a);
    b = union_find_root(parents, b);
    if (a < b) {
        parents[b] = a;
    } else {
        parents[a] = b;
    }
}

static void find_subsystems(LoopFamilies *found) {
    const CycleSet *set = found->set;
    uint32_t *parents = union_find_new(set->arena, set->partitions.count);

    VEC_EACH (family, &found->families) {
        const LinkCycle *cycles = set->cycles.items + family->first;
        for (uint32_t i = 1; i < family->count; i++) unite(parents, cycles[0].partition, cycles[i].partition);
    }

    for (uint32_t i = 0; i < set->partitions.count; i++) parents[i] = union_find_root(parents, i);
    VEC_EACH (family, &found->families) family->subsystem = parents[set->cycles.items[family->first].partition];
    found->subsystem_of = parents;
}

// ---- Families

// A counting sort. Each family has its count.
static void sort_cycles(LoopFamilies *found, const uint32_t *family_of) {
    CycleSet *set = found->set;
    uint32_t first = 0;
    VEC_EACH (family, &found->families) {
        family->first = first;
        first += family->count;
        family->count = 0;
    }

    const LinkCycle *unsorted = arena_copy(set->arena, set->cycles.items, set->cycles.count * sizeof(LinkCycle));
    for (size_t i = 0; i < set->cycles.count; i++) {
        LoopFamily *family = &found->families.items[family_of[i]];
        set->cycles.items[family->first + family->count++] = unsorted[i];
    }
}

LoopFamilies sort_into_families(CycleSet *set, bool each) {
    Arena *arena = set->arena;
    LoopFamilies found = {.set = set};
    const PathSignature *signatures = sign_paths(set, each);
    uint32_t *family_of = NEW_ARRAY(arena, uint32_t, set->cycles.count);

    IdTable by_hash = {0};
    id_table_reserve(arena, &by_hash, set->cycles.count);
    VEC_RESERVE(arena, &found.families, set->cycles.count);

    for (size_t i = 0; i < set->cycles.count; i++) {
        LinkCycle cycle = set->cycles.items[i];
        uint64_t hash = hash_cycle(concatenate(signatures[cycle.first], signatures[cycle.second]));

        family_of[i] = id_table_intern(arena, &by_hash, hash, found.families.count);
        if (family_of[i] == found.families.count) VEC_PUSH(arena, &found.families, (LoopFamily){0});
        found.families.items[family_of[i]].count++;
    }

    sort_cycles(&found, family_of);
    find_subsystems(&found);
    return found;
}
