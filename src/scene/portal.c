#include "scene/portal.h"

/* Twice the area of a counter-clockwise triangle. */
static double turn(const double a[2], const double b[2], const double c[2])
{
    return (a[0] - c[0]) * (b[1] - c[1]) - (a[1] - c[1]) * (b[0] - c[0]);
}

bool fx_aperture_holds(const fx_aperture *aperture, const double point[2])
{
    for (int t = 0; t < aperture->triangle_count; t++) {
        const double(*v)[2] = aperture->triangles[t];
        if (turn(v[0], v[1], point) >= 0 && turn(v[1], v[2], point) >= 0 &&
            turn(v[2], v[0], point) >= 0)
            return true;
    }
    return false;
}

/* It is if the edges that have all corners on their left enclose just the area of its triangles. */
bool fx_aperture_is_convex(const fx_aperture *aperture)
{
    const double(*triangles)[3][2] = aperture->triangles;
    const double tolerance = 1e-6 * fx_aperture_size(aperture) * fx_aperture_size(aperture);
    const int count = 3 * aperture->triangle_count;
    double inner[2], excess = 0;
    for (int k = 0; k < 2; k++)
        inner[k] = (triangles[0][0][k] + triangles[0][1][k] + triangles[0][2][k]) / 3;
    for (int e = 0; e < count; e++) {
        const double *from = triangles[e / 3][e % 3], *to = triangles[e / 3][(e + 1) % 3];
        int left = 0;
        while (left < count && turn(from, to, triangles[left / 3][left % 3]) > -tolerance)
            left++;
        excess += (left == count ? turn(from, to, inner) : 0) - turn(from, to, inner);
    }
    return fabs(excess) < tolerance;
}

bool fx_portal_hides(const fx_portal *portal, const double eye[3], const fx_box *box)
{
    double from[3];
    fx_affine_point(&portal->to_local, eye, from);
    for (int corner = 0; corner < 8; corner++) {
        double to[3];
        for (int k = 0; k < 3; k++)
            to[k] = corner >> k & 1 ? box->max[k] : box->min[k];
        fx_affine_point(&portal->to_local, to, to);
        if (!(to[2] < 0 && from[2] > 0))
            return false;
        double t = from[2] / (from[2] - to[2]);
        const double point[2] = {from[0] + t * (to[0] - from[0]), from[1] + t * (to[1] - from[1])};
        if (!fx_aperture_holds(portal->aperture, point))
            return false;
    }
    return true;
}
