// Finds the members and relations of a class, among its own and those of its bases.
#include "compiler/model/class.h"

bool class_is(const Class *class, const Class *ancestor) {
    while (class && class != ancestor) class = class->base;
    return class != NULL;
}

Variable *class_member(const Class *class, const Name *name) {
    for (; class; class = class->base) {
        Variable *variable = map_get_at(&class->members, name->key);
        if (variable) return variable;
    }
    return NULL;
}

Relation *class_relation(const Class *class, const Name *name) {
    for (; class; class = class->base) {
        Relation *relation = map_get_at(&class->relations, name->key);
        if (relation) return relation;
    }
    return NULL;
}

// Appends the declared members, or else those that scenarios have added; the base's come first.
static void list_members(Arena *arena, const Class *class, bool added, Variables *members) {
    if (class->base) list_members(arena, class->base, added, members);

    const Variables *own = added ? &class->added : &class->declared;
    VEC_EACH (member, own)
        if (variable_is_visible(*member)) VEC_PUSH(arena, members, *member);
}

void class_list_declared(Arena *arena, const Class *class, Variables *members) {
    members->count = 0;
    list_members(arena, class, false, members);
}

void class_list_members(Arena *arena, const Class *class, Variables *members) {
    class_list_declared(arena, class, members);
    list_members(arena, class, true, members);
}

Variable *connection_member(const Connection *connection, const Name *name) {
    VEC_EACH (member, &connection->declared)
        if ((*member)->node->name->key == name->key) return *member;
    return NULL;
}

const char *connection_title(Arena *arena, const Connection *connection) {
    const char *scenario = connection->scenario->name->text;
    if (connection_is_whole(connection)) return scenario;
    return arena_printf(arena, "%s.%s", scenario, connection->node->name->text);
}

Instance *instance_part(const Instance *owner, const Name *name) {
    VEC_EACH (part, &owner->parts)
        if ((*part)->part->node->name->key == name->key) return *part;
    return NULL;
}

uint32_t instance_place_of(const Instance *array, size_t file_row) {
    return array->places ? array->places[file_row] : (uint32_t)file_row;
}
