// Scores links by experiment. At a saved step, each value in turn is given the number that it has a step later, and the
// equations that read it are worked out again. What an equation reads is noted as it is evaluated, so a branch that
// is not taken, or an element that an index does not name, costs nothing.
#include "compiler/loops/link_scores.h"

#include "compiler/loops/id_table.h"
#include "runtime/base/number.h"

// A value stands still if it changes by less than this part of itself, since rounding would decide its links' scores.
#define STILL 1e-12
// An effect below this part of the value is rounding, as that of x on x * y / x.
#define NO_EFFECT 4e-15
// A change that is this much smaller than one of its parts is what rounding has left of parts that cancel.
#define CANCELLED 1e10

enum { ACTIVITY_BITS = 64 };

// All cells at one step.
typedef struct {
    uint64_t step;
    double clock[CLOCK_VALUES];
    double *values;    // the run's
    double *evaluated; // the evaluator's, whose sums may differ in their last digits
    Ids reads;         // of each evaluated cell in turn, without repeats
    uint32_t *ends;    // where each one's reads end
} StepFrame;

typedef struct {
    uint32_t cell;
    double value;
} DisplacedValue;

typedef struct {
    CellNetwork *network;
    Arena *arena;
    LinkScores *scores;
    IdTable link_ids;
    Ids followers;      // for each link, the one that last came after it
    uint32_t last_link; // or NONE
    size_t times_to_a_bit;

    StepFrame *now, *next;
    uint32_t *reader_starts; // with `readers`: the reads of `now`, turned round
    Ids readers;

    // One experiment
    bool *listed; // for each cell: it waits in `hidden`, or is in `reached`
    Ids hidden;   // cells to work out again
    Ids reached;  // cells at which links end
    VEC(DisplacedValue) saved;
} LinkScorer;

// ---- Frames

static StepFrame *frame_new(const CellNetwork *network) {
    StepFrame *frame = NEW(network->arena, StepFrame);
    frame->values = NEW_ARRAY(network->arena, double, network->cells.count);
    frame->evaluated = NEW_ARRAY(network->arena, double, network->cells.count);
    frame->ends = NEW_ARRAY(network->arena, uint32_t, network->evaluated.count);
    return frame;
}

static void use_frame(CellNetwork *network, const StepFrame *frame) {
    network->values = frame->values;
    network->evaluator.environment.clock = frame->clock;
    network->evaluator.environment.step = frame->step;
}

static void copy_columns(const CellNetwork *network, StepFrame *frame, bool once) {
    VEC_EACH (copy, &network->copies) {
        if (copy->once != once || !network->run->columns[copy->variable]) continue;

        const double *column = run_cell(network->run, copy->variable, 0, 0);
        double *cells = frame->values + copy->cells.first;
        Rows rows = copy->cells.rows;
        for (uint32_t i = 0; i < rows.count; i++) cells[i] = column[rows_at(rows, i)];
    }
}

static void drop_repeats(Ids *reads, size_t first, bool *listed) {
    size_t kept = first;
    for (size_t i = first; i < reads->count; i++) {
        uint32_t cell = reads->items[i];
        if (!listed[cell]) reads->items[kept++] = cell;
        listed[cell] = true;
    }

    reads->count = kept;
    for (size_t i = first; i < kept; i++) listed[reads->items[i]] = false;
}

// Gives a frame the values of the run, which has observed its step, and has the evaluator read those.
static void copy_step(CellNetwork *network, StepFrame *frame) {
    frame->step = network->run->step;
    memcpy(frame->clock, network->run->clock, sizeof frame->clock);
    copy_columns(network, frame, false);
    use_frame(network, frame);
}

static void evaluate_into(CellNetwork *network, StepFrame *frame, uint32_t cell) {
    frame->evaluated[cell] = cell_evaluate(network, cell);
    if (!network->cells.items[cell].variable) frame->values[cell] = frame->evaluated[cell];
}

