/* Which way each pixel faces, and where it is, in view space. */
#include "raster/kernels/tile_pass.h"

static const fx_turn NO_TURN = {{{FX_TURN_Q15, 0, 0}, {0, FX_TURN_Q15, 0}, {0, 0, FX_TURN_Q15}}};

FX_INLINE v16 load_mapped_normal(const fx_batch *batch, int k, int i)
{
    return v16_shl(v16_load(batch->channel[FX_CHANNEL_NORMAL + k] + i) +
                       v16_splat(k < 2 ? FX_NORMAL_BIAS : 0),
                   1);
}

static void apply_normal_map(fx_batch *batch)
{
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 normal[3], tangent[3], texel[3], twice[3];
        FX_UNROLL
        for (int k = 0; k < 3; k++) {
            normal[k] = v16_load(batch->basis[k] + i);
            tangent[k] = v16_load(batch->basis[3 + k] + i);
            texel[k] = load_mapped_normal(batch, k, i);
            twice[k] = normal[k] + normal[k];
        }
        texel[1] = v16_mul_q15(texel[1], v16_load(batch->basis[6] + i));
        FX_UNROLL
        for (int k = 0; k < 3; k++) {
            int a = (k + 1) % 3, b = (k + 2) % 3;
            v16 bitangent = v16_mul_q15(twice[a], tangent[b]) - v16_mul_q15(twice[b], tangent[a]);
            const v16 axes[3] = {tangent[k], bitangent, normal[k]};
            v16_store(batch->basis[k] + i, v16_dot3(axes, texel));
        }
    }
}

/* Turns the normal map's rows, or the basis's first three, into `normal`. */
FX_INLINE void turn_to_normals(fx_batch *batch, const int16_t m_q15[3][3], bool is_from_map)
{
    fx_row *rows = is_from_map ? &batch->channel[FX_CHANNEL_NORMAL] : batch->basis;
    const int count = batch->count;
    v16 matrix[3][3];
    for (int r = 0; r < 3; r++) {
        v16_pad(rows[r], count);
        for (int c = 0; c < 3; c++)
            matrix[r][c] = v16_splat(m_q15[r][c]);
    }
    FX_EACH_V16(i, count) {
        v16 own[3], normal[3];
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            own[k] = is_from_map ? load_mapped_normal(batch, k, i) : v16_load(rows[k] + i);
        FX_UNROLL
        for (int k = 0; k < 3; k++) {
            normal[k] = v16_dot3(matrix[k], own);
            normal[k] = is_from_map ? normal[k] : v16_add_sat_s(normal[k], normal[k]);
        }
        v16_normalize(normal);
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            v16_store(batch->normal[k] + i, normal[k]);
    }
}

FX_INLINE const fx_turn *turn_of(const fx_draw *draw)
{
    return draw->posed_bases ? &NO_TURN : &draw->turn;
}

void fx_find_one_normal(const fx_batch *batch, int16_t normal[3])
{
    const int16_t *own = batch->one_basis;
    int32_t turned[3];
    for (int r = 0; r < 3; r++) {
        const int16_t *row = turn_of(batch->draw)->m_q15[r];
        turned[r] = (row[0] * own[0] + row[1] * own[1] + row[2] * own[2]) >> 14;
    }
    int32_t length =
        (int32_t)fx_length_above(turned[0] * 256, turned[1] * 256, turned[2] * 256) >> 8;
    for (int k = 0; k < 3; k++)
        normal[k] = (int16_t)(turned[k] * FX_UNIT_Q15 / (length | 1));
}

static void fill_one_normal(fx_batch *batch)
{
    int16_t normal[3];
    fx_find_one_normal(batch, normal);
    const v16 parts[3] = {v16_splat(normal[0]), v16_splat(normal[1]), v16_splat(normal[2])};
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            v16_store(batch->normal[k] + i, parts[k]);
    }
}

/* With one basis for the batch, a single matrix takes the normal map to view space. */
static void turn_one_basis(fx_batch *batch)
{
    const fx_turn *turn = turn_of(batch->draw);
    const int16_t *normal = batch->one_basis, *tangent = normal + 3;
    int32_t axes[3][3];
    for (int k = 0; k < 3; k++) {
        int a = (k + 1) % 3, b = (k + 2) % 3;
        int32_t bitangent = (normal[a] * tangent[b] - normal[b] * tangent[a]) >> 14;
        axes[0][k] = tangent[k], axes[1][k] = normal[6] < 0 ? -bitangent : bitangent,
        axes[2][k] = normal[k];
    }
    int16_t m_q15[3][3];
    for (int r = 0; r < 3; r++)
        for (int c = 0; c < 3; c++)
            m_q15[r][c] =
                (int16_t)((turn->m_q15[r][0] * axes[c][0] + turn->m_q15[r][1] * axes[c][1] +
                           turn->m_q15[r][2] * axes[c][2]) >>
                          14);
    turn_to_normals(batch, (const int16_t(*)[3])m_q15, true);
}

