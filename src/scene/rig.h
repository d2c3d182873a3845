/* The lights and the look for a file that has none of its own. */
#ifndef FX_SCENE_RIG_H
#define FX_SCENE_RIG_H

#include "scene/snapshot.h"

#define FX_RIG_LIGHTS 2

/* A warm key that stays put and casts shadows, and a cool fill that follows the camera and casts
 * none. So whatever is seen is lit, from any side and under any roof. */
void fx_default_rig(const fx_camera *camera, fx_placed_light out[FX_RIG_LIGHTS]);

/* The ambient light in it looks the same at any exposure. */
fx_look fx_default_look(float exposure);

#endif
