/* Quantises the pictures that effects look up: surroundings, decals and a spot's pattern. */
#include "scene/describe_effects.h"
#include "scene/surroundings.h"

#include "base/fixed.h"

void fx_describe_reflection(const fx_describer *d, const fx_surface *surface, fx_reflection *out)
{
    const fx_surroundings *around = &d->snapshot->surroundings;
    const fx_gloss *gloss = &surface->gloss;
    if (!around->texture || !fx_may_reflect(surface))
        return;
    const fx_finish *finish = &surface->finish;
    const bool has_metal_map = fx_is_mapped(finish, FX_CHANNEL_METALNESS);
    double roughness = gloss->roughness * surface->mean_roughness;
    fx_affine map_to_view = fx_affine_mul(&d->optics.to_view, &around->world);
    *out = (fx_reflection){
        .surroundings = around->texture,
        .to_map = fx_make_rotation(&map_to_view, true, FX_HALFWAY_Q15 / 32768.0),
        .level = fx_surroundings_level(around->texture, roughness),
        .metal_q15 = fx_to_q(gloss->metalness * (has_metal_map ? 1 : surface->mean_metalness), 15),
        .strength_q15 =
            fx_to_q(sqrt(surface->effects.fixed ? surface->effects.fixed->reflection : 0), 15),
        .roughness_q15 = fx_to_q(gloss->roughness, 15)};
    for (int c = 0; c < 3; c++) {
        double gain = around->gain[c] * (around->ignores_exposure ? 1 : d->look->exposure);
        out->gain_q15[c] = fx_to_q(fx_min_real(sqrt(gain), 4) * FX_WHITE / FX_TEXEL_ONE, 15);
        out->tint_q15[c] = fx_to_q(sqrt(finish->albedo_q16[c] / 65536.0), 15);
    }
}

/* The picture's first layer, sent to the rows for look-ups. */
static fx_layer lookup_layer(const fx_surface *picture)
{
    fx_layer layer = picture->finish.layers[0];
    for (int b = 0; b < 4 && layer.channels[b] != FX_CHANNEL_UNUSED; b++)
        layer.channels[b] = (uint8_t)(FX_CHANNEL_LOOKUP + b);
    return layer;
}

static bool describe_sticker(const fx_describer *d, const fx_decal *decal, fx_sticker *out)
{
    fx_affine to_box;
    if (!decal->picture->finish.layer_count || !fx_affine_invert(&decal->world, &to_box))
        return false;
    *out = (fx_sticker){.layer = lookup_layer(decal->picture),
                        .flatten_q15 = fx_to_q(decal->flatten, 15),
                        .alpha_q15 = fx_to_q(decal->alpha, 15)};
    double facing[3] = {to_box.m[2][0], to_box.m[2][1], to_box.m[2][2]};
    fx_normalize(facing);
    for (int k = 0; k < 3; k++) {
        double per_unit = k == 1 ? -16384 : 16384;
        out->box[k] = fx_make_ruler(&d->optics, to_box.m[k], per_unit, per_unit * to_box.m[k][3]);
        out->facing_q15[k] = fx_to_q(facing[k], 15);
        out->color_q15[k] = fx_to_q(sqrt(decal->color[k]), 15);
    }
    for (int k = 0; k < 2; k++) {
        out->corner_q16[k] = (uint16_t)fx_round_within(decal->corner[k] * 65536, 0, 65535);
        out->span_q16[k] = (uint16_t)fx_round_within(decal->span[k] * 65536, 0, 65535);
    }
    double texels = decal->span[0] * out->layer.texture->levels[0].width;
    out->log_texel_q8 = fx_log_q8(2 / (sqrt(fx_dot(to_box.m[0], to_box.m[0])) * texels));
    return true;
}

static bool may_land_on(const fx_decal *decal, const fx_box *bounds)
{
    const fx_box box = fx_box_transformed(&(fx_box){{-1, -1, -1}, {1, 1, 1}}, &decal->world);
    bool overlaps = true;
    for (int k = 0; k < 3; k++)
        overlaps &= box.min[k] <= bounds->max[k] && box.max[k] >= bounds->min[k];
    return overlaps;
}

/* What is skinned walks through a decal untouched. */
int fx_describe_stickers(const fx_describer *d, const fx_instance *instance, const fx_sticker **out)
{
    const fx_snapshot *snapshot = d->snapshot;
    if (!snapshot->decal_count || instance->is_backdrop || instance->joints ||
        instance->surface->is_unlit)
        return 0;
    const fx_box bounds = fx_instance_bounds(instance);
    fx_sticker *stickers = NULL;
    int count = 0;
    for (int i = 0; i < snapshot->decal_count; i++) {
        if (!may_land_on(&snapshot->decals[i], &bounds))
            continue;
        stickers = fx_arena_grow(d->arena, stickers, (size_t)count, sizeof *stickers);
        if (!stickers)
            return 0;
        count += describe_sticker(d, &snapshot->decals[i], &stickers[count]);
    }
    *out = stickers;
    return count;
}

const fx_slide *fx_describe_slide(const fx_describer *d, const fx_placed_light *light)
{
    enum { USUAL_THROW = 4 };
    fx_slide *slide = light->pattern->finish.layer_count ? FX_NEW(d->arena, fx_slide, 1) : NULL;
    if (!slide)
        return NULL;
    slide->layer = lookup_layer(light->pattern);
    double sides[2][3], reach = fx_tan(fx_clamp_real(light->light.outer_angle, 0.001, 1.3));
    fx_cross(light->direction, light->up, sides[0]);
    fx_cross(light->direction, sides[0], sides[1]);
    double scale = 16384.0 / FX_UNIT_Q15 / reach;
    while (scale >= 1) {
        scale /= 2;
        slide->shift++;
    }
    for (int k = 0; k < 2; k++) {
        fx_affine_vector(&d->optics.to_view, sides[k], sides[k]);
        fx_normalize(sides[k]);
        for (int c = 0; c < 3; c++) /* the rows point towards the lamp */
            slide->axes_q15[k][c] = fx_to_q(-sides[k][c] * scale, 15);
    }
    /* One level serves the whole pattern: that for where it would fall after a usual throw. */
    double spot[3];
    for (int k = 0; k < 3; k++)
        spot[k] = light->position[k] + USUAL_THROW * light->direction[k] - d->optics.eye[k];
    double pixel = (d->optics.is_parallel ? 1 : fx_normalize(spot)) / d->optics.focal;
    slide->lod_q8 =
        fx_log_q8(pixel * slide->layer.texture->levels[0].width / (2 * reach * USUAL_THROW));
    return slide;
}
