/* Runs the stages of a draw that has effects. */
#include "raster/kernels/effects.h"

void fx_begin_effects(fx_batch *batch)
{
    const fx_draw *draw = batch->draw;
    const fx_stages *stages = draw->stages;
    const bool shades = batch->job == FX_BATCH_SHADE;
    const bool moves_alpha = fx_is_mapped(draw->finish, FX_CHANNEL_ALPHA) &&
                             (stages->warp_q15 || stages->rings.warp_q15);
    batch->needs_depth |= shades ? stages->needs_places
                                 : moves_alpha || stages->front.dissolves || stages->front.creeps;
    if (batch->needs_depth)
        batch->capacity = FX_LIT_BATCH;
    batch->needs_basis = shades && draw->geometry->bases;
    batch->layer_count =
        shades ? draw->finish->layer_count : batch->layer_count | stages->front.creeps;
}

static void measure(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    const fx_stages *stages = batch->draw->stages;
    const bool only_creeps = batch->job == FX_BATCH_ALPHA_TEST && !stages->front.dissolves &&
                             !fx_is_mapped(batch->draw->finish, FX_CHANNEL_ALPHA);
    if (batch->needs_depth && !only_creeps)
        fx_need_places(tile);
    if (stages->front.dissolves || stages->front.creeps)
        fx_find_front(tile);
    if (only_creeps)
        return;
    if (stages->needs_sight && batch->needs_basis)
        fx_find_sight(tile);
    else if (stages->needs_sight)
        v16_fill(batch->effect.facing_q14, 16384, batch->count);
    if (stages->needs_footprints && batch->needs_depth)
        fx_find_footprints(tile);
    if (stages->needs_upright && batch->needs_basis)
        fx_turn_basis(batch, 0, stages->own_to_world.m_q15, batch->effect.upright_q14);
}

static bool tilts(const fx_stages *stages)
{
    return stages->is_triplanar || stages->rings.tilt_q14 || stages->ripples.tilt_q14;
}

static void fetch(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    const fx_stages *stages = batch->draw->stages;
    const int count = batch->count;
    for (int k = 0; k < 2; k++)
        v16_fill(batch->effect.warp_q16[k], 0, count);
    for (int k = 0; k < 3 && tilts(stages); k++)
        v16_fill(batch->effect.tilt_q14[k], 0, count);
    if (stages->rings.tilt_q14 && batch->needs_depth)
        fx_add_rings(tile);
    fx_fetch_warped(tile);
    if (stages->is_triplanar && batch->needs_basis)
        fx_fetch_triplanar(tile);
    for (int c = 0; c < 3 && !fx_is_mapped(batch->draw->finish, FX_CHANNEL_COLOR); c++)
        v16_fill(batch->channel[FX_CHANNEL_COLOR + c], FX_TEXEL_ONE - FX_TEXEL_BIAS, count);
}

static void tilt_normals(fx_batch *batch)
{
    const fx_rotation to_shown = batch->draw->stages->world_to_shown;
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 tilt[3], normal[3];
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            tilt[k] = v16_clamp_s(v16_load(batch->effect.tilt_q14[k] + i), -14000, 14000);
        v16_turn(to_shown.m_q15, tilt, normal);
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            normal[k] = v16_add_sat_s(
                normal[k], v16_mul_q15(v16_load(batch->normal[k] + i), v16_splat(24576)));
        v16_normalize(normal);
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            v16_store(batch->normal[k] + i, normal[k]);
    }
}

static void find_normals(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    const fx_stages *stages = batch->draw->stages;
    if (stages->is_triplanar) /* its normal map has become a tilt */
        for (int k = 0; k < 3; k++)
            v16_fill(batch->channel[FX_CHANNEL_NORMAL + k], k == 2 ? 16256 : -FX_NORMAL_BIAS,
                     batch->count);
    if (stages->detail_q14)
        fx_add_detail(tile);
    fx_find_normals(batch);
    if (stages->ripples.tilt_q14)
        fx_add_ripples(tile);
    if (tilts(stages))
        tilt_normals(batch);
}

void fx_prepare_surface(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    const fx_stages *stages = batch->draw->stages;
    batch->effect.has_places = batch->effect.has_noise = batch->effect.has_front = false;
    measure(tile);
    if (batch->job == FX_BATCH_SHADE || fx_is_mapped(batch->draw->finish, FX_CHANNEL_ALPHA))
        fetch(tile);
    if (!batch->needs_basis)
        return;
    if (stages->coat.is_used)
        fx_add_coat(tile);
    if (stages->sticker_count)
        fx_add_stickers(tile);
    if (batch->draw->shading != FX_SHADE_UNLIT)
        find_normals(tile);
}

/* The direction on the surface that crosses its grooves. */
static void find_grooves(fx_batch *batch)
{
    const fx_draw *draw = batch->draw;
    static const int16_t AS_IT_IS[3][3] = {{FX_TURN_Q15}, {0, FX_TURN_Q15}, {0, 0, FX_TURN_Q15}};
    fx_effect_rows *rows = &batch->effect;
    fx_turn_basis(batch, 3, draw->posed_bases ? AS_IT_IS : draw->turn.m_q15, rows->across);
    const bool runs_along = draw->stages->brushed_q15 > 0;
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 tangent[3], normal[3], across[3];
        FX_UNROLL
        for (int k = 0; k < 3; k++) {
            tangent[k] = v16_shl(v16_load(rows->across[k] + i), 1);
            normal[k] = v16_load(batch->normal[k] + i);
            v16_store(rows->true_mirror[k] + i, v16_load(batch->mirror[k] + i));
        }
        FX_UNROLL
        for (int k = 0; k < 3; k++) {
            int a = (k + 1) % 3, b = (k + 2) % 3;
            across[k] =
                runs_along ? v16_mul_q15(normal[a], tangent[b]) - v16_mul_q15(normal[b], tangent[a])
                           : tangent[k];
        }
        v16_normalize(across);
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            v16_store(rows->across[k] + i, across[k]);
    }
}

