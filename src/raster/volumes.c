/* Each triangle shades the space behind it. The sides of two neighbours' shadows cancel unless the
 * edge between them is on the silhouette, and a triangle that the eye can see is never crossed on
 * the way to a pixel. This makes the few faces that are left. */
#include "raster/volumes.h"

/* How far a face is moved from the eye, in the biases of fx_shadows. */
enum { LOOSE_SLACK = 96, CUT_SLACK = 7, RELIEF_SLACK = -5, SILHOUETTE_SLACK = -384 };

/* An exponent at which a face hides any surface wherever its depth is above 0. */
enum { ABOVE_ALL = 64 };

typedef struct builder {
    const fx_viewpoint *view;
    const fx_caster *caster;
    const fx_point *points;
    const uint32_t *facings;
    const int32_t *heights;
    uint32_t all_volumes;
    fx_arena *arena, *scratch;
    fx_rect pixels; /* of all the volumes */

    uint32_t *silhouette; /* the edges that are on any lamp's */
    uint32_t *own;        /* those that are on one lamp's */
    int silhouette_count;
} builder;

FX_INLINE void push_back(const fx_shadows *shadows, fx_point corners[3], int biases)
{
    for (int k = 0; k < 3; k++) {
        int64_t steps = (int64_t)shadows->bias_steps * corners[k].w >> FX_SNAPPED_BITS;
        int64_t d = corners[k].d - biases * ((corners[k].d >> shadows->bias_shift) + steps);
        corners[k].d = (int32_t)fx_min64(fx_max64(d, -(3 << 29)), 3 << 29);
    }
}

/* ---- Sides */

/* A bit for each volume in which the edge has a side. */
FX_INLINE uint32_t volumes_of(const builder *b, uint32_t index)
{
    const fx_piece *piece = b->caster->piece;
    const fx_shared_edge *edge = &piece->edges[index];
    return index < (uint32_t)piece->paired_count
               ? b->facings[edge->triangle] ^ b->facings[edge->neighbour]
               : b->all_volumes;
}

static void find_silhouette(builder *b)
{
    const fx_piece *piece = b->caster->piece;
    const fx_shared_edge *edges = piece->edges;
    const uint32_t *facings = b->facings, paired_count = (uint32_t)piece->paired_count;
    uint32_t *listed = b->silhouette;
    for (uint32_t i = 0; i < paired_count; i++) {
        *listed = i;
        listed += facings[edges[i].triangle] != facings[edges[i].neighbour];
    }
    for (uint32_t i = paired_count; i < (uint32_t)piece->edge_count; i++)
        *listed++ = i;
    b->silhouette_count = (int)(listed - b->silhouette);
}

FX_INLINE fx_face *add_face(const builder *b, fx_faces *list, const fx_point corners[3],
                            fx_rect within)
{
    fx_rect pixels = fx_face_pixels(b->view, corners, within);
    return fx_rect_is_empty(pixels) ? NULL : fx_add_face(list, b->view, corners, pixels);
}

/* Two triangles, widened along the axis that the edge follows less. */
static void add_strip(const builder *b, fx_faces *list, fx_point from, fx_point to)
{
    bool is_steep = fx_abs64((int64_t)from.y * to.w - (int64_t)to.y * from.w) >
                    fx_abs64((int64_t)from.x * to.w - (int64_t)to.x * from.w);
    fx_point quad[4] = {from, to, to, from};
    for (int i = 0; i < 4; i++) {
        int64_t half = (int64_t)quad[i].w * b->view->line_width * 3 / 4 >> b->view->guard_bits;
        *(is_steep ? &quad[i].x : &quad[i].y) += (int32_t)(i < 2 ? half : -half);
    }
    for (int i = 1; i < 3; i++) {
        fx_point corners[3] = {quad[0], quad[i], quad[i + 1]};
        push_back(b->view->shadows, corners, SILHOUETTE_SLACK);
        fx_face *face = add_face(b, list, corners, b->view->scissor);
        if (face)
            face->weight = 1;
    }
}

