// Wraps a symbol's text, and estimates its size. tools/web/page/diagram_shapes.ts draws with the same measures.
#include <math.h>
#include <string.h>

#include "compiler/scene/parts.h"
#include "runtime/base/label.h"

enum {
    LINE_HEIGHT = 14,
    NOTE_HEIGHT = 12,
    USUAL_TEXT_WIDTH = 112,
    LONGEST_TEXT = 2000, // in columns
    BOX_PADDING = 10,
    TEXT_PADDING = 3,
    KEYWORD_WIDTH = 70,
    HEADING_HEIGHT = 24,
    ROW_HEIGHT = 16,
};

// Of a column of text. Capitals are wider.
static const double LETTER_WIDTH = 6.5, CAPITAL_EXTRA = 2.2, NOTE_SCALE = 0.85;

static const LayoutPoint LEAST_SIZES[BOX_KINDS] = {
    [BOX_STOCK] = {76, 40}, [BOX_STATE] = {76, 34},    [BOX_CLOUD] = {28, 20},
    [BOX_START] = {12, 12}, [BOX_INSTANCE] = {76, 40}, [BOX_ARRAY] = {76, 40},
};

double text_width(const char *text) {
    double width = LETTER_WIDTH * (double)label_width(text);
    for (const char *at = text; *at; at++)
        if (*at >= 'A' && *at <= 'Z') width += CAPITAL_EXTRA;
    return ceil(width);
}

// A line may end after a blank or an underscore, or before a name's dimensions.
static const char *end_of_word(const char *word) {
    const char *end = word + 1 + strcspn(word + 1, " _[");
    return end + strspn(end, " _");
}

// Breaks one paragraph into lines, each with as many words as fit.
static void wrap(Arena *arena, const char *text, double width, Strings *lines) {
    for (const char *start = text; *start;) {
        const char *end = end_of_word(start);
        while (*end && text_width(arena_trimmed(arena, start, end_of_word(end))) <= width) end = end_of_word(end);

        VEC_PUSH(arena, lines, label_fit(arena, arena_trimmed(arena, start, end), 2 * (size_t)USUAL_TEXT_WIDTH));
        start = end;
    }
}

SceneSymbol symbol_of_text(Arena *arena, SceneSymbolKind kind, const char *text, double width) {
    SceneSymbol symbol = {.kind = kind, .box = NONE};
    for (const char *start = text; *start;) {
        size_t size = strcspn(start, "\n");
        wrap(arena, label_fit(arena, arena_string(arena, start, size), LONGEST_TEXT), width, &symbol.lines);
        start += size + strspn(start + size, "\n");
    }

    VEC_EACH (line, &symbol.lines) symbol.place.width = fmax(symbol.place.width, text_width(*line));
    symbol.place.width += 2 * TEXT_PADDING;
    symbol.place.height = (double)symbol.lines.count * LINE_HEIGHT + 2 * TEXT_PADDING;
    return symbol;
}

void symbol_add_valve(SceneSymbol *symbol) {
    Rectangle *place = &symbol->place;
    place->height += VALVE_SIZE;
    place->y += (place->height - VALVE_SIZE) / 2;
}

void symbol_add_line(Arena *arena, SceneSymbol *symbol, const char *text) {
    const char *line = label_fit(arena, text, DRAWING_LABEL_WIDTH);
    VEC_PUSH(arena, &symbol->lines, line);
    symbol->place.width = fmax(symbol->place.width, text_width(line) + 2 * TEXT_PADDING);
    symbol->place.height += LINE_HEIGHT;
}

static void add_note(Arena *arena, SceneSymbol *symbol, const char *note) {
    symbol->note = label_fit(arena, note, DRAWING_LABEL_WIDTH / 2);
    symbol->place.width = fmax(symbol->place.width, ceil(NOTE_SCALE * text_width(symbol->note)));
    symbol->place.height += NOTE_HEIGHT;
}

// A heading, and a row for each member.
static SceneSymbol symbol_of_table(Arena *arena, const Box *box) {
    SceneSymbol symbol = {.kind = SHOWS_BOX};
    VEC_PUSH(arena, &symbol.lines, label_fit(arena, box->text, DRAWING_LABEL_WIDTH));

    double width = text_width(symbol.lines.items[0]) + BOX_PADDING;
    VEC_EACH (row, &box->rows)
        width = fmax(width, KEYWORD_WIDTH + text_width(label_fit(arena, row->text, DRAWING_LABEL_WIDTH)));

    size_t rows = box->rows.count + (box->unlisted > 0);
    symbol.place.width = width + 2 * BOX_PADDING;
    symbol.place.height = HEADING_HEIGHT + (double)rows * ROW_HEIGHT + 2 * TEXT_PADDING;
    return symbol;
}

static SceneSymbol symbol_of_shape(Arena *arena, const Box *box) {
    SceneSymbol symbol = symbol_of_text(arena, SHOWS_BOX, box->text ? box->text : "", USUAL_TEXT_WIDTH);
    if (box->note) add_note(arena, &symbol, box->note);
    if (box->kind == BOX_FLOW) symbol_add_valve(&symbol);

    LayoutPoint least = LEAST_SIZES[box->kind];
    if (least.x > 0) {
        symbol.place.width = fmax(least.x, symbol.place.width + BOX_PADDING * (box->text != NULL));
        symbol.place.height = fmax(least.y, symbol.place.height + 2 * TEXT_PADDING);
    }
    return symbol;
}

SceneSymbol symbol_of_box(const Drawing *drawing, uint32_t index, SceneSymbolKind kind) {
    const Box *box = &drawing->boxes.items[index];
    SceneSymbol symbol;
    if (kind == SHOWS_SHADOW) {
        symbol = symbol_of_text(drawing->arena, kind, box->text, USUAL_TEXT_WIDTH);
        if (box->group) add_note(drawing->arena, &symbol, box->group->text);
    } else if (box->kind == BOX_CLASS || box->kind == BOX_SCENARIO || box->kind == BOX_GLOBALS) {
        symbol = symbol_of_table(drawing->arena, box);
    } else {
        symbol = symbol_of_shape(drawing->arena, box);
    }

    symbol.box = index;
    return symbol;
}
