/* Views that show one quantity of the pipeline in place of colour. Each lets the real pipeline draw
 * a base view, and then paints over the batch or the tile from what that left there. */
#include "inspect/palette.h"
#include "inspect/session.h"

enum { TRIANGLE_COLORS = 8, TILE_COLORS = 4, MIP_COLORS = 7, CLAY = 0x4a5c7c };

fx_look fx_base_look(const fx_look *look)
{
    fx_look base = *look;
    if (look->view <= FX_VIEW_STENCIL || (unsigned)look->view >= FX_VIEW_COUNT)
        return base;
    bool is_lit = look->view == FX_VIEW_SPECULAR || look->view == FX_VIEW_COST;
    bool is_textured = look->view == FX_VIEW_UV || look->view == FX_VIEW_MIP;
    base.view = is_lit ? FX_VIEW_LIT : is_textured ? FX_VIEW_ALBEDO : FX_VIEW_NORMAL;
    base.tonemap = FX_TONEMAP_CLAMP;
    base.bloom = 0;
    base.samples = 1;
    if (look->view == FX_VIEW_SPECULAR)
        base.background = 0;
    return base;
}

/* ---- Triangles */

/* A light over the camera's shoulder, up to 256. The normals are in world space. */
static uint32_t clay_q8(const fx_watched *w, const fx_batch *batch, int lane)
{
    if (w->describer.snapshot->instances[batch->draw->source].is_backdrop)
        return 72;
    if (batch->draw->shading != FX_SHADE_NORMAL)
        return 128;
    int32_t facing = 0;
    for (int k = 0; k < 3; k++)
        facing += (int16_t)batch->normal[k][lane] * w->clay_light_q8[k];
    return (uint32_t)fx_clamp(160 + facing / FX_UNIT_Q15 * 96 / 256, 96, 256);
}

static void paint_clay(const fx_watched *w, fx_batch *batch, const fx_span *span, uint32_t rgb)
{
    for (int lane = span->first; lane < span->first + span->count; lane++)
        fx_tint_lane(batch, lane, fx_mix_rgb(0, rgb, clay_q8(w, batch, lane)), 256);
}

static void paint_plain(const fx_watched *w, fx_tile *tile, const fx_span *span)
{
    paint_clay(w, &tile->batch, span, 0xffffff);
}

/* An edge function over the length of its slope is the distance from that edge. */
static void paint_wires(const fx_watched *w, fx_tile *tile, const fx_span *span)
{
    const fx_triangle *t = span->triangle;
    const uint32_t block = span->first_slot / 64u, ink = t->cut ? FX_INK_CLIPPED : FX_INK_WIRE;
    const int64_t reach_q8 = 215 + w->session->target->height / 10;
    int32_t shares_q8[64] = {0};
    for (int k = 0; k < 3; k++) {
        fx_edge_function edge =
            fx_edge_at(t->x, t->y, k, fx_block_x(tile, block), fx_block_y(tile, block));
        const int64_t length = fx_length_above(edge.dx, edge.dy, 0);
        for (int i = 0; i < span->count; i++) {
            int place = span->first_slot % 64 + i;
            int64_t value = edge.value +
                            ((int64_t)edge.dx * (place % 8) + (int64_t)edge.dy * (place / 8)) * 256;
            if (value >= 0 && value < reach_q8 * length)
                shares_q8[i] =
                    fx_max(shares_q8[i], (int32_t)fx_min64(reach_q8 - value / length, 232));
        }
    }
    paint_clay(w, &tile->batch, span, CLAY);
    const int faintness =
        w->describer.snapshot->instances[t->item.draw->source].is_backdrop ? 2 : 0;
    for (int i = 0; i < span->count; i++)
        fx_tint_lane(&tile->batch, span->first + i, ink, shares_q8[i] >> faintness);
}

