/* What the parts of the Assimp reader share. Assimp has checked the scene's indices. */
#ifndef FX_IO_ASSIMP_IMPORTER_H
#define FX_IO_ASSIMP_IMPORTER_H

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <assimp/version.h>

#include "io/model_limits.h"

/* Assimp knows the model by this name and its extension, so it sees no folder and no odd letters.
 */
#define FX_ASSIMP_STEM "fixel-model"

#define FX_ASSIMP_FUNCTIONS(X)                                                                     \
    X(aiGetVersionMinor)                                                                           \
    X(aiCreatePropertyStore)                                                                       \
    X(aiSetImportPropertyInteger)                                                                  \
    X(aiReleasePropertyStore)                                                                      \
    X(aiImportFileExWithProperties)                                                                \
    X(aiGetErrorString)                                                                            \
    X(aiReleaseImport)                                                                             \
    X(aiGetMaterialFloatArray)                                                                     \
    X(aiGetMaterialIntegerArray)                                                                   \
    X(aiGetMaterialString)

typedef struct named_node {
    const struct aiNode *source;
    int node; /* in the model */
    /* The nodes that hold its meshes: itself, or a child for each if it has several. */
    int first_part;
} named_node;

typedef struct importer {
    const char *path, *extension;
    fx_bytes file;
    const fx_files *files;
    fx_model *model;
    fx_error *err;
    fx_arena scratch;
#define FX_ASSIMP_POINTER(name) __typeof__(name) *(name);
    FX_ASSIMP_FUNCTIONS(FX_ASSIMP_POINTER)
    const struct aiScene *scene;
    int first_material, first_mesh, first_node; /* in the model */
    int *embedded_images;                       /* likewise, for each of the scene's textures */
    bool has_mtl;
    struct packed_image *packed; /* those made so far */
    uint64_t texels;             /* decoded or made ahead of the rest */
    uint64_t image_bytes;        /* of the files of the model's first `counted_images` */
    int counted_images;
    int named_count;
    named_node *named; /* sorted by name */
} importer;

/* ---- files.c */

/* Runs Assimp with every file that it opens read through `files`. NULL: see `err`. */
const struct aiScene *fx_assimp_open(importer *im, unsigned steps,
                                     const struct aiPropertyStore *properties);

/* ---- wavefront.c */

/* The text in the form that Assimp reads correctly, from malloc, or NULL. */
uint8_t *fx_tidy_wavefront(fx_bytes text, bool is_mtl, size_t *size);
bool fx_mtl_defines(const importer *im, const struct aiMaterial *material);

typedef struct mtl_options {
    double offset[3], scale[3], strength;
    bool is_clamped;
} mtl_options;

/* Cuts them off the name of a map. Another format's has none, and gives the defaults. */
mtl_options fx_take_mtl_options(struct aiString *name);

/* ---- facing.c */

/* What must follow the root's own matrix for the model to stand upright and face +Z. */
bool fx_assimp_find_turn(importer *im, const fx_affine *root, fx_affine *out);

/* ---- textures.c */

bool fx_assimp_find_image(importer *im, const char *name, int *image);

/* Says whether the image is grey. A damaged one is a warning, and becomes FX_NONE. */
bool fx_assimp_is_grey(importer *im, int *image, bool *out);

typedef enum packing {
    PACK_METALNESS,  /* blue into blue */
    PACK_GLOSSINESS, /* green into alpha */
    PACK_OPACITY,    /* alpha into alpha or, if that is opaque everywhere, green */
} packing;

/* Gives `map` a copy of its image with one channel from `other`'s. No image counts as white. */
bool fx_assimp_pack(importer *im, fx_map *map, const fx_map *other, packing how);

/* ---- nodes.c */

const void *fx_assimp_setting(const struct aiScene *scene, const char *key, aiMetadataType type);
bool fx_assimp_read_nodes(importer *im);
const named_node *fx_assimp_find_node(const importer *im, const char *name); /* or NULL */
bool fx_assimp_matrix(const struct aiMatrix4x4 *matrix, fx_affine *out);     /* false: not finite */

/* ---- The rest, in the order that they are read */

bool fx_assimp_read_materials(importer *im);
bool fx_assimp_read_meshes(importer *im);
bool fx_assimp_read_clips(importer *im);

#define ASSIMP_WARN(im, ...) (fx_model_warn((im)->model, __VA_ARGS__) || fx_fail_memory((im)->err))

#endif
