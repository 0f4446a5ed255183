// Writes the page: its head, the manifest and the kit. Whatever the model says goes in as JSON, and the script sets it
// as text.
#include <math.h>
#include <string.h>

#include "runtime/base/json.h"
#include "runtime/base/number.h"
#include "runtime/chart/page.h"
#include "runtime/chart/style.h"
#include "runtime/platform/path.h"
#include "tools/web/publisher.h"

// The browser itself holds the page to making no request.
static const char POLICY[] =
    "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:; worker-src blob:; "
    "style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

// Returns the index of a part in the pool, to which it is added if it is new.
static size_t intern(Arena *arena, StringPool *pool, const char *json) {
    size_t size = strlen(json);
    const size_t *known = map_get(&pool->indices, json, size);
    if (known) return *known;

    size_t index = pool->parts.count;
    const char *copy = arena_string(arena, json, size);
    *map_slot(arena, &pool->indices, copy, size) = arena_copy(arena, &index, sizeof index);
    VEC_PUSH(arena, &pool->parts, copy);
    return index;
}

static void add_pool(Text *out, const char *key, const StringPool *pool) {
    json_new_line(out, 0);
    json_open_array(out, key);
    for (size_t i = 0; i < pool->parts.count; i++) {
        if (i) json_new_line(out, 0);
        json_write_raw(out, NULL, pool->parts.items[i]);
    }
    json_close_array(out);
}

// The DEFINE that a fit was made in may be left out of the page, so each value names the base that it follows.
static void write_fitted_bases(const PageModel *compiled, Text *out) {
    json_open_array(out, "fittedIn");
    VEC_EACH (origin, &compiled->options.fitted_in)
        json_write_string(out, NULL, model_fitted_base(compiled->model, *origin));
    json_close_array(out);
}

// Returns the index of the list in its pool. Gaps are left out.
static size_t intern_observed(Publication *publication, const PageModel *compiled) {
    Text json = {.arena = compiled->model->arena};
    json_open_array(&json, NULL);
    VEC_EACH (series, &compiled->observed) {
        json_open_object(&json, NULL);
        json_write_string(&json, "name", series->name);
        json_open_array(&json, "points");
        for (size_t i = 0; i < series->count; i++) {
            if (!isfinite(series->values[i])) continue;
            json_write_number(&json, NULL, series->times[i]);
            json_write_number(&json, NULL, series->values[i]);
        }
        json_close_array(&json);
        json_close_object(&json);
    }
    json_close_array(&json);
    return intern(publication->arena, &publication->observed, text_string(&json));
}

static Strings picks_of(Publication *publication, const PageModel *compiled) {
    if (publication->picks.count) return publication->picks;
    if (compiled->observed.count) return first_charts_observed(compiled->model->arena, &compiled->observed);
    return first_charts_choose(publication, compiled->model);
}

// For each set, null or the word that gives the module its draws: numbers, each before a space, then `=`, and the path.
static void write_fitted_draws(const PageModel *compiled, Text *out) {
    json_open_array(out, "draws");
    VEC_EACH (set, &compiled->options.sets) {
        Text word = {.arena = compiled->model->arena};
        VEC_EACH (draws, &compiled->options.fitted_draws) {
            if (draws->set != *set) continue;
            for (size_t i = 0; i < draws->count; i++) text_addf(&word, "%s ", NUMBER_TEXT(draws->values[i]));
            text_addf(&word, "=%s", draws->path);
        }
        json_write_string(out, NULL, word.count ? text_string(&word) : NULL);
    }
    json_close_array(out);
}

static void add_page_model(Publication *publication, const PageModel *compiled, Text *out) {
    Arena *arena = publication->arena;
    const Node *define = compiled->model->define;

    Text catalogue = {.arena = compiled->model->arena};
    catalogue_write(compiled->model, &catalogue);
    size_t catalogue_index = intern(arena, &publication->catalogues, text_string(&catalogue));

    Strings picks = picks_of(publication, compiled);
    Strings agents = catalogue_agents(compiled->model);

    json_open_object(out, NULL);
    json_write_string(out, "name", define ? define->name->text : "");
    json_write_string(out, "about", documentation_of(publication->package, define));
    json_write_strings(out, "heldData", compiled->model->held_data.items, compiled->model->held_data.count);
    json_write_number(out, "catalogue", (double)catalogue_index);
    json_write_number(out, "observed", (double)intern_observed(publication, compiled));

    json_write_strings(out, "sets", compiled->options.sets.items, compiled->options.sets.count);
    write_fitted_bases(compiled, out);
    write_fitted_draws(compiled, out);
    json_write_strings(out, "varies", compiled->options.varies.items, compiled->options.varies.count);
    json_write_strings(out, "specs", compiled->options.specs, SPECS);

    json_write_strings(out, "picks", picks.items, picks.count);
    json_write_strings(out, "agents", agents.items, agents.count);
    json_write_number(out, "inputCount", (double)compiled->inputs.count);
    sliders_write(publication, compiled, out);
    json_close_object(out);
}

