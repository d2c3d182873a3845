/* A figure and one of its clips, cut out of a model: just the nodes that carry its meshes, and
 * just the channels that change. */
#ifndef FX_ANIM_PUPPET_H
#define FX_ANIM_PUPPET_H

#include "anim/pose.h"

/* A range of a model's nodes. Those whose parents lie outside it count as roots. */
typedef struct fx_figure {
    const fx_model *model;
    int first_node, node_count;
    int node_offset; /* as in fx_player */
    int clip;
} fx_figure;

/* It owns its nodes, skins and keys, and borrows names, meshes and materials. Node 0 is added
 * above the roots, and clip 0 is the only one. It must not be moved once it is made. */
typedef struct fx_puppet {
    fx_model model;
    fx_hierarchy hierarchy;
} fx_puppet;

/* `hold` is NULL, or a channel for node 0. False if memory runs out. */
bool fx_puppet_init(fx_puppet *puppet, const fx_figure *figure, const fx_channel *hold,
                    fx_arena *arena);

bool fx_channel_changes(const fx_channel *channel);
bool fx_clip_changes(const fx_clip *clip);

#endif
