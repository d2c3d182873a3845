#include "scene/framing.h"

#define FOV_DEGREES 32.0
#define FILL 0.9 /* of the picture's width or height, by the box's corners */
#define THIN 0.1 /* a box is a sheet if one side is under this share of both the others */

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

fx_camera fx_frame_box(const fx_box *bounds, double aspect)
{
    double centre[3], half[3], radius = fx_box_sphere(bounds, centre);
    for (int i = 0; i < 3; i++)
        half[i] = fx_box_is_empty(bounds) ? 0 : bounds->max[i] - centre[i];
    fx_camera camera = {.up = {0, 1, 0}, .fov_degrees = FOV_DEGREES};
    choose_side(half, camera.eye);
    fx_camera_axes axes = fx_axes_of(&camera);

    double slope = FILL * fx_tan(FOV_DEGREES * FX_PI / 360), distance = 1.2 * radius;
    for (int corner = 0; corner < 8; corner++) {
        double p[3];
        for (int i = 0; i < 3; i++)
            p[i] = corner >> i & 1 ? half[i] : -half[i];
        double reach = fx_max_real(fabs(fx_dot(p, axes.right)) / aspect, fabs(fx_dot(p, axes.up)));
        distance = fx_max_real(distance, reach / slope - fx_dot(p, axes.forward));
    }
    for (int i = 0; i < 3; i++) {
        camera.target[i] = centre[i];
        camera.eye[i] = centre[i] - distance * axes.forward[i];
    }
    return camera;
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
