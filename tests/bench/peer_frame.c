/* The passes of the peer's frame. */
#include "tests/bench/peer.h"

#include <string.h>

/* llvmpipe starts on pixels at a flush, so early flushes overlap them with the geometry. */
enum { FLUSH_TRIANGLES = 5000 };

/* Shadow volumes need the far plane beyond infinity, by more than clipping can err. */
static void place_camera(peer *p, const fx_camera *camera)
{
    fx_affine view = {0};
    for (int i = 0; i < 3; i++)
        view.m[2][i] = camera->eye[i] - camera->target[i];
    fx_normalize(view.m[2]);
    fx_cross(camera->up, view.m[2], view.m[0]);
    fx_normalize(view.m[0]);
    fx_cross(view.m[2], view.m[0], view.m[1]);
    float y = (float)tan(camera->fov_degrees * FX_PI / 360), x = y * p->width / p->height;
    float near = camera->znear > 0 ? (float)camera->znear : 0.05f, z = 1 - 0x1p-13f;
    matrix lens = {
        {{1 / x, 0, 0, 0}, {0, -1 / y, 0, 0}, {0, 0, -z, -1}, {0, 0, -near * (1 + z), 0}}};
    p->projection = multiply(&lens, matrix_of(&view));
    p->near_radius = near * sqrtf(1 + x * x + y * y);
}

static void place_lights(peer *p, const fx_snapshot *snapshot, const double eye[3])
{
    p->lights = snapshot->lights;
    p->light_count = snapshot->light_count < PEER_LIGHTS ? snapshot->light_count : PEER_LIGHTS;
    for (int i = 0; i < p->light_count; i++) {
        const fx_placed_light *light = &p->lights[i];
        bool is_sun = light->light.kind == FX_LIGHT_DIRECTIONAL;
        for (int c = 0; c < 3; c++)
            p->places[i][c] = (float)(is_sun ? -light->direction[c] : light->position[c] - eye[c]);
        p->places[i][3] = !is_sun;
    }
}

/* Round the eye, and beyond all else. */
static void place_backdrop(item *it)
{
    const double radius = 5000;
    for (int r = 0; r < 3; r++)
        for (int c = 0; c < 4; c++)
            it->world.m[r][c] *= c < 3 ? radius : 0;
    it->bounds = (fx_box){{-radius, -radius, -radius}, {radius, radius, radius}};
}

static void place_items(peer *p, const fx_snapshot *snapshot, const double eye[3])
{
    p->items = take(&p->scratch, snapshot->instance_count, sizeof(item));
    p->item_count = 0;
    for (int i = 0; i < snapshot->instance_count; i++) {
        const fx_instance *instance = &snapshot->instances[i];
        item *it = &p->items[p->item_count];
        if (!peer_find(p, instance, it))
            continue;
        it->world = instance->joints ? FX_IDENTITY : instance->world;
        it->bounds = fx_instance_bounds(instance);
        it->is_mirrored = fx_affine_determinant(&it->world) < 0;
        for (int c = 0; c < 3; c++) {
            it->world.m[c][3] -= eye[c];
            it->bounds.min[c] -= eye[c];
            it->bounds.max[c] -= eye[c];
        }
        if (instance->is_backdrop)
            place_backdrop(it);
        p->item_count++;
    }
}

bool light_reaches(const peer *p, int light, const fx_box *box)
{
    double range = p->lights[light].light.range, squared = 0;
    for (int c = 0; c < 3; c++) {
        double place = p->places[light][c];
        double gap = place - fx_clamp_real(place, box->min[c], box->max[c]);
        squared += gap * gap;
    }
    return p->places[light][3] == 0 || range == 0 || squared < range * range;
}

/* ---- The order of drawing */

static bool blends(const item *it)
{
    return it->paint->source->alpha_mode == FX_ALPHA_BLEND;
}

