// Vensim's functions of single values, as its reference manual defines them. Those that we lack are in
// stdlib/vensim.hm; arrays.c has the functions of arrays.
#include <math.h>

#include "compiler/import/vensim/vensim.h"

// Whether a control is written as a number, so that setting a constant cannot move it.
static bool is_literal_control(Importer *importer, ForeignSpec setting) {
    ForeignCell *control = importer->controls[setting];
    if (!control) return false;

    translate_cell(importer, control);
    return control->value && estimate_is_literal(control->value);
}

// Whether a time is a whole number of steps after `origin`, whatever the constants are set to.
static bool is_whole_steps(Translation *translation, const Node *time, double origin) {
    Importer *importer = translation->importer;
    if (!estimate_is_literal(time) || !is_literal_control(importer, SETTING_DT)) return false;

    double elapsed = translate_estimate(translation, time).value - origin;
    return foreign_is_whole_steps(elapsed / estimate_setting(importer, SETTING_DT));
}

static bool is_on_a_step(Translation *translation, const Node *time) {
    return is_literal_control(translation->importer, SETTING_START) &&
           is_whole_steps(translation, time, estimate_setting(translation->importer, SETTING_START));
}

// Vensim puts an edge at the nearest step and we at the next, so only an edge on a step needs no moving.
static Node *step(Translation *translation, const ForeignFunction *function, const Node *call) {
    enum { HEIGHT, START };
    Node *arguments = translate_arguments(translation, call);

    bool plain = is_on_a_step(translation, arguments->kids[START]);
    return translate_fill(translation, plain ? "STEP(a, b)" : function->pattern, arguments);
}

// Ours is the same where both edges are on steps, and it has a width.
static Node *pulse(Translation *translation, const ForeignFunction *function, const Node *call) {
    enum { START, WIDTH };
    Node *arguments = translate_arguments(translation, call);
    const Node *width = arguments->kids[WIDTH];

    bool plain = is_on_a_step(translation, arguments->kids[START]) && is_whole_steps(translation, width, 0) &&
                 translate_estimate(translation, width).value > 0;
    return translate_fill(translation, plain ? "PULSE(1, a, b)" : function->pattern, arguments);
}

// The most stages that fit in a delay, to which Vensim lowers an order; NaN if only a run can tell.
static double most_stages(Translation *translation, const Node *delay) {
    double steps = loops_extremes(translation, delay).highest / estimate_setting(translation->importer, SETTING_DT);
    return steps < 1 ? 1 : ceil(steps);
}

// SMOOTH N and DELAY N are ours where the delay is steady and long enough.
static Node *nth_order(Translation *translation, const ForeignFunction *function, const Node *call) {
    enum { INPUT, DELAY, INITIAL, ORDER };
    Importer *importer = translation->importer;
    Node *arguments = translate_arguments(translation, call);

    Extremes order = loops_extremes(translation, arguments->kids[ORDER]);
    if (translation->cell->equation->failed) return arguments->kids[ORDER];

    bool is_known = order.highest <= MAX_ORDER;
    if (!is_known) order.highest = most_stages(translation, arguments->kids[DELAY]);
    if (order.lowest < 1 || !(order.highest <= MAX_ORDER))
        return translate_refuse(translation, "%s needs an order from 1 to %d that follows from the model's constants",
                                function->name, MAX_ORDER);

    bool is_steady = is_known && order.variability <= KNOWN_CONSTANT && order.whole && order.lowest == order.highest;
    bool plain = is_steady && !method_has_stages(importer->method) &&
                 stages_fit(translation, arguments->kids[DELAY], order.highest);
    if (!plain)
        return generated_call(translation, (GeneratedFunction)function->variant, (size_t)order.highest, arguments);

    estimate_promote(importer, translate_scope_of(translation), arguments->kids[ORDER]);
    return translate_fill(translation, function->pattern, arguments);
}

