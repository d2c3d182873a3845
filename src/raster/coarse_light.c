/* Lights one sample.
 *
 * A pixel's colour is the root of (texel^2 * light + haze). A sample holds the tangent to that
 * curve at the material's mean texel, which is the curve itself where there is no haze. */
#include "raster/coarse.h"

#include "raster/water.h"
#include "raster/words.h"

#define BRIGHTEST_Q16 (63 << 16)

/* What the lamps give. `toward` sums their directions, each as long as its lamp is bright. */
typedef struct light_sums {
    int32_t light_q16[3], toward_q16[3];
} light_sums;

FX_INLINE int32_t luminance(const int32_t color[3])
{
    return (color[0] + 2 * color[1] + color[2]) >> 2;
}

/* ---- Lamps */

static int32_t cone_q11(const fx_lamp *lamp, int32_t x_q14, int32_t y_q14, int32_t z_q14)
{
    const int32_t toward_q14[3] = {x_q14, y_q14, z_q14};
    uint32_t apart = 0;
    FX_UNROLL
    for (int k = 0; k < 3; k++) {
        const int32_t chord = (toward_q14[k] * FX_UNIT_Q15 >> 14) - lamp->toward_q15[k];
        const uint32_t part = (uint32_t)fx_min(fx_abs(chord) << lamp->cone_shift, 32767);
        apart += part * part;
    }
    const int32_t inside = lamp->cone_edge_q15 - (int32_t)(apart >> 15);
    if (inside >= lamp->cone_width_q15 || inside <= 0)
        return inside > 0 ? 2048 : 0;
    const int32_t share_q11 = (inside << 11) / lamp->cone_width_q15;
    return share_q11 * share_q11 >> 11;
}

/* `inverse` is 2^30 over the length of (x, y, z). A lamp that sinks below the surface must not take
 * its highlight away at a stroke. */
FX_INLINE void add_lamp(const fx_coarse_lamp *lamp, int32_t strength_q14, int32_t facing_q11,
                        int32_t x, int32_t y, int32_t z, int32_t inverse, light_sums *sums)
{
    const int32_t amount_q14 = strength_q14 * facing_q11 >> 11;
    FX_UNROLL
    for (int c = 0; c < 3; c++)
        sums->light_q16[c] += amount_q14 * lamp->color_q11[c] >> 9;
    const int32_t pull_q14 = fx_min(strength_q14, 8 * amount_q14) * lamp->luminance_q11 >> 11;
    const int32_t per_step_q30 = fx_mul_shr(pull_q14, fx_min(inverse, 1 << 24), 14);
    sums->toward_q16[0] += fx_mul_shr(per_step_q30, x, 14);
    sums->toward_q16[1] += fx_mul_shr(per_step_q30, y, 14);
    sums->toward_q16[2] += fx_mul_shr(per_step_q30, z, 14);
}

FX_INLINE void add_near_lamp(const fx_coarse_lamp *lamp, const int32_t place[3],
                             const int32_t normal_q14[3], light_sums *sums)
{
    int32_t x = lamp->place[0] - place[0], y = lamp->place[1] - place[1],
            z = lamp->place[2] - place[2];
    int down = lamp->shift;
    if (FX_RARELY(down == FX_HAS_NO_RANGE))
        down = fx_bit_length((uint32_t)(fx_abs(x) | fx_abs(y) | fx_abs(z)) | 1 << 13) - 14;
    x >>= down, y >>= down, z >>= down;
    if ((uint32_t)((x + 16384) | (y + 16384) | (z + 16384)) > 32767)
        return;
    const int32_t along = x * normal_q14[0] + y * normal_q14[1] + z * normal_q14[2];
    const uint32_t squared = (uint32_t)(x * x + y * y + z * z);
    if (along <= 0 || squared >= lamp->squared_range)
        return;
    const fx_root root = fx_find_root(squared | 4);
    const int32_t inverse = root.inverse_q14 << root.half;
    const int32_t share_q11 = (int32_t)((uint64_t)squared * lamp->per_squared_range >> 32);
    int32_t within_q11 = 2048 - (share_q11 * share_q11 >> 11);
    if (lamp->lamp->is_spot)
        within_q11 =
            within_q11 * cone_q11(lamp->lamp, fx_mul_shr(x, inverse, 16),
                                  fx_mul_shr(y, inverse, 16), fx_mul_shr(z, inverse, 16)) >>
            11;
    const int32_t root_q11 =
        fx_min(fx_mul_shr(fx_min(lamp->unit_distance >> down, 1 << 18), inverse, 19), 16000);
    const int32_t facing_q11 = fx_min(fx_mul_shr(along, inverse, 32) >> 1, 2048);
    add_lamp(lamp, (root_q11 * root_q11 >> 8) * within_q11 >> 11, facing_q11, x, y, z, inverse,
             sums);
}

