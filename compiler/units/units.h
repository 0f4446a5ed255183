// Checks units and converts between them, by putting factors into terms; no later stage knows of units. A term is
// converted once, after it is checked and before anything evaluates it. Until the checker has met a unit, all of these
// do nothing.
#ifndef HECTOR_UNITS_H
#define HECTOR_UNITS_H

#include "compiler/model/model.h"
#include "compiler/units/unit.h"

// Gives the model the value of its SPEC TIMEUNIT, before anything is checked.
void units_declare_time(Model *model, const Node *node);

typedef struct {
    double seconds; // NaN for a unit that is no time
    double months;  // 0 unless it is counted in the calendar's months
    bool is_own;    // it is no word of the standard library
} TimeUnitLength;

// Of that TIMEUNIT, which must be well formed.
TimeUnitLength units_time_length(Model *model);

// Gives each variable that is new its unit and `unit_text`, and converts its definitions, the flows and the CHECKs.
void units_settle(Model *model);
// Records what units_convert_numbers and units_text_in_class need to serve a finished model.
void units_finish(Model *model);

// These convert a term that is no variable's definition yet, and return term_error after a clash.
const Term *units_as_time(Model *model, const Term *term);
// For an order or a seed.
const Term *units_as_number(Model *model, const Term *term);
// For a condition, a size or an index, which may have any unit.
const Term *units_as_any(Model *model, const Term *term);
// For a new value of a member of the class. `distribution` stays a draw, with its parameters converted.
const Term *units_as_member(Model *model, const Term *term, const Class *class, Variable *member);
const Term *units_as_distribution(Model *model, const Term *distribution, const Class *class, Variable *member);

typedef enum { AXIS_Y, AXIS_X } LookupAxis;

// For an entry of the TABLE that `node` declares or redeclares. The first with a unit gives it to its axis.
const Term *units_as_entry(Model *model, const Term *term, Variable *table, const Node *node, LookupAxis axis);
// Converts plain numbers for a member of the class, which may have redeclared it in another unit.
void units_convert_numbers(const Model *model, const Class *class, const Variable *member, double *numbers,
                           size_t count);
// That unit, for people; or NULL.
const char *units_text_in_class(const Model *model, const Class *class, const Variable *member);

typedef enum { UNITS_CONVERT, UNITS_DIFFER, UNITS_NO_UNIT } UnitsOutcome;

// Compares a text from a file, which may be no unit at all, with a member's unit, which is NULL if it has none. Sets
// `factor` only where the one converts to the other.
UnitsOutcome units_compare_texts(Model *model, const char *text, const char *unit, Ratio *factor);

// Says which parameters of one call of a library function are times, and which share a unit.
void units_describe_call(const Function *function, Variable *const *parameters);

#endif
