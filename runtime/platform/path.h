// The spelling of paths. Every system takes forward slashes. Windows takes backslashes too, and has drives and servers.
#ifndef HECTOR_PLATFORM_PATH_H
#define HECTOR_PLATFORM_PATH_H

#include "runtime/base/text.h"

// Each system defines this. WebAssembly learns it only from its host.
bool has_windows_paths(void);

// Whether it means the same from every folder.
bool path_is_absolute(const char *path);

// What follows the last separator, or all where there is none.
const char *path_base_name(const char *path);

// The length of what comes before that.
static inline int path_folder_length(const char *path) {
    return (int)(path_base_name(path) - path);
}

// The last dot of the base name with what follows it, or else the empty end of the path.
const char *path_extension_start(const char *path);

// Whether the extension, in any case, is in a list such as ".html .htm". A NULL path has none.
bool path_has_extension(const char *path, const char *extensions);

// The base name without its extension. The dot of a hidden file starts none.
const char *path_stem(Arena *arena, const char *path);

// The descriptor that /dev/stdin, /dev/stdout or /dev/stderr stands for, on every system; -1 for another path.
int standard_stream_named(const char *path);

// Takes out `.` and `folder/..`, and gives forward slashes and a capital drive, so that a file has one name however
// it is reached.
const char *tidy_path(Arena *arena, const char *path);

#endif
