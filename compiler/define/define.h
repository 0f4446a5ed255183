// A DEFINE is a list of statements: NEW, SET, LINK, ACTIVATE, AFFECT and SPEC. The files of this folder check each kind
// and apply it to the object graph, in the order that build.c gives. This is what they share.
#ifndef HECTOR_DEFINE_H
#define HECTOR_DEFINE_H

#include "compiler/check/dimensions.h"
#include "compiler/define/build.h"
#include "compiler/graph/link_builder.h"
#include "runtime/data/data_table.h"

// An item of a DEFINE or of one of its bases, or an option of the command line.
typedef struct {
    const Node *node;
    Instance *under; // the instance above it, or NULL before the first
    uint32_t level;  // 0 for the first base
    bool option;
    bool fitted;              // the option is one of a saved fit's values
    const char *fitted_in;    // then the DEFINE that it was fitted in, or ""
    bool beneath_variant;     // it is fitted, or the slider of such, and is beneath a variant's statements
    const Variable *variable; // what a SET has been applied to, with its `rows`
    Rows rows;
    const Node *replaced; // what defined the first of those rows until then, or NULL
    bool relative;        // the SET's value, or the --vary's distribution, may read the value so far
} DefineStatement;

typedef VEC(DefineStatement) DefineStatements;

// The statements from `first` on that are of its level. It is a view, which must not grow.
static inline DefineStatements statements_at_level(const DefineStatements *statements, size_t first) {
    size_t end = first;
    while (end < statements->count && statements->items[end].level == statements->items[first].level) end++;
    return (DefineStatements){.items = statements->items + first, .count = end - first};
}

static inline Rows instance_rows(const Instance *instance) {
    return (Rows){instance->first, instance->count, NULL};
}

// What a path such as `Skill`, `Team[*].Skill` or `Worker.Skill` stands for.
typedef struct {
    Class *class; // NULL after an error
    Instance *instance;
    Rows rows;
    const Node *name;
    bool qualified;            // `name` is dotted, with a scenario before it
    const char *class_path;    // `Plant.Inbound`, where it is a part of all instances of a class
    bool in_metamodel;         // the statement stands in a MODEL, which sees no instances...
    bool standalone;           // ...or in a CLASS outside any, which sees no globals either
    const PartPath *enclosing; // it stands in the braces of a PART
} Target;

// declarations.c
// Returns the MODEL that the name stands for, or NULL after an error.
const Node *find_model(const Package *package, const Node *name);
// Lists a MODEL or DEFINE after its bases. False after an error.
bool list_bases(const Package *package, const Node *node, Nodes *list, size_t depth);
// Gives the model its `define` and `metamodels`, and lists the DEFINE after its bases. False after an error.
bool find_declarations(Model *model, const char *wanted, Nodes *defines);

// base_clashes.c
// Reports each name that two bases of the MODEL both declare, and then returns false. `listed` has all of its bases.
bool check_bases_agree(const Package *package, const Node *joined, const Nodes *listed);

// compositions.c: the statements that stand in a metamodel. They apply to no rows where there is no DEFINE.
// The AFFECTs of globals that stand in the MODELs.
void apply_model_affects(Model *model);
// The AFFECTs that stand in EXTENDs.
void apply_extension_affects(Model *model);
// The SETs and AFFECTs in the braces of PARTs.
void apply_part_settings(Model *model);
// Links each owner and its parts.
void link_parts(Model *model);
// Checks the LINKs in the braces of PARTs.
void declare_part_links(Model *model);

// products.c: arrays such as `NEW Cell[Towns, Ages]`, with a row for each combination of other arrays' rows.
// Whether the sizes of a NEW are such arrays.
bool names_dimensions(const Model *model, const Node *sizes);
// Resolves them, and counts the combinations. False after an error.
bool resolve_dimensions(Model *model, Instance *array, double *count);
// Reads the array's file, and finds which combination each of its rows is about. False after an error.
bool load_combinations(Model *model, Instance *array);
// Whether a column of the array's file is one of those that name the combination.
bool is_dimension_column(Model *model, const Instance *array, size_t column);
void link_dimensions(Model *model, Instance *array);

// options.c
// Parses some of an option's text as an expression; `option` stands for its file in messages.
Node *parse_option(Model *model, const char *option, const char *text, size_t size);
// The PATH of a PATH=EXPR: one, or for `x[*]` one for each element of an imported array.
Nodes parse_paths(Model *model, const char *text);
// Appends a statement at this level for each --set, --vary and SPEC among the options.
void add_options(Model *model, DefineStatements *statements, const BuildOptions *options, uint32_t level);

// option_levels.c. `defines` is the DEFINE after its bases.
// Moves a saved fit's values to the level of the DEFINE in which they were fitted.
void place_fitted_values(Model *model, DefineStatements *statements, const Nodes *defines, bool sliders);
// Reports a fitted value or a --vary that undoes a variant's SET, once the SETs are applied.
void check_policies_kept(Model *model, const DefineStatements *statements, const Nodes *defines,
                         const Strings *compared);

