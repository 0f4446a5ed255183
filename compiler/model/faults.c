#include "compiler/model/faults.h"

#include "compiler/model/agents.h"
#include "compiler/model/shaped_tables.h"
#include "runtime/agents/population.h"
#include "runtime/base/number.h"
#include "runtime/engine/draw.h"
#include "runtime/solver/adaptive.h"

static const char *describe_parameters(const Model *model, const Fault *fault) {
    const char *why = draw_fault(fault->term->op, fault->values);
    Text text = {.arena = model->arena};
    text_addf(&text, "%s, and has ", why ? why : "a draw needs other parameters");

    for (uint32_t i = 0; i < fault->term->count; i++) {
        if (i > 0) text_add(&text, ", ");
        text_add(&text, isfinite(fault->values[i]) ? NUMBER_TEXT(fault->values[i]) : "no finite number");
    }
    return text_string(&text);
}

static const char *describe_missing_link(const Model *model, const Fault *fault) {
    const Relation *relation = model->relations.items[fault->term->id];
    if (relation_is_dynamic(model, relation)) return describe_changing_link(model, fault);

    const char *owner = model_row_name(model, relation->from->table, fault->at);
    return arena_printf(model->arena, "%s has not linked %s", owner, relation->name->text);
}

static const char *function_name(const Model *model, const Fault *fault) {
    if (fault->function_body >= model->function_bodies.count) return "it";
    return model->function_bodies.items[fault->function_body]->name->text;
}

static const char *describe_index(const Model *model, const Fault *fault) {
    double index = fault->values[0];
    double length = fault->values[1];
    return arena_printf(model->arena, "%s asks for item %s of a vector of %s", function_name(model, fault),
                        isfinite(index) ? NUMBER_TEXT(index) : "?", NUMBER_TEXT(length));
}

static const char *describe_length(const Model *model, const Fault *fault) {
    const Term *term = fault->term;
    const char *length =
        isfinite(fault->values[0]) ? arena_printf(model->arena, "%s", NUMBER_TEXT(fault->values[0])) : "?";

    if (term->kind == T_ITEM)
        return arena_printf(model->arena, "its vector has %s items, for %u elements", length, term->id);
    if (term->op == VECTOR_INVERT)
        return arena_printf(model->arena, "INVERT needs a square matrix, and is given %s items", length);
    return arena_printf(model->arena, "FILL needs a whole number that is not negative for its length, and has %s",
                        length);
}

static const ShapedTable *table_at_fault(const Model *model, const Fault *fault) {
    return table_shaped(model, model->library.shapes.items[fault->term->id].table);
}

static const char *describe_no_element(const Model *model, const Fault *fault) {
    const Dimension *whole = table_at_fault(model, fault)->wholes[(uint32_t)fault->values[1]];
    const char *name = whole->name->text;
    double index = fault->values[0];

    if (!isfinite(index)) return arena_printf(model->arena, "its index for %s is not a finite number", name);
    if (!whole->labels) return arena_printf(model->arena, "%s has no element %s", name, NUMBER_TEXT(index));
    return arena_printf(model->arena, "%s has no element number %s: it has %u", name, NUMBER_TEXT(index),
                        whole->axis.size);
}

// A member with gaps has a Shape of its own.
static const char *describe_gap(const Model *model, const Fault *fault) {
    VEC_EACH (member, &model->dimensions.members) {
        if ((*member)->shape->damaged || (*member)->shape->shape != fault->term->id) continue;

        return arena_printf(model->arena, "it reads %s, which no declaration of %s covers",
                            model_value_name(model, *member, fault->at), (*member)->name->text);
    }
    UNREACHABLE();
}

const char *fault_describe(const Model *model, const Fault *fault) {
    Arena *arena = model->arena;
    const char *function = function_name(model, fault);

    switch (fault->kind) {
    case FAULT_NONE:
    case FAULT_NEVER_UNTIL:
    case FAULT_NOT_FINITE: return isnan(fault->values[0]) ? "it is not a number" : "it is infinite";
    case FAULT_UNLINKED: return describe_missing_link(model, fault);
    case FAULT_NO_ELEMENT: return describe_no_element(model, fault);
    case FAULT_UNDECLARED: return describe_gap(model, fault);
    case FAULT_REQUIRED: return fault->term->message;
    case FAULT_TESTS_NAN: return TESTS_NAN_MESSAGE;
    case FAULT_PARAMETERS: return describe_parameters(model, fault);

    // In functions
    case FAULT_ENDLESS:
        return arena_printf(arena, "%s does not end within the limit of %d loops and calls", function, MAX_EVAL_WORK);
    case FAULT_TOO_DEEP:
        return arena_printf(arena,
                            "%s calls itself or others too deeply, perhaps without end, or has too many locals; the "
                            "limits are %d levels and %d locals",
                            function, MAX_EVAL_DEPTH, EVAL_SLOTS);
    case FAULT_NO_RETURN: return arena_printf(arena, "%s ended without RETURN", function);
    case FAULT_INDEX: return describe_index(model, fault);
    case FAULT_VECTOR_LENGTH: return describe_length(model, fault);
    case FAULT_VECTOR_MEMORY:
        return arena_printf(arena,
                            "its vectors go past the limit of %d items in one, or of %d in all, or memory ran out",
                            MAX_VECTOR_LENGTH, MAX_HELD_ITEMS);
    case FAULT_VECTOR_WORK:
        return arena_printf(arena, "it goes past the limit of %d steps on the items of vectors", MAX_ITEM_WORK);
    case FAULT_SINGULAR: return "INVERT is given a singular matrix, which has no inverse";

    // Of the run as a whole
    case FAULT_STIFF:
        return arena_printf(arena, "it changes too fast for %s, which would need more than %d substeps in one DT",
                            method_name(model->clock.method), MAX_SUBSTEPS);
    case FAULT_UNSOUND: return "the equations could not be put in order";
    case FAULT_MEMORY: return "the delays hold more values than there is memory for, or than the limit of 1000000000";

    // Among agents
    case FAULT_NO_ROOM:
        return "the agents and their links need more memory than there is, or a relation passes the limit of 200000000 "
               "links";
    case FAULT_REACH: return describe_reach(model, fault);
    case FAULT_NO_SEARCH: return "NEARBY, NEAREST and FURTHEST are known only in the run; DISTANCE is known before";
    case FAULT_EFFECT: return "this statement has a value that is not a finite number";
    case FAULT_CONTRARY_STATES: return "actions SET it both on and off in one step";
    case FAULT_CONTRARY_LINKS: return describe_changing_link(model, fault);
    case FAULT_OVERDRAWN: return describe_overdraft(model, fault);
    case FAULT_POPULATION_LIMIT:
        return arena_printf(arena, "the population goes past the limit of %s agents that were born during the run",
                            NUMBER_TEXT(fault->values[0]));
    case FAULT_TOO_MANY_EFFECTS:
        return arena_printf(arena, "the actions of one step go past the limit of %d SETs, moves and links",
                            MAX_EFFECTS);
    }
    UNREACHABLE();
}
