// Declares dimensions: finds the declaration that holds for each name, and reads its elements.
#include <assert.h>
#include <stdlib.h>

#include "compiler/check/dimensions.h"
#include "compiler/model/references.h"
#include "compiler/syntax/name_range.h"
#include "compiler/tables/data_tables.h"
#include "runtime/base/number.h"

const Dimension *dimension_named(const Model *model, const Node *node) {
    if (node->kind != N_NAME) return NULL;
    return map_get_at(&model->dimensions.by_name, node->name->key);
}

// `in_block` has the DIMENSIONs so far of the block that the node stands in.
static void note_declaration(Model *model, Map *in_block, const Node *node) {
    if (node->kind != N_DIMENSION) return;

    void **earlier = map_slot_at(model->arena, in_block, node->name->key);
    if (*earlier) {
        report_duplicate(model->workspace, node, *earlier);
        return;
    }
    *earlier = (void *)node;

    Dimension **dimension = (Dimension **)map_slot_at(model->arena, &model->dimensions.by_name, node->name->key);
    if (!*dimension) {
        *dimension = NEW(model->arena, Dimension);
        VEC_PUSH(model->arena, &model->dimensions.all, *dimension);
        (*dimension)->first_node = node;
    } else {
        record_dimension(model, node, *dimension);
        record_kept_elements(model, (*dimension)->node, node);
    }
    (*dimension)->name = node->name;
    (*dimension)->node = node;
}

static void note_blocks(Model *model, const Nodes *owners) {
    VEC_EACH (owner, owners) {
        Map in_block = {0};
        NODE_EACH (item, (*owner)->kids[BLOCK_ITEMS]) note_declaration(model, &in_block, *item);
    }
}

// ---- Elements as they are written

// An element of a list or a file, or a range of them.
typedef struct {
    const Node *node; // NULL in a file
    Span span;
    const char *text; // NULL for numbers and ranges in a list
    size_t size;
    double first, count;
    const NameRange *names; // of a range such as `layer1 TO layer4`; else NULL
} WrittenElement;

typedef struct {
    VEC(WrittenElement) items;
    double count;
    bool named;
} WrittenElements;

static double literal_value(const Node *node) {
    return node->kind == N_NEGATE ? 0 - node->kids[0]->number : node->number;
}

static bool is_named(const Node *element) {
    return (element->kind == N_RANGE ? element->kids[0] : element)->kind == N_NAME;
}

static bool read_name_range(Model *model, const Node *range, WrittenElement *element) {
    NameRange *names = NEW(model->arena, NameRange);
    if (!name_range_between(range->kids[0]->name, range->kids[1]->name, names)) {
        diag_error(model->diagnostics, range->span,
                   "a range of names goes from one that ends in a number up to another, as in Layer1 TO Layer9");
        return false;
    }

    element->names = names;
    element->count = (double)names->count;
    return true;
}

// Replaces the text by the element's name or, in a range, by that of its `nth` from 0.
static void spell(Text *out, const WrittenElement *element, uint32_t nth) {
    out->count = 0;
    if (element->names) {
        name_range_write(out, element->names, nth);
    } else {
        text_add_bytes(out, element->text, element->size);
    }
}

static bool read_range(Model *model, const Node *range, WrittenElement *element) {
    if (is_named(range)) return read_name_range(model, range, element);

    double first = literal_value(range->kids[0]);
    double last = literal_value(range->kids[1]);
    element->first = first;
    element->count = last - first + 1;

    // Past this, neighbouring whole numbers are the same number.
    const double exact = 0x1p53;
    if (first == floor(first) && last == floor(last) && first <= last && first > -exact && last < exact) return true;

    diag_error(model->diagnostics, range->span, "a range goes from a whole number up to another, as in 0 TO 99");
    return false;
}

