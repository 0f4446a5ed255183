// Links from files: a file of pairs, or a column of a file of instances. Their cells name instances.
#include <string.h>

#include "compiler/define/define.h"
#include "compiler/tables/data_tables.h"
#include "runtime/base/number.h"

enum { MAX_SUGGESTED_ROWS = 10000 };

// Finds what cells name among the instances of a class, at one end of a relation.
typedef struct {
    Model *model;
    const Relation *relation;
    const Class *class;
    const Instance *preferred; // the LINK's own array, whose names win; or NULL
    Instances arrays;
} RowResolver;

typedef struct {
    uint32_t row;   // or NONE
    bool ambiguous; // it is NONE because several arrays have the name
} RowMatch;

static bool is_array_of(const Instance *instance, const Class *class) {
    return instance && instance->array && !instance->owner && class_is(instance->class, class);
}

static RowResolver resolver_for(Model *model, const LinkSource *source, const Class *class) {
    RowResolver resolver = {.model = model, .relation = source->relation, .class = class};
    if (is_array_of(source->instance, class)) resolver.preferred = source->instance;

    VEC_EACH (instance, &model->tables.items[class->table].instances)
        if (is_array_of(*instance, class)) VEC_PUSH(model->arena, &resolver.arrays, *instance);
    return resolver;
}

uint32_t row_in_array(const Instance *array, DataCell cell) {
    if (array->labels) {
        uint32_t label = labels_find(array->labels, cell.text, cell.size);
        return label == NONE ? NONE : array->first + label;
    }

    double index;
    if (!number_parse(cell.text, cell.size, &index)) return NONE;
    if (!(index >= 1 && index <= array->count && index == floor(index))) return NONE;
    return array->first + (uint32_t)index - 1;
}

// The row of a cell that is an instance's name, or `Array[row]`; or NONE.
static uint32_t row_by_path(const RowResolver *resolver, DataCell cell) {
    const char *bracket = cell.text[cell.size - 1] == ']' ? memchr(cell.text, '[', cell.size) : NULL;
    DataCell name = cell;
    if (bracket) name.size = (uint32_t)(bracket - cell.text);

    const Instance *instance = map_get_at(&resolver->model->instance_names, cell_name(resolver->model, name)->key);
    if (!instance || !class_is(instance->class, resolver->class)) return NONE;
    if (!instance->array) return bracket ? NONE : instance->first;
    if (!bracket) return NONE;

    DataCell index = {bracket + 1, cell.size - name.size - 2, cell.span};
    return row_in_array(instance, index);
}

// A cell is a row's name or number, an instance's name, or `Array[row]`.
static RowMatch find_row(const RowResolver *resolver, DataCell cell) {
    if (!cell.size) return (RowMatch){.row = NONE};

    uint32_t row = resolver->preferred ? row_in_array(resolver->preferred, cell) : NONE;
    if (row != NONE) return (RowMatch){.row = row};

    VEC_EACH (array, &resolver->arrays) {
        uint32_t found = row_in_array(*array, cell);
        if (found == NONE) continue;
        if (row != NONE) return (RowMatch){.row = NONE, .ambiguous = true};
        row = found;
    }
    if (row == NONE) row = row_by_path(resolver, cell);
    return (RowMatch){.row = row};
}

// The name of a row that is most like the cell, or NULL.
static const char *nearest_label(const RowResolver *resolver, DataCell cell) {
    // A large file may have an error in every row, and only the first few are shown.
    if (diag_full(resolver->model->diagnostics)) return NULL;

    Suggestion suggestion = {.wanted = cell_name(resolver->model, cell)->text};
    VEC_EACH (array, &resolver->arrays) {
        const Labels *labels = (*array)->labels;
        if (!labels) continue;
        for (uint32_t i = 0; i < (*array)->count && i < MAX_SUGGESTED_ROWS; i++)
            suggestion_offer(&suggestion, labels->texts[i]);
    }
    return suggestion.best;
}

// Returns the row that the cell names, or NONE after an error.
static uint32_t check_row(const RowResolver *resolver, DataCell cell) {
    RowMatch match = find_row(resolver, cell);
    if (match.row != NONE) return match.row;

    Model *model = resolver->model;
    Diagnostic *error = diag_error(model->diagnostics, cell.span, "%s needs a %s here, and %s named \"%.*s\"",
                                   resolver->relation->name->text, resolver->class->name->text,
                                   match.ambiguous ? "several are" : "none is", (int)cell.size, cell.text);
    if (match.ambiguous) {
        error->hint = "write it with its array, as in Towns[Lyon]";
        return NONE;
    }

    const char *nearest = nearest_label(resolver, cell);
    if (nearest) error->hint = arena_printf(model->arena, "did you mean %s?", nearest);
    return NONE;
}

