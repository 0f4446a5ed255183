// The analysis as data: JSON, and a table of scores.
#include "compiler/loops/present.h"
#include "compiler/loops/wording.h"
#include "compiler/query/timeline.h"
#include "runtime/base/json.h"

static void write_numbers(Text *out, const char *key, const double *numbers, size_t count) {
    json_open_array(out, key);
    for (size_t i = 0; i < count; i++) json_write_number(out, NULL, numbers[i]);
    json_close_array(out);
}

static void write_loop(Text *out, const ScoredLoop *loop, size_t times) {
    json_open_object(out, NULL);
    json_write_string(out, "id", loop->id);
    json_write_string(out, "polarity", loop_polarity_name(loop->polarity));

    json_open_array(out, "variables");
    VEC_EACH (stop, &loop->stops) json_write_string(out, NULL, stop->name);
    json_close_array(out);

    json_open_array(out, "delayed");
    VEC_EACH (stop, &loop->stops)
        if (stop->delayed) json_write_string(out, NULL, stop->name);
    json_close_array(out);

    json_open_array(out, "grouped");
    VEC_EACH (stop, &loop->stops)
        if (stop->grouped) json_write_string(out, NULL, stop->name);
    json_close_array(out);

    json_write_number(out, "alike", (double)loop->alike);
    json_write_number(out, "mean", loop->mean);
    write_numbers(out, "score", loop->score, times);
    json_close_object(out);
}

bool loops_write_json(const LoopAnalysis *analysis, Arena *arena, Sink sink) {
    Text out = {.arena = arena};
    json_open_object(&out, NULL);
    json_write_string(&out, "summary", say_finding(arena, analysis));
    json_write_bool(&out, "complete", analysis->complete);
    json_write_number(&out, "count", (double)analysis->loop_count);

    json_open_array(&out, "cautions");
    VEC_EACH (subsystem, &analysis->subsystems) {
        Strings cautions = say_cautions(arena, analysis, subsystem);
        VEC_EACH (caution, &cautions) json_write_string(&out, NULL, *caution);
    }
    json_close_array(&out);

    json_new_line(&out, 1);
    write_numbers(&out, "time", analysis->times, analysis->time_count);

    json_new_line(&out, 1);
    json_open_array(&out, "loops");
    VEC_EACH (loop, &analysis->loops) {
        json_new_line(&out, 2);
        write_loop(&out, *loop, analysis->time_count);
        if (!json_flush(&out, sink)) return false;
    }
    json_close_array(&out);

    json_close_object(&out);
    text_add_char(&out, '\n');
    return text_flush(&out, sink);
}

// `R1: Population > Births`
static const char *column_name(Arena *arena, const ScoredLoop *loop) {
    size_t count;
    const LoopStop *stops = shown_stops(arena, loop, &count);

    Text name = {.arena = arena};
    text_addf(&name, "%s: %s", loop->id, stops[0].name);
    for (size_t i = 1; i < count; i++) text_addf(&name, " > %s", stops[i].name);
    return text_string(&name);
}

void loops_write_table(const LoopAnalysis *analysis, Arena *arena, Writer *writer) {
    const Model *model = analysis->model;
    const char *date_header = timeline_date_header(model);

    writer_column(writer, "time", model->time_unit_text);
    if (date_header) writer_column(writer, date_header, NULL);
    VEC_EACH (loop, &analysis->loops) writer_column(writer, column_name(arena, *loop), NULL);

    for (size_t time = 0; time < analysis->time_count; time++) {
        writer_numbers(writer, &analysis->times[time], 1);
        if (date_header) writer_date(writer, &model->calendar, analysis->times[time]);
        VEC_EACH (loop, &analysis->loops) writer_numbers(writer, &(*loop)->score[time], 1);
        if (!writer_end_row(writer)) return;
    }
}
