// Consecutive numbers for the values of a variable, as nodes of a graph. Only the rows that have the variable get one,
// since each of thousands of subclasses or scenarios may concern few of a table's rows.
#ifndef HECTOR_VALUE_NUMBERS_H
#define HECTOR_VALUE_NUMBERS_H

#include "compiler/graph/graph.h"

typedef struct {
    Rows rows;
    uint32_t first; // the first row's number
} ValueNumbers;

static inline ValueNumbers number_values(const Model *model, const Variable *variable, uint32_t first) {
    bool has_every_row = variable->kind == VAR_GIVEN;
    return (ValueNumbers){has_every_row ? table_rows(model, variable->table) : variable_rows(model, variable), first};
}

// NONE for a row that has no number.
static inline uint32_t value_number(const ValueNumbers *numbers, uint32_t row) {
    const Rows *rows = &numbers->rows;
    uint32_t place = rows->list ? rows_rank(rows->list, rows->count, row) : row - rows->first;

    bool has_row = place < rows->count && rows_at(*rows, place) == row;
    return has_row ? numbers->first + place : NONE;
}

static inline uint32_t row_numbered(const ValueNumbers *numbers, uint32_t number) {
    return rows_at(numbers->rows, number - numbers->first);
}

#endif
