// Writes out the macros that cannot become a FUNCTION, as Vensim does with all of them: each call gets a copy of the
// macro's equations, under the caller's subscripts. A FUNCTION has one result, takes only numbers, and is translated
// before anything is known of them, so this is for a macro with several outputs, or whose parameter is a table, an
// array, a string, or the order of a delay.
#include <string.h>

#include "compiler/import/vensim/vensim.h"
#include "runtime/base/ascii.h"

enum { MAX_MACRO_NESTING = 100, TERMS_PER_COPIED_DEFINITION = 100 };

typedef enum { MACRO_UNJUDGED, MACRO_KEPT, MACRO_EXPANDED } MacroFate;

typedef struct {
    const VensimDefinition *head, *end; // its equations lie between them
    Map variables;                      // from the key of each parameter and equation
    MacroFate fate;
} VensimMacro;

typedef struct {
    Importer *importer;
    Map macros; // from keys
    Map taken;  // from the key of each of the model's names, and of those made here, to how often it was asked for
    VensimDefinitions written;
    size_t depth;
} MacroExpander;

// One call that is being written out.
typedef struct {
    const VensimDefinition *caller;
    Map meanings; // from the key of each of the macro's names to the expression that stands for it
} MacroCall;

// The functions with an argument that must be known on import, by how their names start.
enum { EVERY_ARGUMENT = -1 };

static const struct {
    const char *start;
    int argument;
} known_arguments[] = {
    {"delay n", 3},           {"smooth n", 3},      {"delay conveyor", 3}, {"lookup ", 0},
    {"time shift", 0},        {"random lookup", 0}, {"vector ", 0},        {"elmcount", 0},
    {"get ", EVERY_ARGUMENT}, {"message", 0},       {"shift if true", 0},  {"allocate ", EVERY_ARGUMENT},
    {"x if missing", 0},      {"simultaneous", 0},
};

static const Name *key_of(MacroExpander *expander, const Node *named) {
    return foreign_key(expander->importer, reference_name(named));
}

static bool is_macro_variable(MacroExpander *expander, const VensimMacro *macro, const Node *named) {
    return map_get_at(&macro->variables, key_of(expander, named)) != NULL;
}

static bool mentions_variable(MacroExpander *expander, const VensimMacro *macro, const Node *node) {
    if (node->kind == N_NAME) return is_macro_variable(expander, macro, node);

    for (size_t i = 0; i < node->count; i++)
        if (mentions_variable(expander, macro, node->kids[i])) return true;
    return false;
}

// Whether a call hands one of the macro's variables to a function that must know it on import.
static bool passes_unknown(MacroExpander *expander, const VensimMacro *macro, const Node *call) {
    const char *name = key_of(expander, call)->text;

    for (size_t i = 0; i < COUNT_OF(known_arguments); i++) {
        const char *start = known_arguments[i].start;
        int argument = known_arguments[i].argument;
        if (ascii_strncasecmp(name, start, strlen(start)) != 0 || argument >= (int)call->count) continue;

        return mentions_variable(expander, macro, argument == EVERY_ARGUMENT ? call : call->kids[argument]);
    }
    return false;
}

static bool is_expanded(MacroExpander *expander, VensimMacro *macro);

// The macro that a node calls, if it is one to write out; else NULL.
static const VensimMacro *expanded_callee(MacroExpander *expander, const Node *node) {
    VensimMacro *callee = node->kind == N_CALL ? map_get_at(&expander->macros, key_of(expander, node)) : NULL;
    return callee && is_expanded(expander, callee) ? callee : NULL;
}

// Whether a part of one of the macro's equations rules out a FUNCTION.
static bool needs_expansion(MacroExpander *expander, const VensimMacro *macro, const Node *node) {
    if (node->kind == N_INDEX && mentions_variable(expander, macro, node)) return true;

    if (node->kind == N_CALL) {
        if (expanded_callee(expander, node) || node->variant) return true;

        bool calls_macro = map_get_at(&expander->macros, key_of(expander, node)) != NULL;
        if (!calls_macro && is_macro_variable(expander, macro, node)) return true;
        if (!calls_macro && passes_unknown(expander, macro, node)) return true;
    }

    for (size_t i = 0; i < node->count; i++)
        if (needs_expansion(expander, macro, node->kids[i])) return true;
    return false;
}

