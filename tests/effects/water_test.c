/* Water, against things really built, and against the formulas of its parts. */
#include "tests/effects/portal_rig.h"

#include <string.h>

#include "api/scene.h"
#include "effects/water/waters.h"

#define PLAIN "foam = 0\nglint = 0\ncaustics = 0\n"
#define STILL PLAIN "wave_height = 0\nroughness = 0\n"
#define BED "[plane bed]\nsize = 60\nposition = 0 -2 0\nmaterial = green\n"
#define POSTS                                                                                      \
    "[box]\nsize = 1 2 1\nposition = -1 0.5 -5\nmaterial = red\n"                                  \
    "[box]\nsize = 2 1 1\nposition = 2 1 -7\nmaterial = blue\n"

static fx_shot looking_down(const fx_scene *scene, double height, double drop)
{
    fx_shot shot = shot_from(scene, 0, height, 0, 0);
    shot.camera.target[1] -= drop;
    return shot;
}

static void still_water_reflects_a_mirrored_copy(void **state)
{
    (void)state;
    fx_scene *built = scene_of(POSTS "[box]\nsize = 1 2 1\nposition = -1 -2.5 -5\nmaterial = red\n"
                                     "[box]\nsize = 2 1 1\nposition = 2 -2 -7\nmaterial = blue\n");
    fx_scene *wet =
        scene_of(POSTS "[water]\nsize = 60\nreflection = 1\nquality = best\n" STILL BED);
    picture want = draw(built, looking_down(built, 1, 0.1)),
            got = draw(wet, looking_down(wet, 1, 0.1));
    assert_true(count_color(&want, RED) > 1000);
    assert_in_range(count_unlike(&got, &want, 3), 0, 20);
    fx_scene_destroy(built);
    fx_scene_destroy(wet);
}

static void the_reflection_follows_fresnel(void **state)
{
    (void)state;
    fx_scene *scene =
        scene_of("[sky]\nzenith = 1\nhorizon = 1\n[water]\nsize = 900\ncolor = 0\n" STILL);
    for (int degrees = 5; degrees < 90; degrees += 8) {
        double angle = degrees * FX_PI / 180, share = 0.04 + 0.96 * pow(1 - sin(angle), 5);
        fx_shot shot = looking_down(scene, 2, tan(angle));
        shot.camera.fov_degrees = 10;
        picture p = draw(scene, shot);
        assert_close(level_of(p.pixels[PIXELS / 2 + WIDTH / 2], 1), 255 * sqrt(share), 2.5);
    }
    fx_scene_destroy(scene);
}

/* A red raft hangs over rough water that reflects nothing red towards the eye. */
static void nothing_above_the_surface_leaks_into_the_refraction(void **state)
{
    (void)state;
    const char *raft = "[plane]\nsize = 1.5\nposition = 0 0.4 -1\nmaterial = raft\n"
                       "[material raft]\ncolor = 1 0 0\nunlit = on\n" BED;
    fx_scene *dry = scene_of("%s", raft);
    fx_scene *wet = scene_of(
        "%s[water]\nroughness = 1\nwave_height = 0.4\nreflection = 0\ncolor = 0 0.1 0.2\n" PLAIN,
        raft);
    for (int i = 0; i < 4; i++) {
        fx_shot shot = looking_down(wet, 3, 3);
        shot.time = i, shot.look.background = 0;
        picture with = draw(wet, shot), without = draw(dry, shot);
        assert_true(count_color(&without, RED) > 1000);
        for (int k = 0; k < PIXELS; k++)
            assert_int_equal(level_of(with.pixels[k], 0), level_of(without.pixels[k], 0));
    }
    fx_scene_destroy(dry);
    fx_scene_destroy(wet);
}

