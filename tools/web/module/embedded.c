// The entry points by which a worker hands over files, and the workspace that reads those.
#include "tools/web/module/embedded.h"

#include <errno.h>
#include <stdlib.h>

#include "runtime/base/number.h"
#include "tools/web/module/browser.h"

static const OomHandler ON_OUT_OF_MEMORY = {browser_exhausted, NULL};
static Arena lasting = {.on_out_of_memory = &ON_OUT_OF_MEMORY};
static EmbeddedFiles files;
static unsigned revision;

// Room for words, which the call that is given them owns.
EXPORTED(allocate) char *module_allocate(size_t size) {
    char *words = malloc(size);
    if (!words) browser_exhausted(NULL);
    return words;
}

// The words are a file's name and its text.
EXPORTED(addFile) void module_add_file(const char *words, size_t size) {
    const char *text = word_after(words);
    const char *last_nul = words + size - 1;
    VEC_PUSH(&lasting, &files, (EmbeddedFile){.name = words, .text = text, .size = (size_t)(last_nul - text)});
}

// Makes way for another model's files. What is kept of the last one is not used again, since its key has changed.
EXPORTED(removeFiles) void module_remove_files(void) {
    VEC_EACH (file, &files) free((char *)file->name);
    files.count = 0;
    revision++;
}

double word_take_number(const char **word) {
    size_t size = strcspn(*word, " ");
    double number;
    number_parse(*word, size, &number);

    *word += size;
    if (**word == ' ') ++*word;
    return number;
}

const char *read_embedded(void *context, Arena *arena, const char *path, size_t *size) {
    (void)context;
    (void)arena;
    VEC_EACH (file, &files) {
        if (strcmp(file->name, path) != 0) continue;
        *size = file->size;
        return file->text;
    }

    errno = ENOENT;
    return NULL;
}

const EmbeddedFiles *embedded_files(void) {
    return &files;
}

unsigned embedded_revision(void) {
    return revision;
}

Arena embedded_scratch(void) {
    return arena_scratch(&lasting);
}

void embedded_open(Workspace *workspace) {
    workspace_open(workspace, ON_OUT_OF_MEMORY);
    workspace->reader = (Reader){read_embedded, NULL};
}

const Package *embedded_package(Workspace *workspace) {
    assert(files.count > 0);
    return package_load(workspace, workspace_read(workspace, files.items[0].name, (Span){0}));
}
