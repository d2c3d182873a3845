#include "tests/inspect/sitting.h"

#include <math.h>

#include "app/builtin.h"

enum { WIDTH = 150, HEIGHT = 100, PIXELS_A_SCENE = 10 };

#define LEVEL (1.0 / 255)

static bool is(const fx_event *e, const char *stage)
{
    return strcmp(e->stage, stage) == 0;
}

static double dot(const fx_event *a, const char *first, const fx_event *b, const char *second)
{
    double sum = 0, lengths[2] = {0};
    for (int k = 0; k < 3; k++) {
        double u = value_of(a, first, k), v = value_of(b, second, k);
        sum += u * v, lengths[0] += u * u, lengths[1] += v * v;
    }
    return sum / sqrt(lengths[0] * lengths[1]);
}

/* The number as any of a fragment's events, from `first` up to `end`, shows it. */
static double term(const fx_event *first, const fx_event *end, const char *name, int part,
                   double otherwise)
{
    for (const fx_event *e = first; e < end; e++)
        if (fx_event_number(e, name))
            return value_of(e, name, part);
    return otherwise;
}

/* docs/shading.md's sum, from directions and texels alone: none of the printed sums is used. */
static double linear_light(const fx_event *first, const fx_event *shade, int c)
{
    const fx_event *surface = first;
    while (!is(surface, "surface"))
        surface++;
    const double decoded =
        pow(value_of(shade, "colour", c), 2) * fmin(term(first, shade, "vertex colour", c, 1), 1);
    const double albedo = decoded * value_of(shade, "factor", c);
    const double hidden = 255.0 / 256 - term(first, shade, "occlusion map", 0, 255.0 / 256);
    const double specular_color = term(first, shade, "specular colour", c, sqrt(decoded));
    const double tint = value_or(shade, "tint", c, 1) +
                        value_or(shade, "tint by colour", c, 0) * pow(specular_color, 2);
    double sum =
        value_or(shade, "emission", c, 0) * pow(term(first, shade, "emission map", c, 1), 2) +
        albedo * value_of(shade, "ambient", c) *
            (1 - hidden * value_or(shade, "occlusion strength", 0, 0));
    for (const fx_event *light = surface + 1; light < shade; light++) {
        if (!is(light, "light") || value_of(light, "stencil count", 0) > 0)
            continue;
        const double facing = dot(surface, "N", light, "L");
        const double e = value_of(light, "strength", 0) * value_of(light, "colour", c);
        if (facing > 0)
            sum += e * albedo * facing;
        if (facing > 0 && fx_event_number(surface, "R"))
            sum += e * tint * value_of(shade, "Ks", 0) *
                   pow(fmax(dot(surface, "R", light, "L"), 0), value_of(surface, "power", 0));
    }
    return sum;
}

static void check_shading(const fx_event *first, const fx_event *shade, bool clamps)
{
    for (int c = 0; c < 3; c++) {
        const double painted = sqrt(fmin(fmax(term(first, shade, "vertex colour", c, 1), 0), 1));
        double want = fx_event_number(shade, "ambient")
                          ? fmin(sqrt(linear_light(first, shade, c)), 4)
                          : value_of(shade, "colour", c) * value_of(shade, "factor", c) * painted;
        want = clamps ? fmin(want, 1) : want;
        assert_close(value_of(shade, "out", c), want, want > 1 ? 0.03 * want : 2 * LEVEL);
    }
}

/* The coarse stages show every term of their formula. */
static void check_coarse_shading(const fx_event *shade)
{
    for (int c = 0; c < 3; c++) {
        const double want = value_of(shade, "light", c) * value_of(shade, "colour", c) *
                                value_of(shade, "gain", 0) * 256 / 255 +
                            value_or(shade, "haze", c, 0) +
                            value_or(shade, "highlight", 0, 0) * value_or(shade, "tint", c, 0);
        assert_close(value_of(shade, "out", c), fmin(want, 8), 1.5 * LEVEL);
    }
}

static void check_triangle(const fx_event *e)
{
    const bool is_flat = !strstr(e->formula, "depth");
    double own[3], sum = 0;
    for (int k = 0; k < 3; k++) {
        assert_true(value_of(e, "edges", k) >= 0);
        sum += own[k] = value_of(e, "edges", k) * (is_flat ? 1 : value_of(e, "corner depth", k));
    }
    for (int k = 0; k < 3 && fx_event_number(e, "weights"); k++)
        assert_close(value_of(e, "weights", k), own[k] / sum, 0.02);
}

