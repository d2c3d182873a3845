/* What a portal shows is checked against the same thing really built. */
#include "tests/effects/portal_rig.h"

#include <string.h>

/* Rounding may give a pixel on an edge to the other side. */
enum { EDGE_PIXELS = 12 };

/* It lies towards -Z of the group `room`, and has shadows, a highlight and glass. */
#define ROOM                                                                                       \
    "[material shiny]\ncolor = 0.9 0.6 0.2\nroughness = 0.35\n"                                    \
    "[material glass]\ncolor = 0.2 0.5 1\nalpha = 0.5\nalpha_mode = blend\n"                       \
    "[plane]\nparent = room\nsize = 30 8\nposition = 0 0 -3\n"                                     \
    "[box back]\nparent = room\nsize = 30 9 0.2\nposition = 0 0 -6\n"                              \
    "[sphere]\nparent = room\nposition = 0.6 1 -3\nmaterial = shiny\n"                             \
    "[box]\nparent = room\nsize = 0.5 1.3 0.5\nposition = -0.7 0 -2.5\nrotation = 0 25 0\n"        \
    "[box pane]\nparent = room\nsize = 0.6 2 0.1\nposition = 0.1 0 -1.5\nmaterial = glass\n"       \
    "[light]\nparent = room\nposition = -1.5 2.5 -1\n"

/* Unlit, so that no light reaches across. */
#define DOORWAY                                                                                    \
    "[wall]\nsize = 30 9 0.2\nposition = 0 0 0.11\nopening = 2 2.4\narch = 1\nmaterial = blue\n"   \
    "[plane near]\nsize = 30 10\nposition = 0 0.01 5.005\nmaterial = green\n"

#define DOOR "position = 0 -0.2 0\nsize = 3 3\n"
#define DECOY "[box decoy]\nsize = 9 9 1\nposition = 0 0 -0.55\nmaterial = red\n"

static fx_scene *built_room(const char *more)
{
    return scene_of("[group room]\n" ROOM DOORWAY "%s", more);
}

static fx_scene *linked_room(const double turn[3], const char *more)
{
    return scene_of("[group room]\nposition = 70 -40 90\nrotation = %f %f %f\n" ROOM DOORWAY DECOY
                    "[group out]\nparent = room\nposition = 0 -0.2 0\nrotation = 0 180 0\n"
                    "[portal]\nexit = out\n" DOOR "%s",
                    turn[0], turn[1], turn[2], more);
}

static void assert_alike(const picture *got, const picture *want)
{
    assert_in_range(count_unlike(got, want, 3), 0, EDGE_PIXELS);
    assert_int_equal(count_color(got, RED), count_color(want, RED));
    assert_int_equal(count_color(got, BARE), count_color(want, BARE));
}

static void a_room_through_a_portal_is_the_room_really_built(void **state)
{
    (void)state;
    fx_scene *built = built_room("");
    uint64_t seed = 1;
    for (int i = 0; i < 12; i++) {
        double turn[3], eye[4];
        const double low[4] = {-1, 0.5, 0.4, -0.3}, high[4] = {1, 2, 4, 0.3};
        for (int k = 0; k < 4; k++)
            turn[k % 3] = seeded_real(&seed, -180, 180),
                     eye[k] = seeded_real(&seed, low[k], high[k]);
        fx_scene *linked = linked_room(turn, "");
        fx_shot shot = shot_from(built, eye[0], eye[1], eye[2], eye[3]);
        shot.look.view = i % 4 == 2 ? FX_VIEW_NORMAL : FX_VIEW_LIT;
        shot.camera.ortho_height = i % 4 == 3 ? 3 : 0;
        shot.look.fog = (fx_fog){.color = {0.3f, 0.4f, 0.5f}, .density = i % 4 == 1 ? 0.15f : 0};
        picture got = draw(linked, shot), want = draw(built, shot);
        assert_true(count_color(&want, BLUE) < PIXELS * 9 / 10);
        assert_alike(&got, &want);
        fx_scene_destroy(linked);
    }
    fx_scene_destroy(built);
}

