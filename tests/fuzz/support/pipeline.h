// What the fuzz targets share: a model is taken from text to a short run, and checked against itself on the way.
#ifndef HECTOR_FUZZ_PIPELINE_H
#define HECTOR_FUZZ_PIPELINE_H

#include "compiler/define/build.h"

// The first is the model. Besides these there are only the tables of the project's tests, by their last names.
typedef struct {
    const char *path;
    const void *bytes;
    size_t size;
} FuzzFile;

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

// pipeline.c
int fuzz_pipeline(const FuzzFile *files, size_t count);
// Calls `use` with a workspace that is freed afterwards, also if memory runs out.
void fuzz_workspace(const FuzzFile *files, size_t count, void (*use)(Workspace *workspace));
// Stops the fuzzer unless it holds. `text` is shown, and may be NULL.
void fuzz_require(Workspace *workspace, bool holds, const char *what, Text *text);
const Source *fuzz_add_source(Workspace *workspace, const char *path, Text *text);

// parts.c
enum { FUZZ_MAX_PARTS = 12, FUZZ_LONGEST_PATH = 100 };

typedef struct {
    FuzzFile files[FUZZ_MAX_PARTS];
    char paths[FUZZ_MAX_PARTS][FUZZ_LONGEST_PATH];
    size_t count;
} FuzzParts;

// A line `@path` starts another file. What stands before any such line is the first.
void fuzz_split(const char *first_path, const void *bytes, size_t size, FuzzParts *parts);
// Splits the input, and takes its first file through the pipeline.
int fuzz_model(const char *path, const void *bytes, size_t size);

// uses.c
// Writes, draws, explains and runs a small model that has no errors.
void fuzz_use_model(void *context, const Model *model);

// budget.c
// Lets the arenas have some megabytes more. After those memory runs out, which the library must survive.
void fuzz_renew_budget(void);

#endif
