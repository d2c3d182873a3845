/* One thread's working memory for a tile of 64x64 pixels.
 *
 * A tile is 8x8 blocks of 8x8 pixels, and a pixel's "slot" is 64 times its block plus its place in
 * the block, both counted in rows. So one 64-bit mask says which pixels of a block are meant. */
#ifndef FX_RASTER_TILE_H
#define FX_RASTER_TILE_H

#include "raster/batch.h"
#include "raster/film.h"

#define FX_BLOCKS 64
#define FX_SLOTS 4096
#define FX_COLOR_ROW (FX_SLOTS + FX_MAX_LANES)
#define FX_WHOLE_BLOCK UINT64_MAX

/* Some pixels of one triangle in one block. */
typedef struct fx_patch {
    uint64_t mask;
    const fx_triangle *triangle;
    uint32_t block;
} fx_patch;

typedef struct fx_triangle_list {
    const fx_triangle **first, **end;
} fx_triangle_list;

/* At most one patch a pixel is visible, so dropping the hidden ones always makes room. */
#define FX_PATCH_ROOM (2 * FX_SLOTS)

/* A run's specks that were the nearest in the tile when they were tested. */
typedef struct fx_speck_list {
    const fx_speck_run *run;
    uint32_t first, end;
} fx_speck_list;

/* One view's bins: `tile_count` for each of `thread_count` threads. */
typedef struct fx_view_bins {
    const fx_viewpoint *view;
    fx_bin *bins;
    int thread_count, tile_count, tiles_across;
    fx_bin *casters;               /* likewise, if the view has shadows */
    struct fx_view_bins *children; /* for each of the view's openings */
} fx_view_bins;

typedef struct fx_tile {
    _Alignas(64) uint32_t depth[FX_SLOTS];
    uint16_t color[3][FX_COLOR_ROW]; /* the root of linear light; FX_WHITE is 1 */
    uint32_t farthest[FX_BLOCKS];    /* no depth in the block is less */
    uint32_t nearest[FX_BLOCKS];     /* nor more, while triangles are being tested */
    uint64_t written[FX_BLOCKS];     /* this and the next are for kernels/scanlines.h */
    uint32_t least_written[FX_BLOCKS];
    uint64_t covered[FX_BLOCKS];                        /* by visible patches */
    uint64_t submerged[FX_BLOCKS], surfaced[FX_BLOCKS]; /* in water; and showing its surface */
    fx_batch batch;

    /* What passed the depth test, in the order of the draws. */
    fx_patch patches[FX_PATCH_ROOM];
    int patch_count, speck_list_count;
    fx_speck_list *speck_lists;
    uint32_t *speck_codes, *speck_depths;

    struct fx_cell *cell;       /* in the arena, once the coarse stages have needed it */
    struct fx_stencil *stencil; /* in the arena; NULL if no shadow falls here */

    const fx_frame *frame;
    const fx_pass *pass;
    const fx_target *target;
    const fx_film *film;
    const fx_view_bins *bins;
    const fx_viewpoint *view;
    int left, top; /* in pixels */

    fx_arena arena; /* reset for each tile */
    bool failed;    /* memory ran out */
    fx_clock clock;
    uint64_t last_time, nanoseconds[FX_STAGE_COUNT];
} fx_tile;

/* `all` is the view's `bins` or its `casters`. */
FX_INLINE const fx_bin *fx_bin_of(const fx_tile *tile, const fx_bin *all, int thread)
{
    int index =
        (tile->top >> FX_TILE_BITS) * tile->bins->tiles_across + (tile->left >> FX_TILE_BITS);
    return &all[(size_t)thread * (size_t)tile->bins->tile_count + (size_t)index];
}

FX_INLINE int fx_block_x(const fx_tile *tile, uint32_t block)
{
    return tile->left + (int)(block & 7) * 8;
}

FX_INLINE int fx_block_y(const fx_tile *tile, uint32_t block)
{
    return tile->top + (int)(block & 56);
}

/* In pixels from the tile's corner. There is at least one block. */
FX_INLINE fx_rect fx_rect_round_blocks(uint64_t blocks)
{
    uint32_t columns = (uint32_t)(blocks | blocks >> 32);
    columns |= columns >> 16;
    columns = (columns | columns >> 8) & 255;
    return (fx_rect){8 * fx_lowest_bit(columns), fx_lowest_bit(blocks) & 56,
                     8 * fx_bit_length(columns), (fx_bit_length64(blocks) + 7) & -8};
}

/* A triangle's depth at any pixel. Outside the triangle it may have wrapped. */
FX_INLINE int32_t fx_depth_at(const fx_triangle *t, int x, int y)
{
    uint64_t rise = (uint64_t)fx_dot2_wrapping(t->depth_dx_q16, x, t->depth_dy_q16, y);
    return (int32_t)(((uint64_t)t->depth_q16 + rise) >> 16);
}

/* Adds the time since the last call to a stage. */
FX_INLINE void fx_tile_lap(fx_tile *tile, fx_stage stage)
{
    if (!tile->clock.nanoseconds)
        return;
    uint64_t now = tile->clock.nanoseconds(tile->clock.user);
    tile->nanoseconds[stage] += now - tile->last_time;
    tile->last_time = now;
}

#endif
