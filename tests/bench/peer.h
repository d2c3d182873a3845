/* The peer: Fixel's shading model on OpenGL ES 3, written as a user of llvmpipe who cared about
 * speed would write it. It draws the snapshots that Fixel draws, so loading and posing are shared.
 *
 * The picture is upside down by GL's reckoning, so that row 0 is the top and the fill rule is
 * top-left; front faces are therefore clockwise. Space is the world's, with the eye at the origin.
 * There is no fog, water, portal, particle or post-processing, and only the first UV set. */
#ifndef FX_BENCH_PEER_H
#define FX_BENCH_PEER_H

#include <GLES3/gl3.h>

#include "api/scene.h"

enum { PEER_LIGHTS = 32, SHADOW_UNIT = FX_MAP_COUNT };

typedef float float4 __attribute__((vector_size(16)));

typedef struct matrix {
    float4 columns[4];
} matrix;

/* The UVs ride in the spare lanes. */
typedef struct vertex {
    float4 position_u, normal_v, tangent;
} vertex;

typedef struct edge {
    uint32_t from, to;
    int left, right; /* triangles; `right` is FX_NONE on a border */
} edge;

typedef struct mesh {
    const fx_primitive *source;
    int triangle_count, edge_count, joint_count;
    vertex *vertices;
    float4 *deltas; /* for each vertex and morph target: position, normal and perhaps tangent */
    int delta_width;
    float *planes;    /* four runs of `triangle_count`: a, b, c and d */
    uint32_t *welded; /* the indices, with one vertex for each position; NULL until it casts */
    edge *edges;
    bool is_open;
} mesh;

typedef struct paint {
    const fx_material *source;
    GLuint textures[FX_MAP_COUNT]; /* 0 if a map is absent, or packed into the normal map */
    float mean_roughness, mean_metalness;
    struct program *programs;
} paint;

/* An instance, made ready for one frame. */
typedef struct item {
    const fx_instance *instance;
    mesh *mesh;
    paint *paint;
    fx_affine world; /* the move to the eye alone, if it is skinned */
    fx_box bounds;
    bool is_mirrored;
    const vertex *posed; /* NULL until it is asked for */
    float order;
} item;

typedef struct program {
    struct program *next;
    uint32_t lights;
    bool has_colors, is_depth_only;
    GLuint name;
    GLint clip, model, normal, places, axes, energies;
    unsigned frame; /* when its lights were last set */
} program;

typedef struct peer {
    const fx_scene *scene;
    fx_look look;
    int width, height;
    fx_arena arena, scratch; /* the second is reset for each frame */
    mesh *meshes;
    paint *paints, bare; /* `bare` draws depth alone */
    struct index_entry *mesh_index, *paint_index;
    GLuint color_buffer, depth_buffer, mask_buffer, volume_program, fill_program;
    uint8_t *facing; /* these three are as long as the largest mesh needs */
    uint32_t *front_indices;
    vertex *posed;

    unsigned frame;
    int item_count, light_count, unflushed_triangles;
    item *items;
    const fx_placed_light *lights;
    float4 places[PEER_LIGHTS]; /* a light's position (w = 1), or the way to a sun (w = 0) */
    matrix projection;
    float near_radius; /* from the eye to a corner of the near plane */
} peer;

/* peer_setup.c. Any failure ends the program. */
FX_PRINTF(1) _Noreturn void die(const char *format, ...);
void *take(fx_arena *arena, size_t count, size_t size); /* zeroed */
const char *peer_start_gl(int threads);                 /* returns the driver's name */
/* `model` is the scene's, read again with its texels. */
void peer_init(peer *p, const fx_scene *scene, const fx_model *model, const fx_look *look,
               int width, int height);
bool peer_find(const peer *p, const fx_instance *instance, item *out);
void peer_free(peer *p);

/* peer_frame.c */
void peer_draw(peer *p, const fx_shot *shot); /* returns when the picture is finished */
void peer_read(const peer *p, const fx_target *out);
bool light_reaches(const peer *p, int light, const fx_box *box);

/* peer_mesh.c */
void mesh_init(mesh *m, const fx_primitive *source, fx_arena *arena);
void mesh_find_edges(mesh *m, fx_arena *arena);
const vertex *item_vertices(peer *p, item *it);
void item_find_facing(peer *p, item *it, float4 point); /* fills `p->facing` */

/* peer_shaders.c */
GLuint link_program(const char *vertex_source, const char *fragment_source);
program *find_program(peer *p, paint *surface, program key);

/* peer_shadows.c */
void draw_shadow_mask(peer *p);

static inline float4 transform(const matrix *m, float4 point)
{
    return m->columns[0] * point[0] + m->columns[1] * point[1] + m->columns[2] * point[2] +
           m->columns[3];
}

static inline matrix multiply(const matrix *outer, matrix inner)
{
    for (int c = 0; c < 4; c++) {
        float4 v = inner.columns[c];
        inner.columns[c] = outer->columns[0] * v[0] + outer->columns[1] * v[1] +
                           outer->columns[2] * v[2] + outer->columns[3] * v[3];
    }
    return inner;
}

static inline matrix matrix_of(const fx_affine *a)
{
    matrix m;
    for (int c = 0; c < 4; c++)
        m.columns[c] = (float4){(float)a->m[0][c], (float)a->m[1][c], (float)a->m[2][c], c == 3};
    return m;
}

static inline float4 box_corner(const fx_box *box, int corner)
{
    return (float4){(float)(corner & 1 ? box->max : box->min)[0],
                    (float)(corner & 2 ? box->max : box->min)[1],
                    (float)(corner & 4 ? box->max : box->min)[2], 1};
}

enum { BEHIND_NEAR_PLANE = 16 };

static inline unsigned outcode(float4 c)
{
    return (c[0] < -c[3]) | (c[0] > c[3]) << 1 | (c[1] < -c[3]) << 2 | (c[1] > c[3]) << 3 |
           (c[2] < -c[3]) * BEHIND_NEAR_PLANE;
}

#endif