static bool read_list(Model *model, Arena *scratch, const Node *list, WrittenElements *elements) {
    elements->named = is_named(list->kids[0]);

    NODE_EACH (item, list) {
        const Node *node = *item;
        if (is_named(node) != elements->named) {
            Diagnostic *error = diag_error(model->diagnostics, node->span, "these elements mix names with numbers");
            error->hint = "a number in quotes is a name, as in \"0\", \"1\", \"2 or more\"";
            return false;
        }

        WrittenElement element = {.node = node, .span = node->span, .count = 1};
        if (node->kind == N_NAME) {
            element.text = node->name->text;
            element.size = node->name->size;
        } else if (node->kind != N_RANGE) {
            element.first = literal_value(node);
        } else if (!read_range(model, node, &element)) {
            return false;
        }

        VEC_PUSH(scratch, &elements->items, element);
        elements->count += element.count;
    }
    return true;
}

// Finds the column that COLUMN names, or else the dimension's namesake, or else the first.
static bool find_column(Model *model, const Dimension *dimension, const DataTable *data_table, size_t *column) {
    const Node *named = dimension->node->kids[DIMENSION_COLUMN];
    if (data_table_find(data_table, named ? named->name->text : dimension->name->text, column)) return true;

    *column = data_table_index_columns(data_table);
    if (!named) return true;

    diag_error(model->diagnostics, named->span, "%s has no column named %s",
               dimension->node->kids[DIMENSION_ELEMENTS]->name->text, named->name->text);
    return false;
}

// An element may stand in several rows, as in a long table.
static bool read_file(Model *model, Arena *scratch, const Dimension *dimension, WrittenElements *elements) {
    const Node *file = dimension->node->kids[DIMENSION_ELEMENTS];
    const DataTable *data_table = load_data_table(model, file);
    size_t column;
    if (!data_table || !find_column(model, dimension, data_table, &column)) return false;
    note_data_table_use(model, (DataTableUse){.data_table = data_table, .kind = DATA_TABLE_NAMES, .place = column});

    Map seen = {0};
    for (size_t row = 0; row < data_table_rows(data_table); row++) {
        DataCell cell = data_table_cell(data_table, row, column);
        if (!cell.size) {
            diag_error(model->diagnostics, cell.span, "this row has no element of %s", dimension->name->text);
            return false;
        }

        char buffer[SHORT_NAME];
        size_t size = cell.size;
        const char *key = name_fold(scratch, cell.text, &size, buffer);
        void **slot = map_slot(scratch, &seen, key, size);
        if (*slot) continue;
        *slot = elements;

        WrittenElement element = {.span = cell.span, .text = cell.text, .size = cell.size, .count = 1};
        if (!number_parse(cell.text, cell.size, &element.first)) elements->named = true;
        VEC_PUSH(scratch, &elements->items, element);
        elements->count++;
    }
    if (elements->count) return true;

    diag_error(model->diagnostics, file->span, "%s has no rows, so %s has no elements", file->name->text,
               dimension->name->text);
    return false;
}

static bool read_elements(Model *model, Arena *scratch, const Dimension *dimension, WrittenElements *elements) {
    const Node *written = dimension->node->kids[DIMENSION_ELEMENTS];
    bool sound = written->kind == N_LIST ? read_list(model, scratch, written, elements)
                                         : read_file(model, scratch, dimension, elements);
    if (!sound || elements->count <= MAX_INSTANCES) return sound;

    diag_error(model->diagnostics, written->span, "%s has %s elements, which is past the limit of %d",
               dimension->name->text, NUMBER_TEXT(elements->count), MAX_INSTANCES);
    return false;
}

static void report_repeat(Model *model, const Dimension *dimension, Span span, const char *element) {
    diag_error(model->diagnostics, span, "%s has the element %s twice", dimension->name->text, element);
}

// ---- Whole dimensions

// Whether the elements are one range of so many plain names that spelling them all would slow the build.
static bool is_long_name_range(const WrittenElements *elements) {
    enum { LONG_RANGE = 20000, LONGEST_STEM = SHORT_NAME / 2 };
    const NameRange *names = elements->items.items[0].names;
    if (!names || elements->items.count > 1 || names->count <= LONG_RANGE || names->stem_size > LONGEST_STEM)
        return false;

    for (int i = 0; i < names->stem_size; i++)
        if ((unsigned char)names->stem[i] >= 0x80) return false;
    return true;
}

