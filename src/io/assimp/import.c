#include "io/assimp/import.h"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <dlfcn.h>
#include <string.h>

#include "io/assimp/importer.h"

static bool find_function(void *library, const char *name, void *pointer)
{
    void *address = dlsym(library, name);
    memcpy(pointer, &address, sizeof address);
    return address != NULL;
}

/* Assimp's structures change between minor versions that share one file name. */
static bool bind_functions(importer *im, void *library)
{
    bool ok = library != NULL;
#define BIND(name) ok = ok && find_function(library, #name, &im->name);
    FX_ASSIMP_FUNCTIONS(BIND)
    if (ok && im->aiGetVersionMinor() == FX_ASSIMP_MINOR)
        return true;
    const char *cause = ok ? NULL : dlerror();
    fx_fail(im->err, FX_UNSUPPORTED,
            "%s files need Assimp %d.%d, which cannot be loaded (%.200s); install it, or convert "
            "the file to .glb with Blender",
            im->extension, FX_ASSIMP_MAJOR, FX_ASSIMP_MINOR,
            cause ? cause : FX_ASSIMP_LIBRARY " is another version");
    return false;
}

static bool is_any_of(const char *extension, const char *list)
{
    return strstr(list, extension) != NULL;
}

static void import_scene(void *arg)
{
    importer *im = arg;
    unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate |
                     aiProcess_SortByPType | aiProcess_GlobalScale;
    /* PLY shares its vertices already, and STL is flat, so it shares none. */
    if (!is_any_of(im->extension, ".ply.stl"))
        steps |= aiProcess_JoinIdenticalVertices;
    /* These store few or no normals, and their engines smooth them. */
    if (is_any_of(im->extension, ".md5mesh.iqm"))
        steps |= aiProcess_GenSmoothNormals;
    struct aiPropertyStore *properties = im->aiCreatePropertyStore();
    /* Pivot nodes would come between the joints, and differ from one file of clips to the next. */
    im->aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    im->aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    im->scene = fx_assimp_open(im, steps, properties);
    /* The steps reject a cloud of points, which needs none of them. */
    if (!im->scene && is_any_of(im->extension, ".ply.obj") &&
        strstr(im->aiGetErrorString(), "no faces"))
        im->scene = fx_assimp_open(im, 0, properties);
    im->aiReleasePropertyStore(properties);
}

/* A rehearsal doubles the time, which is spared for large files where the parser is careful. */
static bool import_safely(importer *im)
{
    enum { LARGE_FILE = 4 << 20 };
    bool is_spared = im->file.size > LARGE_FILE && is_any_of(im->extension, ".obj.fbx.dae.stl");
    if (im->files->rehearse && !is_spared && !im->files->rehearse(import_scene, im, im->file.size))
        return fx_fail(im->err, FX_BAD_INPUT, "the %s file is damaged or cut short", im->extension);
    import_scene(im);
    return im->scene != NULL;
}

static bool convert_scene(importer *im)
{
    const struct aiScene *scene = im->scene;
    if (!scene->mRootNode || !(scene->mNumMeshes || scene->mNumAnimations))
        return fx_fail(im->err, FX_BAD_INPUT, "it holds no mesh and no animation");
    if ((scene->mNumLights || scene->mNumCameras) &&
        !ASSIMP_WARN(im, "lights and cameras are ignored in %s files", im->extension))
        return false;
    return fx_assimp_read_nodes(im) && fx_assimp_read_materials(im) && fx_assimp_read_meshes(im) &&
           fx_assimp_read_clips(im);
}

bool fx_read_with_assimp(const char *path, const char *extension, fx_bytes file,
                         const fx_files *files, fx_model *model, fx_error *err)
{
    importer im = {
        .path = path,
        .extension = extension,
        .file = file,
        .files = files,
        .model = model,
        .err = err,
        .first_material = model->material_count,
        .first_mesh = model->mesh_count,
        .first_node = model->node_count,
    };
    void *library = dlopen(FX_ASSIMP_LIBRARY, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    bool ok = bind_functions(&im, library) && import_safely(&im) && convert_scene(&im);
    if (im.scene)
        im.aiReleaseImport(im.scene);
    if (library)
        dlclose(library);
    fx_arena_free(&im.scratch);
    return ok;
}
