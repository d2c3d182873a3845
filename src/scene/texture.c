#include "scene/texture.h"

#include "base/fixed.h"
#include "base/pages.h"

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
    texture->texels = fx_will_fill(texels, height * (size_t)texture->pitch << texture->texel_shift);
    texture->outgrows_cache = ((uint64_t)width * height << texture->texel_shift) > 256 << 10;
    return texels;
}

static uint8_t *row_of(const fx_texture *texture, int8_t *texels, const fx_level *level, uint32_t y)
{
    size_t first = (size_t)(level->y + y) * (size_t)texture->pitch + level->x;
    return (uint8_t *)texels + (first << texture->texel_shift);
}

/* ---- The first level. Loops of a fixed length, over arrays of their own, are vectorised by the
 * compiler whatever the CPU. */

enum { RUN = 64, LONGEST_NORMAL = 135 };

typedef union texel_run {
    uint32_t words[RUN];
    uint8_t bytes[RUN][4];
} texel_run;

/* Where a word has the byte that is at this place in memory. */
static unsigned shift_of(int place)
{
    return 8 * (unsigned)(__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 3 - place : place);
}

static inline int square_length(uint32_t word)
{
    int16_t x = (int16_t)((word >> shift_of(0) & 0xff) - 128);
    int16_t y = (int16_t)((word >> shift_of(1) & 0xff) - 128);
    int16_t z = (int16_t)((word >> shift_of(2) & 0xff) - 128);
    return (uint16_t)(x * x + y * y + z * z);
}

/* Scales each normal's x and y, and keeps it from being longer than 1. */
static void fit_normals(texel_run *run, float scale)
{
    int long_count = 0;
    for (int i = 0; i < RUN; i++)
        long_count += square_length(run->words[i]) >= LONGEST_NORMAL * LONGEST_NORMAL;
    for (int i = 0; i < RUN && (long_count || scale != 1); i++) {
        if (scale == 1 && square_length(run->words[i]) < LONGEST_NORMAL * LONGEST_NORMAL)
            continue;
        uint8_t *bytes = run->bytes[i];
        double normal[3] = {(bytes[0] - 127.5) * scale, (bytes[1] - 127.5) * scale, bytes[2] - 128};
        fx_normalize(normal);
        for (int k = 0; k < 3; k++)
            bytes[k] =
                (uint8_t)(fx_round_within(normal[k] * 127 - (k < 2 ? 0.5 : 0), -127, 127) + 128);
    }
}

/* Adds `count` bytes of each word of `in`, from `from` on, to `out` at `to`, and makes them signed.
 */
static void move_bytes(const texel_run *restrict in, int from, int count, texel_run *restrict out,
                       int to)
{
    uint32_t mask = 0;
    for (int k = 0; k < count; k++)
        mask |= 0xffu << shift_of(to + k);
    const unsigned left = (shift_of(to) - shift_of(from)) % 32, right = (32 - left) % 32;
    for (int i = 0; i < RUN; i++)
        out->words[i] |= ((in->words[i] << left | in->words[i] >> right) ^ 0x80808080) & mask;
}

static void pack_run(uint8_t *texels, size_t size, const fx_texture_recipe *recipe,
                     const fx_image *images, size_t first, size_t count)
{
    texel_run in = {0}, out[2] = {0};
    for (int p = 0, to = 0; p < recipe->part_count; to += recipe->parts[p++].count) {
        const fx_texel_part *part = &recipe->parts[p];
        memcpy(&in, images[part->image].rgba + 4 * first, 4 * count);
        if (part->is_normal)
            fit_normals(&in, part->normal_scale);
        int fitting = fx_min(part->count, 4 - to % 4);
        move_bytes(&in, part->first, fitting, &out[to / 4], to % 4);
        if (fitting < part->count)
            move_bytes(&in, part->first + fitting, part->count - fitting, &out[1], 0);
    }
    uint32_t pairs[2 * RUN];
    for (size_t i = 0; size == 8 && i < RUN; i++) {
        pairs[2 * i] = out[0].words[i];
        pairs[2 * i + 1] = out[1].words[i];
    }
    memcpy(texels, size == 8 ? pairs : out[0].words, count * size);
}

