/* What a file holds, in floats and glTF's conventions: the readers' output, and the input from
 * which the pipeline's meshes and textures are made.
 *
 * A reader guarantees that every index is in range or FX_NONE, that every number is finite, that
 * no string is NULL, and that the nodes form a forest. */
#ifndef FX_SCENE_MODEL_H
#define FX_SCENE_MODEL_H

#include "base/affine.h"
#include "base/arena.h"
#include "base/error.h"
#include "scene/effects.h"

#define FX_NONE (-1)
#define FX_MAX_TEXTURE_SIDE 16384
#define FX_MAX_JOINTS 4096        /* in one skin */
#define FX_MAX_MORPH_TARGETS 1024 /* in one mesh */
#define FX_MAX_LIGHTS 1024

typedef struct fx_image {
    const char *name;
    int width, height;
    uint8_t *rgba; /* top row first; from malloc, so that it can be freed early; NULL if missing */
    fx_bytes encoded; /* from malloc: a PNG, JPEG or other file that is not decoded yet */
    bool is_file;     /* `name` is its path */
} fx_image;

typedef enum fx_wrap { FX_WRAP_REPEAT, FX_WRAP_CLAMP, FX_WRAP_MIRROR } fx_wrap;
typedef enum fx_mip_filter { FX_MIP_LINEAR, FX_MIP_NEAREST, FX_MIP_NONE } fx_mip_filter;

/* Zeroed, it is trilinear and repeats. */
typedef struct fx_sampler {
    fx_wrap wrap[2];
    bool nearest_magnified, nearest_minified;
    fx_mip_filter mip;
} fx_sampler;

typedef enum fx_map_kind {
    FX_MAP_COLOR,          /* rgb, and alpha */
    FX_MAP_NORMAL,         /* rgb */
    FX_MAP_ROUGHNESS,      /* g: roughness, b: metalness */
    FX_MAP_SPECULAR,       /* a: KHR_materials_specular's strength */
    FX_MAP_SPECULAR_COLOR, /* rgb: a classic specular map, a: glossiness */
    FX_MAP_EMISSION,       /* rgb */
    FX_MAP_OCCLUSION,      /* r */
    FX_MAP_METALNESS,      /* b; this and the rest are for effects */
    FX_MAP_HEIGHT,         /* g */
    FX_MAP_DETAIL,         /* rgb, like the next three */
    FX_MAP_COAT,
    FX_MAP_COAT_NORMAL,
    FX_MAP_ROOM,
    FX_MAP_COUNT,
} fx_map_kind;

typedef struct fx_map {
    int image;  /* FX_NONE if there is no map, or its image is missing */
    int uv_set; /* 0 or 1 */
    fx_sampler sampler;
    float transform[2][3]; /* u' = t[0][0] u + t[0][1] v + t[0][2], and v' likewise */
} fx_map;

typedef enum fx_alpha_mode { FX_ALPHA_OPAQUE, FX_ALPHA_MASK, FX_ALPHA_BLEND } fx_alpha_mode;

typedef struct fx_material {
    const char *name;
    fx_map maps[FX_MAP_COUNT];
    float color[4], emission[3]; /* linear; emission may be above 1 */
    float roughness, metalness, specular;
    bool is_classic; /* `specular_color` and `glossiness` replace those three */
    float specular_color[3], glossiness;
    float normal_scale, occlusion_strength;
    fx_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool double_sided, unlit;
    fx_effect_state effects;
} fx_material;

static inline int fx_map_count(const fx_material *material)
{
    int count = 0;
    for (int i = 0; i < FX_MAP_COUNT; i++)
        count += material->maps[i].image != FX_NONE;
    return count;
}

typedef struct fx_morph_target {
    float (*positions)[3], (*normals)[3], (*tangents)[3]; /* offsets; each may be NULL */
} fx_morph_target;

typedef enum fx_topology { FX_TRIANGLES, FX_LINES, FX_POINTS } fx_topology;

typedef struct fx_vertex_frames fx_vertex_frames;

typedef struct fx_primitive {
    int material;         /* never FX_NONE */
    fx_topology topology; /* always a plain list: readers expand strips, fans and loops */
    int vertex_count, index_count;
    uint32_t *indices;
    float (*positions)[3];
    float (*normals)[3];  /* unit; may be NULL for lines and points alone */
    float (*tangents)[4]; /* present wherever there are normals and the material has a normal map */
    float (*uvs[2])[2];   /* each may be NULL, which reads as zeros */
    float (*colors)[4];   /* linear; may be NULL */
    bool is_faceted;   /* the file had no normals: they are flat, and triangles share no vertex */
    bool is_no_caster; /* it will never cast a shadow, so nothing is prepared for one */
    int influences;    /* joints a vertex; 0 if it is not skinned */
    uint16_t *joints;  /* `influences` for each vertex, indexing the skin's joints */
    float *weights;    /* likewise; each vertex's are not negative and sum to 1 */
    int target_count;
    fx_morph_target *targets;
    const fx_vertex_frames *frames; /* a bake's, with no joints or targets; else NULL */
} fx_primitive;