// printed_paths.c
// Whether the name may stand between an instance and a member in a path.
bool is_part_or_scenario(const Model *model, const Name *name);
// Reads an option's text as a path whose names have no quotes.
Node *read_printed_path(Model *model, const Source *source);
// Puts quotes around the names with blanks in an expression: `birth rate * 2` becomes `"birth rate" * 2`.
const char *quote_phrases(Arena *arena, const char *expression);
// Gives each N_INDEX of an option's tree the text between its brackets as its `name`, since that may be a row's.
void note_printed_indices(Model *model, const Source *source, Node *node);

// unused_options.c
// Reports each --set and --vary that is left in no row, once the definitions are settled.
void check_options_used(Model *model, const DefineStatements *statements, bool always_given);

// instances.c
// Gives each NEW its rows, and each class those of its instances.
void declare_instances(Model *model, const DefineStatements *statements);

// targets.c
// All of an instance's rows. `name` is the member's, or NULL.
Target instance_target(Instance *instance, const Node *name);
// Resolves an instance, an array or some of its rows.
Target resolve_instances(Model *model, const Node *node);
// Resolves whose member a path names, but not yet the member.
Target resolve_target(Model *model, const DefineStatement *statement, const Node *path);
// The parts of this name that the target's rows have; the name is an N_NAME or the end of an N_DOT.
Target resolve_part(Model *model, const Target *owner, const Node *name);
// Whether a dotted path starts with a scenario, or with a part of the instance above, and so names no instance.
bool path_is_relative(const Model *model, const DefineStatement *statement, const Node *path);
// Opens the scope in which a statement reads its target.
Scope scope_of_target(Model *model, const Target *target, Equation *equation, Variable *parent, Placements *placements);
// Checks a statement's WHEN. NULL if it has none.
const Term *check_when(const Scope *scope, const Node *when);

// settings.c
struct SetPass;
void apply_global_sets(Model *model, const DefineStatements *statements);
// Applies the SETs of classes, those of parts, the columns of files, and the SETs of instances, in that order.
void apply_instance_sets(Model *model, const DefineStatements *statements);
// Both apply a statement that stands in the metamodel, whose target is known. The SETs of one block share a `pass`,
// which starts as NULL.
void apply_set_to(Model *model, struct SetPass **pass, const Node *set, const Target *target);
void apply_affect_to(Model *model, const Node *affect, const Target *target);
void apply_affects(Model *model, const DefineStatements *statements);
// What an option's path stands for in a model that has been built.
PathTarget resolve_settable(Model *model, const Node *path);

// link_statements.c
// Checks the LINKs. Their links are made only when the relation is first read.
void declare_links(Model *model, const DefineStatements *statements);

// networks.c
// Makes the source generate the network that `call` names. Returns false after an error.
bool check_network(const Scope *scope, const Node *call, LinkSource *source);

// table_instances.c
// Reads an array's rows and their names. False after an error.
bool load_instances(Model *model, Instance *instance, const Class *class, double *count);
// Reads the file of a NEW ... FROM. NULL after an error.
const DataTable *load_table_of_array(Model *model, const Instance *array);
// Sets the properties and links the relations that the array's other columns name.
void apply_columns(Model *model, Instance *instance);

// table_links.c
// The array's row that has the cell as its name, or as its number where rows have no names; or NONE.
uint32_t row_in_array(const Instance *array, DataCell cell);
// Links an array's rows to what one of its columns names.
void link_column(Model *model, Instance *instance, size_t column, Relation *relation);
// Makes the source link the pairs in the file that the node names. False after an error.
bool load_pairs(Model *model, const Node *node, LinkSource *source);

// activation.c
// Checks the ACTIVATEs of whole scenarios, and gives the globals every scenario's members.
void name_scenario_activations(Model *model, const DefineStatements *statements);
// Checks the other ACTIVATEs, and gives every instance that could activate a connection its members.
void name_activations(Model *model, const DefineStatements *statements);
// Evaluates their WHENs, once there are links, and leaves the members only to those that are activated.
void apply_activations(Model *model);

// start_date.c
// Gives the model its calendar, before anything is checked. Its start is 0 until START is known.
void declare_start_date(Model *model, const Node *node);
// Decides whether dates show the time of day, once the clock is known.
void settle_date_format(Model *model);

// spec.c
// Gives the model its `specs` and its clock.
void declare_specs(Model *model, const DefineStatements *statements);
// Refuses a model whose rows so far have too many values, and then returns false.
bool check_value_count(Model *model);
// Refuses a model past the limits. False if it is too large even to build.
bool check_size(Model *model);

// agents.c
// Notes a DEFINE's SPACE, before the metamodel is checked; a variant's replaces its base's.
void declare_space(Model *model, const Node *define);
// Works out its size, once the globals are SET.
void evaluate_space(Model *model);
// Keeps initial positions within the space: once for the LINKs that read them, and again for SETs that have lost a
// WHEN.
void confine_positions(Model *model);
// Adds a row for each NEW in an action, after the declared ones.
void add_prototypes(Model *model);
// Gives each prototype the SETs in its NEW.
void apply_birth_sets(Model *model);

// build.c
// As model_build, but the model keeps its state of building, so that more can be checked in it.
Model *model_build_unfinished(const Package *package, const BuildOptions *options);

#endif
