#include "compiler/tables/member_sources.h"

#include <string.h>

#include "compiler/model/shaped_tables.h"
#include "compiler/tables/data_tables.h"
#include "runtime/data/headers.h"

// ---- The declaration

static const Node *from_of(const MemberSource *source) {
    return source->node->kids[MEMBER_VALUE];
}

const char *source_file_name(const MemberSource *source) {
    return from_of(source)->kids[FROM_FILE]->name->text;
}

static bool is_by(const Node *clause) {
    return clause->variant == FROM_BY || clause->variant == FROM_AND_BY;
}

static bool is_ignore(const Node *clause) {
    return clause->variant == FROM_IGNORE || clause->variant == FROM_AND_IGNORE;
}

const Node *source_clause(const MemberSource *source, FromClause kind) {
    const Node *from = from_of(source);
    for (uint32_t i = FROM_CLAUSES; i < from->count; i++)
        if (from->kids[i]->variant == kind) return from->kids[i];
    return NULL;
}

// `advice` is the hint where no header is near the name.
static void report_unknown_column(const MemberSource *source, const char *name, Span span, const char *advice) {
    Model *model = source->model;
    Suggestion suggestion = {.wanted = name};
    for (size_t column = 0; column < data_table_columns(source->data_table); column++)
        if (!source->table->taken[column])
            suggestion_offer(&suggestion, cell_name(model, data_table_header(source->data_table, column))->text);

    Diagnostic *error =
        diag_error(model->diagnostics, span, "%s has no column named %s", source_file_name(source), name);
    error->hint = suggestion.best ? arena_printf(model->arena, "did you mean %s?", suggestion.best) : advice;
}

static const char *advice_on_values(const MemberSource *source) {
    if (source->node->kind == N_DATA && !source_may_be_long(source))
        return "the first column is the time, and COLUMN \"name\" picks one of the others";
    return "COLUMN \"name\" picks the column of values, and BY \"name\" one of instances or elements";
}

// COLUMN is no advice here, since it would give all of them one column's numbers.
static const char *advice_on_own_columns(const MemberSource *source) {
    return arena_printf(source->model->arena,
                        "each %s reads the column that is headed by its name, unless BY \"name\" picks a column that "
                        "has those names",
                        long_table_missing_axis(source->table));
}

// Reports a clause that cannot stand in this declaration.
static bool check_clause(const MemberSource *source, const Node *clause) {
    const char *name = source->variable->name->text;
    const char *fault = NULL;
    if (is_by(clause)) {
        if (!source->table->rank) fault = "has neither instances nor dimensions, so BY has nothing to name";
    } else if (clause != source_clause(source, clause->variant)) {
        fault = clause->variant == FROM_COLUMN ? "has COLUMN twice" : "has DATES twice";
    } else if (clause->variant == FROM_DATES && source->node->kind != N_DATA) {
        fault = "is a PROPERTY, which has no times and so no DATES";
    }

    if (fault) diag_error(source->model->diagnostics, clause->span, "%s %s", name, fault);
    return !fault;
}

// Takes the column that a COLUMN or a BY names. False after an error.
static bool take_named_column(MemberSource *source, const Node *clause) {
    size_t column;
    bool has_unit;
    if (!data_table_find_with_unit(source->data_table, clause->name->text, &column, &has_unit)) {
        report_unknown_column(source, clause->name->text, clause->span, advice_on_values(source));
        return false;
    }
    if (source->table->taken[column]) {
        diag_error(source->model->diagnostics, clause->span, "the column %s is named twice", clause->name->text);
        return false;
    }

    source->table->taken[column] = true;
    source->columns[column].choice = has_unit ? COLUMN_BY_BARE_NAME : COLUMN_BY_CLAUSE;
    if (clause->variant == FROM_COLUMN) source->values = column;
    return true;
}

