/* Fog by distance and height.
 *
 * Along a stretch of length L whose lower end has density d, and which rises or falls through x
 * units of height, the optical depth is exactly d L (1 - e^-x) / x. That is d L / (x + B(x)), where
 * B(x) = x / (e^x - 1) is close to (1 - x/8)^4. Its factors span many orders of magnitude, so they
 * are summed as logarithms. */
#include "raster/kernels/air.h"

#include "raster/kernels/encode.h"
#include "raster/kernels/scan.h"
#include "raster/water.h"

void fx_find_stretch(const fx_air *air, fx_corner_pixel corner, const uint32_t depths[64],
                     fx_stretch *out)
{
    out->corner = corner;
    out->endless = fx_pixels_below(depths, air->rays.sky_depth + 1);
    fx_find_z(&air->rays, depths, out->to);
    if (!air->has_entry) {
        v32_fill(out->from, 0, 64);
        return;
    }
    fx_find_plane_depths(&air->entry, out->corner, out->from);
    fx_find_z(&air->rays, out->from, out->from);
    FX_EACH_V32(i, 64)
        v32_store(out->from + i, v32_min_s(v32_load(out->from + i), v32_load(out->to + i)));
}

/* How much longer than its z the ray through a pixel is, as a logarithm. */
static int32_t log_slant_q12(const fx_viewpoint *view, int x, int y)
{
    int64_t across = x * 256 - view->centre[0], down = y * 256 - view->centre[1];
    int64_t ahead = (int64_t)view->focal_q8 * view->focal_q8;
    if (!ahead)
        return 0;
    uint64_t squared = (uint64_t)(across * across + down * down + ahead);
    return 8 * (fx_log2_q8(squared) - fx_log2_q8((uint64_t)ahead));
}

/* The logarithm of e to the height. */
FX_INLINE v32 thinning_q12(v32 height_q12)
{
    return v32_mulhi_s(v32_shl(v32_clamp_within(height_q12, -(1 << 28), 1 << 28), 2),
                       v32_splat(1549082005));
}

static void thin_with_height(const fx_haze *haze, const fx_stretch *stretch,
                             const uint32_t start_q12[64], uint32_t log_q12[64])
{
    _Alignas(64) uint32_t end_q12[64];
    fx_read_gauge(&haze->height_q12, stretch->corner, stretch->to, false, end_q12);
    FX_EACH_V32(i, 64) {
        v32 start = v32_load(start_q12 + i), end = v32_load(end_q12 + i), x = v32_abs(end - start);
        v32 line = 32767 - v32_min_s(x, v32_splat(32767));
        v32 square = v32_shr_u(v32_mul_short(line, line), 15);
        v32 divisor = x + v32_shr_u(v32_mul_short(square, square), 18);
        v32_store(log_q12 + i, v32_load(log_q12 + i) + (12u << 12) - v32_log2_q12(divisor) -
                                   thinning_q12(v32_min_s(start, end)));
    }
}

/* A ray that never ends leaves the haze sooner the more steeply it rises. */
static void reach_the_sky(const fx_rays *rays, const fx_haze *haze, const fx_stretch *stretch,
                          const uint32_t start_q12[64], uint32_t log_q12[64])
{
    const v32 first_rise = v32_incline_start(&rays->direction[1], stretch->corner);
    FX_EACH_V32(i, 64) {
        v32 rise = first_rise + v32_incline_steps(&rays->direction[1], stretch->corner, i);
        rise = v32_max_s(rise, v32_splat(1));
        v32 log = (uint32_t)haze->log_sky_q12 - v32_log2_q12(rise);
        if (haze->thins)
            log -= thinning_q12(v32_load(start_q12 + i));
        v32 is_endless = v32_mask_from_bits((uint32_t)(stretch->endless >> i));
        v32_store(log_q12 + i, v32_select(is_endless, log, v32_load(log_q12 + i)));
    }
}

static void find_log_thickness(const fx_viewpoint *view, const fx_haze *haze,
                               const fx_stretch *stretch, uint32_t log_q12[64])
{
    _Alignas(64) uint32_t start_q12[64];
    FX_EACH_V32(i, 64) {
        v32 length = (v32_load(stretch->to + i) - v32_load(stretch->from + i)) | 1;
        v32_store(log_q12 + i, v32_log2_q12(length) + (uint32_t)haze->log_density_q12);
    }
    if (haze->thins)
        fx_read_gauge(&haze->height_q12, stretch->corner, stretch->from, false, start_q12);
    if (haze->thins && ~stretch->endless)
        thin_with_height(haze, stretch, start_q12, log_q12);
    if (stretch->endless)
        reach_the_sky(&view->air->rays, haze, stretch, start_q12, log_q12);
    if (haze->billows)
        fx_add_billows(haze->billows, stretch, log_q12);

    const int x = stretch->corner.x, y = stretch->corner.y, side = 8 << stretch->corner.spread;
    const int32_t slant = log_slant_q12(view, x, y);
    const v32 across = v32_splat((uint32_t)((log_slant_q12(view, x + side, y) - slant) / 8));
    const v32 down = v32_splat((uint32_t)((log_slant_q12(view, x, y + side) - slant) / 8));
    FX_EACH_V32(i, 64) {
        v32 place = v32_counting_from(i);
        v32_store(log_q12 + i, v32_load(log_q12 + i) + (uint32_t)slant +
                                   v32_mul_short(place & 7, across) +
                                   v32_mul_short(v32_shr_u(place, 3), down));
    }
}

