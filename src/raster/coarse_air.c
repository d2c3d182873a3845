/* Fog, tinted air and water along one ray. The formulas are those of kernels/air.c. */
#include "raster/coarse.h"

#include "raster/water.h"
#include "raster/words.h"

#define LOG2_E_Q12 5909

FX_INLINE int32_t z_of(const fx_rays *rays, int32_t depth)
{
    if (rays->is_parallel)
        return ((FX_NEAREST_DEPTH - depth) >> rays->z_shift) + rays->z_offset;
    const int zeros = 32 - fx_bit_length((uint32_t)depth | 1);
    const uint32_t inverse = fx_rough_reciprocal(((uint32_t)depth | 1) << zeros) << 12;
    return (int32_t)(inverse >> fx_clamp(rays->z_shift - zeros - 1, 0, 31));
}

void fx_find_coarse_place(const fx_viewpoint *view, int32_t x, int32_t y, int32_t depth,
                          int32_t place[3])
{
    const fx_coarse_view *coarse = view->coarse;
    const int32_t z = fx_min(z_of(&coarse->rays, depth), FX_FARTHEST_PLACE);
    const int32_t width =
        coarse->width_q12 + fx_narrow((int64_t)z * coarse->per_focal >> 24, 1 << 30);
    place[0] = fx_narrow((int64_t)(x - view->centre[0]) * width >> 12, FX_FARTHEST_PLACE);
    place[1] = fx_narrow((int64_t)(y - view->centre[1]) * width >> 12, FX_FARTHEST_PLACE);
    place[2] = z;
}

FX_INLINE int32_t incline_at(const fx_incline *incline, const fx_line_of_sight *line)
{
    return (int32_t)(incline->at + incline->dx * (uint32_t)line->x +
                     incline->dy * (uint32_t)line->y);
}

FX_INLINE int32_t read_gauge(const fx_gauge *gauge, const fx_line_of_sight *line, int32_t z)
{
    const int32_t most = 1 << 29 >> gauge->shift;
    const int32_t rise = fx_clamp(fx_mul_shr(z, incline_at(&gauge->slope, line), 32), -most, most);
    return (int32_t)((uint32_t)incline_at(&gauge->origin, line) + ((uint32_t)rise << gauge->shift));
}

FX_INLINE int32_t depth_of_plane(const fx_depth_plane *plane, const fx_line_of_sight *line)
{
    return fx_max(
        fx_narrow(plane->at + plane->dx * line->x + plane->dy * line->y, FX_NEAREST_DEPTH), 0);
}

FX_INLINE int32_t kept_by(int32_t log_thickness_q12)
{
    const int32_t thickness_q12 = fx_exp2_q15(fx_min(log_thickness_q12, 4 << 12)) >> 3;
    return fx_exp2_q15(-(thickness_q12 * LOG2_E_Q12 >> 12));
}

/* The haze lies in front of those that are there already. */
FX_INLINE void add_haze(const fx_haze *haze, int32_t log_thickness_q12, fx_coarse_veil *veil)
{
    int32_t kept = kept_by(log_thickness_q12);
    FX_UNROLL
    for (int c = 0; c < 3; c++) {
        if (c && haze->is_tinted)
            kept = kept_by(log_thickness_q12 + haze->log_tint_q12[c]);
        const int32_t own_q20 = haze->color[c] * haze->color[c] >> 4;
        veil->kept_q15[c] = veil->kept_q15[c] * kept >> 15;
        veil->added_q20[c] = own_q20 + fx_mul_shr(veil->added_q20[c] - own_q20, kept, 15);
    }
}

FX_INLINE int32_t thinning_q12(int32_t height_q12)
{
    return fx_clamp(height_q12, -(1 << 18), 1 << 18) * LOG2_E_Q12 >> 12;
}

/* The logarithm of the length of some of a ray's z. */
FX_INLINE int32_t log_length_q12(const fx_line_of_sight *line, int32_t part)
{
    const int32_t whole = fx_log2_q12((uint32_t)line->length | 1);
    return part == line->z
               ? whole
               : whole + fx_log2_q12((uint32_t)part | 1) - fx_log2_q12((uint32_t)line->z | 1);
}

