/* The water of a scene: what its files ask for, what is made of that at load, and its state at a
 * time. The structs named *_keys are filled straight from the file. */
#ifndef FX_EFFECTS_WATER_WATERS_H
#define FX_EFFECTS_WATER_WATERS_H

#include "anim/script.h"
#include "scene/water.h"

#define FX_MAX_WATERS 64

typedef enum fx_wave_kind { FX_WAVES_GERSTNER, FX_WAVES_RIDGED } fx_wave_kind;

typedef struct fx_water_keys {
    bool enabled;
    double size[2], depth;
    int quality, waves;
    fx_keyed color, clarity, sky, reflection, glint;
    fx_keyed wave_height;
    double wavelength, wave_speed, wind, choppiness, focus[2];
    const char *normal_map, *flow_map, *floats;
    double tile, flow[2];
    fx_keyed roughness, foam, foam_depth, caustics, wobble;
} fx_water_keys;

typedef struct fx_ripple_keys {
    fx_keyed strength;
    double reach, wavelength, speed, start, every;
} fx_ripple_keys;

typedef struct fx_water_body {
    const fx_water_keys *keys;
    int node;
    int normal_image, flow_image; /* FX_NONE if there is none */

    /* Made by fx_waters_prepare. Places are from the middle of the waves, which is the origin. */
    double offset[3];      /* of the origin from the node */
    fx_box bounds;         /* of the surface */
    double wave_bounds[2]; /* either side of the origin */
    double wavelength, tile, greatest_wave_height;
    const fx_shape *shape;
    const fx_surface *surface;
    const int8_t *map, *flow_map;
    double fastest_flow, flow_centre[2], flow_reach[2];
} fx_water_body;

typedef struct fx_floater {
    int node, body;
} fx_floater;

typedef struct fx_ripple_source {
    const fx_ripple_keys *keys;
    int node;
    bool is_splash;
} fx_ripple_source;

typedef struct fx_waters {
    int body_count, floater_count, source_count;
    fx_water_body *bodies;
    fx_floater *floaters;
    fx_ripple_source *sources;
} fx_waters;

/* The model must still have its geometry and its images. All that is made lives in its arena. */
bool fx_waters_prepare(fx_waters *waters, fx_model *model, fx_error *err);

/* Lifts and tilts what floats, in a finished pose. This and the next take the script's time, and
 * fail only if memory runs out. */
bool fx_waters_float(const fx_script *script, double time, fx_pose *pose);

/* Puts water in the place of each body's own mesh. */
bool fx_waters_dress(const fx_script *script, double time, const fx_pose *pose,
                     fx_snapshot *snapshot);

/* ---- Parts */

fx_real_swell fx_water_swell(const fx_water_body *body, double wave_height, double time);

/* Cuts the node's mesh along a grid that is fine enough for the waves, and lays it flat in the
 * body's space. `to_body` takes it there. Sets the body's shape. */
bool fx_make_water_shape(fx_water_body *body, fx_model *model, const fx_affine *to_body,
                         fx_error *err);

/* Each returns NULL if memory runs out. Without `normals`, the map gets slopes of its own. */
const int8_t *fx_make_water_map(const fx_image *normals, fx_arena *arena);
const int8_t *fx_flow_from_picture(const fx_image *picture, fx_arena *arena);

/* Works out how the body's flow bends round whatever stands in it, with velocities as shares of
 * twice that flow. `worlds` place the model's nodes. */
const int8_t *fx_flow_round_obstacles(const fx_water_body *body, const double origin[3],
                                      fx_model *model, const fx_affine *worlds,
                                      const bool *is_ignored);

static inline int8_t *fx_water_texel(int8_t *map, int x, int y)
{
    return map + 4 * ((size_t)y * FX_WATER_MAP_PITCH + (size_t)x);
}

static inline int8_t fx_water_byte(double x)
{
    return (int8_t)fx_round_within(x * 127, -127, 127);
}

#endif
