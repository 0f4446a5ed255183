// Makes the page of `hector publish`: the kit, which is the same for every model, and a manifest in JSON, whose shape
// is in tools/web/page/protocol.ts.
#ifndef HECTOR_WEB_PUBLISHER_H
#define HECTOR_WEB_PUBLISHER_H

#include "compiler/query/inputs.h"
#include "compiler/query/select.h"
#include "compiler/study/observed_columns.h"

// A DEFINE, or a flat file, while its model is there.
typedef struct {
    BuildOptions options;
    const Model *model;
    Inputs inputs;
    Inputs declared; // as they are without the options' `sets`; empty if there are none
    ObservedSeriesList observed;
} PageModel;

// What the page keeps of a page model, whose model is freed before the next is built.
typedef struct {
    const Node *metamodel; // or NULL
    const char *json;
} PublishedDefine;

// Large parts that several page models have alike are written once.
typedef struct {
    Map indices; // of each part
    Strings parts;
} StringPool;

// What the published DEFINEs use of a package.
typedef struct {
    const Package *package; // without the other scenarios and connections
    Map left_out;           // the declarations that are not used
} PackageExcerpt;

typedef struct {
    Arena *arena;
    const Package *package; // an excerpt's
    Map left_out;
    Map tables;                        // a Source to what is read of it
    const char *title;                 // NULL for the model's name
    Strings picks;                     // what is charted at first; none leaves the choice to first_charts.c
    const ObservedTable *observations; // or NULL
    Map outlines;                      // by their Sources
    VEC(PublishedDefine) entries;
    StringPool observed;
    StringPool catalogues;
} Publication;

// kit.c
// Empty where Hector was built without the WebAssembly toolchain.
extern const char web_kit[];
// Empty too where it was built without npm.
extern const char workbench_kit[];

// page.c
// Keeps nothing that is in the model's arena.
void publication_add(Publication *publication, const PageModel *compiled);
// These append the manifest and the whole page, once at least one page model has been added.
void publication_write_manifest(const Publication *publication, Text *out);
void publication_write(const Publication *publication, const char *kit, Text *out);
// Appends the start of a document that the browser keeps from making any request, with the style of its charts.
void document_write_head(Text *out, const char *title);

// Appends the JSON list of the files that the page models need, the model's own first.
void files_write(const Publication *publication, Text *out);

// excerpt.c
// A connection that is not activated stays if the rest names a member of it: unless the rest declares that name itself,
// or even then.
typedef enum { DROP_NAMESAKES, KEEP_NAMESAKES } NamesakePolicy;

// The package must have no errors. `options` may call functions too.
PackageExcerpt excerpt_of(const Package *package, const Strings *defines, const BuildOptions *options,
                          NamesakePolicy namesake_policy);

// tables.c
// Notes the cells that the model has read.
void tables_note(Publication *publication, const Model *model);
// The table as CSV, with the noted cells alone. NULL if no page model has read it.
const char *tables_text(const Publication *publication, const Source *source);

// comments.c
// The lines of a comment that are neither code nor headings. NULL if there are none, or the comment is NULL.
const char *comment_without_code(Workspace *workspace, const char *comment);
// A declaration's documentation without code, or NULL.
const char *documentation_of(const Package *package, const Node *node);

// catalogue.c
// Appends the JSON object of the model's instances and their members.
void catalogue_write(const Model *model, Text *out);
// The classes for a map: those with positions, or else those with states.
Strings catalogue_agents(const Model *model);

// outline.c
// What a member is listed under: its class, or the heading that a global stands under. NULL if there is none.
const char *outline_heading(Publication *publication, const Variable *member);
// How many of an imported model's own graphs draw the member.
size_t outline_times_graphed(Publication *publication, const Variable *member);

// movement.c
// For each variable, whether a value of it that the patterns match changes in a run, or early in a long one.
const bool *movement_find(const Model *model, const Strings *patterns);

// first_charts.c
// Patterns for a few charts that say most about the model.
Strings first_charts_choose(Publication *publication, const Model *model);
// Patterns for the first few series.
Strings first_charts_observed(Arena *arena, const ObservedSeriesList *observed);

// sliders.c
enum { MOST_SLIDERS = 500 };

// The paths of the properties that are plain numbers, or only of those whose documentation gives a range.
Strings sliders_suggest(const Model *model, bool only_ranged);
// Appends the JSON list of the inputs, with their ranges.
void sliders_write(Publication *publication, const PageModel *compiled, Text *out);

#endif