static DataCell trimmed(DataCell cell) {
    while (cell.size && cell.text[0] == ' ') {
        cell.text++;
        cell.size--;
    }
    while (cell.size && cell.text[cell.size - 1] == ' ') cell.size--;
    return cell;
}

// Links a row to what a cell names. A cell that is not one name is a list of names, with `;`, `,` or `|` between them.
// False after an error.
static bool link_cell(const RowResolver *resolver, LinkBuilder *builder, const LinkSource *source, uint32_t from,
                      DataCell cell) {
    uint32_t whole = find_row(resolver, cell).row;
    if (whole != NONE) return link_builder_add(builder, source, from, whole);

    for (uint32_t first = 0; first < cell.size;) {
        uint32_t end = first;
        while (end < cell.size && !strchr(";,|", cell.text[end])) end++;
        DataCell part = trimmed((DataCell){cell.text + first, end - first, cell.span});
        first = end + 1;
        if (!part.size) continue;

        uint32_t to = check_row(resolver, part);
        if (to == NONE || !link_builder_add(builder, source, from, to)) return false;
    }
    return true;
}

// The `add` of a column of links, whose index is the source's `count`.
static bool add_column(Model *model, LinkBuilder *builder, const LinkSource *source) {
    RowResolver resolver = resolver_for(model, source, source->relation->to);
    bool valid = true;

    const Instance *array = source->instance;
    for (size_t i = 0; i < data_table_rows(array->data_table); i++) {
        DataCell cell = data_table_cell(array->data_table, i, source->count);
        // An error in the link points at its cell.
        LinkSource here = *source;
        here.span = cell.span;
        if (!link_cell(&resolver, builder, &here, array->first + instance_place_of(array, i), cell)) valid = false;
    }
    return valid;
}

void link_column(Model *model, Instance *instance, size_t column, Relation *relation) {
    note_data_table_use(model, (DataTableUse){instance->data_table, DATA_TABLE_NAMES, .place = column, .links = true});

    LinkSource source = {.add = add_column,
                         .relation = relation,
                         .span = data_table_header(instance->data_table, column).span,
                         .instance = instance,
                         .rows = instance_rows(instance),
                         .count = column};
    relation_add_source(model, source);
}

// A file of links, and the columns of their two ends.
typedef struct {
    const DataTable *table;
    size_t from, to;
} LinkFile;

// The `add` of a file of links, whose `detail` is a LinkFile.
static bool add_pairs(Model *model, LinkBuilder *builder, const LinkSource *source) {
    const LinkFile *file = source->detail;
    RowResolver sources = resolver_for(model, source, source->relation->from);
    RowResolver targets = resolver_for(model, source, source->relation->to);
    bool valid = true;

    for (size_t i = 0; i < data_table_rows(file->table); i++) {
        uint32_t from = check_row(&sources, data_table_cell(file->table, i, file->from));
        uint32_t to = check_row(&targets, data_table_cell(file->table, i, file->to));
        bool holds = false;
        if (from != NONE && !link_when(model, source, from, &holds)) return false;
        if (from == NONE || to == NONE) {
            valid = false;
            continue;
        }

        LinkSource here = *source;
        here.span = data_table_cell(file->table, i, 0).span;
        if (holds && !link_builder_add(builder, &here, from, to)) valid = false;
    }
    return valid;
}

// A first pair that was taken for the header would be lost without a word. False after an error.
static bool check_has_header(Model *model, const LinkSource *source, const LinkFile *file) {
    RowResolver sources = resolver_for(model, source, source->relation->from);
    RowResolver targets = resolver_for(model, source, source->relation->to);
    DataCell from = data_table_header(file->table, file->from);
    DataCell to = data_table_header(file->table, file->to);
    if (find_row(&sources, from).row == NONE || find_row(&targets, to).row == NONE) return true;

    Diagnostic *error = diag_error(model->diagnostics, from.span, "this file starts with a link, not a header");
    error->hint = "add a first row such as from,to";
    return false;
}

bool load_pairs(Model *model, const Node *node, LinkSource *source) {
    LinkFile *file = NEW(model->arena, LinkFile);
    file->table = load_data_table(model, node);
    if (!file->table || !data_table_link_columns(file->table, &file->from, &file->to)) return false;

    note_data_table_use(model, (DataTableUse){file->table, DATA_TABLE_NAMES, .place = file->from});
    note_data_table_use(model, (DataTableUse){file->table, DATA_TABLE_NAMES, .place = file->to});
    source->detail = file;
    source->add = add_pairs;
    return check_has_header(model, source, file);
}
