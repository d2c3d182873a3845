/* A scene's portals, mirrors, tunnels and tinted air, and what they do to a moment. */
#ifndef FX_EFFECTS_PORTAL_PORTALS_H
#define FX_EFFECTS_PORTAL_PORTALS_H

#include "anim/script.h"
#include "scene/air_box.h"
#include "scene/portal.h"

#define FX_MAX_PORTALS 256
#define FX_MAX_APERTURE_TRIANGLES 1024

typedef enum fx_portal_kind { FX_PORTAL_LINKED, FX_PORTAL_MIRROR, FX_PORTAL_TUNNEL } fx_portal_kind;

typedef struct fx_opening_keys {
    int depth;
    double rim_width, rim_speed;
    fx_keyed tint, fade_color, rim;
} fx_opening_keys;

typedef struct fx_portal_source {
    fx_portal_kind kind;
    const fx_opening_keys *keys;
    const fx_aperture *aperture;
    int node, exit_node, rim_node; /* the last two may be FX_NONE */
} fx_portal_source;

typedef struct fx_air_keys {
    double size[3];
    fx_keyed color, density;
} fx_air_keys;

typedef struct fx_air_source {
    const fx_air_keys *keys;
    int node;
} fx_air_source;

/* Each field is a portal's index plus 1, or 0 for none. */
typedef struct fx_node_role {
    int tunnel;  /* that it is inside */
    int carrier; /* that it goes through */
} fx_node_role;

typedef struct fx_portal_set {
    int source_count, air_count, role_count;
    fx_portal_source *sources;
    fx_air_source *airs;
    fx_node_role *roles; /* for each node, once fx_portals_finish has passed them down */
} fx_portal_set;

/* The script's, which is made if it has none yet. NULL if memory runs out. */
fx_portal_set *fx_need_portal_set(fx_script *script, fx_arena *arena);

/* Once the model has all its nodes. False if memory runs out. */
bool fx_portals_finish(fx_portal_set *set, fx_model *model);

static inline fx_node_role fx_role_of(const fx_portal_set *set, int node)
{
    return node >= 0 && node < set->role_count ? set->roles[node] : (fx_node_role){0};
}

/* The tunnel that a portal leads into, counted as in a role. */
static inline int fx_space_beyond(const fx_portal_set *set, int index)
{
    const fx_portal_source *source = &set->sources[index];
    return source->kind == FX_PORTAL_TUNNEL   ? index + 1
           : source->kind == FX_PORTAL_MIRROR ? fx_role_of(set, source->node).tunnel
                                              : fx_role_of(set, source->exit_node).tunnel;
}

/* Fills all of a portal but `beyond`. False if it is hidden or has been scaled to nothing. */
bool fx_place_portal(const fx_script *script, int index, double time, const fx_pose *pose,
                     fx_portal *out);

/* Adds the portals to a snapshot that is otherwise whole. False if memory runs out. */
bool fx_portals_dress(const fx_script *script, double time, const fx_pose *pose, bool shares_lights,
                      fx_snapshot *snapshot);

/* ---- carry.c */

/* Moves or copies what is passing through a portal to its far side. `portals` has one for each
 * source, with no aperture if it is hidden. `spaces` gets the tunnel of each instance, then of each
 * light. */
bool fx_carry_things(const fx_portal_set *set, const fx_portal *portals, fx_arena *arena,
                     fx_snapshot *snapshot, int **spaces);

/* ---- travel.c. Both are false if memory runs out. */

/* Takes a camera through whatever portals lie on the way from `from` to its eye. */
bool fx_portals_step(const fx_script *script, double time, const fx_pose *pose,
                     const double from[3], fx_camera *camera);

/* Likewise for the script's camera, along the whole of its path until `time`. */
bool fx_portals_follow_path(const fx_script *script, double time, const fx_pose *pose,
                            fx_camera *camera);

/* ---- rim.c */

#define FX_RIM_TARGETS 6

/* Flames round the edge of an opening. False if memory runs out. */
bool fx_make_rim(const fx_aperture *aperture, double width, fx_arena *arena, fx_primitive *out);
fx_material fx_rim_material(void);
bool fx_animate_rim(const fx_opening_keys *keys, fx_instant when, fx_arena *arena,
                    fx_instance *instance);

#endif
