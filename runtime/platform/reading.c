#include "runtime/platform/reading.h"

#include <errno.h>

enum { PIPE_BYTES = 1 << 16 };

// Reads once, into room for at least so many bytes. Returns what file_read does.
static ptrdiff_t read_more(int file, Text *text, size_t room) {
    VEC_RESERVE(text->arena, text, room);
    ptrdiff_t got = file_read(file, text->items + text->count, text->capacity - text->count);
    if (got > 0) text->count += (size_t)got;
    return got;
}

bool read_to_end(int file, Text *text, size_t limit) {
    // The size is only a hint, since a pipe has none.
    uint64_t size = file_size(file);
    size_t room = size ? (size_t)size + 1 : PIPE_BYTES;

    while (size <= limit && text->count <= limit) {
        ptrdiff_t got = read_more(file, text, room);
        if (got <= 0) return got == 0;
        room = 1;
    }

    errno = EFBIG;
    return false;
}

bool read_through(int file, Text *text, const char *ending) {
    size_t size = strlen(ending);
    while (read_more(file, text, PIPE_BYTES) > 0)
        if (text->count >= size && memcmp(text->items + text->count - size, ending, size) == 0) return true;
    return false;
}

// Reads as much as the file's size promises, and a byte more if it has grown, to memory that costs few page faults.
// False as for read_to_end.
static bool read_all(int file, Text *text, size_t limit) {
    uint64_t promised = file_size(file);
    if (!promised || promised > limit) return read_to_end(file, text, limit);

    size_t room = (size_t)promised + 1;
    char *bytes = NEW_DENSE_ARRAY(text->arena, char, room);
    for (size_t size = 0; size < room;) {
        ptrdiff_t got = file_read(file, bytes + size, room - size);
        if (got == 0) *text = (Text){.arena = text->arena, .items = bytes, .count = size, .capacity = room};
        if (got <= 0) return got == 0;
        size += (size_t)got;
    }

    // Such memory cannot grow.
    text_add_bytes(text, bytes, room);
    return read_to_end(file, text, limit);
}

static void close_file(void *file) {
    file_close(*(int *)file);
}

const char *read_whole_file(Arena *arena, const char *path, size_t limit, size_t *size) {
    int file = file_open_to_read(path);
    if (file < 0) return NULL;

    ArenaGuard guard;
    arena_guard(arena, &guard, close_file, &file);
    Text text = {.arena = arena};
    bool whole = read_all(file, &text, limit);

    // Closing must not hide why the read failed.
    int cause = errno;
    arena_unguard(&guard);
    errno = cause;

    *size = text.count;
    return whole ? text_string(&text) : NULL;
}

Strings split_fields(Arena *arena, const char *text, size_t size, char separator) {
    Strings fields = {0};
    for (size_t start = 0; start < size;) {
        const char *stop = memchr(text + start, separator, size - start);
        size_t end = stop ? (size_t)(stop - text) : size;
        VEC_PUSH(arena, &fields, arena_string(arena, text + start, end - start));
        start = end + 1;
    }
    return fields;
}
