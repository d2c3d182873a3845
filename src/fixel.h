/* Fixel: a fixed-point SIMD software renderer.
 *
 * Load a scene, create a renderer, and draw shots into pixels that you own. The library keeps no
 * global state, never prints or exits, reads files only through `fx_files` and starts no thread.
 * A scene is read-only while it is drawn, so several renderers may share one. */
#ifndef FIXEL_H
#define FIXEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FX_VERSION "0.1.0"
#define FX_MAX_PICTURE_SIDE 8192
#define FX_MAX_THREADS 64
#define FX_MAX_SAMPLES 64

/* ---- Errors */

typedef enum fx_status {
    FX_OK,
    FX_BAD_INPUT,    /* a file is missing, damaged or inconsistent */
    FX_UNSUPPORTED,  /* valid input that Fixel or this CPU cannot do */
    FX_OVER_LIMIT,   /* past a documented limit */
    FX_BAD_ARGUMENT, /* the caller's mistake */
    FX_NO_MEMORY,
    FX_WRITE_FAILED,
    FX_READ_FAILED, /* a file is there, but cannot be read */
} fx_status;

typedef struct fx_error {
    fx_status status;
    char message[512]; /* one line of UTF-8 with no control characters */
} fx_error;

#ifdef __GNUC__
#define FX_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define FX_PRINTF(format_index)
#endif

/* Fill in `err`, which may be NULL. They return false, so a callback can `return fx_fail(...)`. */
FX_PRINTF(3) bool fx_fail(fx_error *err, fx_status status, const char *format, ...);
bool fx_fail_memory(fx_error *err);

/* Replaces control characters and broken UTF-8 with '?', so that a name from a file stays text. */
void fx_make_printable(char *text);

/* ---- What the caller provides */

typedef struct fx_bytes {
    const uint8_t *data;
    size_t size;
} fx_bytes;

typedef struct fx_files {
    /* Reads a whole file, or fills `err` and returns false: with FX_BAD_INPUT if there is no such
     * file, which for saved terrain is no fault. Called on the loading thread only. */
    bool (*read)(void *user, const char *path, fx_bytes *out, fx_error *err);
    void (*release)(void *user, fx_bytes bytes); /* optional */
    void *user;
    /* Optional, for models made where letter case does not count. If nothing is at `path`, changes
     * the case of its letters to name a file that exists. */
    void (*match_case)(void *user, char *path);
    /* Optional. Assimp can crash or hang on a damaged file, so `work` is offered for a trial in a
     * process that may be lost. False: it crashed, or ran away, on a file of `bytes`. */
    bool (*rehearse)(void (*work)(void *arg), void *arg, size_t bytes);
} fx_files;

typedef struct fx_jobs {
    int threads; /* the caller included; 0 or 1: `run` is never called */
    /* Calls work(arg, i) once for each i in [0, threads), in parallel, and waits for them all. */
    void (*run)(void *user, void (*work)(void *arg, int thread), void *arg);
    void *user;
} fx_jobs;

typedef struct fx_clock {
    uint64_t (*nanoseconds)(void *user); /* monotonic; NULL: no stage is timed */
    void *user;
} fx_clock;

/* ---- Instruction sets */

typedef enum fx_isa {
    FX_ISA_BEST, /* the best that this CPU has */
    FX_ISA_SCALAR,
    FX_ISA_MMX,
    FX_ISA_SSE2,
    FX_ISA_SSE41,
    FX_ISA_AVX2,
    FX_ISA_AVX512,
    FX_ISA_NEON,
    FX_ISA_SIMD128, /* WebAssembly */
    FX_ISA_COUNT,
} fx_isa;

const char *fx_isa_name(fx_isa isa); /* as `--isa` spells it */
bool fx_isa_available(fx_isa isa);   /* in this build, and on this CPU */

/* ---- Shots */

typedef struct fx_camera {
    double eye[3], target[3], up[3];
    double fov_degrees;  /* vertical */
    double ortho_height; /* above 0: orthographic, showing this many units from bottom to top */
    double znear, zfar;  /* 0: chosen from the scene, each frame */
} fx_camera;

