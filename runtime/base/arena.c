#include "runtime/base/arena.h"

#include "runtime/platform/memory/aligned.h"
#include <stdlib.h>
#include <string.h>

// Blocks start small, so that a small model touches few pages, and double up to the largest.
enum { FIRST_BLOCK = 4 << 10, LARGEST_BLOCK = 256 << 10, ALIGNMENT = 8 };
// A VEC of this many bytes is resized where it is; a smaller one may start out in memory of its owner's.
enum { LARGE_ARRAY = LARGEST_BLOCK };
// After the largest, blocks are huge pages where the system has them. One costs less than a tenth of its 512 faults.
enum { HUGE_PAGE = 2 << 20 };
// From this size an allocation has a block to itself. AddressSanitizer sees only the ends of blocks.
#ifdef HECTOR_SANITIZED
enum { OWN_BLOCK = ALIGNMENT };
#else
enum { OWN_BLOCK = LARGE_ARRAY };
#endif

// How often interruptible work is asked about, and what filling memory counts for.
enum { STEPS_BETWEEN_LOOKS = 1 << 15, BYTES_PER_STEP = 8 };

struct ArenaBlock {
    // Its neighbours in its arena
    ArenaBlock *older;
    ArenaBlock *newer;

    // Its place in the registry, if there is one
    ArenaBlock *next_listed;
    ArenaBlock **listed_at; // the pointer that leads to this block

    char bytes[];
};

_Noreturn void arena_exhausted(const Arena *arena) {
    arena->on_out_of_memory->escape(arena->on_out_of_memory->context);
    __builtin_unreachable();
}

void arena_count_work(const Arena *arena, size_t steps) {
    if (!arena_if_interruptible(arena)) return;

    ArenaRegistry *registry = arena->registry;
    registry->work += steps;
    if (registry->work < STEPS_BETWEEN_LOOKS) return;

    registry->work = 0;
    if (registry->interrupted(registry->context)) arena_exhausted(arena);
}

