/* A small world built in code, which the pipeline and the oracle can both draw. */
#ifndef FX_TESTS_STAGE_H
#define FX_TESTS_STAGE_H

#include "scene/painter.h"
#include "tests/support/check.h"

enum { STAGE_MOST_PROPS = 64, STAGE_MOST_LIGHTS = 256 };

typedef struct stage_prop {
    fx_primitive primitive;
    fx_affine world;
    const float *weights; /* of its morph targets, which the oracle knows nothing of */
} stage_prop;

typedef struct stage {
    fx_model model; /* its images and materials; its arena holds the rest */
    int prop_count, light_count;
    stage_prop props[STAGE_MOST_PROPS];
    fx_placed_light lights[STAGE_MOST_LIGHTS];
    fx_camera camera;
    fx_look look;
    int width, height;
    fx_renderer_desc renderer;
    uint32_t *pixels; /* of the last drawing */
} stage;

/* The eye is at (0, 0, 5) and looks at the origin, with no post-processing, on a magenta ground. */
stage *stage_create(int width, int height);
void stage_destroy(stage *s);

#define STAGE_BACKGROUND 0xff00ffu

/* The last material is the one that new props get. It starts white, matte and not metallic. */
fx_material *stage_material(stage *s);
fx_material *stage_unlit(stage *s, float red, float green, float blue);

/* Gives the last material a map of smooth seeded noise, or of normals if that is its kind. */
fx_map *stage_noise_map(stage *s, fx_map_kind kind, int width, int height, uint32_t seed);

/* A prop with room for its vertices, all zero, and indices that count up. */
stage_prop *stage_prop_of(stage *s, int vertex_count, int index_count);

/* A square from -1 to 1 in x and y that faces +z, or a unit sphere; UVs run from 0 to `repeats`. */
stage_prop *stage_square(stage *s, int cells, float repeats);
stage_prop *stage_sphere(stage *s, int cells, float repeats);

/* Scales a prop, then turns it about x and about y, then moves it. */
void stage_place(stage_prop *prop, const double scale[3], double about_x, double about_y,
                 const double to[3]);

fx_placed_light *stage_light(stage *s, fx_light_kind kind, const double position[3],
                             float intensity);

const uint32_t *stage_draw(stage *s);

static inline uint32_t stage_pixel(const stage *s, int x, int y)
{
    return s->pixels[y * s->width + x] & 0xffffff;
}

int stage_count(const stage *s, uint32_t color);

#define XYZ(x, y, z) ((const double[]){x, y, z})

#endif
