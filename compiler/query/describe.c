#include "compiler/query/describe.h"

#include "compiler/model/shown_units.h"
#include "runtime/base/number.h"
#include "runtime/platform/path.h"

enum { SETTING_DIGITS = 6 };

static const char *file_name(Arena *arena, const Model *model) {
    return path_stem(arena, model->package->root->source->path);
}

const char *model_scenario_name(const Model *model) {
    return model->define ? model->define->name->text : file_name(model->arena, model);
}

static const char *model_name(Arena *arena, const Model *model) {
    const Nodes *metamodels = &model->metamodels;
    return metamodels->count ? metamodels->items[metamodels->count - 1]->name->text : file_name(arena, model);
}

// `name = value`. A number has one spelling however it was given, and a saved fit's loses most of its digits.
static const char *change_text(Arena *arena, const char *name, const char *value) {
    double number;
    if (!number_parse(value, strlen(value), &number)) return arena_printf(arena, "%s = %s", name, value);

    bool is_long = number != floor(number) && number != number_round(number, 2 * SETTING_DIGITS);
    if (is_long) number = number_round(number, SETTING_DIGITS);
    return arena_printf(arena, "%s = %s", name, NUMBER_TEXT(number));
}

// The same for a PATH=EXPR.
static const char *setting_text(Arena *arena, const char *setting) {
    const char *divider = option_divider(setting);
    assert(divider);
    const char *value = arena_trimmed(arena, divider + 1, divider + strlen(divider));
    return change_text(arena, arena_trimmed(arena, setting, divider), value);
}

void describe_model(Arena *arena, Heading *heading, const Model *model, const BuildOptions *options) {
    heading_add(arena, heading, "Model", model_name(arena, model));
    if (model->define) heading_add(arena, heading, "Scenario", model->define->name->text);

    for (size_t i = 0; i < options->sets.count; i++) {
        const char *label = i < options->fitted_in.count ? "Fitted" : "Changed";
        heading_add(arena, heading, label, setting_text(arena, options->sets.items[i]));
    }

    // The others are in the time that the heading gives.
    static const SpecKey told[] = {SPEC_DT, SPEC_METHOD, SPEC_TOLERANCE, SPEC_SEED};
    for (size_t i = 0; i < COUNT_OF(told); i++) {
        const char *value = options->specs[told[i]];
        if (value) heading_add(arena, heading, "Changed", change_text(arena, spec_key_name(told[i]), value));
    }

    VEC_EACH (held, &model->held_data) heading_add(arena, heading, "Beyond the data", *held);
}

static const char *clock_text(Arena *arena, const Model *model) {
    const Clock *clock = &model->clock;
    double end = clock->ending == ENDS_BY_UNTIL ? clock->start : clock_time(clock, (double)clock->steps);
    const char *span = heading_span(arena, &model->calendar, model_shown_time_unit(arena, model), clock->start, end);

    switch (clock->ending) {
    case ENDS_AT_STOP: return span;
    case ENDS_BY_UNTIL_OR_STOP: return arena_printf(arena, "%s, or until the run is finished", span);
    case ENDS_BY_UNTIL: return arena_printf(arena, "from %s until the run is finished", span);
    }
    UNREACHABLE();
}

void describe_clock(Arena *arena, Heading *heading, const Model *model) {
    heading_add(arena, heading, "Time", clock_text(arena, model));
}
