/* The surface of water. Nothing is interpolated over its triangles: a pixel's depth says where it
 * is, and all else follows from that. So a block is shaded once, however many triangles share it.
 */
#include "raster/kernels/water.h"

#include "raster/faces.h"
#include "raster/kernels/encode.h"

enum { FULL_BEND_DEPTH = FX_CLARITY_STEPS / 12 };

typedef struct block_work {
    fx_water_places at;
    fx_water_slopes lean;
    _Alignas(64) fx_block_row mirror[3]; /* the ray, reflected; FX_UNIT_Q15 long */
    fx_block_row reflection_q16;         /* Fresnel's share */
    fx_block_row thickness;              /* of the water over the bed that the pixel shows */
    fx_block_row presence_q15;           /* it falls to 0 at the shore */
    fx_block_row through[4], mirrored[4], color[3];
    const fx_water_finish *water;
    fx_tile *tile;
    bool is_below;
} block_work;

/* From above, Schlick's curve. From below, all is reflected outside a cone of about 48 degrees. */
FX_INLINE v16 fresnel_q16(v16 cosine_q15, bool is_below, int least_q16)
{
    v16 rise;
    if (is_below) {
        rise = v16_shl(v16_share_of(v16_splat(27000) - cosine_q15, 5461, 6), 1);
        rise = v16_mulhi_u(rise, rise);
    } else {
        v16 grazing = v16_shl(v16_splat(32767) - cosine_q15, 1);
        v16 square = v16_mulhi_u(grazing, grazing);
        rise = v16_mulhi_u(v16_mulhi_u(square, square), grazing);
    }
    return v16_splat(least_q16) + v16_mulhi_u(rise, v16_splat(65535 - least_q16));
}

static void meet_the_surface(block_work *w)
{
    for (int k = 0; k < 3; k++) {
        const fx_incline *direction = &w->water->rays.direction[k];
        const v32 start = v32_incline_start(direction, w->at.corner);
        FX_EACH_V32(i, 64)
            v32_store_s16(w->mirror[k] + i,
                          v32_shr_s(start + v32_load(direction->in_block + i), 15));
    }
    FX_EACH_V16(i, 64) {
        v16 ray[3], normal[3];
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            ray[k] = v16_load(w->mirror[k] + i);
        v16_normalize(ray);
        normal[0] = v16_splat(0) - v16_load(w->lean.slope_q15[0] + i);
        normal[2] = v16_splat(0) - v16_load(w->lean.slope_q15[1] + i);
        v16 lean = v16_mul_q15(normal[0], normal[0]) + v16_mul_q15(normal[2], normal[2]);
        normal[1] = v16_splat(32767) - v16_shr_u(lean, 1) - v16_shr_u(v16_mul_q15(lean, lean), 3);
        v16 along = v16_dot3(ray, normal);
        v16 facing =
            v16_clamp_s(w->is_below ? along : (v16)(v16_splat(0) - along), 0, FX_UNIT_Q15 - 2);
        v16 cosine = facing + v16_mul_q15(facing, v16_splat(13573));
        v16_store(w->reflection_q16 + i,
                  fresnel_q16(cosine, w->is_below, w->water->least_reflection_q16));
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            v16_store(w->mirror[k] + i, ray[k] - v16_shl(v16_mul_q15(normal[k], along), 1));
    }
}

static void fill_plain(fx_block_row rows[4], const uint16_t color[3])
{
    for (int c = 0; c < 4; c++)
        v16_fill(rows[c], c < 3 ? color[c] : FX_FARTHEST_HEIGHT, 64);
}

FX_INLINE v16 thickness_over(const block_work *w, const uint16_t *beyond, int i)
{
    v16 own = v16_load(w->at.height + i);
    return w->is_below ? v16_sub_sat_s(v16_load(beyond + i), own)
                       : v16_add_sat_s(v16_load(beyond + i), own);
}

