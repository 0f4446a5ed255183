// Follows the renames that the comparison of declarations has found into the names of a model's values.
#include "compiler/diff/renames.h"

#include "compiler/model/shaped_tables.h"

Map list_renames(Arena *arena, const ModelChanges *changes) {
    Map renames = {0};
    VEC_EACH (change, changes)
        if (change->change == CHANGE_RENAMED) *map_slot_at(arena, &renames, change->old) = (void *)change->new->name;
    return renames;
}

const Name *name_after_renames(const Map *renames, const Node *declaration, const Name *name) {
    const Name *renamed = declaration ? map_get_at(renames, declaration) : NULL;
    return renamed ? renamed : name;
}

// The old name of the first declaration that has been given this one, or else the name itself.
static const Name *name_before_renames(const ModelChanges *changes, const Name *name) {
    VEC_EACH (change, changes)
        if (change->change == CHANGE_RENAMED && change->new->name->key == name->key) return change->old->name;
    return name;
}

const char *pattern_before_renames(Workspace *workspace, const ModelChanges *changes, const char *pattern) {
    Text old = {.arena = &workspace->arena};
    while (*pattern) {
        size_t size = strcspn(pattern, ".[],");
        const Name *name = name_of(&workspace->names, arena_trimmed(old.arena, pattern, pattern + size));
        text_add(&old, name_before_renames(changes, name)->text);

        pattern += size;
        if (*pattern) text_add_char(&old, *pattern++);
    }
    return text_string(&old);
}

// ---- Elements

// Whether the position holds a name of a file's that the other dimension lacks.
static bool has_own_label(const Dimension *whole, uint32_t position, const Dimension *other) {
    if (!whole->labels || !whole->labels->texts || position >= whole->labels->count) return false;

    const char *label = whole->labels->texts[position];
    return position_by_name(other, label, strlen(label)) == NONE;
}

// As in a list, all that defines an element of a file is its place.
static const char *renamed_in_file(const ModelRenames *renaming, const Dimension *old, uint32_t position) {
    const Name *name = name_after_renames(renaming->renames, old->node, old->name);
    const Dimension *new = map_get_at(&renaming->new->dimensions.by_name, name->key);
    if (!new || new->whole != new) return NULL;

    bool is_replaced = has_own_label(old, position, new) && has_own_label(new, position, old);
    return is_replaced ? new->labels->texts[position] : NULL;
}

const char *renamed_element(const ModelRenames *renaming, const Dimension *whole, uint32_t position) {
    const Node *elements = whole->node->kids[DIMENSION_ELEMENTS];
    if (elements->kind != N_LIST) return renamed_in_file(renaming, whole, position);

    // A list with a range is shorter than its dimension, and the diff looks for no renames in it.
    const Name *name = position < elements->count ? map_get_at(renaming->renames, elements->kids[position]) : NULL;
    return name ? name->text : NULL;
}

static void write_elements(Text *out, const ModelRenames *renaming, const ShapedTable *table, uint32_t row) {
    uint32_t positions[MAX_AXES];
    shaped_positions(table, row, positions);

    for (uint32_t axis = 0; axis < table->rank; axis++) {
        text_add_char(out, axis ? ',' : '[');

        const char *renamed = renamed_element(renaming, table->wholes[axis], positions[axis]);
        if (renamed)
            text_add(out, renamed);
        else
            dimension_write_element(out, table->wholes[axis], positions[axis]);
    }
    text_add_char(out, ']');
}

// ---- Values

// Writes the parts that lead to the instance, each after a dot.
static void write_parts(Text *out, const Map *renames, const Instance *instance) {
    if (!instance->owner) return;
    write_parts(out, renames, instance->owner);

    const Node *part = instance->part->node;
    text_addf(out, ".%s", name_after_renames(renames, part, part->name)->text);
}

static void write_instance(Text *out, const Map *renames, const Instance *instance, uint32_t row) {
    text_add(out, name_after_renames(renames, instance->node, instance->name)->text);
    if (instance->array) {
        text_add_char(out, '[');
        instance_write_index(out, instance, row - instance->first);
        text_add_char(out, ']');
    }
    write_parts(out, renames, instance);
}

static void write_member(Text *out, const Map *renames, const Variable *member) {
    const Name *name = member->name;

    // Where scenarios add members of one name, each goes by its scenario's too.
    if (member->connection && member->name != member->node->name) {
        const Node *scenario = member->connection->scenario;
        text_addf(out, "%s.", name_after_renames(renames, scenario, scenario->name)->text);
        name = member->node->name;
    }

    // A piece that has changed as well may not be seen as renamed, so any piece speaks for all.
    if (member->shape && renames->entries)
        VEC_EACH (piece, &member->shape->pieces) name = name_after_renames(renames, (*piece)->piece.node, name);
    text_add(out, name_after_renames(renames, member->node, name)->text);
}

void write_renamed_value(Text *out, const ModelRenames *renaming, const Variable *member, uint32_t row) {
    const Model *model = renaming->old;
    uint32_t owner = row_of_owner(model, member->table, row);
    const Instance *instance = model_instance_at(model, table_of_owners(model, member->table), owner);
    if (instance) {
        write_instance(out, renaming->renames, instance, owner);
        text_add_char(out, '.');
    }

    write_member(out, renaming->renames, member);

    const ShapedTable *shaped = table_shaped(model, member->table);
    if (shaped) write_elements(out, renaming, shaped, row);
}
