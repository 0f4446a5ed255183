// An input is a workbook's file, or else an empty line and the parts of one, each after a line `@name`. Those are put
// in an archive here, since hardly any mutation of a zip file gets past its checksums.
#include <minizip/zip.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/data/data_table.h"
#include "runtime/data/workbook.h"
#include "tests/fuzz/support/pipeline.h"

static const char vensim_model[] = "r: GET XLS SUBSCRIPT('b.xlsx', 'a', 'A2', 'A', '') ~~|"
                                   "c[r] = GET XLS CONSTANTS('b.xlsx', 'a', 'B2*') ~~|"
                                   "d := GET XLS DATA('b.xlsx', 'a', '1', 'B2') ~~|"
                                   "t = GET DIRECT LOOKUPS('b.xlsx', 'a', 'times', 'block') ~~|"
                                   "INITIAL TIME = 0 ~~| FINAL TIME = 2 ~~| TIME STEP = 1 ~~| SAVEPER = 1 ~~|";

static void read_tables(Workspace *workspace) {
    static const char *const names[] = {NULL, "a", "b", "block"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Source *sheet = workspace_read_table(workspace, (TableFile){"b.xlsx", names[i]}, (Span){0});
        if (sheet) data_table_read(&workspace->arena, &workspace->diagnostics, sheet);
    }
}

static void try_file(const void *bytes, size_t size) {
    FuzzFile book = {"b.xlsx", bytes, size};
    fuzz_workspace(&book, 1, read_tables);
    fuzz_pipeline((FuzzFile[]){{"model.mdl", vensim_model, strlen(vensim_model)}, book}, 2);
}

static void add_parts(zipFile zip, const FuzzParts *parts) {
    for (const FuzzFile *part = parts->files + 1; part < parts->files + parts->count; part++) {
        zipOpenNewFileInZip(zip, part->path, NULL, NULL, 0, NULL, 0, NULL, 0, 0);
        zipWriteInFileInZip(zip, part->bytes, (unsigned)part->size);
    }
}

static void try_parts(const FuzzParts *parts) {
    int file = memfd_create("workbook", 0);
    char path[FUZZ_LONGEST_PATH];
    snprintf(path, sizeof path, "/dev/fd/%d", file);

    zipFile zip = zipOpen(path, APPEND_STATUS_CREATE);
    if (!zip) abort();
    add_parts(zip, parts);
    zipClose(zip, NULL);

    size_t packed = (size_t)lseek(file, 0, SEEK_END);
    void *archive = mmap(NULL, packed, PROT_READ, MAP_PRIVATE, file, 0);
    if (archive == MAP_FAILED) abort();
    try_file(archive, packed);
    munmap(archive, packed);
    close(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    FuzzParts parts;
    fuzz_split("", bytes, size, &parts);
    if (!parts.files[0].size)
        try_parts(&parts);
    else
        try_file(bytes, size);
    return 0;
}
