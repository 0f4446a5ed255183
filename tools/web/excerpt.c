// Finds the declarations that the published DEFINEs use: their bases, their MODELs, the connections of scenarios that
// they activate, and the functions that all these call. The page models are built without the other connections, so
// that neither the diagram nor the tables show anything of them.
#include <assert.h>
#include <string.h>

#include "runtime/base/find.h"
#include "tools/web/publisher.h"

// The search for what is used, which goes on until a round keeps nothing new.
typedef struct {
    const Package *package;
    Arena *arena;
    const BuildOptions *options;
    NamesakePolicy namesake_policy;
    Map kept;                // declarations
    Map mentioned, declared; // the keys of names in those
    Map activated;           // the keys of a scenario's name and of a connection's, or NULL, that an ACTIVATE has
    Map scenarios;           // a name's key to the Nodes of the scenarios that have it
    bool grown;
} Reachability;

// Adds a key to a map that serves as a set.
static void mark(Reachability *reach, Map *set, const void *key) {
    *map_slot_at(reach->arena, set, key) = reach;
}

static bool is_kept(const Reachability *reach, const Node *node) {
    return map_get_at(&reach->kept, node);
}

static bool same_name(const Node *a, const Node *b) {
    return a->name && b->name && a->name->key == b->name->key;
}

static void note_activation(Reachability *reach, const Node *activation) {
    const Node *scenario = activation->kids[ACTIVATE_SCENARIO];
    const Node *connection = activation->kids[ACTIVATE_CONNECTION];

    const Name *key[] = {scenario->name->key, connection ? connection->name->key : NULL};
    *map_slot(reach->arena, &reach->activated, key, sizeof key) = reach;
}

// Notes the names that a tree mentions and declares, and its ACTIVATEs.
static void note_names(Reachability *reach, const Node *node) {
    if (node->kind == N_NAME || node->kind == N_DOT || node->kind == N_CALL || node->kind == N_EXTENT ||
        node->kind == N_EXTEND)
        mark(reach, &reach->mentioned, node->name->key);
    else if (node_is_member(node) && node->name)
        mark(reach, &reach->declared, node->name->key);
    else if (node->kind == N_ACTIVATE)
        note_activation(reach, node);

    NODE_EACH (kid, node)
        if (*kid) note_names(reach, *kid);
}

static void keep(Reachability *reach, const Node *node) {
    if (is_kept(reach, node)) return;
    mark(reach, &reach->kept, node);
    note_names(reach, node);
    reach->grown = true;
}

// Keeps a DEFINE or MODEL, and all that it is based on.
static void keep_with_bases(Reachability *reach, const Node *node) {
    if (!node || is_kept(reach, node)) return;
    keep(reach, node);

    // Two imported flat files may share a third's items.
    NODE_EACH (item, node->kids[BLOCK_ITEMS]) mark(reach, &reach->kept, *item);

    bool extends_define = node->kind == N_DEFINE && node->flags & FLAG_EXTENDS;
    const Map *bases = extends_define ? &reach->package->defines : &reach->package->models;
    for (uint32_t i = 0; i < node_base_count(node); i++)
        keep_with_bases(reach, map_get_at(bases, node_base(node, i)->name->key));
}

// A NULL name leaves the choice to the build.
static void keep_published(Reachability *reach, const char *name) {
    const Package *package = reach->package;
    if (name) {
        keep_with_bases(reach, map_get_at(&package->defines, name_of(&package->workspace->names, name)->key));
        return;
    }

    const Nodes *candidates = package->all_defines.count ? &package->all_defines : &package->all_models;
    VEC_EACH (node, candidates) keep_with_bases(reach, *node);
}

// `connection` is the scenario itself for its own members.
static bool is_activated(const Reachability *reach, const Node *scenario, const Node *connection) {
    const Name *key[] = {scenario->name->key, connection == scenario ? NULL : connection->name->key};
    return map_get(&reach->activated, key, sizeof key);
}

