// Makes the instances that a DEFINE's NEWs declare, and gives them rows in their classes' tables.
#include "compiler/define/define.h"
#include "compiler/units/units.h"
#include "runtime/base/number.h"

// Evaluates the size in `NEW Class[size]`. False after an error.
static bool evaluate_size(Model *model, const Name *array, const Node *node, double *count) {
    Equation equation;
    Scope scope = scope_open(model, model->globals, &equation, NULL, NULL);
    scope_key_draws(&scope, "NEW", array);

    const Term *size = units_as_any(model, check_number(&scope, node));
    if (!const_eval_value(model, size, GLOBAL_TABLE, 0, "an array's size", count)) return false;
    if (*count >= 0 && *count == floor(*count)) return true;

    scope_error(&scope, node, "ROUND makes a number whole", "an array's size is a whole number of at least 0, not %s",
                NUMBER_TEXT(*count));
    return false;
}

// Finds how many rows a NEW makes. False after an error.
static bool count_rows(Model *model, Instance *instance, const Class *class, double *count) {
    const Node *sizes = instance->node->kids[INSTANCE_SIZES];
    const Node *file = instance->node->kids[INSTANCE_FILE];
    instance->array = sizes || file;
    *count = 1;
    if (!instance->array) return true;

    if (!sizes) return load_instances(model, instance, class, count);

    // The parser has reported a broken list.
    if (sizes->kind != N_LIST || !sizes->count) return false;
    if (names_dimensions(model, sizes)) return resolve_dimensions(model, instance, count);

    if (file) {
        diag_error(model->diagnostics, sizes->span, "an array has a size or a file, not both");
        return false;
    }
    return evaluate_size(model, instance->name, sizes->kids[0], count);
}

// Gives the instance its class and its rows, which are added to `total`. False after an error.
static bool add_rows(Model *model, Instance *instance, Class *class, double count, double *total) {
    if (*total + count > MAX_INSTANCES) {
        diag_error(model->diagnostics, instance->node->span,
                   "this makes %s instances, which is past the limit of %d in all", NUMBER_TEXT(count), MAX_INSTANCES);
        return false;
    }
    *total += count;

    ModelTable *table = &model->tables.items[class->table];
    instance->class = class;
    instance->first = table->rows;
    instance->count = (uint32_t)count;
    table->rows += instance->count;

    VEC_PUSH(model->arena, &model->instances, instance);
    if (instance->count) VEC_PUSH(model->arena, &table->instances, instance);
    return true;
}

// Gives the owner the parts of the class, which is its own or a base, and those theirs. False after an error.
static bool add_parts(Model *model, Instance *owner, const Class *class, double *total) {
    if (class->base && !add_parts(model, owner, class->base, total)) return false;

    VEC_EACH (part, &class->parts) {
        if (!(*part)->class) continue;

        Instance *instance = arena_copy(model->arena, owner, sizeof *owner);
        instance->part = *part;
        instance->owner = owner;
        instance->parts = (typeof(instance->parts)){0};
        if (!add_rows(model, instance, (*part)->class, owner->count, total)) return false;

        VEC_PUSH(model->arena, &owner->parts, instance);
        VEC_PUSH(model->arena, &(*part)->instances, instance);
        if (!add_parts(model, instance, instance->class, total)) return false;
    }
    return true;
}

// Declares a part of the MODEL, which statements name as they do any instance.
static void add_model_part(Model *model, Part *part, double *total) {
    Instance *instance = NEW(model->arena, Instance);
    *instance = (Instance){.name = part->node->name, .node = part->node, .part = part};
    void **slot = map_slot_at(model->arena, &model->instance_names, instance->name->key);
    if (!*slot) *slot = instance;
    if (!part->class || !add_rows(model, instance, part->class, 1, total)) return;

    VEC_PUSH(model->arena, &part->instances, instance);
    add_parts(model, instance, instance->class, total);
}

// Declares the instance, and adds its rows to `total`. After an error it has a name, but no class.
static void add_instance(Model *model, Instance *instance, double *total) {
    void **slot = map_slot_at(model->arena, &model->instance_names, instance->name->key);
    const Instance *namesake = *slot;
    if (namesake) {
        report_duplicate(model->workspace, instance->node, namesake->node);
        return;
    }
    *slot = instance;

    Class *class = check_class_name(model, instance->node->kids[INSTANCE_CLASS]);
    double count;
    if (!class || !count_rows(model, instance, class, &count) || !add_rows(model, instance, class, count, total))
        return;

    bool has_combinations = instance->dimensions.count && instance->node->kids[INSTANCE_FILE];
    if (has_combinations && !load_combinations(model, instance)) instance->data_table = NULL;
    add_parts(model, instance, class, total);
}

// Adds an instance's rows to those of a class, which need `list` only after a gap.
static void add_to_class(Arena *arena, Rows *rows, Ids *list, const Instance *instance) {
    if (!rows->count) rows->first = instance->first;
    uint32_t end = instance->first + instance->count;

    if (list->count || instance->first != rows->first + rows->count) {
        for (uint32_t i = (uint32_t)list->count; i < rows->count; i++) VEC_PUSH(arena, list, rows->first + i);
        for (uint32_t row = instance->first; row < end; row++) VEC_PUSH(arena, list, row);
        rows->list = list->items;
    }
    rows->count += instance->count;
}

// A class without a base has all of its table's rows, and a subclass only some.
static void find_rows_of_classes(Model *model) {
    Arena scratch = arena_scratch(model->arena);
    Map lists = {0};
    VEC_EACH (class, &model->classes) (*class)->rows = (*class)->base ? (Rows){0} : table_rows(model, (*class)->table);

    VEC_EACH (table, &model->tables) {
        VEC_EACH (instance, &table->instances) {
            for (Class *class = (*instance)->class; class->base; class = class->base) {
                Ids **list = (Ids **)map_slot_at(&scratch, &lists, class);
                if (!*list) *list = NEW(&scratch, Ids);
                add_to_class(model->arena, &class->rows, *list, *instance);
            }
        }
    }
    arena_free(&scratch);
}

void declare_instances(Model *model, const DefineStatements *statements) {
    double total = 0;
    VEC_EACH (part, &model->globals->parts) add_model_part(model, *part, &total);
    VEC_EACH (statement, statements)
        if (statement->node->kind == N_INSTANCE) add_instance(model, statement->under, &total);

    add_prototypes(model);
    find_rows_of_classes(model);
}
