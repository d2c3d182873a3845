/* Fails each allocation in turn: from the heap, and from an arena, where one chunk would hide many.
 * The linker's --wrap sends them all here. */
#include <cJSON.h>
#include <errno.h>
#include <libdeflate.h>
#include <string.h>

#include "fixel_inspect.h"
#include "io/read.h"
#include "io/script/read_scene.h"
#include "platform/files.h"
#include "tests/support/check.h"
#include "tests/support/gltf_sample.h"

static long countdown = -1; /* allocations before the one that fails */
static long live_blocks;

static bool must_fail(fx_arena *arena)
{
    if (countdown < 0 || countdown-- > 0)
        return false;
    errno = ENOMEM;
    if (arena)
        arena->failed = true;
    return true;
}

static void *counted(void *block, bool is_new)
{
    live_blocks += block && is_new;
    return block;
}

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses)
#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters

WRAP(void *, malloc, (size_t size))
{
    return must_fail(NULL) ? NULL : counted(__real_malloc(size), true);
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    return must_fail(NULL) ? NULL : counted(__real_calloc(count, size), true);
}

WRAP(void *, realloc, (void *block, size_t size))
{
    return must_fail(NULL) ? NULL : counted(__real_realloc(block, size), !block);
}

WRAP(void, free, (void *block))
{
    live_blocks -= block != NULL;
    __real_free(block);
}

WRAP(void *, fx_arena_alloc, (fx_arena * arena, size_t count, size_t size))
{
    return must_fail(arena) ? NULL : __real_fx_arena_alloc(arena, count, size);
}

WRAP(void *, fx_arena_alloc_raw, (fx_arena * arena, size_t count, size_t size))
{
    return must_fail(arena) ? NULL : __real_fx_arena_alloc_raw(arena, count, size);
}

WRAP(void *, fx_arena_grow, (fx_arena * arena, void *items, size_t count, size_t size))
{
    return must_fail(arena) ? NULL : __real_fx_arena_grow(arena, items, count, size);
}

