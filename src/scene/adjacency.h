/* What a mesh needs in order to cast a shadow: which triangles share each edge. */
#ifndef FX_SCENE_ADJACENCY_H
#define FX_SCENE_ADJACENCY_H

#include "raster/shadows.h"
#include "scene/clusters.h"

typedef struct fx_shape_piece {
    fx_piece piece;
    fx_box bounds;      /* at rest */
    double soft_length; /* of its soft edges, on average */
} fx_shape_piece;

typedef struct fx_adjacency {
    int piece_count;
    fx_shape_piece *pieces;
    bool is_solid; /* closed, and every part faces outwards: from outside no back face is seen */
} fx_adjacency;

/* Any triangles will do: an edge that finds no partner has a side of its own in every volume.
 * Returns false if memory runs out. */
bool fx_find_adjacency(fx_adjacency *out, const fx_primitive *primitive,
                       const fx_clustering *clustering, fx_arena *arena);

#endif
