/* Reflects the surroundings. Every factor here is a root, as colours are. */
#include "raster/kernels/effects.h"

FX_INLINE v16 metal_at(const fx_batch *batch, v16 metal_q15, int i)
{
    return fx_is_mapped(batch->draw->finish, FX_CHANNEL_METALNESS)
               ? v16_mul_q15(fx_texel_at(batch, FX_CHANNEL_METALNESS, i), metal_q15)
               : metal_q15;
}

/* A metal scatters little. Some is left, in place of the lamps' broad reflections. */
void fx_dim_metal(fx_batch *batch)
{
    enum { LOST_Q15 = 24000 };
    const v16 most = v16_splat(batch->draw->stages->reflection.metal_q15 * LOST_Q15 >> 15);
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 kept = ~v16_shl(metal_at(batch, most, i), 1);
        FX_UNROLL
        for (int c = 0; c < 3; c++)
            v16_store(batch->diffuse[c] + i, v16_mulhi_u(v16_load(batch->diffuse[c] + i), kept));
    }
}

/* A direction's place in the map is the x and z of the unit vector halfway to the zenith. */
static void look_up(fx_batch *batch)
{
    const fx_reflection *reflection = &batch->draw->stages->reflection;
    const fx_rotation to_map = reflection->to_map;
    fx_row *at = batch->effect.at;
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 mirror[3], half[3];
        fx_load3(batch->mirror[0], i, mirror);
        v16_turn(to_map.m_q15, mirror, half);
        half[1] += v16_splat(FX_UNIT_Q15 * FX_HALFWAY_Q15 >> 15);
        v16_normalize(half);
        FX_UNROLL
        for (int k = 0; k < 2; k++) {
            v16 part = half[2 * (size_t)k];
            part = v16_add_sat_s(part, v16_mul_q15(part, v16_splat(13573))); /* times root 2 */
            v16_store(at[k] + i, part ^ 0x8000);
        }
        v16_store(at[2] + i, v16_splat(reflection->level * 256));
    }
    const fx_layer layer = {.texture = reflection->surroundings,
                            .channels = {FX_CHANNEL_LOOKUP, FX_CHANNEL_LOOKUP + 1,
                                         FX_CHANNEL_LOOKUP + 2, FX_CHANNEL_UNUSED}};
    fx_sample(batch, &layer);
}

/* Face on, glass or water shows a fifth of the root, and a metal its own colour. At a grazing
 * angle, whatever is smooth shows it all. */
void fx_reflect_surroundings(fx_tile *tile)
{
    enum { FACE_ON_Q15 = 6554 };
    fx_batch *batch = &tile->batch;
    const fx_draw *draw = batch->draw;
    const fx_reflection r = draw->stages->reflection;
    const bool has_roughness = fx_is_mapped(draw->finish, FX_CHANNEL_ROUGHNESS);
    const bool has_occlusion = fx_is_mapped(draw->finish, FX_CHANNEL_OCCLUSION);
    const int count = batch->count;
    look_up(batch);
    FX_EACH_V16(i, count) {
        v16 mirror[3], normal[3], rough = v16_splat(r.roughness_q15);
        fx_load3(batch->mirror[0], i, mirror);
        fx_load3(batch->normal[0], i, normal);
        v16 slant = v16_shl(v16_splat(16383) - v16_clamp_s(v16_dot3(mirror, normal), 0, 16383), 1);
        slant = v16_mul_q15(v16_mul_q15(slant, slant), slant);
        if (has_roughness)
            rough = v16_mul_q15(rough, fx_texel_at(batch, FX_CHANNEL_ROUGHNESS, i));
        v16 metal = metal_at(batch, v16_splat(r.metal_q15), i);
        v16 grazing =
            v16_mul_q15(v16_splat(32767) - rough, v16_max_s(metal, v16_splat(r.strength_q15)));
        v16 plain = v16_mul_q15(grazing, v16_splat(FACE_ON_Q15));
        v16 open = has_occlusion ? fx_texel_at(batch, FX_CHANNEL_OCCLUSION, i) : v16_splat(32767);
        metal = v16_splat(32767) - v16_mul_q15(v16_splat(32767) - metal, v16_splat(32767) - metal);
        FX_UNROLL
        for (int c = 0; c < 3; c++) {
            v16 own =
                v16_mul_q15(fx_texel_at(batch, FX_CHANNEL_COLOR + c, i), v16_splat(r.tint_q15[c]));
            if (draw->geometry->colors_q14) {
                v16 rest = v16_splat(16384) - v16_load(batch->vertex_color_q14[c] + i);
                own -= v16_mul_q15(v16_mul_q15(own, v16_add_sat_s(rest, rest)),
                                   v16_splat(16384) + v16_min_s(rest, v16_splat(16383)));
            }
            v16 share = plain + v16_mul_q15(own - plain, metal);
            share += v16_mul_q15(v16_sub_sat_u(grazing, share), slant);
            v16 seen =
                v16_mul_q15(fx_texel_at(batch, FX_CHANNEL_LOOKUP + c, i), v16_splat(r.gain_q15[c]));
            fx_add_light(tile, batch->color[c] + i, v16_mul_q15(seen, v16_mul_q15(share, open)));
        }
    }
    fx_note_rows(tile, "reflection", "place in the surroundings", batch->effect.at[0], 2,
                 FX_AS_UNSIGNED(16));
    fx_note_batch(tile, "reflection");
}