static void add_sides(const builder *b, int v, fx_built_volume *built)
{
    const fx_shadows *shadows = b->view->shadows;
    const fx_volume *volume = &b->caster->volumes[v];
    const fx_piece *piece = b->caster->piece;
    int count = 0;
    for (int i = 0; i < b->silhouette_count; i++) {
        b->own[count] = b->silhouette[i];
        count += (int)(volumes_of(b, b->silhouette[i]) >> v & 1);
    }
    if (!fx_reserve_faces(&built->sides, count, b->arena) ||
        (shadows->shows_volumes && !fx_reserve_faces(&built->silhouette, 2 * count, b->arena)))
        return;
    for (int i = 0; i < count; i++) {
        uint32_t index = b->own[i];
        const fx_shared_edge *edge = &piece->edges[index];
        fx_point corners[3] = {b->points[edge->to], b->points[edge->from],
                               shadows->lamps[volume->lamp].opposite};
        /* A relief must find its 2 to take away, so here the count is taken just inside. */
        if (b->caster->softens_terminator)
            push_back(shadows, corners, edge->is_soft * RELIEF_SLACK);
        fx_face *face = add_face(b, &built->sides, corners, volume->region.pixels);
        if (face)
            face->weight *= ((int)(b->facings[edge->triangle] >> v & 1) * 2 - 1) *
                            (index < (uint32_t)piece->paired_count ? 2 : 1);
        if (shadows->shows_volumes)
            add_strip(b, &built->silhouette, corners[0], corners[1]);
    }
}

/* ---- Caps */

typedef enum cap_kind {
    NO_CAP,
    WHOLE_CAP, /* culled */
    CUT_CAP,   /* by a plane: what is left is drawn, from corners that are snapped anew */
    NEAR_CAP,  /* only its part that is nearer than the near plane */
    LOOSE_CAP, /* something like it may be drawn in its place */
    RELIEF,    /* drawn, and just past the terminator */
} cap_kind;

typedef struct cap {
    const fx_point *points; /* of its cluster */
    uint32_t triangle;
    uint32_t volumes; /* its facings; or for a relief, the volumes that it relieves */
    cap_kind kind;
} cap;

/* Above 0 for a point that is nearer than the near plane, and linear. */
static int32_t past_near_plane(const fx_draw *draw, const fx_point *p)
{
    int64_t near_depth = draw->parallel_divisor ? FX_NEAREST_DEPTH - draw->near
                                                : fx_power2(30 + draw->depth_bits) / draw->near;
    return (int32_t)((p->d - (p->w * near_depth >> FX_SNAPPED_BITS)) / 2);
}

/* For each vertex, the volumes in which a soft edge of the silhouette ends there. */
static const uint32_t *mark_terminator(const builder *b)
{
    const fx_piece *piece = b->caster->piece;
    uint32_t *marks = FX_NEW(b->scratch, uint32_t, piece->vertex_count);
    for (int i = 0; marks && i < b->silhouette_count; i++) {
        const fx_shared_edge *edge = &piece->edges[b->silhouette[i]];
        uint32_t volumes = edge->is_convex ? volumes_of(b, b->silhouette[i]) : 0;
        marks[piece->welds[edge->from]] |= volumes;
        marks[piece->welds[edge->to]] |= volumes;
    }
    for (int v = 0; marks && v < piece->vertex_count; v++)
        marks[v] = marks[piece->welds[v]];
    return marks;
}

