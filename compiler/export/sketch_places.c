// Has Graphviz lay views out. Each is a graph whose nodes are the symbols' indices, and comes back in dot's `plain`
// format, which is in inches with y upwards.
#include <stdlib.h>
#include <string.h>

#include "compiler/export/sketch.h"
#include "runtime/base/number.h"

enum { PIXELS_PER_INCH = 96, VIEW_MARGIN = 40 };

static void write_node(Text *out, const LayoutView *view, size_t index) {
    const LayoutSymbol *symbol = &view->symbols.items[index];
    if (symbol->kind == SYMBOL_LABEL) return;

    // A valve has room for its label, on both sides so that it stays in line with its stocks.
    double width = symbol->width;
    double height = symbol->height;
    if (symbol->kind == SYMBOL_VALVE) {
        width = symbol[1].width;
        height += 2 * symbol[1].height;
    }
    text_addf(out, "%zu [width=%g, height=%g];\n", index, width / PIXELS_PER_INCH, height / PIXELS_PER_INCH);
}

static void write_graph(Text *out, const LayoutView *view) {
    text_add(out,
             "digraph {\nrankdir=LR; nodesep=0.25; ranksep=0.35;\nnode [shape=box, fixedsize=true, label=\"\"];\n");
    for (size_t i = 0; i < view->symbols.count; i++) write_node(out, view, i);

    // Heavy edges are kept short and straight.
    VEC_EACH (connector, &view->connectors)
        text_addf(out, "%zu -> %zu [weight=%d];\n", connector->from, connector->to,
                  connector->kind == CONNECTOR_PIPE ? 100 : 1);
    text_add(out, "}\n");
}

// Reads the word at `*at`, and moves past it. What is no number gives 0.
static double read_number(char **at) {
    char *word = *at + strspn(*at, " ");
    size_t size = strcspn(word, " \r\n");
    *at = word + size;

    double number;
    return number_parse(word, size, &number) ? number : 0;
}

// Reads the two numbers at `*at`, and moves past them. `height` is the graph's.
static LayoutPoint read_point(char **at, double height) {
    double x = read_number(at);
    double y = height - read_number(at);
    return (LayoutPoint){round(VIEW_MARGIN + x * PIXELS_PER_INCH), round(VIEW_MARGIN + y * PIXELS_PER_INCH)};
}

// `node name x y ...`
static void read_node(LayoutView *view, char *at, double height) {
    size_t index = strtoul(at, &at, 10);
    if (index >= view->symbols.count) return;

    LayoutSymbol *symbol = &view->symbols.items[index];
    symbol->centre = read_point(&at, height);
    if (symbol->kind == SYMBOL_VALVE) symbol[1] = sketch_label(symbol);
}

// `edge tail head count x y x y ...`. The tools draw an arc, which goes through the middle of the spline.
static void read_edge(Arena *arena, LayoutView *view, char *at, double height) {
    size_t from = strtoul(at, &at, 10);
    size_t to = strtoul(at, &at, 10);
    size_t count = strtoul(at, &at, 10);

    LayoutPoint before = {0};
    for (size_t i = 0; i < (count + 1) / 2; i++) before = read_point(&at, height);
    LayoutPoint after = count % 2 == 0 ? read_point(&at, height) : before;
    LayoutPoint middle = {round((before.x + after.x) / 2), round((before.y + after.y) / 2)};

    VEC_EACH (connector, &view->connectors) {
        bool is_this = connector->kind == CONNECTOR_ARROW && connector->from == from && connector->to == to;
        if (is_this && connector->points.count == 0) VEC_PUSH(arena, &connector->points, middle);
    }
}

// The text after the line's first word, or NULL if that is another.
static char *after_word(char *line, const char *word) {
    return text_starts_with(line, word) ? line + strlen(word) : NULL;
}

// Reads the lines up to the next `stop`, and returns what follows it.
static char *read_graph(Arena *arena, LayoutView *view, char *line) {
    double height = 0;

    while (*line) {
        char *graph = after_word(line, "graph ");
        char *node = after_word(line, "node ");
        char *edge = after_word(line, "edge ");
        bool is_last = after_word(line, "stop") != NULL;
        line += strcspn(line, "\n");
        line += strspn(line, "\n");
        if (is_last) break;

        // `graph scale width height`
        for (int field = 0; graph && field < 3; field++) height = read_number(&graph);
        if (node) read_node(view, node, height);
        if (edge) read_edge(arena, view, edge, height);
    }
    return line;
}

bool sketch_place(Exporter *exporter, DiagramLayout *diagram, const ExportOptions *options) {
    Text graphs = {.arena = &exporter->scratch};
    VEC_EACH (view, &diagram->views) write_graph(&graphs, view);

    Text placed = {.arena = &exporter->scratch};
    if (!options->run_graphviz(exporter->model, &graphs, &placed)) return false;

    char *rest = (char *)text_string(&placed);
    VEC_EACH (view, &diagram->views) rest = read_graph(&exporter->arena, view, rest);
    return true;
}
