// Reduction fusion. A sum over a class would read again what a loop has just stored, so that loop's code adds it up on
// the way, and the sum's readers find it in a cell. For a stock it is the next step that reads the sum.
#ifndef HECTOR_SUMS_H
#define HECTOR_SUMS_H

#include "runtime/program/program.h"

enum { MAX_TASK_SUMS = 4 };

// From the start of a step on, every task that stores any of these cells stores them all, and adds them up.
typedef struct {
    double value;
    uint32_t column;
    Rows rows;      // a range
    double *chunks; // on the heap: the sum of each SUM_CHUNK rows
} FusedSum;

// The sums that one task adds up.
typedef struct {
    uint32_t count;
    FusedSum *items[MAX_TASK_SUMS];
} TaskSums;

// Zero is a table of none. The arrays are on the heap.
typedef struct {
    FusedSum *items;
    uint32_t count;
    uint32_t *of_column; // the number of each column's sum, or NONE
} SumTable;

// Finds the sums of the entry points that take steps. `capacities` says how many each task can add up, by its number.
// False when memory runs out. Either way the table must be freed.
bool sums_find(SumTable *table, const Program *program, const uint8_t *capacities);
void sums_free(SumTable *table);

// These two are for the tasks of those entry points. The first gives the sums that a task must add up.
TaskSums sums_of_task(const SumTable *table, const Program *program, const Task *task);
// The sum that an I_CALL of a scalar task asks for, or NULL.
const FusedSum *sum_of_call(const SumTable *table, const Program *program, const Instruction *call);

#endif
