// The grammar of .hm text. Any item may stand in any block here; compiler/syntax/placement.c says where each belongs.
// There is one error rule: it drops the item that failed, and compiler/syntax/recover.c feeds it again, repaired, or
// feeds a LOST token in its place.
%require "3.8"
%define api.pure full
%define api.prefix {hm_}
%define api.token.prefix {K_}
%define api.token.raw
%define api.location.type {ParseLocation}
%define parse.error custom
%locations
%param {struct Parser *parser}
%expect 0

%code requires {
#include "compiler/syntax/tree.h"

struct Parser;

// Where a symbol stands, and how many levels of nesting it holds.
typedef struct {
    Span span;
    uint32_t depth;
} ParseLocation;
}

%code {
#include "compiler/syntax/build.h"
#include "compiler/syntax/parser.h"

// On the C stack, so that nothing leaks when the arena runs out and jumps. A level of nesting takes under 20 entries.
#define YYSTACK_USE_ALLOCA 1
#define YYMAXDEPTH (20 * MAX_NESTING)
#define YYLLOC_DEFAULT(place, symbols, count) ((place) = location_of(symbols, count))

// The location of a rule with `count` symbols. symbols[0] is what precedes the rule, and places an empty one.
static inline ParseLocation location_of(const ParseLocation *symbols, int count) {
    uint32_t start = count ? symbols[1].span.start : symbols[0].span.end;
    ParseLocation location = {.span = {start, symbols[count].span.end}};

    for (int i = 1; i <= count; i++)
        if (symbols[i].depth > location.depth) location.depth = symbols[i].depth;
    return location;
}

static Node *with(Node *node, int flags, int variant) {
    node->flags |= (uint8_t)flags;
    node->variant = (uint8_t)variant;
    return node;
}

static Node *spanning(Node *node, ParseLocation place) {
    node->span = place.span;
    return node;
}

// Gives a MODEL its bases, which may be NULL: the first before its block, and the others after it.
static Node *based_on(Parser *parser, Node *metamodel, const Node *bases) {
    if (!bases) return metamodel;

    metamodel->kids[BLOCK_SUBJECT] = bases->kids[0];
    for (uint32_t i = 1; i < bases->count; i++) node_add(parser->arena, metamodel, bases->kids[i]);
    return metamodel;
}

// A statement's condition without the parentheses that the statement requires.
static Node *bare(Node *condition) {
    return condition->kind == N_PAREN ? condition->kids[0] : condition;
}

// Counts a level of nesting. Too many end the parse in the same way as a full stack, through hm_error.
#define NEST(place) if (++(place).depth > MAX_NESTING) YYNOMEM

#define LEAF(kind, place) node_new(parser->arena, kind, (place).span, NO_KIDS)
#define NODE(kind, place, ...) node_new(parser->arena, kind, (place).span, KIDS(__VA_ARGS__))
#define NAMED(kind, place, name, ...) parser_declare(parser, kind, (place).span, name, KIDS(__VA_ARGS__))
#define CALL(place, name, list) parser_declare(parser, N_CALL, (place).span, name, (list)->count, (list)->kids)
#define ELEMENT(first, last, ...) node_new(parser->arena, N_INDEX, span_join((first).span, (last).span), KIDS(__VA_ARGS__))
#define WORD(place) parser_word(parser, (place).span)
#define SHAPED(member, shape) node_add(parser->arena, member, shape)
#define APPEND(list, kid) parser_append(parser, list, kid)
#define JOIN(left, binary_op, right) node_join(parser->arena, left, binary_op, right)
}

%union {
    Node *node;
    double number;
    int choice;
}