typedef enum fx_view {
    FX_VIEW_LIT,
    FX_VIEW_ALBEDO,
    FX_VIEW_NORMAL,
    FX_VIEW_DEPTH,
    FX_VIEW_STENCIL,
    FX_VIEW_WIREFRAME,
    FX_VIEW_TRIANGLES,
    FX_VIEW_TILES,
    FX_VIEW_MESH_NORMAL,
    FX_VIEW_UV,
    FX_VIEW_MIP,
    FX_VIEW_SPECULAR,
    FX_VIEW_OVERDRAW,
    FX_VIEW_COST,
    FX_VIEW_COUNT,
} fx_view;

/* Parts of the pipeline that can be broken on purpose. fixel_inspect.h describes them. */
typedef enum fx_flaw {
    FX_FLAW_AFFINE,
    FX_FLAW_NO_SUBPIXEL,
    FX_FLAW_NO_FILL_RULE,
    FX_FLAW_NO_MIPS,
    FX_FLAW_NEAREST,
    FX_FLAW_PAINTER,
    FX_FLAW_FEW_DEPTH_BITS,
    FX_FLAW_NO_NEAR_CLIP,
    FX_FLAW_NO_CULLING,
    FX_FLAW_VERTEX_LIGHT,
    FX_FLAW_NO_NORMAL_MAP,
    FX_FLAW_NO_GAMMA,
    FX_FLAW_Z_PASS,
    FX_FLAW_NO_PORTAL_PLANE,
    FX_FLAW_COUNT,
} fx_flaw;

typedef enum fx_tonemap { FX_TONEMAP_FILMIC, FX_TONEMAP_CLAMP } fx_tonemap;

typedef struct fx_fog {
    float color[3]; /* linear */
    float density;  /* per unit of distance at `height`; 0: no fog */
    float height;
    float falloff; /* the density falls by e every 1/falloff units above `height`; 0: even fog */
    /* Rolling fog: `billows`, from 0 to 1, is how far clumps of about `billow_size` stray from that
     * density. They have moved by `drift`, and change shape as they go. */
    float billows, billow_size, drift[3];
} fx_fog;

typedef enum fx_quality {
    FX_QUALITY_HIGH,
    FX_QUALITY_MEDIUM,
    FX_QUALITY_LOW,
    FX_QUALITY_COUNT,
} fx_quality;

typedef struct fx_quality_info {
    const char *name;
    int texture_side;     /* for fx_scene_desc */
    bool blends_levels;   /* false: the nearest mip level */
    bool filters_texels;  /* false: the nearest texel */
    bool has_finery;      /* bloom, and billows in fog */
    double casting_share; /* a light casts if it matters this much of what the foremost does */
    int particle_step;    /* one in so many is drawn */
    int portal_views;     /* in a frame */
    double terrain_error; /* times what the scene allows */
} fx_quality_info;

const fx_quality_info *fx_quality_get_info(fx_quality quality);

typedef struct fx_look {
    fx_view view;
    float ambient[3]; /* linear */
    float exposure;
    float emission; /* multiplies what surfaces emit; 0 is taken as 1 */
    fx_tonemap tonemap;
    float bloom;         /* strength; 0: off, 1: the usual amount */
    uint32_t background; /* 0xRRGGBB, as stored */
    bool shadows;
    bool show_volumes; /* overlay silhouettes and shadow volumes */
    bool floor;        /* stand the scene on a floor that catches its shadow */
    fx_fog fog;
    int samples;    /* a pixel, for anti-aliasing; 0 or 1: none */
    unsigned flaws; /* the bit 1 << f for each fx_flaw that is switched on */
    fx_quality quality;
} fx_look;

/* Holds every morph target of this name at one weight, whatever the clip says. */
typedef struct fx_morph_setting {
    const char *name;
    float weight;
} fx_morph_setting;

/* Puts one of a scene's movable things somewhere, relative to its parent, whatever the clip says.
 */
typedef struct fx_placement {
    int movable; /* its number, from 0 */
    double position[3];
    float rotation[4]; /* a quaternion: x, y, z, w; all 0: none */
    float scale[3];    /* all 0: 1 */
} fx_placement;

typedef struct fx_bake fx_bake; /* see "Animation techniques" */

