// What the terminal view and the charts keep of a table of results. However many rows and columns there are, it holds
// a bounded number of series, each of a bounded size.
#ifndef HECTOR_SUMMARY_H
#define HECTOR_SUMMARY_H

#include "runtime/base/calendar.h"
#include "runtime/base/map.h"
#include "runtime/base/text.h"
#include "runtime/results/observations.h"
#include "runtime/results/series.h"

enum {
    SUMMARY_VARIABLES = 100, // an array's member counts once
    SUMMARY_RUNS = 24,
    SUMMARY_PANELS = 40,
    SUMMARY_APART = 6,          // so many elements of an array each have a track; more may be taken together
    SUMMARY_CHARTED_APART = 24, // so many have in a chart, while there is room
};

// A column, or the columns of a large array.
typedef struct {
    const char *name, *unit;
    const char *family; // `Team[*].Output` for `Team[3].Output`; one pointer for the whole array
    size_t elements;
    size_t siblings;            // how many tracks the array has
    Series *runs[SUMMARY_RUNS]; // NULL where a run has no such variable
    double sum, low, high;      // of the row being read
    size_t counted;
} Track;

// Ready once `arena` and `most_buckets` are set and the rest is zero.
typedef struct {
    Arena *arena;
    size_t most_buckets; // that a series keeps; even
    bool charted;        // its arrays may have SUMMARY_CHARTED_APART tracks
    size_t named;        // how many values may have been asked for one by one: no array of so few is taken together
    const char *axis, *axis_unit;
    Calendar calendar; // of the axis, if it is set
    double from, to;   // the extent of the axis
    size_t rows, hidden_columns, hidden_runs;
    Strings runs; // a single run's name is NULL
    VEC(Track) tracks;
    ObservedSeriesList observed;

    // For reading the table.
    Map families; // an array's pattern to its family
    VEC(struct ColumnFamily *) family_list;
    VEC(uint16_t) places; // for each column its family, and from the first row on its track
    size_t column;        // of the next cell
    size_t axis_column;
    const char *run; // the current one's name
    double at;       // the current row's place on the axis
    bool planned;    // the tracks have been made
} Summary;

// These mirror the writer's calls.
void summary_column(Summary *summary, const char *name, const char *unit);
void summary_numbers(Summary *summary, const double *values, size_t count);
void summary_text(Summary *summary, const char *text);
void summary_end_row(Summary *summary);

// Whether the name is one of an array's, such as `Team[*].Output`.
bool summary_is_in_family(const char *name, const char *family);

// Whether its array has more tracks than a legend's colours tell apart.
bool track_is_one_of_many(const Track *track);
// Whether it needs a chart of its own: among many lines, nobody could tell whose dots are whose.
bool track_stands_alone(const Track *track, const ObservedSeriesList *observed);
// What stands for the `*` of a track's family, or its whole name where there is none.
const char *track_subscripts(Arena *arena, const Track *track);

// Returns a sentence on what is not shown, given `more` columns that the caller leaves out itself; or NULL.
const char *summary_omissions(const Summary *summary, size_t more);

#endif
