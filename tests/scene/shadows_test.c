/* Shadow volumes against rays cast in doubles. */
#include "tests/support/check.h"
#include "tests/support/drawing.h"
#include "tests/support/shadow_yard.h"

#include <string.h>

enum { SCENES = 120 };

typedef enum mesh_kind {
    BOX,
    LONE_SQUARE,
    NO_LID,
    INSIDE_OUT,
    NON_MANIFOLD,
    DEGENERATE,
    MIXED_WINDING,
    SCATTERED,
    KIND_COUNT,
} mesh_kind;

static const float LOW[3] = {-1, -1, -1}, HIGH[3] = {1, 1, 1};
static yard site;
static soup mesh;

static void make_mesh(mesh_kind kind, uint64_t *seed)
{
    mesh.count = 0;
    if (kind == LONE_SQUARE)
        soup_add_square(&mesh, 0);
    else if (kind != SCATTERED)
        soup_add_box(&mesh, LOW, HIGH);
    mesh.count -= kind == NO_LID ? 2 : 0;
    if (kind == NON_MANIFOLD) { /* five faces meet at one edge */
        soup_add_box(&mesh, (const float[]){1, 1, -1}, (const float[]){2, 2, 1});
        soup_add_triangle(&mesh, HIGH, (const float[]){1, 1, -1}, (const float[]){2, 0, 0});
    }
    if (kind == DEGENERATE) {
        soup_add_triangle(&mesh, LOW, LOW, HIGH);
        soup_add_triangle(&mesh, HIGH, HIGH, HIGH);
        soup_add_triangle(&mesh, LOW, (const float[]){-1, 0, -1}, (const float[]){-1, 1, -1});
        soup_add_triangle(&mesh, mesh.corners[0][0], mesh.corners[0][1], mesh.corners[0][2]);
    }
    for (; kind == SCATTERED && mesh.count < 6; mesh.count++)
        for (int k = 0; k < 9; k++)
            mesh.corners[mesh.count][k / 3][k % 3] = (float)seeded_real(seed, -1.5, 1.5);
    for (int t = 0; t < mesh.count; t++)
        if (kind == INSIDE_OUT || (kind == MIXED_WINDING && seeded_below(seed, 2)))
            soup_flip(&mesh, t);
}

static void random_point(uint64_t *seed, double reach, double low, double high, double out[3])
{
    out[0] = seeded_real(seed, -reach, reach);
    out[1] = seeded_real(seed, low, high);
    out[2] = seeded_real(seed, -reach, reach);
}

static fx_affine random_placement(uint64_t *seed)
{
    double place[3], axis[3], angle = seeded_real(seed, 0, FX_PI);
    random_point(seed, 3.5, 0.5, 4.5, place);
    random_point(seed, 1, -1, 1, axis);
    fx_normalize(axis);
    float turn[4] = {[3] = (float)cos(angle)}, scale[3];
    for (int k = 0; k < 3; k++) {
        turn[k] = (float)(axis[k] * sin(angle));
        scale[k] = (float)seeded_real(seed, 0.3, 1.2);
        scale[k] *= seeded_below(seed, 4) ? 1.0f : -1.0f;
    }
    return fx_affine_from_trs(place, turn, scale);
}

static void add_floor(void)
{
    prop floor = plain_prop(0, 0, 0, 9);
    make_mesh(LONE_SQUARE, NULL);
    yard_add(&site, &mesh, &floor);
}

static void add_random_light(uint64_t *seed, fx_light_kind kind, double brightness)
{
    double way[3];
    random_point(seed, 1, -1.5, -0.3, way);
    yard_add_sun(&site, way[0], way[1], way[2]);
    fx_placed_light *light = &site.lights[site.light_count - 1];
    random_point(seed, 4, 1, 7, light->position);
    light->light.kind = kind;
    light->light.intensity = (float)(brightness * (kind == FX_LIGHT_DIRECTIONAL ? 1 : 16));
    light->light.outer_angle = (float)seeded_real(seed, 0.5, 1.55);
    light->light.inner_angle = light->light.outer_angle / 2;
    if (kind != FX_LIGHT_DIRECTIONAL && seeded_below(seed, 2))
        light->light.range = (float)seeded_real(seed, 4, 10);
}