FX_INLINE cap_kind kind_of(const builder *b, const fx_point c[3], bool is_relieved)
{
    const fx_draw *draw = b->caster->draw;
    bool is_snapped =
        !((c[0].w ^ FX_SNAPPED_W) | (c[1].w ^ FX_SNAPPED_W) | (c[2].w ^ FX_SNAPPED_W));
    bool is_clockwise = is_snapped ? (int64_t)(c[1].x - c[0].x) * (c[2].y - c[0].y) >
                                         (int64_t)(c[2].x - c[0].x) * (c[1].y - c[0].y)
                                   : fx_orientation(&c[0], &c[1], &c[2]) > 0;
    bool is_back = is_clockwise != draw->is_mirrored, has_caps = b->caster->caps != FX_CAPS_NONE;
    if (is_back && !draw->finish->double_sided)
        return has_caps ? WHOLE_CAP : NO_CAP;
    if (!is_snapped)
        return has_caps ? NEAR_CAP : NO_CAP;
    return is_relieved && !is_back ? RELIEF : NO_CAP;
}

FX_INLINE bool is_cut(const int32_t *heights, uint32_t triangle)
{
    return (heights[fx_corner(triangle, 0)] | heights[fx_corner(triangle, 1)] |
            heights[fx_corner(triangle, 2)]) < 0;
}

static int list_caps(const builder *b, const uint32_t *marks, cap *caps)
{
    const fx_geometry *geometry = b->caster->draw->geometry;
    const fx_cluster *first = geometry->clusters + b->caster->piece->first_cluster;
    const uint32_t mirrored = b->caster->draw->is_mirrored ? ~0u : 0;
    const bool needs_caps = b->caster->caps != FX_CAPS_NONE;
    int count = 0;
    for (const fx_cluster *c = first; c < first + b->caster->piece->cluster_count; c++) {
        uint32_t base = c->first_vertex - first->first_vertex;
        const uint32_t *triangles = geometry->triangles + c->first_triangle;
        const uint32_t *facings = b->facings + (c->first_triangle - first->first_triangle);
        for (int i = 0; i < c->triangle_count; i++) {
            uint32_t t = triangles[i], relieved = 0;
            if (marks)
                relieved = (marks[base + fx_corner(t, 0)] | marks[base + fx_corner(t, 1)] |
                            marks[base + fx_corner(t, 2)]) &
                           (facings[i] ^ mirrored);
            if (!needs_caps && !relieved)
                continue;
            fx_point corners[3];
            fx_points_of(b->points + base, t, corners);
            cap_kind kind = b->caster->caps == FX_CAPS_ALL ? LOOSE_CAP
                            : b->heights && is_cut(b->heights + base, t)
                                ? CUT_CAP
                                : kind_of(b, corners, relieved);
            if (kind && !fx_rect_is_empty(fx_face_pixels(b->view, corners, b->pixels)))
                caps[count++] =
                    (cap){b->points + base, t, kind == RELIEF ? relieved : facings[i], kind};
        }
    }
    return count;
}

static void add_cap(const builder *b, fx_faces *list, const cap *c)
{
    fx_point corners[3];
    fx_points_of(c->points, c->triangle, corners);
    if (c->kind == NEAR_CAP) {
        for (int k = 0; k < 3; k++)
            corners[k].d = past_near_plane(b->caster->draw, &corners[k]);
        if (corners[0].d <= 0 && corners[1].d <= 0 && corners[2].d <= 0)
            return;
    } else if (c->kind != WHOLE_CAP) {
        push_back(b->view->shadows, corners,
                  c->kind == RELIEF    ? RELIEF_SLACK
                  : c->kind == CUT_CAP ? CUT_SLACK
                                       : LOOSE_SLACK);
    }
    fx_face *face = add_face(b, list, corners, b->pixels);
    if (!face)
        return;
    if (c->kind == NEAR_CAP)
        face->depth_exponent = ABOVE_ALL;
    /* A relief forgives two crossings: the triangle itself, and the way into the body. */
    face->weight = c->kind == RELIEF ? -2 : face->weight;
    face->adds = c->volumes;
    face->subtracts = c->kind == RELIEF ? 0 : ~c->volumes & b->all_volumes;
}