static void color_deepens_from_a_soft_shore_and_foam_lines_it(void **state)
{
    (void)state;
    const char *beach =
        "[plane]\nsize = 40\nrotation = 0 0 -30\nmaterial = sand\n"
        "[material sand]\ncolor = 0.3 0.3 0.3\nunlit = on\n"
        "[light]\ntype = sun\ndirection = 0 -1 0\nintensity = 3\n[water]\nwave_height = "
        "0\nroughness = 0\nglint = 0\ncaustics = 0\nreflection = 0\n";
    for (int cheap = 0; cheap < 2; cheap++) {
        const char *quality = cheap ? "cheap" : "full";
        fx_scene *bare = scene_of("%sfoam = 0\nquality = %s\n", beach, quality);
        fx_scene *foamy = scene_of("%sfoam_depth = 0.3\nquality = %s\n", beach, quality);
        picture p = draw(bare, looking_down(bare, 6, 1000)),
                foam = draw(foamy, looking_down(foamy, 6, 1000));
        const uint32_t *row = p.pixels + PIXELS / 2;
        for (int x = 1; x < WIDTH; x++)
            assert_in_range(level_of(row[x - 1], 0) - level_of(row[x], 0) + 1, 0, 8);
        assert_close(level_of(row[WIDTH / 2 - 1], 0), 255 * sqrt(0.3), 1);
        assert_true(level_of(row[WIDTH - 1], 0) < 60 &&
                    level_of(row[WIDTH - 1], 2) > level_of(row[WIDTH - 1], 0) + 20);
        assert_true(count_unlike(&p, &foam, 20) > 100);
        for (int k = 0; k < PIXELS; k++) /* 0.3 deep is 7.3 pixels out */
            assert_true(foam.pixels[k] == p.pixels[k] || (k % WIDTH >= 74 && k % WIDTH < 85));
        fx_scene_destroy(bare);
        fx_scene_destroy(foamy);
    }
}

/* A bead is drawn just above the floater, and another just below: only the first may show. */
static void what_floats_rides_the_waves_that_are_drawn(void **state)
{
    (void)state;
    for (int ridged = 0; ridged < 2; ridged++) {
        fx_scene *scene =
            scene_of("[water]\nwave_height = 0.7\nfloats = cork\nwaves = %s\n"
                     "[group cork]\nposition = 0.7 0 -1.2\n"
                     "[plane]\nparent = cork\nsize = 0.1\nposition = 0 0.07 0\nmaterial = red\n"
                     "[plane]\nparent = cork\nsize = 0.3\nposition = 0 -0.1 0\nmaterial = green\n",
                     ridged ? "ridged" : "gerstner");
        double lowest = 1, highest = -1;
        for (int i = 0; i < 24; i++) {
            fx_shot shot = shot_from(scene, 0.7, 5, -1.2, 0);
            shot.camera.target[1] -= 1000, shot.camera.ortho_height = 2;
            shot.time = 0.37 * i, shot.look.view = FX_VIEW_ALBEDO;
            picture p = draw(scene, shot);
            assert_in_range(count_color(&p, RED), 16, 36);
            assert_int_equal(count_color(&p, GREEN) + count_color(&p, BARE), 0);

            fx_arena arena = {0};
            fx_moment moment;
            assert_true(fx_scene_moment(scene, &shot, 1, &arena, &moment, NULL));
            const fx_affine *cork =
                fx_pose_world(&moment.pose, scene->script.waters->floaters->node);
            const double y = cork->m[1][3], place[2] = {cork->m[0][3], cork->m[2][3]};
            assert_close(y, fx_swell_height(&moment.snapshot.waters->swell, place), 0.005);
            lowest = fmin(lowest, y), highest = fmax(highest, y);
            fx_arena_free(&arena);
        }
        assert_true(highest - lowest > 0.3 && highest - lowest < 0.7);
        fx_scene_destroy(scene);
    }
}

static void a_current_bends_round_a_pillar(void **state)
{
    (void)state;
    fx_scene *scene = scene_of(
        "[water]\nsize = 16\nflow = 1 0\n[cylinder]\nradius = 1\nheight = 2\nposition = 0 -1 0\n");
    const int8_t *map = scene->script.waters->bodies->flow_map;
    for (int i = 0; i < 12; i++) {
        const int x = (int)lround(15 * cos(i * FX_PI / 6)),
                  z = (int)lround(15 * sin(i * FX_PI / 6));
        const int8_t *texel = map + 4 * ((ptrdiff_t)(64 + z) * FX_WATER_MAP_PITCH + 64 + x);
        /* Potential flow past a cylinder, whose wall is 8.5 cells from its axis. */
        const double squared = x * x + z * z, share = 8.5 * 8.5 / (squared * squared);
        assert_close(texel[0] / 63.5, 1 - share * (x * x - z * z), 0.06);
        assert_close(texel[1] / 63.5, -share * 2 * x * z, 0.06);
    }
    fx_scene_destroy(scene);
}