// compiler/syntax/scanner.h relies on the order: keywords that start an item, other keywords, reserved words, and each
// closing bracket after its opening one.
%token END 0 "end of file"
%token MODEL "MODEL" CLASS "CLASS" PROPERTY "PROPERTY" STOCK "STOCK" PROC "PROC" RATE "RATE"
       NONNEGATIVE "NONNEGATIVE" STATE "STATE" TABLE "TABLE" DATA "DATA" TRANSITION "TRANSITION" ACTION "ACTION"
       POSITION "POSITION" CHECK "CHECK" AFFECT "AFFECT" IMPORT "IMPORT" UNIT "UNIT" FUNCTION "FUNCTION"
       DIMENSION "DIMENSION"
       RELATION "RELATION" MULTIRELATION "MULTIRELATION" SCENARIO "SCENARIO" CONNECTION "CONNECTION"
       CONSTRAINT "CONSTRAINT" DEFINE "DEFINE" SPEC "SPEC" SPACE "SPACE" IGNORE "IGNORE" SET "SET" LINK "LINK"
       UNLINK "UNLINK" ACTIVATE "ACTIVATE" LET "LET" IF "IF" ELSE "ELSE" WHILE "WHILE" FOR "FOR" NEW "NEW"
       MOVE "MOVE" MOVETO "MOVETO" RETURN "RETURN" EXTEND "EXTEND" PART "PART" MOVETOWARDS "MOVETOWARDS" REMOVE "REMOVE"
%token EXTENDS "EXTENDS" FROM "FROM" SHEET "SHEET" COLUMN "COLUMN" BY "BY" DATES "DATES" WHEN "WHEN" TIMEOUT "TIMEOUT"
       PROBABILITY "PROBABILITY" TAKE "TAKE" ALWAYS "ALWAYS" AT "AT" CONNECT "CONNECT" WRAP "WRAP" EXCEPT "EXCEPT"
       TO "TO" IN "IN"
%token AND "AND" OR "OR" TIME "TIME" DT "DT" SELF "SELF"
%token SEMICOLON ";" COMMA "," COLON ":" OPEN "(" CLOSE ")" INDEX "[" END_INDEX "]" BLOCK "{" END_BLOCK "}" EQ "="
%token QUOTED ID NUMBER SYMBOL
%token DOT "." TILDE "~" PLUS "+" MINUS "-" STAR "*" SLASH "/" CARET "^" NE "<>" LT "<" LE "<=" GT ">" GE ">="
%token SHAPE // a `[` that touches the name of a member; see compiler/syntax/shapes.c
%token BAD GOAL_FILE GOAL_ITEM GOAL_EXPRESSION
%token <node> LOST LOST_HEAD

%left "OR"
%left "AND"
%left "=" "<>" "<" "<=" ">" ">="
%left "+" "-"
%left "*" "/"
%precedence SIGN
%right "^"

%type <node> items block item else member declaration setting statement conditional
%type <node> name plain_name any_word path_text file names base bases role unit_tag spread when end ends level targets column moment
%type <node> table points point parameters parameter_list parameter sizes source generator
%type <node> path named_path expression expressions reference callee arguments argument_list argument
%type <node> set indices index quantity unit unit_factor unit_atom unit_name unit_exponent literal signed_literal
%type <node> shape axes axis element_name element_names elements element values rate_end from from_by from_ignore
%type <number> amount
%type <choice> trigger comparison

%%

goal
    : GOAL_FILE items                                   { parser->result = $2; }
    | GOAL_EXPRESSION set                               { parser->result = $2; }
    | GOAL_ITEM item                                    { YYACCEPT; }
    | GOAL_ITEM else                                    { YYACCEPT; }
    ;

items
    : %empty                                            { if (parser->trying) YYACCEPT; $$ = LEAF(N_LIST, @$); }
    | items item                                        { $$ = APPEND($1, $2); }
    | items else                                        { if (!parser_else(parser, $$ = $1, @2.span, $2)) YYNOMEM; }
    | items ";"
    | items error                                       { $$ = $1; if (!parser_recover(parser, @2.span.start)) YYABORT; yyclearin; yyerrok; }
    ;

block: "{" items "}"                                    { NEST(@$); $$ = spanning($2, @$); };

item
    : member | declaration | setting | statement | LOST
    | LOST_HEAD block                                   { $$ = parser_fill_block($1, @$.span, $2); }
    ;

// Members