static const Map *list_ignored(Model *model, const Node *from) {
    Map *ignored = NEW(model->arena, Map);
    for (uint32_t i = FROM_CLAUSES; i < from->count; i++)
        if (is_ignore(from->kids[i])) ignored_add(model, ignored, from->kids[i]);
    return ignored;
}

// A declaration without a unit has that of the one that it replaces.
static const char *unit_of_source(const MemberSource *source) {
    const Node *node = source->node;
    for (const Class *class = source->class; class && !node_unit(node); class = class->base) {
        const Node *declaration = map_get_at(&class->declarations, source->variable->name->key);
        if (declaration) node = declaration;
    }
    return declared_unit_text(source->model, node_unit(node) ? node : source->variable->node);
}

MemberSource *source_open(Model *model, Variable *variable, Class *class, const Node *node) {
    const Node *from = node->kids[MEMBER_VALUE];
    if (from->kind != N_FROM) return NULL;

    const Map *ignored = list_ignored(model, from);
    const DataTable *data_table = load_data_table_ignoring(model, from->kids[FROM_FILE], ignored);
    if (!data_table) return NULL;

    MemberSource *source = NEW(model->arena, MemberSource);
    *source = (MemberSource){
        .model = model,
        .node = node,
        .variable = variable,
        .class = class,
        .data_table = data_table,
        .table = long_table_open(model, data_table, variable, class),
        .columns = NEW_ARRAY(model->arena, SourceColumn, data_table_columns(data_table)),
        .values = NO_COLUMN,
    };
    source->target = (ColumnTarget){variable->name->text, unit_of_source(source), node->kind == N_DATA};
    source->table->ignored = ignored;

    for (uint32_t i = FROM_CLAUSES; i < from->count; i++) {
        const Node *clause = from->kids[i];
        if (clause->kind != N_NAME) return NULL;
        if (is_ignore(clause)) continue;
        if (!check_clause(source, clause)) return NULL;
        if (clause->variant != FROM_DATES && !take_named_column(source, clause)) return NULL;
    }

    for (size_t column = 0; column < data_table_columns(data_table); column++) {
        DataCell header = data_table_header(data_table, column);
        if (ignored_has(model, ignored, header)) source->table->taken[column] = true;
        if (memchr(header.text, ',', header.size)) source->has_joined_headers = true;
    }

    long_table_match_headers(source->table);
    return source;
}

bool source_may_be_long(const MemberSource *source) {
    return long_table_keys(source->table) || source_clause(source, FROM_BY);
}

// ---- Columns

// Also notes how the column was found, for its reader.
static bool find_free_column(const MemberSource *source, const char *name, size_t *column) {
    bool has_unit;
    if (!data_table_find_with_unit(source->data_table, name, column, &has_unit)) return false;
    if (source->table->taken[*column]) return false;

    source->columns[*column].choice = has_unit ? COLUMN_BY_BARE_NAME : COLUMN_BY_HEADER;
    return true;
}

// The one column that is neither taken nor an index, and perhaps no text; NO_COLUMN if there is not just one.
static size_t only_free_column(const MemberSource *source, bool may_be_text) {
    const DataTable *data_table = source->data_table;

    size_t found = NO_COLUMN;
    for (size_t column = data_table_unnamed_columns(data_table); column < data_table_columns(data_table); column++) {
        if (source->table->taken[column] || (!may_be_text && data_table_is_text(data_table, column))) continue;
        if (found != NO_COLUMN) return NO_COLUMN;
        found = column;
    }
    return found;
}

// Finds the column with the member's name, or else the only one; or returns NO_COLUMN.
static size_t find_values(const MemberSource *source) {
    size_t named;
    bool is_named = find_free_column(source, source->variable->name->text, &named);
    if (is_named && source->columns[named].choice == COLUMN_BY_HEADER) return named;

    size_t only = only_free_column(source, true);
    if (only == NO_COLUMN) only = only_free_column(source, false);
    if (only == NO_COLUMN || (is_named && named != only)) return is_named ? named : NO_COLUMN;

    source->columns[only].choice = COLUMN_BY_DEFAULT;
    return only;
}

