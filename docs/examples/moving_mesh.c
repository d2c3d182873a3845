/* Builds a pyramid in code, turns it, and prints a checksum of each frame. Every CPU prints the
 * same.
 *
 *     cc moving_mesh.c $(pkg-config --cflags --libs fixel) && ./a.out */
#include <fixel.h>

#include <inttypes.h>
#include <stdio.h>

enum { WIDTH = 320, HEIGHT = 240 };

static const float corners[] = {0, 1, 0, -1, 0, 1, 1, 0, 1, 1, 0, -1, -1, 0, -1};
static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1, 1, 4, 3, 1, 3, 2};

int main(void)
{
    static uint32_t pixels[WIDTH * HEIGHT];
    fx_target target = {.pixels = pixels, .width = WIDTH, .height = HEIGHT, .pitch = WIDTH};
    fx_mesh_desc pyramid = {.vertex_count = 5,
                            .positions = corners,
                            .index_count = 18,
                            .indices = triangles,
                            .color = {0.9f, 0.5f, 0.1f, 1},
                            .smoothness = 0.6f};
    fx_error err;
    fx_scene *scene = fx_scene_create(&(fx_parts_desc){.mesh_count = 1, .meshes = &pyramid}, &err);
    fx_renderer *renderer = scene ? fx_renderer_create(&(fx_renderer_desc){0}, &err) : NULL;
    bool ok = renderer;
    for (int frame = 0; ok && frame < 8; frame++) {
        /* A quaternion need not have length 1. */
        fx_placement turned = {.movable = 0, .rotation = {0, 0.05f * (float)frame, 0, 1}};
        fx_shot shot = fx_scene_default_shot(scene);
        shot.placement_count = 1;
        shot.placements = &turned;
        ok = fx_render(renderer, scene, &shot, &target, &err);
        printf("%016" PRIx64 "\n", fx_checksum(&target, 0));
    }
    if (!ok)
        fprintf(stderr, "%s\n", err.message);
    fx_renderer_destroy(renderer);
    fx_scene_destroy(scene);
    return !ok;
}
