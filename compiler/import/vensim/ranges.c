// Vensim's subscript ranges: their elements, and the mappings between them.
#include "compiler/import/vensim/vensim.h"

// Ranges may be made of ranges, in any order.
enum { MAX_RANGE_NESTING = 100 };

typedef struct {
    Importer *importer;
    Map unfilled; // from a ForeignDimension to its ForeignStatement, until it is started on
    size_t depth;
} SubscriptRanges;

RangeListing *vensim_listing(Importer *importer, const ForeignDimension *range) {
    return map_get_at(&vensim_reader(importer)->listings, range);
}

// How many elements the range lists, with its repeats.
static size_t listed_count(Importer *importer, const ForeignDimension *range) {
    const RangeListing *listing = vensim_listing(importer, range);
    return listing ? listing->elements.count : range->elements.count;
}

static const Element *listed_element(Importer *importer, const ForeignDimension *range, size_t index) {
    const RangeListing *listing = vensim_listing(importer, range);
    return listing ? listing->elements.items[index] : range->elements.items[index];
}

const ForeignDimension *vensim_summed_dimension(Importer *importer, const ForeignDimension *range) {
    RangeListing *listing = vensim_listing(importer, range);
    if (!listing) return range;
    if (listing->places) return listing->places;

    const char *name = arena_printf(importer->arena, "%s place", range->name->text);
    ForeignDimension *places = dimension_invent(importer, name, range->span);
    dimension_number(importer, places, listing->elements.count);
    listing->places = places;
    return places;
}

// Adds an element that some range has already. False after an error.
static bool list_element(Importer *importer, ForeignDimension *dimension, const Element *element, Span span) {
    Arena *arena = importer->arena;
    bool repeats = dimension_position(dimension, element) != 0;
    RangeListing *listing = vensim_listing(importer, dimension);

    if (repeats && !listing) {
        listing = NEW(arena, RangeListing);
        VEC_EACH (earlier, &dimension->elements) VEC_PUSH(arena, &listing->elements, *earlier);
        *map_slot_at(arena, &vensim_reader(importer)->listings, dimension) = listing;
    }
    if (listing) VEC_PUSH(arena, &listing->elements, element);
    return repeats ? importer_spend(importer, span, 1)
                   : dimension_include(importer, dimension, (Element *)element, span);
}

// Adds the elements of (age0-age80). False after an error.
static bool add_numbered(Importer *importer, ForeignDimension *dimension, const Node *run) {
    NameRange range;
    if (!name_range_between(run->kids[0]->name, run->kids[1]->name, &range))
        return FOREIGN_FAIL(importer, dimension->name, run->span, "a numbered range is written as (a1-a9)");
    return dimension_add_range(importer, dimension, &range, run->span);
}

static void fill_range(SubscriptRanges *ranges, ForeignDimension *dimension);

// Adds what one entry of a range's definition stands for. False after an error.
static bool add_part(SubscriptRanges *ranges, ForeignDimension *dimension, const Node *part, bool must_be_range) {
    Importer *importer = ranges->importer;
    if (part->kind == N_POINT) return add_numbered(importer, dimension, part);
    if (part->kind == N_CALL) return vensim_get_subscript(importer, dimension, part);

    ForeignDimension *inner = dimension_find(importer, part->name);
    const Element *known = element_find(importer, part->name);
    if (!inner && !must_be_range && known) return list_element(importer, dimension, known, part->span);
    if (!inner && !must_be_range) return dimension_add(importer, dimension, part->name, part->span);
    if (inner && ranges->depth >= MAX_RANGE_NESTING)
        return FOREIGN_FAIL(importer, dimension->name, part->span, "ranges are nested more than %d deep",
                            MAX_RANGE_NESTING);

    if (inner) fill_range(ranges, inner);
    if (!inner || inner == dimension || !inner->elements.count)
        return FOREIGN_FAIL(importer, dimension->name, part->span, "'%s' is not a range with elements of its own",
                            part->name->text);

    for (size_t i = 0; i < listed_count(importer, inner); i++)
        if (!list_element(importer, dimension, listed_element(importer, inner, i), part->span)) return false;
    return true;
}

