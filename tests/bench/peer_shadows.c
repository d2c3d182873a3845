/* The peer's stencil shadows. Each light's count becomes one bit of a mask texture, so the scene is
 * shaded once however many lights it has. To save fill, a volume ends at the scene's bounds, is
 * skipped when out of view, and has caps (z-fail) only when it may hold the near plane. */
#include "tests/bench/peer.h"

typedef struct batch {
    float4 (*triangles)[3]; /* in clip space */
    size_t count;
} batch;

typedef struct volumes {
    peer *peer;
    float4 light;
    fx_box room;
    batch z_pass, z_fail, near_caps;
} volumes;

static void add_triangle(volumes *v, batch *to, float4 a, float4 b, float4 c, bool flip)
{
    if (outcode(a) & outcode(b) & outcode(c))
        return;
    to->triangles =
        fx_arena_grow(&v->peer->scratch, to->triangles, to->count, sizeof *to->triangles);
    if (!to->triangles)
        die("out of memory");
    float4 *corners = to->triangles[to->count++];
    corners[0] = a;
    corners[1] = flip ? c : b;
    corners[2] = flip ? b : c;
}

/* Projects a caster from the light onto the nearest wall of the room that all of its shadow runs
 * into, or to infinity if there is no such wall. */
static matrix extrusion(const volumes *v, const fx_box *caster)
{
    float4 l = v->light, plane = {0};
    double shortest = INFINITY;
    for (int side = 0; side < 6; side++) {
        int axis = side / 2, sign = side % 2 ? 1 : -1;
        double wall = (sign > 0 ? v->room.max : v->room.min)[axis];
        double start = (sign > 0 ? caster->min : caster->max)[axis];
        double approach = sign * (start * l[3] - l[axis]),
               length = sign * (wall - start) / approach;
        if (approach < 1e-3 || length >= shortest)
            continue;
        shortest = length;
        plane = (float4){0, 0, 0, (float)(sign * wall)};
        plane[axis] = (float)-sign;
    }
    if (isinf(shortest))
        return (matrix){
            {{l[3], 0, 0, 0}, {0, l[3], 0, 0}, {0, 0, l[3], 0}, {-l[0], -l[1], -l[2], 0}}};
    float4 terms = plane * l;
    matrix m = matrix_of(&FX_IDENTITY);
    for (int c = 0; c < 4; c++)
        m.columns[c] -= l * (plane[c] / (terms[0] + terms[1] + terms[2] + terms[3]));
    return m;
}

/* Whether the way from the eye to the light passes within the near plane's radius of a box. */
static bool may_shade_near_plane(const volumes *v, const fx_box *box)
{
    double enter = 0, leave = v->light[3] != 0 ? 1 : INFINITY;
    for (int i = 0; i < 3; i++) {
        double a = (box->min[i] - v->peer->near_radius) / v->light[i];
        double b = (box->max[i] + v->peer->near_radius) / v->light[i];
        enter = fmax(enter, fmin(a, b));
        leave = fmin(leave, fmax(a, b));
    }
    return enter <= leave;
}

/* A closed mesh casts from its lit faces. An open one casts from every face, turned to the light.
 */
static void add_volume(volumes *v, item *it)
{
    peer *p = v->peer;
    matrix far = multiply(&p->projection, extrusion(v, &it->bounds));
    unsigned outside = ~0u;
    for (int i = 0; i < 16; i++)
        outside &=
            outcode(transform(i % 2 ? &far : &p->projection, box_corner(&it->bounds, i / 2)));
    if (outside)
        return;
    matrix near = multiply(&p->projection, matrix_of(&it->world));
    far = multiply(&far, matrix_of(&it->world));
    mesh *m = it->mesh;
    if (!m->edges)
        mesh_find_edges(m, &p->arena);
    item_find_facing(p, it, v->light);

    bool has_caps = may_shade_near_plane(v, &it->bounds);
    batch *sides = has_caps ? &v->z_fail : &v->z_pass;
    const uint8_t *facing = p->facing;
    for (const edge *e = m->edges; e < m->edges + m->edge_count; e++) {
        if (e->right != FX_NONE && facing[e->left] == facing[e->right])
            continue;
        bool flip = facing[e->left] == it->is_mirrored;
        float4 from = it->posed[e->from].position_u, to = it->posed[e->to].position_u;
        float4 a = transform(&near, from), far_a = transform(&far, from);
        float4 b = transform(&near, to), far_b = transform(&far, to);
        for (int copies = m->is_open && e->right != FX_NONE ? 2 : 1; copies > 0; copies--) {
            add_triangle(v, sides, b, a, far_a, flip);
            add_triangle(v, sides, b, far_a, far_b, flip);
        }
    }
    for (int t = 0; has_caps && t < m->triangle_count; t++) {
        if (!facing[t] && !m->is_open)
            continue;
        bool flip = facing[t] == it->is_mirrored;
        const uint32_t *corner = &m->welded[3 * t];
        float4 a = it->posed[corner[0]].position_u, b = it->posed[corner[1]].position_u;
        float4 c = it->posed[corner[2]].position_u;
        add_triangle(v, &v->near_caps, transform(&near, a), transform(&near, b),
                     transform(&near, c), flip);
        add_triangle(v, &v->z_fail, transform(&far, a), transform(&far, b), transform(&far, c),
                     !flip);
    }
}

