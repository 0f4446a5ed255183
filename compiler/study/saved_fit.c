// Writes and reads the values that an optimisation or a calibration saves. `values` maps paths to numbers, and `define`
// says where they were found. `set` lists the settings that come before those and that `values` cannot hold: a text
// PATH=EXPR, or an object with that as its `set` and a `define` of its own. A file that was written by hand may have
// only `values`. `draws` maps the paths of fitted values to lists of numbers, whose nth items together fit the data; a
// reader that passes over them still has the best fit, so they need no version of their own.
#include <errno.h>
#include <jansson.h>
#include <string.h>

#include "compiler/study/optimisation.h"
#include "runtime/base/json.h"
#include "runtime/base/number.h"

// A file has the lowest version that can hold it.
enum { VERSION_OF_NUMBERS = 1, VERSION_WITH_SET = 2 };

typedef struct {
    const char *path;
    double value;
} SavedValue;

typedef VEC(SavedValue) SavedValues;

// False unless the setting is PATH=NUMBER.
static bool split_number(Arena *arena, const char *set, SavedValue *saved) {
    const char *divider = option_divider(set);
    if (!divider) return false;

    const char *number = arena_trimmed(arena, divider + 1, set + strlen(set));
    saved->path = arena_trimmed(arena, set, divider);
    return number_parse(number, strlen(number), &saved->value);
}

// The DEFINE in which one of the study's sets was fitted, if that is named and is not the study's own; or NULL.
static const char *other_origin(const Study *study, size_t set) {
    const Strings *origins = &study->options.fitted_in;
    if (set >= origins->count || !*origins->items[set] || !study->model->define) return NULL;

    const Name *origin = name_of(&study->package->workspace->names, origins->items[set]);
    return origin->key == study->model->define->name->key ? NULL : origins->items[set];
}

// Writes the first `count` of the study's sets.
static void write_settings(const Study *study, size_t count, Text *json) {
    json_open_array(json, "set");
    for (size_t i = 0; i < count; i++) {
        const char *set = study->options.sets.items[i];
        const char *origin = other_origin(study, i);
        if (!origin) {
            json_write_string(json, NULL, set);
            continue;
        }

        json_open_object(json, NULL);
        json_write_string(json, "define", origin);
        json_write_string(json, "set", set);
        json_close_object(json);
    }
    json_close_array(json);
}

// An object has each key once, so a path that is set again keeps its last place and value.
static void write_values(Arena *arena, const SavedValues *values, Text *json) {
    Map last = {0};
    VEC_EACH (saved, values) *map_slot(arena, &last, saved->path, strlen(saved->path)) = saved;

    json_new_line(json, 0);
    json_open_object(json, "values");
    VEC_EACH (saved, values) {
        if (map_get(&last, saved->path, strlen(saved->path)) != saved) continue;
        json_write_number(json, saved->path, saved->value);
    }
    json_close_object(json);
}

void saved_fit_write(const Study *study, const double *found, Text *json) {
    Arena *arena = study->arena;
    const Strings *sets = &study->options.sets;

    // An expression may read what was set before it, so all up to the last that `values` cannot hold keep their order.
    SavedValues values = {0};
    size_t ordered = 0;
    for (size_t i = 0; i < sets->count; i++) {
        SavedValue saved;
        if (!other_origin(study, i) && split_number(arena, sets->items[i], &saved)) {
            VEC_PUSH(arena, &values, saved);
        } else {
            values.count = 0;
            ordered = i + 1;
        }
    }
    for (size_t i = 0; i < study->searched; i++)
        VEC_PUSH(arena, &values, (SavedValue){study->planned.items[i]->path, found[i]});

    json_open_object(json, NULL);
    json_write_number(json, "version", ordered ? VERSION_WITH_SET : VERSION_OF_NUMBERS);
    if (study->model->define) json_write_string(json, "define", study->model->define->name->text);
    if (ordered) write_settings(study, ordered, json);
    write_values(arena, &values, json);
}

// The last of the sets from `first` on that gives the path a number, or NULL.
static const char *find_set(Arena *arena, const Strings *sets, size_t first, const char *path) {
    for (size_t i = sets->count; i-- > first;) {
        const char *set = sets->items[i];
        SavedValue saved;
        if (strstr(set, path) && split_number(arena, set, &saved) && !strcmp(saved.path, path)) return set;
    }
    return NULL;
}

// Whether the value that has these draws is given again, by a later set of a number or by the search.
static bool is_overruled(const Study *study, const FittedDraws *draws) {
    const size_t *place = study_place_of(study, draws->path);
    if (place && *place < study->searched) return true;
    return find_set(study->arena, &study->options.sets, 0, draws->path) != draws->set;
}

static void write_draws(const char *path, const double *values, size_t count, size_t stride, Text *json) {
    json_new_line(json, 0);
    json_open_array(json, path);
    for (size_t i = 0; i < count; i++) json_write_number(json, NULL, values[i * stride]);
    json_close_array(json);
}

void saved_fit_write_draws(const Study *study, InputDraws draws, Text *json) {
    if (!draws.count && !study->options.fitted_draws.count) return;

    json_new_line(json, 0);
    json_open_object(json, "draws");
    VEC_EACH (earlier, &study->options.fitted_draws)
        if (!is_overruled(study, earlier)) write_draws(earlier->path, earlier->values, earlier->count, 1, json);
    for (size_t i = 0; draws.count && i < study->searched; i++)
        write_draws(study->planned.items[i]->path, draws.values + i, draws.count, study->searched, json);
    json_close_object(json);
}