static int by_order(const void *left, const void *right)
{
    const item *a = *(item *const *)left, *b = *(item *const *)right;
    if (blends(a) != blends(b))
        return blends(a) - blends(b);
    return a->order != b->order ? (a->order > b->order) - (a->order < b->order) : (a > b) - (a < b);
}

/* Solid items go front to back in shells of depth, and by material within a shell. Their farthest
 * corner counts, which puts walls after what stands before them. Blended ones follow, back first.
 */
static int sort_visible(const peer *p, item **visible)
{
    int count = 0;
    for (item *it = p->items; it < p->items + p->item_count; it++) {
        unsigned outside = ~0u;
        float nearest = INFINITY, farthest = -INFINITY;
        for (int i = 0; i < 8; i++) {
            float4 corner = transform(&p->projection, box_corner(&it->bounds, i));
            outside &= outcode(corner);
            nearest = glm_min(nearest, corner[3]);
            farthest = glm_max(farthest, corner[3]);
        }
        if (outside)
            continue;
        float depth = 3 * log2f(farthest), shell = floorf(depth);
        float group = shell * p->scene->model.material_count + (float)(it->paint - p->paints);
        it->order = blends(it) ? -(nearest + farthest) : group + depth - shell;
        visible[count++] = it;
    }
    qsort(visible, count, sizeof(item *), by_order);
    return count;
}

/* ---- One item */

static void set_lights(const peer *p, const program *shader)
{
    float axes[PEER_LIGHTS][3], energies[PEER_LIGHTS][3];
    for (int i = 0; i < p->light_count; i++) {
        const fx_light *light = &p->lights[i].light;
        for (int c = 0; c < 3; c++) {
            axes[i][c] = (float)p->lights[i].direction[c];
            energies[i][c] = light->color[c] * light->intensity * p->look.exposure / (float)FX_PI;
        }
    }
    glUniform4fv(shader->places, p->light_count, (const float *)p->places);
    glUniform3fv(shader->axes, p->light_count, *axes);
    glUniform3fv(shader->energies, p->light_count, *energies);
}

static void set_matrix(GLint place, matrix m)
{
    if (place >= 0)
        glUniformMatrix4fv(place, 1, GL_FALSE, (const float *)&m);
}

static void use_program(peer *p, const item *it, bool is_depth_only)
{
    const fx_material *material = it->paint->source;
    bool is_bare = is_depth_only && material->alpha_mode != FX_ALPHA_MASK;
    paint *surface = is_bare ? &p->bare : it->paint;
    program key = {.is_depth_only = is_depth_only,
                   .has_colors = !is_bare && it->mesh->source->colors};
    for (int i = 0; !is_depth_only && !material->unlit && i < p->light_count; i++)
        key.lights |= (uint32_t)light_reaches(p, i, &it->bounds) << i;
    program *shader = find_program(p, surface, key);
    glUseProgram(shader->name);
    for (int i = 0; i < FX_MAP_COUNT; i++) {
        if (surface->textures[i]) {
            glActiveTexture(GL_TEXTURE0 + i);
            glBindTexture(GL_TEXTURE_2D, surface->textures[i]);
        }
    }
    if (key.lights && shader->frame != p->frame)
        set_lights(p, shader);
    shader->frame = p->frame;

    /* Mirroring turns the cofactors inside out, and the bitangent over. */
    fx_affine cofactors = fx_affine_cofactors(&it->world);
    matrix normal = matrix_of(&cofactors);
    for (int c = 0; it->is_mirrored && c < 4; c++)
        normal.columns[c] = -normal.columns[c];
    set_matrix(shader->normal, normal);
    set_matrix(shader->model, matrix_of(&it->world));
    set_matrix(shader->clip, multiply(&p->projection, matrix_of(&it->world)));
}

/* Lists the triangles that face the eye, so that GL never shades the others' vertices. */
static int keep_front_faces(peer *p, item *it)
{
    item_find_facing(p, it, (float4){0, 0, 0, 1});
    const uint32_t *in = it->mesh->source->indices;
    const uint8_t *facing = p->facing;
    uint32_t *out = p->front_indices;
    for (int t = 0, count = it->mesh->triangle_count; t < count; t++) {
        memcpy(out, in + 3 * t, 3 * sizeof *in);
        out += 3 * facing[t];
    }
    return (int)(out - p->front_indices) / 3;
}

