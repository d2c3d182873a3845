/* Rolling fog: drifting noise, met at two places along each ray, thickens and thins a haze. */
#include "raster/kernels/air.h"
#include "raster/kernels/waves.h"

/* The phases at z, and halfway there. */
static void find_phases(const fx_gauge *gauge, fx_corner_pixel at, const uint32_t z[64],
                        uint16_t far[64], uint16_t near[64])
{
    const v32 first_origin = v32_incline_start(&gauge->origin, at);
    const v32 first_slope = v32_incline_start(&gauge->slope, at);
    const int shift = fx_min(gauge->shift + 7, 31);
    FX_EACH_V32(i, 64) {
        v32 slope = first_slope + v32_incline_steps(&gauge->slope, at, i);
        v32 half = v32_shl(v32_mulhi_s(v32_load(z + i), slope), shift);
        v32 halfway = v32_shl(first_origin + v32_incline_steps(&gauge->origin, at, i), 8) + half;
        v32_store_s16(near + i, v32_shr_s(halfway, 16));
        v32_store_s16(far + i, v32_shr_s(halfway + half, 16));
    }
}

void fx_add_billows(const fx_billows *billows, const fx_stretch *stretch, uint32_t log_q12[64])
{
    _Alignas(64) uint32_t z[64];
    _Alignas(64) uint16_t far[3][64], near[3][64], sum[64];
    FX_EACH_V32(i, 64) {
        v32 from = v32_load(stretch->from + i);
        v32 length = v32_min_s(v32_load(stretch->to + i) - from, v32_splat(billows->longest));
        v32_store(z + i, from + length - v32_shr_u(length, 3));
    }
    for (int k = 0; k < 3; k++)
        find_phases(&billows->phase_q24[k], stretch->corner, z, far[k], near[k]);
    FX_EACH_V16(i, 64) {
        v16 fine = v16_noise(v16_load(far[0] + i), v16_load(far[1] + i), v16_load(far[2] + i));
        v16 broad = v16_tangle(v16_load(near[0] + i), v16_load(near[1] + i), v16_load(near[2] + i));
        v16_store(sum + i,
                  v16_mul_q15(fine + v16_shr_s(broad, 1), v16_splat(billows->halvings_q13)));
    }
    FX_EACH_V32(i, 64)
        v32_store(log_q12 + i, v32_load(log_q12 + i) + v32_load_s16(sum + i));
}
