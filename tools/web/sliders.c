// The inputs as the page shows them. A slider spans its distribution, or nearly all of one that has no end; without
// one, the range in its documentation.
#include <string.h>

#include "compiler/layout/notes.h"
#include "compiler/model/shaped_tables.h"
#include "compiler/syntax/build.h"
#include "runtime/base/json.h"
#include "runtime/base/number.h"
#include "runtime/engine/draw.h"
#include "tools/web/publisher.h"

enum { MOST_ELEMENT_SLIDERS = 50 };
// The share of an endless distribution that is left out at each end.
static const double TAIL = 0.005;

typedef struct {
    double low, high;
    double step; // between its stops, or 0 for the page to choose
} Extent;

// Whether the term is a number, or reads a list of them.
static bool is_given_number(const Model *model, const Term *term) {
    return term->kind == T_NUMBER || (term->kind == T_READ && model->variables.items[term->id]->given);
}

// Whether the statement, which may be NULL, is a `SET Class.Name` for this class.
static bool sets_default(const Model *model, const Class *class, const Node *statement) {
    if (!statement || statement->kind != N_SET || !class->name) return false;

    const Node *path = node_without_indices(statement->kids[SET_PATH]);
    if (path->kind != N_DOT || path->kids[PATH_LEFT]->kind != N_NAME) return false;

    const Name *owner = path->kids[PATH_LEFT]->name->key;
    return owner == class->name->key && !map_get_at(&model->instance_names, owner);
}

// Whether the class declares the member, with few elements, each of which is still a number in all its instances.
static bool has_plain_elements(const Model *model, const Class *class, const Variable *member) {
    if (member_class(member) != class || member->shape->elements.count > MOST_ELEMENT_SLIDERS) return false;

    bool any = false;
    VEC_EACH (definition, &member->definitions) {
        if (!definition->rows.count) continue;

        bool is_declaration = definition->node && definition->node->kind == N_PROPERTY;
        bool is_common =
            is_declaration || variable_is_global(model, member) || sets_default(model, class, definition->node);
        if (!is_common || !is_given_number(model, definition->term)) return false;
        any = true;
    }
    return any;
}

// Such a value is a number only by its place in a dimension, which no slider should move.
static bool names_elements(const Node *value) {
    if (value->kind == N_LIST) return value->count > 0 && names_elements(value->kids[0]);
    return value->kind == N_NAME || value->kind == N_DOT;
}

// Whether the class itself declares the member, as a plain number that some instance still has.
static bool is_plain_number(const Model *model, const Class *class, const Variable *member) {
    if (member->declared != N_PROPERTY || member->structural) return false;
    if (names_elements(member->node->kids[MEMBER_VALUE])) return false;
    if (member->shape) return has_plain_elements(model, class, member);

    if (member->table == GLOBAL_TABLE) {
        const Definition *definition = variable_definition(member, 0);
        return definition && definition->term->kind == T_NUMBER;
    }

    const Node *node = member->owner == class ? member->node : map_get_at(&class->declarations, member->name->key);
    if (!node) return false;

    VEC_EACH (definition, &member->definitions) {
        bool is_default = definition->node == node || sets_default(model, class, definition->node);
        if (is_default && definition->rows.count) return definition->term->kind == T_NUMBER;
    }
    return false;
}

// The range in the documentation of a declaration, which may be NULL.
static NotedRange range_at(const Model *model, const Node *declaration) {
    if (!declaration) return NO_RANGE;
    return notes_read(model->arena, workspace_documentation(model->workspace, model->arena, declaration)).range;
}

// Whether the member has a range where it is first declared, or where the class declares it again.
static bool has_range(const Model *model, const Class *class, const Variable *member) {
    const Node *again = map_get_at(&class->declarations, member->name->key);
    return range_is_given(range_at(model, member->node)) || range_is_given(range_at(model, again));
}

