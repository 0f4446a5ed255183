// Reads calibration's data: times in any order and with repeats, and for each series some cells, which may be gaps.
#include "compiler/study/observed.h"

#include "compiler/query/seek.h"
#include "compiler/tables/data_tables.h"
#include "runtime/experiments/bins.h"

typedef struct {
    const DataTable *data_table;
    Observations *observations;
    ObservedColumns columns;
    Loss loss;

    // For each row:
    double *times;
    double *steps; // from the run's start, with a fraction; 0 for a row that no series has
    StepPosition *positions;
} ObservationLoader;

static bool has_observations(const ObservationLoader *loader, const ObservedCells *cells) {
    for (size_t i = 0; i < cells->rows.count; i++)
        if (!data_table_is_gap(data_table_cell(loader->data_table, cells->rows.rows[i], cells->column))) return true;
    return false;
}

// A long table need not have observations for every instance and element, unless it has none at all.
static void drop_empty_series(ObservationLoader *loader) {
    size_t kept = 0;
    VEC_EACH (cells, &loader->columns.series) {
        if (cells->is_long && !has_observations(loader, cells)) continue;
        loader->columns.series.items[kept] = *cells;
        kept++;
    }
    if (kept) loader->columns.series.count = kept;
}

// A study whose measures are the series. NULL after an error.
static Study *build_study(const Package *package, const BuildOptions *options, const ObservedTable *table,
                          ObservationLoader *loader) {
    // A first build tells which of the model's values the table is about.
    const Model *model = model_build_valid(package, options);
    if (!model || !observed_columns_find(model, table, &loader->columns)) return NULL;
    drop_empty_series(loader);

    Strings patterns = {0};
    BuildOptions matched = *options;
    matched.columns = (Strings){0};
    VEC_EACH (cells, &loader->columns.series) {
        const char *pattern = cells->name;
        if (cells->expression) {
            pattern = arena_printf(model->arena, "match %zu=%s", patterns.count, cells->expression);
            VEC_PUSH(model->arena, &matched.columns, pattern);
        }
        VEC_PUSH(model->arena, &patterns, pattern);
    }

    return study_new(package, &matched, &patterns);
}

static void report_bad_time(const ObservationLoader *loader, size_t row) {
    const Study *study = loader->observations->study;
    Span span = data_table_cell(loader->data_table, row, loader->columns.times.column).span;

    const char *hint = "--start and --stop change the run";
    if (loader->columns.times.are_dates) hint = "SPEC STARTDATE and --stop change the run";
    diag_error(study->model->diagnostics, span, "the time %s is outside the run, which goes from %s to %s",
               model_time_text(study->model, loader->times[row]), model_time_text(study->model, study_time(study, 0)),
               model_time_text(study->model, study_time(study, STEP_END)))
        ->hint = hint;
}

// Fills in `times` and `steps`. False after an error.
static bool read_times(ObservationLoader *loader) {
    const Study *study = loader->observations->study;
    size_t rows = data_table_rows(loader->data_table);
    loader->times = NEW_ARRAY(study->arena, double, rows);
    loader->steps = NEW_ARRAY(study->arena, double, rows);

    VEC_EACH (cells, &loader->columns.series) {
        for (size_t i = 0; i < cells->rows.count; i++) {
            size_t row = cells->rows.rows[i];
            loader->times[row] = data_times_at(&loader->columns.times, &study->model->calendar, row);
            loader->steps[row] = steps_to_time(study->model, loader->times[row]);
            if (!isnan(loader->steps[row])) continue;

            report_bad_time(loader, row);
            return false;
        }
    }
    return true;
}

// The steps on either side of each time, rising, and each once.
static Bins needed_steps(Arena *arena, const ObservationLoader *loader) {
    size_t rows = data_table_rows(loader->data_table);
    double *needed = NEW_ARRAY(arena, double, 2 * rows);
    for (size_t row = 0; row < rows; row++) {
        needed[2 * row] = floor(loader->steps[row]);
        needed[2 * row + 1] = ceil(loader->steps[row]);
    }

    Ranking ranking = ranking_new(arena, 2 * rows);
    ranking_fill(&ranking, needed);
    return bins_of_values(arena, &ranking, SIZE_MAX);
}

