/* Gives a shape the means to cast a shadow: its own adjacency, or an outline with one. */
#include "scene/outline.h"
#include "scene/shape.h"

static bool mark_holes(const fx_shape *shape, const bool *is_hole, fx_arena *arena)
{
    const fx_geometry *geometry = &shape->geometry;
    bool *ordered = FX_NEW_RAW(arena, bool, shape->triangle_count);
    for (int t = 0; ordered && t < shape->triangle_count; t++)
        ordered[t] = is_hole[geometry->source_triangles ? (int)geometry->source_triangles[t] : t];
    for (int p = 0; ordered && p < shape->adjacency.piece_count; p++) {
        fx_piece *piece = &shape->adjacency.pieces[p].piece;
        piece->is_hole = ordered + geometry->clusters[piece->first_cluster].first_triangle;
    }
    return ordered != NULL;
}

bool fx_shape_add_shadow(fx_shape *shape, const fx_primitive *primitive, const fx_surface *surface,
                         const fx_clustering *clustering, fx_arena *arena, fx_arena *scratch)
{
    if (!shape->triangle_count || primitive->is_no_caster || surface->is_unlit ||
        surface->finish.coverage == FX_BLENDED)
        return true;
    fx_outline outline = {0};
    if (fx_may_have_holes(&surface->finish, &shape->geometry) &&
        !fx_trace_outline(&outline, primitive, surface, scratch))
        return false;
    if (!outline.is_cut)
        return fx_find_adjacency(&shape->adjacency, primitive, clustering, arena);
    if (!outline.primitive.index_count)
        return true;
    const fx_surface opaque = {.finish.coverage = FX_OPAQUE};
    fx_error unused;
    shape->outline = fx_shape_create(&outline.primitive, &opaque, arena, &unused);
    return shape->outline && mark_holes(shape->outline, outline.is_hole, arena);
}
