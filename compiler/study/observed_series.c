// A table of observations, read to be drawn. Unlike those that are fitted, they may lie outside the run.
#include <string.h>

#include "compiler/query/variants.h"
#include "compiler/study/observed_columns.h"
#include "compiler/tables/data_tables.h"

typedef struct {
    Arena *arena;
    Map by_name;
} ObservedVariables;

static void note_variable(void *context, const char *name, const Variable *variable, uint32_t row) {
    (void)row;
    ObservedVariables *variables = context;
    *map_slot(variables->arena, &variables->by_name, name, strlen(name)) = (void *)variable;
}

// Each series' name to its variable.
static Map find_variables(const Model *model, const ObservedColumns *columns) {
    Strings names = {0};
    VEC_EACH (cells, &columns->series) VEC_PUSH(model->arena, &names, cells->name);

    Outputs outputs = {0};
    ObservedVariables variables = {.arena = model->arena};
    if (select_values(model, &names, &outputs)) outputs_visit(model, &outputs, note_variable, &variables);
    return variables.by_name;
}

// False after an error.
static bool read_series(const Model *model, const DataTable *data_table, const ObservedColumns *columns,
                        const ObservedCells *cells, const Variable *variable, ObservedSeries *series) {
    size_t count = cells->rows.count;
    double *times = NEW_ARRAY(model->arena, double, count);
    double *values = NEW_ARRAY(model->arena, double, count);
    *series = (ObservedSeries){cells->name, times, values, count};

    NumberStyle style = {.has_gaps = true, .in_percent = is_percent(variable->unit_text)};
    bool sound = true;
    for (size_t i = 0; i < count; i++) {
        size_t row = cells->rows.rows[i];
        times[i] = data_times_at(&columns->times, &model->calendar, row);
        if (!data_table_value(data_table, row, cells->column, style, &values[i])) sound = false;
    }
    return sound;
}

bool observed_series_read(const Model *model, const ObservedTable *table, ObservedSeriesList *observed) {
    ObservedColumns columns = {0};
    if (!observed_columns_find(model, table, &columns)) return false;

    Map variables = find_variables(model, &columns);
    bool sound = true;
    VEC_EACH (cells, &columns.series) {
        const Variable *variable = map_get(&variables, cells->name, strlen(cells->name));
        assert(variable);

        ObservedSeries series;
        if (!read_series(model, table->data_table, &columns, cells, variable, &series)) sound = false;
        VEC_PUSH(model->arena, observed, series);
    }
    return sound;
}

bool observed_series_for(const Package *package, BuildOptions options, const Strings *defines,
                         const ObservedTable *table, ObservedSeriesList *observed, Strings *patterns) {
    options.define = defines->items[0];
    const Model *model = variant_build(package, &options, defines);
    if (!model || !observed_series_read(model, table, observed)) return false;

    if (!patterns->count) {
        VEC_EACH (series, observed) VEC_PUSH(model->arena, patterns, series->name);
    }
    return true;
}