// Fills a frame from the run. False after an error.
static bool capture(LinkScorer *scorer, StepFrame *frame) {
    CellNetwork *network = scorer->network;
    copy_step(network, frame);
    frame->reads.count = 0;
    network->reads = &frame->reads;

    double work = 0;
    for (size_t i = 0; i < network->evaluated.count && work <= MAX_STEP_READS; i++) {
        size_t first = frame->reads.count;
        evaluate_into(network, frame, network->evaluated.items[i]);

        size_t all_reads = frame->reads.count - first;
        drop_repeats(&frame->reads, first, scorer->listed);
        frame->ends[i] = frame->reads.count;
        work += (double)all_reads * (double)(frame->reads.count - first);
    }
    network->reads = NULL;
    if (work <= MAX_STEP_READS) return true;

    diag_error(network->model->diagnostics, (Span){0}, "scoring one step takes more than the limit of %g reads",
               MAX_STEP_READS)
        ->hint = "shorter vectors have the same kinds of loops";
    return false;
}

// Turns the reads of the present frame round, by a counting sort.
static void find_readers(LinkScorer *scorer) {
    const CellNetwork *network = scorer->network;
    const StepFrame *frame = scorer->now;
    uint32_t *starts = scorer->reader_starts;

    memset(starts, 0, (network->cells.count + 2) * sizeof *starts);
    VEC_EACH (read, &frame->reads) starts[*read + 2]++;
    for (size_t cell = 0; cell < network->cells.count; cell++) starts[cell + 2] += starts[cell + 1];

    VEC_RESERVE(scorer->arena, &scorer->readers, frame->reads.count);
    uint32_t place = 0;
    for (size_t i = 0; i < network->evaluated.count; i++)
        for (; place < frame->ends[i]; place++)
            scorer->readers.items[starts[frame->reads.items[place] + 1]++] = network->evaluated.items[i];
}

// Going through a hidden cell that many read would link each of its inputs to each of them.
static bool ends_links(const LinkScorer *scorer, uint32_t cell) {
    LoopCellKind kind = scorer->network->cells.items[cell].kind;
    if (kind == CELL_STATE || kind == CELL_VALUE) return true;
    return scorer->reader_starts[cell + 1] - scorer->reader_starts[cell] > FEW_CELLS;
}

// Fills the next frame with only what scoring the present one needs of it: the ends of links, and their parts.
static void capture_ends(LinkScorer *scorer) {
    CellNetwork *network = scorer->network;
    StepFrame *frame = scorer->next;
    copy_step(network, frame);

    VEC_EACH (cell, &network->evaluated)
        if (!network->cells.items[*cell].variable || ends_links(scorer, *cell)) evaluate_into(network, frame, *cell);
}

// ---- Scores

static bool differ(double a, double b, double tolerance) {
    double change = fabs(b - a);
    return change > tolerance * fabs(a) && isfinite(change);
}

static uint32_t intern_link(LinkScorer *scorer, uint32_t from, uint32_t to) {
    LinkScores *scores = scorer->scores;
    uint32_t link = id_table_intern(scorer->arena, &scorer->link_ids, id_pair(from, to), scores->links.count);
    if (link < scores->links.count) return link;

    VEC_PUSH(scorer->arena, &scores->links, (ScoredLink){.from = from, .to = to});
    VEC_PUSH(scorer->arena, &scores->blocks.items[scores->blocks.count - 1], (BlockScores){0});
    VEC_PUSH(scorer->arena, &scorer->followers, link);
    return link;
}

// Links mostly come in the same order at each step, so the last one's follower is tried before the hash table, whose
// look-ups miss the cache.
static uint32_t find_link(LinkScorer *scorer, uint32_t from, uint32_t to) {
    uint32_t last = scorer->last_link;
    if (last == NONE) return intern_link(scorer, from, to);

    uint32_t link = scorer->followers.items[last];
    const ScoredLink *guess = &scorer->scores->links.items[link];
    if (guess->from == from && guess->to == to) return link;

    link = intern_link(scorer, from, to);
    scorer->followers.items[last] = link;
    return link;
}

static void record(LinkScorer *scorer, uint32_t from, uint32_t to, double score) {
    LinkScores *scores = scorer->scores;
    uint32_t link = find_link(scorer, from, to);
    scorer->last_link = link;

    LinkBlock *block = &scores->blocks.items[scores->blocks.count - 1];
    size_t time = scores->times.count - 1;
    block->items[link].at[time % BLOCK_TIMES] = score;
    if (score == 0) return;

    ScoredLink *scored = &scores->links.items[link];
    if (!scored->active) scored->woke = time;
    scored->active |= UINT64_C(1) << time / scorer->times_to_a_bit % ACTIVITY_BITS;
    scored->ever_positive |= score > 0;
    scored->ever_negative |= score < 0;
}

