// A variable is a column over the rows of a table, and each row has one of its definitions or none. That is how
// subclasses, SETs, AFFECTs and scenarios give instances equations of their own without copying any.
#ifndef HECTOR_VARIABLE_H
#define HECTOR_VARIABLE_H

#include "compiler/syntax/tree.h"
#include "runtime/program/row_index.h"

typedef struct Class Class;
typedef struct Connection Connection;
typedef struct Variable Variable;

typedef enum {
    VAR_GIVEN,    // no equation: data, or the slot of an input
    VAR_CONSTANT, // worked out at the start, and may read nothing that changes
    VAR_INITIAL,  // worked out at the start, from anything
    VAR_FORMULA,  // worked out at every stage, if it reads anything that changes
    VAR_HELD,     // worked out at a step's start
    VAR_STOCK,    // its definition is its initial value, and `change` its net flow
    VAR_LATCH,    // likewise, and `change` is its value at the next step
} VariableKind;

// Where a hidden variable's unit comes from, if not from its own equation. UNIT_FLOW is its partner's per time.
typedef enum { UNIT_OWN, UNIT_LIKE, UNIT_TIME, UNIT_PER_TIME, UNIT_NONE, UNIT_FLOW } UnitRule;

// An equation, and the rows that have it.
typedef struct {
    const Term *term;
    const Node *node;              // the declaration, SET or AFFECT
    Rows rows;                     // once the model is built
    Variable *before;              // holds the value so far, where the term reads that
    uint32_t layer;                // how many SETs and AFFECTs lie under it
    struct DefinitionCopy *copies; // the variables that have taken it over for some rows
    const struct Setting *setting; // for a SET with WHEN, or an input
} Definition;

typedef VEC(Definition) Definitions;
typedef VEC(Variable *) Variables;

// A call with state that can be written as it was for another tool, in a model that is built for that.
typedef struct {
    const char *name;
    Variable **parameters; // NULL for ACTIVEINITIAL
    uint32_t count;        // of the arguments that were given
    Variable *result;
    bool converts; // units have put a factor into it, so it is no longer what the tool's function does
} KeptCall;

// Whether the tool has the function of the standard library, or ACTIVEINITIAL, with so many arguments.
typedef bool KeptCallTest(const char *name, size_t count);

// A column of a table: a declared member, or a hidden variable that serves one.
struct Variable {
    uint32_t id;
    uint32_t table;
    uint8_t kind;      // VariableKind
    uint8_t declared;  // the NodeKind that declared it, or N_ERROR for none
    uint8_t unit_rule; // UnitRule

    bool nonnegative;
    bool dynamic;         // changes during a run
    bool read;            // by an equation that was written
    bool drains;          // a stock's `change` is its net outflow
    bool may_shrink;      // a rate that a NONNEGATIVE stock may cut, until the flows are connected
    bool asserts;         // must be worked out even if nothing reads it
    bool passes_nan;      // its comparisons need no check, since a NaN that they meet reaches a stock
    bool orders_elements; // its value decided which elements read which, so a run cannot change it
    bool set_by_action;   // a stock or a state
    bool structural;      // its value decided the metamodel's shape, so it cannot be SET

    // Where it comes from
    const Name *name;
    const Node *node;
    Class *owner;
    struct MemberShape *shape;  // of a member with dimensions; see dimension.h
    Connection *connection;     // the scenario's connection that adds it
    const Connection *made_for; // that, or the one whose activation or equations need it
    Variable *parent;           // for a hidden one, the member that it serves
    const Node *made_by;        // for a part of a call with state: the declaration, SET or AFFECT that has the call

    // Its values
    Definitions definitions;
    RowIndex *definition_of; // without it, definition `sole` has its `rows`
    uint32_t sole;
    double *given; // of a VAR_GIVEN that is data: a value for each row
    struct Settings *settings;
    const char *shared_path; // of the slot of an input that instances share

    // The hidden variables that move it
    Variable *change; // see VariableKind
    Variable *after;  // of a stock that can run dry: its level after a step of DT at the present flows
    Variable *delay;  // the length of a latch's queue, in steps
    double longest;   // of a latch whose queue is a history: the slots that this may need
    Variable *wanted; // a rate before NONNEGATIVE stocks shrink it, or a transition's trigger