static bool is_expanded(MacroExpander *expander, VensimMacro *macro) {
    if (macro->fate != MACRO_UNJUDGED || expander->depth > MAX_MACRO_NESTING) return macro->fate == MACRO_EXPANDED;

    // This is what a macro that calls itself finds.
    macro->fate = MACRO_KEPT;
    bool needed = macro->head->statement.others->count > 0;

    expander->depth++;
    for (const VensimDefinition *at = macro->head + 1; at < macro->end && !needed; at++)
        needed = at->statement.value && needs_expansion(expander, macro, at->statement.value);
    expander->depth--;

    if (needed) macro->fate = MACRO_EXPANDED;
    return needed;
}

// "caller local", with a number after it where that is taken.
static Node *fresh_name(MacroExpander *expander, const MacroCall *call, const Node *local) {
    Importer *importer = expander->importer;
    const Node *subject = call->caller->statement.subject;
    const char *stem = arena_printf(importer->arena, "%s %s", reference_name(subject)->text, local->name->text);
    const Name *name = name_of(importer->names, stem);

    for (size_t *asked = map_get_at(&expander->taken, foreign_key(importer, name));
         map_get_at(&expander->taken, foreign_key(importer, name));)
        name = name_of(importer->names, arena_printf(importer->arena, "%s %zu", stem, ++*asked + 1));

    *map_slot_at(importer->arena, &expander->taken, foreign_key(importer, name)) = NEW(importer->arena, size_t);
    return node_named(importer->arena, N_NAME, subject->span, name, NO_KIDS);
}

// The name with the caller's subscripts.
static Node *like_caller(Importer *importer, const MacroCall *call, Node *name) {
    const Node *subject = call->caller->statement.subject;
    if (subject->kind != N_INDEX) return name;

    Node *reference = make_copy(importer, subject);
    reference->kids[0] = name;
    return reference;
}

// What a name in the macro's equations stands for. `name$` is the model's own.
static Node *copy_name(MacroExpander *expander, const MacroCall *call, const Node *name) {
    Importer *importer = expander->importer;
    const Node *meaning = map_get_at(&call->meanings, key_of(expander, name));
    Node *copy = make_copy(importer, meaning ? meaning : name);
    copy->variant |= name->variant;

    size_t size = name->name->size;
    if (!meaning && size && name->name->text[size - 1] == '$')
        copy->name = foreign_name(importer, name->name->text, size - 1);
    return copy;
}

// Has a copied call read the table that its name stands for.
static Node *retarget_call(MacroExpander *expander, const MacroCall *call, Node *copy) {
    Importer *importer = expander->importer;
    if (map_get_at(&expander->macros, key_of(expander, copy))) return copy;

    Node *table = copy_name(expander, call, &(Node){.kind = N_NAME, .span = copy->span, .name = copy->name});
    if (table->kind == N_NAME) copy->name = table->name;
    if (table->kind != N_INDEX || copy->count != 1) return copy;

    return node_named(importer->arena, N_CALL, copy->span, name_of(importer->names, ":lookup:"),
                      KIDS(table, copy->kids[0]));
}

// A copy of a part of one of the macro's equations, for this call.
static Node *copy_term(MacroExpander *expander, const MacroCall *call, const Node *node) {
    Importer *importer = expander->importer;
    importer_spend(importer, node->span, 1);
    if (node->kind == N_NAME) return copy_name(expander, call, node);

    Node *copy = make_copy(importer, node);
    for (size_t i = 0; i < node->count; i++) {
        copy->kids[i] = copy_term(expander, call, node->kids[i]);
        copy->kids[i]->preceding_op = node->kids[i]->preceding_op;
    }
    if (node->kind == N_CALL) return retarget_call(expander, call, copy);

    for (size_t i = 0; node->kind == N_INDEX && i < node->count; i++) {
        if (copy->kids[i]->kind == N_NAME) continue;

        foreign_refuse(importer, reference_name(call->caller->statement.subject), node->span,
                       "'%s' must be given a plain name", node->kids[i]->name->text);
        return node_new(importer->arena, N_ERROR, node->span, NO_KIDS);
    }
    return copy;
}

