/* A rim is a blended band along the edge of an opening: bright at the edge, and dying away inwards
 * in tongues. A sine and a cosine as morph targets make a wave that travels, so three such pairs
 * keep it from ever looking the same, at the cost of an ordinary mesh. */
#include "effects/portal/portals.h"
#include "scene/surface.h"

#include <string.h>

enum { ROWS = 5, MOST_PIECES = 320, WAVES = FX_RIM_TARGETS / 2 };

/* From the outside in: its place in widths, how much the waves move it, and its opacity. */
static const struct {
    float inward, sway, alpha, brightness;
} rows[ROWS] = {{-0.3f, -0.1f, 0, 0.2f},
                {0.0f, 0.0f, 0.95f, 1},
                {0.14f, 0.1f, 0.8f, 0.8f},
                {0.4f, 0.42f, 0.4f, 0.25f},
                {1, 1, 0, 0.1f}};

static const struct {
    double crests, turns_a_second, height;
} waves[WAVES] = {{5, 0.45, 0.36}, {13, -0.8, 0.34}, {31, 1.7, 0.24}};

typedef struct edge {
    const double *from, *to;
    double inward[3], length;
} edge;

typedef struct band {
    const fx_aperture *aperture;
    double width;
    int edge_count;
    edge *edges;
    fx_primitive *out;
} band;

static bool same(const double a[2], const double b[2])
{
    return a[0] == b[0] && a[1] == b[1];
}

static edge edge_of(const fx_aperture *aperture, int index)
{
    const double(*corners)[2] = aperture->triangles[index / 3];
    return (edge){.from = corners[index % 3], .to = corners[(index + 1) % 3]};
}

/* Lists the edges that no other triangle shares, and returns their whole length. */
static double find_outline(band *b)
{
    const int count = 3 * b->aperture->triangle_count;
    double length = 0;
    for (int i = 0; i < count; i++) {
        edge e = edge_of(b->aperture, i);
        bool is_shared = false;
        for (int k = 0; k < count && !is_shared; k++) {
            edge other = edge_of(b->aperture, k);
            is_shared = same(e.from, other.to) && same(e.to, other.from);
        }
        e.inward[0] = e.from[1] - e.to[1], e.inward[1] = e.to[0] - e.from[0];
        e.length = fx_normalize(e.inward);
        if (!is_shared)
            b->edges[b->edge_count++] = e, length += e.length;
    }
    return length;
}

/* The way inwards at one end of an edge, which its neighbour there shares. */
static void find_mitre(const band *b, const edge *e, bool is_at_end, double out[2])
{
    const edge *other = e;
    for (const edge *o = b->edges; o && o < b->edges + b->edge_count; o++)
        if (is_at_end ? same(o->from, e->to) : same(o->to, e->from))
            other = o;
    double scale = 1 / fx_max_real(1 + fx_dot(e->inward, other->inward), 0.5);
    for (int k = 0; k < 2; k++)
        out[k] = (e->inward[k] + other->inward[k]) * scale;
}

static void add_column(band *b, const double point[2], const double inward[2])
{
    fx_primitive *out = b->out;
    const fx_box *box = &b->aperture->bounds;
    double angle = fx_atan2(2 * point[1] - box->min[1] - box->max[1],
                            2 * point[0] - box->min[0] - box->max[0]);
    for (int row = 0; row < ROWS; row++) {
        int v = out->vertex_count++;
        for (int k = 0; k < 2; k++) {
            double reach = inward[k] * b->width;
            out->positions[v][k] = (float)(point[k] + reach * rows[row].inward);
            for (int t = 0; t < FX_RIM_TARGETS; t++)
                out->targets[t].positions[v][k] =
                    (float)(reach * rows[row].sway * waves[t / 2].height *
                            (t % 2 ? fx_cos : fx_sin)(waves[t / 2].crests * angle));
        }
        out->positions[v][2] = (float)(0.002 * fx_aperture_size(b->aperture));
        out->normals[v][2] = 1;
        out->colors[v][0] = out->colors[v][1] = out->colors[v][2] = rows[row].brightness;
        out->colors[v][3] = rows[row].alpha;
    }
}

static void add_strip(band *b, const edge *e, int pieces)
{
    fx_primitive *out = b->out;
    double mitres[2][2];
    find_mitre(b, e, false, mitres[0]);
    find_mitre(b, e, true, mitres[1]);
    for (int i = 0; i <= pieces; i++) {
        double t = (double)i / pieces, point[2], inward[2];
        for (int k = 0; k < 2; k++) {
            point[k] = (1 - t) * e->from[k] + t * e->to[k];
            inward[k] = (1 - t) * mitres[0][k] + t * mitres[1][k];
        }
        add_column(b, point, inward);
        for (int row = 0; i && row < ROWS - 1; row++) {
            uint32_t v = (uint32_t)(out->vertex_count - 2 * ROWS + row);
            const uint32_t quad[6] = {v, v + ROWS, v + ROWS + 1, v, v + ROWS + 1, v + 1};
            memcpy(out->indices + out->index_count, quad, sizeof quad);
            out->index_count += 6;
        }
    }
}

bool fx_make_rim(const fx_aperture *aperture, double width, fx_arena *arena, fx_primitive *out)
{
    band b = {aperture, width, 0, FX_NEW_RAW(arena, edge, 3 * aperture->triangle_count), out};
    if (!b.edges)
        return false;
    double piece = find_outline(&b) / (MOST_PIECES / 2.0);
    size_t count = (size_t)ROWS * (size_t)(MOST_PIECES + 2 * b.edge_count);
    out->indices = FX_NEW(arena, uint32_t, 6 * count);
    out->positions = fx_arena_alloc(arena, count, sizeof *out->positions);
    out->normals = fx_arena_alloc(arena, count, sizeof *out->normals);
    out->colors = fx_arena_alloc(arena, count, sizeof *out->colors);
    out->target_count = FX_RIM_TARGETS;
    out->targets = FX_NEW(arena, fx_morph_target, FX_RIM_TARGETS);
    for (int t = 0; out->targets && t < FX_RIM_TARGETS; t++)
        out->targets[t].positions = fx_arena_alloc(arena, count, sizeof *out->positions);
    for (const edge *e = b.edges; !arena->failed && e && e < b.edges + b.edge_count; e++)
        add_strip(&b, e, fx_round_within(e->length / piece, 1, MOST_PIECES));
    return !arena->failed;
}

fx_material fx_rim_material(void)
{
    fx_material material = fx_default_material();
    material.name = "rim";
    material.alpha_mode = FX_ALPHA_BLEND;
    material.unlit = true;
    return material;
}

bool fx_animate_rim(const fx_opening_keys *keys, fx_instant when, fx_arena *arena,
                    fx_instance *instance)
{
    fx_material material = fx_rim_material();
    fx_keyed_color(&keys->rim, when, material.color);
    double brightest =
        fx_max_real(material.color[0], fx_max_real(material.color[1], material.color[2]));
    material.color[3] = (float)fx_min_real(1, 4 * brightest); /* keyed to black, it goes out */
    float *weights = FX_NEW_RAW(arena, float, FX_RIM_TARGETS);
    for (int t = 0; weights && t < FX_RIM_TARGETS; t++) {
        double turns = fmod(when.time * keys->rim_speed * waves[t / 2].turns_a_second, 1);
        weights[t] = (float)(t % 2 ? fx_sin : fx_cos)(2 * FX_PI * turns);
    }
    instance->weights = weights;
    instance->surface = fx_surface_with_factors(instance->surface, &material, arena);
    return weights && instance->surface;
}
