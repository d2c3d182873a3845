/* Splats: soft shapes that face the eye, at one depth each. Particles, their trails and lightning
 * are made of them. They need no triangle set-up, no division and, without a texture, no fetch. */
#ifndef FX_RASTER_SPLATS_H
#define FX_RASTER_SPLATS_H

#include "base/arena.h"
#include "raster/frame.h"

#define FX_SPLAT_BITS 11 /* of fraction in a lane's u and v */

/* A splat is the part of the screen where u and v are within +-1. Its opacity is (1 - u^2 - v^2)^2,
 * or for a band (1 - v^2)^2 min(1, end_gain (1 - |u|)), or its texture's alpha. */
typedef struct fx_splat {
    int32_t centre[2];       /* in sub-pixels */
    int32_t slope_q20[2][2]; /* of u and then v, for a pixel across and down; at most 1 */
    int16_t left, top, right, bottom;
    int32_t depth;
    int32_t softness; /* it fades over this much depth in front of a surface; above 0 */
    uint16_t color[3], alpha_q15;
    uint16_t end_gain; /* 0: it is not a band */
    bool adds;         /* it hides nothing */
    int16_t lod_q8;
    const fx_draw *textured; /* NULL, or a draw of which only the finish counts */
} fx_splat;

typedef struct fx_splats {
    const fx_splat *splats;
    int tiles_across;
    const uint32_t *tile_starts; /* in `listed`; one more than there are tiles */
    const uint32_t *listed;      /* from behind */
} fx_splats;

/* Sorts splats that lie within the scissor into its tiles. NULL if memory runs out. */
const fx_splats *fx_bin_splats(const fx_splat *splats, uint32_t count, fx_rect scissor,
                               fx_arena *arena);

#endif
