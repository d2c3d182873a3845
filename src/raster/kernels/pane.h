/* The triangles of one pane, in one tile, drawn as one.
 *
 * Each still finds the pixels that it covers, by its own edges. Depth and every attribute then come
 * from a stand-in: a triangle of three of their corners that lie far apart. So a block on an edge
 * between two of them is tested once and shaded whole, and there is one set-up for them all. */
#ifndef FX_RASTER_KERNELS_PANE_H
#define FX_RASTER_KERNELS_PANE_H

#include "raster/kernels/scan.h"

#define fx_take_pane FX_KERNEL(take_pane)

typedef struct fx_pane {
    const fx_triangle *stand_in; /* its bounds are the pane's. NULL: no pixel may be seen */
    uint64_t whole, partial;     /* blocks */
    uint64_t masks[FX_BLOCKS];   /* of the partial ones */
} fx_pane;

FX_INLINE bool fx_starts_pane(fx_triangle_list list)
{
    return (*list.first)->pane && list.first + 1 < list.end &&
           fx_share_pane(list.first[0], list.first[1]);
}

/* One that is seen edge-on gets no stand-in, and stays on the list as single triangles. */
void fx_take_pane(fx_tile *tile, fx_triangle_list *list, fx_pane *pane);

#endif
