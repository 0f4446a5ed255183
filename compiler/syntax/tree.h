// The syntax tree. Every construct is a Node; the comment on each kind gives its `name`, then its kids in order.
// `x?` may be NULL, `x...` is any number of kids, and `<x>` is an N_LIST of them. Where a construct names something
// that is declared elsewhere, that name is an N_NAME kid, so that it has a span of its own.
#ifndef HECTOR_TREE_H
#define HECTOR_TREE_H

#include "compiler/syntax/name.h"
#include "runtime/base/source.h"

// Brackets, calls, signs, powers, dots and blocks nest no deeper, so every walk of a tree may recurse.
enum { MAX_NESTING = 500 };

typedef enum {
    N_ERROR,   // what could not be parsed, as an item or an expression; already reported
    N_LIST,    // item...
    N_COMMENT, // name is one line of comment, or empty for a blank line; an item that only importers make

    // Expressions
    N_NUMBER,   // `number`
    N_QUANTITY, // {5 m/s}: `number`; unit
    N_NAME,     // name
    N_TIME,
    N_DT,
    N_SELF,
    N_PAREN,    // expression
    N_NEGATE,   // expression
    N_PLUS,     // expression
    N_CHAIN,    // operand...: two or more of one precedence, left to right; `preceding_op` on each kid but the first
    N_POWER,    // base, exponent
    N_CALL,     // name; argument...  (IF, AND and OR too)
    N_ARGUMENT, // width: 3: name; expression
    N_DOT,      // Rel.Name: name; left
    N_INDEX,    // Team[3], Cells[Lyon, Old], v[i]: left, index...; in an option, name is the indices' text
    N_STAR,     // the index of Team[*]
    N_EXTENT,   // [Class]: name

    // Dimensions. An element is an N_NAME, Dimension.Name, or an N_NUMBER, which N_NEGATE may wrap.
    N_SHAPE,  // axis...: a dimension, an element or an N_EXCEPT. One name or number may prove to be a unit.
    N_EXCEPT, // dimension, excluded...: elements or dimensions
    N_RANGE,  // 0 TO 99, layer1 TO layer4: first, last

    // Units: N_NAME, N_NUMBER, N_PAREN, N_CHAIN of * and /, and N_POWER with a number, which N_NEGATE may wrap

    // Members, in a class, a connection, a MODEL, a function's body or a flat file. The first five kinds have
    // the kids MEMBER_UNIT and MEMBER_VALUE. A member with a shape has its N_SHAPE as one more kid, the last, and its
    // value may be <expression>, as a SET's may. A rate's end may be an N_INDEX.
    N_PROPERTY,   // name; unit?, value, distribution?
    N_STOCK,      // name; unit?, value
    N_PROC,       // name; unit?, value
    N_RATE,       // name; unit?, value, from?, to: an end is an N_NAME or N_DOT, and a one-ended rate has no `from`
    N_STATE,      // name; NULL, value?
    N_TABLE,      // name; unit?, then one of <expression>, <N_POINT>, N_POINTS and N_FILE
    N_POINT,      // x, y
    N_POINTS,     // `points`, at least one, whose x rises; only importers make it, since their data can be large
    N_FILE,       // name is the text in quotes, after FROM or IMPORT; then the N_NAME of a SHEET, if any
    N_FROM,       // N_FILE, N_NAME...: the value of a DATA, or of a PROPERTY; each name's `variant` is a FromClause
    N_DATA,       // name; unit?, N_FROM
    N_TRANSITION, // name; from, to, value; `variant` is a Trigger
    N_ACTION,     // name; condition, <statement>, taken N_NAME?, set?
    N_POSITION,   // x, y
    N_CHECK,      // at?, condition: ALWAYS has no `at`
    N_AFFECT,     // path, expression

    // Declarations
    N_IMPORT,     // N_FILE, or an N_NAME for the standard library
    N_UNIT,       // name; N_QUANTITY?
    N_DIMENSION,  // name; whole N_NAME?, elements?, column N_NAME?: <element or N_RANGE> or N_FILE
    N_FUNCTION,   // name; <N_PARAMETER>, body: an expression, or <statement or member>
    N_PARAMETER,  // name; default?; FLAG_VECTOR
    N_MODEL,      // name; base?, <item>, further base...
    N_CLASS,      // name; base?, <member>
    N_EXTEND,     // name is the class's, which it does not declare; NULL, <member>
    N_PART,       // name; class, <N_SET, N_AFFECT or N_LINK>?
    N_RELATION,   // name; from, to, role?; FLAG_MULTI
    N_SCENARIO,   // name; model, <N_CONNECTION, N_CONSTRAINT, N_RELATION or member>
    N_CONNECTION, // name; class, <member>
    N_CONSTRAINT, // subject (Who or Who.Rel), needed... (Who or Scenario.Who)
    N_DEFINE,     // name; model or base DEFINE, <item>; FLAG_EXTENDS

    // Items of a DEFINE, in one flat list: SET, LINK, ACTIVATE and IGNORE belong to the N_INSTANCE above them
    N_SPEC,     // name is the key; value
    N_SPACE,    // width, height; FLAG_WRAP
    N_INSTANCE, // name; class, then <size expression>?, N_FILE?
    N_IGNORE,   // N_NAME...
    N_SET,      // path, value, distribution?, when?  (in an action too)
    N_LINK,     // path, <target>, from?, when?: `from` is an N_FILE or a generator's N_CALL  (in an action too)
    N_ACTIVATE, // scenario, connection?, target?, when?: `target` follows CONNECT

    // Statements of functions and actions
    N_LET,    // name; value
    N_ASSIGN, // target (N_NAME or N_INDEX), value
    N_IF,     // condition, <statement>, else?: <statement> or N_IF
    N_WHILE,  // condition, <statement>
    N_FOR,    // name; first, last, <statement>
    N_FOR_IN, // name; vector, <statement>
    N_RETURN, // value
    N_MOVE,   // two expressions; `variant` is a Movement
    N_UNLINK, // path, <set>
    N_BIRTH,  // NEW Wolf { ... }: class, <N_SET or N_LINK>
    N_REMOVE, // N_SELF or a set
} NodeKind;

