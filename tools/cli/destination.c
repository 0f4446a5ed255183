#include "tools/cli/destination.h"

#include <string.h>

#include "compiler/write/write.h"
#include "runtime/platform/files.h"

// A larger file is not parsed to see whether it is a model.
enum { MAX_SNIFFED_BYTES = 16 << 20 };

// What Hector reads or writes, and what else lies beside models. Other extensions, such as .out, say nothing.
static const char KNOWN_EXTENSIONS[] =
    MODEL_EXTENSIONS " " LAYOUT_EXTENSION " .txt .csv .tsv .json .svg .html .htm .dot .gv .png .pdf"
                     " .vmf .vmfx .vpm .vpmx .vdf .vdfx .cin .voc .vpd .vsc .stm .itm .isdb .sip .alp .nlogo .mo .fmu"
                     " .xls .xlsx .xlsm .ods .parquet .feather .h5 .nc .mat .rds .rdata .sqlite .db .yaml .yml .toml"
                     " .doc .docx .odt .ppt .pptx .md .tex .jpg .jpeg .gif .bmp .webp .tif .tiff .eps .ps"
                     " .zip .gz .tar .py .ipynb .r .jl .m .c .h .cpp .js .sh";

// The options whose values are files to read. Of some, only the last value is read.
static const char *const INPUT_OPTIONS[] = {"values", "dataset", "data", "from"};

const Option force_options[] = {
    {"force", 0, NULL, "replace an existing model, unless this command reads it"},
    {0},
};

const Option output_options[] = {
    {"output", 'o', "FILE", "write to a .csv, .tsv, .xlsx, .json, .svg or .html file; - is CSV, even on a terminal"},
    {"format", 0, "FORMAT", "csv, tsv, xlsx, json, svg or html, in place of what the extension says"},
    {0},
};

bool path_is_file(const char *path) {
    return path && strcmp(path, "-") != 0;
}

const char *path_extension(const char *path) {
    return path ? path_extension_start(path) : "";
}

bool path_names_other_format(const char *path, const char *own) {
    return path_has_extension(path, KNOWN_EXTENSIONS) && !path_has_extension(path, own);
}

// The path without links, as far as the file or else its folder exists.
static const char *resolved(Arena *arena, const char *path) {
    const char *target = path_without_links(arena, path);
    if (target) return target;

    const char *folder = path_without_links(arena, arena_printf(arena, "%.*s.", path_folder_length(path), path));
    return folder ? arena_printf(arena, "%s/%s", folder, path_base_name(path)) : path;
}

bool paths_are_one_file(Arena *arena, const char *a, const char *b) {
    return strcmp(resolved(arena, a), resolved(arena, b)) == 0;
}

void invocation_require_extension(const Invocation *invocation, const char *path, const char *written) {
    if (!path_names_other_format(path, written)) return;
    invocation_refuse(invocation, "the extension of '%s' names a format that %s does not write here; use one of: %s",
                      path, invocation->command->name, written);
}

WriterFormat invocation_format(const Invocation *invocation, const char *path) {
    WriterFormat format = WRITER_CSV;
    const char *name = invocation_value(invocation, "format");
    if (name && !writer_format_of(arena_printf(invocation->arena, "results.%s", name), &format))
        invocation_refuse(invocation, "--format is csv, tsv, xlsx, json, svg or html, not '%s'", name);

    invocation_require_extension(invocation, path, ".csv .tsv .xlsx .json .svg .html .htm .txt");
    if (name || !*path_extension(path)) return format;

    if (!writer_format_of(path, &format))
        invocation_refuse(
            invocation,
            "the extension of '%s' is none of .csv, .tsv, .xlsx, .json, .svg and .html; --format chooses one", path);
    return format;
}

bool format_is_drawn(WriterFormat format) {
    return format == WRITER_SVG || format == WRITER_HTML;
}

void list_named_files(Workspace *workspace, const Node *node, Strings *paths) {
    if (node->kind == N_FILE) {
        const char *path = table_file_of(&workspace->arena, node).path;
        VEC_PUSH(&workspace->arena, paths, workspace_resolve_path(workspace, path, node->span));
    }
    NODE_EACH (kid, node)
        if (*kid) list_named_files(workspace, *kid, paths);
}

