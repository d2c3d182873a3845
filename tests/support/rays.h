/* Rays in doubles, which share no code with the renderer that they judge. */
#ifndef FX_TESTS_RAYS_H
#define FX_TESTS_RAYS_H

#include "base/affine.h"
#include "fixel.h"

/* A step along it goes one unit ahead of the camera. */
typedef struct ray {
    double from[3], along[3];
} ray;

/* One unit ahead of the camera. */
static inline double pixel_size(const fx_camera *camera, int height)
{
    return (camera->ortho_height > 0 ? camera->ortho_height
                                     : 2 * fx_tan(camera->fov_degrees * FX_PI / 360)) /
           height;
}

static inline ray ray_through(const fx_camera *camera, int width, int height, double x, double y)
{
    double ahead[3], right[3], up[3], size = pixel_size(camera, height);
    for (int k = 0; k < 3; k++)
        ahead[k] = camera->target[k] - camera->eye[k];
    fx_normalize(ahead);
    fx_cross(ahead, camera->up, right);
    fx_normalize(right);
    fx_cross(right, ahead, up);
    ray r;
    for (int k = 0; k < 3; k++) {
        double aside = size * ((x - width / 2.0) * right[k] + (height / 2.0 - y) * up[k]);
        r.from[k] = camera->eye[k] + (camera->ortho_height > 0 ? aside : 0);
        r.along[k] = ahead[k] + (camera->ortho_height > 0 ? 0 : aside);
    }
    return r;
}

#endif
