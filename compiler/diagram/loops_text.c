// Lists feedback loops as text, shortest first, each with its polarity and its links.
#include <string.h>

#include "compiler/diagram/diagram.h"
#include "compiler/diagram/loops.h"

// The middle of a longer loop is left out.
enum { SHOWN_LINKS = 40 };

static const struct {
    char letter;
    const char *name;
} POLARITIES[EITHER + 1] = {
    [POSITIVE] = {'R', "reinforcing"},
    [NEGATIVE] = {'B', "balancing"},
    [EITHER] = {'U', "unknown polarity"},
};

typedef struct {
    const Model *model;
    const CausalGraph *causal;
    Text out;
    size_t listed[EITHER + 1]; // loops of each polarity
    bool any_assumed;          // a polarity rests on the stocks' signs
} LoopListing;

static void write_value(LoopListing *listing, uint32_t node) {
    const CausalGraph *causal = listing->causal;
    const Variable *variable = listing->model->variables.items[causal->variable_of.items[node]];

    const char *name = model_value_name(listing->model, variable, row_numbered(&causal->nodes[variable->id], node));
    text_add_printable(&listing->out, name, strlen(name));
}

// A link that is switched off counts as positive.
static char link_mark(Sign sign) {
    if ((sign & EITHER) == EITHER) return '?';
    return sign & NEGATIVE ? '-' : '+';
}

// Writes the arrow into the link's node, and that node.
static void write_link(LoopListing *listing, CausalLink link) {
    text_addf(&listing->out, " -(%c)-> ", link_mark(listing->causal->signs.items[link.edge]));
    write_value(listing, link.node);
}

// Writes the loop in the direction of cause, which is its links' from last to first.
static void write_path(LoopListing *listing, const FeedbackLoop *loop) {
    text_add(&listing->out, "    ");
    write_value(listing, loop->links[0].node);

    // Leaving out one link would save nothing.
    size_t left_out = loop->length > SHOWN_LINKS + 1 ? loop->length - SHOWN_LINKS : 0;
    for (size_t i = loop->length - 1; i > left_out; i--) write_link(listing, loop->links[i]);
    if (left_out > 0) text_addf(&listing->out, " ... %zu more ...", left_out);

    write_link(listing, loop->links[0]);
    text_add_char(&listing->out, '\n');
}

// Writes a line such as `B2: balancing*, 30 loops like this one`. `all_counted` says that no more like it can have been
// missed.
static void write_heading(LoopListing *listing, const FeedbackLoop *loop, bool all_counted) {
    Text *out = &listing->out;
    Sign sign = POSITIVE;
    for (size_t i = 0; i < loop->length; i++)
        sign = sign_times(sign, listing->causal->signs.items[loop->links[i].edge]);

    Sign polarity = sign & EITHER;
    assert(polarity != 0);
    listing->listed[polarity]++;
    text_addf(out, "%c%zu: %s", POLARITIES[polarity].letter, listing->listed[polarity], POLARITIES[polarity].name);

    if (sign & ASSUMED && polarity != EITHER) {
        text_add_char(out, '*');
        listing->any_assumed = true;
    }
    if (loop->count > 1) text_addf(out, ", %s%zu loops like this one", all_counted ? "" : "at least ", loop->count);
    text_add_char(out, '\n');
}

static void write_loops(LoopListing *listing, const FeedbackLoops *found, size_t most) {
    Text *out = &listing->out;
    size_t count = found->loops.count;

    for (size_t i = 0; i < count && i < most; i++) {
        const FeedbackLoop *loop = found->loops.items[i];
        write_heading(listing, loop, loop->length <= found->complete_length);
        write_path(listing, loop);
    }
    if (count > 0) text_add_char(out, '\n');

    if (listing->any_assumed)
        text_add(out, "* While the stocks keep the sign that they start with; 0 counts as positive.\n");
    if (found->gave_up)
        text_addf(out, "The search reached its limit, so loops of more than %zu links may be missing.\n",
                  found->complete_length);

    if (count > most)
        text_addf(out, "These are the %zu shortest; there are more.\n", most);
    else if (found->found_all)
        text_add(out, count > 0 ? "There are no other loops.\n" : "There are no feedback loops.\n");
}

static bool list_loops(const Model *model, Arena *arena, uint32_t most, Sink sink) {
    CausalGraph causal;
    if (!causal_graph_build(&causal, model, arena)) {
        Diagnostic *error =
            diag_error(model->diagnostics, (Span){0}, "the loops have more than the limit of %d values or links",
                       MAX_CAUSAL_GRAPH_SIZE);
        error->hint = "smaller arrays have the same kinds of loops";
        return false;
    }

    FeedbackLoops found = find_feedback_loops(&causal, arena, most);
    LoopListing listing = {.model = model, .causal = &causal, .out.arena = arena};
    write_loops(&listing, &found, most);
    return text_flush(&listing.out, sink);
}

bool diagram_write_loops(const Model *model, uint32_t most, Sink sink) {
    Arena scratch = arena_scratch(model->arena);
    bool written = list_loops(model, &scratch, most, sink);
    arena_free(&scratch);
    return written;
}
