// A page's tables. With no script to measure one, its width is estimated here, and the style sheet acts on that.
#include <math.h>

#include "runtime/base/label.h"
#include "runtime/chart/page.h"
#include "runtime/chart/parts.h"
#include "runtime/chart/style.h"

// A longer word may be broken anywhere.
enum { LONGEST_WHOLE_WORD = 20, LONGEST_UNGROUPED = 4 };

// In ems, and for the widest of the usual fonts.
static const double LETTER = 0.64;
static const double BOLD_LETTER = 0.72;
static const double BROKEN_WORD = 10;
static const double PADDING = 1;
static const double PATCH = 1.3;
static const double THOUSANDS_GAP = 0.25;

static size_t longest_word(Arena *arena, const char *text) {
    size_t longest = 0;
    while (*text) {
        size_t size = strcspn(text, " ");
        size_t width = label_width(arena_string(arena, text, size));
        if (width > longest) longest = width;
        text += size + strspn(text + size, " ");
    }
    return longest;
}

static bool holds_numbers(const PageTable *table, size_t column) {
    for (size_t i = column; i < table->cells.count; i += table->headers.count)
        if (!is_numeral(table->cells.items[i])) return false;
    return true;
}

// How many gaps set a numeral's thousands apart. Four digits may be a year, and have none.
static size_t thousands_gaps(const char *text) {
    size_t digits = strspn(text + strspn(text, "+-"), "0123456789");
    return is_numeral(text) && digits > LONGEST_UNGROUPED ? (digits - 1) / 3 : 0;
}

// The least that a cell needs, with its words on as many lines as it takes.
static double cell_width(Arena *arena, const char *text, double letter) {
    size_t letters = longest_word(arena, text);
    if (letters > LONGEST_WHOLE_WORD) return BROKEN_WORD + PADDING;
    return (double)letters * letter + (double)thousands_gaps(text) * THOUSANDS_GAP + PADDING;
}

static double table_width(Arena *arena, const PageTable *table) {
    double width = table->colours ? PATCH : 0;
    for (size_t column = 0; column < table->headers.count; column++) {
        double widest = cell_width(arena, table->headers.items[column], BOLD_LETTER);
        for (size_t i = column; i < table->cells.count; i += table->headers.count)
            widest = fmax(widest, cell_width(arena, table->cells.items[i], LETTER));
        width += widest;
    }
    return width;
}

bool page_table_fits(Arena *arena, const PageTable *table) {
    return table_width(arena, table) <= WIDEST_TABLE;
}

// Leaves the tag open for more attributes. On a card, the cells that are `late` start a new line.
static void open_cell(Text *out, const char *tag, const char *text, bool numeric, bool late) {
    Text classes = {.arena = out->arena};
    if (numeric) text_add(&classes, " number");
    if (late) text_add(&classes, " late");
    if (longest_word(out->arena, text) > LONGEST_WHOLE_WORD) text_add(&classes, " long");

    text_addf(out, "<%s", tag);
    if (classes.count) text_addf(out, " class=\"%s\"", text_string(&classes) + 1);
}

static void add_headers(Text *out, const PageTable *table, const bool *numeric) {
    text_add(out, "<thead><tr>");
    for (size_t column = 0; column < table->headers.count; column++) {
        open_cell(out, "th", table->headers.items[column], numeric[column], false);
        text_add_char(out, '>');
        page_escape(out, table->headers.items[column]);
        text_add(out, "</th>");
    }
    text_add(out, "</tr></thead>\n");
}

static void add_row(Text *out, const PageTable *table, const bool *numeric, size_t row) {
    size_t columns = table->headers.count;

    // What names the row ends at its last text before a number.
    size_t first_late = columns;
    for (size_t column = 1; column < columns; column++)
        if (numeric[column] && !numeric[column - 1]) first_late = column;

    text_add(out, "<tr>");
    for (size_t column = 0; column < columns; column++) {
        const char *text = table->cells.items[row * columns + column];
        open_cell(out, "td", text, numeric[column], column >= first_late);
        text_add(out, " data-header=\"");
        page_escape(out, table->headers.items[column]);
        text_add(out, "\">");

        if (column == 0 && table->colours)
            text_addf(out, "<span class=\"patch\" style=\"background:#%06x\"></span>", table->colours[row]);

        // The gaps are no characters, so a number that is copied is still one. A numeral needs no escaping.
        if (numeric[column] && thousands_gaps(text))
            text_add(out, numeral_grouped(out->arena, text, "<span class=\"gap\"></span>"));
        else
            page_escape(out, text);
        text_add(out, "</td>");
    }
    text_add(out, "</tr>\n");
}

void page_table(Text *out, const PageTable *table) {
    Arena *arena = out->arena;
    size_t columns = table->headers.count;
    assert(columns > 0 && table->cells.count % columns == 0);

    bool *numeric = NEW_ARRAY(arena, bool, columns);
    for (size_t column = 0; column < columns; column++) numeric[column] = holds_numbers(table, column);

    text_addf(out, "<div class=\"table %s\"><table>\n", style_table_class(arena, table_width(arena, table)));
    add_headers(out, table, numeric);
    for (size_t row = 0; row < table->cells.count / columns; row++) add_row(out, table, numeric, row);
    text_add(out, "</table></div>\n");
}
