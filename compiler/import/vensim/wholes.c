// Finds the whole dimension that each of Vensim's ranges is a part of. Ranges belong to one whole where they share an
// element, or stand in the same place of one variable's subscripts. That is the largest of them if it has all their
// elements, and else a new dimension.
#include "compiler/import/vensim/vensim.h"

// Until the wholes are settled, `whole` leads towards the largest range that a range is known to belong with.
static ForeignDimension *largest_with(const ForeignDimension *range) {
    while (range->whole != range) range = range->whole;
    return (ForeignDimension *)range;
}

static void join_ranges(const ForeignDimension *a, const ForeignDimension *b) {
    ForeignDimension *first = largest_with(a);
    ForeignDimension *second = largest_with(b);

    if (first->elements.count >= second->elements.count)
        second->whole = first;
    else
        first->whole = second;
}

// A range that holds what a subscript names, or NULL.
static const ForeignDimension *range_around(Importer *importer, const Node *subscript) {
    const ForeignDimension *range = dimension_find(importer, subscript->name);
    if (range) return range;

    const Element *element = element_find(importer, subscript->name);
    return element ? element->family : NULL;
}

static void join_subscripts(Importer *importer, const VensimReader *vensim) {
    Map first_subjects = {0};

    VEC_EACH (definition, &vensim->definitions) {
        Node *subject = definition->statement.subject;
        if (definition->statement.kind > STATEMENT_TABLE || subject->kind != N_INDEX) continue;

        void **slot = map_slot_at(importer->arena, &first_subjects, foreign_key(importer, reference_name(subject)));
        if (!*slot) *slot = subject;

        const Node *first = *slot;
        for (size_t i = 1; i < subject->count && i < first->count; i++) {
            const ForeignDimension *earlier = range_around(importer, first->kids[i]);
            const ForeignDimension *later = range_around(importer, subject->kids[i]);
            if (earlier && later) join_ranges(earlier, later);
        }
    }
}

static bool holds_all(const ForeignDimension *whole, const ForeignDimension *range) {
    VEC_EACH (element, &range->elements)
        if (!dimension_position(whole, *element)) return false;
    return true;
}

static void add_missing(Importer *importer, ForeignDimension *whole, const ForeignDimension *range) {
    VEC_EACH (element, &range->elements)
        if (!dimension_position(whole, *element)) dimension_include(importer, whole, *element, range->span);
}

// Makes the largest of a range's kin a part of a new whole, unless it is one already.
static ForeignDimension *widened(Importer *importer, ForeignDimension *largest) {
    if (dimension_find(importer, largest->name) != largest) return largest;

    ForeignDimension *whole =
        dimension_invent(importer, arena_printf(importer->arena, "all %s", largest->name->text), largest->span);
    add_missing(importer, whole, largest);
    largest->whole = whole;
    return whole;
}

void vensim_find_wholes(Importer *importer, const VensimReader *vensim) {
    size_t count = importer->dimension_list.count;
    VEC_EACH (range, &importer->dimension_list)
        VEC_EACH (element, &(*range)->elements)
            if ((*element)->family != *range) join_ranges((*element)->family, *range);
    join_subscripts(importer, vensim);

    // The list grows on the way.
    for (size_t i = 0; i < count; i++) {
        const ForeignDimension *range = importer->dimension_list.items[i];
        ForeignDimension *largest = largest_with(range);
        if (largest != range && !holds_all(largest, range)) add_missing(importer, widened(importer, largest), range);
    }
    VEC_EACH (range, &importer->dimension_list) (*range)->whole = largest_with(*range);
}