// Chains of EXTENDS are followed no further, which also ends a circular one.
enum { MAX_BASES = 100 };

// The places of kids: in expressions
enum { POWER_BASE, POWER_EXPONENT };
enum { PATH_LEFT }; // of an N_DOT or an N_INDEX

// In members
enum { MEMBER_UNIT, MEMBER_VALUE };
enum { PROPERTY_DISTRIBUTION = 2, RATE_FROM = 2, RATE_TO = 3 };
enum { TRANSITION_FROM, TRANSITION_TO, TRANSITION_VALUE };
enum { POINT_X, POINT_Y };
enum { FROM_FILE, FROM_CLAUSES };
enum { ACTION_CONDITION, ACTION_BODY, ACTION_TAKEN, ACTION_SET };
enum { CHECK_TIME, CHECK_CONDITION };
enum { AFFECT_PATH, AFFECT_VALUE };

// In declarations. Every item with a block, apart from N_FOR, has it at BLOCK_ITEMS; BLOCK_SUBJECT is then the base of
// a MODEL, CLASS or DEFINE, the model of a SCENARIO, or the class of a CONNECTION or a PART.
enum { BLOCK_SUBJECT, BLOCK_ITEMS };
enum { FUNCTION_PARAMETERS, FUNCTION_BODY };
enum { PARAMETER_DEFAULT };
enum { RELATION_FROM, RELATION_TO, RELATION_ROLE };
enum { DIMENSION_WHOLE, DIMENSION_ELEMENTS, DIMENSION_COLUMN };

// In the items of a DEFINE
enum { INSTANCE_CLASS, INSTANCE_SIZES, INSTANCE_FILE };
enum { SET_PATH, SET_VALUE, SET_DISTRIBUTION, SET_WHEN };
enum { LINK_PATH, LINK_TARGETS, LINK_FROM, LINK_WHEN };
enum { ACTIVATE_SCENARIO, ACTIVATE_CONNECTION, ACTIVATE_TARGET, ACTIVATE_WHEN };

