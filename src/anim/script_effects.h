/* The effects that a scene file gives to materials and to the world, and their state at a time. */
#ifndef FX_ANIM_SCRIPT_EFFECTS_H
#define FX_ANIM_SCRIPT_EFFECTS_H

#include "anim/keyed.h"
#include "anim/pose.h"
#include "scene/snapshot.h"

typedef struct fx_effect_keys {
    fx_keyed scroll_u, scroll_v, coat, rim, rings, creep, dissolve, fade, sway;
    fx_effects fixed;
} fx_effect_keys;

typedef struct fx_decal_keys {
    const char *picture;
    double corner[2], span[2], size[2], depth, flatten;
    fx_keyed color, alpha;
    int material; /* that holds the picture */
} fx_decal_keys;

typedef struct fx_placed_decal {
    int node;
    const fx_decal_keys *keys;
} fx_placed_decal;

typedef struct fx_environment_keys {
    const char *panorama;
    fx_keyed tint, turn;
    int material; /* likewise */
} fx_environment_keys;

struct fx_script;

fx_effect_state fx_effects_at(const fx_effect_keys *keys, fx_instant when);

/* False if memory runs out. */
bool fx_script_decals(const struct fx_script *script, double time, const fx_pose *pose,
                      fx_snapshot *snapshot);

#endif
