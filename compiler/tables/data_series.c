// Time series from files: the cells that a DATA reads for one instance or element become a curve over time.
#include "compiler/tables/data_tables.h"
#include "compiler/tables/member_sources.h"
#include "runtime/base/number.h"
#include "runtime/chart/heading.h"

// One DATA and its file.
typedef struct {
    MemberSource *source;
    DataTimes times;     // of the rows, or of the source's `time_columns`
    RowGroup time_order; // the places in `time_columns`, from the earliest
    Variable *curves;    // where instances or elements may differ: the number of each one's curve; or else NULL
    Map curve_of;        // SourceCells to the number of their curve
    Ids read;            // those numbers
} SeriesLoader;

// ---- Times

// Reports the first time that does not follow the one before it.
static bool check_rising(const SeriesLoader *series) {
    const MemberSource *source = series->source;
    const double *times = series->times.values;

    for (size_t row = 1; row < data_table_rows(source->data_table); row++) {
        if (times[row] > times[row - 1]) continue;

        Span span = data_table_cell(source->data_table, row, series->times.column).span;
        Diagnostic *error = diag_error(source->model->diagnostics, span, "times must rise, but %s follows %s",
                                       NUMBER_TEXT(times[row]), NUMBER_TEXT(times[row - 1]));
        if (source->table->rank) error->hint = source_hint_of_key(source, row - 1, row);
        if (!error->hint && series->times.column == 0) error->hint = "the first column is the time";
        return false;
    }
    return true;
}

// False after an error.
static bool read_order(const MemberSource *source, DateOrder *order) {
    const Node *clause = source_clause(source, FROM_DATES);
    *order = clause ? date_order_named(clause->name->text) : DATES_UNSAID;
    if (!clause || *order != DATES_UNSAID) return true;

    diag_error(source->model->diagnostics, clause->span, "DATES is DMY, MDY or YMD");
    return false;
}

// Whether there is no run to hold the data against: a MODEL alone has none yet, and a STARTDATE may be wrong.
static bool lacks_run(const Model *model) {
    if (model->specs[SPEC_STARTDATE] && !calendar_is_set(&model->calendar)) return true;
    return model->metamodels.count && !model->define;
}

// Reads the times along the header, and sorts them. False after an error.
static bool read_times_across(SeriesLoader *series, const TimeRequest *request) {
    const MemberSource *source = series->source;
    const Ids *columns = &source->time_columns;
    if (!data_table_times_across(source->data_table, request, columns, &series->times)) return false;

    const double *times = series->times.values;
    RowGroup order = row_groups_make(source->model->arena, columns->count, NULL, 0, times).groups.items[0];
    series->time_order = order;
    for (size_t i = 1; i < order.count; i++) {
        if (times[order.rows[i]] != times[order.rows[i - 1]]) continue;

        DataCell header = data_table_header(source->data_table, columns->items[order.rows[i]]);
        diag_error(source->model->diagnostics, header.span, "this is a second column for the time %.*s",
                   (int)header.size, header.text)
            ->hint = "remove one of the two, or add them up";
        return false;
    }
    return true;
}

// False after an error.
static bool read_times(SeriesLoader *series) {
    MemberSource *source = series->source;
    TimeRequest request = {
        .calendar = &source->model->calendar,
        .may_gain_calendar = lacks_run(source->model),
        .order_keyword = "DATES",
        .taken = source->table->taken,
    };
    if (!read_order(source, &request.order)) return false;

    if (source->values == NO_COLUMN) source->time_columns = data_table_time_headers(source->data_table, &request);
    if (source->time_columns.count) return read_times_across(series, &request);
    if (!data_table_times(source->data_table, &request, &series->times)) return false;

    if (series->times.column == source->values) {
        diag_error(source->model->diagnostics, source->node->span,
                   "the column of values is also the only one of times");
        return false;
    }
    source->table->taken[series->times.column] = true;

    // Numbers that do not rise may be no times at all, which dates and a long table's times surely are.
    return series->times.are_dates || source_may_be_long(source) || check_rising(series);
}

void move_dated_series(Model *model, double start) {
    VEC_EACH (number, &model->build->dated_curves) {
        const Curve *curve = &model->library.curves.items[*number];
        double *times = (double *)curve->x;
        for (uint32_t i = 0; i < curve->count; i++) times[i] += start - model->calendar.start;
    }
    model->calendar.start = start;
}

