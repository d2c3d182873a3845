/* Scenes of loose triangles, drawn by the painter and checked against rays cast in doubles. */
#ifndef FX_TESTS_SHADOW_YARD_H
#define FX_TESTS_SHADOW_YARD_H

#include "scene/painter.h"

enum {
    YARD_WIDTH = 100,
    YARD_HEIGHT = 76,
    YARD_PIXELS = YARD_WIDTH * YARD_HEIGHT,
    YARD_TRIANGLES = 640,
    YARD_THINGS = 320,
    YARD_LIGHTS = 40,
};

/* Its triangles share no vertex, as if every edge were a seam. */
typedef struct soup {
    int count;
    float corners[YARD_TRIANGLES][3][3];
} soup;

typedef struct prop {
    fx_material material;
    const fx_image *image; /* the colour map, with x and z for its coordinates */
    fx_affine world;
    bool is_round; /* normals point away from the origin */
    bool casts_no_shadow;
    const fx_affine *bend; /* a second joint, which takes the vertices with y above 0 halfway */
    float shear;           /* the weight of a morph target that adds y to x */
    const fx_plane *plane;
} prop;

typedef struct yard_triangle {
    double corner[3], legs[2][3], front[3];
    bool is_double_sided, casts;
    const fx_plane *plane;
} yard_triangle;

typedef struct yard {
    fx_arena arena;
    fx_camera camera;
    int instance_count, light_count, triangle_count;
    fx_instance instances[YARD_THINGS];
    fx_placed_light lights[YARD_LIGHTS];
    yard_triangle triangles[YARD_TRIANGLES];
} yard;

void soup_add_triangle(soup *s, const float a[3], const float b[3], const float c[3]);
void soup_add_square(soup *s, float height);                         /* from -1 to 1, facing up */
void soup_add_box(soup *s, const float low[3], const float high[3]); /* the lid comes last */
void soup_flip(soup *s, int triangle);

prop plain_prop(double x, double y, double z, double size); /* white and matte */
void yard_add(yard *site, const soup *s, const prop *p);
void yard_add_sun(yard *site, double x, double y, double z); /* shining that way */
void yard_free(yard *site);                                  /* leaves it empty */

fx_look yard_look(void); /* shadows, and no other light or effect */
void yard_draw(const yard *site, const fx_renderer_desc *desc, const fx_look *look,
               uint32_t pixels[YARD_PIXELS]);

/* The point that a place in the picture shows, or false. */
bool yard_pick(const yard *site, double x, double y, double point[3]);

typedef struct verdict {
    int lit, shadowed; /* pixels that agree */
    int at_edges;      /* that differ, within a third of a pixel of an edge */
    int wrong;
} verdict;

/* Adds up both the stencil view and the lit picture against the rays. */
void yard_judge(const yard *site, verdict *sum);

#endif
