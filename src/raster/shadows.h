/* The shadows' part of a frame description. docs/shadows.md explains the method. */
#ifndef FX_RASTER_SHADOWS_H
#define FX_RASTER_SHADOWS_H

#include "raster/frame.h"

/* A homogeneous point of the screen: x / w and y / w are its place, with the guard band at +-1,
 * and d FX_SNAPPED_W / w is its depth. The eye is (0, 0, 0, 1), in a parallel view too. The first
 * three are within +-2^29, and d is within +-2^30 or a little more. */
typedef struct fx_point {
    int32_t x, y, w, d;
} fx_point;

/* Only a vertex that the rasteriser has snapped to its sub-pixels has this w. */
#define FX_SNAPPED_BITS 29
#define FX_SNAPPED_W (1 << FX_SNAPPED_BITS)

/* ---- Adjacency */

/* A piece's vertices and triangles are numbered from its first cluster's, in 15 bits. */
#define FX_PIECE_CLUSTERS 32

/* It runs from `from` to `to` in `triangle`, and the other way in `neighbour`. */
typedef struct fx_shared_edge {
    uint16_t from : 15, is_soft : 1; /* the shading curves smoothly across it */
    uint16_t to : 15, is_convex : 1; /* and soft */
    uint16_t triangle, neighbour;
} fx_shared_edge;

/* Some consecutive clusters of a mesh, which cast a shadow by themselves. */
typedef struct fx_piece {
    int first_cluster, cluster_count;
    int vertex_count, triangle_count;
    int paired_count, edge_count; /* those with no neighbour come last */
    const fx_shared_edge *edges;
    const uint16_t *welds; /* each vertex's first twin; NULL if no edge is soft */
    const bool *is_hole;   /* for each triangle: its shadow counts as -1. NULL: none is */
} fx_piece;

/* ---- One view's casters */

/* Holds where dx x + dy y + per_depth depth / 2^32 + offset is not negative, x and y in pixels. */
typedef struct fx_half_space {
    int32_t dx, dy, per_depth, offset;
} fx_half_space;

#define FX_REGION_SIDES 6

/* A convex part of the view. */
typedef struct fx_region {
    fx_rect pixels;
    int side_count;
    fx_half_space sides[FX_REGION_SIDES];
} fx_region;

typedef struct fx_shadow_lamp {
    fx_point opposite; /* the lamp, negated: where all its volumes' sides meet */
    fx_region reach;
} fx_shadow_lamp;

/* One piece's shadow from one lamp. */
typedef struct fx_volume {
    int lamp;
    bool may_hold_eye;
    int32_t light[3], light_weight_q30; /* the lamp in the draw's clip space, homogeneous */
    fx_region region;                   /* round the whole shadow */
} fx_volume;

/* Which of a caster's triangles a ray from the eye may cross before the surface that it shows. */
typedef enum fx_caps {
    FX_CAPS_NONE,   /* it is solid, and no plane cuts it */
    FX_CAPS_UNSEEN, /* culled back faces, and what the near plane or a clip plane cuts away */
    FX_CAPS_ALL,    /* it is not what is drawn */
} fx_caps;

#define FX_CASTER_VOLUMES 32

typedef struct fx_caster {
    const fx_draw *draw;
    const fx_piece *piece;
    fx_caps caps;
    bool softens_terminator;
    int volume_count;
    const fx_volume *volumes;
} fx_caster;

typedef struct fx_shadows {
    int caster_count;
    const fx_caster *casters;
    const fx_shadow_lamp *lamps; /* one for each of the view's */
    int32_t least_depth;         /* nothing at this depth or less receives a shadow */

    /* Counts are taken just in front of a surface: at depth + (depth >> shift) + steps. */
    int bias_shift;
    int32_t bias_steps;

    bool shows_counts, shows_volumes;
} fx_shadows;

#endif