// The path of the class's default. A scenario's member goes by that one's name too, since others may have its own.
static const char *path_of(const Model *model, const Class *class, const Variable *member) {
    Text path = {.arena = model->arena};
    if (class->name) {
        name_write(&path, class->name->text);
        text_add_char(&path, '.');
    }
    if (member->connection && model_added_members(model, member->node->name)->count > 1) {
        name_write(&path, member->connection->scenario->name->text);
        text_add_char(&path, '.');
    }

    name_write(&path, member->connection ? member->node->name->text : member->name->text);
    return text_string(&path);
}

// Adds those of the class's plain numbers that have a range, or else the others.
static void suggest_for(const Model *model, const Class *class, bool ranged, Strings *paths) {
    // A path would lead to the instance that has its class's name.
    if (class->name && class->rows.count > 1 && map_get_at(&model->instance_names, class->name->key)) return;

    Variables members = {0};
    class_list_members(model->arena, class, &members);
    VEC_EACH (member, &members) {
        if (paths->count == MOST_SLIDERS || !is_plain_number(model, class, *member)) continue;
        if (has_range(model, class, *member) == ranged) VEC_PUSH(model->arena, paths, path_of(model, class, *member));
    }
}

static void suggest_for_all(const Model *model, bool ranged, Strings *paths) {
    suggest_for(model, model->globals, ranged, paths);
    VEC_EACH (class, &model->classes)
        if (*class != model->globals) suggest_for(model, *class, ranged, paths);
}

Strings sliders_suggest(const Model *model, bool only_ranged) {
    // An author gives a range to what is meant to be moved, so those come first where there are too many.
    Strings paths = {0};
    suggest_for_all(model, true, &paths);
    if (!only_ranged) suggest_for_all(model, false, &paths);
    return paths;
}

// The quantiles are rounded outwards, to a tenth of the power of ten below their distance.
static Extent bulk_of(Distribution distribution, const double *parameters) {
    Extent extent = {.low = draw_quantile(distribution, parameters, TAIL),
                     .high = draw_quantile(distribution, parameters, 1 - TAIL)};
    if (distribution == DIST_POISSON) extent.step = 1;
    if (extent.step || extent.low == extent.high) return extent;

    double unit = pow(10, floor(log10(extent.high - extent.low)) - 1);
    extent.low = number_round(floor(extent.low / unit) * unit, 15);
    extent.high = number_round(ceil(extent.high / unit) * unit, 15);
    return extent;
}

// A distribution's support if that has ends, and otherwise its bulk.
static Extent extent_of_draw(Distribution distribution, const double *parameters) {
    if (distribution == DIST_UNIFORM) return (Extent){parameters[0], parameters[1], 0};
    if (distribution == DIST_TRIANGULAR || distribution == DIST_BETAPERT)
        return (Extent){parameters[0], parameters[2], 0};
    if (distribution == DIST_BETA) return (Extent){0, 1, 0};
    if (distribution == DIST_BERNOULLI) return (Extent){0, 1, 1};
    if (distribution == DIST_BINOMIAL) return (Extent){0, parameters[0], 1};
    return bulk_of(distribution, parameters);
}

// Without a distribution, from nothing to twice the value.
static Extent extent_around(double value) {
    if (value == 0) return (Extent){0, 1, 0};
    if (value < 0) return (Extent){2 * value, 0, 0};
    return (Extent){0, 2 * value, 0};
}

// The ends that the range has, and for the others those around the value.
static Extent extent_of_range(NotedRange range, double value) {
    Extent extent = extent_around(value);
    if (!isnan(range.low)) extent.low = range.low;
    if (!isnan(range.high)) extent.high = range.high;
    if (isnan(range.step) || range.high <= range.low) return extent;

    // Stops are counted from the low end, so a value below that moves it by whole steps.
    extent.step = range.step;
    if (value < extent.low)
        extent.low = number_round(extent.low - ceil((extent.low - value) / range.step) * range.step, 15);
    return extent;
}

// It always takes in the input's own value.
static Extent extent_of(const Model *model, const Input *input, NotedRange range) {
    bool drawn = input->distribution && input->distribution->kind == T_DRAW;
    Extent extent =
        drawn ? extent_of_draw(input->distribution->op, input->parameters) : extent_of_range(range, input->value);
    extent.low = fmin(extent.low, input->value);
    extent.high = fmax(extent.high, input->value);

    // It may well be a count of instances.
    bool looks_counted = !input->distribution && input->value > 1 && input->value == floor(input->value);
    if (model->structure_varies && looks_counted && !extent.step) extent.step = 1;
    return extent;
}