/* A turn leaves a normal about 0.8 long, which is quick to normalise. */
void fx_find_normals(fx_batch *batch)
{
    const bool is_mapped = fx_is_mapped(batch->draw->finish, FX_CHANNEL_NORMAL);
    if (batch->has_one_basis) {
        is_mapped ? turn_one_basis(batch) : fill_one_normal(batch);
        return;
    }
    if (is_mapped)
        apply_normal_map(batch);
    turn_to_normals(batch, turn_of(batch->draw)->m_q15, false);
}

/* Places are measured from where the ray through the middle of the tile meets the middle of the
 * batch's distances, in units that make them as large as 16 bits allow. Rays are scaled so that the
 * tile's longest is nearly 1. */
typedef struct place_scale {
    int16_t middle, gain;         /* (middle - nearness) * gain is the way along the ray */
    int16_t ray_q15[3], ray_step; /* both steps are per 64 pixels */
    int16_t place_step;
} place_scale;

enum { LARGEST_PLACE = 32000, SHORTEST_RAY_Q8 = 160 * 256 };

/* a b / c, held within +-2^59, for a positive, b within +-2^32 and c in (0, 2^31). */
static int64_t times_over(int64_t a, int64_t b, int64_t c)
{
    int down = fx_max(fx_bit_length64((uint64_t)a | 1) - 30, 0);
    return fx_shl64(fx_limit64((a >> down) * b / c, 59 - down), down);
}

static place_scale scale_in_perspective(const fx_tile *tile, fx_batch *batch, int middle, int reach)
{
    const fx_viewpoint *view = tile->view;
    int shift = 15 + fx_lens_shift(view);
    int64_t ray[3] = {(tile->left + FX_TILE / 2) * 256 - view->centre[0],
                      (tile->top + FX_TILE / 2) * 256 - view->centre[1], view->focal_q8};
    int64_t longest =
        fx_length_above(fx_abs64(ray[0]) + FX_TILE * 128, fx_abs64(ray[1]) + FX_TILE * 128, ray[2]);
    longest = fx_max64(longest + longest / 64, SHORTEST_RAY_Q8);
    /* No two of the tile's rays differ by more than its diagonal. */
    batch->has_long_rays = 4 * fx_max64(longest - longest / 64 - 91 * 256, ray[2]) > 3 * longest;
    int64_t per_ray_q46 = fx_power2(46) / longest;
    int64_t tile_size = (fx_power2(shift) - middle) * per_ray_q46 >> (46 - 14);
    int gain = fx_max(LARGEST_PLACE / (reach + (int)tile_size + 1), 1);

    int64_t centre = fx_power2(FX_DEPTH_TIMES_Z_BITS) / fx_max(batch->centre_depth, 1);
    int64_t distance = centre - (centre >> shift) * middle;
    batch->origin[0] = times_over(distance, ray[0], view->focal_q8);
    batch->origin[1] = times_over(distance, ray[1], view->focal_q8);
    batch->origin[2] = distance;
    batch->extent = fx_max64(times_over(centre >> (shift - 15), longest / gain, view->focal_q8), 1);
    place_scale scale = {.middle = (int16_t)middle,
                         .gain = (int16_t)gain,
                         .ray_step = (int16_t)(per_ray_q46 >> (46 - 14 - 15)),
                         .place_step = (int16_t)(tile_size * gain)};
    for (int k = 0; k < 3; k++)
        scale.ray_q15[k] = (int16_t)(ray[k] * per_ray_q46 >> 31);
    return scale;
}