static bool give_labels(Model *model, Dimension *dimension, const WrittenElements *elements) {
    dimension->axis.first = 1;
    if (is_long_name_range(elements)) {
        dimension->labels = labels_of_range(model->arena, elements->items.items[0].names);
        return true;
    }

    Labels *labels = labels_new(model->arena, dimension->axis.size);
    Text name = {.arena = model->arena};
    uint32_t row = 0;
    VEC_EACH (element, &elements->items) {
        for (uint32_t nth = 0; nth < (uint32_t)element->count; nth++) {
            spell(&name, element, nth);
            labels_set(labels, row++, name.items, name.count);
        }
    }

    // Only now, as the index looks ahead at later names.
    row = 0;
    VEC_EACH (element, &elements->items) {
        for (uint32_t end = row + (uint32_t)element->count; row < end; row++) {
            if (labels_index(labels, row)) continue;

            report_repeat(model, dimension, element->span, labels->texts[row]);
            return false;
        }
    }

    VEC_EACH (element, &elements->items)
        if (element->node && element->node->kind == N_NAME)
            RECORD_REFERENCE(model->workspace, element->node, .declaration = element->node, .is_element = true);

    dimension->labels = labels;
    return true;
}

static bool counts_up(const WrittenElements *elements) {
    double next = elements->items.items[0].first;
    if (next != floor(next)) return false;

    VEC_EACH (element, &elements->items) {
        if (element->first != next) return false;
        next += element->count;
    }
    return true;
}

static int compare_pointed_numbers(const void *a, const void *b) {
    double x = **(const double *const *)a;
    double y = **(const double *const *)b;
    return (x > y) - (x < y);
}

static bool give_numbers(Model *model, Arena *scratch, Dimension *dimension, const WrittenElements *elements) {
    assert(elements->items.items);
    Axis *axis = &dimension->axis;
    axis->first = elements->items.items[0].first;
    if (counts_up(elements)) return true;

    double *numbers = NEW_ARRAY(model->arena, double, axis->size);
    const double **sorted = NEW_ARRAY(scratch, const double *, axis->size);
    uint32_t count = 0;
    VEC_EACH (element, &elements->items) {
        for (uint32_t i = 0; i < (uint32_t)element->count; i++) {
            numbers[count] = element->first + i;
            sorted[count] = &numbers[count];
            count++;
        }
    }
    qsort((void *)sorted, count, sizeof *sorted, compare_pointed_numbers);

    uint32_t *by_size = NEW_ARRAY(model->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        by_size[i] = (uint32_t)(sorted[i] - numbers);
        if (!i || *sorted[i] != *sorted[i - 1]) continue;

        report_repeat(model, dimension, dimension->node->kids[DIMENSION_ELEMENTS]->span, NUMBER_TEXT(*sorted[i]));
        return false;
    }

    axis->numbers = numbers;
    axis->by_size = by_size;
    return true;
}

static void declare_whole(Model *model, Arena *scratch, Dimension *dimension) {
    WrittenElements elements = {0};
    if (!read_elements(model, scratch, dimension, &elements)) return;

    dimension->axis.size = (uint32_t)elements.count;
    dimension->positions = (Positions){.count = dimension->axis.size};

    bool sound =
        elements.named ? give_labels(model, dimension, &elements) : give_numbers(model, scratch, dimension, &elements);
    if (sound) dimension->whole = dimension;
}

// ---- Parts

