#include "app/viewer/camera.h"

#include <math.h>
#include <string.h>

#include "app/numbers.h"

#define PI 3.14159265358979323846
#define MAX_PITCH (89.5 * PI / 180)
#define MIN_REACH 1e-7
#define MAX_REACH 1e9

typedef struct sight {
    double yaw; /* from -Z towards +X */
    double pitch, reach;
} sight;

static sight sight_of(const fx_camera *c)
{
    double x = c->target[0] - c->eye[0], y = c->target[1] - c->eye[1], z = c->target[2] - c->eye[2];
    double level = hypot(x, z);
    return (sight){level > 0 ? atan2(x, -z) : 0, atan2(y, level), hypot(level, y)};
}

/* Puts `end` along the line of sight from `start`, or with a `sign` of -1 back along it. */
static void place(double end[3], const double start[3], sight s, double sign)
{
    double pitch = clamp_real(s.pitch, -MAX_PITCH, MAX_PITCH);
    double reach = sign * clamp_real(s.reach, MIN_REACH, MAX_REACH);
    end[0] = start[0] + reach * cos(pitch) * sin(s.yaw);
    end[1] = start[1] + reach * sin(pitch);
    end[2] = start[2] - reach * cos(pitch) * cos(s.yaw);
}

double camera_reach(const fx_camera *c)
{
    return sight_of(c).reach;
}

bool camera_project(const fx_camera *c, const double point[3], double width, double height,
                    double out[2])
{
    sight s = sight_of(c);
    double x = point[0] - c->eye[0], y = point[1] - c->eye[1], z = point[2] - c->eye[2];
    double right = x * cos(s.yaw) + z * sin(s.yaw), level = x * sin(s.yaw) - z * cos(s.yaw);
    double up = y * cos(s.pitch) - level * sin(s.pitch);
    double ahead = y * sin(s.pitch) + level * cos(s.pitch);
    double span =
        c->ortho_height > 0 ? c->ortho_height : 2 * ahead * tan(c->fov_degrees * PI / 360);
    out[0] = width / 2 + right / span * height;
    out[1] = height / 2 - up / span * height;
    return ahead > 0;
}

void camera_ray(const fx_camera *c, double x, double y, double width, double height, double from[3],
                double direction[3])
{
    sight s = sight_of(c);
    const double ahead[3] = {cos(s.pitch) * sin(s.yaw), sin(s.pitch), -cos(s.pitch) * cos(s.yaw)};
    const double right[3] = {cos(s.yaw), 0, sin(s.yaw)};
    const double up[3] = {-sin(s.pitch) * sin(s.yaw), cos(s.pitch), sin(s.pitch) * cos(s.yaw)};
    double spread = c->ortho_height > 0 ? 0 : 2 * tan(c->fov_degrees * PI / 360);
    for (int i = 0; i < 3; i++) {
        double aside = ((x - width / 2) * right[i] + (height / 2 - y) * up[i]) / height;
        from[i] = c->eye[i] + aside * c->ortho_height;
        direction[i] = ahead[i] + aside * spread;
    }
}

void camera_take_over(fx_camera *c)
{
    memcpy(c->up, (double[]){0, 1, 0}, sizeof c->up);
    c->znear = c->zfar = 0;
}

void camera_orbit(fx_camera *c, double right, double up)
{
    sight s = sight_of(c);
    place(c->eye, c->target, (sight){s.yaw + right, s.pitch + up, s.reach}, -1);
}

void camera_look(fx_camera *c, double right, double up)
{
    sight s = sight_of(c);
    place(c->target, c->eye, (sight){s.yaw + right, s.pitch + up, s.reach}, 1);
}

/* `ahead` is level, so the three directions are right angles to one another. */
static void shift(fx_camera *c, double yaw, double right, double up, double ahead)
{
    const double by[3] = {right * cos(yaw) + ahead * sin(yaw), up,
                          right * sin(yaw) - ahead * cos(yaw)};
    for (int i = 0; i < 3; i++) {
        c->eye[i] += by[i];
        c->target[i] += by[i];
    }
}

void camera_pan(fx_camera *c, double right, double up)
{
    sight s = sight_of(c);
    double height =
        c->ortho_height > 0 ? c->ortho_height : 2 * s.reach * tan(c->fov_degrees * PI / 360);
    shift(c, s.yaw, height * right, height * up * cos(s.pitch), -height * up * sin(s.pitch));
}

void camera_zoom(fx_camera *c, double factor)
{
    sight s = sight_of(c);
    if (c->ortho_height > 0)
        c->ortho_height = clamp_real(c->ortho_height * factor, MIN_REACH, MAX_REACH);
    else
        place(c->eye, c->target, (sight){s.yaw, s.pitch, s.reach * factor}, -1);
}

void camera_scale_reach(fx_camera *c, double factor)
{
    sight s = sight_of(c);
    place(c->target, c->eye, (sight){s.yaw, s.pitch, s.reach * factor}, 1);
}

void camera_fly(fx_camera *c, double right, double up, double forward)
{
    sight s = sight_of(c);
    shift(c, s.yaw, s.reach * right, s.reach * (up + forward * sin(s.pitch)),
          s.reach * forward * cos(s.pitch));
}