/* The camera is often in a shadow or a mesh, and its near plane is deep enough to cut both. */
static void build_random_scene(uint64_t seed, int light_count)
{
    static const fx_affine bend = {{{0.8, 0.5, 0, 0.3}, {-0.5, 0.8, 0.2, 0.2}, {0, -0.2, 1, 0}}};
    static const fx_plane cut = {.normal = {0.6, 0, 0.8}, .offset = 0.5};
    yard_free(&site);
    add_floor();
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        make_mesh((mesh_kind)kind, &seed);
        prop p = plain_prop(0, 0, 0, 1);
        p.world = random_placement(&seed);
        p.material.double_sided = !seeded_below(&seed, 3);
        p.casts_no_shadow = !seeded_below(&seed, 12);
        p.bend = seeded_below(&seed, 4) ? NULL : &bend;
        p.shear = seeded_below(&seed, 4) ? 0 : (float)seeded_real(&seed, -1, 1);
        p.plane = seeded_below(&seed, 6) ? NULL : &cut;
        yard_add(&site, &mesh, &p);
    }
    for (int l = 0; l < light_count; l++)
        add_random_light(&seed, (fx_light_kind)seeded_below(&seed, 3), 2.0 / light_count);
    site.lights[1].light.casts_no_shadow = !seeded_below(&seed, 6);
    site.camera = (fx_camera){.up = {0, 1, 0}};
    site.camera.fov_degrees = seeded_real(&seed, 30, 110);
    site.camera.znear = seeded_below(&seed, 2) ? 0.05 : 1;
    site.camera.ortho_height = seeded_below(&seed, 5) ? 0 : 8;
    random_point(&seed, 5, 0.3, 5, site.camera.eye);
    random_point(&seed, 2, -1, 1, site.camera.target);
    const fx_affine *host = &site.instances[1 + seeded_below(&seed, KIND_COUNT)].world;
    if (!seeded_below(&seed, 4))
        fx_affine_point(host, (const double[]){0.3, 0.6, -0.4}, site.camera.eye);
}

static void check_verdict(const verdict *v, int least_percent_shadowed)
{
    int total = v->lit + v->shadowed + v->at_edges + v->wrong;
    assert_int_equal(v->wrong, 0);
    assert_in_range(v->at_edges, 0, total / 100);
    assert_in_range(v->shadowed, total / 100 * least_percent_shadowed, total - total / 50);
}

static void random_scenes_match_rays(void **state)
{
    (void)state;
    verdict v = {0};
    for (int scene = 0; scene < SCENES; scene++) {
        build_random_scene((uint64_t)scene, 1 + scene % 2);
        yard_judge(&site, &v);
        if (v.wrong)
            fail_msg("scene %d has %d wrong pixels", scene, v.wrong);
    }
    check_verdict(&v, 20);
}

static void many_lights_are_each_right(void **state)
{
    (void)state;
    verdict v = {0};
    for (int scene = 0; scene < 4; scene++) {
        build_random_scene(1000 + (uint64_t)scene, scene ? 16 : YARD_LIGHTS);
        yard_judge(&site, &v);
    }
    check_verdict(&v, 20);
}

/* A square above the floor, and a light straight above that. */
static void build_canopy(const prop *canopy, fx_light_kind kind)
{
    yard_free(&site);
    add_floor();
    yard_add(&site, &mesh, canopy);
    yard_add_sun(&site, 0, -1, 0);
    site.lights[0].position[1] = 8;
    site.lights[0].light.kind = kind;
    site.lights[0].light.intensity = kind == FX_LIGHT_POINT ? 100 : 2;
    site.camera = (fx_camera){.eye = {0, 3, 5}, .up = {0, 1, 0}, .fov_degrees = 60, .znear = 0.1};
}

/* The middle step is exactly on a side, on the line where two meet, or on the diagonal. */
static void walking_through_a_side_never_flashes(void **state)
{
    (void)state;
    static const double offsets[] = {-0.1, -1e-3, -1e-5, -1e-7, -1e-9, 0,
                                     1e-9, 1e-7,  1e-5,  1e-3,  0.1};
    static const double places[][2] = {{1, 0}, {1, 1}, {0, 0}};
    const prop canopy = plain_prop(0, 4, 0, 1);
    verdict v = {0};
    for (int walk = 0; walk < 12; walk++) {
        build_canopy(&canopy, walk & 1 ? FX_LIGHT_POINT : FX_LIGHT_DIRECTIONAL);
        double spread = walk & 1 ? 1.5 : 1;
        for (size_t i = 0; i < sizeof offsets / sizeof *offsets; i++) {
            double x = places[walk / 4][0] * spread + offsets[i], z = places[walk / 4][1] * spread;
            site.camera.eye[0] = site.camera.target[0] = x;
            site.camera.eye[1] = 2;
            site.camera.eye[2] = z;
            site.camera.target[1] = walk & 2 ? 2 : 0;
            site.camera.target[2] = z - 1;
            site.camera.fov_degrees = 120;
            yard_judge(&site, &v);
        }
    }
    check_verdict(&v, 5);
}

