/* Collects the triangles of a generated shape. Texture coordinates are in metres, with v running
 * down as in glTF. */
#ifndef FX_SCENE_MESHER_H
#define FX_SCENE_MESHER_H

#include "scene/model.h"

typedef struct fx_mesher_vertex {
    double position[3], normal[3], uv[2];
} fx_mesher_vertex;

/* A zeroed mesher is empty. Running out of memory is sticky, and is reported at the end. */
typedef struct fx_mesher {
    fx_arena arena;
    double tile[2]; /* a texture's size, so that it can meet itself round a shape; 0: unknown */
    int vertex_count, triangle_count;
    fx_mesher_vertex *vertices;
    int (*triangles)[3];
} fx_mesher;

int fx_mesher_add_vertex(fx_mesher *mesher, fx_mesher_vertex vertex); /* returns its index */

/* Counter-clockwise. One with two corners in the same place is dropped. */
void fx_mesher_add_triangle(fx_mesher *mesher, int a, int b, int c);

/* Joins `rows` rows of `columns` vertices, from `first` on. Seen from the front, columns run to
 * the right and rows upwards. */
void fx_mesher_add_grid(fx_mesher *mesher, int first, int columns, int rows);

/* A vertex of a flat face, with the texture upright on it and continuous with its neighbours. */
fx_mesher_vertex fx_flat_vertex(const double position[3], const double normal[3]);

/* A flat, convex, counter-clockwise face. */
void fx_mesher_add_face(fx_mesher *mesher, double (*corners)[3], int count);

/* The nearest length to `metres` that is a whole number of tiles along u (0) or v (1). */
double fx_mesher_whole_tiles(const fx_mesher *mesher, int axis, double metres);

/* Stretches the texture coordinates to span 0 to 1. */
void fx_mesher_fit_uvs(fx_mesher *mesher);

/* Fills in the geometry of `out` from `arena`, and frees the mesher. False if memory ran out. */
bool fx_mesher_finish(fx_mesher *mesher, bool faceted, fx_arena *arena, fx_primitive *out);

#endif
