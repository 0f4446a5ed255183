// A table goes into the page as a new CSV text that holds only the cells which the page models read. So its titles,
// notes and totals stay out, as do the other columns, the rows of other instances, and a series' points outside the
// run.
#include <string.h>

#include "runtime/base/number.h"
#include "runtime/data/data_table.h"
#include "tools/web/publisher.h"

enum { THOUSANDS_DIGITS = 3 };

// What the page needs of a cell.
typedef enum { CELL_UNREAD, CELL_ANY_NUMBER, CELL_READ } CellNeed;

typedef struct {
    bool written;           // its header at least
    bool verbatim;          // it holds names, which must keep their spelling
    bool is_time;           // of a series
    bool in_every_row;      // it is read in every row that is written, as a time or a label is
    bool in_matrix;         // it is read in the matrix's rows
    uint8_t *needs;         // a CellNeed for each row, where a series or a PROPERTY reads it; or NULL
    const double *instants; // for each row, where it holds dates; or NULL
} KeptColumn;

typedef struct {
    Arena *arena;
    const DataTable *data_table;
    KeptColumn *columns;
    bool *matrix_rows;
    bool *rows;       // in which some cell is needed
    bool *spare_rows; // of a long table, for instances that a slider may add
    bool only_series; // nothing but DATAs and PROPERTYs read it
    bool has_all_rows;
} KeptTable;

// What is kept of the table so far, which is nothing when it is first met.
static KeptTable *table_of(Publication *publication, const DataTable *data_table) {
    Arena *arena = publication->arena;
    const Source *source =
        sources_find(&publication->package->workspace->sources, data_table_header(data_table, 0).span.start);
    void **known = map_slot_at(arena, &publication->tables, source);
    if (*known) return *known;

    // The model's data table is freed with the model, which has also said all there is to say about it.
    Diagnostics *unheard = NEW(arena, Diagnostics);
    unheard->arena = arena;
    KeptTable *table = NEW(arena, KeptTable);
    *table = (KeptTable){.data_table = data_table_read(arena, unheard, source),
                         .columns = NEW_ARRAY(arena, KeptColumn, data_table_columns(data_table)),
                         .matrix_rows = NEW_ARRAY(arena, bool, data_table_rows(data_table)),
                         .rows = NEW_ARRAY(arena, bool, data_table_rows(data_table)),
                         .spare_rows = NEW_ARRAY(arena, bool, data_table_rows(data_table)),
                         .arena = arena,
                         .only_series = true};
    *known = table;
    return table;
}

static void keep_all_rows(KeptTable *table, KeptColumn *column) {
    column->in_every_row = true;
    column->written = true;
    table->has_all_rows = true;
}

// Keeps a column whose cells are empty unless they are kept too.
static void keep_header(KeptTable *table, KeptColumn *column) {
    if (!column->needs) column->needs = NEW_ARRAY(table->arena, uint8_t, data_table_rows(table->data_table));
    column->written = true;
}

static void keep_cell(KeptTable *table, KeptColumn *column, size_t row, CellNeed need) {
    keep_header(table, column);
    if (need > column->needs[row]) column->needs[row] = need;
    table->rows[row] = true;
}

static void keep_in_matrix(KeptColumn *column) {
    column->in_matrix = true;
    column->written = true;
}

static void keep_row_names(KeptColumn *column) {
    column->in_every_row = true;
    column->written = true;
}

// Whether a label has an index that is a number, as in `7`, `Team[7]` and `Lyon,7`.
static bool is_numbered(DataCell label) {
    bool digits_only = true;
    size_t length = 0;
    for (size_t i = 0; i < label.size; i++) {
        if (strchr("[,]", label.text[i])) {
            if (length && digits_only) return true;
            digits_only = true;
            length = 0;
        } else {
            if (label.text[i] < '0' || label.text[i] > '9') digits_only = false;
            length++;
        }
    }
    return length && digits_only;
}

// Where a slider may change an array's size, the further instances need their rows and columns too.
static void keep_numbered(KeptTable *table, const DataTableUse *use) {
    if (use->kind == DATA_TABLE_KEYS) {
        for (size_t row = 0; row < data_table_rows(table->data_table); row++)
            if (is_numbered(data_table_cell(table->data_table, row, use->place))) table->spare_rows[row] = true;
        return;
    }

    bool matrix = use->kind == DATA_TABLE_MATRIX_LABELS;
    for (size_t index = 0; index < data_table_columns(table->data_table); index++) {
        KeptColumn *column = &table->columns[index];
        if (index == use->place || !is_numbered(data_table_header(table->data_table, index))) continue;

        if (matrix) {
            keep_in_matrix(column);
        } else {
            keep_all_rows(table, column);
        }
    }

    for (size_t row = 0; matrix && row < data_table_rows(table->data_table); row++)
        if (is_numbered(data_table_cell(table->data_table, row, use->place))) table->matrix_rows[row] = true;
}

