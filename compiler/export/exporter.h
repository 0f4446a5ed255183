// What the writers for other tools share. The flat form is collected whole, each of its values is spelt as an equation
// in the tool's dialect, and a writer then lays those out as its file. What the tool allows only as a whole equation
// becomes a helper variable where it stands inside another.
#ifndef HECTOR_EXPORTER_H
#define HECTOR_EXPORTER_H

#include "compiler/export/export.h"
#include "compiler/layout/notes.h"
#include "compiler/write/flat.h"
#include "compiler/write/unique_names.h"

typedef struct ExportVariable ExportVariable;
typedef struct ExportDimension ExportDimension;
typedef struct ExportRange ExportRange;
typedef struct Exporter Exporter;
typedef struct ExportContext ExportContext;

// One value of a variable: all of a scalar, or an element of an array.
typedef struct ExportCell {
    ExportVariable *variable;
    uint32_t element;                  // its place in the array, last dimension fastest
    FlatVariable flat;                 // nothing for a helper or a table
    VEC(struct ExportCell *) flows[2]; // of a stock: its outflows at FLOW_FROM, and its inflows at FLOW_TO
    uint32_t readers;                  // the places in the flat form that name it
    bool is_spelt;
    const char *equation;        // with marks for its references; NULL where it has been spelt into its one reader
    const Curve *curve;          // of a table
    const struct Formula *group; // of a group operator that many cells share, where each of them spells it out
} ExportCell;

typedef enum { EXPORT_AUXILIARY, EXPORT_STOCK, EXPORT_FLOW, EXPORT_TABLE } ExportKind;

typedef VEC(ExportVariable *) ExportVariables;

// A variable of the file.
struct ExportVariable {
    uint32_t id;
    ExportKind kind;
    const char *name;       // as the tool spells it
    const char *own_name;   // as we do
    const Variable *member; // whose documentation and unit it has, or NULL
    const char *unit;       // of a helper that stands for a number with one; or NULL
    bool nonnegative;       // of a stock
    bool is_unrolled;       // it is a helper that only holds a step of a loop
    uint32_t rank;
    ExportDimension **axes;
    VEC(ExportCell *) cells;
    bool is_irregular[2];     // of a flow: some element does not meet that same element of `ends` there
    ExportVariable *ends[2];  // of a flow: a stock at FLOW_FROM and at FLOW_TO, or NULL
    ExportVariables flows[2]; // of a stock: those that have it at that end
    ExportVariables helpers;  // that were made for its equations; tables too
    LookupMode mode;          // of a table
};

typedef struct {
    const char *flat_name;
    const char *unused_name; // set aside for its first variable, and NULL once that has it
    const Curve *curve;
    const Variable *member;
    ExportCell *cells[3]; // for each LookupMode, once one is needed
} ExportTable;

// An expression's text. One with PREC_ANY must be a whole equation; any other may be repeated.
typedef struct Formula {
    const char *text; // NULL for a vector
    FlatPrecedence precedence;
    bool risky; // it may not be finite
    bool known; // it is `number`
    double number;
    uint32_t length;
    const struct Formula *items; // of a vector; each may be repeated
    uint32_t summed_ranges;      // of a sum, minimum or maximum over elements
    const ExportRange *const *ranges;
} Formula;

typedef VEC(Formula) Formulas;
typedef VEC(const FlatExpr *) FlatOperands;

enum {
    CALL_IS_WHOLE = 1, // the tool allows it only as a whole equation
    CALL_HAS_STATE = 2,
    CALL_DRAWS = 4,
    CALL_ENDS_IN_DT = 8, // it is the tool's only where our last argument is DT
};

// A built-in or a function of the library, as the tool has it.
typedef struct {
    const char *name;
    uint8_t count; // of arguments
    // The tool's text, in which $1, $2 and so on are the arguments, and ?1 is one that is a condition. Or else a
    // pattern, as in a built-in's `expansions`.
    const char *text;
    uint8_t flags;
    const char *pattern;
} ToolCall;

