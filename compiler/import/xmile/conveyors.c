// XMILE's conveyors become ours: CONVEYOR for the exit, LEAK for the other outflows, and SPREAD for some inflows.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/import/xmile/discrete.h"
#include "runtime/base/ascii.h"

enum { MOST_INITIAL_PARTS = 100000 };

static bool leaves_conveyor(const DiscreteFlow *flow) {
    return flow->from && flow->from->kind == DISCRETE_CONVEYOR;
}

static bool spreads(const DiscreteFlow *flow, const char *how) {
    return flow->to && flow->to->kind == DISCRETE_CONVEYOR && xml_attribute_is(flow->element, "isee:spreadflow", how);
}

static bool is_spread(const DiscreteFlow *flow) {
    return spreads(flow, "even") || spreads(flow, "dest") || spreads(flow, "dist");
}

static bool is_exponential(const DiscreteStock *conveyor) {
    return xml_attribute_is(conveyor->settings, "exponential_leak", "true");
}

// A conveyor that a queue feeds is discrete, whatever it says.
static bool is_discrete(const DiscreteStock *conveyor) {
    VEC_EACH (flow, &conveyor->inflows)
        if ((*flow)->from && (*flow)->from->kind == DISCRETE_QUEUE) return true;
    return xml_attribute_is(conveyor->settings, "discrete", "true");
}

static double zone_start(const DiscreteFlow *leak) {
    return xml_attribute(leak->element, "leak_start") ? xml_number(leak->element, "leak_start") : 0;
}

static double zone_end(const DiscreteFlow *leak) {
    return xml_attribute(leak->element, "leak_end") ? xml_number(leak->element, "leak_end") : 1;
}

// ---- Checks

static void check_leak(Importer *importer, const DiscreteFlow *leak) {
    double start = zone_start(leak);
    double end = zone_end(leak);
    if (!(start >= 0 && start < end && end <= 1))
        discrete_refuse(importer, leak->variable, "a leak's zone must run forwards, between 0 and 1");
    if (xml_child(leak->element, "leak_integers"))
        discrete_refuse(importer, leak->variable, "Hector cannot translate a leak of whole units");
}

// Ours are served in the order of their declarations, so the flows swap places until that is the order listed.
static void declare_in_order(Importer *importer, ForeignScope *scope, const DiscreteFlows *flows) {
    if (flows->count < 2) return;

    Map listed = {0};
    VEC_EACH (flow, flows) {
        if (map_get_at(&listed, (*flow)->variable)) return;
        *map_slot_at(importer->arena, &listed, (*flow)->variable) = *flow;
    }

    size_t next = 0;
    VEC_EACH (variable, &scope->variables)
        if (map_get_at(&listed, *variable)) *variable = flows->items[next++]->variable;
}

void conveyor_order_flows(Importer *importer, const DiscreteStock *conveyor) {
    DiscreteFlows leaks = {0};
    VEC_EACH (flow, &conveyor->outflows)
        if ((*flow)->is_leak) VEC_PUSH(importer->arena, &leaks, *flow);
    declare_in_order(importer, conveyor->module->scope, &leaks);

    DiscreteFlows cut = {0};
    VEC_EACH (flow, &conveyor->inflows)
        if (discrete_holds_back(conveyor) && !leaves_conveyor(*flow)) VEC_PUSH(importer->arena, &cut, *flow);
    declare_in_order(importer, conveyor->module->scope, &cut);
}

void conveyor_check(Importer *importer, const DiscreteStock *conveyor) {
    bool has_exit = false;

    VEC_EACH (each, &conveyor->outflows) {
        const DiscreteFlow *flow = *each;
        if (!variables_have_one_shape(flow->variable, conveyor->variable))
            discrete_refuse(importer, flow->variable, "it must have the dimensions of the conveyor that it leaves");
        if (is_spread(flow))
            discrete_refuse(importer, flow->variable, "Hector cannot spread what leaves one conveyor along another");

        if (!flow->is_leak) has_exit = true;
        if (flow->is_leak) check_leak(importer, flow);
    }
    if (!has_exit) discrete_refuse(importer, conveyor->variable, "a conveyor needs an outflow that is not a leak");
}

void conveyor_prepare(DiscreteStock *conveyor) {
    conveyor->variable->decides_outflows = true;
    conveyor->variable->steers_inflows = discrete_holds_back(conveyor);
    VEC_EACH (flow, &conveyor->inflows)
        if (is_spread(*flow) || spreads(*flow, "source")) conveyor->variable->steers_inflows = true;
}

// ---- Equations

static void add_named(Translation *translation, Node *call, const char *name, Node *value) {
    Importer *importer = translation->importer;
    Node *argument =
        node_named(importer->arena, N_ARGUMENT, translation->span, name_of(importer->names, name), KIDS(value));
    node_add(importer->arena, call, argument);
}

static void add_switch(Translation *translation, Node *call, const char *name) {
    add_named(translation, call, name, MAKE_BARE(translation, "TRUE"));
}

