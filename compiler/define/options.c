// Turns what a command line adds to a DEFINE into statements like the DEFINE's own, so that they are checked and
// applied in the same way. Each option's text becomes a source, for errors to point into.
#include <string.h>

#include "compiler/define/define.h"
#include "compiler/syntax/build.h"
#include "runtime/base/ascii.h"
#include "runtime/base/number.h"

// An option's text. Where it sets an element of an imported array, `pattern` stands for that element.
typedef struct {
    Model *model;
    const Source *source;
    const Name *pattern, *element;
    bool is_path; // and so no other kind of expression
} OptionText;

// An imported variable such as `x[a,b]` or `module.x` is one name, which source text would put in quotes.
static Node *join_names(const OptionText *input, Node *node) {
    Model *model = input->model;
    if (node->kind != N_INDEX && node->kind != N_DOT) {
        for (uint32_t i = 0; i < node->count; i++)
            if (node->kids[i]) node->kids[i] = join_names(input, node->kids[i]);
        return node;
    }

    const char *text = input->source->text + (node->span.start - input->source->base);
    const Name *key = option_key(model, text, node->span.end - node->span.start);
    if (key == input->pattern) key = input->element;
    const Variable *global = class_member(model->globals, key);
    if (!global) return node;

    Node *name = node_named(model->arena, N_NAME, node->span, global->name, NO_KIDS);
    name->preceding_op = node->preceding_op;
    return name;
}

// A name that spans all of the source.
static Node *name_for(Model *model, const Source *source, const Name *name) {
    return node_named(model->arena, N_NAME, (Span){source->base, source->base + source->size}, name, NO_KIDS);
}

// Whether the tree is `Name`, `Instance.Name` or `Array[...].Name`, perhaps with parts or a scenario before the last
// name; or an element of an imported array.
static bool has_path_shape(const Model *model, const Node *node) {
    if (node->kind == N_DOT) node = node->kids[PATH_LEFT];
    while (node->kind == N_DOT && is_part_or_scenario(model, node->name)) node = node->kids[PATH_LEFT];
    return node->kind == N_NAME || node->kind == N_INDEX;
}

// Whether a path is blank, or has nothing after its index's dot or between its brackets; the parser says that best.
static bool lacks_a_name(const Source *source) {
    bool blank = source->text[strspn(source->text, " ")] == '\0';
    if (blank || strstr(source->text, "[]")) return true;

    const char *after_index = strstr(source->text, "].");
    return after_index && after_index[2] == '\0';
}

// `St. Ives.Pop` parses as a path through a relation, but no path has a blank after a dot.
static bool has_dotted_instance(const Node *node) {
    if (node->kind != N_DOT) return false;

    const Node *left = node->kids[PATH_LEFT];
    return left->kind == N_DOT && left->name_span.start > left->kids[PATH_LEFT]->span.end + 1;
}

// Whether a text that does not parse is more likely a name with blanks or commas than an expression with a mistake.
static bool looks_like_name(const char *text) {
    unsigned char first = text[strspn(text, " ")];
    if (!ascii_is_alpha(first) && first < 0x80) return false;

    for (const char *sign = "+*/^<>=({;"; *sign; sign++)
        if (option_find(text, *sign)) return false;
    return option_find(text, ' ') || strstr(text, "].");
}

// For an expression that does not parse: the same with quotes around its names with blanks, if that does; or NULL.
static const Source *requoted(Model *model, const Source *source) {
    const char *text = quote_phrases(model->arena, source->text);
    if (!strcmp(text, source->text)) return NULL;

    const Source *quoted = workspace_add_text(model->workspace, source->path, text);
    Diagnostics trial = {.arena = model->arena};
    if (quoted) parse_expression(&model->workspace->names, &trial, quoted);
    return trial.errors ? NULL : quoted;
}

// Whether the text is to be read as a path that results print, given how it fared with the parser.
static bool is_printed_path(const OptionText *input, const Node *parsed, bool failed) {
    if (input->is_path) return !lacks_a_name(input->source) && (failed || !has_path_shape(input->model, parsed));
    return (failed || has_dotted_instance(parsed)) && looks_like_name(input->source->text);
}

// Parses an option's text. Names are also found as results print them, without quotes.
static Node *read_option(const OptionText *input) {
    Model *model = input->model;
    Names *names = &model->workspace->names;
    const Source *source = input->source;
    if (!source) return node_new(model->arena, N_ERROR, (Span){0}, NO_KIDS);

    const Name *whole = name_intern(names, source->text, source->size);
    if (class_member(model->globals, whole)) return name_for(model, source, whole);

    Diagnostics trial = {.arena = model->arena};
    Node *node = join_names(input, parse_expression(names, &trial, source));
    if (is_printed_path(input, node, trial.errors > 0)) {
        node = join_names(input, read_printed_path(model, source));
    } else if (trial.list.count) {
        OptionText quoted = *input;
        quoted.source = trial.errors ? requoted(model, source) : NULL;
        if (quoted.source) return read_option(&quoted);

        // Parsing it again reports what the trial found.
        node = join_names(input, parse_expression(names, model->diagnostics, source));
    }

    note_printed_indices(model, source, node);
    return node;
}

// Makes a source of the text. It is NULL if the workspace has no room for more.
static OptionText open_option(Model *model, const char *option, const char *text, size_t size) {
    const char *copy = arena_string(model->arena, text, size);
    return (OptionText){.model = model, .source = workspace_add_text(model->workspace, option, copy)};
}

Node *parse_option(Model *model, const char *option, const char *text, size_t size) {
    OptionText input = open_option(model, option, text, size);
    return read_option(&input);
}

typedef VEC(Node *) Paths;

