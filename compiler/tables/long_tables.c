#include "compiler/tables/long_tables.h"

#include <string.h>

#include "compiler/model/shaped_tables.h"
#include "runtime/data/headers.h"

enum { MOST_SUGGESTED = 10000 };

// ---- Axes

static uint32_t axis_size(const LongTable *table, const LongAxis *axis) {
    if (axis->dimension) return axis->dimension->whole->axis.size;
    return table_rows(table->model, table->class->table).count;
}

static const char *axis_name(const LongTable *table, const LongAxis *axis) {
    return axis->dimension ? axis->dimension->name->text : table->class->name->text;
}

// The name by which a file knows an element or an instance.
static const char *item_name(const LongTable *table, const LongAxis *axis, uint32_t item) {
    if (!axis->dimension) return instance_label(table->model, table->class->table, item);

    Text name = {.arena = table->model->arena};
    dimension_write_element(&name, axis->dimension->whole, item);
    return text_string(&name);
}

// Fills in a row's element or instance on each axis.
static void items_of_row(const LongTable *table, uint32_t row, uint32_t items[1 + MAX_AXES]) {
    const ShapedTable *shaped = table_shaped(table->model, table->member->table);
    bool has_instances = table->rank && !table->axes[0].dimension;

    items[0] = row_of_owner(table->model, table->member->table, row);
    if (shaped) shaped_positions(shaped, row, has_instances ? items + 1 : items);
}

static void add_axis(LongTable *table, const Dimension *dimension) {
    table->axes[table->rank] = (LongAxis){.dimension = dimension, .column = NO_COLUMN};
    table->rank++;
}

LongTable *long_table_open_plain(const Model *model, const DataTable *data_table) {
    LongTable *table = NEW(model->arena, LongTable);
    *table = (LongTable){
        .model = model,
        .data_table = data_table,
        .class = model->globals,
        .taken = NEW_ARRAY(model->arena, bool, data_table_columns(data_table)),
    };
    return table;
}

LongTable *long_table_open(const Model *model, const DataTable *data_table, const Variable *member,
                           const Class *class) {
    LongTable *table = long_table_open_plain(model, data_table);
    table->member = member;
    table->class = table_shaped(model, class->table) ? class->base : class;

    if (table->class->table != GLOBAL_TABLE) add_axis(table, NULL);
    const ShapedTable *shaped = table_shaped(model, member->table);
    for (uint32_t axis = 0; shaped && axis < shaped->rank; axis++) add_axis(table, member->shape->axes[axis]);
    return table;
}

uint32_t long_table_keys(const LongTable *table) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < table->rank; i++)
        if (table->axes[i].column != NO_COLUMN) count++;
    return count;
}

const char *long_table_missing_axis(const LongTable *table) {
    for (uint32_t i = 0; i < table->rank; i++)
        if (table->axes[i].column == NO_COLUMN) return axis_name(table, &table->axes[i]);
    return NULL;
}

// ---- Columns, by their headers

// How plainly a text speaks of an axis: 2 by its name, 1 as `From` does of Origin, -1 as it does of Destination.
static int likeness(const LongTable *table, const LongAxis *axis, DataCell text) {
    Arena *arena = table->model->arena;
    const char *name = axis_name(table, axis);
    const char *own = data_table_key(arena, name, strlen(name));
    const char *key = data_table_key(arena, text.text, text.size);
    if (!strcmp(key, own) || !strcmp(key, arena_printf(arena, "%ss", own))) return 2;

    return header_direction(text) * header_direction((DataCell){.text = name, .size = (uint32_t)strlen(name)});
}

// Gives an axis that has no column the one with this header, or with its plural.
static void offer_header(LongTable *table, LongAxis *axis, const char *header) {
    if (axis->column != NO_COLUMN) return;

    size_t column;
    bool has_unit;
    bool found = data_table_find_with_unit(table->data_table, header, &column, &has_unit) ||
                 data_table_find(table->data_table, arena_printf(table->model->arena, "%ss", header), &column);
    if (!found || table->taken[column]) return;
    if (likeness(table, axis, data_table_header(table->data_table, column)) < 0) return;

    axis->column = column;
    table->taken[column] = true;
}

