// The analysis as text for a terminal.
#include "compiler/loops/present.h"
#include "compiler/loops/wording.h"
#include "runtime/base/diagnostics.h"
#include "runtime/base/label.h"

enum { ITEM_INDENT = 2, CHAIN_INDENT = 6, USUAL_WIDTH = 100 };

// Writes the pieces with blanks between them, on as many indented lines as they need.
static void write_wrapped(Text *out, const Strings *pieces, int indent, size_t width) {
    size_t column = 0;

    VEC_EACH (piece, pieces) {
        size_t size = label_width(*piece);
        if (column > 0 && column + 1 + size > width) {
            text_add_char(out, '\n');
            column = 0;
        }

        int blanks = column == 0 ? indent : 1;
        text_addf(out, "%*s", blanks, "");
        text_add_printable(out, *piece, strlen(*piece));
        column += blanks + size;
    }
    text_add_char(out, '\n');
}

static void write_paragraph(Text *out, const char *text, int indent, size_t width) {
    Strings words = {0};
    while (*text) {
        size_t size = strcspn(text, " ");
        VEC_PUSH(out->arena, &words, arena_string(out->arena, text, size));
        text += size + strspn(text + size, " ");
    }
    write_wrapped(out, &words, indent, width);
}

static void write_periods(const LoopAnalysis *analysis, const Subsystem *subsystem, Text *out) {
    size_t widest = 0;
    VEC_EACH (period, &subsystem->periods) {
        size_t size = strlen(say_period(out->arena, analysis, period));
        if (size > widest) widest = size;
    }

    VEC_EACH (period, &subsystem->periods)
        text_addf(out, "  %-*s  %s\n", (int)widest, say_period(out->arena, analysis, period),
                  say_leaders(out->arena, period));
    text_add_char(out, '\n');
}

static bool has_delay(const ScoredLoop *loop) {
    VEC_EACH (stop, &loop->stops)
        if (stop->delayed) return true;
    return false;
}

void loops_write_story(const LoopAnalysis *analysis, size_t width, Text *out) {
    Arena *arena = out->arena;
    if (!width) width = USUAL_WIDTH;

    bool any_delay = false;
    write_paragraph(out, say_finding(arena, analysis), 0, width);

    VEC_EACH (subsystem, &analysis->subsystems) {
        text_add_char(out, '\n');
        write_paragraph(out, say_subsystem(arena, subsystem), 0, width);
        write_periods(analysis, subsystem, out);

        Strings cautions = say_cautions(arena, analysis, subsystem);
        VEC_EACH (caution, &cautions) {
            write_paragraph(out, *caution, ITEM_INDENT, width);
            text_add_char(out, '\n');
        }

        VEC_EACH (loop, &subsystem->loops) {
            Strings chain = say_chain(arena, *loop);
            write_paragraph(out, arena_printf(arena, "%s: %s", (*loop)->id, say_loop(arena, *loop)), ITEM_INDENT,
                            width);
            write_wrapped(out, &chain, CHAIN_INDENT, width);
            if (has_delay(*loop)) any_delay = true;
        }

        size_t weaker = subsystem->loop_count - subsystem->loops.count;
        if (weaker > 0) text_addf(out, "  and %zu more; --max lists more\n", weaker);
    }

    const char *untold = say_untold(arena, analysis);
    if (untold || any_delay) text_add_char(out, '\n');
    if (any_delay)
        write_paragraph(out, "|| marks a link through the state of a call, such as SMOOTH or DELAY.", 0, width);
    if (untold) write_paragraph(out, untold, 0, width);
}