static void forget_vectors(CellNetwork *network) {
    if (network->vectors.count) memo_clear(&network->vectors);
}

// Gives a cell another value for this experiment, and lists its readers.
static void move(LinkScorer *scorer, uint32_t cell, double value) {
    VEC_PUSH(scorer->arena, &scorer->saved, (DisplacedValue){cell, scorer->now->values[cell]});
    scorer->now->values[cell] = value;
    forget_vectors(scorer->network);

    for (uint32_t i = scorer->reader_starts[cell]; i < scorer->reader_starts[cell + 1]; i++) {
        uint32_t reader = scorer->readers.items[i];
        if (scorer->listed[reader]) continue;

        scorer->listed[reader] = true;
        Ids *list = ends_links(scorer, reader) ? &scorer->reached : &scorer->hidden;
        VEC_PUSH(scorer->arena, list, reader);
    }
}

// Works out the hidden cells that wait, and those that they move in turn. They have no cycles, so this ends.
static void propagate(LinkScorer *scorer) {
    for (size_t i = 0; i < scorer->hidden.count; i++) {
        uint32_t cell = scorer->hidden.items[i];
        scorer->listed[cell] = false;

        double value = cell_evaluate(scorer->network, cell);
        if (value != scorer->now->values[cell]) move(scorer, cell, value);
    }
    scorer->hidden.count = 0;
}

// Scores a link from the value that has been moved, and which `rises` or falls.
static void score_link(LinkScorer *scorer, uint32_t from, uint32_t to, bool rises) {
    double before = scorer->now->evaluated[to];
    double after = scorer->next->evaluated[to];
    if (!differ(before, after, STILL)) return;

    double moved = cell_evaluate(scorer->network, to);
    if (!differ(before, moved, NO_EFFECT)) return;

    double score = (moved - before) / fabs(after - before);
    if (fabs(score) < CANCELLED) record(scorer, from, to, rises ? score : -score);
}

static void score_links_from(LinkScorer *scorer, uint32_t from) {
    double before = scorer->now->values[from];
    double after = scorer->next->values[from];
    if (!differ(before, after, STILL)) return;

    move(scorer, from, after);
    propagate(scorer);

    VEC_EACH (to, &scorer->reached) {
        score_link(scorer, from, *to, after > before);
        scorer->listed[*to] = false;
    }
    scorer->reached.count = 0;

    while (scorer->saved.count > 0) {
        DisplacedValue saved = scorer->saved.items[--scorer->saved.count];
        scorer->now->values[saved.cell] = saved.value;
    }
}

// A rate's link to the net flow has the score that the method gives its link to the stock, so the rest of the way is 1.
// That way is recorded even while it is idle, since a delay's output may move only when its input has stopped.
static void score_link_to_state(LinkScorer *scorer, uint32_t id) {
    const LoopCell *state = &scorer->network->cells.items[id];
    bool moves = differ(scorer->now->values[id], scorer->next->values[id], STILL);
    if (moves) scorer->scores->any_state_moves = true;

    double sign = state->variable->drains ? -1 : 1;
    record(scorer, state->other, id, moves ? sign : 0);
}

static void begin_time(LinkScorer *scorer) {
    LinkScores *scores = scorer->scores;
    Arena *arena = scorer->arena;

    if (scores->times.count % BLOCK_TIMES == 0) {
        LinkBlock block = {0};
        VEC_RESERVE(arena, &block, scores->links.count);
        block.count = scores->links.count;
        VEC_PUSH(arena, &scores->blocks, block);
    }
    VEC_PUSH(arena, &scores->times, scorer->now->clock[CLOCK_TIME]);

    double *history = NEW_ARRAY(arena, double, scores->recorded.count);
    for (size_t i = 0; i < scores->recorded.count; i++) history[i] = scorer->now->values[scores->recorded.items[i]];
    VEC_PUSH(arena, &scores->histories, history);
}