static void paint_triangle(const fx_watched *w, fx_tile *tile, const fx_span *span)
{
    const fx_triangle *t = span->triangle;
    uint32_t hash = (uint32_t)t->item.draw->source * 0x9e3779b1u + t->item.first_vertex;
    for (int k = 0; k < 3; k++) { /* a sum, so that it is the same from either side */
        uint32_t corner = (fx_corner(t->corners, k) + 1) * 0x85ebca6bu;
        hash += (corner ^ corner >> 13) * 0xc2b2ae35u;
    }
    hash = (hash ^ hash >> 16) * 0x7feb352du;
    int32_t place_q8 = (int32_t)(hash >> 16) % (TRIANGLE_COLORS * 256 - 255);
    paint_clay(w, &tile->batch, span, fx_ramp_color(FX_VIEW_TRIANGLES, TRIANGLE_COLORS, place_q8));
}

/* ---- Textures */

fx_texel_place fx_find_texel_place(const fx_batch *batch, int layer, int lane)
{
    const fx_row *warped = batch->effect.coordinates[layer];
    if (fx_route_of(batch, layer) == FX_ROUTE_WARPED)
        return (fx_texel_place){.level = fx_max((int16_t)warped[2][lane] >> 8, 0),
                                .uv_q16 = {warped[0][lane], warped[1][lane]}};
    const fx_layer *own = &batch->draw->finish->layers[layer];
    const fx_texture *texture = own->texture;
    const fx_taps *taps = &batch->taps[layer].level[0];
    const uint32_t index = taps->texel[lane] >> texture->texel_shift;
    const uint32_t x = index % (uint32_t)texture->pitch, y = index / (uint32_t)texture->pitch;
    fx_texel_place place = {0};
    const fx_level *level = texture->levels;
    while (place.level + 1 < texture->level_count &&
           (x - level->x >= level->width || y - level->y >= level->height))
        level = &texture->levels[++place.level];
    const uint32_t at[2] = {x - level->x, y - level->y}, size[2] = {level->width, level->height};
    for (int k = 0; k < 2; k++) {
        place.texel[k] = (int32_t)at[k];
        place.fraction_q16[k] = fx_picks_texels(own) ? 0 : taps->fraction_q16[k][lane];
        place.uv_q16[k] =
            (int32_t)(((at[k] << 16) + (uint32_t)place.fraction_q16[k] + 32768) / size[k] & 65535);
    }
    return place;
}

static uint32_t uv_color(const fx_batch *batch, int lane)
{
    fx_texel_place place = fx_find_texel_place(batch, 0, lane);
    uint32_t rgb = (uint32_t)(place.uv_q16[0] >> 8 << 16 | (place.uv_q16[1] & 0xff00) | 0x40);
    return (place.uv_q16[0] ^ place.uv_q16[1]) >> 13 & 1 ? fx_mix_rgb(rgb, 0, 36) : rgb;
}

static uint32_t mip_color(const fx_batch *batch, int lane)
{
    int32_t level_q8 = fx_find_texel_place(batch, 0, lane).level * 256;
    if (batch->draw->finish->layers[0].blends_levels && fx_route_of(batch, 0) == FX_ROUTE_DIRECT)
        level_q8 += batch->taps[0].second_share_q15[lane] >> 7;
    uint32_t shade_q8 = 150 + (uint32_t)fx_min(batch->color[1][lane] * 160 / FX_WHITE, 106);
    return fx_mix_rgb(0, fx_ramp_color(FX_VIEW_MIP, MIP_COLORS, level_q8), shade_q8);
}

static void paint_texture(const fx_watched *w, fx_tile *tile, const fx_span *span)
{
    fx_batch *batch = &tile->batch;
    const bool is_mapped =
        fx_is_mapped(batch->draw->finish, FX_CHANNEL_COLOR) &&
        (fx_route_of(batch, 0) == FX_ROUTE_DIRECT || fx_route_of(batch, 0) == FX_ROUTE_WARPED);
    for (int lane = span->first; lane < span->first + span->count; lane++) {
        uint32_t rgb = !is_mapped                            ? FX_INK_PLAIN
                       : w->session->look.view == FX_VIEW_UV ? uv_color(batch, lane)
                                                             : mip_color(batch, lane);
        fx_tint_lane(batch, lane, rgb, 256);
    }
}