// Finds one of the elements that a part lists, in the dimension that it is IN. NONE after an error.
static uint32_t find_in_parent(Model *model, const Dimension *parent, const WrittenElement *element, uint32_t nth) {
    const Dimension *whole = parent->whole;
    Text name = {.arena = model->arena};
    if (element->text || element->names) spell(&name, element, nth);

    const char *text = name.count ? text_string(&name) : NULL;
    uint32_t position;
    if (element->node && element->text) {
        position = check_element_name(model, whole, element->node);
        if (position == NONE) return NONE;
    } else if (text) {
        position = position_by_name(whole, text, name.count);
    } else {
        position = whole->labels ? NONE : axis_position(&whole->axis, element->first + nth);
    }
    if (position != NONE && dimension_holds(parent, position)) return position;

    diag_error(model->diagnostics, element->span, "%s has no element %s", parent->name->text,
               text ? text : NUMBER_TEXT(element->first + nth));
    return NONE;
}

static bool list_part(Model *model, Arena *scratch, Dimension *part, const Dimension *parent) {
    WrittenElements elements = {0};
    if (!read_elements(model, scratch, part, &elements)) return false;

    Ids positions = {0};
    bool *holds = NEW_ARRAY(model->arena, bool, parent->whole->axis.size);
    bool gapless = true;
    VEC_EACH (element, &elements.items) {
        for (uint32_t nth = 0; nth < (uint32_t)element->count; nth++) {
            uint32_t position = find_in_parent(model, parent, element, nth);
            if (position == NONE) return false;

            if (holds[position]) {
                Text name = {.arena = model->arena};
                dimension_write_element(&name, parent->whole, position);
                report_repeat(model, part, element->span, text_string(&name));
                return false;
            }

            holds[position] = true;
            VEC_PUSH(model->arena, &positions, position);
            gapless &= position == positions.items[0] + positions.count - 1;
        }
    }

    assert(positions.count);
    part->positions = (Positions){positions.items[0], (uint32_t)positions.count, gapless ? NULL : positions.items};
    part->holds = holds;
    return true;
}

static void report_unknown_dimension(Model *model, const Node *name) {
    Suggestion suggestion = {.wanted = name->name->text};
    VEC_EACH (known, &model->dimensions.all) suggestion_offer(&suggestion, (*known)->name->text);
    report_unknown(model->package, name, "there is no dimension", &suggestion);
}

typedef struct {
    Model *model;
    Arena scratch;
    Map started; // the set of Dimensions that have been, or are being, declared
} DimensionDeclarer;

// Declares a dimension after the one that it is a part of. `depth` counts the parts that wait for it.
static void declare_dimension(DimensionDeclarer *declarer, Dimension *dimension, size_t depth) {
    Model *model = declarer->model;
    if (map_get_at(&declarer->started, dimension)) return;

    const Node *in = dimension->node->kids[DIMENSION_WHOLE];
    Dimension *parent = in ? map_get_at(&model->dimensions.by_name, in->name->key) : NULL;
    if (depth == MAX_BASES) {
        diag_error(model->diagnostics, dimension->node->name_span,
                   "%s is a part of itself, or of more than %d dimensions in a row", dimension->name->text, MAX_BASES);
    } else if (parent) {
        declare_dimension(declarer, parent, depth + 1);
    }
    *map_slot_at(&declarer->scratch, &declarer->started, dimension) = dimension;

    if (!in) {
        declare_whole(model, &declarer->scratch, dimension);
        return;
    }
    if (!parent) {
        report_unknown_dimension(model, in);
        return;
    }

    record_dimension(model, in, parent);
    if (!parent->whole) return;

    dimension->positions = parent->positions;
    dimension->holds = parent->holds;
    bool lists = dimension->node->kids[DIMENSION_ELEMENTS] != NULL;
    if (!lists || list_part(model, &declarer->scratch, dimension, parent)) dimension->whole = parent->whole;
}

void declare_dimensions(Model *model) {
    Map in_file = {0};
    VEC_EACH (item, &model->package->flat) note_declaration(model, &in_file, *item);
    note_blocks(model, &model->metamodels);
    note_blocks(model, &model->defines);

    DimensionDeclarer declarer = {.model = model, .scratch = arena_scratch(model->arena)};
    VEC_EACH (dimension, &model->dimensions.all) declare_dimension(&declarer, *dimension, 0);
    arena_free(&declarer.scratch);
}
