/* Boxes of tinted air. A ray is inside one from the last face that it enters by to the first that
 * it leaves by, and since a face's depth is linear across the screen, no ray is traced. */
#include "raster/kernels/air.h"

/* The greatest depth of a plane in a block if `way` is 1, and the least if it is -1. */
static int64_t extreme_depth(const fx_depth_plane *plane, fx_corner_pixel at, int way)
{
    const int64_t dx = plane->dx, dy = plane->dy;
    return plane->at + dx * (at.x + (dx * way > 0 ? 7 : 0)) + dy * (at.y + (dy * way > 0 ? 7 : 0));
}

/* Sets a bit for each exit that may end a ray in the block. False if none can be in the box. */
static bool may_meet(const fx_hazy_box *box, fx_corner_pixel at, int32_t farthest, uint64_t *exits)
{
    int64_t entry = FX_NEAREST_DEPTH;
    for (int f = 0; f < box->entry_count; f++) {
        entry = fx_min64(entry, extreme_depth(&box->faces[f], at, 1));
        if (entry <= farthest)
            return false;
    }
    *exits = 0;
    for (int f = box->entry_count; f < 6; f++) {
        if (extreme_depth(&box->faces[f], at, -1) >= entry)
            return false;
        *exits |= (uint64_t)(extreme_depth(&box->faces[f], at, 1) > farthest) << f;
    }
    return true;
}

/* Returns the pixels whose rays spend some of the stretch in the box. */
static uint64_t shorten(const fx_rays *rays, const fx_hazy_box *box, uint64_t exits,
                        const fx_stretch *whole, fx_stretch *out)
{
    _Alignas(64) uint32_t bound[64], face[64];
    v32_fill(bound, FX_NEAREST_DEPTH, 64);
    for (int f = 0; f < box->entry_count; f++) {
        fx_find_plane_depths(&box->faces[f], whole->corner, face);
        FX_EACH_V32(i, 64)
            v32_store(bound + i, v32_min_s(v32_load(bound + i), v32_load(face + i)));
    }
    /* Round the eye too it begins at the nearest depth, so that no jump shows on coming in. */
    fx_find_z(rays, bound, out->from);
    const uint32_t *end = whole->to;
    if (exits) {
        fx_find_plane_depths(&box->faces[fx_take_lowest_bit(&exits)], whole->corner, bound);
        while (exits) {
            fx_find_plane_depths(&box->faces[fx_take_lowest_bit(&exits)], whole->corner, face);
            FX_EACH_V32(i, 64)
                v32_store(bound + i, v32_max_s(v32_load(bound + i), v32_load(face + i)));
        }
        fx_find_z(rays, bound, out->to);
        end = out->to;
    }
    uint64_t inside = 0;
    FX_EACH_V32(i, 64) {
        v32 from = v32_max_s(v32_load(out->from + i), v32_load(whole->from + i));
        v32 to = v32_min_s(v32_load(end + i), v32_load(whole->to + i));
        inside |= (uint64_t)v32_sign_bits(from - to) << i;
        v32_store(out->from + i, v32_min_s(from, to));
        v32_store(out->to + i, to);
    }
    out->corner = whole->corner;
    out->endless = 0;
    return inside;
}

void fx_veil_with_boxes(const fx_tile *tile, uint32_t block, const uint32_t depths[64], int first,
                        uint64_t mask, uint16_t *const color[3])
{
    const fx_air *air = tile->view->air;
    v32 least = v32_splat(INT32_MAX);
    FX_EACH_V32(i, 64)
        least = v32_min_s(least, v32_load(depths + i));
    const int32_t farthest = v32_least_s(least);
    fx_stretch whole, part;
    bool has_whole = false;
    for (const fx_hazy_box *box = air->boxes; box < air->boxes + air->box_count; box++) {
        uint64_t exits;
        if (!may_meet(box, fx_block_corner(tile, block), farthest, &exits))
            continue;
        if (!has_whole)
            fx_find_stretch(air, fx_block_corner(tile, block), depths, &whole);
        has_whole = true;
        uint64_t inside = mask & shorten(&air->rays, box, exits, &whole, &part) >> first;
        if (!inside)
            continue;
        fx_veil veil;
        fx_weave_veil(tile->view, box->haze, &part, &veil);
        fx_draw_veil(box->haze, &veil, first, inside, color);
    }
}
