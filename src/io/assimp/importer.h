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
    int named_count;
    named_node *named; /* sorted by name */
} importer;

/* ---- files.c */

/* Runs Assimp with every file that it opens read through `files`. NULL: see `err`. */
const struct aiScene *fx_assimp_open(importer *im, unsigned steps,
                                     const struct aiPropertyStore *properties);

/* ---- nodes.c */

bool fx_assimp_read_nodes(importer *im);
const named_node *fx_assimp_find_node(const importer *im, const char *name); /* or NULL */
bool fx_assimp_matrix(const struct aiMatrix4x4 *matrix, fx_affine *out);     /* false: not finite */

/* ---- The rest, in the order that they are read */

bool fx_assimp_read_materials(importer *im);
bool fx_assimp_read_meshes(importer *im);
bool fx_assimp_read_clips(importer *im);

#define ASSIMP_WARN(im, ...) (fx_model_warn((im)->model, __VA_ARGS__) || fx_fail_memory((im)->err))

#endif
