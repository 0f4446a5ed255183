// Finds the declarations whose files differ, and compares what the models of both versions make of those. Only a model
// knows which cells it reads and what they stand for; where none builds, the tables are compared as they stand.
#include "compiler/diff/data.h"

#include "compiler/diff/models.h"
#include "compiler/tables/data_tables.h"

static const char *kept_text(Arena *arena, const char *text) {
    return text ? arena_string(arena, text, strlen(text)) : NULL;
}

void data_report(DataReporter *reporter, ModelChange change) {
    Arena *arena = reporter->arena;
    const FileUser *user = reporter->user;
    const char *words = arena_printf(reporter->scratch, "%u %d %s %s %s", user->new_file->span.start, change.change,
                                     change.kind, change.name, change.detail ? change.detail : "");
    void **listed = map_slot(arena, &reporter->listed, words, strlen(words));
    if (*listed) return;
    *listed = reporter;

    change.name = kept_text(arena, change.name);
    change.detail = kept_text(arena, change.detail);
    change.old_text = kept_text(arena, change.old_text);
    change.new_text = kept_text(arena, change.new_text);

    // The path of the declaration ends with its name, which gives way to this one.
    int outer_size = (int)(strlen(user->place.path) - strlen(user->place.name));
    change.path = arena_printf(arena, "%.*s%s", outer_size, user->place.path, change.name);
    change.within = user->place.within;
    change.imported = user->place.imported;
    change.old = user->place.old;
    change.new = user->place.new;
    change.data_file = user->new_file->name->text;
    VEC_PUSH(arena, reporter->changes, change);
}

// ---- Tables as a model reads them

static const char *cell_text(Arena *arena, const DataTable *table, size_t row, size_t column) {
    DataCell cell = data_table_cell(table, row, column);
    return arena_string(arena, cell.text, cell.size);
}

// A cell that may name an instance, as the new version would spell it.
static const char *instance_cell(Arena *arena, const TableInModel *version, size_t row, size_t column) {
    const char *text = cell_text(arena, version->table, row, column);
    const Map *renames = version->renaming.renames;
    if (!renames->entries) return text;

    const Name *name = name_of(&version->model->workspace->names, text);
    const Instance *instance = map_get_at(&version->model->instance_names, name->key);
    return instance ? name_after_renames(renames, instance->node, name)->text : text;
}

static const Instance *array_of(const TableInModel *version) {
    VEC_EACH (instance, &version->model->instances)
        if ((*instance)->data_table == version->table && !(*instance)->owner) return *instance;
    UNREACHABLE();
}

static TableReading read_instances(Arena *arena, const TableInModel *version) {
    TableReading reading = table_reading_new(arena, version->table);
    const Instance *array = array_of(version);
    for (size_t row = 0; row < data_table_rows(version->table); row++) {
        Text name = {.arena = arena};
        instance_write_index(&name, array, instance_place_of(array, row));
        reading.rows[row] = text_string(&name);
    }

    VEC_EACH (use, &version->uses) {
        ColumnReading *column = &reading.columns[(*use)->place];
        if ((*use)->kind == DATA_TABLE_NUMBERS) *column = (*use)->in_percent ? COLUMN_PERCENTS : COLUMN_NUMBERS;
        if ((*use)->links) *column = COLUMN_LINKS;
    }
    return reading;
}

static TableReading read_matrix(Arena *arena, const TableInModel *version) {
    TableReading reading = table_reading_new(arena, version->table);
    size_t labels = label_column(version->table);
    ColumnReading numbers = declares_percent(version->model, version->item) ? COLUMN_PERCENTS : COLUMN_NUMBERS;
    VEC_EACH (use, &version->uses) {
        size_t place = (*use)->place;
        if ((*use)->kind == DATA_TABLE_MATRIX_COLUMN) reading.columns[place] = numbers;
        if ((*use)->kind == DATA_TABLE_MATRIX_ROW) reading.rows[place] = instance_cell(arena, version, place, labels);
    }
    return reading;
}

