/* Images into textures, against the same worked out a byte at a time. */
#include "tests/support/check.h"

#include "base/fixed.h"
#include "scene/surface.h"
#include "scene/texture.h"

static fx_image noise(uint64_t *seed, int width, int height)
{
    size_t size = (size_t)4 * width * height;
    fx_image image = {.width = width, .height = height, .rgba = malloc(size)};
    assert_non_null(image.rgba);
    for (size_t i = 0; i < size; i++)
        image.rgba[i] = (uint8_t)seeded_bits(seed);
    return image;
}

static int byte_at(const fx_texture *t, int level, int x, int y, int byte)
{
    size_t texel = (size_t)(t->levels[level].y + y) * t->pitch + t->levels[level].x + x;
    return t->texels[(texel << t->texel_shift) + byte] + 128;
}

static void assert_holds(const fx_texture *t, int byte, const fx_image *image, int component)
{
    for (int i = 0; i < image->width * image->height; i++) {
        int x = i % image->width, y = i / image->width, sum = 2;
        assert_int_equal(byte_at(t, 0, x, y, byte), image->rgba[4 * i + component]);
        if (x % 2 || y % 2)
            continue;
        for (int k = 0; k < 4; k++)
            sum += image->rgba[4 * (i + k / 2 * image->width + k % 2) + component];
        assert_int_equal(byte_at(t, 1, x / 2, y / 2, byte), sum / 4);
    }
}

static void any_components_land_in_order_and_are_averaged(void **state)
{
    (void)state;
    for (uint64_t round = 0, seed = 1; round < 100; round++) {
        int width = 2 + 2 * seeded_below(&seed, 70), bytes = 1 + seeded_below(&seed, 8);
        fx_image images[2] = {noise(&seed, width, 4), noise(&seed, width, 4)};
        fx_texture_recipe recipe = {.has_levels = true};
        while (recipe.byte_count < bytes) {
            fx_texel_part *part = &recipe.parts[recipe.part_count++];
            part->image = seeded_below(&seed, 2);
            part->first = seeded_below(&seed, 4);
            part->count =
                1 + seeded_below(&seed, fx_min(4 - part->first, bytes - recipe.byte_count));
            recipe.byte_count += part->count;
        }
        fx_arena arena = {0};
        fx_texture texture;
        int8_t *texels = fx_texture_plan(&texture, &recipe, images, &arena);
        fx_texture_pack_rows(&texture, texels, &recipe, images, 0, 4);
        fx_texture_finish(&texture, texels);
        for (int p = 0, byte = 0; p < recipe.part_count; p++)
            for (int c = 0; c < recipe.parts[p].count; c++)
                assert_holds(&texture, byte++, &images[recipe.parts[p].image],
                             recipe.parts[p].first + c);
        fx_arena_free(&arena);
        free(images[0].rgba);
        free(images[1].rgba);
    }
}

static void a_large_image_lasts_until_its_last_texture_is_made(void **state)
{
    (void)state;
    fx_model model = {0};
    fx_image copy = noise(&(uint64_t){5}, 512, 600);
    *fx_model_add_image(&model) = noise(&(uint64_t){5}, 512, 600);
    for (int i = 0; i < 2; i++) {
        fx_map *map = &fx_model_add_material(&model)->maps[FX_MAP_COLOR];
        map->image = 0;
        map->sampler.wrap[0] = (fx_wrap)i;
    }
    const fx_surface **surfaces = fx_surfaces_take(&model, NULL, &model.arena, NULL);
    assert_null(model.images->rgba);
    for (int i = 0; i < 2; i++)
        assert_holds(surfaces[i]->finish.layers->texture, i, &copy, i);
    free(copy.rgba);
    fx_model_free(&model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_components_land_in_order_and_are_averaged),
        cmocka_unit_test(a_large_image_lasts_until_its_last_texture_is_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