bool source_choose_values(MemberSource *source) {
    if (source->values == NO_COLUMN) source->values = find_values(source);
    if (source->values != NO_COLUMN) return true;

    report_unknown_column(source, source->variable->name->text, source->node->name_span, advice_on_values(source));
    return false;
}

bool source_read_keys(MemberSource *source) {
    long_table_read_keys(source->table);

    const Node *from = from_of(source);
    for (uint32_t i = FROM_CLAUSES; i < from->count; i++) {
        const Node *clause = from->kids[i];
        size_t column;
        bool has_unit;
        if (!is_by(clause)) continue;
        if (!data_table_find_with_unit(source->data_table, clause->name->text, &column, &has_unit)) continue;
        if (!long_table_match_named(source->table, column, clause->span)) return false;
    }
    return true;
}

bool source_covers(const MemberSource *source, uint32_t row) {
    const Definition *definition = variable_definition(source->variable, row);
    const DeclaredPiece *declared = map_get_at(&source->model->dimensions.pieces, source->node);

    // The globals' rows have no definitions while they are checked.
    if (!source->model->build->has_instances) return !declared || rows_contain(declared->piece.elements, row);
    if (!definition || definition->node != source->node) return false;

    const Connection *connection = source->variable->connection;
    return !connection || connection_is_active(connection, row_of_owner(source->model, source->class->table, row));
}

bool source_own_column(const MemberSource *source, uint32_t row, size_t *column) {
    const Model *model = source->model;
    if (!long_table_missing_axis(source->table)) return false;

    // Its whole name comes first, and then its names on the axes without a key.
    if (!long_table_keys(source->table)) {
        uint32_t table = source->class->table;
        const char *whole = table_shaped(model, table) ? model_value_name(model, source->variable, row)
                                                       : model_row_name(model, table, row);
        if (find_free_column(source, whole, column)) return true;
    }

    const char *names = long_table_names(source->table, row, false);
    if (find_free_column(source, names, column)) return true;
    if (!source->has_joined_headers) return false;

    // Two rows of headers may have the member's name above the elements, or the dimensions the other way round.
    if (find_free_column(source, arena_printf(model->arena, "%s,%s", source->target.name, names), column)) return true;
    return long_table_can_reverse(source->table) &&
           find_free_column(source, long_table_names_reversed(source->table, row), column);
}

// Whether some row's own column is `wanted`, or with NO_COLUMN is there at all.
static bool has_own_column(const MemberSource *source, size_t wanted) {
    for (uint32_t i = 0; i < source->class->rows.count; i++) {
        size_t column;
        if (!source_own_column(source, rows_at(source->class->rows, i), &column)) continue;
        if (wanted == NO_COLUMN || column == wanted) return true;
    }
    return false;
}

void source_match_labels(MemberSource *source) {
    size_t column = label_column(source->data_table);
    if (long_table_keys(source->table) || source->table->taken[column]) return;
    if (data_table_columns(source->data_table) < 2 || has_own_column(source, column)) return;

    long_table_match_side(source->table, column);
}

// ---- Groups

static void note_keys(const MemberSource *source) {
    const LongTable *table = source->table;
    for (const LongAxis *axis = table->axes; axis < table->axes + table->rank; axis++) {
        if (axis->column == NO_COLUMN) continue;
        note_data_table_use(source->model, (DataTableUse){source->data_table, DATA_TABLE_KEYS, axis->column,
                                                          .by_instance = !axis->dimension});
    }
}