static void add_caps(const builder *b, fx_faces *list)
{
    const uint32_t *marks = b->caster->softens_terminator ? mark_terminator(b) : NULL;
    if (!marks && b->caster->caps == FX_CAPS_NONE)
        return;
    cap *caps = FX_NEW_RAW(b->scratch, cap, b->caster->piece->triangle_count);
    int count = caps ? list_caps(b, marks, caps) : 0;
    if (!fx_reserve_faces(list, count, b->arena))
        return;
    for (int i = 0; i < count; i++)
        add_cap(b, list, &caps[i]);
}

static fx_rect pixels_of(const fx_caster *caster)
{
    fx_rect all = caster->volumes[0].region.pixels;
    for (int v = 1; v < caster->volume_count; v++) {
        fx_rect r = caster->volumes[v].region.pixels;
        all = (fx_rect){fx_min(all.left, r.left), fx_min(all.top, r.top),
                        fx_max(all.right, r.right), fx_max(all.bottom, r.bottom)};
    }
    return all;
}

/* At any depth at all: the tile knows its own, and will ask again. */
static bool may_reach(const fx_region *region, fx_rect tile)
{
    if (fx_rect_is_empty(fx_rect_overlap(region->pixels, tile)))
        return false;
    int32_t worst = 0;
    for (const fx_half_space *side = region->sides; side < region->sides + region->side_count;
         side++)
        worst |= fx_best_in_square(side, tile.left, tile.top, FX_TILE) +
                 fx_max(fx_gain_at_depth(side, INT32_MAX), 0);
    return worst >= 0;
}

static void bin_caster(fx_binner *binner, const fx_built_caster *built, fx_rect pixels)
{
    const fx_caster *caster = built->caster;
    for (int top = pixels.top & -FX_TILE; top < pixels.bottom; top += FX_TILE) {
        for (int left = pixels.left & -FX_TILE; left < pixels.right; left += FX_TILE) {
            const fx_rect tile = {left, top, left + FX_TILE, top + FX_TILE};
            uint32_t volumes = 0;
            for (int v = 0; v < caster->volume_count; v++)
                volumes |= (uint32_t)may_reach(&caster->volumes[v].region, tile) << v;
            fx_caster_visit *visit = volumes ? FX_NEW_RAW(binner->arena, fx_caster_visit, 1) : NULL;
            if (!visit)
                continue;
            *visit = (fx_caster_visit){.item.draw = caster->draw,
                                       .built = built,
                                       .all_volumes = caster->volumes,
                                       .volumes = volumes};
            fx_bin_in_rect(binner, &visit->item, tile);
        }
    }
}

int fx_build_volumes(fx_binner *binner, const fx_posed_caster *posed, fx_arena *scratch)
{
    const fx_caster *caster = posed->caster;
    builder b = {.view = binner->view,
                 .caster = caster,
                 .points = posed->points,
                 .facings = posed->facings,
                 .heights = posed->heights,
                 .all_volumes = fx_all_volumes(caster),
                 .arena = binner->arena,
                 .scratch = scratch,
                 .pixels = pixels_of(caster),
                 .silhouette = FX_NEW_RAW(scratch, uint32_t, caster->piece->edge_count + 1),
                 .own = FX_NEW_RAW(scratch, uint32_t, caster->piece->edge_count + 1)};
    fx_built_caster *built = FX_NEW(b.arena, fx_built_caster, 1);
    fx_built_volume *volumes = FX_NEW(b.arena, fx_built_volume, caster->volume_count);
    if (scratch->failed || !built || !volumes)
        return 0;
    *built = (fx_built_caster){.caster = caster, .volumes = volumes};
    find_silhouette(&b);
    int side_count = 0;
    for (int v = 0; v < caster->volume_count; v++) {
        volumes[v].eye_count = posed->eye_counts[v];
        add_sides(&b, v, &volumes[v]);
        side_count += volumes[v].sides.count;
    }
    add_caps(&b, &built->caps);
    bin_caster(binner, built, b.pixels);
    return side_count + built->caps.count;
}
