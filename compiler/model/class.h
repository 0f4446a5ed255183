// What gives variables their rows: classes and the tables that they share, the instances in those, the relations
// between them, and the connections by which scenarios add to a class.
#ifndef HECTOR_CLASS_H
#define HECTOR_CLASS_H

#include "compiler/model/dimension.h"
#include "compiler/model/labels.h"
#include "compiler/model/package.h"
#include "compiler/model/variable.h"

enum { GLOBAL_TABLE };

// A class shares its table with its base. The globals are a class with one row.
struct Class {
    const Name *name;
    const Node *node;
    Class *base;
    VEC(Class *) subclasses; // those whose base it is
    uint32_t table;

    Map members;      // name's key to Variable, without the base's
    Map relations;    // name's key to Relation, without the base's
    Map declarations; // name's key to the Node that redeclares an inherited member
    Variables declared;
    Variables added;          // by scenarios
    Nodes blocks;             // its CLASS, then each EXTEND of it
    VEC(struct Part *) parts; // without the base's
    bool standalone;          // it stands outside any MODEL
    Placements placements;    // the definitions that it gives its instances

    Rows rows;               // of subclasses too
    struct Relation *extent; // see class_extent; NULL if nothing has needed it
};

// One direction of a relation. Each has an `inverse`, which has a name if it is a role.
typedef struct Relation {
    uint32_t id;
    const Name *name;
    const Node *node;
    Class *from;
    Class *to;
    bool single;   // it leads to one instance, not a set
    bool backward; // against the declared direction
    struct Relation *inverse;

    VEC(struct LinkSource) sources; // what will link it
    enum { LINKS_UNBUILT, LINKS_BUILDING, LINKS_BUILT } state;
    Links links;
    bool complete; // every instance of `from` has linked this single relation
    bool damaged;  // a LINK was wrong, so a missing link is not reported

    // Among agents
    bool edited;             // by an action's LINK or UNLINK
    bool seeded;             // by a LINK at a birth
    bool taken;              // it leads to what an action's TAKE gives
    bool aims;               // it leads from a rate to the element that is its end
    const struct Part *part; // the PART that it leads to

    // Of one that `aims` and changes during a run, as for RelationInfo in runtime/program/agents.h
    const uint32_t *elements;
    const struct Relation *via; // or NULL
} Relation;

// A PART, which gives each instance of `owner` an instance of `class`.
typedef struct Part {
    const Node *node;
    Class *owner, *class; // `class` is NULL after an error
    Relation *to_part, *to_owner;
    VEC(struct Instance *) instances;
} Part;

// What one NEW makes: an instance or an array, in consecutive rows. A part of those is an Instance too, with a row
// for each of its owner's, and with its owner's name, node, labels and dimensions.
typedef struct Instance {
    const Name *name;
    const Node *node;
    Class *class;   // NULL if it is unknown
    uint32_t first; // row
    uint32_t count;

    bool array;
    Labels *labels;                    // the names of the rows of a file, or NULL
    VEC(struct Instance *) dimensions; // the arrays whose combinations its rows are, last fastest; or none

    const struct DataTable *data_table; // that it comes FROM, or NULL
    Nodes ignored;                      // columns of that
    const uint32_t *places;             // with dimensions: where in the array each row of the file belongs

    const Part *part;       // that it is, or NULL
    struct Instance *owner; // NULL too for a part of the MODEL, which has its PART's name and node
    VEC(struct Instance *) parts;
} Instance;

typedef VEC(Instance *) Instances;

// The rows of a class that has no base, and of all its subclasses.
typedef struct {
    uint32_t rows;
    Class *root;
    const ShapedTable *shaped; // where its rows are elements, and not instances
    Instances instances;

    bool has_births;     // actions add rows to it
    bool has_removals;   // they remove some
    uint32_t prototypes; // its last rows, which stand for those to be born
} ModelTable;

// An instance that activates one connection needs this other one to be active too.
typedef struct {
    Connection *connection;
    Relation *through; // or NULL, for the instance itself
} ScenarioConstraint;

// A CONNECTION; or a scenario's own members and AFFECTs, which are a connection on the globals whose `node` is the
// scenario's.
struct Connection {
    const Node *scenario;
    const Node *node;
    Class *class;
    Variables declared;
    Placements placements;
    Placements affects;
    VEC(ScenarioConstraint) needs;

    Variable *active;
    bool damaged;        // an ACTIVATE was wrong, so its absence is not reported
    RowIndex *activated; // not NONE in the rows that activate it; before WHEN is known, that an ACTIVATE names
};

typedef VEC(Connection *) Connections;

static inline bool connection_is_whole(const Connection *connection) {
    return connection->node == connection->scenario;
}

static inline bool connection_is_active(const Connection *connection, uint32_t row) {
    return connection->activated && row_index_get(connection->activated, row) != NONE;
}

// The member that it declares by this name, or NULL.
Variable *connection_member(const Connection *connection, const Name *name);

// `Scenario.Connection` or `Scenario`, as ACTIVATE names it.
const char *connection_title(Arena *arena, const Connection *connection);

// The part of that name, or NULL.
Instance *instance_part(const Instance *owner, const Name *name);
// The array's row, from 0, that a row of its file is about.
uint32_t instance_place_of(const Instance *array, size_t file_row);

// Whether the class is the ancestor or extends it. It may be NULL.
bool class_is(const Class *class, const Class *ancestor);

// The class that declares a member. One with dimensions has another `owner`, which stands for its elements.
static inline Class *member_class(const Variable *member) {
    return member->shape ? member->shape->pieces.items[0]->class : member->owner;
}

// Both look in the bases too, and return NULL for an unknown name.
Variable *class_member(const Class *class, const Name *name);
Relation *class_relation(const Class *class, const Name *name);

// The visible members that an instance of the class may have: its base's, its own, then what scenarios add.
void class_list_members(Arena *arena, const Class *class, Variables *members);
// The same, without what scenarios add.
void class_list_declared(Arena *arena, const Class *class, Variables *members);

#endif
