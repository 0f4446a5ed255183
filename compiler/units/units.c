// Converts the definitions of variables once their units are known, and the terms that the other stages bring.
#include <string.h>

#include "compiler/format/format.h"
#include "compiler/graph/order.h"
#include "compiler/syntax/parse.h"
#include "compiler/units/unit_checker.h"

static const Unit *time_unit(Units *units) {
    Model *model = units->model;
    const Node *node = model->specs[SPEC_TIMEUNIT];

    // Without a TIMEUNIT, time is a bare number; but a MODEL alone may yet be given any.
    if (!node) return model->metamodels.count && !model->define ? &unit_unknown : &unit_one;

    if (node->kind == N_NAME) return unit_of_node(units, node);
    if (node->kind == N_QUANTITY && node->number > 0) {
        const Unit *counted = unit_of_node(units, node->kids[0]);
        return unit_named(&units->table, model->time_unit_text, ratio_of(node->number), counted);
    }
    return &unit_unknown;
}

void units_declare_time(Model *model, const Node *node) {
    model->specs[SPEC_TIMEUNIT] = node;

    if (node->kind == N_NAME) {
        model->time_unit_text = node->name->text;
    } else if (node->kind == N_QUANTITY && node->number > 0) {
        // It is shown without its braces.
        Text text = {.arena = model->arena};
        format_expression(&text, node);
        model->time_unit_text = arena_string(model->arena, text.items + 1, text.count - 2);
    } else if (node->kind != N_ERROR) {
        diag_error(model->diagnostics, node->span, "TIMEUNIT is a unit, such as day, or an amount, such as {15 min}");
    }
}

// NULL while the model has no units.
static Units *units_of(Model *model) {
    if (model->build->units || !model->build->met_unit) return model->build->units;

    Units *units = NEW(model->arena, Units);
    *units = (Units){.model = model, .table = {.arena = model->arena}, .epoch = 1};
    model->build->units = units;

    words_open(units);
    units->time = time_unit(units);
    return units;
}

// Reports, once for the model, that a limit was passed.
static void check_limits(UnitChecker *checker) {
    Units *units = checker->units;
    if (units->gave_up || !(units->too_deep || units->table.overflowed)) return;
    units->gave_up = true;

    // This is reported even if the equation has had an error.
    checker->failed = false;
    unit_checker_error(checker, checker->blame, "a function that calls itself must keep its arguments' units",
                       "units cannot be followed past %d levels of calls and terms, or %d words in one unit",
                       MAX_UNIT_DEPTH, MAX_UNIT_ATOMS);
}

// Whether the variable holds an argument of a call with state that takes another's unit, as the 1 of PREVIOUS(x, 1)
// does.
static bool meets_other_argument(const Variable *variable) {
    if (!variable->parent) return false;
    return variable->kind == VAR_LATCH || (variable->unit_partner && variable->unit_partner != variable->parent);
}

// Converts a value of the variable. It is `written` in one unit and `kept` in another, where a subclass has redeclared
// its member.
static const Term *convert_value(UnitChecker *checker, const Term *term, const Variable *variable, const Unit *written,
                                 const Unit *kept) {
    if (term->kind == T_APPLY && term->op == OP_OVERRIDE) {
        // An input's slot holds a number as a SET would write it.
        UnitTerm slot = unit_term(term->arguments[0], written);
        if (variable->unit_facts->redeclared && unit_fits(written, kept)) slot = unit_term_in(checker, slot, kept);

        const Term *given = unit_term_scaled(checker, slot);
        const Term *own = convert_value(checker, term->arguments[1], variable, written, kept);
        return TERM(checker->units->model->arena, (.kind = T_APPLY, .op = OP_OVERRIDE, .span = term->span), given, own);
    }

    // A hidden variable's name would mean nothing in a message.
    UnitTerm value = unit_check(checker, term, kept);
    if (!unit_fits(value.unit, written) && !variable->parent)
        unit_checker_clash(checker, term->span, "this", value.unit, variable->name->text, written);
    if (meets_other_argument(variable)) refuse_ambiguous(checker, value, written, NULL);

    value = unit_term_in(checker, value, written);
    if (unit_fits(written, kept)) value = unit_term_in(checker, value, kept);
    return unit_term_scaled(checker, value);
}

