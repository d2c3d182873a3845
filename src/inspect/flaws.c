/* Breaks the pipeline on purpose. Most flaws are an edit to the description; the rest are one
 * small stage. Affine texturing, the fill rule and the portal's plane are a line each where the
 * work is done: look for FX_FLAW_ there. */
#include "inspect/session.h"

enum { KEPT_DEPTH_BITS = 7, SHARPEST_Q8 = 64 * 256 };

static const fx_flaw_info FLAWS[FX_FLAW_COUNT] = {
    {"affine", "Affine texturing",
     "UVs are not divided by distance, so textures bend along each triangle's diagonal."},
    {"subpixel", "No sub-pixel precision",
     "Corners snap to whole pixels, so shapes wobble as they move."},
    {"fill-rule", "No fill rule",
     "Neither triangle takes a pixel on their shared edge, so seams open. Corners snap to half "
     "pixels, which makes such ties common."},
    {"mips", "No mip maps", "Far textures skip texels, so they sparkle and form moire patterns."},
    {"filter", "Nearest filtering", "A pixel takes one texel, so near textures become squares."},
    {"depth-buffer", "Painter's order",
     "Triangles are sorted by their middles, with no depth buffer, so large ones cover what is in "
     "front of them."},
    {"depth-bits", "Few depth bits",
     "Depth keeps its top 7 bits, so surfaces that are close together fight in stripes."},
    {"near-clip", "No near clipping",
     "A triangle that reaches behind the near plane is dropped whole, so holes open at your feet."},
    {"culling", "No back-face culling",
     "Triangles that face away are drawn too: walls show from behind, and overdraw doubles."},
    {"pixel-light", "Per-vertex lighting",
     "Light is found at the corners and blended, so highlights and shadows between them are lost."},
    {"normal-map", "No normal map", "Only the mesh's normals are lit, so relief goes flat."},
    {"gamma", "No gamma",
     "Light multiplies encoded colours, so shade is too dark and falls off too fast."},
    {"eye-count", "Z-pass shadows",
     "Counts start from 0 at the eye, so shadows vanish when the camera is inside one."},
    {"portal-plane", "No portal clip plane",
     "What stands behind a portal's exit is drawn too, and blocks the view."},
};

const fx_flaw_info *fx_flaw_get_info(fx_flaw flaw)
{
    return (unsigned)flaw < FX_FLAW_COUNT ? &FLAWS[flaw] : NULL;
}

/* ---- Geometry */

static void snap(fx_probe *probe, fx_cluster_vertices *vertices)
{
    const int32_t step = fx_has_flaw(fx_watched_of(probe)->view, FX_FLAW_NO_SUBPIXEL) ? 256 : 128;
    for (int i = 0; i < vertices->cluster->vertex_count; i++) {
        fx_screen_vertex *v = &vertices->screen[i];
        if (v->depth < 0)
            continue;
        v->x = (v->x + step / 2) & -step;
        v->y = (v->y + step / 2) & -step;
    }
    vertices->are_within_scissor = false;
}

bool fx_flaw_drops(const fx_viewpoint *view, const fx_cluster_vertices *vertices, uint32_t corners)
{
    bool is_too_near = false;
    for (int k = 0; k < 3; k++)
        is_too_near |= vertices->clip[2][fx_corner(corners, k)] < vertices->draw->near;
    return is_too_near && fx_has_flaw(view, FX_FLAW_NO_NEAR_CLIP) &&
           !fx_watched_of(view->probe)
                ->describer.snapshot->instances[vertices->draw->source]
                .is_backdrop;
}

bool fx_bin_flawed(fx_binner *binner, const fx_cluster_vertices *vertices)
{
    if (!fx_has_flaw(binner->view, FX_FLAW_NO_NEAR_CLIP))
        return false;
    const fx_cluster *cluster = vertices->cluster;
    const uint32_t *triangles = vertices->draw->geometry->triangles + cluster->first_triangle;
    for (int i = 0; i < cluster->triangle_count; i++)
        if (!fx_flaw_drops(binner->view, vertices, triangles[i]))
            fx_bin_primitive(binner, vertices, triangles[i]);
    return true;
}

/* ---- Visibility */

typedef struct flawed_depths {
    uint32_t keys[FX_SLOTS], depths[FX_SLOTS];
} flawed_depths;

static uint32_t top_bits(uint32_t depth)
{
    int lost = fx_max(fx_bit_length(depth | 1) - KEPT_DEPTH_BITS, 0);
    return depth >> lost << lost;
}

/* Letting the nearest middle win at each pixel is the same as painting from the farthest. A
 * tie goes to the later triangle, as it did on the hardware. */
