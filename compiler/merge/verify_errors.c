// Tells the errors that a merge has made from those that a side had already.
#include "compiler/define/build.h"
#include "compiler/merge/verify.h"

// The entry whose own text holds an offset of a side, or NULL.
static const MergeEntry *entry_of_side_at(const Merger *merger, MergeVersion side, uint32_t offset) {
    if (!source_holds(merger->sources[side], offset)) return NULL;

    const TextItem *item = merger->sides[side].file;
    while (item_at(item, offset)) item = item_at(item, offset);
    return item->entry;
}

// Messages name lines, which a merge moves, so digits do not count.
static void **message_slot(Arena *arena, Map *messages, const Diagnostic *diagnostic) {
    Text key = {.arena = arena};
    for (const char *at = diagnostic->message; *at; at++)
        if (*at < '0' || *at > '9') text_add_char(&key, *at);
    return map_slot(arena, messages, key.items, key.count);
}

// The errors of a version, as two sets.
typedef struct {
    Map messages;
    Map entries; // not for the base
} KnownErrors;

static KnownErrors errors_of(Merger *merger, MergeVersion version) {
    Workspace *workspace = merger->workspace;
    diag_clear(&workspace->diagnostics);
    package_check_in_turn(package_load(workspace, merger->sources[version]), NULL, NULL);

    KnownErrors known = {0};
    VEC_EACH (diagnostic, &workspace->diagnostics.list) {
        if ((*diagnostic)->severity != SEVERITY_ERROR) continue;
        *message_slot(merger->arena, &known.messages, *diagnostic) = merger;
        if (version == BASE) continue;

        const MergeEntry *entry = entry_of_side_at(merger, version, (*diagnostic)->span.start);
        if (entry) *map_slot_at(merger->arena, &known.entries, entry) = merger;
    }
    return known;
}

// Whether an error of the draft is one that a side has left standing. `entry` may be NULL.
static bool is_inherited(Arena *arena, KnownErrors known[VERSIONS], const Diagnostic *error, const MergeEntry *entry) {
    // Its message may hold a name that has changed.
    bool had[SIDES];
    for (MergeVersion side = OURS; side <= THEIRS; side++)
        had[side] = *message_slot(arena, &known[side].messages, error) || map_get_at(&known[side].entries, entry);

    // One side has mended it, and the other has made it anew. So it looks where an import has lost a name.
    if (*message_slot(arena, &known[BASE].messages, error)) return had[OURS] && had[THEIRS];
    return had[OURS] || had[THEIRS];
}

// An error in another file is shown at the first item that a side has changed.
static MergeEntry *first_changed_entry(const MergeDraft *draft) {
    VEC_EACH (mark, &draft->marks)
        if (entry_item(mark->entry)->node && mark->entry->source != BASE) return mark->entry;
    return draft->marks.items[0].entry;
}

void verify_errors(DraftCheck *check) {
    Merger *merger = check->merger;
    package_check_in_turn(check->package, NULL, NULL);
    Diagnostics found = diag_clear(&merger->workspace->diagnostics);
    if (!found.errors) return;

    KnownErrors known[VERSIONS];
    for (MergeVersion version = OURS; version <= BASE; version++) known[version] = errors_of(merger, version);

    VEC_EACH (diagnostic, &found.list) {
        MergeEntry *entry = draft_entry_at(check, (*diagnostic)->span.start);
        if ((*diagnostic)->severity != SEVERITY_ERROR || is_inherited(merger->arena, known, *diagnostic, entry))
            continue;

        const char *reason =
            arena_printf(merger->arena, "together the changes make an error: %s", (*diagnostic)->message);
        draft_dispute(check, entry ? entry : first_changed_entry(check->draft), reason);
    }
}
