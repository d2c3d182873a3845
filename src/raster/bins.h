/* What the geometry pass leaves for the tiles.
 *
 * An opaque triangle of at most 8x8 pixels is sampled at once, in lanes, and becomes "specks": one
 * for each pixel that it covers. Any other is set up and left for each tile to rasterise. */
#ifndef FX_RASTER_BINS_H
#define FX_RASTER_BINS_H

#include "base/arena.h"
#include "base/fixed.h"
#include "raster/frame.h"

#define FX_TILE_BITS 6
#define FX_TILE 64
#define FX_RUN_TRIANGLES 64

/* The start of an fx_triangle or of an fx_speck_run. */
typedef struct fx_item {
    const fx_draw *draw;
    uint32_t first_vertex; /* of its cluster */
    uint32_t speck_count;  /* 0 for a triangle */
} fx_item;

/* For each corner of a piece that the clipper made: the weights of the whole's corners 1 and 2. */
typedef struct fx_cut {
    int32_t weight_q30[3][2];
} fx_cut;

typedef struct fx_triangle {
    fx_item item;
    int32_t x[3], y[3], depth[3]; /* counter-clockwise, as the picture is seen */
    uint32_t corners;
    int32_t nearest, farthest;
    int16_t first[2],
        last[2];   /* x and y of the pixels that it may cover, in the scissor's blocks */
    uint32_t pane; /* 0, or the same for all of a draw's triangles that may be drawn as one */
    int64_t depth_q16, depth_dx_q16, depth_dy_q16; /* at pixel (0, 0), wrapping; and per pixel */
    const fx_cut *cut;                             /* NULL if it is whole */
} fx_triangle;

FX_INLINE bool fx_share_pane(const fx_triangle *a, const fx_triangle *b)
{
    return a->pane == b->pane && a->item.draw == b->item.draw;
}

/* The weights of a small triangle's corners 1 and 2 are the two Q14 halves of
 * weights + ((weights_dx * x + weights_dy * y) << (weights & 15)), wrapping. */
typedef struct fx_speck_triangle {
    uint32_t weights, weights_dx, weights_dy, corners;
} fx_speck_triangle;

/* A speck's code holds its pixel as a pair, and its triangle's number in the three spare bits of
 * each half. */
#define FX_SPECK_PIXEL 0x1fff1fffu

typedef struct fx_speck_run {
    fx_item item;
    const uint32_t *codes, *depths;     /* padded to a whole vector with specks that never win */
    const fx_speck_triangle *triangles; /* at most FX_RUN_TRIANGLES */
} fx_speck_run;

typedef struct fx_bin_entry {
    struct fx_bin_entry *next;
    const fx_item *item;
    uint16_t bytes; /* at `item`, that the depth test reads */
    bool is_run;
    int job; /* tiles merge the threads' lists by this, so threads do not affect the order */
} fx_bin_entry;

typedef struct fx_bin {
    fx_bin_entry *first, *last;
    uint32_t item_count, speck_count;
} fx_bin;

/* One thread's bins for one view. If memory runs out, the arena says so and items are dropped. */
typedef struct fx_binner {
    const fx_viewpoint *view;
    fx_arena *arena;
    fx_bin *bins;
    int tiles_across, job;
} fx_binner;

/* A vertex on the screen. A negative depth means that it is outside the guard band or too near,
 * and that x and y mean nothing. */
typedef struct fx_screen_vertex {
    int32_t x, y, depth, unused;
} fx_screen_vertex;

#define FX_BEHIND_LAST_PLANE (-2) /* of its draw. Any other negative depth is -1. */

/* The vertices of the cluster in hand. */
typedef struct fx_cluster_vertices {
    _Alignas(64) int32_t clip[3][FX_CLUSTER_VERTICES];
    fx_screen_vertex screen[FX_CLUSTER_VERTICES];
    const fx_draw *draw;
    const fx_cluster *cluster;
    fx_clock clock; /* times the posing of animated meshes, if it is set */
    uint64_t deform_nanoseconds;
    int64_t shadow_faces;    /* that this thread has built in the frame */
    const uint16_t *panes;   /* the cluster's, or NULL if the draw has bent them */
    bool are_within_scissor; /* and none needs clipping */
} fx_cluster_vertices;

/* Culls, clips, sets up and bins one triangle, line or point, as the geometry has it. */
void fx_bin_primitive(fx_binner *binner, const fx_cluster_vertices *vertices, uint32_t corners);

/* Does the same for a triangle that needs no clipping. `cut` is copied, and may be NULL. */
void fx_bin_triangle(fx_binner *binner, const fx_cluster_vertices *vertices,
                     const fx_screen_vertex *const screen[3], uint32_t corners, const fx_cut *cut);

/* Fills in the plane of depth from the corners. `area` is twice the triangle's, and above 0. */
void fx_set_depth_plane(fx_triangle *triangle, int64_t area);

/* Adds an item to every tile that a rectangle of pixels touches. */
void fx_bin_in_rect(fx_binner *binner, const fx_item *item, fx_rect pixels);

/* The pixels whose centres a triangle may cover. One on its right or bottom bound it cannot. */
FX_INLINE fx_rect fx_triangle_pixels(const int32_t x[3], const int32_t y[3])
{
    return (fx_rect){(fx_min3(x) + 255) >> 8, (fx_min3(y) + 255) >> 8, (fx_max3(x) + 255) >> 8,
                     (fx_max3(y) + 255) >> 8};
}

/* The edge that faces one corner: positive inside, and twice the area at that corner. */
typedef struct fx_edge_function {
    int64_t value;  /* in square sub-pixels */
    int32_t dx, dy; /* per sub-pixel */
} fx_edge_function;

FX_INLINE fx_edge_function fx_edge_at(const int32_t x[3], const int32_t y[3], int corner,
                                      int pixel_x, int pixel_y)
{
    int from = corner == 2 ? 0 : corner + 1, to = corner == 0 ? 2 : corner - 1;
    int32_t dx = y[to] - y[from], dy = x[from] - x[to];
    int64_t value = (int64_t)(y[from] - pixel_y * 256) * (x[to] - pixel_x * 256) -
                    (int64_t)(x[from] - pixel_x * 256) * (y[to] - pixel_y * 256);
    return (fx_edge_function){value, dx, dy};
}

/* A value that is not negative just where the top-left rule covers a pixel centre, and that changes
 * by dx and dy from one pixel to the next. */
FX_INLINE int64_t fx_edge_test(fx_edge_function edge)
{
    bool is_top_or_left = 2 * edge.dx + (edge.dy > 0) > 0;
    return (edge.value - !is_top_or_left) >> FX_SUBPIXEL_BITS;
}

#endif