static void a_mirror_is_a_mirrored_copy(void **state)
{
    (void)state;
    fx_scene *mirror =
        scene_of("[group room]\nposition = 0 0 3\nrotation = 0 180 0\n" ROOM DECOY
                 "[wall]\nsize = 30 9 0.2\nposition = 0 0 0.11\nopening = 2 2.4\narch = 1\n"
                 "material = blue\n[mirror]\n" DOOR);
    fx_scene *copy =
        scene_of("[group room]\nposition = 0 0 -3\nscale = -1 1 1\n" ROOM
                 "[wall]\nsize = 30 9 0.2\nposition = 0 0 0.11\nopening = 2 2.4\narch = 1\n"
                 "material = blue\nrow = 2\nspacing = 0 0 -0.22\n");
    for (int i = -2; i <= 2; i++) {
        fx_shot shot = shot_from(copy, 0.2 * i, 1.3, 1.2, -0.1 * i);
        picture got = draw(mirror, shot), want = draw(copy, shot);
        assert_true(count_color(&want, BLUE) < PIXELS / 2);
        assert_in_range(count_unlike(&got, &want, 3), 0, EDGE_PIXELS);
    }
    fx_scene_destroy(copy);
    fx_scene_destroy(mirror);
}

static void a_red_box_just_behind_the_exit_is_not_seen(void **state)
{
    (void)state;
    const double turn[3] = {20, 130, -40};
    fx_scene *clear = linked_room(turn, "");
    fx_scene *blocked =
        linked_room(turn, "[box red]\nparent = room\nposition = 0 0.7 0.5\nmaterial = red\n");
    for (int i = 0; i < 8; i++) {
        fx_shot shot = shot_from(clear, 0.25 * i - 1, 1.2, 0.3 + i, 0);
        picture got = draw(blocked, shot), want = draw(clear, shot);
        assert_int_equal(count_color(&got, RED), 0);
        assert_int_equal(count_unlike(&got, &want, 1), 0);
    }
    fx_scene_destroy(clear);
    fx_scene_destroy(blocked);
}

static void a_caster_behind_the_exit_still_casts(void **state)
{
    (void)state;
    const char *lamp = "[light far]\nparent = room\nposition = 0 3 6\nintensity = 200\n";
    char both[256];
    snprintf(both, sizeof both, "%s[box blind]\nparent = room\nposition = 0 2 3\nsize = 0.5\n",
             lamp);
    const double turn[3] = {0, 70, 0};
    fx_scene *built = built_room(both), *linked = linked_room(turn, both),
             *bare = linked_room(turn, lamp);
    fx_shot shot = shot_from(built, 0, 1.4, 1.5, 0);
    picture got = draw(linked, shot), want = draw(built, shot), unshaded = draw(bare, shot);
    assert_alike(&got, &want);
    assert_true(count_unlike(&got, &unshaded, 10) > 100);
    fx_scene_destroy(built);
    fx_scene_destroy(linked);
    fx_scene_destroy(bare);
}

/* The eye is in the plane at time 1, exactly. */
static void no_frame_flickers_while_crossing(void **state)
{
    (void)state;
    const char *path = "[camera]\nposition = 0.2 1.2 1 at 0, 0.2 1.2 -1 at 2, linear\n"
                       "target = 3 0 -8\nfov = 60\nnear_plane = 0.1\n";
    fx_scene *built = built_room(path), *linked = linked_room((const double[]){33, 71, 12}, path);
    for (int i = -24; i <= 24; i++) {
        fx_shot shot = fx_scene_default_shot(built);
        shot.time = 1 + (i ? copysign(0.3 * pow(0.37, 24 - abs(i)), i) : 0);
        picture got = draw(linked, shot), want = draw(built, shot);
        assert_alike(&got, &want);
    }
    /* From the plane, looking along it and back, half of what is seen is still the far room. */
    for (int i = 0; i < 16; i++) {
        fx_shot shot = shot_from(built, 0.1, 1.2, 0, i * 0.125 * acos(-1));
        picture got = draw(linked, shot), want = draw(built, shot);
        assert_in_range(count_unlike(&got, &want, 3), 0, 3 * HEIGHT);
    }
    fx_scene_destroy(built);
    fx_scene_destroy(linked);
}

