#include "tests/fuzz/harness.h"

#include <ctype.h>
#include <string.h>

#include "tests/support/gltf_sample.h"
#include "tests/support/seeded.h"

enum { WIDTH = 24, HEIGHT = 16 };
enum { MOST_NODES = 300, MOST_TRIANGLES = 10000 }; /* more take the same paths, slowly */

static void check(bool ok, const fx_error *err)
{
    if (!ok && (err->status == FX_OK || !err->message[0]))
        abort();
}

static void draw(const fx_scene *scene, fx_isa isa)
{
    const fx_scene_info *info = fx_scene_get_info(scene);
    if (info->nodes > MOST_NODES || info->triangles > MOST_TRIANGLES)
        return;
    fx_error err = {0};
    uint32_t pixels[WIDTH * HEIGHT];
    fx_target target = {.pixels = pixels, .width = WIDTH, .height = HEIGHT, .pitch = WIDTH};
    fx_renderer *renderer = fx_renderer_create(&(fx_renderer_desc){.isa = isa}, &err);
    fx_shot shot = fx_scene_default_shot(scene);
    check(fx_render(renderer, scene, &shot, &target, &err), &err);
    shot.time = 1.3;
    shot.look.shadows = shot.look.floor = true;
    check(fx_render(renderer, scene, &shot, &target, &err), &err);
    shot.look.quality = FX_QUALITY_LOW;
    check(fx_render(renderer, scene, &shot, &target, &err), &err);
    fx_renderer_destroy(renderer);
}

void load_and_draw(const char *name, fx_bytes input)
{
    static byte_buffer glb, binary;
    if (!glb.data) {
        glb = sample_glb(NULL);
        binary = sample_binary();
    }
    memory_disk disk = {.files = {{name, input},
                                  {"sample.glb", buffer_bytes(&glb)},
                                  {"sample.bin", buffer_bytes(&binary)},
                                  {"sample.png", sample_png(&binary)},
                                  {"land.ini", text_bytes("[scene]\nversion = 1\n[terrain]\n"
                                                          "chunks = 2\nheightmap = input.png\n")}}};
    if (strcmp(name, "input.png") == 0)
        name = "land.ini";
    fx_error err = {0};
    fx_scene *scene =
        fx_scene_load(&(fx_scene_desc){.path = name, .files = memory_files(&disk)}, &err);
    check(scene != NULL, &err);
    if (scene) /* ASan cannot see into a vector's gathers, so the scalar kernels get a turn */
        draw(scene, input.size % 2 ? FX_ISA_SCALAR : FX_ISA_BEST);
    fx_scene_destroy(scene);
    if (disk.unreleased)
        abort();
}

size_t mutate_numbers(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    static const char *const numbers[] = {"0",    "1",     "2",   "3",     "4",
                                          "-1",   "0.5",   "255", "65536", "2147483648",
                                          "1e-6", "1e-40", "1e9", "-1e19", "3e38"};
    uint64_t state = seed;
    const char *number = numbers[seeded_below(&state, sizeof numbers / sizeof *numbers)];
    size_t start = (size_t)seeded_below(&state, (int)size + 1), length = strlen(number);
    while (start < size && !isdigit(data[start]))
        start++;
    if (start == size || size + length > room || seeded_below(&state, 2))
        return LLVMFuzzerMutate(data, size, room);
    size_t end = start;
    while (end < size && (isdigit(data[end]) || data[end] == '.'))
        end++;
    memmove(data + start + length, data + end, size - end);
    for (size_t i = 0; i < length; i++)
        data[start + i] = (uint8_t)number[i];
    return size - (end - start) + length;
}
