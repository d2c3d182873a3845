#include "scene/solids.h"

#include <string.h>

void fx_make_plane(fx_mesher *mesher, const double size[2], int cells)
{
    int first = mesher->vertex_count;
    for (int row = 0; row <= cells; row++) {
        for (int column = 0; column <= cells; column++) {
            double position[3] = {size[0] * ((double)column / cells - 0.5), 0,
                                  size[1] * (0.5 - (double)row / cells)};
            fx_mesher_add_vertex(mesher, fx_flat_vertex(position, (double[]){0, 1, 0}));
        }
    }
    fx_mesher_add_grid(mesher, first, cells + 1, cells + 1);
}

/* ---- Boxes */

typedef struct box {
    const double *size;
    double bevel;
} box;

/* Where the face across `axis` ends, towards the corner with these signs along `axis` and the
 * next two axes. `face` counts from `axis` too. */
static void box_point(const box *b, int axis, int face, const int signs[3], double out[3])
{
    for (int i = 0; i < 3; i++) {
        int k = (axis + i) % 3;
        out[k] = signs[i] * (b->size[k] / 2 - (i == face ? 0 : b->bevel));
    }
    out[1] += b->size[1] / 2;
}

static void add_face_turned(fx_mesher *mesher, double (*corners)[3], int count, int sign)
{
    double turned[4][3];
    for (int i = 0; i < count; i++)
        memcpy(turned[i], corners[sign > 0 ? i : count - 1 - i], sizeof turned[i]);
    fx_mesher_add_face(mesher, turned, count);
}

static void add_bevels(fx_mesher *mesher, const box *b)
{
    double corners[4][3];
    for (int edge = 0; edge < 12; edge++) {
        int axis = edge / 4, s = edge & 1 ? 1 : -1, t = edge & 2 ? 1 : -1;
        for (int i = 0; i < 4; i++)
            box_point(b, axis, i == 1 || i == 2 ? 2 : 1, (int[]){i < 2 ? -1 : 1, s, t}, corners[i]);
        add_face_turned(mesher, corners, 4, s * t);
    }
    for (int corner = 0; corner < 8; corner++) {
        int signs[3] = {corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1};
        for (int face = 0; face < 3; face++)
            box_point(b, 0, face, signs, corners[face]);
        add_face_turned(mesher, corners, 3, signs[0] * signs[1] * signs[2]);
    }
}

void fx_make_box(fx_mesher *mesher, const double size[3], double bevel)
{
    const box b = {size, bevel};
    for (int face = 0; face < 6; face++) {
        int sign = face & 1 ? 1 : -1;
        double corners[4][3];
        for (int i = 0; i < 4; i++) {
            int signs[3] = {sign, i == 1 || i == 2 ? 1 : -1, i < 2 ? -1 : 1};
            box_point(&b, face / 2, 0, signs, corners[i]);
        }
        add_face_turned(mesher, corners, 4, sign);
    }
    if (bevel > 0)
        add_bevels(mesher, &b);
}

/* ---- Extrusions */

typedef struct point {
    double x, y;
} point;

typedef struct outline {
    point *points; /* counter-clockwise */
    int count;
    double depth;
    bool is_sideways; /* x runs along -Z and the depth along X */
} outline;

static bool same(point a, point b)
{
    return a.x == b.x && a.y == b.y;
}

