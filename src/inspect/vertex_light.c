/* Gouraud's shading: the lamps are summed at each vertex, into its colour. The view is then left
 * with ambient light alone, which the pixels multiply by that colour. */
#include "inspect/session.h"

#include "scene/shape.h"

enum { HEADROOM_BITS = 2, ONE_Q14 = 1 << 14, LONGEST_BITS = 29 };

/* Makes a vector 1 long in Q14, and returns the length that it had. */
static int64_t normalize_q14(const int64_t v[3], int32_t out[3])
{
    int64_t length = fx_length_above(v[0], v[1], v[2]);
    int down = fx_max(fx_bit_length64((uint64_t)length | 1) - LONGEST_BITS, 0);
    int64_t inverse = fx_power2(14 + 32) / fx_max64(length >> down, 1);
    for (int k = 0; k < 3; k++)
        out[k] = (int32_t)((v[k] >> down) * inverse >> 32);
    return length;
}

static int64_t ratio_q14(int64_t a, int64_t b)
{
    int down = fx_max(fx_bit_length64((uint64_t)(a | b)) - 48, 0);
    return (a >> down << 14) / fx_max64(b >> down, 1);
}

static int32_t dot_q14(const int32_t a[3], const int32_t b[3])
{
    return (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) >> 14;
}

/* Undoes the draw's scaling of clip space. */
static void find_place(const fx_viewpoint *view, const fx_cluster_vertices *vertices, int v,
                       int64_t place[3])
{
    const fx_draw *draw = vertices->draw;
    const int up =
        view->focal_q8 ? FX_DEPTH_TIMES_Z_BITS - 30 - draw->depth_bits : FX_PARALLEL_Z_BITS;
    for (int k = 0; k < 2; k++) {
        int64_t across = fx_shl64(vertices->clip[k][v], view->guard_bits);
        across =
            view->focal_q8
                ? fx_shl64(fx_limit64(across / view->focal_q8, 59 - fx_max(up, 0)), fx_max(up, 0))
                : fx_mul_wrapping(across / draw->parallel_divisor, view->pixel_size >> 8);
        place[k] = fx_limit64(across, 59);
    }
    place[2] = fx_scale64(vertices->clip[2][v], up);
}

static void find_normal(const fx_draw *draw, uint32_t vertex, int32_t normal[3])
{
    const fx_basis *bases = draw->posed_bases ? draw->posed_bases : draw->geometry->bases;
    const int16_t *own = bases[vertex].normal_q14;
    int64_t turned[3] = {0};
    for (int r = 0; r < 3; r++)
        for (int k = 0; k < 3; k++)
            turned[r] += (int64_t)own[k] * (draw->posed_bases ? r == k : draw->turn.m_q15[r][k]);
    normalize_q14(turned, normal);
}

static int64_t cone_share_q14(const fx_lamp *lamp, const int32_t toward[3])
{
    int32_t axis[3];
    for (int k = 0; k < 3; k++)
        axis[k] = lamp->toward_q15[k] * ONE_Q14 / FX_UNIT_Q15;
    int64_t off_q15 =
        fx_shl64(fx_max(ONE_Q14 - dot_q14(toward, axis), 0), 1 + 2 * lamp->cone_shift);
    int64_t inside = fx_min64(fx_max64(lamp->cone_edge_q15 - off_q15, 0), lamp->cone_width_q15);
    inside = inside * ONE_Q14 / lamp->cone_width_q15;
    return inside * inside >> 14;
}

static int64_t irradiance_q16(const fx_lamp *lamp, const int64_t place[3], int32_t toward[3])
{
    int64_t offset[3];
    for (int k = 0; k < 3; k++)
        offset[k] = lamp->is_sun ? lamp->toward_q15[k] : lamp->position[k] - place[k];
    int64_t distance = fx_max64(normalize_q14(offset, toward), 1);
    if (lamp->is_sun)
        return lamp->strength_q16;
    if (lamp->range && distance >= lamp->range)
        return 0;
    int64_t root_q12 = fx_min64(ratio_q14(lamp->unit_distance, distance) >> 2, 1 << 19);
    int64_t light = root_q12 * root_q12 >> 8;
    if (lamp->range) {
        int64_t share_q14 = ratio_q14(distance, lamp->range);
        light -= light * (share_q14 * share_q14 * share_q14 * share_q14 >> 42) >> 14;
    }
    return lamp->is_spot ? light * cone_share_q14(lamp, toward) >> 14 : light;
}

