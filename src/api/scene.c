/* Loading a scene: read the model, turn it into the pipeline's formats, and drop the rest. */
#include "api/scene.h"

#include "anim/borrow.h"
#include "anim/take.h"
#include "base/jobs.h"
#include "effects/terrain/terrain.h"
#include "effects/water/waters.h"
#include "io/normalize.h"
#include "io/parts.h"
#include "io/read.h"
#include "io/script/read_scene.h"
#include "scene/floor.h"
#include "scene/meter.h"
#include "scene/rig.h"

#include <string.h>

static bool create_surfaces(fx_scene *scene, const fx_jobs *jobs, fx_error *err)
{
    fx_model *model = &scene->model;
    if (!fx_scene_surround(scene, err))
        return false;
    scene->script.surfaces = scene->surfaces = fx_surfaces_take(model, jobs, &scene->arena, err);
    fx_model_free_images(model);
    return scene->surfaces != NULL;
}

typedef struct shape_work {
    fx_scene *scene;
    const bool *is_shown; /* for each primitive */
} shape_work;

static bool create_shape(fx_scene *scene, int index, int thread, fx_error *err)
{
    const fx_primitive *primitive = &scene->model.primitives[index];
    scene->shapes[index] = fx_shape_create(primitive, scene->surfaces[primitive->material],
                                           &scene->shape_arenas[thread], err);
    return scene->shapes[index] != NULL;
}

static void create_shape_if_shown(void *arg, int index, int thread)
{
    const shape_work *work = arg;
    if (work->is_shown[index])
        create_shape(work->scene, index, thread, NULL);
}

static bool create_shapes(fx_scene *scene, const fx_jobs *jobs, fx_error *err)
{
    const fx_model *model = &scene->model;
    scene->shapes = FX_NEW(&scene->arena, const fx_shape *, model->primitive_count);
    bool *is_shown = FX_NEW(&scene->arena, bool, model->primitive_count);
    bool *is_mesh_shown = FX_NEW(&scene->arena, bool, model->mesh_count);
    if (scene->arena.failed)
        return fx_fail_memory(err);
    for (int i = 0; i < model->node_count; i++)
        if (!model->nodes[i].is_hidden && model->nodes[i].mesh != FX_NONE)
            is_mesh_shown[model->nodes[i].mesh] = true;
    for (int i = 0; i < model->mesh_count; i++)
        for (int k = 0; is_mesh_shown[i] && k < model->meshes[i].primitive_count; k++)
            is_shown[model->meshes[i].first_primitive + k] = true;
    if (scene->script.sky)
        is_shown[scene->script.sky->primitive] = true;

    fx_parallel_for(jobs, model->primitive_count, create_shape_if_shown,
                    &(shape_work){scene, is_shown});
    /* The first that failed is tried again, for a message that does not depend on the threads. */
    for (int i = 0; i < model->primitive_count; i++)
        if (is_shown[i] && !scene->shapes[i] && !create_shape(scene, i, 0, err))
            return false;
    return true;
}

static int first_camera_node(const fx_model *model)
{
    int best = FX_NONE;
    for (int i = 0; i < model->node_count; i++) {
        const fx_node *node = &model->nodes[i];
        if (!node->is_hidden && node->lens != FX_NONE &&
            (best == FX_NONE || node->lens < model->nodes[best].lens))
            best = i;
    }
    return best;
}

/* The clip that is seen first is worth a closer frame than the joints' boxes give. */
static bool measure_outline(fx_scene *scene, fx_error *err)
{
    enum { MOST_NODES = 5000 };
    const fx_model *model = &scene->model;
    if (model->clip_count == 0 || model->node_count > MOST_NODES)
        return true;
    fx_figure figure = {
        .model = model, .node_count = model->node_count, .clip = scene->default_clip};
    fx_arena arena = {0};
    fx_take take;
    bool ok = fx_take_init(&take, &figure, scene->shapes, scene->surfaces, false, &arena, err);
    scene->has_outline = ok && !fx_box_is_empty(&take.outline.bounds);
    if (scene->has_outline)
        scene->outline = take.outline;
    fx_arena_free(&arena);
    return ok;
}

