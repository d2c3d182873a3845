/* The cap on a texture's size. */
#ifndef FX_IO_SHRINK_H
#define FX_IO_SHRINK_H

#include "scene/model.h"

/* Halves a decoded image until it fits in `side` by twice `side`, either way up. 0: no cap. */
void fx_shrink_image(fx_image *image, int side);

#endif