/* The power is rounded to one that squaring reaches. */
static int32_t highlight_q14(const fx_finish *finish, int32_t cosine_q14)
{
    int32_t raised = fx_clamp(cosine_q14, 0, ONE_Q14);
    for (uint32_t power = 384; power <= finish->highlight.power_q8; power *= 2)
        raised = raised * raised >> 14;
    return finish->is_shiny ? raised * (finish->ks_q16 >> 2) >> 14 : 0;
}

static void sum_light(const fx_watched *w, const fx_cluster_vertices *vertices, int v,
                      int64_t light_q16[3])
{
    const fx_viewpoint *view = w->view;
    int64_t place[3];
    int32_t normal[3], mirror[3];
    find_place(view, vertices, v, place);
    find_normal(vertices->draw, vertices->cluster->first_vertex + (uint32_t)v, normal);
    normalize_q14(view->focal_q8 ? place : (const int64_t[]){0, 0, ONE_Q14}, mirror);
    const int32_t twice_q14 = 2 * dot_q14(mirror, normal);
    for (int k = 0; k < 3; k++) {
        mirror[k] -= twice_q14 * normal[k] >> 14;
        light_q16[k] = w->ambient_q16[k];
    }
    for (const fx_lamp *lamp = view->lamps; lamp && lamp < view->lamps + w->lamp_count; lamp++) {
        int32_t toward[3];
        int64_t strength = irradiance_q16(lamp, place, toward);
        int32_t share_q14 = dot_q14(normal, toward);
        if (share_q14 <= 0)
            continue;
        share_q14 += highlight_q14(vertices->draw->finish, dot_q14(mirror, toward));
        for (int c = 0; c < 3; c++)
            light_q16[c] += (strength * share_q14 >> 14) * lamp->color_q16[c] >> 16;
    }
}

static void light_cluster(fx_probe *probe, const fx_cluster_vertices *vertices)
{
    const fx_watched *w = fx_watched_of(probe);
    const fx_draw *draw = vertices->draw;
    if (draw->shading != FX_SHADE_LIT)
        return;
    const int16_t(*painted)[4] =
        w->describer.snapshot->instances[draw->source].shape->geometry.colors_q14;
    for (int v = 0; v < vertices->cluster->vertex_count; v++) {
        const uint32_t vertex = vertices->cluster->first_vertex + (uint32_t)v;
        int16_t *color = (int16_t *)draw->geometry->colors_q14[vertex];
        int64_t light_q16[3];
        sum_light(w, vertices, v, light_q16);
        for (int c = 0; c < 3; c++) {
            int64_t lit = light_q16[c] * (painted ? painted[vertex][c] : ONE_Q14);
            color[c] = (int16_t)fx_min64(lit >> (16 + HEADROOM_BITS), ONE_Q14 - 1);
        }
        color[3] = (int16_t)(painted ? painted[vertex][3] : ONE_Q14 - 1);
    }
}

void fx_light_by_vertex(fx_watched *w)
{
    fx_viewpoint *view = w->view;
    for (int i = 0; i < view->draw_count; i++) {
        fx_draw *draw = &fx_own_draws(w)[i];
        fx_geometry *geometry = draw->shading == FX_SHADE_LIT ? fx_own_geometry(w, draw) : NULL;
        if (geometry)
            geometry->colors_q14 = fx_arena_alloc_raw(w->describer.arena, geometry->vertex_count,
                                                      sizeof *geometry->colors_q14);
    }
    for (int c = 0; c < 3; c++) {
        w->ambient_q16[c] = view->ambient_q16[c];
        view->ambient_q16[c] = 65535 << HEADROOM_BITS;
    }
    view->lamp_count = 0;
    view->has_local_lamps = false;
    view->shadows = NULL;
    w->probe.posed = light_cluster;
}
