/* Reading models and images into an fx_model. */
#ifndef FX_IO_READ_H
#define FX_IO_READ_H

#include "scene/model.h"

/* Appends a model file's content to `model`, offsetting every index, so the counts before and after
 * give its ranges. Its roots have no parent. After a failure the model is fit only to be freed.
 * With `jobs` NULL, the images wait for fx_decode_images. */
bool fx_read_model(const char *path, const fx_files *files, const fx_jobs *jobs, fx_model *model,
                   fx_error *err);

/* Appends an image that waits for fx_decode_images, unless the model has that path already.
 * Returns its index, or FX_NONE with `err` naming the file. */
int fx_add_image_file(const char *path, const fx_files *files, fx_model *model, fx_error *err);

/* Decodes, in parallel, the waiting images that a material's map names. A damaged one becomes a
 * warning, and its maps FX_NONE. To spare a replaced material's images, overwrite it first. */
bool fx_decode_images(fx_model *model, const fx_jobs *jobs, fx_error *err);

/* The path of `name`, taken from the folder of the file `from`. Backslashes count as slashes.
 * Returns NULL and fills `err` if `name` is a URL or an absolute path. */
char *fx_resolve_path(const char *from, const char *name, fx_arena *arena, fx_error *err);

#endif
