#include "compiler/passes/families.h"

#include <string.h>

#include "runtime/base/ascii.h"
#include "runtime/base/map.h"

// The ways in which names may differ and still be alike, in the order in which they are tried.
typedef enum {
    DIFFER_IN_BRACKETS,
    DIFFER_IN_A_NUMBER,
    DIFFER_BEFORE_FIRST_BAR,
    DIFFER_BEFORE_LAST_BAR,
    LIKENESSES
} Likeness;

// The number that differs must be among a name's first few.
enum { NUMBERS_TRIED = 3 };

static uint64_t hash_around(const char *name, const char *cut, const char *resume) {
    return hash_mix(hash_bytes(name, (size_t)(cut - name)), hash_bytes(resume, strlen(resume)));
}

// Finds a hash of the name without each of its first numbers. They are sums over its pieces, so one pass gives all.
static void hash_without_numbers(const char *name, uint64_t *hashes) {
    uint64_t whole = 0;
    size_t numbers = 0;

    for (uint64_t piece = 0; *name; piece++) {
        bool is_number = ascii_is_digit(*name);
        uint64_t hash = 0;
        for (; *name && ascii_is_digit(*name) == is_number; name++) hash = hash * 131 + (unsigned char)*name;

        hash = hash_mix(hash, piece);
        whole += hash;
        if (is_number && numbers < NUMBERS_TRIED) hashes[numbers++] = hash;
    }

    for (size_t nth = 0; nth < numbers; nth++) hashes[nth] = whole - hashes[nth];
}

// Finds the hashes of what names that are alike have in common. Each stays 0 if the name has no such part to differ in.
static void hash_common_parts(const char *name, Likeness likeness, uint64_t *hashes) {
    const char *mark;

    switch (likeness) {
    case DIFFER_IN_BRACKETS:
        mark = strchr(name, '[');
        if (mark) *hashes = hash_around(name, mark, "");
        return;
    case DIFFER_IN_A_NUMBER: hash_without_numbers(name, hashes); return;
    case DIFFER_BEFORE_FIRST_BAR:
    case DIFFER_BEFORE_LAST_BAR:
        mark = likeness == DIFFER_BEFORE_FIRST_BAR ? strchr(name, '_') : strrchr(name, '_');
        if (mark) *hashes = hash_around(name, name, mark);
        return;
    case LIKENESSES: break;
    }
    UNREACHABLE();
}

// Returns the family for each hash that is not 0, knowing how many offers it has. Most families have only one, so the
// entries of a Map would outweigh the model: this is a bare table with open addressing.
static NameFamily **count_offers(Arena *arena, const uint64_t *hashes, size_t count, size_t offers) {
    size_t room = 2 * offers + 1;
    NameFamily *families = NEW_ARRAY(arena, NameFamily, room);
    NameFamily **family_of = NEW_ARRAY(arena, NameFamily *, count);

    for (size_t i = 0; i < count; i++) {
        if (!hashes[i]) continue;

        size_t at = hashes[i] % room;
        while (families[at].hash && families[at].hash != hashes[i]) at = (at + 1) % room;
        families[at].hash = hashes[i];
        families[at].offered++;
        family_of[i] = &families[at];
    }
    return family_of;
}

// Each global that has no family yet joins the largest that this likeness offers it, if that could fill a vector.
static void join_families(const IrModule *module, Arena *arena, const Ids *globals, Likeness likeness,
                          FamilyMember *members) {
    size_t attempts = likeness == DIFFER_IN_A_NUMBER ? NUMBERS_TRIED : 1;
    uint64_t *hashes = NEW_ARRAY(arena, uint64_t, globals->count * attempts);
    for (size_t i = 0; i < globals->count; i++) {
        uint32_t id = globals->items[i];
        if (!members[id].family) hash_common_parts(ir_array(module, id)->name, likeness, hashes + i * attempts);
    }

    size_t offers = 0;
    for (size_t i = 0; i < globals->count * attempts; i++) offers += hashes[i] != 0;
    if (offers < NARROW_ROWS) return;

    NameFamily **family_of = count_offers(arena, hashes, globals->count * attempts, offers);
    for (size_t i = 0; i < globals->count; i++) {
        NameFamily *best = NULL;
        for (size_t attempt = 0; attempt < attempts; attempt++) {
            NameFamily *family = family_of[i * attempts + attempt];
            if (family && family->offered >= NARROW_ROWS && (!best || family->offered > best->offered)) best = family;
        }

        if (best) members[globals->items[i]] = (FamilyMember){best, best->size++};
    }
}

FamilyMember *find_families(const IrModule *module, Arena *arena, const bool *is_scalar) {
    Ids globals = {0};
    for (uint32_t id = 0; id < module->arrays.count; id++) {
        const IrArray *array = ir_array(module, id);
        if (is_scalar[array->space] && array->parent == id && array->name) VEC_PUSH(arena, &globals, id);
    }

    FamilyMember *members = NEW_ARRAY(arena, FamilyMember, module->arrays.count);
    for (Likeness likeness = 0; likeness < LIKENESSES; likeness++)
        join_families(module, arena, &globals, likeness, members);
    return members;
}
