// Builds the causal graph of values. Only variables that are in a loop as wholes get nodes.
#include "compiler/diagram/causal_graph.h"

#include "compiler/diagram/influence.h"
#include "compiler/graph/graph.h"
#include "compiler/model/agents.h"

// An edge from one value of a stock to a rate. Flows are known from the rate's side, so these are listed beforehand.
typedef struct {
    uint32_t rate;    // its node
    uint32_t earlier; // the stock's previous such edge, counting from 1, or 0
    Sign sign;
} FlowEdge;

typedef struct {
    const Model *model;
    Arena *arena;
    CausalGraph *causal;
    InfluenceAnalysis analysis;
    Influences influences;
    uint32_t *component; // for each variable, from cyclic_components
    uint32_t *wanted;    // for each variable, and 0 for all between visits

    VEC(FlowEdge) flow_edges;
    uint32_t *last_flow_edge; // for each node, counting from 1, or 0
    uint32_t *last_edge;      // likewise: the latest edge to it

    // For the visitors
    uint32_t node; // that reads the values
    Sign sign;
} CausalGraphBuilder;

uint32_t *cyclic_components(Arena *arena, const Digraph *graph) {
    uint32_t *numbers = NEW_ARRAY(arena, uint32_t, graph->starts.count - 1);
    Components components = graph_components(arena, graph, NULL, NULL, NULL);

    for (uint32_t i = 0; i < components.ends.count; i++) {
        NodeSlice component = component_at(&components, i);
        if (!component_is_cyclic(graph, component)) continue;
        for (size_t k = 0; k < component.count; k++) numbers[component.items[k]] = i + 1;
    }
    return numbers;
}

// Returns, for each variable, the rates that fill or drain it.
static Ids *list_rates(const CausalGraphBuilder *builder) {
    Ids *rates = NEW_ARRAY(builder->arena, Ids, builder->model->variables.count);
    VEC_EACH (flow, &builder->analysis.flows)
        for (int end = FLOW_FROM; end <= FLOW_TO; end++)
            if (flow->ends[end]) VEC_PUSH(builder->arena, &rates[flow->ends[end]->id], flow->rate->id);
    return rates;
}

// Returns the graph of what moves what, with a node for each variable.
static Digraph graph_of_variables(CausalGraphBuilder *builder) {
    Arena *arena = builder->arena;
    const Ids *rates = list_rates(builder);
    Digraph graph = {0};
    VEC_PUSH(arena, &graph.starts, 0);

    VEC_EACH (item, &builder->model->variables) {
        const Variable *variable = *item;
        if (!variable->parent && variable->dynamic) {
            influence_analysis_list(&builder->analysis, variable, NONE, &builder->influences);
            VEC_EACH (influence, &builder->influences)
                if (!influence->initial) VEC_PUSH(arena, &graph.edges, influence->cause->id);
            VEC_EACH (rate, &rates[variable->id]) VEC_PUSH(arena, &graph.edges, *rate);
        }
        VEC_PUSH(arena, &graph.starts, (uint32_t)graph.edges.count);
    }
    return graph;
}

// Adds a node for each row of the states that are in loops, or of the other such variables. False past the limit.
static bool add_nodes(CausalGraphBuilder *builder, bool states) {
    CausalGraph *causal = builder->causal;

    VEC_EACH (item, &builder->model->variables) {
        const Variable *variable = *item;
        if (!builder->component[variable->id] || variable_is_state(variable) != states) continue;

        ValueNumbers nodes = number_values(builder->model, variable, (uint32_t)causal->variable_of.count);
        if (causal->variable_of.count + nodes.rows.count > MAX_CAUSAL_GRAPH_SIZE) return false;

        causal->nodes[variable->id] = nodes;
        for (uint32_t i = 0; i < nodes.rows.count; i++) VEC_PUSH(builder->arena, &causal->variable_of, variable->id);
    }
    return true;
}

// Visits the values of variable `read` that `reach` reads from a row of `reader`, if a loop can have both.
static void visit_values(CausalGraphBuilder *builder, const Variable *reader, uint32_t row, const Term *reach,
                         uint32_t read, ValueVisitor *visit) {
    if (builder->component[read] != builder->component[reader->id]) return;

    EvalContext place = eval_context_at(reader->table, row);
    builder->wanted[read] = 1;
    term_visit_values(builder->analysis.signs.const_eval, reach, &place, builder->wanted, visit, builder);
    builder->wanted[read] = 0;
}

static void list_flow_edge(void *context, uint32_t stock, uint32_t row) {
    CausalGraphBuilder *builder = context;
    uint32_t node = value_number(&builder->causal->nodes[stock], row);
    if (node == NONE) return;

    uint32_t *last = &builder->last_flow_edge[node];
    VEC_PUSH(builder->arena, &builder->flow_edges, (FlowEdge){builder->node, *last, builder->sign});
    *last = (uint32_t)builder->flow_edges.count;
}

