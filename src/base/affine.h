/* Placements and boxes in doubles, which keep a model exact far from the origin. */
#ifndef FX_BASE_AFFINE_H
#define FX_BASE_AFFINE_H

#include "base/real.h"

/* p' = m[r][0] x + m[r][1] y + m[r][2] z + m[r][3], for each row r. */
typedef struct fx_affine {
    double m[3][4];
} fx_affine;

#define FX_IDENTITY ((fx_affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

typedef struct fx_box {
    double min[3], max[3];
} fx_box;

#define FX_EMPTY_BOX ((fx_box){{DBL_MAX, DBL_MAX, DBL_MAX}, {-DBL_MAX, -DBL_MAX, -DBL_MAX}})

static inline fx_affine fx_affine_shift(const double by[3])
{
    return (fx_affine){{{1, 0, 0, by[0]}, {0, 1, 0, by[1]}, {0, 0, 1, by[2]}}};
}

static inline double fx_dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

void fx_cross(const double a[3], const double b[3], double out[3]);
double fx_normalize(double v[3]); /* returns the length; a zero vector stays zero */

/* `rotation` is a unit quaternion: x, y, z, w. */
fx_affine fx_affine_from_trs(const double translation[3], const float rotation[4],
                             const float scale[3]);
fx_affine fx_affine_mul(const fx_affine *outer, const fx_affine *inner);
double fx_affine_determinant(const fx_affine *a);
bool fx_affine_invert(const fx_affine *a, fx_affine *out); /* false if it is singular */

/* The inverse transpose times the determinant, which exists even where the inverse does not. */
fx_affine fx_affine_cofactors(const fx_affine *a);

/* `out` may be the input. */
void fx_affine_point(const fx_affine *a, const double point[3], double out[3]);
void fx_affine_vector(const fx_affine *a, const double vector[3], double out[3]);

static inline bool fx_box_is_empty(const fx_box *box)
{
    return !(box->min[0] <= box->max[0]);
}

void fx_box_add_point(fx_box *box, const double point[3]);
void fx_box_add_box(fx_box *box, const fx_box *other);
fx_box fx_box_transformed(const fx_box *box, const fx_affine *a);
double fx_box_distance(const fx_box *box, const double point[3]); /* 0 inside it */

#endif
