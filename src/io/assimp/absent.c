/* Takes the place of the rest of this folder in a build without Assimp. */
#include "io/assimp/import.h"

bool fx_read_with_assimp(const char *path, const char *extension, fx_bytes file,
                         const fx_files *files, fx_model *model, fx_error *err)
{
    (void)path, (void)file, (void)files, (void)model;
    return fx_fail(err, FX_UNSUPPORTED,
                   "%s files need Assimp, which this build lacks; convert the file to .glb with "
                   "Blender or `assimp export IN OUT.glb`, or on Linux install libassimp-dev "
                   "and rebuild",
                   extension);
}