// Where the times run along the header, only keys can tell the member's rows apart. False after an error.
static bool check_across(MemberSource *source) {
    const Model *model = source->model;
    const char *missing = long_table_missing_axis(source->table);
    if (missing && has_own_column(source, source->time_columns.items[0])) {
        diag_error(model->diagnostics, source->node->name_span,
                   "the headers of %s name each %s, and no column is headed as the time", source_file_name(source),
                   missing)
            ->hint = "give the column of times the header `time`, or read constants with a PROPERTY";
        return false;
    }
    if (missing && !long_table_keys(source->table)) {
        diag_error(model->diagnostics, source->node->name_span,
                   "the times of %s run along its header, but its rows name no %s", source_file_name(source), missing)
            ->hint = "BY \"name\" picks the column that has those names";
        return false;
    }

    VEC_EACH (column, &source->time_columns) source->table->taken[*column] = true;
    if (missing) source_warn_of_copies(source);
    return true;
}

// Settles the column of a long table whose header has nothing of an axis without a key. False after an error.
static bool share_values(MemberSource *source) {
    source->values = find_values(source);
    if (source->values == NO_COLUMN) {
        diag_error(source->model->diagnostics, source->node->name_span,
                   "%s has no column named %s, and none for any %s", source_file_name(source), source->target.name,
                   long_table_missing_axis(source->table))
            ->hint = advice_on_own_columns(source);
        return false;
    }

    source_warn_of_copies(source);
    return true;
}

bool source_group(MemberSource *source, const double *times) {
    if (!long_table_group(source->table, times)) return false;
    note_keys(source);
    if (!source->class->rows.count) return true;

    if (source->time_columns.count) {
        if (!check_across(source)) return false;
    } else if (!long_table_missing_axis(source->table)) {
        return source_choose_values(source);
    } else if (source->values != NO_COLUMN) {
        return source_check_named_values(source);
    } else if (long_table_keys(source->table) && !has_own_column(source, NO_COLUMN)) {
        return share_values(source);
    }

    VEC_PUSH(source->model->arena, &source->model->build->wide_sources, source);
    return true;
}

// ---- Rows

bool source_find(const MemberSource *source, uint32_t row, SourceCells *cells) {
    const Model *model = source->model;
    *cells = (SourceCells){long_table_group_of(source->table, row), source->values};

    bool needs_own = cells->column == NO_COLUMN && !source->time_columns.count;
    if (needs_own && !source_own_column(source, row, &cells->column)) {
        report_unknown_column(source, long_table_names(source->table, row, false), source->node->span,
                              advice_on_own_columns(source));
        return false;
    }
    if (cells->group != SIZE_MAX) return true;

    if (!long_table_keys(source->table)) {
        diag_error(model->diagnostics, source->node->span, "%s has no rows, so it has no numbers",
                   source_file_name(source));
        return false;
    }
    diag_error(model->diagnostics, source->node->span, "%s has no row for %s, which %s needs", source_file_name(source),
               long_table_names(source->table, row, true), model_value_name(model, source->variable, row))
        ->hint = "add a row for it, with 0 if that is meant";
    return false;
}

const ColumnReader *source_reader(const MemberSource *source, size_t column) {
    SourceColumn *own = &source->columns[column];
    if (!own->reader)
        own->reader = column_reader_open(source->model, source->data_table, column, own->choice, source->target);
    return own->reader;
}

const char *source_hint_of_key(const MemberSource *source, size_t row, size_t other) {
    size_t column = long_table_telling_column(source->table, row, other);
    if (column == NO_COLUMN) return NULL;

    Arena *arena = source->model->arena;
    const char *header = cell_name(source->model, data_table_header(source->data_table, column))->text;
    const char *missing = long_table_missing_axis(source->table);
    if (missing)
        return arena_printf(arena, "if the column \"%s\" names each %s, add BY \"%s\"", header, missing, header);

    return arena_printf(arena, "the rows differ in the column \"%s\", but %s has no dimension for that", header,
                        source->variable->name->text);
}

void source_report_repeat(const MemberSource *source, size_t earlier, size_t row, const char *what) {
    const char *hint = source_hint_of_key(source, earlier, row);
    Span span = data_table_cell(source->data_table, row, 0).span;

    diag_error(source->model->diagnostics, span, "this is a second row for %s", what)->hint =
        hint ? hint : "remove one of the two, or add them up";
}