// Keeps a series from its last point at or before the run's start, to its first at or after the end.
static void keep_series(KeptTable *table, const Model *model, const DataTableUse *series) {
    const Curve *curve = &model->library.curves.items[series->curve];
    uint32_t first = 0;
    uint32_t last = curve->count - 1;

    // A slider may move START or STOP, and a lookup may read any time.
    bool is_looked_up = model->curve_names.items[series->curve].variable->series->read;
    if (!model->structure_varies && !is_looked_up) {
        double end = clock_time(&model->clock, (double)model->clock.steps);
        while (first < last && curve->x[first + 1] <= model->clock.start) first++;
        while (last > first && curve->x[last - 1] >= end) last--;
    }

    // A class with no instances has no use for its series, which must still have numbers during the run.
    CellNeed need = series->class->rows.count || model->structure_varies ? CELL_READ : CELL_ANY_NUMBER;
    for (uint32_t point = first; point <= last; point++) {
        if (series->across)
            keep_cell(table, &table->columns[series->rows[point]], series->place, need);
        else
            keep_cell(table, &table->columns[series->place], series->rows[point], need);
    }
}

static void keep_times(KeptTable *table, const DataTableUse *times) {
    KeptColumn *column = &table->columns[times->place];
    keep_row_names(column);
    column->is_time = true;

    size_t size = data_table_rows(table->data_table) * sizeof *times->instants;
    if (times->instants && !column->instants) column->instants = arena_copy(table->arena, times->instants, size);
}

static void note_use(KeptTable *table, const Model *model, const DataTableUse *use) {
    if (use->kind != DATA_TABLE_TIMES && use->kind != DATA_TABLE_SERIES && use->kind != DATA_TABLE_KEYS &&
        use->kind != DATA_TABLE_CONSTANT && use->kind != DATA_TABLE_HEADER_TIME)
        table->only_series = false;
    if (use->by_instance && model->structure_varies) keep_numbered(table, use);

    KeptColumn *column = use->kind == DATA_TABLE_MATRIX_ROW || use->across ? NULL : &table->columns[use->place];
    switch (use->kind) {
    case DATA_TABLE_HEADER_TIME: keep_header(table, column); break;
    case DATA_TABLE_IGNORED: column->written = true; break;
    case DATA_TABLE_NUMBERS: keep_all_rows(table, column); break;
    case DATA_TABLE_NAMES:
        keep_all_rows(table, column);
        column->verbatim = true;
        break;
    case DATA_TABLE_TIMES: keep_times(table, use); break;
    case DATA_TABLE_SERIES: keep_series(table, model, use); break;
    case DATA_TABLE_CONSTANT: keep_cell(table, column, use->rows[0], CELL_READ); break;
    case DATA_TABLE_KEYS:
    case DATA_TABLE_MATRIX_LABELS:
        keep_row_names(column);
        column->verbatim = true;
        break;
    case DATA_TABLE_MATRIX_COLUMN: keep_in_matrix(column); break;
    case DATA_TABLE_MATRIX_ROW: table->matrix_rows[use->place] = true; break;
    }

    // Each row makes an instance, whatever is read of it.
    if (use->kind == DATA_TABLE_IGNORED) table->has_all_rows = true;
}

void tables_note(Publication *publication, const Model *model) {
    VEC_EACH (use, &model->data_table_uses) note_use(table_of(publication, use->data_table), model, use);
}

// Writes a cell as text, in quotes if any reader could take a character of it for a separator.
static void add_text(Text *out, DataCell cell) {
    bool quoted = false;
    for (size_t i = 0; i < cell.size; i++)
        if (strchr(",;|\t\"\r\n", cell.text[i])) quoted = true;

    if (quoted) text_add_char(out, '"');
    for (size_t i = 0; i < cell.size; i++) {
        if (cell.text[i] == '"') text_add_char(out, '"');
        text_add_char(out, cell.text[i]);
    }
    if (quoted) text_add_char(out, '"');
}