WRAP(char *, fx_arena_strdup, (fx_arena * arena, const char *text))
{
    return must_fail(arena) ? NULL : __real_fx_arena_strdup(arena, text);
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

/* Returns a hash of what it made, or 0 after a failure. */
typedef uint64_t job(memory_disk *disk, fx_error *err);

/* A job may do without an allocation, but then its result must be the same. */
static void fail_each_allocation(job *run, memory_disk *disk)
{
    fx_error err = {0};
    uint64_t whole = run(disk, &err);
    if (!whole)
        fail_msg("%s", err.message);
    long failures = 0;
    for (long turn = 0, left = -1; left < 0; turn++) {
        long blocks = live_blocks;
        err = (fx_error){0};
        countdown = turn;
        uint64_t result = run(disk, &err);
        left = countdown;
        countdown = -1;
        failures += !result;
        if ((result ? result != whole : err.status != FX_NO_MEMORY) || live_blocks != blocks)
            fail_msg("allocation %ld: %ld blocks leaked; \"%s\"", turn, live_blocks - blocks,
                     err.message);
    }
    assert_true(failures > 0);
}

static uint64_t read_model(memory_disk *disk, fx_error *err)
{
    fx_files files = memory_files(disk);
    fx_model model = {0};
    bool ok = fx_read_model(disk->files[0].path, &files, &(fx_jobs){0}, &model, err);
    uint64_t hash = ok ? model.arena.bytes + model.geometry.bytes : 0;
    fx_model_free(&model);
    return hash;
}

static bool inspect(fx_renderer *renderer, const fx_scene *scene, fx_shot shot,
                    const fx_target *target, fx_error *err)
{
    shot.look.flaws = FX_CONSOLE_FLAWS;
    shot.look.view = FX_VIEW_COST;
    bool ok = fx_explain(renderer, scene, &shot, target, 8, 8, err);
    shot.look.flaws = 0;
    shot.step = 3;
    ok = ok && fx_render(renderer, scene, &shot, target, err);
    shot.is_seen_from_outside = true;
    shot.outside = (fx_camera){.eye = {3, 3, 3}, .fov_degrees = 50};
    return ok && fx_render(renderer, scene, &shot, target, err);
}

static bool inspects;

static uint64_t load_and_draw(memory_disk *disk, fx_error *err)
{
    uint32_t pixels[16 * 16];
    fx_target target = {.pixels = pixels, .width = 16, .height = 16, .pitch = 16};
    fx_scene_desc desc = {.path = disk->files[0].path, .files = memory_files(disk)};
    fx_scene *scene = fx_scene_load(&desc, err);
    fx_renderer *renderer = scene ? fx_renderer_create(&(fx_renderer_desc){0}, err) : NULL;
    fx_shot shot = scene ? fx_scene_default_shot(scene) : (fx_shot){0};
    bool ok = renderer && (inspects ? inspect(renderer, scene, shot, &target, err)
                                    : fx_render(renderer, scene, &shot, &target, err));
    fx_renderer_destroy(renderer);
    fx_scene_destroy(scene);
    return ok ? fx_checksum(&target, 0) : 0;
}

static void a_scene_file_fails_cleanly_up_to_its_first_frame(void **state)
{
    (void)state;
    byte_buffer glb = sample_glb(NULL), binary = sample_binary();
    memory_disk disk = {.files = {{"a.ini", {0}},
                                  {"sample.glb", buffer_bytes(&glb)},
                                  {"sample.png", sample_png(&binary)}}};
    assert_true(file_read("tests/fuzz/seeds/scene.ini", &disk.files[0].bytes, NULL));
    fail_each_allocation(load_and_draw, &disk);
    free((void *)disk.files[0].bytes.data);
    free(glb.data);
    free(binary.data);
}

static void a_glb_fails_cleanly_up_to_its_first_frame(void **state)
{
    (void)state;
    byte_buffer file = sample_glb(NULL);
    fail_each_allocation(load_and_draw, &(memory_disk){.files = {{"a.glb", buffer_bytes(&file)}}});
    free(file.data);
}

static void inspecting_fails_cleanly(void **state)
{
    inspects = true;
    a_glb_fails_cleanly_up_to_its_first_frame(state);
    inspects = false;
}

static void a_gltf_with_warnings_and_no_normals_fails_cleanly(void **state)
{
    (void)state;
    byte_buffer binary = sample_binary();
    byte_buffer json =
        sample_json(EDITS("456}", "456,'uri':'a.bin'}", "'NORMAL'", "'_OTHER'", "{'bufferView':3}",
                          "{'uri':'art/a.png'}", "'mode':4", "'mode':5"));
    memory_disk disk = {.files = {{"a.gltf", buffer_bytes(&json)},
                                  {"a.bin", buffer_bytes(&binary)},
                                  {"a.png", sample_png(&binary)}}};
    fail_each_allocation(read_model, &disk);
    free(json.data);
    free(binary.data);
}

static uint64_t read_scene(memory_disk *disk, fx_error *err)
{
    fx_files files = memory_files(disk);
    fx_model model = {0};
    fx_script script = {0};
    bool ok = fx_read_scene(disk->files[0].path, &files, &(fx_jobs){0}, &model, &script, err);
    uint64_t hash = ok ? model.arena.bytes + model.geometry.bytes : 0;
    fx_model_free(&model);
    return hash;
}

static void a_scene_file_fails_cleanly(void **state)
{
    (void)state;
    byte_buffer file = sample_glb(NULL);
    memory_disk disk = {
        .files = {{"a.ini", text_bytes("[scene]\ninclude = b.ini\n[caption]\ntext = Hi\n"
                                       "[model m]\nfile = a.glb\nrow = 2\nmaterial = red\n"
                                       "[light]\nparent = m\nvisible = on at 0,\noff at 1\n"
                                       "[mirror]\nrim = 1\n[tunnel]\ncarries = m\n[air]\n"
                                       "[wall]\nopening = 1\n[sphere]\nsides = 4\n"
                                       "[tube]\npoints = 0 0 0, 1 1 1\n[camera]\nfollow = m\n")},
                  {"b.ini", text_bytes("[material red]\nglow = sway 1 every 2\n")},
                  {"a.glb", buffer_bytes(&file)}}};
    fail_each_allocation(read_scene, &disk);
    free(file.data);
}

#ifdef FX_ASSIMP_LIBRARY
static void an_obj_fails_cleanly(void **state)
{
    (void)state;
    byte_buffer binary = sample_binary();
    memory_disk disk = {
        .files = {
            {"a.obj", text_bytes("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3\n")},
            {"a.mtl", text_bytes("newmtl m\nmap_Pm a.png\nmap_bump a.png\nmap_Kd missing.png\n")},
            {"a.png", sample_png(&binary)}}};
    fail_each_allocation(read_model, &disk);
    free(binary.data);
}
#endif

static bool count_bytes(void *total, const void *data, size_t size)
{
    (void)data;
    *(uint64_t *)total += size;
    return true;
}

static uint64_t sculpt(memory_disk *disk, fx_error *err)
{
    fx_scene *scene =
        fx_scene_load(&(fx_scene_desc){.path = "a.ini", .files = memory_files(disk)}, err);
    fx_terrain *terrain = scene ? fx_scene_terrain(scene) : NULL;
    uint64_t total = 0;
    bool ok = terrain && fx_terrain_dab(terrain, &(fx_dab){.radius = 3, .amount = 1}, err) &&
              fx_terrain_write(terrain, (fx_sink){count_bytes, &total}, err);
    fx_scene_destroy(scene);
    return ok ? total : 0;
}

static void sculpting_fails_cleanly(void **state)
{
    (void)state;
    memory_disk disk = {
        .files = {{"a.ini", text_bytes("[scene]\nversion = 1\n[terrain]\nchunks = 1\n")}}};
    fail_each_allocation(sculpt, &disk);
}

static uint64_t write_png(memory_disk *disk, fx_error *err)
{
    (void)disk;
    uint64_t total = 0;
    fx_target picture = {.pixels = (uint32_t[4]){0}, .width = 2, .height = 2, .pitch = 2};
    return fx_write_png(&picture, (fx_sink){count_bytes, &total}, err) ? total : 0;
}

static void writing_a_png_fails_cleanly(void **state)
{
    (void)state;
    fail_each_allocation(write_png, NULL);
}

static bool bake_and_play(const fx_scene *scene, const fx_bake_desc *desc, const fx_target *picture,
                          fx_error *err)
{
    fx_bake *bake = fx_bake_create(scene, desc, err);
    bool ok = bake != NULL;
    while (ok && !fx_bake_get_info(bake)->is_done)
        ok = fx_bake_step(bake, err);
    fx_shot shot = fx_scene_default_shot(scene);
    shot.bake = bake;
    shot.look.shadows = false;
    ok = ok && fx_bake_paint(bake, FX_PAINT_WEIGHTS, 0, err) &&
         fx_render(desc->renderer, scene, &shot, picture, err);
    fx_bake_destroy(bake);
    return ok;
}

static fx_technique technique_on_trial;

static uint64_t bake_sample(memory_disk *disk, fx_error *err)
{
    fx_scene_desc desc = {.path = "a.glb", .files = memory_files(disk), .keep_geometry = true};
    fx_scene *scene = fx_scene_load(&desc, err);
    fx_bake_desc how = {.technique = technique_on_trial, .knobs = {1, 1, 16, 1, 8, 2, 1, 1}};
    how.renderer = scene ? fx_renderer_create(&(fx_renderer_desc){0}, err) : NULL;
    fx_target picture = {.pixels = (uint32_t[64]){0}, .width = 8, .height = 8, .pitch = 8};
    bool ok = how.renderer && bake_and_play(scene, &how, &picture, err);
    fx_renderer_destroy(how.renderer);
    fx_scene_destroy(scene);
    return ok ? fx_checksum(&picture, 0) : 0;
}

static void loading_baking_and_playing_fail_cleanly(void **state)
{
    (void)state;
    byte_buffer file = sample_glb(NULL);
    for (fx_technique t = FX_TECHNIQUE_SPRITE; t < FX_TECHNIQUE_COUNT; t++) {
        technique_on_trial = t;
        fail_each_allocation(bake_sample,
                             &(memory_disk){.files = {{"a.glb", buffer_bytes(&file)}}});
    }
    free(file.data);
}

int main(void)
{
    /* Shared libraries are beyond the linker's reach. */
    cJSON_InitHooks(&(cJSON_Hooks){__wrap_malloc, __wrap_free});
    libdeflate_set_memory_allocator(__wrap_malloc, __wrap_free);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_glb_fails_cleanly_up_to_its_first_frame),
        cmocka_unit_test(a_scene_file_fails_cleanly_up_to_its_first_frame),
        cmocka_unit_test(inspecting_fails_cleanly),
        cmocka_unit_test(a_gltf_with_warnings_and_no_normals_fails_cleanly),
        cmocka_unit_test(a_scene_file_fails_cleanly),
#ifdef FX_ASSIMP_LIBRARY
        cmocka_unit_test(an_obj_fails_cleanly),
#endif
        cmocka_unit_test(sculpting_fails_cleanly),
        cmocka_unit_test(writing_a_png_fails_cleanly),
        cmocka_unit_test(loading_baking_and_playing_fail_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
