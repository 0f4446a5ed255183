// Finds each conveyor's rates, checks that nothing else takes from it, and chooses its belt: a DELAY's queue where
// that says all, and otherwise as many slats as its longest transit time needs.
#include "compiler/graph/conveyors.h"

#include <assert.h>

#include "compiler/graph/order.h"
#include "compiler/graph/ranges.h"
#include "compiler/model/shaped_tables.h"

enum {
    // A belt whose transit time has no bound as low as this gets a slat for each step of the run, up to as many,
    MAX_SPARE_SLATS = 10000,
    // and room for so many times its first transit time.
    TRANSIT_GROWTH = 4,
};

typedef VEC(Conveyor *) Conveyors;

const Term *conveyor_argument(const Conveyor *conveyor, const ConveyorCall *call, size_t place) {
    return call->arguments[place] ? READ(call->arguments[place]) : NUMBER(call->absent[place]);
}

const Term *conveyor_keep(const Conveyor *conveyor, const char *suffix, const Term *term) {
    return READ(variable_add_beside(conveyor->model, conveyor->stock, VAR_FORMULA, suffix, term));
}

const Term *conveyor_require(const Conveyor *conveyor, const ConveyorCall *call, const Term *value, const Term *valid,
                             const char *message) {
    Span span = call->rate->parent ? call->rate->parent->node->name_span : call->node->span;
    return TERM(conveyor->model->arena, (.kind = T_REQUIRE, .message = message, .span = span), value, valid);
}

const Term *conveyor_inflow(const Conveyor *conveyor, const Flow *flow) {
    return flow_amount_at_end(conveyor->model, flow, FLOW_TO, READ(flow->rate));
}

void outlet_define(const Conveyor *conveyor, const Outlet *outlet, const Term *value) {
    Model *model = conveyor->model;
    Variable *flow = outlet->call->flow;
    variable_redefine(model, flow, term_at_step_start(model, value), variable_rows(model, flow));
}

// ---- Gathering

static const char *written_name(const Variable *variable) {
    return variable->node->name->text;
}

// Reports an error at a member's declaration, and returns false.
static bool refuse(Model *model, const Variable *member, const char *hint, const char *message) {
    diag_error(model->diagnostics, member->node->name_span, "%s %s", written_name(member), message)->hint = hint;
    return false;
}

// Gives a variable, which may be NULL, a number on those of the rows that have no equation.
static void fill_rows(Model *model, Variable *variable, Rows rows, double number) {
    if (!variable) return;

    Ids lacking = {0};
    for (uint32_t i = 0; i < rows.count; i++)
        if (!variable_definition(variable, rows_at(rows, i))) VEC_PUSH(model->arena, &lacking, rows_at(rows, i));
    if (lacking.count)
        variable_redefine(model, variable, term_number(model->arena, number), rows_of(lacking.items, lacking.count));
}

static void fill_arguments(Model *model, ConveyorCall *call, Rows rows) {
    for (size_t place = 0; place < MAX_PARAMETERS; place++)
        fill_rows(model, call->arguments[place], rows, call->absent[place]);

    fill_rows(model, call->profile.count, rows, 0);
    VEC_EACH (part, &call->profile.parts) fill_rows(model, *part, rows, 0);
}

// Whether the term is the call's own flow, perhaps in another unit.
static bool is_flow_of(const ConveyorCall *call, const Definition *definition) {
    if (definition->node && definition->node->kind == N_AFFECT) return false;

    const Term *term = definition->term;
    while (term->kind == T_CHAIN) term = term->arguments[0];
    return term->kind == T_READ && term->id == call->flow->id;
}

// False after an error.
static bool check_outlet(Model *model, const ConveyorCall *call) {
    VEC_EACH (definition, &call->rate->definitions) {
        if (is_flow_of(call, definition)) continue;

        Span span = definition->node ? definition->node->span : call->node->span;
        Diagnostic *error =
            diag_error(model->diagnostics, span, "%s leaves a conveyor, so it can have no equation but %s",
                       written_name(call->rate), call->node->name->text);
        error->hint = "give the argument a PROC of its own, and change that";
        return false;
    }
    return true;
}

// Makes a conveyor of the stock that an exit drains. False after an error.
static bool add_conveyor(Model *model, ConveyorCall *exit, Conveyor **by_stock, Conveyors *all) {
    Variable *stock = exit->stock;
    const ShapedTable *shaped = table_shaped(model, stock->table);

    if (by_stock[stock->id]) return refuse(model, exit->rate, "use LEAK", "is a second CONVEYOR out of one stock");
    if (variable_rows(model, exit->rate).count != variable_rows(model, stock).count)
        return refuse(model, exit->rate, "declare it for all of the stock's instances and elements",
                      "makes only a part of its stock a conveyor");
    if (stock->set_by_action)
        return refuse(model, stock, "let a rate bring the amount", "is a conveyor, which an action cannot SET");
    if (shaped && shaped->rank == MAX_AXES) return refuse(model, stock, NULL, "has too many dimensions for a conveyor");

    Conveyor *conveyor = NEW(model->arena, Conveyor);
    *conveyor = (Conveyor){.model = model, .stock = stock, .exit.call = exit};
    by_stock[stock->id] = conveyor;
    VEC_PUSH(model->arena, all, conveyor);
    return true;
}