// A file of links has a use for each end.
static TableReading read_links(Arena *arena, const TableInModel *version) {
    TableReading reading = table_reading_new(arena, version->table);
    for (size_t row = 0; row < data_table_rows(version->table); row++) {
        const char *from = instance_cell(arena, version, row, version->uses.items[0]->place);
        const char *to = instance_cell(arena, version, row, version->uses.items[1]->place);
        reading.rows[row] = arena_printf(arena, "from %s to %s", from, to);
    }
    return reading;
}

static const Dimension *dimension_of(const TableInModel *version) {
    return map_get_at(&version->model->dimensions.by_name, version->item->name->key);
}

// The new name of the element in a row of a dimension's file, or NULL if it is not renamed.
static const char *renamed_row(const TableInModel *version, size_t row) {
    const Dimension *whole = dimension_of(version)->whole;
    DataCell cell = data_table_cell(version->table, row, version->uses.items[0]->place);
    uint32_t position = position_by_name(whole, cell.text, cell.size);
    return position == NONE ? NULL : renamed_element(&version->renaming, whole, position);
}

static TableReading read_elements(Arena *arena, const TableInModel *version) {
    TableReading reading = table_reading_new(arena, version->table);
    for (size_t row = 0; row < data_table_rows(version->table); row++) {
        const char *renamed = renamed_row(version, row);
        reading.rows[row] = renamed ? renamed : cell_text(arena, version->table, row, version->uses.items[0]->place);
    }
    return reading;
}

// Those of a part of a dimension are reported for its whole.
static void report_renamed_elements(DataReporter *reporter, const TableInModel *old) {
    if (dimension_of(old)->whole != dimension_of(old)) return;

    size_t column = old->uses.items[0]->place;
    for (size_t row = 0; row < data_table_rows(old->table); row++) {
        const char *renamed = renamed_row(old, row);
        if (!renamed) continue;

        const char *dimension = reporter->user->place.name;
        const char *was = cell_text(reporter->scratch, old->table, row, column);
        ModelChange change = {
            .change = CHANGE_RENAMED,
            .kind = "element",
            .name = arena_printf(reporter->scratch, "%s[%s]", dimension, renamed),
            .old_text = arena_printf(reporter->scratch, "%s[%s]", dimension, was),
            .old_span = data_table_cell(old->table, row, column).span,
            .new_span = reporter->user->new_file->span,
        };
        change.new_text = change.name;
        data_report(reporter, change);
    }
}

typedef TableReading TableReader(Arena *arena, const TableInModel *version);

static void compare_as(DataReporter *reporter, const TableInModel *old, const TableInModel *new, TableReader *read,
                       CellNaming naming, bool in_order) {
    TableReading before = read(reporter->scratch, old);
    TableReading after = read(reporter->scratch, new);
    data_compare_rows(reporter, &before, &after, naming, reporter->user->place.name, in_order);
}

static void compare_tables(DataReporter *reporter, const TableInModel *old, const TableInModel *new) {
    NodeKind kind = reporter->user->place.new->kind;
    if (kind == N_DATA) {
        data_compare_series(reporter, old, new);
    } else if (kind == N_PROPERTY) {
        data_compare_constants(reporter, old, new);
    } else if (kind == N_TABLE) {
        compare_as(reporter, old, new, read_matrix, CELLS_OF_MATRIX, false);
    } else if (kind == N_LINK) {
        compare_as(reporter, old, new, read_links, CELLS_OF_LINKS, false);
    } else if (kind == N_DIMENSION) {
        report_renamed_elements(reporter, old);
        compare_as(reporter, old, new, read_elements, CELLS_OF_ELEMENTS, true);
    } else {
        // A row's place is its INDEX, unless other arrays give it one.
        assert(kind == N_INSTANCE);
        compare_as(reporter, old, new, read_instances, CELLS_OF_INSTANCES, !array_of(new)->dimensions.count);
    }
}

