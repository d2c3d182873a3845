#include "scene/solids.h"

typedef struct profile_point {
    double radius, y;
} profile_point;

/* The outside is on the right of a profile that is drawn with the axis on the left. */
typedef struct lathe {
    profile_point *points;
    int count, sides;
    double crease_cosine;
    bool is_closed;
    double girth;   /* u, once round */
    double v_scale; /* v for each metre of the profile */
} lathe;

static void add_point(lathe *l, double radius, double y)
{
    const profile_point *last = l->count ? &l->points[l->count - 1] : NULL;
    if (!last || last->radius != radius || last->y != y)
        l->points[l->count++] = (profile_point){radius, y};
}

/* As (outwards, up, 0). Returns the segment's length. */
static double segment_normal(const lathe *l, int segment, double out[3])
{
    const profile_point *a = &l->points[segment], *b = a + 1;
    out[0] = b->y - a->y;
    out[1] = a->radius - b->radius;
    out[2] = 0;
    return fx_normalize(out);
}

/* The normal at the start (0) or the end (1) of a segment. True if the profile curves on. */
static bool end_normal(const lathe *l, int segment, int end, double out[3])
{
    int segments = l->count - 1, neighbour = segment + (end ? 1 : -1);
    double length = segment_normal(l, segment, out);
    double other[3] = {-out[0], out[1], 0}, other_length = length; /* across the axis */
    bool has_neighbour = l->is_closed || (neighbour >= 0 && neighbour < segments);
    if (has_neighbour)
        other_length = segment_normal(l, (neighbour + segments) % segments, other);
    else if (l->points[segment + end].radius > 0)
        return false;
    if (fx_dot(out, other) < l->crease_cosine)
        return false;
    for (int k = 0; k < 2; k++)
        out[k] = out[k] * length + other[k] * other_length;
    fx_normalize(out);
    return has_neighbour;
}

static void add_ring(fx_mesher *mesher, const lathe *l, profile_point p, const double normal[3],
                     double v, double facing)
{
    for (int i = 0; i <= l->sides; i++) {
        /* The seam is at the back, and both of its sides are in exactly the same place. */
        double angle = 2 * FX_PI * (i % l->sides) / l->sides;
        double x = -fx_sin(angle), z = -fx_cos(angle);
        fx_mesher_vertex vertex = {{p.radius * x + 0.0, p.y, p.radius * z + 0.0},
                                   {normal[0] * x, normal[1], normal[0] * z},
                                   {l->girth * i / l->sides, v}};
        if (facing != 0) {
            vertex.uv[0] = vertex.position[0];
            vertex.uv[1] = vertex.position[2] * facing;
        }
        fx_mesher_add_vertex(mesher, vertex);
    }
}

/* Which way a level segment faces, if it takes its texture from above like a floor; else 0. */
static double cap_facing(const lathe *l, int segment)
{
    double normal[3];
    segment_normal(l, segment, normal);
    return normal[0] == 0 && l->crease_cosine > 0 ? normal[1] : 0;
}

static void measure(const fx_mesher *mesher, lathe *l)
{
    double length = 0, moment = 0, area = 0, normal[3];
    for (int i = 0; i + 1 < l->count; i++) {
        double a = l->points[i].radius, b = l->points[i + 1].radius;
        double step = segment_normal(l, i, normal);
        length += step;
        if (cap_facing(l, i) == 0) {
            area += step * (a + b) / 2;
            moment += step * (a * a + a * b + b * b) / 3;
        }
    }
    /* The texture is true to size at the mean radius of the surface. */
    l->girth = area > 0 ? fx_mesher_whole_tiles(mesher, 0, 2 * FX_PI * moment / area) : 0;
    l->v_scale = l->is_closed ? fx_mesher_whole_tiles(mesher, 1, length) / length : 1;
}

static void turn(fx_mesher *mesher, lathe *l)
{
    if (l->count < 2)
        return;
    const profile_point *first = l->points, *last = &l->points[l->count - 1];
    l->is_closed = first->radius == last->radius && first->y == last->y;
    measure(mesher, l);
    double v = -first->y;
    bool can_share = false;
    for (int i = 0; i + 1 < l->count; i++) {
        double normal[3], facing = cap_facing(l, i);
        if (!can_share || facing != 0) {
            end_normal(l, i, 0, normal);
            add_ring(mesher, l, l->points[i], normal, v, facing);
        }
        /* A base does not count, so that courses of stone line up with those of a wall. */
        if (i > 0 || facing == 0)
            v -= segment_normal(l, i, normal) * l->v_scale;
        can_share = end_normal(l, i, 1, normal) && facing == 0;
        add_ring(mesher, l, l->points[i + 1], normal, v, facing);
        fx_mesher_add_grid(mesher, mesher->vertex_count - 2 * (l->sides + 1), l->sides + 1, 2);
    }
}

static lathe new_lathe(fx_mesher *mesher, int points, int sides, double crease_cosine)
{
    return (lathe){.points = FX_NEW(&mesher->arena, profile_point, points),
                   .sides = sides,
                   .crease_cosine = crease_cosine};
}

void fx_make_lathe(fx_mesher *mesher, const double *profile, int count, int sides)
{
    lathe l = new_lathe(mesher, count, sides, FX_CREASE_COSINE);
    double area = 0; /* between the profile and the axis: negative if it is given top down */
    for (int i = 0; i + 1 < count; i++)
        area += (profile[2 * i] + profile[2 * i + 2]) * (profile[2 * i + 3] - profile[2 * i + 1]);
    for (int i = 0; i < count && l.points; i++) {
        const double *p = &profile[2 * (area >= 0 ? i : count - 1 - i)];
        add_point(&l, p[0], p[1]);
    }
    turn(mesher, &l);
}

void fx_make_disc(fx_mesher *mesher, double radius, int sides)
{
    fx_make_lathe(mesher, (double[]){radius, 0, 0, 0}, 2, sides);
}

void fx_make_cylinder(fx_mesher *mesher, double radius, double top_radius, double height, int sides)
{
    lathe l = new_lathe(mesher, 4, sides, 2); /* every corner is sharp */
    if (!l.points)
        return;
    add_point(&l, 0, 0);
    add_point(&l, radius, 0);
    add_point(&l, top_radius, height);
    add_point(&l, 0, height);
    turn(mesher, &l);
}

void fx_make_sphere(fx_mesher *mesher, double radius, int sides)
{
    int rings = (sides + 1) / 2;
    lathe l = new_lathe(mesher, rings + 1, sides, -1);
    for (int i = 0; i <= rings && l.points; i++) {
        double angle = FX_PI * i / rings;
        add_point(&l, i % rings ? radius * fx_sin(angle) : 0, -radius * fx_cos(angle));
    }
    turn(mesher, &l);
}

void fx_make_torus(fx_mesher *mesher, double radius, double tube_radius, int sides, int tube_sides)
{
    lathe l = new_lathe(mesher, tube_sides + 1, sides, -1);
    for (int i = 0; i <= tube_sides && l.points; i++) {
        double angle = 2 * FX_PI * (i % tube_sides) / tube_sides;
        add_point(&l, radius - tube_radius * fx_cos(angle), -tube_radius * fx_sin(angle));
    }
    turn(mesher, &l);
}