void fx_texture_pack_rows(const fx_texture *texture, int8_t *texels,
                          const fx_texture_recipe *recipe, const fx_image *images, int top,
                          int bottom)
{
    size_t size = (size_t)1 << texture->texel_shift, width = texture->levels[0].width;
    for (size_t y = (size_t)top; y < (size_t)bottom; y++) {
        uint8_t *row = row_of(texture, texels, texture->levels, (uint32_t)y);
        for (size_t x = 0; x < width; x += RUN)
            pack_run(row + x * size, size, recipe, images, y * width + x,
                     width - x < RUN ? width - x : RUN);
    }
}

/* ---- The smaller levels */

#define LOW_BYTES UINT64_C(0x00ff00ff00ff00ff)
#define SIGN_BITS UINT64_C(0x8080808080808080)

/* Eight bytes, unsigned and summed in 16 bits each. */
typedef struct byte_sums {
    uint64_t even, odd;
} byte_sums;

static inline byte_sums plus(byte_sums sums, const uint8_t *eight)
{
    uint64_t bytes;
    memcpy(&bytes, eight, sizeof bytes);
    bytes ^= SIGN_BITS;
    return (byte_sums){sums.even + (bytes & LOW_BYTES), sums.odd + (bytes >> 8 & LOW_BYTES)};
}

static inline uint64_t quarter_of(byte_sums sums)
{
    const uint64_t half = UINT64_C(0x0002000200020002);
    return (((sums.even + half) >> 2 & LOW_BYTES) | ((sums.odd + half) << 6 & ~LOW_BYTES)) ^
           SIGN_BITS;
}

static void halve_row(uint8_t *row, const uint8_t *upper, const uint8_t *lower, size_t width,
                      size_t size)
{
    for (size_t at = 0; size == 4 && at < 4 * width; at += 4) {
        byte_sums s = plus(plus((byte_sums){0}, upper + 2 * at), lower + 2 * at);
        uint32_t texel =
            (uint32_t)quarter_of((byte_sums){s.even + (s.even >> 32), s.odd + (s.odd >> 32)});
        memcpy(row + at, &texel, 4);
    }
    for (size_t at = 0; size == 8 && at < 8 * width; at += 8) {
        byte_sums s = plus(plus((byte_sums){0}, upper + 2 * at), lower + 2 * at);
        uint64_t texel = quarter_of(plus(plus(s, upper + 2 * at + 8), lower + 2 * at + 8));
        memcpy(row + at, &texel, 8);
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
    int down[3];
    for (uint32_t k = 0; k < 3; k++)
        down[k] = box_weight(above->height, y, k);
    for (uint32_t x = 0; x < level->width; x++) {
        int sums[8] = {0};
        for (uint32_t i = 0; i < 3; i++) {
            int across = box_weight(above->width, x, i);
            for (uint32_t k = 0; across && k < 3; k++) {
                const int8_t *from =
                    (int8_t *)row_of(texture, texels, above, 2 * y + k) + (2 * x + i) * size;
                for (size_t c = 0; down[k] && c < size; c++)
                    sums[c] += across * down[k] * from[c];
            }
        }
        for (size_t c = 0; c < size; c++)
            row[x * size + c] = (uint8_t)((sums[c] + 32768) >> 16);
    }
}

void fx_texture_finish(const fx_texture *texture, int8_t *texels)
{
    size_t size = (size_t)1 << texture->texel_shift;
    for (int l = 0; l < texture->level_count; l++) {
        const fx_level *level = &texture->levels[l];
        size_t border_x = texture->edge[0] == FX_EDGE_REPEAT ? 0 : level->width - 1;
        uint32_t border_y = texture->edge[1] == FX_EDGE_REPEAT ? 0 : level->height - 1;
        for (uint32_t y = 0; y < level->height; y++) {
            uint8_t *row = row_of(texture, texels, level, y);
            if (l > 0)
                shrink_row(texture, texels, level, y);
            memcpy(row + level->width * size, row + border_x * size, size);
        }
        memcpy(row_of(texture, texels, level, level->height),
               row_of(texture, texels, level, border_y), (level->width + 1) * size);
    }
}
