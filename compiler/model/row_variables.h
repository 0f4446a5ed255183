// Which of a list of variables each instance has. Each of thousands of scenarios or subclasses may add a variable that
// only a few instances have, so a walk over the instances cannot try every variable on each.
#ifndef HECTOR_ROW_VARIABLES_H
#define HECTOR_ROW_VARIABLES_H

#include "compiler/model/model.h"

// An inverted index, from the instances of a finished model to the variables that have been added to it.
typedef struct {
    const Model *model;
    Arena *arena;
    struct TableVariables *tables;
    Ids merged; // room for the places of several rows' variables
} RowVariables;

RowVariables row_variables_new(const Model *model, Arena *arena);

// All are added before any is asked for.
void row_variables_add(RowVariables *index, Variable *variable);

// Appends at least those that some of these instances have, as their own or their elements', in the order of adding.
void row_variables_append(RowVariables *index, uint32_t table, Rows rows, Variables *found);

// Lists the members of one instance after another.
typedef struct {
    RowVariables added; // by scenarios
    Variables members;
    const Class *listed; // whose declared members those begin with
    size_t declared;     // how many they are
} MemberLister;

MemberLister member_lister_new(const Model *model, Arena *arena);

// At least the visible members that some of these rows of the class have, in the order of class_list_members.
// The list lasts until the next call.
const Variables *members_of_rows(MemberLister *lister, const Class *class, Rows rows);

static inline const Variables *members_of_row(MemberLister *lister, const Class *class, uint32_t row) {
    return members_of_rows(lister, class, (Rows){row, 1, NULL});
}

#endif
