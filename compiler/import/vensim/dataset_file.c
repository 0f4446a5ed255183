#include "compiler/import/vensim/dataset_file.h"

#include <math.h>
#include <string.h>

#include "compiler/import/vensim/grid.h"
#include "runtime/base/ascii.h"
#include "runtime/base/find.h"
#include "runtime/base/number.h"
#include "runtime/data/cells.h"
#include "runtime/data/data_table.h"
#include "runtime/platform/path.h"

static const char BLANKS[] = " \t\r\n";

// A table's cells are read only for the series that are asked for, so the rest may hold anything.
struct DatasetFile {
    Map series;             // from the key of a name to its LookupCurve, for those that have been read
    const DataTable *table; // NULL where all have been
    bool runs_across;
    size_t times; // their row if so, or else their column
    Map rows;     // from the key of a name to its row, if so
    Map asked;    // or else the keys of the headers that have been looked for,
    Ids labels;   // and the columns that name elements, in a long table
};

typedef struct {
    size_t row, column;
} TablePlace;

// Blanks beside a subscript's brackets and commas do not count.
static const Name *series_key(Importer *importer, const char *text, size_t size) {
    Text name = {.arena = importer->arena};

    // A name neither starts nor ends with a blank, so a blank has both neighbours.
    for (const char *at = foreign_name(importer, text, size)->text; *at; at++) {
        bool is_padding = *at == ' ' && (strchr("[,]", at[1]) || strchr("[,", at[-1]));
        if (!is_padding) text_add_char(&name, *at);
    }
    return foreign_key(importer, name_of(importer->names, text_string(&name)));
}

// Whether a value is one of the words for none.
static bool marks_gap(const char *text, size_t size) {
    static const char *const own[] = {":NA:", "--"};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (size == strlen(own[i]) && ascii_strncasecmp(text, own[i], size) == 0) return true;
    return size && data_table_is_gap((DataCell){.text = text, .size = (uint32_t)size});
}

// The series of this name, which is made if it is new. A name that comes again adds to it.
static LookupCurve *series_named(Importer *importer, DatasetFile *file, const char *name, size_t size) {
    void **series = map_slot_at(importer->arena, &file->series, series_key(importer, name, size));
    if (!*series) *series = NEW(importer->arena, LookupCurve);
    return *series;
}

// Whether the line starts with a time and a value. The rest is a comment. The value of a gap is NaN.
static bool read_point(const char *line, LookupPoint *point) {
    size_t size = strcspn(line, BLANKS);
    if (!number_parse(line, size, &point->x)) return false;

    const char *second = line + size + strspn(line + size, " \t");
    size = strcspn(second, BLANKS);
    point->y = NAN;
    return marks_gap(second, size) || number_parse(second, size, &point->y);
}

// Another count of the time, such as `Year = TIME BASE(1990, 0.25)`.
typedef struct {
    double start, slope;
} TimeBase;

// False where the model has no such equation of two numbers.
static bool find_time_base(Importer *importer, const Name *name, TimeBase *base) {
    enum { START, SLOPE, ARGUMENTS };
    if (foreign_is(importer, name, "time")) return true;

    VEC_EACH (definition, &vensim_reader(importer)->definitions) {
        const ForeignStatement *statement = &definition->statement;
        if (statement->kind != STATEMENT_EQUATION || statement->value->count != 1) continue;
        if (foreign_key(importer, reference_name(statement->subject)) != foreign_key(importer, name)) continue;

        const Node *call = statement->value->kids[0];
        if (call->kind != N_CALL || call->count != ARGUMENTS || !foreign_is(importer, call->name, "time base")) break;
        return vensim_signed_number(call->kids[START], &base->start) &&
               vensim_signed_number(call->kids[SLOPE], &base->slope) && base->slope != 0;
    }
    return false;
}

// Reads `name[element] <time base> / comment`, of which only the name is needed. NULL where the time base is none.
static LookupCurve *read_heading(Importer *importer, DatasetFile *file, const char *line, TimeBase *base) {
    const char *end = line;
    for (bool quoted = false; !cells_ends_line(*end) && (quoted || !strchr("</", *end)); end++)
        if (*end == '"') quoted = !quoted;

    *base = (TimeBase){.slope = 1};
    if (*end == '<' && !find_time_base(importer, foreign_name(importer, end + 1, strcspn(end + 1, ">\r\n")), base))
        return NULL;
    return series_named(importer, file, line, (size_t)(end - line));
}