static Conveyor *conveyor_at(Conveyor *const *by_stock, const Flow *flow, int end) {
    return flow->ends[end] ? by_stock[flow->ends[end]->id] : NULL;
}

// Whether the flow is all of its rate, and leads to the stock at the rate's own row.
static bool stays_in_row(const Flow *flow, const Conveyor *to) {
    return !flow->rows && flow->rate->table == to->stock->table &&
           flow->ends[FLOW_TO]->arguments[0]->kind == variable_own_row(flow->rate)->kind;
}

// Checks a flow that places its material along the conveyor `to`, which may be NULL. False after an error.
static bool check_placing(Model *model, const Flow *flow, const Conveyor *to) {
    const ConveyorCall *call = flow->rate->conveyor_call;
    bool sideways = call->role == CONVEYOR_LEAK && call->switches[LEAK_SIDEWAYS];
    if (!sideways && call->role != CONVEYOR_SPREAD) return true;

    if (!to || conveyor_is_fifo(to))
        return refuse(model, flow->rate, NULL, "enters along a conveyor, so it must lead to one that is not FIFO");

    bool needs_row = sideways || (call_has_profile(call) && flow->rate->table != GLOBAL_TABLE);
    if (needs_row && !stays_in_row(flow, to))
        return refuse(model, flow->rate, NULL, "must lead to a conveyor of its own instance and elements");
    return true;
}

// Hands a flow to the conveyors at its ends. False after an error.
static bool add_flow(Model *model, const Flow *flow, Conveyor *const *by_stock) {
    Conveyor *from = conveyor_at(by_stock, flow, FLOW_FROM);
    Conveyor *to = conveyor_at(by_stock, flow, FLOW_TO);
    Variable *rate = flow->rate;
    bool leaves = rate_leaves_conveyor(rate);

    if (from && !leaves)
        return refuse(model, rate, "make it a LEAK, or let it drain a stock that the conveyor leads to",
                      "drains a conveyor, which only its CONVEYOR and LEAKs can");
    if (leaves && !from) return refuse(model, rate, "give the stock a rate with CONVEYOR", "leaks from no conveyor");
    if (leaves && flow_end_is_set(model, flow->ends[FLOW_TO]))
        return refuse(model, rate, "let it fill a stock, and share that out", "leaves a conveyor for a set of stocks");
    if (rate->conveyor_call && !check_placing(model, flow, to)) return false;
    if (!to) return true;

    Variable *const *arguments = to->exit.call->arguments;
    bool cuts = arguments[EXIT_CAPACITY] || arguments[EXIT_LIMIT] || arguments[EXIT_ARREST];
    if (cuts && flow_end_is_set(model, flow->ends[FLOW_TO]))
        return refuse(model, rate, "declare the rate in the conveyors' class",
                      "leads to a set of conveyors, of which each may take another part of it");

    VEC_PUSH(model->arena, &to->inflows, flow);
    return true;
}

// False after an error.
static bool gather_conveyors(Model *model, const Variables *rates, Conveyor **by_stock, Conveyors *all) {
    bool sound = true;
    VEC_EACH (rate, rates) {
        ConveyorCall *call = (*rate)->conveyor_call;
        if (call->flow && !check_outlet(model, call)) sound = false;
        if (call->role == CONVEYOR_EXIT && !add_conveyor(model, call, by_stock, all)) sound = false;
    }
    if (!sound) return false;

    VEC_EACH (flow, &model->flows)
        if (flow->rate->definitions.count && !add_flow(model, flow, by_stock)) sound = false;
    if (!sound) return false;

    VEC_EACH (rate, rates) {
        ConveyorCall *call = (*rate)->conveyor_call;
        fill_arguments(model, call, variable_rows(model, call->stock ? call->stock : call->rate));
        if (call->role == CONVEYOR_LEAK)
            VEC_PUSH(model->arena, &by_stock[call->stock->id]->leaks, (Outlet){.call = call});
    }
    return true;
}

// ---- The transit time, and standing still

