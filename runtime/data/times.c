// Finds and reads a column of times. What a single date leaves open, the column as a whole may settle; what it does not
// settle is an error, since a guess would move the data without a sign.
#include "runtime/data/times.h"

#include <math.h>
#include <string.h>

#include "runtime/data/data_table_index.h"
#include "runtime/data/headers.h"
#include "runtime/data/words.h"

enum { SURVEYED_ROWS = 100, USUAL_YEAR = 2000, FIRST_LIKELY_YEAR = 1800, LAST_LIKELY_YEAR = 2199 };

typedef struct {
    const DataTable *table;
    const TimeRequest *request;
    size_t column;
    int near_year;
} DateColumn;

// How a column's dates fare in one order.
typedef struct {
    size_t first_wrong; // the row, or SIZE_MAX
    size_t wrong;
    double distance; // of them all from the model's start
} OrderTrial;

// ---- Which column

// Whether a number is more likely a date, as 20251001 and 10.2025 are.
static bool number_is_date(const DateSpelling *spelling) {
    if (spelling->roles[0] != 'c' && spelling->roles[0] != 'm') return false;

    double instant = date_spelling_instant(spelling, DATES_DMY, USUAL_YEAR);
    int year = isnan(instant) ? 0 : instant_date(instant).year;
    return year >= FIRST_LIKELY_YEAR && year <= LAST_LIKELY_YEAR;
}

// Whether most of the first cells are dates. Numbers are, only in a model with dates and under a header that says so.
static bool holds_dates(const DataTable *table, const TimeRequest *request, size_t column) {
    CellWords header = cell_words(data_table_header(table, column));
    bool numbers_may = calendar_is_set(request->calendar) &&
                       word_is_among(header.last, "date datum fecha day tag month monat week period");

    size_t filled = 0;
    size_t dates = 0;
    for (size_t row = 0; row < data_table_rows(table) && row < SURVEYED_ROWS; row++) {
        DataCell cell = data_table_cell(table, row, column);
        if (cell.size) filled++;

        DateSpelling spelling;
        if (!date_spelling_read(cell.text, cell.size, &spelling)) continue;
        if (!data_table_is_number(cell) || (numbers_may && number_is_date(&spelling))) dates++;
    }
    return 2 * dates > filled;
}

// Returns the first column of dates that is headed as the time, or else the first of any; or SIZE_MAX.
static size_t find_dates(const DataTable *table, const TimeRequest *request) {
    size_t first = SIZE_MAX;
    for (size_t column = 0; column < data_table_columns(table); column++) {
        if (request->taken[column] || !holds_dates(table, request, column)) continue;
        if (data_table_heads_time(data_table_header(table, column))) return column;
        if (first == SIZE_MAX) first = column;
    }
    return first;
}

static bool may_hold_numbers(const DataTable *table, const TimeRequest *request, size_t column) {
    return !request->taken[column] && !data_table_is_text(table, column);
}

static bool spells_time(DataCell cell) {
    return data_table_is_number(cell) || date_spelling_read(cell.text, cell.size, &(DateSpelling){0});
}

