/* Fog, against its density summed along each ray in small steps. */
#include "tests/effects/portal_rig.h"
#include "tests/support/rays.h"

static ray ray_of_pixel(const fx_camera *camera, int pixel)
{
    const int row = pixel / WIDTH;
    return ray_through(camera, WIDTH, HEIGHT, pixel % WIDTH + 0.5, row + 0.5);
}

static double fogged_level(const fx_fog *fog, ray r, double z, double light, int c)
{
    enum { STEPS = 400 };
    double thickness = 0,
           step = z / STEPS * sqrt(r.along[0] * r.along[0] + r.along[1] * r.along[1] + 1);
    for (int i = 0; i < STEPS; i++) {
        double y = r.from[1] + r.along[1] * z * (i + 0.5) / STEPS;
        thickness += step * fog->density * exp(-fog->falloff * (y - fog->height));
    }
    return 255 * sqrt(fog->color[c] + (light - fog->color[c]) * exp(-thickness));
}

static void every_kind_of_surface_is_fogged_by_the_formula(void **state)
{
    (void)state;
    const char *const kinds[] = {"unlit = on", "emission = 0.6 0.6 0.6\ncolor = 0\nspecular = 0",
                                 "unlit = on\nalpha_mode = mask",
                                 "unlit = on\nalpha_mode = blend\nalpha = 0.5"};
    uint64_t seed = 3;
    for (int i = 0; i < 20; i++) {
        const double scale = pow(10, i % 3 * 2 - 2), z = scale * seeded_real(&seed, 2, 12);
        fx_scene *scene =
            scene_of("[material m]\n%s\n%s[plane]\nmaterial = m\nrotation = 90 0 0\nsize = %f\n",
                     kinds[i % 4], i % 4 == 1 ? "" : "color = 0.6 0.6 0.6\n", 100 * scale);
        fx_shot shot = shot_from(scene, 0, scale * seeded_real(&seed, -1, 4), z, 0);
        shot.camera.fov_degrees = seeded_real(&seed, 20, 90);
        shot.camera.ortho_height = i % 5 == 4 ? 6 * scale : 0;
        shot.look.background = 0;
        shot.look.fog =
            (fx_fog){.color = {0.05f, 0.3f, 0.9f},
                     .density = (float)(seeded_real(&seed, 0.02, 0.4) / scale),
                     .height = (float)scale,
                     .falloff = i % 7 ? (float)(seeded_real(&seed, 0.05, 1.5) / scale) : 0};
        picture p = draw(scene, shot);
        for (int k = 0; k < PIXELS; k += 37) {
            double want =
                fogged_level(&shot.look.fog, ray_of_pixel(&shot.camera, k), z, 0.6, k % 3);
            assert_close(level_of(p.pixels[k], k % 3), want * (i % 4 == 3 ? 0.5 : 1), 2.5);
        }
        fx_scene_destroy(scene);
    }
}

static void the_sky_is_infinitely_far_and_the_background_is_not_fogged(void **state)
{
    (void)state;
    const char *fog =
        "[fog]\ncolor = 0.5 0.5 0.5\ndensity = 0.05\nfalloff = 0.25\n[box]\nposition = 0 0 9\n";
    fx_scene *sky = scene_of("%s[sky]\nzenith = 0\nhorizon = 0\n", fog),
             *bare = scene_of("%s", fog);
    fx_shot shot = shot_from(sky, 0, 2, 0, 0);
    picture p = draw(sky, shot);
    for (int k = 0; k < PIXELS; k += 37) {
        ray r = ray_of_pixel(&shot.camera, k);
        assert_close(level_of(p.pixels[k], 0),
                     fogged_level(&shot.look.fog, r, 40 / fabs(r.along[1]), 0, 0), 2.5);
    }
    p = draw(bare, shot);
    assert_int_equal(count_color(&p, BARE), PIXELS);
    fx_scene_destroy(sky);
    fx_scene_destroy(bare);
}

/* With a long lens, most blocks take their fog from a few samples. */
static void fog_is_as_true_over_slopes_edges_and_the_sky_through_a_long_lens(void **state)
{
    (void)state;
    fx_scene *scene =
        scene_of("[sky]\nzenith = 0\nhorizon = 0\n[material m]\ncolor = 0\nunlit = on\n"
                 "[plane]\nmaterial = m\nsize = 80 80\n"
                 "[plane]\nmaterial = m\nrotation = 90 0 0\nsize = 2 2\n");
    uint64_t seed = 5;
    for (int i = 0; i < 8; i++) {
        fx_shot shot =
            shot_from(scene, 0, seeded_real(&seed, 0.5, 2), seeded_real(&seed, 9, 20), 0);
        shot.camera.fov_degrees = seeded_real(&seed, 12, 27);
        shot.look.fog = (fx_fog){.color = {0.9f, 0.9f, 0.9f},
                                 .density = (float)seeded_real(&seed, 0.002, 0.08),
                                 .falloff = (float)seeded_real(&seed, 0.3, 1)};
        assert_same_bits_everywhere(scene, &shot, WIDTH, HEIGHT);
        picture p = draw(scene, shot);
        for (int k = 0; k < PIXELS; k += 7) {
            const ray r = ray_of_pixel(&shot.camera, k);
            const double to_wall = r.from[2], to_floor = -r.from[1] / r.along[1];
            const double outside =
                fmax(fabs(r.along[0] * to_wall), fabs(r.from[1] + r.along[1] * to_wall)) - 1;
            if (fabs(outside) < 0.05 || fabs(r.along[1]) < 0.01 || to_floor > to_wall + 39)
                continue;
            double z = to_floor > 0 ? to_floor : 12 / (r.along[1] * shot.look.fog.falloff);
            z = outside < 0 ? fmin(z, to_wall) : z;
            assert_close(level_of(p.pixels[k], 0), fogged_level(&shot.look.fog, r, z, 0, 0), 2.5);
        }
    }
    fx_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_surface_is_fogged_by_the_formula),
        cmocka_unit_test(the_sky_is_infinitely_far_and_the_background_is_not_fogged),
        cmocka_unit_test(fog_is_as_true_over_slopes_edges_and_the_sky_through_a_long_lens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