// A .dat has each name on a line, and then lines of a time and a value.
static void read_dat(Importer *importer, const Source *source, DatasetFile *file) {
    LookupCurve *series = NULL;
    TimeBase base;
    const char *text = source_start(source);

    for (const char *at = text + strspn(text, BLANKS); *at; at += strspn(at, BLANKS)) {
        size_t size = strcspn(at, "\r\n");
        const char *fault = NULL;
        LookupPoint point;

        if (!strchr("0123456789+-.", *at)) {
            series = read_heading(importer, file, at, &base);
            if (!series) fault = "the name in < > must be one that the model defines as TIME BASE of two numbers";
        } else if (series && read_point(at, &point)) {
            point.x = (point.x - base.start) / base.slope;
            if (!isnan(point.y) && isfinite(point.x)) VEC_PUSH(importer->arena, &series->points, point);
        } else {
            fault = "this is neither a name, nor a time and a value under one";
        }

        if (fault) {
            uint32_t start = source->base + (uint32_t)(at - source->text);
            diag_error(importer->diagnostics, (Span){start, start + (uint32_t)size}, "%s", fault);
            return;
        }
        at += size;
    }
}

// The row of times that starts with `Time`, as in Vensim's export with time running across; or SIZE_MAX.
static size_t row_of_times(const DataTable *cells) {
    for (size_t row = 0; row < data_table_rows(cells); row++) {
        // A column of units may come before the times.
        size_t numbers = 0;
        for (size_t column = 0; column < data_table_columns(cells); column++)
            numbers += data_table_is_number(data_table_cell(cells, row, column));

        if (numbers) return data_table_heads_time(data_table_cell(cells, row, 0)) ? row : SIZE_MAX;
    }
    return SIZE_MAX;
}

// Adds a point, unless either cell is a gap. False after an error.
static bool add_point(Importer *importer, const DataTable *table, TablePlace time, TablePlace value,
                      LookupCurve *series) {
    DataCell cell = data_table_cell(table, value.row, value.column);
    if (!cell.size || marks_gap(cell.text, cell.size)) return true;

    LookupPoint point;
    if (!data_table_number(table, time.row, time.column, &point.x)) return false;
    if (!data_table_number(table, value.row, value.column, &point.y)) return false;
    if (!isnan(point.x)) VEC_PUSH(importer->arena, &series->points, point);
    return true;
}

// Each row below the times is a name and its values.
static void index_rows(Importer *importer, const DataTable *cells, DatasetFile *file) {
    file->table = cells;
    for (size_t row = file->times + 1; row < data_table_rows(cells); row++) {
        DataCell name = data_table_cell(cells, row, 0);
        *map_slot_at(importer->arena, &file->rows, series_key(importer, name.text, name.size)) =
            arena_copy(importer->arena, &row, sizeof row);
    }
}

// Adds an element to `name` or to `name[a]`, unless the cell is empty.
static void add_subscript(Text *name, DataCell element) {
    if (!element.size) return;

    bool has_subscripts = name->count && name->items[name->count - 1] == ']';
    if (has_subscripts) name->count--;
    text_addf(name, "%c%.*s]", has_subscripts ? ',' : '[', (int)element.size, element.text);
}

// The column of a row's first number, or else the count of columns.
static size_t first_number(const DataTable *cells, size_t row) {
    size_t column = 0;
    while (column < data_table_columns(cells) && !data_table_is_number(data_table_cell(cells, row, column))) column++;
    return column;
}

// Whether the rows with numbers are those of Vensim's data list: a name, perhaps elements, a time and a value.
static bool is_data_list(const DataTable *cells) {
    bool has_points = false;

    for (size_t row = 0; row < data_table_rows(cells); row++) {
        size_t time = first_number(cells, row);
        if (time == data_table_columns(cells)) continue;
        if (time == 0 || !data_table_cell(cells, row, 0).size) return false;

        for (size_t column = time + 2; column < data_table_columns(cells); column++)
            if (data_table_cell(cells, row, column).size) return false;
        if (time + 1 < data_table_columns(cells) && data_table_is_number(data_table_cell(cells, row, time + 1)))
            has_points = true;
    }
    return has_points;
}

static void read_data_list(Importer *importer, const DataTable *cells, DatasetFile *file) {
    Text name = {.arena = importer->arena};

    for (size_t row = 0; row < data_table_rows(cells); row++) {
        size_t time = first_number(cells, row);
        if (time + 1 >= data_table_columns(cells)) continue;

        DataCell variable = data_table_cell(cells, row, 0);
        name.count = 0;
        text_add_bytes(&name, variable.text, variable.size);
        for (size_t column = 1; column < time; column++) add_subscript(&name, data_table_cell(cells, row, column));

        LookupCurve *series = series_named(importer, file, name.items, name.count);
        if (!add_point(importer, cells, (TablePlace){row, time}, (TablePlace){row, time + 1}, series)) return;
    }
}

// Whether a row before the numbers heads a column as the time.
static bool has_time_header(const DataTable *cells) {
    size_t columns = data_table_columns(cells);
    for (size_t row = 0; row < data_table_rows(cells) && first_number(cells, row) == columns; row++)
        for (size_t column = 0; column < columns; column++)
            if (data_table_heads_time(data_table_cell(cells, row, column))) return true;
    return false;
}