// Returns SIZE_MAX after an error.
static size_t find_times(const DataTable *table, const TimeRequest *request) {
    // Dates say more than the number of a week beside them. Hector's own results have the exact time too.
    size_t dates = calendar_is_set(request->calendar) ? find_dates(table, request) : SIZE_MAX;
    size_t column;
    if (dates != SIZE_MAX) {
        bool follows_time = data_table_find(table, "time", &column) && column + 1 == dates;
        return follows_time && may_hold_numbers(table, request, column) ? column : dates;
    }

    if (request->prefers_time && data_table_find(table, "time", &column) && !request->taken[column]) return column;

    size_t usual = data_table_time_column(table, request->taken);
    if (usual == SIZE_MAX || may_hold_numbers(table, request, usual)) return usual;

    // A long table may have its names first.
    for (column = 0; column < data_table_columns(table); column++)
        if (!request->taken[column] && data_table_heads_time(data_table_header(table, column))) return column;

    dates = find_dates(table, request);
    if (dates != SIZE_MAX) return dates;
    if (!request->taken[usual] || data_table_columns(table) == 1) return usual;

    const char *hint = "give the column of times the header `time`; times along the header are numbers, or dates with "
                       "their years, such as 2025-10";
    DataCell last = data_table_header(table, data_table_columns(table) - 1);
    if (spells_time(last))
        hint = "the times seem to run along the header; only a DATA without COLUMN reads them there, from one row of "
               "headers, so transpose the table";

    diag_error(table->diagnostics, data_table_header(table, 0).span, "no column of this table is headed as the time")
        ->hint = hint;
    return SIZE_MAX;
}

// ---- Dates in several columns

// Whether the column is headed by just one of the words, and nothing else reads it.
static bool is_free_and_headed(const DataTable *table, const TimeRequest *request, size_t column, const char *words) {
    return !request->taken[column] && word_is_among(data_table_header(table, column), words);
}

// Returns a column with more of the rows' dates, as `year` beside `month` or a time of day beside a date; or SIZE_MAX.
static size_t find_rest_of_date(const DataTable *table, const TimeRequest *request, const DataTimes *times) {
    static const char parts[] = "quarter month week day";
    if (!calendar_is_set(request->calendar) || !data_table_rows(table)) return SIZE_MAX;

    bool is_year = !times->are_dates && is_free_and_headed(table, request, times->column, "year");
    bool is_part = !times->are_dates && is_free_and_headed(table, request, times->column, parts);
    DataCell first = data_table_cell(table, 0, times->column);
    bool needs_hours =
        times->are_dates && request->calendar->seconds < DAY_SECONDS && !memchr(first.text, ':', first.size);

    for (size_t column = 0; column < data_table_columns(table); column++) {
        if (column == times->column) continue;

        size_t years = is_year ? times->column : column;
        bool has_years = data_table_peek(table, 0, years) >= FIRST_LIKELY_YEAR;
        if (is_year && has_years && is_free_and_headed(table, request, column, parts)) return column;
        if (is_part && has_years && is_free_and_headed(table, request, column, "year")) return column;
        if (needs_hours && is_free_and_headed(table, request, column, "time hour")) return column;
    }
    return SIZE_MAX;
}

// Either column alone would move the data. False after an error.
static bool check_date_is_whole(const DataTable *table, const TimeRequest *request, const DataTimes *times) {
    size_t rest = find_rest_of_date(table, request, times);
    if (rest == SIZE_MAX) return true;

    DataCell header = data_table_header(table, times->column);
    diag_error(table->diagnostics, header.span, "the dates are split between the columns `%s` and `%s`",
               data_table_excerpt(table, header), data_table_excerpt(table, data_table_header(table, rest)))
        ->hint = "join them in one column, as in 2025-10, 2025-W44 or 2025-10-31 18:30";
    return false;
}

// ---- Dates

static bool spelling_at(const DateColumn *dates, size_t row, DateSpelling *spelling) {
    DataCell cell = data_table_cell(dates->table, row, dates->column);
    return date_spelling_read(cell.text, cell.size, spelling);
}

// Reports a cell, with what is wrong with it.
static Diagnostic *refuse_cell(const DateColumn *dates, size_t row, const char *fault) {
    const DataTable *table = dates->table;
    DataCell cell = data_table_cell(table, row, dates->column);
    if (table->is_header_row)
        return diag_error(table->diagnostics, cell.span, "the header `%s` %s", data_table_excerpt(table, cell), fault);

    return diag_error(table->diagnostics, cell.span, "`%s` in column `%s` %s", data_table_excerpt(table, cell),
                      data_table_excerpt(table, data_table_header(table, dates->column)), fault);
}

