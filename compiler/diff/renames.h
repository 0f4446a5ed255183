// What the new version calls the things of an old model. Private to the diff.
#ifndef HECTOR_DIFF_RENAMES_H
#define HECTOR_DIFF_RENAMES_H

#include "compiler/diff/diff.h"
#include "compiler/model/model.h"

// From each renamed declaration of the old version to its new Name.
Map list_renames(Arena *arena, const ModelChanges *changes);
// The new name of a declaration, which may be NULL, or else `name`.
const Name *name_after_renames(const Map *renames, const Node *declaration, const Name *name);

// A pattern of --select, with each name between its dots, brackets and commas as it was before the renames.
const char *pattern_before_renames(Workspace *workspace, const ModelChanges *changes, const char *pattern);

// Leads from one model's names to another's. A model with no renames leads to itself.
typedef struct {
    const Map *renames; // as list_renames gives them
    const Model *old;
    const Model *new;
} ModelRenames;

// The new name of an element of one of the old model's whole dimensions, or NULL if it is not renamed.
const char *renamed_element(const ModelRenames *renaming, const Dimension *whole, uint32_t position);
// As model_write_value_name for a member of the old model, but with the new names.
void write_renamed_value(Text *out, const ModelRenames *renaming, const Variable *member, uint32_t row);

#endif
