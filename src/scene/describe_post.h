/* Turns a look into the integers of post-processing. */
#ifndef FX_SCENE_DESCRIBE_POST_H
#define FX_SCENE_DESCRIBE_POST_H

#include "raster/frame.h"

/* For the first exposure of a picture this many pixels high. */
fx_post fx_describe_post(const fx_look *look, int height);

/* How far the post's exposure moves the picture, in pixels. */
void fx_exposure_shift(const fx_post *post, double shift[2]);

/* How many mip levels finer a texture may be read, now that a pixel has several samples. */
int fx_sharpening_q8(const fx_look *look);

#endif
