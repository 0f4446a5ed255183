// A table's column of times, which holds either the model's own times or dates.
#ifndef HECTOR_DATA_TIMES_H
#define HECTOR_DATA_TIMES_H

#include "runtime/data/data_table.h"
#include "runtime/data/date_spelling.h"

// What the reader of a table knows about its times.
typedef struct {
    const Calendar *calendar;  // the model's, which need not be set
    bool may_gain_calendar;    // dates are no error even then
    DateOrder order;           // as the user gave it
    const char *order_keyword; // with which the user gives it: `DATES` or `--dates`
    const bool *taken;         // for each column, whether it is known to hold something else
    bool prefers_time;         // a column headed `time` comes before a first one headed `day` or the like
} TimeRequest;

typedef struct {
    size_t column;
    bool are_dates;
    double *values; // for each row its time, or else its instant; never NaN
} DataTimes;

// Finds the column and reads it. False after an error.
bool data_table_times(const DataTable *data_table, const TimeRequest *request, DataTimes *times);

// Lists the columns whose headers are times, where the table has no column of times but one of labels. Otherwise the
// list is empty.
Ids data_table_time_headers(const DataTable *data_table, const TimeRequest *request);
// Reads those headers as if they were the rows of a column. False after an error.
bool data_table_times_across(const DataTable *data_table, const TimeRequest *request, const Ids *columns,
                             DataTimes *times);

// A row's time in the model, whose calendar must be set if the times are dates.
static inline double data_times_at(const DataTimes *times, const Calendar *calendar, size_t row) {
    return times->are_dates ? calendar_time(calendar, times->values[row]) : times->values[row];
}

#endif
