// Opens a workbook: finds its sheets and named ranges, and says what is wrong with a file that is none.
#include <stdlib.h>

#include "runtime/base/ascii.h"
#include "runtime/data/data_table.h"
#include "runtime/data/workbook_parts.h"
#include "runtime/platform/path.h"

enum { LISTED_SHEETS = 12 };

static const char ZIP_START[] = "PK\x03\x04";
static const char COMPOUND_FILE_START[] = "\xD0\xCF\x11\xE0";
static const char VDF_START[] = "\x7F\xF7\x17";
static const char OLD_FORMAT[] = "it is in Excel's old .xls format, or has a password";
static const char SAVE_AFRESH[] = "open it in a spreadsheet, and save it without a password as .xlsx or as CSV";
static const char SAVE_AS_XLSX[] = "open it in a spreadsheet, and save it as .xlsx or as CSV";

static bool ends_with(const char *text, const char *suffix) {
    return strlen(text) >= strlen(suffix) && ascii_strcasecmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

static bool is_vensim_dataset(const Source *source) {
    return text_starts_with(source->text, VDF_START) || path_has_extension(source->path, ".vdf .vdfx");
}

bool source_is_workbook(const Source *source) {
    return text_starts_with(source->text, ZIP_START) || text_starts_with(source->text, COMPOUND_FILE_START) ||
           path_has_extension(source->path, ".xlsx") || is_vensim_dataset(source);
}

void workbook_refuse(Workbook *workbook, const char *fault, const char *remedy) {
    if (workbook->fault) return;
    workbook->fault = fault;
    workbook->remedy = remedy;
}

void workbook_damaged(Workbook *workbook, const char *detail) {
    workbook_refuse(workbook, arena_printf(workbook->arena, "the workbook is damaged: %s", detail), SAVE_AS_XLSX);
}

// False after an error, which has one place however often it is met.
static bool is_sound(const Workbook *workbook) {
    if (!workbook->fault) return true;

    diag_error(workbook->diagnostics, workbook->opened_at, "cannot read %s: %s", workbook->source->path,
               workbook->fault)
        ->hint = workbook->remedy;
    return false;
}

static void **slot_of_name(Workbook *workbook, Map *map, const char *name) {
    const char *key = data_table_fold(workbook->arena, name, strlen(name));
    return map_slot(workbook->arena, map, key, strlen(key));
}

static void *find_name(const Workbook *workbook, const Map *map, const char *name) {
    const char *key = data_table_fold(workbook->arena, name, strlen(name));
    return map_get(map, key, strlen(key));
}

SheetEntry *workbook_add_sheet(Workbook *workbook, const char *name) {
    SheetEntry *entry = NEW(workbook->arena, SheetEntry);
    entry->sheet.name = arena_string(workbook->arena, name, strlen(name));

    VEC_PUSH(workbook->arena, &workbook->sheets, entry);
    *slot_of_name(workbook, &workbook->sheets_by_name, name) = entry;
    return entry;
}

void **workbook_add_range(Workbook *workbook, SheetEntry *scope, const char *name) {
    return slot_of_name(workbook, scope ? &scope->ranges : &workbook->ranges, name);
}

// Reads the workbook's main part, and the relationships that lead to it and from it.
typedef struct {
    Workbook *workbook;
    const char *folder; // of the part whose relationships are read, with its slash
    const char *main_part;
    Map worksheets; // from a relationship's id to its part
    void **range;   // where the formula of the open definedName goes
} BookReader;

static void start_relationship(void *context, const char *name, const char **attributes) {
    BookReader *reader = context;
    Workbook *workbook = reader->workbook;
    if (!part_is(name, "Relationship")) return;

    const char *target = part_attribute(attributes, "Target");
    char *part = arena_printf(workbook->arena, "%s%s", *target == '/' ? "" : reader->folder, target);
    const char *type = part_attribute(attributes, "Type");
    const char *id = part_attribute(attributes, "Id");

    if (ends_with(type, "/officeDocument")) reader->main_part = part;
    if (ends_with(type, "/worksheet")) *map_slot(workbook->arena, &reader->worksheets, id, strlen(id)) = part;

    // Some writers name these though they have none. A cell that needs a string is refused all the same.
    if (!archive_has(workbook, part)) return;
    if (ends_with(type, "/sharedStrings")) workbook->strings_part = part;
    if (ends_with(type, "/styles")) workbook->styles_part = part;
}

// Those of the whole archive are those of the part "".
static void read_relationships(BookReader *reader, const char *part) {
    Arena *arena = reader->workbook->arena;
    const char *slash = strrchr(part, '/');
    const char *name = slash ? slash + 1 : part;
    reader->folder = arena_string(arena, part, (size_t)(name - part));

    const char *list = arena_printf(arena, "%s_rels/%s.rels", reader->folder, name);
    archive_visit(reader->workbook, list, (PartVisitor){.start = start_relationship, .context = reader});
}

static bool is_true(const char *attribute) {
    return part_is(attribute, "1") || part_is(attribute, "true");
}

// A sheet that is a chart has no part here, and so no cells.
static void add_sheet(BookReader *reader, const char **attributes) {
    SheetEntry *entry = workbook_add_sheet(reader->workbook, part_attribute(attributes, "name"));
    const char *id = part_attribute(attributes, "id");
    entry->part = map_get(&reader->worksheets, id, strlen(id));
    entry->hidden = ends_with(part_attribute(attributes, "state"), "hidden");
}

static void start_range(BookReader *reader, const char **attributes) {
    Workbook *workbook = reader->workbook;
    const char *scope = part_attribute(attributes, "localSheetId");
    size_t index = strtoul(scope, NULL, 10);
    if (*scope && index >= workbook->sheets.count) return;

    reader->range =
        workbook_add_range(workbook, *scope ? workbook->sheets.items[index] : NULL, part_attribute(attributes, "name"));
}

static void start_in_book(void *context, const char *name, const char **attributes) {
    BookReader *reader = context;
    Workbook *workbook = reader->workbook;

    if (part_is(name, "sheet")) add_sheet(reader, attributes);
    if (part_is(name, "definedName")) start_range(reader, attributes);
    if (part_is(name, "calcPr")) workbook->awaits_calculation = is_true(part_attribute(attributes, "fullCalcOnLoad"));

    // An extension has an element of the same name, which says nothing of dates.
    if (part_is(name, "workbookPr") && is_true(part_attribute(attributes, "date1904")))
        workbook->counts_from_1904 = true;
}

static void end_in_book(void *context, const char *name, const char *text) {
    (void)name;
    BookReader *reader = context;
    if (reader->range) *reader->range = arena_string(reader->workbook->arena, text, strlen(text));
    reader->range = NULL;
}

static void read_book(Workbook *workbook) {
    BookReader reader = {.workbook = workbook};
    archive_list(workbook);
    if (archive_has(workbook, "_rels/.rels")) read_relationships(&reader, "");

    const char *part = reader.main_part;
    if (part && ends_with(part, ".xml")) {
        read_relationships(&reader, part);
        archive_visit(workbook, part, (PartVisitor){start_in_book, end_in_book, &reader});
    }
    if (!workbook->sheets.count) workbook_refuse(workbook, "it is a zip archive, but no .xlsx workbook", SAVE_AS_XLSX);
}

Workbook *workbook_open(Arena *arena, Diagnostics *diagnostics, const Source *source, Span wanted_at) {
    Workbook *workbook = NEW(arena, Workbook);
    *workbook = (Workbook){.arena = arena, .diagnostics = diagnostics, .source = source, .opened_at = wanted_at};
    workbook->is_binary = text_starts_with(source->text, COMPOUND_FILE_START);

    if (text_starts_with(source->text, ZIP_START))
        read_book(workbook);
    else if (is_vensim_dataset(source))
        workbook_refuse(workbook, "it is in Vensim's own format",
                        "in Vensim, choose Model, Export Dataset, and write a .tab, .csv or .dat file");
    else if (!workbook->is_binary)
        workbook_refuse(workbook, "it is no workbook, whatever its name says",
                        "if it is text, give it the extension .csv");
    else if (!binary_workbook_read(workbook))
        workbook_refuse(workbook, OLD_FORMAT, SAVE_AFRESH);
    return workbook;
}

static const char *list_sheets(const Workbook *workbook) {
    Text list = {.arena = workbook->arena};
    text_add(&list, "its sheets are ");
    for (size_t i = 0; i < workbook->sheets.count && i < LISTED_SHEETS; i++)
        text_addf(&list, "%s`%s`", i ? ", " : "", workbook->sheets.items[i]->sheet.name);

    if (workbook->sheets.count > LISTED_SHEETS)
        text_addf(&list, " and %zu more", workbook->sheets.count - LISTED_SHEETS);
    return text_string(&list);
}

// Counts the filled sheets among the hidden ones or the others, up to 2, and gives the first.
static size_t count_filled(Workbook *workbook, bool hidden, const Sheet **first) {
    size_t count = 0;
    VEC_EACH (entry, &workbook->sheets) {
        if ((*entry)->hidden != hidden) continue;
        sheet_read(workbook, *entry);
        if (!(*entry)->sheet.cells.count) continue;

        if (count) return 2;
        *first = &(*entry)->sheet;
        count++;
    }
    return count;
}

// Hidden sheets, which add-ins leave behind, count only where the others are empty. NULL after an error.
static const Sheet *only_sheet(Workbook *workbook, Span wanted_at) {
    const Sheet *sheet = NULL;
    size_t count = count_filled(workbook, false, &sheet);
    if (!count) count = count_filled(workbook, true, &sheet);
    if (!is_sound(workbook)) return NULL;
    if (count == 1) return sheet;

    const char *path = workbook->source->path;
    if (!count) {
        diag_error(workbook->diagnostics, wanted_at, "every sheet of %s is empty", path);
        return NULL;
    }

    diag_error(workbook->diagnostics, wanted_at, "%s has several filled sheets; name one, %s", path,
               wanted_at.start ? "as in SHEET \"name\"" : "as in FILE.xlsx#name")
        ->hint = list_sheets(workbook);
    return NULL;
}

const Sheet *workbook_sheet(Workbook *workbook, const char *name, Span wanted_at) {
    if (!is_sound(workbook)) return NULL;
    if (!name) return only_sheet(workbook, wanted_at);

    SheetEntry *entry = find_name(workbook, &workbook->sheets_by_name, name);
    if (!entry) {
        diag_error(workbook->diagnostics, wanted_at, "%s has no sheet `%s`", workbook->source->path, name)->hint =
            list_sheets(workbook);
        return NULL;
    }

    sheet_read(workbook, entry);
    return is_sound(workbook) ? &entry->sheet : NULL;
}

static const char *range_formula(const Workbook *workbook, const Sheet *scope, const char *name) {
    const char *own = scope ? find_name(workbook, &((const SheetEntry *)scope)->ranges, name) : NULL;
    return own ? own : find_name(workbook, &workbook->ranges, name);
}

bool workbook_has_range(const Workbook *workbook, const Sheet *scope, const char *name) {
    return range_formula(workbook, scope, name) != NULL;
}

// The sheet in `Data!A1` or `'Bob''s data'!A1`, whose `!` is at `end`; NULL where the workbook has no such sheet.
static SheetEntry *sheet_of_formula(const Workbook *workbook, const char *at, const char *end) {
    bool quoted = *at == '\'' && end - at >= 2;
    if (quoted) {
        at++;
        end--;
    }

    Text name = {.arena = workbook->arena};
    for (; at < end; at++) {
        text_add_char(&name, *at);
        if (quoted && *at == '\'') at++;
    }
    return find_name(workbook, &workbook->sheets_by_name, text_string(&name));
}

// Reads `B2`, `B2:D9`, or whole columns or rows as in `B:D` and `2:9`.
static bool read_corners(const char *text, SheetRange *range) {
    CellAddress first;
    text = cell_address_read(text, &first);
    CellAddress last = first;
    if (*text == ':') text = cell_address_read(text + 1, &last);
    if (*text || (!first.row && !first.column)) return false;

    range->top = first.row ? first.row - 1 : 0;
    range->left = first.column ? first.column - 1 : 0;
    range->bottom = (last.row ? last.row : MAX_SHEET_ROWS) - 1;
    range->right = (last.column ? last.column : MAX_SHEET_COLUMNS) - 1;
    return range->top <= range->bottom && range->left <= range->right;
}

bool workbook_range(Workbook *workbook, const Sheet *scope, const char *name, Span wanted_at, SheetRange *range) {
    const char *formula = range_formula(workbook, scope, name);
    assert(formula);

    const char *bang = strrchr(formula, '!');
    SheetEntry *entry = bang ? sheet_of_formula(workbook, formula, bang) : NULL;
    if (!entry || !read_corners(bang + 1, range)) {
        diag_error(workbook->diagnostics, wanted_at,
                   "in %s, the name `%s` stands for %s, which is no block of its cells", workbook->source->path, name,
                   formula);
        return false;
    }

    sheet_read(workbook, entry);
    range->sheet = &entry->sheet;
    return is_sound(workbook);
}

bool workbook_table(Workbook *workbook, const char *name, Span wanted_at, SheetRange *range) {
    if (workbook->is_binary) {
        diag_error(workbook->diagnostics, wanted_at, "cannot read %s: %s", workbook->source->path, OLD_FORMAT)->hint =
            SAVE_AFRESH;
        return false;
    }

    bool is_sheet = !name || find_name(workbook, &workbook->sheets_by_name, name);
    if (!is_sheet && workbook_has_range(workbook, NULL, name))
        return workbook_range(workbook, NULL, name, wanted_at, range);

    const Sheet *sheet = workbook_sheet(workbook, name, wanted_at);
    if (!sheet) return false;

    *range = (SheetRange){.sheet = sheet, .bottom = sheet->rows, .right = sheet->columns ? sheet->columns - 1 : 0};
    return true;
}