// The size of an array, rounded up to the alignment. One that no memory could hold takes the escape.
static size_t bytes_for(const Arena *arena, size_t count, size_t size) {
    size_t bytes;
    bool overflows = __builtin_mul_overflow(count, size, &bytes);
    if (overflows || bytes > SIZE_MAX / 2) arena_exhausted(arena);
    return (bytes + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
}

// Points the block's neighbours in the registry at it.
static void list_block(ArenaBlock *block) {
    if (block->listed_at) *block->listed_at = block;
    if (block->next_listed) block->next_listed->listed_at = &block->next_listed;
}

static void free_block(ArenaBlock *block) {
    if (block->listed_at) *block->listed_at = block->next_listed;
    if (block->next_listed) block->next_listed->listed_at = block->listed_at;
    free(block);
}

// Gives the arena a zeroed block, which is NULL if memory ran out. Returns its bytes.
static char *adopt_block(Arena *arena, ArenaBlock *block) {
    if (!block) arena_exhausted(arena);

    block->older = arena->blocks;
    if (block->older) block->older->newer = block;
    arena->blocks = block;

    if (arena->registry) {
        block->next_listed = arena->registry->blocks;
        block->listed_at = &arena->registry->blocks;
        list_block(block);
    }
    return block->bytes;
}

static char *add_block(Arena *arena, size_t bytes) {
    arena_count_work(arena, bytes / BYTES_PER_STEP);
    return adopt_block(arena, calloc(1, sizeof(ArenaBlock) + bytes));
}

// Returns the bytes that follow the block's header.
static char *add_huge_page(Arena *arena) {
    if (!HAS_HUGE_PAGES) return add_block(arena, HUGE_PAGE - sizeof(ArenaBlock));

    arena_count_work(arena, HUGE_PAGE / BYTES_PER_STEP);
    ArenaBlock *block = aligned_memory_new(HUGE_PAGE, HUGE_PAGE);
    if (!block) arena_exhausted(arena);

    prefer_huge_pages(block, HUGE_PAGE);
    return adopt_block(arena, memset(block, 0, HUGE_PAGE));
}

// Starts the next of the blocks that small allocations share, with room for at least `bytes`.
static void start_shared_block(Arena *arena, size_t bytes) {
    assert(bytes < OWN_BLOCK);
    if (arena->block_size >= LARGEST_BLOCK) {
        arena->next = add_huge_page(arena);
        arena->end = arena->next + HUGE_PAGE - sizeof(ArenaBlock);
        return;
    }

    arena->block_size = arena->next ? arena->block_size * 2 : FIRST_BLOCK;
    while (arena->block_size < bytes) arena->block_size *= 2;

    arena->next = add_block(arena, arena->block_size);
    arena->end = arena->next + arena->block_size;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    size_t bytes = bytes_for(arena, count, size);
    if (bytes >= OWN_BLOCK) return add_block(arena, bytes);

    bool fits = arena->next && bytes <= (size_t)(arena->end - arena->next);
    if (!fits) start_shared_block(arena, bytes);

    char *allocation = arena->next;
    arena->next += bytes;
    return allocation;
}

void *arena_alloc_dense(Arena *arena, size_t count, size_t size) {
    size_t bytes = bytes_for(arena, count, size);
    if (HAS_HUGE_PAGES && bytes > HUGE_PAGE / 2) {
        // The spare page lets the array start on a boundary, and is never touched.
        size_t pages = (bytes + HUGE_PAGE - 1) / HUGE_PAGE;
        char *block = add_block(arena, (pages + 1) * HUGE_PAGE);
        char *array = block + -(uintptr_t)block % HUGE_PAGE;
        prefer_huge_pages(array, pages * HUGE_PAGE);
        return array;
    }
    return arena_alloc(arena, count, size);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_alloc(arena, size, 1);
    if (size) memcpy(copy, bytes, size);
    return copy;
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    char *copy = arena_alloc(arena, length + 1, 1);
    if (length) memcpy(copy, text, length);
    return copy;
}

// A large array has a block to itself, which can grow without leaving its old copy behind.
static void *resize_block(Arena *arena, void *items, size_t bytes) {
    arena_count_work(arena, bytes / BYTES_PER_STEP);
    ArenaBlock *block = realloc((char *)items - offsetof(ArenaBlock, bytes), sizeof *block + bytes);
    if (!block) arena_exhausted(arena);

    // It may have moved.
    if (block->older) block->older->newer = block;
    if (block->newer)
        block->newer->older = block;
    else
        arena->blocks = block;
    list_block(block);
    return block->bytes;
}

void *arena_grow(Arena *arena, void *items, size_t count, size_t extra, size_t *capacity, size_t size) {
    enum { FEWEST_ITEMS = 4 };
    size_t wanted = 2 * *capacity;
    if (wanted < count + extra) wanted = count + extra;
    if (wanted < FEWEST_ITEMS) wanted = FEWEST_ITEMS;

    void *grown;
    if (bytes_for(arena, *capacity, size) >= LARGE_ARRAY) {
        grown = resize_block(arena, items, bytes_for(arena, wanted, size));
    } else {
        grown = arena_alloc(arena, wanted, size);
        if (count) memcpy(grown, items, count * size);
    }

    *capacity = wanted;
    return grown;
}

void arena_free(Arena *arena) {
    ArenaBlock *block = arena->blocks;
    while (block) {
        ArenaBlock *older = block->older;
        free_block(block);
        block = older;
    }
    *arena = arena_scratch(arena);
}

void arena_registry_free(ArenaRegistry *registry) {
    while (registry->blocks) {
        ArenaBlock *block = registry->blocks;
        registry->blocks = block->next_listed;
        free(block);
    }
}

static void release_and_escape(void *context) {
    ArenaGuard *guard = context;
    arena_unguard(guard);
    arena_exhausted(guard->arena);
}

void arena_guard(Arena *arena, ArenaGuard *guard, void (*release)(void *resource), void *resource) {
    *guard = (ArenaGuard){.release = release,
                          .resource = resource,
                          .arena = arena,
                          .outer = arena->on_out_of_memory,
                          .escape = {release_and_escape, guard}};
    arena->on_out_of_memory = &guard->escape;
}

void arena_unguard(ArenaGuard *guard) {
    guard->arena->on_out_of_memory = guard->outer;
    guard->release(guard->resource);
}
