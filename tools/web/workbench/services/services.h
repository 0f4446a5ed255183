// The workbench's own WebAssembly module: compiler/ide, the importers and the publisher behind a few requests. They
// come as the page's do, and each compiles from scratch. The answers' shapes are in ../protocol.ts.
#ifndef HECTOR_WORKBENCH_SERVICES_H
#define HECTOR_WORKBENCH_SERVICES_H

#include "compiler/ide/edits.h"
#include "runtime/base/json.h"
#include "tools/web/module/scenes.h"

typedef struct {
    Workspace workspace;
    Arena *arena; // the workspace's
    Map words;    // key to value
    SceneRequest scene;
    Text reply;
    Map utf16_offsets;     // a Source to a table of them, by its bytes
    Map paths_read;        // a table's name to the path that it was first read by
    bool bars_stand_ins;   // only a file with the very path is read
    bool stood_in_wrongly; // a table that has stood in for one path has then been read by its own
} ServiceRequest;

// requests.c
// The value of a key, or NULL.
const char *service_word(const ServiceRequest *request, const char *key);
// The model's own file, with its imports.
const Package *service_package(ServiceRequest *request);
// The paths of all .hm files.
Strings service_sources(ServiceRequest *request);
// Builds the request's `define`. NULL unless the model is free of errors.
const Model *service_model(ServiceRequest *request);

// files.c
// The workspace's reader, whose context is the request.
const char *service_read(void *context, Arena *arena, const char *path, size_t *size);

// places.c
// The editor counts UTF-16 code units from the start of a file.
uint32_t place_in_editor(ServiceRequest *request, uint32_t offset);
// The offset for a key whose value is such a count, a blank and a file's name. 0 if there is none.
uint32_t place_given(ServiceRequest *request, const char *key);
// Adds `file`, `line`, `from` and `to` to the open object.
void reply_place(ServiceRequest *request, Span span);
void reply_edit(ServiceRequest *request, const char *key, const TextEdit *edit);

// checking.c
// Adds the diagnostics so far as `problems`, with the fixes that `models`, which may be NULL, suggest.
void reply_problems(ServiceRequest *request, const Models *models);
// The name of a kind of name, as the style sheet has it.
const char *category_word(const SymbolReference *reference);

// Each adds its members to the reply's object.
void serve_check(ServiceRequest *request);
void serve_highlights(ServiceRequest *request);
void serve_hover(ServiceRequest *request);
void serve_completions(ServiceRequest *request);
void serve_signature(ServiceRequest *request);
void serve_name(ServiceRequest *request);
void serve_rename(ServiceRequest *request);
void serve_format(ServiceRequest *request);
void serve_gesture(ServiceRequest *request);
void serve_diagram(ServiceRequest *request);
void serve_manifest(ServiceRequest *request);
void serve_page(ServiceRequest *request);
void serve_tests(ServiceRequest *request);
void serve_flat(ServiceRequest *request);
void serve_import(ServiceRequest *request);

#endif
