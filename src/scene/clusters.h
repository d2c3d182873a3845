/* Cuts a primitive into clusters: compact pieces, each with its own few vertices. */
#ifndef FX_SCENE_CLUSTERS_H
#define FX_SCENE_CLUSTERS_H

#include "raster/geometry.h"
#include "scene/model.h"

typedef struct fx_clustering {
    int cluster_count;
    uint32_t vertex_count; /* padding included */
    fx_cluster *clusters;  /* without their boxes */
    uint32_t *triangles;
    uint32_t *source_triangles; /* NULL if the order is kept */
    uint32_t *source_vertices;  /* in `scratch` */
} fx_clustering;

/* Returns false if memory runs out. `bounds` holds the positions. */
bool fx_make_clusters(fx_clustering *out, const fx_primitive *primitive, const fx_box *bounds,
                      bool keeps_order, fx_arena *arena, fx_arena *scratch);

static inline int fx_corner_count(const fx_primitive *primitive)
{
    return primitive->topology == FX_TRIANGLES ? 3 : primitive->topology == FX_LINES ? 2 : 1;
}

#endif
