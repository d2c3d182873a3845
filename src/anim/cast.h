/* What a model puts into a snapshot: an instance for each primitive of each node that is shown,
 * and its lights. */
#ifndef FX_ANIM_CAST_H
#define FX_ANIM_CAST_H

#include "anim/pose.h"
#include "scene/snapshot.h"

#define FX_MAX_INSTANCES 2000000

typedef struct fx_cast {
    const fx_hierarchy *hierarchy;
    int instance_count;
    fx_instance *instances; /* at rest, in the nodes' order */
    int *primitives;        /* for each instance */
    int *main_joints;       /* for each primitive, the joint that carries most of it, or FX_NONE */
    int moving_count, light_count;
    int *moving; /* the instances that a pose can change */
    int *light_nodes;
} fx_cast;

/* `shapes` has one for each primitive that is shown, and `surfaces` one for each material. Reads
 * the model's geometry, which may be freed afterwards. */
bool fx_cast_init(fx_cast *cast, const fx_hierarchy *hierarchy, const fx_shape *const *shapes,
                  const fx_surface *const *surfaces, fx_arena *arena, fx_error *err);

/* One instance in a finished pose. False if memory runs out. */
bool fx_cast_instance(const fx_cast *cast, int index, fx_pose *pose, fx_instance *out);

/* Fills `out` from the pose's arena, leaving room behind both of its arrays for so many more. */
bool fx_cast_snapshot(const fx_cast *cast, fx_pose *pose, int spare_instances, int spare_lights,
                      fx_snapshot *out);

/* The same for the lights alone. */
bool fx_cast_lights(const fx_cast *cast, fx_pose *pose, int spare_lights, fx_snapshot *out);

#endif