static bool choose_look(fx_scene *scene, fx_error *err)
{
    scene->look = scene->script.scene ? fx_script_look(&scene->script, 0) : fx_default_look(1);
    if (scene->script.scene || scene->cast.light_count == 0)
        return true;
    fx_arena arena = {0};
    fx_shot shot = fx_scene_default_shot(scene);
    fx_moment moment;
    fx_metering metering;
    bool ok = fx_scene_moment(scene, &shot, 1, &arena, &moment, err) &&
              (fx_meter(&scene->model, &moment.snapshot, scene->cast.primitives, &moment.camera,
                        &metering) ||
               fx_fail_memory(err));
    if (ok) {
        scene->look = fx_default_look(metering.exposure);
        scene->look.emission = metering.emission;
        scene->look.shadows = !metering.is_shut_out;
    }
    fx_arena_free(&arena);
    return ok;
}

static bool list_target_names(fx_scene *scene, fx_error *err)
{
    const char **names = NULL;
    int count = 0;
    for (int m = 0; m < scene->model.mesh_count; m++) {
        const fx_mesh *mesh = &scene->model.meshes[m];
        for (int t = 0; t < mesh->target_count && count < FX_MAX_MORPH_TARGETS; t++) {
            char spare[16];
            const char *name = fx_target_name(mesh, t, spare);
            int at = 0;
            while (at < count && strcmp(names[at], name) != 0)
                at++;
            if (at < count)
                continue;
            names = fx_arena_grow(&scene->arena, names, (size_t)count, sizeof *names);
            if (!names || !(names[count++] = fx_arena_strdup(&scene->arena, name)))
                return fx_fail_memory(err);
        }
    }
    scene->info.target_name_count = count;
    scene->info.target_names = names;
    return true;
}

static bool describe(fx_scene *scene, fx_error *err)
{
    const fx_model *model = &scene->model;
    fx_clip_info *clips = FX_NEW(&scene->arena, fx_clip_info, model->clip_count);
    if (!clips)
        return fx_fail_memory(err);
    for (int i = 0; i < model->clip_count; i++)
        clips[i] = (fx_clip_info){model->clips[i].name, model->clips[i].seconds,
                                  fx_clip_changes(&model->clips[i])};
    const fx_script *script = &scene->script;
    fx_scene_info *info = &scene->info;
    *info = (fx_scene_info){.nodes = model->node_count,
                            .meshes = model->mesh_count,
                            .materials = model->material_count,
                            .images = model->image_count,
                            .lights = scene->cast.light_count,
                            .cameras = model->lens_count + script->camera_count,
                            .skins = model->skin_count,
                            .clip_count = fx_scene_clip_count(scene),
                            .clips = clips,
                            .warning_count = model->warning_count,
                            .warnings = model->warnings,
                            .is_lone_model = scene->camera_node == FX_NONE && !script->scene &&
                                             !scene->extents.has_ground,
                            .is_scene_file = script->scene != NULL,
                            .moves = script->changes,
                            .seconds = script->scene ? script->scene->length : 0};
    for (int i = 0; i < model->mesh_count; i++)
        info->morph_targets += model->meshes[i].target_count;
    for (int i = 0; i < scene->cast.instance_count; i++) {
        const fx_primitive *primitive = &model->primitives[scene->cast.primitives[i]];
        info->vertices += primitive->vertex_count;
        info->triangles += primitive->topology == FX_TRIANGLES ? primitive->index_count / 3 : 0;
    }
    if (script->terrain) {
        const int *size = script->terrain->heights.size;
        info->vertices += (int64_t)size[0] * size[1];
        info->triangles += (int64_t)2 * (size[0] - 1) * (size[1] - 1);
    }
    for (int i = 0; i < 3 && !fx_box_is_empty(&scene->extents.rest); i++) {
        info->min[i] = scene->extents.rest.min[i];
        info->max[i] = scene->extents.rest.max[i];
    }
    return list_target_names(scene, err);
}

