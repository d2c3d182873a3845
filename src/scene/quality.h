/* What a quality preset leaves out of a view. */
#ifndef FX_SCENE_QUALITY_H
#define FX_SCENE_QUALITY_H

#include "scene/snapshot.h"

fx_look fx_look_at_quality(const fx_look *look);

/* These return what they were given, or a cheaper copy; and NULL if memory runs out. */
const struct fx_finish *fx_finish_at_quality(const fx_instance *instance, fx_quality quality,
                                             fx_arena *arena);
const fx_snapshot *fx_lights_at_quality(const fx_snapshot *snapshot, const double eye[3],
                                        fx_quality quality, fx_arena *arena);

#endif
