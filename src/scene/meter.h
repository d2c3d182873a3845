/* A light meter. It casts a few rays through a camera at the model's float geometry, once at load,
 * to learn how much light falls on what is seen. */
#ifndef FX_SCENE_METER_H
#define FX_SCENE_METER_H

#include "scene/snapshot.h"

typedef struct fx_metering {
    float exposure;   /* 1, unless the lights would then be far too bright or too dim */
    float emission;   /* 1, unless that exposure would put out every glowing surface */
    bool is_shut_out; /* a roof, dome or lampshade keeps nearly all the light from the view */
} fx_metering;

/* `primitives` gives the model's primitive for each instance. False if memory runs out. */
bool fx_meter(const fx_model *model, const fx_snapshot *snapshot, const int *primitives,
              const fx_camera *camera, fx_metering *out);

#endif
