// A header names either one value, as results do, or a member, whose instances and elements other columns then name.
#include "compiler/study/observed_columns.h"

#include <string.h>

#include "compiler/graph/graph.h"
#include "compiler/tables/long_tables.h"

// What is known of one column.
typedef struct {
    const char *name;       // its header, or the name that the user gave it
    bool is_chosen;         // by the user
    bool is_key;            // of some member, or by the user's word
    const char *expression; // that the user compares it with, or NULL
    const char *value;      // the one that it names, or NULL
    LongTable *member;      // that it names, with a key for each axis; or NULL
    const char *lacking;    // an axis without a key, where it names a member in vain
} ObservedColumn;

typedef struct {
    const Model *model;
    const ObservedTable *given;
    const DataTable *data_table;
    size_t count;
    ObservedColumn *columns;
    Ids named_keys;
    Map by_name;    // the data_table_key of a chosen column's name, or of any without a choice, to the column
    Map seen;       // the names of the series so far
    LongTable *all; // whose one group is every row, once it is needed
    ObservedColumns *found;
} ColumnFinder;

static Span header_span(const ColumnFinder *finder, size_t column) {
    return data_table_header(finder->data_table, column).span;
}

// ---- What the user has said

// False after an error.
static bool find_header(const ColumnFinder *finder, const char *header, size_t *column) {
    if (data_table_find(finder->data_table, header, column)) return true;

    diag_error(finder->model->diagnostics, header_span(finder, 0), "there is no column named %s", header);
    return false;
}

// False after an error.
static bool name_columns(ColumnFinder *finder) {
    Arena *arena = finder->model->arena;
    for (size_t column = 0; column < finder->count; column++) {
        DataCell header = data_table_header(finder->data_table, column);
        finder->columns[column].name = arena_string(arena, header.text, header.size);
    }

    VEC_EACH (choice, &finder->given->columns) {
        const char *divider = strchr(*choice, '=');
        size_t column;
        if (!find_header(finder, divider ? divider + 1 : *choice, &column)) return false;

        finder->columns[column].is_chosen = true;
        if (divider) finder->columns[column].name = arena_trimmed(arena, *choice, divider);
    }

    VEC_EACH (match, &finder->given->matches) {
        const char *divider = strchr(*match, '=');
        size_t column;
        if (!find_header(finder, arena_trimmed(arena, *match, divider), &column)) return false;

        finder->columns[column].is_chosen = true;
        finder->columns[column].expression = divider + 1;
    }

    VEC_EACH (header, &finder->given->keys) {
        size_t column;
        if (!find_header(finder, *header, &column)) return false;

        finder->columns[column].is_key = true;
        VEC_PUSH(arena, &finder->named_keys, (uint32_t)column);
    }
    return true;
}

static bool may_be_series(const ColumnFinder *finder, size_t column) {
    if (finder->given->columns.count) return finder->columns[column].is_chosen;
    return column >= data_table_unnamed_columns(finder->data_table) && !finder->columns[column].is_key;
}

// ---- What the headers name

static void index_names(ColumnFinder *finder) {
    Arena *arena = finder->model->arena;
    for (size_t column = 0; column < finder->count; column++) {
        if (!may_be_series(finder, column) || finder->columns[column].expression) continue;

        const char *name = finder->columns[column].name;
        const char *key = data_table_key(arena, name, strlen(name));
        *map_slot(arena, &finder->by_name, key, strlen(key)) = &finder->columns[column];
    }
}

// Returns NULL if no column that may be a series has the name.
static ObservedColumn *column_named(const ColumnFinder *finder, const char *name) {
    const char *key = data_table_key(finder->model->arena, name, strlen(name));
    return map_get(&finder->by_name, key, strlen(key));
}

// Selects the values that a name stands for, without a word about it. Returns the hint for a name that is unknown.
static const char *try_selecting(const Model *model, const char *name, Outputs *matched) {
    Diagnostics kept = *model->diagnostics;
    *model->diagnostics = (Diagnostics){.arena = model->arena};
    select_values(model, &(Strings){.items = &name, .count = 1, .capacity = 1}, matched);

    Diagnostics trial = *model->diagnostics;
    *model->diagnostics = kept;
    return trial.list.count ? trial.list.items[0]->hint : NULL;
}