// The transit time as it was last sampled. An arrested conveyor does not sample.
static const Term *sampled_transit(const Conveyor *conveyor) {
    const ConveyorCall *call = conveyor->exit.call;
    const Term *transit = conveyor_argument(conveyor, call, EXIT_TRANSIT);
    if (!call->arguments[EXIT_SAMPLE]) return transit;

    const Term *samples = conveyor_argument(conveyor, call, EXIT_SAMPLE);
    if (conveyor->moving) samples = BINARY(samples, AND, conveyor->moving);

    Variable *last = variable_add_beside(conveyor->model, conveyor->stock, VAR_LATCH, "last_transit", transit);
    const Term *sampled = conveyor_keep(conveyor, "transit", CHOOSE(samples, transit, READ(last)));
    last->change = variable_add_beside(conveyor->model, conveyor->stock, VAR_HELD, "next", sampled);
    return sampled;
}

static void define_steps(Conveyor *conveyor) {
    const ConveyorCall *call = conveyor->exit.call;
    if (call->arguments[EXIT_ARREST])
        conveyor->moving = conveyor_keep(conveyor, "moving", APPLY(NOT, READ(call->arguments[EXIT_ARREST])));

    // It is rounded as a DELAY is.
    const Term *transit = sampled_transit(conveyor);
    const Term *steps = BINARY(transit, DIV, CLOCK(DT));
    if (!conveyor_is_fifo(conveyor)) steps = APPLY(ROUND, BINARY(steps, ADD, NUMBER(EDGE_TOLERANCE)));

    steps = conveyor_require(conveyor, call, BINARY(steps, MAX, NUMBER(1)), BINARY(transit, GE, NUMBER(0)),
                             "a conveyor needs a transit time of at least 0");
    conveyor->steps = variable_add_beside(conveyor->model, conveyor->stock, VAR_FORMULA, "steps", steps);
}

static Outlet *outlet_of(Conveyor *conveyor, const ConveyorCall *call) {
    VEC_EACH (leak, &conveyor->leaks)
        if (leak->call == call) return leak;
    return &conveyor->exit;
}

// Closes the outlets that lead to a conveyor while that is arrested, so that their material stays where it is.
static void close_feeders(const Conveyor *conveyor, Conveyor *const *by_stock) {
    Model *model = conveyor->model;

    VEC_EACH (inflow, &conveyor->inflows) {
        const Flow *flow = *inflow;
        if (!rate_leaves_conveyor(flow->rate)) continue;

        Conveyor *feeder = conveyor_at(by_stock, flow, FLOW_FROM);
        Outlet *outlet = outlet_of(feeder, flow->rate->conveyor_call);
        if (!outlet->open) outlet->open = conveyor_keep(feeder, "open", NUMBER(1));

        const Term *moving = term_read(model->arena, conveyor->moving->id, flow->ends[FLOW_TO]->arguments[0]);
        Rows rows = flow->rows ? *flow->rows : variable_rows(model, flow->rate);
        variable_redefine(model, model->variables.items[outlet->open->id], moving, rows);
    }
}

static void close_when_arrested(const Conveyor *conveyor, Outlet *outlet) {
    if (!conveyor->moving) return;

    const Term *moving = conveyor->moving;
    outlet->open = outlet->open ? conveyor_keep(conveyor, "passes", BINARY(outlet->open, AND, moving)) : moving;
}

// ---- The belt

static bool is_pipeline(const Conveyor *conveyor, const bool *changing) {
    const ConveyorCall *call = conveyor->exit.call;
    if (changing[conveyor->steps->id] || conveyor->exit.open || conveyor->leaks.count) return false;
    if (conveyor->is_looked_into) return false;
    if (conveyor_is_fifo(conveyor) || call->switches[EXIT_DISCRETE] || call_has_profile(call)) return false;
    return belt_ignores_positions(conveyor);
}

// The most steps that any row's transit time has at the start of a single run.
static double longest_at_start(const Conveyor *conveyor, ConstEvaluator *evaluator) {
    Rows rows = variable_rows(conveyor->model, conveyor->stock);

    double longest = 1;
    for (uint32_t i = 0; i < rows.count; i++)
        longest = fmax(longest, const_eval_variable(evaluator, conveyor->steps, rows_at(rows, i)));
    return ceil(longest);
}

// Makes the run fail where the transit time outgrows the slats. That does no harm to a belt on which positions do not
// count, if what is put on its last slat cannot come to the exit within the run.
static void guard_length(Conveyor *conveyor, double count) {
    Model *model = conveyor->model;
    const Term *steps = READ(conveyor->steps);

    const Term *fits = BINARY(steps, LE, NUMBER(count));
    if (conveyor_is_fifo(conveyor) || belt_ignores_positions(conveyor)) {
        const Term *first = TERM(model->arena, (.kind = T_INITIAL), steps);
        fits = BINARY(fits, OR, BINARY(first, LT, NUMBER(count - (double)model->clock.steps)));
    }

    const char *message = arena_printf(
        model->arena, "the transit time has passed %.0f steps; make room by bounding it, as MIN(transit, 100) does",
        count);
    steps = conveyor_require(conveyor, conveyor->exit.call, steps, fits, message);
    conveyor->steps = variable_add_beside(model, conveyor->stock, VAR_FORMULA, "length", steps);
}