// ---- Curves

// What tells a curve from the DATA's others: its keys, or its column's header, or both.
static const Name *curve_label(const SeriesLoader *series, SourceCells cells, uint32_t row) {
    const MemberSource *source = series->source;
    if (source->time_columns.count) {
        if (!long_table_keys(source->table)) return source->variable->name;
        return name_of(&source->model->workspace->names, long_table_names(source->table, row, true));
    }

    const Name *header = cell_name(source->model, data_table_header(source->data_table, cells.column));
    if (!long_table_keys(source->table)) return header;

    const char *keys = long_table_names(source->table, row, true);
    if (source->values == NO_COLUMN) keys = arena_printf(source->model->arena, "%s,%s", keys, header->text);
    return name_of(&source->model->workspace->names, keys);
}

// Reports the first two rows of the group that have one time.
static bool check_distinct(const SeriesLoader *series, RowGroup group, const Name *label) {
    const MemberSource *source = series->source;
    const double *times = series->times.values;
    if (source->time_columns.count && group.count > 1) {
        source_report_repeat(source, group.rows[0], group.rows[1], label->text);
        return false;
    }

    for (size_t i = 1; i < group.count; i++) {
        if (times[group.rows[i]] != times[group.rows[i - 1]]) continue;

        DataCell time = data_table_cell(source->data_table, group.rows[i], series->times.column);
        const char *what = arena_printf(source->model->arena, "\"%s\" at %s%.*s", label->text,
                                        series->times.are_dates ? "" : "time ", (int)time.size, time.text);
        source_report_repeat(source, group.rows[i - 1], group.rows[i], what);
        return false;
    }
    return true;
}

// Fills in a curve's points, and the row of each, or its column where the times run along the header. A gap has no
// point, so the line between its neighbours spans it. False after an error.
static bool read_points(const SeriesLoader *series, RowGroup group, size_t column, Curve *curve, uint32_t *places) {
    const MemberSource *source = series->source;
    bool across = source->time_columns.count;
    RowGroup moments = across ? series->time_order : group;
    double *x = NEW_ARRAY(source->model->arena, double, moments.count);
    double *y = NEW_ARRAY(source->model->arena, double, moments.count);
    *curve = (Curve){x, y, 0};

    bool good = true;
    for (size_t i = 0; i < moments.count; i++) {
        uint32_t moment = moments.rows[i];
        uint32_t place = across ? source->time_columns.items[moment] : moment;
        const ColumnReader *reader = source_reader(source, across ? place : column);
        if (!reader) return false;

        if (!column_read(reader, across ? group.rows[0] : place, &y[curve->count])) good = false;
        if (isnan(y[curve->count])) continue;

        x[curve->count] = data_times_at(&series->times, &source->model->calendar, moment);
        places[curve->count] = place;
        curve->count++;
    }
    return good;
}

static void report_no_numbers(const SeriesLoader *series, SourceCells cells, const Name *label) {
    const MemberSource *source = series->source;
    if (source->time_columns.count) {
        size_t row = source->table->groups.groups.items[cells.group].rows[0];
        Span span = data_table_cell(source->data_table, row, 0).span;
        diag_error(source->model->diagnostics, span, "the row for %s has no numbers", label->text);
        return;
    }

    DataCell header = data_table_header(source->data_table, cells.column);
    bool is_long = long_table_keys(source->table);

    diag_error(source->model->diagnostics, header.span, "the column \"%.*s\" has no numbers%s%s", (int)header.size,
               header.text, is_long ? " for " : "", is_long ? label->text : "");
}