// With a steady delay, DELAY INFORMATION and DELAY MATERIAL are DELAY FIXED. That needs INITIAL even around a constant,
// which a stepped run can change.
static Node *variable_delay(Translation *translation, const ForeignFunction *function, const Node *call) {
    enum { INPUT, DELAY };
    Node *arguments = translate_arguments(translation, call);
    const Node *delay = arguments->kids[DELAY];

    if (delay->kind == N_NUMBER) return translate_fill(translation, "DELAY(a, b, c)", arguments);
    if (translate_estimate(translation, delay).variability != KNOWN_VARYING)
        return translate_fill(translation, "DELAY(a, INITIAL(b), c)", arguments);
    return translate_fill(translation, function->pattern, arguments);
}

// INTEG inside a larger expression becomes a stock of its own.
static Node *inner_stock(Translation *translation, const ForeignFunction *function, const Node *call) {
    enum { FLOW, INITIAL };
    Node *arguments = translate_arguments(translation, call);

    ForeignCell *stock = NULL;
    Node *read = loops_helper(translation, function->pattern, N_STOCK, &stock);
    if (!stock) return read;

    stock->value = arguments->kids[INITIAL];
    stock->net = arguments->kids[FLOW];
    return read;
}

static Node *special_integral(Translation *translation, const ForeignFunction *function, const Node *call) {
    enum { QUANTUM = 4 };
    Node *arguments = translate_arguments(translation, call);
    bool has_stages = method_has_stages(translation->importer->method);
    const char *pattern = has_stages ? "StagedSpecialInteg(a, b, c, d, f, g)" : function->pattern;

    Node *level = translate_fill(translation, pattern, arguments);
    Node *quantum = arguments->kids[QUANTUM];
    return is_call_of(quantum, "NA") ? level : MAKE(translation, "OnQuantum(a, b)", level, quantum);
}

// Whether a translated node reads the very element that is being worked out.
static bool reads_own_element(Translation *translation, const Node *node) {
    const ForeignCell *cell = translation->cell;
    if (variable_named(translation->importer, translate_scope_of(translation), node) != cell->variable) return false;
    if (node->count != (cell->box.rank ? cell->box.rank + 1 : 0)) return false;

    for (size_t i = 0; i < cell->box.rank; i++) {
        const Node *own = make_axis_value(translation->importer, node->span, cell->box.axes[i]);
        if (node->kids[i + 1]->kind != own->kind || node->kids[i + 1]->name != own->name) return false;
    }
    return true;
}

// Replaces each such read by its value at the step before.
static void read_own_past(Translation *translation, Node **node, Node *initial) {
    for (size_t i = 0; i < (*node)->count; i++) read_own_past(translation, &(*node)->kids[i], initial);
    if (!reads_own_element(translation, *node)) return;

    Node *past = MAKE(translation, "PREVIOUS(a, b)", *node, initial);
    past->preceding_op = (*node)->preceding_op;
    *node = past;
}

// In `peak = SAMPLE IF TRUE(x > peak, x, x)`, the variable's own name is the value that it has kept.
static Node *sample_if_true(Translation *translation, const ForeignFunction *function, const Node *call) {
    enum { CONDITION, INPUT, INITIAL };
    Node *arguments = translate_arguments(translation, call);

    read_own_past(translation, &arguments->kids[CONDITION], arguments->kids[INITIAL]);
    read_own_past(translation, &arguments->kids[INPUT], arguments->kids[INITIAL]);
    return translate_fill(translation, function->pattern, arguments);
}

static Node *with_lookup(Translation *translation, const ForeignFunction *function, const Node *call) {
    enum { INPUT, POINTS };
    Importer *importer = translation->importer;

    // All of the equation's cells share the table.
    void **graph = map_slot_at(importer->arena, &vensim_reader(importer)->graphs, call);
    if (!*graph) *graph = (void *)vensim_graph(importer, translation->cell->variable, call->kids[POINTS]);

    Node *x = translate(translation, call->kids[INPUT]);
    if (!*graph) return x;

    ForeignReference table = table_helper(importer, translation->cell->variable, *graph);
    return table_read(translation, &table, function->variant, x);
}

