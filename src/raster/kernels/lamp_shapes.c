/* What effects do with each lamp: brushed highlights, sand's contrast and sheen, and slides. */
#include "raster/kernels/effects.h"

/* Grooves scatter light across themselves, so that part of the chord from the mirror direction to
 * the lamp counts for less. The lamp's own stage then sees an ordinary highlight. */
static void stretch_highlight(fx_batch *batch, int amount_q15)
{
    const fx_effect_rows *rows = &batch->effect;
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 mirror[3], across[3], toward[3];
        fx_load3(rows->true_mirror[0], i, mirror);
        fx_load3(rows->across[0], i, across);
        fx_load3(batch->toward[0], i, toward);
        v16 apart = v16_sub_sat_s(v16_dot3(mirror, across), v16_dot3(toward, across));
        apart = v16_mul_q15(apart, v16_splat(amount_q15));
        FX_UNROLL
        for (int k = 0; k < 3; k++) {
            v16 half = v16_mul_q15(across[k], apart);
            v16_store(batch->mirror[k] + i, v16_sub_sat_s(v16_sub_sat_s(mirror[k], half), half));
        }
    }
}

/* Contrast takes the cosine c towards 1 - (1 - c)^3, so that light arrives all at once beyond the
 * terminator. Sheen is a highlight as wide as the fourth power, in the surface's own colour. */
static void add_soft_light(fx_batch *batch, const fx_lamp *lamp)
{
    const fx_stages *stages = batch->draw->stages;
    const v16 contrast = v16_splat(stages->contrast_q15), sheen = v16_splat(stages->sheen_q15);
    v16 color[3];
    for (int c = 0; c < 3; c++)
        color[c] = v16_splat((int)fx_min64(
            (int64_t)lamp->color_q16[c] * batch->draw->finish->albedo_q16[c] >> 16, 65535));
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 toward[3], normal[3], mirror[3];
        fx_load3(batch->toward[0], i, toward);
        fx_load3(batch->normal[0], i, normal);
        fx_load3(batch->mirror[0], i, mirror);
        v16 left = v16_splat(32767) - v16_shl(v16_clamp_s(v16_dot3(normal, toward), 0, 16383), 1);
        v16 cubed = v16_mul_q15(v16_mul_q15(left, left), left);
        v16 gloss = v16_shl(v16_clamp_s(v16_dot3(mirror, toward), 0, 16383), 1);
        gloss = v16_mul_q15(gloss, gloss);
        gloss = v16_mul_q15(v16_mul_q15(gloss, gloss), v16_splat(32767) - cubed);
        v16 more = v16_mul_q15(v16_sub_sat_u(left, cubed), contrast) + v16_mul_q15(gloss, sheen);
        more = v16_mulhi_u(more, v16_load(batch->strength + i));
        FX_UNROLL
        for (int c = 0; c < 3; c++)
            v16_store(batch->diffuse[c] + i,
                      v16_add_sat_u(v16_load(batch->diffuse[c] + i), v16_mulhi_u(more, color[c])));
    }
}

void fx_begin_shaped_lamp(fx_batch *batch, const fx_lamp *lamp)
{
    const fx_stages *stages = batch->draw->stages;
    fx_effect_rows *rows = &batch->effect;
    const int count = batch->count;
    /* A slide colours this lamp's light alone, so the sums so far are put aside. */
    rows->has_slide =
        lamp->slide && count &&
        (fx_row_range(batch->strength, count).high | fx_row_range(batch->strength, count).low);
    for (int c = 0; c < 3 && rows->has_slide; c++) {
        FX_EACH_V16(i, count) {
            v16_store(rows->sums[c] + i, v16_load(batch->diffuse[c] + i));
            v16_store(rows->sums[3 + c] + i, v16_load(batch->highlight[c] + i));
            v16_store(batch->diffuse[c] + i, v16_splat(0));
            v16_store(batch->highlight[c] + i, v16_splat(0));
        }
    }
    if (stages && stages->brushed_q15)
        stretch_highlight(batch,
                          stages->brushed_q15 < 0 ? -stages->brushed_q15 : stages->brushed_q15);
    if (stages && (stages->contrast_q15 || stages->sheen_q15))
        add_soft_light(batch, lamp);
}

static void look_up_slide(fx_batch *batch, const fx_lamp *lamp)
{
    const fx_slide slide = *lamp->slide;
    const v16 axis[3] = {v16_splat(lamp->toward_q15[0]), v16_splat(lamp->toward_q15[1]),
                         v16_splat(lamp->toward_q15[2])};
    fx_row *at = batch->effect.at;
    const int count = batch->count, limit = 32767 >> slide.shift;
    FX_EACH_V16(i, count) {
        v16 toward[3];
        fx_load3(batch->toward[0], i, toward);
        v16 cosine = v16_shl(v16_clamp_s(v16_dot3(toward, axis), 4096, 16383), 1);
        v16 per_cosine = v16_min_u(v16_reciprocal_q13(cosine), v16_splat(32767));
        FX_UNROLL
        for (int k = 0; k < 2; k++) {
            const int16_t *way = slide.axes_q15[k];
            const v16 side[3] = {v16_splat(way[0]), v16_splat(way[1]), v16_splat(way[2])};
            v16 part = v16_shl(v16_clamp_s(v16_dot3(toward, side), -limit, limit), slide.shift);
            part = v16_clamp_s(v16_mul_q15(part, per_cosine), -4096, 4095);
            v16_store(at[k] + i, v16_shl(part, 3) ^ 0x8000);
        }
        v16_store(at[2] + i, v16_splat(slide.lod_q8));
    }
    fx_sample(batch, &slide.layer);
}

void fx_end_shaped_lamp(const fx_tile *tile, fx_batch *batch, const fx_lamp *lamp)
{
    const fx_effect_rows *rows = &batch->effect;
    if (!rows->has_slide)
        return;
    look_up_slide(batch, lamp);
    const bool has_alpha = lamp->slide->layer.channels[3] != FX_CHANNEL_UNUSED;
    const int count = batch->count;
    for (int c = 0; c < 3; c++) {
        uint16_t *const sums[2] = {batch->diffuse[c], batch->highlight[c]};
        FX_EACH_V16(i, count) {
            v16 root = v16_shl(fx_texel_at(batch, FX_CHANNEL_LOOKUP + c, i), 1);
            v16 passed = v16_mulhi_u(root, root);
            if (has_alpha) /* where the slide is clear, all the light passes */
                passed =
                    ~v16_mulhi_u(~passed, v16_shl(fx_texel_at(batch, FX_CHANNEL_LOOKUP + 3, i), 1));
            FX_UNROLL
            for (int k = 0; k < 2; k++)
                v16_store(sums[k] + i, v16_add_sat_u(v16_load(rows->sums[3 * k + c] + i),
                                                     v16_mulhi_u(v16_load(sums[k] + i), passed)));
        }
    }
    fx_note_rows(tile, "pattern", "place in its picture", rows->at[0], 2, FX_AS_UNSIGNED(16));
}
