#include "scene/rig.h"

#include "scene/framing.h"

void fx_default_rig(const fx_camera *camera, fx_placed_light out[FX_RIG_LIGHTS])
{
    fx_placed_light key = {
        .light = {.name = "key", .color = {1, 0.93f, 0.82f}, .intensity = 2.5f},
        .direction = {0.5, -0.8, -0.55},
    };
    fx_placed_light fill = {
        .light = {.name = "fill",
                  .color = {0.86f, 0.92f, 1},
                  .intensity = 1.25f,
                  .casts_no_shadow = true},
    };
    /* Off to one side, or it would flatten the forms as a flash does. */
    fx_camera_axes axes = fx_axes_of(camera);
    for (int i = 0; i < 3; i++)
        fill.direction[i] = axes.forward[i] - 0.55 * axes.right[i] - 0.25 * axes.up[i];
    fx_normalize(key.direction);
    fx_normalize(fill.direction);
    out[0] = key;
    out[1] = fill;
}

fx_look fx_default_look(float exposure)
{
    return (fx_look){
        .ambient = {0.13f / exposure, 0.135f / exposure, 0.15f / exposure},
        .exposure = exposure,
        .emission = 1,
        .tonemap = FX_TONEMAP_FILMIC,
        .bloom = 1,
        .background = 0x262b35,
        .shadows = true,
    };
}