/* From 1 - t to 1 - t^2. In this form a thin veil keeps its bits. */
FX_INLINE v16 twice_as_thick(v16 lost_q16)
{
    return v16_add_sat_u(lost_q16, lost_q16 - v16_mulhi_u(lost_q16, lost_q16));
}

void fx_weave_veil(const fx_viewpoint *view, const fx_haze *haze, const fx_stretch *stretch,
                   fx_veil *out)
{
    _Alignas(64) uint32_t log_q12[64];
    find_log_thickness(view, haze, stretch, log_q12);
    for (int c = 0; c < (haze->is_tinted ? 3 : 1); c++) {
        FX_EACH_V32(i, 64)
            v32_store_s16(out->kept_q16[c] + i,
                          v32_exp2_q12(v32_load(log_q12 + i) + (uint32_t)haze->log_tint_q12[c]) -
                              32768);
        FX_EACH_V16(i, 64) {
            /* In Q16, a sixteenth of the optical depth. */
            v16 y = v16_load(out->kept_q16[c] + i) ^ 0x8000;
            v16 bend = v16_splat(32768) - v16_mulhi_u(y, v16_splat(9800));
            v16 lost = y - v16_mulhi_u(v16_mulhi_u(y, y), bend);
            lost = twice_as_thick(twice_as_thick(twice_as_thick(lost)));
            v16 root = v16_min_s(v16_encode(twice_as_thick(lost)), v16_splat(FX_WHITE));
            v16_store(out->kept_q16[c] + i, ~lost);
            v16_store(out->added_q16[c] + i, v16_shl(root, 4) + v16_shr_u(root, 4));
        }
    }
}

void fx_draw_veil(const fx_haze *haze, const fx_veil *veil, int first, uint64_t mask,
                  uint16_t *const color[3])
{
    const int count = fx_bit_length64(mask);
    for (int c = 0; c < 3; c++) {
        const uint16_t *kept = veil->kept_q16[haze->is_tinted ? c : 0] + first;
        const uint16_t *added = veil->added_q16[haze->is_tinted ? c : 0] + first;
        const v16 own = v16_splat(haze->color[c]);
        FX_EACH_V16(i, count) {
            v16 before = v16_load(color[c] + i);
            v16 after = v16_hypotenuse(v16_mulhi_u(before, v16_load(kept + i)),
                                       v16_mulhi_u(own, v16_load(added + i)));
            v16_store(color[c] + i,
                      ~mask ? v16_select(v16_mask_at(mask, i), after, before) : after);
        }
    }
}

static void veil_with(const fx_viewpoint *view, const fx_haze *haze, const fx_stretch *stretch,
                      int first, uint64_t mask, uint16_t *const color[3])
{
    if (!haze || !mask)
        return;
    fx_veil veil;
    fx_weave_veil(view, haze, stretch, &veil);
    fx_draw_veil(haze, &veil, first, mask, color);
}

void fx_veil_block(const fx_tile *tile, uint32_t block, const uint32_t depths[64], int first,
                   uint64_t mask, uint16_t *const color[3])
{
    const fx_viewpoint *view = tile->view;
    if (view->air->box_count)
        fx_veil_with_boxes(tile, block, depths, first, mask, color);
    if (!view->air->fog && !view->air->immersion)
        return;
    uint64_t drawn = ~fx_pixels_below(depths, view->far_depth + 1) >> first;
    fx_stretch stretch;
    fx_find_stretch(view->air, fx_block_corner(tile, block), depths, &stretch);
    if (view->air->immersion) {
        uint64_t under = mask & tile->submerged[block] >> first;
        veil_with(view, view->air->immersion->haze, &stretch, first, under, color);
        mask &= ~under;
    }
    veil_with(view, view->air->fog, &stretch, first, mask & drawn, color);
}

void fx_find_triangle_depths(const fx_tile *tile, const fx_triangle *triangle, uint32_t block,
                             uint32_t depths[64])
{
    fx_depth_scan scan;
    fx_begin_depth_scan(&scan, tile, triangle);
    const uint32_t first = fx_depth_at_block(&scan, block);
    FX_UNROLL
    FX_EACH_V32(i, 64)
        v32_store(depths + i,
                  v32_clamp_within(v32_load(scan.rise + i) + first, 0, FX_NEAREST_DEPTH));
}

void fx_veil_batch(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    for (const fx_span *span = batch->spans; span < batch->spans + batch->span_count; span++) {
        _Alignas(64) uint32_t depths[64];
        uint16_t *const color[3] = {batch->color[0] + span->first, batch->color[1] + span->first,
                                    batch->color[2] + span->first};
        fx_find_triangle_depths(tile, span->triangle, span->first_slot / 64u, depths);
        fx_veil_block(tile, span->first_slot / 64u, depths, span->first_slot % 64, span->mask,
                      color);
    }
}
