/* Loads a model, draws it into a buffer of our own, and writes that as a PPM picture.
 *
 *     cc draw_model.c $(pkg-config --cflags --libs fixel) && ./a.out model.glb >model.ppm */
#include <fixel.h>

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 480 };

/* Fixel asks for the model, and for each picture or buffer that it names. */
static bool read_file(void *user, const char *path, fx_bytes *out, fx_error *err)
{
    (void)user;
    FILE *file = fopen(path, "rb");
    if (!file)
        return fx_fail(err, FX_BAD_INPUT, "cannot be opened");
    long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    uint8_t *data = size >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)size + 1) : NULL;
    *out = (fx_bytes){data, data ? fread(data, 1, (size_t)size, file) : 0};
    fclose(file);
    return data || fx_fail(err, FX_READ_FAILED, "cannot be read");
}

static void release_file(void *user, fx_bytes bytes)
{
    (void)user;
    free((void *)bytes.data);
}

int main(int argc, char **argv)
{
    static uint32_t pixels[WIDTH * HEIGHT];
    fx_error err;
    fx_scene_desc desc = {.path = argc > 1 ? argv[1] : NULL,
                          .files = {.read = read_file, .release = release_file}};
    fx_scene *scene = fx_scene_load(&desc, &err);
    fx_renderer *renderer = scene ? fx_renderer_create(&(fx_renderer_desc){0}, &err) : NULL;
    bool is_drawn = false;
    if (renderer) {
        fx_shot shot = fx_scene_default_shot(scene);
        shot.look.floor = true;
        fx_target target = {.pixels = pixels, .width = WIDTH, .height = HEIGHT, .pitch = WIDTH};
        is_drawn = fx_render(renderer, scene, &shot, &target, &err);
    }
    fx_renderer_destroy(renderer);
    fx_scene_destroy(scene);
    if (!is_drawn) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    printf("P6\n%d %d\n255\n", WIDTH, HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        for (int shift = 16; shift >= 0; shift -= 8)
            putchar((int)(pixels[i] >> shift & 255));
    return 0;
}
