// Summarises each case's run for the charts. The last model and results of each case are kept, and used again while
// they still apply.
#include <string.h>

#include "runtime/results/rows.h"
#include "tools/web/module/module.h"

enum { CHUNK_VALUES = 1024, CHART_BUCKETS = 512 };

static CaseRun kept_runs[MAX_CASES];

// Shares a run's outputs out among the summaries of the picks.
typedef struct {
    CaseRun *case_run;
    size_t picks;
    size_t pick;     // whose columns are being declared
    size_t declared; // how many of them so far
} Summariser;

static void declare_column(void *context, const char *name, const Variable *variable, uint32_t row) {
    (void)row;
    Summariser *summariser = context;
    CaseRun *case_run = summariser->case_run;

    // A pick may have no outputs.
    while (summariser->declared == case_run->widths[summariser->pick]) {
        summariser->pick++;
        summariser->declared = 0;
        assert(summariser->pick < summariser->picks);
    }

    summary_column(&case_run->summaries[summariser->pick], name, variable->unit_text);
    summariser->declared++;
}

static void declare_columns(Summariser *summariser) {
    CaseRun *case_run = summariser->case_run;
    for (size_t i = 0; i < summariser->picks; i++) {
        case_run->summaries[i] = (Summary){.arena = &case_run->results, .most_buckets = CHART_BUCKETS};
        case_run->summaries[i].charted = true;
        case_run->summaries[i].calendar = case_run->model->calendar;
        summary_column(&case_run->summaries[i], "time", case_run->model->time_unit_text);
    }
    outputs_visit(case_run->model, &case_run->outputs, declare_column, summariser);
}

// Adds the next `count` values of the run's row.
static void add_values(Summary *summary, const Run *run, RowCursor *cursor, size_t count) {
    double values[CHUNK_VALUES];
    while (count) {
        size_t read = run_read_row(run, 0, cursor, values, count < CHUNK_VALUES ? count : CHUNK_VALUES);
        assert(read > 0);
        summary_numbers(summary, values, read);
        count -= read;
    }
}

static bool summarise_row(void *context, Run *run) {
    const Summariser *summariser = context;
    const CaseRun *case_run = summariser->case_run;
    RowCursor cursor = {0};

    for (size_t pick = 0; pick < summariser->picks; pick++) {
        Summary *summary = &case_run->summaries[pick];
        summary_numbers(summary, &run->clock[CLOCK_TIME], 1);
        add_values(summary, run, &cursor, case_run->widths[pick]);
        summary_end_row(summary);
    }
    return true;
}

// Replaces the results with those of a new run. After an error the summaries are empty.
static void summarise(CaseRun *case_run, const PageCase *wanted, size_t picks) {
    arena_free(&case_run->results);
    case_run->run_key = arena_printf(&case_run->results, "%s", wanted->run_key);
    case_run->summaries = NEW_ARRAY(&case_run->results, Summary, picks);

    Summariser summariser = {.case_run = case_run, .picks = picks};
    if (case_run->model) declare_columns(&summariser);
    case_run->failure = case_run_simulate(case_run, wanted, summarise_row, &summariser);
}

const CaseRun *case_run_summarised(const PageRequest *request, size_t index) {
    assert(index < request->cases.count && index < MAX_CASES);
    CaseRun *case_run = &kept_runs[index];
    const PageCase *wanted = &request->cases.items[index];

    bool same_model = case_run->build_key && strcmp(case_run->build_key, wanted->build_key) == 0;
    if (same_model && strcmp(case_run->run_key, wanted->run_key) == 0) return case_run;

    if (!same_model || !case_run->reusable) {
        case_run_close(case_run);
        case_run_open(case_run, request, wanted, PICKS_APART);
    }
    summarise(case_run, wanted, request->picks.count);
    return case_run;
}