// SIZE_MAX after an error.
static size_t time_column(Importer *importer, const DataTable *table) {
    size_t columns = data_table_columns(table);

    // In a long table the labels may come first.
    if (data_table_is_text(table, 0))
        for (size_t column = 0; column < columns; column++)
            if (data_table_heads_time(data_table_header(table, column))) return column;

    const bool *none_taken = NEW_ARRAY(importer->arena, bool, columns);
    return data_table_time_column(table, none_taken);
}

static void read_table(Importer *importer, const Source *source, DatasetFile *file) {
    const DataTable *cells = data_table_read_grid(importer->arena, importer->diagnostics, source);
    if (!cells) return;

    file->times = row_of_times(cells);
    file->runs_across = file->times != SIZE_MAX;
    if (file->runs_across) return index_rows(importer, cells, file);

    // Rows under `region,year,sales` look like a data list too, so such a file is read in both ways.
    if (is_data_list(cells)) {
        read_data_list(importer, cells, file);
        if (!has_time_header(cells)) return;
    }

    const DataTable *table = data_table_read(importer->arena, importer->diagnostics, source);
    if (table) file->times = time_column(importer, table);
    if (file->times != SIZE_MAX) file->table = table;
}

DatasetFile *dataset_file_read(Importer *importer, const Source *source, const char *sheet) {
    DatasetFile *file = NEW(importer->arena, DatasetFile);
    if (!path_has_extension(source->path, ".dat")) {
        // The path is resolved already.
        source = workspace_read_table(importer->workspace, (TableFile){source->path, sheet}, (Span){0});
        if (source) read_table(importer, source, file);
    } else if (vensim_is_text(importer, source, (Span){0})) {
        read_dat(importer, source, file);
    }
    return file;
}

// Reads the series of this name, if a row has it.
static void read_row(Importer *importer, DatasetFile *file, const char *name) {
    const DataTable *table = file->table;
    const size_t *row = map_get_at(&file->rows, series_key(importer, name, strlen(name)));
    if (!row) return;

    LookupCurve *series = series_named(importer, file, name, strlen(name));
    for (size_t column = 1; column < data_table_columns(table); column++) {
        if (!data_table_is_number(data_table_cell(table, file->times, column))) continue;
        if (!add_point(importer, table, (TablePlace){file->times, column}, (TablePlace){*row, column}, series)) return;
    }
}

// A column that is headed by one of the model's ranges names its elements.
static void find_labels(Importer *importer, DatasetFile *file) {
    for (size_t column = 0; column < data_table_columns(file->table); column++) {
        DataCell header = data_table_header(file->table, column);
        if (column != file->times && dimension_find(importer, foreign_name(importer, header.text, header.size)))
            VEC_PUSH(importer->arena, &file->labels, (uint32_t)column);
    }
}

// Reads the series in the column with this header, if there is one: one for each combination of the labels.
static void read_column(Importer *importer, DatasetFile *file, const char *header) {
    const DataTable *table = file->table;
    void **asked = map_slot_at(importer->arena, &file->asked, series_key(importer, header, strlen(header)));
    if (*asked) return;
    *asked = file;

    size_t column;
    if (!data_table_find(table, header, &column)) return;

    Text name = {.arena = importer->arena};
    LookupCurve *series = NULL;
    for (size_t row = 0; row < data_table_rows(table); row++) {
        if (!series || file->labels.count) {
            name.count = 0;
            text_add(&name, header);
            VEC_EACH (label, &file->labels) add_subscript(&name, data_table_cell(table, row, *label));
            series = series_named(importer, file, name.items, name.count);
        }
        if (!add_point(importer, table, (TablePlace){row, file->times}, (TablePlace){row, column}, series)) return;
    }
}

// Reads what the table has for a name.
static void read_wanted(Importer *importer, DatasetFile *file, const char *name) {
    if (file->runs_across) return read_row(importer, file, name);

    // The ranges are not yet known when the file is opened.
    if (!file->asked.entries) find_labels(importer, file);
    read_column(importer, file, name);
    if (file->labels.count) read_column(importer, file, arena_trimmed(importer->arena, name, find_or_end(name, '[')));
}

LookupCurve *dataset_file_series(Importer *importer, DatasetFile *file, const char *name) {
    const Name *key = series_key(importer, name, strlen(name));
    if (file->table && !map_get_at(&file->series, key)) read_wanted(importer, file, name);

    const LookupCurve *series = map_get_at(&file->series, key);
    if (!series || !series->points.count) return NULL;

    LookupCurve *copy = NEW(importer->arena, LookupCurve);
    VEC_EACH (point, &series->points) VEC_PUSH(importer->arena, &copy->points, *point);
    points_order(importer, &copy->points);
    return copy;
}
