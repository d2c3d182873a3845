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

/* What the tiles find in their bins of shadows. */
typedef struct fx_built_caster {
    fx_item item;
    const fx_caster *caster;
    fx_faces caps;
    fx_built_volume *volumes;
} fx_built_caster;

/* A caster as it stands in this frame. */
typedef struct fx_posed_caster {
    const fx_caster *caster;
    fx_point *points;
    uint32_t *facings; /* for each triangle: bit v is set if volume v's lamp sees it clockwise */
    int32_t eye_counts[FX_CASTER_VOLUMES];
} fx_posed_caster;

/* Makes and bins the faces. If memory runs out, one of the arenas says so. */
void fx_build_volumes(fx_binner *binner, const fx_posed_caster *posed, fx_arena *scratch);

FX_INLINE void fx_points_of(const fx_point *cluster_points, uint32_t triangle, fx_point corners[3])
{
    FX_UNROLL
    for (int k = 0; k < 3; k++)
        corners[k] = cluster_points[fx_corner(triangle, k)];
}

#endif
