// Reads a table from a file for a model, and takes its cells for names.
#include "compiler/tables/data_tables.h"

#include <string.h>

#include "compiler/format/format.h"
#include "runtime/data/headers.h"
#include "runtime/data/words.h"

enum { LISTED_LABELS = 3 };

const DataTable *load_data_table(Model *model, const Node *file) {
    return load_data_table_ignoring(model, file, &(Map){0});
}

const DataTable *load_data_table_ignoring(Model *model, const Node *file, const Map *ignored) {
    if (file->kind != N_FILE) return NULL;

    const Source *source = workspace_read_table(model->workspace, table_file_of(model->arena, file), file->span);
    if (!source) return NULL;

    const DataTable *data_table = data_table_read_ignoring(model->arena, model->diagnostics, source, ignored);
    if (data_table) VEC_PUSH(model->arena, &model->data_tables, (LoadedTable){file, data_table});
    return data_table;
}

void ignored_add(Model *model, Map *ignored, const Node *name) {
    if (name->kind != N_NAME) return;

    const char *key = data_table_key(model->arena, name->name->text, name->name->size);
    *map_slot(model->arena, ignored, key, strlen(key)) = ignored;
}

bool ignored_has(const Model *model, const Map *ignored, DataCell cell) {
    const char *key = data_table_key(model->arena, cell.text, cell.size);
    return map_get(ignored, key, strlen(key)) != NULL;
}

void left_out_add(LeftOut *left_out, DataCell label) {
    if (!left_out->count) left_out->first = label;
    if (left_out->count < LISTED_LABELS)
        text_addf(&left_out->listed, "%s`%.*s`", left_out->count ? ", " : "", (int)label.size, label.text);
    left_out->count++;
}

Diagnostic *left_out_warn(const LeftOut *left_out, const Model *model, const char *things, const char *reason) {
    if (!left_out->count) return NULL;

    Text listed = left_out->listed;
    if (left_out->count > LISTED_LABELS) text_addf(&listed, " and %zu more", left_out->count - LISTED_LABELS);

    DataCell first = left_out->first;
    Diagnostic *warning = diag_warning(model->diagnostics, first.span, "the %s for %s are left out, since %s", things,
                                       text_string(&listed), reason);
    warning->hint = arena_printf(model->arena, "if that is meant, add IGNORE \"%.*s\" after the file's name",
                                 (int)first.size, first.text);
    return warning;
}

void note_data_table_use(Model *model, DataTableUse use) {
    VEC_PUSH(model->arena, &model->data_table_uses, use);
}

const Name *cell_name(Model *model, DataCell cell) {
    return name_intern(&model->workspace->names, cell.text, cell.size);
}

bool header_is(Model *model, DataCell header, const Name *name) {
    return !strcmp(data_table_key(model->arena, header.text, header.size),
                   data_table_key(model->arena, name->text, name->size));
}

Labels *load_labels(Model *model, const DataTable *data_table, size_t column, const Name *whose) {
    size_t errors = model->diagnostics->errors;
    Labels *labels = labels_new(model->arena, (uint32_t)data_table_rows(data_table));

    for (uint32_t row = 0; row < labels->count; row++) {
        DataCell cell = data_table_cell(data_table, row, column);
        labels_set(labels, row, cell.text, cell.size);
        if (cell.size) continue;

        diag_error(model->diagnostics, cell.span, "this row of %s has no name", whose->text)->hint =
            data_table_hint_of_second_header(data_table, row);
    }

    for (uint32_t row = 0; row < labels->count; row++) {
        const char *label = labels->texts[row];
        if (!*label) continue;

        bool is_new = labels_index(labels, row);
        if (is_new) continue;

        Span span = data_table_cell(data_table, row, column).span;
        Diagnostic *error = diag_error(model->diagnostics, span, "%s already has a row named %s", whose->text, label);
        error->hint = "names ignore case";
    }
    return model->diagnostics->errors == errors ? labels : NULL;
}

size_t label_column(const DataTable *data_table) {
    size_t after_index = data_table_index_columns(data_table);
    if (!data_table_rows(data_table)) return 0;

    DataCell cell = data_table_cell(data_table, 0, after_index);
    bool is_name = cell.size && !data_table_is_number(cell);
    return is_name ? after_index : 0;
}

bool is_percent(const char *unit) {
    if (!unit) return false;

    // The word must be a factor of the numerator.
    for (const char *at = unit; *at && *at != '/'; at += strspn(at, " *()")) {
        DataCell word = {.text = at, .size = (uint32_t)strcspn(at, " *()/")};
        if (word_is_among(word, "% percent percents")) return true;
        at += word.size;
    }
    return false;
}

const char *declared_unit_text(const Model *model, const Node *member) {
    if (!node_unit(member)) return NULL;

    Text unit = {.arena = model->arena};
    format_unit(&unit, node_unit(member));
    return text_string(&unit);
}

bool declares_percent(const Model *model, const Node *member) {
    return is_percent(declared_unit_text(model, member));
}

const char *instance_label(const Model *model, uint32_t table, uint32_t row) {
    const Instance *instance = model_instance_at(model, table, row);
    if (!instance->array) return model_row_name(model, table, row);

    Text label = {.arena = model->arena};
    instance_write_index(&label, instance, row - instance->first);
    return text_string(&label);
}
