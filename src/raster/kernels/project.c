/* The perspective divide. */
#include "raster/kernels/geometry_pass.h"

enum { STRIDE = 256 };

/* 1/x in Q29, within 2^-24, where x is in [1/2, 1) and fills all 32 bits: one more Newton step. */
FX_INLINE v32 reciprocal_q29(v32 x_q32)
{
    v32 guess_q14 = v32_reciprocal_q14(x_q32), guess_q29 = v32_shl(guess_q14, 15);
    v32 error_q26 = v32_shr_s((1u << 28) - v32_mulhi_s(v32_shr_u(x_q32, 1), guess_q29), 2);
    return guess_q29 + v32_shr_s(v32_mul_short(v32_shr_u(guess_q14, 1), error_q26), 10);
}

/* Three short loops overlap far better in the CPU than one long chain does. */
static void project_some(const fx_viewpoint *view, fx_cluster_vertices *vertices, int first,
                         int count)
{
    const fx_draw *draw = vertices->draw;
    const int32_t *distance = vertices->clip[2] + first;
    const int32_t parallel = draw->parallel_divisor;
    const v32 near = v32_splat((uint32_t)draw->near);
    _Alignas(64) uint32_t zeros[STRIDE], reciprocal[STRIDE];
    FX_EACH_V32(i, count) {
        v32 divisor =
            parallel ? v32_splat((uint32_t)parallel) : v32_max_s(v32_load(distance + i), near);
        v32 shift = v32_leading_zeros(divisor);
        v32_store(zeros + i, shift);
        v32_store(reciprocal + i, v32_shl_each(divisor, shift));
    }
    FX_EACH_V32(i, count)
        v32_store(reciprocal + i, reciprocal_q29(v32_load(reciprocal + i)));

    /* A coordinate scaled like its divisor, less two bits, times the reciprocal is Q27. */
    const int down = 27 - view->guard_bits;
    const uint32_t depth_shift = (uint32_t)(32 - draw->depth_bits);
    uint32_t centre[2];
    for (int axis = 0; axis < 2; axis++)
        centre[axis] = ((uint32_t)view->centre[axis] << down) + (1u << (down - 1));
    const fx_rect *scissor = &view->scissor;
    const uint32_t low[2] = {(uint32_t)scissor->left * 256 - 255,
                             (uint32_t)scissor->top * 256 - 255};
    const uint32_t high[2] = {(uint32_t)scissor->right * 256, (uint32_t)scissor->bottom * 256};
    v32 strays = v32_splat(0);
    FX_EACH_V32(i, count) {
        v32 ahead = v32_load(distance + i), shift = v32_load(zeros + i);
        v32 r = v32_load(reciprocal + i),
            divisor = parallel ? v32_splat((uint32_t)parallel) : ahead;
        v32 row[4], outside = v32_less_s(ahead, near);
        FX_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            v32 across = v32_load(vertices->clip[axis] + first + i);
            outside |= v32_less_s(divisor, v32_abs(across));
            row[axis] =
                v32_shr_s(v32_mulhi_s(v32_shl_each(across, shift - 2), r) + centre[axis], down);
            strays |= (row[axis] - low[axis]) | (high[axis] - row[axis]);
        }
        strays |= outside;
        v32 depth =
            parallel ? FX_NEAREST_DEPTH - ahead : v32_shr_each_s(r, depth_shift - 1 - shift);
        row[2] = row[3] = depth | outside;
        v32_store_rows(vertices->screen + first + i, row);
    }
    vertices->are_within_scissor &= !v32_sign_bits(strays);
}

void fx_project_vertices(const fx_viewpoint *view, fx_cluster_vertices *vertices)
{
    int count = vertices->cluster->vertex_count;
    vertices->are_within_scissor = true;
    for (int first = 0; first < count; first += STRIDE)
        project_some(view, vertices, first, fx_min(count - first, STRIDE));
    FX_TELL(view, placed, vertices);
}
