// Finds what in a table is no data: totals, and the notes at its foot.
#include <math.h>
#include <string.h>

#include "runtime/data/data_table_index.h"
#include "runtime/data/headers.h"
#include "runtime/data/words.h"

// The share by which a total may miss the sum. Cells are saved rounded, and published ones coarsely, so a row that is
// labelled as nothing but a total gets more room.
static const double CLOSE = 1e-3;
static const double ROUGH = 0.02;

static bool is_total_alone(CellWords words) {
    if (words.count == 2) return word_is_among(words.first, "grand") && word_is_among(words.last, "total");
    return words.count == 1 && word_is_among(words.first, "total totals grandtotal subtotal sum");
}

// As in `Total (all towns)` and `North total`. pandas labels its margins `All`.
static bool mentions_total(CellWords words) {
    static const char totals[] = "total totals subtotal";
    return word_is_among(words.first, totals) || word_is_among(words.last, totals) ||
           word_is_among(words.first, "all sum overall");
}

// Returns how closely the row must add up to be a total, or 0 if it is not labelled as one.
static double total_tolerance(const DataTable *table, size_t row) {
    for (size_t column = 0; column < data_table_columns(table); column++) {
        CellWords words = cell_words(data_table_cell(table, row, column));
        if (is_total_alone(words)) return ROUGH;
        if (mentions_total(words) && column <= data_table_unnamed_columns(table)) return CLOSE;
        if (words.count) break;
    }
    return 0;
}

// Whether a row's cell is the sum of its column from `first` up to `end`, within a share of the terms' sizes.
static bool is_column_sum(const DataTable *table, size_t column, size_t row, size_t first, size_t end,
                          double tolerance) {
    double total = data_table_peek(table, row, column);
    if (isnan(total)) return false;

    double sum = 0;
    double size = 0;
    for (size_t other = first; other < end; other++) {
        double value = data_table_peek(table, other, column);
        if (isnan(value)) continue;
        sum += value;
        size += fabs(value);
    }
    return fabs(sum - total) < size * tolerance;
}

// Whether the row is labelled as a total, and in some column is the sum of the rows from `first` up to `end`.
static bool is_total_of(const DataTable *table, size_t row, size_t first, size_t end) {
    // To equal a single row shows little, unless the table has no other.
    bool telling = end >= first + 2 || (row == 1 && data_table_rows(table) == 2);
    double tolerance = telling ? total_tolerance(table, row) : 0;
    if (tolerance == 0) return false;

    for (size_t column = data_table_unnamed_columns(table); column < data_table_columns(table); column++) {
        // Rows that are numbered 1, 2, 3 add up by chance.
        bool numbering = word_is_among(data_table_header(table, column), "id run time index no nr #");
        if (!numbering && is_column_sum(table, column, row, first, end, tolerance)) return true;
    }
    return false;
}

// Whether the last row is labelled as nothing but a total, and closely adds up most of the columns that it fills. The
// others may be means or rates.
static bool is_surely_total(const DataTable *table, size_t row) {
    if (row < 2 || total_tolerance(table, row) != ROUGH) return false;

    size_t filled = 0;
    size_t sums = 0;
    for (size_t column = data_table_unnamed_columns(table); column < data_table_columns(table); column++) {
        if (fabs(data_table_peek(table, row, column)) > 0) filled++;
        if (is_column_sum(table, column, row, 0, row, CLOSE)) sums++;
    }
    return sums && 2 * sums >= filled;
}

bool data_table_is_total_column(const DataTable *table, size_t column, const bool *parts) {
    if (!is_total_alone(cell_words(header_parts(data_table_header(table, column)).name))) return false;

    for (size_t row = 0; row < data_table_rows(table); row++) {
        double sum = 0;
        double size = 0;
        for (size_t other = 0; other < data_table_columns(table); other++) {
            double value = parts[other] ? data_table_peek(table, row, other) : NAN;
            if (isnan(value)) continue;
            sum += value;
            size += fabs(value);
        }
        if (fabs(sum - data_table_peek(table, row, column)) > size * ROUGH) return false;
    }
    return true;
}

static bool has_number(const DataTable *table, size_t row) {
    for (size_t column = 0; column < data_table_columns(table); column++)
        if (data_table_is_number(data_table_cell(table, row, column))) return true;
    return false;
}

