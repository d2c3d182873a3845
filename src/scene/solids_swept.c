/* A ring is carried along a path by a rotation-minimising frame, found by reflecting it twice at
 * each step (Wang, Juttler, Zheng and Liu, 2008). Rings are listed from the lesser end of the path,
 * whichever way it was given, so the frame and the triangles do not depend on that. */
#include "scene/solids.h"

#include "base/curves.h"

#include <string.h>

typedef struct station {
    double position[3], tangent[3], up[3];
    double distance;
} station;

typedef struct path {
    station *stations;
    int count;
    bool is_closed, is_reversed;
} path;

static double difference(const double a[3], const double b[3], double unit[3])
{
    for (int k = 0; k < 3; k++)
        unit[k] = a[k] - b[k];
    return fx_normalize(unit);
}

static void reflect(double v[3], const double unit[3])
{
    double twice = 2 * fx_dot(v, unit);
    for (int k = 0; k < 3; k++)
        v[k] -= twice * unit[k];
}

static void find_tangents(path *p)
{
    station *s = p->stations;
    int last = p->count - 1;
    for (int i = 0; i <= last; i++) {
        int before = i > 0 ? i - 1 : p->is_closed ? last - 1 : 0;
        int after = i < last ? i + 1 : p->is_closed ? 1 : last;
        double in[3], out[3], step = difference(s[i].position, s[before].position, in);
        difference(s[after].position, s[i].position, out);
        for (int k = 0; k < 3; k++)
            s[i].tangent[k] = in[k] + out[k];
        if (fx_normalize(s[i].tangent) == 0) /* it doubles back */
            memcpy(s[i].tangent, step > 0 ? in : (double[]){1, 0, 0}, sizeof in);
        s[i].distance = i > 0 ? s[i - 1].distance + step : 0;
    }
}

static void carry_frame(path *p)
{
    station *s = p->stations;
    double side[3];
    fx_cross(s->tangent, fabs(s->tangent[1]) < 0.99 ? (double[]){0, 1, 0} : (double[]){0, 0, 1},
             side);
    fx_cross(side, s->tangent, s->up);
    fx_normalize(s->up);
    for (int i = 1; i < p->count; i++) {
        double mirror[3], tangent[3];
        memcpy(s[i].up, s[i - 1].up, sizeof s->up);
        memcpy(tangent, s[i - 1].tangent, sizeof tangent);
        difference(s[i].position, s[i - 1].position, mirror);
        reflect(s[i].up, mirror);
        reflect(tangent, mirror);
        difference(s[i].tangent, tangent, mirror);
        reflect(s[i].up, mirror);
    }
}

/* A frame comes back from a loop turned: this is the angle that undoes that. */
static double closing_angle(const path *p)
{
    const station *first = p->stations, *last = &p->stations[p->count - 1];
    double side[3];
    fx_cross(last->tangent, last->up, side);
    return p->is_closed ? fx_atan2(fx_dot(first->up, side), fx_dot(first->up, last->up)) : 0;
}

static fx_mesher_vertex ring_vertex(const station *s, double angle, double radius)
{
    fx_mesher_vertex vertex = {0};
    double side[3], cosine = fx_cos(angle), sine = fx_sin(angle);
    fx_cross(s->tangent, s->up, side);
    for (int k = 0; k < 3; k++) {
        vertex.normal[k] = cosine * s->up[k] + sine * side[k];
        vertex.position[k] = s->position[k] + radius * vertex.normal[k];
    }
    return vertex;
}

static void add_cap(fx_mesher *mesher, const station *s, int sign, const fx_sweep *sweep)
{
    double normal[3] = {sign * s->tangent[0], sign * s->tangent[1], sign * s->tangent[2]};
    int first = mesher->vertex_count;
    for (int i = 0; i < sweep->sides; i++) {
        fx_mesher_vertex rim = ring_vertex(s, 2 * FX_PI * i / sweep->sides, sweep->radius);
        fx_mesher_add_vertex(mesher, fx_flat_vertex(rim.position, normal));
    }
    for (int i = 2; i < sweep->sides; i++)
        fx_mesher_add_triangle(mesher, first, first + i - (sign > 0), first + i - (sign < 0));
}

static void add_tube(fx_mesher *mesher, path *p, const fx_sweep *sweep)
{
    find_tangents(p);
    carry_frame(p);
    int first = mesher->vertex_count, last = p->count - 1;
    double length = p->stations[last].distance, closing = closing_angle(p);
    if (length == 0)
        return;
    double girth = fx_mesher_whole_tiles(mesher, 0, 2 * FX_PI * sweep->radius);
    double span = p->is_closed ? fx_mesher_whole_tiles(mesher, 1, length) : length;
    for (int i = 0; i <= last; i++) {
        const station *s = &p->stations[p->is_closed ? i % last : i];
        double along = p->stations[i].distance / length;
        for (int side = 0; side <= sweep->sides; side++) {
            double angle = 2 * FX_PI * (side % sweep->sides) / sweep->sides;
            double round = (double)side / sweep->sides;
            fx_mesher_vertex vertex =
                ring_vertex(s, angle + closing * (s->distance / length), sweep->radius);
            /* The texture still runs from the point that was given first. */
            vertex.uv[0] = girth * (p->is_reversed ? 1 - round : round);
            vertex.uv[1] = -span * (p->is_reversed ? 1 - along : along);
            fx_mesher_add_vertex(mesher, vertex);
        }
    }
    fx_mesher_add_grid(mesher, first, sweep->sides + 1, p->count);
    if (!p->is_closed) {
        add_cap(mesher, p->stations, -1, sweep);
        add_cap(mesher, &p->stations[last], 1, sweep);
    }
}

