#include "io/read.h"

#include "io/assimp/import.h"
#include "io/bytes.h"
#include "io/gltf/gltf.h"
#include "io/model_limits.h"
#include "io/paths.h"

static bool read_by_format(const char *path, fx_bytes file, const fx_files *files, fx_model *model,
                           fx_error *err)
{
    if (!file.size)
        return fx_fail(err, FX_BAD_INPUT, "the file is empty");
    if (fx_starts_with(file, "version https://git-lfs"))
        return fx_fail(err, FX_BAD_INPUT, "this is a Git LFS pointer; fetch it with git lfs pull");
    if (fx_starts_with(file, "PK\3\4"))
        return fx_fail(err, FX_UNSUPPORTED, "this is a zip archive; unpack it first");
    if (fx_starts_with(file, "glTF") || fx_starts_with(file, "{") ||
        fx_has_extension(path, ".gltf") || fx_has_extension(path, ".glb"))
        return fx_read_gltf(path, file, files, model, err);
    static const char *const others[] = {".obj", ".fbx", ".dae",     ".ply",
                                         ".stl", ".md2", ".md5mesh", ".iqm"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (fx_has_extension(path, others[i]))
            return fx_read_with_assimp(path, others[i], file, files, model, err);
    return fx_fail(err, FX_UNSUPPORTED,
                   "not a format that Fixel reads; it takes .glb, .gltf, .obj, .fbx, .dae, .ply, "
                   ".stl, .md2, .md5mesh and .iqm");
}

bool fx_read_model(const char *path, const fx_files *files, const fx_jobs *jobs, fx_model *model,
                   fx_error *err)
{
    fx_bytes file;
    if (!fx_read_file(path, files, &file, err))
        return false;
    int first_node = model->node_count;
    bool ok = read_by_format(path, file, files, model, err);
    fx_release_file(files, file);
    ok = ok && fx_check_instances(model, first_node, err) &&
         (!jobs || fx_decode_images(model, jobs, err));
    return ok || fx_fail_in(err, "%s", path);
}
