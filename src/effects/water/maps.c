/* Makes the map that water is drawn with: small waves, foam and caustics, all repeating. */
#include "base/curves.h"
#include "base/fixed.h"
#include "effects/water/waters.h"

#include <string.h>

enum { SIDE = FX_WATER_MAP, WAVELETS = 56, CAUSTIC_CELLS = 6, FOAM_CELLS = 22 };

/* Small waves run every way, and the short ones are the gentler. Their crests are sharpened. */
static void add_wavelets(int8_t *map)
{
    enum { ONE = 1024 };
    int16_t fall[SIDE];
    for (int i = 0; i < SIDE; i++) {
        double angle = 2 * FX_PI * i / SIDE;
        fall[i] = (int16_t)fx_round_within(ONE * fx_sin(angle) * (1 + 0.6 * fx_cos(angle)), -32767,
                                           32767);
    }
    int repeats[WAVELETS][2], gains[WAVELETS][2];
    for (int w = 0; w < WAVELETS; w++) {
        double count = 2.2 * fx_exp2(3.4 * w / WAVELETS), heading = 2.39996 * w;
        for (int k = 0; k < 2; k++) {
            double part = k ? fx_sin(heading) : fx_cos(heading);
            repeats[w][k] = fx_round_within(count * part, -SIDE, SIDE);
            gains[w][k] = fx_round_within(part * 4400 / sqrt(count + 6), -SIDE * SIDE, SIDE * SIDE);
        }
    }
    for (int y = 0; y < SIDE; y++) {
        int32_t sums[2][SIDE] = {{0}};
        for (int w = 0; w < WAVELETS; w++) {
            uint32_t phase = fx_mix_seed(1, (uint32_t)w) + (uint32_t)(repeats[w][1] * y);
            for (int x = 0; x < SIDE; x++, phase += (uint32_t)repeats[w][0]) {
                sums[0][x] += fall[phase % SIDE] * gains[w][0];
                sums[1][x] += fall[phase % SIDE] * gains[w][1];
            }
        }
        for (int x = 0; x < SIDE; x++)
            for (int k = 0; k < 2; k++)
                fx_water_texel(map, x, y)[k] = fx_water_byte(sums[k][x] / (ONE * 14000.0));
    }
}

/* The mean of the picture's texels that lie under one of a map's. */
static void average_picture(const fx_image *picture, int x, int y, int side, double out[3])
{
    const int size[2] = {picture->width, picture->height}, at[2] = {x, y};
    int first[2], end[2];
    for (int k = 0; k < 2; k++) {
        first[k] = at[k] * size[k] / side;
        end[k] = fx_max((at[k] + 1) * size[k] / side, first[k] + 1);
    }
    double per_sum = 1 / (255.0 * (end[0] - first[0]) * (end[1] - first[1]));
    out[0] = out[1] = out[2] = 0;
    for (size_t row = (size_t)first[1]; row < (size_t)end[1]; row++)
        for (size_t column = (size_t)first[0]; column < (size_t)end[0]; column++)
            for (size_t c = 0; c < 3; c++)
                out[c] += per_sum * picture->rgba[4 * (row * (size_t)size[0] + column) + c];
}

/* The picture lies with its top towards -Z, and its green points that way. */
static void add_normals(int8_t *map, const fx_image *normals)
{
    for (int i = 0; i < SIDE * SIDE; i++) {
        double texel[3];
        average_picture(normals, i % SIDE, i / SIDE, SIDE, texel);
        double per_up = 4 / fx_max_real(2 * texel[2] - 1, 0.2);
        fx_water_texel(map, i % SIDE, i / SIDE)[FX_MAP_SLOPE_X] =
            fx_water_byte((1 - 2 * texel[0]) * per_up);
        fx_water_texel(map, i % SIDE, i / SIDE)[FX_MAP_SLOPE_Z] =
            fx_water_byte((2 * texel[1] - 1) * per_up);
    }
}

typedef struct cells {
    int count;
    double points[FOAM_CELLS][FOAM_CELLS][2];
} cells;

static void scatter(cells *c, int count)
{
    c->count = count;
    for (int i = 0; i < 2 * count * count; i++)
        c->points[i / 2 / count][i / 2 % count][i % 2] =
            0.5 + 0.42 * fx_random_signed((uint32_t)count, (uint32_t)i);
}

