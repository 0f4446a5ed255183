// The module's entry point: once it has handed over the model's files, the worker asks one request at a time.
#include <stdlib.h>
#include <string.h>

#include "runtime/base/json.h"
#include "tools/web/module/browser.h"
#include "tools/web/module/embedded.h"
#include "tools/web/module/module.h"

// Of the request under way.
static double share_before, share_of_part;

static const struct {
    const char *name;
    void (*answer)(PageRequest *request);
} ANSWERS[] = {
    {"charts", answer_charts}, {"rows", answer_rows},   {"csv", answer_csv},         {"bands", answer_bands},
    {"simdec", answer_simdec}, {"map", answer_map},     {"diagram", answer_diagram}, {"loopMarks", answer_loop_marks},
    {"inputs", answer_inputs}, {"loops", answer_loops},
};

static bool equals(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

const Package *embedded_load(Workspace *workspace) {
    embedded_open(workspace);
    return embedded_package(workspace);
}

void show_progress_of(size_t part, size_t parts) {
    assert(part < parts);
    share_before = (double)part / (double)parts;
    share_of_part = 1 / (double)parts;
}

bool show_progress(void *context, double done, double total) {
    (void)context;
    double share = total > 0 ? done / total : 0;
    browser_progress(share_before + share * share_of_part);
    return true;
}

static double number_of(const char *word) {
    return word_take_number(&word);
}

// The word is a number, a space and the input's path.
static void add_value(Arena *arena, PageCase *wanted, const char *word) {
    double *value = NEW(arena, double);
    *value = word_take_number(&word);
    *map_slot(arena, &wanted->values, word, strlen(word)) = value;
}

// The word has the draws of the last set: numbers, each before a space, then `=` and the path.
static void add_draws(Arena *arena, PageCase *wanted, const char *word) {
    VEC(double) values = {0};
    while (*word != '=') {
        double value = word_take_number(&word);
        VEC_PUSH(arena, &values, value);
    }

    const Strings *sets = &wanted->options.sets;
    FittedDraws draws = {word + 1, sets->items[sets->count - 1], values.items, values.count};
    VEC_PUSH(arena, &wanted->options.fitted_draws, draws);
}

// The word is the digit of a SpecKey, and then the expression.
static void add_spec(PageCase *wanted, const char *word) {
    SpecKey key = word[0] - '0';
    assert(key < SPECS);
    wanted->options.specs[key] = word + 1;
}

const double *case_value(const PageCase *wanted, const char *path) {
    return map_get(&wanted->values, path, strlen(path));
}

static void read_case_pair(Arena *arena, PageCase *wanted, const char *key, const char *value) {
    if (equals(key, "define")) wanted->options.define = value;
    if (equals(key, "set")) VEC_PUSH(arena, &wanted->options.sets, value);
    if (equals(key, "draws")) add_draws(arena, wanted, value);
    if (equals(key, "fittedIn")) VEC_PUSH(arena, &wanted->options.fitted_in, value);
    if (equals(key, "vary")) VEC_PUSH(arena, &wanted->options.varies, value);
    if (equals(key, "spec")) add_spec(wanted, value);
    if (equals(key, "input")) add_value(arena, wanted, value);
    if (equals(key, "buildKey")) wanted->build_key = arena_printf(arena, "%u %s", embedded_revision(), value);
    if (equals(key, "runKey")) wanted->run_key = value;
}

static void read_pair(PageRequest *request, const char *key, const char *value) {
    if (equals(key, "pick")) VEC_PUSH(request->arena, &request->picks, value);
    if (equals(key, "observed") || equals(key, "points")) VEC_PUSH(request->arena, &request->observed, value);
    if (equals(key, "width")) request->width = number_of(value);
    if (equals(key, "first")) request->first = (size_t)fmin(number_of(value), MAX_STEPS + 1.0);
    if (equals(key, "count")) request->count = (size_t)number_of(value);
    if (equals(key, "output")) request->output = value;
    if (equals(key, "case")) VEC_PUSH(request->arena, &request->cases, (PageCase){.label = value});
    scene_request_read(&request->scene, request->arena, key, value);

    // What follows `case` is about that case.
    size_t cases = request->cases.count;
    if (cases) read_case_pair(request->arena, &request->cases.items[cases - 1], key, value);
}

// The first word names the request.
EXPORTED(ask) void module_ask(char *words, size_t size) {
    Arena arena = embedded_scratch();
    PageRequest request = {.arena = &arena, .reply = {.arena = &arena}};

    const char *key = word_after(words);
    while (key < words + size) {
        const char *value = word_after(key);
        read_pair(&request, key, value);
        key = word_after(value);
    }
    if (request.cases.count > MAX_CASES) request.cases.count = MAX_CASES;

    show_progress_of(0, 1);
    json_open_object(&request.reply, NULL);
    for (size_t i = 0; i < COUNT_OF(ANSWERS); i++)
        if (equals(words, ANSWERS[i].name)) ANSWERS[i].answer(&request);
    json_close_object(&request.reply);
    browser_reply(request.reply.items, request.reply.count);

    arena_free(&arena);
    free(words);
}
