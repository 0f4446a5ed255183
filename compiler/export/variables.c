// The file's variables: their equations, the helpers and tables that those need, and what cannot be written.
#include <string.h>

#include "compiler/export/exporter.h"
#include "compiler/model/shown_units.h"
#include "compiler/write/write.h"

// The scratch arena is emptied after so many equations.
enum { CELLS_IN_A_BATCH = 64 };

void exporter_open(Exporter *exporter, const Model *model, const ExportDialect *dialect) {
    *exporter = (Exporter){
        .model = model,
        .dialect = dialect,
        .arena = arena_scratch(model->arena),
        .scratch = arena_scratch(model->arena),
    };
    export_reserve_names(exporter);
}

void exporter_close(Exporter *exporter) {
    arena_free(&exporter->arena);
    arena_free(&exporter->scratch);
}

// Returns the declaration, SET or AFFECT that gave the origin's member its equation, or NULL.
static const Node *equation_node(FlatOrigin origin) {
    if (!origin.variable) return NULL;

    const Variable *member = variable_member(origin.variable);
    if (member->table != origin.variable->table) return member->node;

    const Definition *own = variable_definition(member, origin.row);
    return own && own->node ? own->node : member->node;
}

static void report(Exporter *exporter, const Node *node, const char *reason, const char *hint) {
    const Model *model = exporter->model;
    FlatOrigin origin = exporter->cell->flat.origin;

    const char *name = exporter->cell->flat.name;
    Span span = node ? node->span : (Span){0};
    if (origin.variable) {
        name = model_value_name(model, origin.variable, origin.row);
        span = model_user_span(model, span, origin.variable->table, origin.row);
    }

    const char *tool = exporter->dialect->name;
    diag_error(model->diagnostics, span, "%s cannot be written as %s: %s", name, tool, reason)->hint = hint;
}

Formula export_refuse(Exporter *exporter, const char *hint, const char *format, ...) {
    exporter->refused = true;

    // One instance speaks for all that share the equation.
    const Node *node = equation_node(exporter->cell->flat.origin);
    void **reported = map_slot_at(&exporter->arena, &exporter->refusals, node);
    if (!*reported) {
        *reported = exporter;

        va_list arguments;
        va_start(arguments, format);
        report(exporter, node, arena_vprintf(&exporter->scratch, format, arguments), hint);
        va_end(arguments);
    }
    return formula_atom("0");
}

ExportVariable *export_add_variable(Exporter *exporter, ExportKind kind, const char *name, const char *own_name) {
    ExportVariable *variable = NEW(&exporter->arena, ExportVariable);
    *variable = (ExportVariable){
        .id = (uint32_t)exporter->variables.count,
        .kind = kind,
        .name = name,
        .own_name = own_name,
    };
    VEC_PUSH(&exporter->arena, &exporter->variables, variable);
    return variable;
}

ExportCell *export_add_cell(Exporter *exporter, ExportVariable *variable, uint32_t element) {
    ExportCell *cell = NEW(&exporter->arena, ExportCell);
    cell->variable = variable;
    cell->element = element;

    // Most variables have one cell, and a vector starts with room for several.
    if (variable->cells.count == 0) {
        variable->cells.items = NEW(&exporter->arena, ExportCell *);
        variable->cells.capacity = 1;
    }
    VEC_PUSH(&exporter->arena, &variable->cells, cell);
    return cell;
}

void export_tidy(Exporter *exporter, size_t turn) {
    if (turn % CELLS_IN_A_BATCH == 0) arena_free(&exporter->scratch);
}

static const char *keep_text(Exporter *exporter, const char *text) {
    return arena_string(&exporter->arena, text, strlen(text));
}

static ExportVariable *add_named_helper(Exporter *exporter, const char *wanted) {
    ExportVariable *served = exporter->cell->variable;
    ExportVariable *helper = export_add_variable(exporter, EXPORT_AUXILIARY, export_new_name(exporter, wanted), wanted);
    VEC_PUSH(&exporter->arena, &served->helpers, helper);
    return helper;
}

static ExportVariable *add_helper(Exporter *exporter) {
    return add_named_helper(exporter, arena_printf(&exporter->arena, "%s_part", exporter->cell->variable->own_name));
}

// An element's helpers are elements too: the first of each is in one array, the second in another, and so on. They are
// kept apart where they start with different functions, which may give a variable its type.
static ExportCell *add_element_helper(Exporter *exporter, const char *equation) {
    const ExportCell *served = exporter->cell;
    int function = (int)strspn(equation, "ABCDEFGHIJKLMNOPQRSTUVWXYZ ");
    const char *key = arena_printf(&exporter->scratch, "part %u %u %.*s", served->variable->id, exporter->helpers++,
                                   function, equation);

    void **known = map_slot(&exporter->arena, &exporter->arrays, key, strlen(key));
    if (!*known) {
        ExportVariable *array = add_helper(exporter);
        array->rank = served->variable->rank;
        array->axes = served->variable->axes;
        *known = array;
    }
    return export_add_cell(exporter, *known, served->element);
}

Formula export_helper(Exporter *exporter, const char *equation, bool shared) {
    void **known = shared ? map_slot(&exporter->arena, &exporter->shared_helpers, equation, strlen(equation)) : NULL;
    if (known && *known) return export_reference(exporter, *known);

    bool is_element = !shared && exporter->cell->variable->rank > 0;
    ExportCell *helper =
        is_element ? add_element_helper(exporter, equation) : export_add_cell(exporter, add_helper(exporter), 0);
    helper->equation = keep_text(exporter, equation);
    helper->variable->is_unrolled = shared;

    if (known) *known = helper;
    return export_reference(exporter, helper);
}