// Gives the observations their steps, and each row its position among them.
static void place_times(ObservationLoader *loader) {
    Arena *arena = loader->observations->study->arena;
    Bins steps = needed_steps(arena, loader);
    VEC_EACH (step, &steps) VEC_PUSH(arena, &loader->observations->steps, (uint64_t)*step);

    size_t rows = data_table_rows(loader->data_table);
    double *before = NEW_ARRAY(arena, double, rows);
    for (size_t row = 0; row < rows; row++) before[row] = floor(loader->steps[row]);
    uint32_t *indices = NEW_ARRAY(arena, uint32_t, rows);
    bins_assign(&steps, before, rows, indices);

    loader->positions = NEW_ARRAY(arena, StepPosition, rows);
    for (size_t row = 0; row < rows; row++)
        loader->positions[row] = (StepPosition){indices[row], loader->steps[row] - before[row]};
}

// Reads one observation, or NaN for a gap. False after an error.
static bool read_value(const ObservationLoader *loader, const ObservedCells *cells, size_t row, NumberStyle style,
                       double *value) {
    if (!data_table_value(loader->data_table, row, cells->column, style, value)) return false;

    Diagnostics *diagnostics = loader->observations->study->model->diagnostics;
    if (loss_is_for_counts(loader->loss) && *value < 0) {
        diag_error(diagnostics, data_table_cell(loader->data_table, row, cells->column).span,
                   "the %s loss is for counts, and this %s is below 0", LOSS_NAMES[loader->loss], cells->name);
        return false;
    }
    if (loader->loss == LOSS_LOGNORMAL && *value <= 0) {
        diag_error(diagnostics, data_table_cell(loader->data_table, row, cells->column).span,
                   "the lognormal loss is for values above 0, and this %s is not", cells->name)
            ->hint = "--loss negbin suits counts, and an empty cell is left out";
        return false;
    }
    return true;
}

// Adds a measure's series, without its gaps. False after an error.
static bool read_series(ObservationLoader *loader, size_t measure) {
    const Study *study = loader->observations->study;
    const ObservedCells *cells = &loader->columns.series.items[measure];
    size_t most = cells->rows.count;
    Observed series = {
        .name = cells->expression ? cells->name : study->measures.items[measure].name,
        .measure = measure,
        .column = cells->column,
        .times = NEW_ARRAY(study->arena, double, most),
        .values = NEW_ARRAY(study->arena, double, most),
        .positions = NEW_ARRAY(study->arena, StepPosition, most),
    };
    NumberStyle style = {.has_gaps = true,
                         .in_percent = is_percent(study->measures.items[measure].variable->unit_text)};

    bool sound = true;
    for (size_t i = 0; i < most; i++) {
        size_t row = cells->rows.rows[i];
        double value;
        if (!read_value(loader, cells, row, style, &value)) sound = false;
        if (isnan(value)) continue;

        series.values[series.count] = value;
        series.times[series.count] = loader->times[row];
        series.positions[series.count] = loader->positions[row];
        series.count++;
    }
    if (!sound) return false;

    if (!series.count) {
        diag_error(study->model->diagnostics, data_table_header(loader->data_table, cells->column).span,
                   "the column %s has no observations", cells->name);
        return false;
    }
    VEC_PUSH(study->arena, &loader->observations->series, series);
    return true;
}

bool observations_read(const Package *package, const BuildOptions *options, const ObservedTable *table, Loss loss,
                       Observations *observations) {
    ObservationLoader loader = {.data_table = table->data_table, .observations = observations, .loss = loss};
    *observations = (Observations){.study = build_study(package, options, table, &loader)};
    if (!observations->study || !read_times(&loader)) return false;
    place_times(&loader);

    bool sound = true;
    assert(observations->study->measures.count >= loader.columns.series.count);
    for (size_t measure = 0; measure < loader.columns.series.count; measure++)
        if (!read_series(&loader, measure)) sound = false;
    return sound;
}

void observed_simulate(const Observed *series, const double *results, size_t measures, double *simulated) {
    for (size_t i = 0; i < series->count; i++) {
        StepPosition position = series->positions[i];
        const double *at = results + position.step * measures + series->measure;

        // An observation at the last step has no next one to read.
        double value = at[0];
        if (position.part > 0) value += (at[measures] - value) * position.part;
        simulated[i] = value;
    }
}