static uint64_t test_patch(const fx_tile *tile, fx_patch patch, flawed_depths *buffer)
{
    const fx_triangle *t = patch.triangle;
    const bool is_sorted = fx_has_flaw(tile->view, FX_FLAW_PAINTER);
    const uint32_t middle = (uint32_t)(((int64_t)t->depth[0] + t->depth[1] + t->depth[2]) / 3);
    uint64_t passed = 0;
    while (patch.mask) {
        int place = fx_take_lowest_bit(&patch.mask), slot = (int)patch.block * 64 + place;
        int32_t depth = fx_depth_at(t, fx_block_x(tile, patch.block) + place % 8,
                                    fx_block_y(tile, patch.block) + place / 8);
        depth = fx_clamp(depth, fx_min3(t->depth), fx_max3(t->depth));
        uint32_t key = is_sorted ? middle : top_bits((uint32_t)depth);
        if (key < buffer->keys[slot])
            continue;
        buffer->keys[slot] = key;
        buffer->depths[slot] = (uint32_t)depth;
        passed |= (uint64_t)1 << place;
    }
    return passed;
}

/* The tile's own depth stays clear until the end, so the rasteriser reports all that is covered. */
int fx_test_depth_flawed(fx_tile *tile, const fx_triangle *const *triangles, int count)
{
    if (!fx_has_flaw(tile->view, FX_FLAW_PAINTER) &&
        !fx_has_flaw(tile->view, FX_FLAW_FEW_DEPTH_BITS))
        return 0;
    flawed_depths *buffer = FX_NEW(&tile->arena, flawed_depths, 1);
    if (!buffer)
        return 0;
    memcpy(buffer->depths, tile->depth, sizeof tile->depth);
    int done = 0;
    for (; done < count && triangles[done]->item.draw->finish->coverage == FX_OPAQUE; done++) {
        fx_patch patches[FX_BLOCKS];
        int patch_count = fx_rasterize_untested(tile, triangles[done], patches);
        fx_room_for_patches(tile);
        for (int i = 0; i < patch_count; i++) {
            patches[i].mask = test_patch(tile, patches[i], buffer);
            if (patches[i].mask)
                tile->patches[tile->patch_count++] = patches[i];
        }
    }
    memcpy(tile->depth, buffer->depths, sizeof tile->depth);
    return done;
}

/* ---- Shading */

/* Shaded colour is the texel times the root of the light. Its square over the texel is the texel
 * times the light itself, which is cut off at white. */
void fx_forget_gamma(fx_tile *tile)
{
    fx_batch *batch = &tile->batch;
    if (batch->draw->shading != FX_SHADE_LIT)
        return;
    for (int c = 0; c < 3; c++) {
        const int32_t factor_q15 = batch->draw->finish->unlit_q15[c];
        for (int i = 0; i < batch->count; i++) {
            int32_t texel = (int16_t)batch->channel[FX_CHANNEL_COLOR + c][i] + FX_TEXEL_BIAS;
            int32_t color = batch->color[c][i] & 32767, own = fx_max(texel * factor_q15 >> 15, 1);
            batch->color[c][i] = (uint16_t)fx_min(color * color / own, fx_max(color, FX_WHITE));
        }
    }
    fx_note_batch(tile, "no gamma");
}

/* ---- Edits */

static void break_finish(const fx_watched *w, fx_draw *draw)
{
    fx_finish *finish = fx_own_finish(w, draw);
    if (!finish)
        return;
    finish->double_sided |= fx_has_flaw(w->view, FX_FLAW_NO_CULLING);
    if (fx_has_flaw(w->view, FX_FLAW_NO_NORMAL_MAP) || fx_has_flaw(w->view, FX_FLAW_VERTEX_LIGHT))
        finish->mapped &= ~(7u << FX_CHANNEL_NORMAL);
    for (int l = 0; fx_has_flaw(w->view, FX_FLAW_NEAREST) && l < finish->layer_count; l++) {
        fx_layer *layer = &finish->layers[l];
        layer->nearest_magnified = layer->nearest_minified = true;
        layer->blends_levels = false;
    }
}

static void forget_the_eye(const fx_shadows *shadows)
{
    for (const fx_caster *c = shadows->casters; c && c < shadows->casters + shadows->caster_count;
         c++)
        for (int v = 0; v < c->volume_count; v++)
            ((fx_volume *)c->volumes)[v].may_hold_eye = false;
}

void fx_apply_flaws(fx_watched *w)
{
    const unsigned need_triangles =
        1u << FX_FLAW_NO_FILL_RULE | 1u << FX_FLAW_PAINTER | 1u << FX_FLAW_FEW_DEPTH_BITS;
    fx_viewpoint *view = w->view;
    view->flaws = w->session->look.flaws;
    if (!view->flaws)
        return;
    for (int i = 0; i < view->draw_count; i++) {
        fx_draw *draw = &fx_own_draws(w)[i];
        draw->keeps_triangles = view->flaws & need_triangles;
        if (fx_has_flaw(view, FX_FLAW_NO_MIPS))
            draw->sharpening_q8 = SHARPEST_Q8;
        break_finish(w, draw);
    }
    if (fx_has_flaw(view, FX_FLAW_NO_SUBPIXEL) || fx_has_flaw(view, FX_FLAW_NO_FILL_RULE))
        w->probe.placed = snap;
    if (fx_has_flaw(view, FX_FLAW_Z_PASS) && view->shadows && view->shadows->caster_count)
        forget_the_eye(view->shadows);
    if (fx_has_flaw(view, FX_FLAW_VERTEX_LIGHT) && w->describer.look->view == FX_VIEW_LIT)
        fx_light_by_vertex(w);
}