member
    : "PROPERTY" name unit_tag expression spread ";"    { $$ = NAMED(N_PROPERTY, @$, $2, $3, $4, $5); }
    | "PROC" name unit_tag expression ";"               { $$ = NAMED(N_PROC, @$, $2, $3, $4); }
    | "PROPERTY" name shape unit_tag values spread ";"  { $$ = SHAPED(NAMED(N_PROPERTY, @$, $2, $4, $5, $6), $3); }
    | "PROC" name shape unit_tag values ";"             { $$ = SHAPED(NAMED(N_PROC, @$, $2, $4, $5), $3); }
    | "TABLE" name shape unit_tag table ";"             { $$ = SHAPED(NAMED(N_TABLE, @$, $2, $4, $5), $3); }
    | "DATA" name shape unit_tag from ";"               { $$ = SHAPED(NAMED(N_DATA, @$, $2, $4, $5), $3); }
    | "PROPERTY" name shape unit_tag from spread ";"    { $$ = SHAPED(NAMED(N_PROPERTY, @$, $2, $4, $5, $6), $3); }
    | "PROPERTY" name unit_tag from spread ";"          { $$ = NAMED(N_PROPERTY, @$, $2, $3, $4, $5); }
    | level
    | "NONNEGATIVE" level                               { $$ = with(spanning($2, @$), FLAG_NONNEGATIVE, 0); }
    | "STATE" name ";"                                  { $$ = NAMED(N_STATE, @$, $2, NULL, NULL); }
    | "STATE" name expression ";"                       { $$ = NAMED(N_STATE, @$, $2, NULL, $3); }
    | "TABLE" name unit_tag table ";"                   { $$ = NAMED(N_TABLE, @$, $2, $3, $4); }
    | "DATA" name unit_tag from ";"                     { $$ = NAMED(N_DATA, @$, $2, $3, $4); }
    | "TRANSITION" "(" name "," name ")" name trigger expression ";"
                                                        { $$ = with(NAMED(N_TRANSITION, @$, $7, $3, $5, $9), 0, $8); }
    | "ACTION" name "WHEN" expression block             { $$ = NAMED(N_ACTION, @$, $2, $4, $5, NULL, NULL); }
    | "ACTION" name "WHEN" expression "TAKE" name "FROM" set block
                                                        { $$ = NAMED(N_ACTION, @$, $2, $4, $9, $6, $8); }
    | "POSITION" expression "," expression ";"          { $$ = NODE(N_POSITION, @$, $2, $4); }
    | "CHECK" "ALWAYS" expression ";"                   { $$ = NODE(N_CHECK, @$, NULL, $3); }
    | "CHECK" "AT" moment expression ";"                { $$ = NODE(N_CHECK, @$, $3, $4); }
    | "AFFECT" path expression ";"                      { $$ = NODE(N_AFFECT, @$, $2, $3); }
    ;

level
    : "STOCK" name unit_tag expression ";"              { $$ = NAMED(N_STOCK, @$, $2, $3, $4); }
    | "STOCK" name shape unit_tag values ";"            { $$ = SHAPED(NAMED(N_STOCK, @$, $2, $4, $5), $3); }
    | "RATE" "(" rate_end ")" name unit_tag expression ";"
                                                        { $$ = NAMED(N_RATE, @$, $5, $6, $7, NULL, $3); }
    | "RATE" "(" rate_end "," rate_end ")" name unit_tag expression ";"
                                                        { $$ = NAMED(N_RATE, @$, $7, $8, $9, $3, $5); }
    | "RATE" "(" rate_end ")" name shape unit_tag values ";"
                                                        { $$ = SHAPED(NAMED(N_RATE, @$, $5, $7, $8, NULL, $3), $6); }
    | "RATE" "(" rate_end "," rate_end ")" name shape unit_tag values ";"
                                                        { $$ = SHAPED(NAMED(N_RATE, @$, $7, $9, $10, $3, $5), $8); }
    ;

rate_end
    : end
    | end "[" indices "]"                               { NEST(@$); $$ = parser_prepend(parser, N_INDEX, @$.span, $1, $3); }
    ;