// The `define` of an object, or `otherwise` where it has none. NULL if it is no text.
static const char *read_origin(Arena *arena, const json_t *object, const char *otherwise) {
    const json_t *define = json_object_get(object, "define");
    if (!define) return otherwise;
    if (!json_is_string(define)) return NULL;
    return arena_printf(arena, "%s", json_string_value(define));
}

static void add_fitted(Arena *arena, BuildOptions *options, const char *set, const char *origin) {
    VEC_PUSH(arena, &options->sets, set);
    VEC_PUSH(arena, &options->fitted_in, origin);
}

// Returns what is wrong, or NULL.
static const char *read_settings(Arena *arena, const json_t *list, const char *origin, BuildOptions *options) {
    if (!json_is_array(list)) return "its version is 2, but it has no list named \"set\"";

    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        const char *set = json_string_value(json_is_object(item) ? json_object_get(item, "set") : item);
        if (!set || !option_divider(set)) return "an item of its \"set\" is not a text PATH=EXPR";

        const char *own_origin = read_origin(arena, item, origin);
        if (!own_origin) return "a \"define\" in its \"set\" is not a text";
        add_fitted(arena, options, arena_printf(arena, "%s", set), own_origin);
    }
    return NULL;
}

// Drops the draws of an earlier fit for a path that is fitted again.
static void forget_draws(BuildOptions *options, const char *path) {
    size_t kept = 0;
    VEC_EACH (draws, &options->fitted_draws)
        if (strcmp(draws->path, path) != 0) options->fitted_draws.items[kept++] = *draws;
    options->fitted_draws.count = kept;
}

// The fit's own sets are those from `first` on. Returns what is wrong, or NULL.
static const char *read_draws(Arena *arena, json_t *lists, size_t first, BuildOptions *options) {
    if (!json_is_object(lists)) return "its \"draws\" is not an object";

    const char *path;
    json_t *list;
    json_object_foreach (lists, path, list) {
        // To take a value out of the file takes its draws out too.
        const char *set = find_set(arena, &options->sets, first, path);
        if (!set) continue;

        size_t count = json_array_size(list);
        double *values = NEW_ARRAY(arena, double, count);
        bool numbers = count > 0;
        for (size_t i = 0; i < count; i++) {
            if (!json_is_number(json_array_get(list, i))) numbers = false;
            values[i] = json_number_value(json_array_get(list, i));
        }
        if (!numbers) return arena_printf(arena, "the draws of %s are not a list of numbers", path);

        forget_draws(options, path);
        VEC_PUSH(arena, &options->fitted_draws, (FittedDraws){arena_printf(arena, "%s", path), set, values, count});
    }
    return NULL;
}

// Returns what is wrong, or NULL.
static const char *read_fit(Arena *arena, const json_t *root, BuildOptions *options) {
    size_t first = options->sets.count;
    const json_t *stated = json_object_get(root, "version");
    double version = stated ? json_number_value(stated) : VERSION_OF_NUMBERS;
    if (version != VERSION_OF_NUMBERS && version != VERSION_WITH_SET)
        return "its version is not 1 or 2, the ones that this Hector reads";

    json_t *values = json_object_get(root, "values");
    if (!json_is_object(values)) return "it has no object named \"values\"";

    const char *origin = read_origin(arena, root, "");
    if (!origin) return "its \"define\" is not a text";

    if (version == VERSION_WITH_SET) {
        const char *fault = read_settings(arena, json_object_get(root, "set"), origin, options);
        if (fault) return fault;
    }

    const char *path;
    json_t *value;
    json_object_foreach (values, path, value) {
        if (!json_is_number(value)) return arena_printf(arena, "the value of %s is not a number", path);
        add_fitted(arena, options, arena_printf(arena, "%s=%s", path, NUMBER_TEXT(json_number_value(value))), origin);
    }

    json_t *draws = json_object_get(root, "draws");
    return draws ? read_draws(arena, draws, first, options) : NULL;
}

static void release_json(void *root) {
    json_decref(root);
}

// Reports a fault at an offset in the file.
static void report_fault(Workspace *workspace, const Source *source, size_t offset, const char *fault) {
    uint32_t at = source->base + (uint32_t)offset;
    diag_error(&workspace->diagnostics, (Span){at, at}, "this is not a saved fit: %s", fault)->hint =
        "'hector optimize' and 'hector calibrate' write one with -o FIT.json";
}

bool saved_fit_read(Workspace *workspace, const Source *source, BuildOptions *options) {
    size_t skipped = (size_t)(source_start(source) - source->text);
    json_error_t error;
    errno = 0;
    json_t *root = json_loadb(source->text + skipped, source->size - skipped,
                              JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &error);
    if (!root) {
        // Jansson takes a lack of memory for a fault in the text.
        if (errno == ENOMEM) arena_exhausted(&workspace->arena);
        report_fault(workspace, source, error.position < 1 ? 0 : skipped + error.position - 1, error.text);
        return false;
    }

    ArenaGuard guard;
    arena_guard(&workspace->arena, &guard, release_json, root);
    size_t first = options->sets.count;
    const char *fault = read_fit(&workspace->arena, root, options);
    arena_unguard(&guard);

    char *origin = arena_printf(&workspace->arena, "--values %s", source->path);
    for (size_t i = first; i < options->sets.count; i++)
        *map_slot_at(&workspace->arena, &options->origins, options->sets.items[i]) = origin;

    if (fault) report_fault(workspace, source, 0, fault);
    return !fault;
}
