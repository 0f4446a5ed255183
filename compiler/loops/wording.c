#include "compiler/loops/wording.h"

#include "compiler/model/agents.h"
#include "runtime/base/number.h"

enum { MOST_STOPS = 60 };

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static const char *say_share(Arena *arena, double share) {
    double percent = 100 * share;
    if (percent < 0.05) return "under 0.1%";
    if (percent < 9.95) return arena_printf(arena, "%.1f%%", percent);
    return arena_printf(arena, "%.0f%%", percent);
}

// What comes before an item of a list.
static const char *separator(size_t index, size_t count) {
    if (index == 0) return "";
    return index + 1 == count ? " and " : ", ";
}

static const char *say_absence(Arena *arena, const LoopAnalysis *analysis) {
    const char *of = analysis->options.of;
    if (of && analysis->finding == LOOPS_AT_REST)
        return arena_printf(arena, "No feedback loop moves %s: the stocks behind it are at rest.", of);
    if (of) return arena_printf(arena, "No feedback loop moves %s in this run.", of);

    if (analysis->finding == LOOPS_ABSENT) return "The model has no feedback loops.";
    if (analysis->finding == LOOPS_AT_REST)
        return arena_printf(
            arena, "The model is at rest, so no loop has a score. Disturb it, as with %s, to see its loops at work.",
            analysis->options.interactive ? "a slider" : "--set");
    return "No feedback loops are active in this run.";
}

static const char *say_time(const LoopAnalysis *analysis, size_t time) {
    return model_time_text(analysis->model, analysis->times[time]);
}

static void say_partial(Text *text, const LoopAnalysis *analysis) {
    text_add(text, " The list is partial");
    if (analysis->counted_times) text_addf(text, " from %s on", say_time(analysis, analysis->counted_times));
    text_add(text, ": there are too many loops to count, so the strongest were searched for, and the shares are among "
                   "those.");
}

const char *say_finding(Arena *arena, const LoopAnalysis *analysis) {
    Text text = {.arena = arena};
    size_t count = analysis->loop_count;

    if (analysis->finding != LOOPS_ACTIVE) {
        text_add(&text, say_absence(arena, analysis));
    } else if (analysis->options.of) {
        text_addf(&text, "%zu feedback loop%s %s.", count, count == 1 ? " moves" : "s move", analysis->options.of);
    } else {
        text_addf(&text, "%zu feedback loop%s active.", count, count == 1 ? " is" : "s are");
    }

    if (analysis->finding == LOOPS_INACTIVE && analysis->model->clock.save_every > 1)
        text_addf(&text, " Only the saved steps are scored; a shorter %s shows what acts between them.",
                  analysis->options.interactive ? "SAVE" : "--save");
    if (model_has_actions(analysis->model)) text_add(&text, " Feedback through actions is not scored.");
    if (!analysis->complete) say_partial(&text, analysis);
    return text_string(&text);
}

const char *say_untold(Arena *arena, const LoopAnalysis *analysis) {
    size_t untold = analysis->subsystem_count - analysis->subsystems.count;
    if (!untold) return NULL;
    return arena_printf(arena, "Not shown: %zu more group%s of stocks with loops of their own. %s chooses among them.",
                        untold, plural(untold), analysis->options.interactive ? "The search box" : "--of");
}

const char *say_subsystem(Arena *arena, const Subsystem *subsystem) {
    Text text = {.arena = arena};
    text_addf(&text, "%zu loop%s through ", subsystem->loop_count, plural(subsystem->loop_count));

    const Strings *stocks = &subsystem->stocks;
    size_t others = subsystem->stock_count - stocks->count;
    size_t items = stocks->count + (others > 0 ? 1 : 0);
    if (!stocks->count) {
        text_add(&text, subsystem->loops.items[0]->stops.items[0].name);
        items++;
    }

    for (size_t i = 0; i < stocks->count; i++) text_addf(&text, "%s%s", separator(i, items), stocks->items[i]);
    if (others > 0) text_addf(&text, " and %zu more stock%s", others, plural(others));
    return text_string(&text);
}

const char *say_period(Arena *arena, const LoopAnalysis *analysis, const DominancePeriod *period) {
    const char *first = say_time(analysis, period->first);
    if (period->first == period->last) return first;
    return arena_printf(arena, "%s to %s", first, say_time(analysis, period->last));
}

