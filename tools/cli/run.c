// `hector run`: simulates one DEFINE, or several one after another, and streams the results.
#include <assert.h>
#include <stdlib.h>

#include "compiler/query/describe.h"
#include "compiler/query/select.h"
#include "compiler/query/timeline.h"
#include "runtime/base/label.h"
#include "runtime/host/pool.h"
#include "runtime/results/writer.h"
#include "tools/cli/agents.h"
#include "tools/cli/destination.h"
#include "tools/cli/experiment.h"

typedef VEC(Timeline) Timelines;

// Builds one DEFINE, and selects its values. False after an error.
static bool build_timeline(Invocation *invocation, const Package *package, BuildOptions options, Strings patterns,
                           DesignAxes *axes, Timeline *timeline) {
    if (!invocation_replay(invocation, package, &options, axes)) return false;
    timeline->model = variant_build(package, &options, &options.compared);
    if (!timeline->model) return false;

    // The agents' results have a selection of their own.
    if (agents_wanted(invocation)) return true;
    return variant_select(timeline->model, &options, &patterns, &timeline->outputs);
}

static Heading heading_of(Invocation *invocation, const Timelines *timelines, const BuildOptions *options) {
    Arena *arena = invocation->arena;
    Heading heading = {0};
    Strings names = {0};
    VEC_EACH (timeline, timelines) {
        describe_model(arena, &heading, timeline->model, options);
        VEC_PUSH(arena, &names, model_scenario_name(timeline->model));
    }
    heading.subject = arena_printf(arena, "Results of %s", label_list(arena, &names, MOST_NAMED_SCENARIOS));

    const char *replayed = invocation_value(invocation, "run");
    if (replayed) heading_add(arena, &heading, "Run", arena_printf(arena, "number %s of a sample", replayed));
    invocation_finish_heading(invocation, &heading);
    return heading;
}

// Builds every DEFINE before any runs, and reports the errors of all. False if there were any.
// `named` becomes the count of the patterns that select values.
static bool build_timelines(Invocation *invocation, Timelines *timelines, ObservedSeriesList *observed,
                            Heading *heading, size_t *named) {
    Strings defines = invocation_defines(invocation);
    Strings patterns = {0};
    BuildOptions options = invocation_build_options(invocation, &patterns);
    const Package *package = invocation_load(invocation, invocation->operands.items[0]);
    if (!invocation_observations(invocation, package, options, observed, &patterns)) return false;

    options.compared = defines;
    DesignAxes axes = {0};
    bool built = true;
    VEC_EACH (define, &defines) {
        options.define = *define;
        Timeline timeline = {0};
        if (!build_timeline(invocation, package, options, patterns, &axes, &timeline)) built = false;
        VEC_PUSH(invocation->arena, timelines, timeline);
    }

    bool error_free = invocation_report(invocation);
    if (!built || !error_free) return false;

    *heading = heading_of(invocation, timelines, &options);
    *named = patterns.count;
    return true;
}

// Runs the DEFINEs in turn, until one fails. False if one did, or the rows could not be written.
static bool write_results(Invocation *invocation, const Timelines *timelines, ObservedSeriesList observed,
                          Heading heading, size_t named, Output *output, WriterFormat format, const Host *host) {
    assert(timelines->count > 0);
    if (invocation_writes_for_terminal(invocation, output)) format = WRITER_TERMINAL;
    Writer *writer = writer_open(invocation->arena, format, output_sink(output));

    const Node *define = timelines->items[0].model->define;
    bool one_define = define && timelines->count == 1;
    writer_title(writer, one_define ? define->name->text : invocation->operands.items[0]);
    writer_heading(writer, heading);
    writer_observations(writer, observed);
    writer_named(writer, named);
    size_t width = output_terminal_width(output);
    if (width) writer_width(writer, width);
    VEC_EACH (timeline, timelines) timeline->drawn = format_is_drawn(format);
    timeline_write_header(invocation->arena, writer, timelines->items, timelines->count);

    bool succeeded = true;
    VEC_EACH (timeline, timelines) {
        LowerOptions options = {
            .outputs = timeline->outputs, .final_only = invocation_has(invocation, "final"), .reports_missing = true};
        const Program *program = model_lower(timeline->model, &options);
        succeeded = simulate_with_progress(timeline->model, program, host, timeline_write_row, timeline);
        if (!succeeded) break;
    }

    bool written = writer_close(writer);
    return written && succeeded;
}

static int run(Invocation *invocation) {
    const char *path = invocation_value(invocation, "output");
    WriterFormat format = invocation_format(invocation, path);
    bool by_agent = agents_wanted(invocation);
    if (!by_agent) invocation_check_heading(invocation, format);
    invocation_check_observations(invocation,
                                  format_is_drawn(format) && !by_agent && !invocation_has(invocation, "final"));
    Host host = invocation_open_host(invocation);

    Timelines timelines = {0};
    ObservedSeriesList observed = {0};
    Heading heading = {0};
    size_t named = 0;
    bool built = build_timelines(invocation, &timelines, &observed, &heading, &named);
    Output *output = built ? invocation_open_output(invocation, path) : NULL;
    if (!output) {
        host_close(&host);
        return EXIT_FAULT;
    }

    assert(timelines.items);
    bool succeeded;
    if (by_agent)
        succeeded = agents_write(invocation, timelines.items[0].model, heading, output, &host);
    else
        succeeded = write_results(invocation, &timelines, observed, heading, named, output, format, &host);
    host_close(&host);

    bool written = invocation_close_output(invocation, output);
    return exit_status(succeeded && written);
}

static const Option options[] = {
    {"run", 0, "N", "replay run N of the 'hector sample' that has the same options"},
    {0},
};

const Command run_command = {
    .name = "run",
    .operands = "FILE",
    .least = 1,
    .most = 1,
    .summary = "Simulate a model",
    .examples = "  hector run plant.hm\n"
                "  hector run plant.hm --select 'Shop.*,Team[*].Output' -o results.csv\n"
                "  hector run plant.hm --set Demand=50 --stop 20 --final\n"
                "  hector run plant.hm -d Week -d Rush --select Shop.Items -o compared.svg\n"
                "  hector run wolves.hm --agents Wolf.Energy -o wolves.csv\n"
                "  hector run wolves.hm --map --histogram Wolf.Energy --at 50 -o wolves.svg\n",
    .options = {output_options, title_options, width_options, options, drawing_options, result_options,
                observation_options, agent_options, model_options, engine_options},
    .run = run,
};