/* Whether the bed is too far down, all over the block, for its depth to make a difference. */
static bool is_deep(const block_work *w, const fx_image_window *window)
{
    const fx_hdr_image *image = window->image;
    const fx_water_finish *water = w->water;
    const int x = w->at.corner.x >> window->shrink, y = w->at.corner.y >> window->shrink;
    const int reach = (8 >> window->shrink) + window->shrink;
    const fx_rect under = fx_rect_overlap(
        window->drawn, (fx_rect){x - window->shrink, y - window->shrink, x + reach, y + reach});
    int32_t least = FX_FARTHEST_HEIGHT;
    for (ptrdiff_t row = under.top; row < under.bottom; row++)
        for (int column = under.left; column < under.right; column++)
            least = fx_min(least, (int16_t)image->texels[row * image->pitch + column][3]);
    return least - water->wave_height > fx_max(FULL_BEND_DEPTH, water->foam_depth);
}

/* The shift grows with the water's thickness, so the shore stays put. Where it lands on something
 * that stands out of the water, the pixel keeps what is straight behind it. */
static void look_through(block_work *w, const fx_image_window *window)
{
    const bool is_shallow = !is_deep(w, window);
    _Alignas(64) fx_block_row shift[2], straight[4];
    if (is_shallow)
        fx_read_image(w->tile, window, w->at.corner, NULL, NULL, straight);
    FX_EACH_V16(i, 64) {
        v16 thickness =
            is_shallow ? thickness_over(w, straight[3], i) : v16_splat(FX_FARTHEST_HEIGHT);
        v16 near = v16_load(w->lean.nearness_q15 + i);
        v16 bend = v16_mul_q15(v16_share_of(thickness, FULL_BEND_DEPTH, 32767 / FULL_BEND_DEPTH),
                               v16_mul_q15(near, near));
        v16 x = v16_mul_q15(v16_load(w->lean.slope_q15[0] + i), bend);
        v16 z = v16_mul_q15(v16_load(w->lean.slope_q15[1] + i), bend);
        v16_store(w->thickness + i, thickness);
        for (int k = 0; k < 2; k++)
            v16_store(shift[k] + i, v16_dot2(w->water->to_screen[k], x, z));
    }
    fx_read_image(w->tile, window, w->at.corner, shift, "refraction", w->through);
    uint64_t dry = 0;
    FX_EACH_V16(i, 64)
        dry |=
            (uint64_t)v16_mask_bits(v16_less_s(thickness_over(w, w->through[3], i), v16_splat(0)))
            << i;
    if (dry && !is_shallow)
        fx_read_image(w->tile, window, w->at.corner, NULL, NULL, straight);
    for (int c = 0; c < 3 && dry; c++)
        FX_EACH_V16(i, 64)
            v16_store(w->through[c] + i, v16_select(v16_mask_at(dry, i), v16_load(straight[c] + i),
                                                    v16_load(w->through[c] + i)));
}

/* A shift towards the horizon would reach under the banks, where the mirrored view has nothing. So
 * that way is folded back. */
static void look_in_mirror(block_work *w, const fx_image_window *window)
{
    _Alignas(64) fx_block_row shift[2];
    FX_EACH_V16(i, 64) {
        v16 x = v16_load(w->lean.slope_q15[0] + i), z = v16_load(w->lean.slope_q15[1] + i);
        v16 away = v16_abs(v16_dot2(w->water->to_screen[1], x, z));
        away = v16_mul_q15(v16_add_sat_s(away, away), v16_load(w->lean.nearness_q15 + i));
        v16_store(shift[0] + i, v16_dot2(w->water->to_screen[0], x, z));
        v16_store(shift[1] + i,
                  w->is_below == w->water->is_upside_down ? away : (v16)(v16_splat(0) - away));
    }
    fx_read_image(w->tile, window, w->at.corner, shift, "reflection", w->mirrored);
}

FX_INLINE v16 root_q16(v16 x_q16)
{
    return v16_shl(v16_min_s(v16_encode(x_q16), v16_splat(FX_WHITE)), 4);
}

