/* A terrain's part in a frame. */
#include "effects/terrain/terrain.h"

#include "scene/shape.h"

#define DETAIL_LINES 480 /* `detail` is in pixels of a picture this high */

int fx_terrain_instance_count(const fx_terrain *terrain)
{
    return terrain ? terrain->chunk_count[0] * terrain->chunk_count[1] +
                         terrain->caster_count[0] * terrain->caster_count[1]
                   : 0;
}

static fx_instance instance_at(const fx_terrain *terrain, const fx_shape *shape, int x, int z)
{
    const fx_heights *heights = &terrain->heights;
    const double corner[3] = {heights->origin[0] + x * heights->tile, 0,
                              heights->origin[2] + z * heights->tile};
    return (fx_instance){.shape = shape,
                         .surface = terrain->surface,
                         .world = fx_affine_shift(corner),
                         .node = terrain->node};
}

static fx_instance chunk_at(const fx_terrain *terrain, int x, int z)
{
    return instance_at(terrain, terrain->chunks[z * terrain->chunk_count[0] + x].levels[0],
                       x * FX_CHUNK_TILES, z * FX_CHUNK_TILES);
}

fx_box fx_terrain_bounds(const fx_terrain *terrain)
{
    fx_box all = FX_EMPTY_BOX;
    for (int z = 0; z < terrain->chunk_count[1]; z++) {
        for (int x = 0; x < terrain->chunk_count[0]; x++) {
            fx_instance chunk = chunk_at(terrain, x, z);
            fx_box box = fx_instance_bounds(&chunk);
            fx_box_add_box(&all, &box);
        }
    }
    return all;
}

void fx_terrain_carry(const fx_terrain *terrain, fx_pose *pose)
{
    const fx_hierarchy *hierarchy = pose->hierarchy;
    for (int i = 0; i < terrain->rider_count; i++) {
        int node = terrain->riders[i], parent = hierarchy->model->nodes[node].parent;
        double *translation = fx_pose_local(pose, node)->translation, at[3];
        fx_affine outer = parent == FX_NONE ? FX_IDENTITY : hierarchy->rest_worlds[parent], inward;
        if (!fx_affine_invert(&outer, &inward))
            continue;
        fx_affine_point(&outer, translation, at);
        at[1] += fx_heights_y(&terrain->heights, at[0], at[2]);
        fx_affine_point(&inward, at, translation);
    }
}

static double distance_to(const fx_instance *instance, const double eye[3])
{
    double at[3];
    for (int k = 0; k < 3; k++)
        at[k] = eye[k] - instance->world.m[k][3];
    return fx_box_distance(&instance->shape->bounds, at);
}

/* Appends the caster over these chunks if it is near enough, and says whether it did. */
static bool add_caster(const fx_terrain *terrain, const fx_camera *camera, int x, int z,
                       fx_snapshot *snapshot)
{
    if (!terrain->keys->shadow)
        return false;
    int index = z / FX_CASTER_CHUNKS * terrain->caster_count[0] + x / FX_CASTER_CHUNKS;
    fx_instance caster =
        instance_at(terrain, terrain->casters[index].shape, x * FX_CHUNK_TILES, z * FX_CHUNK_TILES);
    caster.is_unseen = true;
    const double *centre = camera->ortho_height > 0 ? camera->target : camera->eye;
    if (distance_to(&caster, centre) > terrain->keys->shadow_range)
        return false;
    snapshot->instances[snapshot->instance_count++] = caster;
    return true;
}

void fx_terrain_dress(const fx_terrain *terrain, const fx_camera *camera, double coarseness,
                      fx_snapshot *snapshot)
{
    double share = coarseness * terrain->keys->detail / DETAIL_LINES,
           fixed = share * camera->ortho_height;
    double growing = fixed > 0 ? 0 : share * 2 * fx_tan(camera->fov_degrees * (FX_PI / 360));
    const int *count = terrain->chunk_count;
    for (int top = 0; top < count[1]; top += FX_CASTER_CHUNKS) {
        for (int left = 0; left < count[0]; left += FX_CASTER_CHUNKS) {
            int coarsest = add_caster(terrain, camera, left, top, snapshot) ? FX_CASTER_LEVEL
                                                                            : FX_CHUNK_LEVELS - 1;
            for (int i = 0; i < FX_CASTER_CHUNKS * FX_CASTER_CHUNKS; i++) {
                int x = left + i % FX_CASTER_CHUNKS, z = top + i / FX_CASTER_CHUNKS;
                if (x >= count[0] || z >= count[1])
                    continue;
                const fx_chunk *chunk = &terrain->chunks[z * count[0] + x];
                fx_instance *out = &snapshot->instances[snapshot->instance_count++];
                *out = chunk_at(terrain, x, z);
                double allowed = fixed + growing * distance_to(out, camera->eye);
                int level = coarsest;
                while (level > 0 && !(chunk->errors[level] < allowed))
                    level--;
                out->shape = chunk->levels[level];
            }
        }
    }
}

const fx_terrain_info *fx_terrain_get_info(const fx_terrain *terrain)
{
    return &terrain->info;
}

double fx_terrain_height(const fx_terrain *terrain, double x, double z)
{
    return fx_heights_y(&terrain->heights, x, z);
}

bool fx_terrain_pick(const fx_terrain *terrain, const double from[3], const double direction[3],
                     double hit[3])
{
    return fx_heights_pick(&terrain->heights, from, direction, hit);
}
