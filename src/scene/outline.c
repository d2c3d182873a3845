/* Alpha is sampled on a lattice across each triangle, and marching triangles joins the crossings of
 * the cutoff into loops. Douglas and Peucker's method then simplifies each loop, and every vertex
 * that it keeps adds one triangle, to either side of the chord that it replaces. */
#include "scene/outline.h"

#include "base/fixed.h"

enum {
    MOST_STEPS = 64,    /* of the lattice, along a side */
    LEAST_STEPS = 3,    /* unless the texels are fewer */
    STEP_BUDGET = 8192, /* shared among a mesh's triangles */
    SIDE = MOST_STEPS + 1,
    KINDS = 4,       /* a lattice point, and the crossings on three of its edges */
    WHOLE = 1 << 16, /* a weight of 1 */
};

#define TOLERANCE_STEPS 0.45

typedef struct lattice_point {
    int i, j;
} lattice_point;

/* A point of a loop, by the weights of its triangle's corners. */
typedef struct loop_point {
    int32_t weights[3];
    bool is_pinned; /* a neighbour has it too */
    uint32_t vertex;
} loop_point;

typedef struct cut_vertex {
    const uint32_t *corners;
    int32_t weights[3];
} cut_vertex;

typedef struct tracer {
    const fx_primitive *source;
    const fx_surface *surface;
    fx_arena *scratch;
    fx_outline *out;
    cut_vertex *vertices;
    int alpha_byte, most_steps;

    /* Of the triangle in hand. */
    const uint32_t *corners;
    double uvs[3][2];
    int steps, level;
    float excess[SIDE][SIDE];           /* alpha less the cutoff */
    uint16_t next[SIDE * SIDE * KINDS]; /* 1 + the node that follows in its loop */
    loop_point loop[SIDE * SIDE * KINDS + 1];
} tracer;

/* ---- Sampling */

/* In texels from the first one's centre, and below `size`: a level has one more after that. */
static double wrap_place(double uv, uint32_t size, fx_edge edge)
{
    if (edge == FX_EDGE_MIRROR)
        uv = fabs(uv - 2 * floor(uv / 2 + 0.5));
    double place = uv * size - 0.5;
    if (edge == FX_EDGE_REPEAT && !(place >= 0 && place < size))
        place -= floor(place / size) * size;
    return fx_clamp_real(place, 0, edge == FX_EDGE_REPEAT ? size - 0x1p-10 : size - 1);
}

static double sample_alpha(const tracer *t, const double uv[2])
{
    const fx_texture *texture = t->surface->finish.layers[0].texture;
    const fx_level *level = &texture->levels[t->level];
    double x = wrap_place(uv[0], level->width, texture->edge[0]);
    double y = wrap_place(uv[1], level->height, texture->edge[1]);
    const int left = (int)x, top = (int)y;
    const size_t across = (size_t)1 << texture->texel_shift, down = across * (size_t)texture->pitch;
    const int8_t *texel = texture->texels + (level->y + (size_t)top) * down +
                          (level->x + (size_t)left) * across + t->alpha_byte;
    double upper = texel[0] + (x - left) * (texel[across] - texel[0]);
    double lower = texel[down] + (x - left) * (texel[down + across] - texel[down]);
    return (upper + (y - top) * (lower - upper) + 128) * (1.0 / 255);
}

static float excess_at(const tracer *t, int i, int j)
{
    const fx_finish *finish = &t->surface->finish;
    const int weights[3] = {t->steps - i - j, i, j};
    double uv[2] = {0, 0}, own = 0;
    for (int k = 0; k < 3; k++) {
        uv[0] += weights[k] * t->uvs[k][0], uv[1] += weights[k] * t->uvs[k][1];
        own += weights[k] * (t->source->colors ? (double)t->source->colors[t->corners[k]][3] : 1);
    }
    const double step = 1.0 / t->steps;
    uv[0] *= step, uv[1] *= step;
    double alpha = own * step * (t->alpha_byte >= 0 ? sample_alpha(t, uv) : 1);
    return (float)(alpha * finish->alpha_q15 * FX_TEXEL_ONE / 32768 - finish->cutoff_q15 + 0.5);
}