// Adds an entry, and keeps a listing that is under way up with the new elements. False after an error.
static bool add_listed_part(SubscriptRanges *ranges, ForeignDimension *dimension, const Node *part, bool is_alias) {
    Importer *importer = ranges->importer;
    size_t had = dimension->elements.count;
    size_t listed = listed_count(importer, dimension);
    if (!add_part(ranges, dimension, part, is_alias)) return false;

    RangeListing *listing = vensim_listing(importer, dimension);
    if (!listing || listing->elements.count > listed) return true;

    for (size_t i = had; i < dimension->elements.count; i++)
        VEC_PUSH(importer->arena, &listing->elements, dimension->elements.items[i]);
    return true;
}

// Gives a range its elements, unless that is done or under way.
static void fill_range(SubscriptRanges *ranges, ForeignDimension *dimension) {
    void **slot = map_slot_at(ranges->importer->arena, &ranges->unfilled, dimension);
    const ForeignStatement *statement = *slot;
    if (!statement) return;

    *slot = NULL;
    ranges->depth++;
    for (size_t i = 0; i < statement->value->count; i++)
        if (!add_listed_part(ranges, dimension, statement->value->kids[i], statement->kind == STATEMENT_ALIAS)) break;
    ranges->depth--;
}

// Has `source` stand for `element`. False where the mapping's range does not hold that.
static bool map_element(Mapping mapping, const Element *element, const Element *source) {
    size_t position = dimension_position(mapping.to, element);
    if (!position) return false;

    mapping.sources[position - 1] = source;
    return true;
}

// The same for an entry that is an element or a subrange.
static bool map_entry(Importer *importer, Mapping mapping, const Name *entry, const Element *source) {
    const ForeignDimension *subrange = dimension_find(importer, entry);
    if (!subrange) return map_element(mapping, element_find(importer, entry), source);

    VEC_EACH (element, &subrange->elements)
        if (!map_element(mapping, *element, source)) return false;
    return true;
}

// The range's elements stand in turn for those of `-> to`, or for the entries of `-> (to: a, b)`. False where they
// do not pair. An element that `to` repeats gets the last of its partners, as the last assignment to it would.
static bool map_elements(Importer *importer, const ForeignDimension *from, const Node *target, Mapping mapping) {
    bool lists_entries = target->kind == N_INDEX;
    size_t count = lists_entries ? target->count - 1 : listed_count(importer, mapping.to);
    if (count != listed_count(importer, from)) return false;

    for (size_t i = 0; i < count; i++) {
        const Element *source = listed_element(importer, from, i);
        if (!lists_entries)
            map_element(mapping, listed_element(importer, mapping.to, i), source);
        else if (!map_entry(importer, mapping, target->kids[i + 1]->name, source))
            return false;
    }
    return true;
}

static void add_mapping(Importer *importer, ForeignDimension *from, const Node *target) {
    const Name *name = reference_name(target);
    Mapping mapping = {.to = dimension_find(importer, name)};
    if (mapping.to) mapping.sources = NEW_ARRAY(importer->arena, const Element *, mapping.to->elements.count);

    if (mapping.to && map_elements(importer, from, target, mapping))
        VEC_PUSH(importer->arena, &from->mappings, mapping);
    else
        foreign_refuse(importer, from->name, target->span, "its elements do not pair with those of a range '%s'",
                       name->text);
}

bool vensim_defines_range(const ForeignStatement *statement) {
    return statement->kind == STATEMENT_RANGE || statement->kind == STATEMENT_ALIAS;
}

void vensim_declare_ranges(Importer *importer, const VensimReader *vensim) {
    SubscriptRanges ranges = {.importer = importer};

    // All are named before any is filled, and filled before any is mapped.
    VEC_EACH (definition, &vensim->definitions) {
        ForeignStatement *statement = &definition->statement;
        if (!vensim_defines_range(statement)) continue;

        ForeignDimension *dimension = dimension_declare(importer, statement->subject->name, statement->span);
        if (dimension) *map_slot_at(importer->arena, &ranges.unfilled, dimension) = statement;
    }

    VEC_EACH (dimension, &importer->dimension_list) fill_range(&ranges, *dimension);
    dimensions_find_families(importer);
    vensim_find_wholes(importer, vensim);

    VEC_EACH (definition, &vensim->definitions) {
        const ForeignStatement *statement = &definition->statement;
        if (statement->kind != STATEMENT_RANGE) continue;

        ForeignDimension *from = dimension_find(importer, statement->subject->name);
        for (size_t i = 0; i < statement->others->count; i++) add_mapping(importer, from, statement->others->kids[i]);
    }
}
