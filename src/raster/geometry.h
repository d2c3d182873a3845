/* A mesh as the pipeline reads it. */
#ifndef FX_RASTER_GEOMETRY_H
#define FX_RASTER_GEOMETRY_H

#include "asm/bits.h"

#include <stdbool.h>

/* A cluster's vertices and triangles fit the first-level cache while they are worked on. */
#define FX_CLUSTER_VERTICES 1024
#define FX_CLUSTER_TRIANGLES 1024
#define FX_MAX_UV_SETS 7

#define FX_UNIT_Q14 16350 /* the length of a normal or tangent: sums of two fit 16 bits */

/* A triangle is one word: three 10-bit vertex numbers within its cluster. The pipeline turns every
 * triangle to face the eye, and marks those whose back is seen. */
#define FX_CORNER_BITS 10
#define FX_CORNER_MASK 1023u
#define FX_SEEN_FROM_BEHIND 0x80000000u

FX_INLINE uint32_t fx_corner(uint32_t triangle, int corner)
{
    return triangle >> FX_CORNER_BITS * corner & FX_CORNER_MASK;
}

FX_INLINE uint32_t fx_corners(uint32_t a, uint32_t b, uint32_t c)
{
    return a | b << FX_CORNER_BITS | c << 2 * FX_CORNER_BITS;
}

/* The rows of a batch's `basis` have the same order. */
typedef struct fx_basis {
    int16_t normal_q14[3], tangent_q14[3];
    int16_t handedness; /* +-32767: the bitangent is cross(normal, tangent) times its sign */
    int16_t unused;
} fx_basis;

/* One joint's pull on a group of FX_MAX_LANES vertices. A vertex's weights sum to 2^15. */
typedef struct fx_influence {
    uint16_t weight_q15[FX_MAX_LANES];
    uint32_t joint; /* its place in the draw's joints */
} fx_influence;

typedef struct fx_cluster {
    uint32_t first_vertex; /* a multiple of FX_MAX_LANES; the last vertex is repeated as padding */
    uint32_t first_triangle;
    int32_t vertex_count, triangle_count;
    int32_t centre[3], extent[3]; /* a box round it at rest */
    bool has_long_uvs;   /* some triangle spans two repeats of a texture, too many for a speck */
    bool has_wide_panes; /* most of it is in panes of many triangles */
} fx_cluster;

/* One morph target's offsets for one cluster: rows of the padded vertex count. Three rows of
 * positions come first, then three of normals and three of tangents in Q14, if the mesh has any. */
typedef const int16_t *fx_morph_rows;

typedef struct fx_geometry {
    int corner_count; /* 3; or 2 for lines and 1 for points, whose last corner repeats */
    int cluster_count;
    uint32_t vertex_count; /* padding included */
    const fx_cluster *clusters;
    const uint32_t *triangles;
    const uint32_t *source_triangles; /* each one's number in the file; NULL: the same */

    const int32_t *position[3]; /* within +-2^30, however it is morphed */
    const fx_basis *bases;      /* NULL if it has no normals */
    const int16_t (*colors_q14)[4];
    const int32_t (*uvs[FX_MAX_UV_SETS])[2];
    int uv_bits[FX_MAX_UV_SETS]; /* of fraction */

    /* A pane is a flat, connected part of a cluster, on which every attribute is linear: a wall, a
     * crate's side, a leaf. One set-up serves all its triangles. For each vertex this holds 0, or
     * its pane's number within the cluster, from 1. NULL: there is none. */
    const uint16_t *panes;

    const fx_influence *influences;
    const uint32_t *first_influence; /* for each group of vertices, and one more; NULL: no skin */
    int morph_row_count;             /* 3, 6 or 9 */
    int frame_bits, frame_direction_bits; /* of a field in a stored frame, if there are any */
} fx_geometry;

FX_INLINE int fx_padded(int count)
{
    return (count + FX_MAX_LANES - 1) & -FX_MAX_LANES;
}

#endif
