// A load through a map mostly reads cells that lie close together: the neighbours along a dimension, or the few owners
// of a vector of rows. Such a vector is one load of a window of cells, and a permutation.
#ifndef HECTOR_WINDOWS_H
#define HECTOR_WINDOWS_H

#include "runtime/program/program.h"

enum { WINDOW_CELLS = 8, MAX_WINDOWS = 16 };

// What all the windows of a relation have in common. Only the last needs a permutation.
typedef enum {
    WINDOW_SHIFTED,     // each linked lane reads the cell that lies the same distance from its own row
    WINDOW_OF_ONE_CELL, // the linked lanes all read its first cell
    WINDOW_IN_ORDER,    // each linked lane reads its own cell. The window may start before the column.
    WINDOW_PERMUTED,
    WINDOW_SHAPES
} WindowShape;

// How one relation is read. Each vector of rows has a record, which holds only what differs between them, since it
// competes with the columns for the cache.
typedef struct {
    uint32_t relation;
    WindowShape shape;
    int64_t shift; // of WINDOW_SHIFTED, in rows

    // The offsets of its fields in a record, or NONE for those that it does without.
    uint32_t start;  // an int32_t: where the window is in the column, in bytes
    uint32_t picks;  // WINDOW_CELLS bytes: each lane's cell in the window
    uint32_t linked; // a byte, with a bit for each lane that is linked; the others read 0
} WindowLayout;

// The relations of one task that can be read so. Zero is a table of none.
typedef struct {
    uint32_t count;
    WindowLayout layouts[MAX_WINDOWS];
    uint32_t record_size;
    uint8_t *records; // on the heap
} WindowTable;

// For a task over a range of rows, whose links never change. When memory runs out, the table has no relations.
WindowTable windows_of_task(const Program *program, const Task *task);

// The relation's place in the table, or NONE.
uint32_t window_of_relation(const WindowTable *table, uint32_t relation);

#endif