static Node *vector_of(Translation *translation, const Node *list) {
    return make_call(translation->importer, translation->span, "VECTOR", list->count, list->kids);
}

// There is an amount for each step, or else for each unit of time. Of those, the last is repeated as often as needed,
// and any beyond the transit time are dropped.
Node *conveyor_first_load(Translation *translation, const DiscreteStock *conveyor) {
    Node *amounts = discrete_first_amounts(translation, conveyor);
    if (!amounts || !conveyor->options[STOCK_TRANSIT]) return amounts;

    Extremes transit = loops_extremes(translation, discrete_option(translation, conveyor, STOCK_TRANSIT));
    double steps = round(transit.lowest / estimate_setting(translation->importer, SETTING_DT));
    bool is_known = transit.lowest == transit.highest;
    if (is_known && steps == amounts->count) return amounts;

    if (!is_known || !transit.whole || transit.lowest < 1 || transit.lowest > MOST_INITIAL_PARTS) {
        // The exit asks too, and would only repeat this.
        if (translation->cell->variable == conveyor->variable)
            translate_refuse(translation,
                             "a list of amounts needs one for each step, or one whole transit time of at most %d",
                             MOST_INITIAL_PARTS);
        return amounts;
    }

    Node *parts = translate_list(translation, NO_KIDS);
    for (size_t i = 0; i < (size_t)transit.lowest; i++) {
        const Node *amount = amounts->kids[i < amounts->count ? i : amounts->count - 1];
        node_add(translation->importer->arena, parts, make_copy(translation->importer, amount));
    }
    return parts;
}

static Node *exit_of(Translation *translation, const DiscreteStock *conveyor) {
    static const char *const names[STOCK_OPTIONS] = {
        [STOCK_CAPACITY] = "capacity", [STOCK_LIMIT] = "limit", [STOCK_ARREST] = "arrest", [STOCK_SAMPLE] = "sample"};

    Node *transit = discrete_option(translation, conveyor, STOCK_TRANSIT);
    Node *call = make_call(translation->importer, translation->span, "CONVEYOR", KIDS(transit));
    for (StockOption option = 0; option < STOCK_OPTIONS; option++)
        if (names[option] && conveyor->options[option])
            add_named(translation, call, names[option], discrete_option(translation, conveyor, option));

    const Node *load = conveyor_first_load(translation, conveyor);
    if (load) add_named(translation, call, "profile", vector_of(translation, load));
    if (xml_attribute_is(conveyor->settings, "fifo", "true")) add_switch(translation, call, "fifo");
    if (is_discrete(conveyor)) add_switch(translation, call, "discrete");
    return call;
}

// An attribute that is set, and that we do not know; or NULL.
static const char *unknown_attribute(const DiscreteStock *conveyor) {
    static const char *const known[] = {"discrete", "batch_integrity", "one_at_a_time", "exponential_leak", "fifo"};

    for (const char **attribute = conveyor->settings->attributes; *attribute; attribute += 2) {
        size_t i = 0;
        while (i < COUNT_OF(known) && strcmp(attribute[0], known[i]) != 0) i++;
        if (i == COUNT_OF(known) && ascii_strcasecmp(attribute[1], "false") != 0) return attribute[0];
    }
    return NULL;
}

static int compare_zones(const void *a, const void *b) {
    double first = zone_start(*(DiscreteFlow *const *)a);
    double second = zone_start(*(DiscreteFlow *const *)b);
    return (first > second) - (first < second);
}

// The leaks whose zones start before this one's, from the entry on.
static DiscreteFlows earlier_leaks(Arena *arena, const DiscreteFlow *leak) {
    DiscreteFlows earlier = {0};
    VEC_EACH (flow, &leak->from->outflows)
        if ((*flow)->is_leak && zone_start(*flow) < zone_start(leak)) VEC_PUSH(arena, &earlier, *flow);

    if (earlier.count) qsort(earlier.items, earlier.count, sizeof *earlier.items, compare_zones);
    return earlier;
}

// A fraction of what reaches a leak's zone, as a share of what entered. `shares` is an N_LIST of those for the first
// of the earlier leaks.
static Node *share_at(Translation *translation, const DiscreteFlow *leak, Node *fraction, const DiscreteFlows *earlier,
                      const Node *shares) {
    Node *left = translate_number(translation, 1);

    for (size_t i = 0; i < shares->count; i++) {
        const DiscreteFlow *other = earlier->items[i];
        double passed = (zone_start(leak) - zone_start(other)) / (zone_end(other) - zone_start(other));
        left = MAKE(translation, "a - b * c", left, shares->kids[i], translate_number(translation, fmin(1, passed)));
    }
    return shares->count ? MAKE(translation, "a * MAX(0, b)", fraction, left) : fraction;
}

