/* Runs a batch through the stages that its draw needs. */
#include "raster/kernels/air.h"
#include "raster/kernels/effects.h"
#include "raster/kernels/encode.h"
#include "raster/kernels/scanlines.h"

/* Without highlights, light from suns is the same wherever a pixel is. */
static bool needs_places(const fx_viewpoint *view, const fx_draw *draw)
{
    return draw->shading == FX_SHADE_LIT && (draw->finish->is_shiny || view->has_local_lamps);
}

void fx_begin_batches(fx_tile *tile, const fx_draw *draw, fx_batch_job job)
{
    fx_batch *batch = &tile->batch;
    bool shades = job == FX_BATCH_SHADE;
    batch->draw = draw;
    batch->job = job;
    batch->cell = NULL;
    batch->count = batch->span_count = 0;
    batch->needs_basis = shades && draw->shading != FX_SHADE_UNLIT;
    batch->needs_depth = shades && needs_places(tile->view, draw);
    batch->capacity = batch->needs_depth ? FX_LIT_BATCH : FX_BATCH;
    bool must_spread = !shades || draw->finish->coverage == FX_BLENDED || draw->keeps_triangles;
    batch->least_spread_eighths = must_spread ? 0 : batch->needs_depth ? 7 : 5;
    batch->layer_count = batch->needs_basis ? draw->finish->layer_count
                         : shades           ? fx_is_mapped(draw->finish, FX_CHANNEL_COLOR)
                                            : fx_is_mapped(draw->finish, FX_CHANNEL_ALPHA);
    if (FX_RARELY(draw->stages))
        fx_begin_effects(batch);
}

void fx_centre_batch(fx_tile *tile, int32_t depth)
{
    fx_batch *batch = &tile->batch;
    batch->centre_depth = depth;
    batch->depth_span = fx_depth_span(tile->view, depth);
    batch->has_one_basis = false;
}

/* `brightest` is 0 if no product can pass it. */
FX_INLINE void scale_texels_by(fx_batch *batch, const int16_t factor_q15[3], int brightest,
                               bool has_colors)
{
    const int count = batch->count;
    const v16 factor[3] = {v16_splat(factor_q15[0]), v16_splat(factor_q15[1]),
                           v16_splat(factor_q15[2])};
    FX_EACH_V16(i, count) {
        FX_UNROLL
        for (int c = 0; c < 3; c++) {
            v16 texel =
                v16_load(batch->channel[FX_CHANNEL_COLOR + c] + i) + v16_splat(FX_TEXEL_BIAS);
            if (has_colors) {
                v16 color = v16_clamp_s(v16_load(batch->vertex_color_q14[c] + i), 0, 16383);
                v16 root_q15 = v16_shl(v16_encode(v16_shl(color, 2)), 3);
                texel = v16_mul_q15(texel, v16_add_sat_s(root_q15, v16_shr_u(root_q15, 8)));
            }
            texel = v16_mul_q15(texel, factor[c]);
            v16_store(batch->color[c] + i,
                      brightest ? v16_min_s(texel, v16_splat(brightest)) : texel);
        }
    }
}

/* Texels are stored as roots already, so even light, or none, is one product for each channel. */
static void scale_texels(const fx_tile *tile, fx_batch *batch, const int16_t factor_q15[3])
{
    int brightest = tile->frame->keeps_highlights ? 32767 : FX_WHITE;
    if (batch->draw->geometry->colors_q14)
        scale_texels_by(batch, factor_q15, brightest, true);
    else if (fx_max(factor_q15[0], fx_max(factor_q15[1], factor_q15[2])) * FX_TEXEL_ONE <
             (brightest << 15) + 16384)
        scale_texels_by(batch, factor_q15, 0, false);
    else
        scale_texels_by(batch, factor_q15, brightest, false);
}

static void color_by_normal(fx_batch *batch)
{
    const v16 scale = v16_splat(FX_WHITE / 2 * 32768 / FX_UNIT_Q15);
    for (int c = 0; c < 3; c++)
        FX_EACH_V16(i, batch->count)
            v16_store(batch->color[c] + i,
                      v16_mul_q15(v16_load(batch->normal[c] + i), scale) + v16_splat(FX_WHITE / 2));
}

