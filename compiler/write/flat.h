// The flat form of a model: scalar variables with expression trees, and no instances, links or group operators.
// `flatten` walks the model instance by instance and hands each variable to a writer, which only has to spell it.
#ifndef HECTOR_FLAT_H
#define HECTOR_FLAT_H

#include "compiler/builtins/builtins.h"
#include "compiler/model/model.h"

// From loose to tight.
typedef enum {
    PREC_ANY,
    PREC_OR,
    PREC_AND,
    PREC_COMPARE,
    PREC_SUM,
    PREC_PRODUCT,
    PREC_SIGN,
    PREC_POWER,
    PREC_ATOM
} FlatPrecedence;

// The comment on each kind gives its field, then its arguments in order.
typedef enum {
    FLAT_NUMBER,  // `number`, which is NaN for a value that the model would fail to read
    FLAT_INDEX,   // `dimension` and `position`: an element as a number, for a format that `has_arrays`
    FLAT_CLOCK,   // `clock`
    FLAT_NAME,    // `name` is a variable's or a table's, at the same address as in its declaration
    FLAT_MESSAGE, // `message`, of a REQUIRE
    FLAT_CHAIN,   // left to right, `ops[i]` joining argument i to what came before; all of one precedence
    FLAT_NEGATE,  // operand
    FLAT_POWER,   // base, exponent
    FLAT_BUILTIN, // `builtin`; the arguments as users write them
    FLAT_CALL,    // `name` is a function's, likewise; every argument. Or it is a KeptCall's; those given
    FLAT_SPELT,   // `text` and `precedence`: what the format's `spell_expression` made of an expression

    // Inside functions
    FLAT_LOCAL,   // `name`
    FLAT_ITEM,    // vector, index
    FLAT_LET,     // FLAT_BINDINGs, then the expression that reads them
    FLAT_BINDING, // `name` is a local's, which hides any earlier one; value
} FlatKind;

typedef struct FlatExpr {
    uint8_t kind;       // FlatKind
    bool over_elements; // of a sum, a product, MIN or MAX, with `has_arrays`: each argument is for one element of a
                        // dimension
    bool bracketed;     // sd.txt has it in parentheses even where precedence asks for none
    bool varying;       // of a DELAY: it follows a delay that changes during the run
    uint8_t precedence; // of a FLAT_SPELT: its FlatPrecedence
    uint32_t count;
    union {
        uint32_t longest_delay; // of ARRIVALS, or a DELAY that is `varying`: the most steps that it can be
        uint32_t position;
        uint32_t unit; // of a FLAT_NUMBER: its place in the model's `number_units`, from 1; or 0
    };
    union {
        double number;
        ClockValue clock;
        const Dimension *dimension;
        const char *name, *message, *text;
        const uint8_t *ops;
        const Builtin *builtin;
    };
    const struct FlatExpr *arguments[];
} FlatExpr;

// The model's value that a flat variable is, or was made for.
typedef struct {
    const Variable *variable; // NULL only for what a function needs, in a model without variables
    uint32_t row;
    bool first; // of the flat variables that come from it
} FlatOrigin;

typedef enum { FLAT_PROC, FLAT_STOCK, FLAT_RATE } FlatVariableKind;

typedef struct {
    FlatVariableKind kind;
    bool nonnegative;
    const char *name;
    const FlatExpr *value; // of a stock, its initial value
    const char *ends[2];   // of a rate: the stocks at FLOW_FROM and FLOW_TO, or NULL for the outside
    FlatOrigin origin;
} FlatVariable;

typedef enum {
    FLAT_DECLARE,
    FLAT_ASSIGN,
    FLAT_RETURN,
    FLAT_BRANCH,
    FLAT_WHILE,
    FLAT_FOR,
    FLAT_FOR_IN
} FlatStatementKind;

// A block is its first statement, or NULL if it is empty.
typedef struct FlatStatement {
    FlatStatementKind kind;
    const char *local;     // that is assigned, or that a FOR sets
    const FlatExpr *index; // where one item of a vector is assigned
    const FlatExpr *value; // or the condition, a FOR's first value, or its vector
    const FlatExpr *last;  // of a FOR
    const struct FlatStatement *body, *otherwise, *next;
} FlatStatement;

enum { MAX_FLAT_STATEMENTS = 10000 }; // of an if-converted function, over all its paths

// A function without state. Calls give every argument, so its parameters have no defaults.
typedef struct {
    const char *name;
    const char *library_name; // in the standard library, if it is that function as it stands there; else NULL
    const char *const *parameters;
    const bool *takes_vector; // for each parameter
    uint32_t parameter_count;
    const FlatExpr *value;           // its body as one expression, or NULL
    const FlatStatement *statements; // without `value`, its body
    size_t length; // with `if_convert`: its statements over all paths; past the limit if that is why it has no value
} FlatFunction;

typedef enum { FLAT_GLOBALS, FLAT_INSTANCE, FLAT_FUNCTIONS } FlatSection;

// A format: what it needs of the flat form, and where that goes. The calls come in the order of sd.txt. A hidden
// variable or a table follows the first variable that reads it, so a name may be used before it is declared.
typedef struct {
    bool explicit_flows;   // the shrinking of rates by NONNEGATIVE stocks is always written out as equations
    bool if_convert;       // each function that has no loop becomes one expression
    bool start_equations;  // the reader knows the kept ACTIVEINITIALs, so nothing needs a copy for the start
    bool has_arrays;       // the elements of an array are to stay alike, as far as they can
    bool keep_expressions; // they last as long as the arena, and not only during the call that gets them
    bool dotted_modules;   // the members of the model's own parts are `Part.Member`, as a module's are
    void (*spell_name)(Text *out, const char *name);
    // Optional, for a format that can spell an expression wherever it stands. The members of a large set are then kept
    // as text, which takes a fraction of their trees' memory.
    void (*spell_expression)(Text *out, const FlatExpr *expr);

    void *context;
    // Comes first; `until` may be NULL. This and `section` may themselves be NULL.
    void (*begin)(void *context, const FlatExpr *until);
    // `instance` and `row` are for FLAT_INSTANCE. Returns false to end the walk.
    bool (*section)(void *context, FlatSection section, const Instance *instance, uint32_t row);
    void (*variable)(void *context, const FlatVariable *variable);
    void (*table)(void *context, const char *name, const Curve *curve);
    void (*function)(void *context, const FlatFunction *function);
} FlatFormat;

// Walks the model, keeping the names in `arena`. Returns false if the format ended the walk, or after reporting that
// the model has no flat form.
bool flatten(const Model *model, Arena *arena, const FlatFormat *format);

// Returns an expression whose field and `count` arguments are still to be set.
FlatExpr *flat_expr_new(Arena *arena, FlatKind kind, uint32_t count);
// Returns the built-in of this name, which must exist.
const Builtin *flat_builtin_named(const char *name);
// Of an operator that may stand in a FLAT_CHAIN: its sign between blanks, and how tightly it binds.
const char *flat_operator_sign(Op op);
FlatPrecedence flat_operator_precedence(Op op);
// How tightly a chain's operand must bind to need no parentheses.
FlatPrecedence flat_operand_precedence(const FlatExpr *chain, uint32_t index);
// How tightly the expression binds as source text, its own brackets aside.
FlatPrecedence flat_precedence(const FlatExpr *expr);

#endif
