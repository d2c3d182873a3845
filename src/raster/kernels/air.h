/* Fog, as steps that any medium can use: find the stretch of each ray that lies in it, work out how
 * much of a veil that stretch is, and draw the veil over a colour. The farthest medium goes first.
 */
#ifndef FX_RASTER_KERNELS_AIR_H
#define FX_RASTER_KERNELS_AIR_H

#include "raster/kernels/rays.h"

#define fx_find_stretch FX_KERNEL(find_stretch)
#define fx_add_billows FX_KERNEL(add_billows)
#define fx_weave_veil FX_KERNEL(weave_veil)
#define fx_draw_veil FX_KERNEL(draw_veil)
#define fx_veil_block FX_KERNEL(veil_block)
#define fx_find_triangle_depths FX_KERNEL(find_triangle_depths)
#define fx_veil_with_boxes FX_KERNEL(veil_with_boxes)
#define fx_veil_tile FX_KERNEL(veil_tile)
#define fx_veil_batch FX_KERNEL(veil_batch)

/* Part of the ray through each pixel of a block. */
typedef struct fx_stretch {
    _Alignas(64) uint32_t from[64], to[64]; /* z; the first is not the greater */
    fx_corner_pixel corner;
    uint64_t endless; /* the pixels that show a backdrop or the background */
} fx_stretch;

/* Each channel's colour c becomes the root of (c kept)^2 + (the haze's colour times added)^2. Only
 * the first channel's rows are filled, unless the haze is tinted. */
typedef struct fx_veil {
    _Alignas(64) uint16_t kept_q16[3][64 + FX_MAX_LANES], added_q16[3][64 + FX_MAX_LANES];
} fx_veil;

/* From the air's entry to the given depths. */
void fx_find_stretch(const fx_air *air, fx_corner_pixel corner, const uint32_t depths[64],
                     fx_stretch *out);
void fx_weave_veil(const fx_viewpoint *view, const fx_haze *haze, const fx_stretch *stretch,
                   fx_veil *out);

/* A step of that, which adds to the logarithm of its thickness. */
void fx_add_billows(const fx_billows *billows, const fx_stretch *stretch, uint32_t log_q12[64]);

/* The rows of `color` begin at the block's pixel `first`, as does `mask`. */
void fx_draw_veil(const fx_haze *haze, const fx_veil *veil, int first, uint64_t mask,
                  uint16_t *const color[3]);

/* All three steps, for all of the view's media. `depths` are those of the whole block. */
void fx_veil_block(const fx_tile *tile, uint32_t block, const uint32_t depths[64], int first,
                   uint64_t mask, uint16_t *const color[3]);

/* In air_boxes.c: its part for the boxes of tinted air. */
void fx_veil_with_boxes(const fx_tile *tile, uint32_t block, const uint32_t depths[64], int first,
                        uint64_t mask, uint16_t *const color[3]);

/* Outside the triangle they mean nothing. */
void fx_find_triangle_depths(const fx_tile *tile, const fx_triangle *triangle, uint32_t block,
                             uint32_t depths[64]);

/* For the opaque surfaces once they are shaded, and for a batch that is about to be blended. The
 * view must have air. */
void fx_veil_tile(fx_tile *tile);
void fx_veil_batch(fx_tile *tile);

#endif
