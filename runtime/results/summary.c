// Columns are sorted into families as they are declared, and families become tracks at the first row.
#include "runtime/results/summary.h"

#include <math.h>
#include <string.h>

enum {
    NOWHERE = UINT16_MAX, // the place of a column that is not shown
    LONGEST_FAMILY = 256,
    MOST_TRACKS = SUMMARY_VARIABLES * SUMMARY_APART,
    LEADING_COLUMNS = 2, // the run's name and the axis
};

// A column, or those that differ only in their subscripts.
typedef struct ColumnFamily {
    const char *name;
    const char *unit;
    Strings elements; // the names of the first columns
    size_t count;
    bool apart;          // each column has a track
    uint16_t index;      // in the summary's list
    uint16_t next_track; // for its next column, while the tracks are planned
} ColumnFamily;

// Writes the name with `*` for its subscripts, and returns the length; 0 where it has none, or is too long.
static size_t wildcard(const char *name, char out[LONGEST_FAMILY]) {
    const char *open = strchr(name, '[');
    const char *close = open ? strchr(open, ']') : NULL;
    if (!close || strlen(name) >= LONGEST_FAMILY - 1) return 0;

    size_t head = (size_t)(open + 1 - name);
    size_t tail = strlen(close);
    memcpy(out, name, head);
    out[head] = '*';
    memcpy(out + head + 1, close, tail + 1);
    return head + 1 + tail;
}

bool summary_is_in_family(const char *name, const char *family) {
    char pattern[LONGEST_FAMILY];
    return wildcard(name, pattern) && !strcmp(pattern, family);
}

bool track_is_one_of_many(const Track *track) {
    return track->siblings > SUMMARY_APART;
}

bool track_stands_alone(const Track *track, const ObservedSeriesList *observed) {
    return track_is_one_of_many(track) && observations_include(observed, track->name);
}

const char *track_subscripts(Arena *arena, const Track *track) {
    if (strcmp(track->name, track->family) == 0) return track->name;

    const char *first = strchr(track->name, '[') + 1;
    return arena_string(arena, first, strcspn(first, "]"));
}

// A column's family, which is added if it is new. NULL if there is no room for that.
static ColumnFamily *family_of(Summary *summary, const char *name, const char *unit) {
    char pattern[LONGEST_FAMILY];
    size_t size = wildcard(name, pattern);
    ColumnFamily *family = size ? map_get(&summary->families, pattern, size) : NULL;
    if (family) return family;
    if (summary->family_list.count >= SUMMARY_VARIABLES + LEADING_COLUMNS) return NULL;

    Arena *arena = summary->arena;
    family = NEW(arena, ColumnFamily);
    family->name = arena_printf(arena, "%s", size ? pattern : name);
    if (unit && *unit) family->unit = arena_printf(arena, "%s", unit);
    family->index = (uint16_t)summary->family_list.count;

    VEC_PUSH(arena, &summary->family_list, family);
    if (size) *map_slot(arena, &summary->families, pattern, size) = family;
    return family;
}

void summary_column(Summary *summary, const char *name, const char *unit) {
    ColumnFamily *family = family_of(summary, name, unit);
    if (!family) {
        VEC_PUSH(summary->arena, &summary->places, NOWHERE);
        summary->hidden_columns++;
        return;
    }

    VEC_PUSH(summary->arena, &summary->places, family->index);
    if (family->count < SUMMARY_VARIABLES)
        VEC_PUSH(summary->arena, &family->elements, arena_printf(summary->arena, "%s", name));
    family->count++;
}

// Sets apart the arrays of up to `most` elements, in their order, where that leaves no more than `room` tracks.
static void set_apart(Summary *summary, size_t most, size_t room) {
    size_t tracks = 0;
    VEC_EACH (family, &summary->family_list) tracks += (*family)->apart ? (*family)->count : 1;

    VEC_EACH (item, &summary->family_list) {
        ColumnFamily *family = *item;
        if (family->apart || family->count > most || family->count > family->elements.count) continue;
        if (tracks + family->count - 1 > room) continue;

        family->apart = true;
        tracks += family->count - 1;
    }
}

// Where runs are compared each track needs a panel, and one array's must not crowd out the other variables.
static void choose_arrays_apart(Summary *summary) {
    bool compares_runs = summary->axis_column > 0;
    set_apart(summary, SUMMARY_APART, SIZE_MAX);
    set_apart(summary, summary->named, MOST_TRACKS);
    if (summary->charted)
        set_apart(summary, SUMMARY_CHARTED_APART, compares_runs ? SUMMARY_PANELS + LEADING_COLUMNS : MOST_TRACKS);
}

static void add_track(Summary *summary, const ColumnFamily *family, const char *name, size_t elements) {
    Track track = {.name = name, .unit = family->unit, .family = family->name, .elements = elements};
    track.siblings = family->apart ? family->count : 1;
    VEC_PUSH(summary->arena, &summary->tracks, track);
}

static void add_tracks(Summary *summary, ColumnFamily *family) {
    family->next_track = (uint16_t)summary->tracks.count;
    if (!family->apart) {
        add_track(summary, family, family->name, family->count);
        return;
    }

    for (size_t i = 0; i < family->count; i++) add_track(summary, family, family->elements.items[i], 1);
}

