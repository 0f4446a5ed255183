// Inputs as the columns of a table: the headings that a sample writes for them, and how a table's columns are read as
// inputs, those of a sample's own output too.
#include <string.h>

#include "compiler/query/variants.h"
#include "compiler/study/study.h"
#include "compiler/tables/data_tables.h"
#include "runtime/base/ascii.h"

// Follows the path of an input whose column would otherwise have a measure's name.
#define INPUT_SUFFIX " (input)"

typedef struct {
    const Model *model;
    const DataTable *data_table;
    Measure *matches; // for each column
} ColumnMatcher;

bool study_repeats_input(const Study *study, const Measure *measure) {
    const size_t *place = study_place_of(study, measure->name);
    if (!place) return false;

    const Input *input = study->planned.items[*place];
    return input->whole && input->variable == measure->variable;
}

const char **study_input_labels(const Study *study) {
    const char **labels = NEW_ARRAY(study->arena, const char *, study->planned.count);
    for (size_t i = 0; i < study->planned.count; i++) labels[i] = study->planned.items[i]->path;

    VEC_EACH (measure, &study->measures) {
        const size_t *place = study_place_of(study, measure->name);
        if (place && !study_repeats_input(study, measure))
            labels[*place] = arena_printf(study->arena, "%s" INPUT_SUFFIX, measure->name);
    }
    return labels;
}

// Whether a header differs from the name in no more than case.
static bool is_exactly(DataCell header, const char *name) {
    return strlen(name) == header.size && !ascii_strncasecmp(name, header.text, header.size);
}

// Headers are found loosely, so several values may fit one. The first wins, unless a later one fits exactly.
static void offer_value(void *context, const char *name, const Variable *variable, uint32_t row) {
    ColumnMatcher *matcher = context;
    size_t column;
    if (!data_table_find(matcher->data_table, name, &column)) return;

    Measure *match = &matcher->matches[column];
    if (match->name && !is_exactly(data_table_header(matcher->data_table, column), name)) return;
    *match = (Measure){arena_string(matcher->model->arena, name, strlen(name)), variable, row};
}

Measure *study_match_columns(const Model *model, const DataTable *data_table) {
    ColumnMatcher matcher = {model, data_table, NEW_ARRAY(model->arena, Measure, data_table_columns(data_table))};

    const char *everything = "*";
    Strings patterns = {.items = &everything, .count = 1, .capacity = 1};
    Outputs all = {0};
    if (select_values(model, &patterns, &all)) outputs_visit(model, &all, offer_value, &matcher);
    return matcher.matches;
}

static void index_inputs(Study *study) {
    VEC_EACH (input, &study->inputs) {
        const Name *name = name_of(&study->package->workspace->names, input->path);
        *map_slot_at(study->arena, &study->by_name, name) = input;

        void **folded = map_slot_at(study->arena, &study->by_name, name->key);
        if (!*folded) *folded = input;
    }
}

// Paths ignore case, but the exact spelling comes first, since only that may tell an instance from its class.
static const Input *find_input(Study *study, const char *path) {
    if (!study->by_name.entries) index_inputs(study);

    const Name *name = name_of(&study->package->workspace->names, path);
    const Input *exact = map_get_at(&study->by_name, name);
    return exact ? exact : map_get_at(&study->by_name, name->key);
}

// Whether `hector sample` wrote the table, which then has results after its inputs.
static bool is_sample(const DataTable *data_table) {
    size_t run;
    size_t error;
    if (!data_table_find(data_table, "run", &run) || !data_table_find(data_table, "error", &error)) return false;
    return error + 1 == data_table_columns(data_table);
}

// The input that a column gives, if the model has it already. A class's input whose path may also mean an instance is
// left to be resolved as --set would, unless a sample wrote that very path.
static const Input *declared_input(Study *study, const DataTable *data_table, const char *path) {
    const Input *input = find_input(study, path);
    if (!input || !input->class) return input;
    if (is_sample(data_table) && !strcmp(input->path, path)) return input;
    return study_namesake_of(study, input->class) ? NULL : input;
}

// Whether a sample's column holds a result, and not an input. `marked` says that its header had INPUT_SUFFIX.
static bool holds_result(Study *study, const Measure *match, const char *path, bool marked) {
    const Input *input = find_input(study, path);
    if (input && input->whole) return false;
    if (match->name) return match->variable->declared != N_PROPERTY;

    // What names no value is a class's input, or a column that --select added.
    return !marked && !strchr(path, '.');
}

