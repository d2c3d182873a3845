#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINE = 64,
    SMALLEST_CHUNK = 16 << 10,
    LARGEST_SHARED_CHUNK = 1 << 20,
    TIGHT_CHUNK = 1 << 10,
    FIRST_ITEMS = 4
};

typedef struct fx_arena_chunk {
    struct fx_arena_chunk *next;
    size_t capacity;
    char bytes[];
} chunk;

static size_t padding(const char *address, size_t alignment)
{
    return (0 - (uintptr_t)address) & (alignment - 1);
}

/* Moves on to a chunk with room for `bytes`: a spare one if there is one, else a new one. */
static bool take_chunk(fx_arena *arena, size_t bytes)
{
    chunk **after_current = arena->current ? &arena->current->next : &arena->first;
    chunk **link = after_current;
    while (*link && (*link)->capacity < bytes)
        link = &(*link)->next;
    chunk *found = *link;
    if (found) {
        *link = found->next;
    } else {
        size_t capacity = arena->bytes < LARGEST_SHARED_CHUNK ? arena->bytes : LARGEST_SHARED_CHUNK;
        capacity = capacity < SMALLEST_CHUNK ? SMALLEST_CHUNK : capacity;
        capacity = arena->is_tight ? TIGHT_CHUNK : capacity;
#ifdef FX_FUZZING
        capacity = 0; /* a chunk for each block, since ASan sees only a chunk's ends */
#endif
        capacity = capacity < bytes ? bytes : capacity;
        found = malloc(sizeof(chunk) + LINE + capacity + FX_ARENA_SLACK);
        if (!found)
            return false;
        found->capacity = capacity;
    }
    found->next = *after_current;
    *after_current = arena->current = found;
    arena->next = found->bytes + padding(found->bytes, LINE);
    arena->end = arena->next + found->capacity;
    return true;
}

void *fx_arena_alloc_raw(fx_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) {
        arena->failed = true;
        return NULL;
    }
    size_t skip = padding(arena->next, bytes >= LINE ? LINE : 16);
    if (!arena->next || skip + bytes > (size_t)(arena->end - arena->next)) {
        if (!take_chunk(arena, bytes)) {
            arena->failed = true;
            return NULL;
        }
        skip = 0;
    }
    char *block = arena->next + skip;
    arena->next = block + bytes;
    arena->bytes += bytes;
    return block;
}

void *fx_arena_alloc(fx_arena *arena, size_t count, size_t size)
{
    void *block = fx_arena_alloc_raw(arena, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *fx_arena_grow(fx_arena *arena, void *items, size_t count, size_t size)
{
    bool is_full = count == 0 || (count >= FIRST_ITEMS && (count & (count - 1)) == 0);
    if (is_full) {
        void *larger = fx_arena_alloc_raw(arena, count ? 2 * count : FIRST_ITEMS, size);
        if (!larger)
            return NULL;
        items = count ? memcpy(larger, items, count * size) : larger;
    }
    memset((char *)items + count * size, 0, size);
    return items;
}

void *fx_arena_copy(fx_arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = items ? fx_arena_alloc_raw(arena, count, size) : NULL;
    return copy ? memcpy(copy, items, count * size) : NULL;
}

char *fx_arena_strdup(fx_arena *arena, const char *text)
{
    return fx_arena_copy(arena, text, strlen(text) + 1, 1);
}

size_t fx_arena_footprint(const fx_arena *arena)
{
    size_t bytes = 0;
    for (const chunk *c = arena->first; c; c = c->next)
        bytes += sizeof(chunk) + LINE + c->capacity + FX_ARENA_SLACK;
    return bytes;
}

void fx_arena_reset(fx_arena *arena)
{
    *arena = (fx_arena){.first = arena->first, .is_tight = arena->is_tight};
}

void fx_arena_free(fx_arena *arena)
{
    for (chunk *c = arena->first, *next; c; c = next) {
        next = c->next;
        free(c);
    }
    *arena = (fx_arena){0};
}