// The key of a text such as `x[*]`, which stands for elements of an imported array; or NULL.
static const Name *pattern_of(Model *model, const Source *source) {
    if (!source || !strchr(source->text, '*')) return NULL;

    const Name *key = option_key(model, source->text, source->size);
    if (key->text[key->size - 1] != ']' || class_member(model->globals, key)) return NULL;
    return key;
}

// Returns one path; or one for each global that a pattern matches, and then fills in the input's `pattern`.
static Paths read_paths(OptionText *input) {
    Model *model = input->model;
    Paths paths = {0};
    input->is_path = true;

    const Name *pattern = pattern_of(model, input->source);
    if (pattern) {
        Variables globals = {0};
        class_list_members(model->arena, model->globals, &globals);
        VEC_EACH (global, &globals)
            if (option_matches(pattern->text, (*global)->name->key->text))
                VEC_PUSH(model->arena, &paths, name_for(model, input->source, (*global)->name));
    }

    if (paths.count) {
        input->pattern = pattern;
    } else {
        VEC_PUSH(model->arena, &paths, read_option(input));
    }
    return paths;
}

// Reads `10, 20, 30` as a value for each element. NULL for any other text, and in a model without dimensions.
static Node *read_numbers(const OptionText *input) {
    Model *model = input->model;
    const Source *source = input->source;
    if (!source || !model->dimensions.members.count || !strchr(source->text, ',')) return NULL;

    Span span = {source->base, source->base + source->size};
    Node *list = node_new(model->arena, N_LIST, span, NO_KIDS);
    for (const char *start = source->text; start <= source->text + source->size;) {
        const char *end = start + strcspn(start, ",");
        const char *text = arena_trimmed(model->arena, start, end);

        double number;
        if (!number_parse(text, strlen(text), &number)) return NULL;
        node_add(model->arena, list, node_number(model->arena, span, number));
        start = end + 1;
    }
    return list;
}

// Appends a SET like `statement` for each path of a PATH=EXPR. `part` is the kid that the expression becomes.
static void add_set_option(Model *model, DefineStatements *statements, const BuildOptions *options, const char *text,
                           size_t part, DefineStatement statement) {
    const char *option = map_get_at(&options->origins, text);
    if (!option) option = part == SET_VALUE ? "--set" : "--vary";

    const char *divider = option_divider(text);
    size_t path_size = divider ? (size_t)(divider - text) : strlen(text);

    OptionText left = open_option(model, option, text, path_size);
    OptionText right = {0};
    if (divider) right = open_option(model, option, divider + 1, strlen(divider + 1));
    Paths paths = read_paths(&left);
    right.pattern = left.pattern;

    VEC_EACH (path, &paths) {
        Node *set = node_named(model->arena, N_SET, (*path)->span, NULL, KIDS(*path, NULL, NULL, NULL));
        if (divider) {
            right.element = (*path)->name;
            Node *list = part == SET_VALUE ? read_numbers(&right) : NULL;
            set->kids[part] = list ? list : read_option(&right);
        } else if (part == SET_VALUE) {
            diag_error(model->diagnostics, set->span, "a value is missing")->hint = "write PATH=EXPR";
        }

        statement.node = set;
        VEC_PUSH(model->arena, statements, statement);
    }
}

Nodes parse_paths(Model *model, const char *text) {
    OptionText input = open_option(model, "--set", text, strlen(text));
    Paths paths = read_paths(&input);

    Nodes nodes = {0};
    VEC_EACH (path, &paths) VEC_PUSH(model->arena, &nodes, *path);
    return nodes;
}

// The SPEC that an option such as --stop stands for.
static const Node *spec_of_option(Model *model, SpecKey key, const char *text) {
    const Name *name = name_of(&model->workspace->names, spec_key_name(key));
    const char *option = arena_printf(model->arena, "--%s", name->key->text);
    Node *value = parse_option(model, option, text, strlen(text));
    return node_named(model->arena, N_SPEC, value->span, name, KIDS(value));
}

static bool is_drawn_from_fit(const BuildOptions *options, const char *set) {
    if (!options->draws_fitted && !options->sliders) return false;

    VEC_EACH (draws, &options->fitted_draws)
        if (draws->set == set) return true;
    return false;
}

void add_options(Model *model, DefineStatements *statements, const BuildOptions *options, uint32_t level) {
    const DefineStatement plain = {.level = level, .option = true};

    for (size_t i = 0; i < options->sets.count; i++) {
        DefineStatement set = plain;
        set.fitted = i < options->fitted_in.count;
        if (set.fitted) set.fitted_in = options->fitted_in.items[i];

        size_t first = statements->count;
        add_set_option(model, statements, options, options->sets.items[i], SET_VALUE, set);

        bool wants_slot = options->set_slots && options->set_slots[i].wanted;
        if (wants_slot && statements->count == first + 1)
            *map_slot_at(model->arena, &model->build->set_slots, statements->items[first].node) =
                &options->set_slots[i];

        // The input stands where the fitted value does, so a variant acts on each draw.
        if (is_drawn_from_fit(options, options->sets.items[i]) && statements->count == first + 1)
            *map_slot_at(model->arena, &model->build->set_slots, statements->items[first].node) =
                NEW(model->arena, SetSlot);
    }

    VEC_EACH (vary, &options->varies) add_set_option(model, statements, options, *vary, SET_DISTRIBUTION, plain);

    for (SpecKey key = 0; key < SPECS; key++) {
        if (!options->specs[key]) continue;

        DefineStatement spec = plain;
        spec.node = spec_of_option(model, key, options->specs[key]);
        VEC_PUSH(model->arena, statements, spec);
    }
}
