#include "scene/texture.h"

#include "base/fixed.h"

bool fx_same_recipe(const fx_texture_recipe *a, const fx_texture_recipe *b)
{
    bool same = a->part_count == b->part_count && a->wrap[0] == b->wrap[0] &&
                a->wrap[1] == b->wrap[1] && a->has_levels == b->has_levels;
    for (int i = 0; same && i < a->part_count; i++) {
        const fx_texel_part *p = &a->parts[i], *q = &b->parts[i];
        same = p->image == q->image && p->first == q->first && p->count == q->count &&
               p->is_normal == q->is_normal && p->normal_scale == q->normal_scale;
    }
    return same;
}

int8_t *fx_texture_plan(fx_texture *texture, const fx_texture_recipe *recipe,
                        const fx_image *images, fx_arena *arena)
{
    static const fx_edge edges[] = {[FX_WRAP_REPEAT] = FX_EDGE_REPEAT,
                                    [FX_WRAP_CLAMP] = FX_EDGE_CLAMP,
                                    [FX_WRAP_MIRROR] = FX_EDGE_MIRROR};
    const fx_image *image = &images[recipe->parts[0].image];
    uint32_t width = (uint32_t)image->width, height = (uint32_t)image->height;
    *texture = (fx_texture){
        .texel_shift = recipe->byte_count > 4 ? 3 : 2,
        .level_count = recipe->has_levels ? fx_bit_length(width | height) : 1,
        .levels = {{0, 0, width, height}},
        .edge = {edges[recipe->wrap[0]], edges[recipe->wrap[1]]},
        .wraps_by_mask = recipe->wrap[0] == FX_WRAP_REPEAT && recipe->wrap[1] == FX_WRAP_REPEAT &&
                         !(width & (width - 1)) && !(height & (height - 1)),
    };
    /* The smaller levels stand side by side below the first. */
    uint32_t x = 0;
    for (int l = 1; l < texture->level_count; l++) {
        texture->levels[l] =
            (fx_level){x, height + 1, width >> l ? width >> l : 1, height >> l ? height >> l : 1};
        x += texture->levels[l].width + 1;
    }
    texture->levels[texture->level_count] = texture->levels[texture->level_count - 1];
    texture->pitch = fx_max((int32_t)width + 1, (int32_t)x);
    size_t rows = texture->levels[1].y + texture->levels[1].height + 1;
    int8_t *texels =
        fx_arena_alloc_raw(arena, rows, (size_t)texture->pitch << texture->texel_shift);
    texture->texels = texels;
    texture->outgrows_cache = ((uint64_t)width * height << texture->texel_shift) > 256 << 10;
    return texels;
}

static uint8_t *row_of(const fx_texture *texture, int8_t *texels, const fx_level *level, uint32_t y)
{
    size_t first = (size_t)(level->y + y) * (size_t)texture->pitch + level->x;
    return (uint8_t *)texels + (first << texture->texel_shift);
}

/* Scales a normal's x and y, and keeps it from being longer than 1. */
static void fit_normal(uint8_t *bytes, float scale)
{
    int x = (bytes[0] ^ 0x80) - 128, y = (bytes[1] ^ 0x80) - 128, z = (bytes[2] ^ 0x80) - 128;
    if (scale == 1 && x * x + y * y + z * z < 135 * 135)
        return;
    double normal[3] = {x * (double)scale, y * (double)scale, z};
    fx_normalize(normal);
    for (int k = 0; k < 3; k++)
        bytes[k] = (uint8_t)fx_round_within(normal[k] * 127, -127, 127);
}

