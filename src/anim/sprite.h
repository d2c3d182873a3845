/* Sprite sheets: a figure photographed from all round at each frame of its clip. */
#ifndef FX_ANIM_SPRITE_H
#define FX_ANIM_SPRITE_H

#include "anim/bake.h"

/* The time at which the picture that is shown at `time` was taken. */
double fx_sprite_frame_time(const fx_bake *bake, double time);

#endif
