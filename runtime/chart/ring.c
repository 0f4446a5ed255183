// The ring is an ellipse. Its stops are at even heights down one side and up the other, so their names never touch.
#include "runtime/chart/ring.h"

#include <math.h>

#include "runtime/base/label.h"
#include "runtime/chart/parts.h"

enum {
    MARGIN = 22,
    LEAST_ROW_HEIGHT = 46,
    LEAST_RADIUS = 56, // down
    RADIUS_ACROSS = 48,
    MOST_LETTERS = 96,
    LINE_LETTERS = 15,      // with these, the ring is as wide as a phone
    MOST_LINE_LETTERS = 26, // for a long word
    LINE = 14,
    CLEARANCE = 10, // between a stop and an arrow or a name
    HEAD = 8,
    ARC_STEPS = 24,
};

typedef struct {
    double x, y;
} RingPoint;

typedef struct {
    Text *out;
    ChartStyle style;
    size_t count;
    size_t letters; // in a line of a name
    RingPoint centre, radius;
} Ring;

// A stop's angle, clockwise from the top. The stop after the last is the first again.
static double angle_of(const Ring *ring, size_t stop) {
    double turn = 2 * acos(-1);
    double part = (double)stop / (double)ring->count;
    return part <= 0.5 ? acos(1 - 4 * part) : turn - acos(4 * part - 3);
}

static RingPoint point_at(const Ring *ring, double angle) {
    return (RingPoint){ring->centre.x + ring->radius.x * sin(angle), ring->centre.y - ring->radius.y * cos(angle)};
}

// How far the ring goes for a unit of angle.
static double speed_at(const Ring *ring, double angle) {
    return hypot(ring->radius.x * cos(angle), ring->radius.y * sin(angle));
}

// The point that is so far along the ring's tangent, and so far inside it.
static RingPoint beside(const Ring *ring, double angle, double along, double inside) {
    RingPoint point = point_at(ring, angle);
    double x = ring->radius.x * cos(angle) / speed_at(ring, angle);
    double y = ring->radius.y * sin(angle) / speed_at(ring, angle);
    return (RingPoint){point.x + along * x - inside * y, point.y + along * y + inside * x};
}

static void step_to(const Ring *ring, char command, RingPoint point) {
    svg_step(ring->out, command, point.x, point.y);
}

// Draws the arrow that leaves a stop, and has the marks of the next.
static void draw_arrow(const Ring *ring, size_t stop, const RingStop *next) {
    double from = angle_of(ring, stop);
    double to = angle_of(ring, stop + 1);
    from += CLEARANCE / speed_at(ring, from);
    to -= CLEARANCE / speed_at(ring, to);

    svg_stroke(ring->out, (ChartStyle){.colour = ring->style.colour}, "stroke-width=\"1.6\"");
    for (int i = 0; i <= ARC_STEPS; i++)
        step_to(ring, i == 0 ? 'M' : 'L', point_at(ring, from + (to - from) * i / ARC_STEPS));
    for (int i = 0; i < 2 && next->delayed; i++) {
        step_to(ring, 'M', beside(ring, (from + to) / 2, -4.0 * i, -HEAD));
        step_to(ring, 'L', beside(ring, (from + to) / 2, -4.0 * i, HEAD));
    }
    svg_end(ring->out);

    svg_fill(ring->out, ring->style.colour, "");
    step_to(ring, 'M', beside(ring, to, 2, 0));
    step_to(ring, 'L', beside(ring, to, -HEAD, HEAD / 2.0));
    step_to(ring, 'L', beside(ring, to, -HEAD, -HEAD / 2.0));
    svg_end(ring->out);

    RingPoint sign = beside(ring, to, -HEAD / 2.0, 1.6 * HEAD);
    svg_text(ring->out, sign.x, sign.y, "text-anchor=\"middle\" dy=\"5\" font-size=\"14\"", next->sign);
}

static Strings name_lines(const Ring *ring, const RingStop *stop) {
    Arena *arena = ring->out->arena;
    return label_wrap(arena, label_fit(arena, stop->label, MOST_LETTERS), ring->letters);
}

// Lines are made longer to keep a word whole.
static size_t line_letters(const RingStop *stops, size_t count) {
    size_t letters = LINE_LETTERS;
    for (size_t i = 0; i < count; i++) {
        size_t word = label_longest_word(stops[i].label);
        if (word > letters && word <= MOST_LINE_LETTERS) letters = word;
    }
    return letters;
}

static void draw_stop(const Ring *ring, size_t index, const RingStop *stop) {
    RingPoint point = point_at(ring, angle_of(ring, index));
    double half = stop->boxed ? 5 : 1;
    svg_fill(ring->out, stop->boxed ? 0xFFFFFF : CHART_INK, "stroke=\"#222\" stroke-width=\"2\"");
    svg_rectangle(ring->out, point.x - half, point.y - half, point.x + half, point.y + half);
    svg_end(ring->out);

    Arena *arena = ring->out->arena;
    Strings lines = name_lines(ring, stop);
    double reach = ((double)lines.count - 1) * LINE / 2; // from the name's middle to its first line

    const char *anchor = "middle";
    if (index == 0) {
        point.y -= 1.5 * CLEARANCE + reach;
    } else if (2 * index == ring->count) {
        point.y += 1.5 * CLEARANCE + reach;
    } else if (2 * index < ring->count) {
        anchor = "start";
        point.x += 1.5 * CLEARANCE;
    } else {
        anchor = "end";
        point.x -= 1.5 * CLEARANCE;
    }

    const char *weight = stop->boxed ? "bold" : "normal";
    const char *attributes = arena_printf(arena, "text-anchor=\"%s\" dy=\"4\" font-weight=\"%s\"", anchor, weight);
    for (size_t i = 0; i < lines.count; i++)
        svg_text(ring->out, point.x, point.y - reach + (double)i * LINE, attributes, lines.items[i]);
}

void ring_write(Text *out, ChartStyle style, const RingStop *stops, size_t count) {
    assert(count > 0);
    Ring ring = {.out = out, .style = style, .count = count, .letters = line_letters(stops, count)};
    double tallest = 0;
    for (size_t i = 0; i < count; i++) tallest = fmax(tallest, (double)name_lines(&ring, &stops[i]).count * LINE);

    double row_height = fmax(LEAST_ROW_HEIGHT, tallest + CLEARANCE);
    ring.radius = (RingPoint){RADIUS_ACROSS, fmax(LEAST_RADIUS, (double)count * row_height / 4)};
    double name_width = (double)ring.letters * CHART_LETTER;
    ring.centre = (RingPoint){MARGIN + name_width + ring.radius.x, MARGIN + tallest + ring.radius.y};

    svg_begin(out, (int)(2 * ring.centre.x), (int)(2 * ring.centre.y), style.label);
    for (size_t i = 0; i < count; i++) {
        draw_arrow(&ring, i, &stops[(i + 1) % count]);
        draw_stop(&ring, i, &stops[i]);
    }
    svg_text(out, ring.centre.x, ring.centre.y, "text-anchor=\"middle\" dy=\"6\" font-size=\"18\" font-weight=\"bold\"",
             style.label);
    text_add(out, "</svg>\n");
}
