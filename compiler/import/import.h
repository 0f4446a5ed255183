// Turns a Vensim, XMILE or Insight Maker model into the syntax tree of a flat file, with spans that point into the
// original. What cannot be translated faithfully is an error, and the tree is then empty and damaged.
#ifndef HECTOR_IMPORT_H
#define HECTOR_IMPORT_H

#include "compiler/layout/layout.h"

// Lists for path_has_extension. ModelJSON's .json is left out, since much else has it.
#define VENSIM_EXTENSIONS ".mdl"
#define XMILE_EXTENSIONS ".xmile .stmx .itmx .xml"
#define INSIGHT_MAKER_EXTENSIONS ".insightmaker"

typedef Syntax *ImportFunction(Workspace *workspace, const Source *source);

Syntax *import_vensim(Workspace *workspace, const Source *source);
Syntax *import_xmile(Workspace *workspace, const Source *source);
Syntax *import_insight(Workspace *workspace, const Source *source);
// Whether the text is ModelJSON. Much else has that extension.
bool import_is_model_json(const Source *source);
// The importer for a file's extension, or NULL.
ImportFunction *import_for(const char *path);

// How source is written for people.
typedef struct {
    bool checked_units; // units are declared, and not comments
    size_t clashes;     // that checking them has found, for a comment to say
} SourceStyle;

typedef struct {
    const Syntax *syntax; // to be formatted: its units have no spans
    const DiagramLayout *layout;
    Strings graphed; // a variable's name for each of its lines in the author's graphs
    bool has_units;
} ImportedSource;

// Imports a file that has an importer, with the variables under their views. That is more work than a run needs.
ImportedSource import_source(Workspace *workspace, const Source *source, SourceStyle style);
// The diagram of another tool's file, or else the one beside a source. NULL if there is none, or after an error.
const DiagramLayout *import_layout(Workspace *workspace, const Source *source);

#endif