typedef VEC(TableInModel *) TablesInModel;

// From each N_FILE that the model has read to its TablesInModel. A part's LINK reads its file for each of its owners.
static Map list_tables(Arena *arena, const Model *model) {
    Map by_file = {0};
    Map by_table = {0};
    VEC_EACH (loaded, &model->data_tables) {
        TableInModel *table = NEW(arena, TableInModel);
        *table = (TableInModel){.model = model, .table = loaded->data_table};
        *map_slot_at(arena, &by_table, loaded->data_table) = table;

        void **slot = map_slot_at(arena, &by_file, loaded->file);
        if (!*slot) *slot = NEW(arena, TablesInModel);
        TablesInModel *tables = *slot;
        VEC_PUSH(arena, tables, table);
    }

    VEC_EACH (use, &model->data_table_uses) {
        TableInModel *table = map_get_at(&by_table, use->data_table);
        VEC_PUSH(arena, &table->uses, use);
    }
    return by_file;
}

static void compare_models(DataReporter *reporter, FileUsers *users, const Model *old, const Model *new) {
    static const Map no_renames;
    Map old_tables = list_tables(reporter->scratch, old);
    Map new_tables = list_tables(reporter->scratch, new);

    VEC_EACH (user, users) {
        const TablesInModel *before = map_get_at(&old_tables, user->old_file);
        const TablesInModel *after = map_get_at(&new_tables, user->new_file);
        if (!before || !after) continue;

        reporter->user = user;
        for (size_t i = 0; i < before->count && i < after->count; i++) {
            before->items[i]->item = user->place.old;
            before->items[i]->renaming = (ModelRenames){&reporter->renames, old, new};
            after->items[i]->item = user->place.new;
            after->items[i]->renaming = (ModelRenames){&no_renames, new, new};
            compare_tables(reporter, before->items[i], after->items[i]);
        }
        user->compared = true;
    }
}

// ---- Tables as they stand

// NULL where it cannot be read.
static const Source *source_of(Workspace *workspace, const Node *file) {
    return workspace_read_table(workspace, table_file_of(&workspace->arena, file), file->span);
}

// A row goes by its first cell, and where that is repeated, by its number too.
static TableReading read_plainly(Arena *arena, const DataTable *table) {
    TableReading reading = table_reading_new(arena, table);
    for (size_t column = 1; column < data_table_columns(table); column++) reading.columns[column] = COLUMN_NUMBERS;

    Map seen = {0};
    for (size_t row = 0; row < data_table_rows(table); row++) {
        const char *name = cell_text(arena, table, row, 0);
        const char *key = data_table_fold(arena, name, strlen(name));
        void **slot = map_slot(arena, &seen, key, strlen(key));
        reading.rows[row] = *slot ? arena_printf(arena, "%s, row %zu", name, row + 1) : name;
        *slot = arena;
    }
    return reading;
}

static void report_file(DataReporter *reporter, ChangeKind kind, const char *detail) {
    const FileUser *user = reporter->user;
    ModelChange change = {
        .change = kind,
        .kind = "data",
        .name = user->place.name,
        .detail = detail,
        .lacks_old_file = kind == CHANGE_ADDED,
        .old_span = user->old_file->span,
        .new_span = user->new_file->span,
    };
    data_report(reporter, change);
}

// `broken` says that some DEFINE compiles in one version alone.
static void compare_plainly(DataReporter *reporter, Workspace *workspace, bool broken) {
    const Source *old_source = source_of(workspace, reporter->user->old_file);
    const Source *new_source = source_of(workspace, reporter->user->new_file);
    if (!old_source) return report_file(reporter, CHANGE_ADDED, "which the old version cannot read");
    if (!new_source) return report_file(reporter, CHANGE_REMOVED, "which the new version cannot read");

    const DataTable *old = data_table_read(reporter->scratch, &workspace->diagnostics, old_source);
    const DataTable *new = data_table_read(reporter->scratch, &workspace->diagnostics, new_source);
    size_t earlier = reporter->changes->count;
    if (old && new) {
        TableReading before = read_plainly(reporter->scratch, old);
        TableReading after = read_plainly(reporter->scratch, new);
        data_compare_rows(reporter, &before, &after, CELLS_OF_INSTANCES, reporter->user->place.name, true);
    }

    if (broken)
        report_file(reporter, CHANGE_CHANGED, "while only one version compiles");
    else if (reporter->changes->count == earlier)
        report_file(reporter, CHANGE_CHANGED, "in its layout, with no model to tell whether that counts");
}

