/* The optics of a view that is seen within another: in a portal, a mirror or water. */
#include "scene/optics.h"

#include "base/fixed.h"

/* No direction is stretched by more than this, by Gershgorin's bound. */
static double greatest_stretch(const fx_affine *a)
{
    double greatest = 0;
    for (int r = 0; r < 3; r++)
        greatest =
            fx_max_real(greatest, fabs(fx_dot(a->m[r], a->m[0])) + fabs(fx_dot(a->m[r], a->m[1])) +
                                      fabs(fx_dot(a->m[r], a->m[2])));
    return sqrt(greatest);
}

bool fx_optics_move(fx_optics *optics, const fx_affine *appears)
{
    fx_affine to_world, to_view = fx_affine_mul(&optics->to_view, appears);
    double volume = fabs(fx_affine_determinant(&to_view));
    if (!(volume > 1e-30 && volume < 1e30))
        return false;
    /* Scaling about the eye leaves the picture as it is, and keeps lengths true for the lamps. */
    double scale = fabs(volume - 1) < 1e-5 ? 1 : fx_pow(volume, 1.0 / 3);
    for (int k = 0; k < 12; k++)
        to_view.m[k / 4][k % 4] /= scale;
    if (!fx_affine_invert(&to_view, &to_world))
        return false;
    for (int p = 0; p < optics->plane_count; p++) {
        fx_plane in_world = fx_plane_pulled_back(&optics->planes[p], &optics->to_view);
        optics->planes[p] = fx_plane_pulled_back(&in_world, &to_world);
    }
    optics->to_shown_world = fx_affine_mul(&optics->to_shown_world, appears);
    optics->to_view = to_view;
    optics->stretch = greatest_stretch(&to_world);
    for (int k = 0; k < 3; k++)
        optics->eye[k] = to_world.m[k][3];
    if (optics->is_parallel) {
        optics->focal *= scale;
        fx_optics_narrow(optics, optics->scissor);
    }
    return true;
}

void fx_optics_narrow(fx_optics *optics, fx_rect scissor)
{
    const int first[2] = {scissor.left, scissor.top}, end[2] = {scissor.right, scissor.bottom};
    optics->scissor = scissor;
    for (int k = 0; k < 2; k++) {
        /* The margin lets in lines and points whose middles are just outside. */
        optics->sides[k][0] = (first[k] - optics->centre[k] - 2) / optics->focal;
        optics->sides[k][1] = (end[k] - optics->centre[k] + 2) / optics->focal;
    }
}

fx_plane fx_optics_plane(const fx_optics *optics, const fx_plane *in_world)
{
    fx_affine to_world = FX_IDENTITY;
    fx_affine_invert(&optics->to_view, &to_world);
    return fx_plane_pulled_back(in_world, &to_world);
}

void fx_optics_add_plane(fx_optics *optics, const fx_plane *in_world)
{
    int index = fx_min(optics->plane_count, FX_MAX_VIEW_PLANES - 1);
    optics->planes[index] = fx_optics_plane(optics, in_world);
    optics->plane_count = index + 1;
}