// For each column, the path of the input that it gives, or NULL. Of what `hector sample` wrote, results are passed
// over.
static const char **input_paths(Study *study, const DataTable *data_table) {
    size_t columns = data_table_columns(data_table);
    const char **paths = NEW_ARRAY(study->arena, const char *, columns);
    const Measure *matches = study_match_columns(study->model, data_table);
    bool from_sample = is_sample(data_table);
    size_t run_column = SIZE_MAX;
    data_table_find(data_table, "run", &run_column);

    Map given = {0};
    for (size_t column = data_table_unnamed_columns(data_table); column < columns; column++) {
        DataCell header = data_table_header(data_table, column);
        const Measure *match = &matches[column];
        char *path = arena_string(study->arena, header.text, header.size);
        char *suffix = strstr(path, INPUT_SUFFIX);
        if (suffix) *suffix = 0;

        bool numbers_runs = column == run_column && !match->name;
        if (!*path || numbers_runs || (from_sample && column < run_column)) continue;

        // A sample's inputs end at its first result.
        void **seen = map_slot(study->arena, &given, path, strlen(path));
        if (from_sample && (*seen || holds_result(study, match, path, suffix != NULL))) break;
        *seen = path;

        // The header's own case may tell an instance from a class.
        bool loosely_spelt = match->name && !is_exactly(header, match->name);
        paths[column] = loosely_spelt ? match->name : path;
    }
    return paths;
}

// A sample shows a selected property in its results' unit. Where its input has another, that is no column of inputs.
static bool only_shows(const Input *input, const double *values, size_t rows) {
    if (input->scale == 1) return false;

    for (size_t row = 0; row < rows; row++)
        if (values[row] != input->result) return false;
    return true;
}

// A column's numbers, which must have no gaps, for this one of its inputs. NULL after an error.
static const double *read_column(Study *study, const DataTable *data_table, size_t column, const char *path,
                                 const Input *input) {
    size_t rows = data_table_rows(data_table);
    double *values = NEW_ARRAY(study->arena, double, rows);
    NumberStyle style = {.in_percent = is_percent(input->unit_text)};
    if (!data_table_values(data_table, column, style, values)) return NULL;

    for (size_t row = 0; row < rows; row++) {
        if (!isnan(values[row])) continue;
        diag_error(study->model->diagnostics, data_table_cell(data_table, row, column).span,
                   "this run has no value for %s", path);
        return NULL;
    }
    return values;
}

// Plans the inputs that a column gives, from its first `runs` rows. False after an error.
static bool list_column(Study *study, const DataTable *data_table, size_t column, const char *path, size_t runs) {
    if (variant_passes_over(&study->options, path)) return true;

    Inputs inputs;
    const Input *known = declared_input(study, data_table, path);
    if (known && !study_place_of(study, known->path)) {
        inputs = (Inputs){.items = (Input *)known, .count = 1, .capacity = 1};
    } else {
        inputs = study_varied(study, path);
    }

    const double *values = inputs.count ? read_column(study, data_table, column, path, inputs.items) : NULL;
    if (!values) return false;

    size_t rows = data_table_rows(data_table);
    VEC_EACH (input, &inputs)
        if (!is_sample(data_table) || !only_shows(input, values, rows)) study_list(study, input, values, runs, 1);
    return true;
}

// The study, or where some of the paths are not yet inputs, a new one in which they are. NULL after an error.
static Study *with_inputs(Study *study, const DataTable *data_table, const char **paths) {
    BuildOptions widened = study->options;
    widened.varies.capacity = widened.varies.count; // so that a push copies the caller's list
    widened.origins = (Map){0};                     // likewise
    VEC_EACH (set, &widened.sets)
        *map_slot_at(study->arena, &widened.origins, *set) = map_get_at(&study->options.origins, *set);

    Span header = data_table_header(data_table, 0).span;
    const Source *file = sources_find(&study->package->workspace->sources, header.start);
    char *origin = arena_printf(study->arena, "--from %s", file->path);
    for (size_t column = 0; column < data_table_columns(data_table); column++) {
        if (!paths[column] || declared_input(study, data_table, paths[column])) continue;
        VEC_PUSH(study->arena, &widened.varies, paths[column]);
        *map_slot_at(study->arena, &widened.origins, paths[column]) = origin;
    }
    if (widened.varies.count == study->options.varies.count) return study;

    Study *wider = study_new(study->package, &widened, &study->patterns);
    if (!wider) diag_error(study->model->diagnostics, header, "each column of this file must name an input");
    return wider;
}

Study *study_for_data_table(const Package *package, const BuildOptions *options, const Strings *patterns,
                            const DataTable *data_table) {
    Study *study = study_new(package, options, patterns);
    if (!study) return NULL;

    const char **paths = input_paths(study, data_table);
    study = with_inputs(study, data_table, paths);
    if (study) study->column_paths = paths;
    return study;
}

bool input_table_runs(Diagnostics *diagnostics, const DataTable *data_table, uint32_t *runs) {
    uint32_t rows = data_table_rows(data_table);
    if (!*runs) *runs = rows ? rows : 1;
    if (*runs <= rows) return true;

    diag_error(diagnostics, data_table_header(data_table, 0).span,
               "this file has %u rows of inputs, too few for %u runs", rows, *runs);
    return false;
}

bool study_list_data_table(Study *study, const DataTable *data_table, size_t runs) {
    assert(study->column_paths && runs <= data_table_rows(data_table));
    bool sound = true;
    for (size_t column = 0; column < data_table_columns(data_table); column++) {
        const char *path = study->column_paths[column];
        if (path && !list_column(study, data_table, column, path, runs)) sound = false;
    }
    return sound;
}