/* llvmpipe reads the arrays where they are, so buffer objects would only add a copy. */
static void draw_item(peer *p, item *it, bool is_depth_only)
{
    const fx_primitive *source = it->mesh->source;
    bool has_backs = it->paint->source->double_sided;
    int triangles = has_backs ? it->mesh->triangle_count : keep_front_faces(p, it);
    if (!triangles)
        return;
    use_program(p, it, is_depth_only);
    glFrontFace(it->is_mirrored ? GL_CCW : GL_CW);
    const float4 *fields = &item_vertices(p, it)->position_u;
    for (int i = 0; i < 3; i++)
        glVertexAttribPointer(i, 4, GL_FLOAT, GL_FALSE, sizeof(vertex), fields + i);
    glVertexAttribPointer(3, 4, GL_FLOAT, GL_FALSE, 0, source->colors);
    glDrawRangeElements(GL_TRIANGLES, 0, source->vertex_count - 1, 3 * triangles, GL_UNSIGNED_INT,
                        has_backs ? source->indices : p->front_indices);
    if ((p->unflushed_triangles += triangles) >= FLUSH_TRIANGLES) {
        glFlush();
        p->unflushed_triangles = 0;
    }
}

static void draw_passes(peer *p, item **visible, int count)
{
    int solid = 0;
    while (solid < count && !blends(visible[solid]))
        solid++;
    glEnable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
    glDepthFunc(GL_LESS);
    if (p->look.shadows) {
        glBindFramebuffer(GL_FRAMEBUFFER, p->depth_buffer);
        glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        for (int i = 0; i < solid; i++)
            draw_item(p, visible[i], true);
        glDepthMask(GL_FALSE);
        draw_shadow_mask(p);
        glDepthFunc(GL_LEQUAL);
    }
    uint32_t rgb = p->look.background;
    glBindFramebuffer(GL_FRAMEBUFFER, p->color_buffer);
    glClearColor((rgb >> 16 & 255) / 255.0f, (rgb >> 8 & 255) / 255.0f, (rgb & 255) / 255.0f, 1);
    glClear(GL_COLOR_BUFFER_BIT | (p->look.shadows ? 0 : GL_DEPTH_BUFFER_BIT));
    for (int i = 0; i < solid; i++)
        draw_item(p, visible[i], false);

    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    for (int i = solid; i < count; i++)
        draw_item(p, visible[i], false);
}

void peer_draw(peer *p, const fx_shot *shot)
{
    fx_moment moment;
    fx_error err;
    fx_arena_reset(&p->scratch);
    if (!fx_scene_moment(p->scene, shot, (double)p->width / p->height, &p->scratch, &moment, &err))
        die("%s", err.message);
    p->frame++;
    p->unflushed_triangles = 0;
    place_camera(p, &moment.camera);
    place_lights(p, &moment.snapshot, moment.camera.eye);
    place_items(p, &moment.snapshot, moment.camera.eye);
    item **visible = take(&p->scratch, p->item_count, sizeof(item *));
    glViewport(0, 0, p->width, p->height);
    for (int i = 0; i < 4; i++)
        glEnableVertexAttribArray(i);
    draw_passes(p, visible, sort_visible(p, visible));
    glFinish();
}

void peer_read(const peer *p, const fx_target *out)
{
    glReadPixels(0, 0, p->width, p->height, GL_RGBA, GL_UNSIGNED_BYTE, out->pixels);
    for (int i = 0; i < p->width * p->height; i++) {
        const uint8_t *rgba = (const uint8_t *)&out->pixels[i];
        out->pixels[i] = 0xff000000u | (uint32_t)(rgba[0] << 16 | rgba[1] << 8 | rgba[2]);
    }
}