// Its draws go into a slot, so they are in the unit in which the member is written.
static const Term *convert_distribution(UnitChecker *checker, const Term *term, const Unit *written) {
    checker->distribution = term;
    checker->written = unit_is_loose(written) ? &unit_one : written;
    return unit_check(checker, term, written).term;
}

static Span blame_for(const Variable *variable, const Definition *definition) {
    if (definition->node) return definition->node->span;

    const Node *member = variable_member(variable)->node;
    return member ? member->span : definition->term->span;
}

// Gives an uncertain PROPERTY's converted definition a setting to match.
static void convert_setting(UnitChecker *checker, Definition *definition, const Unit *written) {
    Setting *setting = arena_copy(checker->units->model->arena, definition->setting, sizeof *setting);
    setting->value = definition->term;
    if (setting->distribution) setting->distribution = convert_distribution(checker, setting->distribution, written);
    definition->setting = setting;
}

static void convert_definition(Units *units, Variable *variable, Definition *definition, const Unit *kept) {
    const Node *node = definition->node;
    UnitChecker checker = {
        .units = units,
        .class = definition_class(units, variable, definition),
        .blame = blame_for(variable, definition),
    };

    const Unit *written = declared_unit(units, node);
    if (!written) written = variable->unit_facts->redeclared ? member_unit(units, checker.class, variable) : kept;
    if (node && !unit_fits(written, kept))
        unit_checker_clash(&checker, node->name_span, variable->name->text, written, "the member that it redeclares",
                           kept);

    // A table's entries were converted as they were checked.
    if (variable->declared == N_TABLE) return;

    const Term *before = definition->term;
    definition->term = convert_value(&checker, before, variable, written, kept);

    // The arguments of ACTIVEINITIAL are within its term, and may be converted there.
    KeptCall *call = variable->kept_call;
    if (call && call->parameters && term_is_converted(units->model, before, definition->term)) call->converts = true;

    if (definition->setting && node && node->kind == N_PROPERTY) convert_setting(&checker, definition, written);

    check_limits(&checker);
    if (checker.failed) variable->unit_facts->clashed = true;
}

// The unit as results show it, or NULL. A declared one keeps its spelling.
static const char *text_for(Units *units, const Variable *variable) {
    Arena *arena = units->model->arena;
    const Unit *unit = variable->unit_facts->unit;
    if (!unit->count || !units->model->build->has_units) return NULL;

    if (declared_unit(units, variable->node)) {
        Text text = {.arena = arena};
        format_unit(&text, variable->node->kids[MEMBER_UNIT]);
        return text_string(&text);
    }

    void **known = map_slot_at(arena, &units->texts, unit);
    if (!*known) *known = (void *)unit_text(arena, unit);
    return *known;
}

// Converts the definitions that are new.
static void convert_variable(Units *units, Variable *variable) {
    UnitFacts *facts = variable->unit_facts;

    // The definitions of a value so far are copies of some that have been converted.
    bool copies = variable->unit_rule == UNIT_LIKE && variable->unit_partner == variable->parent;
    while (!copies && facts->converted < variable->definitions.count) {
        Definition *definition = &variable->definitions.items[facts->converted];
        convert_definition(units, variable, definition, equation_unit(units, variable));
        facts->converted++;
    }

    variable->unit_text = text_for(units, variable);
}

static void settle_variables(Units *units, Arena *scratch, const Ids *roots, bool with_function_bodies) {
    Variables found = {0};
    infer_units(units, scratch, roots, &found);
    if (with_function_bodies) check_function_body_units(units);
    VEC_EACH (variable, &found) convert_variable(units, *variable);
}

// Opens a unit checker for a term, having settled what it reads and the member that it is for, which may be NULL.
static UnitChecker unit_checker_for(Units *units, const Term *term, const Variable *member) {
    Arena scratch = arena_scratch(units->model->arena);
    Ids roots = {0};
    term_list_reads(units->model, &scratch, term, GLOBAL_TABLE, &roots);
    if (member) VEC_PUSH(&scratch, &roots, member->id);

    settle_variables(units, &scratch, &roots, false);
    arena_free(&scratch);
    return (UnitChecker){.units = units, .blame = term->span};
}

// Ends a unit checker's work. Returns its converted term, or term_error after a clash.
static const Term *closed(UnitChecker *checker, const Term *term) {
    check_limits(checker);
    return checker->failed ? &term_error : term;
}

static const Term *convert_term(Units *units, const Term *term, const Unit *wanted) {
    UnitChecker checker = unit_checker_for(units, term, NULL);
    return closed(&checker, unit_check_as(&checker, term, wanted));
}

