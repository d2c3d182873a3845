#include "scene/quality.h"

#include "scene/describe.h"
#include "scene/surface.h"

/* A sun that lost its shadows would flood every room, so it gives way only when it is very dim. */
#define SUN_PRIORITY 16
#define SHADOW_FADE 0.25 /* of the least importance that casts: above it, shadows fade in */

const fx_quality_info *fx_quality_get_info(fx_quality quality)
{
    /* clang-format off */
    static const fx_quality_info presets[FX_QUALITY_COUNT] = {
        [FX_QUALITY_HIGH] =   {"high",   0,    true,  true,  true,  0,    1, FX_MAX_CHILD_VIEWS, 1},
        [FX_QUALITY_MEDIUM] = {"medium", 1024, false, true,  true,  0.25, 1, 12, 2},
        [FX_QUALITY_LOW] =    {"low",    256,  false, false, false, 0.8,  2, 4, 4},
    };
    /* clang-format on */
    return &presets[(unsigned)quality < FX_QUALITY_COUNT ? quality : FX_QUALITY_HIGH];
}

fx_look fx_look_at_quality(const fx_look *look)
{
    fx_look cheaper = *look;
    if (!fx_quality_get_info(look->quality)->has_finery)
        cheaper.bloom = cheaper.fog.billows = 0;
    return cheaper;
}

const fx_finish *fx_finish_at_quality(const fx_instance *instance, fx_quality quality,
                                      fx_arena *arena)
{
    const fx_quality_info *preset = fx_quality_get_info(quality);
    const fx_finish *finish = &instance->surface->finish;
    if (preset->blends_levels || finish->layer_count == 0)
        return finish;
    fx_finish *cheaper = fx_arena_copy(arena, finish, 1, sizeof *finish);
    for (int l = 0; cheaper && l < cheaper->layer_count; l++) {
        fx_layer *layer = &cheaper->layers[l];
        layer->blends_levels = false;
        /* A sky's texels are many pixels wide, and would show as a mosaic. */
        if (!preset->filters_texels && !instance->is_backdrop)
            layer->nearest_magnified = layer->nearest_minified = true;
    }
    return cheaper;
}

/* About how brightly a light that casts shines round the eye. It never jumps as either moves. */
static double importance(const fx_placed_light *placed, const double eye[3])
{
    const fx_light *light = &placed->light;
    if (light->casts_no_shadow)
        return 0;
    double power =
        light->intensity * (0.3 * light->color[0] + 0.6 * light->color[1] + 0.1 * light->color[2]);
    if (light->kind == FX_LIGHT_DIRECTIONAL)
        return SUN_PRIORITY * power;
    double gap[3];
    for (int k = 0; k < 3; k++)
        gap[k] = placed->position[k] - eye[k];
    return power / (fx_dot(gap, gap) + (double)light->range * light->range / 4 + 1);
}

/* A stencil shadow is all or nothing. So that one can fade, its light becomes two in one place,
 * of which only the first casts. */
const fx_snapshot *fx_lights_at_quality(const fx_snapshot *snapshot, const double eye[3],
                                        fx_quality quality, fx_arena *arena)
{
    const double share = fx_quality_get_info(quality)->casting_share;
    double least = 0;
    for (int i = 0; share > 0 && i < snapshot->light_count; i++)
        least = fx_max_real(least, share * importance(&snapshot->lights[i], eye));
    if (!(least > 0) || snapshot->has_chosen_casters)
        return snapshot;
    fx_snapshot *cheaper = fx_arena_copy(arena, snapshot, 1, sizeof *snapshot);
    fx_placed_light *lights = FX_NEW_RAW(arena, fx_placed_light, 2 * (size_t)snapshot->light_count);
    if (!cheaper || !lights)
        return NULL;
    cheaper->lights = lights;
    cheaper->has_chosen_casters = true;
    for (int i = 0; i < snapshot->light_count; i++) {
        lights[i] = snapshot->lights[i];
        double casting = (importance(&lights[i], eye) / least - 1) / SHADOW_FADE;
        lights[i].light.casts_no_shadow = !(casting > 0);
        if (casting > 0 && casting < 0.999 && cheaper->light_count < FX_MAX_LIGHTS) {
            fx_placed_light *rest = &lights[cheaper->light_count++];
            *rest = lights[i];
            rest->light.casts_no_shadow = true;
            rest->light.intensity *= (float)(1 - casting);
            lights[i].light.intensity *= (float)casting;
        }
    }
    return cheaper;
}
