// Copies source text with some of its names replaced.
#include <stdlib.h>

#include "compiler/merge/merger.h"

static int compare_places(const void *left, const void *right) {
    uint32_t a = ((const Respelling *)left)->span.start;
    uint32_t b = ((const Respelling *)right)->span.start;
    return (a > b) - (a < b);
}

void respellings_sort(Respellings *places) {
    if (places->count) qsort(places->items, places->count, sizeof(Respelling), compare_places);
}

TextSlice respell(Arena *arena, const Source *source, Span part, const Respellings *places) {
    if (!places->count) return source_slice(source, part);

    Text text = {.arena = arena};
    uint32_t copied = part.start;
    VEC_EACH (place, places) {
        if (place->span.end > part.end) break;
        // It lies before the part, or has come twice, since the entities of one list share its first names.
        if (place->span.start < copied) continue;

        text_add_slice(&text, source_slice(source, (Span){copied, place->span.start}));
        text_add_slice(&text, place->name);
        copied = place->span.end;
    }
    text_add_slice(&text, source_slice(source, (Span){copied, part.end}));
    return slice_of(&text);
}
