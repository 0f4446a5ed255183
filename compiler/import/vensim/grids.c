// The files that a Vensim model names, as grids of cells: a sheet of a workbook, or a whole file of text.
#include <math.h>
#include <string.h>

#include "compiler/import/vensim/grid.h"
#include "runtime/base/ascii.h"
#include "runtime/base/number.h"
#include "runtime/data/cells.h"
#include "runtime/platform/path.h"

// The file that the settings give for `?tag`, or NULL.
static const char *tagged_file(Importer *importer, const char *tag) {
    static const char NAMES_FILE[] = "30";
    const VensimReader *vensim = vensim_reader(importer);
    size_t size = strlen(tag);

    for (const char *at = vensim_setting(vensim, NAMES_FILE, NULL); at; at = vensim_setting(vensim, NAMES_FILE, at)) {
        if (ascii_strncasecmp(at, tag, size) != 0 || at[size] != '=') continue;

        const char *file = at + size + 1;
        return arena_string(importer->arena, file, strcspn(file, "\r\n"));
    }
    return NULL;
}

Strings vensim_setting_files(Importer *importer, const char *number) {
    const VensimReader *vensim = vensim_reader(importer);
    Strings files = {0};

    for (const char *line = vensim_setting(vensim, number, NULL); line; line = vensim_setting(vensim, number, line)) {
        for (const char *at = line; !cells_ends_line(*at); at += *at == ',') {
            const char *end = at + strcspn(at, ",\r\n");
            const char *name = arena_trimmed(importer->arena, at, end);
            if (*name) VEC_PUSH(importer->arena, &files, name);
            at = end;
        }
    }
    return files;
}

Strings vensim_file_places(Importer *importer, const char *name) {
    Strings places = {0};
    const char *given = *name == '?' ? tagged_file(importer, name) : NULL;
    const char *path = with_forward_slashes(importer->arena, given ? given : name + (*name == '?'));
    VEC_PUSH(importer->arena, &places, path);

    // A path from a drive or a server is one of the author's own machine.
    bool is_absolute = *path == '/' || (ascii_is_alpha(path[0]) && path[1] == ':');
    if (!is_absolute) return places;

    if (given) VEC_PUSH(importer->arena, &places, with_forward_slashes(importer->arena, name + 1));
    const char *slash = strrchr(path, '/');
    if (slash) VEC_PUSH(importer->arena, &places, slash + 1);
    return places;
}

// The one workbook of the tag's name that other equations read, or else one of that name beside the model.
static const char *namesake_of_tag(Importer *importer, const char *tag) {
    const char *wanted = arena_printf(importer->arena, "%s.xlsx", tag + 1);
    const char *found = NULL;

    VEC_EACH (definition, &vensim_reader(importer)->definitions) {
        const Node *values = definition->statement.value;
        const char *name = values && values->count == 1 ? vensim_file_read_by(importer, values->kids[0]) : NULL;
        if (!name) continue;

        const char *path = with_forward_slashes(importer->arena, name);
        if (ascii_strcasecmp(path_base_name(path), wanted) != 0) continue;
        if (found && ascii_strcasecmp(found, path) != 0) return NULL;
        found = path;
    }
    return found ? found : wanted;
}

// Vensim asks its user for the file of a tag that the settings lack. NULL after an error.
static const Source *find_untagged(Importer *importer, const char *tag, Span span) {
    const char *path = namesake_of_tag(importer, tag);
    const Source *source = path ? workspace_try_read_any_case(importer->workspace, path, span) : NULL;
    if (source) {
        diag_warning(importer->diagnostics, span, "the model's settings give no file for '%s', so %s is read", tag,
                     path);
        return source;
    }

    diag_error(importer->diagnostics, span, "the model's settings give no file for '%s'", tag)->hint =
        "write the file's name in its place, or choose it in Vensim under Model, Settings, XLS Files";
    return NULL;
}

// The file, or else the .xlsx that an .xls has been saved as. NULL after an error.
static const Source *find_file(Importer *importer, const char *name, Span span) {
    Strings places = vensim_file_places(importer, name);
    VEC_EACH (path, &places) {
        const Source *source = workspace_try_read_any_case(importer->workspace, *path, span);
        if (!source && path_has_extension(*path, ".xls"))
            source =
                workspace_try_read_any_case(importer->workspace, arena_printf(importer->arena, "%sx", *path), span);
        if (source) return source;
    }

    if (*name == '?' && !tagged_file(importer, name)) return find_untagged(importer, name, span);
    return workspace_read(importer->workspace, places.items[0], span);
}

// A file that thousands of equations read is looked for once, and reported once. NULL after an error.
static const Source *open_file(Importer *importer, const char *name, Span span) {
    static const char missing = 0;
    void **known = map_slot(importer->arena, &vensim_reader(importer)->files, name, strlen(name));
    if (!*known) *known = (void *)find_file(importer, name, span);
    if (!*known) *known = (void *)&missing;
    return *known == &missing ? NULL : *known;
}

static void add_cell(Importer *importer, CellGrid *grid, Sheet *sheet, SheetCell cell, ByteRange bytes) {
    size_t size = (size_t)(bytes.end - bytes.start);
    if (!size) return;

    if (!number_parse(bytes.start, size, &cell.number)) {
        cell.kind = SHEET_TEXT;
        cell.text = arena_string(importer->arena, bytes.start, size);
    }
    sheet_add(importer->arena, sheet, cell);

    uint32_t start = grid->source->base + (uint32_t)(bytes.start - grid->source->text);
    VEC_PUSH(importer->arena, &grid->spans, (Span){start, start + (uint32_t)size});
}

