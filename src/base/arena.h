/* Memory that is handed out in order and given back all at once. A zeroed arena is ready to use. */
#ifndef FX_BASE_ARENA_H
#define FX_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

/* Every block has this many readable bytes behind it, so a vector load may run past an array. */
#define FX_ARENA_SLACK 128

typedef struct fx_arena {
    struct fx_arena_chunk *first, *current;
    char *next, *end;
    size_t bytes;  /* handed out since the last reset */
    bool failed;   /* sticky until a reset, so a run of allocations needs one check */
    bool is_tight; /* set it for small chunks, which waste little but take more calls to malloc */
} fx_arena;

/* Both return NULL if memory runs out or count * size wraps. Blocks of 64 bytes or more are
 * aligned to 64, and the others to 16. */
void *fx_arena_alloc(fx_arena *arena, size_t count, size_t size); /* zeroed */
void *fx_arena_alloc_raw(fx_arena *arena, size_t count, size_t size);
#define FX_NEW(arena, type, count) ((type *)fx_arena_alloc(arena, (size_t)(count), sizeof(type)))
#define FX_NEW_RAW(arena, type, count)                                                             \
    ((type *)fx_arena_alloc_raw(arena, (size_t)(count), sizeof(type)))

/* The same for one small record, with no call while the chunk has room. It is aligned to 8. */
static inline void *fx_arena_push(fx_arena *arena, size_t size)
{
    char *record = arena->next;
    if ((size_t)arena->end - (size_t)record < size || (size_t)record % 8)
        return fx_arena_alloc_raw(arena, 1, size);
    arena->next = record + size;
    arena->bytes += size;
    return record;
}

/* Makes room for one more item in an array of `count` that only this function has sized, and
 * returns the array, which may have moved. The new item is zeroed. */
void *fx_arena_grow(fx_arena *arena, void *items, size_t count, size_t size);

void *fx_arena_copy(fx_arena *arena, const void *items, size_t count,
                    size_t size); /* of NULL: NULL */
char *fx_arena_strdup(fx_arena *arena, const char *text);

size_t fx_arena_footprint(const fx_arena *arena); /* all that it has taken from the heap */

void fx_arena_reset(fx_arena *arena); /* keeps the memory, so a steady frame allocates nothing */
void fx_arena_free(fx_arena *arena);

#endif
