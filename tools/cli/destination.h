// Where a command writes: in which format, and whether it may at all, so that no model and no data are lost.
#ifndef HECTOR_DESTINATION_H
#define HECTOR_DESTINATION_H

#include "compiler/import/import.h"
#include "runtime/platform/path.h"
#include "tools/cli/command.h"
#include "tools/io/output.h"

// Extensions are listed in lower case, with blanks between them.
#define SOURCE_EXTENSIONS ".hm"
#define MODEL_EXTENSIONS SOURCE_EXTENSIONS " " VENSIM_EXTENSIONS " " XMILE_EXTENSIONS " " INSIGHT_MAKER_EXTENSIONS

// --force, for the commands that write models.
extern const Option force_options[];

// False for `-` and NULL, which are standard output.
bool path_is_file(const char *path);
// The extension of the file's name, with its dot; "" where there is none, or `path` is NULL.
const char *path_extension(const char *path);
// Whether the extension names a known format, and is not in the list.
bool path_names_other_format(const char *path, const char *own);

// Whether the paths name the same file, which need not exist yet.
bool paths_are_one_file(Arena *arena, const char *a, const char *b);

// Refuses the arguments where the extension of `path` names a format, and is none of those that the command writes.
void invocation_require_extension(const Invocation *invocation, const char *path, const char *written);
// The format that --format or the extension of `path` asks for, or else CSV.
WriterFormat invocation_format(const Invocation *invocation, const char *path);
// Whether it is a chart, or a page with charts.
bool format_is_drawn(WriterFormat format);

// Adds the files that a tree names after FROM or IMPORT, whether or not a DEFINE reads them.
void list_named_files(Workspace *workspace, const Node *node, Strings *paths);
// Refuses, saying why, a file that the command or its model names as an input, and without --force any other model or
// a model's layout. The model must have been loaded.
bool invocation_may_write(Invocation *invocation, const char *path);
// As output_open and output_save, where invocation_may_write allows.
Output *invocation_open_output(Invocation *invocation, const char *path);
bool invocation_save(Invocation *invocation, const char *path, Text *text);
// Commits the output, or discards it if errors are waiting to be reported. False unless it was written.
bool invocation_close_output(Invocation *invocation, Output *output);
// Whether the output is a terminal, and no option has asked for a format.
bool invocation_writes_for_terminal(const Invocation *invocation, const Output *output);

#endif
