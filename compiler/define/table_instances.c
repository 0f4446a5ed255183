// An array from a file: a row for each instance, and a column for its name and for each property or relation.
#include <string.h>

#include "compiler/define/define.h"
#include "compiler/tables/column_readers.h"
#include "compiler/tables/data_tables.h"
#include "compiler/units/units.h"
#include "runtime/data/headers.h"

static const Map *list_ignored(Model *model, const Instance *instance) {
    Map *ignored = NEW(model->arena, Map);
    VEC_EACH (name, &instance->ignored) ignored_add(model, ignored, *name);
    return ignored;
}

// The relation from the class that a header names, or NULL. All that it might have named are offered to the suggestion.
static Relation *relation_for_header(Model *model, const Class *class, DataCell header, Suggestion *suggestion) {
    VEC_EACH (item, &model->relations) {
        Relation *relation = *item;
        if (!relation->name || !relation->to || relation->part || !class_is(class, relation->from)) continue;
        if (header_is(model, header, relation->name)) return relation;
        suggestion_offer(suggestion, relation->name->text);
    }
    return NULL;
}

// Whether the column is for a member or a relation, or is to be left out.
static bool has_other_use(Model *model, const Instance *instance, const Class *class, size_t column) {
    DataCell header = data_table_header(instance->data_table, column);
    if (ignored_has(model, list_ignored(model, instance), header)) return true;
    if (relation_for_header(model, class, header, &(Suggestion){.wanted = ""})) return true;

    Variables members = {0};
    class_list_members(model->arena, class, &members);
    VEC_EACH (member, &members)
        if (header_is(model, header, (*member)->name)) return true;
    return false;
}

// The column that is headed `name`, or else by the class or a base of it. Past the last column where there is none.
static size_t name_column(Model *model, const Instance *instance, const Class *class) {
    static const char *const endings[] = {"", "s", " name"};
    const DataTable *table = instance->data_table;
    size_t column;
    if (data_table_find(table, "name", &column)) return column;

    for (const Class *base = class; base && base->name; base = base->base) {
        for (size_t i = 0; i < COUNT_OF(endings); i++) {
            const char *header = arena_printf(model->arena, "%s%s", base->name->text, endings[i]);
            if (data_table_find(table, header, &column) && !has_other_use(model, instance, class, column))
                return column;
        }
    }
    return data_table_columns(table);
}

const DataTable *load_table_of_array(Model *model, const Instance *array) {
    return load_data_table_ignoring(model, array->node->kids[INSTANCE_FILE], list_ignored(model, array));
}

bool load_instances(Model *model, Instance *instance, const Class *class, double *count) {
    const DataTable *table = load_table_of_array(model, instance);
    instance->data_table = table;
    if (!table) return false;
    *count = (double)data_table_rows(table);

    size_t column = name_column(model, instance, class);
    if (column == data_table_columns(table)) return true;

    note_data_table_use(model, (DataTableUse){table, DATA_TABLE_NAMES, .place = column});
    instance->labels = load_labels(model, table, column, instance->name);
    return instance->labels != NULL;
}

// Gives a member a column's numbers. An empty cell leaves the default.
static void set_column(Model *model, const Instance *instance, size_t column, ColumnChoice choice, Variable *variable,
                       Rows elements) {
    const DataTable *table = instance->data_table;
    bool settable = variable->kind == VAR_CONSTANT || variable_is_state(variable) || variable->declared == N_POSITION;
    if (!settable || variable->structural) {
        const char *name = variable->name->text;
        Diagnostic *error = diag_error(model->diagnostics, data_table_header(table, column).span,
                                       "a column sets a property or an initial value, and %s cannot be set", name);
        error->hint = arena_printf(model->arena, "to leave the column out, add IGNORE %s;", name);
        return;
    }

    ColumnTarget target = {variable->name->text, units_text_in_class(model, instance->class, variable), false};
    const ColumnReader *reader = column_reader_open(model, table, column, choice, target);
    if (!reader) return;
    note_data_table_use(model, (DataTableUse){table, DATA_TABLE_NUMBERS, .place = column,
                                              .in_percent = column_reader_in_percent(reader)});

    Arena scratch = arena_scratch(model->arena);
    size_t count = data_table_rows(table);
    double *values = NEW_ARRAY(&scratch, double, count);
    bool good = true;
    for (size_t row = 0; row < count; row++)
        if (!column_read(reader, row, &values[row])) good = false;

    if (good) {
        units_convert_numbers(model, instance->class, variable, values, count);
        for (size_t i = 0; i < count; i++) {
            if (isnan(values[i])) continue;

            uint32_t owner = instance->first + instance_place_of(instance, i);
            uint32_t first = rows_of_instance(model, variable->table, owner).first;
            for (uint32_t k = 0; k < elements.count; k++)
                variable_assign_number(model, variable, first + rows_at(elements, k), values[i]);
        }
    }
    arena_free(&scratch);
}

// An array has a scenario's member only if it has activated that connection.
static bool has_member(const Instance *instance, const Variable *member) {
    if (!member->connection) return true;
    return instance->count && connection_is_active(member->connection, instance->first);
}

// The member that a header names, or NULL. All that it might have named are offered to the suggestion.
static Variable *member_for_header(Model *model, const Instance *instance, DataCell header, Suggestion *suggestion) {
    Variable *found = class_member(instance->class, cell_name(model, header));
    Variables members = {0};
    class_list_members(model->arena, instance->class, &members);

    VEC_EACH (member, &members) {
        if (!has_member(instance, *member)) continue;
        if (!found && header_is(model, header, (*member)->name)) found = *member;
        suggestion_offer(suggestion, (*member)->name->text);
    }
    return found;
}

