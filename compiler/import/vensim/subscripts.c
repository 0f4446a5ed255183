// What a name with subscripts means in an equation of a Vensim model.
#include "compiler/import/vensim/vensim.h"

// The element of `wanted` that a mapping of `from` gives for a loop's element, or NULL. With `exactly`, the mapping
// must be to the loop's own range.
static const Element *mapped_from(const ForeignDimension *from, const ForeignDimension *wanted,
                                  const SubscriptLoop *loop, const Element *element, bool exactly) {
    VEC_EACH (mapping, &from->mappings) {
        if (exactly && mapping->to != loop->dimension) continue;

        size_t position = dimension_position(mapping->to, element);
        if (position && dimension_position(wanted, mapping->sources[position - 1]))
            return mapping->sources[position - 1];
    }
    return NULL;
}

// The one element of `wanted` that the loop's element stands for.
static const Element *mapped_back(const ForeignDimension *wanted, const SubscriptLoop *loop, const Element *element) {
    const ForeignDimension *own = loop->dimension;
    VEC_EACH (mapping, &own->mappings) {
        if (mapping->to != wanted || own->elements.count != wanted->elements.count) continue;

        // Most mappings keep the order, which spares the search.
        size_t at = dimension_position(own, element) - 1;
        if (mapping->sources[at] == element) return wanted->elements.items[at];
        for (size_t i = 0; i < wanted->elements.count; i++)
            if (mapping->sources[i] == element) return wanted->elements.items[i];
    }
    return NULL;
}

// The ways in which a range on the right may be related to one on the left, from the closest.
typedef enum { BY_MAPPING, BY_MAPPING_BACK, BY_WIDER_MAPPING, BY_SAME_ELEMENT, BY_FAMILY_MAPPING } RangeRelation;

// The element of `wanted` that is related in this way to the loop's, or NULL.
static const Element *related_element(const ForeignDimension *wanted, const SubscriptLoop *loop, const Element *element,
                                      RangeRelation relation) {
    switch (relation) {
    case BY_MAPPING: return mapped_from(wanted, wanted, loop, element, true);
    case BY_MAPPING_BACK: return mapped_back(wanted, loop, element);
    case BY_WIDER_MAPPING: return mapped_from(wanted, wanted, loop, element, false);
    case BY_SAME_ELEMENT: return dimension_position(wanted, element) ? element : NULL;
    case BY_FAMILY_MAPPING: return mapped_from(wanted->elements.items[0]->family, wanted, loop, element, false);
    }
    UNREACHABLE();
}

// What a range's name stands for.
typedef struct {
    size_t loop;              // MAX_LOOPS after an error
    const Element **elements; // one for each of the loop's; NULL where they are the loop's own
} RangeChoice;

static const RangeChoice no_choice = {.loop = MAX_LOOPS};

// Relates each of a loop's elements in the closest way up to `loosest`. NULL where one has no partner.
static const Element **related_elements(Translation *translation, const ForeignDimension *wanted,
                                        const SubscriptLoop *loop, RangeRelation loosest) {
    VEC(const Element *) related = {0};

    VEC_EACH (own, &loop->axis->elements) {
        const Element *element = NULL;
        for (RangeRelation relation = BY_MAPPING; relation <= loosest && !element; relation++)
            element = related_element(wanted, loop, *own, relation);
        if (!element) return NULL;

        VEC_PUSH(translation->importer->arena, &related, element);
    }
    return related.items;
}

// What `range!` stands for, in the innermost sum over it.
static RangeChoice choose_summed(Translation *translation, const ForeignDimension *range) {
    const RangeListing *listing = vensim_listing(translation->importer, range);
    const ForeignDimension *summed = listing ? listing->places : range;

    for (size_t end = translation->open; end > translation->own; end--)
        if (translation->loops[end - 1].dimension == summed)
            return (RangeChoice){end - 1, listing ? listing->elements.items : NULL};

    translate_refuse(translation, "'%s!' can stand only inside SUM or its like", range->name->text);
    return no_choice;
}

// The left side's loop over a range, passing over `repeats` of them where it has more; or MAX_LOOPS.
static size_t own_loop_over(const Translation *translation, const ForeignDimension *range, size_t repeats) {
    size_t found = MAX_LOOPS;

    for (size_t i = 0; i < translation->own; i++) {
        if (translation->loops[i].dimension != range) continue;
        if (!repeats) return i;

        found = i;
        repeats--;
    }
    return found;
}

// `repeats` is how often the reference has named this range already.
static RangeChoice choose(Translation *translation, const Node *name, const ForeignDimension *range, size_t repeats) {
    if (!range->elements.count) return no_choice;
    if (name->variant) return choose_summed(translation, range);

    size_t loop = own_loop_over(translation, range, repeats);
    if (loop < MAX_LOOPS) return (RangeChoice){.loop = loop};

    for (RangeRelation loosest = BY_MAPPING; loosest <= BY_FAMILY_MAPPING; loosest++) {
        for (size_t i = 0; i < translation->own; i++) {
            const Element **elements = related_elements(translation, range, &translation->loops[i], loosest);
            if (elements) return (RangeChoice){i, elements};
        }
    }

    translate_refuse(translation, "the range '%s' is neither on the left nor mapped to a range that is",
                     range->name->text);
    return no_choice;
}

// Whether the places of a range's elements in their families, which Vensim counts by, are our numbers for them.
static bool keeps_its_numbers(const ForeignDimension *range) {
    VEC_EACH (each, &range->elements) {
        const Element *element = *each;
        bool counted_in_whole = element->family == range->whole;
        if (!counted_in_whole && element->position + 1u != dimension_position(range->whole, element)) return false;
    }
    return true;
}

