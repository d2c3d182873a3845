#include "tests/support/check.h"

#include <stdio.h>
#include <string.h>

#include "app/destination.h"
#include "app/text.h"

static const fx_clip_info clips[] = {
    {.name = "walk"}, {.name = ""}, {.name = "walk"}, {.name = "0"}, {.name = "none"}};
static const fx_scene_info scene = {.clip_count = COUNT_OF(clips), .clips = clips};

/* Splits at spaces. The request lasts until the next call. */
static bool parse(const char *line, request *out, fx_error *err)
{
    static char words[2048];
    char *argv[128];
    int argc = 0;
    snprintf(words, sizeof words, "fixel %s", line);
    for (char *word = strtok(words, " "); word; word = strtok(NULL, " "))
        argv[argc++] = word;
    argv[argc] = NULL;
    return request_parse(out, argc, argv, err);
}

static void options_may_stand_anywhere_and_in_any_case(void **state)
{
    (void)state;
    request r;
    assert_true(parse("--size 33X44 render --floor a.glb --view Depth --volumes off -o x.png "
                      "--eye -1,2.5,3e2 --background #A0b1C2 --bloom ON --time=-2",
                      &r, NULL));
    const settings *s = &r.settings;
    assert_string_equal(r.words[0], "render");
    assert_string_equal(r.words[1], "a.glb");
    assert_string_equal(s->output, "x.png");
    assert_true(s->width == 33 && s->height == 44 && s->shot.time == -2);
    assert_true(s->shot.look.floor && !s->shot.look.show_volumes && s->shot.look.bloom == 1);
    assert_int_equal(s->shot.look.view, FX_VIEW_DEPTH);
    assert_int_equal(s->shot.look.background, 0xa0b1c2);
    assert_true(s->shot.has_camera && s->shot.camera.eye[0] == -1 && s->shot.camera.eye[2] == 300);
}

static void wrong_values_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"--size 640", "WIDTHxHEIGHT"},
        {"--size 0x10", "from 1 to 8192"},
        {"--size 4294967297x1", "from 1 to 8192"},
        {"--size 8x8x8", "WIDTHxHEIGHT"},
        {"--time 1,5", "decimal point"},
        {"--time nan", "a number"},
        {"--time 2s", "a number"},
        {"--frames 2.5", "whole number"},
        {"--threads 0", "from 1 to 64"},
        {"--eye 1,2", "three numbers"},
        {"--eye 1,2,3,4", "three numbers"},
        {"--eye 1,2,inf", "three numbers"},
        {"--view flat", "lit, albedo"},
        {"--shadows maybe", "on or off"},
        {"--background 12345", "hexadecimal"},
        {"--ambient 1,2", "or three"},
        {"--fog -1", "density"},
        {"--isa z80", "scalar"},
        {"--fov", "needs a value"},
        {"--nothing", "unknown option '--nothing'"},
        {"-Z", "unknown option '-Z'"},
        {"render a b", "unexpected 'b'"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        request r;
        fx_error err = {0};
        if (parse(cases[i][0], &r, &err) || err.status != FX_BAD_ARGUMENT ||
            !strstr(err.message, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], err.message);
    }
}

static settings random_settings(uint64_t *seed)
{
    settings s = default_settings;
    s.scene = &scene;
    s.width = 1 + seeded_below(seed, FX_MAX_PICTURE_SIDE);
    s.shot.time = seeded_real(seed, -9, 9);
    s.shot.clip = seeded_below(seed, COUNT_OF(clips) + 1) - 1;
    s.shot.has_camera = true;
    s.shot.camera.fov_degrees = seeded_real(seed, 1, 170);
    fx_look *look = &s.shot.look;
    for (int i = 0; i < 3; i++) {
        s.shot.camera.eye[i] = seeded_real(seed, -1e4, 1e4);
        look->ambient[i] = (float)seeded_real(seed, 0, 1);
        look->fog.color[i] = (float)seeded_real(seed, 0, 4);
    }
    look->view = (fx_view)seeded_below(seed, FX_VIEW_COUNT);
    look->exposure = (float)seeded_real(seed, 1e-4, 2);
    look->fog.density = (float)seeded_real(seed, 0, 1);
    look->floor = seeded_below(seed, 2);
    return s;
}

static void a_described_view_parses_back_exactly(void **state)
{
    (void)state;
    for (uint64_t seed = 0, i = 0; i < 100; i++) {
        settings want = random_settings(&seed), got = default_settings;
        got.scene = &scene;
        got.shot.camera.target[1] = 5; /* the origin, as a target, has to be said too */
        char line[2000] = "";
        options_describe(&want, &got, line, sizeof line);
        request r;
        assert_true(parse(line, &r, NULL) && request_apply(&r, OPTIONS_PICTURE, &got, NULL));
        assert_true(got.width == want.width && got.shot.time == want.shot.time);
        assert_int_equal(got.shot.clip, want.shot.clip);
        assert_memory_equal(&got.shot.camera, &want.shot.camera, sizeof(fx_camera));
        assert_memory_equal(&got.shot.look.fog, &want.shot.look.fog, sizeof(fx_fog));
        assert_memory_equal(got.shot.look.ambient, want.shot.look.ambient, 3 * sizeof(float));
        assert_true(got.shot.look.exposure == want.shot.look.exposure);
        assert_true(got.shot.look.view == want.shot.look.view);
        assert_true(got.shot.look.floor == want.shot.look.floor);
    }
}

static void a_given_exposure_undoes_a_metered_emission_but_a_described_one_keeps_it(void **state)
{
    (void)state;
    settings loaded = default_settings;
    loaded.scene = &scene;
    loaded.shot.look.exposure = 0.002f, loaded.shot.look.emission = 500;
    settings got = loaded, want = loaded;
    request r;
    assert_true(parse("--exposure 1", &r, NULL) && request_apply(&r, OPTIONS_PICTURE, &got, NULL));
    assert_close(got.shot.look.emission, 1, 0);

    want.shot.look.exposure = 0.004f;
    char line[200] = "";
    options_describe(&want, &loaded, line, sizeof line);
    got = loaded;
    assert_true(parse(line, &r, NULL) && request_apply(&r, OPTIONS_PICTURE, &got, NULL));
    assert_close(got.shot.look.emission, 500, 0);
}

static void words_are_quoted_for_the_shell(void **state)
{
    (void)state;
    char line[100] = "";
    append_shell_word(line, sizeof line, "a/b-1.glb");
    append_shell_word(line, sizeof line, "it's $(x)");
    append_shell_word(line, sizeof line, "");
#ifdef _WIN32
    assert_string_equal(line, " a/b-1.glb \"it's $(x)\" \"\"");
#else
    assert_string_equal(line, " a/b-1.glb 'it'\\''s $(x)' ''");
#endif
}

static void a_pattern_is_not_a_format_string(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"f-%04d.png", "f-0042.png"},
        {"%d.png", "42.png"},
        {"%s%n-%03d-%d%.png", "%s%n-042-%d%.png"},
        {"100%done/%01d.png", "100%done/42.png"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char name[64];
        destination_number(cases[i][0], 42, name, sizeof name);
        assert_string_equal(name, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_may_stand_anywhere_and_in_any_case),
        cmocka_unit_test(wrong_values_are_named),
        cmocka_unit_test(a_described_view_parses_back_exactly),
        cmocka_unit_test(a_given_exposure_undoes_a_metered_emission_but_a_described_one_keeps_it),
        cmocka_unit_test(words_are_quoted_for_the_shell),
        cmocka_unit_test(a_pattern_is_not_a_format_string),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