    Variable *series;                   // of a DATA: holds the number of its curve, for reading that at other times
    struct ConveyorCall *conveyor_call; // of a rate whose equation is one; see conveyor_call.h

    // Its unit
    const char *unit_text;  // as results show it, or NULL
    Variable *unit_partner; // whose unit it has or, for a function's input, may take
    KeptCall *kept_call;    // of which it is the result, or a part other than a parameter
    Variable *start_twin;   // where ACTIVEINITIAL makes the start differ: a formula's copy for that, and the reverse
    struct UnitFacts *unit_facts;
};

// What SETs keep for a variable.
typedef struct Settings {
    Variables layers;         // the values so far, by their depth
    Variables befores;        // those, and the ones that scenarios' AFFECTs have to themselves
    Variable *data;           // numbers that were SET or read from a file
    uint32_t data_definition; // reads `data`
    Variable *slot;           // of the inputs that are each one instance's
    bool has_inputs;

    // Slots for changes during a run
    Variable *changed;         // to one instance
    Variable *changed_default; // to its class's default
} Settings;

// A definition whose term is IF(when, value, the value so far), or one that is an input, or both.
typedef struct Setting {
    const Term *when; // or NULL
    const Term *value;
    bool reads_before; // `value` does
    Variable *slot;
    const Term *distribution; // a T_DRAW or T_CHOICE; NULL for an input that is only varied
    const char *path;         // of an input that instances share
    Variable *instance_slot;  // of such an input, where its distribution may differ between them
    const Class *class;       // in whose unit the input is given
} Setting;

// Asks that a PATH=NUMBER option be an input too, so that other numbers need no other build.
typedef struct {
    bool wanted;
    const Variable *slot; // the build fills in where the number goes
    Rows rows;
} SetSlot;

// A definition that goes to whichever rows a class, connection or statement covers.
typedef struct {
    Variable *variable;
    uint32_t definition;
    const Rows *elements; // of each instance, where the variable has dimensions
} Placement;

typedef VEC(Placement) Placements;

// Returns NULL where the row lacks the variable.
static inline Definition *variable_definition(const Variable *variable, uint32_t row) {
    uint32_t index = variable->definition_of ? row_index_get(variable->definition_of, row) : variable->sole;
    if (index == NONE) return NULL;

    Definition *definition = &variable->definitions.items[index];
    bool has_row = variable->definition_of || rows_contain(definition->rows, row);
    return has_row ? definition : NULL;
}

// The row's value so far where the definition reads that, or else NULL.
static inline Definition *definition_under(const Definition *definition, uint32_t row) {
    return definition->before ? variable_definition(definition->before, row) : NULL;
}

// The member that a hidden variable serves, or else the variable itself.
static inline const Variable *variable_member(const Variable *variable) {
    return variable->parent ? variable->parent : variable;
}

// The variable that holds the equations as they were written, which for a rate or a transition may be its `wanted`.
static inline const Variable *variable_as_written(const Variable *variable) {
    return variable->wanted ? variable->wanted : variable;
}

static inline bool variable_is_state(const Variable *variable) {
    return variable->kind == VAR_STOCK || variable->kind == VAR_LATCH;
}

// Whether it is the copy of a formula that those who read that at the start see.
static inline bool variable_is_start_copy(const Variable *variable) {
    return variable->start_twin && variable->start_twin->id < variable->id;
}

// Whether it is the `series` of a DATA.
static inline bool variable_is_series(const Variable *variable) {
    return variable->parent && variable->parent->series == variable;
}

// Whether clients give it its values, by writing its cells. NaN there stands for the model's own.
static inline bool variable_is_slot(const Variable *variable) {
    return variable->kind == VAR_GIVEN && !variable->given;
}

// Whether its definitions are worked out at the start only.
static inline bool variable_is_start_only(const Variable *variable) {
    return variable->kind == VAR_CONSTANT || variable->kind == VAR_INITIAL || variable_is_state(variable);
}

// Whether it is a value that users can name and select.
static inline bool variable_is_visible(const Variable *variable) {
    return !variable->parent && variable->declared != N_ERROR && variable->declared != N_TABLE &&
           variable->declared != N_CHECK;
}

#endif
