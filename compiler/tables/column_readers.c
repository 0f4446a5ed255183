#include "compiler/tables/column_readers.h"

#include "compiler/tables/data_tables.h"
#include "compiler/units/units.h"
#include "runtime/data/headers.h"

struct ColumnReader {
    Model *model;
    const DataTable *data_table;
    size_t column;
    NumberStyle style;
    Ratio factor;               // from the header's unit to the member's
    const Dimension *dimension; // whose elements the cells name, or NULL
};

static const char *cell_text(const ColumnReader *reader, DataCell cell) {
    return arena_string(reader->model->arena, cell.text, cell.size);
}

// ---- The header's unit

// Says why the bracket keeps the column from its member. `outcome` is not UNITS_CONVERT.
static void refuse_unit(const ColumnReader *reader, DataCell header, ColumnTarget target, UnitsOutcome outcome) {
    Model *model = reader->model;
    const char *text = cell_text(reader, header);
    const char *unit = cell_text(reader, header_parts(header).unit);

    if (outcome == UNITS_NO_UNIT) {
        diag_error(model->diagnostics, header.span, "the column \"%s\" would be for %s, but `%s` is no unit", text,
                   target.name, unit)
            ->hint = "write the unit of its numbers in the brackets, or remove them";
    } else if (!target.unit) {
        diag_error(model->diagnostics, header.span, "the column \"%s\" is in %s, but %s has no unit", text, unit,
                   target.name)
            ->hint = arena_printf(model->arena, "declare %s with a unit, such as [%s]", target.name, unit);
    } else {
        diag_error(model->diagnostics, header.span,
                   "the column \"%s\" is in %s, which does not convert to the %s of %s", text, unit, target.unit,
                   target.name)
            ->hint = arena_printf(model->arena, "correct the unit in the header or that of %s", target.name);
    }
}

static void warn_of_unit(const ColumnReader *reader, DataCell header, ColumnTarget target) {
    Model *model = reader->model;
    const char *text = cell_text(reader, header);
    diag_warning(model->diagnostics, header.span, "the column \"%s\" is read as %s, to which its unit does not convert",
                 text, target.unit)
        ->hint = arena_printf(model->arena, "if its numbers are in %s, add COLUMN \"%s\"", target.unit, text);
}

// Whether the header is such as `Hour(s)`, where the bracket makes a plural and does not mean seconds.
static bool is_plural(const ColumnReader *reader, HeaderParts parts) {
    if (parts.unit.size != 1 || parts.unit.text[0] != 's') return false;

    Ratio factor;
    return units_compare_texts(reader->model, cell_text(reader, parts.name), "s", &factor) == UNITS_CONVERT;
}

// False after an error.
static bool read_unit(ColumnReader *reader, ColumnChoice choice, ColumnTarget target) {
    DataCell header = data_table_header(reader->data_table, reader->column);
    HeaderParts parts = header_parts(header);
    if (choice == COLUMN_BY_HEADER || !parts.unit.size) return true;
    if (target.unit && is_plural(reader, parts)) parts.unit = parts.name;

    const char *unit = cell_text(reader, parts.unit);
    UnitsOutcome outcome = units_compare_texts(reader->model, unit, target.unit, &reader->factor);
    if (outcome == UNITS_CONVERT) {
        reader->style.in_percent = is_percent(unit);
        return true;
    }

    if (choice == COLUMN_BY_DEFAULT && target.unit && outcome == UNITS_DIFFER) warn_of_unit(reader, header, target);
    if (choice != COLUMN_BY_BARE_NAME) return true;

    refuse_unit(reader, header, target, outcome);
    return false;
}

// ---- Elements

// The first filled cell settles most columns at once.
static bool holds_names(const ColumnReader *reader) {
    for (size_t row = 0; row < data_table_rows(reader->data_table); row++) {
        DataCell cell = data_table_cell(reader->data_table, row, reader->column);
        if (cell.size) return !data_table_is_number(cell) && data_table_is_text(reader->data_table, reader->column);
    }
    return false;
}