typedef struct fx_shot {
    double time; /* seconds; clips loop */
    int clip;    /* index; -1: the rest pose */
    double fade; /* 0 to 1: how far the pose has gone over from `clip` to `next_clip` */
    int next_clip;
    bool has_camera; /* false: the scene's camera at `time` */
    fx_camera camera;
    fx_look look;
    int setting_count;
    const fx_morph_setting *settings;
    int placement_count;
    const fx_placement *placements;
    const fx_bake *bake; /* not NULL: drawn in place of the scene's meshes */
    bool shows_paint;    /* that fx_bake_paint has put on it */
    int crowd;           /* copies of the bake, up to FX_MAX_CROWD; 0 is 1 */

    int step; /* above 0: the frame as it stands after so many steps; see fixel_inspect.h */
    bool is_seen_from_outside; /* `outside` then shows what the shot's camera sees and culls */
    fx_camera outside;
} fx_shot;

/* ---- Scenes */

typedef struct fx_scene fx_scene;

typedef enum fx_technique {
    FX_TECHNIQUE_FILE, /* as the file has it: what the others are measured against */
    FX_TECHNIQUE_SPRITE,
    FX_TECHNIQUE_RIGID,
    FX_TECHNIQUE_VERTEX,
    FX_TECHNIQUE_MORPH,
    FX_TECHNIQUE_SKINNED,
    FX_TECHNIQUE_COUNT,
} fx_technique;

typedef enum fx_knob {
    FX_KNOB_ANGLES,
    FX_KNOB_SPRITE_FPS,
    FX_KNOB_SPRITE_SIZE,
    FX_KNOB_BAKE_RATE,
    FX_KNOB_BITS,
    FX_KNOB_TARGETS,
    FX_KNOB_WEIGHTS,
    FX_KNOB_DUAL_QUATERNION,
    FX_KNOB_COUNT,
} fx_knob;

typedef struct fx_scene_desc {
    const char *path; /* a model or a scene file; required */
    fx_files files;   /* required */
    fx_jobs jobs;
    bool keep_geometry; /* in floats too, which costs memory and lets clips be baked */
    int texture_side;   /* above 0: maps are halved until they fit in this by twice this */
    int clip_path_count;
    const char *const *clip_paths; /* files whose clips are added, matched by joint name */

    int movable_count;
    const char *const *movable_names; /* of nodes that shots may place, by their numbers here */

    /* For a scene file: unless it is FX_TECHNIQUE_FILE, every model that can be plays this way. */
    fx_technique technique;
    int knobs[FX_KNOB_COUNT];
} fx_scene_desc;

typedef struct fx_clip_info {
    const char *name; /* "" if it has none */
    double seconds;
    bool moves; /* false: it holds one pose */
} fx_clip_info;

/* Strings and arrays live as long as the scene. Names are the file's own text. */
typedef struct fx_scene_info {
    int nodes, meshes, materials, images, lights, cameras, skins, morph_targets;
    int64_t vertices, triangles; /* as drawn, instances included */
    double min[3], max[3];       /* bounds at rest */
    int clip_count;
    const fx_clip_info *clips;
    int target_name_count;
    const char *const *target_names; /* of morph targets, each once; a number if it has none */
    int warning_count;
    const char *const *warnings; /* a line for each thing that is ignored or missing */
    bool is_scene_file;
    bool is_lone_model; /* no camera or setting of its own: a viewer may add a floor */
    bool moves;         /* even with no clip playing */
    double seconds;     /* after which that motion repeats; 0 if it never does */
} fx_scene_info;

typedef struct fx_map_desc {
    const uint8_t *rgba; /* top row first; NULL: no map */
    int width, height;
} fx_map_desc;

/* A mesh and its material, in glTF's conventions. Only the count and the positions are required. */
typedef struct fx_mesh_desc {
    int vertex_count, index_count;
    const float *positions;  /* three for each vertex */
    const float *normals;    /* three; NULL: flat */
    const float *uvs;        /* two */
    const float *colors;     /* four, linear */
    const uint32_t *indices; /* three for each triangle; NULL: the vertices in order */

    float color[4];    /* linear, and blended if its alpha is below 1; all 0: white */
    float emission[3]; /* linear */
    float smoothness;  /* 0 is matte, and 1 polished */
    float metalness;
    fx_map_desc color_map, normal_map;
    bool double_sided, unlit;
} fx_mesh_desc;

