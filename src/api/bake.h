/* A shot's bake, played once or as a crowd. */
#ifndef FX_API_BAKE_H
#define FX_API_BAKE_H

#include "anim/bake.h"

fx_box fx_crowd_bounds(const fx_bake *bake, int crowd);

/* Replaces the snapshot's instances, leaving room for one more. False if memory runs out. */
bool fx_crowd_play(const fx_shot *shot, const fx_camera *camera, fx_arena *arena,
                   fx_snapshot *snapshot);

#endif