#define PAIR                                                                                       \
    "[portal a]\nexit = b\nsize = 2 2\n%s[portal b]\nexit = a\nsize = 2 2\nposition = 50 0 0\n"

static void a_step_through_comes_out_of_the_exit(void **state)
{
    (void)state;
    fx_scene *scene = scene_of(PAIR, "");
    const struct {
        double from[3], to[3], want[3];
    } steps[] = {
        {{0.5, 1, 1}, {0.5, 1, -0.25}, {49.5, 1, 0.25}},
        {{0.5, 1, 0}, {0.5, 1, -0.25}, {49.5, 1, 0.25}},
        {{0.5, 1, 1}, {0.5, 1, 0}, {0.5, 1, 0}},   /* as far as the plane */
        {{1.5, 1, 1}, {1.5, 1, -1}, {1.5, 1, -1}}, /* past its side */
        {{0.5, 1, -1}, {0.5, 1, 1}, {0.5, 1, 1}},  /* from behind */
    };
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        fx_shot shot = shot_from(scene, steps[i].to[0], steps[i].to[1], steps[i].to[2], 0);
        assert_true(fx_scene_travel(scene, &shot, steps[i].from, &shot.camera, NULL));
        for (int k = 0; k < 3; k++)
            assert_close(shot.camera.eye[k], steps[i].want[k], 1e-9);
        assert_close(shot.camera.target[2] - shot.camera.eye[2], i < 2 ? 1 : -1, 1e-9);
    }
    fx_scene_destroy(scene);
}

static void a_thing_halfway_through_shows_on_both_sides(void **state)
{
    (void)state;
    const char *rod = "[box rod]\nsize = 0.4 0.4 2\nrotation = 0 12 0\nmaterial = red\nposition = ";
    for (int carried = 0; carried < 2; carried++) {
        char text[256];
        snprintf(text, sizeof text, "%s%s0 0.6 %d\n", carried ? "carries = rod\n" : "", rod,
                 -3 * carried);
        fx_scene *scene = scene_of(PAIR, text),
                 *whole = scene_of("%s0 0.6 %d\n", rod, -3 * carried);
        fx_shot shot = shot_from(scene, 0.7, 1.4, 3, -0.2);
        picture got = draw(scene, shot), want = draw(whole, shot);
        assert_true(count_color(&want, RED) > 40);
        assert_in_range(count_unlike(&got, &want, 0), 0, 2);
        /* From the side, there is nothing behind the entry, and the rest is before the exit. */
        got = draw(scene, shot_from(scene, -4, 0.8, -4.8, acos(0)));
        assert_int_equal(count_color(&got, RED), 0);
        got = draw(scene, shot_from(scene, 46, 0.8, 1, acos(0)));
        assert_true(count_color(&got, RED) > 100);
        fx_scene_destroy(scene);
        fx_scene_destroy(whole);
    }
}

static void a_tunnel_cuts_through_a_wall_and_is_not_there_from_behind(void **state)
{
    (void)state;
    fx_scene *scene =
        scene_of("[box wall]\nsize = 20 20 1\nposition = 0 -9 -0.5\nmaterial = blue\n"
                 "[tunnel t]\nsize = 2 2\ncarries = ball\n"
                 "[box end]\nparent = t\nsize = 30 30 1\nposition = 0 -15 -9\nmaterial = green\n"
                 "[sphere ball]\nposition = 0 1 -4\nmaterial = red\n");
    picture front = draw(scene, shot_from(scene, 0, 1, 3, 0));
    double side = 2 / 3.0 * HEIGHT / (2 * tan(acos(-1) / 6));
    assert_close(PIXELS - count_color(&front, BLUE), side * side, 2 * side);
    assert_true(count_color(&front, RED) > 50 && count_color(&front, GREEN) > 2000);
    assert_int_equal(count_color(&front, BARE), 0);
    picture behind = draw(scene, shot_from(scene, 0, 1, -14, acos(-1)));
    assert_int_equal(count_color(&behind, RED) + count_color(&behind, GREEN), 0);
    fx_scene_destroy(scene);
}