// ---- The whole

static bool files_differ(Workspace *workspace, const FileUser *user) {
    const Source *old = source_of(workspace, user->old_file);
    const Source *new = source_of(workspace, user->new_file);
    if (!old || !new) return old != new;
    return old->size != new->size || memcmp(old->text, new->text, new->size) != 0;
}

static void keep_differing(Workspace *workspace, FileUsers *users) {
    size_t kept = 0;
    VEC_EACH (user, users)
        if (files_differ(workspace, user)) users->items[kept++] = *user;
    users->count = kept;
}

static Map list_renamed_headers(Arena *arena, const ModelChanges *changes) {
    Map renamed = {0};
    VEC_EACH (change, changes) {
        if (change->change != CHANGE_RENAMED) continue;
        const char *key = data_table_key(arena, change->old->name->text, change->old->name->size);
        *map_slot(arena, &renamed, key, strlen(key)) = (void *)change->new->name->text;
    }
    return renamed;
}

// Builds both versions of a DEFINE, and compares their data. False if just one builds.
static bool compare_define(DataReporter *reporter, FileUsers *users, const Package *old, const Package *new,
                           DefinePair pair) {
    BuildOptions options = {.arena = reporter->scratch};
    const Model *before = build_define(old, pair.old, options);
    const Model *after = build_define(new, pair.new, options);
    if (before && after) compare_models(reporter, users, before, after);

    diag_clear(&new->workspace->diagnostics);
    arena_free(reporter->scratch);
    return !before == !after;
}

static bool all_compared(const FileUsers *users) {
    VEC_EACH (user, users)
        if (!user->compared) return false;
    return true;
}

static void compare_data(ModelChanges *changes, FileUsers *users, const Package *old, const Package *new) {
    Workspace *workspace = new->workspace;
    Arena scratch = arena_scratch(&workspace->arena);
    DataReporter reporter = {
        .arena = &workspace->arena,
        .scratch = &scratch,
        .changes = changes,
        .renamed = list_renamed_headers(&workspace->arena, changes),
        .renames = list_renames(&workspace->arena, changes),
    };

    // Each of the file's own DEFINEs may read other cells. An imported one is asked only about what they leave.
    bool broken = false;
    size_t earlier = changes->count;
    DefinePairs pairs = pair_defines(old, new, changes);
    VEC_EACH (pair, &pairs) {
        if (!pair->in_old || !pair->in_new || (pair->imported && all_compared(users))) continue;
        if (!compare_define(&reporter, users, old, new, *pair)) broken = true;
    }

    // What has broken one DEFINE may lie in cells that the others do not read.
    bool unexplained = broken && changes->count == earlier;
    VEC_EACH (user, users) {
        reporter.user = user;
        if (!user->compared || unexplained) compare_plainly(&reporter, workspace, broken);
        diag_clear(&workspace->diagnostics);
        arena_free(&scratch);
    }
}

ModelChanges diff_with_data(const Package *old, const Package *new) {
    Workspace *workspace = new->workspace;
    FileUsers users = {0};
    ModelChanges changes = diff_declarations(old, new, &users);

    Diagnostics kept = diag_clear(&workspace->diagnostics);
    keep_differing(workspace, &users);
    if (users.count) compare_data(&changes, &users, old, new);
    workspace->diagnostics = kept;
    return changes;
}
