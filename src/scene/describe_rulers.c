/* The measures of the world that effects share. */
#include "scene/describe_effects.h"

fx_ruler fx_make_ruler(const fx_optics *optics, const double way[3], double per_unit, double offset)
{
    const fx_plane in_world = {
        {way[0] * per_unit, way[1] * per_unit, way[2] * per_unit}, offset, 0};
    fx_affine to_world = FX_IDENTITY;
    fx_affine_invert(&optics->to_view, &to_world);
    const fx_plane plane = fx_plane_pulled_back(&in_world, &to_world);
    double steps = fx_optics_steps(optics);
    int exponent;
    frexp(sqrt(fx_dot(plane.normal, plane.normal)) / steps, &exponent);
    double at = plane.offset + plane.normal[2] * optics->depth_origin;
    fx_ruler ruler = {.at = (int64_t)fx_clamp_real(at, -0x1p60, 0x1p60), .shift = 29 - exponent};
    for (int k = 0; k < 3; k++)
        ruler.slope[k] =
            fx_round_within(ldexp(plane.normal[k] / steps, ruler.shift), -(1 << 29), 1 << 29);
    return ruler;
}

fx_rotation fx_make_rotation(const fx_affine *matrix, bool is_inverse, double scale)
{
    fx_rotation out;
    for (int c = 0; c < 3; c++) {
        double column[3] = {matrix->m[0][c], matrix->m[1][c], matrix->m[2][c]};
        fx_normalize(column);
        for (int r = 0; r < 3; r++)
            out.m_q15[is_inverse ? c : r][is_inverse ? r : c] = fx_to_q(column[r] * scale, 15);
    }
    return out;
}

/* They are askew to the axes and to each other, so that no floor or wall sees them repeat. */
void fx_noise_planes(double size, double turns, fx_plane out[3])
{
    static const double WAYS[3][4] = {
        {0.431, 0.173, 0.127, 0.31}, {-0.193, 0.353, 0.337, -0.23}, {0.109, -0.367, 0.419, 0.17}};
    for (int k = 0; k < 3; k++) {
        double phase = WAYS[k][3] * turns;
        out[k] = (fx_plane){
            {WAYS[k][0] / size, WAYS[k][1] / size, WAYS[k][2] / size}, phase - floor(phase), 0};
    }
}