/* The two are mixed as light, so that a bright thing shows even in a weak reflection. */
static void mix_by_fresnel(block_work *w)
{
    FX_EACH_V16(i, 64) {
        v16 presence = v16_share_of(v16_load(w->thickness + i), w->water->shore_depth,
                                    w->water->per_shore_depth);
        /* It was rounded down, and must reach 1. From below there is no shore to soften. */
        presence = w->is_below ? v16_splat(32767) : v16_add_sat_s(presence, v16_shr_u(presence, 5));
        v16 share = v16_mulhi_u(v16_load(w->reflection_q16 + i), presence + presence);
        v16 reflected = root_q16(share), passed = root_q16(~share);
        v16_store(w->presence_q15 + i, presence);
        v16_store(w->reflection_q16 + i, share);
        FX_UNROLL
        for (int c = 0; c < 3; c++)
            v16_store(w->color[c] + i,
                      v16_hypotenuse(v16_mulhi_u(v16_load(w->through[c] + i), passed),
                                     v16_mulhi_u(v16_load(w->mirrored[c] + i), reflected)));
    }
}

/* A spot about 7 degrees wide round the light's own reflection, unless something stands before it.
 */
static void add_glint(block_work *w, const fx_glint *glint)
{
    _Alignas(64) fx_block_row offset[2];
    if (!glint->is_sun && !fx_find_offsets(&glint->locale, &w->at, offset))
        return;
    FX_EACH_V16(i, 64) {
        v16 toward[3], gap[3], size = v16_splat(32767);
        for (int k = 0; k < 3; k++)
            toward[k] = v16_splat(glint->toward[k]);
        if (!glint->is_sun) {
            toward[0] = v16_splat(0) - v16_shr_s(v16_load(offset[0] + i), 1);
            toward[2] = v16_splat(0) - v16_shr_s(v16_load(offset[1] + i), 1);
            size = v16_shl(v16_sub_sat_u(v16_splat(8191), v16_length_squared(toward)), 2);
            v16_normalize(toward);
        }
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            gap[k] = v16_shl(
                v16_clamp_s(v16_sub_sat_s(toward[k], v16_load(w->mirror[k] + i)), -2047, 2047), 4);
        v16 spot = v16_sub_sat_u(v16_splat(32000), v16_length_squared(gap));
        spot &= v16_less_s(v16_splat(glint->least_height), v16_load(w->mirrored[3] + i));
        if (!v16_any(v16_less_s(v16_splat(0), spot)))
            continue;
        spot = v16_mul_q15(spot, spot);
        spot =
            v16_mul_q15(v16_mul_q15(spot, spot), v16_mul_q15(size, v16_load(w->presence_q15 + i)));
        for (int c = 0; c < 3; c++)
            v16_store(w->color[c] + i,
                      v16_add_sat_s(v16_load(w->color[c] + i),
                                    v16_mul_q15(spot, v16_splat(glint->color[c]))));
    }
}

/* The shallower the water, the more of the foam's pattern rises into sight. */
static void add_foam(block_work *w)
{
    const fx_water_finish *water = w->water;
    FX_EACH_V16(i, 64) {
        v16 shallow =
            v16_share_of(v16_sub_sat_s(v16_splat(water->foam_depth), v16_load(w->thickness + i)),
                         water->foam_depth, water->per_foam_depth);
        v16 amount = v16_max_s(shallow, v16_load(w->lean.froth_q15[1] + i));
        v16 over = v16_sub_sat_s(v16_load(w->lean.froth_q15[0] + i), v16_splat(32767)) +
                   v16_mul_q15(amount, v16_splat(25000));
        if (!v16_any(v16_less_s(v16_splat(0), over)))
            continue;
        v16 foam = v16_mul_q15(v16_share_of(over, 10922, 3), v16_splat(water->foam_q15));
        foam = v16_mul_q15(foam, v16_load(w->presence_q15 + i));
        for (int c = 0; c < 3; c++)
            v16_store(w->color[c] + i,
                      v16_mix(v16_load(w->color[c] + i), v16_splat(water->foam_color[c]), foam));
    }
}