static const char *order_hint(const DateColumn *dates, DateOrder one, DateOrder other) {
    const char *keyword = dates->request->order_keyword;
    return arena_printf(dates->table->arena, "add %s %s or %s %s, or write dates as 2025-10-31", keyword,
                        date_order_name(one), keyword, date_order_name(other));
}

// Tries each order on the dates that need one. Returns the first row that day first and month first read differently,
// or SIZE_MAX.
static size_t try_orders(const DateColumn *dates, OrderTrial trials[DATE_ORDERS]) {
    for (DateOrder order = DATES_DMY; order < DATE_ORDERS; order++) trials[order].first_wrong = SIZE_MAX;
    double start = date_instant((Date){.year = dates->near_year, .month = 7, .day = 1});

    size_t differing = SIZE_MAX;
    for (size_t row = 0; row < data_table_rows(dates->table); row++) {
        DateSpelling spelling;
        if (!spelling_at(dates, row, &spelling) || !spelling.needs_order) continue;
        if (differing == SIZE_MAX && spelling.fields[0].value != spelling.fields[1].value) differing = row;

        for (DateOrder order = DATES_DMY; order < DATE_ORDERS; order++) {
            OrderTrial *trial = &trials[order];
            double instant = date_spelling_instant(&spelling, order, dates->near_year);
            if (!isnan(instant)) {
                trial->distance += fabs(instant - start);
                continue;
            }

            if (!trial->wrong) trial->first_wrong = row;
            trial->wrong++;
        }
    }
    return differing;
}

// For a column that fits no order.
static void refuse_mixed_orders(const DateColumn *dates, const OrderTrial trials[DATE_ORDERS]) {
    DateOrder likelier = trials[DATES_MDY].wrong < trials[DATES_DMY].wrong ? DATES_MDY : DATES_DMY;
    DateOrder other = likelier == DATES_DMY ? DATES_MDY : DATES_DMY;
    size_t row = trials[likelier].first_wrong;

    DateSpelling spelling;
    bool fits_other = spelling_at(dates, row, &spelling) && //
                      !isnan(date_spelling_instant(&spelling, other, dates->near_year));
    if (!fits_other) {
        refuse_cell(dates, row, "is not in the calendar");
        return;
    }

    const char *fault = "has the day first, but other dates there have the month first";
    if (other == DATES_MDY) fault = "has the month first, but other dates there have the day first";
    refuse_cell(dates, row, fault)->hint = "write all of the column's dates in one way";
}

// Returns the only order that fits the column, or DATES_UNSAID after an error.
static DateOrder settle_order(const DateColumn *dates, size_t first_row) {
    OrderTrial trials[DATE_ORDERS] = {0};
    size_t differing = try_orders(dates, trials);
    bool day_first = !trials[DATES_DMY].wrong;
    bool month_first = !trials[DATES_MDY].wrong;
    bool year_first = !trials[DATES_YMD].wrong;

    if (!day_first && !month_first) {
        if (year_first) return DATES_YMD;
        refuse_mixed_orders(dates, trials);
        return DATES_UNSAID;
    }
    if (day_first && month_first && differing != SIZE_MAX) {
        refuse_cell(dates, differing, "may have the day or the month first, and no date there tells which")->hint =
            order_hint(dates, DATES_DMY, DATES_MDY);
        return DATES_UNSAID;
    }

    // A year of two digits seldom comes first, but it may where that brings the dates nearer to the run.
    DateOrder order = day_first ? DATES_DMY : DATES_MDY;
    if (!year_first || trials[DATES_YMD].distance >= trials[order].distance) return order;

    refuse_cell(dates, first_row, "may have the year first or last")->hint = order_hint(dates, order, DATES_YMD);
    return DATES_UNSAID;
}

