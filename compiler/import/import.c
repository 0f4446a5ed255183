// Chooses an importer for a file, and keeps what one import counts: its errors and its size.
#include <math.h>
#include <string.h>

#include "compiler/import/translate.h"
#include "runtime/platform/path.h"

ImportFunction *import_for(const char *path) {
    if (path_has_extension(path, VENSIM_EXTENSIONS)) return import_vensim;
    if (path_has_extension(path, XMILE_EXTENSIONS)) return import_xmile;
    if (path_has_extension(path, INSIGHT_MAKER_EXTENSIONS " .json")) return import_insight;
    return NULL;
}

static void register_functions(Importer *importer, const ForeignFunction *list) {
    for (const ForeignFunction *function = list; function->name; function++) {
        const Name *key = name_of(importer->names, function->name)->key;
        *map_slot_at(importer->arena, &importer->functions, key) = (void *)function;
    }
}

Importer *importer_new(Workspace *workspace, const Source *source, const Dialect *dialect) {
    Importer *importer = NEW(&workspace->arena, Importer);
    *importer = (Importer){.workspace = workspace,
                           .names = &workspace->names,
                           .diagnostics = &workspace->diagnostics,
                           .dialect = dialect,
                           .source = source,
                           .arena = &workspace->arena,
                           .errors_before = workspace->diagnostics.errors};

    for (const ForeignFunction *const *list = dialect->functions; *list; list++) register_functions(importer, *list);
    return importer;
}

bool importer_failed(const Importer *importer) {
    return importer->diagnostics->errors > importer->errors_before;
}

bool importer_spend(Importer *importer, Span span, double terms) {
    // It has been reported already.
    if (importer->copied_terms > MAX_COPIED_TERMS) return false;

    importer->copied_terms += (size_t)fmin(terms, MAX_COPIED_TERMS + 1);
    if (importer->copied_terms <= MAX_COPIED_TERMS) return true;

    diag_error(importer->diagnostics, span, "translating the model takes more than %d copies of its terms",
               MAX_COPIED_TERMS);
    return false;
}

Diagnostic *foreign_refuse(Importer *importer, const Name *variable, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *reason = arena_vprintf(importer->arena, format, arguments);
    va_end(arguments);

    return diag_error(importer->diagnostics, span, "in '%s': %s", variable->text, reason);
}
