#include "tests/support/drawing.h"

#include <stdio.h>
#include <stdlib.h>

#include "tests/support/check.h"
#include "tests/support/gltf_sample.h"

fx_scene *load_first(memory_disk *disk, fx_error *err)
{
    fx_scene_desc desc = {.path = disk->files[0].path, .files = memory_files(disk)};
    fx_scene *scene = fx_scene_load(&desc, err);
    assert_int_equal(disk->unreleased, 0);
    return scene;
}

fx_scene *load_triangle(const float corners[9], const char *nodes, fx_error *err)
{
    byte_buffer binary = {0};
    buffer_add_floats(&binary, corners, 9);
    char json[1024];
    snprintf(json, sizeof json,
             "{'asset':{'version':'2.0'},%s,"
             "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
             "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'}],"
             "'bufferViews':[{'buffer':0,'byteLength':36}],'buffers':[{'byteLength':36}]}",
             nodes);
    byte_buffer file = pack_glb(json, buffer_bytes(&binary));
    fx_scene *scene = load_first(&(memory_disk){.files = {{"a.glb", buffer_bytes(&file)}}}, err);
    free(binary.data);
    free(file.data);
    return scene;
}

fx_stats draw_once(const fx_renderer_desc *desc, const fx_scene *scene, const fx_shot *shot,
                   const fx_target *target)
{
    fx_error err;
    fx_renderer *renderer = fx_renderer_create(desc, &err);
    if (!renderer || !fx_render(renderer, scene, shot, target, &err))
        fail_msg("%s", err.message);
    fx_stats stats = *fx_renderer_stats(renderer);
    fx_renderer_destroy(renderer);
    return stats;
}

bool next_renderer(renderer_walk *walk)
{
    if (!walk->pool) {
        walk->pool = thread_pool_create(3, NULL);
        assert_non_null(walk->pool);
        walk->desc.jobs = thread_pool_jobs(walk->pool);
    }
    while (++walk->desc.isa < FX_ISA_COUNT)
        if (fx_isa_available(walk->desc.isa))
            return true;
    thread_pool_destroy(walk->pool);
    return false;
}

void assert_same_bits_everywhere(const fx_scene *scene, const fx_shot *shot, int width, int height)
{
    const int count = width * height;
    uint32_t *want = calloc(2 * (size_t)count, sizeof *want), *got = want + count;
    assert_non_null(want);
    draw_once(PLAIN_RENDERER, scene, shot,
              &(fx_target){.pixels = want, .width = width, .height = height, .pitch = width});
    for (renderer_walk w = {0}; next_renderer(&w);) {
        draw_once(&w.desc, scene, shot,
                  &(fx_target){.pixels = got, .width = width, .height = height, .pitch = width});
        for (int i = 0; i < count; i++) {
            if (got[i] != want[i])
                fail_msg("%s: pixel %d,%d is %08x, not %08x", fx_isa_name(w.desc.isa), i % width,
                         i / width, got[i], want[i]);
            got[i] = 0;
        }
    }
    free(want);
}
