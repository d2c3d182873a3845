/* Simple shapes. Solids are watertight, so that their shadow volumes are closed, and stand on the
 * origin, but for the sphere and the torus, which are centred on it. Sizes are above 0. */
#ifndef FX_SCENE_SOLIDS_H
#define FX_SCENE_SOLIDS_H

#include "scene/mesher.h"

/* Corners of a profile or an outline that turn by less than 40 degrees are shaded as curves. */
#define FX_CREASE_COSINE 0.766

/* ---- Flat-sided: solids_flat.c */

void fx_make_plane(fx_mesher *mesher, const double size[2], int cells); /* facing +Y */

/* `bevel` is less than half of each side. */
void fx_make_box(fx_mesher *mesher, const double size[3], double bevel);

/* Gives an outline in XY, of either winding, a depth along Z. An edge that is walked both ways is
 * a cut, which leads to a hole. False if the outline crosses itself or encloses nothing. */
bool fx_make_extrusion(fx_mesher *mesher, const double *outline_xy, int count, double depth);

typedef struct fx_opening {
    double size[2]; /* to the top of the arch */
    double arch;    /* its rise: 0 is flat, half the width round, and more is pointed */
    double sill;    /* 0: a doorway */
    double offset;  /* along X */
    int segments;   /* in half of the arch */
} fx_opening;

/* The opening lies inside the wall, and is at least as high as its arch. */
void fx_make_wall(fx_mesher *mesher, const double size[3], const fx_opening *opening);

void fx_make_stairs(fx_mesher *mesher, const double size[3], int steps); /* rising towards -Z */

/* ---- Turned about Y: solids_round.c */

/* `profile` is pairs of radius and height, in either order. No radius is negative. */
void fx_make_lathe(fx_mesher *mesher, const double *profile, int count, int sides);
void fx_make_disc(fx_mesher *mesher, double radius, int sides); /* facing +Y */
void fx_make_cylinder(fx_mesher *mesher, double radius, double top_radius, double height,
                      int sides);
void fx_make_sphere(fx_mesher *mesher, double radius, int sides);
void fx_make_torus(fx_mesher *mesher, double radius, double tube_radius, int sides, int tube_sides);

/* ---- Swept: solids_swept.c. Neighbouring points differ. */

typedef struct fx_sweep {
    double radius;
    int sides;
    int segments; /* from one point to the next */
} fx_sweep;

/* Follows a spline through the points, without twisting, and has the same shape if they are given
 * in reverse. It is a loop if the last point is the first. */
void fx_make_tube(fx_mesher *mesher, const double *points_xyz, int count, const fx_sweep *sweep);

/* A catenary whose middle hangs `sag` below the straight line. */
void fx_make_wire(fx_mesher *mesher, const double from[3], const double to[3], double sag,
                  const fx_sweep *sweep);

#endif