shape: SHAPE axes "]"                                   { $$ = spanning($2, @$); };
axes: axis { $$ = NODE(N_SHAPE, @$, $1); } | axes "," axis { $$ = APPEND($1, $3); };

axis
    : element_name
    | name "EXCEPT" element_name                        { $$ = NODE(N_EXCEPT, @$, $1, $3); }
    | name "EXCEPT" "(" element_names ")"               { $$ = parser_prepend(parser, N_EXCEPT, @$.span, $1, $4); }
    ;

element_name: signed_literal | name | name "." name     { $$ = NAMED(N_DOT, @$, $3, $1); };
element_names: element_name { $$ = NODE(N_LIST, @$, $1); } | element_names "," element_name { $$ = APPEND($1, $3); };
values: expressions                                     { $$ = $1->count == 1 ? $1->kids[0] : $1; };

end
    : name
    | end "." name                                      { NEST(@$); $$ = NAMED(N_DOT, @$, $3, $1); }
    ;

unit_tag: %empty { $$ = NULL; } | "[" unit "]" { $$ = $2; };
spread: %empty { $$ = NULL; } | "~" expression { $$ = $2; };
column: %empty { $$ = NULL; } | "COLUMN" name { $$ = $2; };

from
    : "FROM" file                                       { $$ = NODE(N_FROM, @$, $2); }
    | from "COLUMN" name                                { $$ = APPEND($1, with($3, 0, FROM_COLUMN)); }
    | from "DATES" name                                 { $$ = APPEND($1, with($3, 0, FROM_DATES)); }
    | from_by
    | from_ignore
    ;

from_ignore
    : from "IGNORE" name                                { $$ = APPEND($1, with($3, 0, FROM_IGNORE)); }
    | from_ignore "," name                              { $$ = APPEND($1, with($3, 0, FROM_AND_IGNORE)); }
    ;

from_by
    : from "BY" name                                    { $$ = APPEND($1, with($3, 0, FROM_BY)); }
    | from_by "," name                                  { $$ = APPEND($1, with($3, 0, FROM_AND_BY)); }
    ;

table
    : expressions | points
    | "FROM" file                                       { $$ = $2; }
    ;

points: point { $$ = NODE(N_LIST, @$, $1); } | points "," point { $$ = APPEND($1, $3); };
point: "(" expression "," expression ")"                { $$ = NODE(N_POINT, @$, $2, $4); };

trigger
    : "WHEN"                                            { $$ = TRIGGER_WHEN; }
    | "TIMEOUT"                                         { $$ = TRIGGER_TIMEOUT; }
    | "RATE"                                            { $$ = TRIGGER_RATE; }
    | "PROBABILITY"                                     { $$ = TRIGGER_PROBABILITY; }
    ;

moment
    : signed_literal | name | quantity
    | "(" expression ")"                                { NEST(@$); $$ = NODE(N_PAREN, @$, $2); }
    ;

// Declarations

