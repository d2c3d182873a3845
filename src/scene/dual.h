/* Joints as dual quaternions, which blend without losing volume (Kavan et al., "Geometric Skinning
 * with Approximate Dual Quaternion Blending", 2008). */
#ifndef FX_SCENE_DUAL_H
#define FX_SCENE_DUAL_H

#include "base/affine.h"

/* A dual quaternion is a turn and a shift. Whatever else the joint does, such as scaling, is the
 * `stretch` that comes before them, and is blended as a matrix. */
typedef struct fx_dual {
    double real[4], dual[4]; /* x, y, z, w */
    fx_affine stretch;
} fx_dual;

/* The stretch leaves `pivot` where it is. */
fx_dual fx_dual_from_affine(const fx_affine *a, const double pivot[3]);

/* Adds to a sum that began as zeros, taking whichever of q and -q is nearer to it. */
void fx_dual_add(fx_dual *sum, const fx_dual *joint, double weight);

fx_affine fx_dual_to_affine(const fx_dual *sum); /* of weights that came to 1 */

#endif