// Returns a term that reads every stock at a flow's end, which may be a set.
static const Term *read_whole_end(const CausalGraphBuilder *builder, const Term *end) {
    if (!flow_end_is_set(builder->model, end)) return end;

    Arena *arena = builder->arena;
    const Variable *stock = builder->model->variables.items[end->id];
    const Term *hop = end->arguments[0];
    const Term *set = TERM(arena, (.kind = T_LINKED, .id = hop->id), hop->arguments[0]);
    return TERM(arena, (.kind = T_GROUP, .id = stock->table), set, influence_read(arena, stock), term_number(arena, 0));
}

static bool is_within_limit(const CausalGraphBuilder *builder) {
    return builder->flow_edges.count <= MAX_CAUSAL_GRAPH_SIZE && builder->causal->signs.count <= MAX_CAUSAL_GRAPH_SIZE;
}

static void list_flow_edges(CausalGraphBuilder *builder, const Flow *flow, int end) {
    const Variable *rate = flow->rate;
    if (!flow->ends[end] || !builder->component[rate->id]) return;

    const Term *reach = read_whole_end(builder, flow->ends[end]);
    ValueNumbers nodes = builder->causal->nodes[rate->id];
    builder->sign = end == FLOW_TO ? POSITIVE : NEGATIVE;

    for (uint32_t i = 0; i < nodes.rows.count && is_within_limit(builder); i++) {
        uint32_t row = rows_at(nodes.rows, i);
        if (flow->rows && !rows_contain(*flow->rows, row)) continue;

        builder->node = nodes.first + i;
        visit_values(builder, rate, row, reach, flow->ends[end]->id, list_flow_edge);
    }
}

// Adds an edge from the node at hand. Two ways from one value to another are one edge, with the signs of both.
static void add_edge(CausalGraphBuilder *builder, uint32_t to, Sign sign) {
    CausalGraph *causal = builder->causal;

    bool is_new = builder->last_edge[to] <= causal->graph.starts.items[builder->node];
    if (is_new) {
        VEC_PUSH(builder->arena, &causal->graph.edges, to);
        VEC_PUSH(builder->arena, &causal->signs, 0);
        builder->last_edge[to] = (uint32_t)causal->signs.count;
    }
    causal->signs.items[builder->last_edge[to] - 1] |= sign;
}

static void add_read_edge(void *context, uint32_t variable, uint32_t row) {
    CausalGraphBuilder *builder = context;
    uint32_t node = value_number(&builder->causal->nodes[variable], row);
    if (node != NONE) add_edge(builder, node, builder->sign);
}

// Adds the node's edges: to its rates, and to what its equation reads.
static void add_edges(CausalGraphBuilder *builder, uint32_t node) {
    const Model *model = builder->model;
    builder->node = node;

    uint32_t next = builder->last_flow_edge[node];
    while (next > 0) {
        assert(builder->flow_edges.items && next <= builder->flow_edges.count);
        FlowEdge edge = builder->flow_edges.items[next - 1];
        add_edge(builder, edge.rate, edge.sign);
        next = edge.earlier;
    }

    // The last rows may be prototypes, which never live.
    const Variable *variable = model->variables.items[builder->causal->variable_of.items[node]];
    uint32_t row = row_numbered(&builder->causal->nodes[variable->id], node);
    Rows declared = rows_declared(model, variable->table, table_rows(model, variable->table));
    if (row >= declared.count) return;

    influence_analysis_list(&builder->analysis, variable, row, &builder->influences);
    VEC_EACH (influence, &builder->influences) {
        if (influence->initial) continue;

        builder->sign = influence->sign;
        visit_values(builder, variable, row, influence->reach, influence->cause->id, add_read_edge);
    }
}

bool causal_graph_build(CausalGraph *causal, const Model *model, Arena *arena) {
    *causal = (CausalGraph){.nodes = NEW_ARRAY(arena, ValueNumbers, model->variables.count)};
    CausalGraphBuilder builder = {
        .model = model,
        .arena = arena,
        .causal = causal,
        .analysis = influence_analysis_open(model, arena),
        .wanted = NEW_ARRAY(arena, uint32_t, model->variables.count),
    };

    Digraph variables = graph_of_variables(&builder);
    builder.component = cyclic_components(arena, &variables);

    // Stocks come first, so that a loop's lowest node is one.
    if (!add_nodes(&builder, true) || !add_nodes(&builder, false)) return false;
    size_t nodes = causal->variable_of.count;

    builder.last_flow_edge = NEW_ARRAY(arena, uint32_t, nodes);
    VEC_EACH (flow, &builder.analysis.flows) {
        list_flow_edges(&builder, flow, FLOW_FROM);
        list_flow_edges(&builder, flow, FLOW_TO);
    }

    builder.last_edge = NEW_ARRAY(arena, uint32_t, nodes);
    VEC_PUSH(arena, &causal->graph.starts, 0);
    for (uint32_t node = 0; node < nodes && is_within_limit(&builder); node++) {
        add_edges(&builder, node);
        VEC_PUSH(arena, &causal->graph.starts, (uint32_t)causal->graph.edges.count);
    }
    return is_within_limit(&builder);
}