declaration
    : "IMPORT" path_text ";"                               { $$ = NODE(N_IMPORT, @$, $2); }
    | "IMPORT" word ";"                                 { $$ = NODE(N_IMPORT, @$, WORD(@2)); }
    | "UNIT" unit_name ";"                              { $$ = NAMED(N_UNIT, @$, $2, NULL); }
    | "UNIT" unit_name quantity ";"                     { $$ = NAMED(N_UNIT, @$, $2, $3); }
    | "DIMENSION" name elements ";"                     { $$ = NAMED(N_DIMENSION, @$, $2, NULL, $3, NULL); }
    | "DIMENSION" name "FROM" file column ";"           { $$ = NAMED(N_DIMENSION, @$, $2, NULL, $4, $5); }
    | "DIMENSION" name "IN" name ";"                    { $$ = NAMED(N_DIMENSION, @$, $2, $4, NULL, NULL); }
    | "DIMENSION" name "IN" name elements ";"           { $$ = NAMED(N_DIMENSION, @$, $2, $4, $5, NULL); }
    | "DIMENSION" name "IN" name "FROM" file column ";" { $$ = NAMED(N_DIMENSION, @$, $2, $4, $6, $7); }
    | "FUNCTION" name parameters expression ";"         { $$ = NAMED(N_FUNCTION, @$, $2, $3, $4); }
    | "FUNCTION" name parameters block                  { $$ = NAMED(N_FUNCTION, @$, $2, $3, $4); }
    | "MODEL" name bases block                          { $$ = based_on(parser, NAMED(N_MODEL, @$, $2, NULL, $4), $3); }
    | "CLASS" name base block                           { $$ = NAMED(N_CLASS, @$, $2, $3, $4); }
    | "EXTEND" name block                               { $$ = NAMED(N_EXTEND, @$, $2, NULL, $3); }
    | "PART" name name ";"                              { $$ = NAMED(N_PART, @$, $2, $3, NULL); }
    | "PART" name name block                            { $$ = NAMED(N_PART, @$, $2, $3, $4); }
    | "RELATION" name name "," name role ";"            { $$ = NAMED(N_RELATION, @$, $2, $3, $5, $6); }
    | "MULTIRELATION" name name "," name role ";"       { $$ = with(NAMED(N_RELATION, @$, $2, $3, $5, $6), FLAG_MULTI, 0); }
    | "SCENARIO" name name block                        { $$ = NAMED(N_SCENARIO, @$, $2, $3, $4); }
    | "CONNECTION" name name block                      { $$ = NAMED(N_CONNECTION, @$, $2, $3, $4); }
    | "CONSTRAINT" end "," ends ";"                     { $$ = parser_prepend(parser, N_CONSTRAINT, @$.span, $2, $4); }
    | "DEFINE" name name block                          { $$ = NAMED(N_DEFINE, @$, $2, $3, $4); }
    | "DEFINE" name "EXTENDS" name block                { $$ = with(NAMED(N_DEFINE, @$, $2, $4, $5), FLAG_EXTENDS, 0); }
    ;

base: %empty { $$ = NULL; } | "EXTENDS" name { $$ = $2; };
bases: %empty { $$ = NULL; } | "EXTENDS" names { $$ = $2; };
elements: element { $$ = NODE(N_LIST, @$, $1); } | elements "," element { $$ = APPEND($1, $3); };

element
    : name
    | signed_literal
    | plain_name "TO" name                              { $$ = NODE(N_RANGE, @$, $1, $3); }
    | signed_literal "TO" signed_literal                { $$ = NODE(N_RANGE, @$, $1, $3); }
    ;

role: %empty { $$ = NULL; } | "(" name ")" { $$ = $2; };
ends: end { $$ = NODE(N_LIST, @$, $1); } | ends "," end { $$ = APPEND($1, $3); };

parameters: "(" ")" { $$ = LEAF(N_LIST, @$); } | "(" parameter_list ")" { $$ = spanning($2, @$); };
parameter_list: parameter { $$ = NODE(N_LIST, @$, $1); } | parameter_list "," parameter { $$ = APPEND($1, $3); };

parameter
    : name                                              { $$ = NAMED(N_PARAMETER, @$, $1, NULL); }
    | name "=" expression                               { $$ = NAMED(N_PARAMETER, @$, $1, $3); }
    | name open_index "*" "]"                           { $$ = with(NAMED(N_PARAMETER, @$, $1, NULL), FLAG_VECTOR, 0); }
    ;

// The items of a DEFINE