static void hundreds_of_volumes_do_not_wrap(void **state)
{
    (void)state;
    prop canopy = plain_prop(0, 4, 0, 1);
    build_canopy(&canopy, FX_LIGHT_DIRECTIONAL);
    for (int layers = 2; layers <= 300; layers++) {
        canopy.world.m[1][3] += 0.01;
        yard_add(&site, &mesh, &canopy);
        for (int inside = 0; inside < 2 && (layers == 256 || layers == 300); inside++) {
            site.camera.eye[2] = inside ? 0.5 : 5;
            verdict v = {0};
            yard_judge(&site, &v);
            check_verdict(&v, 2);
        }
    }
}

static void a_lamp_at_the_eye_shows_no_shadow(void **state)
{
    (void)state;
    build_random_scene(7, 1);
    site.camera = (fx_camera){.eye = {1, 6, 11}, .up = {0, 1, 0}, .fov_degrees = 60, .znear = 0.1};
    site.lights[0] =
        (fx_placed_light){.light = {.kind = FX_LIGHT_POINT, .color = {1, 1, 1}, .intensity = 150},
                          .position = {1, 6, 11}};
    verdict v = {0};
    yard_judge(&site, &v);
    assert_int_equal(v.wrong, 0);
    assert_true(v.lit > YARD_PIXELS / 2);
}

/* How much darker shadows make each pixel. */
static void draw_darkening(int darkening[YARD_PIXELS])
{
    static uint32_t with[YARD_PIXELS], without[YARD_PIXELS];
    fx_look look = yard_look();
    yard_draw(&site, &(fx_renderer_desc){0}, &look, with);
    look.shadows = false;
    yard_draw(&site, &(fx_renderer_desc){0}, &look, without);
    for (int i = 0; i < YARD_PIXELS; i++)
        darkening[i] = (int)(without[i] & 255) - (int)(with[i] & 255);
}

static int count_darkened(int by)
{
    static int darkening[YARD_PIXELS];
    draw_darkening(darkening);
    int count = 0;
    for (int i = 0; i < YARD_PIXELS; i++)
        count += darkening[i] > by;
    return count;
}

static void a_masked_card_casts_its_outline(void **state)
{
    (void)state;
    enum { SIDE = 64 };
    static uint8_t ring[SIDE][SIDE][4];
    static int darkening[YARD_PIXELS];
    memset(ring, 255, sizeof ring);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            ring[y][x][3] = fabs(hypot(x - 31.5, y - 31.5) / 32 - 0.65) < 0.25 ? 255 : 0;
    prop card = plain_prop(0, 1.5, 0, 2);
    card.image = &(fx_image){.width = SIDE, .height = SIDE, .rgba = ring[0][0]};
    card.material.alpha_mode = FX_ALPHA_MASK;
    build_canopy(&card, FX_LIGHT_DIRECTIONAL);
    draw_darkening(darkening);
    int counts[2] = {0};
    for (int i = 0; i < YARD_PIXELS; i++) {
        int row = i / YARD_WIDTH;
        double p[3];
        if (!yard_pick(&site, i % YARD_WIDTH + 0.5, row + 0.5, p))
            continue;
        double from_rim = fabs(hypot(p[0], p[2]) / 2 - 0.65) - 0.25;
        bool is_on_card = p[1] > 1;
        if (is_on_card && from_rim < 0.1) {
            assert_true(from_rim > -0.1 || darkening[i] <= 1);
            continue;
        }
        for (int k = 0; k < 3; k += 2) /* through a hole, the ray goes on to the floor */
            p[k] += is_on_card ? p[k] - site.camera.eye[k] : 0;
        from_rim = fabs(hypot(p[0], p[2]) / 2 - 0.65) - 0.25;
        if (fabs(from_rim) > 0.05) {
            assert_int_equal(darkening[i] > 1, from_rim < 0);
            counts[from_rim < 0]++;
        }
    }
    assert_true(counts[0] > 1000 && counts[1] > 200);
}