/* ---- Tiles */

static void show_tile(fx_tile *tile)
{
    const int number = (tile->left / FX_TILE + tile->top / FX_TILE * 2) % TILE_COLORS;
    const uint32_t ink = fx_view_legend(FX_VIEW_TILES)->swatches[number].color;
    for (int slot = 0; slot < FX_SLOTS; slot++) {
        int x = v16_slot_x((v16)slot), y = v16_slot_y((v16)slot);
        fx_tint_slot(tile, slot,
                     fx_mix_rgb(0, ink, 56 + tile->color[1][slot] / 16u % 256 * 200 / 256), 224);
        fx_tint_slot(tile, slot, FX_INK_DARK, !x || !y ? 230 : x % 8 && y % 8 ? 0 : 44);
    }
    fx_note_tile(tile, "view");
}

void fx_finish_view(const fx_watched *w, fx_tile *tile)
{
    const fx_view view = w->session->look.view;
    if (view == FX_VIEW_TILES)
        show_tile(tile);
    else if (view == FX_VIEW_OVERDRAW || view == FX_VIEW_COST)
        fx_show_costs(w, tile);
}

/* ---- Edits */

static void edit_draw(const fx_watched *w, fx_draw *draw, fx_view view)
{
    draw->keeps_triangles |=
        view == FX_VIEW_WIREFRAME || view == FX_VIEW_TRIANGLES || view == FX_VIEW_OVERDRAW;
    fx_finish *finish = fx_own_finish(w, draw);
    if (finish && draw->shading == FX_SHADE_NORMAL)
        finish->mapped &= ~(7u << FX_CHANNEL_NORMAL);
    if (view == FX_VIEW_SPECULAR)
        draw->water = NULL;
    for (int c = 0; finish && view == FX_VIEW_SPECULAR && c < 3; c++) {
        finish->albedo_q16[c] = draw->emission_q16[c] = 0;
        finish->unlit_q15[c] = 0;
    }
}

void fx_apply_view(fx_session *s)
{
    static fx_span_painter *const painters[FX_VIEW_COUNT] = {
        [FX_VIEW_WIREFRAME] = paint_wires, [FX_VIEW_TRIANGLES] = paint_triangle,
        [FX_VIEW_TILES] = paint_plain,     [FX_VIEW_UV] = paint_texture,
        [FX_VIEW_MIP] = paint_texture,     [FX_VIEW_OVERDRAW] = paint_plain,
    };
    const fx_view view = s->look.view;
    if (view <= FX_VIEW_STENCIL)
        return;
    s->paint_span = painters[view];
    for (fx_watched *w = s->first; w; w = w->next) {
        const fx_affine *to_view = &w->describer.optics.to_view;
        double light[3];
        for (int k = 0; k < 3; k++)
            light[k] = -0.35 * to_view->m[0][k] - 0.55 * to_view->m[1][k] - 0.75 * to_view->m[2][k];
        fx_normalize(light);
        for (int k = 0; k < 3; k++)
            w->clay_light_q8[k] = fx_round_within(light[k] * 256, -256, 256);
        if (view != FX_VIEW_COST) /* the others read what only the full stages find */
            w->view->coarse = NULL;
        if (view == FX_VIEW_SPECULAR && !w->pass->image) {
            w->view->air = NULL;
            w->view->splats = NULL;
        }
        for (int i = 0; i < w->view->draw_count; i++)
            edit_draw(w, &fx_own_draws(w)[i], view);
    }
    fx_apply_cost_view(s);
}