// Returns the number of a new curve for a row of the member, or NONE after an error.
static uint32_t read_curve(SeriesLoader *series, SourceCells cells, uint32_t row) {
    const MemberSource *source = series->source;
    Model *model = source->model;
    RowGroup group = source->table->groups.groups.items[cells.group];
    const Name *label = curve_label(series, cells, row);

    Curve curve;
    bool across = source->time_columns.count;
    uint32_t *places = NEW_ARRAY(model->arena, uint32_t, across ? source->time_columns.count : group.count);
    if (!check_distinct(series, group, label) || !read_points(series, group, cells.column, &curve, places)) return NONE;
    if (!curve.count) {
        report_no_numbers(series, cells, label);
        return NONE;
    }

    uint32_t number = model_add_curve(model, curve, (CurveName){source->variable, label});
    VEC_PUSH(model->arena, &series->read, number);
    if (series->times.are_dates) VEC_PUSH(model->arena, &model->build->dated_curves, number);

    size_t place = across ? group.rows[0] : cells.column;
    note_data_table_use(model, (DataTableUse){source->data_table, DATA_TABLE_SERIES, place, places, .curve = number,
                                              .class = source->class, .across = across, .row = row,
                                              .member = series->curves ? source->variable : NULL});
    return number;
}

// Returns the number of the curve for a row of the member, or NONE after an error.
static uint32_t curve_of_row(SeriesLoader *series, uint32_t row) {
    SourceCells cells;
    if (!source_find(series->source, row, &cells)) return NONE;

    Arena *arena = series->source->model->arena;
    void **known = map_slot(arena, &series->curve_of, &cells, sizeof cells);
    if (!*known) {
        uint32_t number = read_curve(series, cells, row);
        *known = arena_copy(arena, &number, sizeof number);
    }
    return *(const uint32_t *)*known;
}

// ---- Whether the data covers the run

// Such as `the run, from 0 to 10, outlasts the data of Sales: "North" goes from 2 to 8`.
static const char *describe_coverage(const Model *model, uint32_t number, const char *verb) {
    const Clock *clock = &model->clock;
    const Curve *curve = &model->library.curves.items[number];
    CurveName name = model->curve_names.items[number];

    const char *end = "its UNTIL";
    if (clock->ending != ENDS_BY_UNTIL) end = model_time_text(model, clock_time(clock, (double)clock->steps));
    return arena_printf(model->arena, "the run, from %s to %s, %s the data of %s: \"%s\" goes from %s to %s",
                        model_time_text(model, clock->start), end, verb, name.variable->name->text, name.label->text,
                        model_time_text(model, curve->x[0]), model_time_text(model, curve->x[curve->count - 1]));
}

static void report_no_coverage(const Model *model, const SeriesLoader *series, uint32_t curve) {
    const char *message = describe_coverage(model, curve, "lies wholly outside");
    Diagnostic *error = diag_error(model->diagnostics, series->source->node->name_span, "%s", message);

    error->hint = "write the file's times in the model's time, or change SPEC START and STOP";
    if (calendar_is_set(&model->calendar))
        error->hint = "numbers in the file are the model's times; write dates there, such as 2025-01-01, or format "
                      "the sheet's cells as dates";
    if (series->times.are_dates) error->hint = "change SPEC STARTDATE or STOP";
}

static void warn_of_partial_coverage(const Model *model, const SeriesLoader *series, uint32_t curve) {
    const char *verb = model->clock.ending == ENDS_BY_UNTIL ? "may outlast" : "outlasts";
    const char *message = describe_coverage(model, curve, verb);
    Diagnostic *warning = diag_warning(model->diagnostics, series->source->node->name_span, "%s", message);
    warning->hint = arena_printf(model->arena,
                                 "outside its data, it keeps the nearest value; to repeat a season, read it at another "
                                 "time, as in %s(MOD(TIME, 12))",
                                 series->source->node->name->text);
}

// Words the same for those who see only the results. `early` and `late` are the ends of the run that lack data.
static void record_held_data(Model *model, uint32_t number, bool early, bool late) {
    const Curve *curve = &model->library.curves.items[number];
    double start = curve->x[0];
    double end = curve->x[curve->count - 1];
    const char *first = heading_span(model->arena, &model->calendar, NULL, start, start);
    const char *last = heading_span(model->arena, &model->calendar, NULL, end, end);

    Text text = {.arena = model->arena};
    text_add(&text, model->curve_names.items[number].variable->name->text);

    if (early) text_addf(&text, " keeps its first value before %s", first);
    if (early && late) text_add(&text, ", and");
    if (late) text_addf(&text, " keeps its last value after %s", last);
    VEC_PUSH(model->arena, &model->held_data, text_string(&text));
}