static const char *first_value_name(const Model *model, const Outputs *outputs) {
    return model_value_name(model, model->variables.items[outputs->items->variables[0]], outputs->items->first);
}

static void match_values(ColumnFinder *finder) {
    const Measure *matches = study_match_columns(finder->model, finder->data_table);
    for (size_t i = 0; i < finder->count; i++) {
        ObservedColumn *column = &finder->columns[i];
        if (column->expression) {
            column->value = column->name;
            continue;
        }
        if (!column->is_chosen) {
            column->value = matches[i].name;
            continue;
        }

        Outputs matched = {0};
        try_selecting(finder->model, column->name, &matched);
        if (outputs_count(&matched) == 1) column->value = first_value_name(finder->model, &matched);
    }
}

// Finds the key columns of a member whose values stand in this column: by the user's word, their headers, or their
// text.
static LongTable *find_keys(const ColumnFinder *finder, const Variable *member, size_t values) {
    LongTable *table = long_table_open(finder->model, finder->data_table, member, member->owner);
    table->taken[values] = true;
    VEC_EACH (key, &finder->named_keys) table->taken[*key] = true;

    long_table_match_headers(table);
    long_table_read_keys(table);
    VEC_EACH (key, &finder->named_keys) table->taken[*key] = long_table_match_cells(table, *key);

    for (size_t column = 0; column < finder->count && long_table_missing_axis(table); column++)
        if (!table->taken[column] && data_table_is_text(finder->data_table, column))
            long_table_match_cells(table, column);
    return table;
}

// Gives a member with instances or elements the column that is headed `Member` or `Class.Member`, if it has its keys.
static void match_member(ColumnFinder *finder, const Variable *member) {
    const Class *class = member_class(member);
    ObservedColumn *column = column_named(finder, member->name->text);
    if (!column && class->name)
        column =
            column_named(finder, arena_printf(finder->model->arena, "%s.%s", class->name->text, member->name->text));
    if (!column || column->member || !member->owner->rows.count) return;

    LongTable *table = find_keys(finder, member, (size_t)(column - finder->columns));
    column->lacking = long_table_missing_axis(table);
    if (column->lacking) return;

    column->member = table;
    for (uint32_t axis = 0; axis < table->rank; axis++) finder->columns[table->axes[axis].column].is_key = true;
}

static void report_unknown_name(const ColumnFinder *finder, size_t index) {
    const Model *model = finder->model;
    const ObservedColumn *column = &finder->columns[index];
    Span span = header_span(finder, index);

    Outputs matched = {0};
    const char *suggestion = try_selecting(model, column->name, &matched);
    if (outputs_count(&matched) == 0) {
        diag_error(model->diagnostics, span, "the column %s names no variable of the model", column->name)->hint =
            suggestion ? suggestion : "--column NAME=HEADER says which columns to fit, and what each is";
        return;
    }

    Text hint = {.arena = model->arena};
    text_addf(&hint, "name one, such as %s, or add a PROC for their total", first_value_name(model, &matched));
    if (column->lacking) text_addf(&hint, "; or give --by the column that names each %s", column->lacking);
    diag_error(model->diagnostics, span, "the column %s stands for %zu values", column->name, outputs_count(&matched))
        ->hint = text_string(&hint);
}

// ---- Series

// False after an error.
static bool read_times(ColumnFinder *finder) {
    bool *taken = NEW_ARRAY(finder->model->arena, bool, finder->count);
    for (size_t i = 0; i < finder->count; i++)
        taken[i] = finder->columns[i].is_key || finder->columns[i].is_chosen || finder->columns[i].member;

    TimeRequest request = {
        .calendar = &finder->model->calendar,
        .order = finder->given->order,
        .order_keyword = "--dates",
        .taken = taken,
        .prefers_time = true,
    };
    return data_table_times(finder->data_table, &request, &finder->found->times);
}

