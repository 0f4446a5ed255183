// The files that the worker has handed to a module, and the words that it hands over.
#ifndef HECTOR_WEB_EMBEDDED_H
#define HECTOR_WEB_EMBEDDED_H

#include "compiler/model/package.h"

typedef struct {
    const char *name;
    const char *text;
    size_t size;
} EmbeddedFile;

typedef VEC(EmbeddedFile) EmbeddedFiles;

// The model's own is the first.
const EmbeddedFiles *embedded_files(void);
// Counts the times that they have been replaced.
unsigned embedded_revision(void);
// An empty arena, for which a lack of memory ends the worker.
Arena embedded_scratch(void);

// A Reader of those files.
const char *read_embedded(void *context, Arena *arena, const char *path, size_t *size);
// Opens a workspace on them.
void embedded_open(Workspace *workspace);
// Loads the model's own.
const Package *embedded_package(Workspace *workspace);

// Each word ends in a NUL.
static inline const char *word_after(const char *word) {
    return word + strlen(word) + 1;
}

// Reads the number that a word starts with, and moves past it and the space after it, if there is one.
double word_take_number(const char **word);

#endif