setting
    : "SPEC" any_word expression ";"                    { $$ = NAMED(N_SPEC, @$, $2, $3); }
    | "SPACE" expression "," expression ";"             { $$ = NODE(N_SPACE, @$, $2, $4); }
    | "SPACE" expression "," expression "WRAP" ";"      { $$ = with(NODE(N_SPACE, @$, $2, $4), FLAG_WRAP, 0); }
    | plain_name "=" "NEW" name sizes source            { $$ = NAMED(N_INSTANCE, @$, $1, $4, $5, $6); }
    | "IGNORE" names ";"                                { $$ = spanning($2, @$); $$->kind = N_IGNORE; }
    | "SET" path "=" values spread when ";"             { $$ = NODE(N_SET, @$, $2, $4, $5, $6); }
    | "LINK" named_path targets when ";"                { $$ = NODE(N_LINK, @$, $2, $3, NULL, $4); }
    | "LINK" named_path "FROM" generator when ";"       { $$ = NODE(N_LINK, @$, $2, LEAF(N_LIST, @3), $4, $5); }
    | "ACTIVATE" name when ";"                          { $$ = NODE(N_ACTIVATE, @$, $2, NULL, NULL, $3); }
    | "ACTIVATE" name "." name when ";"                 { $$ = NODE(N_ACTIVATE, @$, $2, $4, NULL, $5); }
    | "ACTIVATE" name "CONNECT" name path when ";"      { $$ = NODE(N_ACTIVATE, @$, $2, $4, $5, $6); }
    ;

sizes: %empty { $$ = NULL; } | "[" expressions "]" { $$ = spanning($2, @$); };
source: %empty { $$ = NULL; } | "FROM" file { $$ = $2; };
when: %empty { $$ = NULL; } | "WHEN" expression { $$ = $2; };

generator
    : file
    | ID arguments                                      { $$ = CALL(@$, WORD(@1), $2); }
    ;

path
    : named_path
    | named_path "[" indices "]"                        { NEST(@$); $$ = parser_prepend(parser, N_INDEX, @$.span, $1, $3); }
    | named_path SHAPE indices "]"                      { NEST(@$); $$ = parser_prepend(parser, N_INDEX, @$.span, $1, $3); }
    ;

named_path
    : name
    | "SELF" "." name                                   { $$ = NAMED(N_DOT, @$, $3, LEAF(N_SELF, @1)); }
    | path "." name                                     { NEST(@$); $$ = NAMED(N_DOT, @$, $3, $1); }
    ;

targets
    : expressions
    | "[" indices "]"                                   { $$ = parser_extent_targets(parser, @$.span, $2); }
    ;

// Statements

statement
    : "LET" name "=" expression ";"                     { $$ = NAMED(N_LET, @$, $2, $4); }
    | plain_name "=" expression ";"                     { $$ = NODE(N_ASSIGN, @$, $1, $3); }
    | plain_name "[" expression "]" "=" expression ";"  { $$ = NODE(N_ASSIGN, @$, ELEMENT(@1, @4, $1, $3), $6); }
    | conditional
    | "WHILE" expression block                          { $$ = NODE(N_WHILE, @$, bare($2), $3); }
    | "FOR" name "=" expression "TO" expression block   { $$ = NAMED(N_FOR, @$, $2, $4, $6, $7); }
    | "FOR" name "IN" expression block                  { $$ = NAMED(N_FOR_IN, @$, $2, $4, $5); }
    | "RETURN" expression ";"                           { $$ = NODE(N_RETURN, @$, $2); }
    | "MOVE" expression "," expression ";"              { $$ = with(NODE(N_MOVE, @$, $2, $4), 0, MOVE_BY); }
    | "MOVETO" expression "," expression ";"            { $$ = with(NODE(N_MOVE, @$, $2, $4), 0, MOVE_TO); }
    | "MOVETOWARDS" set "," expression ";"              { $$ = with(NODE(N_MOVE, @$, $2, $4), 0, MOVE_TOWARDS); }
    | "UNLINK" named_path targets ";"                   { $$ = NODE(N_UNLINK, @$, $2, $3); }
    | "NEW" name block                                  { $$ = NODE(N_BIRTH, @$, $2, $3); }
    | "NEW" name ";"                                    { $$ = NODE(N_BIRTH, @$, $2, LEAF(N_LIST, @3)); }
    | "REMOVE" set ";"                                  { $$ = NODE(N_REMOVE, @$, $2); }
    ;

conditional: "IF" expression block                      { $$ = NODE(N_IF, @$, bare($2), $3, NULL); };

// An item of its own, so that an error in it does not cost the IF before it.
else: "ELSE" block { $$ = $2; } | "ELSE" conditional { $$ = $2; };

