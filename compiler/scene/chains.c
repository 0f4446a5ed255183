// Sets each chain of stocks and flows on a grid, depth first. A stock's first flows continue its row, those to other
// stocks before those to clouds. Further inflows go above it, and further outflows below. A flow that returns
// to its stock, as between the elements of an ageing chain, stands straight above or below that.
#include <math.h>

#include "compiler/scene/parts.h"

enum {
    COLUMN_GAP = 34,
    ROW_GAP = 30,
    RETURNS_APART = 14, // between the upright pipes of such flows, as in tools/web/page/diagram_routes.ts
};

typedef struct {
    int column, row;
} GridCell;

typedef struct {
    const Drawing *drawing;
    SceneView *view;
    Chains chains;
    Ids *pipes;      // for each symbol, among the connectors
    GridCell *cells; // for each symbol that has a chain
    Ids members;     // of the chain that is being set
} ChainBuilder;

static BoxKind kind_of(const ChainBuilder *builder, uint32_t symbol) {
    return builder->drawing->boxes.items[builder->view->symbols.items[symbol].box].kind;
}

static const Arrow *pipe_at(const ChainBuilder *builder, uint32_t connector) {
    return &builder->view->connectors.items[connector].arrow;
}

static uint32_t other_end(const Arrow *pipe, uint32_t symbol) {
    return pipe->from == symbol ? pipe->to : pipe->from;
}

static bool is_set(const ChainBuilder *builder, uint32_t symbol) {
    return builder->chains.of[symbol] != NONE;
}

// Returns what lies beyond the flow that a pipe leads to, or NONE.
static uint32_t beyond(const ChainBuilder *builder, uint32_t flow, uint32_t pipe) {
    if (kind_of(builder, flow) != BOX_FLOW) return NONE;

    VEC_EACH (other, &builder->pipes[flow])
        if (*other != pipe) return other_end(pipe_at(builder, *other), flow);
    return NONE;
}

// Whether the symbol is a flow from the stock to itself.
static bool returns_to(const ChainBuilder *builder, uint32_t flow, uint32_t stock) {
    const Ids *pipes = &builder->pipes[flow];
    if (kind_of(builder, flow) != BOX_FLOW || pipes->count != 2) return false;

    VEC_EACH (pipe, pipes)
        if (other_end(pipe_at(builder, *pipe), flow) != stock) return false;
    return true;
}

static bool is_returning_flow(const ChainBuilder *builder, uint32_t symbol) {
    const Ids *pipes = &builder->pipes[symbol];
    return pipes->count > 0 && returns_to(builder, symbol, other_end(pipe_at(builder, pipes->items[0]), symbol));
}

static bool is_between(int value, int one, int other) {
    return (value - one) * (value - other) <= 0;
}

// Whether a row is empty between two columns.
static bool is_free(const ChainBuilder *builder, int row, int one, int other) {
    VEC_EACH (member, &builder->members) {
        GridCell cell = builder->cells[*member];
        if (cell.row == row && is_between(cell.column, one, other)) return false;
    }
    return true;
}

// Finds the cell for the symbol at the other end of a pipe.
static GridCell cell_after(const ChainBuilder *builder, uint32_t symbol, uint32_t pipe) {
    int direction = pipe_at(builder, pipe)->from == symbol ? 1 : -1;
    uint32_t far = beyond(builder, other_end(pipe_at(builder, pipe), symbol), pipe);
    GridCell cell = builder->cells[symbol];

    // A flow that closes a circle runs below both of its stocks.
    if (far != NONE && is_set(builder, far)) {
        GridCell end = builder->cells[far];
        int row = (cell.row > end.row ? cell.row : end.row) + 1;
        while (!is_free(builder, row, cell.column, end.column)) row++;
        return (GridCell){(cell.column + end.column) / 2, row};
    }

    cell.column += direction;
    int last = far == NONE ? cell.column : cell.column + direction;
    while (!is_free(builder, cell.row, cell.column, last)) cell.row += direction;
    return cell;
}

static void set_at(ChainBuilder *builder, uint32_t symbol, GridCell cell, uint32_t first) {
    builder->chains.of[symbol] = first;
    builder->cells[symbol] = cell;
    VEC_PUSH(builder->drawing->arena, &builder->members, symbol);
}

// Whether another of the stock's pipes runs up (-1) or down (1) from it.
static bool has_upright(const ChainBuilder *builder, uint32_t stock, int side) {
    VEC_EACH (pipe, &builder->pipes[stock]) {
        uint32_t flow = other_end(pipe_at(builder, *pipe), stock);
        if (!is_set(builder, flow) || returns_to(builder, flow, stock)) continue;
        if ((builder->cells[flow].row - builder->cells[stock].row) * side > 0) return true;
    }
    return false;
}

// Sets the flows that return to a stock, by turns below and above it, but clear of its other pipes. The stock becomes
// so wide that their pipes pass outside their names.
static void set_returning_flows(ChainBuilder *builder, uint32_t stock) {
    Rectangle *place = &builder->view->symbols.items[stock].place;
    double widths[2] = {0}; // that the flows need, above and below
    int side = 1;

    VEC_EACH (pipe, &builder->pipes[stock]) {
        uint32_t flow = other_end(pipe_at(builder, *pipe), stock);
        if (is_set(builder, flow) || !returns_to(builder, flow, stock)) continue;
        if (has_upright(builder, stock, side)) side = -side;

        GridCell cell = builder->cells[stock];
        while (!is_free(builder, cell.row, cell.column, cell.column)) cell.row += side;
        set_at(builder, flow, cell, builder->chains.of[stock]);

        double *width = &widths[side > 0];
        *width = fmax(*width, builder->view->symbols.items[flow].place.width) + 2 * RETURNS_APART;
        place->width = fmax(place->width, *width);
        side = -side;
    }
}

