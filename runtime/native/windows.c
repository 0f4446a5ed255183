#include "runtime/native/windows.h"

#include <stdlib.h>

// How one vector of lanes reads a column.
typedef struct {
    int32_t start;
    uint8_t picks[WINDOW_CELLS];
    uint8_t linked;
} GatherWindow;

uint32_t window_of_relation(const WindowTable *table, uint32_t relation) {
    for (uint32_t i = 0; i < table->count; i++)
        if (table->layouts[i].relation == relation) return i;
    return NONE;
}

// ---- Shapes

// The least cell from which a window of this shape could start, or INT64_MAX if no lane is linked.
static int64_t first_cell(const uint32_t *targets, uint32_t lanes, WindowShape shape) {
    int64_t least = INT64_MAX;

    for (uint32_t lane = 0; lane < lanes; lane++) {
        int64_t cell = (int64_t)targets[lane] - (shape == WINDOW_IN_ORDER ? lane : 0);
        if (targets[lane] != NONE && cell < least) least = cell;
    }
    return least;
}

static bool may_pick(WindowShape shape, uint32_t lane, int64_t pick) {
    if (shape == WINDOW_OF_ONE_CELL) return pick == 0;
    if (shape == WINDOW_IN_ORDER) return pick == lane;
    return pick < WINDOW_CELLS;
}

// Finds the window for the vector that starts `first` rows into the range. False if it has none of this shape.
static bool find_window(const Links *links, Rows rows, uint32_t first, WindowShape shape, GatherWindow *window) {
    const uint32_t *targets = links->targets + rows.first + first;
    uint32_t lanes = rows.count - first < WINDOW_CELLS ? rows.count - first : WINDOW_CELLS;
    int64_t start = first_cell(targets, lanes, shape);

    *window = (GatherWindow){0};
    if (start == INT64_MAX) return true;
    if (start > INT32_MAX / (int64_t)sizeof(double)) return false;

    window->start = (int32_t)start * (int32_t)sizeof(double);
    for (uint32_t lane = 0; lane < lanes; lane++) {
        if (targets[lane] == NONE) continue;
        if (!may_pick(shape, lane, targets[lane] - start)) return false;

        window->picks[lane] = (uint8_t)(targets[lane] - start);
        window->linked |= 1 << lane;
    }
    return true;
}

static bool fits_windows(const Links *links, Rows rows, WindowShape shape) {
    GatherWindow window;
    for (uint32_t first = 0; first < rows.count; first += WINDOW_CELLS)
        if (!find_window(links, rows, first, shape, &window)) return false;
    return true;
}

// Finds the distance from each linked row to its target. False if that differs.
static bool find_shift(const Links *links, Rows rows, int64_t *shift) {
    bool known = false;
    *shift = 0;

    for (uint32_t row = rows.first; row < rows.first + rows.count; row++) {
        if (links->targets[row] == NONE) continue;

        int64_t distance = (int64_t)links->targets[row] - row;
        if (known && distance != *shift) return false;
        *shift = distance;
        known = true;
    }
    return true;
}

// Gives the layout the simplest shape that all its windows have, or WINDOW_SHAPES.
static void choose_shape(const Links *links, Rows rows, WindowLayout *layout) {
    layout->shape = WINDOW_SHIFTED;
    if (find_shift(links, rows, &layout->shift)) return;

    layout->shape = WINDOW_OF_ONE_CELL;
    while (layout->shape < WINDOW_SHAPES && !fits_windows(links, rows, layout->shape)) layout->shape++;
}

// ---- Tables

static bool has_unlinked_rows(const Links *links, Rows rows) {
    for (uint32_t i = 0; i < rows.count; i++)
        if (links->targets[rows.first + i] == NONE) return true;
    return false;
}

// Returns the offset of a new field of the records, if it is needed.
static uint32_t add_field(WindowTable *table, bool needed, uint32_t size) {
    if (!needed) return NONE;

    table->record_size += size;
    return table->record_size - size;
}

static void choose_relations(const Program *program, const Task *task, WindowTable *table) {
    const Instruction *code = program->code.items + task->code;

    for (const Instruction *at = code; at < code + task->size && table->count < MAX_WINDOWS; at++) {
        if (at->opcode != I_GATHER || window_of_relation(table, at->row) != NONE) continue;

        const Links *links = &program->links.items[at->row];
        WindowLayout layout = {.relation = at->row};
        choose_shape(links, task->rows, &layout);
        if (layout.shape == WINDOW_SHAPES) continue;

        layout.start = add_field(table, layout.shape != WINDOW_SHIFTED, sizeof(int32_t));
        layout.picks = add_field(table, layout.shape == WINDOW_PERMUTED, WINDOW_CELLS);
        layout.linked = add_field(table, has_unlinked_rows(links, task->rows), 1);
        table->layouts[table->count++] = layout;
    }
}

// Writes a relation's fields for the vector that starts `first` rows into the range.
static void fill_record(const Links *links, Rows rows, uint32_t first, const WindowLayout *layout, uint8_t *record) {
    GatherWindow window;
    find_window(links, rows, first, layout->shape == WINDOW_SHIFTED ? WINDOW_IN_ORDER : layout->shape, &window);

    if (layout->start != NONE) memcpy(record + layout->start, &window.start, sizeof window.start);
    if (layout->picks != NONE) memcpy(record + layout->picks, window.picks, sizeof window.picks);
    if (layout->linked != NONE) record[layout->linked] = window.linked;
}

WindowTable windows_of_task(const Program *program, const Task *task) {
    assert(task->wide && !task->rows.list && !program->agents);
    WindowTable table = {0};
    choose_relations(program, task, &table);
    if (!table.count || !task->rows.count) return (WindowTable){0};

    size_t vectors = (task->rows.count + WINDOW_CELLS - 1) / WINDOW_CELLS;
    table.records = malloc(vectors * table.record_size + 1);
    if (!table.records) return (WindowTable){0};

    for (uint32_t vector = 0; vector < vectors; vector++) {
        uint8_t *record = table.records + (size_t)vector * table.record_size;

        for (const WindowLayout *layout = table.layouts; layout < table.layouts + table.count; layout++)
            fill_record(&program->links.items[layout->relation], task->rows, vector * WINDOW_CELLS, layout, record);
    }
    return table;
}
