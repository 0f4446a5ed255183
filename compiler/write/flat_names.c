// Flat names: `Instance_Member`, made unique with a suffix where two would be the same.
#include "compiler/write/flattener.h"

static bool is_control(char c) {
    return (unsigned char)c < ' ';
}

// Adds `Team_3_` for `Team[3]`, `Cells_Lyon_Old_` for `Cells[Lyon,Old]`, and `Plant_Inbound_` for `Plant.Inbound`.
static void add_instance_prefix(Text *name, const Instance *instance, uint32_t row) {
    assert(name->count == 0);
    text_add_bytes(name, instance->name->text, instance->name->size);
    if (instance->array) {
        text_add_char(name, '[');
        instance_write_index(name, instance, row - instance->first);
    }
    size_t parts_start = name->count;
    instance_write_parts(name, instance);

    for (size_t i = instance->name->size; i < name->count; i++) {
        char c = name->items[i];
        bool separates = c == '[' || c == ',' || (c == '.' && i >= parts_start);
        if (separates || is_control(c)) name->items[i] = '_';
    }
    text_add_char(name, '_');
}

static bool is_part_of_model(const Instance *instance) {
    while (instance->owner) instance = instance->owner;
    return instance->part != NULL;
}

// A member that results call `Scenario.Name` is `Scenario_Name`.
static void add_own_name(Text *name, const Variable *variable) {
    const Connection *connection = variable->connection;
    if (connection && variable_is_visible(variable) && variable->name != variable->node->name) {
        text_addf(name, "%s_%s", connection->scenario->name->text, variable->node->name->text);
    } else {
        text_add_bytes(name, variable->name->text, variable->name->size);
    }
}

// Sets the wanted name to the variable's at that row, with a suffix before any elements.
static void want_variable(Flattener *flat, const Variable *variable, uint32_t row, const char *suffix) {
    Text *name = &flat->wanted_name;
    name->count = 0;

    const Model *model = flat->model;
    uint32_t owner = row_of_owner(model, variable->table, row);
    const Instance *instance = model_instance_at(model, table_of_owners(model, variable->table), owner);
    if (instance && flat->format->dotted_modules && is_part_of_model(instance)) {
        instance_write_name(name, instance, owner);
        text_add_char(name, '.');
    } else if (instance) {
        add_instance_prefix(name, instance, owner);
    }
    if (variable->parent) {
        add_own_name(name, variable->parent);
        text_add_char(name, '_');
    }
    add_own_name(name, variable);
    text_add(name, suffix);

    size_t elements_start = name->count;
    model_write_elements(name, model, variable->table, row);
    for (size_t i = elements_start; i < name->count; i++)
        if (is_control(name->items[i])) name->items[i] = '_';
}

// Sets the wanted name to that by which equations read the variable.
static void want_value(Flattener *flat, const Variable *variable, uint32_t row) {
    // They must see a rate as a NONNEGATIVE stock has shrunk it, so they read its one numbered flat rate.
    const Flow *flow = flat_flow_at(flat, variable, row);
    bool shrunk_by_reader = flow && variable->wanted && !flat->explicit_flows;
    want_variable(flat, variable, row, shrunk_by_reader && flow_targets_relation(flat->model, flow) ? "1" : "");
}

const char *flat_spell(Flattener *flat, const char *name) {
    Text *spelt = &flat->spelt_name;
    spelt->count = 0;
    flat->format->spell_name(spelt, name);
    return arena_string(flat->arena, spelt->items, spelt->count);
}

// Takes the wanted name, with a suffix if it needs one.
static const char *take_wanted(Flattener *flat) {
    unique_names_add_suffixed(&flat->used_names, &flat->wanted_name);
    return flat_spell(flat, text_string(&flat->wanted_name));
}

const char *flat_new_name(Flattener *flat, const char *wanted) {
    flat->wanted_name.count = 0;
    text_add(&flat->wanted_name, wanted);
    return take_wanted(flat);
}

const char *flat_name_beside(Flattener *flat, const Variable *variable, uint32_t row, const char *suffix) {
    want_variable(flat, variable, row, suffix);
    return take_wanted(flat);
}

static void keep_name(Flattener *flat, const Variable *variable, uint32_t row, const char *name) {
    RowIndex **places = &flat->name_places[variable->id];
    if (!*places) *places = row_index_empty(flat->arena, table_rows(flat->model, variable->table).count);

    row_index_set(flat->arena, *places, row, (uint32_t)flat->names.count);
    VEC_PUSH(flat->arena, &flat->names, name);
}

const char *flat_name(Flattener *flat, const Variable *variable, uint32_t row) {
    const RowIndex *places = flat->name_places[variable->id];
    uint32_t place = places ? row_index_get(places, row) : NONE;
    if (place != NONE) return flat->names.items[place];

    want_value(flat, variable, row);
    const char *name = take_wanted(flat);
    keep_name(flat, variable, row, name);

    // The walk comes to the visible ones by itself.
    if (!variable_is_visible(variable))
        VEC_PUSH(flat->arena, &flat->pending, (PendingVariable){.variable = variable, .here = row});
    return name;
}

// Names those members whose names are free. The others get a suffix when they are first asked for.
static void name_row(Flattener *flat, const Class *class, uint32_t owner) {
    Text *wanted = &flat->wanted_name;
    const Variables *members = members_of_row(&flat->members, class, owner);

    VEC_EACH (member, members) {
        Rows rows = rows_of_instance(flat->model, (*member)->table, owner);
        for (uint32_t row = rows.first; row < rows.first + rows.count; row++) {
            if (!variable_definition(*member, row)) continue;

            want_value(flat, *member, row);
            bool was_free = unique_names_add(&flat->used_names, wanted->items, wanted->count);
            if (was_free) keep_name(flat, *member, row, flat_spell(flat, text_string(wanted)));
        }
    }
}

void flat_name_members(Flattener *flat) {
    const Model *model = flat->model;

    // As a rate's end, these mean the outside.
    flat_new_name(flat, "SOURCE");
    flat_new_name(flat, "SINK");
    flat_new_name(flat, "SINKER");

    name_row(flat, model->globals, 0);
    VEC_EACH (item, &model->instances) {
        const Instance *instance = *item;
        for (uint32_t i = 0; i < instance->count; i++) name_row(flat, instance->class, instance->first + i);
    }
}

const char *flat_curve_name(Flattener *flat, uint32_t curve) {
    if (flat->curve_names[curve]) return flat->curve_names[curve];

    // A class's instances share its tables, so the name is `Class_Table`, and a DATA's has its column after that.
    CurveName source = flat->model->curve_names.items[curve];
    const Name *class = source.variable->owner->name;
    Text *wanted = &flat->wanted_name;
    wanted->count = 0;
    if (class) text_addf(wanted, "%s_", class->text);
    text_add(wanted, source.variable->name->text);
    if (source.label) text_addf(wanted, "_%s", source.label->text);

    for (size_t i = 0; i < wanted->count; i++)
        if (is_control(wanted->items[i])) wanted->items[i] = '_';

    flat->curve_names[curve] = take_wanted(flat);
    VEC_PUSH(flat->arena, &flat->pending_curves, curve);
    return flat->curve_names[curve];
}
