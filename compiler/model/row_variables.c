#include "compiler/model/row_variables.h"

#include "compiler/model/shaped_tables.h"

// Trying so many on every row costs less than an index.
enum { FEW_VARIABLES = 16 };

// Those of one table of instances.
typedef struct TableVariables {
    Variables variables;
    Ids *places; // for each row, where in `variables` its own are; NULL until that is needed
} TableVariables;

RowVariables row_variables_new(const Model *model, Arena *arena) {
    return (RowVariables){
        .model = model, .arena = arena, .tables = NEW_ARRAY(arena, TableVariables, model->tables.count)};
}

void row_variables_add(RowVariables *index, Variable *variable) {
    TableVariables *table = &index->tables[table_of_owners(index->model, variable->table)];
    assert(!table->places);
    VEC_PUSH(index->arena, &table->variables, variable);
}

// Notes the variable at this place with each instance that has it.
static void note_place(const RowVariables *index, TableVariables *table, uint32_t place) {
    const Variable *variable = table->variables.items[place];

    VEC_EACH (definition, &variable->definitions)
        for (uint32_t i = 0; i < definition->rows.count; i++) {
            Ids *places = &table->places[row_of_owner(index->model, variable->table, rows_at(definition->rows, i))];
            bool is_noted = places->count && places->items[places->count - 1] == place;
            if (!is_noted) VEC_PUSH(index->arena, places, place);
        }
}

static const Ids *places_by_row(RowVariables *index, uint32_t id) {
    TableVariables *table = &index->tables[id];
    if (table->places) return table->places;

    table->places = NEW_ARRAY(index->arena, Ids, table_rows(index->model, id).count);
    for (uint32_t place = 0; place < table->variables.count; place++) note_place(index, table, place);
    return table->places;
}

void row_variables_append(RowVariables *index, uint32_t table, Rows rows, Variables *found) {
    const Variables *variables = &index->tables[table].variables;
    if (variables->count <= FEW_VARIABLES) {
        VEC_EACH (variable, variables) VEC_PUSH(index->arena, found, *variable);
        return;
    }

    const Ids *places = places_by_row(index, table);
    Ids *merged = &index->merged;
    merged->count = 0;
    for (uint32_t i = 0; i < rows.count; i++)
        VEC_EACH (place, &places[rows_at(rows, i)]) VEC_PUSH(index->arena, merged, *place);
    rows_sort(merged->items, merged->count);

    for (size_t i = 0; i < merged->count; i++) {
        bool repeats = i > 0 && merged->items[i] == merged->items[i - 1];
        if (!repeats) VEC_PUSH(index->arena, found, variables->items[merged->items[i]]);
    }
}

// ---- Members

static void index_added(RowVariables *index, const Class *class) {
    VEC_EACH (member, &class->added)
        if (variable_is_visible(*member)) row_variables_add(index, *member);
}

MemberLister member_lister_new(const Model *model, Arena *arena) {
    MemberLister lister = {.added = row_variables_new(model, arena)};
    index_added(&lister.added, model->globals);
    VEC_EACH (class, &model->classes) index_added(&lister.added, *class);
    return lister;
}

const Variables *members_of_rows(MemberLister *lister, const Class *class, Rows rows) {
    if (class != lister->listed) {
        class_list_declared(lister->added.arena, class, &lister->members);
        lister->listed = class;
        lister->declared = lister->members.count;
    }

    lister->members.count = lister->declared;
    row_variables_append(&lister->added, class->table, rows, &lister->members);
    return &lister->members;
}