/* Far past white there is no need to go on, and the sums might wrap. */
static void sum_lamps(const fx_lighting *lighting, const int32_t place[3],
                      const int32_t normal_q14[3], light_sums *sums)
{
    for (int l = 0; l < lighting->lamp_count; l++) {
        const fx_coarse_lamp *lamp = lighting->lamps[l];
        const int32_t *toward = lamp->place;
        if (FX_RARELY((sums->light_q16[0] | sums->light_q16[1] | sums->light_q16[2]) >> 26))
            return;
        if (lamp->shift != FX_IS_DISTANT)
            add_near_lamp(lamp, place, normal_q14, sums);
        else if (fx_dot_q14(toward, normal_q14) > 0)
            add_lamp(lamp, lamp->strength_q14, fx_min(fx_dot_q14(toward, normal_q14) >> 3, 2048),
                     toward[0], toward[1], toward[2], 1 << 16, sums);
    }
}

/* ---- Bumps and highlights */

/* Leaves `toward` a direction, which is the normal if no lamp shines, and returns its length. */
FX_INLINE int32_t find_direction(light_sums *sums, const int32_t normal_q14[3])
{
    int32_t *toward = sums->toward_q16;
    if (toward[0] | toward[1] | toward[2])
        return fx_min(fx_make_unit(toward).length, BRIGHTEST_Q16);
    memcpy(toward, normal_q14, sizeof sums->toward_q16);
    return 0;
}

/* `toward` and `ray` are the directions to the light and from the eye. */
static void find_halfway(const int32_t axes_q14[3][3], const int32_t toward_q14[3],
                         const int32_t ray_q14[3], fx_light_sample *out)
{
    int32_t sum[3] = {toward_q14[0] - ray_q14[0], toward_q14[1] - ray_q14[1],
                      toward_q14[2] - ray_q14[2]};
    fx_make_unit(sum);
    FX_UNROLL
    for (int k = 0; k < 2; k++)
        out->fields[FX_SAMPLE_HALFWAY + k] = (int16_t)fx_clamp(
            fx_dot_q14(sum, axes_q14[k]), -FX_HALFWAY_MOST_Q14, FX_HALFWAY_MOST_Q14);
}

/* A root of light is about halfway between grey and the light itself. */
static void find_tint(const int32_t color[3], fx_light_sample *out)
{
    const int32_t whole = luminance(color) + 1,
                  down = fx_max(fx_bit_length((uint32_t)whole) - 14, 0);
    const int32_t inverse = (1 << 27) / (whole >> down);
    FX_UNROLL
    for (size_t k = 0; k < 2; k++)
        out->fields[FX_SAMPLE_TINT + k] =
            (int16_t)fx_min(8192 + ((color[2 * k] >> down) * inverse >> 14), 32000);
}

/* The highlight's peak is what it adds to the root of the light on a mean texel. */
static void place_highlight(const fx_coarse_finish *finish, const int32_t light_q16[3],
                            int32_t direct_q16, int32_t kept_q15, fx_light_sample *out)
{
    int32_t matte_q16[3], own_q16[3];
    FX_UNROLL
    for (int c = 0; c < 3; c++) {
        const int32_t mean = finish->mean_q15[c];
        matte_q16[c] =
            fx_mul_shr(light_q16[c], (mean * mean >> 15) * finish->albedo_q15[c] >> 15, 15);
        own_q16[c] = fx_mul_shr(light_q16[c], finish->ks_q15[c], 15);
    }
    const uint32_t matte = (uint32_t)luminance(matte_q16);
    const uint32_t peak = matte + (uint32_t)fx_mul_shr(direct_q16, luminance(finish->ks_q15), 15);
    const int32_t rise_q13 = fx_root_of(fx_find_root(peak), 5) - fx_root_of(fx_find_root(matte), 5);
    out->fields[FX_SAMPLE_SHINE] =
        (int16_t)(fx_clamp(rise_q13, 0, FX_SAMPLE_MOST) * kept_q15 >> 15);
    find_tint(own_q16, out);
}

/* (R.V)^power in Q14, as (1 - 0.21 power (1 - R.V))^4. */
FX_INLINE int32_t sheen_q14(const fx_coarse_finish *finish, const int32_t normal[3],
                            const int32_t toward[3], const int32_t ray[3])
{
    const int32_t cosine =
        fx_dot_q14(toward, ray) - (fx_dot_q14(toward, normal) * fx_dot_q14(ray, normal) >> 13);
    const int32_t line =
        fx_clamp(16384 - ((16384 - cosine) * finish->power_q4 * 27 >> 11), 0, 16384);
    const int32_t square = line * line >> 14;
    return square * square >> 14;
}

/* The lamps count as one for bumps and highlights. Returns the share of the light, in Q11, that a
 * broad highlight gives back. */
