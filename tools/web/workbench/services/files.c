// Finds the user's file for a path. A browser tells no folders of files that are chosen one by one, and the model may
// come from Windows, where case does not count. So a file may stand in for a path that no file has.
#include <errno.h>

#include "runtime/base/ascii.h"
#include "runtime/platform/path.h"
#include "tools/web/module/embedded.h"
#include "tools/web/workbench/services/services.h"

// Whether `end` is the path, or what follows one of its folders, in either case.
static bool path_ends_in(const char *path, const char *end) {
    if (strlen(end) > strlen(path)) return false;

    const char *start = path + strlen(path) - strlen(end);
    return (start == path || start[-1] == '/') && ascii_strcasecmp(start, end) == 0;
}

// The only file that differs from the path just in lacking its first folders, or in having more. Else NULL.
static const EmbeddedFile *find_stand_in(const char *path) {
    const EmbeddedFile *found = NULL;
    VEC_EACH (file, embedded_files()) {
        if (!path_ends_in(path, file->name) && !path_ends_in(file->name, path)) continue;
        if (found) return NULL;
        found = file;
    }
    return found;
}

// Notes that a file is read by this path. Returns false for a table that has been read by another, since 2020/sales.csv
// and 2021/sales.csv are not the same data. Sources are also read by their own names, whatever imports them.
static bool claim(ServiceRequest *request, const char *name, const char *path) {
    if (path_has_extension(name, ".hm")) return true;

    void **first = map_slot(request->arena, &request->paths_read, name, strlen(name));
    if (!*first) *first = arena_string(request->arena, path, strlen(path));
    return ascii_strcasecmp(*first, path) == 0;
}

const char *service_read(void *context, Arena *arena, const char *path, size_t *size) {
    ServiceRequest *request = context;
    path = tidy_path(arena, path);
    const char *text = read_embedded(NULL, arena, path, size);
    if (text) {
        if (!claim(request, path, path)) request->stood_in_wrongly = true;
        return text;
    }

    const EmbeddedFile *file = request->bars_stand_ins ? NULL : find_stand_in(path);
    if (file && claim(request, file->name, path)) return read_embedded(NULL, arena, file->name, size);

    errno = ENOENT;
    return NULL;
}