static void write_definition(MacroExpander *expander, VensimDefinition definition);

// Adds an equation for the caller's elements, or a table or a string for all of them.
static void write_local(MacroExpander *expander, const MacroCall *call, ForeignStatement statement) {
    statement.others = statement.subject->kind == N_INDEX ? call->caller->statement.others : NULL;
    if (importer_spend(expander->importer, statement.span, TERMS_PER_COPIED_DEFINITION))
        write_definition(expander, (VensimDefinition){.statement = statement, .group = call->caller->group});
}

static void give_meaning(MacroExpander *expander, MacroCall *call, const Node *name, Node *meaning) {
    *map_slot_at(expander->importer->arena, &call->meanings, key_of(expander, name)) = meaning;
}

// A name, a number or a string stands for its parameter, and any other argument gets a variable.
static void bind_argument(MacroExpander *expander, MacroCall *call, const Node *parameter, Node *argument) {
    Importer *importer = expander->importer;
    Node *meaning = without_brackets(argument);
    NodeKind kind = meaning->kind;

    if (kind != N_NAME && kind != N_INDEX && kind != N_NUMBER && kind != N_FILE) {
        Node *value = node_new(importer->arena, N_LIST, argument->span, KIDS(meaning));
        meaning = like_caller(importer, call, fresh_name(expander, call, parameter));
        write_local(
            expander, call,
            (ForeignStatement){.kind = STATEMENT_EQUATION, .span = argument->span, .subject = meaning, .value = value});
    }
    give_meaning(expander, call, parameter, meaning);
}

// The outputs have the names that the call gives them, and the macro's other variables new ones.
static void name_locals(MacroExpander *expander, MacroCall *call, const VensimMacro *macro, const Node *outputs) {
    Importer *importer = expander->importer;
    for (size_t i = 0; outputs && i < outputs->count; i++)
        give_meaning(expander, call, macro->head->statement.others->kids[i],
                     like_caller(importer, call, outputs->kids[i]));

    for (const VensimDefinition *at = macro->head + 1; at < macro->end; at++) {
        const ForeignStatement *local = &at->statement;
        if (map_get_at(&call->meanings, key_of(expander, local->subject))) continue;

        Node *name =
            fresh_name(expander, call, local->subject->kind == N_INDEX ? local->subject->kids[0] : local->subject);
        bool has_elements = local->kind != STATEMENT_TABLE && local->kind != STATEMENT_STRING;
        give_meaning(expander, call, local->subject, has_elements ? like_caller(importer, call, name) : name);
    }
}

// Why a call cannot be written out, or NULL.
static const char *call_fault(MacroExpander *expander, const VensimMacro *macro, const Node *node) {
    Arena *arena = expander->importer->arena;
    const ForeignStatement *head = &macro->head->statement;
    const char *name = node->name->text;
    uint32_t arguments = node->count - (node->variant ? 1 : 0);
    uint32_t outputs = node->variant ? node->kids[arguments]->count : 0;

    if (expander->depth > MAX_MACRO_NESTING)
        return arena_printf(arena, "macros call each other more than %d deep", MAX_MACRO_NESTING);
    if (arguments != head->value->count)
        return arena_printf(arena, "%s takes %u argument%s, not %u", name, head->value->count,
                            plural_s(head->value->count), arguments);
    if (outputs > head->others->count) return arena_printf(arena, "%s has fewer outputs than this", name);
    if (!is_macro_variable(expander, macro, head->subject)) return arena_printf(arena, "%s has no equation", name);

    for (const VensimDefinition *at = macro->head + 1; at < macro->end; at++) {
        if (at->statement.subject->kind == N_INDEX) return "a macro's variables cannot have subscripts";
        if (vensim_defines_range(&at->statement)) return "a macro cannot define a subscript range";
    }
    return NULL;
}

