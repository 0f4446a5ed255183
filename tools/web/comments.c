// The comments that a page shows. Code that was commented out directly above a declaration is no documentation of it.
#include <ctype.h>
#include <string.h>

#include "compiler/layout/notes.h"
#include "tools/web/publisher.h"

// Commented-out code is looked for in runs of at most this many lines.
enum { MAX_STATEMENT_LINES = 100 };

static const char *const KEYWORDS[] = {
    "ACTION",      "ACTIVATE",   "AFFECT",   "CHECK",      "CLASS",  "CONNECTION", "CONSTRAINT", "DATA",
    "DEFINE",      "FOR",        "FUNCTION", "IF",         "IGNORE", "IMPORT",     "LET",        "LINK",
    "MODEL",       "MOVE",       "NEW",      "POSITION",   "PROC",   "RATE",       "PROPERTY",   "RELATION",
    "REMOVE",      "RETURN",     "SCENARIO", "SET",        "SPACE",  "SPEC",       "STATE",      "STOCK",
    "TABLE",       "TRANSITION", "UNIT",     "UNLINK",     "WHILE",  "EXTEND",     "PART",       "MULTIRELATION",
    "NONNEGATIVE", "DIMENSION",  "MOVETO",   "MOVETOWARDS"};

// What may stand before and after a statement, for each place where one can be.
static const struct {
    const char *before, *after;
} SURROUNDINGS[] = {
    {"", ""},
    {"MODEL M {", "};"},
    {"MODEL M { CLASS C {", "}; };"},
    {"MODEL M { CLASS C { ACTION A WHEN 1 {", "}; }; };"},
    {"DEFINE D M { I = NEW C", "};"},
    {"SCENARIO S M {", "};"},
    {"SCENARIO S M { CONNECTION C C {", "}; };"},
    {"FUNCTION F(x) {", "};"},
    {"PROC P", ""},
    {"PROC P 1", ""},
};

static bool starts_with_keyword(const char *line) {
    size_t size = 0;
    while (isalnum((unsigned char)line[size]) || line[size] == '_') size++;

    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++)
        if (size == strlen(KEYWORDS[i]) && !strncmp(line, KEYWORDS[i], size)) return true;
    return false;
}

// Whether the text is a statement or the end of one, or opens a block.
static bool parses(const Workspace *workspace, const char *code, bool opens) {
    Workspace trial;
    workspace_open(&trial, workspace->escape);

    const char *closing = opens ? "};" : "";
    bool valid = false;
    for (size_t i = 0; i < COUNT_OF(SURROUNDINGS) && !valid; i++) {
        const char *text =
            arena_printf(&trial.arena, "%s\n%s\n%s %s", SURROUNDINGS[i].before, code, closing, SURROUNDINGS[i].after);
        const Source *source = workspace_add_text(&trial, "comment", text);
        if (!source) continue;

        size_t errors = trial.diagnostics.errors;
        const Syntax *syntax = parse_file(&trial.names, &trial.diagnostics, source);
        valid = !syntax->damaged && trial.diagnostics.errors == errors;
    }

    workspace_close(&trial);
    return valid;
}

// Each line without its outer blanks, and without a comment of its own.
static Strings code_lines(Arena *arena, const char *comment) {
    Strings lines = {0};
    for (const char *line = comment;;) {
        VEC_PUSH(arena, &lines, arena_trimmed(arena, line, line + strcspn(line, "#\n")));

        const char *end = strchr(line, '\n');
        if (!end) return lines;
        line = end + 1;
    }
}

static char last_character(const char *line) {
    return *line ? line[strlen(line) - 1] : ' ';
}

// How many lines from `first` on are one piece of code; 0 where that line is prose. Prose may start with a keyword or
// end in a semicolon too, so in doubt the parser decides.
static size_t code_length(const Workspace *workspace, Arena *arena, const Strings *lines, size_t first) {
    const char *line = lines->items[first];
    bool has_keyword = starts_with_keyword(line);
    if (!*line) return 0;

    bool only_punctuation = line[strspn(line, "{}; ")] == '\0';
    if (only_punctuation || (has_keyword && strpbrk(line, ";{"))) return 1;

    // A statement may run over several lines, up to the first that ends as code does.
    Text code = {.arena = arena};
    for (size_t count = 1; first + count <= lines->count && count <= MAX_STATEMENT_LINES; count++) {
        const char *next = lines->items[first + count - 1];
        text_addf(&code, "%s\n", next);
        if (!strchr(";{}", last_character(next))) continue;
        if (parses(workspace, text_string(&code), last_character(next) == '{')) return count;
        break;
    }

    // In a DEFINE, a statement needs no semicolon.
    bool makes_instance = strstr(line, "= NEW ") || strstr(line, "=NEW ");
    if (!has_keyword && !makes_instance) return 0;
    return parses(workspace, arena_printf(arena, "%s;", line), false) ? 1 : 0;
}

static bool is_heading(Arena *arena, const char *line, size_t size) {
    return heading_read(arena, line, size, VIEW_RULE) || heading_read(arena, line, size, GROUP_RULE);
}

const char *comment_without_code(Workspace *workspace, const char *comment) {
    if (!comment) return NULL;

    Arena scratch = arena_scratch(&workspace->arena);
    Strings lines = code_lines(&scratch, comment);

    Text prose = {.arena = &workspace->arena};
    size_t code_ends = 0;
    for (size_t i = 0; i < lines.count; i++) {
        size_t size = strcspn(comment, "\n");
        if (i >= code_ends) code_ends = i + code_length(workspace, &scratch, &lines, i);
        if (i >= code_ends && !is_heading(&scratch, comment, size)) {
            if (prose.count) text_add_char(&prose, '\n');
            text_add_bytes(&prose, comment, size);
        }

        comment += size;
        if (*comment == '\n') comment++;
    }

    arena_free(&scratch);
    return prose.count ? text_string(&prose) : NULL;
}

const char *documentation_of(const Package *package, const Node *node) {
    Workspace *workspace = package->workspace;
    return comment_without_code(workspace, workspace_documentation(workspace, &workspace->arena, node));
}
