/* What a scene's shiny things reflect: its environment, else its sky, else a studio if it is lit by
 * the default rig. A scene with lights of its own and neither of those reflects nothing. */
#include "api/scene.h"

#include "scene/surroundings.h"

static bool has_lights(const fx_model *model)
{
    for (int i = 0; i < model->node_count; i++)
        if (model->nodes[i].light != FX_NONE && !model->nodes[i].is_hidden)
            return true;
    return false;
}

static bool wants_surroundings(const fx_model *model)
{
    for (const fx_material *m = model->materials; m < model->materials + model->material_count; m++)
        if ((m->effects.fixed && m->effects.fixed->reflection > 0) ||
            (m->metalness > 0 && !m->unlit && !m->is_classic &&
             (m->roughness < FX_ROUGHEST_MIRROR || m->maps[FX_MAP_ROUGHNESS].image != FX_NONE)))
            return true;
    return false;
}

bool fx_scene_surround(fx_scene *scene, fx_error *err)
{
    fx_model *model = &scene->model;
    const fx_script *script = &scene->script;
    int holder = script->environment ? script->environment->material
                 : script->sky       ? model->primitives[script->sky->primitive].material
                                     : FX_NONE;
    int image = holder == FX_NONE ? FX_NONE : model->materials[holder].maps[FX_MAP_COLOR].image;
    if (script->environment) /* it is never drawn itself */
        model->materials[holder].maps[FX_MAP_COLOR].image = FX_NONE;
    scene->is_in_studio = image == FX_NONE;
    if (!model->material_count || !wants_surroundings(model) ||
        (scene->is_in_studio && has_lights(model)))
        return true;
    fx_map_metalness(model);
    scene->surroundings =
        fx_make_surroundings(scene->is_in_studio ? NULL : &model->images[image], &scene->arena);
    return scene->surroundings || fx_fail_memory(err);
}

fx_surroundings fx_scene_surroundings(const fx_scene *scene, double time)
{
    fx_surroundings out = {.texture = scene->surroundings,
                           .gain = {FX_STUDIO_GAIN, FX_STUDIO_GAIN, FX_STUDIO_GAIN},
                           .world = FX_IDENTITY};
    if (!out.texture || scene->is_in_studio)
        return out;
    const fx_script *script = &scene->script;
    const fx_environment_keys *own = script->environment;
    const fx_instant when = {.time = fx_script_time(script, time)};
    fx_keyed_vector(own ? &own->tint : &script->sky->tint, when, out.gain);
    double turn = fmod(fx_keyed_number(own ? &own->turn : &script->sky->turn, when), 360);
    double sine = fx_sin(turn * (FX_PI / 180)), cosine = fx_cos(turn * (FX_PI / 180));
    out.world = (fx_affine){{{cosine, 0, sine}, {0, 1, 0}, {-sine, 0, cosine}}};
    out.ignores_exposure = !own; /* as the sky itself does */
    return out;
}
