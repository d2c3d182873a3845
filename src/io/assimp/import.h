/* Formats other than glTF, through Assimp, which is loaded only when a file needs it. */
#ifndef FX_IO_ASSIMP_IMPORT_H
#define FX_IO_ASSIMP_IMPORT_H

#include "scene/model.h"

/* Appends `file`, which was read from `path`. `extension` is in lower case, such as ".obj".
 * Images are left waiting. Without Assimp, the error says what to install or how to convert. */
bool fx_read_with_assimp(const char *path, const char *extension, fx_bytes file,
                         const fx_files *files, fx_model *model, fx_error *err);

#endif
