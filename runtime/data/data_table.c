// Checks that a file is text, indexes its rows and names its columns. The cells stay in the source's text.
#include <stdlib.h>
#include <utf8proc.h>

#include "runtime/base/label.h"
#include "runtime/base/number.h"
#include "runtime/data/data_table_index.h"
#include "runtime/data/headers.h"

enum {
    ANCHOR_EVERY = 16,
    LONG_CELL = UINT8_MAX, // its size is found by reading it again
    EXCERPT_WIDTH = 40,
    MOST_FIELDS = 10000000,
    SPARE_CELLS = 100000000, // cells that short rows may leave out, beyond one for each byte of the file
    LOOK_AHEAD = 16,         // rows
};

static Span span_of(const DataTable *table, ByteRange bytes) {
    const Source *source = table->source;
    return (Span){source->base + (uint32_t)(bytes.start - source->text),
                  source->base + (uint32_t)(bytes.end - source->text)};
}

// Reports an error, and returns false. `hint` may be NULL.
static bool refuse(const DataTable *table, ByteRange where, const char *message, const char *hint) {
    diag_error(table->diagnostics, span_of(table, where), "%s", message)->hint = hint;
    return false;
}

static bool check_text(const DataTable *table) {
    const char *text = table->source->text;
    const char *bad = memchr(text, '\0', table->source->size);
    if (!bad) bad = text_first_not_utf8(text, table->splitter.end);
    if (!bad) return true;

    return refuse(table, (ByteRange){bad, bad + 1}, "this table is not UTF-8 text", "save it as \"CSV UTF-8\"");
}

static bool is_filled(const char *start, const char *end) {
    bool quoted;
    ByteRange cell = cells_trim((ByteRange){start, end}, &quoted);
    return cell.start < cell.end;
}

// Returns the end of the cell at `at`, or NULL after an error.
static inline const char *skip_cell(const DataTable *table, CellScanner *scanner, const char *at) {
    const char *end = cells_scan(scanner, at);
    if (!end)
        refuse(table, (ByteRange){at, at + 1}, "this cell opens a quote, and does not end with the closing one",
               "put the whole cell in quotes, and write a quote inside it twice");
    return end;
}

// Makes the fields reach the line's last filled cell. Returns the start of the next line, or NULL after an error.
static const char *count_fields(DataTable *table, const char *line) {
    CellScanner scanner = cells_scanner(table->splitter, line);
    const char *at = line;
    const char *end;
    for (size_t count = 1;; count++) {
        end = skip_cell(table, &scanner, at);
        if (!end) return NULL;
        if (count > MOST_FIELDS) {
            refuse(table, (ByteRange){line, line}, "this table has more than the limit of 10000000 columns", NULL);
            return NULL;
        }

        if (count > table->fields && is_filled(at, end)) table->fields = count;
        if (cells_ends_line(*end)) break;
        at = end + 1;
    }

    table->anchors_in_row = (table->fields + ANCHOR_EVERY - 1) / ANCHOR_EVERY;
    return cells_next_line(end);
}

// Reports a filled cell beyond the header's last.
static void refuse_extra(const DataTable *table, ByteRange cell) {
    if (diag_full(table->diagnostics)) return;

    const char *message = arena_printf(table->arena, "this row has more cells than the header's %zu", table->fields);
    const char *hint = "give the column a header, or put text that holds the separator in quotes";
    if (table->splitter.separator == ',')
        hint = "give the column a header; write numbers without commas, and put text with a comma in quotes";
    refuse(table, cell, message, hint);
}

static void reserve_row(DataTable *table) {
    VEC_RESERVE(table->arena, &table->sizes, table->fields);
    VEC_RESERVE(table->arena, &table->anchors, table->anchors_in_row);
}

// Adds the row whose first `cells` entries have been written past the end of the index. A short one is filled up.
static void keep_row(DataTable *table, const char *line_end, size_t cells) {
    if (cells == 1 && table->fields > 1) VEC_PUSH(table->arena, &table->lone_cells, (uint32_t)table->rows);

    uint8_t *sizes = table->sizes.items + table->sizes.count;
    uint32_t *anchors = table->anchors.items + table->anchors.count;
    for (size_t field = cells; field < table->fields; field++) {
        sizes[field] = 0;
        if (field % ANCHOR_EVERY == 0) anchors[field / ANCHOR_EVERY] = (uint32_t)(line_end - table->source->text);
    }

    table->sizes.count += table->fields;
    table->anchors.count += table->anchors_in_row;
    table->rows++;
}

