/* Bloom's steps for one tile: before the whole picture's glow is spread, and after. */
#ifndef FX_RASTER_KERNELS_GLOW_H
#define FX_RASTER_KERNELS_GLOW_H

#include "raster/kernels/tile_pass.h"

#define fx_gather_glow FX_KERNEL(gather_glow)
#define fx_widen_glow FX_KERNEL(widen_glow)

#define FX_TILE_CELLS (FX_TILE / FX_GLOW_CELL)

/* The glow at each column of a tile's pixels, for its rows of cells and one more on either side. */
typedef struct fx_glow_rows {
    _Alignas(64) uint32_t pairs[3][FX_TILE_CELLS + 2][FX_TILE / 2];
} fx_glow_rows;

/* Puts the tile's light above white into the finest level. Returns whether it had any. */
bool fx_gather_glow(const fx_tile *tile, const fx_glow_level *finest);

/* Returns false, and fills nothing, if no glow reaches the tile. */
bool fx_widen_glow(const fx_glow_level *finest, int left, int top, fx_glow_rows *out);

#endif
