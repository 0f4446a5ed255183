// Lays a chart out from the top: heading, panels in rows, table and notes. A legend that every panel has is drawn
// once.
#include <math.h>
#include <string.h>

#include "runtime/base/label.h"
#include "runtime/chart/page.h"
#include "runtime/chart/parts.h"

enum {
    MARGIN = 16,
    ONE_PANEL = 728,
    EACH_PANEL = 464,
    NARROWEST_PANEL = 240,
    NARROWEST_PAIRED = 360,
    ACROSS = 2,
    KEY_WIDTH = 20,
    PATCH = 11,
    DOT_RADIUS = 4,
    GAP = 6,
    MOST_LETTERS = 48,
    MOST_KEYS = 48,
    MOST_KEYS_ABOVE = 6, // unless they take no more than this:
    TALLEST_LEGEND_ABOVE = 3 * CHART_LINE,

    // A page scales its pictures to the screen, which leaves their letters 10 to 17 pixels high.
    PAGE_NARROW = 340,
    PAGE_WIDE = 800,
};
static const double BOLD = 1.2; // how much wider a heading's letters are

typedef struct {
    const Chart *chart;
    Text out;
    double margin;
    double width; // between the margins
    double y;     // the top of what comes next
    bool one_legend;
    bool one_row; // is all that the picture holds
} ChartLayout;

static double width_of(const char *text) {
    return (double)label_width(text) * CHART_LETTER;
}

// Draws a line of text whose top is at `y`, shortened to `room`. Returns the height that it took: none for NULL.
static double draw_text(Text *out, double x, double y, double room, const char *attributes, const char *text) {
    if (!text) return 0;

    double baseline = y + CHART_LINE - GAP + 1;
    svg_text(out, x, baseline, attributes, label_fit(out->arena, text, (size_t)(room / CHART_LETTER)));
    return CHART_LINE;
}

// ---- Legends

// Draws a sample of the item's mark, in a line of text whose top left corner is given.
static void draw_key(Text *out, double x, double y, LegendItem item) {
    double middle = y + CHART_LINE / 2.0;
    double right = x + KEY_WIDTH;

    if (item.key == KEY_LINE) {
        svg_stroke(out, item.style, "stroke-width=\"2.4\"");
        svg_segment(out, x + 1, middle, right - 1, middle);
        svg_end(out);
        return;
    }

    const char *opacity = item.key == KEY_BAND ? " fill-opacity=\"0.25\"" : "";
    svg_fill(out, item.style.colour, arena_printf(out->arena, "stroke=\"#888\" stroke-width=\"0.5\"%s", opacity));
    if (item.key == KEY_DOT)
        svg_circle(out, right - PATCH / 2.0, middle, DOT_RADIUS);
    else
        svg_rectangle(out, right - PATCH, middle - PATCH / 2.0, right, middle + PATCH / 2.0);
    svg_end(out);
}

// The text of a legend's item. The one after the last that is shown stands for all the rest.
static const char *legend_label(Arena *arena, const Legend *legend, size_t index) {
    if (index == MOST_KEYS) return arena_printf(arena, "and %zu more", legend->count - index);
    return label_fit(arena, legend->items[index].style.label, 2 * (size_t)MOST_LETTERS);
}

// Fills lines of the width `room` with the legend's items, and returns the height that they took.
static double draw_legend(Text *out, double left, double top, double room, const Legend *legend) {
    if (!legend->count) return 0;

    double x = left;
    double y = top;
    for (size_t i = 0; i < legend->count && i <= MOST_KEYS; i++) {
        const char *label = legend_label(out->arena, legend, i);
        double width = KEY_WIDTH + GAP + width_of(label);
        if (x > left && x + width > left + room) {
            x = left;
            y += CHART_LINE;
        }

        if (i < MOST_KEYS) draw_key(out, x, y, legend->items[i]);

        // Long names tend to differ in a word or two, so they are wrapped and not shortened.
        Strings lines = label_wrap(out->arena, label, (size_t)((room - KEY_WIDTH - GAP) / CHART_LETTER));
        for (size_t k = 0; k < lines.count; k++) {
            if (k > 0) y += CHART_LINE;
            draw_text(out, x + KEY_WIDTH + GAP, y, room, "", lines.items[k]);
        }
        x += width + 2 * GAP;
    }
    return y + CHART_LINE - top;
}

static bool same_legend(const Legend *a, const Legend *b) {
    if (a->count != b->count) return false;
    for (size_t i = 0; i < a->count; i++) {
        if (a->items[i].key != b->items[i].key) return false;

        ChartStyle one = a->items[i].style;
        ChartStyle other = b->items[i].style;
        if (one.colour != other.colour || one.dash != other.dash || strcmp(one.label, other.label) != 0) return false;
    }
    return true;
}

