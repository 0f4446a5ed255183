// What the page's picker offers: the instances, and the members of each with their units and documentation.
#include "compiler/layout/notes.h"
#include "compiler/model/row_variables.h"
#include "compiler/model/shaped_tables.h"
#include "compiler/query/agent_selection.h"
#include "runtime/base/json.h"
#include "tools/web/publisher.h"

enum { MOST_INSTANCES = 10000, MOST_MEMBERS = 10000, MOST_LABELS = 1000, MOST_ELEMENTS = 100 };

static const char *kind_name(const Variable *variable) {
    if (variable->declared == N_PROPERTY) return "property";
    if (variable->declared == N_STOCK) return "stock";
    if (variable->declared == N_STATE) return "state";
    if (variable->declared == N_RATE) return "rate";
    return "formula";
}

// A scenario's member is there only if some row has activated its connection.
static bool has_member(const Instance *instance, const Variable *member) {
    if (!member->connection) return true;
    if (!instance) return connection_is_active(member->connection, 0);

    for (uint32_t i = 0; i < instance->count; i++)
        if (connection_is_active(member->connection, instance->first + i)) return true;
    return false;
}

// A member as the page's picker shows it under an instance.
typedef struct {
    const Variable *variable;
    const Name *path; // `Level`, or for a part's, `Inbound.Level`
} OfferedMember;

typedef VEC(OfferedMember) OfferedMembers;

// Adds the members that some row of the instance has, and then those of its parts; the globals for NULL.
static void list_offered(const Model *model, Arena *arena, MemberLister *lister, const Instance *instance,
                         OfferedMembers *offered) {
    const Class *class = instance ? instance->class : model->globals;
    Rows rows = instance ? (Rows){instance->first, instance->count, NULL} : class->rows;
    const Variables *members = members_of_rows(lister, class, rows);

    VEC_EACH (member, members) {
        if (offered->count == MOST_MEMBERS || !has_member(instance, *member)) continue;

        Text path = {.arena = arena};
        if (instance) instance_write_parts(&path, instance);
        text_addf(&path, ".%s", (*member)->name->text);
        const Name *name = name_of(&model->workspace->names, text_string(&path) + 1);
        VEC_PUSH(arena, offered, (OfferedMember){*member, name});
    }

    if (!instance) return;
    VEC_EACH (part, &instance->parts) list_offered(model, arena, lister, *part, offered);
}

// The member's first elements, to suggest.
static void add_elements(const Model *model, const Variable *member, Text *out) {
    Text name = {.arena = out->arena};
    json_open_array(out, "elements");
    for (uint32_t i = 0; i < member->shape->elements.count && i < MOST_ELEMENTS; i++) {
        name.count = 0;
        shaped_write_elements(&name, table_shaped(model, member->table), rows_at(member->shape->elements, i));
        json_write_string(out, NULL, text_string(&name));
    }
    json_close_array(out);
}

static void add_members(const Model *model, const OfferedMembers *members, Text *out) {
    if (out->count) json_new_line(out, 0);
    json_open_array(out, NULL);
    VEC_EACH (item, members) {
        const Variable *member = item->variable;
        MemberNotes notes = notes_read(model->arena, documentation_of(model->package, member->node));

        json_open_object(out, NULL);
        json_write_string(out, "kind", kind_name(member));
        json_write_string(out, "name", item->path->text);
        json_write_string(out, "unit", member->unit_text ? member->unit_text : notes.units);
        json_write_string(out, "about", notes.prose);
        if (member->shape) add_elements(model, member, out);
        json_close_object(out);
    }
    json_close_array(out);
}

// Instances with the same members share one list.
typedef struct {
    Arena scratch;
    MemberLister lister;
    Map indices; // by the bytes of the list
    size_t count;
    Text json;
} MemberLists;

// Returns the index of the list of an instance's members, which is written if it is new.
static size_t member_list(const Model *model, MemberLists *lists, const Instance *instance) {
    OfferedMembers members = {0};
    list_offered(model, &lists->scratch, &lists->lister, instance, &members);

    const void *key = members.count ? (const void *)members.items : "";
    void **slot = map_slot(&lists->scratch, &lists->indices, key, members.count * sizeof(OfferedMember));

    if (!*slot) {
        *slot = arena_copy(&lists->scratch, &lists->count, sizeof lists->count);
        lists->count++;
        add_members(model, &members, &lists->json);
    }
    return *(size_t *)*slot;
}

// The subscripts of an array's first rows, to suggest.
static void add_subscripts(const Instance *instance, Text *out) {
    Text name = {.arena = out->arena};
    json_open_array(out, "subscripts");
    for (uint32_t i = 0; i < instance->count && i < MOST_LABELS; i++) {
        name.count = 0;
        instance_write_name(&name, instance, instance->first + i);

        // Only what is between the brackets of `Name[...]`.
        name.count--;
        json_write_string(out, NULL, text_string(&name) + instance->name->size + 1);
    }
    json_close_array(out);
}

static void add_instance(const Instance *instance, size_t members, Text *out) {
    json_open_object(out, NULL);
    json_write_string(out, "name", instance->name->text);
    json_write_string(out, "class", instance->class->name->text);
    json_write_number(out, "members", (double)members);
    json_write_number(out, "size", instance->count);
    if (instance->array)
        add_subscripts(instance, out);
    else
        json_write_string(out, "subscripts", NULL);
    json_close_object(out);
}

void catalogue_write(const Model *model, Text *out) {
    MemberLists lists = {.scratch = arena_scratch(model->arena), .json = {.arena = model->arena}};
    lists.lister = member_lister_new(model, &lists.scratch);
    member_list(model, &lists, NULL); // the globals are the first list

    json_open_object(out, NULL);
    json_open_array(out, "instances");
    for (size_t i = 0; i < model->instances.count && i < MOST_INSTANCES; i++) {
        const Instance *instance = model->instances.items[i];
        if (instance->owner) continue;

        if (i) json_new_line(out, 0);
        size_t members = member_list(model, &lists, instance);
        add_instance(instance, members, out);
    }
    json_close_array(out);

    json_new_line(out, 0);
    json_open_array(out, "members");
    json_write_raw(out, NULL, text_string(&lists.json));
    json_close_array(out);
    json_close_object(out);
    arena_free(&lists.scratch);
}

Strings catalogue_agents(const Model *model) {
    Strings names = {0};
    AgentSelection selection = agent_selection_of_map(model);
    VEC_EACH (class, &selection.classes) VEC_PUSH(model->arena, &names, (*class)->name->text);
    return names;
}