// The paths of all that the command has read, or that its options or its model name as inputs.
static Strings inputs_of(Invocation *invocation) {
    Workspace *workspace = &invocation->workspace;
    Strings paths = {0};
    VEC_EACH (source, &workspace->sources.files) {
        if ((*source)->library) continue;
        VEC_PUSH(invocation->arena, &paths, (*source)->path);
        const Syntax *syntax = map_get_at(&workspace->trees, *source);
        if (syntax) list_named_files(workspace, syntax->items, &paths);
    }

    for (size_t i = 0; i < COUNT_OF(INPUT_OPTIONS); i++) {
        Strings values = invocation_values(invocation, INPUT_OPTIONS[i]);
        VEC_EACH (value, &values) VEC_PUSH(invocation->arena, &paths, table_file_named(invocation->arena, *value).path);
    }
    return paths;
}

// By its identity, so that no other spelling of its path and no link gets past.
static bool is_input(Invocation *invocation, const FileStatus *file) {
    Strings inputs = inputs_of(invocation);
    VEC_EACH (path, &inputs) {
        FileStatus input;
        if (file_status(*path, &input) && is_same_file(&input, file)) return true;
    }
    return false;
}

// Whether the file is ModelJSON, or parses as Hector's source and is not the flat equations of an earlier `compile`.
static bool holds_source(Invocation *invocation, const char *path) {
    Workspace trial;
    workspace_open(&trial, invocation->workspace.escape);
    const Source *source = workspace_try_read(&trial, path, (Span){0});

    bool parses = false;
    if (source && import_for(path)) {
        parses = import_is_model_json(source);
    } else if (source && !text_starts_with(source->text, FLAT_OPENING)) {
        const Syntax *syntax = parse_file(&trial.names, &trial.diagnostics, source);
        parses = !syntax->damaged && syntax->items->count;
    }
    workspace_close(&trial);
    return parses;
}

// Whether the path has one of the extensions, or is a link to a file that has.
static bool leads_to_extension(Arena *arena, const char *path, const char *extensions) {
    return path_has_extension(path, extensions) || path_has_extension(path_without_links(arena, path), extensions);
}

// A model is known by its extension; under a name that says nothing, by its text.
static bool is_model(Invocation *invocation, const char *path, const FileStatus *file) {
    if (leads_to_extension(invocation->arena, path, MODEL_EXTENSIONS)) return true;

    const char *target = path_without_links(invocation->arena, path);
    if (target) path = target;

    bool may_be_source = !path_names_other_format(path, ".txt .json");
    return may_be_source && file->size <= MAX_SNIFFED_BYTES && holds_source(invocation, path);
}

static bool takes_force(const Invocation *invocation) {
    for (size_t group = 0; group < MAX_OPTION_GROUPS; group++)
        if (invocation->command->options[group] == force_options) return true;
    return false;
}

bool invocation_may_write(Invocation *invocation, const char *path) {
    FileStatus file;
    bool replaces_file = path_is_file(path) && file_status(path, &file) && file.kind == DISK_FILE;
    if (!replaces_file) return true;

    if (is_input(invocation, &file))
        return output_refuse(invocation->arena, path,
                             "it is an input of this command or its model; choose another name");
    if (invocation_has(invocation, "force")) return true;

    bool is_layout = leads_to_extension(invocation->arena, path, LAYOUT_EXTENSION);
    if (!is_layout && !is_model(invocation, path, &file)) return true;

    const char *what = is_layout ? "a model's diagram" : "a model";
    const char *remedy = takes_force(invocation) ? ", or replace it with --force" : "";
    return output_refuse(invocation->arena, path,
                         arena_printf(invocation->arena, "it is %s; choose another name%s", what, remedy));
}

Output *invocation_open_output(Invocation *invocation, const char *path) {
    return invocation_may_write(invocation, path) ? output_open(invocation->arena, path) : NULL;
}

bool invocation_close_output(Invocation *invocation, Output *output) {
    if (!invocation->workspace.diagnostics.errors) return output_commit(output);

    output_discard(output);
    return false;
}

bool invocation_save(Invocation *invocation, const char *path, Text *text) {
    return invocation_may_write(invocation, path) && output_save(path, text);
}

bool invocation_writes_for_terminal(const Invocation *invocation, const Output *output) {
    return output_terminal_width(output) && !invocation_has(invocation, "output") &&
           !invocation_has(invocation, "format");
}