/* A point light at the origin, or a sun that shines along -Z, until a shot places it. */
typedef struct fx_light_desc {
    bool is_sun;
    float color[3]; /* times the intensity: 3 lights white fully, for a point light from 1 metre */
    float range;    /* 0: none */
} fx_light_desc;

/* The meshes and then the lights are the scene's movable things, in order. */
typedef struct fx_parts_desc {
    int mesh_count, light_count;
    const fx_mesh_desc *meshes;
    const fx_light_desc *lights; /* with none, the default ones follow the camera */
    fx_jobs jobs;
} fx_parts_desc;

/* Both return NULL and fill `err`, naming the place and the cause, and keep no pointer to `desc`
 * or to anything in it. */
fx_scene *fx_scene_load(const fx_scene_desc *desc, fx_error *err);
fx_scene *fx_scene_create(const fx_parts_desc *desc, fx_error *err);
void fx_scene_destroy(fx_scene *scene);
const fx_scene_info *fx_scene_get_info(const fx_scene *scene);

/* Time 0 of the first clip (from `clip_paths`, if there are any), with the scene's own look and an
 * exposure that suits its lights. */
fx_shot fx_scene_default_shot(const fx_scene *scene);

/* The camera that `shot` uses for a picture of this shape (width over height): its own, else the
 * file's first, else one that frames the model. */
bool fx_scene_camera(const fx_scene *scene, const fx_shot *shot, double aspect, fx_camera *out,
                     fx_error *err);

/* For a camera whose eye has just moved in a line from `from`: takes it through any portals that
 * lie on the way at the shot's time. */
bool fx_scene_travel(const fx_scene *scene, const fx_shot *shot, const double from[3],
                     fx_camera *camera, fx_error *err);

typedef struct fx_caption {
    const char *text, *detail; /* printable UTF-8 that lives as long as the scene; "" if none */
    double opacity;            /* 0 to 1, as it fades in and out */
} fx_caption;

/* What a scene file wants written over the picture at this time. */
fx_caption fx_scene_caption(const fx_scene *scene, double time);

/* ---- Drawing */

typedef struct fx_renderer fx_renderer;

typedef struct fx_renderer_desc {
    fx_isa isa;
    fx_jobs jobs;
    fx_clock clock;
} fx_renderer_desc;

/* Both are in the CPU's byte order. */
typedef enum fx_pixel_format {
    FX_XRGB8888, /* `pixels`: 0xffRRGGBB */
    FX_RGB565,   /* `pixels16`: red in the top 5 bits, with an ordered dither */
} fx_pixel_format;

typedef struct fx_target {
    union { /* top row first */
        uint32_t *pixels;
        uint16_t *pixels16;
    };
    int width, height;
    int pitch; /* pixels from one row to the next */
    fx_pixel_format format;
} fx_target;

typedef enum fx_stage {
    FX_STAGE_SCENE, /* animation, and describing the frame */
    FX_STAGE_GEOMETRY,
    FX_STAGE_VISIBILITY,
    FX_STAGE_SHADOWS,
    FX_STAGE_SHADING,
    FX_STAGE_BLENDING,
    FX_STAGE_POST,
    FX_STAGE_COUNT,
} fx_stage;

typedef struct fx_stats {
    uint64_t nanoseconds[FX_STAGE_COUNT]; /* summed over threads; 0 without a clock */
    uint64_t deform_nanoseconds;          /* the part of geometry that moves animated vertices */
    int64_t draws, triangles;             /* left after culling whole objects */
    int64_t shadow_faces;                 /* of the volumes that may reach the picture */
} fx_stats;

const char *fx_stage_name(fx_stage stage);

/* Returns NULL and fills `err` if `desc` cannot be met. Keeps no pointer to `desc`. */
fx_renderer *fx_renderer_create(const fx_renderer_desc *desc, fx_error *err);
void fx_renderer_destroy(fx_renderer *renderer);
fx_isa fx_renderer_isa(const fx_renderer *renderer);