static void report_unknown_column(Model *model, const Instance *instance, size_t column, const Suggestion *suggestion) {
    DataCell header = data_table_header(instance->data_table, column);
    Text written = {.arena = model->arena};
    name_write(&written, suggestion->wanted);
    const char *name = text_string(&written);

    Diagnostic *error =
        diag_error(model->diagnostics, header.span, "%s has no property or relation for the column \"%s\"",
                   instance->class->name->text, suggestion->wanted);
    const char *remedy = "give it the header of what it sets";
    if (!instance->labels && !instance->dimensions.count && data_table_is_text(instance->data_table, column))
        remedy = "head it `name` if it names the rows";
    if (suggestion->best) remedy = arena_printf(model->arena, "did you mean %s?", suggestion->best);

    error->hint = arena_printf(model->arena, "%s%s the model has no use for it, add IGNORE %s; after the NEW", remedy,
                               suggestion->best ? " If" : "; if", name);
}

// The part whose name and a dot start the header, or NULL. The header then loses them.
static Instance *part_for_header(Model *model, const Instance *owner, DataCell *header) {
    const char *dot = memchr(header->text, '.', header->size);
    if (!dot) return NULL;

    DataCell name = {header->text, (uint32_t)(dot - header->text), header->span};
    VEC_EACH (part, &owner->parts) {
        if (!header_is(model, name, (*part)->part->node->name)) continue;

        *header = (DataCell){dot + 1, header->size - name.size - 1, header->span};
        return *part;
    }
    return NULL;
}

// Applies a column that is headed as one element of a member, such as `People[Old]`. Returns the same key for each
// header of that element, or NULL if the header names none.
static const Name *set_element_column(Model *model, const Instance *instance, size_t column, DataCell header,
                                      ColumnChoice choice) {
    const char *open = memchr(header.text, '[', header.size);
    const char *end = header.text + header.size;
    if (!open || end[-1] != ']') return NULL;

    DataCell name = header;
    name.size = (uint32_t)(open - header.text);
    Variable *member = member_for_header(model, instance, name, &(Suggestion){.wanted = ""});
    if (!member || !member->shape || member->shape->damaged || member->declared == N_TABLE) return NULL;

    const char *text = arena_string(model->arena, open + 1, (size_t)(end - open) - 2);
    uint32_t element = shaped_find_elements(table_shaped(model, member->table), text);
    if (element == NONE || !rows_contain(member->shape->elements, element)) return NULL;

    set_column(model, instance, column, choice, member, (Rows){element, 1, NULL});
    return name_of(&model->workspace->names, model_value_name(model, member, element));
}

// Applies a column that `name` shows to be a member's or an element's. Returns a key for that, or NULL if it is
// neither.
static const void *set_named_column(Model *model, const Instance *instance, size_t column, DataCell name,
                                    ColumnChoice choice, Suggestion *suggestion) {
    Variable *member = member_for_header(model, instance, name, suggestion);
    if (!member || member->declared == N_TABLE) return set_element_column(model, instance, column, name, choice);

    set_column(model, instance, column, choice, member, member->shape ? member->shape->elements : (Rows){0, 1, NULL});
    return member;
}

// Returns the member or relation that the column stands for, or NULL after an error.
static const void *apply_column(Model *model, Instance *instance, size_t column, DataCell header) {
    Suggestion suggestion = {.wanted = cell_name(model, header)->text};

    const void *meant = set_named_column(model, instance, column, header, COLUMN_BY_HEADER, &suggestion);
    if (meant) return meant;

    Relation *relation = relation_for_header(model, instance->class, header, &suggestion);
    if (relation) {
        link_column(model, instance, column, relation);
        return relation;
    }

    HeaderParts parts = header_parts(header);
    if (parts.unit.size)
        meant = set_named_column(model, instance, column, parts.name, COLUMN_BY_BARE_NAME, &suggestion);
    if (!meant) report_unknown_column(model, instance, column, &suggestion);
    return meant;
}

void apply_columns(Model *model, Instance *instance) {
    const DataTable *table = instance->data_table;
    size_t names =
        instance->dimensions.count ? data_table_columns(table) : name_column(model, instance, instance->class);
    const Map *ignored = list_ignored(model, instance);
    Map seen = {0};

    for (size_t column = data_table_index_columns(table); column < data_table_columns(table); column++) {
        DataCell header = data_table_header(table, column);
        if (!header.size) {
            Diagnostic *error = diag_error(model->diagnostics, header.span, "this column has no header");
            error->hint = "head it `name` if it names the rows";
            continue;
        }
        if (ignored_has(model, ignored, header)) {
            note_data_table_use(model, (DataTableUse){table, DATA_TABLE_IGNORED, .place = column});
            continue;
        }
        if (column == names || is_dimension_column(model, instance, column)) continue;

        // A header such as `Inbound.Lag` reaches a part.
        Instance *target = instance;
        DataCell rest = header;
        for (Instance *part = instance; part; part = part_for_header(model, part, &rest)) target = part;

        const void *meant = apply_column(model, target, column, rest);
        if (!meant) continue;

        void **slot = map_slot(model->arena, &seen, (const void *[]){target, meant}, 2 * sizeof(void *));
        if (*slot)
            diag_error(model->diagnostics, header.span, "there are two columns for %.*s", (int)header.size,
                       header.text);
        *slot = instance;
    }
}
