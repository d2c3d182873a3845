#include "scene/framing.h"

#define FOV_DEGREES 32.0
#define FILL 0.96 /* of the picture's width or height, by a hull that is seldom filled */
#define THIN 0.1  /* a box is a sheet if one side is under this share of both the others */

fx_camera_axes fx_axes_of(const fx_camera *camera)
{
    fx_camera_axes axes;
    for (int i = 0; i < 3; i++)
        axes.forward[i] = camera->target[i] - camera->eye[i];
    fx_normalize(axes.forward);
    fx_cross(axes.forward, camera->up, axes.right);
    if (!(fx_normalize(axes.right) > 0)) {
        fx_cross(axes.forward, (double[3]){0, 0, -1}, axes.right);
        fx_normalize(axes.right);
    }
    fx_cross(axes.right, axes.forward, axes.up);
    return axes;
}

double fx_box_sphere(const fx_box *box, double centre[3])
{
    double half[3];
    for (int i = 0; i < 3; i++) {
        half[i] = fx_box_is_empty(box) ? 0 : (box->max[i] - box->min[i]) / 2;
        centre[i] = fx_box_is_empty(box) ? 0 : box->min[i] + half[i];
    }
    double radius = sqrt(fx_dot(half, half));
    return radius > 0 ? radius : 1;
}

/* From the front, a little right and above, but never along a sheet. */
static void choose_side(const double half[3], double toward_eye[3])
{
    bool is_level = half[1] < THIN * fx_min_real(half[0], half[2]);
    bool is_sideways = half[0] < THIN * fx_min_real(half[1], half[2]);
    bool is_wide = 2 * half[1] < fx_min_real(half[0], half[2]);
    toward_eye[0] = is_sideways ? 2.0 : 0.5;
    toward_eye[1] = is_level ? 1.1 : is_wide ? 0.7 : is_sideways ? 0.6 : 0.32;
    toward_eye[2] = 1;
    fx_normalize(toward_eye);
}

/* A camera on its way back from a box's centre, until all that it is shown fits. */
typedef struct framer {
    fx_camera camera;
    fx_camera_axes axes;
    double centre[3], half[3];
    double slopes[2], distance;
} framer;

static framer begin_framing(const fx_box *bounds, double aspect)
{
    double slope = FILL * fx_tan(FOV_DEGREES * FX_PI / 360);
    framer f = {.camera = {.up = {0, 1, 0}, .fov_degrees = FOV_DEGREES},
                .slopes = {slope * aspect, slope}};
    f.distance = 1.2 * fx_box_sphere(bounds, f.centre);
    for (int i = 0; i < 3; i++)
        f.half[i] = fx_box_is_empty(bounds) ? 0 : bounds->max[i] - f.centre[i];
    choose_side(f.half, f.camera.eye);
    f.axes = fx_axes_of(&f.camera);
    return f;
}

static void take_in(framer *f, const double offset[3])
{
    double needed = fx_max_real(fabs(fx_dot(offset, f->axes.right)) / f->slopes[0],
                                fabs(fx_dot(offset, f->axes.up)) / f->slopes[1]);
    f->distance = fx_max_real(f->distance, needed - fx_dot(offset, f->axes.forward));
}

static fx_camera end_framing(framer *f)
{
    for (int i = 0; i < 3; i++) {
        f->camera.target[i] = f->centre[i];
        f->camera.eye[i] = f->centre[i] - f->distance * f->axes.forward[i];
    }
    return f->camera;
}

fx_camera fx_frame_box(const fx_box *bounds, double aspect)
{
    framer f = begin_framing(bounds, aspect);
    for (int corner = 0; corner < 8; corner++) {
        double offset[3];
        for (int i = 0; i < 3; i++)
            offset[i] = corner >> i & 1 ? f.half[i] : -f.half[i];
        take_in(&f, offset);
    }
    return end_framing(&f);
}

void fx_profile_add_point(fx_profile *profile, const double point[3])
{
    const fx_box *box = &profile->bounds;
    double x = point[0] - (box->min[0] + box->max[0]) / 2;
    double z = point[2] - (box->min[2] + box->max[2]) / 2;
    double up = (point[1] - box->min[1]) / fx_max_real(box->max[1] - box->min[1], DBL_MIN);
    double *radius =
        &profile->radii[(int)fx_clamp_real(up * FX_PROFILE_BANDS, 0, FX_PROFILE_BANDS - 1)];
    if (x * x + z * z > *radius * *radius)
        *radius = sqrt(x * x + z * z);
}

fx_camera fx_frame_profile(const fx_profile *profile, double aspect)
{
    enum { SPOKES = 24 };
    framer f = begin_framing(&profile->bounds, aspect);
    for (int spoke = 0; spoke < SPOKES; spoke++) {
        double x = fx_sin(2 * FX_PI * spoke / SPOKES), z = fx_cos(2 * FX_PI * spoke / SPOKES);
        for (int band = 0; band < FX_PROFILE_BANDS; band++) {
            double radius = profile->radii[band];
            for (int edge = band; edge <= band + 1; edge++)
                take_in(&f, (double[3]){radius * x, f.half[1] * (2.0 * edge / FX_PROFILE_BANDS - 1),
                                        radius * z});
        }
    }
    return end_framing(&f);
}

fx_camera fx_place_lens(const fx_lens *lens, const fx_affine *world, const fx_box *bounds)
{
    fx_camera camera = {.fov_degrees = lens->fov_degrees,
                        .ortho_height = lens->ortho_height,
                        .znear = lens->znear,
                        .zfar = lens->zfar};
    double forward[3], to_centre[3], radius = fx_box_sphere(bounds, to_centre);
    for (int i = 0; i < 3; i++) {
        camera.eye[i] = world->m[i][3];
        camera.up[i] = world->m[i][1];
        forward[i] = -world->m[i][2];
        to_centre[i] -= camera.eye[i];
    }
    if (!(fx_normalize(forward) > 0)) /* a node of zero scale */
        forward[2] = -1;
    if (!(fx_normalize(camera.up) > 0))
        camera.up[1] = 1;
    double distance = fx_max_real(fx_dot(to_centre, forward), radius / 8);
    for (int i = 0; i < 3; i++)
        camera.target[i] = camera.eye[i] + distance * forward[i];
    return camera;
}