/* Draws one frame. Its bits depend on the scene, the shot and the size alone. */
bool fx_render(fx_renderer *renderer, const fx_scene *scene, const fx_shot *shot,
               const fx_target *target, fx_error *err);
const fx_stats *fx_renderer_stats(const fx_renderer *renderer); /* of the last frame */

/* ---- Animation techniques
 *
 * A bake is one clip turned into one technique's own data. Create it, call fx_bake_step until it
 * is done, and set it in a shot. It must not outlive its scene. */

#define FX_MAX_CROWD 10000
#define FX_BAKE_MEMORY_LIMIT ((size_t)512 << 20)

typedef struct fx_knob_info {
    const char *name, *meaning;
    fx_technique technique;
    int min, max;
} fx_knob_info;

const char *fx_technique_name(fx_technique technique);
const fx_knob_info *fx_knob_get_info(fx_knob knob);

typedef struct fx_bake_desc {
    fx_technique technique;
    int clip;
    int knobs[FX_KNOB_COUNT]; /* 0: a default that suits the clip */
    bool in_place;            /* take out root motion */
    size_t memory_limit;      /* 0: FX_BAKE_MEMORY_LIMIT */
    fx_renderer *renderer;    /* draws a sprite's pictures, during fx_bake_step */
    const fx_look *look;      /* for those pictures; NULL: the scene's */
    bool for_export;          /* tone-map them now; they are otherwise tone-mapped when shown */
} fx_bake_desc;

typedef struct fx_bake_info {
    fx_technique technique;
    int clip;
    double seconds;
    int knobs[FX_KNOB_COUNT]; /* as used; 0 for other techniques' */
    bool is_held;             /* there was root motion to take out */
    double min[3], max[3];    /* bounds over the clip */
    double progress;          /* 0 to 1 */
    bool is_done;
    int frames;   /* pictures an angle, vertex frames or key poses; else 0 */
    size_t bytes; /* once done: all that playing needs, but for the scene's own textures */
} fx_bake_info;

/* Plans a bake, quickly. The scene must have been loaded with `keep_geometry`. FX_UNSUPPORTED says
 * why the technique does not apply, and FX_OVER_LIMIT which knob to turn down. */
fx_bake *fx_bake_create(const fx_scene *scene, const fx_bake_desc *desc, fx_error *err);
bool fx_bake_step(fx_bake *bake, fx_error *err); /* a little more of the work */
void fx_bake_destroy(fx_bake *bake);
const fx_bake_info *fx_bake_get_info(const fx_bake *bake);
fx_camera fx_bake_camera(const fx_bake *bake, int crowd, double aspect); /* one that frames it */

/* Frees all but `bytes`. Of a bake's functions, those below then have nothing to work on. */
void fx_bake_trim(fx_bake *bake);

/* How far the vertices are from where the file's own animation has them, over the clip. */
typedef struct fx_vertex_error {
    double rms, worst;
    double size; /* the longest side of the bounds, for scale */
} fx_vertex_error;

bool fx_bake_vertex_error(const fx_bake *bake, fx_vertex_error *out, fx_error *err);

typedef enum fx_paint_kind { FX_PAINT_NONE, FX_PAINT_WEIGHTS, FX_PAINT_ERROR } fx_paint_kind;

/* Colours the meshes by one bone's weights, or by each vertex's error. A sprite has no mesh, and
 * stays as it is. */
bool fx_bake_paint(fx_bake *bake, fx_paint_kind kind, int bone, fx_error *err);
uint32_t fx_heat_color(double heat); /* 0xRRGGBB for 0 to 1, as painted */

typedef struct fx_bone {
    const char *name;
    int parent; /* or -1 */
    double position[3];
} fx_bone;

/* Writes up to `capacity` bones as they are at `time`, and returns how many there are. */
int fx_bake_bones(const fx_bake *bake, double time, fx_bone *out, int capacity);

/* Picture `angle * frames + frame` is in that cell, counting along the rows. Angle 0 is seen from
 * +Z, and the next from further towards +X. */