void long_table_match_headers(LongTable *table) {
    LongAxis *const end = table->axes + table->rank;
    for (LongAxis *axis = table->axes; axis < end; axis++) offer_header(table, axis, axis_name(table, axis));

    // Other names for the same things come second, so that Origin does not take Region's column.
    for (LongAxis *axis = table->axes; axis < end; axis++) {
        if (axis->dimension) {
            VEC_EACH (other, &table->model->dimensions.all)
                if ((*other)->whole == axis->dimension->whole) offer_header(table, axis, (*other)->name->text);
        } else {
            for (const Class *base = table->class->base; base; base = base->base)
                offer_header(table, axis, base->name->text);
        }
    }
}

// ---- Columns, by their cells

// How well a column's labels suit an axis.
typedef struct {
    LongAxis axis; // as it would be with that column
    uint32_t found;
    int vote; // above 0 where the column's header speaks for the axis, and below where against it
    enum { FITS_NOT, FITS_PARTLY, FITS_WITH_SPARE_LABELS, FITS_EXACTLY } grade;
} AxisFit;

// An instance goes by its whole name, such as `Towns[Lyon]`, or else by its label.
static uint32_t label_of_item(const LongTable *table, const LongAxis *axis, uint32_t item) {
    if (!axis->dimension) {
        uint32_t label = key_column_find(axis->key, model_row_name(table->model, table->class->table, item));
        if (label != NO_LABEL) return label;
    }
    return key_column_find(axis->key, item_name(table, axis, item));
}

static AxisFit fit_axis(const LongTable *table, const LongAxis *axis, const KeyColumn *key) {
    uint32_t size = axis_size(table, axis);
    AxisFit fit = {.axis = {axis->dimension, key->column, key, NEW_ARRAY(table->model->arena, uint32_t, size)}};
    for (uint32_t item = 0; item < size; item++) {
        fit.axis.labels[item] = label_of_item(table, &fit.axis, item);
        if (fit.axis.labels[item] != NO_LABEL) fit.found++;
    }

    if (!fit.found) return fit;
    fit.grade = FITS_PARTLY;
    if (fit.found == size) fit.grade = key->first_rows.count == size ? FITS_EXACTLY : FITS_WITH_SPARE_LABELS;
    return fit;
}

static bool fits_better(const AxisFit *fit, const AxisFit *other) {
    if (fit->found && other->found && fit->vote != other->vote) return fit->vote > other->vote;
    if (fit->grade != other->grade) return fit->grade > other->grade;
    return fit->grade == FITS_PARTLY && fit->found > other->found;
}

void long_table_read_keys(LongTable *table) {
    for (LongAxis *axis = table->axes; axis < table->axes + table->rank; axis++) {
        if (axis->column == NO_COLUMN) continue;

        AxisFit fit = fit_axis(table, axis, key_column_read(table->model->arena, table->data_table, axis->column));
        if (fit.found || data_table_is_text(table->data_table, axis->column)) {
            *axis = fit.axis;
        } else {
            table->taken[axis->column] = false;
            axis->column = NO_COLUMN;
        }
    }
}

// Gives a column to the first of the axes that it suits best, among those with a column or those without.
static bool match_best(LongTable *table, size_t column, Corner header, bool keyed) {
    const KeyColumn *key = key_column_read(table->model->arena, table->data_table, column);
    LongAxis *chosen = NULL;
    AxisFit best = {.grade = FITS_NOT};

    for (LongAxis *axis = table->axes; axis < table->axes + table->rank; axis++) {
        if ((axis->column != NO_COLUMN) != keyed) continue;

        AxisFit fit = fit_axis(table, axis, key);
        fit.vote = likeness(table, axis, header.side) - likeness(table, axis, header.top);
        if (!fits_better(&fit, &best)) continue;
        best = fit;
        chosen = axis;
    }
    if (!chosen) return false;

    if (keyed) table->taken[chosen->column] = false;
    table->taken[column] = true;
    *chosen = best.axis;
    return true;
}