Formula export_quantity(Exporter *exporter, double number, const char *unit) {
    const char *digits = export_number(exporter, number).text;
    const char *words = arena_printf(&exporter->scratch, "%s %s", digits, unit);

    void **known = map_slot(&exporter->arena, &exporter->quantities, words, strlen(words));
    if (!*known) {
        ExportCell *constant = export_add_cell(exporter, add_named_helper(exporter, keep_text(exporter, words)), 0);
        constant->equation = keep_text(exporter, digits);
        constant->variable->unit = unit;
        *known = constant;
    }

    Formula reference = export_reference(exporter, *known);
    reference.known = true;
    reference.number = number;
    return reference;
}

static ExportVariable *add_table(Exporter *exporter, ExportTable *table, LookupMode mode) {
    const char *name = table->unused_name ? table->unused_name : export_new_table_name(exporter, table->flat_name);
    table->unused_name = NULL;

    ExportVariable *variable = export_add_variable(exporter, EXPORT_TABLE, name, table->flat_name);
    variable->member = table->member;
    variable->mode = mode;

    table->cells[mode] = export_add_cell(exporter, variable, 0);
    table->cells[mode]->curve = table->curve;
    return variable;
}

const char *export_table(Exporter *exporter, ExportTable *table, LookupMode mode) {
    if (exporter->dialect->has_one_table_for_all_modes) mode = LOOKUP_LINEAR;

    if (!table->cells[mode]) {
        ExportVariable *variable = add_table(exporter, table, mode);
        VEC_PUSH(&exporter->arena, &exporter->cell->variable->helpers, variable);
    }
    return export_reference(exporter, table->cells[mode]).text;
}

ExportContext export_open_cell(Exporter *exporter, ExportCell *cell) {
    cell->is_spelt = true;
    exporter->cell = cell;
    exporter->whole = NULL;
    exporter->refused = false;
    exporter->unrolled = 0;
    exporter->helpers = 0;
    return (ExportContext){.exporter = exporter, .once = cell->flat.kind == FLAT_STOCK};
}

void export_spell_cell(Exporter *exporter, ExportCell *cell) {
    const FlatVariable *flat = &cell->flat;
    bool is_one_way = flat->kind == FLAT_RATE && flat->nonnegative;

    ExportContext context = export_open_cell(exporter, cell);
    if (flat->kind != FLAT_STOCK && !is_one_way) exporter->whole = flat->value;

    Formula value = export_term(context, flat->value);
    if (is_one_way)
        value = FORMULA(exporter, PREC_ATOM, false, "MAX(0, %s)", export_operand(context, value, PREC_COMPARE));
    cell->equation = keep_text(exporter, export_equation(exporter, value));
}

// Whether another instance or element with the same equation has been. Finding that out again may take long.
static bool has_been_refused(const Exporter *exporter, const ExportCell *cell) {
    return map_get_at(&exporter->refusals, equation_node(cell->flat.origin)) != NULL;
}

bool export_equations(Exporter *exporter) {
    if (!export_collect(exporter)) return false;
    if (exporter->dialect->spell_blocks) exporter->dialect->spell_blocks(exporter);

    for (size_t i = 0; i < exporter->cells.count; i++) {
        export_tidy(exporter, i);

        ExportCell *cell = exporter->cells.items[i];
        if (cell->is_spelt) continue;

        if (has_been_refused(exporter, cell)) {
            cell->is_spelt = true;
            cell->equation = "0";
        } else {
            export_spell_cell(exporter, cell);
        }
    }
    return true;
}

static bool has_equation(const ExportVariable *variable) {
    VEC_EACH (cell, &variable->cells)
        if ((*cell)->equation || (*cell)->curve) return true;
    return false;
}

ExportVariables export_list_variables(Exporter *exporter) {
    Arena *arena = &exporter->arena;
    ExportVariables list = {0};

    VEC_EACH (variable, &exporter->declared) {
        if (has_equation(*variable)) VEC_PUSH(arena, &list, *variable);
        VEC_EACH (helper, &(*variable)->helpers) VEC_PUSH(arena, &list, *helper);
    }

    // Tables that nothing reads are the author's too.
    VEC_EACH (table, &exporter->tables)
        if ((*table)->unused_name) VEC_PUSH(arena, &list, add_table(exporter, *table, LOOKUP_LINEAR));
    return list;
}

MemberNotes export_notes(Exporter *exporter, const ExportVariable *variable) {
    const Variable *member = variable->member;
    if (!member) return (MemberNotes){.units = variable->unit, .range = NO_RANGE};

    const char *documentation = workspace_documentation(exporter->model->workspace, &exporter->scratch, member->node);
    MemberNotes notes = notes_read(&exporter->scratch, documentation);
    if (member->unit_text) notes.units = member->unit_text;
    return notes;
}

const char *export_time_unit(Exporter *exporter) {
    return model_shown_time_unit(&exporter->arena, exporter->model);
}

bool export_flush(Exporter *exporter, Text *out, Sink sink) {
    assert(out->arena == &exporter->scratch);
    bool taken = exporter->model->diagnostics->errors > 0 || text_flush(out, sink);

    arena_free(&exporter->scratch);
    *out = (Text){.arena = &exporter->scratch};
    return taken;
}

bool export_is_due(const Text *out, const ExportVariable *variable) {
    // A large array leaves far more in the scratch arena than in the text.
    return out->count >= WRITER_FLUSH_BYTES || variable->cells.count >= CELLS_IN_A_BATCH;
}

const char *export_start_note(const Model *model) {
    if (!calendar_is_set(&model->calendar)) return NULL;

    char date[DATE_TEXT_SIZE];
    return arena_printf(model->arena, "The run starts on %s.",
                        calendar_write(&model->calendar, model->clock.start, date));
}