/* The lattice is no finer than the texels, and reads a level that has about two to a step. */
static void choose_lattice(tracer *t)
{
    t->steps = LEAST_STEPS, t->level = 0;
    if (t->alpha_byte < 0)
        return;
    const fx_layer *layer = &t->surface->finish.layers[0];
    const fx_level *top = layer->texture->levels;
    for (int n = 0; n < 6; n++)
        t->uvs[n / 2][n % 2] =
            fx_mapped_uv(t->source, &t->surface->mappings[layer->uv_set], t->corners[n / 2], n % 2);
    double texels = 0;
    for (int k = 0; k < 3; k++) {
        const double *from = t->uvs[k], *to = t->uvs[(k + 1) % 3];
        texels = fx_max_real(texels, fx_max_real(fabs(to[0] - from[0]) * top->width,
                                                 fabs(to[1] - from[1]) * top->height));
    }
    t->steps = fx_round_within(2 * texels, 1, t->most_steps);
    while (t->level + 1 < layer->texture->level_count && texels > (4 * t->steps) << t->level)
        t->level++;
}

/* Returns how many of the lattice's points are solid. */
static int sample_lattice(tracer *t)
{
    int solid_count = 0;
    for (int j = 0; j <= t->steps; j++) {
        for (int i = 0; i + j <= t->steps; i++) {
            t->excess[j][i] = excess_at(t, i, j);
            solid_count += t->excess[j][i] > 0;
        }
    }
    return solid_count;
}

/* ---- Marching */

/* The far end of each kind of edge from the lattice point that owns it. */
static const lattice_point EDGE_ENDS[KINDS] = {{0, 0}, {1, 0}, {0, 1}, {-1, 1}};

static bool is_solid(const tracer *t, lattice_point p)
{
    return t->excess[p.j][p.i] > 0;
}

/* Of a lattice point, if both are the same, or of the crossing between two neighbours. */
static int node_of(lattice_point a, lattice_point b)
{
    lattice_point owner = a.j < b.j || (a.j == b.j && a.i < b.i) ? a : b;
    int kind = a.j == b.j ? a.i != b.i : a.i == b.i ? 2 : 3;
    return (owner.j * SIDE + owner.i) * KINDS + kind;
}

static void march_cell(tracer *t, const lattice_point cell[3])
{
    int leaves = -1, enters = -1;
    for (int k = 0; k < 3; k++) {
        lattice_point from = cell[k], to = cell[(k + 1) % 3];
        if (is_solid(t, from) != is_solid(t, to))
            *(is_solid(t, from) ? &leaves : &enters) = node_of(from, to);
    }
    if (leaves >= 0)
        t->next[leaves] = (uint16_t)(enters + 1);
}

static void march_rim(tracer *t, lattice_point from, lattice_point to)
{
    if (is_solid(t, from) || is_solid(t, to))
        t->next[node_of(from, is_solid(t, from) ? from : to)] =
            (uint16_t)(node_of(is_solid(t, to) ? to : from, to) + 1);
}

static void march(tracer *t)
{
    const int n = t->steps;
    for (int j = 0; j < n; j++) {
        for (int i = 0; i + j < n; i++) {
            const float *row = t->excess[j] + i, *next_row = t->excess[j + 1] + i;
            int solid_count = (row[0] > 0) + (row[1] > 0) + (next_row[0] > 0) + (next_row[1] > 0);
            if (solid_count % 4 == 0)
                continue;
            march_cell(t, (const lattice_point[]){{i, j}, {i + 1, j}, {i, j + 1}});
            if (i + j + 1 < n)
                march_cell(t, (const lattice_point[]){{i + 1, j}, {i + 1, j + 1}, {i, j + 1}});
        }
        march_rim(t, (lattice_point){j, 0}, (lattice_point){j + 1, 0});
        march_rim(t, (lattice_point){n - j, j}, (lattice_point){n - j - 1, j + 1});
        march_rim(t, (lattice_point){0, j + 1}, (lattice_point){0, j});
    }
}

