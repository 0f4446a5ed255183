// Lets one input be several files, such as a model with its imports and its data.
#include <stdio.h>
#include <string.h>

#include "tests/fuzz/support/pipeline.h"

void fuzz_split(const char *first_path, const void *bytes, size_t size, FuzzParts *parts) {
    const char *at = bytes;
    const char *end = at + size;
    snprintf(parts->paths[0], FUZZ_LONGEST_PATH, "%s", first_path);

    for (parts->count = 0;;) {
        const char *mark = memmem(at, (size_t)(end - at), "\n@", 2);
        parts->files[parts->count] = (FuzzFile){parts->paths[parts->count], at, (size_t)((mark ? mark : end) - at)};
        if (++parts->count == FUZZ_MAX_PARTS || !mark) return;

        const char *path = mark + 2;
        const char *path_end = memchr(path, '\n', (size_t)(end - path));
        if (!path_end) return;

        size_t length = (size_t)(path_end - path);
        if (length >= FUZZ_LONGEST_PATH) return;
        memcpy(parts->paths[parts->count], path, length);
        parts->paths[parts->count][length] = 0;
        at = path_end + 1;
    }
}

int fuzz_model(const char *path, const void *bytes, size_t size) {
    FuzzParts parts;
    fuzz_split(path, bytes, size, &parts);
    return fuzz_pipeline(parts.files, parts.count);
}