FX_INLINE int32_t shape_light(const fx_coarse_finish *finish, const fx_surface_point *point,
                              light_sums *sums, const int32_t ray_q14[3], int32_t kept_q15,
                              fx_light_sample *out)
{
    const int32_t *toward = sums->toward_q16;
    const int32_t direct = find_direction(sums, point->axes_q14[2]);
    if (finish->has_tight_highlight) {
        place_highlight(finish, sums->light_q16, direct, kept_q15, out);
        find_halfway(point->axes_q14, toward, ray_q14, out);
    }
    if (!direct)
        return 0;
    const int32_t whole = luminance(sums->light_q16) | 1;
    const int down = fx_max(fx_bit_length((uint32_t)whole) - 15, 0);
    const int32_t share_q13 =
        fx_min((fx_min(direct, 2 * whole) >> down << 13) / (whole >> down), 16000);
    if (fx_has_map(finish, FX_COARSE_NORMAL)) {
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            out->fields[FX_SAMPLE_TILT + k] =
                (int16_t)(fx_dot_q14(toward, point->axes_q14[k]) * share_q13 >> 14);
    }
    return finish->is_shiny && !finish->has_tight_highlight
               ? sheen_q14(finish, point->axes_q14[2], toward, ray_q14) * share_q13 >> 16
               : 0;
}

bool fx_may_shine(const fx_cell *cell, const fx_coarse_finish *finish)
{
    const fx_field_slopes *s = &cell->slopes;
    int32_t apart = 0;
    FX_UNROLL
    for (int k = FX_SAMPLE_HALFWAY; k < FX_SAMPLE_HALFWAY + 2; k++) {
        const int32_t gap_q14 =
            fx_abs(s->middle[k]) - (fx_abs(s->rise[0][k]) + fx_abs(s->rise[1][k])) / 2;
        apart += gap_q14 > 0 ? gap_q14 * gap_q14 >> 2 : 0;
    }
    return apart < finish->lobe_reach_q26 && s->middle[FX_SAMPLE_SHINE] +
                                                     fx_abs(s->rise[0][FX_SAMPLE_SHINE]) +
                                                     fx_abs(s->rise[1][FX_SAMPLE_SHINE]) >
                                                 64;
}

/* ---- Samples */

FX_INLINE void store_tangents(const fx_coarse_finish *finish, const int32_t light_q16[3],
                              const fx_coarse_veil *veil, fx_light_sample *out)
{
    FX_UNROLL
    for (int c = 0; c < 3; c++) {
        const int32_t mean = finish->mean_q15[c], kept = veil->kept_q15[c];
        const int32_t slope_q20 = fx_mul_shr(light_q16[c], kept * mean >> 10, 16);
        int32_t haze_q20 = veil->added_q20[c];
        if (FX_RARELY(finish->has_emission))
            haze_q20 += fx_mul_shr(finish->emission_q20[c], kept, 15);
        const fx_root root =
            fx_find_root((uint32_t)(fx_mul_shr(slope_q20, mean, 15) + haze_q20) + 4);
        const int32_t inverse = root.inverse_q14 << root.half;
        out->fields[FX_SAMPLE_LIGHT + c] =
            (int16_t)fx_min(fx_mul_shr(slope_q20, inverse, 27), FX_SAMPLE_MOST);
        out->fields[FX_SAMPLE_HAZE + c] =
            (int16_t)fx_min(fx_mul_shr(haze_q20, inverse, 28), 4 * FX_WHITE);
    }
}

FX_INLINE void find_veil(const fx_lighting *lighting, const fx_surface_point *point, int32_t z,
                         int32_t length, fx_coarse_veil *veil)
{
    const fx_viewpoint *view = lighting->view;
    const bool is_water = lighting->draw->coarse->water;
    const fx_line_of_sight line = {
        fx_clamp(point->x >> FX_SUBPIXEL_BITS, view->scissor.left, view->scissor.right),
        fx_clamp(point->y >> FX_SUBPIXEL_BITS, view->scissor.top, view->scissor.bottom),
        point->depth,
        z,
        length,
        lighting->boxes,
        is_water && lighting->sees_water_from_below,
        is_water && !lighting->sees_water_from_below};
    fx_find_coarse_veil(view, &line, veil);
}

/* Water has the colour of what it mirrors for its LIGHT, that of its depths for its HAZE, and the
 * cosine of the ray for its CLEAR. Its TILT is what a slope adds to that. */