static place_scale scale_in_parallel(const fx_tile *tile, fx_batch *batch, int middle, int reach)
{
    const fx_viewpoint *view = tile->view;
    const int tile_size = 32768 / FX_PARALLEL_SPAN_PIXELS * FX_TILE;
    int gain = LARGEST_PLACE / (reach + tile_size);
    int64_t span = (int64_t)batch->depth_span << FX_PARALLEL_Z_BITS;
    batch->origin[0] = ((tile->left + FX_TILE / 2) * 256 - view->centre[0]) * view->pixel_size >> 8;
    batch->origin[1] = ((tile->top + FX_TILE / 2) * 256 - view->centre[1]) * view->pixel_size >> 8;
    batch->origin[2] = fx_shl64(FX_NEAREST_DEPTH - batch->centre_depth, FX_PARALLEL_Z_BITS) -
                       (span * middle >> 15);
    batch->extent = span / gain;
    batch->has_long_rays = true;
    return (place_scale){.middle = (int16_t)middle,
                         .gain = (int16_t)gain,
                         .ray_q15 = {0, 0, 32700},
                         .place_step = (int16_t)(tile_size * gain)};
}

static place_scale choose_scale(const fx_tile *tile, fx_batch *batch)
{
    const bool is_parallel = !tile->view->focal_q8;
    const int count = batch->count;
    v16 least = v16_splat(32767), most = v16_splat(-32767);
    v16_pad(batch->nearness_q15, count);
    FX_EACH_V16(i, count) {
        v16 near = v16_load(batch->nearness_q15 + i);
        least = v16_min_s(least, near), most = v16_max_s(most, near);
    }
    int low = v16_least_s(least), high = v16_greatest_s(most);
    int middle = (low + high) >> 1, reach = high - middle;
    return is_parallel ? scale_in_parallel(tile, batch, middle, reach)
                       : scale_in_perspective(tile, batch, middle, reach);
}

/* Leaves each pixel's ray from the eye in `mirror`. */
static void fill_places(fx_batch *batch, place_scale scale)
{
    const int count = batch->count;
    v16 least[3], most[3];
    for (int k = 0; k < 3; k++)
        least[k] = v16_splat(32767), most[k] = v16_splat(-32767);
    batch->tile_width = scale.place_step;
    v16_pad(batch->slot, count);
    FX_EACH_V16(i, count) {
        v16 slot = v16_load(batch->slot + i);
        const v16 pixel_q9[2] = {v16_slot_x_q9(slot) - v16_splat(16384),
                                 v16_slot_y_q9(slot) - v16_splat(16384)};
        v16 way = v16_mul(v16_splat(scale.middle) - v16_load(batch->nearness_q15 + i),
                          v16_splat(scale.gain));
        FX_UNROLL
        for (int k = 0; k < 3; k++) {
            v16 ray = v16_splat(scale.ray_q15[k]), place = v16_splat(0);
            if (k < 2) {
                ray += v16_mul_q15(pixel_q9[k], v16_splat(scale.ray_step));
                place = v16_mul_q15(pixel_q9[k], v16_splat(scale.place_step));
            }
            place += v16_mul_q15(way, ray);
            v16_store(batch->mirror[k] + i, ray);
            v16_store(batch->place[k] + i, place);
            least[k] = v16_min_s(least[k], place), most[k] = v16_max_s(most[k], place);
        }
    }
    for (int k = 0; k < 3; k++) {
        int low = v16_least_s(least[k]), high = v16_greatest_s(most[k]);
        batch->place_centre[k] = (int16_t)((low + high) >> 1);
        batch->place_reach[k] = (int16_t)(high - batch->place_centre[k]);
    }
}

FX_INLINE void reflect_rays(fx_batch *batch, bool are_long)
{
    const int count = batch->count;
    FX_EACH_V16(i, count) {
        v16 ray[3], normal[3];
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            ray[k] = v16_load(batch->mirror[k] + i), normal[k] = v16_load(batch->normal[k] + i);
        if (are_long) {
            const v16 factor = v16_inverse_root_of_long(v16_dot3(ray, ray));
            FX_UNROLL
            for (int k = 0; k < 3; k++)
                ray[k] = v16_mul_q15(ray[k], factor);
        } else {
            v16_normalize(ray);
        }
        v16 half_cosine = v16_dot3(ray, normal), cosine = v16_add_sat_s(half_cosine, half_cosine);
        FX_UNROLL
        for (int k = 0; k < 3; k++)
            v16_store(batch->mirror[k] + i, ray[k] - v16_shl(v16_mul_q15(normal[k], cosine), 1));
    }
}

void fx_reflect_rays(fx_batch *batch)
{
    batch->has_long_rays ? reflect_rays(batch, true) : reflect_rays(batch, false);
}

void fx_find_places(const fx_tile *tile, fx_batch *batch)
{
    fill_places(batch, choose_scale(tile, batch));
}
