#include "raster/splats.h"

#include "base/sort.h"
#include "raster/bins.h"

/* Counts a splat in its tiles or, given the list, puts it before those that they have. */
FX_INLINE void visit_tiles(const fx_splat *splats, uint32_t index, int across, uint32_t *starts,
                           uint32_t *listed)
{
    const fx_splat *s = &splats[index];
    for (int y = s->top >> FX_TILE_BITS; y * FX_TILE < s->bottom; y++) {
        for (int x = s->left >> FX_TILE_BITS; x * FX_TILE < s->right; x++) {
            if (listed)
                listed[--starts[y * across + x]] = index;
            else
                starts[y * across + x]++;
        }
    }
}

const fx_splats *fx_bin_splats(const fx_splat *splats, uint32_t count, fx_rect scissor,
                               fx_arena *arena)
{
    int across = (scissor.right + FX_TILE - 1) / FX_TILE;
    int tile_count = across * ((scissor.bottom + FX_TILE - 1) / FX_TILE);
    fx_splats *out = FX_NEW(arena, fx_splats, 1);
    uint32_t *starts = FX_NEW(arena, uint32_t, tile_count + 1);
    uint64_t *keys = FX_NEW_RAW(arena, uint64_t, 2 * (size_t)count);
    if (arena->failed)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = (uint64_t)splats[i].depth << 33 | i;
        visit_tiles(splats, i, across, starts, NULL);
    }
    uint64_t total = 0;
    for (int tile = 0; tile <= tile_count; tile++) {
        total += starts[tile];
        starts[tile] = (uint32_t)total;
    }
    uint32_t *listed = total < INT32_MAX ? FX_NEW_RAW(arena, uint32_t, total) : NULL;
    if (!listed)
        return NULL;
    const uint64_t *sorted = fx_sort_keys(keys, keys + count, count, 5);
    for (uint32_t i = count; i-- > 0;)
        visit_tiles(splats, (uint32_t)sorted[i], across, starts, listed);
    *out = (fx_splats){splats, across, starts, listed};
    return out;
}