/* Twice the triangle's area: positive if it is counter-clockwise. */
static double turn(point a, point b, point c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static point corner(const outline *o, int index)
{
    return o->points[(index + o->count) % o->count];
}

static void place(const outline *o, point p, double z, double out[3])
{
    out[0] = o->is_sideways ? z : p.x;
    out[1] = p.y;
    out[2] = o->is_sideways ? -p.x : z;
}

static bool crosses_itself(const outline *o)
{
    for (int i = 0; i < o->count; i++) {
        point a = corner(o, i), b = corner(o, i + 1);
        for (int j = 0; j < i; j++) {
            point c = corner(o, j), d = corner(o, j + 1);
            if (turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0)
                return true;
        }
    }
    return false;
}

static bool is_ear(const point *points, const int *left, int count, int tip)
{
    point a = points[left[(tip + count - 1) % count]], b = points[left[tip]],
          c = points[left[(tip + 1) % count]];
    /* Points in a line may turn by a rounding error. */
    double slack = 1e-12 * ((c.x - a.x) * (c.x - a.x) + (c.y - a.y) * (c.y - a.y));
    if (turn(a, b, c) <= slack)
        return false;
    for (int i = 0; i < count; i++) {
        point p = points[left[i]];
        if (turn(c, a, p) >= -slack && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && !same(p, a) &&
            !same(p, b) && !same(p, c))
            return false;
    }
    return true;
}

/* Both ends, by clipping ears. */
static bool add_caps(fx_mesher *mesher, const outline *o)
{
    int first = mesher->vertex_count, *left = FX_NEW(&mesher->arena, int, o->count);
    if (!left)
        return true;
    for (int i = 0; i < o->count; i++) {
        left[i] = i;
        for (int side = 1; side >= -1; side -= 2) {
            double position[3], normal[3];
            place(o, o->points[i], side * o->depth / 2, position);
            place(o, (point){0, 0}, side, normal);
            fx_mesher_add_vertex(mesher, fx_flat_vertex(position, normal));
        }
    }
    for (int count = o->count, tip = 0, misses = 0; count >= 3; tip = (tip + 1) % count) {
        if (!is_ear(o->points, left, count, tip)) {
            if (++misses > count)
                return false;
            continue;
        }
        int a = first + 2 * left[(tip + count - 1) % count], b = first + 2 * left[tip],
            c = first + 2 * left[(tip + 1) % count];
        fx_mesher_add_triangle(mesher, a, b, c);
        fx_mesher_add_triangle(mesher, c + 1, b + 1, a + 1);
        memmove(left + tip, left + tip + 1, (size_t)(--count - tip) * sizeof *left);
        misses = 0;
    }
    return true;
}

static bool is_cut(const outline *o, int edge)
{
    for (int i = 0; i < o->count; i++)
        if (same(corner(o, i), corner(o, edge + 1)) && same(corner(o, i + 1), corner(o, edge)))
            return true;
    return false;
}

/* Returns the edge's length. */
static double edge_normal(const outline *o, int edge, double out[3])
{
    point a = corner(o, edge), b = corner(o, edge + 1);
    place(o, (point){b.y - a.y, a.x - b.x}, 0, out);
    return fx_normalize(out);
}

/* The normal of `edge` where it meets `neighbour`. True if they are part of one curve. */
static bool joint_normal(const outline *o, int edge, int neighbour, double out[3])
{
    double other[3];
    double length = edge_normal(o, edge, out), other_length = edge_normal(o, neighbour, other);
    if (fx_dot(out, other) < FX_CREASE_COSINE || is_cut(o, neighbour))
        return false;
    /* Weighted by length, so that a long, straight side stays flat beside a curve. */
    for (int k = 0; k < 3; k++)
        out[k] = out[k] * length + other[k] * other_length;
    fx_normalize(out);
    return true;
}

static void add_sides(fx_mesher *mesher, const outline *o)
{
    double along = 0;
    for (int edge = 0; edge < o->count; edge++) {
        if (is_cut(o, edge))
            continue;
        double flat[3], normals[2][3], length = edge_normal(o, edge, flat);
        bool is_curved = joint_normal(o, edge, edge - 1, normals[0]);
        is_curved |= joint_normal(o, edge, edge + 1, normals[1]);
        int first = mesher->vertex_count;
        for (int i = 0; i < 4; i++) {
            int end = i / 2;
            double position[3], z = (i & 1 ? -0.5 : 0.5) * o->depth;
            place(o, corner(o, edge + end), z, position);
            fx_mesher_vertex vertex = fx_flat_vertex(position, normals[end]);
            if (is_curved) {
                vertex.uv[0] = -z;
                vertex.uv[1] = -(along + end * length);
            }
            fx_mesher_add_vertex(mesher, vertex);
        }
        fx_mesher_add_grid(mesher, first, 2, 2);
        along += length;
    }
}

static void add_point(outline *o, double x, double y)
{
    if (o->count == 0 || !same(o->points[o->count - 1], (point){x, y}))
        o->points[o->count++] = (point){x, y};
}

static bool extrude(fx_mesher *mesher, outline *o)
{
    if (o->count > 1 && same(o->points[0], o->points[o->count - 1]))
        o->count--;
    if (o->count < 3 || crosses_itself(o) || !add_caps(mesher, o))
        return false;
    add_sides(mesher, o);
    return true;
}

bool fx_make_extrusion(fx_mesher *mesher, const double *outline_xy, int count, double depth)
{
    outline o = {.points = FX_NEW(&mesher->arena, point, count), .depth = depth};
    if (!o.points)
        return true;
    double area = 0;
    for (int i = 0; i < count; i++) {
        const double *a = &outline_xy[2 * i], *b = &outline_xy[2 * ((i + 1) % count)];
        area += a[0] * b[1] - a[1] * b[0];
    }
    for (int i = 0; i < count; i++) {
        const double *p = &outline_xy[2 * (area > 0 ? i : count - 1 - i)];
        add_point(&o, p[0], p[1]);
    }
    return extrude(mesher, &o);
}

/* A point of the arch's right half, from its foot (0) to its top (1), about the foot of its axis.
 * Each half is an arc of a circle: one circle up to a round arch, and two for a pointed one. */
static point arch_point(double half_width, double rise, double t)
{
    if (t == 0 || t == 1 || rise == 0)
        return t < 1 ? (point){half_width, 0} : (point){0, rise};
    double radius = (half_width * half_width + rise * rise) / (2 * fx_min_real(half_width, rise));
    if (rise > half_width) {
        double angle = t * fx_atan2(rise, radius - half_width);
        return (point){half_width - radius * (1 - fx_cos(angle)), radius * fx_sin(angle)};
    }
    double angle = (1 - t) * fx_atan2(half_width, radius - rise);
    return (point){radius * fx_sin(angle), rise - radius * (1 - fx_cos(angle))};
}

/* Clockwise, from the bottom left to the bottom right. */
static void add_opening(outline *o, const fx_opening *opening)
{
    double half_width = opening->size[0] / 2;
    double spring = opening->sill + (opening->size[1] - opening->arch);
    int segments = opening->segments;
    add_point(o, opening->offset - half_width, opening->sill);
    for (int i = -segments; i <= segments; i++) {
        point p = arch_point(half_width, opening->arch, 1 - (double)abs(i) / segments);
        if (i != 0 || opening->arch > 0)
            add_point(o, opening->offset + (i < 0 ? -p.x : p.x), spring + p.y);
    }
    add_point(o, opening->offset + half_width, opening->sill);
}

void fx_make_wall(fx_mesher *mesher, const double size[3], const fx_opening *opening)
{
    outline o = {.points = FX_NEW(&mesher->arena, point, 2 * opening->segments + 9),
                 .depth = size[2]};
    if (!o.points)
        return;
    double half = size[0] / 2;
    add_point(&o, -half, 0);
    if (opening->size[0] > 0 && opening->size[1] > 0) {
        add_opening(&o, opening);
        if (opening->sill > 0) {
            add_point(&o, o.points[1].x, o.points[1].y);
            add_point(&o, -half, 0);
        }
    }
    add_point(&o, half, 0);
    add_point(&o, half, size[1]);
    add_point(&o, -half, size[1]);
    extrude(mesher, &o);
}

void fx_make_stairs(fx_mesher *mesher, const double size[3], int steps)
{
    outline o = {.points = FX_NEW(&mesher->arena, point, 2 * steps + 2),
                 .depth = size[0],
                 .is_sideways = true};
    if (!o.points)
        return;
    add_point(&o, size[2] / 2, 0);
    for (int step = steps; step > 0; step--) {
        double height = size[1] * step / steps;
        add_point(&o, size[2] * ((double)step / steps - 0.5), height);
        add_point(&o, size[2] * ((double)(step - 1) / steps - 0.5), height);
    }
    add_point(&o, -size[2] / 2, 0);
    extrude(mesher, &o);
}
