#ifndef FX_RASTER_KERNELS_SPLATS_H
#define FX_RASTER_KERNELS_SPLATS_H

#include "raster/kernels/tile_pass.h"

#define fx_draw_splats FX_KERNEL(draw_splats)

/* Draws the view's splats in the tile that are behind `depth`, but for the first `drawn`. Returns
 * how many are drawn by then. */
uint32_t fx_draw_splats(fx_tile *tile, uint32_t drawn, int32_t depth);

#endif
