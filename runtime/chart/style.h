// The style sheets of pages and pictures.
#ifndef HECTOR_CHART_STYLE_H
#define HECTOR_CHART_STYLE_H

#include "runtime/base/text.h"

// Appends the rules that suit the charts which a selector matches to a dark screen. They take its greys from the
// variables --paper, --ink, --quiet and --line.
void style_write_dark_charts(Text *out, const char *selector);
// Appends the rules of a page.
void style_write_page(Text *out);
// Appends those of a picture that is a file. They do nothing to a page that the picture is pasted into.
void style_write_picture(Text *out);
// The classes of a table that needs so many ems. Where it has less room, each of its rows becomes a card.
const char *style_table_class(Arena *arena, double width);

// In ems: the most that a table can have side by side.
enum { WIDEST_TABLE = 80 };

#endif