static int compare_points(const double a[3], const double b[3])
{
    for (int k = 0; k < 3; k++)
        if (a[k] != b[k])
            return a[k] < b[k] ? -1 : 1;
    return 0;
}

static bool starts_at_greater_end(const double *points, int count)
{
    int order = 0;
    for (int i = 0; i < count / 2 && order == 0; i++)
        order = compare_points(&points[3 * i], &points[3 * (count - 1 - i)]);
    return order > 0;
}

/* The span from knots[1] to knots[2] of a centripetal Catmull-Rom spline, which has no cusps or
 * loops within a span however unevenly the points are spaced. */
static void spline_point(const double *const knots[4], double t, double out[3])
{
    double unit[3], gaps[3];
    for (int i = 0; i < 3; i++)
        gaps[i] = sqrt(difference(knots[i + 1], knots[i], unit));
    for (int k = 0; k < 3; k++) {
        double chord = knots[2][k] - knots[1][k], slopes[2];
        for (int end = 0; end < 2; end++) {
            double gap = gaps[2 * end], outer = knots[2 * end + 1][k] - knots[2 * end][k];
            slopes[end] = gap > 0 && gaps[1] > 0
                              ? chord + gaps[1] * (outer / gap - (outer + chord) / (gap + gaps[1]))
                              : chord;
        }
        out[k] = knots[1][k] + fx_hermite(chord, slopes[0], slopes[1], t);
    }
}

void fx_make_tube(fx_mesher *mesher, const double *points_xyz, int count, const fx_sweep *sweep)
{
    int spans = count - 1, segments = count == 2 ? 1 : sweep->segments;
    path p = {.count = spans * segments + 1,
              .is_closed = count > 3 && compare_points(points_xyz, &points_xyz[3 * spans]) == 0,
              .is_reversed = starts_at_greater_end(points_xyz, count)};
    p.stations = FX_NEW(&mesher->arena, station, p.count);
    if (!p.stations)
        return;
    for (int i = 0; i < p.count; i++) {
        const double *knots[4];
        for (int k = 0; k < 4; k++) {
            int at = i / segments + k - 1;
            at = p.is_closed ? (at + spans) % spans : at < 0 ? 0 : at > spans ? spans : at;
            knots[k] = &points_xyz[3 * (p.is_reversed ? spans - at : at)];
        }
        spline_point(knots, (double)(i % segments) / segments, p.stations[i].position);
    }
    add_tube(mesher, &p, sweep);
}

static double hyperbolic_sine(double x)
{
    double e = fx_exp(x);
    return (e - 1 / e) / 2;
}

/* cosh x - 1, which keeps its precision for a small x. */
static double bow(double x)
{
    double half = hyperbolic_sine(x / 2);
    return 2 * half * half;
}

/* A catenary is y = a cosh(k t + m) for t from -1 to 1, where a = run / 2k. Its sag grows with k.
 */
static double find_slackness(double run, double rise, double sag)
{
    double low = 1e-3, high = 8;
    for (int i = 0; i < 40; i++) {
        double k = (low + high) / 2, a = run / (2 * k), b = rise / (2 * hyperbolic_sine(k));
        *(sqrt(a * a + b * b) * bow(k) < sag ? &low : &high) = k;
    }
    return low;
}

void fx_make_wire(fx_mesher *mesher, const double from[3], const double to[3], double sag,
                  const fx_sweep *sweep)
{
    path p = {.count = sweep->segments + 1, .is_reversed = compare_points(from, to) > 0};
    p.stations = FX_NEW(&mesher->arena, station, p.count);
    if (!p.stations)
        return;
    const double *a = p.is_reversed ? to : from, *b = p.is_reversed ? from : to;
    double span[3] = {b[0] - a[0], b[1] - a[1], b[2] - a[2]};
    double run = sqrt(span[0] * span[0] + span[2] * span[2]);
    double k = find_slackness(run, span[1], sag);
    for (int i = 0; i < p.count; i++) {
        double along = (double)i / sweep->segments, t = 2 * along - 1;
        double *position = p.stations[i].position;
        for (int axis = 0; axis < 3; axis++)
            position[axis] = a[axis] + along * span[axis];
        if (run > 0 && sag > 0)
            position[1] += sag * (bow(k * t) / bow(k) - 1) +
                           span[1] / 2 * (hyperbolic_sine(k * t) / hyperbolic_sine(k) - t);
    }
    add_tube(mesher, &p, sweep);
}
