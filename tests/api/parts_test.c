/* Scenes that a program builds and moves. */
#include "tests/support/check.h"

#include "platform/threads.h"
#include "tests/support/memory_files.h"

#include <string.h>

enum { SIDE = 64 };

static const float square[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0};

typedef struct view {
    const fx_scene *scene;
    fx_shot shot;
    uint32_t pixels[SIDE * SIDE];
    fx_error err;
} view;

/* Eight units across, from +Z. */
static view view_of(const fx_scene *scene, const fx_placement *placements, int count)
{
    assert_non_null(scene);
    view v = {
        .scene = scene,
        .shot = {
            .clip = -1, .has_camera = true, .placement_count = count, .placements = placements}};
    v.shot.camera = (fx_camera){.eye = {0, 0, 9}, .up = {0, 1, 0}, .ortho_height = 8};
    v.shot.look = (fx_look){.exposure = 1, .tonemap = FX_TONEMAP_CLAMP};
    return v;
}

static bool draw(view *v)
{
    fx_renderer *renderer = fx_renderer_create(&(fx_renderer_desc){0}, &v->err);
    fx_target target = {.pixels = v->pixels, .width = SIDE, .height = SIDE, .pitch = SIDE};
    bool ok = renderer && fx_render(renderer, v->scene, &v->shot, &target, &v->err);
    fx_renderer_destroy(renderer);
    return ok;
}

static void assert_fills(const view *v, int left, int top, int right, int bottom)
{
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_int_equal((v->pixels[i] & 0xffffff) != 0, i % SIDE >= left && i % SIDE < right &&
                                                             i / SIDE >= top && i / SIDE < bottom);
}

static void a_mesh_and_a_light_go_where_they_are_placed(void **state)
{
    (void)state;
    fx_mesh_desc mesh = {.vertex_count = 6, .positions = square};
    fx_light_desc lamp = {.color = {4, 4, 4}};
    fx_scene *scene = fx_scene_create(
        &(fx_parts_desc){.mesh_count = 1, .meshes = &mesh, .light_count = 1, .lights = &lamp},
        NULL);
    const fx_placement places[] = {
        {.position = {2, 1, 0}, .rotation = {0, 0, 1, 1}, .scale = {2, 1, 1}},
        {.movable = 1, .position = {2, 1, 2}}};
    view v = view_of(scene, places, 2);
    assert_true(draw(&v));
    assert_fills(&v, 40, 8, 56, 40);
    assert_close(v.pixels[24 * SIDE + 48] & 255, 255 * sqrt(1 / acos(-1)), 1.5);
    fx_scene_destroy(scene);
}

static void a_named_node_of_a_file_can_be_placed(void **state)
{
    (void)state;
    memory_disk disk = {
        .files = {{"a.ini", text_bytes("[scene]\nversion = 1\n[box crate]\nsize = 2 2 2\n")}}};
    fx_scene_desc desc = {.path = "a.ini",
                          .files = memory_files(&disk),
                          .movable_count = 1,
                          .movable_names = (const char *[]){"crate"}};
    fx_error err;
    fx_scene *scene = fx_scene_load(&desc, &err);
    view v = view_of(scene, &(fx_placement){.position = {-3, 0, 0}}, 1);
    assert_true(draw(&v));
    assert_fills(&v, 0, 16, 16, 32); /* a box stands on its position */
    fx_scene_destroy(scene);
    desc.movable_names = (const char *[]){"barrel"};
    assert_null(fx_scene_load(&desc, &err));
    assert_non_null(strstr(err.message, "barrel"));
}

static void mistakes_are_named(void **state)
{
    (void)state;
    fx_error err;
    const fx_mesh_desc meshes[] = {{.vertex_count = 6, .positions = square},
                                   {.vertex_count = 3,
                                    .positions = square,
                                    .index_count = 3,
                                    .indices = (const uint32_t[]){0, 1, 3}}};
    assert_null(fx_scene_create(&(fx_parts_desc){.mesh_count = 2, .meshes = meshes}, &err));
    assert_string_equal(err.message, "meshes[1]: indices[2] is past its 3 vertices");
    fx_scene *scene = fx_scene_create(&(fx_parts_desc){.mesh_count = 1, .meshes = meshes}, &err);
    const fx_placement wrong[] = {{.movable = 1}, {.position = {NAN}}};
    for (int i = 0; i < 2; i++) {
        view v = view_of(scene, &wrong[i], 1);
        assert_false(draw(&v));
        assert_int_equal(v.err.status, FX_BAD_ARGUMENT);
    }
    fx_scene_destroy(scene);
}

static void draw_often(void *arg, int thread)
{
    for (int i = 0; i < 20; i++)
        draw((view *)arg + thread);
}

static void two_renderers_draw_one_scene_at_once(void **state)
{
    (void)state;
    fx_mesh_desc mesh = {.vertex_count = 6, .positions = square};
    fx_scene *scene = fx_scene_create(&(fx_parts_desc){.mesh_count = 1, .meshes = &mesh}, NULL);
    const fx_placement places[] = {{.position = {-3, 0, 0}}, {.position = {0, 3, 0}}};
    view views[] = {view_of(scene, &places[0], 1), view_of(scene, &places[1], 1)};
    thread_pool *pool = thread_pool_create(2, NULL);
    fx_jobs jobs = thread_pool_jobs(pool);
    jobs.run(jobs.user, draw_often, views);
    assert_fills(&views[0], 0, 24, 16, 40);
    assert_fills(&views[1], 24, 0, 40, 16);
    thread_pool_destroy(pool);
    fx_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_and_a_light_go_where_they_are_placed),
        cmocka_unit_test(a_named_node_of_a_file_can_be_placed),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(two_renderers_draw_one_scene_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
