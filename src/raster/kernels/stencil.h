/* A tile's stencil: for each lamp, how many triangles lie between it and each pixel. */
#ifndef FX_RASTER_KERNELS_STENCIL_H
#define FX_RASTER_KERNELS_STENCIL_H

#include "raster/kernels/scan.h"
#include "raster/volumes.h"

#define fx_count_shadows FX_KERNEL(count_shadows)
#define fx_find_lit FX_KERNEL(find_lit)
#define fx_show_shadows FX_KERNEL(show_shadows)
#define fx_count_sides FX_KERNEL(count_sides)
#define fx_count_caps FX_KERNEL(count_caps)

/* A pixel's count is its block's, plus its own if the block is `uneven`. */
typedef struct fx_counts {
    _Alignas(64) uint32_t pixels[FX_SLOTS];
    uint32_t blocks[FX_BLOCKS];
    uint64_t uneven;
} fx_counts;

/* One lamp's shadows in a tile. */
typedef struct fx_shade {
    fx_counts counts;
    fx_counts apart; /* of the caster in hand, if it has reliefs: they must not undo another's */
    uint64_t dark[FX_BLOCKS];     /* where either has come to more than 0 */
    uint64_t darkened, lightened; /* the blocks with any such pixel, and with any other */
    bool has_table;
    uint16_t lit[FX_SLOTS]; /* a mask for each pixel, made when packed pixels first ask */
} fx_shade;

typedef struct fx_lamp_stencil {
    bool is_known;
    uint64_t reach;  /* the blocks that it may light */
    fx_shade *shade; /* NULL if no volume comes here */
} fx_lamp_stencil;

typedef struct fx_stencil {
    /* Biased depths times 2^depth_exponent, which fill 29 bits; and their bounds in each block. */
    _Alignas(64) uint32_t depth[FX_SLOTS];
    uint32_t nearest[FX_BLOCKS], farthest[FX_BLOCKS];
    fx_row lit; /* a mask for each pixel of the batch, for the lamp in hand */
    int depth_exponent;
    int32_t depth_range[2]; /* of the whole tile, biased but not scaled: least, then greatest */
    uint64_t receivers;     /* the blocks that have any */
    fx_lamp_stencil *lamps;
} fx_stencil;

/* Follows visibility, and sets the tile's `stencil`: to NULL if no shadow can fall on it. */
void fx_count_shadows(fx_tile *tile);

typedef enum fx_lit { FX_NONE_LIT, FX_SOME_LIT, FX_ALL_LIT } fx_lit;

/* How much of the batch a lamp reaches. If it is some, the stencil's `lit` says which pixels. */
fx_lit fx_find_lit(const fx_tile *tile, const fx_batch *batch, const fx_lamp *lamp);

/* Tints a picture of depth by the counts, and lays the volumes over any, if the view asks. */
void fx_show_shadows(fx_tile *tile);

/* ---- Rasterising faces, within some blocks */

/* Adds each face's weight, or 1 if `counts_layers`, wherever it is in front of the surface. */
void fx_count_sides(const fx_tile *tile, const fx_faces *sides, uint64_t blocks, bool counts_layers,
                    fx_counts *counts);

/* Does the same in all of a caster's volumes at once. Volume v has blocks[v] and counts[v]. */
void fx_count_caps(const fx_tile *tile, const fx_faces *caps, int volume_count,
                   const uint64_t *blocks, fx_counts *const *counts);

FX_INLINE void fx_clear_counts(fx_counts *counts)
{
    v32_fill(counts->blocks, 0, FX_BLOCKS);
    counts->uneven = 0;
}

/* The block's own counts, which are cleared when they are first needed. */
FX_INLINE uint32_t *fx_uneven_block(fx_counts *counts, uint32_t block)
{
    uint32_t *pixels = counts->pixels + (size_t)block * 64;
    if (!(counts->uneven >> block & 1)) {
        counts->uneven |= (uint64_t)1 << block;
        FX_UNROLL
        FX_EACH_V32(i, 64)
            v32_store(pixels + i, v32_splat(0));
    }
    return pixels;
}

FX_INLINE int32_t fx_count_at(const fx_counts *counts, int slot)
{
    uint32_t own = counts->uneven >> slot / 64 & 1 ? counts->pixels[slot] : 0;
    return (int32_t)(counts->blocks[slot / 64] + own);
}

FX_INLINE const fx_bin_entry *fx_first_caster(const fx_tile *tile, int thread)
{
    return fx_bin_of(tile, tile->bins->casters, thread)->first;
}

FX_INLINE uint64_t fx_blocks_within(const fx_tile *tile, fx_rect pixels)
{
    pixels = fx_rect_overlap(pixels, fx_tile_pixels(tile));
    return fx_rect_is_empty(pixels) ? 0 : fx_blocks_of(tile, pixels);
}

/* Takes the first vector's worth of blocks that has any, and returns where it starts. */
FX_INLINE int fx_take_block_lanes(uint64_t *blocks)
{
    int first = fx_lowest_bit(*blocks) & -V32_LANES;
    *blocks &= ~((uint64_t)V32_ALL_BITS << first);
    return first;
}

#endif