// Where the run's length is known, the limit is seen coming. False after an error.
static bool is_within_limit(const LinkScorer *scorer) {
    const Model *model = scorer->network->model;
    double times = (double)scorer->scores->times.count;
    if (!model->until) times = (double)clock_saved_rows(&model->clock);
    if ((double)scorer->scores->links.count * times <= MAX_LINK_SCORES) return true;

    diag_error(model->diagnostics, (Span){0}, "%zu links at %s times are more than the limit of %g scores",
               scorer->scores->links.count, NUMBER_TEXT(times), MAX_LINK_SCORES)
        ->hint = "loops are scored at the saved times, so a longer --save has fewer";
    return false;
}

// Scores the step between the two frames. False after an error.
static bool score_step(LinkScorer *scorer) {
    CellNetwork *network = scorer->network;
    begin_time(scorer);
    use_frame(network, scorer->now);

    // The elements that a move reaches share one sort. A capture cannot, since it must see what each of them reads.
    network->evaluator.memoises = true;
    VEC_EACH (state, &network->states) {
        score_link_to_state(scorer, *state);
        score_links_from(scorer, *state);
    }
    VEC_EACH (cell, &network->evaluated)
        if (ends_links(scorer, *cell)) score_links_from(scorer, *cell);
    network->evaluator.memoises = false;

    return is_within_limit(scorer);
}

// ---- The run

static LinkScorer open_scorer(CellNetwork *network, LinkScores *scores) {
    LinkScorer scorer = {
        .network = network,
        .arena = network->arena,
        .scores = scores,
        .last_link = NONE,
        .times_to_a_bit = 1 + clock_saved_rows(&network->model->clock) / ACTIVITY_BITS,
        .now = frame_new(network),
        .next = frame_new(network),
        .reader_starts = NEW_ARRAY(network->arena, uint32_t, network->cells.count + 2),
        .listed = NEW_ARRAY(network->arena, bool, network->cells.count),
    };

    // Such a run's steps are only a limit, far past its end.
    if (network->model->clock.ending == ENDS_BY_UNTIL) scorer.times_to_a_bit = 1;
    return scorer;
}

// Takes the run a step on. False if it has failed, which may show only if the step is observed.
static bool take_step(Run *run, bool observes) {
    while (!run_stage(run)) continue;
    if (observes) {
        run_observe(run);
        run_check_stocks(run);
    }
    return run->lanes->status != LANE_FAILED;
}

static bool until_holds(const Model *model, const Run *run) {
    return model->until && *run_cell(run, model->until->id, 0, 0) != 0;
}

static bool is_saved(const Clock *clock, uint64_t step) {
    return step % clock->save_every == 0 || step == clock->steps;
}

bool score_links(CellNetwork *network, Run *run, const RunContext *run_context, LinkScores *scores) {
    const Model *model = network->model;
    const Clock *clock = &model->clock;
    LinkScorer scorer = open_scorer(network, scores);
    double total = clock->ending == ENDS_BY_UNTIL ? 0 : (double)clock->steps;

    run_start(run, 1);
    run_observe(run);
    run_check_stocks(run);
    copy_columns(network, scorer.now, true);
    copy_columns(network, scorer.next, true);

    bool captured = false; // `now` has the run's step
    while (run->lanes->status != LANE_FAILED) {
        if (!run_context->report(run_context->context, (double)run->step, total)) return false;

        bool ends = run->step == clock->steps || until_holds(model, run);
        if (!ends && !is_saved(clock, run->step)) {
            take_step(run, model->until || is_saved(clock, run->step + 1));
            captured = false;
            continue;
        }

        if (ends && model->until && !until_holds(model, run)) run_miss_until(run, 0);
        if (ends && !run_report_outcome(model, run)) return false;
        if (!captured && !capture(&scorer, scorer.now)) return false;
        find_readers(&scorer);

        // The step past the end is no part of the run, so its failure only costs the last time.
        if (!take_step(run, true)) return ends || run_report_outcome(model, run);

        captured = !ends && is_saved(clock, run->step);
        if (!captured) capture_ends(&scorer);
        if (captured && !capture(&scorer, scorer.next)) return false;
        if (!score_step(&scorer)) return false;
        if (ends) return true;

        StepFrame *spare = scorer.now;
        scorer.now = scorer.next;
        scorer.next = spare;
    }
    return run_report_outcome(model, run);
}
