/* A round floor for a lone model to stand on. */
#ifndef FX_SCENE_FLOOR_H
#define FX_SCENE_FLOOR_H

#include "scene/snapshot.h"

/* A disc of radius 1 about the origin, facing up. */
bool fx_floor_create(fx_instance *floor, fx_arena *arena, fx_error *err);

/* The floor, placed under `bounds` and wide enough for their shadow. */
fx_instance fx_floor_under(const fx_instance *floor, const fx_box *bounds);

#endif