// An equation may name a member that only a connection declares, even where no instance has it.
static bool lends_a_name(const Reachability *reach, const Node *connection) {
    NODE_EACH (member, connection->kids[BLOCK_ITEMS]) {
        if ((*member)->kind == N_CONNECTION) continue;

        const Node *role = (*member)->kind == N_RELATION ? (*member)->kids[RELATION_ROLE] : NULL;
        if (role && map_get_at(&reach->mentioned, role->name->key)) return true;

        const Name *key = (*member)->name ? (*member)->name->key : NULL;
        if (!key || !map_get_at(&reach->mentioned, key)) continue;
        if (reach->namesake_policy == KEEP_NAMESAKES || !map_get_at(&reach->declared, key)) return true;
    }
    return false;
}

// The connection with the name of `wanted`, or NULL.
static const Node *find_connection(const Node *scenario, const Node *wanted) {
    NODE_EACH (item, scenario->kids[BLOCK_ITEMS])
        if ((*item)->kind == N_CONNECTION && same_name(*item, wanted)) return *item;
    return NULL;
}

// Whether the scenario's MODEL is kept.
static bool applies(const Reachability *reach, const Node *scenario) {
    return is_kept(reach, map_get_at(&reach->package->models, scenario->kids[BLOCK_SUBJECT]->name->key));
}

static void index_scenarios(Reachability *reach) {
    VEC_EACH (scenario, &reach->package->scenarios) {
        Nodes **namesakes = (Nodes **)map_slot_at(reach->arena, &reach->scenarios, (*scenario)->name->key);
        if (!*namesakes) *namesakes = NEW(reach->arena, Nodes);
        VEC_PUSH(reach->arena, *namesakes, *scenario);
    }
}

// A constraint stays with its subject, and needs the connections that it names.
static void follow_constraint(Reachability *reach, const Node *scenario, const Node *constraint) {
    const Node *subject = constraint->kids[0];
    if (subject->kind == N_DOT) subject = subject->kids[0];
    if (!is_kept(reach, find_connection(scenario, subject))) return;
    mark(reach, &reach->kept, constraint);

    for (uint32_t i = 1; i < constraint->count; i++) {
        const Node *path = constraint->kids[i];
        const Node *owner = path->kind == N_DOT ? path->kids[0] : scenario;

        const Nodes *namesakes = owner->name ? map_get_at(&reach->scenarios, owner->name->key) : NULL;
        if (!namesakes) continue;

        VEC_EACH (other, namesakes) {
            const Node *needed = find_connection(*other, path);
            if (needed && applies(reach, *other)) keep(reach, needed);
        }
    }
}

typedef enum { BY_ACTIVATION, BY_NAME } ConnectionUse;

static bool is_used(const Reachability *reach, const Node *scenario, const Node *connection, ConnectionUse use) {
    if (use == BY_NAME) return lends_a_name(reach, connection);
    return is_activated(reach, scenario, connection);
}

// Keeps the connections that are used in this way, and what their constraints need.
static void keep_connections(Reachability *reach, ConnectionUse use) {
    VEC_EACH (scenario, &reach->package->scenarios) {
        if (!applies(reach, *scenario)) continue;
        NODE_EACH (item, (*scenario)->kids[BLOCK_ITEMS]) {
            if ((*item)->kind == N_CONSTRAINT)
                follow_constraint(reach, *scenario, *item);
            else if ((*item)->kind == N_CONNECTION && is_used(reach, *scenario, *item, use))
                keep(reach, *item);
        }

        // The scenario's own members, relations and AFFECTs go together.
        if (!is_used(reach, *scenario, *scenario, use)) continue;
        NODE_EACH (item, (*scenario)->kids[BLOCK_ITEMS])
            if ((*item)->kind != N_CONNECTION && (*item)->kind != N_CONSTRAINT) keep(reach, *item);
    }
}

static bool occurs_in(const char *const *texts, size_t count, const Name *name) {
    for (size_t i = 0; i < count; i++)
        if (texts[i] && holds_in_any_case(texts[i], name->text)) return true;
    return false;
}

// The options are not parsed yet, so any that holds the name may use the function or the class.
static bool is_called(const Reachability *reach, const Node *function) {
    const BuildOptions *options = reach->options;
    return map_get_at(&reach->mentioned, function->name->key) ||
           occurs_in(options->sets.items, options->sets.count, function->name) ||
           occurs_in(options->varies.items, options->varies.count, function->name) ||
           occurs_in(options->specs, SPECS, function->name);
}