// Makes the tracks, and turns each column's place from its family into its track.
static void plan_tracks(Summary *summary, size_t axis_column) {
    summary->planned = true;
    summary->axis_column = axis_column;
    summary->from = NAN;
    summary->to = NAN;
    summary->at = NAN;

    choose_arrays_apart(summary);
    VEC_EACH (family, &summary->family_list) add_tracks(summary, *family);
    VEC_EACH (place, &summary->places) {
        if (*place == NOWHERE) continue;

        ColumnFamily *family = summary->family_list.items[*place];
        *place = family->next_track;
        if (family->apart) family->next_track++;
    }
    if (axis_column >= summary->places.count) return;

    // The axis's own track gets no values.
    const Track *axis = &summary->tracks.items[summary->places.items[axis_column]];
    summary->axis = axis->name;
    summary->axis_unit = axis->unit;
    summary->places.items[axis_column] = NOWHERE;
}

// Adds the finite values to the track's figures for this row.
static void count_values(Track *track, const double *values, size_t count) {
    if (!track->counted) {
        track->sum = 0;
        track->low = INFINITY;
        track->high = -INFINITY;
    }

    // Copies stay in registers for all of a large array's values.
    size_t counted = track->counted;
    double sum = track->sum;
    double low = track->low;
    double high = track->high;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        if (!isfinite(value)) continue;

        counted++;
        sum += value;
        if (value < low) low = value;
        if (value > high) high = value;
    }

    track->counted = counted;
    track->sum = sum;
    track->low = low;
    track->high = high;
}

void summary_numbers(Summary *summary, const double *values, size_t count) {
    if (!summary->planned) plan_tracks(summary, 0);

    size_t first = summary->column;
    summary->column += count;
    if (first <= summary->axis_column && summary->axis_column < summary->column)
        summary->at = values[summary->axis_column - first];

    // Cells past the declared columns are ignored.
    if (first >= summary->places.count) return;
    if (count > summary->places.count - first) count = summary->places.count - first;

    // Neighbouring columns of one track are counted together.
    const uint16_t *places = summary->places.items + first;
    size_t start = 0;
    while (start < count) {
        size_t end = start + 1;
        while (end < count && places[end] == places[start]) end++;

        if (places[start] != NOWHERE) count_values(&summary->tracks.items[places[start]], values + start, end - start);
        start = end;
    }
}

static void begin_run(Summary *summary, const char *name) {
    summary->run = name ? arena_printf(summary->arena, "%s", name) : NULL;
    if (summary->runs.count == SUMMARY_RUNS) {
        summary->hidden_runs++;
    } else {
        VEC_PUSH(summary->arena, &summary->runs, summary->run);
    }
}

void summary_text(Summary *summary, const char *text) {
    // A table that starts with a text has the run's name there, and its axis next.
    if (!summary->planned) plan_tracks(summary, 1);

    bool names_run = summary->column == 0;
    summary->column++;
    if (names_run && (!summary->run || strcmp(summary->run, text) != 0)) begin_run(summary, text);
}

// The row that a track has just counted.
static SeriesRow row_of(const Track *track, double at) {
    if (!track->counted) return (SeriesRow){.at = at, .value = NAN, .low = NAN, .high = NAN};

    // Rounding, or a sum that overflows, must not take the mean outside its elements.
    double mean = track->sum;
    if (track->counted > 1) mean = fmax(track->low, fmin(track->high, track->sum / (double)track->counted));
    return (SeriesRow){.at = at, .value = mean, .low = track->low, .high = track->high};
}

// Adds the row to the track's series in the current run, which starts at its first value.
static void record(Summary *summary, Track *track) {
    Series **series = &track->runs[summary->runs.count - 1];
    if (!*series && !track->counted) return;

    if (!*series) *series = NEW(summary->arena, Series);
    series_add(summary->arena, *series, row_of(track, summary->at), summary->most_buckets);
}

void summary_end_row(Summary *summary) {
    if (!summary->runs.count) begin_run(summary, NULL);

    if (isfinite(summary->at) && !summary->hidden_runs) {
        VEC_EACH (track, &summary->tracks) record(summary, track);
        if (isnan(summary->from) || summary->at < summary->from) summary->from = summary->at;
        if (isnan(summary->to) || summary->at > summary->to) summary->to = summary->at;
    }

    VEC_EACH (track, &summary->tracks) track->counted = 0;
    summary->rows++;
    summary->column = 0;
}

const char *summary_omissions(const Summary *summary, size_t more) {
    size_t columns = summary->hidden_columns + more;
    size_t runs = summary->hidden_runs;
    if (!columns && !runs) return NULL;

    Text text = {.arena = summary->arena};
    text_add(&text, "Not shown: ");
    if (columns) text_addf(&text, "%zu more variable%s (choose with --select)", columns, plural_s(columns));
    if (columns && runs) text_add(&text, " and ");
    if (runs) text_addf(&text, "%zu more run%s", runs, plural_s(runs));
    text_add_char(&text, '.');
    return text_string(&text);
}
