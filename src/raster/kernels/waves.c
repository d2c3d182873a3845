/* Moves the vertices of water with its waves. */
#include "raster/kernels/geometry_pass.h"
#include "raster/kernels/water.h"

/* Within 0.2%. */
FX_INLINE v16 v16_sine(v16 turn_q16)
{
    v16 rough = v16_rough_sine(turn_q16);
    return v16_mul_q15(rough, v16_splat(25395) + v16_mul_q15(v16_abs(rough), v16_splat(7372)));
}

FX_INLINE void add_wave(const fx_wave *wave, bool is_ridged, v16 phase, v16 moved[3])
{
    if (is_ridged) {
        v16 arch = v16_sine(v16_shr_u(phase, 1));
        moved[1] += v16_mul_q15(v16_splat(32767) - arch - arch, v16_splat(wave->height_q15));
        return;
    }
    v16 sine = v16_sine(phase);
    moved[0] -= v16_mul_q15(sine, v16_splat(wave->shift_q15[0]));
    moved[1] += v16_mul_q15(v16_sine(phase + v16_splat(16384)), v16_splat(wave->height_q15));
    moved[2] -= v16_mul_q15(sine, v16_splat(wave->shift_q15[1]));
}

void fx_ride_waves(fx_cluster_vertices *vertices)
{
    const fx_swell *swell = vertices->draw->swell;
    const int count = fx_padded(vertices->cluster->vertex_count);
    const int32_t *rest[3];
    for (int k = 0; k < 3; k++)
        rest[k] = vertices->draw->geometry->position[k] + vertices->cluster->first_vertex;
    _Alignas(64) uint16_t rows[3][FX_CLUSTER_VERTICES]; /* x, freedom and z; then how each moves */
    FX_EACH_V32(i, count) {
        v32 inside = v32_splat((1 << FX_WAVE_FADE_BITS) - 1);
        for (size_t k = 0; k < 2; k++) {
            v32 place =
                v32_mulhi_s(v32_load(rest[2 * k] + i), v32_splat((uint32_t)swell->to_place[k])) +
                (uint32_t)swell->place_q16[k];
            inside = v32_min_s(inside, (uint32_t)swell->bounds_q16[k] - v32_abs(place));
            v32_store_s16(rows[2 * k] + i, v32_shr_s(v32_shl(place, 16), 16));
        }
        v32_store_s16(rows[1] + i,
                      v32_shl(v32_max_s(inside, v32_splat(0)), 15 - FX_WAVE_FADE_BITS));
    }
    FX_EACH_V16(i, count) {
        v16 x = v16_load(rows[0] + i), freedom = v16_load(rows[1] + i), z = v16_load(rows[2] + i);
        v16 moved[3] = {v16_splat(0), v16_splat(0), v16_splat(0)};
        for (const fx_wave *wave = swell->waves; wave < swell->waves + FX_WAVE_COUNT; wave++)
            add_wave(wave, swell->is_ridged, v16_wave_phase(wave, x, z), moved);
        for (int k = 0; k < 3; k++)
            v16_store(rows[k] + i, v16_mul_q15(moved[k], freedom));
    }
    for (int k = 0; k < 3; k++)
        FX_EACH_V32(i, count)
            v32_store(vertices->clip[k] + i,
                      v32_load(rest[k] + i) + v32_mulhi_s(v32_shl(v32_load_s16(rows[k] + i), 16),
                                                          v32_splat((uint32_t)swell->reach[k])));
}
