/* Whole files, as exporters write them, under the default shot. */
#include "tests/support/check.h"

#include "tests/support/gltf_sample.h"

#include <stdio.h>

enum { SIDE = 32, MIDDLE = SIDE * SIDE / 2 + SIDE / 2 };

/* Mesh 0 is an octahedron that glows red, and meshes 1 and 2 are blue ones that face in and out. */
static const char json_format[] =
    "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0,1]}],'nodes':[{'mesh':0},%s],"
    "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'directional','intensity':2049}]}},"
    "'materials':[{'emissiveFactor':[0.25,0,0],"
    "'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':%g}},"
    "'pbrMetallicRoughness':{'baseColorFactor':[0,0,0,1]}},"
    "{'doubleSided':true,'pbrMetallicRoughness':{'baseColorFactor':[0,0,1,1]}}],"
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1,'material':0}]},"
    "{'primitives':[{'attributes':{'POSITION':0},'indices':2,'material':1}]},"
    "{'primitives':[{'attributes':{'POSITION':0},'indices':1,'material':1}]}],"
    "'accessors':[{'bufferView':0,'componentType':5120,'count':6,'type':'VEC3'},"
    "{'bufferView':1,'componentType':5121,'count':24,'type':'SCALAR'},"
    "{'bufferView':1,'byteOffset':24,'componentType':5121,'count':24,'type':'SCALAR'}],"
    "'bufferViews':[{'buffer':0,'byteLength':24,'byteStride':4},"
    "{'buffer':0,'byteOffset':24,'byteLength':48}],'buffers':[{'byteLength':72}]}";

/* Its bytes stay the caller's, so nothing needs to release them. */
static bool lend_file(void *file, const char *path, fx_bytes *out, fx_error *err)
{
    (void)path, (void)err;
    *out = buffer_bytes(file);
    return true;
}

static uint32_t middle_pixel(const char *second_node, double glow_strength)
{
    static const uint8_t faces[24] = {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4,
                                      2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5};
    uint8_t binary[72] = {0};
    for (int i = 0; i < 6; i++)
        binary[4 * i + i / 2] = i % 2 ? 0xff : 1;
    for (int i = 0; i < 24; i++)
        binary[24 + i] = binary[71 - i] = faces[i];
    char json[2048];
    snprintf(json, sizeof json, json_format, second_node, glow_strength);
    byte_buffer file = pack_glb(json, (fx_bytes){binary, sizeof binary});
    fx_error err = {0};
    fx_scene *scene = fx_scene_load(
        &(fx_scene_desc){.path = "a.glb", .files = {.read = lend_file, .user = &file}}, &err);
    assert_string_equal(err.message, "");
    fx_shot shot = fx_scene_default_shot(scene);
    fx_renderer *renderer = fx_renderer_create(&(fx_renderer_desc){0}, NULL);
    uint32_t pixels[SIDE * SIDE];
    fx_target target = {.pixels = pixels, .width = SIDE, .height = SIDE, .pitch = SIDE};
    assert_true(fx_render(renderer, scene, &shot, &target, NULL));
    fx_renderer_destroy(renderer);
    fx_scene_destroy(scene);
    free(file.data);
    return pixels[MIDDLE];
}

static int red(uint32_t pixel)
{
    return (int)(pixel >> 16 & 255);
}

static void a_glow_survives_the_exposure_for_a_bright_sun(void **state)
{
    (void)state;
    const char *sun = "{'extensions':{'KHR_lights_punctual':{'light':0}}}";
    assert_close(red(middle_pixel(sun, 1)), 255 * sqrt(0.25), 2);
    /* One that is in the sun's own units is exposed as the sun is. */
    int in_nits = red(middle_pixel(sun, 800));
    assert_in_range(in_nits, 128, 230);
}

static void the_camera_stands_inside_a_sky_dome_but_outside_a_solid(void **state)
{
    (void)state;
    assert_close(red(middle_pixel("{'mesh':1,'scale':[100,100,100]}", 1)), 255 * sqrt(0.25), 2);
    assert_close(red(middle_pixel("{'mesh':2,'scale':[100,100,100]}", 1)), 0, 2);
}

static void the_camera_frames_a_model_and_not_the_ground_under_it(void **state)
{
    (void)state;
    const char *ground = "{'mesh':1,'translation':[300,-1,0],'scale':[1000,0.01,1000]}";
    assert_close(red(middle_pixel(ground, 1)), 255 * sqrt(0.25), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_glow_survives_the_exposure_for_a_bright_sun),
        cmocka_unit_test(the_camera_stands_inside_a_sky_dome_but_outside_a_solid),
        cmocka_unit_test(the_camera_frames_a_model_and_not_the_ground_under_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
