// The order of the checks of a draft, and what they share.
#include "compiler/merge/verify.h"

const Package *draft_load(Merger *merger, MergeDraft *draft) {
    Text *text = &draft->merged.text;
    const char *bytes = text_string(text);
    const Source *source =
        workspace_add_source(merger->workspace, merger->request->path, bytes, text->count, (Span){0});
    if (!source) arena_exhausted(merger->arena);
    return package_load(merger->workspace, source);
}

MergeEntry *draft_entry_at(const DraftCheck *check, uint32_t offset) {
    const Source *source = check->package->root->source;
    if (!source_holds(source, offset)) return NULL;

    const EntryMark *marks = check->draft->marks.items;
    size_t low = 0;
    size_t high = check->draft->marks.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (marks[middle].offset <= offset - source->base)
            low = middle;
        else
            high = middle;
    }
    return marks[low].entry;
}

void draft_dispute(DraftCheck *check, MergeEntry *entry, const char *reason) {
    if (!entry->conflict) entry->conflict = reason;
    entry->as_written = true;
    check->found = true;
}

DraftComparison *draft_compare_with(const DraftCheck *check, const Package *old) {
    Arena *arena = check->merger->arena;
    bool with_imports = !old->damaged && !check->package->damaged;
    DraftComparison *comparison = NEW(arena, DraftComparison);
    comparison->old = (Outline){.arena = arena, .package = old, .with_imports = with_imports};
    comparison->draft = (Outline){.arena = arena, .package = check->package, .with_imports = with_imports};

    outline_build(&comparison->old, true);
    outline_build(&comparison->draft, false);
    outline_match(&comparison->old, &comparison->draft);
    return comparison;
}

void draft_visit_entities(DraftCheck *check, MergeVersion side, const OutlineNode *parent, EntityCheck *visit) {
    VEC_EACH (child, &parent->children) {
        MergeEntry *entry = (*child)->partner ? draft_entry_at(check, (*child)->node->span.start) : NULL;
        if (!entry) continue;
        visit(check, side, *child, entry);
        draft_visit_entities(check, side, *child, visit);
    }
}

bool merge_verify(Merger *merger, MergeDraft *draft) {
    assert(!draft->merged.conflicts.count);
    diag_clear(&merger->workspace->diagnostics);
    DraftCheck check = {.merger = merger, .draft = draft, .package = draft_load(merger, draft)};

    verify_errors(&check);
    if (check.found || check.package->root->damaged) return check.found;

    for (MergeVersion side = OURS; side <= THEIRS; side++) {
        verify_captures(&check, side);
        verify_doubted_names(&check, side);
        verify_value_lists(&check, side);
        verify_moves(&check, side);
    }

    if (!check.found) verify_ties(&check);
    return check.found;
}
