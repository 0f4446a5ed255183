// Imports an Insight Maker model, from the XML of its diagram or from ModelJSON.
#include "compiler/import/insight/insight.h"

#include <math.h>

#include "compiler/import/insight/formula.h"
#include "compiler/import/insight/functions.h"
#include "runtime/base/ascii.h"
#include "runtime/platform/path.h"

static const char *const TIME_UNITS[] = {"seconds", "minutes", "hours", "days", "weeks", "months", "years", NULL};

// False after an error.
static bool read_clock(Importer *importer, InsightDocument *document) {
    Arena *arena = importer->arena;
    Span span = document->span;
    const char *method = document->method ? document->method : "RK1";
    const Name *unit = name_of(importer->names, document->time_unit ? document->time_unit : "Years");
    double stop = document->start + document->length;

    const char *fault = NULL;
    if (!isfinite(stop) || document->length < 0) fault = "the start and the length of the run must be numbers";
    if (!(document->step > 0) || isinf(document->step)) fault = "the time step must be a number above 0";
    if (!foreign_is_one_of(unit, TIME_UNITS)) fault = "the unit of time must be one from Seconds to Years";
    if (ascii_strcasecmp(method, "RK4") == 0)
        importer->method = METHOD_RK4;
    else if (ascii_strcasecmp(method, "RK1") != 0 && ascii_strcasecmp(method, "Euler") != 0)
        fault = "the algorithm must be RK1 or RK4";

    if (fault) {
        diag_error(importer->diagnostics, span, "%s", fault);
        return false;
    }

    importer->settings[SETTING_START] = node_number(arena, span, document->start);
    importer->settings[SETTING_STOP] = node_number(arena, span, stop);
    importer->settings[SETTING_DT] = node_number(arena, span, document->step);
    importer->time_unit = unit->key->text;
    document->unit_of_time = insight_unit_named(importer, unit->text);
    return true;
}

// A delay may read a primitive before it is translated, so all units come first.
static void read_units(Importer *importer, InsightDocument *document) {
    VEC_EACH (unit, &document->custom_units) {
        const Name *word = foreign_name(importer, unit->name, strlen(unit->name))->key;
        *map_slot_at(importer->arena, &document->units_by_word, word) = unit;
    }

    VEC_EACH (each, &document->primitives) {
        Primitive *primitive = *each;
        if (!primitive->variable || primitive->kind > PRIMITIVE_CONVERTER) continue;

        primitive->unit = insight_unit_read(importer, primitive->name, primitive->units);
        if (primitive->unit)
            primitive->variable->units =
                foreign_name(importer, primitive->units.text, strlen(primitive->units.text))->text;
    }
}

// The tool ends a run that breaks a primitive's constraint.
static void add_constraint(Importer *importer, Primitive *primitive, double bound, BinaryOperator relation) {
    if (isnan(bound) || !symbolic_is_storable(*primitive->value)) return;

    FormulaExpander expander = expander_for(importer, primitive, primitive->variable);
    Symbolic extreme = symbolic_reduce(&expander, relation == J_GE ? REDUCE_MIN : REDUCE_MAX, 1, primitive->value);
    Symbolic holds =
        symbolic_binary(&expander, extreme, relation, symbolic_of(expander_number(&expander, bound), extreme.unit));
    if (holds.kind == SYMBOLIC_ERROR) return;

    InsightDocument *document = importer->reader;
    simplify_elements(importer, holds.expression);
    Node *check = node_named(importer->arena, N_CHECK, primitive->span, NULL, KIDS(NULL, holds.expression));
    VEC_PUSH(importer->arena, &document->checks, (PrimitiveCheck){primitive, check});
}

static void finish_equations(Importer *importer) {
    dimensions_find_families(importer);
    dimensions_settle_names(importer);

    ForeignCells cells = foreign_all_cells(importer, &importer->model);
    VEC_EACH (cell, &cells)
        if ((*cell)->value) simplify_elements(importer, (*cell)->value);

    // A run that nothing stops has still finished.
    Node **until = &importer->settings[SETTING_UNTIL];
    if (*until) *until = make_filled(importer, (*until)->span, "a OR AtLastStep()", KIDS(*until));
}

static void translate_document(Importer *importer, InsightDocument *document) {
    importer->model.documentation = document->description;
    functions_register(importer, document);
    document_resolve(importer, document);
    read_units(importer, document);
    macros_translate(importer, document);

    VEC_EACH (primitive, &document->primitives) {
        if ((*primitive)->kind != PRIMITIVE_POPULATION) continue;

        Symbolic agents = population_translate(importer, *primitive);
        (*primitive)->value = arena_copy(importer->arena, &agents, sizeof agents);
    }

    Primitives ordered = primitives_in_order(importer, document);
    VEC_EACH (primitive, &ordered) primitive_translate(importer, *primitive);
    stocks_connect(importer, document);
    states_connect(importer, document);
    if (importer_failed(importer)) return;

    finish_equations(importer);
    VEC_EACH (primitive, &ordered) {
        add_constraint(importer, *primitive, (*primitive)->constraints.low, J_GE);
        add_constraint(importer, *primitive, (*primitive)->constraints.high, J_LE);
    }
}

static Node *regroup(Importer *importer, Node *items) {
    const InsightDocument *document = importer->reader;
    VEC_EACH (check, &document->checks) node_add(importer->arena, items, check->syntax);
    return agents_make_classes(importer, items);
}

Importer *insight_translate(Workspace *workspace, const Source *source) {
    static const ForeignFunction *const no_functions[] = {NULL};
    static const Dialect dialect = {.functions = no_functions, .regroup = regroup, .limits_by_step = true};
    Importer *importer = importer_new(workspace, source, &dialect);
    InsightDocument *document = NEW(importer->arena, InsightDocument);
    importer->reader = document;

    // The text says which format it is, and else the extension.
    const char *start = source_start(source);
    char first = start[strspn(start, " \t\r\n")];
    bool named_json = path_has_extension(source->path, ".json");
    bool is_xml = first == '<' || (first != '{' && !named_json);
    bool is_read = is_xml ? insight_read_xml(importer, document) : insight_read_json(importer, document);
    if (is_read && read_clock(importer, document)) translate_document(importer, document);
    return importer;
}

Syntax *import_insight(Workspace *workspace, const Source *source) {
    return importer_emit(insight_translate(workspace, source));
}