// A key column's header speaks only of its own cells.
static Corner key_header(const LongTable *table, size_t column) {
    return (Corner){data_table_header(table->data_table, column), {.text = ""}};
}

bool long_table_match_cells(LongTable *table, size_t column) {
    return long_table_missing_axis(table) && match_best(table, column, key_header(table, column), false);
}

bool long_table_match_side(LongTable *table, size_t column) {
    Corner corner = header_corner(data_table_header(table->data_table, column));
    return long_table_missing_axis(table) && match_best(table, column, corner, false);
}

bool long_table_match_named(LongTable *table, size_t column, Span span) {
    if (long_table_match_cells(table, column) || match_best(table, column, key_header(table, column), true))
        return true;

    // A class without instances reads nothing.
    if (!table->class->rows.count) return true;

    const Model *model = table->model;
    Text axes = {.arena = model->arena};
    for (uint32_t i = 0; i < table->rank; i++)
        text_addf(&axes, "%s%s", i ? " or " : "", axis_name(table, &table->axes[i]));

    DataCell header = data_table_header(table->data_table, column);
    diag_error(model->diagnostics, span, "no cell of the column \"%.*s\" names any %s", (int)header.size, header.text,
               text_string(&axes));
    return false;
}

// ---- Rows

// False after an error about the first row that has no label.
static bool check_filled(const LongTable *table, const LongAxis *axis) {
    for (size_t row = 0; row < data_table_rows(table->data_table); row++) {
        if (axis->key->label_of[row] != NO_LABEL) continue;

        Span span = data_table_cell(table->data_table, row, axis->column).span;
        Diagnostic *error = diag_error(table->model->diagnostics, span, "this row names no %s", axis_name(table, axis));
        error->hint = data_table_hint_of_second_header(table->data_table, row);
        if (!error->hint) error->hint = "write the name in every row, also where it repeats the one above";
        return false;
    }
    return true;
}

static DataCell cell_of_label(const LongTable *table, const LongAxis *axis, uint32_t label) {
    return data_table_cell(table->data_table, axis->key->first_rows.items[label], axis->column);
}

// Returns NULL if no name is near.
static const char *suggest_item(const LongTable *table, const LongAxis *axis, DataCell cell) {
    Suggestion suggestion = {.wanted = arena_string(table->model->arena, cell.text, cell.size)};
    for (uint32_t item = 0; item < axis_size(table, axis) && item < MOST_SUGGESTED; item++)
        suggestion_offer(&suggestion, item_name(table, axis, item));
    return suggestion.best ? arena_printf(table->model->arena, "did you mean %s?", suggestion.best) : NULL;
}

// `things` are rows or columns, and `kind` is what their labels should be.
static void warn_of_unknown(const LongTable *table, const LongAxis *axis, const LeftOut *left_out, const char *things,
                            const char *kind) {
    const char *reason = arena_printf(table->model->arena, "the model has no such %s", kind);
    Diagnostic *warning = left_out_warn(left_out, table->model, things, reason);
    if (!warning) return;

    const char *suggestion = suggest_item(table, axis, left_out->first);
    if (suggestion || !table->ignored) warning->hint = suggestion;
}

void long_table_warn_of_columns(const LongTable *table, const LeftOut *left_out) {
    Text kind = {.arena = table->model->arena};
    const LongAxis *last = NULL;
    for (const LongAxis *axis = table->axes; axis < table->axes + table->rank; axis++) {
        if (axis->column != NO_COLUMN) continue;
        text_addf(&kind, "%s%s", last ? " and " : "", axis_name(table, axis));
        last = axis;
    }

    assert(last);
    warn_of_unknown(table, last, left_out, "columns", text_string(&kind));
}

// A table may cover more than the model does, but a misspelt name would lose its row without a sign.
static void warn_of_unknown_labels(const LongTable *table, const LongAxis *axis) {
    const Model *model = table->model;
    size_t labels = axis->key->first_rows.count;
    bool *known = NEW_ARRAY(model->arena, bool, labels);
    for (uint32_t item = 0; item < axis_size(table, axis); item++)
        if (axis->labels[item] != NO_LABEL) known[axis->labels[item]] = true;

    LeftOut left_out = {.listed = {.arena = model->arena}};
    for (uint32_t label = 0; label < labels; label++) {
        if (known[label]) continue;

        DataCell cell = cell_of_label(table, axis, label);
        if (!table->ignored || !ignored_has(model, table->ignored, cell)) left_out_add(&left_out, cell);
    }
    warn_of_unknown(table, axis, &left_out, "rows", axis_name(table, axis));
}