// Returns a copy of the scenario with the kept items alone, or NULL if there are none.
static const Node *cut_scenario(Reachability *reach, PackageExcerpt *excerpt, const Node *scenario) {
    Node *items = arena_copy(reach->arena, scenario->kids[BLOCK_ITEMS], sizeof(Node));
    items->kids = NEW_ARRAY(reach->arena, Node *, items->count);
    items->count = 0;

    NODE_EACH (item, scenario->kids[BLOCK_ITEMS]) {
        if (is_kept(reach, *item))
            items->kids[items->count++] = *item;
        else
            mark(reach, &excerpt->left_out, *item);
    }
    if (!items->count) return NULL;

    Node *copy = arena_copy(reach->arena, scenario, sizeof(Node));
    copy->kids = arena_copy(reach->arena, scenario->kids, scenario->count * sizeof(Node *));
    copy->kids[BLOCK_ITEMS] = items;
    return copy;
}

// Whether what is kept uses a function, a unit or a class of the file, or the file imports others that may have those.
static bool lends_declarations(const Reachability *reach, const Syntax *file) {
    NODE_EACH (item, file->items) {
        if ((*item)->kind == N_IMPORT && (*item)->kids[0]->kind == N_FILE) return true;

        bool is_shared = (*item)->kind == N_FUNCTION || (*item)->kind == N_UNIT || (*item)->kind == N_CLASS;
        if (is_shared && is_kept(reach, *item) && is_called(reach, *item)) return true;
    }
    return false;
}

// Leaves out each imported flat file that no published DEFINE is based on, or at least its equations.
static void cut_flat_imports(Reachability *reach, PackageExcerpt *excerpt) {
    const Package *package = reach->package;
    VEC_EACH (file, &package->files) {
        NODE_EACH (item, (*file)->items) {
            const Syntax *imported = map_get_at(&package->imports, *item);
            const Node *wrapper = imported ? package_model_of_file(package, imported->source) : NULL;
            if (!wrapper || is_kept(reach, wrapper)) continue;

            if (!lends_declarations(reach, imported)) mark(reach, &excerpt->left_out, *item);
            NODE_EACH (member, wrapper->kids[BLOCK_ITEMS])
                if (!is_kept(reach, *member)) mark(reach, &excerpt->left_out, *member);
        }
    }
}

// Copies the package without the connections that are not kept, and lists all that is left out.
static PackageExcerpt cut(Reachability *reach) {
    const Package *whole = reach->package;
    Package *package = arena_copy(reach->arena, whole, sizeof *whole);
    PackageExcerpt excerpt = {.package = package};

    package->scenarios = (Nodes){0};
    VEC_EACH (scenario, &whole->scenarios) {
        const Node *rest = cut_scenario(reach, &excerpt, *scenario);
        if (rest)
            VEC_PUSH(reach->arena, &package->scenarios, rest);
        else
            mark(reach, &excerpt.left_out, *scenario);
    }

    cut_flat_imports(reach, &excerpt);

    // A class would show in the diagram.
    package->shared = (Nodes){0};
    VEC_EACH (node, &whole->shared)
        if ((*node)->kind != N_CLASS || is_kept(reach, *node)) VEC_PUSH(reach->arena, &package->shared, *node);

    const Nodes *lists[] = {&whole->all_models, &whole->all_defines, &whole->shared};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        VEC_EACH (node, lists[i])
            if (!is_kept(reach, *node)) mark(reach, &excerpt.left_out, *node);
    return excerpt;
}

PackageExcerpt excerpt_of(const Package *package, const Strings *defines, const BuildOptions *options,
                          NamesakePolicy namesake_policy) {
    assert(!package->errors);
    Reachability reach = {.package = package,
                          .arena = &package->workspace->arena,
                          .options = options,
                          .namesake_policy = namesake_policy};
    index_scenarios(&reach);
    VEC_EACH (name, defines) keep_published(&reach, *name);
    VEC_EACH (item, &package->flat) keep(&reach, *item);

    do {
        reach.grown = false;
        keep_connections(&reach, BY_ACTIVATION);
        VEC_EACH (node, &package->shared)
            if ((*node)->kind == N_UNIT || is_called(&reach, *node)) keep(&reach, *node);
        // Last, since what is activated may itself declare the name.
        if (!reach.grown) keep_connections(&reach, BY_NAME);
    } while (reach.grown);
    return cut(&reach);
}
