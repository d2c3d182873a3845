/* Posing a model's nodes: begin at rest, play any number of clips, and finish.
 *
 * Only the movers, which are the nodes that some clip moves, those with morph targets and all below
 * them, cost anything in a frame. The others keep the placements that were worked out at load. */
#ifndef FX_ANIM_POSE_H
#define FX_ANIM_POSE_H

#include "scene/model.h"

typedef struct fx_local {
    double translation[3];
    float rotation[4], scale[3];
} fx_local;

typedef struct fx_mover {
    int node, parent;
    int first_weight; /* in a pose's weights; they end where the next mover's begin */
    const fx_affine *matrix;
} fx_mover;

/* What posing needs of a model, prepared once. */
typedef struct fx_hierarchy {
    const fx_model *model;
    fx_affine *rest_worlds; /* for each node */
    int *slots;             /* for each node, its index among the movers, or FX_NONE */
    int mover_count;
    fx_mover *movers; /* in the nodes' order, and one more that ends the weights */
    fx_local *rest_locals;
    float *rest_weights;
    int **twins; /* for each clip and channel, the first channel with the very same keys */
    int most_channels;
} fx_hierarchy;

/* One clip on a range of nodes, which holds every node that its clips move. */
typedef struct fx_player {
    int first_node, node_count;
    int node_offset; /* added to the clips' nodes, for a copy of them that `also_moved` marked */
    int clip;        /* FX_NONE: the rest pose */
    double time;     /* not looped: before the first key or after the last, that key holds */
    double fade;     /* 0 to 1: how far the pose has gone over to `next_clip` at `next_time` */
    int next_clip;
    double next_time;
} fx_player;

typedef struct fx_pose {
    const fx_hierarchy *hierarchy;
    fx_arena *arena;
    fx_local *locals; /* for each mover */
    float *weights;
    fx_affine *worlds;        /* for each mover, once the pose is finished */
    const fx_affine **joints; /* for each skin; NULL until it is asked for */
    float (*values)[4];       /* for each channel of the clip being played */
} fx_pose;

/* `also_moved` is NULL, or marks nodes that the caller will move through fx_pose_local. */
bool fx_hierarchy_init(fx_hierarchy *hierarchy, const fx_model *model, const bool *also_moved,
                       fx_arena *arena);

/* A pose lives in `arena`. The functions that can fail do so only if memory runs out. */
bool fx_pose_begin(fx_pose *pose, const fx_hierarchy *hierarchy, fx_arena *arena);
bool fx_pose_play(fx_pose *pose, const fx_player *player);
fx_local *fx_pose_local(fx_pose *pose, int node); /* NULL unless the node is a mover */
void fx_pose_set_targets(fx_pose *pose, const fx_morph_setting *settings, int count);
void fx_pose_finish(fx_pose *pose);

/* All of the above for one clip on the whole model. `time` is not looped. */
bool fx_pose_clip(fx_pose *pose, const fx_hierarchy *hierarchy, int clip, double time,
                  fx_arena *arena);

static inline const fx_affine *fx_pose_world(const fx_pose *pose, int node)
{
    int slot = pose->hierarchy->slots[node];
    return slot == FX_NONE ? &pose->hierarchy->rest_worlds[node] : &pose->worlds[slot];
}

const float *fx_pose_weights(const fx_pose *pose, int node); /* NULL if it has no morph targets */
const fx_affine *fx_pose_joints(fx_pose *pose, int skin);    /* world times inverse bind */

/* A morph target's own name, or else its number, which is written to `spare`. */
const char *fx_target_name(const fx_mesh *mesh, int target, char spare[16]);

#endif
