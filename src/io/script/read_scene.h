/* Reading a scene file, or a model file with its tags. */
#ifndef FX_IO_SCRIPT_READ_SCENE_H
#define FX_IO_SCRIPT_READ_SCENE_H

#include "anim/script.h"

/* A path that ends in .ini is a scene file. `model` and `script` start zeroed, and the script lives
 * in the model's arena. After a failure the model is fit only to be freed. */
bool fx_read_scene(const char *path, const fx_files *files, const fx_jobs *jobs, fx_model *model,
                   fx_script *script, fx_error *err);

#endif