const Term *units_as_time(Model *model, const Term *term) {
    Units *units = units_of(model);
    return units ? convert_term(units, term, units->time) : term;
}

const Term *units_as_number(Model *model, const Term *term) {
    return units_of(model) ? convert_term(model->build->units, term, &unit_one) : term;
}

const Term *units_as_any(Model *model, const Term *term) {
    return units_of(model) ? convert_term(model->build->units, term, NULL) : term;
}

const Term *units_as_member(Model *model, const Term *term, const Class *class, Variable *member) {
    Units *units = units_of(model);
    if (!units) return term;

    UnitChecker checker = unit_checker_for(units, term, member);
    checker.class = class;

    const Unit *kept = equation_unit(units, member);
    const Unit *written = member_unit(units, class, member);
    return closed(&checker, convert_value(&checker, term, member, written, kept));
}

const Term *units_as_distribution(Model *model, const Term *distribution, const Class *class, Variable *member) {
    Units *units = units_of(model);
    if (!units) return distribution;

    UnitChecker checker = unit_checker_for(units, distribution, member);
    checker.class = class;

    const Unit *written = member_unit(units, class, member);
    return closed(&checker, convert_distribution(&checker, distribution, written));
}

const Term *units_as_entry(Model *model, const Term *term, Variable *table, const Node *node, LookupAxis axis) {
    Units *units = units_of(model);
    if (!units) return term;

    UnitChecker checker = unit_checker_for(units, term, NULL);
    UnitFacts *facts = facts_of(units, table);
    const Unit **kept = axis == AXIS_X ? &facts->x : &facts->unit;
    const Unit *declared = axis == AXIS_X ? NULL : declared_unit(units, node);
    if (!*kept) *kept = &unit_plain;

    // Only the table's first declaration can give an axis its unit.
    if (node == table->node && !unit_is_firm(*kept)) {
        UnitChecker dry_run = {.units = units, .dry_run = true};
        *kept = unit_meet(*kept, unit_check(&dry_run, term, NULL).unit);
    }

    if (axis == AXIS_X) return closed(&checker, unit_check_as(&checker, term, *kept));
    const Unit *written = declared ? declared : *kept;
    return closed(&checker, convert_value(&checker, term, table, written, *kept));
}

// The unit in which a class has a member.
typedef struct {
    Ratio factor; // to the unit in which the values are kept
    const char *text;
} ClassUnit;

static bool is_redeclared(const Variable *member) {
    return member->unit_facts && member->unit_facts->redeclared;
}

static ClassUnit find_class_unit(Units *units, const Class *class, Variable *member) {
    const Unit *kept = member->unit_facts->unit;
    const Unit *unit = member_unit(units, class, member);
    const char *text = unit == kept ? member->unit_text : unit_text(units->model->arena, unit);
    return (ClassUnit){ratio_over(unit->scale, kept->scale), text};
}

static ClassUnit class_unit(const Model *model, const Class *class, const Variable *member) {
    Units *units = model->build ? model->build->units : NULL;
    if (units) return find_class_unit(units, class, model->variables.items[member->id]);

    const ClassUnit *recorded = map_get_at(&member->unit_facts->class_units, class);
    return recorded ? *recorded : (ClassUnit){ratio_of(1), member->unit_text};
}

void units_finish(Model *model) {
    VEC_EACH (item, &model->variables) {
        Variable *member = *item;
        if (!is_redeclared(member)) continue;

        VEC_EACH (class, &model->classes) {
            if (!class_is(*class, member_class(member))) continue;

            ClassUnit unit = class_unit(model, *class, member);
            void **slot = map_slot_at(model->arena, &member->unit_facts->class_units, *class);
            *slot = arena_copy(model->arena, &unit, sizeof unit);
        }
    }
}

void units_convert_numbers(const Model *model, const Class *class, const Variable *member, double *numbers,
                           size_t count) {
    if (!is_redeclared(member)) return;

    Ratio factor = class_unit(model, class, member).factor;
    for (size_t i = 0; i < count; i++) numbers[i] = ratio_value(ratio_times(ratio_of(numbers[i]), factor));
}

const char *units_text_in_class(const Model *model, const Class *class, const Variable *member) {
    return is_redeclared(member) ? class_unit(model, class, member).text : member->unit_text;
}