static void blended_and_unlit_surfaces_neither_cast_nor_receive(void **state)
{
    (void)state;
    for (int is_unlit = 0; is_unlit < 2; is_unlit++) {
        prop odd = plain_prop(0, 1, 0, 1), roof = plain_prop(0, 5, 0, 1);
        odd.material.unlit = is_unlit;
        odd.material.alpha_mode = is_unlit ? FX_ALPHA_OPAQUE : FX_ALPHA_BLEND;
        build_canopy(&odd, FX_LIGHT_DIRECTIONAL);
        assert_int_equal(count_darkened(1), 0);
        odd.world = plain_prop(0, 0.5, 0, 4).world;
        build_canopy(&roof, FX_LIGHT_DIRECTIONAL);
        assert_true(count_darkened(1) > 100);
        yard_add(&site, &mesh, &odd);
        assert_int_equal(count_darkened(1), 0);
    }
}

static void make_ball(int rings, int spokes)
{
    mesh.count = 0;
    for (int n = 0; n < rings * spokes; n++) {
        float q[4][3];
        for (int i = 0; i < 4; i++) {
            int ring = n / spokes + (i == 1 || i == 2);
            double down = FX_PI * ring / rings, radius = ring % rings ? sin(down) : 0;
            double round = 2 * FX_PI * ((n + i / 2) % spokes) / spokes;
            q[i][0] = (float)(radius * sin(round));
            q[i][1] = (float)cos(down);
            q[i][2] = (float)(radius * cos(round));
        }
        soup_add_triangle(&mesh, q[0], q[1], q[2]);
        soup_add_triangle(&mesh, q[0], q[2], q[3]);
    }
}

/* A convex body cannot shadow itself, so its terminator is where its normals put it. */
static void a_smooth_ball_has_no_steps_in_its_terminator(void **state)
{
    (void)state;
    uint64_t seed = 5;
    for (int round = 0; round < 12; round++) {
        yard_free(&site);
        prop ball = plain_prop(0, 0, 0, round & 1 ? 1 : -1);
        ball.is_round = true;
        make_ball(6, 9);
        yard_add(&site, &mesh, &ball);
        add_random_light(&seed, FX_LIGHT_DIRECTIONAL, 3);
        site.camera = (fx_camera){.eye = {0.4, 0.3, 3}, .up = {0, 1, 0}, .fov_degrees = 45};
        assert_int_equal(count_darkened(2), 0);

        /* Under one layer of anything else, the terminator is as dark as the rest. */
        static uint32_t pixels[YARD_PIXELS];
        prop roof = plain_prop(0, 3, 0, 50);
        make_mesh(LONE_SQUARE, NULL);
        yard_add(&site, &mesh, &roof);
        fx_look look = yard_look();
        yard_draw(&site, &(fx_renderer_desc){0}, &look, pixels);
        for (int i = 0; i < YARD_PIXELS; i++)
            assert_int_equal(pixels[i] & 255, 0);
    }
}

static void bits_are_equal_on_every_set_and_thread_count(void **state)
{
    (void)state;
    static uint32_t want[YARD_PIXELS], got[YARD_PIXELS];
    for (int scene = 0; scene < 18; scene++) {
        build_random_scene(2000 + (uint64_t)scene, 3);
        prop ball = plain_prop(0, 1, 0, 1);
        ball.is_round = true;
        make_ball(9, 14);
        yard_add(&site, &mesh, &ball);
        fx_look look = yard_look();
        look.view = scene % 3 == 1 ? FX_VIEW_STENCIL : FX_VIEW_LIT;
        look.show_volumes = scene % 3 == 2;
        yard_draw(&site, PLAIN_RENDERER, &look, want);
        for (renderer_walk w = {0}; next_renderer(&w);) {
            yard_draw(&site, &w.desc, &look, got);
            assert_memory_equal(got, want, sizeof want);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_scenes_match_rays),
        cmocka_unit_test(many_lights_are_each_right),
        cmocka_unit_test(walking_through_a_side_never_flashes),
        cmocka_unit_test(hundreds_of_volumes_do_not_wrap),
        cmocka_unit_test(a_lamp_at_the_eye_shows_no_shadow),
        cmocka_unit_test(a_masked_card_casts_its_outline),
        cmocka_unit_test(blended_and_unlit_surfaces_neither_cast_nor_receive),
        cmocka_unit_test(a_smooth_ball_has_no_steps_in_its_terminator),
        cmocka_unit_test(bits_are_equal_on_every_set_and_thread_count),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    yard_free(&site);
    return failures;
}
