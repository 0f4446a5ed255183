// Patterns are matched against names as results print them, ignoring case, with `*` for any text.
#include "compiler/query/select.h"

#include <assert.h>
#include <string.h>

#include "compiler/model/row_variables.h"
#include "compiler/model/shaped_tables.h"

enum {
    MAX_SUGGESTIONS = 20000,
    FEW_PATTERNS = 16,   // more are worth an index of the rows
    MOST_NAME_PARTS = 4, // between the commas of one name without quotes
};

// Rows whose names differ only in case share a key.
typedef struct NamedRow {
    const Instance *instance;
    uint32_t row;
    struct NamedRow *next;
} NamedRow;

typedef struct {
    const Model *model;
    Arena scratch;
    Outputs *outputs;

    RowIndex **taken; // for each variable, its chosen rows, where several patterns could repeat one

    const char *pattern; // folded; NULL for everything but properties
    size_t prefix;       // where its first `*` is
    size_t matches;
    Suggestion suggestion;

    Text name;  // room for a folded name
    Ids chosen; // the variables of the row at hand
    MemberLister members;
    Map rows; // a folded name to its NamedRow
} Selection;

// The selection must not move afterwards, and the caller frees its `scratch`.
static void selection_open(Selection *selection, const Model *model, Outputs *outputs) {
    *selection = (Selection){.model = model, .scratch = arena_scratch(model->arena), .outputs = outputs};
    selection->name.arena = &selection->scratch;
    selection->members = member_lister_new(model, &selection->scratch);
}

void select_split(Arena *arena, const char *option, Strings *patterns, Strings *columns) {
    for (;;) {
        const char *comma = option_find(option, ',');
        const char *part = arena_trimmed(arena, option, comma ? comma : option + strlen(option));
        VEC_PUSH(arena, patterns, part);
        if (option_divider(part)) VEC_PUSH(arena, columns, part);

        if (!comma) return;
        option = comma + 1;
    }
}

// Adds the chosen variables of a row. Consecutive rows with the same variables share an OutputBlock.
static void add_row(Selection *selection, uint32_t row) {
    Arena *arena = selection->model->arena;
    Outputs *outputs = selection->outputs;
    const Ids *chosen = &selection->chosen;
    if (!chosen->count) return;

    assert(outputs->items || !outputs->count);
    size_t size = chosen->count * sizeof *chosen->items;
    OutputBlock *last = outputs->count ? &outputs->items[outputs->count - 1] : NULL;
    bool alike = last && last->count == chosen->count && !memcmp(last->variables, chosen->items, size);
    if (alike && last->first + last->rows == row) {
        last->rows++;
        return;
    }

    const uint32_t *variables = alike ? last->variables : arena_copy(arena, chosen->items, size);
    OutputBlock block = {.first = row, .rows = 1, .variables = variables, .count = (uint32_t)chosen->count};
    VEC_PUSH(arena, outputs, block);
}

// Counts a match, and chooses the value unless an earlier pattern has.
static void choose(Selection *selection, const Variable *variable, uint32_t row) {
    selection->matches++;

    if (selection->taken) {
        RowIndex **taken = &selection->taken[variable->id];
        if (!*taken) *taken = row_index_empty(&selection->scratch, table_rows(selection->model, variable->table).count);
        if (row_index_get(*taken, row) != NONE) return;
        row_index_set(&selection->scratch, *taken, row, true);
    }
    VEC_PUSH(&selection->scratch, &selection->chosen, variable->id);
}

// The name of the instance, folded, is in `name` up to `stem`. An instance's name alone stands for its usual members.
static bool wants(Selection *selection, const Variable *member, size_t stem, bool whole) {
    if (!selection->pattern || whole) return member->declared != N_PROPERTY;
    if (!strcmp(selection->pattern, "*")) return true;

    Text *name = &selection->name;
    name->count = stem;
    if (stem) text_add_char(name, '.');
    text_add_bytes(name, member->name->key->text, member->name->key->size);
    return option_matches(selection->pattern, text_string(name)) || !strcmp(selection->pattern, name->items);
}