FX_INLINE int32_t log_thickness(const fx_rays *rays, const fx_haze *haze,
                                const fx_line_of_sight *line, int32_t from)
{
    const int32_t start = haze->thins ? read_gauge(&haze->height_q12, line, from) : 0;
    if (line->depth <= rays->sky_depth)
        return haze->log_sky_q12 + log_length_q12(line, 1) - thinning_q12(start) -
               fx_log2_q12((uint32_t)fx_max(incline_at(&rays->direction[1], line), 1));
    const int32_t even = log_length_q12(line, line->z - from) + haze->log_density_q12;
    if (!haze->thins)
        return even;
    const int32_t end = read_gauge(&haze->height_q12, line, line->z);
    const uint32_t x =
        end > start ? (uint32_t)end - (uint32_t)start : (uint32_t)start - (uint32_t)end;
    const uint32_t left = x < 32767 ? 32767 - x : 0, square = left * left >> 15;
    return even + (12 << 12) - fx_log2_q12(x + (square * square >> 18)) -
           thinning_q12(fx_min(start, end));
}

static void add_box(const fx_rays *rays, const fx_hazy_box *box, const fx_line_of_sight *line,
                    int32_t start, fx_coarse_veil *veil)
{
    int32_t entry = FX_NEAREST_DEPTH, exit = line->depth;
    for (int f = 0; f < 6 && entry > exit; f++) {
        const int32_t depth = depth_of_plane(&box->faces[f], line);
        if (f < box->entry_count)
            entry = fx_min(entry, depth);
        else
            exit = fx_max(exit, depth);
    }
    if (entry <= exit)
        return;
    const int32_t inside = z_of(rays, exit) - fx_max(z_of(rays, entry), start);
    if (inside > 0)
        add_haze(box->haze, log_length_q12(line, inside) + box->haze->log_density_q12, veil);
}

/* Returns whether the ray ends under water, where less light comes down. */
static bool submerge(const fx_air *air, const fx_line_of_sight *line, fx_coarse_veil *veil)
{
    const fx_immersion *immersion = air->immersion;
    if (line->ends_under_water || line->ends_above_water)
        return line->ends_under_water;
    const int32_t height = read_gauge(&immersion->sight.height, line, line->z);
    const int32_t deep_q13 = fx_clamp(-height, 0, 2 * FX_CLARITY_STEPS);
    for (int c = 0; c < 3; c++) {
        const int32_t root_q15 = 32768 - (deep_q13 * immersion->dimming_q16[c] >> 14);
        veil->kept_q15[c] = root_q15 * root_q15 >> 15;
    }
    return height < 0 || !immersion->is_partial;
}

void fx_find_coarse_veil(const fx_viewpoint *view, const fx_line_of_sight *line,
                         fx_coarse_veil *out)
{
    const fx_air *air = view->air;
    const fx_rays *rays = &air->rays;
    *out = (fx_coarse_veil){{32768, 32768, 32768}, {0}};
    const int32_t from =
        air->has_entry ? fx_min(z_of(rays, depth_of_plane(&air->entry, line)), line->z) : 0;
    const fx_haze *haze = line->depth > view->far_depth ? air->fog : NULL;
    if (air->immersion && submerge(air, line, out))
        haze = air->immersion->haze;
    for (uint64_t boxes = line->boxes; boxes;)
        add_box(rays, &air->boxes[fx_take_lowest_bit(&boxes)], line, from, out);
    if (haze)
        add_haze(haze, log_thickness(rays, haze, line, from), out);
}

uint64_t fx_boxes_over(const fx_air *air, fx_rect pixels, int32_t farthest)
{
    uint64_t boxes = 0;
    for (int b = 0; air && b < air->box_count; b++) {
        const fx_hazy_box *box = &air->boxes[b];
        int32_t entry = FX_NEAREST_DEPTH, exit = farthest;
        for (int f = 0; f < 6 && entry > exit; f++) {
            const fx_depth_plane *face = &box->faces[f];
            const bool enters = f < box->entry_count;
            const fx_line_of_sight best = {
                .x = (face->dx > 0) == enters ? pixels.right : pixels.left,
                .y = (face->dy > 0) == enters ? pixels.bottom : pixels.top};
            const int32_t depth = depth_of_plane(face, &best);
            entry = enters ? fx_min(entry, depth) : entry;
            exit = enters ? exit : fx_max(exit, depth);
        }
        boxes |= (uint64_t)(entry > exit) << b;
    }
    return boxes;
}

void fx_find_pixel_veil(const fx_viewpoint *view, int x, int y, int32_t depth, uint64_t boxes,
                        fx_coarse_veil *out)
{
    int32_t place[3];
    fx_find_coarse_place(view, x * 256, y * 256, depth, place);
    fx_line_of_sight line = {x, y, depth, .z = place[2], .boxes = boxes};
    line.length = view->focal_q8 ? fx_make_unit(place).length : line.z;
    fx_find_coarse_veil(view, &line, out);
}