// Reports the first series that misses the run, or else the first that covers only a part of it.
static void check_coverage(Model *model, const SeriesLoader *series) {
    // The SPECs are not worked out for an editor.
    if (lacks_run(model) || model->workspace->symbol_index) return;

    // The run's times say nothing of data that equations read only at times of their own.
    const Variable *data = series->source->variable;
    if (data->series->read && !data->read) return;

    const Clock *clock = &model->clock;
    double slack = EDGE_TOLERANCE * clock->dt;
    double end = clock_time(clock, (double)clock->steps);

    uint32_t partial = NONE;
    VEC_EACH (number, &series->read) {
        const Curve *curve = &model->library.curves.items[*number];
        double first = curve->x[0];
        double last = curve->x[curve->count - 1];
        if (first > end + slack || last < clock->start - slack) {
            report_no_coverage(model, series, *number);
            return;
        }

        bool falls_short = first > clock->start + slack || last < end - slack;
        if (falls_short && partial == NONE) partial = *number;
    }
    if (partial == NONE) return;

    const Curve *curve = &model->library.curves.items[partial];
    warn_of_partial_coverage(model, series, partial);
    record_held_data(model, partial, curve->x[0] > clock->start + slack, curve->x[curve->count - 1] < end - slack);
}

// ---- Loading

// Gives each instance, or each element, its curve. False after an error.
static bool read_own_curves(Model *model, SeriesLoader *series) {
    MemberSource *source = series->source;
    series->curves->given = NEW_ARRAY(model->arena, double, table_rows(model, source->class->table).count);
    if (!source_read_keys(source)) return false;

    bool across = source->time_columns.count;
    if (across) source_match_labels(source);
    if (!source_group(source, across ? NULL : series->times.values)) return false;

    for (uint32_t i = 0; i < source->class->rows.count; i++) {
        uint32_t row = rows_at(source->class->rows, i);
        if (!source_covers(source, row)) continue;

        uint32_t curve = curve_of_row(series, row);
        if (curve == NONE) return false;
        series->curves->given[row] = curve;
    }
    return true;
}

// What waits for the instances and the SPECs.
static void finish_series(Model *model, void *subject) {
    SeriesLoader *series = subject;
    if (series->curves && !read_own_curves(model, series)) return;

    // A scenario that is not activated may be about other years.
    const Connection *connection = series->source->variable->connection;
    if (connection && connection_is_whole(connection) && !connection_is_active(connection, 0)) return;
    check_coverage(model, series);
}

// Returns the curve that all of the member's rows share, or NONE after an error.
static uint32_t read_shared_curve(SeriesLoader *series) {
    MemberSource *source = series->source;
    bool across = source->time_columns.count;
    if (!across && !source_choose_values(source)) return NONE;
    if (!source_group(source, across ? NULL : series->times.values)) return NONE;
    return curve_of_row(series, 0);
}

static void note_times(const SeriesLoader *series, bool has_own_columns) {
    const MemberSource *source = series->source;
    const DataTable *data_table = source->data_table;
    if (!source->time_columns.count) {
        note_data_table_use(source->model,
                            (DataTableUse){data_table, DATA_TABLE_TIMES, series->times.column,
                                           .instants = series->times.are_dates ? series->times.values : NULL,
                                           .by_instance = has_own_columns});
        return;
    }

    VEC_EACH (column, &source->time_columns)
        note_data_table_use(source->model, (DataTableUse){data_table, DATA_TABLE_HEADER_TIME, .place = *column});

    // Without a column of labels, the table would not be known for one of this kind.
    if (!source->table->rank)
        note_data_table_use(source->model,
                            (DataTableUse){data_table, DATA_TABLE_KEYS, .place = label_column(data_table)});
}

const Term *load_series(Model *model, Variable *variable, Class *class, const Node *data) {
    SeriesLoader *series = NEW(model->arena, SeriesLoader);
    MemberSource *source = source_open(model, variable, class, data);
    series->source = source;
    if (!source || !read_times(series)) return &term_error;
    model_defer(model, finish_series, series);

    bool has_own_columns = source->values == NO_COLUMN && class != model->globals;
    note_times(series, has_own_columns);
    if (has_own_columns || source_may_be_long(source)) {
        series->curves = model_add_hidden(model, class, variable, VAR_GIVEN, "curve");
        return variable_term(model, series->curves);
    }

    uint32_t curve = read_shared_curve(series);
    return curve == NONE ? &term_error : term_number(model->arena, curve);
}
