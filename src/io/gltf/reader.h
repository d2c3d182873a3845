/* What the parts of the glTF reader share.
 *
 * The first error sticks. After it the getters still return values that are in range, or FX_NONE,
 * so code reads all of an object's properties and checks `failed` before it relies on them. */
#ifndef FX_IO_GLTF_READER_H
#define FX_IO_GLTF_READER_H

#include <cJSON.h>

#include "io/model_limits.h"

/* A JSON array of objects. cJSON alone finds an item by walking to it. */
typedef struct gltf_list {
    const char *name;
    int count;
    const cJSON **items;
} gltf_list;

typedef enum gltf_component {
    GLTF_I8 = 5120,
    GLTF_U8,
    GLTF_I16,
    GLTF_U16,
    GLTF_U32 = 5125,
    GLTF_FLOAT,
} gltf_component;

typedef struct gltf_array {
    const uint8_t *data; /* NULL: zeros */
    size_t stride;
    gltf_component component;
} gltf_array;

typedef struct gltf_accessor {
    const cJSON *json;
    int count, width;
    bool is_normalized;
    gltf_array dense;
    int sparse_count;
    gltf_array sparse_indices, sparse_values;
    const float *keys; /* decoded once for every clip that uses it */
    bool is_timeline;  /* `keys` are known never to go backwards */
} gltf_accessor;

typedef struct gltf_view {
    fx_bytes bytes;
    size_t stride; /* 0: packed */
    int image;     /* the model's image made from it, if `is_image` */
    bool is_image;
} gltf_view;

typedef struct gltf_file {
    const char *path;
    fx_bytes bytes;
} gltf_file;

typedef struct gltf_reader {
    const char *path;
    const fx_files *files;
    fx_model *model;
    fx_error *err;
    bool failed;
    fx_arena scratch;
    cJSON *root;
    fx_bytes binary;                    /* a .glb's own buffer */
    uint64_t input_bytes, output_bytes; /* what fx_gltf_spend weighs */

    gltf_list buffers, views, accessors, images, samplers, textures, materials, meshes, skins;
    gltf_list lights, cameras, nodes, scenes, animations;
    int first_material, first_mesh, first_skin, first_light, first_lens; /* in the model */

    /* By the file's own indices. The first three are filled on first use. */
    fx_bytes *buffer_cache;
    gltf_view *view_cache;
    gltf_accessor *accessor_cache;
    int *second_uv_sets; /* the TEXCOORD_n that each material reads as its UV set 1; 0: none */
    int *joints_needed;  /* by each mesh */
    int *node_places;    /* in the model */

    int file_count;
    gltf_file *open_files;
} gltf_reader;

/* ---- json.c. Every `object` may be NULL, which has no properties. */

/* Both put the place of `item`, such as "meshes[2].name", first, and return false. */
FX_PRINTF(3) bool fx_gltf_fail(gltf_reader *g, const cJSON *item, const char *format, ...);
bool fx_gltf_fail_in(gltf_reader *g, const cJSON *item); /* `err` is filled in already */
bool fx_gltf_limit(gltf_reader *g, const cJSON *item, int64_t count, int limit, const char *what);
bool fx_gltf_spend(gltf_reader *g, const cJSON *item, uint64_t bytes); /* on decoded data */

void *fx_gltf_allocated(gltf_reader *g, void *block); /* fails if it is NULL */
#define GLTF_NEW(g, arena, type, count) ((type *)fx_gltf_allocated(g, FX_NEW(arena, type, count)))
#define GLTF_WARN(g, ...)                                                                          \
    ((void)(fx_model_warn((g)->model, __VA_ARGS__) || fx_gltf_allocated(g, NULL)))

cJSON *fx_gltf_get(const cJSON *object, const char *key); /* JSON's null counts as absent */
void fx_gltf_require(gltf_reader *g, const cJSON *object, const char *key);
const cJSON *fx_gltf_object(gltf_reader *g, const cJSON *object, const char *key);
const cJSON *fx_gltf_array(gltf_reader *g, const cJSON *object, const char *key);
const cJSON *fx_gltf_extension(gltf_reader *g, const cJSON *object, const char *name);
gltf_list fx_gltf_list(gltf_reader *g, const cJSON *object, const char *key);
const char *fx_gltf_string(gltf_reader *g, const cJSON *object, const char *key,
                           const char *fallback);
const char *fx_gltf_keep(gltf_reader *g, const char *text); /* a copy in the model */
const char *fx_gltf_name(gltf_reader *g, const cJSON *object);
bool fx_gltf_flag(gltf_reader *g, const cJSON *object, const char *key);

/* The index of a string among `names`, which end with NULL. 0 if it is absent. */
int fx_gltf_choice(gltf_reader *g, const cJSON *object, const char *key, const char *const *names);

/* Numbers are within the range of a float. `out` is left alone, and false returned, if absent. */
double fx_gltf_number(gltf_reader *g, const cJSON *object, const char *key, double fallback);
bool fx_gltf_numbers(gltf_reader *g, const cJSON *object, const char *key, int count, double *out);
bool fx_gltf_floats(gltf_reader *g, const cJSON *object, const char *key, int count, float *out);
int64_t fx_gltf_whole(gltf_reader *g, const cJSON *object, const char *key, int64_t fallback);

/* An index into `list`, or FX_NONE if it is absent. */
int fx_gltf_index_at(gltf_reader *g, const cJSON *item, const gltf_list *list);
int fx_gltf_index(gltf_reader *g, const cJSON *object, const char *key, const gltf_list *list);
int fx_gltf_required_index(gltf_reader *g, const cJSON *object, const char *key,
                           const gltf_list *list);

/* ---- buffers.c */

/* Decodes an object's "uri" in place, so call it once. A data URI fills `data` and gives NULL. */
const char *fx_gltf_uri(gltf_reader *g, const cJSON *object, fx_bytes *data);
gltf_view *fx_gltf_view(gltf_reader *g, const cJSON *object); /* its required "bufferView" */

/* ---- accessors.c */

/* Some of an accessor's elements, in a new order. */
typedef struct gltf_selection {
    int count;
    uint32_t *picks;  /* the elements; NULL: the first `count` */
    uint32_t *places; /* an element is picked if picks[places[element]] is that element */
} gltf_selection;

/* The accessor that `item` names, with `fewest` to `most` components. NULL if absent or wrong. */
gltf_accessor *fx_gltf_accessor(gltf_reader *g, const cJSON *item, int fewest, int most);

/* Element i goes to out + i * pitch. Fails on NaN and infinity. */
bool fx_gltf_read_floats(gltf_reader *g, const gltf_accessor *accessor,
                         const gltf_selection *selection, float *out, size_t pitch);
bool fx_gltf_read_indices(gltf_reader *g, const gltf_accessor *accessor, uint32_t *out);

/* ---- The parts of a file, in the order that they are read */

void fx_gltf_read_materials(gltf_reader *g);
void fx_gltf_read_meshes(gltf_reader *g);
void fx_gltf_read_lights(gltf_reader *g);
void fx_gltf_read_cameras(gltf_reader *g);
void fx_gltf_read_nodes(gltf_reader *g); /* with skins and scenes */
void fx_gltf_read_clips(gltf_reader *g);

#endif
