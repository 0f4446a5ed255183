#include "runtime/platform/path.h"

#include "runtime/base/ascii.h"
#include "runtime/platform/files.h"

// The characters that end a folder's name.
static const char *path_separators(void) {
    return has_windows_paths() ? "/\\" : "/";
}

static bool is_separator(char character) {
    return character && strchr(path_separators(), character);
}

// The length of a `C:` at the start, or 0.
static size_t drive_length(const char *path) {
    char letter = ascii_upper(path[0]);
    return has_windows_paths() && letter >= 'A' && letter <= 'Z' && path[1] == ':' ? 2 : 0;
}

bool path_is_absolute(const char *path) {
    return is_separator(*path) || drive_length(path);
}

const char *path_base_name(const char *path) {
    const char *name = path + strlen(path);
    const char *first = path + drive_length(path);
    while (name > first && !is_separator(name[-1])) name--;
    return name;
}

const char *path_stem(Arena *arena, const char *path) {
    const char *name = path_base_name(path);
    const char *extension = path_extension_start(name);
    return extension == name ? name : arena_string(arena, name, (size_t)(extension - name));
}

const char *path_extension_start(const char *path) {
    const char *dot = strrchr(path_base_name(path), '.');
    return dot ? dot : path + strlen(path);
}

bool path_has_extension(const char *path, const char *extensions) {
    if (!path) return false;

    const char *extension = path_extension_start(path);
    while (*extensions) {
        size_t size = strcspn(extensions, " ");
        if (size == strlen(extension) && ascii_strncasecmp(extension, extensions, size) == 0) return true;

        extensions += size;
        extensions += strspn(extensions, " ");
    }
    return false;
}

int standard_stream_named(const char *path) {
    static const char *const names[] = {STANDARD_INPUT_PATH, "/dev/stdout", "/dev/stderr"};
    for (int file = 0; file < (int)COUNT_OF(names); file++)
        if (strcmp(path, names[file]) == 0) return file;
    return -1;
}

// Adds the drive and the slashes that an absolute path starts with, and returns the rest.
static const char *add_root(Text *tidy, const char *path) {
    if (drive_length(path)) {
        text_addf(tidy, "%c:", ascii_upper(*path));
        path += drive_length(path);
    } else if (has_windows_paths() && is_separator(path[0]) && is_separator(path[1])) {
        // A server's name follows two.
        text_add_char(tidy, '/');
    }

    if (is_separator(*path)) text_add_char(tidy, '/');
    return path + strspn(path, path_separators());
}

// Takes the last `folder/` off a path, which is longer than its first `fixed` bytes.
static void drop_folder(Text *path, size_t fixed) {
    assert(path->count > fixed);
    path->count--;
    while (path->count > fixed && path->items[path->count - 1] != '/') path->count--;
}

const char *tidy_path(Arena *arena, const char *path) {
    Text tidy = {.arena = arena};
    path = add_root(&tidy, path);
    size_t fixed = tidy.count; // what `..` cannot take back: the root, or other `..`

    while (*path) {
        const char *name = path;
        size_t size = strcspn(name, path_separators());
        bool is_folder = name[size] != '\0';
        path += size + strspn(name + size, path_separators());

        bool is_parent = is_folder && size == 2 && !strncmp(name, "..", 2);
        if (is_folder && size == 1 && *name == '.') continue;
        if (is_parent && tidy.count > fixed) {
            drop_folder(&tidy, fixed);
            continue;
        }

        text_add_bytes(&tidy, name, size);
        if (is_folder) text_add_char(&tidy, '/');
        if (is_parent) fixed = tidy.count;
    }
    return text_string(&tidy);
}
