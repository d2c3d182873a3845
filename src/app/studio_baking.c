/* The animation options: techniques, knobs and morph weights. */
#include "app/studio.h"

#include <string.h>

#include "app/progress.h"

bool studio_wants_bakes(const settings *set)
{
    return set->compares || set->technique != FX_TECHNIQUE_FILE || set->in_place ||
           set->shot.crowd > 1;
}

bool check_animation_options(const request *r, fx_error *err)
{
    const settings *set = &r->settings;
    if (request_has(r, "fade") != request_has(r, "fade-to"))
        return fx_fail(err, FX_BAD_ARGUMENT, "--fade and --fade-to go together");
    for (fx_knob knob = 0; knob < FX_KNOB_COUNT && !set->compares; knob++) {
        const fx_knob_info *info = fx_knob_get_info(knob);
        if (set->knobs[knob] && set->technique != info->technique)
            return fx_fail(err, FX_BAD_ARGUMENT, "--%s needs --technique %s", info->name,
                           fx_technique_name(info->technique));
    }
    return true;
}

fx_bake_desc studio_bake_desc(const studio *s, fx_technique technique, int clip)
{
    fx_bake_desc desc = {.technique = technique,
                         .clip = clip,
                         .in_place = s->settings.in_place,
                         .renderer = s->renderer,
                         .look = &s->settings.shot.look};
    memcpy(desc.knobs, s->settings.knobs, sizeof desc.knobs);
    return desc;
}

fx_bake *studio_bake(const studio *s, const fx_bake_desc *desc, fx_error *err)
{
    fx_error cause;
    fx_bake *bake = fx_bake_create(s->scene, desc, &cause);
    progress bar = progress_start("per cent baked", 100);
    bool ok = bake != NULL;
    while (ok && !fx_bake_get_info(bake)->is_done) {
        ok = fx_bake_step(bake, &cause);
        progress_update(&bar, (int)(100 * fx_bake_get_info(bake)->progress));
    }
    progress_finish(&bar);
    if (ok)
        return bake;
    fx_bake_destroy(bake);
    fx_fail(err, cause.status, "%s: %s: %s", s->file, fx_technique_name(desc->technique),
            cause.message);
    return NULL;
}

bool studio_animate(studio *s, fx_shot *shot, fx_error *err)
{
    const settings *set = &s->settings;
    if (!shot->settings) {
        shot->settings = set->morphs.items;
        shot->setting_count = set->morphs.count;
    }
    bool is_at_rest = shot->clip < 0 && set->scene->clip_count > 0;
    bool is_baked = shot->bake || (set->scene->is_scene_file && !set->in_place && shot->crowd <= 1);
    if (is_baked || set->compares || is_at_rest || !studio_wants_bakes(set))
        return true;
    if (!s->bake || fx_bake_get_info(s->bake)->clip != shot->clip) {
        fx_bake_desc desc = studio_bake_desc(s, set->technique, shot->clip);
        fx_bake_destroy(s->bake);
        s->bake = studio_bake(s, &desc, err);
        if (!s->bake)
            return false;
        fx_bake_trim(s->bake);
    }
    shot->bake = s->bake;
    return true;
}