/* The world is cut into cubes of one or two pixels. A few have a grain, which flashes when the eye
 * meets its own angle, and in proportion to the light of lamps. */
static void add_glitter(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    const fx_stages *stages = batch->draw->stages;
    fx_effect_rows *rows = &batch->effect;
    const int count = batch->count;
    if (stages->needs_sight) { /* a slant must not widen the grains */
        v16_fill(rows->facing_q14, 16384, count);
        fx_find_footprints(tile);
    }
    for (int k = 0; k < 3; k++)
        fx_read_phase(batch, &stages->grains[k], rows->at[k]);
    FX_EACH_V16(i, count) {
        v16 level = v16_load(rows->footprint_q8 + i) - v16_splat(stages->log_grain_q8);
        v16 mask = v16_splat(0xffff), hash = v16_splat(0), left = level;
        FX_UNROLL
        for (int bits = 4; bits; bits /= 2) {
            v16 is_past = v16_less_s(v16_splat(bits * 256 - 1), left);
            mask = v16_select(is_past, v16_shl(mask, bits), mask);
            left -= is_past & v16_splat(bits * 256);
        }
        FX_UNROLL
        for (int k = 0; k < 3; k++) {
            hash ^= v16_load(rows->at[k] + i) & mask;
            hash = v16_mul(hash, v16_splat(40503)) ^ v16_mulhi_u(hash, v16_splat(56809));
        }
        v16 angle = v16_mul(hash, v16_splat(26317)) + v16_load(batch->mirror[0] + i) * 2 +
                    v16_load(batch->mirror[1] + i) * 3;
        v16 flash = v16_ramp(v16_splat(4096) - v16_magnitude(angle), 4096);
        flash &= v16_less_s(v16_shr_u(hash, 1), v16_splat(stages->glitter_q15 / 3));
        flash = v16_mul_q15(v16_mul_q15(flash, flash), v16_ramp(v16_splat(9 * 256) - level, 512));
        v16 lit = v16_shr_u(v16_load(batch->diffuse[1] + i), 1);
        flash = v16_mul_q15(flash, v16_ramp(lit, fx_max(8192 >> 2 * batch->range_exponent, 1)));
        v16 spark = v16_shl(v16_mul_q15(v16_load(batch->color[1] + i), flash), 1);
        FX_UNROLL
        for (int c = 0; c < 3; c++)
            v16_store(
                batch->color[c] + i,
                v16_min_u(v16_load(batch->color[c] + i) + spark,
                          v16_splat(tile->frame->keeps_highlights ? 4 * FX_WHITE : FX_WHITE)));
    }
    fx_note_batch(tile, "glitter");
}

static void add_rim(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    const fx_stages *stages = batch->draw->stages;
    const int count = batch->count, width = stages->rim_width_q14;
    const v16 color[3] = {v16_splat(stages->rim[0]), v16_splat(stages->rim[1]),
                          v16_splat(stages->rim[2])};
    FX_EACH_V16(i, count) {
        v16 mirror[3], normal[3];
        fx_load3(batch->mirror[0], i, mirror);
        fx_load3(batch->normal[0], i, normal);
        v16 slant = v16_ramp(v16_splat(width) - v16_dot3(mirror, normal), width);
        slant = v16_mul_q15(slant, slant);
        FX_UNROLL
        for (int c = 0; c < 3; c++)
            fx_add_light(tile, batch->color[c] + i, v16_mul_q15(slant, color[c]));
    }
    fx_note_batch(tile, "rim");
}

void fx_light_surface(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    const fx_stages *stages = batch->draw->stages;
    const bool reflects = stages->reflection.surroundings != NULL;
    if (batch->needs_depth)
        fx_reflect_rays(batch);
    if (stages->brushed_q15)
        find_grooves(batch);
    fx_sum_lamps(tile, batch);
    for (int k = 0; k < 3 && stages->brushed_q15; k++)
        fx_copy_row(batch->mirror[k], batch->effect.true_mirror[k], batch->count);
    if (stages->shapes_lamps && batch->has_sums)
        fx_note_rows(tile, stages->brushed_q15 ? "brushed" : "contrast and sheen", "sum of light",
                     stages->brushed_q15 ? batch->highlight[0] : batch->diffuse[0], 3,
                     FX_AS_UNSIGNED(16 - 2 * batch->range_exponent));
    if (reflects && stages->reflection.metal_q15 && batch->has_sums)
        fx_dim_metal(batch);
    fx_color_lit(tile, batch);
    fx_note_batch(tile, "lamps");
    if (stages->glitter_q15 && batch->has_sums)
        add_glitter(tile);
    if (reflects)
        fx_reflect_surroundings(tile);
    if (stages->rim_width_q14)
        add_rim(tile);
}