// Puts the row's folded name in `name`, or nothing where the pattern has no need of it.
static void fold_name(Selection *selection, const Instance *instance, uint32_t row) {
    Text *name = &selection->name;
    name->count = 0;
    if (!instance || !selection->pattern || !strcmp(selection->pattern, "*")) return;

    instance_write_name(name, instance, row);
    char buffer[SHORT_NAME];
    size_t size = name->count;
    const char *key = name_fold(&selection->scratch, name->items, &size, buffer);

    name->count = 0;
    text_add_bytes(name, key, size);
    option_squeeze(name);
}

// Whether the pattern, up to its first `*`, agrees with this start of a name.
static bool may_start_with(const Selection *selection, const char *start, size_t size) {
    size_t compared = size < selection->prefix ? size : selection->prefix;
    return !strncmp(selection->pattern, start, compared);
}

// Whether the pattern is the name of the row's instance, or of one that holds it as a part. This overwrites `name`.
static bool names_whole(Selection *selection, const Instance *instance, uint32_t row) {
    const char *pattern = selection->pattern;
    if (!instance || !pattern || !strcmp(pattern, "*")) return false;
    if (!strcmp(pattern, instance->name->key->text)) return true;

    // A pattern with `*` must spell the end of the name, or it would be taken for a member's.
    const char *ending = instance->owner ? instance->part->node->name->key->text : "]";
    size_t size = strlen(pattern);
    if (size >= strlen(ending) && !strcmp(pattern + size - strlen(ending), ending)) {
        fold_name(selection, instance, row);
        if (option_matches(pattern, text_string(&selection->name))) return true;
    }

    const Instance *owner = instance->owner;
    return owner && names_whole(selection, owner, owner->first + (row - instance->first));
}

// Whether the pattern names an element of a member whose own name is in `name`, up to `stem`.
static bool wants_element(Selection *selection, const Variable *member, size_t stem, uint32_t row) {
    Text *name = &selection->name;
    name->count = stem;
    model_write_elements(name, selection->model, member->table, row);

    char buffer[SHORT_NAME];
    size_t size = name->count - stem;
    const char *key = name_fold(&selection->scratch, name->items + stem, &size, buffer);

    name->count = stem;
    text_add_bytes(name, key, size);
    option_squeeze(name);
    return option_matches(selection->pattern, text_string(name)) || !strcmp(selection->pattern, name->items);
}

// Narrows an instance's rows of a member to the one that a pattern without `*` names, if that can be looked up.
static Rows narrow_to_element(Selection *selection, const Variable *member, size_t stem, Rows rows) {
    const char *pattern = selection->pattern;
    size_t size = selection->prefix;
    if (pattern[size] || size <= stem || pattern[stem] != '[' || pattern[size - 1] != ']') return rows;

    const char *elements = arena_string(&selection->scratch, pattern + stem + 1, size - stem - 2);
    uint32_t element = shaped_find_elements(table_shaped(selection->model, member->table), elements);
    return element == NONE ? rows : (Rows){rows.first + element, 1, NULL};
}

// A member's name alone stands for all of its elements.
static void select_elements(Selection *selection, const Variable *member, uint32_t owner, size_t stem, bool whole) {
    bool all = wants(selection, member, stem, whole);
    if (!all && (!selection->pattern || whole)) return;

    size_t member_stem = selection->name.count;
    if (!all && !may_start_with(selection, selection->name.items, member_stem)) return;

    Rows rows = rows_of_instance(selection->model, member->table, owner);
    if (!all) rows = narrow_to_element(selection, member, member_stem, rows);

    // The members before it come first.
    add_row(selection, owner);

    for (uint32_t row = rows.first; row < rows.first + rows.count; row++) {
        selection->chosen.count = 0;
        if (!variable_definition(member, row) || !(all || wants_element(selection, member, member_stem, row))) continue;

        choose(selection, member, row);
        add_row(selection, row);
    }
    selection->chosen.count = 0;
}

// `instance` is NULL for the globals.
static void select_row(Selection *selection, const Instance *instance, const Variables *members, uint32_t row) {
    bool whole = names_whole(selection, instance, row);
    fold_name(selection, instance, row);
    size_t stem = selection->name.count;
    selection->chosen.count = 0;

    if (stem && !whole && !may_start_with(selection, selection->name.items, stem)) return;

    VEC_EACH (member, members) {
        if ((*member)->shape) {
            select_elements(selection, *member, row, stem, whole);
        } else if (variable_definition(*member, row) && wants(selection, *member, stem, whole)) {
            choose(selection, *member, row);
        }
    }
    add_row(selection, row);
}

