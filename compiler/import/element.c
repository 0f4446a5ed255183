// The elements of dimensions, by their names. A long numbered range of new elements has no names made until they are
// asked for, since a model may have millions and mention none.
#include <limits.h>

#include "compiler/import/foreign.h"

enum { SHORTEST_UNNAMED_RUN = 1000 };

static const Name *name_in_range(Importer *importer, const NameRange *names, long index) {
    char buffer[SHORT_NAME];
    Text text = {.arena = importer->arena, .items = buffer, .capacity = sizeof buffer};

    name_range_write(&text, names, index);
    return name_intern(importer->names, text.items, text.count);
}

const ElementRun *element_run(const Element *element) {
    VEC_EACH (run, &element->home->runs) {
        long index = (long)element->home_position - (long)run->elements[0].home_position;
        if (index >= 0 && index < run->names.count) return run;
    }
    return NULL;
}

const Name *element_name(Importer *importer, const Element *element) {
    if (element->given_name) return element->given_name;

    const ElementRun *run = element_run(element);
    return name_in_range(importer, &run->names, element - run->elements);
}

// The run's element of this key, or NULL.
static Element *find_in_run(Importer *importer, const ElementRun *run, const Name *key) {
    NameRange own;
    if (!name_range_between(key, key, &own)) return NULL;

    long index = own.first - run->names.first;
    if (index < 0 || index >= run->names.count) return NULL;
    return foreign_key(importer, name_in_range(importer, &run->names, index)) == key ? &run->elements[index] : NULL;
}

Element *element_find(Importer *importer, const Name *name) {
    const Name *key = foreign_key(importer, name);
    Element *element = map_get_at(&importer->elements, key);

    for (size_t i = 0; !element && i < importer->element_runs.count; i++)
        element = find_in_run(importer, &importer->element_runs.items[i], key);
    return element;
}

// False, after one error, once there are too many.
static bool count_elements(Importer *importer, const ForeignDimension *dimension, Span span, size_t count) {
    if (importer->element_count > MAX_FOREIGN_ELEMENTS) return false;

    importer->element_count += count;
    if (importer->element_count <= MAX_FOREIGN_ELEMENTS) return true;
    return FOREIGN_FAIL(importer, dimension->name, span, "the dimensions have more than %d elements",
                        MAX_FOREIGN_ELEMENTS);
}

bool dimension_include(Importer *importer, ForeignDimension *dimension, Element *element, Span span) {
    Arena *arena = importer->arena;
    if (dimension_position(dimension, element))
        return FOREIGN_FAIL(importer, dimension->name, span, "'%s' is listed twice",
                            element_name(importer, element)->text);
    if (!count_elements(importer, dimension, span, 1)) return false;

    VEC_PUSH(arena, &dimension->elements, element);
    *map_slot_at(arena, &dimension->positions, element) = arena_copy(arena, &dimension->elements.count, sizeof(size_t));
    return true;
}

bool dimension_add(Importer *importer, ForeignDimension *dimension, const Name *name, Span span) {
    Arena *arena = importer->arena;
    Element *element = element_find(importer, name);
    if (element) return dimension_include(importer, dimension, element, span);
    if (!count_elements(importer, dimension, span, 1)) return false;

    element = NEW(arena, Element);
    *element = (Element){.given_name = name, .home = dimension, .home_position = (uint32_t)dimension->elements.count};
    *map_slot_at(arena, &importer->elements, foreign_key(importer, name)) = element;
    VEC_PUSH(arena, &dimension->elements, element);
    return true;
}

// Whether any element so far may have one of the run's names.
static bool meets_known_elements(Importer *importer, const ElementRun *run) {
    NameRange first;
    const Name *key = foreign_key(importer, name_in_range(importer, &run->names, 0));
    if (!name_range_between(key, key, &first)) return true;

    // The elements of a run have one stem, so its first stands for them all.
    first.first = 0;
    first.count = LONG_MAX;
    VEC_EACH (other, &importer->element_runs)
        if (name_range_holds(&first, foreign_key(importer, element_name(importer, other->elements)))) return true;

    VEC_EACH (dimension, &importer->dimension_list) {
        VEC_EACH (element, &(*dimension)->elements) {
            const Name *name = (*element)->given_name;
            if (name && name_range_holds(&first, foreign_key(importer, name))) return true;
        }
    }
    return false;
}

static void add_unnamed(Importer *importer, ForeignDimension *dimension, ElementRun run) {
    Arena *arena = importer->arena;
    size_t count = (size_t)run.names.count;
    run.elements = NEW_DENSE_ARRAY(arena, Element, count);

    VEC_RESERVE(arena, &dimension->elements, count);
    Element **listed = dimension->elements.items;
    size_t first = dimension->elements.count;
    for (size_t i = 0; i < count; i++) {
        run.elements[i] = (Element){.home = dimension, .home_position = (uint32_t)(first + i)};
        listed[first + i] = &run.elements[i];
    }
    dimension->elements.count += count;

    VEC_PUSH(arena, &dimension->runs, run);
    VEC_PUSH(arena, &importer->element_runs, run);
}

bool dimension_add_range(Importer *importer, ForeignDimension *dimension, const NameRange *names, Span span) {
    ElementRun run = {.names = *names};
    bool is_new_run = names->count >= SHORTEST_UNNAMED_RUN && !meets_known_elements(importer, &run);

    // One that is past the limit by itself is refused at once.
    if (is_new_run || names->count > MAX_FOREIGN_ELEMENTS) {
        if (!count_elements(importer, dimension, span, (size_t)names->count)) return false;

        add_unnamed(importer, dimension, run);
        return true;
    }

    for (long i = 0; i < names->count; i++)
        if (!dimension_add(importer, dimension, name_in_range(importer, names, i), span)) return false;
    return true;
}

void dimension_number(Importer *importer, ForeignDimension *dimension, size_t size) {
    dimension->numbered = true;
    NameRange numbers = {.stem = "", .digits = 1, .first = 1, .count = (long)size};
    dimension_add_range(importer, dimension, &numbers, dimension->span);
}
