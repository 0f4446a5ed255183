// Lists the files that may use a name, for references, renaming and the workspace's symbols. Symbolic links are
// followed last, so a file is listed once, and by a path without a link if it has one.
#include <string.h>

#include "runtime/platform/files.h"
#include "runtime/platform/path.h"
#include "tools/lsp/request.h"

enum { MAX_SEARCHED_ENTRIES = 1000000, MAX_FOLDER_DEPTH = 32 };

typedef struct {
    const char *path;
    int depth; // how many levels of folders are searched from there
} SearchStart;

typedef struct {
    Arena *arena;
    Strings paths;
    Map seen;       // the identities of those, and of the folders that have been searched with all below them
    size_t entries; // that have been looked at
    VEC(SearchStart) links;
} FileSearch;

static bool is_first_visit(FileSearch *search, const char *path) {
    const char *identity = file_identity(search->arena, path);
    void **seen = map_slot(search->arena, &search->seen, identity, strlen(identity));
    if (*seen) return false;

    *seen = search;
    return true;
}

static void add_path(FileSearch *search, const char *path) {
    if (is_first_visit(search, path)) VEC_PUSH(search->arena, &search->paths, path);
}

static void search_folder(FileSearch *search, const char *folder, int depth);

static void search_path(FileSearch *search, SearchStart start, bool follows_link) {
    FileStatus status;
    bool found = follows_link ? file_status(start.path, &status) : link_status(start.path, &status);
    if (!found) return;

    if (status.kind == DISK_LINK) VEC_PUSH(search->arena, &search->links, start);
    if (status.kind == DISK_FILE && path_has_extension(start.path, ".hm")) add_path(search, start.path);
    if (status.kind == DISK_FOLDER && start.depth > 0 && is_first_visit(search, start.path))
        search_folder(search, start.path, start.depth - 1);
}

static void search_entry(FileSearch *search, const char *folder, const FolderEntry *entry, int depth) {
    const char *name = entry->name;
    if (*name == '.' || !strcmp(name, "node_modules")) return;

    // Most file systems give the type with the name, which spares a call for each other file.
    if (entry->is_plain_file && !path_has_extension(name, ".hm")) return;

    const char *path = tidy_path(search->arena, arena_printf(search->arena, "%s/%s", folder, name));
    search_path(search, (SearchStart){path, depth}, false);
}

// `depth` is how many levels of folders below it are searched too.
static void search_folder(FileSearch *search, const char *folder, int depth) {
    enum { STEPS_FOR_AN_ENTRY = 100 };
    if (search->entries >= MAX_SEARCHED_ENTRIES) return;

    FolderEntries entries = folder_list(search->arena, folder);
    VEC_EACH (entry, &entries) {
        if (search->entries++ >= MAX_SEARCHED_ENTRIES) break;
        arena_count_work(search->arena, STEPS_FOR_AN_ENTRY);
        search_entry(search, folder, entry, depth);
    }
}

Strings request_files(LspRequest *request) {
    FileSearch search = {.arena = &request->workspace.arena};

    // No document or folder changes meanwhile, since the request is not hurried.
    assert(!request->job->hurried);
    for (const Document *document = request->server->documents; document; document = document->next) {
        add_path(&search, document->path);

        const char *slash = strrchr(document->path, '/');
        if (!slash) continue;
        const char *folder = arena_string(search.arena, document->path, (size_t)(slash + 1 - document->path));
        search_folder(&search, folder, 0);
    }

    const char *uri;
    json_t *value;
    json_object_foreach (request->server->folders, uri, value)
        search_path(&search, (SearchStart){uri_to_path(search.arena, uri), MAX_FOLDER_DEPTH + 1}, true);

    for (size_t i = 0; i < search.links.count; i++) search_path(&search, search.links.items[i], true);
    return search.paths;
}