// The chosen elements as an index or, with no `whole`, as Vensim's numbers.
static Node *make_choice(Translation *translation, const ForeignDimension *range, RangeChoice choice,
                         const ForeignDimension *whole) {
    const ForeignDimension *axis = translation->loops[choice.loop].axis;
    if (!choice.elements && (whole || keeps_its_numbers(axis))) return loop_value(translation, choice.loop);

    size_t *positions = loop_positions(translation, choice.loop);
    for (size_t i = 0; i < axis->elements.count; i++) {
        const Element *element = choice.elements ? choice.elements[i] : axis->elements.items[i];
        positions[i] = whole ? dimension_position(whole, element) : element->position + 1u;
    }
    return loop_paired(translation, choice.loop, (LoopPairing){range->name->text, whole, positions});
}

// The index that kid `place` of an N_INDEX stands for. NULL after an error.
static Node *subscript_index(Translation *translation, const ForeignVariable *variable, const Node *index,
                             size_t place) {
    const Node *name = index->kids[place];
    const ForeignDimension *whole = variable_axis(variable, place - 1);
    const ForeignDimension *range = dimension_find(translation->importer, name->name);
    const Element *element = element_find(translation->importer, name->name);
    if (!range && !element) {
        translate_refuse(translation, "'%s' is not a subscript", name->name->text);
        return NULL;
    }

    if (range ? range->whole != whole : !dimension_position(whole, element)) {
        translate_refuse(translation, "'%s' has %s here, and '%s' is no part of that", variable->name->text,
                         whole->name->text, name->name->text);
        return NULL;
    }
    if (!range) return make_element(translation->importer, name->span, whole, element);

    size_t repeats = 0;
    for (size_t i = 1; i < place; i++)
        if (index->kids[i]->name->key == name->name->key && !index->kids[i]->variant) repeats++;

    RangeChoice choice = choose(translation, name, range, repeats);
    return choice.loop < MAX_LOOPS ? make_choice(translation, range, choice, whole) : NULL;
}

// In a macro, `name$` is the model's own.
static const Name *without_dollar(const Translation *translation, const Name *name) {
    bool marked = translate_scope_of(translation)->name && name->size && name->text[name->size - 1] == '$';
    return marked ? foreign_name(translation->importer, name->text, name->size - 1) : name;
}

ForeignVariable *vensim_find(Translation *translation, const Name *name) {
    Importer *importer = translation->importer;
    const ForeignScope *scope = translate_scope_of(translation);
    ForeignVariable *variable = foreign_find(importer, scope, name);
    if (variable || !scope->name) return variable;

    return foreign_find(importer, &importer->model, without_dollar(translation, name));
}

// The element of a variable that a reference picks.
static ForeignReference element_of(Translation *translation, ForeignVariable *variable, const Node *reference) {
    const ForeignScope *scope = translate_scope_of(translation);
    const ForeignReference nothing = {0};
    size_t rank = reference->kind == N_INDEX ? reference->count - 1 : 0;
    if (variable->refused) return nothing;

    if (rank != variable->rank) {
        translate_refuse(translation, "'%s' has %zu subscript%s, not %zu", variable->name->text, variable->rank,
                         plural_s(variable->rank), rank);
        return nothing;
    }

    // In our FUNCTION, the macro's own would hide the model's.
    if (variable->scope != scope && !variable->hidden && foreign_find(translation->importer, scope, variable->name)) {
        translate_refuse(translation, "'%s' is both the model's and the macro's own; rename one", variable->name->text);
        return nothing;
    }

    ForeignReference picked = {.variable = variable};
    for (size_t i = 0; i < rank; i++) {
        picked.indices[i] = subscript_index(translation, variable, reference, i + 1);
        if (!picked.indices[i]) return nothing;
    }
    return picked;
}

ForeignReference vensim_reference(Translation *translation, const Node *reference) {
    if (reference->kind != N_NAME && reference->kind != N_INDEX) {
        translate_refuse(translation, "the name of a variable is needed here");
        return (ForeignReference){0};
    }

    ForeignVariable *variable = vensim_find(translation, reference_name(reference));
    if (variable) return element_of(translation, variable, reference);

    translate_unknown(translation, reference_name(reference));
    return (ForeignReference){0};
}

// As a number, a range or an element is the element's place in its family.
static Node *read_subscript(Translation *translation, const Node *name) {
    Importer *importer = translation->importer;
    const ForeignDimension *range = dimension_find(importer, name->name);
    if (range) {
        RangeChoice choice = choose(translation, name, range, 0);
        return choice.loop < MAX_LOOPS ? make_choice(translation, range, choice, NULL) : translate_error(translation);
    }

    const Element *element = element_find(importer, name->name);
    if (!element) return translate_unknown(translation, name->name);

    const ForeignDimension *whole = element->family->whole;
    if (dimension_position(whole, element) == element->position + 1u)
        return make_element(importer, name->span, whole, element);
    return translate_number(translation, element->position + 1);
}

Node *vensim_read(Translation *translation, const Node *reference) {
    const Name *name = reference_name(reference);
    ForeignVariable *variable = reference->variant ? NULL : vensim_find(translation, name);
    if (variable) {
        ForeignReference picked = element_of(translation, variable, reference);
        bool is_control = picked.variable && variable->hidden;
        Node *control = is_control ? vensim_read_control(translation, variable->cells.items[0]) : NULL;
        return control ? control : translate_read(translation, &picked);
    }

    if (reference->kind != N_NAME) return translate_unknown(translation, name);
    if (name_is(without_dollar(translation, name), "time")) return MAKE_BARE(translation, "TIME");
    return read_subscript(translation, reference);
}