// Indexes a line, unless it is empty. Returns the start of the next, or NULL where that cannot be found.
static const char *index_row(DataTable *table, CellScanner *scanner, const char *at) {
    reserve_row(table);
    uint8_t *sizes = table->sizes.items + table->sizes.count;
    uint32_t *anchors = table->anchors.items + table->anchors.count;

    bool filled = false;
    bool has_extra = false;
    for (size_t field = 0;; field++) {
        const char *end = skip_cell(table, scanner, at);
        if (!end) return NULL;

        if (field < table->fields) {
            if (field % ANCHOR_EVERY == 0) anchors[field / ANCHOR_EVERY] = (uint32_t)(at - table->source->text);
            ptrdiff_t size = end + 1 - at;
            sizes[field] = size < LONG_CELL ? (uint8_t)size : LONG_CELL;
            if (!filled) filled = is_filled(at, end);
        } else if (!has_extra && is_filled(at, end)) {
            has_extra = true;
            refuse_extra(table, (ByteRange){at, end});
        }

        if (cells_ends_line(*end)) {
            if (filled) keep_row(table, end, field + 1);
            return cells_next_line(end);
        }
        at = end + 1;
    }
}

// Indexes every line from the header's on. False after any error.
static bool index_rows(DataTable *table, const char *at) {
    size_t errors_before = table->diagnostics->errors;
    CellScanner scanner = cells_scanner(table->splitter, at);

    while (*at) {
        if (table->diagnostics->errors - errors_before >= MAX_DIAGNOSTICS) return false;
        if (table->sizes.count > (size_t)table->source->size + SPARE_CELLS)
            return refuse(table, (ByteRange){at, at}, "too many rows are far shorter than the header", NULL);

        at = index_row(table, &scanner, at);
        if (!at) return false;
    }
    return table->diagnostics->errors == errors_before;
}

// Returns the end of the cell at `at`, which has this entry in `sizes`.
static const char *cell_end(const DataTable *table, const char *at, uint8_t size) {
    return size == LONG_CELL ? cells_skip(table->splitter, at) : at + size - 1;
}

// Finds a cell's bytes, by walking from the anchor before it. Past the end of a short row they are empty.
static ByteRange locate(const DataTable *table, size_t row, size_t field) {
    const uint8_t *sizes = table->sizes.items + row * table->fields;
    const uint32_t *anchor = table->anchors.items + row * table->anchors_in_row + field / ANCHOR_EVERY;

    const char *at = table->source->text + *anchor;
    const char *end = at;
    for (size_t i = field - field % ANCHOR_EVERY; i <= field; i++) {
        if (!sizes[i]) return (ByteRange){end, end};
        if (i % ANCHOR_EVERY) at = end + 1;
        end = cell_end(table, at, sizes[i]);
    }

    // A column is read downwards, a cache line for each row, so the text of a later row is fetched ahead.
    if (row + LOOK_AHEAD < table->rows) __builtin_prefetch(at + (anchor[LOOK_AHEAD * table->anchors_in_row] - *anchor));
    return (ByteRange){at, end};
}

ByteRange data_table_raw(const DataTable *table, size_t row, size_t column) {
    return locate(table, row + 1, table->columns.items[column]);
}

void data_table_raw_row(const DataTable *table, size_t row, ByteRange *fields) {
    const uint8_t *sizes = table->sizes.items + (row + 1) * table->fields;
    const char *at = table->source->text + table->anchors.items[(row + 1) * table->anchors_in_row];

    for (size_t field = 0; field < table->fields; field++) {
        const char *end = sizes[field] ? cell_end(table, at, sizes[field]) : at;
        fields[field] = (ByteRange){at, end};
        at += sizes[field] ? end + 1 - at : 0;
    }
}

// Also takes away the apostrophe with which a result file keeps a name from being a formula.
DataCell data_table_unquote(const DataTable *table, ByteRange raw) {
    bool quoted;
    ByteRange bytes = cells_trim(raw, &quoted);
    if (bytes.end - bytes.start > 1 && bytes.start[0] == '\'' && strchr("=+-@", bytes.start[1])) bytes.start++;

    DataCell cell = {bytes.start, (uint32_t)(bytes.end - bytes.start), span_of(table, bytes)};
    if (!quoted || !memchr(cell.text, '"', cell.size)) return cell;

    // A quote inside quotes is written twice.
    char *plain = arena_alloc(table->arena, cell.size, 1);
    cell.text = plain;
    cell.size = 0;
    for (const char *at = bytes.start; at < bytes.end; at++) {
        plain[cell.size] = *at;
        cell.size++;
        if (*at == '"') at++;
    }
    return cell;
}

static DataCell cell_at(const DataTable *table, size_t row, size_t field) {
    if (row == 0 && table->given_headers) return table->given_headers[field];
    return data_table_unquote(table, locate(table, row, field));
}