// Only the model's own time can be translated, from now (0) or from the start (1).
static Node *time_value(Translation *translation, const ForeignFunction *function, const Node *call) {
    enum { ORIGIN, OFFSET, MEASURE };
    Node *arguments = translate_arguments(translation, call);
    Node *is_own = translate_fill(translation, "(a = 0 OR a = 1) AND c = 0", arguments);

    Extremes known = loops_extremes(translation, is_own);
    if (known.lowest == 0)
        return translate_refuse(
            translation, "%s can be translated for the model's own time, but not for dates or the computer's clock",
            function->name);

    Estimate origin = translate_estimate(translation, arguments->kids[ORIGIN]);
    if (known.variability == KNOWN_FIXED && known.lowest == 1 && !isnan(origin.value))
        return translate_fill(translation, origin.value == 0 ? "TIME + b" : "INITIAL(TIME) + b", arguments);

    Node *time = translate_fill(translation, "IF(a, STARTTIME, TIME) + b", arguments);
    return MAKE(translation, "REQUIRE(a, b, \"GET TIME VALUE is translated only for the model's own time\")", time,
                is_own);
}

// Only the value is kept, since a run shows no messages.
static Node *message(Translation *translation, const ForeignFunction *function, const Node *call) {
    enum { TEXT, DISPLAY };
    return MAKE(translation, function->pattern, translate(translation, call->kids[DISPLAY]));
}

// An N_LIST of two vectors: the x's and the y's of the table that a reference names. NULL after an error.
static Node *table_vectors(Translation *translation, const Node *reference) {
    ForeignReference table = table_named(translation, reference);
    size_t first = translation->open;
    if (!table.variable || !loop_open(translation, table_points(translation, &table))) return NULL;

    Node *point = loop_value(translation, first);
    Node *xs = loops_fold(translation, first, FOLD_VECTOR, table_x_at(translation, &table, point));
    Node *ys = loops_fold(translation, first, FOLD_VECTOR, table_y_at(translation, &table, point));
    translation->open = first;
    return translate_list(translation, KIDS(xs, ys));
}

// The table is a probability density, of any area.
static Node *random_lookup(Translation *translation, const ForeignFunction *function, const Node *call) {
    enum { TABLE, LEAST, GREATEST, SHIFT, STRETCH };
    Node *arguments = table_vectors(translation, call->kids[TABLE]);
    if (!arguments) return translate_error(translation);

    Node *share = loops_store(translation, "draw", MAKE_BARE(translation, "UNIFORM(0, 1)"));
    node_add(translation->importer->arena, arguments, share);
    for (size_t i = LEAST; i <= STRETCH; i++)
        node_add(translation->importer->arena, arguments, translate(translation, call->kids[i]));
    return translate_fill(translation, function->pattern, arguments);
}

// The profile goes last, as vectors, since a FUNCTION cannot take a table.
static Node *conveyor(Translation *translation, const ForeignFunction *function, const Node *call) {
    enum { INPUT, TRANSIT, LEAK, PROFILE, INITIAL, FIRST_TRANSIT };
    Node *profile = table_vectors(translation, call->kids[PROFILE]);
    if (!profile) return translate_error(translation);

    Node *input = translate(translation, call->kids[INPUT]);
    Node *transit = translate(translation, call->kids[TRANSIT]);
    Node *leak = translate(translation, call->kids[LEAK]);
    Node *initial = translate(translation, call->kids[INITIAL]);
    Node *first = translate(translation, call->kids[FIRST_TRANSIT]);

    transit = MAKE(translation, "PREVIOUS(a, b)", transit, first);
    return MAKE(translation, function->pattern, input, transit, leak, initial, profile->kids[0], profile->kids[1]);
}

// The profile of what is there at first matters only to the functions of age, which are refused.
static Node *queue(Translation *translation, const ForeignFunction *function, const Node *call) {
    enum { INFLOW, OUTFLOW, PROFILE, INITIAL };
    Node *inflow = translate(translation, call->kids[INFLOW]);
    Node *outflow = translate(translation, call->kids[OUTFLOW]);
    return MAKE(translation, function->pattern, inflow, outflow, translate(translation, call->kids[INITIAL]));
}

#define NO_AGES "the ages and attributes of what is in a queue are not kept"
#define NO_SOLVER "Hector does not solve circles of equations"

