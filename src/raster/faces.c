#include "raster/faces.h"

typedef struct triple {
    int64_t x, y, w;
} triple;

/* high 2^30 + low, where low is in [0, 2^30). */
typedef struct wide {
    int64_t high, low;
} wide;

enum { LOW_BITS = 30, LOW_MASK = (1 << LOW_BITS) - 1 };

FX_INLINE triple cross(const fx_point *a, const fx_point *b)
{
    return (triple){(int64_t)a->y * b->w - (int64_t)a->w * b->y,
                    (int64_t)a->w * b->x - (int64_t)a->x * b->w,
                    (int64_t)a->x * b->y - (int64_t)a->y * b->x};
}

FX_INLINE bool is_zero(triple t)
{
    return !(t.x | t.y | t.w);
}

FX_INLINE wide wide_dot(triple t, int32_t x, int32_t y, int32_t w)
{
    int64_t low = (t.x & LOW_MASK) * x + (t.y & LOW_MASK) * y + (t.w & LOW_MASK) * w;
    int64_t high = (t.x >> LOW_BITS) * x + (t.y >> LOW_BITS) * y + (t.w >> LOW_BITS) * w;
    return (wide){high + (low >> LOW_BITS), low & LOW_MASK};
}

/* Scales some numbers alike, so that the largest has 30 bits. Returns the exponent taken out. */
FX_INLINE int narrow(const wide *numbers, int count, int32_t *out)
{
    int64_t highs = 0, any = 1, kept[4];
    FX_UNROLL
    for (int i = 0; i < count; i++)
        highs |= fx_abs64(numbers[i].high);
    bool drops_lows = highs >> 31;
    FX_UNROLL
    for (int i = 0; i < count; i++) {
        kept[i] =
            drops_lows ? numbers[i].high : fx_shl64(numbers[i].high, LOW_BITS) + numbers[i].low;
        any |= fx_abs64(kept[i]);
    }
    int length = fx_bit_length64((uint64_t)any);
    FX_UNROLL
    for (int i = 0; i < count; i++)
        out[i] = (int32_t)(fx_shl64(kept[i], 63 - length) >> 33);
    return length - 30 + (drops_lows ? LOW_BITS : 0);
}

/* The sign of `product`, which is normal . c, once c has moved by (e, e^2, e^3) for a tiny e. */
FX_INLINE int sign_of(wide product, triple normal)
{
    if (FX_RARELY(!(product.high | product.low))) {
        int64_t first = normal.x ? normal.x : normal.y ? normal.y : normal.w;
        return (first > 0) - (first < 0);
    }
    return (int)(product.high >> 63) | 1;
}

int fx_orientation(const fx_point *a, const fx_point *b, const fx_point *c)
{
    triple normal = cross(a, b);
    return sign_of(wide_dot(normal, c->x, c->y, c->w), normal);
}

int fx_eye_crossing(const fx_point corners[3], const fx_point *opposite)
{
    int seen = fx_orientation(&corners[0], &corners[1], &corners[2]);
    wide minors[4];
    for (int k = 0; k < 3; k++) {
        triple normal = cross(&corners[(k + 2) % 3], &corners[(k + 1) % 3]);
        minors[k] = wide_dot(normal, opposite->x, opposite->y, opposite->w);
        if (sign_of(minors[k], normal) != seen)
            return 0;
    }
    /* The ray from the eye through the lamp meets it. Which of the two is nearer? */
    minors[3] = wide_dot(cross(&corners[0], &corners[1]), corners[2].x, corners[2].y, corners[2].w);
    int32_t weights[4];
    narrow(minors, 4, weights);
    int64_t lead = (int64_t)weights[3] * opposite->d;
    for (int k = 0; k < 3; k++)
        lead += (int64_t)weights[k] * corners[k].d;
    return lead * seen > 0 ? -seen : 0;
}

bool fx_reserve_faces(fx_faces *list, int room, fx_arena *arena)
{
    *list = (fx_faces){0, room, FX_NEW_RAW(arena, fx_face, room),
                       FX_NEW_RAW(arena, uint32_t, (size_t)room * FX_FACE_ROWS)};
    return !arena->failed;
}

/* ---- Set-up */

/* x 2^up / 2^down, towards zero, so that the two faces on a line get opposite values. */
FX_INLINE int64_t scale_evenly(int64_t x, int up, int down)
{
    x = fx_shl64(x, up);
    return (x + (x >> 63 & (fx_power2(down) - 1))) >> down;
}

