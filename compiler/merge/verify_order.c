// Finds orders that matter, and that a merge has left as no side wrote them.
#include "compiler/merge/verify.h"

static void check_moved(DraftCheck *check, MergeVersion side, const OutlineNode *entity, MergeEntry *entry) {
    if (entity->reordered && order_is_touched(check->merger, entry, side))
        draft_dispute(check, entry, "both sides changed an order that matters here");
}

static void check_tied(DraftCheck *check, MergeVersion side, const OutlineNode *entity, MergeEntry *entry) {
    (void)side;
    if (!entity->reordered || !entry->tie || entry->conflict) return;
    VEC_EACH (tied, entry->tie) draft_dispute(check, *tied, "both sides added something here, and the order matters");
}

static void check_order(DraftCheck *check, MergeVersion side, const Package *old, EntityCheck *visit) {
    DraftComparison *comparison = draft_compare_with(check, old);
    outline_check_order(&comparison->draft);
    draft_visit_entities(check, side, &comparison->draft.root, visit);
}

static bool have_both_reordered(const Merger *merger) {
    VEC_EACH (entry, &merger->moved)
        if (order_is_touched(merger, *entry, OURS) && order_is_touched(merger, *entry, THEIRS)) return true;
    return false;
}

void verify_moves(DraftCheck *check, MergeVersion side) {
    const Merger *merger = check->merger;
    if (have_both_reordered(merger)) check_order(check, side, merger->sides[side].package, check_moved);
}

// The order of a tie matters if the diff can tell the two ways to break it apart.
void verify_ties(DraftCheck *check) {
    if (!check->merger->has_ties) return;

    MergeDraft reversed = merge_write(check->merger, true);
    check_order(check, OURS, draft_load(check->merger, &reversed), check_tied);
}

// ---- Lists of values

// Whether the side has given any of a dimension's elements another place than the other side has for it.
static bool moves_elements(Merger *merger, const MergeEntry *entry, MergeVersion side) {
    const TextItem *item = entry->items[side];
    if (!item || !item->node || item->node->kind != N_DIMENSION || !entry->items[other_side(side)]) return false;

    VEC_EACH (element, &item->entity->children)
        if ((*element)->partner && (*element)->partner->place != (*element)->place)
            return !entry_sides_agree(merger, entry);
    return false;
}

// Whether an item lists values by place, perhaps over one of the dimensions whose keys are in the set. A SET does not
// say over which.
static bool lists_values_over(Merger *merger, MergeVersion side, const TextItem *item, const Map *dimensions) {
    const Node *node = item->node;
    if (!node || (node->kind != N_SET && !node_shape(node))) return false;

    const Node *value = node->kids[node->kind == N_SET ? SET_VALUE : MEMBER_VALUE];
    if (!value || value->kind != N_LIST || node->kind == N_TABLE) return false;
    if (node->kind == N_SET) return true;

    for (size_t i = 0; i < item->entity->subject_uses; i++)
        if (map_get_at(dimensions, renames_key_of_use(merger, side, &item->entity->uses.items[i]))) return true;
    return false;
}

void verify_value_lists(DraftCheck *check, MergeVersion side) {
    Merger *merger = check->merger;
    MergeVersion other = other_side(side);
    Map moved = {0};
    VEC_EACH (mark, &check->draft->marks) {
        if (!moves_elements(merger, mark->entry, other)) continue;
        const Name *key = renames_key_of_entity(merger, other, mark->entry->items[other]->entity);
        *map_slot_at(merger->arena, &moved, key) = merger;
    }
    if (!moved.entries) return;

    VEC_EACH (mark, &check->draft->marks) {
        MergeEntry *entry = mark->entry;
        if (!entry->items[side] || !entry_changes_meaning(entry, side)) continue;
        if (lists_values_over(merger, side, entry->items[side], &moved))
            draft_dispute(check, entry, "one side listed values for elements that the other has moved");
    }
}