static void set_from(ChainBuilder *builder, uint32_t symbol, GridCell cell, uint32_t first) {
    set_at(builder, symbol, cell, first);

    for (int takes_clouds = 0; takes_clouds <= 1; takes_clouds++) {
        VEC_EACH (pipe, &builder->pipes[symbol]) {
            uint32_t next = other_end(pipe_at(builder, *pipe), symbol);
            uint32_t far = beyond(builder, next, *pipe);
            bool to_cloud = far != NONE && kind_of(builder, far) == BOX_CLOUD;
            if (is_set(builder, next) || (to_cloud && !takes_clouds) || returns_to(builder, next, symbol)) continue;

            set_from(builder, next, cell_after(builder, symbol, *pipe), first);
        }
    }
}

// A pipe runs up or down from its stock, and then across to its flow. Returns whether it meets another symbol.
static bool is_blocked(const ChainBuilder *builder, const Arrow *pipe) {
    uint32_t flow_symbol = pipe->kind == ARROW_INFLOW ? pipe->from : pipe->to;
    uint32_t stock_symbol = other_end(pipe, flow_symbol);
    GridCell flow = builder->cells[flow_symbol];
    GridCell stock = builder->cells[stock_symbol];
    bool returns = returns_to(builder, flow_symbol, stock_symbol);

    VEC_EACH (member, &builder->members) {
        if (*member == pipe->from || *member == pipe->to) continue;
        if (returns && returns_to(builder, *member, stock_symbol)) continue;

        GridCell cell = builder->cells[*member];
        if (cell.column == stock.column && is_between(cell.row, stock.row, flow.row)) return true;
        if (cell.row == flow.row && is_between(cell.column, stock.column, flow.column)) return true;
    }
    return false;
}

static bool is_tangled(const ChainBuilder *builder) {
    VEC_EACH (member, &builder->members)
        VEC_EACH (pipe, &builder->pipes[*member])
            if (is_blocked(builder, pipe_at(builder, *pipe))) return true;
    return false;
}

// How far a symbol's centre is below its pipes.
static double drop_of(const ChainBuilder *builder, uint32_t index) {
    const SceneSymbol *symbol = &builder->view->symbols.items[index];
    bool has_valve = symbol->kind == SHOWS_BOX && kind_of(builder, index) == BOX_FLOW;
    return has_valve ? (symbol->place.height - VALVE_SIZE) / 2 : 0;
}

// Each column is as wide as its widest symbol, and all rows are equally high.
static void measure(const ChainBuilder *builder) {
    // A column's number differs from 0 by less than the count of members.
    int count = (int)builder->members.count;
    double *widths = NEW_ARRAY(builder->drawing->arena, double, 2 * (size_t)count + 1) + count;
    double *centres = NEW_ARRAY(builder->drawing->arena, double, 2 * (size_t)count + 1) + count;

    double height = 0;
    VEC_EACH (member, &builder->members) {
        const Rectangle *place = &builder->view->symbols.items[*member].place;
        int column = builder->cells[*member].column;
        widths[column] = fmax(widths[column], place->width);
        height = fmax(height, place->height + drop_of(builder, *member));
    }
    for (int column = 1 - count; column < count; column++)
        centres[column] = centres[column - 1] + ceil((widths[column - 1] + widths[column]) / 2) + COLUMN_GAP;

    VEC_EACH (member, &builder->members) {
        GridCell cell = builder->cells[*member];
        double drop = drop_of(builder, *member) - drop_of(builder, builder->members.items[0]);
        builder->chains.offsets[*member] =
            (LayoutPoint){centres[cell.column] - centres[0], cell.row * (height + ROW_GAP) + drop};
    }
}

Chains chains_find(const Drawing *drawing, SceneView *view) {
    Arena *arena = drawing->arena;
    size_t count = view->symbols.count;
    ChainBuilder builder = {
        .drawing = drawing,
        .view = view,
        .chains = {NEW_ARRAY(arena, uint32_t, count), NEW_ARRAY(arena, LayoutPoint, count)},
        .pipes = NEW_ARRAY(arena, Ids, count),
        .cells = NEW_ARRAY(arena, GridCell, count),
    };
    for (size_t symbol = 0; symbol < count; symbol++) builder.chains.of[symbol] = NONE;

    // A pipe from one frame to another cannot hold them together.
    for (uint32_t i = 0; i < view->connectors.count; i++) {
        const Arrow *pipe = pipe_at(&builder, i);
        const Box *from = &drawing->boxes.items[view->symbols.items[pipe->from].box];
        const Box *to = &drawing->boxes.items[view->symbols.items[pipe->to].box];
        if (!arrow_is_pipe(pipe) || from->group != to->group) continue;

        VEC_PUSH(arena, &builder.pipes[pipe->from], i);
        VEC_PUSH(arena, &builder.pipes[pipe->to], i);
    }

    for (uint32_t symbol = 0; symbol < count; symbol++) {
        if (is_set(&builder, symbol) || is_returning_flow(&builder, symbol)) continue;

        builder.members.count = 0;
        set_from(&builder, symbol, (GridCell){0, 0}, symbol);
        for (size_t i = 0; i < builder.members.count; i++) set_returning_flows(&builder, builder.members.items[i]);
        if (!is_tangled(&builder)) {
            measure(&builder);
            continue;
        }
        VEC_EACH (member, &builder.members) builder.chains.of[*member] = *member;
    }
    return builder.chains;
}