// Whether the row says that it is a note: `Source: census`, `Note 1: ...`.
static bool is_surely_note(const DataTable *table, size_t row) {
    DataCell cell = data_table_cell(table, row, 0);
    const char *colon = memchr(cell.text, ':', cell.size);
    if (!colon) return false;
    CellWords words = cell_words((DataCell){cell.text, (uint32_t)(colon - cell.text), cell.span});
    return word_is_among(words.last, "source sources note notes footnote footnotes");
}

// Whether the row begins as notes do, which `* estimated` and `# saved in May` also do.
static bool is_marked_as_note(const DataTable *table, size_t row) {
    DataCell cell = data_table_cell(table, row, 0);
    if (cell.size > 1 && cell.text[0] == '*') return true;
    if (cell.size > 1 && cell.text[0] == '#') return cell.text[1] == ' ';
    return is_surely_note(table, row);
}

// The row's first cell that has words.
static DataCell label_of_row(const DataTable *table, size_t row) {
    for (size_t column = 0; column < data_table_columns(table); column++) {
        DataCell cell = data_table_cell(table, row, column);
        if (cell_words(cell).count) return cell;
    }
    return data_table_cell(table, row, 0);
}

// Ends the table before the row `first`, which is a total or a note. Warns of the first row that might be data, unless
// its label is `ignored`.
static void leave_out_from(DataTable *table, size_t first, bool is_total, const Map *ignored) {
    size_t rows = data_table_rows(table);
    size_t row = is_total && is_surely_total(table, first) ? first + 1 : first;
    while (row < rows && is_surely_note(table, row)) row++;

    if (row < rows) {
        DataCell label = label_of_row(table, row);
        const char *key = data_table_key(table->arena, label.text, label.size);
        const char *what = is_total && row == first ? "the total of the others" : "a note";
        if (!map_get(ignored, key, strlen(key)))
            diag_warning(table->diagnostics, data_table_cell(table, row, 0).span, "this row is %s, and is left out%s",
                         what, row + 1 < rows ? " with those below it" : "")
                ->hint = "rename it if it is a row of data; otherwise remove it, or IGNORE its label";
    }
    table->rows = first + 1;
}

static bool refuse_row(const DataTable *table, size_t row, const char *message) {
    diag_error(table->diagnostics, data_table_cell(table, row, 0).span, "%s", message)->hint =
        "remove it, or rename it if it is a row of data";
    return false;
}

// A total that is not at the foot would be counted beside its parts.
static bool refuse_inner_totals(const DataTable *table) {
    static const char message[] = "this row is the total of others, and would count them twice";
    size_t rows = data_table_rows(table);
    size_t label = data_table_unnamed_columns(table);
    if (rows && is_total_of(table, 0, 1, rows)) return refuse_row(table, 0, message);
    if (!rows || data_table_is_number(data_table_cell(table, 0, label))) return true;

    // A subtotal covers the rows since the last.
    size_t first = 0;
    for (size_t row = 0; row < rows; row++) {
        if (!mentions_total(cell_words(data_table_cell(table, row, label)))) continue;
        if (is_total_of(table, row, first, row)) return refuse_row(table, row, message);
        first = row + 1;
    }
    return true;
}

bool data_table_drop_footer(DataTable *table, const Map *ignored) {
    // Below a total, any row without numbers is a note. Elsewhere it may be an instance that keeps its defaults.
    size_t end = data_table_rows(table);
    while (end && (is_marked_as_note(table, end - 1) || !has_number(table, end - 1))) end--;

    if (end && is_total_of(table, end - 1, 0, end - 1)) {
        leave_out_from(table, end - 1, true, ignored);
        return refuse_inner_totals(table);
    }

    size_t note = end ? end : 1;
    while (note < data_table_rows(table) && !is_marked_as_note(table, note)) note++;
    for (size_t row = note; row < data_table_rows(table); row++) {
        if (!is_marked_as_note(table, row))
            return refuse_row(table, note, "this row begins as a note does, but the rows below it may be data");
        if (has_number(table, row)) return refuse_row(table, row, "this row begins as a note does, but has numbers");
    }

    if (note < data_table_rows(table)) leave_out_from(table, note, false, ignored);
    return refuse_inner_totals(table);
}
