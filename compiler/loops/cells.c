// Chooses the variables that loops can go through, gives their rows cells, and works cells out with the engine's
// evaluator.
#include "compiler/loops/cells.h"

#include "compiler/analysis/digraph.h"
#include "compiler/model/agents.h"
#include "compiler/model/shaped_tables.h"

// ---- Evaluation

static double read_cell(CellNetwork *network, uint32_t cell) {
    if (cell == FAULTY_CELL) {
        network->evaluator.fault.kind = FAULT_NO_ELEMENT;
        return NAN;
    }

    if (network->reads && network->cells.items[cell].kind != CELL_OUTSIDE)
        VEC_PUSH(network->arena, network->reads, cell);
    return network->values[cell];
}

static double read_column(void *context, uint32_t id, uint32_t row) {
    CellNetwork *network = context;
    const CellColumn *column = &network->columns.items[id];

    if (column->constants) return column->constants[value_number(&column->numbers, row)];
    return read_cell(network, cell_at(network, id, row));
}

static const Links *links_of(void *context, uint32_t relation) {
    return &((const CellNetwork *)context)->run->links[relation];
}

static uint64_t identity_of(void *context, uint32_t table, uint32_t row) {
    return ((const CellNetwork *)context)->run->tables[table].identities[row];
}

static void *allocate_in(void *arena, size_t size) {
    return arena_alloc(arena, 1, size);
}

static void open_evaluator(CellNetwork *network) {
    network->vectors.pool = (VectorPool){.allocate = allocate_in, .context = network->arena};
    network->evaluator.vectors = &network->vectors;
    network->evaluator.slots = NEW_ARRAY(network->arena, double, EVAL_SLOTS);
    network->evaluator.environment = (EvalEnvironment){
        .context = network,
        .read = read_column,
        .links = links_of,
        .identity = identity_of,
        .library = &network->expanded.library,
        .clock = network->run->clock,
        .seed = network->run->program->clock.seed,
        .run = network->run->lanes->number,
    };
}

static double evaluate_partial(CellNetwork *network, const LoopCell *partial) {
    double result = op_neutral(partial->op);

    for (uint32_t part = partial->other; part < partial->other + partial->row; part++) {
        if (network->reads) VEC_PUSH(network->arena, network->reads, part);
        result = op_combine(partial->op, result, network->values[part]);
    }
    return result;
}

static double evaluate_member(Evaluator *evaluator, const LoopCell *cell, const EvalContext *owner) {
    const Term *group = cell->term;
    EvalContext member = eval_context_within(owner, group->id, cell->other);

    if (!set_contains(evaluator, group->arguments[GROUP_SET], &member, true)) return op_neutral(cell->op);
    return eval_number(evaluator, group->arguments[GROUP_BODY], &member);
}

double cell_evaluate(CellNetwork *network, uint32_t id) {
    const LoopCell *cell = &network->cells.items[id];
    if (cell->kind == CELL_PARTIAL) return evaluate_partial(network, cell);
    if (cell->kind == CELL_COPY) return read_cell(network, cell->other);

    Evaluator *evaluator = &network->evaluator;
    EvalContext context = eval_context_at(cell->table, cell->row);
    eval_reset(evaluator);

    double value;
    if (cell->kind == CELL_MEMBER) {
        value = evaluate_member(evaluator, cell, &context);
    } else {
        value = eval_number(evaluator, cell->term, &context);
    }
    return evaluator->fault.kind ? NAN : value;
}

// ---- Which variables

// The variable whose present value a read of this number gives, or NONE for a value at the start.
static uint32_t present_variable(const CellNetwork *network, uint32_t id) {
    size_t own = network->model->variables.count;
    if (id < own) return id;
    return network->expanded.of_start[id - own] ? NONE : network->expanded.terms.originals.items[id - own];
}

// Whether the variable's equations are worked out as the run goes on.
static bool is_stepped(const Variable *variable) {
    return variable->dynamic && !variable_is_start_only(variable) && variable_member(variable)->declared != N_CHECK;
}

static TermSummary summarise(CellNetwork *network, const Variable *variable, size_t definition) {
    const Term *term = rewritten_term(&network->expanded.terms, variable, definition);
    return term_summary(network->arena, &network->summaries, term);
}