// The position of a cell's element in a whole dimension, or NONE.
static uint32_t position_at(const ColumnReader *reader, const Dimension *whole, size_t row) {
    DataCell cell = data_table_cell(reader->data_table, row, reader->column);
    return position_by_name(whole, cell.text, cell.size);
}

static size_t count_elements(const ColumnReader *reader, const Dimension *whole) {
    size_t count = 0;
    for (size_t row = 0; row < data_table_rows(reader->data_table); row++)
        if (position_at(reader, whole, row) != NONE) count++;
    return count;
}

static bool read_alike(const ColumnReader *reader, const Dimension *one, const Dimension *other) {
    for (size_t row = 0; row < data_table_rows(reader->data_table); row++)
        if (position_at(reader, one, row) != position_at(reader, other, row)) return false;
    return true;
}

// Takes the dimension that heads the column, or else the one that has most of its names. False after an error.
static bool choose_dimension(ColumnReader *reader) {
    Model *model = reader->model;
    DataCell header = data_table_header(reader->data_table, reader->column);
    const Dimension *rival = NULL;
    size_t most = 0;

    VEC_EACH (item, &model->dimensions.all) {
        const Dimension *whole = (*item)->whole;
        size_t count = whole && whole->labels ? count_elements(reader, whole) : 0;
        if (!count) continue;

        if (header_is(model, header, (*item)->name)) {
            reader->dimension = whole;
            return true;
        }
        if (count > most) {
            most = count;
            reader->dimension = whole;
            rival = NULL;
        } else if (count == most && !read_alike(reader, reader->dimension, whole)) {
            rival = whole;
        }
    }
    if (!rival) return true;

    diag_error(model->diagnostics, header.span, "the column \"%s\" may name elements of %s or of %s",
               cell_text(reader, header), reader->dimension->name->text, rival->name->text)
        ->hint = "give it the dimension's name as its header, or declare one dimension IN the other";
    return false;
}

// An element's number is its place, from 1.
static bool read_element(const ColumnReader *reader, size_t row, double *value) {
    DataCell cell = data_table_cell(reader->data_table, row, reader->column);
    uint32_t position = position_at(reader, reader->dimension, row);
    *value = position == NONE ? NAN : position + 1.0;
    if (position != NONE || !cell.size) return true;

    diag_error(reader->model->diagnostics, cell.span, "`%s` is no element of %s, as the column's other names are",
               cell_text(reader, cell), reader->dimension->name->text);
    return false;
}

// ---- Reading

const ColumnReader *column_reader_open(Model *model, const DataTable *data_table, size_t column, ColumnChoice choice,
                                       ColumnTarget target) {
    ColumnReader *reader = NEW(model->arena, ColumnReader);
    *reader = (ColumnReader){
        .model = model,
        .data_table = data_table,
        .column = column,
        .style = {.has_gaps = target.is_series, .in_percent = is_percent(target.unit)},
        .factor = RATIO_ONE,
    };
    if (!read_unit(reader, choice, target)) return NULL;

    bool may_hold_elements = !target.is_series && !target.unit && model->dimensions.all.count;
    if (may_hold_elements && holds_names(reader) && !choose_dimension(reader)) return NULL;
    return reader;
}

bool column_reader_in_percent(const ColumnReader *reader) {
    return reader->style.in_percent;
}

bool column_read(const ColumnReader *reader, size_t row, double *value) {
    if (reader->dimension) return read_element(reader, row, value);
    if (!data_table_value(reader->data_table, row, reader->column, reader->style, value)) return false;

    bool converts = reader->factor.over != reader->factor.under && isfinite(*value);
    if (converts) *value = ratio_value(ratio_times(ratio_of(*value), reader->factor));
    return true;
}