typedef struct {
    const char *name;      // for messages
    const char *reserved;  // the words that no variable may be named, each followed by a blank
    const char *functions; // likewise, those that only no table may be named; others stand in quotes
    bool names_have_blanks;
    const char *time, *dt, *start, *stop; // without the last two, they are written as numbers
    const char *initial;                  // the function that keeps a value from the start
    const char *uniform;                  // a draw from 0 to 1
    double largest;                       // a number that no value reaches
    bool has_start_equations;             // ACTIVEINITIAL is among its calls
    bool has_subranges;                   // and arrays of tables, and one set of names for variables and elements
    const char *least, *greatest;         // the functions over elements
    bool has_one_table_for_all_modes;

    // With this, a choice is a call and may stand anywhere, and a comparison is no number. Without, the reverse.
    bool nests_choices;
    const char *choice[4]; // what stands around the condition and the two branches

    const ToolCall *calls; // ends with a NULL name
    // Gives their equations to the cells that can only be spelt together, before any other has one. May be NULL.
    void (*spell_blocks)(Exporter *exporter);
    // Whether it has a rule of its own for this call of a function; then sets `formula`. May be NULL.
    bool (*special_call)(ExportContext context, const FlatExpr *call, Formula *formula);
    Formula (*logic)(ExportContext context, const FlatOperands *operands, Op op);
    // Spells any built-in, and leaves to export_common_builtin what it has no rule for.
    Formula (*builtin)(ExportContext context, const FlatExpr *call);
} ExportDialect;

struct Exporter {
    const Model *model;
    const ExportDialect *dialect;
    Arena arena;   // for the whole file
    Arena scratch; // for one equation, or for text that is not yet handed to the sink

    ExportVariables variables; // by their ids
    ExportVariables declared;  // those that are no helpers, in the model's order
    VEC(ExportCell *) cells;   // of those, in the flat form's order
    VEC(ExportTable *) tables;
    const FlatExpr *until;
    Map named_cells, named_tables, functions; // a flat name's address to its ExportCell, ExportTable or FlatFunction
    UniqueNames used_names, function_names;

    VEC(ExportDimension *) dimensions;
    VEC(ExportRange *) ranges; // by their ids
    Map known_ranges, position_lists;
    Map arrays;      // what an array's flat variables, or its helpers at one place, have in common, to the array
    Map curve_cells; // a Curve to its cell in an array of tables, and a TABLE to whether it has been met

    Map patterns;       // a pattern's text to its FlatFunction
    Map unrolled_calls; // a pattern with statements, and its arguments, to the Formula that it gives
    Map shared_helpers; // an equation's text to its helper
    Map quantities;     // a number and its unit, in words, to its helper
    Map refusals;       // the Nodes that have been reported

    ExportCell *cell;      // being spelt
    const FlatExpr *whole; // the expression that is all of its equation, or NULL
    uint32_t helpers;      // that it has so far
    bool refused;          // it cannot be written
    size_t depth;
    size_t statements, unrolled; // of its functions: those inlined for one call, and those run through in all
};

// What stands under a guard is needed only where the condition is `wanted`.
typedef struct ExportGuard {
    const struct ExportGuard *outer;
    Text *condition;
    bool wanted;
} ExportGuard;

// A function's parameter or local. A later one hides an earlier one.
typedef struct ExportLocal {
    struct ExportLocal *earlier;
    const char *name;
    Formula value;
} ExportLocal;

// The functions that are being inlined, innermost first.
typedef struct InlineStack {
    const struct InlineStack *outer;
    const FlatFunction *function;
} InlineStack;

// Where in the cell's equation an expression stands.
struct ExportContext {
    Exporter *exporter;
    const InlineStack *calling;
    const ExportGuard *guard;
    ExportLocal *locals;
    bool once;     // it is worked out at the start only
    bool unrolled; // it is a step of a loop or of work on vectors, which other equations may repeat
};