static void check_texture(const fx_event *e)
{
    if (value_or(e, "next level's share", 0, 0) > 0)
        return;
    const double x = value_of(e, "fraction", 0), y = value_of(e, "fraction", 1);
    const double top = value_of(e, "top left", 0) * (1 - x) + value_of(e, "top right", 0) * x;
    const double bottom =
        value_of(e, "bottom left", 0) * (1 - x) + value_of(e, "bottom right", 0) * x;
    assert_close(value_of(e, e->subject, 0), top * (1 - y) + bottom * y, 2 * LEVEL);
}

static bool are_equal(const fx_number *a, const fx_number *b)
{
    return a && b && memcmp(a->raw, b->raw, 3 * sizeof *a->raw) == 0;
}

/* Each stage takes in what an earlier one gave out: a fragment's own colour, or the pixel's. */
static void check_chain(const fx_history *h, const fx_event *e)
{
    const fx_number *in = fx_event_number(e, "in");
    bool is_linked = !in;
    for (const fx_event *earlier = h->events; earlier < e; earlier++)
        is_linked |= are_equal(in, fx_event_number(earlier, "out"));
    if (!is_linked || is(e, "unnamed"))
        fail_msg("pixel %d,%d: '%s' in %s takes a colour from nowhere", h->x, h->y, e->stage,
                 e->view);
    if (e->fragment < 0 && !is(e, "store"))
        assert_non_null(fx_event_number(e, "out"));
}

/* Whether an effect has a hand in the fragment, so that the base model does not describe it. */
static bool has_effects(const fx_history *h, const fx_event *first)
{
    for (const fx_event *e = first;
         e < h->events + h->event_count && e->fragment == first->fragment; e++)
        if (!strstr("triangle sway scroll sharpen texture alpha test surface light shade fog blend",
                    e->stage))
            return true;
    return false;
}

static void check_history(const sitting *s, const fx_history *h)
{
    const fx_look *look = &s->shot.look;
    const fx_event *first = h->events, *store = &h->events[h->event_count - 1];
    for (const fx_event *e = h->events; e <= store; e++) {
        check_chain(h, e);
        if (is(e, "triangle"))
            check_triangle(first = e);
        if (is(e, "texture") && fx_event_number(e, "fraction") && !has_effects(h, first))
            check_texture(e);
        if (is(e, "shade") && fx_event_number(e, "gain"))
            check_coarse_shading(e);
        else if (is(e, "shade") && !has_effects(h, first))
            check_shading(first, e, look->tonemap == FX_TONEMAP_CLAMP && look->bloom == 0);
        for (int c = 0; is(e, "blend") && c < 3; c++)
            assert_close(value_of(e, "out", c),
                         value_of(e, "in", c) + (value_of(e, "over", c) - value_of(e, "in", c)) *
                                                    value_of(e, "alpha", 0),
                         LEVEL / 8);
    }
    assert_true(is(store, "store"));
    assert_true(are_equal(fx_event_number(store, "in"), fx_event_number(store - 1, "out")));
    uint32_t rgb = 0;
    for (int c = 0; c < 3; c++)
        rgb = rgb << 8 | (uint32_t)((fx_event_number(store, "in")->raw[c] +
                                     fx_event_number(store, "dither")->raw[0]) /
                                    16);
    assert_int_equal(rgb, h->color);
}

static void random_pixels_of_every_built_in_scene_add_up(void **state)
{
    (void)state;
    uint64_t seed = 6;
    builtin_scene scene;
    for (int i = 0; builtin_scene_at(i, &scene); i++) {
        sitting *s = sit(scene.path, WIDTH, HEIGHT);
        print_message("%s\n", scene.name);
        for (int n = 0; n < PIXELS_A_SCENE; n++) {
            s->shot.time = seeded_below(&seed, 400) / 10.0;
            s->shot.look.samples = n == 0 ? 2 : 1;
            s->shot.look.bloom = n == 1 ? 0 : 1;
            s->shot.look.quality = n % 3 == 2 ? FX_QUALITY_LOW : FX_QUALITY_HIGH;
            const int x = seeded_below(&seed, WIDTH), y = seeded_below(&seed, HEIGHT);
            const uint64_t plain = draw(s);
            const uint32_t color = pixel_at(s, x, y);
            const fx_history *h = explain(s, x, y);
            assert_int_equal(h->color, color);
            assert_true(fx_checksum(&s->picture, 0) == plain);
            check_history(s, h);
        }
        rise(s);
    }
}

static const fx_fragment *fragment_of(const fx_history *h, const char *node)
{
    for (int i = 0; i < h->fragment_count; i++)
        if (strcmp(h->fragments[i].node, node) == 0)
            return &h->fragments[i];
    fail_msg("%s is not among the %d fragments", node, h->fragment_count);
    return NULL;
}

