/* The functions of a terrain that need the scene, or a file format. */
#include "effects/terrain/terrain.h"

#include "api/scene.h"
#include "io/images.h"

fx_terrain *fx_scene_terrain(fx_scene *scene)
{
    return scene->script.terrain;
}

bool fx_terrain_write(fx_terrain *terrain, fx_sink sink, fx_error *err)
{
    const fx_heights *heights = &terrain->heights;
    fx_terrain_end_stroke(terrain);
    return fx_write_heightmap(heights->samples, heights->size[0], heights->size[1], sink, err);
}