/* A crossing is measured from its solid end, so that both triangles on an edge get the same. */
static loop_point point_of(const tracer *t, int node)
{
    lattice_point step = EDGE_ENDS[node % KINDS], a = {node / KINDS % SIDE, node / KINDS / SIDE};
    lattice_point b = {a.i + step.i, a.j + step.j};
    lattice_point in = is_solid(t, a) ? a : b, out = is_solid(t, a) ? b : a;
    double inside = t->excess[in.j][in.i], outside = t->excess[out.j][out.i];
    int32_t share =
        node % KINDS ? fx_round_within(inside / (inside - outside) * WHOLE, 1, WHOLE - 1) : 0;
    int32_t i = in.i * WHOLE + (out.i - in.i) * share, j = in.j * WHOLE + (out.j - in.j) * share;
    loop_point p = {.weights = {t->steps * WHOLE - i - j, i, j}};
    int zeros = !p.weights[0] + !p.weights[1] + !p.weights[2];
    p.is_pinned = zeros > (node % KINDS ? 0 : 1);
    return p;
}

/* ---- Simplifying */

static uint32_t add_vertex(tracer *t, const int32_t weights[3])
{
    int *count = &t->out->primitive.vertex_count;
    cut_vertex *grown = fx_arena_grow(t->scratch, t->vertices, (size_t)*count, sizeof *grown);
    if (!grown)
        return 0;
    t->vertices = grown;
    grown[*count] = (cut_vertex){t->corners, {weights[0], weights[1], weights[2]}};
    return (uint32_t)(*count)++;
}

static void add_triangle(tracer *t, const uint32_t vertices[3], bool is_hole)
{
    fx_primitive *p = &t->out->primitive;
    size_t count = (size_t)p->index_count / 3;
    uint32_t *indices = fx_arena_grow(t->scratch, p->indices, count, 3 * sizeof *indices);
    bool *holes = fx_arena_grow(t->scratch, t->out->is_hole, count, sizeof *holes);
    if (!indices || !holes)
        return;
    memcpy(indices + p->index_count, vertices, 3 * sizeof *indices);
    holes[count] = is_hole;
    p->indices = indices, t->out->is_hole = holes;
    p->index_count += 3;
}

static double turn_of(const loop_point *a, const loop_point *b, const loop_point *c)
{
    return (double)(b->weights[1] - a->weights[1]) * (c->weights[2] - a->weights[2]) -
           (double)(c->weights[1] - a->weights[1]) * (b->weights[2] - a->weights[2]);
}

static double distance_between(const loop_point *a, const loop_point *b)
{
    const double along[3] = {0, b->weights[1] - a->weights[1], b->weights[2] - a->weights[2]};
    return sqrt(fx_dot(along, along));
}

/* The point between two that most needs keeping, or NULL if none does. */
static loop_point *worst_between(loop_point *first, loop_point *last)
{
    double chord = distance_between(first, last), most = TOLERANCE_STEPS * WHOLE;
    loop_point *worst = NULL;
    for (loop_point *p = first + 1; p < last; p++) {
        double error =
            chord > 0 ? fabs(turn_of(first, p, last)) / chord : distance_between(first, p);
        error += p->is_pinned ? 4.0 * MOST_STEPS * WHOLE : 0;
        if (error > most)
            most = error, worst = p;
    }
    return worst;
}

/* It calls itself only on the shorter part, so it goes no deeper than the log of the length. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void simplify(tracer *t, loop_point *first, loop_point *last)
{
    for (loop_point *kept; (kept = worst_between(first, last));) {
        kept->vertex = add_vertex(t, kept->weights);
        if (first->vertex != last->vertex)
            add_triangle(t, (const uint32_t[]){first->vertex, kept->vertex, last->vertex},
                         turn_of(first, kept, last) < 0);
        bool starts_shorter = kept - first < last - kept;
        simplify(t, starts_shorter ? first : kept, starts_shorter ? kept : last);
        *(starts_shorter ? &first : &last) = kept;
    }
}

static void add_loop(tracer *t, int node)
{
    int count = 0;
    while (t->next[node]) {
        int following = t->next[node] - 1;
        t->loop[count++] = point_of(t, node);
        t->next[node] = 0;
        node = following;
    }
    t->loop[0].vertex = add_vertex(t, t->loop[0].weights);
    t->loop[count] = t->loop[0];
    simplify(t, t->loop, t->loop + count);
}

static void trace_triangle(tracer *t)
{
    choose_lattice(t);
    int solid_count = sample_lattice(t), point_count = (t->steps + 1) * (t->steps + 2) / 2;
    t->out->is_cut |= solid_count < point_count;
    /* No vertex can be added to stored frames, so there a triangle is kept or dropped whole. */
    if (t->source->frames && 2 * solid_count > point_count)
        add_triangle(t, t->corners, false);
    if (t->source->frames || !solid_count)
        return;
    march(t);
    for (int j = 0; j <= t->steps; j++)
        for (int node = j * SIDE * KINDS; node < (j * SIDE + t->steps - j + 1) * KINDS; node++)
            if (t->next[node])
                add_loop(t, node);
}