// A node for each variable, with an edge to each that moves it during a run.
static Digraph find_influences(CellNetwork *network) {
    Arena *arena = network->arena;
    Digraph graph = {0};

    VEC_EACH (item, &network->model->variables) {
        const Variable *variable = *item;
        VEC_PUSH(arena, &graph.starts, graph.edges.count);
        if (variable->change) VEC_PUSH(arena, &graph.edges, variable->change->id);
        if (!is_stepped(variable)) continue;

        for (size_t i = 0; i < variable->definitions.count; i++) {
            TermSummary summary = summarise(network, variable, i);
            VEC_EACH (read, &summary.reads) {
                uint32_t source = present_variable(network, *read);
                if (source != NONE) VEC_PUSH(arena, &graph.edges, source);
            }
        }
    }
    VEC_PUSH(arena, &graph.starts, graph.edges.count);
    return graph;
}

// For each variable, whether its rows are to be followed.
static const bool *choose_variables(CellNetwork *network, const Outputs *targets) {
    Arena *arena = network->arena;
    Digraph graph = find_influences(network);

    Ids roots = {0};
    VEC_EACH (target, targets)
        for (uint32_t i = 0; i < target->count; i++) VEC_PUSH(arena, &roots, target->variables[i]);
    Components components = graph_components(arena, &graph, roots.count ? &roots : NULL, NULL, NULL);

    bool *chosen = NEW_ARRAY(arena, bool, network->model->variables.count);
    for (size_t i = 0; i < components.ends.count; i++) {
        NodeSlice component = component_at(&components, i);
        bool follows = component_is_cyclic(&graph, component);

        // The way from a cycle to a target is needed too.
        NodeSlice sources = edges_from(&graph, component.items[0]);
        VEC_EACH (source, &sources)
            if (roots.count && chosen[*source]) follows = true;

        VEC_EACH (id, &component) chosen[*id] = follows;
    }
    return chosen;
}

// ---- Cells

bool cells_have_room(CellNetwork *network, size_t more) {
    if (network->cells.count + more > MAX_LOOP_CELLS) network->too_large = true;
    return !network->too_large;
}

const Term *cell_network_add_column(CellNetwork *network, CellColumn column, uint32_t table) {
    VEC_PUSH(network->arena, &network->columns, column);
    return term_read(network->arena, network->columns.count - 1, table == GLOBAL_TABLE ? &term_global : &term_here);
}

// Gives a variable, or a snapshot of the start, cells that are copied from the run, unless it has them.
static void add_column(CellNetwork *network, uint32_t id) {
    const Model *model = network->model;
    assert(id < network->columns.count);
    CellColumn *column = &network->columns.items[id];
    if (column->numbers.first != NONE) return;

    uint32_t present = present_variable(network, id);
    if (present != NONE && present != id) {
        add_column(network, present);
        *column = network->columns.items[present];
        return;
    }

    uint32_t original = present;
    if (present == NONE) original = network->expanded.terms.originals.items[id - model->variables.count];
    const Variable *variable = model->variables.items[original];
    ValueNumbers cells = number_values(model, variable, network->cells.count);
    if (!cells_have_room(network, cells.rows.count)) return;

    column->numbers = cells;
    VEC_PUSH(network->arena, &network->copies,
             (CellCopy){original, cells, .once = present == NONE || !variable->dynamic});

    VEC_RESERVE(network->arena, &network->cells, cells.rows.count);
    for (uint32_t i = 0; i < cells.rows.count; i++) {
        uint32_t row = rows_at(cells.rows, i);
        VEC_PUSH(network->arena, &network->cells,
                 (LoopCell){.kind = CELL_OUTSIDE, .table = variable->table, .row = row, .variable = variable});
    }
}

// Reports that a variable on a loop has no fixed links to score, and returns false.
static bool refuse(const Model *model, const Variable *variable, const char *why) {
    const Variable *member = variable_member(variable);
    Diagnostic *error = diag_error(model->diagnostics, member->node->name_span,
                                   "the loops through %s cannot be scored, since it %s", member->name->text, why);
    error->hint =
        "--of leaves out the loops that cannot move a value; 'hector graph --loops' lists loops without scores";
    return false;
}

