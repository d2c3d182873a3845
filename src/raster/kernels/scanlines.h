/* Rasterising a row at a time, for CPUs with one or two 32-bit lanes. Testing every pixel of a
 * block against three edges pays only with more. The results are the same to the bit. */
#ifndef FX_RASTER_KERNELS_SCANLINES_H
#define FX_RASTER_KERNELS_SCANLINES_H

#include "raster/coarse.h"
#include "raster/kernels/openings.h"
#include "raster/kernels/stencil.h"
#include "raster/words.h"

#define FX_HAS_FEW_LANES (V32_LANES <= 2)
#define FX_OUTLINE_ROWS (FX_TILE + 8) /* with room for a vector that starts in the last */

/* They keep the tile's `written`, which specks and the other rasteriser know nothing of. */
FX_INLINE bool fx_uses_scanlines(const fx_viewpoint *view)
{
    return FX_HAS_FEW_LANES && view->coarse && !view->coarse->has_full_stages;
}

/* A face of a shadow volume: three edges and then its depth, from the tile's corner. */
typedef struct fx_face_planes {
    const uint32_t *at, *dx, *dy;
    int depth_shift;
} fx_face_planes;

#if FX_HAS_FEW_LANES
#define fx_begin_scanlines FX_KERNEL(begin_scanlines)
#define fx_scan_opaque FX_KERNEL(scan_opaque)
#define fx_scan_untested FX_KERNEL(scan_untested)
#define fx_commit_by_rows FX_KERNEL(commit_by_rows)
#define fx_count_by_rows FX_KERNEL(count_by_rows)

void fx_begin_scanlines(fx_tile *tile, const fx_pixel_set *stencil);

/* As fx_rasterize_opaque, fx_rasterize_untested and fx_commit_patches. */
void fx_scan_opaque(fx_tile *tile, const fx_triangle *triangle);
int fx_scan_untested(fx_tile *tile, const fx_triangle *triangle, fx_patch patches[FX_BLOCKS]);
void fx_commit_by_rows(fx_tile *tile, const fx_patch *patches, int count); /* of one triangle */

/* Adds a weight wherever the face is in front of the surface, within some blocks. */
void fx_count_by_rows(const fx_stencil *stencil, const fx_face_planes *face, uint64_t blocks,
                      uint32_t weight, fx_counts *counts);

/* The pixels of four rows of a block from (x, y) on. For each row of the tile, `bounds` has the
 * first pixel that is covered, and then the first after it that is not: from 0 to 64, in order. */
FX_INLINE uint32_t fx_covered_rows(int16_t bounds[2][FX_OUTLINE_ROWS], int x, int y)
{
    const uint32_t *from = fx_bits_from + FX_TILE - x;
    uint32_t mask = 0;
    FX_UNROLL
    for (int row = 3; row >= 0; row--) {
        mask = (mask << 8) + from[bounds[0][y + row]];
        FX_OPAQUE_TO_COMPILER(mask); /* a chain needs fewer registers than a tree */
        mask -= from[bounds[1][y + row]];
    }
    return mask;
}

FX_INLINE void fx_divide_down(int32_t n, int32_t divisor, int32_t *whole, int32_t *rest)
{
    const int32_t borrow = n % divisor >> 31;
    *whole = n / divisor + borrow, *rest = n % divisor + (borrow & divisor);
}

/* Writes start + floor((first + step i) / divisor) for each i below `count`, and may write one
 * more. Only the first takes a division. */
FX_INLINE void fx_walk_quotients(int16_t *out, int count, int32_t start, int32_t first,
                                 int32_t step, int32_t divisor)
{
    int32_t whole[2], rest[2];
    fx_divide_down(first, divisor, &whole[0], &rest[0]);
    fx_divide_down(step, divisor, &whole[1], &rest[1]);
    const v32 is_second = 0 - v32_counting_from(0), limit = v32_splat((uint32_t)divisor);
    v32 whole_step = v32_splat((uint32_t)whole[1]), rest_step = v32_splat((uint32_t)rest[1]);
    /* `left` is how much more the rest may grow before it carries. */
    v32 wholes = v32_splat((uint32_t)(start + whole[0])) + (whole_step & is_second);
    v32 left = v32_splat((uint32_t)(divisor - 1 - rest[0])) - (rest_step & is_second);
    if (V32_LANES == 2) {
        const v32 carries = ~v32_less_s(rest_step + rest_step, limit);
        whole_step += whole_step - carries;
        rest_step += rest_step - (limit & carries);
    }
    for (int16_t *end = out + count; out < end; out += V32_LANES) {
        const v32 carries = v32_shr_s(left, 31);
        wholes -= carries;
        v32_store_s16(out, wholes);
        left += (limit & carries) - rest_step;
        wholes += whole_step;
    }
}

#else /* They are never called, and are not built. */
#define fx_begin_scanlines(...) ((void)0)
#define fx_scan_opaque(...) ((void)0)
#define fx_scan_untested(...) 0
#define fx_commit_by_rows(...) ((void)0)
#define fx_count_by_rows(...) ((void)0)
#endif

#endif