static void draw_batch(const batch *b)
{
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, b->triangles);
    if (b->count)
        glDrawArrays(GL_TRIANGLES, 0, 3 * (GLsizei)b->count);
}

static void count_volumes(const volumes *v)
{
    glBindFramebuffer(GL_FRAMEBUFFER, v->peer->depth_buffer);
    glUseProgram(v->peer->volume_program);
    glStencilFunc(GL_ALWAYS, 0, 0xff);
    glStencilOpSeparate(GL_FRONT, GL_KEEP, GL_KEEP, GL_INCR_WRAP);
    glStencilOpSeparate(GL_BACK, GL_KEEP, GL_KEEP, GL_DECR_WRAP);
    draw_batch(&v->z_pass);
    glStencilOpSeparate(GL_FRONT, GL_KEEP, GL_DECR_WRAP, GL_KEEP);
    glStencilOpSeparate(GL_BACK, GL_KEEP, GL_INCR_WRAP, GL_KEEP);
    draw_batch(&v->z_fail);
    glEnable(GL_POLYGON_OFFSET_FILL); /* a near cap must lose to the surface that it copies */
    glPolygonOffset(0.25f, 16);
    draw_batch(&v->near_caps);
    glDisable(GL_POLYGON_OFFSET_FILL);
}

/* Sets a light's bit wherever the count is not zero, and zeroes the count for the next light. */
static void resolve(const peer *p, int light)
{
    float bit[4] = {0};
    bit[light / 8] = (1 << light % 8) / 255.0f;
    glBindFramebuffer(GL_FRAMEBUFFER, p->mask_buffer);
    glUseProgram(p->fill_program);
    glUniform4fv(glGetUniformLocation(p->fill_program, "bit"), 1, bit);
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glStencilFunc(GL_NOTEQUAL, 0, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_ZERO);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
}

/* Scissors to the pixels that a light can reach. False if there are none. */
static bool scissor_to(const peer *p, int light)
{
    float range = p->lights[light].light.range * p->places[light][3];
    const fx_box cube = {{-range, -range, -range}, {range, range, range}};
    fx_box screen = FX_EMPTY_BOX;
    unsigned all = ~0u, any = 0;
    for (int i = 0; i < 8; i++) {
        float4 c = transform(&p->projection, p->places[light] + box_corner(&cube, i));
        all &= outcode(c);
        any |= outcode(c);
        fx_box_add_point(&screen, (double[]){(c[0] / c[3] + 1) / 2, (c[1] / c[3] + 1) / 2, 0});
    }
    if (range == 0 || (any & BEHIND_NEAR_PLANE))
        screen = (fx_box){{0, 0, 0}, {1, 1, 0}};
    int x = fx_round_within(screen.min[0] * p->width, 0, p->width);
    int y = fx_round_within(screen.min[1] * p->height, 0, p->height);
    glScissor(x, y, fx_round_within(screen.max[0] * p->width, 0, p->width) - x,
              fx_round_within(screen.max[1] * p->height, 0, p->height) - y);
    return range == 0 || !all;
}

static bool casts(const item *it)
{
    const fx_material *material = it->paint->source;
    return material->alpha_mode == FX_ALPHA_OPAQUE && !material->unlit &&
           !it->instance->casts_no_shadow;
}

void draw_shadow_mask(peer *p)
{
    fx_box room = {0};
    for (int i = 0; i < p->item_count; i++)
        if (!p->items[i].instance->is_backdrop)
            fx_box_add_box(&room, &p->items[i].bounds);
    for (int c = 0; c < 3; c++) {
        room.min[c] -= p->near_radius;
        room.max[c] += p->near_radius;
    }
    glBindFramebuffer(GL_FRAMEBUFFER, p->mask_buffer);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glFrontFace(GL_CW);
    glEnable(GL_STENCIL_TEST);
    glEnable(GL_SCISSOR_TEST);
    for (int light = 0; light < p->light_count; light++) {
        if (p->lights[light].light.casts_no_shadow || !scissor_to(p, light))
            continue;
        volumes v = {.peer = p, .light = p->places[light], .room = room};
        for (item *it = p->items; it < p->items + p->item_count; it++)
            if (casts(it) && light_reaches(p, light, &it->bounds))
                add_volume(&v, it);
        count_volumes(&v);
        resolve(p, light);
    }
    glDisable(GL_STENCIL_TEST);
    glDisable(GL_SCISSOR_TEST);
}