static void a_splash_spreads_at_its_speed(void **state)
{
    (void)state;
    const char *pond = "[sky]\nzenith = 0\nhorizon = 1\n[water]\nsize = 40\nreflection = 1\n" STILL;
    fx_scene *calm = scene_of("%s", pond);
    fx_scene *splashed = scene_of(
        "%s[ripple]\nposition = 0 0 -6\nstart = 1\nspeed = 1\nreach = 4\nstrength = 2\n", pond);
    for (int time = 0; time < 7; time++) {
        fx_shot shot = looking_down(calm, 6, 1);
        shot.time = time, shot.camera.fov_degrees = 40;
        picture a = draw(calm, shot), b = draw(splashed, shot);
        const double per_metre = HEIGHT / (2 * tan(FX_PI / 9) * 6 * sqrt(2));
        for (int k = PIXELS / 2; k < PIXELS / 2 + WIDTH; k++)
            if (a.pixels[k] != b.pixels[k])
                assert_close(fabs(k % WIDTH - WIDTH / 2.0) / per_metre, time - 1, 0.7);
        int changed = count_unlike(&a, &b, 0);
        assert_true(time == 4 || (time == 2 || time == 3 ? changed > 30 : changed == 0));
    }
    fx_scene_destroy(calm);
    fx_scene_destroy(splashed);
}

/* The bed is red, and the water takes all red within a hand's breadth: no pixel may escape it. */
static void the_eye_crosses_the_surface_at_any_size(void **state)
{
    (void)state;
    fx_scene *scene =
        scene_of("[plane]\nsize = 60\nposition = 0 -2 0\nmaterial = red\n"
                 "[sky]\nzenith = 0 1 0\nhorizon = 0 1 0\n"
                 "[water]\nsize = 60\nwave_height = 0.2\nclarity = 0.3\ncolor = 0 0 1\n" PLAIN);
    fx_renderer *renderer = fx_renderer_create(&(fx_renderer_desc){0}, NULL);
    static uint32_t pixels[40 * 1500];
    for (int step = 0; step <= 60; step++) {
        const int height = (const int[]){1, 37, 240, 1500}[step % 4], width = 1 + step % 39;
        fx_shot shot = shot_from(scene, 0.3, 0.24 - 0.008 * step, 0, 0);
        shot.camera.znear = 0.05;
        assert_true(fx_render(
            renderer, scene, &shot,
            &(fx_target){.pixels = pixels, .width = width, .height = height, .pitch = width},
            NULL));
        for (int k = 0; k < width * height; k++)
            if (level_of(pixels[k], 0) > 8)
                fail_msg("step %d, pixel %d,%d: %06x", step, k % width, k / width,
                         (unsigned)pixels[k]);
        if (step == 3 || step == 59)
            assert_true((level_of(pixels[(size_t)height * 2 / 5 * width], 1) > 250) == (step == 3));
    }
    fx_renderer_destroy(renderer);
    fx_scene_destroy(scene);
}

static void water_shows_through_a_portal(void **state)
{
    (void)state;
    const char *pond =
        "[water]\nparent = room\nsize = 30 10\nposition = 0 0 -5.1\nquality = best\nsky = 0\n"
        "[plane]\nparent = room\nsize = 40 10\nposition = 0 -1 -5.1\nmaterial = green\n"
        "[box]\nparent = room\nposition = 0 0.2 -5\nmaterial = red\n[light]\ntype = sun\n";
    fx_scene *built = scene_of("%s[group room]\n", pond);
    fx_scene *linked = scene_of("%s[group room]\nposition = 64 8 128\n[group out]\nparent = "
                                "room\nposition = 0 -4 0\nrotation = 0 180 0\n"
                                "[portal]\nexit = out\nposition = 0 -4 0\nsize = 9 9\n",
                                pond);
    picture want = draw(built, shot_from(built, 0, 1, 0.5, 0)),
            got = draw(linked, shot_from(linked, 0, 1, 0.5, 0));
    assert_true(count_color(&want, BARE) < PIXELS * 2 / 3);
    assert_in_range(count_unlike(&got, &want, 6), 0, PIXELS / 100);
    fx_scene_destroy(built);
    fx_scene_destroy(linked);
}