// False after an error.
static bool add_slats(Conveyor *conveyor, const IntervalAnalysis *ranges, ConstEvaluator *evaluator) {
    Model *model = conveyor->model;
    double bound = ceil(ranges->of_variable[conveyor->steps->id].high);

    double count = bound;
    if (!(bound <= MAX_SPARE_SLATS)) {
        double spare = fmin((double)model->clock.steps + 1, MAX_SPARE_SLATS);
        count = fmin(bound, spare + TRANSIT_GROWTH * longest_at_start(conveyor, evaluator));
    }

    if (count * table_rows(model, conveyor->stock->table).count > MAX_INSTANCES)
        return refuse(model, conveyor->stock, "bound its transit time, as MIN(transit, 100) does, or raise DT",
                      arena_printf(model->arena,
                                   "needs %.3g steps of transit time in each of its rows, and all "
                                   "together may have %d",
                                   count, MAX_INSTANCES));

    if (count != bound) guard_length(conveyor, count);
    conveyor->slats = slats_add(model, conveyor->stock, (uint32_t)count);
    return true;
}

// Gives slats to the conveyors that need them. False after an error.
static bool choose_belts(Model *model, const Conveyors *all, Arena *scratch) {
    const bool *changing = find_changing(model, scratch);
    IntervalAnalysis ranges = ranges_find(model, NULL, scratch);
    ConstEvaluator *evaluator = const_eval_new(model, model->arena);

    bool sound = true;
    VEC_EACH (conveyor, all)
        if (!is_pipeline(*conveyor, changing) && !add_slats(*conveyor, &ranges, evaluator)) sound = false;
    return sound;
}

static void build_conveyors(Model *model, const Conveyors *all, Conveyor *const *by_stock, Arena *scratch) {
    VEC_EACH (conveyor, all) define_steps(*conveyor);
    VEC_EACH (conveyor, all)
        if ((*conveyor)->moving) close_feeders(*conveyor, by_stock);

    VEC_EACH (conveyor, all) {
        close_when_arrested(*conveyor, &(*conveyor)->exit);
        VEC_EACH (leak, &(*conveyor)->leaks) close_when_arrested(*conveyor, leak);

        // So that the analyses take the flows for what they will be: changing, and of any size.
        Outlet *exit = &(*conveyor)->exit;
        outlet_define(*conveyor, exit, variable_term(model, (*conveyor)->stock));
        VEC_EACH (leak, &(*conveyor)->leaks) outlet_define(*conveyor, leak, variable_term(model, (*conveyor)->stock));
    }
    if (!choose_belts(model, all, scratch)) return;

    VEC_EACH (conveyor, all) {
        conveyor_admit(*conveyor);
        if ((*conveyor)->slats.count) {
            belt_define_outflows(*conveyor);
        } else {
            belt_define_pipeline(*conveyor);
        }
    }
    VEC_EACH (conveyor, all)
        if ((*conveyor)->slats.count) belt_define_advance(*conveyor, by_stock);
}

// Marks the conveyors that these calls of AGED look into. False after an error.
static bool find_looked_into(Model *model, const Variables *ages, Conveyor *const *by_stock) {
    bool sound = true;
    VEC_EACH (aged, ages) {
        const ConveyorCall *call = (*aged)->conveyor_call;
        if (by_stock[call->stock->id]) {
            by_stock[call->stock->id]->is_looked_into = true;
        } else {
            diag_error(model->diagnostics, call->node->span, "AGED needs a stock that is a conveyor");
            sound = false;
        }
    }
    return sound;
}

void connect_conveyors(Model *model) {
    Arena scratch = arena_scratch(model->arena);
    Variables rates = {0};
    Variables ages = {0};
    VEC_EACH (variable, &model->variables) {
        const ConveyorCall *call = (*variable)->conveyor_call;
        if (call && (*variable)->definitions.count)
            VEC_PUSH(&scratch, call->role == CONVEYOR_AGED ? &ages : &rates, *variable);
    }

    // After an error, equations and flows may be missing.
    if (rates.count + ages.count && !model->diagnostics->errors) {
        Conveyor **by_stock = NEW_ARRAY(&scratch, Conveyor *, model->variables.count);
        Conveyors all = {0};
        if (gather_conveyors(model, &rates, by_stock, &all) && find_looked_into(model, &ages, by_stock))
            build_conveyors(model, &all, by_stock, &scratch);

        VEC_EACH (aged, &ages) {
            const ConveyorCall *call = (*aged)->conveyor_call;
            if (!model->diagnostics->errors) belt_define_aged(by_stock[call->stock->id], call);
        }
    }
    arena_free(&scratch);
}
