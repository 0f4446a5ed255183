// Arrays such as `NEW Cell[Towns, Ages]`, which have a row for each combination of other arrays' rows, last fastest.
// Each row is linked to those rows, and a file may give values to some of the combinations.
#include "compiler/define/define.h"
#include "compiler/model/references.h"
#include "compiler/tables/data_tables.h"

bool names_dimensions(const Model *model, const Node *sizes) {
    if (sizes->count > 1) return true;

    // A global hides an array of its name.
    const Node *size = sizes->kids[0];
    if (size->kind != N_NAME || class_member(model->globals, size->name)) return false;
    return map_get_at(&model->instance_names, size->name->key) != NULL;
}

bool resolve_dimensions(Model *model, Instance *array, double *count) {
    const Node *sizes = array->node->kids[INSTANCE_SIZES];
    if (sizes->count > MAX_ARRAY_DIMENSIONS) {
        diag_error(model->diagnostics, sizes->span, "this is past the limit of %d arrays in one NEW",
                   MAX_ARRAY_DIMENSIONS);
        return false;
    }

    *count = 1;
    NODE_EACH (item, sizes) {
        const Node *name = *item;
        Instance *dimension = name->kind == N_NAME ? map_get_at(&model->instance_names, name->name->key) : NULL;
        if (dimension) {
            RECORD_REFERENCE(model->workspace, name, .declaration = dimension->node);
            if (!dimension->class) return false;
        }

        if (!dimension || !dimension->array || dimension->dimensions.count) {
            Diagnostic *error =
                diag_error(model->diagnostics, name->span,
                           "the dimensions of a NEW are one-dimensional arrays that are declared above");
            error->hint = "write Rows = NEW Row[3]  Ages = NEW Band[4]  Cells = NEW Cell[Rows, Ages]";
            return false;
        }
        VEC_PUSH(model->arena, &array->dimensions, dimension);
        *count *= dimension->count;
    }
    return true;
}

static bool is_among(Relation *const *relations, size_t count, const Relation *relation) {
    for (size_t i = 0; i < count; i++)
        if (relations[i] == relation) return true;
    return false;
}

// The relation that leads from the array's rows to those of one of its dimensions, or NULL.
// Each dimension takes the first single relation to its class that is still free.
static Relation *dimension_relation(const Model *model, const Instance *array, size_t which) {
    Relation *taken[MAX_ARRAY_DIMENSIONS] = {0};
    for (size_t i = 0; i <= which; i++) {
        VEC_EACH (item, &model->relations) {
            Relation *relation = *item;
            if (!relation->single || !relation->name || relation->part || is_among(taken, i, relation)) continue;
            if (!class_is(array->class, relation->from) || !class_is(array->dimensions.items[i]->class, relation->to))
                continue;

            taken[i] = relation;
            break;
        }
    }
    return taken[which];
}

// The header of a dimension's column: its relation's name, or else its array's.
static const Name *column_name(const Model *model, const Instance *array, size_t which) {
    const Relation *relation = dimension_relation(model, array, which);
    return relation ? relation->name : array->dimensions.items[which]->name;
}

bool is_dimension_column(Model *model, const Instance *array, size_t column) {
    DataCell header = data_table_header(array->data_table, column);
    for (size_t i = 0; i < array->dimensions.count; i++)
        if (header_is(model, header, column_name(model, array, i))) return true;
    return false;
}

// Finds the one column that names the rows of a dimension. False after an error.
static bool find_column(Model *model, const Instance *array, size_t which, size_t *column) {
    const Name *name = column_name(model, array, which);
    size_t found = 0;
    for (size_t i = 0; i < data_table_columns(array->data_table); i++) {
        if (!header_is(model, data_table_header(array->data_table, i), name)) continue;
        *column = i;
        found++;
    }
    if (found == 1) return true;

    const Node *file = array->node->kids[INSTANCE_FILE];
    diag_error(model->diagnostics, file->span, "%s needs one column headed %s, to name the rows of %s, and has %zu",
               file->name->text, name->text, array->dimensions.items[which]->name->text, found);
    return false;
}

// Takes one more dimension into each row's place. False after an error.
static bool place_along(Model *model, const Instance *array, size_t which, uint32_t *places) {
    const DataTable *table = array->data_table;
    const Instance *dimension = array->dimensions.items[which];
    size_t column = 0;
    if (!find_column(model, array, which, &column)) return false;
    note_data_table_use(model, (DataTableUse){table, DATA_TABLE_NAMES, .place = column});

    for (size_t i = 0; i < data_table_rows(table); i++) {
        DataCell cell = data_table_cell(table, i, column);
        uint32_t row = row_in_array(dimension, cell);
        if (row == NONE) {
            diag_error(model->diagnostics, cell.span, "%s has no row named \"%.*s\"", dimension->name->text,
                       (int)cell.size, cell.text);
            return false;
        }
        places[i] = places[i] * dimension->count + (row - dimension->first);
    }
    return true;
}

// Reports the first row of the file that is about the same instance as an earlier one, and then returns false.
static bool check_each_once(Model *model, const Instance *array, const uint32_t *places) {
    Arena scratch = arena_scratch(model->arena);
    bool *seen = NEW_ARRAY(&scratch, bool, array->count);
    size_t count = data_table_rows(array->data_table);
    size_t row = 0;
    for (; row < count && !seen[places[row]]; row++) seen[places[row]] = true;
    arena_free(&scratch);
    if (row == count) return true;

    Text name = {.arena = model->arena};
    instance_write_name(&name, array, array->first + places[row]);
    diag_error(model->diagnostics, data_table_cell(array->data_table, row, 0).span, "this is a second row for %s",
               text_string(&name));
    return false;
}

bool load_combinations(Model *model, Instance *array) {
    array->data_table = load_table_of_array(model, array);
    if (!array->data_table) return false;

    uint32_t *places = NEW_ARRAY(model->arena, uint32_t, data_table_rows(array->data_table));
    for (size_t i = 0; i < array->dimensions.count; i++)
        if (!place_along(model, array, i, places)) return false;

    array->places = places;
    return check_each_once(model, array, places);
}

// The `add` that links the array to the dimension whose place is the source's `count`.
static bool add_dimension(Model *model, LinkBuilder *builder, const LinkSource *source) {
    (void)model;
    const Instance *array = source->instance;
    const Instance *dimension = array->dimensions.items[source->count];
    uint32_t stride = 1;
    for (size_t i = source->count + 1; i < array->dimensions.count; i++) stride *= array->dimensions.items[i]->count;

    for (uint32_t i = 0; i < array->count; i++) {
        uint32_t index = i / stride % dimension->count;
        if (!link_builder_add(builder, source, array->first + i, dimension->first + index)) return false;
    }
    return true;
}

void link_dimensions(Model *model, Instance *array) {
    for (size_t i = 0; i < array->dimensions.count; i++) {
        Relation *relation = dimension_relation(model, array, i);
        if (!relation) continue;

        LinkSource source = {.add = add_dimension,
                             .relation = relation,
                             .span = array->node->span,
                             .instance = array,
                             .rows = instance_rows(array),
                             .count = i};
        relation_add_source(model, source);
    }
}
