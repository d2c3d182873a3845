/* Child views within a tile. Each runs the same stages as its parent, in the same memory. */
#ifndef FX_RASTER_KERNELS_OPENINGS_H
#define FX_RASTER_KERNELS_OPENINGS_H

#include "raster/kernels/tile_pass.h"
#include "raster/opening.h"

#define fx_draw_view FX_KERNEL(draw_view)
#define fx_close_outside FX_KERNEL(close_outside)
#define fx_take_openings FX_KERNEL(take_openings)
#define fx_draw_children FX_KERNEL(draw_children)
#define fx_pass_on_bareness FX_KERNEL(pass_on_bareness)

typedef struct fx_pixel_set {
    uint64_t blocks[FX_BLOCKS];
} fx_pixel_set;

typedef struct fx_seen_opening {
    struct fx_seen_opening *next;
    uint32_t number;
    fx_pixel_set pixels;
} fx_seen_opening;

/* What a view must remember of a tile while its children use it. */
typedef struct fx_nest {
    const fx_pixel_set *stencil; /* NULL: the whole tile */
    fx_seen_opening *seen;
    uint32_t *depth;    /* as it was after the depth test; NULL if the tile still has it */
    fx_pixel_set *bare; /* where the children drew nothing; NULL if there are none */
    bool has_own_pixels;
} fx_nest;

/* In tile.c: all the stages of `tile->view`, but for presenting. */
void fx_draw_view(fx_tile *tile, const fx_pixel_set *stencil);

/* Before the depth test. */
void fx_close_outside(fx_tile *tile, const fx_pixel_set *stencil);

/* After it: takes the openings' patches out of the tile's. Until the children are drawn, the pixels
 * that are not this view's own count as covered, and have no surface for a shadow to fall on. */
void fx_take_openings(fx_tile *tile, fx_nest *nest);

/* After opaque shading. The openings are then opaque surfaces like any other. */
void fx_draw_children(fx_tile *tile, fx_nest *nest);

/* Last: the background of a child is its parent's too. */
void fx_pass_on_bareness(fx_tile *tile, const fx_nest *nest);

#endif