// Adds the columns of a chosen variable and of all that it reads. False after an error.
static bool add_columns_around(CellNetwork *network, const Variable *variable) {
    const Model *model = network->model;
    const ModelTable *owners = &model->tables.items[table_of_owners(model, variable->table)];
    if (owners->has_births || owners->has_removals)
        return refuse(model, variable, "belongs to agents that come and go");

    add_column(network, variable->id);
    if (!is_stepped(variable)) return true;

    for (size_t i = 0; i < variable->definitions.count; i++) {
        TermSummary summary = summarise(network, variable, i);
        if (summary.kinds & KIND(T_NEAR)) return refuse(model, variable, "searches the space");
        VEC_EACH (relation, &summary.relations)
            if (relation_is_dynamic(model, model->relations.items[*relation]))
                return refuse(model, variable, "reads agents or links that come and go");

        VEC_EACH (read, &summary.reads) add_column(network, *read);
    }
    return true;
}

static void define_states(CellNetwork *network, const Variable *state) {
    VEC_EACH (definition, &state->definitions)
        for (uint32_t i = 0; i < definition->rows.count; i++) {
            uint32_t row = rows_at(definition->rows, i);
            if (!variable_definition(state->change, row)) continue;

            uint32_t id = cell_at(network, state->id, row);
            network->cells.items[id].kind = CELL_STATE;
            network->cells.items[id].other = cell_at(network, state->change->id, row);
            VEC_PUSH(network->arena, &network->states, id);
        }
}

static void define_equations(CellNetwork *network, const Variable *variable) {
    for (size_t index = 0; index < variable->definitions.count; index++) {
        Rows rows = variable->definitions.items[index].rows;
        if (!rows.count) continue;

        const Term *term = rewritten_term(&network->expanded.terms, variable, index);
        term = split_groups(network, term, variable->table, rows);
        term = tabulate_positions(network, term, variable->table, rows);

        // The evaluator gives what goes into a delay's queue, so only the run knows what comes out.
        bool ends_links = variable_is_visible(variable) || term->kind == T_SHIFT;

        for (uint32_t i = 0; i < rows.count; i++) {
            uint32_t id = cell_at(network, variable->id, rows_at(rows, i));
            network->cells.items[id].kind = ends_links ? CELL_VALUE : CELL_HIDDEN;
            network->cells.items[id].term = term;
            VEC_PUSH(network->arena, &network->evaluated, id);
        }
    }
}

static bool is_within_limit(const CellNetwork *network) {
    if (!network->too_large) return true;

    diag_error(network->model->diagnostics, (Span){0},
               "the loops go through more than the limit of %d values and members of groups", MAX_LOOP_CELLS)
        ->hint = "fewer instances have the same kinds of loops";
    return false;
}

CellNetwork *cell_network_new(const Model *model, const Outputs *targets, const Run *run, Arena *arena) {
    CellNetwork *network = NEW(arena, CellNetwork);
    *network = (CellNetwork){.model = model, .arena = arena, .expanded = model_expand(model, arena), .run = run};
    network->summaries = (FunctionSummaries){.arena = arena, .library = &network->expanded.library};
    open_evaluator(network);

    size_t readable = model->variables.count + network->expanded.terms.originals.count;
    for (size_t i = 0; i < readable; i++) VEC_PUSH(arena, &network->columns, (CellColumn){.numbers.first = NONE});
    for (int i = 0; i < SPECIAL_CELLS; i++) VEC_PUSH(arena, &network->cells, (LoopCell){.kind = CELL_OUTSIDE});

    const bool *chosen = choose_variables(network, targets);
    VEC_EACH (variable, &model->variables)
        if (chosen[(*variable)->id] && !add_columns_around(network, *variable)) return NULL;
    VEC_EACH (target, targets)
        for (uint32_t i = 0; i < target->count; i++) add_column(network, target->variables[i]);
    if (!is_within_limit(network)) return NULL;

    VEC_EACH (variable, &model->variables) {
        if (!chosen[(*variable)->id]) continue;

        if (variable_is_state(*variable)) {
            define_states(network, *variable);
        } else {
            define_equations(network, *variable);
        }
    }
    if (!is_within_limit(network)) return NULL;

    VEC_EACH (state, &network->states) {
        LoopCell *change = &network->cells.items[network->cells.items[*state].other];
        if (change->kind == CELL_HIDDEN) change->kind = CELL_VALUE;
    }
    return network;
}