/* ---- The new vertices */

static double share_of(const cut_vertex *v, int corner)
{
    return (double)v->weights[corner] / (v->weights[0] + v->weights[1] + v->weights[2]);
}

static void *mix_vectors(const tracer *t, float (*from)[3])
{
    const int count = t->out->primitive.vertex_count;
    float(*mixed)[3] = from ? fx_arena_alloc_raw(t->scratch, (size_t)count, sizeof *mixed) : NULL;
    for (int i = 0; mixed && i < count; i++) {
        const cut_vertex *v = &t->vertices[i];
        for (int k = 0; k < 3; k++)
            mixed[i][k] = (float)(share_of(v, 0) * from[v->corners[0]][k] +
                                  share_of(v, 1) * from[v->corners[1]][k] +
                                  share_of(v, 2) * from[v->corners[2]][k]);
    }
    return mixed;
}

/* A new vertex has all the joints of its triangle's three. */
static void mix_skin(const tracer *t, fx_primitive *p)
{
    const size_t each = (size_t)t->source->influences;
    p->influences = 3 * t->source->influences;
    p->joints = FX_NEW_RAW(t->scratch, uint16_t, 3 * each * (size_t)p->vertex_count);
    p->weights = FX_NEW_RAW(t->scratch, float, 3 * each * (size_t)p->vertex_count);
    for (size_t n = 0; p->joints && p->weights && n < 3 * each * (size_t)p->vertex_count; n++) {
        const cut_vertex *v = &t->vertices[n / each / 3];
        int corner = (int)(n / each % 3);
        size_t from = v->corners[corner] * each + n % each;
        p->joints[n] = t->source->joints[from];
        p->weights[n] = (float)(t->source->weights[from] * share_of(v, corner));
    }
}

static void make_vertices(const tracer *t, fx_primitive *p)
{
    p->positions = mix_vectors(t, t->source->positions);
    p->target_count = t->source->target_count;
    p->targets = FX_NEW(t->scratch, fx_morph_target, p->target_count);
    for (int m = 0; p->targets && m < p->target_count; m++)
        p->targets[m].positions = mix_vectors(t, t->source->targets[m].positions);
    if (t->source->influences)
        mix_skin(t, p);
}

bool fx_trace_outline(fx_outline *out, const fx_primitive *primitive, const fx_surface *surface,
                      fx_arena *scratch)
{
    *out = (fx_outline){0};
    tracer *t = FX_NEW(scratch, tracer, 1);
    if (!t)
        return false;
    t->source = primitive, t->surface = surface, t->scratch = scratch, t->out = out;
    t->most_steps =
        fx_clamp(STEP_BUDGET / fx_max(primitive->index_count / 3, 1), LEAST_STEPS, MOST_STEPS);
    t->alpha_byte = -1;
    for (int b = 0; b < 8 && fx_is_mapped(&surface->finish, FX_CHANNEL_ALPHA); b++)
        if (surface->finish.layers[0].channels[b] == FX_CHANNEL_ALPHA)
            t->alpha_byte = b;
    for (int i = 0; i + 2 < primitive->index_count && !scratch->failed; i += 3) {
        t->corners = primitive->indices + i;
        trace_triangle(t);
    }
    if (primitive->frames) {
        out->primitive.vertex_count = primitive->vertex_count;
        out->primitive.positions = primitive->positions;
        out->primitive.frames = primitive->frames;
    } else if (out->is_cut && !scratch->failed) {
        make_vertices(t, &out->primitive);
    }
    return !scratch->failed;
}
