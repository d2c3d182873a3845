/* How much room a model takes, at rest and over each clip: for a camera and a floor that stay
 * still while it moves. */
#ifndef FX_ANIM_EXTENT_H
#define FX_ANIM_EXTENT_H

#include "anim/cast.h"

typedef struct fx_extents {
    fx_box rest;
    fx_box *clips;
    bool has_ground; /* far larger than the rest, and so left out of the boxes, as a sky dome is */
} fx_extents;

/* Reads the model's geometry. Unless `over_clips`, every clip gets the box of the rest pose.
 * With it the boxes are for framing, and leave out a sky dome. False if memory runs out. */
bool fx_extents_init(fx_extents *extents, const fx_cast *cast, bool over_clips, fx_arena *arena);

static inline const fx_box *fx_extent_of(const fx_extents *extents, int clip)
{
    return clip == FX_NONE ? &extents->rest : &extents->clips[clip];
}

#endif