// Expressions

expression
    : literal | quantity | reference
    | "TIME"                                            { $$ = LEAF(N_TIME, @$); }
    | "DT"                                              { $$ = LEAF(N_DT, @$); }
    | "(" expression ")"                                { NEST(@$); $$ = NODE(N_PAREN, @$, $2); }
    | "-" expression %prec SIGN                         { NEST(@$); $$ = NODE(N_NEGATE, @$, $2); }
    | "+" expression %prec SIGN                         { NEST(@$); $$ = NODE(N_PLUS, @$, $2); }
    | expression "^" expression                         { NEST(@$); $$ = NODE(N_POWER, @$, $1, $3); }
    | expression "*" expression                         { $$ = JOIN($1, J_MUL, $3); }
    | expression "/" expression                         { $$ = JOIN($1, J_DIV, $3); }
    | expression "+" expression                         { $$ = JOIN($1, J_ADD, $3); }
    | expression "-" expression                         { $$ = JOIN($1, J_SUB, $3); }
    | expression comparison expression %prec "="        { $$ = parser_compare(parser, $1, $2, @2.span, $3); }
    | expression "AND" expression                       { $$ = JOIN($1, J_AND, $3); }
    | expression "OR" expression                        { $$ = JOIN($1, J_OR, $3); }
    ;

comparison
    : "=" { $$ = J_EQ; } | "<>" { $$ = J_NE; } | "<" { $$ = J_LT; } | "<=" { $$ = J_LE; } | ">" { $$ = J_GT; }
    | ">=" { $$ = J_GE; }
    ;

reference
    : name
    | "SELF"                                            { $$ = LEAF(N_SELF, @$); }
    | callee arguments                                  { NEST(@$); $$ = CALL(@$, $1, $2); }
    | reference "." name                                { NEST(@$); $$ = NAMED(N_DOT, @$, $3, $1); }
    | reference open_index indices "]"                  { NEST(@$); $$ = parser_prepend(parser, N_INDEX, @$.span, $1, $3); }
    ;

// A keyword that is a name can make an index look like a shape, as in `PROC Stock Area[North]`.
open_index: "[" | SHAPE;
callee: name | "AND" { $$ = WORD(@1); } | "OR" { $$ = WORD(@1); };
arguments: "(" ")" { $$ = LEAF(N_LIST, @$); } | "(" argument_list ")" { $$ = $2; };
argument_list: argument { $$ = NODE(N_LIST, @$, $1); } | argument_list "," argument { $$ = APPEND($1, $3); };

argument
    : set
    | any_word ":" set                                  { $$ = NAMED(N_ARGUMENT, @$, $1, $3); }
    ;

// [Class] is no expression, or `PROC Y [m] 1` could not be told from it.
set
    : expression
    | "[" name "]"                                      { $$ = parser_declare(parser, N_EXTENT, @$.span, $2, NO_KIDS); }
    ;

expressions: expression { $$ = NODE(N_LIST, @$, $1); } | expressions "," expression { $$ = APPEND($1, $3); };
indices: index { $$ = NODE(N_LIST, @$, $1); } | indices "," index { $$ = APPEND($1, $3); };
index: expression | "*" { $$ = LEAF(N_STAR, @$); };
literal: NUMBER                                         { $$ = node_number(parser->arena, @$.span, parser_number(parser, @$.span)); };

// Units

quantity: "{" amount unit "}"                           { $$ = parser_quantity(parser, @$.span, $2, $3); };
amount: NUMBER { $$ = parser_number(parser, @1.span); } | "-" NUMBER { $$ = -parser_number(parser, @2.span); };

unit
    : unit_factor
    | "/" unit_factor                                   { $$ = JOIN(node_number(parser->arena, @1.span, 1), J_DIV, $2); }
    | unit "*" unit_factor                              { $$ = JOIN($1, J_MUL, $3); }
    | unit "/" unit_factor                              { $$ = JOIN($1, J_DIV, $3); }
    ;

unit_factor
    : unit_atom
    | unit_atom "^" unit_exponent                       { $$ = NODE(N_POWER, @$, $1, $3); }
    ;

