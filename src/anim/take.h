/* A figure playing one clip as its file says: what every technique is baked from and measured
 * against. Its parts are the instances of its cast. */
#ifndef FX_ANIM_TAKE_H
#define FX_ANIM_TAKE_H

#include "anim/cast.h"
#include "anim/puppet.h"
#include "scene/framing.h"

typedef struct fx_take {
    fx_puppet puppet;
    fx_cast cast;
    double seconds;
    int64_t vertex_count; /* of all the parts */
    fx_profile outline;   /* over the clip */
    bool is_held;         /* the clip travels, and that has been taken out */
    bool moves_nodes, moves_weights, has_skin;
} fx_take;

/* `shapes` and `surfaces` are as for fx_cast_init. The model's geometry must outlive the take. */
bool fx_take_init(fx_take *take, const fx_figure *figure, const fx_shape *const *shapes,
                  const fx_surface *const *surfaces, bool in_place, fx_arena *arena, fx_error *err);

/* A puppet of the caller's own that moves just as the take does. */
bool fx_take_copy_puppet(const fx_take *take, fx_puppet *out, fx_arena *arena);

static inline const fx_primitive *fx_take_primitive(const fx_take *take, int part)
{
    return &take->puppet.model.primitives[take->cast.primitives[part]];
}

/* The parts at `time`, which is not looped. NULL if memory runs out. */
fx_instance *fx_take_parts(const fx_take *take, double time, fx_arena *arena);

/* Where up to `most` evenly chosen vertices are at `time`: always the same ones. */
typedef struct fx_points {
    int count;
    double (*at)[3]; /* NULL if memory ran out */
} fx_points;

fx_points fx_take_points(const fx_take *take, double time, int most, fx_arena *arena);

#endif