// The standard's linear leak is a fraction of what entered, and Stella's of what earlier zones have left.
static Node *share_of(Translation *translation, const DiscreteFlow *leak, Node *fraction) {
    enum { MOST_EARLIER_LEAKS = 50 };
    Importer *importer = translation->importer;
    DiscreteFlows earlier = earlier_leaks(importer->arena, leak);
    if (!earlier.count || !xmile_reader(importer)->from_stella) return fraction;

    // Stella has a switch for the standard's way.
    const char *unknown = unknown_attribute(leak->from);
    if (unknown) return translate_refuse(translation, "Hector cannot tell how '%s' bears on this leak", unknown);
    if (earlier.count > MOST_EARLIER_LEAKS)
        return translate_refuse(translation, "at most %d leaks can start before it", MOST_EARLIER_LEAKS);

    Node *shares = translate_list(translation, NO_KIDS);
    VEC_EACH (other, &earlier) {
        const ForeignCells *cells = &(*other)->variable->cells;
        if (cells->count > 1 || cells->items[0]->is_list || cells->items[0]->graph)
            return translate_refuse(translation, "the leak of an earlier zone needs one equation, and no graph");

        Node *share = share_at(translation, *other, translate(translation, cells->items[0]->given), &earlier, shares);
        node_add(importer->arena, shares, loops_store(translation, "earlier share", share));
    }
    return share_at(translation, leak, fraction, &earlier, shares);
}

// The flow's own equation is its fraction.
static Node *leak_of(Translation *translation, const DiscreteFlow *leak) {
    translate_given(translation);
    Node *fraction = cell_expression(translation->importer, translation->cell);
    Node *call = make_call(translation->importer, translation->span, "LEAK", NO_KIDS);
    if (is_exponential(leak->from))
        add_named(translation, call, "rate", fraction);
    else
        add_named(translation, call, "share", share_of(translation, leak, fraction));

    double start = zone_start(leak);
    double end = zone_end(leak);
    if (start != 0) add_named(translation, call, "from", translate_number(translation, start));
    if (end != 1) add_named(translation, call, "to", translate_number(translation, end));
    if (spreads(leak, "source")) add_switch(translation, call, "sideways");
    return call;
}

Node *conveyor_outflow(Translation *translation, const DiscreteFlow *flow) {
    return flow->is_leak ? leak_of(translation, flow) : exit_of(translation, flow->from);
}

// The graphical function or the array that an inflow is distributed by.
static Node *distribution_of(Translation *translation, const DiscreteFlow *flow) {
    Importer *importer = translation->importer;
    Node *given = xmile_expression(importer, flow->variable->name, xml_child(flow->element, "isee:distrib_eq"));
    if (!given) return translate_refuse(translation, "it is spread by a distribution, but names none");
    if (given->kind == N_ERROR) return given;

    // An array's bare name is all of it.
    const ForeignVariable *named = given->kind == N_NAME ? xmile_find(translation, given->name) : NULL;
    if (named && !named->refused && named->rank == 1 && !named->cells.items[0]->graph) {
        Node *all = node_new(importer->arena, N_STAR, given->span, NO_KIDS);
        given = node_new(importer->arena, N_INDEX, given->span, KIDS(given, all));
    }

    const Node *parts = discrete_amounts(translation, given);
    if (parts) return vector_of(translation, parts);

    ForeignReference table = table_named(translation, given);
    if (!table.variable) return translate_error(translation);
    return make_indexed(importer, translation->span, table.variable, table.indices);
}

void conveyor_place_inflow(Translation *translation, const DiscreteFlow *flow) {
    if (!is_spread(flow) || leaves_conveyor(flow)) return;

    Node *call = make_call(translation->importer, translation->span, "SPREAD", KIDS(translate_number(translation, 0)));
    if (spreads(flow, "dest")) add_switch(translation, call, "proportional");
    if (spreads(flow, "dist")) add_named(translation, call, "profile", distribution_of(translation, flow));
    translation->cell->equation->enclosure = call;
}

// As CONVEYOR works it out, which would split a batch.
Node *conveyor_room(Translation *translation, const DiscreteFlow *flow) {
    const DiscreteStock *conveyor = flow->to;
    DiscreteFlows forced = {0};
    DiscreteFlows cut = {0};
    VEC_EACH (inflow, &conveyor->inflows)
        VEC_PUSH(translation->importer->arena, leaves_conveyor(*inflow) ? &forced : &cut, *inflow);

    Node *free = MAKE(translation, "a - b + (c - d) * DT", discrete_option(translation, conveyor, STOCK_CAPACITY),
                      discrete_read(translation, conveyor->variable),
                      discrete_sum(translation, &conveyor->outflows, NULL), discrete_sum(translation, &forced, NULL));
    Node *allowed = MAKE(translation, "a - EarlierInUnit(b)", discrete_option(translation, conveyor, STOCK_LIMIT),
                         discrete_sum(translation, &cut, NULL));

    return MAKE(translation, "IF(a, 0, MAX(0, MIN(b, c) - d * DT))",
                discrete_option(translation, conveyor, STOCK_ARREST), free, allowed,
                discrete_sum(translation, &cut, flow));
}
