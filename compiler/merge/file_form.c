#include "compiler/merge/file_form.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static const char *const LINE_ENDS[] = {
    [LINES_END_IN_LF] = "\n", [LINES_END_IN_CR_LF] = "\r\n", [LINES_END_IN_CR] = "\r"};

static LineEnding ending_of(const char *text) {
    if (!strchr(text, '\r')) return LINES_END_IN_LF;
    if (!strchr(text, '\n')) return LINES_END_IN_CR;

    for (const char *end = strchr(text, '\n'); end; end = strchr(end + 1, '\n'))
        if (end == text || end[-1] != '\r') return LINES_END_IN_LF;
    return LINES_END_IN_CR_LF;
}

// Adds the text with one kind of line end in place of another.
static void add_with_ends(Text *out, const char *text, const char *old, const char *new) {
    for (const char *end = strstr(text, old); end; end = strstr(text, old)) {
        // A side whose ends were mixed has left some CR LF in plain text.
        size_t size = (size_t)(end - text);
        if (*new == '\r' && size && end[-1] == '\r') size--;

        text_add_bytes(out, text, size);
        text_add(out, new);
        text = end + strlen(old);
    }
    text_add(out, text);
}

TextSlice file_form_remove(Arena *arena, const Source *source, FileForm *form) {
    const char *start = source_start(source);
    size_t size = strlen(start);
    *form = (FileForm){
        .has_mark = start != source->text,
        .ending = ending_of(start),
        .lacks_last_end = size && start[size - 1] != '\n' && start[size - 1] != '\r',
    };
    if (form->ending == LINES_END_IN_LF && !form->lacks_last_end) return (TextSlice){start, size};

    Text text = {.arena = arena};
    add_with_ends(&text, start, LINE_ENDS[form->ending], "\n");
    if (form->lacks_last_end) text_add_char(&text, '\n');
    return (TextSlice){text_string(&text), text.count};
}

Text file_form_apply(Arena *arena, TextSlice plain, FileForm form) {
    if (form.lacks_last_end && plain.size && plain.bytes[plain.size - 1] == '\n') plain.size--;

    Text text = {.arena = arena};
    if (form.has_mark) text_add(&text, BYTE_ORDER_MARK);
    if (form.ending == LINES_END_IN_LF)
        text_add_slice(&text, plain);
    else
        add_with_ends(&text, arena_string(arena, plain.bytes, plain.size), "\n", LINE_ENDS[form.ending]);
    return text;
}

FileForm file_forms_merge(const FileForm forms[VERSIONS]) {
    FileForm merged = forms[OURS];
    if (merged.has_mark == forms[BASE].has_mark) merged.has_mark = forms[THEIRS].has_mark;
    if (merged.ending == forms[BASE].ending) merged.ending = forms[THEIRS].ending;
    if (merged.lacks_last_end == forms[BASE].lacks_last_end) merged.lacks_last_end = forms[THEIRS].lacks_last_end;
    return merged;
}