static void sample_water(const fx_lighting *lighting, const int32_t place[3],
                         const int32_t ray_q14[3], const fx_coarse_veil *veil, fx_light_sample *out)
{
    const fx_water_finish *water = lighting->draw->water;
    const fx_coarse_water *own = lighting->draw->coarse->water;
    const int32_t(*axes)[3] = own->axes_q14;
    for (int i = 0; i < 6; i++) {
        const int32_t color = (i < 3 ? water->sky_color : water->deep_color)[i % 3];
        const int32_t light_q20 =
            fx_mul_shr(color * color, veil->kept_q15[i % 3], 19) + veil->added_q20[i % 3];
        out->fields[(i < 3 ? FX_SAMPLE_LIGHT : FX_SAMPLE_HAZE) + i % 3] =
            (int16_t)fx_min(fx_root_of(fx_find_root((uint32_t)light_q20), 2), 4 * FX_WHITE);
    }
    const int sign = lighting->sees_water_from_below ? -1 : 1;
    out->fields[FX_SAMPLE_CLEAR] = (int16_t)(-sign * fx_dot_q14(ray_q14, axes[2]) >> 1);
    for (int k = 0; k < 2; k++)
        out->fields[FX_SAMPLE_TILT + k] = (int16_t)(sign * fx_dot_q14(ray_q14, axes[k]) * 15 / 16);
    if (sign < 0)
        return;
    light_sums sums = {0};
    sum_lamps(lighting, place, axes[2], &sums);
    const int32_t glint_q16 =
        fx_mul_shr(find_direction(&sums, axes[2]), veil->kept_q15[1] * own->glint_q15 >> 15, 15);
    out->fields[FX_SAMPLE_SHINE] =
        (int16_t)fx_min(fx_root_of(fx_find_root((uint32_t)glint_q16), 6), FX_SAMPLE_MOST);
    find_tint(sums.light_q16, out);
    find_halfway(axes, sums.toward_q16, ray_q14, out);
}

FX_INLINE void sample_surface(const fx_lighting *lighting, const fx_surface_point *point,
                              const int32_t place[3], const int32_t ray_q14[3],
                              const fx_coarse_veil *veil, fx_light_sample *out)
{
    const fx_coarse_finish *finish = lighting->draw->coarse;
    light_sums sums = {{finish->ambient_q16[0], finish->ambient_q16[1], finish->ambient_q16[2]},
                       {0}};
    int32_t sheen_q11 = 0;
    if (lighting->lamp_count) {
        sum_lamps(lighting, place, point->axes_q14[2], &sums);
        if (finish->is_shiny || fx_has_map(finish, FX_COARSE_NORMAL))
            sheen_q11 = shape_light(finish, point, &sums, ray_q14, veil->kept_q15[1], out);
    }
    FX_UNROLL
    for (int c = 0; c < 3; c++) {
        int32_t factor_q15 = finish->albedo_q15[c];
        if (point->color_q14)
            factor_q15 = factor_q15 * fx_max(point->color_q14[c], 0) >> 14;
        factor_q15 += sheen_q11 * finish->sheen_q11[c] >> 7;
        sums.light_q16[c] = fx_min(
            fx_mul_shr(fx_min(sums.light_q16[c], BRIGHTEST_Q16), factor_q15, 15), BRIGHTEST_Q16);
    }
    if (point->color_q14)
        out->fields[FX_SAMPLE_ALPHA] = (int16_t)(point->color_q14[3] >> 1);
    if (lighting->has_haze) {
        store_tangents(finish, sums.light_q16, veil, out);
    } else {
        FX_UNROLL
        for (int c = 0; c < 3; c++)
            out->fields[FX_SAMPLE_LIGHT + c] = (int16_t)fx_min(
                fx_root_of(fx_find_root((uint32_t)sums.light_q16[c] << 8), 1), FX_SAMPLE_MOST);
    }
    if (lighting->view->air && fx_has_map(finish, FX_COARSE_EMISSION))
        out->fields[FX_SAMPLE_CLEAR] =
            (int16_t)fx_root_of(fx_find_root((uint32_t)veil->kept_q15[1] << 11), 0);
}

void fx_take_sample(const fx_lighting *lighting, const fx_surface_point *point,
                    fx_light_sample *out)
{
    const fx_viewpoint *view = lighting->view;
    *out = (fx_light_sample){{[FX_SAMPLE_CLEAR] = 8192, [FX_SAMPLE_ALPHA] = 8192}};
    int32_t place[3] = {0}, ray_q14[3] = {0, 0, 1 << 14};
    if (lighting->needs_places)
        fx_find_coarse_place(view, point->x, point->y, point->depth, place);
    int32_t length = place[2];
    if (lighting->needs_rays) {
        memcpy(ray_q14, place, sizeof place);
        length = fx_make_unit(ray_q14).length;
    }
    fx_coarse_veil veil = {{32768, 32768, 32768}, {0}};
    if (view->air)
        find_veil(lighting, point, place[2], length, &veil);
    if (FX_RARELY(lighting->draw->water))
        sample_water(lighting, place, ray_q14, &veil, out);
    else
        sample_surface(lighting, point, place, ray_q14, &veil, out);
}