static void select_members(Selection *selection, const Instance *instance, uint32_t row) {
    const Class *class = instance ? instance->class : selection->model->globals;
    select_row(selection, instance, members_of_row(&selection->members, class, row), row);
}

static void select_instance(Selection *selection, const Instance *instance) {
    for (uint32_t i = 0; i < instance->count; i++) select_members(selection, instance, instance->first + i);
}

static void select_pattern(Selection *selection) {
    const Model *model = selection->model;
    select_members(selection, NULL, 0);
    VEC_EACH (instance, &model->instances) {
        const Name *key = (*instance)->name->key;
        if (!selection->pattern || may_start_with(selection, key->text, key->size))
            select_instance(selection, *instance);
    }
}

static void index_rows(Selection *selection) {
    VEC_EACH (instance, &selection->model->instances)
        for (uint32_t row = (*instance)->first; row < (*instance)->first + (*instance)->count; row++) {
            fold_name(selection, *instance, row);
            void **slot = map_slot(&selection->scratch, &selection->rows, selection->name.items, selection->name.count);
            *slot = arena_copy(&selection->scratch, &(NamedRow){*instance, row, *slot}, sizeof(NamedRow));
        }
}

// Tries the pattern on a row, which counts from 0 here, and on its parts.
static void select_with_parts(Selection *selection, const Instance *instance, uint32_t index) {
    select_members(selection, instance, instance->first + index);
    VEC_EACH (part, &instance->parts) select_with_parts(selection, *part, index);
}

// A pattern with no `*` is a global's name or an instance's, or starts with a row's.
static void select_by_index(Selection *selection) {
    const Model *model = selection->model;
    const Name *name = name_of(&model->workspace->names, selection->pattern);

    Variable *global = class_member(model->globals, name);
    if (global && variable_is_visible(global)) select_row(selection, NULL, &(Variables){&global, 1, 1}, 0);
    VEC_EACH (added, &model->globals->added)
        if ((*added)->name->key == name->key && variable_is_visible(*added))
            select_row(selection, NULL, &(Variables){added, 1, 1}, 0);

    VEC_EACH (member, &model->dimensions.members) {
        bool may_have_it = *member != global && variable_is_global(model, *member) && variable_is_visible(*member);
        if (may_have_it) select_row(selection, NULL, &(Variables){member, 1, 1}, 0);
    }

    const Instance *whole = map_get_at(&model->instance_names, name->key);
    for (uint32_t i = 0; whole && i < whole->count; i++) select_with_parts(selection, whole, i);

    if (!selection->rows.entries) index_rows(selection);
    for (size_t size = 1; size <= name->size; size++) {
        if (size < name->size && name->text[size] != '.') continue;

        for (const NamedRow *named = map_get(&selection->rows, name->text, size); named; named = named->next)
            select_with_parts(selection, named->instance, named->row - named->instance->first);
    }
}

static void offer(void *context, const char *name, const Variable *variable, uint32_t row) {
    (void)variable;
    (void)row;
    Selection *selection = context;
    selection->matches++;
    if (selection->matches <= MAX_SUGGESTIONS)
        suggestion_offer(&selection->suggestion, arena_string(selection->model->arena, name, strlen(name)));
}

static void report_no_match(const Model *model, const char *pattern) {
    // Every value is offered as what was meant.
    Outputs all = {0};
    Selection selection;
    selection_open(&selection, model, &all);
    selection.pattern = "*";
    select_pattern(&selection);

    selection.matches = 0;
    selection.suggestion = (Suggestion){.wanted = pattern};
    outputs_visit(model, &all, offer, &selection);

    const char *meant = selection.suggestion.best;
    Diagnostic *error = diag_error(model->diagnostics, (Span){0}, "no variable matches '%s'", pattern);
    error->hint = "names are as in Global, Shop.Items or Team[*].Output, with * for any text";
    if (meant) error->hint = arena_printf(model->arena, "did you mean %s?", meant);
    arena_free(&selection.scratch);
}