// `Oct 25` and `Nov 25` are months, but `Oct 25` and `Oct 26` are more likely days.
static bool are_days_without_year(const DateSpelling *a, const DateSpelling *b) {
    if (!a->may_lack_year || !b->may_lack_year) return false;
    return a->fields[0].value == b->fields[0].value && a->fields[1].value != b->fields[1].value;
}

static void refuse_date(const DateColumn *dates, size_t row, const DateSpelling *spelling) {
    DateOrder order = dates->request->order;
    if (!spelling) {
        refuse_cell(dates, row, "is not a date")->hint = "write it with its year, as in 2025-10-31";
    } else if (spelling->needs_order && order != DATES_UNSAID) {
        refuse_cell(dates, row,
                    arena_printf(dates->table->arena, "is not a date in the order %s", date_order_name(order)));
    } else {
        refuse_cell(dates, row, "is not in the calendar");
    }
}

// Fills in the instants, with NaN for an empty cell. False after an error.
static bool read_dates(const DateColumn *dates, double *instants) {
    const DataTable *table = dates->table;
    DateOrder order = dates->request->order;
    DateSpelling previous = {0};
    bool good = true;

    for (size_t row = 0; row < data_table_rows(table); row++) {
        instants[row] = NAN;
        if (!data_table_cell(table, row, dates->column).size) continue;

        DateSpelling spelling;
        bool is_date = spelling_at(dates, row, &spelling);
        if (is_date && spelling.needs_order && order == DATES_UNSAID) {
            order = settle_order(dates, row);
            if (order == DATES_UNSAID) return false;
        }
        if (is_date && are_days_without_year(&previous, &spelling)) {
            refuse_cell(dates, row, "may be a day without its year")->hint = "write the year with four digits";
            return false;
        }

        if (is_date) {
            instants[row] = date_spelling_instant(&spelling, order, dates->near_year);
            previous = spelling;
        }
        if (!isnan(instants[row])) continue;

        refuse_date(dates, row, is_date ? &spelling : NULL);
        if (diag_full(table->diagnostics)) return false;
        good = false;
    }
    return good;
}

// False after an error.
static bool read_column_of_dates(const DataTable *table, const TimeRequest *request, DataTimes *times) {
    DateColumn dates = {table, request, times->column, USUAL_YEAR};
    if (calendar_is_set(request->calendar)) {
        dates.near_year = instant_date(request->calendar->epoch).year;
        return read_dates(&dates, times->values);
    }

    // What the dates mean cannot be judged yet, so the rows stand for different times.
    if (request->may_gain_calendar) {
        times->are_dates = false;
        for (size_t row = 0; row < data_table_rows(table); row++) times->values[row] = (double)row;
        return true;
    }

    refuse_cell(&dates, 0, "is a date, but the model has no STARTDATE")->hint =
        "give the date of START and the unit of time, as in SPEC STARTDATE \"2025-10-01\"; SPEC TIMEUNIT day;";
    return false;
}

// ---- Numbers under the name of a unit

// Turns a column of years such as 2025 into dates, unless the model counts its own time so.
static void read_years_as_dates(const DataTable *table, const Calendar *calendar, DataTimes *times) {
    bool may_be_years = table->is_header_row || word_is_among(data_table_header(table, times->column), "year");
    if (!may_be_years || calendar->start >= FIRST_LIKELY_YEAR) return;

    size_t rows = data_table_rows(table);
    for (size_t row = 0; row < rows; row++) {
        double year = times->values[row];
        if (year != floor(year) || year < FIRST_LIKELY_YEAR || year > LAST_LIKELY_YEAR) return;
    }

    for (size_t row = 0; row < rows; row++)
        times->values[row] = date_instant((Date){.year = (int)times->values[row], .month = 1, .day = 1});
    times->are_dates = true;
}