// Only a cell that is left out may have shown whether `1.234` is a fraction, so a fourth decimal puts it beyond doubt.
static void add_number(Text *out, double value) {
    const char *text = NUMBER_TEXT(value);
    const char *point = strchr(text, '.');
    text_add(out, text);
    if (point && strlen(point + 1) == THOUSANDS_DIGITS && !strchr(point, 'e')) text_add_char(out, '0');
}

// Writes a cell that is no name. A percentage stays one, since its value depends on the member that reads it.
static void add_value(Text *out, const KeptTable *table, size_t row, size_t index) {
    DataCell cell = data_table_cell(table->data_table, row, index);
    double value;
    if (data_table_is_gap(cell)) return;
    if (!data_table_value(table->data_table, row, index, (NumberStyle){.in_percent = true}, &value))
        return add_text(out, cell);

    add_number(out, value);
    if (cell.text[cell.size - 1] == '%') text_add_char(out, '%');
}

static CellNeed need_of(const KeptTable *table, const KeptColumn *column, size_t row) {
    if (column->in_every_row || (column->in_matrix && table->matrix_rows[row])) return CELL_READ;
    if (column->needs && !column->in_matrix) return table->spare_rows[row] ? CELL_READ : column->needs[row];
    if (column->needs && column->needs[row]) return column->needs[row];

    // A series may have gaps. A matrix may not, and an empty row would make no instance.
    return table->only_series ? CELL_UNREAD : CELL_ANY_NUMBER;
}

// Writes a cell that is read, or a stand-in for one that is not.
static void add_cell(Text *out, const KeptTable *table, size_t row, size_t index) {
    const KeptColumn *column = &table->columns[index];
    CellNeed need = need_of(table, column, row);
    if (need == CELL_ANY_NUMBER) text_add_char(out, '0');
    if (need != CELL_READ) return;

    if (column->verbatim) {
        add_text(out, data_table_cell(table->data_table, row, index));
    } else if (column->instants) {
        // Only a date that is left out may have told the day from the month.
        double instant = column->instants[row];
        text_add(out, instant_text(table->arena, instant, instant_date(instant).seconds != 0));
    } else {
        add_value(out, table, row, index);
    }
}

// The indices of the columns to write. A table of series has its times first, where nothing else can pass for them.
static Ids written_columns(Arena *arena, const KeptTable *table, bool *time_leads) {
    size_t count = data_table_columns(table->data_table);
    size_t times = 0;
    for (size_t index = 0; index < count; index++)
        if (table->columns[index].is_time) times++;
    *time_leads = table->only_series && times == 1;

    Ids indices = {0};
    for (uint32_t index = 0; *time_leads && index < count; index++)
        if (table->columns[index].is_time) VEC_PUSH(arena, &indices, index);
    for (uint32_t index = 0; index < count; index++)
        if (table->columns[index].written && !(*time_leads && table->columns[index].is_time))
            VEC_PUSH(arena, &indices, index);
    return indices;
}

static void add_header(Text *out, const KeptTable *table, const Ids *indices, bool time_leads) {
    size_t named;
    bool time_is_taken = data_table_find(table->data_table, "time", &named) && table->columns[named].written;

    for (size_t i = 0; i < indices->count; i++) {
        DataCell header = data_table_header(table->data_table, indices->items[i]);
        if (i) text_add_char(out, ',');
        if (i == 0 && time_leads && !time_is_taken)
            text_add(out, "time");
        else if (indices->count == 1 && !header.size)
            text_add(out, "name"); // of a matrix that is never read; an empty line is no header
        else
            add_text(out, header);
    }
    text_add_char(out, '\n');
}

static bool row_is_read(const KeptTable *table, size_t row) {
    return table->has_all_rows || table->rows[row] || table->matrix_rows[row] || table->spare_rows[row];
}

const char *tables_text(const Publication *publication, const Source *source) {
    const KeptTable *table = map_get_at(&publication->tables, source);
    if (!table) return NULL;

    bool time_leads;
    Ids indices = written_columns(publication->arena, table, &time_leads);
    Text text = {.arena = publication->arena};
    add_header(&text, table, &indices, time_leads);

    for (size_t row = 0; row < data_table_rows(table->data_table); row++) {
        if (!row_is_read(table, row)) continue;
        for (size_t i = 0; i < indices.count; i++) {
            if (i) text_add_char(&text, ',');
            add_cell(&text, table, row, indices.items[i]);
        }
        text_add_char(&text, '\n');
    }
    return text_string(&text);
}
