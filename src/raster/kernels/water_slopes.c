/* How the surface of water leans at each pixel: waves, two layers of a map, and ripples. */
#include "raster/kernels/encode.h"
#include "raster/kernels/water.h"

static void lean_with_waves(const fx_water_finish *water, const fx_water_places *at,
                            fx_water_slopes *out)
{
    const fx_swell *swell = water->swell;
    FX_EACH_V16(i, 64) {
        v16 x = v16_load(at->place_q16[0] + i), z = v16_load(at->place_q16[1] + i);
        v16 slope[2] = {v16_splat(0), v16_splat(0)};
        FX_UNROLL
        for (int w = 0; w < FX_WAVE_COUNT; w++) {
            const fx_wave *wave = &swell->waves[w];
            v16 phase = v16_wave_phase(wave, x, z);
            v16 fall = swell->is_ridged ? v16_splat(32767) - phase : v16_rough_sine(phase);
            for (int k = 0; k < 2; k++)
                slope[k] -= v16_mul_q15(fall, v16_splat(wave->slope_q15[k]));
        }
        v16 left = v16_sub_sat_u(v16_splat(water->calm_z), v16_load(at->short_z + i));
        v16 nearness = v16_mulhi_u(v16_shl(left, 1), v16_splat(water->per_calm_z_q8));
        nearness = v16_shl(v16_min_s(nearness, v16_splat(255)), 7);
        v16_store(out->nearness_q15 + i, nearness);
        for (int k = 0; k < 2; k++)
            v16_store(out->slope_q15[k] + i, v16_mul_q15(slope[k], nearness));
    }
}

/* With a flow, each layer is carried along for a while, and fades out before it jumps back. */
static void lean_with_maps(const fx_water_finish *water, const fx_water_places *at,
                           fx_water_slopes *out)
{
    _Alignas(64) fx_block_row flow[4], texels[4];
    if (water->flow_map)
        fx_read_flow(water, at, flow);
    FX_EACH_V16(i, 64) {
        v16 churn = water->flow_map ? v16_load(flow[FX_MAP_FOAM] + i) : v16_splat(0);
        v16_store(out->froth_q15[0] + i, v16_splat(16384));
        v16_store(out->froth_q15[1] + i, churn + churn);
    }
    for (int l = 0; l < 2; l++) {
        const fx_map_layer *layer = &water->sight.layers[l];
        fx_read_layer(&water->sight, l, at, water->flow_map ? flow : NULL, texels);
        FX_EACH_V16(i, 64) {
            v16 x = v16_load(texels[FX_MAP_SLOPE_X] + i), z = v16_load(texels[FX_MAP_SLOPE_Z] + i);
            for (int k = 0; k < 2; k++)
                v16_store(out->slope_q15[k] + i,
                          v16_add_sat_s(v16_load(out->slope_q15[k] + i),
                                        v16_dot2(layer->to_slope_q15[k], x, z)));
            v16 froth = v16_mul_q15(v16_load(texels[FX_MAP_FOAM] + i), v16_splat(layer->share_q15));
            v16_store(out->froth_q15[0] + i, v16_add_sat_s(v16_load(out->froth_q15[0] + i), froth));
        }
    }
}

/* The slope is the offset times (1 - r)^2, which is nothing at the centre and needs no division. */
static void lean_with_ripple(const fx_ripple *ripple, const fx_water_places *at,
                             fx_water_slopes *out)
{
    _Alignas(64) fx_block_row offset[2];
    if (!fx_find_offsets(&ripple->locale, at, offset))
        return;
    FX_EACH_V16(i, 64) {
        const v16 way[3] = {v16_load(offset[0] + i), v16_load(offset[1] + i), v16_splat(0)};
        v16 root = v16_encode(v16_shl(v16_length_squared(way), 1));
        v16 radius = v16_shl(v16_min_s(root, v16_splat(FX_WHITE - 16)), 3);
        v16 left = v16_splat((FX_WHITE - 16) * 8) - radius;
        v16 from_front = v16_abs(radius - v16_splat(ripple->front_q15));
        v16 size =
            v16_splat(32767) -
            v16_share_of(from_front, 32767 / fx_max(ripple->narrowness, 1), ripple->narrowness);
        size = v16_mul_q15(v16_mul_q15(size, v16_mul_q15(left, left)),
                           v16_splat(ripple->strength_q15));
        v16 phase = v16_mul(v16_shr_u(radius, 3), v16_splat(ripple->rings_q4)) +
                    v16_splat(ripple->phase_q16);
        size =
            v16_mul_q15(v16_mul_q15(size, v16_rough_sine(phase)), v16_load(out->nearness_q15 + i));
        for (int k = 0; k < 2; k++)
            v16_store(out->slope_q15[k] + i, v16_add_sat_s(v16_load(out->slope_q15[k] + i),
                                                           v16_shl(v16_mul_q15(size, way[k]), 2)));
    }
}

void fx_find_slopes(const fx_water_finish *water, const fx_water_places *at, fx_water_slopes *out)
{
    enum { STEEPEST = 18000 };
    lean_with_waves(water, at, out);
    lean_with_maps(water, at, out);
    for (int r = 0; r < water->ripple_count; r++)
        lean_with_ripple(&water->ripples[r], at, out);
    for (int k = 0; k < 2; k++)
        FX_EACH_V16(i, 64)
            v16_store(out->slope_q15[k] + i,
                      v16_clamp_s(v16_load(out->slope_q15[k] + i), -STEEPEST, STEEPEST));
}