const char *data_table_excerpt(const DataTable *table, DataCell cell) {
    return label_fit(table->arena, arena_string(table->arena, cell.text, cell.size), EXCERPT_WIDTH);
}

char *data_table_fold(Arena *arena, const char *text, size_t size) {
    uint8_t *mapped = NULL;
    utf8proc_ssize_t length =
        utf8proc_map((const uint8_t *)text, (utf8proc_ssize_t)size, &mapped,
                     UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_LUMP | UTF8PROC_IGNORE);
    if (length == UTF8PROC_ERROR_NOMEM) arena_exhausted(arena);

    ArenaGuard guard;
    arena_guard(arena, &guard, free, mapped);
    char *copy = length < 0 ? arena_string(arena, text, size) : arena_string(arena, (char *)mapped, (size_t)length);
    arena_unguard(&guard);
    return copy;
}

const char *data_table_key(Arena *arena, const char *text, size_t size) {
    char *key = data_table_fold(arena, text, size);

    char *end = key;
    for (const char *at = key; *at; at++) {
        if (strchr(" _\t\r\n", *at)) continue;
        *end = *at;
        end++;
    }
    *end = '\0';
    return key;
}

// A key that two columns share leads to the table itself, which is no column.
static void enter_key(DataTable *table, Map *keys, DataCell name, uint32_t *column) {
    const char *key = data_table_key(table->arena, name.text, name.size);
    void **keyed = map_slot(table->arena, keys, key, strlen(key));
    *keyed = *keyed ? (void *)table : column;
}

// Enters a column under its header and its keys. False after an error, where another has the same header.
static bool name_column(DataTable *table, uint32_t *column) {
    DataCell header = cell_at(table, 0, *column);
    const char *name = data_table_fold(table->arena, header.text, header.size);
    enter_key(table, &table->keys, header, column);

    HeaderParts parts = header_parts(header);
    if (parts.unit.size) {
        enter_key(table, &table->bare_keys, parts.name, column);
        table->has_brackets = true;
    }

    void **named = map_slot(table->arena, &table->headers, name, strlen(name));
    if (*named) {
        Diagnostic *error = diag_error(table->diagnostics, header.span, "two columns are headed `%s`",
                                       data_table_excerpt(table, header));
        error->hint = "give each column a header of its own; of several rows of headers, two are read together, "
                      "and more must be joined, as in `North,Young,2020`";
        return false;
    }
    *named = column;
    return true;
}

// Makes a column of a field, unless all its cells are empty. False after an error.
static bool keep_field(DataTable *table, size_t field) {
    size_t row = 0;
    while (row < table->rows && !cell_at(table, row, field).size) row++;
    if (row == table->rows) return true;

    // Only the first column may lack a header, as a data frame's index does.
    if (row > 0 && table->columns.count)
        return refuse(table, locate(table, row, field), "this cell's column has no header",
                      "name the column, or remove it");

    VEC_PUSH(table->arena, &table->columns, (uint32_t)field);
    return true;
}

// Refuses a table whose first row is all numbers.
static bool has_header(const DataTable *table) {
    double number;
    for (size_t column = 0; column < table->columns.count; column++) {
        DataCell header = data_table_header(table, column);
        if (!number_parse(header.text, header.size, &number)) return true;
    }
    return refuse(table, locate(table, 0, 0), "this table has no header row", "add a first row that names the columns");
}

// Finds the columns and enters their headers. False once it has reported all that is wrong with them.
static bool name_columns(DataTable *table) {
    bool good = true;
    for (size_t field = 0; field < table->fields; field++)
        if (!keep_field(table, field)) good = false;
    if (!good || !has_header(table)) return false;

    VEC_EACH (column, &table->columns)
        if (!name_column(table, column)) good = false;

    table->signs = NEW_ARRAY(table->arena, DataCell, table->columns.count);
    table->marks = NEW_ARRAY(table->arena, uint8_t, table->columns.count + 1);
    return good;
}

// Reports each row of data that is not split as the header is.
static bool check_lone_cells(const DataTable *table) {
    bool good = true;
    VEC_EACH (row, &table->lone_cells) {
        bool in_footer = *row >= table->rows;
        if (in_footer || (!good && diag_full(table->diagnostics))) break;

        const char *message =
            arena_printf(table->arena, "this row has one cell, and the header has %zu", table->fields);
        refuse(table, locate(table, *row, 0), message,
               "remove it if it is a note; otherwise separate its cells as the header does");
        good = false;
    }
    return good;
}

