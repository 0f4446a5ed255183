// Declares the model's tables, relations and variables as the module's first spaces, maps and arrays.
#include <assert.h>

#include "compiler/lower/lowering.h"
#include "compiler/model/agents.h"
#include "compiler/model/shaped_tables.h"

static const char *text_of(const Name *name) {
    return name ? name->text : NULL;
}

static void declare_settings(const Lowering *lowering) {
    const Model *model = lowering->model;
    const LowerOptions *options = lowering->options;
    IrModule *module = lowering->module;

    module->clock = options->clock ? *options->clock : model->clock;
    if (options->every_step) module->clock.save_every = 1;
    module->lanes = options->ensemble ? TILE : 1;
    module->changeable = model->changeable;
    module->has_agents = model->agents != NULL;
    module->rows_move = model_has_actions(model);
    module->may_reroll = !model->agents && !options->ensemble && !options->store_all;
    module->may_overlay = !model->agents && !options->whole_columns && !options->watched.count;

    bool saves_each_step = !options->final_only && module->clock.save_every == 1;
    module->observes_each_step = !options->stepping && (saves_each_step || model->until || module->rows_move);

    // Expansion may add functions. With no spare room, the first addition makes a copy of the list.
    module->library = model->library;
    module->library.function_bodies.capacity = module->library.function_bodies.count;
}

static void declare_spaces(const Lowering *lowering) {
    const Model *model = lowering->model;
    IrModule *module = lowering->module;

    for (size_t i = GLOBAL_TABLE + 1; i < model->tables.count; i++) {
        const ModelTable *table = &model->tables.items[i];
        uint32_t space = ir_add_space(module, text_of(table->root->name), table->rows);
        module->spaces.items[space].grows = table->has_births;
    }
}

static uint32_t add_map(Lowering *lowering, IrMap map, MapFacts facts) {
    facts.targets = NONE;
    VEC_PUSH(lowering->module->arena, &lowering->maps, facts);
    return ir_add_map(lowering->module, map);
}

uint32_t add_fixed_map(Lowering *lowering, IrMap map, Rows domain, Rows range) {
    return add_map(lowering, map, (MapFacts){.domain = domain, .range = range, .total = map.single});
}

// The rows that a relation may lead to. Outside a part of a dimension, the members over that part have no elements.
static Rows range_of(const Model *model, const Relation *relation) {
    bool is_of_flow = relation->aims || relation->backward || relation == relation->to->extent;
    bool is_dimension = table_shaped(model, relation->to->table) && !is_of_flow;
    return is_dimension ? links_from(&relation->links, 0) : relation->to->rows;
}

static void declare_map(Lowering *lowering, const Relation *relation) {
    const Model *model = lowering->model;
    bool is_extent = relation == relation->to->extent;

    IrMap map = {
        .name = text_of(is_extent ? relation->to->name : relation->name),
        .from = relation->from->table,
        .to = relation->to->table,
        .links = relation->links,
        .single = relation->single,
        .dynamic = relation_is_dynamic(model, relation),
        .varies = relation_changes(model, relation),
    };
    MapFacts facts = {
        .domain = relation->from->rows,
        .range = range_of(model, relation),
        .total = relation->complete,
        .edited = relation->edited,
    };
    add_map(lowering, map, facts);
}

static bool reads_initial(const Variable *variable) {
    VEC_EACH (definition, &variable->definitions)
        if (definition->term->kind_set & KIND(T_INITIAL)) return true;
    return false;
}

// Where no input can change, a property's INITIAL(x) simply reads x at the start. Otherwise it reads a snapshot.
static IrTiming timing_of_constant(const Model *model, const Variable *variable) {
    bool reads_start = !model->changeable && reads_initial(variable);
    return variable->declared == N_TABLE || reads_start ? IR_INITIAL : IR_CONSTANT;
}

static IrTiming timing_of(const Model *model, const Variable *variable) {
    switch ((VariableKind)variable->kind) {
    case VAR_GIVEN: return IR_GIVEN;
    case VAR_CONSTANT: return timing_of_constant(model, variable);
    case VAR_INITIAL: return IR_INITIAL;
    case VAR_FORMULA: return variable->dynamic ? IR_VARYING : IR_CONSTANT;
    case VAR_HELD: return variable->dynamic ? IR_HELD : IR_CONSTANT;
    case VAR_STOCK: return IR_STOCK;
    case VAR_LATCH: return IR_LATCH;
    }
    UNREACHABLE();
}

