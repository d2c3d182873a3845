/* Vertex animation: every vertex of a primitive at each of a clip's frames, quantised.
 *
 * A vertex in one frame is a string of bits, low bits first, cut into 16-bit words: x, y and z,
 * then the normal and the tangent if the primitive has them. A coordinate counts steps across that
 * frame's own box, and a direction's parts count steps from -1 to 1. */
#ifndef FX_SCENE_FRAMES_H
#define FX_SCENE_FRAMES_H

#include "scene/model.h"

typedef struct fx_frame_grid {
    float low[3], step[3];
} fx_frame_grid;

struct fx_vertex_frames {
    int frame_count, vertex_count;
    int bits, direction_bits; /* for each part of a position, and of a normal or tangent */
    int word_count;           /* for one vertex in one frame */
    fx_frame_grid *grids;     /* for each frame */
    uint16_t *words;          /* for each frame, a row of vertices for each word */
};

/* Everything but the two arrays. */
fx_vertex_frames fx_frames_layout(const fx_primitive *primitive, int frame_count, int bits);

/* Stores a primitive's vertices, which lie in `box`, in a frame whose words are still zero. */
void fx_frames_store(const fx_vertex_frames *frames, int frame, const fx_primitive *posed,
                     const fx_box *box);

void fx_frames_position(const fx_vertex_frames *frames, int frame, int vertex, double out[3]);

#endif