unit_atom
    : literal | any_word
    | SYMBOL                                            { $$ = parser_symbol(parser, @$.span); }
    | "(" unit ")"                                      { NEST(@$); $$ = NODE(N_PAREN, @$, $2); }
    ;

unit_exponent: signed_literal | "(" signed_literal ")" { $$ = $2; };
signed_literal: literal | "-" literal { $$ = NODE(N_NEGATE, @$, $2); };
unit_name: any_word | SYMBOL { $$ = WORD(@1); };

// Names

names: name { $$ = NODE(N_LIST, @$, $1); } | names "," name { $$ = APPEND($1, $3); };
path_text: QUOTED                                       { $$ = parser_quoted(parser, N_FILE, @$.span); };
file
    : path_text
    | path_text "SHEET" name                            { $$ = APPEND($1, $3); $$->span = @$.span; }
    ;
plain_name: ID { $$ = WORD(@1); } | QUOTED { $$ = parser_quoted(parser, N_NAME, @$.span); };
name: plain_name | keyword { $$ = WORD(@1); };
any_word: name | "TIME" { $$ = WORD(@1); } | "DT" { $$ = WORD(@1); };
word: ID | keyword;

keyword
    : "MODEL" | "CLASS" | "PROPERTY" | "STOCK" | "PROC" | "RATE" | "NONNEGATIVE" | "STATE" | "TABLE" | "DATA"
    | "TRANSITION" | "ACTION" | "POSITION" | "CHECK" | "AFFECT" | "IMPORT" | "UNIT" | "FUNCTION" | "RELATION"
    | "MULTIRELATION" | "SCENARIO" | "CONNECTION" | "CONSTRAINT" | "DEFINE" | "SPEC" | "SPACE" | "IGNORE" | "SET"
    | "LINK" | "UNLINK" | "ACTIVATE" | "LET" | "IF" | "ELSE" | "WHILE" | "FOR" | "NEW" | "MOVE" | "MOVETO"
    | "RETURN" | "EXTENDS" | "SHEET" | "COLUMN" | "WHEN" | "TIMEOUT" | "PROBABILITY" | "TAKE" | "ALWAYS" | "AT"
    | "CONNECT" | "WRAP" | "BY" | "DATES" | "TO" | "IN"
    | "DIMENSION" | "EXCEPT" | "EXTEND" | "PART" | "FROM" | "MOVETOWARDS" | "REMOVE"
    ;

%%

const char *token_spelling(int kind) {
    return yysymbol_name((yysymbol_kind_t)kind);
}

// Only notes what the grammar could have taken; the error rule decides what to say.
static int yyreport_syntax_error(const yypcontext_t *context, Parser *parser) {
    yysymbol_kind_t expected[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, expected, YYNTOKENS);

    ParseFailure failure = {.span = yypcontext_location(context)->span};
    for (int i = 0; i < count; i++) {
        int kind = expected[i];
        if (kind == K_ID) failure.wants_name = true;
        if (kind == K_NUMBER) failure.wants_value = true;
        if (kind == K_SYMBOL) failure.wants_unit = true;
        if (kind == K_STAR) failure.wants_operator = true;

        bool listed = (kind >= K_SEMICOLON && kind <= K_QUOTED) || token_is_keyword(kind);
        if (listed && failure.wanted_count < MAX_EXPECTED) {
            failure.wanted[failure.wanted_count] = kind;
            failure.wanted_count++;
        }
    }

    // After a path, the grammar has already chosen to read on to a dot.
    if (count == 1 && expected[0] == YYSYMBOL_DOT) failure.wants_value = true;

    // A name and the `*` of an index are only two of the ways to give a value.
    if (failure.wants_value) {
        failure.wants_operator = false;
        failure.wants_name = false;
    }

    // `=` is one of the operators.
    if (failure.wants_operator && failure.wanted_count && failure.wanted[failure.wanted_count - 1] == K_EQ)
        failure.wanted_count--;

    parser->failure = failure;
    return 0;
}
