/* What a model gets when its file does not say: a camera, lights and an exposure. */
#include "tests/support/check.h"

#include "scene/framing.h"
#include "scene/meter.h"
#include "scene/rig.h"

/* How far out a point is, where 1 is the picture's edge. */
static double reach_in_picture(const fx_camera *camera, const double point[3], double aspect)
{
    double ahead[3], right[3], up[3], to[3];
    for (int k = 0; k < 3; k++) {
        ahead[k] = camera->target[k] - camera->eye[k];
        to[k] = point[k] - camera->eye[k];
    }
    fx_normalize(ahead);
    fx_cross(ahead, camera->up, right);
    fx_normalize(right);
    fx_cross(right, ahead, up);
    assert_true(fx_dot(to, ahead) > 0);
    return fmax(fabs(fx_dot(to, right)) / aspect, fabs(fx_dot(to, up))) / fx_dot(to, ahead) /
           tan(camera->fov_degrees * FX_PI / 360);
}

static void a_box_fills_the_picture_at_any_scale_and_shape(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        double scale = pow(10, seeded_real(&seed, -4, 5)),
               aspect = exp(seeded_real(&seed, -1.2, 1.2));
        fx_box box;
        for (int k = 0; k < 3; k++) {
            box.min[k] = 1000 * scale * seeded_real(&seed, -1, 1);
            box.max[k] = box.min[k] + (round % 9 == k ? 0 : scale * seeded_real(&seed, 0.05, 1));
        }
        fx_camera camera = fx_frame_box(&box, aspect);
        double farthest = 0, corner[3];
        for (int c = 0; c < 8; c++) {
            for (int k = 0; k < 3; k++)
                corner[k] = c >> k & 1 ? box.max[k] : box.min[k];
            farthest = fmax(farthest, reach_in_picture(&camera, corner, aspect));
        }
        assert_close(farthest, 0.9, 0.09);
    }
}

static void a_profile_fits_from_every_side(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < 50; round++) {
        double points[20][3], aspect = exp(seeded_real(&seed, -1, 1));
        fx_profile profile = {.bounds = FX_EMPTY_BOX};
        for (int i = 0; i < 60; i++)
            points[i / 3][i % 3] = seeded_real(&seed, 5, 6 + i % 3 * (round % 4));
        for (int i = 0; i < 20; i++)
            fx_box_add_point(&profile.bounds, points[i]);
        for (int i = 0; i < 20; i++)
            fx_profile_add_point(&profile, points[i]);
        fx_camera camera = fx_frame_profile(&profile, aspect);
        double turn = seeded_real(&seed, 0, 7);
        double level = hypot(camera.eye[0] - camera.target[0], camera.eye[2] - camera.target[2]);
        camera.eye[0] = camera.target[0] + level * sin(turn);
        camera.eye[2] = camera.target[2] + level * cos(turn);
        for (int i = 0; i < 20; i++)
            assert_true(reach_in_picture(&camera, points[i], aspect) < 1);
    }
}

static void a_lens_keeps_its_roll_and_ignores_its_scale(void **state)
{
    (void)state;
    fx_affine world = {{{0, -3, 0, 1}, {3, 0, 0, 2}, {0, 0, 3, 9}}}; /* a quarter turn about Z */
    fx_box bounds = {{-1, -1, -1}, {1, 1, 1}};
    fx_camera camera = fx_place_lens(&(fx_lens){.fov_degrees = 40}, &world, &bounds);
    for (int k = 0; k < 3; k++) {
        assert_close(camera.up[k], k == 0 ? -1 : 0, 1e-12);
        assert_close(camera.target[k], k == 2 ? 0 : world.m[k][3], 1e-12);
    }
}

static void the_rig_lights_what_faces_the_camera_even_under_a_roof(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int round = 0; round < 100; round++) {
        fx_camera camera = {.up = {0, 1, 0}};
        for (int k = 0; k < 3; k++)
            camera.eye[k] = round == 0 ? k == 1 : seeded_real(&seed, -1, 1);
        fx_normalize(camera.eye);
        fx_placed_light lights[FX_RIG_LIGHTS];
        fx_default_rig(&camera, lights);
        double unshadowed = 0;
        for (const fx_placed_light *l = lights; l < lights + FX_RIG_LIGHTS; l++)
            if (l->light.casts_no_shadow)
                unshadowed += l->light.intensity / FX_PI * -fx_dot(l->direction, camera.eye);
        assert_true(unshadowed > 0.25);
    }
}

