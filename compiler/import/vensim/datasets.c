// Vensim's datasets, which give their series to data variables that have no equation, and to the GET VDF functions.
// Vensim's own .vdf is closed to us, so a dataset is read from the export beside it, or from the .dat that it was made
// of.
#include <string.h>

#include "compiler/import/vensim/dataset_file.h"
#include "compiler/import/vensim/grid.h"
#include "runtime/base/find.h"
#include "runtime/platform/path.h"

typedef struct Dataset {
    const char *name;         // as the user or the model gives it
    DatasetFile *file;        // NULL where there is none,
    const Source *unreadable; // or only this .vdf
} Dataset;

static bool is_vdf(const char *path) {
    return path_has_extension(path, ".vdf .vdfx");
}

// The file itself, unless it is a .vdf; or else the first export of it that is there. NULL if there is none.
static const Source *find_export(Importer *importer, const char *path, Span span) {
    static const char *const extensions[] = {"tab", "csv", "dat", "xlsx"};
    const Source *source = is_vdf(path) ? NULL : workspace_try_read_any_case(importer->workspace, path, span);

    int stem = (int)(path_extension_start(path) - path);
    for (size_t i = 0; !source && i < COUNT_OF(extensions); i++) {
        const char *export = arena_printf(importer->arena, "%.*s.%s", stem, path, extensions[i]);
        source = workspace_try_read_any_case(importer->workspace, export, span);
    }
    return source;
}

// A name is relative to the file that holds `span`. Each dataset is read once, and is empty where no file of it is.
static const Dataset *open_dataset(Importer *importer, const char *name, Span span) {
    const char *key = workspace_resolve_path(importer->workspace, name, span);
    void **known = map_slot(importer->arena, &vensim_reader(importer)->datasets, key, strlen(key));
    if (*known) return *known;

    Dataset *dataset = NEW(importer->arena, Dataset);
    dataset->name = name;
    *known = dataset;

    TableFile file = table_file_named(importer->arena, name);
    Strings places = vensim_file_places(importer, file.path);
    VEC_EACH (path, &places) {
        const Source *source = find_export(importer, *path, span);
        if (source) {
            dataset->file = dataset_file_read(importer, source, file.sheet);
            break;
        }
        if (!dataset->unreadable) dataset->unreadable = workspace_try_read_any_case(importer->workspace, *path, span);
    }
    return dataset;
}

// The same for one that must be there. NULL after an error.
static const Dataset *require_dataset(Importer *importer, const char *name, Span span) {
    size_t errors_before = importer->diagnostics->errors;
    const Dataset *dataset = open_dataset(importer, name, span);
    if (dataset->file) return importer->diagnostics->errors == errors_before ? dataset : NULL;

    diag_error(importer->diagnostics, span, "cannot read %s: %s", name,
               dataset->unreadable ? "it is in Vensim's own format" : "neither it nor an export of it is there")
        ->hint = "in Vensim, choose Model, Export Dataset, and write a .tab, .csv or .dat file of the same name";
    return NULL;
}

void vensim_open_datasets(Importer *importer) {
    VEC_EACH (name, &importer->workspace->imports.datasets) require_dataset(importer, *name, (Span){0});
}

// Lists the datasets that the model's settings name, and then the user's.
static void load_datasets(Importer *importer, Span span) {
    static const char LOADS_DATASET[] = "13";
    VensimReader *vensim = vensim_reader(importer);
    vensim->has_loaded = true;

    Strings own = vensim_setting_files(importer, LOADS_DATASET);
    VEC_EACH (name, &own) VEC_PUSH(importer->arena, &vensim->loaded, open_dataset(importer, *name, span));
    VEC_EACH (name, &importer->workspace->imports.datasets)
        VEC_PUSH(importer->arena, &vensim->loaded, open_dataset(importer, *name, (Span){0}));
}

LookupCurve *vensim_vacant_curve(Importer *importer) {
    LookupCurve *graph = NEW(importer->arena, LookupCurve);
    graph->vacant = true;
    VEC_PUSH(importer->arena, &graph->points, (LookupPoint){0, NOT_AVAILABLE});
    return graph;
}

LookupCurve *vensim_no_data(Importer *importer, const ForeignVariable *variable, Span span, const char *reason) {
    void **warned = map_slot_at(importer->arena, &vensim_reader(importer)->without_data, variable);
    if (!*warned)
        *warned = diag_warning(importer->diagnostics, span, "in '%s': %s, so it is :NA:", variable->name->text, reason);
    return vensim_vacant_curve(importer);
}

LookupCurve *vensim_dataset_series(Importer *importer, const ForeignVariable *variable, const Element *const *elements,
                                   Span span) {
    VensimReader *vensim = vensim_reader(importer);
    if (!vensim->has_loaded) load_datasets(importer, span);
    const char *wanted = subscripted_name(importer, variable->name->text, variable->rank, elements);

    // The last dataset that has the series gives it.
    bool any_found = false;
    for (size_t end = vensim->loaded.count; end > 0; end--) {
        const Dataset *dataset = vensim->loaded.items[end - 1];
        LookupCurve *series = dataset->file ? dataset_file_series(importer, dataset->file, wanted) : NULL;
        if (series) return series;
        if (dataset->file) any_found = true;

        // Vensim would have looked in a file that we cannot read, unless the user has given others in its place.
        if (dataset->file || !dataset->unreadable || importer->workspace->imports.datasets.count) continue;
        require_dataset(importer, dataset->name, span);
        return NULL;
    }

    const char *lack = any_found ? "there is no" : "no --dataset gives";
    return vensim_no_data(importer, variable, span, arena_printf(importer->arena, "%s data for '%s'", lack, wanted));
}

