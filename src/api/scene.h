/* The inside of a scene, shared by the files that implement fixel.h. */
#ifndef FX_API_SCENE_H
#define FX_API_SCENE_H

#include "anim/extent.h"
#include "anim/script.h"
#include "raster/finish.h"
#include "scene/framing.h"

struct fx_scene {
    fx_model model; /* without its texels, and without its geometry unless that was to be kept */
    bool has_geometry;
    fx_script script;
    fx_arena arena;
    fx_arena shape_arenas[FX_MAX_THREADS]; /* one for each thread that loads */
    const fx_surface **surfaces;           /* for each material */
    const fx_shape **shapes;               /* for each primitive; NULL if it is never shown */
    fx_hierarchy hierarchy;
    fx_cast cast;
    fx_extents extents;
    bool has_outline;
    fx_profile outline;             /* over the default clip */
    const fx_texture *surroundings; /* NULL: nothing reflects */
    bool is_in_studio;
    fx_instance floor;
    int camera_node; /* FX_NONE if there is none */
    int default_clip;
    int movable_count, *movables; /* their nodes */
    fx_look look;
    fx_scene_info info;
};

/* A scene as one shot sees it. */
typedef struct fx_moment {
    fx_pose pose;
    fx_camera camera;
    fx_look look; /* the shot's, as a scene file has moved it on */
    fx_snapshot snapshot;
} fx_moment;

/* The clips that a shot can choose from. In a scene file, each model plays its own. */
static inline int fx_scene_clip_count(const fx_scene *scene)
{
    return scene->script.scene ? 0 : scene->model.clip_count;
}

/* The first needs the model's images, and comes before its surfaces are made. */
bool fx_scene_surround(fx_scene *scene, fx_error *err);
fx_surroundings fx_scene_surroundings(const fx_scene *scene, double time);

/* Checks the shot, and builds the moment in `arena`. */
bool fx_scene_moment(const fx_scene *scene, const fx_shot *shot, double aspect, fx_arena *arena,
                     fx_moment *out, fx_error *err);

#endif
