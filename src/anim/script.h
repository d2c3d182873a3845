/* What a scene file adds to a model, and its state at a time. The structs named *_keys are filled
 * straight from the file, and docs/scene-reference.md describes their fields. */
#ifndef FX_ANIM_SCRIPT_H
#define FX_ANIM_SCRIPT_H

#include "anim/cast.h"
#include "anim/keyed.h"
#include "anim/script_effects.h"

typedef struct fx_scene_keys {
    int version;
    const char *include;
    double length;
    bool loop, shadows;
    fx_keyed ambient, exposure, background, bloom;
    int tonemap;
} fx_scene_keys;

typedef struct fx_fog_keys {
    fx_keyed color, density, height, falloff, billows;
    double billow_size, wind[3];
} fx_fog_keys;

typedef struct fx_caption_keys {
    const char *text, *detail;
    double start, end;
} fx_caption_keys;

typedef struct fx_place_keys {
    const char *parent;
    fx_keyed position, rotation, scale, visible;
    bool shadow;
} fx_place_keys;

/* Where a node is put. */
typedef struct fx_move {
    int node;
    const fx_place_keys *keys;
    double offset[3], turn[3], scale; /* how this copy differs from the keys */
    bool is_relative;                 /* on top of the pose that the node has from its model */
} fx_move;

typedef struct fx_light_keys {
    int type;
    fx_keyed color, intensity, direction, range, angle, softness;
    const char *pattern;
    int pattern_material;
} fx_light_keys;

typedef struct fx_tint {
    fx_keyed color, alpha, emission, glow, alpha_cutoff, roughness, metalness;
    const fx_effect_keys *effects; /* may be NULL */
} fx_tint;

/* All the copies of one placed model share these, and so their bakes. */
typedef struct fx_technique_keys {
    int technique, angles, sprite_fps, sprite_size, bake_rate, bits, targets, weights;
    bool dual_quaternion;
    bool is_imposed;  /* by the caller: where it does not apply, the model plays as it is */
    const char *file; /* and line, for messages */
    int line;
    fx_bake *bakes[2]; /* of the clip and the next; NULL: it plays as the file has it */
} fx_technique_keys;

/* One placed copy of a model that plays clips. */
typedef struct fx_actor {
    fx_player player; /* without its times and its fade */
    int holder;       /* the node that places it */
    fx_technique_keys *technique;
    double speed, offset, next_speed, next_offset;
    bool loop, next_loop;
    fx_keyed fade;
} fx_actor;

typedef struct fx_camera_keys {
    const char *parent, *follow;
    fx_keyed position, target, roll, fov;
    double ortho_height, near_plane, far_plane, start;
} fx_camera_keys;

typedef struct fx_script_camera {
    const fx_camera_keys *keys;
    int eye_node, target_node; /* whose spaces those are in; FX_NONE: the world's */
} fx_script_camera;

typedef struct fx_shake_keys {
    double start, seconds, trauma, angle, frequency;
} fx_shake_keys;

typedef struct fx_sky {
    int primitive;
    fx_keyed turn, tint;
} fx_sky;

typedef struct fx_script_node {
    double delay; /* seconds that it lives in the past */
    uint32_t seed;
    const fx_keyed *visible; /* NULL unless that changes */
} fx_script_node;

/* A zeroed script does nothing. It lives in its model's arena. */
typedef struct fx_script {
    const fx_scene_keys *scene; /* NULL for a model file, which may still have tags */
    const fx_fog_keys *fog;
    const fx_sky *sky;
    const fx_environment_keys *environment;
    const fx_surface *const *surfaces; /* for each material, once they are made */
    int decal_count;
    fx_placed_decal *decals;
    struct fx_waters *waters;      /* NULL if it has none */
    struct fx_portal_set *portals; /* NULL if there are none */
    struct fx_terrain *terrain;    /* likewise */
    bool changes;                  /* something in it depends on the time */
    bool hides_nodes;              /* some node has a `visible` */
    int baked_instance_count;      /* the most that bakes add to a snapshot */
    int move_count, actor_count, camera_count, shake_count, caption_count;
    fx_move *moves;
    fx_actor *actors;
    fx_script_camera *cameras;
    fx_shake_keys *shakes;
    fx_caption_keys *captions;
    int emitter_count;
    struct fx_emitter *emitters;
    /* These go by the model's indices, and may end early. An entry may be NULL. */
    int node_count, light_count, tint_count;
    fx_script_node *nodes;
    const fx_light_keys **lights;
    const fx_tint **tints; /* for materials */
} fx_script;

/* A shot's time as the script counts it. The functions below take this time. */
double fx_script_time(const fx_script *script, double time);
fx_instant fx_script_instant(const fx_script *script, int node, double time);

/* Whether a node and all above it are visible. */
bool fx_script_shows(const fx_script *script, const fx_model *model, int node, double time);

/* Sets the nodes that the script moves, for fx_hierarchy_init. */
void fx_script_mark_movers(const fx_script *script, bool *is_moved);

/* A move's placement, by itself. */
fx_local fx_move_local(const fx_move *move, fx_instant when);

/* Plays the actors and makes the moves, in a pose that is begun and not finished. This and the
 * next fail only if memory runs out. */
bool fx_script_pose(const fx_script *script, double time, fx_pose *pose);

/* Brings a cast's snapshot to the time: sets its lights and materials, drops what is hidden and
 * plays the bakes, for which it must have room. */
bool fx_script_dress(const fx_script *script, double time, const fx_cast *cast, fx_pose *pose,
                     const fx_camera *camera, const fx_look *look, fx_snapshot *snapshot);

/* Finishes an instance that has the sky's shape and surface. */
bool fx_script_sky(const fx_script *script, double time, const fx_model *model, fx_arena *arena,
                   fx_instance *instance);

void fx_light_at(const fx_light_keys *keys, fx_instant when, fx_light *light);
void fx_tint_at(const fx_tint *tint, fx_instant when, fx_material *material);

/* ---- script_bakes.c */

void fx_script_impose(fx_script *script, fx_technique technique, const int knobs[FX_KNOB_COUNT]);

/* The model must still have its geometry. Free the bakes even if this fails. */
bool fx_script_bake(fx_script *script, const fx_model *model, const fx_shape *const *shapes,
                    const fx_surface *const *surfaces, fx_error *err);
void fx_script_free_bakes(fx_script *script);

/* Appends the bake of whichever of the player's clips is the stronger, which must exist. */
bool fx_actor_play_bake(const fx_actor *actor, const fx_player *player, const fx_pose *pose,
                        const fx_camera *camera, const fx_look *look, fx_snapshot *snapshot);

/* ---- script_view.c */

/* The script must have a camera. */
const fx_script_camera *fx_script_camera_in_use(const fx_script *script, double time);
fx_camera fx_script_camera_at(const fx_script *script, double time, const fx_pose *pose);
void fx_script_shake(const fx_script *script, double time, fx_camera *camera);

/* The look that a scene file asks for. */
fx_look fx_script_look(const fx_script *script, double time);

/* Moves on the parts of `look` that are as the script has them at time 0, and leaves those that
 * the caller has changed. */
void fx_script_update_look(const fx_script *script, double time, fx_look *look);

fx_caption fx_script_caption(const fx_script *script, double time);

#endif