// Finds the separator, and the header's line. NULL after an error.
static DataTable *open_table(Arena *arena, Diagnostics *diagnostics, const Source *source, CsvDialect *dialect) {
    DataTable *table = NEW(arena, DataTable);
    *table = (DataTable){
        .arena = arena, .diagnostics = diagnostics, .source = source, .splitter.end = source->text + source->size};
    if (!check_text(table)) return NULL;

    const char *text = source_start(source);
    *dialect = csv_dialect_of(text, table->splitter.end, source->sheet ? ',' : 0);
    table->splitter.separator = dialect->separator;
    if (!dialect->header) {
        refuse(table, (ByteRange){text, text}, "this table is empty", "it needs a header row at least");
        return NULL;
    }
    return table;
}

DataTable *data_table_read_grid(Arena *arena, Diagnostics *diagnostics, const Source *source) {
    CsvDialect dialect;
    DataTable *table = open_table(arena, diagnostics, source, &dialect);
    if (!table) return NULL;

    const char *text = source_start(source);
    for (const char *line = text; *line;) {
        line = count_fields(table, line);
        if (!line) return NULL;
    }
    for (size_t field = 0; field < table->fields; field++) VEC_PUSH(arena, &table->columns, (uint32_t)field);
    table->signs = NEW_ARRAY(arena, DataCell, table->fields);
    table->marks = NEW_ARRAY(arena, uint8_t, table->fields + 1);

    // An empty row stands for the header.
    reserve_row(table);
    keep_row(table, text, 0);
    return index_rows(table, text) ? table : NULL;
}

// Counts the fields of the header, which may have two rows. Returns the start of its last, or NULL after an error.
static const char *read_header(DataTable *table, CsvDialect dialect) {
    if (!count_fields(table, dialect.header)) return NULL;

    // The upper of two rows may have been taken for a title.
    if (dialect.above && data_table_stack_headers(table, dialect.above))
        return count_fields(table, dialect.above) ? dialect.header : NULL;

    const char *lower = data_table_stack_headers(table, dialect.header);
    if (!lower) return dialect.header;
    return count_fields(table, lower) ? lower : NULL;
}

DataTable *data_table_read(Arena *arena, Diagnostics *diagnostics, const Source *source) {
    return data_table_read_ignoring(arena, diagnostics, source, &(Map){0});
}

DataTable *data_table_read_ignoring(Arena *arena, Diagnostics *diagnostics, const Source *source, const Map *ignored) {
    CsvDialect dialect;
    DataTable *table = open_table(arena, diagnostics, source, &dialect);
    if (!table) return NULL;

    const char *header = read_header(table, dialect);
    if (!header || !index_rows(table, header)) return NULL;
    if (!name_columns(table)) return NULL;

    // A note at the foot may well be a lone cell, so the footer goes first.
    if (!data_table_drop_footer(table, ignored)) return NULL;
    if (!check_lone_cells(table)) return NULL;
    return table;
}

const DataTable *data_table_of_headers(const DataTable *table, const Ids *columns) {
    assert(!table->given_headers && columns->count);
    Arena *arena = table->arena;
    DataCell header = {"time", strlen("time"), data_table_header(table, columns->items[0]).span};

    DataTable *turned = NEW(arena, DataTable);
    *turned = (DataTable){
        .arena = arena,
        .diagnostics = table->diagnostics,
        .source = table->source,
        .splitter = table->splitter,
        .fields = 1,
        .anchors_in_row = 1,
        .given_headers = arena_copy(arena, &header, sizeof header),
        .is_header_row = true,
        .signs = NEW(arena, DataCell),
        .marks = NEW_ARRAY(arena, uint8_t, 2),
    };
    VEC_PUSH(arena, &turned->columns, 0);

    // An empty row stands for the header.
    reserve_row(turned);
    keep_row(turned, table->source->text, 0);
    VEC_EACH (column, columns) {
        uint32_t field = table->columns.items[*column];
        VEC_PUSH(arena, &turned->sizes, table->sizes.items[field]);
        VEC_PUSH(arena, &turned->anchors, (uint32_t)(locate(table, 0, field).start - table->source->text));
        turned->rows++;
    }
    return turned;
}

size_t data_table_rows(const DataTable *table) {
    return table->rows - 1;
}

size_t data_table_columns(const DataTable *table) {
    return table->columns.count;
}

DataCell data_table_header(const DataTable *table, size_t column) {
    return cell_at(table, 0, table->columns.items[column]);
}

DataCell data_table_cell(const DataTable *table, size_t row, size_t column) {
    return cell_at(table, row + 1, table->columns.items[column]);
}

bool data_table_find(const DataTable *table, const char *name, size_t *column) {
    const char *exact = data_table_fold(table->arena, name, strlen(name));
    const char *key = data_table_key(table->arena, name, strlen(name));

    void *found = map_get(&table->headers, exact, strlen(exact));
    if (!found) found = map_get(&table->keys, key, strlen(key));
    if (!found || found == table) return false;

    *column = (size_t)((uint32_t *)found - table->columns.items);
    return true;
}