// Writes the macro's equations for one call, and returns the read of its result.
static Node *expand_call(MacroExpander *expander, const VensimDefinition *caller, const VensimMacro *macro,
                         const Node *node) {
    Importer *importer = expander->importer;
    const ForeignStatement *head = &macro->head->statement;
    const char *fault = call_fault(expander, macro, node);
    if (fault) {
        foreign_refuse(importer, reference_name(caller->statement.subject), node->span, "%s", fault);
        return node_new(importer->arena, N_ERROR, node->span, NO_KIDS);
    }

    MacroCall call = {.caller = caller};
    expander->depth++;
    for (size_t i = 0; i < head->value->count; i++) bind_argument(expander, &call, head->value->kids[i], node->kids[i]);
    name_locals(expander, &call, macro, node->variant ? node->kids[node->count - 1] : NULL);

    for (const VensimDefinition *at = macro->head + 1; at < macro->end; at++) {
        ForeignStatement local = at->statement;
        local.subject = copy_name(expander, &call, local.subject);
        if (local.value) local.value = copy_term(expander, &call, local.value);
        if (local.subject->kind == N_NAME || local.subject->kind == N_INDEX) write_local(expander, &call, local);
    }
    expander->depth--;
    return copy_name(expander, &call, head->subject);
}

// Replaces each call of a macro that is written out, from the inside.
static void expand_calls(MacroExpander *expander, const VensimDefinition *caller, Node **node) {
    for (size_t i = 0; i < (*node)->count; i++) expand_calls(expander, caller, &(*node)->kids[i]);

    const VensimMacro *macro = expanded_callee(expander, *node);
    if (!macro) return;

    Node *result = expand_call(expander, caller, macro, *node);
    result->preceding_op = (*node)->preceding_op;
    *node = result;
}

// Adds one of the model's definitions, and after it those of the macros that it calls.
static void write_definition(MacroExpander *expander, VensimDefinition definition) {
    VEC_PUSH(expander->importer->arena, &expander->written, definition);

    Node *value = definition.statement.value;
    if (value && definition.statement.kind < STATEMENT_TABLE) expand_calls(expander, &definition, &value);
}

// Notes the macro that starts at `head`, unless it lacks its end.
static void index_macro(MacroExpander *expander, const VensimDefinition *head, const VensimDefinition *limit) {
    Arena *arena = expander->importer->arena;
    VensimMacro *macro = NEW(arena, VensimMacro);
    macro->head = head;
    NODE_EACH (parameter, head->statement.value)
        *map_slot_at(arena, &macro->variables, key_of(expander, *parameter)) = macro;

    for (macro->end = head + 1; macro->end < limit && macro->end->statement.kind < STATEMENT_MACRO; macro->end++)
        *map_slot_at(arena, &macro->variables, key_of(expander, macro->end->statement.subject)) = macro;

    if (macro->end < limit && macro->end->statement.kind == STATEMENT_MACRO_END)
        *map_slot_at(arena, &expander->macros, key_of(expander, head->statement.subject)) = macro;
}

void vensim_expand_macros(Importer *importer, VensimReader *vensim) {
    MacroExpander expander = {.importer = importer};
    bool has_macros = false;
    VEC_EACH (definition, &vensim->definitions) {
        if (definition->statement.kind != STATEMENT_MACRO) continue;

        has_macros = true;
        index_macro(&expander, definition, vensim->definitions.items + vensim->definitions.count);
    }
    if (!has_macros) return;

    VEC_EACH (definition, &vensim->definitions) {
        const Node *subject = definition->statement.subject;
        if (subject)
            *map_slot_at(importer->arena, &expander.taken, key_of(&expander, subject)) = NEW(importer->arena, size_t);
    }

    // A macro that is written out is left out itself.
    for (size_t i = 0; i < vensim->definitions.count; i++) {
        const VensimDefinition *at = &vensim->definitions.items[i];
        bool is_head = at->statement.kind == STATEMENT_MACRO;
        VensimMacro *macro = is_head ? map_get_at(&expander.macros, key_of(&expander, at->statement.subject)) : NULL;

        if (macro && macro->head == at && is_expanded(&expander, macro))
            i += (size_t)(macro->end - at);
        else
            write_definition(&expander, *at);
    }
    vensim->definitions = expander.written;
}