// Observations may repeat, but those that some text tells apart are more likely of different things.
static void warn_of_mixed_rows(const ColumnFinder *finder, const LongTable *table, const ObservedCells *cells) {
    const double *times = finder->found->times.values;
    for (size_t i = 1; i < cells->rows.count; i++) {
        uint32_t row = cells->rows.rows[i];
        uint32_t previous = cells->rows.rows[i - 1];
        size_t telling = times[row] == times[previous] ? long_table_telling_column(table, previous, row) : NO_COLUMN;
        if (telling == NO_COLUMN) continue;

        diag_warning(finder->model->diagnostics, header_span(finder, telling),
                     "rows of one time differ in this column, but are all fitted as observations of %s",
                     finder->columns[cells->column].name)
            ->hint = "if they are parts of a whole, fit a member that has those instances or elements, or add them up";
        return;
    }
}

// False after an error.
static bool add_series(ColumnFinder *finder, const LongTable *table, ObservedCells cells) {
    Arena *arena = finder->model->arena;
    void **seen = map_slot(arena, &finder->seen, cells.name, strlen(cells.name));
    if (*seen) {
        diag_error(finder->model->diagnostics, header_span(finder, cells.column), "there are two columns for %s",
                   cells.name);
        return false;
    }

    *seen = finder;
    warn_of_mixed_rows(finder, table, &cells);
    VEC_PUSH(arena, &finder->found->series, cells);
    return true;
}

// Adds a series for each instance and element that has rows. False after an error.
static bool add_member_series(ColumnFinder *finder, size_t column) {
    LongTable *table = finder->columns[column].member;
    table->taken[finder->found->times.column] = true;
    if (!long_table_group(table, finder->found->times.values)) return false;

    Rows rows = variable_rows(finder->model, table->member);
    for (uint32_t i = 0; i < rows.count; i++) {
        size_t group = long_table_group_of(table, rows_at(rows, i));
        if (group == SIZE_MAX) continue;

        const char *name = model_value_name(finder->model, table->member, rows_at(rows, i));
        if (!add_series(finder, table, (ObservedCells){name, column, table->groups.groups.items[group], true, NULL}))
            return false;
    }
    return true;
}

// False after an error.
static bool add_value_series(ColumnFinder *finder, size_t column) {
    if (!finder->all) {
        finder->all = long_table_open_plain(finder->model, finder->data_table);
        finder->all->taken[finder->found->times.column] = true;
        long_table_group(finder->all, finder->found->times.values);
    }

    RowGroup rows = finder->all->groups.groups.count ? finder->all->groups.groups.items[0] : (RowGroup){0};
    const ObservedColumn *known = &finder->columns[column];
    return add_series(finder, finder->all, (ObservedCells){known->value, column, rows, false, known->expression});
}

// The numbers of weeks or years beside the dates only say the time again.
static bool is_passed_over(const ColumnFinder *finder, size_t column) {
    if (finder->columns[column].is_chosen) return false;
    if (finder->columns[column].lacking) return false;

    bool dated = calendar_is_set(&finder->model->calendar);
    if (dated && data_table_heads_time(data_table_header(finder->data_table, column))) return true;
    return data_table_is_text(finder->data_table, column);
}

// False after an error.
static bool add_column(ColumnFinder *finder, size_t column) {
    if (finder->columns[column].member) return add_member_series(finder, column);
    if (finder->columns[column].value) return add_value_series(finder, column);
    if (is_passed_over(finder, column)) return true;

    report_unknown_name(finder, column);
    return false;
}

bool observed_columns_find(const Model *model, const ObservedTable *table, ObservedColumns *found) {
    size_t count = data_table_columns(table->data_table);
    ColumnFinder finder = {
        .model = model,
        .given = table,
        .data_table = table->data_table,
        .count = count,
        .columns = NEW_ARRAY(model->arena, ObservedColumn, count),
        .found = found,
    };
    if (!name_columns(&finder)) return false;

    index_names(&finder);
    match_values(&finder);
    VEC_EACH (variable, &model->variables)
        if (variable_is_visible(*variable) && (*variable)->table != GLOBAL_TABLE) match_member(&finder, *variable);
    if (!read_times(&finder)) return false;

    bool good = true;
    for (size_t column = 0; column < count; column++)
        if (column != found->times.column && may_be_series(&finder, column) && !add_column(&finder, column))
            good = false;
    if (!good || found->series.count) return good;

    diag_error(model->diagnostics, header_span(&finder, 0), "there is no series to fit")->hint =
        "the first column is the time, and each other is a variable of the model";
    return false;
}
