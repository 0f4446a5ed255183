// Takes a request, and gives it a workspace on the user's files.
#include <stdlib.h>

#include "runtime/platform/path.h"
#include "tools/web/module/browser.h"
#include "tools/web/module/embedded.h"
#include "tools/web/workbench/services/services.h"

static const struct {
    const char *name;
    void (*serve)(ServiceRequest *request);
} SERVICES[] = {
    {"check", serve_check},     {"highlights", serve_highlights},
    {"hover", serve_hover},     {"completions", serve_completions},
    {"name", serve_name},       {"signature", serve_signature},
    {"rename", serve_rename},   {"format", serve_format},
    {"gesture", serve_gesture}, {"manifest", serve_manifest},
    {"page", serve_page},       {"tests", serve_tests},
    {"flat", serve_flat},       {"import", serve_import},
    {"diagram", serve_diagram},
};

const char *service_word(const ServiceRequest *request, const char *key) {
    return map_get(&request->words, key, strlen(key));
}

const Package *service_package(ServiceRequest *request) {
    return embedded_package(&request->workspace);
}

Strings service_sources(ServiceRequest *request) {
    Strings paths = {0};
    VEC_EACH (file, embedded_files())
        if (path_has_extension(file->name, ".hm")) VEC_PUSH(request->arena, &paths, file->name);
    return paths;
}

const Model *service_model(ServiceRequest *request) {
    BuildOptions *options = NEW(request->arena, BuildOptions);
    options->define = service_word(request, "define");
    return model_build_valid(service_package(request), options);
}

// Returns false, with no reply, if a file has turned out not to be the one that it stood in for.
static bool serve(const char *words, size_t size, bool bars_stand_ins) {
    ServiceRequest request = {.arena = &request.workspace.arena, .reply.arena = &request.workspace.arena};
    request.bars_stand_ins = bars_stand_ins;
    embedded_open(&request.workspace);
    request.workspace.reader = (Reader){service_read, &request};

    const char *key = word_after(words);
    while (key < words + size) {
        const char *value = word_after(key);
        *map_slot(request.arena, &request.words, key, strlen(key)) = (void *)value;
        scene_request_read(&request.scene, request.arena, key, value);
        key = word_after(value);
    }

    json_open_object(&request.reply, NULL);
    for (size_t i = 0; i < COUNT_OF(SERVICES); i++)
        if (!strcmp(words, SERVICES[i].name)) SERVICES[i].serve(&request);
    json_close_object(&request.reply);
    if (!request.stood_in_wrongly) browser_reply(request.reply.items, request.reply.count);

    workspace_close(&request.workspace);
    return !request.stood_in_wrongly;
}

// The first word names the request.
EXPORTED(ask) void services_ask(char *words, size_t size) {
    if (!serve(words, size, false)) serve(words, size, true);
    free(words);
}