static void each_fragment_says_why_it_lost(void **state)
{
    (void)state;
    sitting *s = sit(PLAIN_SCENE FRONT_CAMERA
                     "[material hole]\nalpha = 0.2\nalpha_mode = mask\n"
                     "[material film]\nalpha = 0.5\ncolor = 0 0 1\nunlit = on\n"
                     "[plane glass]\n" UPRIGHT "position = 0 0 2\nmaterial = film\n"
                     "[plane cut]\n" UPRIGHT "position = 0 0 1.5\nmaterial = hole\n"
                     "[plane away]\nrotation = -90 0 0\nposition = 0 0 1\n"
                     "[plane winner]\n" UPRIGHT "material = red\n"
                     "[plane far]\n" UPRIGHT "position = 0 0 -1\nmaterial = green\n",
                     WIDTH, HEIGHT);
    const fx_history *h = explain(s, 77, 53);
    assert_int_equal(h->fragment_count, 5);
    assert_int_equal(fragment_of(h, "glass")->fate, FX_FATE_BLENDED);
    assert_int_equal(fragment_of(h, "cut")->fate, FX_FATE_ALPHA);
    assert_int_equal(fragment_of(h, "away")->fate, FX_FATE_BACK_FACING);
    assert_int_equal(fragment_of(h, "winner")->fate, FX_FATE_SEEN);
    assert_int_equal(fragment_of(h, "far")->fate, FX_FATE_BEHIND);
    assert_string_equal(fragment_of(h, "far")->material, "green");
    assert_close(fragment_of(h, "far")->distance, 5, 1e-4);
    assert_close(fragment_of(h, "away")->distance, 3, 1e-4);
    check_history(s, h);
    const int triangle = fragment_of(h, "winner")->triangle;
    assert_int_equal(fragment_of(explain(s, 72, 46), "winner")->triangle +
                         fragment_of(explain(s, 77, 46), "winner")->triangle +
                         fragment_of(explain(s, 72, 53), "winner")->triangle + triangle,
                     2);
    h = explain(s, 0, 0);
    assert_int_equal(h->fragment_count, 0);
    assert_int_equal(h->color, NOTHING);
    check_history(s, h);
    rise(s);
}

static void effects_with_no_stage_of_their_own_show_their_settings(void **state)
{
    (void)state;
    const struct {
        const char *file, *stage, *number;
        double value;
    } cases[] = {
        {"[material wall]\nsway = 0.25\n", "sway", "reach", 0.25},
        {"[material wall]\nscroll_v = 0.5\n", "scroll", "v", 0.5},
        {"[material wall]\nsharpen = 1.5\n", "sharpen", "levels", 1.5},
        {"[fog]\ndensity = 0.2\nbillows = 0.75\n[material wall]\n", "fog", "billows", 0.75}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[1024];
        snprintf(text, sizeof text,
                 PLAIN_SCENE FRONT_CAMERA "[plane]\nsize = 9\nmaterial = wall\n" UPRIGHT
                                          "%scolor_map = builtin:textures/brick.jpg\n",
                 cases[i].file);
        sitting *s = sit(text, WIDTH, HEIGHT);
        const fx_history *h = explain(s, 70, 50);
        for (size_t k = 0; k < sizeof cases / sizeof *cases; k++)
            assert_close(value_or(find_stage(h, cases[k].stage), cases[k].number, 0, 0),
                         k == i ? cases[k].value : 0, 1e-4);
        check_history(s, h);
        rise(s);
    }
}

static void a_pixel_is_followed_through_a_portal(void **state)
{
    (void)state;
    sitting *s =
        sit(PLAIN_SCENE FRONT_CAMERA
            "[portal door]\nexit = beyond\nshape = ellipse\nsize = 2 2\n"
            "position = 0 -1 0\ntint = 0.25\n[group beyond]\nposition = 50 -1 0\n"
            "[plane wall]\nrotation = -90 0 0\nsize = 9 9\nposition = 50 0 2\nmaterial = green\n",
            WIDTH, HEIGHT);
    const fx_history *h = explain(s, 77, 51);
    assert_int_equal(fragment_of(h, "portal")->fate, FX_FATE_OPENING);
    assert_int_equal(fragment_of(h, "wall")->fate, FX_FATE_SEEN);
    assert_close(fragment_of(h, "wall")->distance, 6, 1e-3);
    assert_close(value_of(find_stage(h, "portal"), "in", 1), 1, LEVEL);
    assert_close(value_of(find_stage(h, "portal"), "out", 1), 0.5, LEVEL);
    check_history(s, h);
    h = explain(s, 75 + 19, 50 + 19);
    assert_int_equal(fragment_of(h, "wall")->fate, FX_FATE_OUTSIDE_PORTAL);
    assert_int_equal(h->color, NOTHING);
    rise(s);
}