/* Between snapped points nothing is rounded, so this covers just what the mesh's own edge does. */
FX_INLINE fx_line edge_of(const fx_viewpoint *view, triple normal, int sign)
{
    uint64_t size = (uint64_t)(fx_abs64(normal.x) | fx_abs64(normal.y) | fx_abs64(normal.w) >> 4);
    int shift = fx_bit_length64(size | 1) - FX_LINE_BITS, w_shift = shift - view->guard_bits;
    int up = fx_max(-shift, 0), down = fx_max(shift, 0);
    int32_t dx = (int32_t)scale_evenly(normal.x, up, down) * sign;
    int32_t dy = (int32_t)scale_evenly(normal.y, up, down) * sign;
    int64_t value = scale_evenly(normal.w, fx_max(-w_shift, 0), fx_max(w_shift, 0)) * sign -
                    (int64_t)dx * view->centre[0] - (int64_t)dy * view->centre[1];
    bool is_top_or_left = 2 * (int64_t)dx + (dy > 0) > 0;
    return (fx_line){(value - !is_top_or_left) >> FX_SUBPIXEL_BITS, dx, dy};
}

/* A corner that lies on the third moves with it, as in sign_of. */
FX_INLINE triple line_to_third(triple normal, const fx_point *corner, int sign)
{
    if (!FX_RARELY(is_zero(normal)))
        return normal;
    triple moved = cross(corner, &(fx_point){.x = sign});
    return is_zero(moved) ? cross(corner, &(fx_point){.y = sign}) : moved;
}

FX_INLINE int64_t greatest_in(const fx_line *line, fx_rect pixels, int step)
{
    return line->at + (int64_t)line->dx * step * (line->dx < 0 ? pixels.left : pixels.right - 1) +
           (int64_t)line->dy * step * (line->dy < 0 ? pixels.top : pixels.bottom - 1);
}

/* Each corner's d, weighted by the edge that faces it, over the determinant. A face seen edge-on
 * has a determinant of 0, and the least that is not serves as well. */
FX_INLINE void set_depth(fx_face *face, const fx_viewpoint *view, const fx_point c[3],
                         const triple n[3], wide determinant)
{
    const wide sums[3] = {wide_dot((triple){n[0].x, n[1].x, n[2].x}, c[0].d, c[1].d, c[2].d),
                          wide_dot((triple){n[0].y, n[1].y, n[2].y}, c[0].d, c[1].d, c[2].d),
                          wide_dot((triple){n[0].w, n[1].w, n[2].w}, c[0].d, c[1].d, c[2].d)};
    int32_t plane[3], divisor;
    int exponent = narrow(sums, 3, plane) - narrow(&determinant, 1, &divisor);
    int64_t inverse = face->weight * (fx_power2(59) / fx_max64(fx_abs64(divisor), 1 << 29));
    int32_t dx = (int32_t)(plane[0] * inverse >> 30), dy = (int32_t)(plane[1] * inverse >> 30);
    int64_t at = (plane[2] * inverse >> (30 - view->guard_bits)) - (int64_t)dx * view->centre[0] -
                 (int64_t)dy * view->centre[1];
    face->depth = (fx_line){at, dx, dy};
    face->depth_exponent = exponent - view->guard_bits;
}

FX_INLINE uint32_t pair_of(int32_t low, int32_t high)
{
    return ((uint32_t)low & 0xffff) | (uint32_t)high << 16;
}

FX_INLINE void add_coarse_rows(const fx_faces *list, const fx_face *face, fx_rect pixels)
{
    uint32_t *column = list->rows + list->count;
    size_t room = (size_t)list->room;
    column[FX_FACE_FIRST_PIXEL * room] = pair_of(pixels.left, pixels.top);
    column[FX_FACE_LAST_PIXEL * room] = pair_of(pixels.right - 1, pixels.bottom - 1);
    FX_UNROLL
    for (size_t k = 0; k < 3; k++) {
        const fx_line *edge = &face->edges[k];
        column[(FX_FACE_SLOPES + k) * room] = pair_of((edge->dx >> 8) + 1, (edge->dy >> 8) + 1);
        column[(FX_FACE_OFFSET + k) * room] = (uint32_t)fx_limit64((edge->at >> 8) + 1, 30);
    }
}

fx_face *fx_add_face(fx_faces *list, const fx_viewpoint *view, const fx_point corners[3],
                     fx_rect pixels)
{
    const fx_point *a = &corners[0], *b = &corners[1], *c = &corners[2];
    const triple normals[3] = {cross(b, c), cross(c, a), cross(a, b)};
    wide determinant = wide_dot(normals[2], c->x, c->y, c->w);
    int sign = sign_of(determinant, normals[2]);
    if (!sign)
        return NULL;
    fx_face *face = &list->faces[list->count];
    face->weight = sign;
    face->edges[0] = edge_of(view, line_to_third(normals[0], b, 1), sign);
    face->edges[1] = edge_of(view, line_to_third(normals[1], a, -1), sign);
    face->edges[2] = edge_of(view, normals[2], sign);
    if ((greatest_in(&face->edges[0], pixels, 1) | greatest_in(&face->edges[1], pixels, 1) |
         greatest_in(&face->edges[2], pixels, 1)) < 0)
        return NULL;
    set_depth(face, view, corners, normals, determinant);
    if (greatest_in(&face->depth, pixels, 1 << FX_SUBPIXEL_BITS) <= 0)
        return NULL;
    add_coarse_rows(list, face, pixels);
    list->count++;
    return face;
}
