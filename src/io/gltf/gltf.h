/* The glTF 2.0 reader. */
#ifndef FX_IO_GLTF_GLTF_H
#define FX_IO_GLTF_GLTF_H

#include "scene/model.h"

/* Appends `file`, which was read from `path`. The images are left waiting. */
bool fx_read_gltf(const char *path, fx_bytes file, const fx_files *files, fx_model *model,
                  fx_error *err);

#endif