typedef struct fx_sprite_sheet {
    const uint8_t *rgba; /* top row first; alpha is 0 or 255 */
    int width, height;
    int cell_width, cell_height, columns;
    int angles, frames;
    double pivot[2]; /* the ground under the figure, as a share of a cell from its top left */
} fx_sprite_sheet;

const fx_sprite_sheet *fx_bake_sprite_sheet(const fx_bake *bake); /* NULL if it has none */

/* ---- Pictures */

typedef struct fx_sink {
    bool (*write)(void *user, const void *data, size_t size); /* false: stop, and fail */
    void *user;
} fx_sink;

bool fx_write_png(const fx_target *picture, fx_sink sink, fx_error *err);
bool fx_write_png_with_alpha(const fx_target *picture, fx_sink sink,
                             fx_error *err); /* 0xAARRGGBB */

/* A Y4M stream is one header and then any number of frames of the same size. */
bool fx_write_y4m_header(int width, int height, double fps, fx_sink sink, fx_error *err);
bool fx_write_y4m_frame(const fx_target *picture, fx_sink sink, fx_error *err);

/* Hashes the colours, in the same way on every CPU. Pass 0, or the last hash to chain frames. */
uint64_t fx_checksum(const fx_target *picture, uint64_t previous);

/* Between pictures of one size and any formats. It dithers as drawing into `to` would have. */
void fx_copy_picture(const fx_target *from, const fx_target *to);

/* Both leave 32-bit pixels with only the colours of a smaller framebuffer, and 16-bit ones alone.
 */
#define FX_PALETTE_SIZE 256
typedef struct fx_palette fx_palette;
void fx_dither_to_rgb565(const fx_target *picture);
void fx_dither_to_palette(const fx_target *picture, fx_palette *palette); /* one thread at a time */

/* Chooses colours that suit `sample`, which may be many frames side by side. */
fx_palette *fx_palette_fit(const fx_target *sample, fx_error *err);
void fx_palette_destroy(fx_palette *palette);

/* ---- Terrain
 *
 * It belongs to its scene. Do not change it while that scene is being drawn. */

#define FX_TERRAIN_SUFFIX ".terrain.png"

typedef struct fx_terrain fx_terrain;

typedef struct fx_terrain_info {
    double tile;            /* metres between samples */
    const char *saved_path; /* where the scene looks for its sculpted heights */
    bool is_from_saved;     /* and whether it found them */
    uint32_t revision;      /* 0 as loaded; each stroke has its own, which undoing takes back */
    bool can_undo, can_redo;
    int64_t rebuilt_chunks; /* since it was loaded */
} fx_terrain_info;

typedef enum fx_brush {
    FX_BRUSH_RAISE,
    FX_BRUSH_LOWER,
    FX_BRUSH_FLATTEN, /* towards the dab's y */
    FX_BRUSH_SMOOTH,
    FX_BRUSH_COUNT,
} fx_brush;

/* At d from its middle, it does (1 - (d / radius)^2)^2 of its amount. */
typedef struct fx_dab {
    fx_brush brush;
    double at[3], radius;
    double amount; /* metres to raise or lower by; else the share of the way to go, up to 1 */
} fx_dab;

fx_terrain *fx_scene_terrain(fx_scene *scene); /* NULL if it has none */
const fx_terrain_info *fx_terrain_get_info(const fx_terrain *terrain);
double fx_terrain_height(const fx_terrain *terrain, double x, double z);

/* Where a ray first meets the ground. False if it never does. */
bool fx_terrain_pick(const fx_terrain *terrain, const double from[3], const double direction[3],
                     double hit[3]);

/* All the dabs up to the end of a stroke are undone together. The last 200 strokes are kept. */
bool fx_terrain_dab(fx_terrain *terrain, const fx_dab *dab, fx_error *err);
void fx_terrain_end_stroke(fx_terrain *terrain);
bool fx_terrain_undo(fx_terrain *terrain, fx_error *err);
bool fx_terrain_redo(fx_terrain *terrain, fx_error *err);

/* As a 16-bit grey PNG, which holds the heights exactly. It ends any stroke. */
bool fx_terrain_write(fx_terrain *terrain, fx_sink sink, fx_error *err);

#ifdef __cplusplus
}
#endif

#endif
