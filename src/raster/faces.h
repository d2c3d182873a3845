/* The faces of shadow volumes: triangles of homogeneous points, set up with no clipping.
 *
 * A face may pass behind the eye, or through infinity. Its edges are still three lines on the
 * screen, and its depth is still a plane, so the same four tests draw them all. */
#ifndef FX_RASTER_FACES_H
#define FX_RASTER_FACES_H

#include "base/arena.h"
#include "base/fixed.h"
#include "raster/shadows.h"

/* at + dx x + dy y, for the pixel (x, y). */
typedef struct fx_line {
    int64_t at;
    int32_t dx, dy;
} fx_line;

#define FX_LINE_BITS 22 /* of an edge's slopes, so that a tile changes it by under 2^29 */

typedef struct fx_face {
    fx_line edges[3];   /* not negative inside */
    fx_line depth;      /* its slopes have 30 bits, and are per sub-pixel */
    int depth_exponent; /* the true depth is that times 2 to this power */
    int32_t weight;     /* what crossing it adds to the count */
    /* A cap serves all its caster's volumes: bit v says that it adds to volume v, or takes away. */
    uint32_t adds, subtracts;
} fx_face;

/* Coarse rows, with a value for each face, let a tile pass over most of them in lanes. */
enum {
    FX_FACE_FIRST_PIXEL, /* these two are pairs of x and y */
    FX_FACE_LAST_PIXEL,
    FX_FACE_SLOPES,                      /* a pair for each edge */
    FX_FACE_OFFSET = FX_FACE_SLOPES + 3, /* with those, never below the edge's value / 2^8 */
    FX_FACE_ROWS = FX_FACE_OFFSET + 3,
};

typedef struct fx_faces {
    int count, room;
    fx_face *faces;
    uint32_t *rows; /* FX_FACE_ROWS of `room` each */
} fx_faces;

/* Returns false if memory runs out. */
bool fx_reserve_faces(fx_faces *list, int room, fx_arena *arena);

/* Adds a face, with its orientation for a weight. Returns NULL if it covers none of `pixels`. */
fx_face *fx_add_face(fx_faces *list, const fx_viewpoint *view, const fx_point corners[3],
                     fx_rect pixels);

/* The exact sign of the determinant of x, y and w: +1 if the corners run clockwise as they are
 * seen. Ties are broken by moving `c` a little, and it is 0 only if `a` hides `b`, or b a. */
int fx_orientation(const fx_point *a, const fx_point *b, const fx_point *c);

/* For a triangle between the eye and the lamp, the orientation that the lamp sees; else 0. */
int fx_eye_crossing(const fx_point corners[3], const fx_point *opposite);

FX_INLINE unsigned fx_sides_outside(const fx_point *p)
{
    return (unsigned)(p->x > p->w) | (unsigned)(-p->x > p->w) << 1 | (unsigned)(p->y > p->w) << 2 |
           (unsigned)(-p->y > p->w) << 3;
}

/* Along one axis, from two snapped corners and a third that may be anywhere. */
FX_INLINE void fx_narrow_to_face(const fx_viewpoint *view, int axis, int32_t a, int32_t b,
                                 int32_t c, int32_t c_w, int *first, int *end)
{
    int32_t low = fx_min(a, b), high = fx_max(a, b);
    if (c_w == FX_SNAPPED_W) {
        low = fx_min(low, c), high = fx_max(high, c);
    } else {
        int64_t beyond = fx_shl64(c, FX_SNAPPED_BITS);
        low = beyond <= (int64_t)low * c_w ? -FX_SNAPPED_W : low;
        high = beyond >= (int64_t)high * c_w ? FX_SNAPPED_W : high;
    }
    /* Edges to a corner that is not snapped are rounded, and may pass a hair outside the others. */
    const int down = FX_SNAPPED_BITS - view->guard_bits, hair = c_w == FX_SNAPPED_W ? 0 : 16;
    *first = fx_max(*first, ((low >> down) + view->centre[axis] + 255 - hair) >> 8);
    *end = fx_min(*end, ((high >> down) + view->centre[axis] + 255 + hair) >> 8);
}

/* The pixels of `within` that a face may cover. */
FX_INLINE fx_rect fx_face_pixels(const fx_viewpoint *view, const fx_point corners[3],
                                 fx_rect within)
{
    const fx_point *a = &corners[0], *b = &corners[1], *c = &corners[2];
    if (a->w != FX_SNAPPED_W || b->w != FX_SNAPPED_W)
        return fx_sides_outside(a) & fx_sides_outside(b) & fx_sides_outside(c) ? (fx_rect){0}
                                                                               : within;
    fx_narrow_to_face(view, 0, a->x, b->x, c->x, c->w, &within.left, &within.right);
    fx_narrow_to_face(view, 1, a->y, b->y, c->y, c->w, &within.top, &within.bottom);
    return within;
}

#endif