// Numbers are the model's times, so those of weeks would be taken for days. False after an error.
static bool check_unit_of_header(const DataTable *table, const Calendar *calendar, size_t column) {
    static const struct {
        const char *words;
        double days;
    } units[] = {
        {"hour hours", 1.0 / 24},   {"day days", 1},     {"week weeks", 7}, {"month months", 30.4},
        {"quarter quarters", 91.3}, {"year years", 365},
    };
    const double tolerance = 0.05; // months and years vary in length

    DataCell header = data_table_header(table, column);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (!word_is_among(header, units[i].words)) continue;
        if (fabs(calendar->seconds / DAY_SECONDS / units[i].days - 1) < tolerance) return true;

        diag_error(table->diagnostics, header.span, "the column `%s` counts in another unit than the TIMEUNIT",
                   data_table_excerpt(table, header))
            ->hint =
            "write dates there, such as 2025-10 or 2025-W44; or the model's own times, under the header `time`";
        return false;
    }
    return true;
}

bool data_table_times(const DataTable *table, const TimeRequest *request, DataTimes *times) {
    *times = (DataTimes){.column = find_times(table, request)};
    if (times->column == SIZE_MAX) return false;

    size_t rows = data_table_rows(table);
    times->values = NEW_ARRAY(table->arena, double, rows);
    times->are_dates = holds_dates(table, request, times->column);
    if (!check_date_is_whole(table, request, times)) return false;

    bool good = times->are_dates ? read_column_of_dates(table, request, times)
                                 : data_table_numbers(table, times->column, times->values);
    if (!good) return false;

    for (size_t row = 0; row < rows; row++) {
        if (!isnan(times->values[row])) continue;

        diag_error(table->diagnostics, data_table_cell(table, row, times->column).span, "this row has no time")->hint =
            data_table_hint_of_second_header(table, row);
        return false;
    }
    if (times->are_dates || !calendar_is_set(request->calendar)) return true;

    read_years_as_dates(table, request->calendar, times);
    return times->are_dates || check_unit_of_header(table, request->calendar, times->column);
}

// ---- Times along the header

// Whether the first column may be one of times under a header that does not say so, as it is in `Tid,1,2,3`.
static bool may_start_with_times(const DataTable *table, const TimeRequest *request) {
    bool counts_rows = data_table_index_columns(table) && data_table_rows(table) && data_table_peek(table, 0, 0) <= 1;
    size_t first = counts_rows ? 1 : 0;
    return may_hold_numbers(table, request, first) && !spells_time(data_table_header(table, first));
}

Ids data_table_time_headers(const DataTable *table, const TimeRequest *request) {
    if (table->given_headers) return (Ids){0};

    Ids columns = {0};
    bool has_dates = false;
    for (uint32_t column = 0; column < data_table_columns(table); column++) {
        DataCell header = data_table_header(table, column);
        if (request->taken[column] || !spells_time(header)) continue;

        VEC_PUSH(table->arena, &columns, column);
        if (!data_table_is_number(header)) has_dates = true;
    }
    if (columns.count < 2) return (Ids){0};

    bool has_labels = false;
    for (size_t column = 0; column < data_table_columns(table); column++) {
        DataCell header = data_table_header(table, column);
        bool is_free = !request->taken[column];
        if (is_free && spells_time(header)) continue;

        bool has_numbers = may_hold_numbers(table, request, column);
        if (has_numbers && data_table_heads_time(header)) return (Ids){0};
        if (is_free && holds_dates(table, request, column)) return (Ids){0};
        if (!has_numbers) has_labels = true;
    }
    return has_labels && (has_dates || !may_start_with_times(table, request)) ? columns : (Ids){0};
}

bool data_table_times_across(const DataTable *table, const TimeRequest *request, const Ids *columns, DataTimes *times) {
    const DataTable *headers = data_table_of_headers(table, columns);
    TimeRequest of_headers = *request;
    of_headers.taken = NEW_ARRAY(table->arena, bool, data_table_columns(headers));
    return data_table_times(headers, &of_headers, times);
}
