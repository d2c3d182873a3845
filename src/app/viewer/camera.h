/* Moving a camera by hand. +Y is up, and distances are in units of that from eye to target, so that
 * a control feels the same on a screw and on a city. */
#ifndef APP_VIEWER_CAMERA_H
#define APP_VIEWER_CAMERA_H

#include "fixel.h"

/* Makes a scene's camera one that --eye, --target, --fov and --ortho can describe. */
void camera_take_over(fx_camera *c);

/* Both turn the line of sight right and up by these radians, stopping short of the poles. */
void camera_orbit(fx_camera *c, double right, double up); /* about the target */
void camera_look(fx_camera *c, double right, double up);  /* about the eye */

/* In picture heights at the target, so that what is there follows a drag. */
void camera_pan(fx_camera *c, double right, double up);

/* Multiplies the distance to the target, by moving the eye. */
void camera_zoom(fx_camera *c, double factor);

/* Likewise, by moving the target: the picture stays, and flying changes speed. */
void camera_scale_reach(fx_camera *c, double factor);

void camera_fly(fx_camera *c, double right, double up, double forward);

/* Where a point is in a picture of this size, from its top left. False if it is behind the eye. */
bool camera_project(const fx_camera *c, const double point[3], double width, double height,
                    double out[2]);

/* The other way: the ray that shows at (x, y). */
void camera_ray(const fx_camera *c, double x, double y, double width, double height, double from[3],
                double direction[3]);

double camera_reach(const fx_camera *c); /* from eye to target */

#endif