// Adds what one pattern matches, and counts that in `matches`.
static void select_text(Selection *selection, const char *text, bool by_index) {
    selection->matches = 0;
    selection->chosen.count = 0;
    selection->pattern = option_key(selection->model, text, strlen(text))->text;
    selection->prefix = strcspn(selection->pattern, "*");
    if (!*selection->pattern) return;

    if (by_index && !selection->pattern[selection->prefix])
        select_by_index(selection);
    else
        select_pattern(selection);
}

static bool matches_any(const Model *model, const char *text) {
    Outputs outputs = {0};
    Selection probe;
    selection_open(&probe, model, &outputs);
    select_text(&probe, text, false);
    arena_free(&probe.scratch);
    return probe.matches > 0;
}

static bool has_name_with_comma(const Model *model) {
    VEC_EACH (variable, &model->variables)
        if (variable_is_visible(*variable) && option_find((*variable)->name->text, ',')) return true;
    VEC_EACH (instance, &model->instances)
        if (strchr((*instance)->name->text, ',')) return true;
    return false;
}

// A name such as `cost, total` was split like a list. Returns how many of the parts make up the first pattern: several
// where they match together, and one of them matches nothing alone.
static size_t rejoin(const Model *model, const char *const *parts, size_t count, const char **pattern) {
    static const char *const commas[] = {", ", ","};
    for (size_t style = 0; style < COUNT_OF(commas); style++) {
        const char *joined = parts[0];
        bool all_match = true;
        for (size_t used = 2; used <= count && used <= MOST_NAME_PARTS; used++) {
            if (option_divider(parts[used - 1])) break;
            joined = arena_printf(model->arena, "%s%s%s", joined, commas[style], parts[used - 1]);
            if (!matches_any(model, joined)) continue;

            for (size_t i = 0; i < used; i++) all_match &= matches_any(model, parts[i]);
            if (all_match) break;
            *pattern = joined;
            return used;
        }
    }
    return 1;
}

bool select_values(const Model *model, const Strings *patterns, Outputs *outputs) {
    Selection selection;
    selection_open(&selection, model, outputs);
    if (patterns->count > 1) selection.taken = NEW_ARRAY(&selection.scratch, RowIndex *, model->variables.count);
    if (!patterns->count) select_pattern(&selection);

    bool may_be_split = patterns->count > 1 && has_name_with_comma(model);
    bool all_found = true;
    size_t column = 0;
    for (size_t i = 0, used; i < patterns->count; i += used) {
        const char *pattern = patterns->items[i];
        used = 1;
        if (option_divider(pattern) && column < model->columns.count) {
            selection.chosen.count = 0;
            choose(&selection, model->columns.items[column], 0);
            column++;
            add_row(&selection, 0);
            continue;
        }

        if (may_be_split) used = rejoin(model, patterns->items + i, patterns->count - i, &pattern);
        select_text(&selection, pattern, patterns->count > FEW_PATTERNS);
        if (!selection.matches) {
            report_no_match(model, pattern);
            all_found = false;
        }
    }
    arena_free(&selection.scratch);
    return all_found;
}

Variable *select_one(const Model *model, const char *name, uint32_t *row) {
    Outputs outputs = {0};
    if (!select_values(model, &(Strings){&name, 1, 1}, &outputs)) return NULL;

    *row = outputs.items[0].first;
    if (outputs_count(&outputs) == 1) return model->variables.items[outputs.items[0].variables[0]];

    diag_error(model->diagnostics, (Span){0}, "'%s' stands for %zu values, and one is needed here", name,
               outputs_count(&outputs));
    return NULL;
}

void outputs_visit(const Model *model, const Outputs *outputs, NameVisitor *visit, void *context) {
    Arena scratch = arena_scratch(model->arena);
    Text name = {.arena = &scratch};

    VEC_EACH (output, outputs) {
        for (uint32_t row = output->first; row < output->first + output->rows; row++) {
            for (size_t i = 0; i < output->count; i++) {
                const Variable *variable = model->variables.items[output->variables[i]];
                name.count = 0;
                model_write_value_name(&name, model, variable, row);
                visit(context, text_string(&name), variable, row);
            }
        }
    }
    arena_free(&scratch);
}

size_t outputs_count(const Outputs *outputs) {
    size_t count = 0;
    VEC_EACH (output, outputs) count += (size_t)output->rows * output->count;
    return count;
}
