/* Ground that can be sculpted: its heights, the meshes made from them, and its history. */
#ifndef FX_EFFECTS_TERRAIN_TERRAIN_H
#define FX_EFFECTS_TERRAIN_TERRAIN_H

#include "anim/pose.h"
#include "effects/terrain/heights.h"
#include "scene/snapshot.h"

#define FX_CHUNK_TILES 16
#define FX_MAX_TERRAIN_CHUNKS 100 /* a side */
#define FX_CHUNK_LEVELS 5         /* level n has every 2^n-th sample */
#define FX_CASTER_LEVEL 2
#define FX_CASTER_CHUNKS 10 /* a side */

typedef struct fx_terrain_keys {
    const char *material, *heightmap, *saved, *carries;
    int chunks;
    double tile, center[2], low, high, coat_heights[2], detail, shadow_range;
    bool shadow;
} fx_terrain_keys;

typedef struct fx_chunk {
    fx_arena arena;
    const fx_shape *levels[FX_CHUNK_LEVELS];
    float errors[FX_CHUNK_LEVELS]; /* metres from the full surface; they never shrink */
} fx_chunk;

/* What casts the shadows of many chunks. It is never drawn, and lies just under their surface at
 * each level up to its own, so it cannot speckle them. */
typedef struct fx_terrain_caster {
    fx_arena arena;
    const fx_shape *shape;
} fx_terrain_caster;

/* Samples from `min` to `max`, both included. */
typedef struct fx_patch {
    int min[2], max[2];
} fx_patch;

/* It lives in its model's arena, but for what fx_terrain_free releases. */
struct fx_terrain {
    const fx_terrain_keys *keys;
    fx_heights heights;
    int material, node;
    int rider_count, *riders; /* nodes whose y is counted from the ground */
    fx_terrain_info info;

    const fx_surface *surface;
    int chunk_count[2], caster_count[2];
    fx_chunk *chunks;
    fx_terrain_caster *casters;
    /* Parts are numbered with the casters first, and then the chunks. */
    int stale_count, *stale_parts;
    bool *is_stale;
    struct fx_history *history; /* NULL until it is first sculpted */
};

/* ---- chunks.c */

/* Free the terrain even if this fails. */
bool fx_terrain_build(fx_terrain *terrain, const fx_surface *surface, const fx_jobs *jobs,
                      fx_error *err);
void fx_terrain_free(fx_terrain *terrain);

/* Marks the meshes that depend on those samples, and remakes all that are marked. After a failure
 * some are as they were, and still marked. */
void fx_terrain_mark_stale(fx_terrain *terrain, fx_patch changed);
bool fx_terrain_rebuild(fx_terrain *terrain, fx_error *err);

/* ---- terrain.c */

int fx_terrain_instance_count(const fx_terrain *terrain); /* the most; 0 for NULL */
fx_box fx_terrain_bounds(const fx_terrain *terrain);

/* Lifts the riders on to the ground, in a pose that is not finished. */
void fx_terrain_carry(const fx_terrain *terrain, fx_pose *pose);

/* Appends each chunk at the level that suits the camera, and the casters near it. */
void fx_terrain_dress(const fx_terrain *terrain, const fx_camera *camera, double coarseness,
                      fx_snapshot *snapshot);

/* ---- history.c */

/* Call it before those samples change. It begins a stroke if none is open. */
bool fx_history_keep(fx_terrain *terrain, fx_patch patch, fx_error *err);
void fx_history_free(fx_terrain *terrain);

#endif