// Adds each name that `head` followed by the subscripts at `at` stands for. A range stands for each of its elements.
static void expand_name(Importer *importer, const char *head, const char *at, size_t most, Strings *names) {
    if (names->count > most) return;
    if (*at != '[' && *at != ',') {
        VEC_PUSH(importer->arena, names, arena_printf(importer->arena, "%s%s", head, at));
        return;
    }

    const char *end = at + 1 + strcspn(at + 1, ",]");
    const Name *subscript = foreign_name(importer, at + 1, (size_t)(end - at - 1));
    const ForeignDimension *range = dimension_find(importer, subscript);
    for (size_t i = 0; i < (range ? range->elements.count : 1); i++) {
        const Name *element = range ? element_name(importer, range->elements.items[i]) : subscript;
        expand_name(importer, arena_printf(importer->arena, "%s%c%s", head, *at, element->text), end, most, names);
    }
}

// The arguments of GET VDF CONSTANTS, and of the two others.
enum { VDF_FILE, VDF_NAME, VDF_TIME, VDF_CONSTANTS_ARGUMENTS };
enum { VDF_START = VDF_NAME + 1, VDF_SLOPE, VDF_SERIES_ARGUMENTS };

// Reads a call's two texts, and into `numbers` at their own places the other arguments. False after an error.
static bool read_vdf_arguments(Importer *importer, const ForeignVariable *variable, const Node *call, size_t count,
                               const char **texts, double *numbers) {
    bool good = call->count == count;
    for (size_t i = 0; good && i < count; i++) {
        if (i <= VDF_NAME) texts[i] = vensim_string(importer, call->kids[i]);
        good = i <= VDF_NAME ? texts[i] != NULL : vensim_signed_number(call->kids[i], &numbers[i]);
    }

    if (good) return true;
    return FOREIGN_FAIL(importer, variable->name, call->span, "%s takes two texts in single quotes, and then %s",
                        call->name->text, count == VDF_SERIES_ARGUMENTS ? "two numbers" : "a number");
}

// Gives each of `count` elements its series, or NULL where the dataset lacks it. False after an error.
static bool fetch_series(Importer *importer, const ForeignVariable *variable, Span span, const char *const *texts,
                         size_t count, LookupCurve **series) {
    const Dataset *dataset = require_dataset(importer, texts[VDF_FILE], span);
    if (!dataset) return false;

    const char *name = texts[VDF_NAME];
    const char *subscripts = find_or_end(name, '[');
    size_t rank = 0;
    for (const char *at = subscripts; *at; at++) rank += *at == '[' || *at == ',';

    Strings names = {0};
    if (rank <= MAX_RANK)
        expand_name(importer, arena_trimmed(importer->arena, name, subscripts), subscripts, count, &names);
    if (names.count != count)
        return FOREIGN_FAIL(importer, variable->name, span, "'%s' does not have the %zu elements of the left side",
                            name, count);

    for (size_t i = 0; i < count; i++) series[i] = dataset_file_series(importer, dataset->file, names.items[i]);
    return true;
}

// Between two times it is read linearly, and beyond them it is held.
static double value_at(const LookupPoints *points, double time) {
    size_t after = 0;
    while (after < points->count && points->items[after].x <= time) after++;
    if (!after) return points->items[0].y;

    LookupPoint a = points->items[after - 1];
    if (after == points->count) return a.y;

    LookupPoint b = points->items[after];
    return a.y + (b.y - a.y) * (time - a.x) / (b.x - a.x);
}

bool vensim_vdf_constants(Importer *importer, const ForeignVariable *variable, const Node *call, size_t count,
                          double *numbers) {
    const char *texts[VDF_NAME + 1];
    double arguments[VDF_CONSTANTS_ARGUMENTS];
    if (!read_vdf_arguments(importer, variable, call, VDF_CONSTANTS_ARGUMENTS, texts, arguments)) return false;

    // Without a file, the time itself is the value.
    for (size_t i = 0; i < count; i++) numbers[i] = arguments[VDF_TIME];
    if (!*texts[VDF_FILE]) return true;

    LookupCurve **series = NEW_ARRAY(importer->arena, LookupCurve *, count);
    if (!fetch_series(importer, variable, call->span, texts, count, series)) return false;

    for (size_t i = 0; i < count; i++) {
        if (!series[i])
            return FOREIGN_FAIL(importer, variable->name, call->span, "the dataset %s lacks a value of '%s'",
                                texts[VDF_FILE], texts[VDF_NAME]);
        numbers[i] = value_at(&series[i]->points, arguments[VDF_TIME]);
    }
    return true;
}

bool vensim_vdf_series(Importer *importer, const ForeignVariable *variable, const Node *call, size_t count,
                       LookupCurve **series) {
    const char *texts[VDF_NAME + 1];
    double arguments[VDF_SERIES_ARGUMENTS];
    if (!read_vdf_arguments(importer, variable, call, VDF_SERIES_ARGUMENTS, texts, arguments)) return false;
    if (!fetch_series(importer, variable, call->span, texts, count, series)) return false;

    for (size_t i = 0; i < count; i++) {
        if (!series[i]) {
            const char *reason = arena_printf(importer->arena, "the dataset %s lacks a series of '%s'", texts[VDF_FILE],
                                              texts[VDF_NAME]);
            series[i] = vensim_no_data(importer, variable, call->span, reason);
        } else if (arguments[VDF_SLOPE] > 0) {
            VEC_EACH (point, &series[i]->points) point->x = arguments[VDF_START] + arguments[VDF_SLOPE] * point->x;
            points_order(importer, &series[i]->points);
        }
    }
    return true;
}
