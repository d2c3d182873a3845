/* Rolling fog: drifting noise, met at two places along each ray, thickens and thins a haze. */
#include "raster/kernels/air.h"
#include "raster/kernels/waves.h"

void fx_add_billows(const fx_billows *billows, const fx_stretch *stretch, uint32_t log_q12[64])
{
    static const uint32_t WAYS_Q31[2] = {950000000, 1850000000}; /* along the stretch */
    _Alignas(64) uint32_t z[64], reading[64];
    _Alignas(64) uint16_t phase[3][64], sum[64];
    for (int sample = 0; sample < 2; sample++) {
        FX_EACH_V32(i, 64) {
            v32 from = v32_load(stretch->from + i);
            v32 length = v32_min_s(v32_load(stretch->to + i) - from, v32_splat(billows->longest));
            v32_store(z + i, from + v32_mulhi_s(length + length, v32_splat(WAYS_Q31[sample])));
        }
        for (int k = 0; k < 3; k++) {
            fx_read_gauge(&billows->phase_q24[k], stretch->corner, z, true, reading);
            FX_EACH_V32(i, 64)
                v32_store_s16(phase[k] + i, v32_shr_s(v32_shl(v32_load(reading + i), 8), 16));
        }
        FX_EACH_V16(i, 64) {
            v16 noise =
                v16_noise(v16_load(phase[0] + i), v16_load(phase[1] + i), v16_load(phase[2] + i));
            noise = v16_mul_q15(noise, v16_splat(billows->halvings_q13));
            v16_store(sum + i, sample ? v16_load(sum + i) + noise : noise);
        }
    }
    FX_EACH_V32(i, 64)
        v32_store(log_q12 + i, v32_load(log_q12 + i) + v32_load_s16(sum + i));
}
