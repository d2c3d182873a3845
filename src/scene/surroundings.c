#include "scene/surroundings.h"

#include "base/fixed.h"
#include "scene/texture.h"

enum { PANORAMA_SIDE = 256, STUDIO_SIDE = 128 };

static void direction_at(int x, int y, int side, double out[3])
{
    double across = (2 * x + 1.0) / side - 1, along = (2 * y + 1.0) / side - 1;
    double up = sqrt(fx_max_real(1 - across * across - along * along, 1e-4));
    out[0] = 2 * up * across, out[1] = 2 * up * up - 1, out[2] = 2 * up * along;
    fx_normalize(out);
}

/* The mean of a few texels, spread over as much of the picture as one of the map's covers. */
static void read_panorama(const fx_image *image, const double way[3], uint8_t out[3])
{
    enum { TAPS = 3 };
    double u = 0.5 + fx_atan2(way[0], -way[2]) / (2 * FX_PI);
    double v = fx_atan2(sqrt(way[0] * way[0] + way[2] * way[2]), way[1]) / FX_PI;
    int sums[3] = {0};
    for (int tap = 0; tap < TAPS * TAPS; tap++) {
        int column = tap % TAPS - 1, row = tap / TAPS - 1;
        double x = (u + 1 + column / (6.0 * PANORAMA_SIDE)) * image->width;
        double y = (v + row / (3.0 * PANORAMA_SIDE)) * image->height;
        size_t texel = (size_t)fx_clamp((int)y, 0, image->height - 1) * (size_t)image->width +
                       (size_t)((int)x % image->width);
        for (size_t c = 0; c < 3; c++)
            sums[c] += image->rgba[4 * texel + c];
    }
    /* The ground under a thing lies in its shade, which no panorama knows. */
    double open = way[1] < 0 ? 0.3 + 0.7 / (1 - 9 * way[1]) : 1;
    for (int c = 0; c < 3; c++)
        out[c] = (uint8_t)fx_round_within(sums[c] * open / (TAPS * TAPS), 0, 255);
}

static double smooth_step(double x)
{
    x = fx_clamp_real(x, 0, 1);
    return x * x * (3 - 2 * x);
}

/* A dark floor, a pale wall that meets it, and soft boxes, the first where the rig's key is. */
static void read_studio(const double way[3], uint8_t out[3])
{
    static const struct {
        double way[3], reach, color[3];
    } BOXES[] = {
        {{-0.458, 0.732, 0.504}, 0.13, {2.6, 2.4, 2.1}},
        {{0.90, 0.31, 0.30}, 0.07, {1.3, 1.45, 1.7}},
        {{-0.62, 0.25, -0.744}, 0.06, {1.5, 1.5, 1.5}},
        {{0.35, 0.62, -0.702}, 0.05, {1.1, 1.15, 1.3}},
    };
    static const double FLOOR[3] = {0.10, 0.095, 0.09}, WALL[3] = {0.44, 0.47, 0.53};
    double wall = smooth_step(way[1] * 8 + 0.6) * (1 - 0.6 * smooth_step(way[1] * 1.6));
    for (int c = 0; c < 3; c++) {
        double light = FLOOR[c] * (0.45 + 0.75 * fabs(way[1])) + WALL[c] * wall;
        for (size_t b = 0; b < sizeof BOXES / sizeof *BOXES; b++)
            light += BOXES[b].color[c] *
                     smooth_step(2.5 * (1 - (1 - fx_dot(way, BOXES[b].way)) / BOXES[b].reach));
        out[c] = (uint8_t)fx_round_within(255 * sqrt(light / FX_STUDIO_GAIN), 0, 255);
    }
}

const fx_texture *fx_make_surroundings(const fx_image *panorama, fx_arena *arena)
{
    const int side = panorama ? PANORAMA_SIDE : STUDIO_SIDE;
    const fx_image image = {.width = side, .height = side, .rgba = malloc((size_t)4 * side * side)};
    const fx_texture_recipe recipe = {.part_count = 1,
                                      .byte_count = 3,
                                      .parts = {{.count = 3}},
                                      .wrap = {FX_WRAP_CLAMP, FX_WRAP_CLAMP},
                                      .has_levels = true};
    fx_texture *texture = image.rgba ? FX_NEW(arena, fx_texture, 1) : NULL;
    int8_t *texels = texture ? fx_texture_plan(texture, &recipe, &image, arena) : NULL;
    for (int i = 0; texels && i < side * side; i++) {
        double way[3];
        direction_at(i % side, i / side, side, way);
        uint8_t *texel = image.rgba + (size_t)4 * i;
        panorama ? read_panorama(panorama, way, texel) : read_studio(way, texel);
    }
    if (texels) {
        fx_texture_pack_rows(texture, texels, &recipe, &image, 0, side);
        fx_texture_finish(texture, texels);
    }
    free(image.rgba);
    return texels ? texture : NULL;
}

/* From 256 texels across when it is polished, to 8 when it is rough. */
int fx_surroundings_level(const fx_texture *texture, double roughness)
{
    int finer =
        fx_round_within(5.4 * (1 - sqrt(fx_clamp_real(roughness * 1.3 - 0.05, 0, 1))), 0, 5);
    return fx_max(texture->level_count - 4 - finer, 0);
}

static bool varies_in_blue(const fx_image *image)
{
    size_t count = (size_t)image->width * (size_t)image->height;
    int least = 255, most = 0;
    for (size_t i = 0; i < count && most - least < 64; i++) {
        least = fx_min(least, image->rgba[4 * i + 2]);
        most = fx_max(most, image->rgba[4 * i + 2]);
    }
    return most - least >= 64;
}

void fx_map_metalness(fx_model *model)
{
    for (int m = 0; m < model->material_count; m++) {
        fx_material *material = &model->materials[m];
        const fx_map *map = &material->maps[FX_MAP_ROUGHNESS];
        if (material->metalness > 0 && map->image != FX_NONE && model->images[map->image].rgba &&
            fx_map_count(material) < FX_MAX_LAYERS && varies_in_blue(&model->images[map->image]))
            material->maps[FX_MAP_METALNESS] = *map;
    }
}