static bool has_one_legend(const Chart *chart) {
    VEC_EACH (panel, &chart->panels) {
        if (!same_legend(&(*panel)->legend, &chart->panels.items[0]->legend)) return false;
    }
    return chart->panels.count > 1;
}

// A tall legend goes under its plot, which it would otherwise push off a small screen.
static bool goes_below(const ChartLayout *layout, const Legend *legend, double room) {
    Text unused = {.arena = layout->out.arena};
    return legend->count > MOST_KEYS_ABOVE && draw_legend(&unused, 0, 0, room, legend) > TALLEST_LEGEND_ABOVE;
}

// ---- Panels

// Draws a panel's title and any legend that goes above it, and returns the height that they took.
static double draw_above(ChartLayout *layout, const Panel *panel, double x, double room) {
    double height = 0;
    if (panel->title) height = svg_paragraph(&layout->out, x, layout->y, room, TEXT_PANEL_TITLE, panel->title);

    if (layout->one_legend || goes_below(layout, &panel->legend, room)) return height;
    return height + draw_legend(&layout->out, x, layout->y + height, room, &panel->legend);
}

static double draw_below(ChartLayout *layout, const Panel *panel, double x, double room) {
    if (layout->one_legend || !goes_below(layout, &panel->legend, room)) return 0;
    return draw_legend(&layout->out, x, layout->y, room, &panel->legend);
}

// The plots of one row start and end level, whatever their titles and legends take.
static void draw_side_by_side(ChartLayout *layout, Panel *const *panels, size_t count, double width) {
    double room = width - GAP;
    double above = 0;
    double height = 0;
    for (size_t i = 0; i < count; i++) {
        above = fmax(above, draw_above(layout, panels[i], layout->margin + (double)i * width, room));
        height = fmax(height, panel_height(panels[i], width));
    }
    layout->y += above + GAP;

    for (size_t i = 0; i < count; i++)
        panel_draw(panels[i], layout->margin + (double)i * width, layout->y, width, height, &layout->out);
    layout->y += height;

    double below = 0;
    for (size_t i = 0; i < count; i++)
        below = fmax(below, draw_below(layout, panels[i], layout->margin + (double)i * width, room));
    layout->y += below + 2 * GAP;
}

static bool may_pair(const Chart *chart) {
    return chart->panels.count > 1 && !chart->stacked;
}

static void draw_shared_legend(ChartLayout *layout) {
    const Legend *legend = &layout->chart->panels.items[0]->legend;
    if (legend->count) layout->y += draw_legend(&layout->out, layout->margin, layout->y, layout->width, legend) + GAP;
}

// Draws the row that starts with this panel, and returns the next row's first.
static size_t draw_row(ChartLayout *layout, size_t first) {
    const Chart *chart = layout->chart;
    size_t across = may_pair(chart) && layout->width >= ACROSS * NARROWEST_PAIRED ? ACROSS : 1;
    size_t left = chart->panels.count - first;
    size_t count = left < across ? left : across;

    // A short legend is worth repeating, since the top of a page is soon out of sight.
    bool below = goes_below(layout, &chart->panels.items[0]->legend, layout->width);
    bool has_legend = layout->one_legend && (first == 0 || (layout->one_row && !below));
    if (has_legend && !below) draw_shared_legend(layout);
    draw_side_by_side(layout, chart->panels.items + first, count, layout->width / (double)across);
    if (has_legend && below) draw_shared_legend(layout);
    return first + count;
}

// ---- The table

static double table_column_width(const Chart *chart, size_t column) {
    double widest = 0;
    for (size_t row = 0; row < chart->table.count; row++) {
        double width = fmin(width_of(chart->table.items[row].cells[column]), MOST_LETTERS * CHART_LETTER);
        widest = fmax(widest, row == 0 ? width * BOLD : width);
    }
    return widest;
}

static bool holds_only_numbers(const Chart *chart, size_t column) {
    for (size_t row = 1; row < chart->table.count; row++)
        if (!is_numeral(chart->table.items[row].cells[column])) return false;
    return true;
}

// Returns the column's width. One that holds only numbers is set flush right.
static double draw_table_column(ChartLayout *layout, size_t column, double x) {
    const Chart *chart = layout->chart;
    double width = table_column_width(chart, column);

    const char *alignment = "text-anchor=\"start\"";
    if (holds_only_numbers(chart, column)) {
        alignment = "text-anchor=\"end\"";
        x += width;
    }
    const char *bold = arena_printf(chart->arena, "%s font-weight=\"bold\"", alignment);

    double y = layout->y;
    for (size_t row = 0; row < chart->table.count; row++) {
        const char *cell = chart->table.items[row].cells[column];
        y += draw_text(&layout->out, x, y, MOST_LETTERS * CHART_LETTER, row == 0 ? bold : alignment, cell);
    }
    return width;
}

