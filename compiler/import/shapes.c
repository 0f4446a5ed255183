// Spells elements, shapes and dimensions in our language.
#include <math.h>

#include "compiler/builtins/builtins.h"
#include "compiler/import/foreign.h"

static Node *make_name(Importer *importer, Span span, const Name *name) {
    return node_named(importer->arena, N_NAME, span, name, NO_KIDS);
}

// Whether the element's name alone could be taken for something else.
static bool needs_its_dimension(Importer *importer, const Element *element) {
    const Name *name = element_name(importer, element);
    if (element->ambiguous || foreign_name_is_member(importer, name)) return true;
    if (map_get_at(&importer->dimension_names, name->key)) return true;

    for (const BuiltinConstant *constant = constants; constant->name; constant++)
        if (name_is(name, constant->name)) return true;
    return false;
}

static Node *make_qualified(Importer *importer, Span span, const ForeignDimension *whole, const Element *element) {
    return node_named(importer->arena, N_DOT, span, element_name(importer, element),
                      KIDS(make_name(importer, span, whole->name)));
}

Node *make_element(Importer *importer, Span span, const ForeignDimension *whole, const Element *element) {
    if (whole->numbered) return node_number(importer->arena, span, (double)dimension_position(whole, element));
    if (needs_its_dimension(importer, element)) return make_qualified(importer, span, whole, element);
    return make_name(importer, span, element_name(importer, element));
}

Node *make_axis_value(Importer *importer, Span span, const ForeignDimension *axis) {
    const Name *name = dimension_binder(axis);
    return name ? make_name(importer, span, name) : make_element(importer, span, axis->whole, axis->elements.items[0]);
}

Node *make_shifted(Importer *importer, Node *value, double shift) {
    if (shift == 0) return value;

    Node *distance = node_number(importer->arena, value->span, fabs(shift));
    return node_join(importer->arena, value, shift > 0 ? J_ADD : J_SUB, distance);
}

static Node *make_axis(Importer *importer, Span span, const ForeignDimension *axis) {
    // A number alone would not say which dimension it is of.
    if (!dimension_binder(axis) && axis->whole->numbered)
        return make_qualified(importer, span, axis->whole, axis->elements.items[0]);

    Node *value = make_axis_value(importer, span, axis);
    if (!axis->base) return value;

    Node *rest = node_new(importer->arena, N_EXCEPT, span, KIDS(value));
    VEC_EACH (excepted, &axis->excepted) node_add(importer->arena, rest, make_axis_value(importer, span, *excepted));
    return rest;
}

Node *make_shape(Importer *importer, Span span, const ElementBox *box) {
    Node *shape = node_new(importer->arena, N_SHAPE, span, NO_KIDS);
    for (size_t i = 0; i < box->rank; i++) node_add(importer->arena, shape, make_axis(importer, span, box->axes[i]));
    return shape;
}

// Whether a part has all the elements of its whole, in their order.
static bool is_second_name(const ForeignDimension *part) {
    const ForeignDimension *whole = part->whole;
    if (part == whole || part->elements.count != whole->elements.count) return false;

    for (size_t i = 0; i < part->elements.count; i++)
        if (part->elements.items[i] != whole->elements.items[i]) return false;
    return true;
}

static Node *make_listed(Importer *importer, const ForeignDimension *dimension, size_t index) {
    const Element *element = dimension->elements.items[index];
    if (dimension->whole->numbered) return make_element(importer, dimension->span, dimension->whole, element);
    return make_name(importer, dimension->span, element_name(importer, element));
}

// How many of the dimension's elements after this one are known to follow it, without a look at their names.
static size_t rest_of_run(const ForeignDimension *dimension, const Element *element) {
    if (element->given_name || element->home != dimension) return 0;

    const ElementRun *run = element_run(element);
    return (size_t)(run->elements + run->names.count - 1 - element);
}

static bool element_follows(Importer *importer, const Element *element, const Element *next) {
    bool are_neighbours = !element->given_name && next == element + 1 && !next->given_name;
    if (are_neighbours && element_run(element) == element_run(next)) return true;

    return name_follows(element_name(importer, element), element_name(importer, next));
}

// How many elements from `first` on can be written as `first TO last`.
static size_t run_length(Importer *importer, const ForeignDimension *dimension, size_t first) {
    Element *const *elements = dimension->elements.items;
    size_t end = first;

    do {
        end += 1 + rest_of_run(dimension, elements[end]);
    } while (end < dimension->elements.count && element_follows(importer, elements[end - 1], elements[end]));
    return end - first;
}

static Node *make_elements(Importer *importer, const ForeignDimension *dimension) {
    enum { SHORTEST_RUN = 3 };
    Arena *arena = importer->arena;
    Node *list = node_new(arena, N_LIST, dimension->span, NO_KIDS);

    for (size_t i = 0; i < dimension->elements.count; i++) {
        Node *item = make_listed(importer, dimension, i);
        size_t length = run_length(importer, dimension, i);
        if (length >= SHORTEST_RUN) {
            i += length - 1;
            item = node_new(arena, N_RANGE, dimension->span, KIDS(item, make_listed(importer, dimension, i)));
        }
        node_add(arena, list, item);
    }
    return list;
}

Node *make_dimension(Importer *importer, const ForeignDimension *dimension) {
    Span span = dimension->span;
    Node *whole = NULL;
    Node *elements = NULL;

    if (dimension->original) {
        whole = make_name(importer, span, dimension->original->name);
    } else {
        if (dimension->whole != dimension) whole = make_name(importer, span, dimension->whole->name);
        if (!is_second_name(dimension)) elements = make_elements(importer, dimension);
    }
    return node_named(importer->arena, N_DIMENSION, span, dimension->name, KIDS(whole, elements, NULL));
}