static bool check_placements(const fx_hierarchy *hierarchy, fx_error *err)
{
    for (int i = 0; i < hierarchy->model->node_count; i++)
        for (int k = 0; k < 12; k++)
            if (!(fabs(hierarchy->rest_worlds[i].m[k / 4][k % 4]) <= FLT_MAX))
                return fx_fail(err, FX_BAD_INPUT,
                               "node \"%s\": its parents scale or move it beyond all numbers",
                               hierarchy->model->nodes[i].name);
    return true;
}

static bool build_terrain(fx_scene *scene, const fx_jobs *jobs, fx_error *err)
{
    fx_terrain *terrain = scene->script.terrain;
    if (!terrain)
        return true;
    if (!fx_terrain_build(terrain, scene->surfaces[terrain->material], jobs, err))
        return false;
    fx_box bounds = fx_terrain_bounds(terrain);
    fx_box_add_box(&scene->extents.rest, &bounds);
    return true;
}

static bool prepare(fx_scene *scene, const fx_jobs *jobs, fx_error *err)
{
    fx_arena *arena = &scene->arena;
    fx_waters *waters = scene->script.waters;
    if (waters && !fx_waters_prepare(waters, &scene->model, err))
        return false;
    if (!create_surfaces(scene, jobs, err) || !create_shapes(scene, jobs, err))
        return false;
    bool *is_moved = FX_NEW(arena, bool, scene->model.node_count);
    if (is_moved)
        fx_script_mark_movers(&scene->script, is_moved);
    for (int i = 0; is_moved && waters && i < waters->floater_count; i++)
        is_moved[waters->floaters[i].node] = true;
    for (int i = 0; is_moved && i < scene->movable_count; i++)
        is_moved[scene->movables[i]] = true;
    const fx_terrain *terrain = scene->script.terrain;
    for (int i = 0; is_moved && terrain && i < terrain->rider_count; i++)
        is_moved[terrain->riders[i]] = true;
    if (!is_moved || !fx_hierarchy_init(&scene->hierarchy, &scene->model, is_moved, arena))
        return fx_fail_memory(err);
    if (!check_placements(&scene->hierarchy, err) ||
        !fx_cast_init(&scene->cast, &scene->hierarchy, scene->shapes, scene->surfaces, arena, err))
        return false;
    scene->camera_node = first_camera_node(&scene->model);
    bool frames_clips = scene->camera_node == FX_NONE && !scene->script.scene;
    if (!fx_extents_init(&scene->extents, &scene->cast, frames_clips, arena))
        return fx_fail_memory(err);
    return (!frames_clips || measure_outline(scene, err)) && build_terrain(scene, jobs, err) &&
           fx_floor_create(&scene->floor, arena, err) && choose_look(scene, err) &&
           describe(scene, err);
}

static bool add_clip_files(fx_scene *scene, const fx_scene_desc *desc, fx_error *err)
{
    fx_model *model = &scene->model;
    if (scene->script.scene && desc->clip_path_count > 0)
        return fx_fail(err, FX_BAD_ARGUMENT, "%s: in a scene file, use a model's key 'clips_from'",
                       desc->path);
    scene->default_clip = desc->clip_path_count > 0 ? model->clip_count : 0;
    bool ok = true;
    for (int i = 0; ok && i < desc->clip_path_count; i++) {
        fx_model other = {0};
        ok = fx_read_model(desc->clip_paths[i], &desc->files, NULL, &other, err) &&
             fx_borrow_clips(model, 0, model->node_count, &other, desc->clip_paths[i], err);
        fx_model_free(&other);
    }
    return ok;
}