static void find_alpha(fx_batch *batch)
{
    const int count = batch->count;
    uint16_t *texels = batch->channel[FX_CHANNEL_ALPHA];
    if (!fx_is_mapped(batch->draw->finish, FX_CHANNEL_ALPHA))
        v16_fill(texels, FX_TEXEL_ONE - FX_TEXEL_BIAS, count);
    const v16 factor = v16_splat(batch->draw->finish->alpha_q15);
    FX_EACH_V16(i, count)
        v16_store(batch->alpha_q15 + i,
                  v16_mulhi_u(v16_shl(v16_load(texels + i), 1) ^ 0x8000, factor));
    if (!batch->draw->geometry->colors_q14)
        return;
    FX_EACH_V16(i, count) {
        v16 own = v16_max_s(v16_load(batch->vertex_color_q14[3] + i), v16_splat(0));
        v16_store(batch->alpha_q15 + i,
                  v16_mul_q15(v16_load(batch->alpha_q15 + i), v16_add_sat_s(own, own)));
    }
}

void fx_commit_solid_pixels(fx_tile *tile)
{
    const fx_batch *batch = &tile->batch;
    const v16 highest_hole = v16_splat(batch->draw->finish->cutoff_q15 - 1);
    fx_patch patches[sizeof batch->spans / sizeof *batch->spans];
    int count = 0;
    for (const fx_span *span = batch->spans; span < batch->spans + batch->span_count; span++) {
        uint64_t solid = 0;
        FX_EACH_V16(i, span->count)
            solid |= (uint64_t)v16_mask_bits(
                         v16_less_s(highest_hole, v16_load(batch->alpha_q15 + span->first + i)))
                     << i;
        solid = (solid & span->mask) << span->first_slot % 64;
        patches[count] = (fx_patch){solid, span->triangle, span->first_slot / 64u};
        count += solid != 0;
    }
    fx_uses_scanlines(tile->view) ? fx_commit_by_rows(tile, patches, count)
                                  : fx_commit_patches(tile, patches, count);
}

static void find_colors(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    if (batch->draw->shading == FX_SHADE_UNLIT) {
        scale_texels(tile, batch, batch->draw->finish->unlit_q15);
        return;
    }
    if (batch->draw->shading == FX_SHADE_NORMAL) {
        if (!batch->draw->stages)
            fx_find_normals(batch);
        color_by_normal(batch);
        return;
    }
    if (FX_RARELY(batch->draw->stages)) {
        fx_light_surface(tile);
        return;
    }
    int16_t factor_q15[3];
    if (FX_RARELY(tile->view->probe))
        fx_find_normals(batch);
    if (fx_light_evenly(tile, batch, factor_q15)) {
        scale_texels(tile, batch, factor_q15);
        return;
    }
    if (!FX_RARELY(tile->view->probe))
        fx_find_normals(batch);
    if (batch->draw->finish->is_shiny)
        fx_reflect_rays(batch);
    fx_sum_lamps(tile, batch);
    fx_color_lit(tile, batch);
}

void fx_finish_batch(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    if (!batch->count)
        return;
    FX_TELL(tile->view, filled, tile);
    const bool has_effects = batch->draw->stages != NULL;
    if (FX_RARELY(has_effects)) {
        fx_prepare_surface(tile);
    } else {
        fx_find_texels(batch);
        if (batch->needs_depth)
            fx_find_places(tile, batch); /* while the texels arrive */
        fx_fetch_texels(batch);
    }
    if (batch->job == FX_BATCH_ALPHA_TEST || batch->draw->finish->coverage == FX_BLENDED) {
        find_alpha(batch);
        if (FX_RARELY(has_effects))
            fx_cut_holes(tile);
    }
    FX_TELL(tile->view, fetched, tile);
    if (batch->job == FX_BATCH_ALPHA_TEST) {
        fx_commit_solid_pixels(tile);
    } else {
        find_colors(tile);
        FX_TELL(tile->view, colored, tile);
        if (FX_RARELY(has_effects))
            fx_light_edge(tile);
        if (tile->view->air && batch->draw->finish->coverage == FX_BLENDED) {
            fx_veil_batch(tile);
            fx_note_batch(tile, "fog");
        }
        fx_store_batch(tile);
    }
    batch->count = batch->span_count = 0;
}