static void only_what_is_wholly_behind_an_opening_is_hidden(void **state)
{
    (void)state;
    const char *outlines[] = {"-2 0, 2 0, 2 2, -2 2",
                              "-2 0, 2 0, 2 2, 0.2 2, 0.2 0.2, -0.2 0.2, -0.2 2, -2 2"};
    for (int notched = 0; notched < 2; notched++) {
        fx_scene *scene = scene_of("[tunnel]\noutline = %s\n[box]\nsize = 2 1 1\n"
                                   "position = 0 0.5 -2\nmaterial = red\n",
                                   outlines[notched]);
        picture p = draw(scene, shot_from(scene, 0, 1, 3, 0));
        assert_int_equal(p.stats.draws, notched);
        assert_int_equal(p.pixels[PIXELS / 2 + WIDTH / 2], notched ? RED : BARE);
        fx_scene_destroy(scene);
    }
}

#define CORRIDOR                                                                                   \
    "[group start]\nposition = 0 0 1\nrotation = 0 180 0\n"                                        \
    "[wall]\nsize = 9 9 0.02\nposition = 0 0 0.02\nopening = 2.9 2.9\nmaterial = green\nsill = "   \
    "0.05\n"                                                                                       \
    "[portal]\nexit = start\nsize = 3 3\nfade_color = 0 0 1\n"

static void a_corridor_is_eight_deep_and_then_fades(void **state)
{
    (void)state;
    fx_scene *linked = scene_of(CORRIDOR);
    picture p = draw(linked, shot_from(linked, 0, 1.5, 1, 0));
    /* Wall n is n metres away, and its jamb is 1.45 m to the side. */
    const double focal = HEIGHT / (2 * tan(acos(-1) / 6));
    for (int n = 2; n <= 9; n++)
        assert_int_equal(
            p.pixels[HEIGHT / 2 * WIDTH + (int)(WIDTH / 2.0 + 1.45 * focal / (n - 0.5))], GREEN);
    uint32_t tenth = p.pixels[HEIGHT / 2 * WIDTH + (int)(WIDTH / 2.0 + 1.45 * focal / 9.5)];
    assert_close(level_of(tenth, 1), 127, 3);
    assert_close(level_of(tenth, 2), 127, 3);
    assert_int_equal(p.pixels[HEIGHT / 2 * WIDTH + WIDTH / 2], BLUE);
    picture before = draw(linked, shot_from(linked, 0, 1.5, 1e-4, 0));
    assert_in_range(count_unlike(&before, &p, 3), 0, EDGE_PIXELS);
    fx_scene_destroy(linked);
}

#define HALL_OF_MIRRORS                                                                            \
    "[mirror]\nring = 12\nring_radius = 3\nsize = 1.5 3\ndepth = 32\nrim = 2 1 0\ntint = 0.9\n"    \
    "[air]\nsize = 3\n[plane]\nsize = 9 9\n[sphere]\nposition = 1 1 -1\n[light]\nposition = 0 3 "  \
    "0\n"

static void portals_that_all_see_each_other_cost_a_bounded_amount(void **state)
{
    (void)state;
    fx_scene *scene = scene_of(HALL_OF_MIRRORS);
    picture p = draw(scene, shot_from(scene, 0.3, 1.5, 0.2, 0.1));
    assert_in_range(p.stats.draws, 65, 65 * 14);
    fx_scene_destroy(scene);
}

static void the_bits_are_equal_on_every_instruction_set_and_thread_count(void **state)
{
    (void)state;
    fx_scene *scenes[] = {scene_of(HALL_OF_MIRRORS), linked_room((const double[]){10, 20, 30}, "")};
    for (int s = 0; s < 2; s++) {
        fx_shot shot = shot_from(scenes[s], 0.3, 1.5, 1.2, 0.1);
        assert_same_bits_everywhere(scenes[s], &shot, WIDTH, HEIGHT);
        fx_scene_destroy(scenes[s]);
    }
}

