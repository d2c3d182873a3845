/* Rasterising a row at a time, for CPUs with one or two 32-bit lanes. Testing every pixel of a
 * block against three edges pays only with more. The results are the same to the bit. */
#ifndef FX_RASTER_KERNELS_SCANLINES_H
#define FX_RASTER_KERNELS_SCANLINES_H

#include "raster/coarse.h"
#include "raster/kernels/openings.h"
#include "raster/kernels/stencil.h"

#define FX_HAS_FEW_LANES (V32_LANES <= 2)

#define fx_begin_scanlines FX_KERNEL(begin_scanlines)
#define fx_scan_opaque FX_KERNEL(scan_opaque)
#define fx_scan_untested FX_KERNEL(scan_untested)
#define fx_count_by_rows FX_KERNEL(count_by_rows)

/* They keep the tile's `written`, which specks and the other rasteriser know nothing of. */
FX_INLINE bool fx_uses_scanlines(const fx_viewpoint *view)
{
    return FX_HAS_FEW_LANES && view->coarse && !view->coarse->has_full_stages;
}

void fx_begin_scanlines(fx_tile *tile, const fx_pixel_set *stencil);

/* As fx_rasterize_opaque and fx_rasterize_untested. */
void fx_scan_opaque(fx_tile *tile, const fx_triangle *triangle);
int fx_scan_untested(fx_tile *tile, const fx_triangle *triangle, fx_patch patches[FX_BLOCKS]);

/* A face of a shadow volume: three edges and then its depth, from the tile's corner. */
typedef struct fx_face_planes {
    const uint32_t *at, *dx, *dy;
    int depth_shift;
} fx_face_planes;

/* Adds a weight wherever the face is in front of the surface, within some blocks. */
void fx_count_by_rows(const fx_stencil *stencil, const fx_face_planes *face, uint64_t blocks,
                      uint32_t weight, fx_counts *counts);

/* floor(n / d) for each n of a run that rises by a fixed step, with no division but the first. */
typedef struct fx_quotients {
    int32_t whole, rest, whole_step, rest_step, divisor; /* `rest` is less by the divisor */
} fx_quotients;

FX_INLINE void fx_divide_down(int32_t n, int32_t divisor, int32_t *whole, int32_t *rest)
{
    const int32_t borrow = n % divisor >> 31;
    *whole = n / divisor + borrow, *rest = n % divisor + (borrow & divisor);
}

FX_INLINE fx_quotients fx_begin_quotients(int32_t first, int32_t step, int32_t divisor)
{
    fx_quotients q = {.divisor = divisor};
    fx_divide_down(first, divisor, &q.whole, &q.rest);
    fx_divide_down(step, divisor, &q.whole_step, &q.rest_step);
    q.rest -= divisor;
    return q;
}

FX_INLINE int32_t fx_take_quotient(fx_quotients *q)
{
    const int32_t whole = q->whole;
    q->whole += q->whole_step;
    q->rest += q->rest_step;
    if (q->rest >= 0)
        q->rest -= q->divisor, q->whole++;
    return whole;
}

#endif
