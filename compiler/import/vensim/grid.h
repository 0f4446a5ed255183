// The files that a Vensim model names, as grids of cells.
#ifndef HECTOR_VENSIM_GRID_H
#define HECTOR_VENSIM_GRID_H

#include "compiler/import/vensim/vensim.h"
#include "runtime/data/workbook.h"

typedef struct CellGrid {
    const Source *source;
    const Sheet *sheet;
    Workbook *workbook; // NULL for a file of text,
    VEC(Span) spans;    // whose cells have these places
} CellGrid;

// The files that the settings of this number name. A line may have several.
Strings vensim_setting_files(Importer *importer, const char *number);
// The paths at which a file may be, the likeliest first. `?tag` stands for the file that the model's settings give.
Strings vensim_file_places(Importer *importer, const char *name);
// False after an error, for a file with a NUL, which would end its text early.
bool vensim_is_text(Importer *importer, const Source *source, Span span);
// `tab` is a workbook's sheet, or else a text's separator, and may be "". NULL after an error.
const CellGrid *grid_open(Importer *importer, const char *file, const char *tab, Span span);

// NaN unless the cell, which may be NULL, holds a number.
double grid_number(const SheetCell *cell);
// Whether a cell of the sheet that holds no number may be passed over, as text and errors may. False after an error.
bool grid_is_gap(Importer *importer, const CellGrid *grid, const Sheet *sheet, const SheetCell *cell, Span span);
const char *grid_text(Importer *importer, const CellGrid *grid, const SheetCell *cell);
// A cell of a workbook has no span of its own.
Span grid_span(const CellGrid *grid, const SheetCell *cell, Span otherwise);
// For messages, such as `B2 of data.xlsx#prices`.
const char *grid_place(Importer *importer, const CellGrid *grid, const Sheet *sheet, size_t row, size_t column);

#endif