// Every row and column counts here, empty or not, as in a spreadsheet.
static CellGrid *split(Importer *importer, const Source *source, char separator) {
    Sheet *sheet = NEW(importer->arena, Sheet);
    CellGrid *grid = NEW(importer->arena, CellGrid);
    *grid = (CellGrid){.source = source, .sheet = sheet};

    CellSplitter splitter = {source->text + source->size, separator};
    uint32_t row = 0;
    uint32_t column = 0;
    for (const char *at = source_start(source); *at;) {
        // A cell with faulty quotes is taken as it stands.
        const char *end = cells_skip(splitter, at);
        if (!end) end = at + strcspn(at, (char[]){separator, '\r', '\n', 0});

        bool quoted;
        ByteRange bytes = cells_trim((ByteRange){at, end}, &quoted);
        if (column < 1u << COLUMN_BITS)
            add_cell(importer, grid, sheet, (SheetCell){.row = row, .column = column}, bytes);

        if (cells_ends_line(*end)) {
            at = cells_next_line(end);
            row++;
            column = 0;
        } else {
            at = end + 1;
            column++;
        }
    }
    return grid;
}

// The call's second argument is the separator, unless it names a sheet.
static char separator_of(const char *tab, const char *path) {
    if (strlen(tab) == 1 && !ascii_is_alnum(*tab)) return *tab;
    return path_has_extension(path, ".csv") ? ',' : '\t';
}

bool vensim_is_text(Importer *importer, const Source *source, Span span) {
    if (strlen(source->text) == source->size) return true;

    diag_error(importer->diagnostics, span, "%s is not UTF-8 text", source->path)->hint = "save it as text in UTF-8";
    return false;
}

// NULL after an error.
static const CellGrid *text_grid(Importer *importer, const Source *source, const char *tab, Span span) {
    char separator = separator_of(tab, source->path);
    const uintptr_t key[] = {(uintptr_t)source, (uintptr_t)separator};
    void **known = map_slot(importer->arena, &vensim_reader(importer)->grids, key, sizeof key);
    if (*known) return *known;

    if (vensim_is_text(importer, source, span)) *known = split(importer, source, separator);
    return *known;
}

static const CellGrid *grid_of_source(Importer *importer, const Source *source, const char *tab, Span span) {
    if (!source_is_workbook(source)) return text_grid(importer, source, tab, span);

    Workbook *workbook = workspace_workbook(importer->workspace, source, span);
    const Sheet *sheet = workbook_sheet(workbook, *tab ? tab : NULL, span);
    if (!sheet) return NULL;

    CellGrid *grid = NEW(importer->arena, CellGrid);
    *grid = (CellGrid){.source = source, .workbook = workbook, .sheet = sheet};
    return grid;
}

const CellGrid *grid_open(Importer *importer, const char *file, const char *tab, Span span) {
    const Source *source = open_file(importer, file, span);
    return source ? grid_of_source(importer, source, tab, span) : NULL;
}

Span grid_span(const CellGrid *grid, const SheetCell *cell, Span otherwise) {
    return grid->workbook ? otherwise : grid->spans.items[cell - grid->sheet->cells.items];
}

const char *grid_text(Importer *importer, const CellGrid *grid, const SheetCell *cell) {
    if (cell->kind == SHEET_UNCALCULATED) return "";
    if (!sheet_cell_has_number(cell)) return arena_trimmed(importer->arena, cell->text, strchr(cell->text, '\0'));
    if (grid->workbook) return arena_printf(importer->arena, "%s", NUMBER_TEXT(cell->number));

    Span span = grid_span(grid, cell, (Span){0});
    return arena_string(importer->arena, grid->source->text + (span.start - grid->source->base), span.end - span.start);
}

double grid_number(const SheetCell *cell) {
    if (!cell) return NAN;
    if (sheet_cell_has_number(cell)) return cell->number;

    // Numbers are often pasted into a sheet as text.
    double number;
    return cell->kind == SHEET_TEXT && number_parse(cell->text, strlen(cell->text), &number) ? number : NAN;
}

const char *grid_place(Importer *importer, const CellGrid *grid, const Sheet *sheet, size_t row, size_t column) {
    const char *address = cell_address_text(importer->arena, row, column);
    if (!grid->workbook) return arena_printf(importer->arena, "%s of %s", address, grid->source->path);
    return arena_printf(importer->arena, "%s of %s#%s", address, grid->source->path, sheet->name);
}

// Whether a text is a number in another spelling, as `1,5` and `25%` are.
static bool is_misspelt_number(const char *text) {
    return strpbrk(text, "0123456789") && !text[strspn(text, "0123456789.,;+-eE%$ \t")];
}

bool grid_is_gap(Importer *importer, const CellGrid *grid, const Sheet *sheet, const SheetCell *cell, Span span) {
    if (cell->kind == SHEET_UNCALCULATED) {
        diag_error(importer->diagnostics, span, "%s has a formula whose value was never saved",
                   grid_place(importer, grid, sheet, cell->row, cell->column))
            ->hint = "open the workbook in a spreadsheet, and save it";
        return false;
    }

    if (grid->workbook || !is_misspelt_number(cell->text)) return true;
    diag_error(importer->diagnostics, grid_span(grid, cell, span), "this cell is not a number")->hint =
        "numbers need a decimal point, and a call's second argument must be the file's separator";
    return false;
}