/* The cheap stand-in for looking through: the tile's own colour, sinking into the water's. */
static void look_at_tile(block_work *w, uint32_t block)
{
    const fx_tile *tile = w->tile;
    const uint32_t *depths = tile->depth + (size_t)block * 64;
    const uint64_t endless = fx_pixels_below(depths, w->water->rays.sky_depth + 1);
    _Alignas(64) uint32_t z[64];
    fx_find_z(&w->water->rays, depths, z);
    fx_find_heights(&w->water->sight.height, w->at.corner, z, w->thickness);
    FX_EACH_V16(i, 64) {
        v16 thickness = v16_sub_sat_s(v16_load(w->at.height + i), v16_load(w->thickness + i));
        thickness = v16_select(v16_mask_at(endless, i), v16_splat(FX_FARTHEST_HEIGHT), thickness);
        v16 clear = v16_splat(32767) - v16_share_of(thickness, 2 * FX_CLARITY_STEPS - 1, 4);
        v16_store(w->thickness + i, thickness);
        for (int c = 2; c >= 0; c--) {
            clear = c == 1 ? clear : v16_mul_q15(clear, clear);
            v16 bed = v16_load(tile->color[c] + (size_t)block * 64 + i);
            v16_store(w->through[c] + i,
                      v16_mix(v16_splat(w->water->deep_color[c]), bed, v16_mul_q15(clear, clear)));
        }
    }
}

static void note_terms(const block_work *w)
{
    fx_row rows[2];
    memcpy(rows[0], w->lean.slope_q15[0], sizeof(fx_block_row));
    memcpy(rows[1], w->lean.slope_q15[1], sizeof(fx_block_row));
    fx_note_rows(w->tile, "water", "slope", rows[0], 2, FX_AS_SIGNED(15));
    fx_note_rows(w->tile, "water", "depth over clarity", w->thickness, 1, FX_AS_SIGNED(12));
    fx_note_rows(w->tile, "water", "Fresnel", w->reflection_q16, 1, FX_AS_UNSIGNED(16));
}

static bool reflects_all(const block_work *w)
{
    v16 least = v16_splat(65535);
    FX_EACH_V16(i, 64)
        least = v16_min_u(least, v16_load(w->reflection_q16 + i));
    return v16_least_s(v16_shr_u(least, 1)) >= 32760;
}

static void find_colors(block_work *w, uint32_t block, bool is_cheap)
{
    const fx_water_finish *water = w->water;
    const fx_water_side *side = &water->sides[w->is_below];
    meet_the_surface(w);
    if (side->through.image && !(w->is_below && reflects_all(w))) {
        look_through(w, &side->through);
    } else if (is_cheap && !w->is_below) {
        look_at_tile(w, block);
    } else {
        fill_plain(w->through, w->is_below ? water->sky_color : water->deep_color);
        v16_fill(w->thickness, FX_FARTHEST_HEIGHT, 64);
    }
    if (side->mirrored.image)
        look_in_mirror(w, &side->mirrored);
    else
        fill_plain(w->mirrored, w->is_below ? water->deep_color : water->sky_color);
    if (w->is_below) /* the shore is then where the mirror shows something near the surface */
        memcpy(w->thickness, w->mirrored[3], sizeof w->thickness);
    mix_by_fresnel(w);
    for (int g = 0; g < water->glint_count && !w->is_below; g++)
        add_glint(w, &water->glints[g]);
    add_foam(w);
    if (FX_RARELY(w->tile->view->probe))
        note_terms(w);
}