// In statements
enum { ASSIGN_TARGET, ASSIGN_VALUE };
enum { IF_CONDITION, IF_THEN, IF_ELSE };
enum { FOR_FIRST, FOR_LAST, FOR_BODY };
enum { FOR_IN_VECTOR, FOR_IN_BODY };

typedef enum { J_NONE, J_OR, J_AND, J_EQ, J_NE, J_LT, J_LE, J_GT, J_GE, J_ADD, J_SUB, J_MUL, J_DIV } BinaryOperator;
typedef enum { TRIGGER_WHEN, TRIGGER_TIMEOUT, TRIGGER_RATE, TRIGGER_PROBABILITY } Trigger;
typedef enum { MOVE_BY, MOVE_TO, MOVE_TOWARDS } Movement;
// The word before a name in an N_FROM. FROM_AND_BY is the comma in `BY a, b`, and FROM_AND_IGNORE likewise.
typedef enum { FROM_COLUMN, FROM_BY, FROM_AND_BY, FROM_IGNORE, FROM_AND_IGNORE, FROM_DATES } FromClause;

enum {
    FLAG_NONNEGATIVE = 1,
    FLAG_MULTI = 2,
    FLAG_EXTENDS = 4,
    FLAG_WRAP = 8,
    FLAG_QUOTED = 16,  // `name` was written in quotes
    FLAG_PARTIAL = 32, // a declaration with a syntax error: any kid that must be there, a list too, may be N_ERROR
    FLAG_VECTOR = 64,
};

typedef struct {
    double x, y;
} LookupPoint;

typedef VEC(LookupPoint) LookupPoints;

typedef struct Node {
    uint8_t kind;         // NodeKind
    uint8_t preceding_op; // BinaryOperator
    uint8_t variant;
    uint8_t flags;
    uint32_t count; // of kids; those marked `?` are counted even when NULL
    Span span;
    Span name_span;
    union {
        const Name *name;
        double number;
        const LookupPoints *points;
    };
    struct Node **kids;
} Node;

typedef VEC(const Node *) Nodes;

// One parsed file. A declaration with a syntax error is kept, with N_ERROR for the part that is lost, wherever its name
// was read, so that its uses raise no further errors.
typedef struct {
    const Source *source;
    Node *items;          // N_LIST
    VEC(Span) comments;   // each from its `#` to the end of its line, in order
    bool damaged;         // it had a syntax error
    Map perhaps_declared; // the keys of names that an item which could not be read may have declared
} Syntax;

static inline bool node_is_member(const Node *node) {
    return node->kind >= N_PROPERTY && node->kind <= N_AFFECT;
}

// What a declaration has in brackets, or NULL.
static inline const Node *node_unit(const Node *node) {
    return (node->kind >= N_PROPERTY && node->kind <= N_TABLE) || node->kind == N_DATA ? node->kids[MEMBER_UNIT] : NULL;
}

// A member's N_SHAPE, or NULL.
static inline const Node *node_shape(const Node *node) {
    const Node *last = node->count ? node->kids[node->count - 1] : NULL;
    return last && last->kind == N_SHAPE ? last : NULL;
}

// Whether a table's value gives an x for each y.
static inline bool node_has_points(const Node *value) {
    return value->kind == N_POINTS || (value->count && value->kids[0]->kind == N_POINT);
}

// Whether `inner` stands within the text of `outer`.
static inline bool node_holds(const Node *outer, const Node *inner) {
    return inner->span.start >= outer->span.start && inner->span.start < outer->span.end;
}

// How many bases a MODEL or a CLASS names, or 1 for a DEFINE.
static inline uint32_t node_base_count(const Node *node) {
    return node->kids[0] ? node->count - 1 : 0;
}

// The name of one of those. The block stands between the first and the second.
static inline const Node *node_base(const Node *node, uint32_t index) {
    return node->kids[index ? index + 1 : 0];
}

// The path of a member, without any indices after the member's name.
static inline const Node *node_without_indices(const Node *path) {
    return path->kind == N_INDEX ? path->kids[0] : path;
}

#define NODE_EACH(item, list) \
    for (Node *const *item = (list)->kids; item && item < (list)->kids + (list)->count; item++)

#endif