// Returns the syntax of the unit that a text spells, where `per` may stand for `/`; or NULL.
static const Node *parse_unit(Model *model, const char *text) {
    Text quantity = {.arena = model->arena};
    text_add(&quantity, "{1 ");
    for (const char *per = strstr(text, " per "); per; per = strstr(text, " per ")) {
        text_addf(&quantity, "%.*s/", (int)(per - text), text);
        text = per + strlen(" per ");
    }
    text_addf(&quantity, "%s}", text);

    Source source = {.path = "", .text = text_string(&quantity), .size = (uint32_t)quantity.count};
    Diagnostics unheard = {.arena = model->arena};
    const Node *node = parse_expression(&model->workspace->names, &unheard, &source);
    return !unheard.errors && node->kind == N_QUANTITY ? node->kids[0] : NULL;
}

// As unit_of_node, for syntax that is in no file, so that neither an error nor a reference may point into it.
static const Unit *unit_of_loose_node(Units *units, const Node *node) {
    Model *model = units->model;
    struct SymbolIndex *index = model->workspace->symbol_index;
    model->workspace->symbol_index = NULL;
    Diagnostics kept = diag_clear(model->diagnostics);

    const Unit *unit = unit_of_node(units, node);

    *model->diagnostics = kept;
    model->workspace->symbol_index = index;
    return unit;
}

UnitsOutcome units_compare_texts(Model *model, const char *text, const char *unit, Ratio *factor) {
    // A number alone is a year or the mark of a footnote.
    const Node *given = parse_unit(model, text);
    if (!given || given->kind == N_NUMBER) return UNITS_NO_UNIT;

    const Node *wanted = unit ? parse_unit(model, unit) : NULL;
    Units *units = wanted ? units_of(model) : NULL;
    if (!units) return UNITS_DIFFER;

    const Unit *from = unit_of_loose_node(units, given);
    const Unit *to = unit_of_loose_node(units, wanted);
    if (!unit_is_firm(from) || !unit_is_firm(to) || from->dimension != to->dimension) return UNITS_DIFFER;

    *factor = ratio_over(from->scale, to->scale);
    return UNITS_CONVERT;
}

// A letter for each parameter: `a` is the input, `=` is like it, `t` is a time, and `r` is per unit of time.
static const char *library_signature(const Name *name) {
    static const struct {
        const char *name;
        const char *letters;
    } signatures[] = {{"SMOOTH", "at="},    {"DELAY1", "at="}, {"TREND", "?tr"},
                      {"FORECAST", "?ttr"}, {"NPV", "?r?"},    {"VensimTrend", "?tr"}};

    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (name_is(name, signatures[i].name)) return signatures[i].letters;
    return NULL;
}

static UnitRule rule_of_letter(char letter) {
    switch (letter) {
    case 't': return UNIT_TIME;
    case 'r': return UNIT_PER_TIME;
    case '=': return UNIT_LIKE;
    default: return UNIT_OWN;
    }
}

void units_describe_call(const Function *function, Variable *const *parameters) {
    const char *letters = function->library ? library_signature(function->name) : NULL;
    if (!letters) return;

    Variable *input = parameters[0];
    for (size_t i = 1; letters[i]; i++) {
        parameters[i]->unit_rule = rule_of_letter(letters[i]);
        if (letters[0] == 'a') parameters[i]->unit_partner = input;

        // A plain input takes the unit of the initial value.
        if (letters[i] == '=') input->unit_partner = parameters[i];
    }
}

void units_settle(Model *model) {
    Units *units = units_of(model);
    if (!units) return;

    size_t first = units->variables;
    units->variables = model->variables.count;

    Arena scratch = arena_scratch(model->arena);
    Ids roots = {0};
    for (size_t id = first; id < units->variables; id++) VEC_PUSH(&scratch, &roots, (uint32_t)id);
    settle_variables(units, &scratch, &roots, true);
    arena_free(&scratch);

    // A table's entry may have read a property before a subclass redeclared it.
    if (!model->build->has_instances) {
        for (size_t id = first; id < units->variables; id++) convert_variable(units, model->variables.items[id]);
    }

    for (; units->flows < model->flows.count; units->flows++) convert_flow(units, &model->flows.items[units->flows]);

    for (; units->checks < model->checks.count; units->checks++) {
        Check *check = &model->checks.items[units->checks];
        if (check->at) check->at = units_as_time(model, check->at);
    }
}
