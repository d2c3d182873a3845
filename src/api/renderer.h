/* The inside of a renderer, shared by the files that implement fixel.h. */
#ifndef FX_API_RENDERER_H
#define FX_API_RENDERER_H

#include "api/scene.h"
#include "fixel_inspect.h"
#include "scene/painter.h"

struct fx_renderer {
    fx_painter *painter;
    fx_clock clock;
    fx_arena frame; /* the pose and the snapshot; reset for each frame */
    fx_stats stats;
    const fx_steps *steps;
    fx_arena history; /* of the last pixel that was explained */
};

/* Starts a frame's arena and figures afresh, checks the target, and builds the shot's moment. */
bool fx_renderer_find_moment(fx_renderer *renderer, const fx_scene *scene, const fx_shot *shot,
                             const fx_target *target, fx_moment *moment, fx_error *err);

bool fx_render_inspected(fx_renderer *renderer, const fx_scene *scene, const fx_shot *shot,
                         const fx_moment *moment, const fx_target *target, fx_error *err);

uint64_t fx_renderer_now(const fx_renderer *renderer); /* 0 without a clock */

#endif