static void pack_row(uint8_t *row, size_t size, const fx_texture_recipe *recipe,
                     const fx_image *images, size_t y)
{
    size_t width = (size_t)images[recipe->parts[0].image].width;
    memset(row, 0, width * size);
    for (const fx_texel_part *part = recipe->parts; part < recipe->parts + recipe->part_count;
         part++) {
        const uint8_t *from = images[part->image].rgba + 4 * y * width + part->first;
        for (int c = 0; c < part->count; c++)
            for (size_t x = 0; x < width; x++)
                row[x * size + c] = from[4 * x + c] ^ 0x80;
        for (size_t x = 0; part->is_normal && x < width; x++)
            fit_normal(row + x * size, part->normal_scale);
        row += part->count;
    }
}

/* Averages four signed bytes at a time. */
static void halve_row(uint8_t *row, const uint8_t *upper, const uint8_t *lower, size_t width,
                      size_t size)
{
    for (size_t x = 0; x < width; x++) {
        for (size_t word = 0; word < size; word += 4) {
            uint32_t even = 0x00020002, odd = even, bytes;
            for (size_t k = 0; k < 4; k++) {
                memcpy(&bytes, (k & 2 ? lower : upper) + (2 * x + (k & 1)) * size + word, 4);
                bytes ^= 0x80808080;
                even += bytes & 0x00ff00ff;
                odd += bytes >> 8 & 0x00ff00ff;
            }
            bytes = ((even >> 2 & 0x00ff00ff) | (odd << 6 & 0xff00ff00)) ^ 0x80808080;
            memcpy(row + x * size + word, &bytes, 4);
        }
    }
}

/* The share, out of 256, that texel 2i + k of a row of `size` has in texel i of the next level.
 * An odd row spreads its extra texel evenly, so the picture does not shift. */
static int box_weight(uint32_t size, uint32_t i, uint32_t k)
{
    if (size == 1 || size % 2 == 0)
        return size == 1 ? (k == 0) * 256 : (k < 2) * 128;
    int first = (int)((size / 2 - i) * 256 / size), last = (int)((i + 1) * 256 / size);
    return k == 0 ? first : k == 2 ? last : 256 - first - last;
}

static void shrink_row(const fx_texture *texture, int8_t *texels, const fx_level *level, uint32_t y)
{
    const fx_level *above = level - 1;
    size_t size = (size_t)1 << texture->texel_shift;
    uint8_t *row = row_of(texture, texels, level, y);
    if (above->width % 2 == 0 && above->height % 2 == 0) {
        halve_row(row, row_of(texture, texels, above, 2 * y),
                  row_of(texture, texels, above, 2 * y + 1), level->width, size);
        return;
    }
    for (uint32_t x = 0; x < level->width; x++) {
        int sums[8] = {0};
        for (uint32_t k = 0; k < 9; k++) {
            int weight = box_weight(above->width, x, k % 3) * box_weight(above->height, y, k / 3);
            for (size_t c = 0; weight && c < size; c++)
                sums[c] += weight * (int8_t)row_of(texture, texels, above,
                                                   2 * y + k / 3)[(2 * x + k % 3) * size + c];
        }
        for (size_t c = 0; c < size; c++)
            row[x * size + c] = (uint8_t)((sums[c] + 32768) >> 16);
    }
}

void fx_texture_fill(const fx_texture *texture, int8_t *texels, const fx_texture_recipe *recipe,
                     const fx_image *images)
{
    size_t size = (size_t)1 << texture->texel_shift;
    for (int l = 0; l < texture->level_count; l++) {
        const fx_level *level = &texture->levels[l];
        size_t border_x = texture->edge[0] == FX_EDGE_REPEAT ? 0 : level->width - 1;
        uint32_t border_y = texture->edge[1] == FX_EDGE_REPEAT ? 0 : level->height - 1;
        for (uint32_t y = 0; y < level->height; y++) {
            uint8_t *row = row_of(texture, texels, level, y);
            if (l == 0)
                pack_row(row, size, recipe, images, y);
            else
                shrink_row(texture, texels, level, y);
            memcpy(row + level->width * size, row + border_x * size, size);
        }
        memcpy(row_of(texture, texels, level, level->height),
               row_of(texture, texels, level, border_y), (level->width + 1) * size);
    }
}