static bool find_movables(fx_scene *scene, const fx_scene_desc *desc, fx_error *err)
{
    const fx_model *model = &scene->model;
    scene->movable_count = desc->movable_count > 0 ? desc->movable_count : 0;
    scene->movables = FX_NEW(&scene->arena, int, scene->movable_count);
    if (!scene->movables)
        return fx_fail_memory(err);
    for (int i = 0; i < scene->movable_count; i++) {
        int *node = &scene->movables[i];
        while (*node < model->node_count &&
               strcmp(model->nodes[*node].name, desc->movable_names[i]) != 0)
            ++*node;
        if (*node == model->node_count)
            return fx_fail(err, FX_BAD_ARGUMENT, "%s: it has no node \"%s\" to move", desc->path,
                           desc->movable_names[i]);

        if (model->nodes[*node].matrix)
            fx_decompose_node(&model->nodes[*node]);
    }
    return true;
}

static bool load(fx_scene *scene, const fx_scene_desc *desc, fx_error *err)
{
    scene->model.texture_side = desc->texture_side;
    if (!fx_read_scene(desc->path, &desc->files, &desc->jobs, &scene->model, &scene->script, err) ||
        !add_clip_files(scene, desc, err) || !find_movables(scene, desc, err))
        return false;
    if (!prepare(scene, &desc->jobs, err))
        return fx_fail_in(err, "%s", desc->path);
    if (desc->technique != FX_TECHNIQUE_FILE)
        fx_script_impose(&scene->script, desc->technique, desc->knobs);
    if (!fx_script_bake(&scene->script, &scene->model, scene->shapes, scene->surfaces, err))
        return false;
    scene->has_geometry = desc->keep_geometry;
    if (!scene->has_geometry)
        fx_arena_free(&scene->model.geometry);
    return true;
}

static fx_scene *new_scene(const fx_jobs *jobs, fx_error *err)
{
    if (jobs->threads > FX_MAX_THREADS || (jobs->threads > 1 && !jobs->run)) {
        fx_fail(err, FX_BAD_ARGUMENT, "jobs need a `run` function, and at most %d threads",
                FX_MAX_THREADS);
        return NULL;
    }
    fx_scene *scene = calloc(1, sizeof *scene);
    if (!scene)
        fx_fail_memory(err);
    return scene;
}

static fx_scene *kept_if(bool is_whole, fx_scene *scene)
{
    if (is_whole)
        return scene;
    fx_scene_destroy(scene);
    return NULL;
}

fx_scene *fx_scene_load(const fx_scene_desc *desc, fx_error *err)
{
    if (!desc || !desc->path || !desc->files.read) {
        fx_fail(err, FX_BAD_ARGUMENT, "loading a scene needs a path and a way to read files");
        return NULL;
    }
    fx_scene *scene = new_scene(&desc->jobs, err);
    return kept_if(scene && load(scene, desc, err), scene);
}

static bool assemble(fx_scene *scene, const fx_parts_desc *desc, fx_error *err)
{
    if (!fx_read_parts(desc, &scene->model, err))
        return false;
    scene->movable_count = scene->model.node_count;
    scene->movables = FX_NEW(&scene->arena, int, scene->movable_count);
    if (!scene->movables)
        return fx_fail_memory(err);
    for (int i = 0; i < scene->movable_count; i++)
        scene->movables[i] = i;
    if (!prepare(scene, &desc->jobs, err))
        return false;
    scene->look =
        fx_default_look(1); /* the lights are not in place yet, so they cannot be metered */
    fx_arena_free(&scene->model.geometry);
    return true;
}

fx_scene *fx_scene_create(const fx_parts_desc *desc, fx_error *err)
{
    fx_scene *scene = new_scene(&desc->jobs, err);
    return kept_if(scene && assemble(scene, desc, err), scene);
}

void fx_scene_destroy(fx_scene *scene)
{
    if (!scene)
        return;
    fx_script_free_bakes(&scene->script);
    fx_terrain_free(scene->script.terrain);
    for (int i = 0; i < FX_MAX_THREADS; i++)
        fx_arena_free(&scene->shape_arenas[i]);
    fx_arena_free(&scene->arena);
    fx_model_free(&scene->model);
    free(scene);
}

const fx_scene_info *fx_scene_get_info(const fx_scene *scene)
{
    return &scene->info;
}