/* A triangle is both the opening and, 2 m before the exit and 1 m to its +X, what is seen. */
static fx_scene *tagged(const char *tags, fx_error *err)
{
    char nodes[512];
    snprintf(
        nodes, sizeof nodes,
        "'scenes':[{'nodes':[0,1]}],'nodes':["
        "{'name':'In','mesh':0,'extras':{%s}},{'name':'Out','translation':[40,0,0],'children':[2]},"
        "{'mesh':0,'translation':[0.5,0,2],'scale':[0.3,0.3,0.3],'rotation':[0,1,0,0]}]",
        tags);
    return load_triangle((const float[]){-1, -1, 0, 1, -1, 0, 0, 1, 0}, nodes, err);
}

static void a_tag_makes_a_mesh_an_opening(void **state)
{
    (void)state;
    fx_error err;
    fx_scene *scene = tagged("'portal':'Out'", &err);
    assert_non_null(scene);
    fx_shot shot = shot_from(scene, 0, 0, 2, 0);
    shot.look.background = BARE;
    shot.look.view = FX_VIEW_ALBEDO;
    picture p = draw(scene, shot);
    const double per_metre = HEIGHT / (2 * tan(acos(-1) / 6)) / 4;
    assert_int_equal(p.pixels[HEIGHT / 2 * WIDTH + (int)(WIDTH / 2.0 - 0.5 * per_metre)], 0xffffff);
    assert_close(PIXELS - count_color(&p, BARE), 0.18 * per_metre * per_metre, 8);
    fx_scene_destroy(scene);
    assert_null(tagged("'portal':'Nowhere'", &err));
    assert_true(strstr(err.message, "In") && strstr(err.message, "'Nowhere'"));
    scene = tagged("'mirror':1,'mirror.rim':'4 1 0'", &err);
    assert_true(scene && fx_scene_get_info(scene)->moves &&
                !fx_scene_get_info(scene)->warning_count);
    fx_scene_destroy(scene);
}

static void a_faulty_portal_is_named(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"[portal front]\nexit = gardn\n[group garden]\n", "'front'",
         "'gardn'; did you mean 'garden'"},
        {"[portal front]\n", "front", "exit"},
        {"[portal]\nexit = g\nrow = 3\n[group g]\nrow = 2\n", "2 copies", "has 3"},
        {"[mirror]\noutline = 0 0, 1 1, 1 0, 0 1\n", "outline", "crossing itself"},
        {"[mirror]\nrow = 257\n", "256", "openings"},
        {"[air]\nrow = 65\n", "64", "air"},
        {"[tunnel]\ncarries = g, g\n[group g]\n", "carries", "already"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fx_error err;
        assert_null(try_scene(cases[i][0], &err));
        if (!strstr(err.message, cases[i][1]) || !strstr(err.message, cases[i][2]))
            fail_msg("case %zu: %s", i, err.message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_room_through_a_portal_is_the_room_really_built),
        cmocka_unit_test(a_mirror_is_a_mirrored_copy),
        cmocka_unit_test(a_red_box_just_behind_the_exit_is_not_seen),
        cmocka_unit_test(a_caster_behind_the_exit_still_casts),
        cmocka_unit_test(no_frame_flickers_while_crossing),
        cmocka_unit_test(a_step_through_comes_out_of_the_exit),
        cmocka_unit_test(a_thing_halfway_through_shows_on_both_sides),
        cmocka_unit_test(a_tunnel_cuts_through_a_wall_and_is_not_there_from_behind),
        cmocka_unit_test(only_what_is_wholly_behind_an_opening_is_hidden),
        cmocka_unit_test(a_corridor_is_eight_deep_and_then_fades),
        cmocka_unit_test(portals_that_all_see_each_other_cost_a_bounded_amount),
        cmocka_unit_test(the_bits_are_equal_on_every_instruction_set_and_thread_count),
        cmocka_unit_test(a_tag_makes_a_mesh_an_opening),
        cmocka_unit_test(a_faulty_portal_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