/* A floor of 20 by 20, seen from under a roof of this size, which is at a height of 5. */
static fx_metering meter_lights(fx_placed_light *lights, int light_count, double roof_size)
{
    fx_material material = fx_default_material();
    fx_primitive square = {.vertex_count = 4,
                           .index_count = 6,
                           .indices = (uint32_t[]){0, 2, 3, 0, 3, 1},
                           .positions =
                               (float[][3]){{-1, 0, -1}, {1, 0, -1}, {-1, 0, 1}, {1, 0, 1}},
                           .normals = (float[][3]){{0, 1, 0}, {0, 1, 0}, {0, 1, 0}, {0, 1, 0}}};
    fx_model model = {
        .material_count = 1, .materials = &material, .primitive_count = 1, .primitives = &square};
    fx_arena arena = {0};
    const fx_surface *surface = fx_surfaces_create(&model, &(fx_jobs){0}, &arena, NULL)[0];
    fx_instance instances[2];
    for (int i = 0; i < 2; i++) {
        double half = i ? roof_size / 2 : 10;
        instances[i] =
            (fx_instance){.shape = fx_shape_create(&square, surface, &arena, NULL),
                          .surface = surface,
                          .world = {{{half, 0, 0, 0}, {0, 1, 0, 5.0 * i}, {0, 0, half, 0}}}};
    }
    fx_snapshot snapshot = {
        .instance_count = 2, .light_count = light_count, .instances = instances, .lights = lights};
    fx_camera camera = {.eye = {0, 3, 2}, .up = {0, 1, 0}, .fov_degrees = 50};
    fx_metering metering;
    assert_true(fx_meter(&model, &snapshot, (int[]){0, 0}, &camera, &metering));
    fx_arena_free(&arena);
    return metering;
}

static fx_metering meter_room(fx_light light, double roof_size)
{
    return meter_lights(
        &(fx_placed_light){.light = light, .position = {0, 4, 0}, .direction = {0, -1, 0}}, 1,
        roof_size);
}

static void exposure_tames_physical_units_and_leaves_modest_lights_alone(void **state)
{
    (void)state;
    fx_light sun = {.color = {1, 1, 1}, .intensity = 2};
    assert_close(meter_room(sun, 1).exposure, 1, 0);
    sun.intensity = 683;
    assert_close(meter_room(sun, 1).exposure * 683 / FX_PI, 0.9, 0.2);
    fx_light lamp = {.kind = FX_LIGHT_POINT, .color = {1, 1, 1}, .intensity = 54351};
    assert_close(meter_room(lamp, 1).exposure * 54351 / FX_PI / 16, 0.9, 0.2);
}

static void a_sun_is_shut_out_by_a_whole_roof_alone(void **state)
{
    (void)state;
    fx_light sun = {.color = {1, 1, 1}, .intensity = 2};
    assert_true(meter_room(sun, 30).is_shut_out);
    assert_false(meter_room(sun, 1).is_shut_out);
    sun.kind = FX_LIGHT_POINT;
    assert_false(meter_room(sun, 30).is_shut_out);
}

static void any_light_is_shut_out_unless_a_fair_share_gets_in(void **state)
{
    (void)state;
    fx_light lamp = {.kind = FX_LIGHT_POINT, .color = {1, 1, 1}, .intensity = 54351};
    fx_placed_light lights[5];
    for (int i = 0; i < 5; i++)
        lights[i] =
            (fx_placed_light){.light = lamp, .position = {i - 2, 6, 0}, .direction = {0, -1, 0}};
    assert_true(meter_lights(lights, 5, 30).is_shut_out);
    assert_false(meter_lights(lights, 5, 0.1).is_shut_out);

    lights[0].light = (fx_light){.color = {1, 1, 1}, .intensity = 2000};
    lights[1].position[1] = 4;
    assert_false(meter_lights(lights, 2, 30).is_shut_out);
    lights[1].light.intensity = 50;
    assert_true(meter_lights(lights, 2, 30).is_shut_out);
    lights[0].light.casts_no_shadow = true;
    assert_false(meter_lights(lights, 2, 30).is_shut_out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_fills_the_picture_at_any_scale_and_shape),
        cmocka_unit_test(a_profile_fits_from_every_side),
        cmocka_unit_test(a_lens_keeps_its_roll_and_ignores_its_scale),
        cmocka_unit_test(the_rig_lights_what_faces_the_camera_even_under_a_roof),
        cmocka_unit_test(exposure_tames_physical_units_and_leaves_modest_lights_alone),
        cmocka_unit_test(a_sun_is_shut_out_by_a_whole_roof_alone),
        cmocka_unit_test(any_light_is_shut_out_unless_a_fair_share_gets_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