static bool advances_queue(const Variable *variable) {
    if (variable->kind != VAR_HELD || !variable->definitions.count) return false;

    const Term *term = variable->definitions.items[0].term;
    return term->kind == T_SHIFT && shift_sends_ahead(term->op);
}

static uint32_t id_of(const Variable *variable) {
    return variable ? variable->id : NONE;
}

// An input's slot holds NaN until it is given.
static const double *fill_slot(const Lowering *lowering, const Variable *slot) {
    uint32_t rows = lowering->model->tables.items[slot->table].rows;
    double *values = NEW_ARRAY(lowering->module->program_arena, double, rows);

    for (uint32_t row = 0; row < rows; row++)
        values[row] = input_source_value(&lowering->model->input_source, lowering->model, slot, row);
    return values;
}

static void declare_array(const Lowering *lowering, const Variable *variable) {
    IrModule *module = lowering->module;
    uint32_t id = ir_add_array(module, variable->table, timing_of(lowering->model, variable), NONE);
    assert(id == variable->id);

    IrArray *array = ir_array(module, id);
    array->name = text_of(variable->name);
    array->parent = variable_member(variable)->id;
    array->input = variable_is_slot(variable);
    array->given = array->input ? fill_slot(lowering, variable) : variable->given;

    array->asserts = variable->asserts;
    array->advances_queue = advances_queue(variable);
    array->traced = lowering->options->store_all && variable->declared != N_CHECK;
    array->bears_on_next = variable->declared == N_TRANSITION;

    if (!ir_is_state(array)) return;
    array->change = id_of(variable->change);
    array->after = id_of(variable->after);
    array->delay = id_of(variable->delay);
    array->longest = variable->longest;
    array->drains = variable->drains;
    array->nonnegative = variable->nonnegative;
}

bool is_lowered(const Lowering *lowering, const Variable *variable) {
    return lowering->options->checks || variable_member(variable)->declared != N_CHECK;
}

static void mark_observed(const Lowering *lowering) {
    const LowerOptions *options = lowering->options;
    const IrModule *module = lowering->module;

    VEC_EACH (output, &options->outputs)
        for (uint32_t i = 0; i < output->count; i++) ir_array(module, output->variables[i])->observed = true;
    VEC_EACH (variable, &options->watched) ir_array(module, *variable)->observed = true;
    VEC_EACH (variable, &options->observed) ir_array(module, *variable)->observed = true;

    const Variable *until = lowering->model->until;
    if (until && !options->stepping) ir_array(module, until->id)->observed = true;
}

static const uint64_t *identities_of(Arena *arena, const Model *model, uint32_t id) {
    const ModelTable *table = &model->tables.items[id];
    uint64_t *identities = NEW_ARRAY(arena, uint64_t, table->rows);
    for (uint32_t row = 0; table->shaped && row < table->rows; row++)
        identities[row] = model_row_identity(model, id, row);

    VEC_EACH (item, &table->instances) {
        const Instance *instance = *item;
        for (uint32_t row = instance->first; row < instance->first + instance->count; row++)
            identities[row] = instance_identity(instance, row);
    }
    return identities;
}

// Draws are keyed by identities, and births hand them on.
static void add_identities(const Lowering *lowering) {
    const Model *model = lowering->model;
    IrModule *module = lowering->module;
    if (!lowering->draws && !model->agents) return;

    for (size_t i = 0; i < model->tables.count; i++) {
        const ModelTable *table = &model->tables.items[i];
        bool needed = i == GLOBAL_TABLE || table->shaped ? lowering->draws : table->instances.count > 0;
        if (needed || table->has_births)
            module->spaces.items[i].identities = identities_of(module->program_arena, model, (uint32_t)i);
    }
}

void declare_module(Lowering *lowering) {
    const Model *model = lowering->model;

    declare_settings(lowering);
    declare_spaces(lowering);
    VEC_EACH (relation, &model->relations) declare_map(lowering, *relation);
    VEC_RESERVE(lowering->module->arena, &lowering->module->arrays, model->variables.count);
    VEC_EACH (variable, &model->variables) declare_array(lowering, *variable);
}

void build_module(Lowering *lowering) {
    const Model *model = lowering->model;

    declare_module(lowering);
    expand_terms(lowering);
    build_equations(lowering);

    mark_observed(lowering);
    if (model->agents) observe_for_actions(lowering);
    add_identities(lowering);
}