// variables.c
void exporter_open(Exporter *exporter, const Model *model, const ExportDialect *dialect);
void exporter_close(Exporter *exporter);
// Collects the flat form, and spells each cell's equation. Returns false after reporting that there is no flat form.
bool export_equations(Exporter *exporter);
// Adds a scalar that has no cell yet, and is in no list of the file's. The names are taken as they are.
ExportVariable *export_add_variable(Exporter *exporter, ExportKind kind, const char *name, const char *own_name);
ExportCell *export_add_cell(Exporter *exporter, ExportVariable *variable, uint32_t element);
// Empties the scratch arena at every so many turns of a loop.
void export_tidy(Exporter *exporter, size_t turn);
// Starts on the cell's equation, and returns the context of that.
ExportContext export_open_cell(Exporter *exporter, ExportCell *cell);
// Gives the cell its equation, from its flat value.
void export_spell_cell(Exporter *exporter, ExportCell *cell);
// Reports why the cell that is being spelt cannot be written, and returns a stand-in.
Formula export_refuse(Exporter *exporter, const char *hint, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Adds a variable that serves the cell, and returns the reference to it. One that is `shared` serves all who ask for
// the same equation.
Formula export_helper(Exporter *exporter, const char *equation, bool shared);
// Returns the reference to a constant that is named for a number and has its unit, since no tool's numbers have any.
Formula export_quantity(Exporter *exporter, double number, const char *unit);
// Returns the reference to the table, which becomes a variable when it is first asked for.
const char *export_table(Exporter *exporter, ExportTable *table, LookupMode mode);
// The variables that the file has, in its order.
ExportVariables export_list_variables(Exporter *exporter);
// The variable's documentation, units and range.
MemberNotes export_notes(Exporter *exporter, const ExportVariable *variable);
// The unit of the model's time, or NULL.
const char *export_time_unit(Exporter *exporter);
// A sentence that gives the STARTDATE, for which other tools have no setting; NULL if there is none.
const char *export_start_note(const Model *model);
// Hands the text to the sink, unless an error has made it useless, and frees the scratch arena that holds it.
bool export_flush(Exporter *exporter, Text *out, Sink sink);
// Whether it is time for that, once the variable has been written.
bool export_is_due(const Text *out, const ExportVariable *variable);

// collect.c
// Returns false after reporting that the model has no flat form.
bool export_collect(Exporter *exporter);

// references.c
// In a formula, a reference to a cell is a mark, which only the writer turns into a name.
enum { MARK_OPEN = '\1', MARK_CLOSE = '\2' };
Formula export_reference(Exporter *exporter, const ExportCell *cell);
// The variable of the mark that opens here.
ExportVariable *export_marked_variable(const Exporter *exporter, const char *mark);
// An element as a number.
Formula export_index(Exporter *exporter, const Dimension *whole, uint32_t position);

// net_flows.c
// What flows into a stock, less what flows out: by the flows that are `wanted`, or by all if that is NULL.
typedef bool FlowTest(const ExportVariable *flow, const ExportVariable *stock, int end);
const char *export_net_flow(Exporter *exporter, const ExportCell *stock, FlowTest *wanted);

// groups.c
// Whether the tool can say the sum, product, minimum or maximum of these numbers as one over elements; then sets
// `group`.
bool export_roll_group(Exporter *exporter, Op op, const Formulas *terms, Formula *group);
// Whether the vector is an array's elements along one axis, so that the tool can pick from it; then sets `item`.
bool export_roll_choice(ExportContext context, Formula vector, Formula index, Formula *item);

// names.c
void export_reserve_names(Exporter *exporter);
// Returns an identifier that is like `wanted`, and to the tool differs from all earlier ones.
const char *export_new_name(Exporter *exporter, const char *wanted);
// The same for a table, which is called as a function is.
const char *export_new_table_name(Exporter *exporter, const char *wanted);
// As export_new_name, but it differs from those in `used`.
const char *export_name_among(Exporter *exporter, UniqueNames *used, const char *wanted);
bool export_name_is_taken(Exporter *exporter, const char *wanted);

// expressions.c
// The result may be a condition that is no number, which only export_condition takes as it is, but no vector.
Formula export_term(ExportContext context, const FlatExpr *expr);
// The same, or a vector.
Formula export_value(ExportContext context, const FlatExpr *expr);
Formula export_number(Exporter *exporter, double number);
// The AND, or the OR, of the expression's arguments.
Formula export_logic(ExportContext context, const FlatExpr *expr, Op op);
// The formula as the text of a whole equation.
const char *export_equation(Exporter *exporter, Formula formula);
// The formula as the text of a number that binds at least as tightly as `needed`, which is PREC_COMPARE or tighter.
const char *export_operand(ExportContext context, Formula formula, FlatPrecedence needed);
// The formula as a number that can stand between commas.
Formula export_as_number(ExportContext context, Formula formula);
// The formula as a reference to a helper.
Formula export_apart(ExportContext context, Formula formula);
// Returns the context of an IF's first branch; export_otherwise gives that of its second.
ExportContext export_condition(ExportContext context, Formula condition);
ExportContext export_otherwise(ExportContext yes);
// The IF whose first branch has the context `branch`.
Formula export_choice(ExportContext branch, Formula yes, Formula no);
// The context of what is read at the start, whichever branches are taken then.
ExportContext export_at_start(ExportContext context);

// calls.c
// The call's argument as text that can stand between commas.
const char *export_argument(ExportContext context, const FlatExpr *call, size_t index);
// The dialect's row for a call of this name with so many arguments, or NULL.
const ToolCall *export_find_call(const ExportDialect *dialect, const char *name, size_t count);
// The row for a FLAT_BUILTIN or a FLAT_CALL, or NULL where the tool has no such function.
const ToolCall *export_tool_call(const Exporter *exporter, const FlatExpr *call);
// The name in the standard library of the function that is called, or NULL for any other expression.
const char *export_library_name(const Exporter *exporter, const FlatExpr *expr);
Formula export_by_row(ExportContext context, const FlatExpr *call, const ToolCall *row);
// Returns a draw as it may stand in the place of `call`, which may be NULL.
Formula export_draw(ExportContext context, const FlatExpr *call, Formula draw);
// Returns where on its table a lookup reads.
Formula export_lookup_position(ExportContext context, const FlatExpr *call, const Curve *curve);
// Whether the expression is a number, and the time of a step.
bool export_is_on_a_step(const Exporter *exporter, const FlatExpr *time);
// Refuses a built-in that is held over the stages of a step.
Formula export_refuse_held(Exporter *exporter, const Builtin *builtin);
Formula export_common_builtin(ExportContext context, const FlatExpr *call);

// inline.c
// Returns the formula, or a helper for it where it is too long or not allowed to be repeated.
Formula export_repeatable(ExportContext context, Formula value);
// Returns the context with one more local.
ExportContext export_bind(ExportContext context, const char *name, Formula value);
// Returns the local, or NULL if it is not in scope.
ExportLocal *export_local(ExportContext context, const char *name);
Formula export_let(ExportContext context, const FlatExpr *let);
// Inlines a call of a function without state.
Formula export_inline(ExportContext context, const FlatExpr *call);
// Inlines a pattern, which is like a built-in's `expansions` or a function's body, with these as a, b, c and d.
Formula export_pattern(ExportContext context, const char *pattern, const FlatExpr *const *arguments, size_t count);

// patterns.c
// Returns the pattern as a function, in which every name is a local.
const FlatFunction *export_parse_pattern(Exporter *exporter, const char *pattern);

// constants.c
// Whether the expression has a value that the known locals decide, and then that value.
bool export_fold(ExportContext context, const FlatExpr *expr, double *value);

// unroll.c
// Returns what a function's statements return, given its parameters in the context.
Formula export_unroll(ExportContext context, const FlatStatement *statements);

// vectors.c
// The pattern for a function on vectors, or NULL.
const ToolCall *export_vector_call(const char *name, size_t count);
Formula export_item(ExportContext context, const FlatExpr *item);
// Spells a built-in that takes or gives a vector.
Formula export_vector_builtin(ExportContext context, const FlatExpr *call);

#define FORMULA(exporter, binding, may_fail, ...) \
    ((Formula){.text = arena_printf(&(exporter)->scratch, __VA_ARGS__), .precedence = (binding), .risky = (may_fail)})

// A name, or the like.
static inline Formula formula_atom(const char *text) {
    return (Formula){.text = text, .precedence = PREC_ATOM};
}

static inline bool formula_is_vector(Formula formula) {
    return !formula.text;
}

#endif