typedef struct fx_mesh {
    const char *name;
    int first_primitive, primitive_count;
    int target_count; /* the same in each of its primitives */
    float *weights;   /* at rest */
    const char **target_names;
} fx_mesh;

typedef struct fx_skin {
    int joint_count;
    int *joints; /* nodes */
    fx_affine *inverse_binds;
} fx_skin;

typedef enum fx_light_kind { FX_LIGHT_DIRECTIONAL, FX_LIGHT_POINT, FX_LIGHT_SPOT } fx_light_kind;

/* KHR_lights_punctual: it shines along its node's -Z. */
typedef struct fx_light {
    const char *name;
    fx_light_kind kind;
    float color[3], intensity;
    float range;                    /* 0: none */
    float inner_angle, outer_angle; /* radians from the axis */
    bool casts_no_shadow;
} fx_light;

/* A glTF camera: it looks along its node's -Z. */
typedef struct fx_lens {
    double fov_degrees, ortho_height, znear, zfar; /* as in fx_camera */
} fx_lens;

/* One entry of a node's `extras`. Booleans and numbers are spelled as in JSON. */
typedef struct fx_tag {
    const char *key, *value;
} fx_tag;

typedef struct fx_node {
    const char *name;
    int parent; /* FX_NONE, or lower than this node's own index */
    double translation[3];
    float rotation[4], scale[3];
    const fx_affine *matrix; /* if not NULL, it replaces those three */
    int mesh, skin, light, lens;
    float *weights; /* at rest; NULL: the mesh's */
    bool is_hidden; /* not in the scene that is shown, though it may still be a joint */
    bool casts_no_shadow;
    int tag_count;
    fx_tag *tags;
} fx_node;

typedef enum fx_path { FX_TRANSLATION, FX_ROTATION, FX_SCALE, FX_WEIGHTS } fx_path;
typedef enum fx_interpolation { FX_LINEAR, FX_STEP, FX_CUBIC } fx_interpolation;

typedef struct fx_channel {
    int node;
    fx_path path;
    fx_interpolation interpolation;
    int key_count, width; /* floats in a value: 3, 4 or the mesh's target count */
    const float *times;   /* never going backwards; channels may share these arrays */
    const float *values;  /* a cubic key is three values: in-tangent, value, out-tangent */
} fx_channel;

typedef struct fx_clip {
    const char *name;
    double seconds; /* the last key's time */
    int channel_count;
    fx_channel *channels;
} fx_clip;

/* A zeroed model is empty. Everything but the images' texels lives in the two arenas. */
typedef struct fx_model {
    fx_arena arena;
    fx_arena geometry; /* the primitives' arrays alone, so that they can be freed early */
    int image_count, material_count, primitive_count, mesh_count, skin_count, light_count;
    int lens_count, node_count, clip_count, warning_count;
    int texture_side; /* as in fx_scene_desc */
    fx_image *images;
    fx_material *materials;
    fx_primitive *primitives;
    fx_mesh *meshes;
    fx_skin *skins;
    fx_light *lights;
    fx_lens *lenses;
    fx_node *nodes;
    fx_clip *clips;
    const char **warnings;
} fx_model;

fx_material fx_default_material(void); /* glTF's: white, rough, metallic, no maps */
fx_node fx_default_node(void);         /* an empty root at the origin */

/* Each appends an item and returns it, or NULL if memory runs out. The item is the default above,
 * or zeroed but for an empty name. Its array may move, and must be sized by these calls alone. */
fx_image *fx_model_add_image(fx_model *model);
fx_material *fx_model_add_material(fx_model *model);
fx_primitive *fx_model_add_primitive(fx_model *model);
fx_mesh *fx_model_add_mesh(fx_model *model);
fx_skin *fx_model_add_skin(fx_model *model);
fx_light *fx_model_add_light(fx_model *model);
fx_lens *fx_model_add_lens(fx_model *model);
fx_node *fx_model_add_node(fx_model *model);
fx_clip *fx_model_add_clip(fx_model *model);

/* From the node's space to its parent's. */
static inline fx_affine fx_node_matrix(const fx_node *node)
{
    return node->matrix ? *node->matrix
                        : fx_affine_from_trs(node->translation, node->rotation, node->scale);
}

/* Adds a line to `warnings`, unless it is there already. False only if memory runs out. */
FX_PRINTF(2) bool fx_model_warn(fx_model *model, const char *format, ...);

void fx_model_free_images(fx_model *model); /* their texels; names and sizes stay */
void fx_model_free(fx_model *model);

#endif