/* The distances from a place in the map, at least 0, to the nearest point and to the next. */
static void find_nearest(const cells *c, double u, double v, double out[2])
{
    u *= c->count, v *= c->count;
    out[0] = out[1] = 9;
    for (int row = (int)v - 1; row <= (int)v + 1; row++) {
        for (int column = (int)u - 1; column <= (int)u + 1; column++) {
            const double *point =
                c->points[(row + c->count) % c->count][(column + c->count) % c->count];
            double du = column + point[0] - u, dv = row + point[1] - v, squared = du * du + dv * dv;
            out[1] = fx_min_real(out[1], fx_max_real(out[0], squared));
            out[0] = fx_min_real(out[0], squared);
        }
    }
    out[0] = sqrt(out[0]), out[1] = sqrt(out[1]);
}

/* Caustics are the walls between cells, bent; foam is what is left between bubbles of two sizes. */
static void add_cells(int8_t *map)
{
    cells large, small;
    double bend[SIDE];
    scatter(&large, CAUSTIC_CELLS);
    scatter(&small, FOAM_CELLS);
    for (int i = 0; i < SIDE; i++)
        bend[i] =
            0.016 * fx_sin(2 * FX_PI * 4 * i / SIDE) + 0.006 * fx_sin(2 * FX_PI * 11 * i / SIDE);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            double u = 1 + (double)x / SIDE + bend[(y + x) % SIDE],
                   v = 1 + (double)y / SIDE + bend[(SIDE + x - y) % SIDE];
            double wide[2], fine[2];
            find_nearest(&large, u, v, wide);
            find_nearest(&small, u, v, fine);
            double wall = 1 / (1 + 9 * (wide[1] - wide[0]));
            int8_t *texel = fx_water_texel(map, x, y);
            texel[FX_MAP_CAUSTIC] = fx_water_byte(wall * (0.45 + 0.85 * wide[0]));
            texel[FX_MAP_FOAM] = fx_water_byte(1.5 * fine[0] + 1.3 * wide[0] - 1.15);
        }
    }
}

static int first_row(int side)
{
    return 3 * (SIDE - side);
}

static void repeat_edges(int8_t *map, int side)
{
    const int top = first_row(side);
    for (int y = top; y < top + side; y++)
        memcpy(fx_water_texel(map, side, y), fx_water_texel(map, 0, y), 4);
    memcpy(fx_water_texel(map, 0, top + side), fx_water_texel(map, 0, top), 4 * ((size_t)side + 1));
}

/* A texel stands where every second one of the finer level does, so the weights are 1, 2, 1. */
static void add_level(int8_t *map, int side)
{
    for (int i = 0; i < side * side; i++) {
        int sums[4] = {0};
        for (int tap = 0; tap < 9; tap++) {
            int x = (2 * (i % side + side) + tap % 3 - 1) % (2 * side);
            int y = (2 * (i / side + side) + tap / 3 - 1) % (2 * side);
            for (int c = 0; c < 4; c++)
                sums[c] += fx_water_texel(map, x, first_row(2 * side) + y)[c] * (1 + tap % 3 % 2) *
                           (1 + tap / 3 % 2);
        }
        for (int c = 0; c < 4; c++)
            fx_water_texel(map, i % side, first_row(side) + i / side)[c] =
                (int8_t)((sums[c] + 8) >> 4);
    }
}

const int8_t *fx_make_water_map(const fx_image *normals, fx_arena *arena)
{
    int8_t *map = FX_NEW(arena, int8_t, 4 * FX_WATER_MAP_PITCH * 3 * SIDE);
    if (!map)
        return NULL;
    if (normals)
        add_normals(map, normals);
    else
        add_wavelets(map);
    add_cells(map);
    for (int l = 0; l < FX_WATER_MAP_LEVELS; l++) {
        if (l)
            add_level(map, SIDE >> l);
        repeat_edges(map, SIDE >> l);
    }
    return map;
}

const int8_t *fx_flow_from_picture(const fx_image *picture, fx_arena *arena)
{
    enum { POINTS = FX_FLOW_MAP + 1 };
    int8_t *map = FX_NEW(arena, int8_t, 4 * FX_WATER_MAP_PITCH * POINTS);
    for (int i = 0; map && i < POINTS * POINTS; i++) {
        double texel[3];
        average_picture(picture, i % POINTS, i / POINTS, POINTS, texel);
        int8_t *out = fx_water_texel(map, i % POINTS, i / POINTS);
        out[0] = fx_water_byte(2 * texel[0] - 1);
        out[1] = fx_water_byte(2 * texel[1] - 1);
        out[FX_MAP_FOAM] = fx_water_byte(texel[2]);
    }
    return map;
}
