// The members of a family are packed into one pack, the first arrays that serve them into a second, and so on.
// Families of one size share a space, so that their equations can fuse.
#include "compiler/passes/packing.h"

#include "compiler/passes/families.h"
#include "compiler/passes/long_sums.h"
#include "runtime/base/map.h"

// Globals that could share a pack.
typedef struct {
    uint32_t size;
    uint32_t pack; // NONE until it is made
} PackCandidates;

typedef struct {
    IrModule *module;
    Arena scratch;
    const bool *is_scalar;          // for each space
    const FamilyMember *members;    // for each array
    uint32_t *parts_seen;           // for each array: how many of those that serve it have been met
    PackCandidates **candidates_of; // for each array, or NULL
    Map by_key;
    Map spaces; // a number of rows to its space
} GlobalPacker;

bool can_reroll(const IrModule *module, const IrBlock *block) {
    uint32_t leaves = 0;
    VEC_EACH (instruction, block) {
        if (!ir_is_position_free(module, instruction)) return false;
        if (!instruction->count) leaves++;
    }
    return leaves <= MAX_REROLLED_LEAVES;
}

static bool can_be_view(const IrModule *module, const IrArray *array) {
    if (ir_is_state(array)) return true;
    if (array->equation_count != 1) return false;

    // What is worked out at the start keeps its own equation, whatever that is.
    if (!ir_is_stepped(array)) return true;

    // A pack is worked out for the sake of its views only if they are nothing but assertions.
    if (array->asserts && !ir_is_assertion(array)) return false;
    return can_reroll(module, &array->equations->body) || is_long_sum(module, array);
}

// Returns NULL for an array that stays by itself.
static PackCandidates *choose_candidates(GlobalPacker *packer, uint32_t id) {
    const IrArray *array = ir_array(packer->module, id);
    const NameFamily *family = packer->members[array->parent].family;
    if (!family || !packer->is_scalar[array->space]) return NULL;

    uint32_t part = array->parent == id ? 0 : ++packer->parts_seen[array->parent];
    bool is_of_transition = ir_array(packer->module, array->parent)->bears_on_next;
    uintptr_t key[] = {(uintptr_t)family, part, array->timing, ir_is_assertion(array), is_of_transition};
    if (array->timing == IR_UPDATE) {
        // An update goes wherever its state goes.
        key[0] = (uintptr_t)packer->candidates_of[array->change];
        key[1] = array->entries;
    }
    if (!key[0] || !can_be_view(packer->module, array)) return NULL;

    PackCandidates **candidates = (PackCandidates **)map_slot(&packer->scratch, &packer->by_key, key, sizeof key);
    if (!*candidates) *candidates = arena_copy(&packer->scratch, &(PackCandidates){0, NONE}, sizeof(PackCandidates));
    (*candidates)->size++;
    return *candidates;
}

static uint32_t space_of_size(GlobalPacker *packer, uint32_t rows) {
    uint32_t **space = (uint32_t **)map_slot(&packer->scratch, &packer->spaces, &rows, sizeof rows);
    if (!*space) {
        *space = NEW(&packer->scratch, uint32_t);
        **space = ir_add_space(packer->module, NULL, rows);
        packer->module->spaces.items[**space].holds_packs = true;
    }
    return **space;
}

static uint32_t add_pack(GlobalPacker *packer, uint32_t first_view, uint32_t rows) {
    IrModule *module = packer->module;
    const IrArray *view = ir_array(module, first_view);
    uint32_t id = ir_add_array(module, space_of_size(packer, rows), view->timing, first_view);

    IrArray *pack = ir_array(module, id);
    pack->views = all_none(module->program_arena, rows);
    pack->entries = view->entries;
    pack->asserts = ir_is_stepped(view) && ir_is_assertion(view);
    if (view->timing == IR_UPDATE) pack->change = ir_array(module, view->change)->pack;
    return id;
}

static void make_view(IrModule *module, uint32_t id, uint32_t pack, uint32_t row) {
    IrArray *view = ir_array(module, id);
    view->pack = pack;
    view->pack_row = row;
    ir_array(module, pack)->views[row] = id;
}

// What feeds a queue can be packed only if the latch and its lengths are, which then share one queue.
static bool joins_queues(const IrModule *module, const IrArray *array) {
    if (!array->equation_count) return true;

    VEC_EACH (instruction, &array->equations->body) {
        if (instruction->opcode != IR_DELAY) continue;

        const IrArray *latch = ir_array(module, instruction->id);
        uint32_t lengths = ir_array(module, latch->delay)->pack;
        if (latch->pack == NONE || lengths == NONE) return false;

        IrArray *latches = ir_array(module, latch->pack);
        if (latches->delay == NONE) latches->delay = lengths;
        if (latches->delay != lengths) return false;
    }
    return true;
}

static bool is_worth_packing(const GlobalPacker *packer, uint32_t id) {
    const IrModule *module = packer->module;
    const IrArray *array = ir_array(module, id);
    const PackCandidates *candidates = packer->candidates_of[id];
    if (!candidates) return false;
    if (array->timing == IR_UPDATE) return ir_array(module, array->change)->pack != NONE;

    // A whole array is not spent on a few of many rows.
    uint32_t rows = packer->members[array->parent].family->size;
    return candidates->size >= NARROW_ROWS && candidates->size >= rows / NARROW_ROWS && joins_queues(module, array);
}

// Says of each space whether its arrays count as globals, as the members of a class with one instance do. They do not
// if many rows read them through a map, since a row without a link reads the 0 before a column, and a view has none.
static const bool *find_scalar_spaces(const IrModule *module, Arena *arena) {
    bool *is_scalar = NEW_ARRAY(arena, bool, module->spaces.count);
    for (size_t space = 0; space < module->spaces.count; space++)
        is_scalar[space] = module->spaces.items[space].rows == 1;

    VEC_EACH (map, &module->maps)
        if (map->single && map->to != IR_GLOBALS && module->spaces.items[map->from].rows > 1)
            is_scalar[map->to] = false;
    return is_scalar;
}

void pack_globals(IrModule *module) {
    GlobalPacker packer = {.module = module, .scratch = arena_scratch(module->arena)};
    uint32_t count = (uint32_t)module->arrays.count;
    packer.is_scalar = find_scalar_spaces(module, &packer.scratch);
    packer.members = find_families(module, &packer.scratch, packer.is_scalar);
    packer.parts_seen = NEW_ARRAY(&packer.scratch, uint32_t, count);
    packer.candidates_of = NEW_ARRAY(&packer.scratch, PackCandidates *, count);

    for (uint32_t id = 0; id < count; id++) packer.candidates_of[id] = choose_candidates(&packer, id);

    for (uint32_t id = 0; id < count; id++) {
        const IrArray *array = ir_array(module, id);
        if (is_worth_packing(&packer, id)) {
            FamilyMember member = packer.members[array->parent];
            PackCandidates *candidates = packer.candidates_of[id];
            if (candidates->pack == NONE) candidates->pack = add_pack(&packer, id, member.family->size);
            make_view(module, id, candidates->pack, member.row);
        } else if (is_long_sum(module, array)) {
            // Only a pack's equation may read other packs, which a reduction must.
            make_view(module, id, add_pack(&packer, id, 1), 0);
        }
    }

    arena_free(&packer.scratch);
}
