#include "runtime/chart/style.h"

// Paper is white whatever the screen is.
#define IN_THE_DARK "@media screen and (prefers-color-scheme:dark)"
#define DARK_GREYS "--paper:#16191d;--ink:#e4e9ef;--quiet:#a9b3bf;--line:#363d46;"

static const char PAGE[] =
    ":root{color-scheme:light dark;--paper:#fff;--ink:#222;--quiet:#555;--line:#d9dee5;--tint:#f5f7f9;"
    "--good:#146c2e;--bad:#b3261e;--link:#0b5c8a}\n" IN_THE_DARK "{:root{" DARK_GREYS
    "--tint:#21262c;--good:#7ed492;--bad:#ffa79d;--link:#7cc4f0}}\n"

    // Text
    "body{font:15px/1.45 system-ui,sans-serif;color:var(--ink);background:var(--paper);max-width:960px;"
    "margin:clamp(.8rem,3vw,2rem) auto 3rem;padding:0 14px;overflow-wrap:anywhere;-webkit-text-size-adjust:100%}\n"
    "h1{font-size:clamp(1.2rem,4vw,1.6rem);line-height:1.2;margin:0 0 .4rem}"
    "h2{font-size:1.15rem;margin:1.6rem 0 .5rem}h3{font-size:1rem;margin:1.2rem 0 .4rem}h2,h3{break-after:avoid}\n"
    "p{margin:.6rem 0}a{color:var(--link)}.subject{font-size:1.05rem;margin:0 0 .4rem}"
    ".small{font-size:13px;color:var(--quiet)}\n"
    ".caveat{border-left:3px solid #e69f00;padding-left:.6rem}\n"
    "header{border-bottom:1px solid var(--line);padding-bottom:.6rem;margin-bottom:.8rem}\n"
    "dl{display:flex;flex-wrap:wrap;gap:.1rem 1.2rem;margin:0;font-size:13px}"
    "dt,dd{display:inline;margin:0}dt{color:var(--quiet)}dt::after{content:':'}\n"

    // Pictures
    "svg{display:block;max-width:100%;height:auto;break-inside:avoid}figure{margin:0;break-inside:avoid}\n"
    ".chart{margin:.6rem 0}.chart svg{width:100%}.chart "
    "[shape-rendering]{vector-effect:non-scaling-stroke}.narrow{display:none;max-width:480px}\n"
    "@media (width<700px){.wide{display:none}.narrow{display:block}}\n"
    "@media print{body{font-size:12px;margin:0;padding:0}.wide{display:block}.narrow{display:none}}\n"

    // Tables
    ".table{container-type:inline-size;font-size:14px;margin:.8rem 0;overflow-x:auto}"
    ".dense{font-size:12px}@media print{.table{font-size:10px;overflow:visible}.dense{font-size:8.5px}}\n"
    "table{border-collapse:collapse;font-size:1em;font-variant-numeric:tabular-nums;overflow-wrap:normal}"
    "tr{break-inside:avoid}\n"
    "th,td{padding:.3em .5em;text-align:left;vertical-align:top;border-bottom:1px solid var(--line)}"
    "th{vertical-align:bottom}.number{text-align:right}td.number{white-space:nowrap}"
    ".gap{margin-left:.25em}"
    ".long{overflow-wrap:anywhere;min-width:10em}\n"
    ".patch{display:inline-block;width:.8em;height:.8em;margin-right:.5em;outline:1px solid #888;"
    "print-color-adjust:exact;-webkit-print-color-adjust:exact}\n";

// In ems, which are smaller on paper. The last is beyond the page's own width, and so is never met.
static const int TABLE_WIDTHS[] = {20, 23, 30, 38, 46, 54, 62, 68, WIDEST_TABLE, 1000};
enum { PAGE_WIDTH = 68 }; // a table that needs more has smaller letters

// A table's rows as cards, in which each cell has its column's header above it. `&` is the table's class.
static const char CARDS[] =
    "& table,& tbody{display:block}& thead,& td:empty{display:none}"
    "& tr{display:flex;flex-wrap:wrap;gap:.2em 0;padding:.5em 0;border-bottom:1px solid var(--line)}"
    "& td{border:0;padding:0 .8em 0 0;min-width:4.8em;font-weight:600;overflow-wrap:anywhere}"
    "& td.number{text-align:left;font-weight:400}& tr::after{content:'';width:100%}& td.late{order:1;min-width:7.2em}"
    "& td::before{content:attr(data-header);display:block;font-size:.86em;font-weight:400;color:var(--quiet)}";

// Charts are drawn for white paper, and this changes the colours that a dark one would hide. `&` is a picture.
static const char DARK_PICTURE[] =
    "&,& :is([fill='#000000'],[fill='#222222']){fill:var(--ink)}"
    "& :is([fill='#fff'],[fill='#ffffff'][stroke='#222'],[fill='#ffffff'][stroke='#bbbbbb']){fill:var(--paper)}"
    "& :is([fill='#555'],[fill='#444444']){fill:var(--quiet)}"
    "& :is([stroke='#222'],[stroke='#000000']){stroke:var(--ink)}"
    "& :is([stroke='#444444'],[stroke='#777777']){stroke:var(--quiet)}"
    "& :is([stroke='#e6e6e6'],[stroke='#bbbbbb']){stroke:var(--line)}"
    "& [fill='#0072b2']{fill:#3a9fe0}& [stroke='#0072b2']{stroke:#3a9fe0}";

// Appends rules with a selector in place of each `&`. Browsers that nest rules themselves are still too few.
static void add_rules_for(Text *out, const char *rules, const char *selector) {
    for (const char *at = rules; *at; at++) {
        if (*at == '&')
            text_add(out, selector);
        else
            text_add_char(out, *at);
    }
}

const char *style_table_class(Arena *arena, double width) {
    size_t index = 0;
    while (index + 1 < COUNT_OF(TABLE_WIDTHS) && TABLE_WIDTHS[index] < width) index++;
    return arena_printf(arena, "needs-%d%s", TABLE_WIDTHS[index], width > PAGE_WIDTH ? " dense" : "");
}

void style_write_dark_charts(Text *out, const char *selector) {
    text_add(out, IN_THE_DARK "{");
    add_rules_for(out, DARK_PICTURE, selector);
    text_add(out, "}\n");
}

void style_write_page(Text *out) {
    text_add(out, PAGE);

    for (size_t i = 0; i < COUNT_OF(TABLE_WIDTHS); i++) {
        text_addf(out, "@container (width<%dem){", TABLE_WIDTHS[i]);
        add_rules_for(out, CARDS, arena_printf(out->arena, ".needs-%d", TABLE_WIDTHS[i]));
        text_add(out, "}\n");
    }

    style_write_dark_charts(out, "svg");
}

void style_write_picture(Text *out) {
    // A phone lays a file out wider than its screen, and would leave a narrow picture in a corner of that.
    text_add(out, "@media (max-device-width:700px){svg:root{width:100%;height:auto}}\n");

    text_add(out, IN_THE_DARK "{svg:root{" DARK_GREYS "background:var(--paper)}}\n");
    style_write_dark_charts(out, "svg:root");
}
