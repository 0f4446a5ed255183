// The two elements that charts are drawn with: text and paths. Places are rounded to a tenth of a pixel.
#include <math.h>

#include "runtime/base/label.h"
#include "runtime/base/number.h"
#include "runtime/chart/page.h"
#include "runtime/chart/parts.h"
#include "runtime/chart/style.h"

static const char *const DASHES[] = {"7 4", "1 4", "9 4 1 4"};

enum { MOST_PARAGRAPH_LETTERS = 10000, UNDER_BASELINE = 5 };

static const struct {
    const char *attributes;
    double letter, line; // their width, which is an estimate, and their height
} TEXT_STYLES[] = {
    [TEXT_TITLE] = {"font-size=\"16\" font-weight=\"bold\"", 10, 22},
    [TEXT_SUBJECT] = {"font-size=\"13\"", 7.5, 20},
    [TEXT_PANEL_TITLE] = {"font-size=\"13\" font-weight=\"bold\"", 8.2, CHART_LINE},
    [TEXT_SMALL] = {"font-size=\"11\" fill=\"#555\"", 5.9, 16},
};

#define PLACE(value) NUMBER_TEXT(round((value)*10) / 10)

void svg_begin(Text *out, int width, int height, const char *title) {
    text_addf(out,
              "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" role=\"img\" "
              "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" fill=\"#%06x\" stroke-linecap=\"round\" "
              "stroke-linejoin=\"round\">\n<title>",
              width, height, width, height, CHART_INK);
    page_escape(out, title);
    text_add(out, "</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
}

void svg_begin_file(Text *out, int width, int height, const Heading *heading) {
    svg_begin(out, width, height, heading_first_line(heading));
    text_add(out, "<style>");
    style_write_picture(out);
    text_add(out, "</style>\n");
}

double svg_paragraph(Text *out, double x, double top, double room, TextStyle style, const char *text) {
    size_t letters = (size_t)(room / TEXT_STYLES[style].letter);
    Strings lines = label_wrap(out->arena, label_fit(out->arena, text, MOST_PARAGRAPH_LETTERS), letters);

    double bottom = top;
    VEC_EACH (line, &lines) {
        bottom += TEXT_STYLES[style].line;
        svg_text(out, x, bottom - UNDER_BASELINE, TEXT_STYLES[style].attributes, *line);
    }
    return bottom - top;
}

double svg_heading(Text *out, double x, double top, double room, const Heading *heading) {
    double y = top + svg_paragraph(out, x, top, room, TEXT_TITLE, heading_first_line(heading));
    if (heading->title) y += svg_paragraph(out, x, y, room, TEXT_SUBJECT, heading->subject);

    // Short facts share a line.
    size_t letters = (size_t)(room / TEXT_STYLES[TEXT_SMALL].letter);
    const char *line = "";
    VEC_EACH (fact, &heading->facts) {
        const char *text = arena_printf(out->arena, "%s: %s", fact->label, heading_fact_text(out->arena, fact));
        const char *joined = arena_printf(out->arena, "%s \u00B7 %s", line, text);
        if (*line && label_width(joined) <= letters) {
            line = joined;
        } else {
            y += svg_paragraph(out, x, y, room, TEXT_SMALL, line);
            line = text;
        }
    }

    y += svg_paragraph(out, x, y, room, TEXT_SMALL, line);
    return y - top;
}

void svg_text(Text *out, double x, double y, const char *attributes, const char *text) {
    text_addf(out, "<text x=\"%s\" y=\"%s\"%s%s>", PLACE(x), PLACE(y), *attributes ? " " : "", attributes);
    page_escape(out, text);
    text_add(out, "</text>\n");
}

void svg_stroke(Text *out, ChartStyle style, const char *attributes) {
    text_addf(out, "<path fill=\"none\" stroke=\"#%06x\" %s", style.colour, attributes);
    if (style.dash) text_addf(out, " stroke-dasharray=\"%s\"", DASHES[(style.dash - 1) % COUNT_OF(DASHES)]);
    text_add(out, " d=\"");
}

void svg_fill(Text *out, Colour colour, const char *attributes) {
    text_addf(out, "<path fill=\"#%06x\" %s d=\"", colour, attributes);
}

void svg_step(Text *out, char command, double x, double y) {
    text_addf(out, "%c%s %s", command, PLACE(x), PLACE(y));
}

void svg_segment(Text *out, double x0, double y0, double x1, double y1) {
    svg_step(out, 'M', x0, y0);
    svg_step(out, 'L', x1, y1);
}

void svg_rectangle(Text *out, double x0, double y0, double x1, double y1) {
    text_addf(out, "M%s %sH%sV%sH%sZ", PLACE(x0), PLACE(y0), PLACE(x1), PLACE(y1), PLACE(x0));
}

// As two halves, since an arc cannot end where it starts.
void svg_circle(Text *out, double x, double y, double radius) {
    svg_step(out, 'M', x - radius, y);
    text_addf(out, "A%s %s 0 0 0 %s %s", PLACE(radius), PLACE(radius), PLACE(x + radius), PLACE(y));
    text_addf(out, "A%s %s 0 0 0 %s %sZ", PLACE(radius), PLACE(radius), PLACE(x - radius), PLACE(y));
}

void svg_end(Text *out) {
    text_add(out, "\"/>\n");
}