// An input that was SET keeps the range that it was declared with.
static Input with_declared_range(const PageModel *compiled, const Input *input) {
    Input ranged = *input;
    VEC_EACH (declared, &compiled->declared)
        if (!ranged.distribution && !strcmp(declared->path, input->path)) ranged = *declared;

    ranged.value = input->value;
    return ranged;
}

// The member's documentation, or else that of the statement that gave its value.
static const char *documentation_of_input(const Package *package, const Input *input) {
    const char *about = documentation_of(package, input->variable->node);
    if (about) return about;
    return documentation_of(package, variable_definition(input->variable, input->row)->node);
}

// The values of a CHOICE. Other inputs have none.
static void add_choices(const Input *input, Text *out) {
    json_open_array(out, "options");
    if (input->distribution && input->distribution->kind == T_CHOICE)
        for (uint32_t i = 0; i < input->parameter_count; i++) json_write_number(out, NULL, input->parameters[i]);
    json_close_array(out);
}

static bool has_fitted_draws(const PageModel *compiled, const Input *input) {
    VEC_EACH (draws, &compiled->options.fitted_draws) {
        if (strcmp(draws->path, input->path) != 0) continue;

        // A later set of the path overrules the fit.
        const char *last = NULL;
        VEC_EACH (set, &compiled->options.sets)
            if (!strncmp(*set, draws->set, strlen(draws->path) + 1)) last = *set;
        return last == draws->set;
    }
    return false;
}

// Subclasses that each have their own value of a member each have their own group.
static const char *group_of(Publication *publication, const Input *input) {
    if (input->class && input->class->name) return input->class->name->text;
    return outline_heading(publication, input->variable);
}

static void add_slider(Publication *publication, const PageModel *compiled, const Input *input, Text *out) {
    Input ranged = with_declared_range(compiled, input);
    MemberNotes notes = notes_read(compiled->model->arena, documentation_of_input(compiled->model->package, input));

    // A subclass that declares the member again may give it a range of its own.
    const Node *again = input->class ? map_get_at(&input->class->declarations, input->variable->name->key) : NULL;
    if (range_is_given(range_at(compiled->model, again))) notes.range = range_at(compiled->model, again);
    Extent extent = extent_of(compiled->model, &ranged, notes.range);

    json_open_object(out, NULL);
    json_write_string(out, "path", input->path);
    json_write_string(out, "unit", input->unit_text ? input->unit_text : notes.units);
    json_write_string(out, "about", notes.prose);
    json_write_string(out, "group", group_of(publication, input));
    json_write_number(out, "value", input->value);
    json_write_bool(out, "derived", input->derived);

    json_write_number(out, "low", extent.low);
    json_write_number(out, "high", extent.high);
    json_write_number(out, "step", extent.step);
    json_write_bool(out, "uncertain", input->distribution || has_fitted_draws(compiled, input));
    add_choices(&ranged, out);
    json_close_object(out);
}

void sliders_write(Publication *publication, const PageModel *compiled, Text *out) {
    json_open_array(out, "inputs");

    size_t written = 0;
    size_t of_member = 0; // the inputs so far of the same member, which are listed together
    for (size_t i = 0; i < compiled->inputs.count && written < MOST_SLIDERS; i++) {
        const Variable *member = compiled->inputs.items[i].variable;
        if (i && member != compiled->inputs.items[i - 1].variable) of_member = 0;
        of_member++;

        // One large member must leave room for the others.
        bool is_crowded = member->shape && compiled->inputs.count > MOST_SLIDERS;
        if (is_crowded && of_member > MOST_ELEMENT_SLIDERS) continue;

        if (written) json_new_line(out, 0);
        written++;
        add_slider(publication, compiled, &compiled->inputs.items[i], out);
    }
    json_close_array(out);
}