// clang-format off
const ForeignFunction vensim_functions[] = {
    {":NA:", 0, 0, .pattern = "NA()"},
    {"MIN", 2, 2, .pattern = "MIN(a, b)"},
    {"MAX", 2, 2, .pattern = "MAX(a, b)"},
    {"LOG", 2, 2, .pattern = "LN(a) / LN(b)"},
    {"POWER", 2, 2, .pattern = "a ^ b"},
    {"PI", 0, 0, .pattern = "4 * ATAN(1)"},
    {"GAMMA LN", 1, 1, .pattern = "GammaLn(a)"},
    {"INTEGER", 1, 1, .pattern = "TRUNC(a)"},
    {"MODULO", 2, 2, .pattern = "REM(a, b)"},
    {"QUANTUM", 2, 2, .pattern = "Quantum(a, b)"},
    {"XIDZ", 3, 3, .pattern = "XIDZ(a, b, c)"},
    {"ZIDZ", 2, 2, .pattern = "ZIDZ(a, b)"},
    {"GAME", 1, 1, .pattern = "a"},
    {"MESSAGE", 2, 2, .pattern = "a > 0", message},

    {"INTEG", 2, 2, .pattern = "stock", inner_stock},
    {"SINTEG", 7, 7, .pattern = "SpecialInteg(a, b, c, d, f, g)", special_integral},
    {"INITIAL", 1, 1, .pattern = "INITIAL(a)"},
    {"REINITIAL", 1, 1, .pattern = "INITIAL(a)"},
    {"ACTIVE INITIAL", 2, 2, .pattern = "ACTIVEINITIAL(a, b)"},
    {"SAMPLE IF TRUE", 3, 3, .pattern = "SampleIfTrue(a, b, c)", sample_if_true},
    {"SHIFT IF TRUE", 5, 5, .handler = vensim_shift_if_true},
    {"SMOOTH", 2, 2, .handler = translate_stages, STAGES_SMOOTH},
    {"SMOOTHI", 3, 3, .handler = translate_stages, STAGES_SMOOTH},
    {"SMOOTH3", 2, 2, .handler = translate_stages, STAGES_SMOOTH3},
    {"SMOOTH3I", 3, 3, .handler = translate_stages, STAGES_SMOOTH3},
    {"SMOOTH N", 4, 4, .pattern = "SMOOTHN(a, b, d, c)", nth_order, GENERATED_SMOOTH_N},
    {"DELAY1", 2, 2, .handler = translate_stages, STAGES_DELAY1},
    {"DELAY1I", 3, 3, .handler = translate_stages, STAGES_DELAY1},
    {"DELAY3", 2, 2, .handler = translate_stages, STAGES_DELAY3},
    {"DELAY3I", 3, 3, .handler = translate_stages, STAGES_DELAY3},
    {"DELAY N", 4, 4, .pattern = "DELAYN(a, b, d, c)", nth_order, GENERATED_DELAY_N},
    {"DELAY FIXED", 3, 3, .pattern = "DELAY(a, INITIAL(b), c)", variable_delay},
    {"DELAY INFORMATION", 3, 3, .pattern = "DelayInformation(a, b, c)", variable_delay},
    {"DELAY MATERIAL", 4, 4, .pattern = "DelayMaterial(a, b, c, d)", variable_delay},
    {"DELAY BATCH", 6, 6, .pattern = "DelayBatch(a, b, c, d, e, f)"},
    {"DELAY CONVEYOR", 6, 6, .pattern = "DelayConveyor(a, b, c, d, e, f)", conveyor},
    {"QUEUE FIFO", 5, 5, .pattern = "QueueLevel(a, b, c)", queue},
    {"DELAYP", 2, 2, .handler = translate_stages, STAGES_DELAY3},
    {"DELAYP OUTPUT 1", 2, 2, .pattern = "DelayPipeline(a, b)"},
    {"TREND", 3, 3, .pattern = "VensimTrend(a, b, c)"},
    {"FORECAST", 3, 3, .pattern = "VensimForecast(a, b, c)"},
    {"NPV", 4, 4, .pattern = "VensimNPV(a, b, c, d)"},
    {"NPVE", 4, 4, .pattern = "VensimNPVE(a, b, c, d)"},
    {"DEPRECIATE STRAIGHTLINE", 4, 4, .pattern = "Depreciation(a, b, c, d)", translate_held},

    {"STEP", 2, 2, .pattern = "STEP(a, NearestStep(b))", step},
    {"RAMP", 3, 3, .pattern = "RAMP(a, b, c)", translate_held},
    {"PULSE", 2, 2, .pattern = "VensimPulse(a, b)", pulse},
    {"PULSE TRAIN", 4, 4, .pattern = "PulseTrain(a, b, c, d)"},
    {"TIME BASE", 2, 2, .pattern = "a + b * TIME"},
    {"GET TIME VALUE", 3, 3, .handler = time_value},

    {":LOOKUP:", 2, 2, .handler = translate_lookup, READ_LINEAR},
    {"WITH LOOKUP", 2, 2, .handler = with_lookup, READ_LINEAR},
    {"LOOKUP EXTRAPOLATE", 2, 2, .handler = translate_lookup, READ_EXTENDED},
    {"LOOKUP BACKWARD", 2, 2, .handler = translate_lookup, READ_BACKWARD},
    {"LOOKUP FORWARD", 2, 2, .handler = translate_lookup, READ_FORWARD},
    {"LOOKUP INVERT", 2, 2, .pattern = "IF(b < c OR b > d, NA(), LOOKUP(a, b))", translate_inverse_lookup},
    {"LOOKUP SLOPE", 3, 3, .handler = translate_slope},
    {"LOOKUP AREA", 3, 3, .handler = translate_area},

    {"RANDOM 0 1", 0, 0, .pattern = "UNIFORM(0, 1)", .seed = 1},
    {"RANDOM UNIFORM", 3, 3, .pattern = "UNIFORM(a, b)", .seed = 3},
    {"RANDOM NORMAL", 5, 5, .pattern = "RandomNormal(a, b, c, d)", translate_held, .seed = 5},
    {"RANDOM EXPONENTIAL", 5, 5, .pattern = "RandomExponential(a, b, c, d)", translate_held, .seed = 5},
    {"RANDOM POISSON", 6, 6, .pattern = "RandomPoisson(a, b, c, d, e)", translate_held, .seed = 6},
    {"RANDOM GAMMA", 6, 6, .pattern = "RandomGamma(a, b, c, d, e)", translate_held, .seed = 6},
    {"RANDOM WEIBULL", 6, 6, .pattern = "RandomWeibull(a, b, c, d, e)", translate_held, .seed = 6},
    {"RANDOM BETA", 7, 7, .pattern = "RandomBeta(a, b, c, d, e, f)", translate_held, .seed = 7},
    {"RANDOM BINOMIAL", 7, 7, .pattern = "RandomBinomial(a, b, c, d, e, f)", translate_held, .seed = 7},
    {"RANDOM NEGATIVE BINOMIAL", 7, 7, .pattern = "RandomNegativeBinomial(a, b, c, d, e, f)", translate_held, .seed = 7},
    {"RANDOM LOOKUP", 6, 6, .pattern = "TableQuantile(a, b, c, d, e, f, g)", random_lookup, .seed = 6},
    {"RANDOM PINK NOISE", 4, 4, .pattern = "RandomPinkNoise(a, b, c)", .seed = 4},
    {"RANDOM TRIANGULAR", 6, 6, .pattern = "RandomTriangular(a, b, c, d, e)", translate_held, .seed = 6},

    {"A FUNCTION OF", 0, ANY_NUMBER, .pattern = "the equation is not written yet", translate_refusal},
    {"QUEUE AGE AVERAGE", 0, ANY_NUMBER, .pattern = NO_AGES, translate_refusal},
    {"QUEUE AGE IN RANGE", 0, ANY_NUMBER, .pattern = NO_AGES, translate_refusal},
    {"QUEUE AGE OLDEST", 0, ANY_NUMBER, .pattern = NO_AGES, translate_refusal},
    {"QUEUE FIFO ATTRIB", 0, ANY_NUMBER, .pattern = NO_AGES, translate_refusal},
    {"SIMULTANEOUS", 0, ANY_NUMBER, .pattern = NO_SOLVER, translate_refusal},
    {"FIND ZERO", 0, ANY_NUMBER, .pattern = NO_SOLVER, translate_refusal},
    {0},
};
// clang-format on