static void the_bits_are_equal_on_every_instruction_set_and_thread_count(void **state)
{
    (void)state;
    const char *const kinds[] = {"flow = 1 0.3", "waves = ridged\nquality = best",
                                 "quality = cheap"};
    for (int k = 0; k < 3; k++) {
        fx_scene *scene =
            scene_of(POSTS "[plane]\nsize = 30\nrotation = 0 0 12\nposition = 0 -0.8 "
                           "0\n[sky]\n[fog]\ndensity = 0.03\n"
                           "[light]\nposition = 0 1 -4\n[light]\ntype = sun\ndirection = 0 -1 "
                           "2\n[ripple]\nposition = 0 0 -2\n[water]\n%s\n",
                     kinds[k]);
        for (int i = 0; i < 3; i++) {
            fx_shot shot = looking_down(scene, (const double[]){1.5, 0.01, -0.5}[i], 0.3 - 0.3 * i);
            shot.time = 1.7, shot.camera.znear = 0.1;
            assert_same_bits_everywhere(scene, &shot, WIDTH, HEIGHT);
        }
        fx_scene_destroy(scene);
    }
}

static fx_scene *tagged(const char *node, fx_error *err)
{
    char nodes[512];
    snprintf(nodes, sizeof nodes, "'nodes':[{'name':'Pond',%s}]", node);
    return load_triangle((const float[]){-1, 0, -1, 1, 0, -1, 0, 0, 1}, nodes, err);
}

static void a_tag_makes_a_mesh_water_within_its_outline(void **state)
{
    (void)state;
    fx_error err;
    const char *const nodes[] = {"'mesh':0,'scale':[3,1,3],'extras':{'water':true}",
                                 "'mesh':0,'scale':[3,1,3],'extras':{'water':1}",
                                 "'mesh':0,'scale':[3,1,3],'extras':{'water':false}"};
    for (int i = 0; i < 3; i++) {
        fx_scene *scene = tagged(nodes[i], &err);
        assert_true(scene && fx_scene_get_info(scene)->moves == (i < 2));
        fx_shot shot = looking_down(scene, 9, 1000);
        shot.camera.ortho_height = 10, shot.look.background = BARE, shot.look.view = FX_VIEW_ALBEDO;
        picture p = draw(scene, shot);
        assert_close(PIXELS - count_color(&p, BARE), i < 2 ? 1800 : 0,
                     30); /* it is wound face down */
        fx_scene_destroy(scene);
    }
    assert_null(tagged("'mesh':0,'rotation':[0.6,0,0,0.8],'extras':{'water':true}", &err));
    assert_true(strstr(err.message, "Pond") && strstr(err.message, "flat and level"));
    assert_null(tagged("'extras':{'water':true}", &err));
    assert_true(strstr(err.message, "Pond") && strstr(err.message, "no mesh"));
    assert_null(try_scene("[water]\nfloats = baot\n[box boat]\n", &err));
    assert_non_null(strstr(err.message, "did you mean 'boat'"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(still_water_reflects_a_mirrored_copy),
        cmocka_unit_test(the_reflection_follows_fresnel),
        cmocka_unit_test(nothing_above_the_surface_leaks_into_the_refraction),
        cmocka_unit_test(color_deepens_from_a_soft_shore_and_foam_lines_it),
        cmocka_unit_test(what_floats_rides_the_waves_that_are_drawn),
        cmocka_unit_test(a_current_bends_round_a_pillar),
        cmocka_unit_test(a_splash_spreads_at_its_speed),
        cmocka_unit_test(the_eye_crosses_the_surface_at_any_size),
        cmocka_unit_test(water_shows_through_a_portal),
        cmocka_unit_test(the_bits_are_equal_on_every_instruction_set_and_thread_count),
        cmocka_unit_test(a_tag_makes_a_mesh_water_within_its_outline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
