/* Choosing the few poses of a clip from which the rest are best blended. */
#ifndef FX_ANIM_KEY_POSES_H
#define FX_ANIM_KEY_POSES_H

#include "anim/take.h"

typedef struct fx_key_poses {
    int key_count;  /* the first is at time 0, and the last at the clip's end */
    int pose_count; /* one fewer if the clip ends as it began: the last key is then pose 0 */
    float *times;
} fx_key_poses;

/* Chooses up to `most` poses, among evenly spaced samples of the clip, so that blending each with
 * the next has the least squared error at the vertices. False if memory runs out. */
bool fx_choose_key_poses(const fx_take *take, int most, fx_arena *arena, fx_arena *scratch,
                         fx_key_poses *out);

#endif
