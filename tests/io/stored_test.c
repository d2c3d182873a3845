/* What users have saved keeps its meaning. If this fails, mend the code and not stored/. */
#include "tests/support/check.h"

#include "api/scene.h"
#include "app/builtin.h"
#include "app/sources.h"
#include "io/images.h"
#include "io/script/reader.h"
#include "platform/files.h"
#include "tests/support/drawing.h"

#include <stdio.h>
#include <string.h>

#define STORED "tests/io/stored/"

static fx_scene *load(const char *path)
{
    sources list = {0};
    fx_error err;
    fx_scene *scene =
        fx_scene_load(&(fx_scene_desc){.path = path, .files = sources_files(&list)}, &err);
    sources_clear(&list);
    if (!scene)
        fail_msg("%s", err.message);
    else if (fx_scene_get_info(scene)->warning_count)
        fail_msg("%s", fx_scene_get_info(scene)->warnings[0]);
    return scene;
}

static bool read_line(FILE *file, char line[static 256])
{
    assert_non_null(file);
    if (!fgets(line, 256, file))
        return false;
    line[strcspn(line, "\r\n")] = '\0';
    return true;
}

/* ---- Keys */

/* `owner` is a kind of section or a shared group. With no `key`, any of the group `title` will do.
 */
static const fx_key *find_key(const char *owner, const char *key, const char *title)
{
    for (const fx_section_kind *const *kind = fx_section_kinds; *kind; kind++) {
        for (int g = 0; g < FX_MAX_KEY_GROUPS && (*kind)->groups[g]; g++) {
            const fx_key_group *group = (*kind)->groups[g];
            const char *own_title = group->title ? group->title : "";
            if (strcmp((*kind)->name, owner) != 0 && strcmp(own_title, owner) != 0)
                continue;
            for (int k = 0; k < group->key_count; k++)
                if (!strcmp(key ? group->keys[k].name : own_title, key ? key : title))
                    return &group->keys[k];
        }
    }
    return NULL;
}

static char *next_field(char **rest)
{
    char *field = *rest, *bar = strchr(field, '|');
    *rest = bar ? bar + 1 : field + strlen(field);
    if (bar)
        *bar = '\0';
    return field;
}

static void check_key(const char *owner, char *line)
{
    const char *name = next_field(&line), *fallback = next_field(&line);
    const fx_key *found = find_key(owner, name, NULL);
    if (!found) {
        fail_msg("[%s] has lost '%s'", owner, name);
        return;
    }
    if (strcmp(fallback, "required") != 0 &&
        (!found->fallback || strcmp(found->fallback, fallback) != 0))
        fail_msg("[%s] %s no longer defaults to '%s'", owner, name, fallback);
    fx_key key = *found;
    key.offset = 0;
    fx_arena arena = {0};
    while (*line) {
        union {
            fx_keyed keyed;
            fx_numbers list;
            double numbers[3];
        } value = {0};
        fx_error err;
        if (!fx_parse_value(&key, next_field(&line), &value, &arena, &err))
            fail_msg("[%s] %s: %s", owner, name, err.message);
    }
    fx_arena_free(&arena);
}

static void every_key_keeps_its_default_and_its_range(void **state)
{
    (void)state;
    FILE *file = fopen(STORED "keys.txt", "r");
    char owner[256] = "", line[256];
    while (read_line(file, line)) {
        if (*line == '[')
            snprintf(owner, sizeof owner, "%.*s", (int)strlen(line) - 2, line + 1);
        else if (*line != '+')
            check_key(owner, line);
        else if (!find_key(owner, NULL, line + 1))
            fail_msg("[%s] has lost the keys of %s", owner, line + 1);
    }
    fclose(file);
}

static void built_in_files_keep_their_paths(void **state)
{
    (void)state;
    FILE *file = fopen(STORED "builtin.txt", "r");
    char path[300] = BUILTIN_PREFIX;
    while (read_line(file, path + strlen(BUILTIN_PREFIX)))
        if (!builtin_find(path))
            fail_msg("%s has gone", path);
    fclose(file);
}

/* ---- The yard */

static int count_drawn_at(const fx_scene *scene, double time, const char *name, const double at[3])
{
    fx_arena arena = {0};
    fx_moment moment;
    fx_shot shot = fx_scene_default_shot(scene);
    shot.time = time;
    assert_true(fx_scene_moment(scene, &shot, 1, &arena, &moment, NULL));
    int count = 0;
    for (int i = 0; i < moment.snapshot.instance_count; i++) {
        const fx_instance *instance = &moment.snapshot.instances[i];
        bool is_there =
            instance->node != FX_NONE && !strcmp(scene->model.nodes[instance->node].name, name);
        for (int k = 0; k < 3; k++)
            is_there &= fabs(instance->world.m[k][3] - at[k]) < 1e-4;
        count += is_there;
    }
    fx_arena_free(&arena);
    return count;
}

