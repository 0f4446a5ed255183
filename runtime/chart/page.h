// Pieces of an HTML page that needs no other file and no script. It suits a phone, a laptop and paper, and follows the
// reader's dark mode. Every text is escaped; chart_write_in_page adds a chart.
#ifndef HECTOR_PAGE_H
#define HECTOR_PAGE_H

#include "runtime/chart/chart.h"

typedef struct {
    Strings headers;
    Strings cells;         // row by row
    const Colour *colours; // a patch for each row, where the table is a chart's legend; or NULL
} PageTable;

// Appends text that is safe as the content of an HTML or XML element, or of a quoted attribute.
void page_escape(Text *out, const char *text);
// `attributes` are the program's own, and are not escaped. Each follows a blank.
void page_element(Text *out, const char *tag, const char *attributes, const char *text);

// Starts the page with its heading. `style` has more rules for its style sheet, or is NULL.
void page_begin(Text *out, const Heading *heading, const char *style);
// Ends it, after all the items of those facts that were too long for the heading.
void page_end(Text *out, const Heading *heading);

// The facts alone, for a section that has its own.
void page_facts(Text *out, const Heading *heading);
void page_heading(Text *out, const char *text);
void page_paragraph(Text *out, const char *text);
void page_small_print(Text *out, const char *text);
// A paragraph that is marked as a warning.
void page_caveat(Text *out, const char *text);
// Whether the columns fit side by side on a wide screen.
bool page_table_fits(Arena *arena, const PageTable *table);
// No cell is ever cut: where the columns do not fit side by side, each row becomes a card.
void page_table(Text *out, const PageTable *table);

#endif