/* `masks` are the pixels that show the surface from above, and from below. */
static void shade_block(fx_tile *tile, const fx_draw *draw, uint32_t block,
                        const uint32_t depths[64], const uint64_t masks[2])
{
    const bool is_cheap = draw->finish->coverage == FX_BLENDED;
    const fx_air *air = tile->view->air;
    block_work w;
    w.water = draw->water, w.tile = tile;
    fx_find_water_places(&w.water->rays, &w.water->sight, fx_block_corner(tile, block), depths,
                         &w.at);
    fx_find_slopes(w.water, &w.at, &w.lean);
    if (air && air->immersion) {
        tile->surfaced[block] |= is_cheap ? 0 : masks[0] | masks[1];
        tile->submerged[block] = (tile->submerged[block] & ~masks[0]) | masks[1];
    }
    for (int side = 0; side < 2; side++) {
        if (!masks[side])
            continue;
        w.is_below = side;
        FX_TELL(tile->view, block_begun, tile, block, masks[side]);
        find_colors(&w, block, is_cheap);
        if (is_cheap && air)
            fx_veil_block(tile, block, depths, 0, masks[side],
                          (uint16_t *const[]){w.color[0], w.color[1], w.color[2]});
        FX_EACH_V16(i, 64) {
            v16 mask = v16_mask_at(masks[side], i);
            FX_UNROLL
            for (int c = 0; c < 3; c++) {
                uint16_t *stored = tile->color[c] + (size_t)block * 64 + i;
                v16_store(stored, v16_select(mask, v16_load(w.color[c] + i), v16_load(stored)));
            }
        }
        FX_TELL(tile->view, block_stored, tile, "water");
    }
}

/* Away from the surface, the far side of a wave shows only where a sample falls on a crest. */
static void shade_blocks(fx_tile *tile, const fx_draw *draw, const uint32_t *depths,
                         uint64_t masks[FX_BLOCKS][2])
{
    const int only = draw->water->only_side;
    for (uint32_t block = 0; block < FX_BLOCKS; block++) {
        uint64_t all = masks[block][0] | masks[block][1];
        if (only >= 0)
            masks[block][only] = all, masks[block][!only] = 0;
        if (all)
            shade_block(tile, draw, block, depths + (size_t)block * 64, masks[block]);
    }
}

void fx_shade_water(fx_tile *tile, const fx_draw *draw, const fx_speck_list *lists, int list_count,
                    const fx_patch *patches, int patch_count)
{
    uint64_t masks[FX_BLOCKS][2] = {0};
    for (const fx_patch *patch = patches; patch < patches + patch_count; patch++)
        masks[patch->block][patch->triangle->corners / FX_SEEN_FROM_BEHIND] |= patch->mask;
    for (const fx_speck_list *list = lists; list < lists + list_count; list++) {
        for (uint32_t i = list->first; i < list->end; i++) {
            uint32_t slot = tile->speck_codes[i] % FX_SLOTS;
            uint32_t corners = list->run->triangles[tile->speck_codes[i] / FX_SLOTS].corners;
            masks[slot / 64][corners / FX_SEEN_FROM_BEHIND] |=
                (uint64_t)(tile->depth[slot] == tile->speck_depths[i]) << slot % 64;
        }
    }
    shade_blocks(tile, draw, tile->depth, masks);
}

void fx_blend_water(fx_tile *tile, const fx_triangle *const *triangles, int count)
{
    uint64_t masks[FX_BLOCKS][2] = {0};
    uint32_t *nearest = FX_NEW(&tile->arena, uint32_t, FX_SLOTS);
    for (int t = 0; nearest && t < count; t++) {
        fx_patch patches[FX_BLOCKS];
        const uint32_t side = triangles[t]->corners / FX_SEEN_FROM_BEHIND;
        for (int p = fx_rasterize_untested(tile, triangles[t], patches); p-- > 0;) {
            _Alignas(64) uint32_t depths[64];
            uint32_t *kept = nearest + (size_t)patches[p].block * 64;
            uint64_t won = 0;
            fx_find_triangle_depths(tile, triangles[t], patches[p].block, depths);
            FX_EACH_V32(i, 64) {
                v32 wins = v32_less_s(v32_load(kept + i), v32_load(depths + i)) &
                           v32_mask_from_bits((uint32_t)(patches[p].mask >> i));
                v32_store(kept + i, v32_select(wins, v32_load(depths + i), v32_load(kept + i)));
                won |= (uint64_t)v32_sign_bits(wins) << i;
            }
            masks[patches[p].block][side] |= won;
            masks[patches[p].block][!side] &= ~won;
        }
    }
    if (nearest)
        shade_blocks(tile, triangles[0]->item.draw, nearest, masks);
}
