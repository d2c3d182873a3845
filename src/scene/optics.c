#include "scene/optics.h"

#include "base/error.h"
#include "base/fixed.h"

#define LEAST_FOV 0.01
#define GREATEST_FOV 179.0

static bool aim(fx_optics *optics, const fx_camera *camera)
{
    double(*axes)[4] = optics->to_view.m;
    for (int k = 0; k < 3; k++)
        axes[2][k] = camera->target[k] - camera->eye[k];
    double distance = fx_normalize(axes[2]);
    /* Looking straight along `up`, any other will do. */
    const double *const ups[] = {camera->up, (const double[]){0, 1, 0}, (const double[]){0, 0, -1}};
    for (int i = 0; i < 3; i++) {
        fx_cross(axes[2], ups[i], axes[0]);
        if (fx_normalize(axes[0]) > 1e-9)
            break;
    }
    fx_cross(axes[2], axes[0], axes[1]);
    for (int r = 0; r < 3; r++) {
        axes[r][3] = -fx_dot(axes[r], camera->eye);
        optics->eye[r] = camera->eye[r];
    }
    return distance > 0 && isfinite(distance + axes[0][3] + axes[1][3] + axes[2][3]);
}

bool fx_optics_init(fx_optics *optics, const fx_camera *camera, int width, int height,
                    const double shift[2], fx_error *err)
{
    *optics = (fx_optics){.is_parallel = camera->ortho_height > 0,
                          .line_width = 1 + height / 1200,
                          .to_shown_world = FX_IDENTITY,
                          .stretch = 1};
    if (!aim(optics, camera))
        return fx_fail(err, FX_BAD_ARGUMENT,
                       "the camera's eye and target must be two different points");
    if (!optics->is_parallel && !(camera->fov_degrees > 0 && camera->fov_degrees < 180))
        return fx_fail(err, FX_BAD_ARGUMENT,
                       "the field of view must be above 0 and below 180 degrees");
    double half_angle = fx_clamp_real(camera->fov_degrees, LEAST_FOV, GREATEST_FOV) * (FX_PI / 360);
    optics->focal =
        optics->is_parallel ? height / camera->ortho_height : height / (2 * fx_tan(half_angle));
    const int size[2] = {width, height};
    for (int k = 0; k < 2; k++)
        optics->centre[k] = size[k] / 2.0 + (shift ? shift[k] : 0);
    fx_optics_narrow(optics, (fx_rect){0, 0, width, height});
    optics->guard_bits =
        fx_bit_length((uint32_t)fx_max(fx_max(width, height) * 3 / 4, 1000)) + FX_SUBPIXEL_BITS;
    return true;
}

/* The greatest value that a . p + b takes in a placed box. */
static double greatest_in(const fx_box *box, const fx_affine *placement, int axis, double across,
                          double ahead)
{
    const double *first = placement->m[axis], *z = placement->m[2];
    double greatest = across * first[3] + ahead * z[3];
    for (int k = 0; k < 3; k++) {
        double slope = across * first[k] + ahead * z[k];
        greatest += fx_max_real(slope * box->min[k], slope * box->max[k]);
    }
    return greatest;
}

bool fx_optics_may_see(const fx_optics *optics, const fx_box *box, const fx_affine *placement)
{
    bool may_see = !fx_box_is_empty(box) && greatest_in(box, placement, 0, 0, 1) > 0;
    for (int side = 0; side < 4 && may_see; side++) {
        double inward = side & 1 ? -1 : 1, bound = -inward * optics->sides[side / 2][side & 1];
        may_see = optics->is_parallel
                      ? greatest_in(box, placement, side / 2, inward, 0) + bound >= 0
                      : greatest_in(box, placement, side / 2, inward, bound) >= 0;
    }
    for (int p = 0; p < optics->plane_count && may_see; p++) {
        fx_plane plane = fx_plane_pulled_back(&optics->planes[p], placement);
        may_see = fx_plane_extreme(&plane, box, 1) >= plane.slack;
    }
    return may_see;
}

double fx_optics_least_z(const fx_optics *optics, double distance)
{
    double ray[3] = {fx_max_real(-optics->sides[0][0], optics->sides[0][1]),
                     fx_max_real(-optics->sides[1][0], optics->sides[1][1]), 1};
    return optics->is_parallel ? 0 : distance / (optics->stretch * sqrt(fx_dot(ray, ray)));
}

void fx_optics_fit_depth(fx_optics *optics, const fx_camera *camera, double nearest,
                         double farthest, double reach)
{
    bool is_cut = camera->zfar > 0 && camera->zfar < farthest;
    double far = is_cut ? camera->zfar : farthest;
    optics->far = is_cut ? far : DBL_MAX;
    if (optics->is_parallel) {
        double range = fx_max_real(reach, 1024 / optics->focal);
        optics->depth_scale = 0.99 * (1 << 29) / range;
        optics->depth_origin = nearest - 16 / optics->depth_scale;
        optics->near = fx_max_real(camera->znear, optics->depth_origin);
        return;
    }
    /* With the eye among things, the near plane is at 10 cm: less in a small scene, where it can
     * be, and more in a huge one, where depth would run out of steps. */
    double least = fx_clamp_real(0.1, far / (1 << 17), far / (1 << 12));
    double asked =
        camera->znear > 0 ? fx_max_real(camera->znear, fx_min_real(least, far / (1 << 14))) : least;
    optics->near = fx_max_real(asked, nearest * 0.99);
    int exponent;
    frexp(optics->near, &exponent);
    optics->depth_scale = ldexp(0.5, exponent);
}

int32_t fx_optics_depth(const fx_optics *optics, double z)
{
    double depth = optics->is_parallel
                       ? FX_NEAREST_DEPTH - (z - optics->depth_origin) * optics->depth_scale
                       : FX_NEAREST_DEPTH * optics->depth_scale / fx_max_real(z, optics->near);
    return fx_round_within(depth, 0, FX_NEAREST_DEPTH);
}

double fx_optics_steps(const fx_optics *optics)
{
    return optics->is_parallel ? optics->depth_scale * (1 << FX_PARALLEL_Z_BITS)
                               : (1 << (FX_DEPTH_TIMES_Z_BITS - 30)) / optics->depth_scale;
}

void fx_optics_describe(const fx_optics *optics, fx_viewpoint *view)
{
    view->scissor = optics->scissor;
    for (int k = 0; k < 2; k++)
        view->centre[k] = fx_round_within((optics->centre[k] - 0.5) * 256, -(1 << 22), 1 << 22);
    view->guard_bits = optics->guard_bits;
    view->focal_q8 = optics->is_parallel ? 0 : fx_round_within(optics->focal * 256, 1, INT32_MAX);
    view->pixel_size =
        optics->is_parallel
            ? (int64_t)fx_clamp_real(fx_optics_steps(optics) / optics->focal, 128, 0x1p36)
            : 0;
    view->far_depth = optics->far < DBL_MAX ? fx_optics_depth(optics, optics->far) : 0;
    view->line_width = 256 * optics->line_width;
}
