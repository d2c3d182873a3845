/* Images for the model readers. read.h has the calls that decode them. */
#ifndef FX_IO_IMAGES_H
#define FX_IO_IMAGES_H

#include "io/read.h"

/* Appends an image that waits to be decoded, with a copy of `bytes`. FX_NONE: see `err`. */
int fx_add_image(const char *name, fx_bytes bytes, fx_model *model, fx_error *err);

/* Adds the texture that the model file `from` calls `name`: there, or else by its last part, beside
 * the model or in a folder of textures, or else as another kind of picture. One that is missing is
 * a warning, and `image` FX_NONE. */
bool fx_find_texture(const char *from, const char *name, const fx_files *files, fx_model *model,
                     int *image, fx_error *err);

/* Fills in the size from the header of `encoded`, and checks it. An error gives the cause alone. */
bool fx_measure_image(fx_image *image, fx_error *err);
bool fx_unpack_image(fx_image *image, fx_error *err); /* fills in `rgba`, once it is measured */
void fx_drop_encoded(fx_image *image);

/* Refuses more texels than files of that size could fairly hold. */
bool fx_check_texels(uint64_t texels, uint64_t bytes, fx_error *err);

/* Measures and decodes a grey image as 16 bits a pixel, from malloc. NULL: see `err`. */
uint16_t *fx_unpack_heightmap(fx_image *image, fx_error *err);

/* The same, the other way, as a PNG. It is in pictures.c. */
bool fx_write_heightmap(const uint16_t *samples, int width, int height, fx_sink sink,
                        fx_error *err);

#endif
