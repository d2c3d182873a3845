/* Moves posed vertices: foliage sways, and the caster of what dissolves is pressed flat. It works
 * in clip space, so a mesh and the outline that casts its shadow move alike. */
#include "raster/kernels/geometry_pass.h"

FX_INLINE v32 read_at(const fx_clip_ruler *ruler, const v32 clip[3])
{
    return v32_dot3_hi(clip, ruler->slope) + ruler->at;
}

FX_INLINE v32 within_unit(v32 q15)
{
    return v32_min_s(v32_max_s(q15, v32_splat(0)), v32_splat(32767));
}

/* Nearly the sine of Q16 turns, in Q15. */
FX_INLINE v32 wave_q15(v32 phase)
{
    v32 x = v32_shr_s(v32_shl(phase, 16), 16);
    return v32_shr_s(v32_mul_short(x, 32767 - v32_abs(x)), 13);
}

void fx_bend_vertices(fx_cluster_vertices *vertices)
{
    const fx_bend bend = *vertices->draw->bend;
    const int count = vertices->cluster->vertex_count;
    FX_EACH_V32(i, count) {
        v32 clip[3];
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            clip[k] = v32_load(vertices->clip[k] + i);
        if (bend.sways) {
            v32 height = within_unit(read_at(&bend.height_q15, clip));
            v32 give = bend.curves ? v32_shr_u(v32_mul_short(height, height), 15) : height;
            v32 gust = v32_mul(give, wave_q15(read_at(&bend.phase[0], clip)));
            v32 flutter = v32_mul(give, wave_q15(read_at(&bend.phase[1], clip)));
            FX_UNROLL
            for (int k = 0; k < 3; k++)
                clip[k] += v32_mulhi_s(gust, v32_splat((uint32_t)bend.push[0][k])) +
                           v32_mulhi_s(flutter, v32_splat((uint32_t)bend.push[1][k]));
        }
        v32 gone = v32_shl(within_unit(read_at(&bend.gone_q15, clip)), 16);
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            v32_store(vertices->clip[k] + i,
                      clip[k] + v32_mulhi_s(gone, v32_splat((uint32_t)bend.press[k])));
    }
}