void publication_add(Publication *publication, const PageModel *compiled) {
    Arena *arena = publication->arena;
    const Model *model = compiled->model;
    const Node *metamodel = model->metamodels.count ? model->metamodels.items[model->metamodels.count - 1] : NULL;

    Text json = {.arena = arena};
    add_page_model(publication, compiled, &json);
    VEC_PUSH(arena, &publication->entries, (PublishedDefine){metamodel, text_string(&json)});
    tables_note(publication, model);
}

// The first page model's MODEL, or NULL for a flat file.
static const Node *metamodel_of(const Publication *publication) {
    return publication->entries.items[0].metamodel;
}

static bool is_own(const Package *package, const Node *node) {
    return node && sources_find(&package->workspace->sources, node->span.start) == package->root->source;
}

// The title that was given; or the MODEL's name, if it is the root file's own; or that file's.
static const char *title_of(const Publication *publication) {
    const Node *metamodel = metamodel_of(publication);
    if (publication->title) return publication->title;
    if (is_own(publication->package, metamodel)) return metamodel->name->text;
    return path_stem(publication->arena, publication->package->root->source->path);
}

// The comment that opens the file, or NULL if that is the documentation of the first declaration.
static const char *opening_comment_of(const Publication *publication) {
    const Package *package = publication->package;
    const char *comment = syntax_opening_comment(publication->arena, package->root);
    const char *opening = comment_without_code(package->workspace, comment);

    const Node *items = package->root->items;
    if (!opening || !items->count || items->kids[0]->kind == N_IMPORT) return opening;

    const char *attached = documentation_of(package, items->kids[0]);
    return attached && !strcmp(opening, attached) ? NULL : opening;
}

// The file's opening comment, and then the MODEL's documentation.
static Strings introduction_of(const Publication *publication) {
    const char *opening = opening_comment_of(publication);
    const char *about = documentation_of(publication->package, metamodel_of(publication));

    Strings parts = {0};
    if (opening) VEC_PUSH(publication->arena, &parts, opening);
    if (about) VEC_PUSH(publication->arena, &parts, about);
    return parts;
}

void publication_write_manifest(const Publication *publication, Text *out) {
    Strings introduction = introduction_of(publication);

    json_open_object(out, NULL);
    json_write_string(out, "version", HECTOR_VERSION);
    json_write_string(out, "title", title_of(publication));
    json_write_strings(out, "introduction", introduction.items, introduction.count);

    json_new_line(out, 0);
    json_open_array(out, "editions");
    VEC_EACH (entry, &publication->entries) {
        if (entry > publication->entries.items) json_new_line(out, 0);
        json_write_raw(out, NULL, entry->json);
    }
    json_close_array(out);

    add_pool(out, "catalogues", &publication->catalogues);
    add_pool(out, "observed", &publication->observed);
    json_new_line(out, 0);
    files_write(publication, out);
    json_close_object(out);
}

void document_write_head(Text *out, const char *title) {
    text_addf(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"%s\">\n<link rel=\"icon\" href=\"data:,\">\n<title>",
        POLICY);
    page_escape(out, title);
    text_add(out, "</title>\n<style>");
    style_write_dark_charts(out, ".drawing svg");
    text_add(out, "</style>\n");
}

void publication_write(const Publication *publication, const char *kit, Text *out) {
    document_write_head(out, title_of(publication));
    text_add(out, "<script type=\"application/json\" id=\"manifest\">\n");
    publication_write_manifest(publication, out);
    text_add(out, "\n</script>\n");

    text_add(out, kit);
    text_add(out, "</html>\n");
}
