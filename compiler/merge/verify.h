// Looks for changes that merge as text and yet do not go together. Each check gives a conflict to the entries at fault.
// Those of names and of orders compare whole versions, so each is made only where a quick test says that it may find
// one.
#ifndef HECTOR_MERGE_VERIFY_H
#define HECTOR_MERGE_VERIFY_H

#include "compiler/merge/merger.h"

typedef struct {
    Merger *merger;
    const MergeDraft *draft;
    const Package *package; // of the draft
    bool found;
} DraftCheck;

typedef struct {
    Outline old;
    Outline draft;
} DraftComparison;

typedef void EntityCheck(DraftCheck *check, MergeVersion side, const OutlineNode *entity, MergeEntry *entry);

// verify.c
// Parses a draft, as the file that it is to become.
const Package *draft_load(Merger *merger, MergeDraft *draft);
// The entry that was written at an offset, or NULL for one in another file.
MergeEntry *draft_entry_at(const DraftCheck *check, uint32_t offset);
// Gives the entry a conflict. It keeps the reason of an earlier one.
void draft_dispute(DraftCheck *check, MergeEntry *entry, const char *reason);
// Matches the draft's entities with those of another version.
DraftComparison *draft_compare_with(const DraftCheck *check, const Package *old);
// Visits the entities of the draft's own file that have a partner.
void draft_visit_entities(DraftCheck *check, MergeVersion side, const OutlineNode *parent, EntityCheck *visit);

// verify_errors.c
// An error that neither side has.
void verify_errors(DraftCheck *check);

// verify_names.c
// A name in the side's text that has come to mean something of the other's.
void verify_captures(DraftCheck *check, MergeVersion side);
// One that the other side may have renamed in another file.
void verify_doubted_names(DraftCheck *check, MergeVersion side);

// verify_order.c
// Values that the side has listed, which would fall to other elements since the other side has moved those.
void verify_value_lists(DraftCheck *check, MergeVersion side);
// An order that matters and that both sides have changed, so that it is not the side's own.
void verify_moves(DraftCheck *check, MergeVersion side);
// Settings that both sides have put in one place, where their order matters.
void verify_ties(DraftCheck *check);

#endif