const char *say_leaders(Arena *arena, const DominancePeriod *period) {
    size_t count = period->leaders.count;
    if (!count) return "no loop is active";

    Text text = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        LoopShare leader = period->leaders.items[i];
        text_addf(&text, "%s%s (%s%s)", separator(i, count), leader.loop->id, say_share(arena, leader.share),
                  leader.inflated ? ", inflated" : "");
    }

    text_add(&text, period->dominate ? " dominate" : " lead");
    if (count == 1) text_add_char(&text, 's');
    if (!period->dominate) text_add(&text, ", short of half");
    return text_string(&text);
}

// NULL if no leader's share is inflated.
static const char *say_inflation(Arena *arena, const Subsystem *subsystem) {
    Strings ids = {0};
    VEC_EACH (loop, &subsystem->loops) {
        bool inflated = false;
        VEC_EACH (period, &subsystem->periods)
            VEC_EACH (leader, &period->leaders)
                if (leader->loop == *loop && leader->inflated) inflated = true;
        if (inflated) VEC_PUSH(arena, &ids, (*loop)->id);
    }
    if (!ids.count) return NULL;

    Text text = {.arena = arena};
    for (size_t i = 0; i < ids.count; i++) text_addf(&text, "%s%s", separator(i, ids.count), ids.items[i]);
    text_addf(&text,
              " may matter far less than %s. Where a share is marked inflated, the flows in and out of the loop's "
              "stocks change almost in step. The method then favours loops through many stocks, however weak their "
              "links. To see what such a loop does, cut one of its links and compare the runs.",
              ids.count == 1 ? "its share says" : "their shares say");
    return text_string(&text);
}

static const char *say_late_join(Arena *arena, const LoopAnalysis *analysis, const Subsystem *subsystem) {
    size_t last = subsystem->joined_at - 1;
    return arena_printf(arena,
                        "Up to %s, some of these stocks form groups with no loop between them. Because a later loop "
                        "joins them, their loops are ranked against each other from the start. To see each group's own "
                        "story, end the run with %s %s.",
                        say_time(analysis, last), analysis->options.interactive ? "SPEC STOP" : "--stop",
                        NUMBER_TEXT(analysis->times[last]));
}

Strings say_cautions(Arena *arena, const LoopAnalysis *analysis, const Subsystem *subsystem) {
    Strings cautions = {0};
    if (subsystem->joined_at) VEC_PUSH(arena, &cautions, say_late_join(arena, analysis, subsystem));

    const char *inflation = say_inflation(arena, subsystem);
    if (inflation) VEC_PUSH(arena, &cautions, inflation);
    return cautions;
}

const char *say_loop(Arena *arena, const ScoredLoop *loop) {
    Text text = {.arena = arena};
    text_addf(&text, "%s, %s on average", loop_polarity_name(loop->polarity), say_share(arena, loop->mean));
    if (loop->alike > 1) text_addf(&text, ", for %zu loops like this one", loop->alike);

    VEC_EACH (stop, &loop->stops) {
        if (!stop->grouped) continue;
        text_addf(&text, ", by the group operator in %s", variable_member(stop->variable)->name->text);
        break;
    }
    return text_string(&text);
}

const char *polarity_mark(RunPolarity polarity) {
    switch (polarity) {
    case POLARITY_POSITIVE: return "+";
    case POLARITY_NEGATIVE: return "-";
    case POLARITY_MIXED: return "?";
    }
    UNREACHABLE();
}

const LoopStop *shown_stops(Arena *arena, const ScoredLoop *loop, size_t *count) {
    *count = loop->stops.count;
    if (*count <= MOST_STOPS) return loop->stops.items;

    LoopStop *stops = arena_copy(arena, loop->stops.items, MOST_STOPS * sizeof *stops);
    stops[MOST_STOPS - 1].name = arena_printf(arena, "... %zu more ...", *count - MOST_STOPS + 1);
    stops[MOST_STOPS - 1].is_stock = false;
    *count = MOST_STOPS;
    return stops;
}

Strings say_chain(Arena *arena, const ScoredLoop *loop) {
    size_t count;
    const LoopStop *stops = shown_stops(arena, loop, &count);

    Strings pieces = {0};
    VEC_PUSH(arena, &pieces, stops[0].name);
    for (size_t i = 1; i <= count; i++) {
        const LoopStop *stop = &stops[i % count];
        const char *delay = stop->delayed ? "||-" : "";
        VEC_PUSH(arena, &pieces, arena_printf(arena, "-%s(%s)-> %s", delay, polarity_mark(stop->polarity), stop->name));
    }
    return pieces;
}

const char *say_whole_chain(Arena *arena, const ScoredLoop *loop) {
    Text note = {.arena = arena};
    text_addf(&note, "%s:", loop->id);

    Strings chain = say_chain(arena, loop);
    VEC_EACH (piece, &chain) text_addf(&note, " %s", *piece);
    return text_string(&note);
}
