/* What a stage needs to tell, from a pixel's depth alone, where in the world the pixel is. */
#ifndef FX_RASTER_RAYS_H
#define FX_RASTER_RAYS_H

#include <stdbool.h>
#include <stdint.h>

/* A number that is linear across the screen. Its sums wrap. */
typedef struct fx_incline {
    uint32_t at, dx, dy;   /* at pixel (0, 0), and per pixel */
    uint32_t in_block[64]; /* what each of a block's pixels adds to its first */
} fx_incline;

/* Depth becomes z, in a unit that puts all but a backdrop below 2^27, and nothing above 2^30. */
typedef struct fx_rays {
    bool is_parallel;
    int z_shift;
    int32_t z_offset;        /* if parallel: the z of the nearest depth */
    int32_t sky_depth;       /* this depth and less is a backdrop's, or the background's */
    fx_incline direction[3]; /* in the world; in Q30, the picture's longest is nearly 1 */
} fx_rays;

/* A number that is linear in the world: origin + (z * slope / 2^32) * 2^shift. */
typedef struct fx_gauge {
    fx_incline origin, slope;
    int shift;
} fx_gauge;

/* The depth of a plane at each pixel, which is not positive where the ray misses it. */
typedef struct fx_depth_plane {
    int64_t at, dx, dy; /* at pixel (0, 0), and per pixel */
    fx_incline rise;    /* the same steps, unless they are too great for 32 bits: */
    bool is_steep;
} fx_depth_plane;

#endif
