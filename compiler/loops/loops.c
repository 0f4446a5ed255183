// The stages of the analysis, in order: cells, links' scores, cycles, families, their relative scores, and the ranking.
#include "compiler/loops/loops.h"

#include "compiler/loops/ranking.h"
#include "compiler/query/select.h"

const char *loop_polarity_name(RunPolarity polarity) {
    switch (polarity) {
    case POLARITY_POSITIVE: return "reinforcing";
    case POLARITY_NEGATIVE: return "balancing";
    case POLARITY_MIXED: return "mixed";
    }
    UNREACHABLE();
}

static Ids cells_of(const CellNetwork *network, const Outputs *values) {
    Ids cells = {0};
    VEC_EACH (block, values)
        for (uint32_t row = block->first; row < block->first + block->rows; row++)
            for (uint32_t i = 0; i < block->count; i++)
                VEC_PUSH(network->arena, &cells, cell_at(network, block->variables[i], row));
    return cells;
}

static LoopFinding finding_of(const LoopAnalysis *analysis, const CellNetwork *network, const LinkScores *scores) {
    if (analysis->loop_count > 0) return LOOPS_ACTIVE;
    if (!network->states.count) return LOOPS_ABSENT;
    return scores->any_state_moves ? LOOPS_INACTIVE : LOOPS_AT_REST;
}

// Fills in the analysis from a new run. False after an error, or if the run was stopped.
static bool analyse(LoopAnalysis *analysis, const Outputs *of, Run *run, const RunContext *run_context, Arena *arena,
                    Arena *scratch) {
    CellNetwork *network = cell_network_new(analysis->model, of, run, scratch);
    if (!network) return false;

    // What the loops explain is charted beside them: the values that were asked about, or else stocks.
    Ids targets = cells_of(network, of);
    LinkScores scores = {.recorded = targets.count ? targets : network->states};
    if (!score_links(network, run, run_context, &scores)) return false;

    analysis->time_count = scores.times.count;
    analysis->times = arena_copy(arena, scores.times.items, scores.times.count * sizeof(double));

    CycleSet cycles = find_cycles(network, &scores, &targets);
    LoopFamilies families = sort_into_families(&cycles, analysis->options.each);
    score_families(&families);
    rank_loops(&families, targets.count, analysis, arena);

    analysis->complete = cycles.complete;
    analysis->counted_times = cycles.counted_times;
    analysis->finding = finding_of(analysis, network, &scores);
    return true;
}

// A program that keeps every value, and has a step more than the model, by which the last time is scored.
static const Program *lower_for_scoring(const Model *model, Arena *arena) {
    Clock clock = model->clock;
    clock.steps++;
    return model_lower(model, &(LowerOptions){.arena = arena, .clock = &clock, .stepping = true, .store_all = true});
}

static void release_run(void *context) {
    Run **held = context;
    run_free(*held);
    *held = NULL;
}

LoopOutcome model_score_loops(const Model *model, const LoopOptions *options, const RunContext *run_context,
                              Arena *arena, LoopAnalysis *analysis) {
    Outputs of = {0};
    const char *pattern = options->of;
    if (pattern && !select_values(model, &(Strings){&pattern, 1, 1}, &of)) return LOOPS_UNSCORED;
    *analysis = (LoopAnalysis){.model = model, .options = *options};

    Arena program_arena = arena_scratch(arena);
    Run *run = model_require_run(arena, model, lower_for_scoring(model, &program_arena), run_context->host);
    Run *own = NULL;
    Run **held = options->held_run ? options->held_run : &own;
    *held = run;

    ArenaGuard guard;
    arena_guard(arena, &guard, release_run, held);

    Arena scratch = arena_scratch(arena);
    LoopOutcome outcome = LOOPS_SCORED;
    if (!analyse(analysis, &of, run, run_context, arena, &scratch))
        outcome = run->lanes->status == LANE_FAILED ? LOOPS_RUN_FAILED : LOOPS_UNSCORED;
    arena_free(&scratch);

    arena_unguard(&guard);
    arena_free(&program_arena);
    return outcome;
}
