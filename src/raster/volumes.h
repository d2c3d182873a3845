/* From a caster to the faces of its shadow volumes. */
#ifndef FX_RASTER_VOLUMES_H
#define FX_RASTER_VOLUMES_H

#include "raster/bins.h"
#include "raster/faces.h"

typedef struct fx_built_volume {
    fx_faces sides;
    fx_faces silhouette; /* thin strips along it, for the overlay alone */
    int32_t eye_count;   /* the caster's triangles between the eye and the lamp */
} fx_built_volume;

typedef struct fx_built_caster {
    const fx_caster *caster;
    fx_faces caps;
    fx_built_volume *volumes;
} fx_built_caster;

/* The item that a tile finds in its bin of casters. */
typedef struct fx_caster_visit {
    fx_item item;
    const fx_built_caster *built;
    const fx_volume *all_volumes; /* the caster's */
    uint32_t volumes;             /* a bit for each that may reach the tile */
} fx_caster_visit;

/* A caster as it stands in this frame. */
typedef struct fx_posed_caster {
    const fx_caster *caster;
    fx_point *points;
    uint32_t *facings; /* for each triangle: bit v is set if volume v's lamp sees it clockwise */
    int32_t *heights;  /* for each vertex: below 0 if a clip plane cuts it. NULL: there is none */
    int32_t eye_counts[FX_CASTER_VOLUMES];
} fx_posed_caster;

/* Makes, bins and counts the faces. If memory runs out, one of the arenas says so. */
int fx_build_volumes(fx_binner *binner, const fx_posed_caster *posed, fx_arena *scratch);

FX_INLINE uint32_t fx_all_volumes(const fx_caster *caster)
{
    return ~0u >> (FX_CASTER_VOLUMES - caster->volume_count);
}

/* A half-space's value at the best pixel of a square, for a depth of 0. */
FX_INLINE int32_t fx_best_in_square(const fx_half_space *side, int left, int top, int size)
{
    return side->offset + side->dx * (left + (side->dx > 0 ? size - 1 : 0)) +
           side->dy * (top + (side->dy > 0 ? size - 1 : 0));
}

FX_INLINE int32_t fx_gain_at_depth(const fx_half_space *side, int32_t depth)
{
    return (int32_t)((int64_t)side->per_depth * depth >> 32);
}

FX_INLINE void fx_points_of(const fx_point *cluster_points, uint32_t triangle, fx_point corners[3])
{
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        corners[k] = cluster_points[fx_corner(triangle, k)];
}

#endif