bool long_table_group(LongTable *table, const double *times) {
    const KeyColumn *keys[1 + MAX_AXES];
    size_t count = 0;
    for (const LongAxis *axis = table->axes; axis < table->axes + table->rank; axis++) {
        if (axis->column == NO_COLUMN) continue;
        if (!check_filled(table, axis)) return false;

        if (table->class->rows.count) warn_of_unknown_labels(table, axis);
        keys[count] = axis->key;
        count++;
    }

    table->groups = row_groups_make(table->model->arena, data_table_rows(table->data_table), keys, count, times);
    return true;
}

size_t long_table_group_of(const LongTable *table, uint32_t row) {
    uint32_t items[1 + MAX_AXES] = {0};
    items_of_row(table, row, items);

    uint32_t labels[1 + MAX_AXES] = {0};
    size_t count = 0;
    for (uint32_t i = 0; i < table->rank; i++) {
        if (table->axes[i].column == NO_COLUMN) continue;
        labels[count] = table->axes[i].labels[items[i]];
        count++;
    }
    return row_groups_find(&table->groups, labels);
}

static void add_item_name(Text *names, const LongTable *table, uint32_t axis, uint32_t item) {
    if (names->count) text_add_char(names, ',');
    text_add(names, item_name(table, &table->axes[axis], item));
}

const char *long_table_names(const LongTable *table, uint32_t row, bool keyed) {
    uint32_t items[1 + MAX_AXES] = {0};
    items_of_row(table, row, items);

    Text names = {.arena = table->model->arena};
    for (uint32_t i = 0; i < table->rank; i++)
        if ((table->axes[i].column != NO_COLUMN) == keyed) add_item_name(&names, table, i, items[i]);
    return text_string(&names);
}

bool long_table_can_reverse(const LongTable *table) {
    if (table->rank - long_table_keys(table) != 2) return false;

    const Dimension *wholes[2] = {0};
    size_t count = 0;
    for (const LongAxis *axis = table->axes; axis < table->axes + table->rank; axis++) {
        if (axis->column != NO_COLUMN) continue;
        if (axis->dimension) wholes[count] = axis->dimension->whole;
        count++;
    }
    return wholes[0] != wholes[1];
}

const char *long_table_names_reversed(const LongTable *table, uint32_t row) {
    uint32_t items[1 + MAX_AXES] = {0};
    items_of_row(table, row, items);

    Text names = {.arena = table->model->arena};
    for (uint32_t i = table->rank; i-- > 0;)
        if (table->axes[i].column == NO_COLUMN) add_item_name(&names, table, i, items[i]);
    return text_string(&names);
}

bool long_table_lacks_key_between(const LongTable *table, uint32_t row, uint32_t other) {
    uint32_t items[1 + MAX_AXES] = {0};
    uint32_t other_items[1 + MAX_AXES] = {0};
    items_of_row(table, row, items);
    items_of_row(table, other, other_items);

    for (uint32_t i = 0; i < table->rank; i++)
        if (table->axes[i].dimension && table->axes[i].column == NO_COLUMN && items[i] != other_items[i]) return true;
    return false;
}

size_t long_table_telling_column(const LongTable *table, size_t row, size_t other) {
    for (size_t column = 0; column < data_table_columns(table->data_table); column++) {
        DataCell a = data_table_cell(table->data_table, row, column);
        DataCell b = data_table_cell(table->data_table, other, column);
        if (table->taken[column] || data_table_is_gap(a) || data_table_is_gap(b)) continue;
        if (data_table_is_number(a) || data_table_is_number(b)) continue;
        if (a.size != b.size || memcmp(a.text, b.text, a.size) != 0) return column;
    }
    return NO_COLUMN;
}