static void things_are_where_the_manual_puts_them(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        double time, at[3];
        int count;
    } cases[] = {
        {"pillars", 0, {5, 0, -2}, 1},
        {"pillars", 0, {3, 0, 0}, 1},
        {"crates", 0, {-6.5, 0.6, -2}, 1},
        {"vase", 0, {3.5, 0, 3.5}, 1},
        {"steps", 3, {-2, 1.5, 4}, 1},
        {"steps", 3, {-0.6, 0.5, 4}, 1}, /* two seconds behind */
        {"steps", 15, {-2, 1.5, 4}, 1},  /* the scene has looped */
        {"ball", 1, {1, 1, 0}, 1},
        {"ball", 2.9, {2, 1, 0}, 1},
        {"ball", 5, {1, 1, 0}, 1}, /* on its way back */
        {"hoop", 2, {-3, 2, -1}, 1},
        {"hoop", 1, {-2.29289, 2.5, -0.70711}, 1},
        {"sign", 6, {-5.5, 2, -4}, 1},
        {"sign", 8, {-5.5, 2, -4}, 0},
        {"Hand", 2, {0, 0, 2}, 1},
        {"Hand", 5.5, {-1, 3, 2}, 1}, /* the next clip began at second 4 */
        {"Hat", 2, {-1, 1.5, 2}, 1},  /* moved by its tag */
    };
    fx_scene *scene = load(STORED "yard.ini");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (count_drawn_at(scene, cases[i].time, cases[i].name, cases[i].at) != cases[i].count)
            fail_msg("%s is misplaced at second %g", cases[i].name, cases[i].time);
    assert_string_equal(fx_scene_caption(scene, 3).text, "Stone; water # and light");
    fx_scene_destroy(scene);
}

/* Blocks are compared by their means, which leaves the renderer free in its details. */
static void assert_looks_like(const fx_scene *scene, double time, const char *path)
{
    enum { WIDTH = 192, HEIGHT = 120, BLOCK = 8, LEVELS = 12 };
    fx_image then = {.name = path};
    assert_true(file_read(path, &then.encoded, NULL) && fx_measure_image(&then, NULL) &&
                fx_unpack_image(&then, NULL) && then.width == WIDTH && then.height == HEIGHT);
    static uint32_t now[WIDTH * HEIGHT];
    fx_shot shot = fx_scene_default_shot(scene);
    shot.time = time;
    draw_once(&(fx_renderer_desc){0}, scene, &shot,
              &(fx_target){.pixels = now, .width = WIDTH, .height = HEIGHT, .pitch = WIDTH});
    int sums[HEIGHT / BLOCK][WIDTH / BLOCK][3] = {0};
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        for (int c = 0; c < 3; c++)
            sums[i / WIDTH / BLOCK][i % WIDTH / BLOCK][c] +=
                (int)(now[i] >> (16 - 8 * c) & 255) - then.rgba[4 * i + c];
    for (int y = 0; y < HEIGHT / BLOCK; y++)
        for (int x = 0; x < WIDTH / BLOCK; x++)
            for (int c = 0; c < 3; c++)
                if (abs(sums[y][x][c]) > LEVELS * BLOCK * BLOCK)
                    fail_msg("%s differs at %d,%d by %d levels", path, x * BLOCK, y * BLOCK,
                             sums[y][x][c] / (BLOCK * BLOCK));
    fx_drop_encoded(&then);
    free(then.rgba);
}

static void the_yard_looks_as_it_did(void **state)
{
    (void)state;
    fx_scene *scene = load(STORED "yard.ini");
    assert_looks_like(scene, 1.5, STORED "yard-1.5.png");
    assert_looks_like(scene, 7, STORED "yard-7.png");
    fx_scene_destroy(scene);
}

/* ---- Terrain */

/* What is saved from a built-in scene takes its place and scale from that scene. */
static void saved_terrain_has_every_height_in_its_place(void **state)
{
    (void)state;
    static const struct {
        const char *path;
        int tiles[2];
        double tile, center[2], low, high;
    } cases[] = {
        {STORED "field.ini", {48, 32}, 0.5, {10, -20}, -5, 15},
        {STORED "dunes-1.ini", {224, 224}, 2.1, {-30, -40}, -32, 32},
        {STORED "dunes-low-1.ini", {32, 32}, 8, {-30, -30}, -32, 32},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fx_scene *scene = load(cases[i].path);
        double step = (cases[i].high - cases[i].low) / 65535;
        for (int row = 0; row <= cases[i].tiles[1]; row++) {
            for (int column = 0; column <= cases[i].tiles[0]; column++) {
                int sample = 30000 + 37 * column - 23 * row + (column + 2 * row) % 3 * 101;
                double x = cases[i].center[0] + (column - cases[i].tiles[0] / 2.0) * cases[i].tile;
                double z = cases[i].center[1] + (row - cases[i].tiles[1] / 2.0) * cases[i].tile;
                assert_close(fx_terrain_height(fx_scene_terrain(scene), x, z),
                             cases[i].low + sample * step, step / 4);
            }
        }
        fx_scene_destroy(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_keeps_its_default_and_its_range),
        cmocka_unit_test(built_in_files_keep_their_paths),
        cmocka_unit_test(things_are_where_the_manual_puts_them),
        cmocka_unit_test(the_yard_looks_as_it_did),
        cmocka_unit_test(saved_terrain_has_every_height_in_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
