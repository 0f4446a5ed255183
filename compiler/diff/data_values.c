// Compares the series of a DATA and the constants of a PROPERTY, as the models have read them. So the shape of the
// table, the spelling of its dates and the columns that nothing reads do not count.
#include "compiler/diff/curves.h"
#include "compiler/diff/data.h"
#include "runtime/base/number.h"

// A series or a constant. `label` tells it from the declaration's others.
typedef struct {
    const char *label;
    const char *reader; // the first value that reads it, or NULL where all do
    const DataTableUse *use;
    bool paired;
} LabelledUse;

typedef VEC(LabelledUse) LabelledUses;

// The rest of a comparison.
typedef struct {
    DataReporter *reporter;
    const TableInModel *old;
    const TableInModel *new;
    DataTableUseKind kind;
} ValueComparer;

static const char *member_name(const ValueComparer *comparer) {
    return comparer->reporter->user->place.new->name->text;
}

// The whole name of the value that a use is for, as the new version has it.
static const char *value_name(Arena *arena, const TableInModel *version, const DataTableUse *use) {
    Text name = {.arena = arena};
    write_renamed_value(&name, &version->renaming, use->member, use->row);
    return text_string(&name);
}

static LabelledUses list_uses(const ValueComparer *comparer, const TableInModel *version) {
    Arena *arena = comparer->reporter->scratch;
    LabelledUses uses = {0};
    VEC_EACH (use, &version->uses) {
        if ((*use)->kind != comparer->kind) continue;

        LabelledUse labelled = {.use = *use};
        if ((*use)->member) labelled.reader = value_name(arena, version, *use);
        if (comparer->kind == DATA_TABLE_SERIES)
            labelled.label = version->model->curve_names.items[(*use)->curve].label->text;
        else
            labelled.label = labelled.reader;
        VEC_PUSH(arena, &uses, labelled);
    }
    return uses;
}

static Span span_of(const DataTableUse *use, uint32_t point) {
    if (use->across) return data_table_cell(use->data_table, use->place, use->rows[point]).span;
    return data_table_cell(use->data_table, use->rows[point], use->place).span;
}

// The start of a change to it. `is_only` says that the declaration has no other.
static ModelChange change_to(const ValueComparer *comparer, const LabelledUse *labelled, bool is_only) {
    if (comparer->kind == DATA_TABLE_CONSTANT) return (ModelChange){.kind = "value", .name = labelled->label};
    if (is_only) return (ModelChange){.kind = "series", .name = member_name(comparer)};

    const char *name = arena_printf(comparer->reporter->scratch, "%s[%s]", member_name(comparer), labelled->label);
    return (ModelChange){.kind = "series", .name = name};
}

static void compare_pair(const ValueComparer *comparer, const LabelledUse *old, const LabelledUse *new, bool is_only) {
    Arena *arena = comparer->reporter->scratch;
    ModelChange change = change_to(comparer, new, is_only);
    change.change = CHANGE_CHANGED;
    CurveDifference difference = {0};

    if (comparer->kind == DATA_TABLE_SERIES) {
        const Curve *was = &comparer->old->model->library.curves.items[old->use->curve];
        const Curve *is = &comparer->new->model->library.curves.items[new->use->curve];
        difference = curves_compare(arena, was, is, "time", &comparer->new->model->calendar);
        change.detail = difference.words;
    } else if (*old->use->value != *new->use->value) {
        change.old_text = arena_printf(arena, "%s", NUMBER_TEXT(*old->use->value));
        change.new_text = arena_printf(arena, "%s", NUMBER_TEXT(*new->use->value));
        change.detail = arena_printf(arena, "%s to %s", change.old_text, change.new_text);
    }
    if (!change.detail) return;

    change.old_span = span_of(old->use, difference.old_point);
    change.new_span = span_of(new->use, difference.new_point);
    data_report(comparer->reporter, change);
}

static void report_lone(const ValueComparer *comparer, const LabelledUse *labelled, ChangeKind kind) {
    ModelChange change = change_to(comparer, labelled, false);
    change.change = kind;
    *(kind == CHANGE_REMOVED ? &change.old_span : &change.new_span) = span_of(labelled->use, 0);
    data_report(comparer->reporter, change);
}

static void **slot_of_name(Arena *arena, Map *by_name, const char *name) {
    const char *key = data_table_fold(arena, name, strlen(name));
    return map_slot(arena, by_name, key, strlen(key));
}

static void compare_uses(const ValueComparer *comparer) {
    Arena *arena = comparer->reporter->scratch;
    LabelledUses olds = list_uses(comparer, comparer->old);
    LabelledUses news = list_uses(comparer, comparer->new);

    // All that read the only series read it whatever its header is.
    if (olds.count == 1 && news.count == 1) return compare_pair(comparer, olds.items, news.items, true);

    // A series whose label has been renamed is known by what reads it.
    Map by_label = {0};
    Map by_reader = {0};
    VEC_EACH (old, &olds) {
        *slot_of_name(arena, &by_label, old->label) = old;
        if (old->reader) *slot_of_name(arena, &by_reader, old->reader) = old;
    }

    VEC_EACH (new, &news) {
        LabelledUse *old = *slot_of_name(arena, &by_label, new->label);
        if (!old && new->reader) old = *slot_of_name(arena, &by_reader, new->reader);
        if (old) {
            old->paired = true;
            compare_pair(comparer, old, new, false);
        } else {
            report_lone(comparer, new, CHANGE_ADDED);
        }
    }

    VEC_EACH (old, &olds)
        if (!old->paired) report_lone(comparer, old, CHANGE_REMOVED);
}

void data_compare_series(DataReporter *reporter, const TableInModel *old, const TableInModel *new) {
    compare_uses(&(ValueComparer){reporter, old, new, DATA_TABLE_SERIES});
}

void data_compare_constants(DataReporter *reporter, const TableInModel *old, const TableInModel *new) {
    compare_uses(&(ValueComparer){reporter, old, new, DATA_TABLE_CONSTANT});
}
