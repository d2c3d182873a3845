/* Motes: soft shapes in the world that always face the eye. Each becomes one splat in a view. */
#ifndef FX_SCENE_MOTES_H
#define FX_SCENE_MOTES_H

#include "scene/assets.h"

typedef enum fx_mote_form {
    FX_MOTE_ROUND, /* a blob, drawn out along its axis if it has one */
    FX_MOTE_LINK,  /* a band that fades from its middle, so that links overlapping by half are even
                    */
    FX_MOTE_ROD,   /* a band with square ends */
} fx_mote_form;

typedef struct fx_mote {
    double position[3];
    float axis[3]; /* from its middle to one end */
    float radius;
    float turn;     /* radians, of a textured mote with no axis */
    float color[3]; /* encoded: 1 is white, and more blooms */
    float alpha;
} fx_mote;

/* Motes that are drawn alike. */
typedef struct fx_swarm {
    const struct fx_swarm *next;
    int node, count;
    const fx_mote *motes;
    fx_mote_form form;
    bool adds;
    double softness;           /* they fade over this many radii in front of a surface */
    const fx_surface *surface; /* NULL, or one whose colour map replaces the form */
} fx_swarm;

#endif