static void draw_table(ChartLayout *layout) {
    const Chart *chart = layout->chart;
    layout->y +=
        svg_paragraph(&layout->out, MARGIN, layout->y, layout->width, TEXT_PANEL_TITLE, chart->table_title) + GAP;

    double x = MARGIN + KEY_WIDTH + 2 * GAP;
    for (size_t column = 0; column < chart->table_columns; column++) x += draw_table_column(layout, column, x) + MARGIN;

    for (size_t row = 1; row < chart->table.count; row++)
        draw_key(&layout->out, MARGIN, layout->y + (double)row * CHART_LINE,
                 (LegendItem){.style.colour = chart->table.items[row].colour});

    // A wide table widens the picture.
    layout->width = fmax(layout->width, ceil(x) - 2 * MARGIN);
    layout->y += (double)chart->table.count * CHART_LINE + GAP;
}

// ---- One picture

static double inner_width(const Chart *chart, double wanted) {
    if (wanted > 0) return fmax(floor(wanted) - 2 * MARGIN, NARROWEST_PANEL);
    return may_pair(chart) ? ACROSS * EACH_PANEL : ONE_PANEL;
}

static ChartLayout start_layout(const Chart *chart, double margin, double width) {
    return (ChartLayout){
        .chart = chart,
        .out.arena = chart->arena,
        .margin = margin,
        .width = width,
        .y = margin,
        .one_legend = has_one_legend(chart),
    };
}

// Only now is the size known, which the opening tag has to give. `heading` is NULL unless the picture is a file.
static void end_layout(const ChartLayout *layout, const Heading *heading, Text *out) {
    int width = (int)(layout->width + 2 * layout->margin);
    int height = (int)layout->y + GAP;
    if (heading)
        svg_begin_file(out, width, height, heading);
    else
        svg_begin(out, width, height, "Chart");

    text_add_bytes(out, layout->out.items, layout->out.count);
    text_add(out, "</svg>\n");
}

static void draw_all(ChartLayout *layout) {
    const Chart *chart = layout->chart;
    for (size_t first = 0; first < chart->panels.count;) first = draw_row(layout, first);
    if (chart->table.count) draw_table(layout);

    VEC_EACH (note, &chart->notes)
        layout->y += svg_paragraph(&layout->out, MARGIN, layout->y, layout->width, TEXT_SMALL, *note);
}

void chart_write(const Chart *chart, Text *out) {
    ChartLayout layout = start_layout(chart, MARGIN, inner_width(chart, chart->width));
    draw_all(&layout);
    end_layout(&layout, NULL, out);
}

void chart_write_file(const Chart *chart, const Heading *heading, Text *out) {
    ChartLayout layout = start_layout(chart, MARGIN, inner_width(chart, heading->picture_width));
    layout.y += svg_heading(&layout.out, MARGIN, layout.y, layout.width, heading) + 2 * GAP;
    draw_all(&layout);
    end_layout(&layout, heading, out);
}

// ---- In a page

// Each row is a picture of its own, so that a printer can start a new sheet between them.
static void write_rows(const Chart *chart, const char *class, double width, Text *out) {
    text_addf(out, "<div class=\"%s\">\n", class);
    for (size_t first = 0; first < chart->panels.count;) {
        ChartLayout layout = start_layout(chart, 0, width);
        layout.one_row = true;
        first = draw_row(&layout, first);
        end_layout(&layout, NULL, out);
    }
    text_add(out, "</div>");
}

static void write_page_table(const Chart *chart, Text *out) {
    Colour *colours = NEW_ARRAY(chart->arena, Colour, chart->table.count);
    PageTable table = {.colours = colours};

    for (size_t row = 0; row < chart->table.count; row++) {
        Strings *texts = row == 0 ? &table.headers : &table.cells;
        for (size_t column = 0; column < chart->table_columns; column++)
            VEC_PUSH(chart->arena, texts, chart->table.items[row].cells[column]);
        if (row > 0) colours[row - 1] = chart->table.items[row].colour;
    }

    page_heading(out, chart->table_title);
    page_table(out, &table);
}

void chart_write_in_page(const Chart *chart, Text *out) {
    text_add(out, "<div class=\"chart\">");
    write_rows(chart, "wide", PAGE_WIDE, out);
    write_rows(chart, "narrow", PAGE_NARROW, out);
    text_add(out, "</div>\n");

    if (chart->table.count) write_page_table(chart, out);
    VEC_EACH (note, &chart->notes) page_small_print(out, *note);
}
