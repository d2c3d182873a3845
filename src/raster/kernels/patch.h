/* What the two halves of filling a batch from patches share.
 *
 * Exact perspective is worked out once for each patch, at one of its pixels, the anchor. Within a
 * patch depth changes by a tenth at most, so 16-bit lanes and a short series do the rest. */
#ifndef FX_RASTER_KERNELS_PATCH_H
#define FX_RASTER_KERNELS_PATCH_H

#include "raster/kernels/tile_pass.h"

#define fx_fill_patch_taps FX_KERNEL(fill_patch_taps)

/* A quantity at the anchor, and its change from one pixel to the next there. */
typedef struct fx_slope {
    int64_t at, dx, dy;
} fx_slope;

/* A patch's pixels, and how far each lies from the anchor on the surface: in pixels as they are at
 * the anchor, so that every attribute is linear in these two. */
typedef struct fx_patch_lanes {
    _Alignas(64) uint16_t offset_q11[2][64];
    uint16_t depth_change_q15[64]; /* as a share of the anchor's */
    int first, count;              /* in the batch */
} fx_patch_lanes;

/* `uv` has 12 more bits of fraction than the mesh's UVs. */
void fx_fill_patch_taps(fx_batch *batch, int layer_index, const fx_patch_lanes *lanes,
                        const fx_slope uv[2]);

#define FX_PATCH_UV_BITS 12

#endif