static void a_pixel_is_followed_into_both_of_waters_passes(void **state)
{
    (void)state;
    sitting *s =
        sit(PLAIN_SCENE "[camera]\nposition = 0 2 4\n[water pool]\nsize = 20 20\n"
                        "[plane bed]\nsize = 20 20\nposition = 0 -1 0\nmaterial = green\n"
                        "[plane wall]\nsize = 20 8\nposition = 0 4 -3\nmaterial = red\n" UPRIGHT,
            WIDTH, HEIGHT);
    const fx_history *h = explain(s, 70, 55);
    assert_int_equal(fragment_of(h, "pool")->fate, FX_FATE_SEEN);
    assert_non_null(strstr(fragment_of(h, "wall")->view, "reflection"));
    int beds = 0;
    for (const fx_fragment *f = h->fragments; f < h->fragments + h->fragment_count; f++)
        beds += f->fate == FX_FATE_SEEN && !strcmp(f->node, "bed") && strstr(f->view, "refraction");
    assert_int_equal(beds, 1);
    check_history(s, h);

    s->shot.has_camera = true;
    s->shot.camera = (fx_camera){.eye = {0, -0.7, 4}, .target = {0, -1, 3}, .fov_degrees = 50};
    const uint64_t swaying = draw(s);
    h = explain(s, 70, 80);
    assert_int_equal(fragment_of(h, "bed")->fate, FX_FATE_SEEN);
    check_history(s, h);
    s->shot.step = INT32_MAX;
    assert_true(draw(s) == swaying);
    rise(s);
}

static void thousands_of_fragments_are_all_listed(void **state)
{
    (void)state;
    sitting *s = sit(PLAIN_SCENE FRONT_CAMERA
                     "[material film]\nalpha = 0.01\nunlit = on\n"
                     "[plane solid]\n" UPRIGHT "row = 3000\nspacing = 0 0 -0.001\nsize = 0.3\n"
                     "[plane clear]\n" UPRIGHT "row = 1000\nspacing = 0 0 0.001\nsize = 0.3\n"
                     "position = 0 0 0.1\nmaterial = film\n",
                     WIDTH, HEIGHT);
    const fx_history *h = explain(s, 75, 51);
    int fates[FX_FATE_COUNT] = {0};
    for (int i = 0; i < h->fragment_count; i++)
        fates[h->fragments[i].fate]++;
    assert_int_equal(fates[FX_FATE_SEEN], 1);
    assert_int_equal(fates[FX_FATE_BEHIND], 2999);
    assert_int_equal(fates[FX_FATE_BLENDED], 1000);
    check_history(s, h);
    rise(s);
}

static void views_and_flaws_are_explained_too(void **state)
{
    (void)state;
    sitting *s = sit("docs/lessons/table.ini", WIDTH, HEIGHT);
    for (int i = 0; i < FX_VIEW_COUNT + FX_FLAW_COUNT; i++) {
        s->shot.look.view = i < FX_VIEW_COUNT ? (fx_view)i : FX_VIEW_LIT;
        s->shot.look.flaws = i < FX_VIEW_COUNT ? 0 : 1u << (i - FX_VIEW_COUNT);
        const uint64_t plain = draw(s);
        const fx_history *h = explain(s, 60 + i, 60);
        assert_true(fx_checksum(&s->picture, 0) == plain);
        for (int e = 0; e < h->event_count; e++)
            check_chain(h, &h->events[e]);
    }
    rise(s);
}

static void a_pixel_outside_the_picture_is_refused_with_the_range(void **state)
{
    (void)state;
    sitting *s = sit(PLAIN_SCENE, WIDTH, HEIGHT);
    const int pixels[][2] = {{-1, 0}, {0, -1}, {WIDTH, 0}, {0, HEIGHT}};
    for (int i = 0; i < COUNT_OF(pixels); i++) {
        fx_error err;
        assert_null(fx_explain(s->renderer, s->scene, &s->shot, &s->picture, pixels[i][0],
                               pixels[i][1], &err));
        assert_int_equal(err.status, FX_BAD_ARGUMENT);
        assert_non_null(strstr(err.message, "0 to 149"));
        assert_non_null(strstr(err.message, "0 to 99"));
    }
    rise(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_pixels_of_every_built_in_scene_add_up),
        cmocka_unit_test(each_fragment_says_why_it_lost),
        cmocka_unit_test(effects_with_no_stage_of_their_own_show_their_settings),
        cmocka_unit_test(a_pixel_is_followed_through_a_portal),
        cmocka_unit_test(a_pixel_is_followed_into_both_of_waters_passes),
        cmocka_unit_test(thousands_of_fragments_are_all_listed),
        cmocka_unit_test(views_and_flaws_are_explained_too),
        cmocka_unit_test(a_pixel_outside_the_picture_is_refused_with_the_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
