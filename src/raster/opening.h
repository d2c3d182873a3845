/* A portal as the pipeline sees it: some triangles on the screen, and a view to draw in them.
 *
 * The triangles take the depth test with the opaque ones, and the masks of the pixels that they
 * win are the child view's stencil. Those masks have nothing to do with the counts of shadows. */
#ifndef FX_RASTER_OPENING_H
#define FX_RASTER_OPENING_H

#include "raster/bins.h"

#define FX_MAX_PORTAL_DEPTH 32
#define FX_OUTSIDE_DEPTH INT32_MAX /* of a pixel outside the stencil, where nothing can pass */

typedef struct fx_opening_view {
    fx_draw draw; /* stands for the opening among the view's items; it has no mesh */
    int triangle_count;
    const fx_screen_vertex (*triangles)[3];
    const fx_viewpoint *view;       /* NULL: past the limit, and only `added` is seen */
    uint16_t kept_q15[3], added[3]; /* the child's shaded colour is scaled, and this added */
} fx_opening_view;

/* Must come before the view's own items. An opening's number is its items' `first_vertex`. */
void fx_bin_openings(fx_binner *binner, fx_cluster_vertices *scratch);

#endif
