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

/* ---- Errors */

typedef enum fx_status {
    FX_OK,
    FX_BAD_INPUT,    /* a file is missing, damaged or inconsistent */
    FX_UNSUPPORTED,  /* valid input that Fixel or this CPU cannot do */
    FX_OVER_LIMIT,   /* past a documented limit */
    FX_BAD_ARGUMENT, /* the caller's mistake */
    FX_NO_MEMORY,
    FX_WRITE_FAILED,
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
    /* Reads a whole file, or fills `err` and returns false. Called on the loading thread only. */
    bool (*read)(void *user, const char *path, fx_bytes *out, fx_error *err);
    void (*release)(void *user, fx_bytes bytes);
    void *user;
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
    FX_ISA_SSE2,
    FX_ISA_SSE41,
    FX_ISA_AVX2,
    FX_ISA_AVX512,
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
    FX_VIEW_COUNT,
} fx_view;

typedef enum fx_tonemap { FX_TONEMAP_FILMIC, FX_TONEMAP_CLAMP } fx_tonemap;

typedef struct fx_fog {
    float color[3]; /* linear */
    float density;  /* per unit of distance at `height`; 0: no fog */
    float height;
    float falloff; /* the density falls by e every 1/falloff units above `height`; 0: even fog */
} fx_fog;

typedef struct fx_look {
    fx_view view;
    float ambient[3]; /* linear */
    float exposure;
    fx_tonemap tonemap;
    float bloom;         /* strength; 0: off, 1: the usual amount */
    uint32_t background; /* 0xRRGGBB, as stored */
    bool shadows;
    bool show_volumes; /* overlay silhouettes and shadow volumes */
    bool floor;        /* stand the scene on a floor that catches its shadow */
    fx_fog fog;
    int samples; /* a pixel, for anti-aliasing; 0 or 1: none */
} fx_look;

typedef struct fx_shot {
    double time; /* seconds; clips loop */
    int clip;    /* index; -1: the rest pose */
    double fade; /* 0 to 1: how far the pose has gone over from `clip` to `next_clip` */
    int next_clip;
    bool has_camera; /* false: the scene's camera at `time` */
    fx_camera camera;
    fx_look look;
} fx_shot;

/* ---- Scenes */

typedef struct fx_scene fx_scene;

typedef struct fx_scene_desc {
    const char *path; /* a model or a scene file; required */
    fx_files files;   /* required */
    fx_jobs jobs;
    bool keep_geometry; /* in floats too, which costs memory and lets clips be baked */
} fx_scene_desc;

typedef struct fx_clip_info {
    const char *name; /* "" if it has none */
    double seconds;
} fx_clip_info;

/* Strings and arrays live as long as the scene. Names are the file's own text. */
typedef struct fx_scene_info {
    int nodes, meshes, materials, images, lights, cameras, skins, morph_targets;
    int64_t vertices, triangles; /* as drawn, instances included */
    double min[3], max[3];       /* bounds at rest */
    int clip_count;
    const fx_clip_info *clips;
    int warning_count;
    const char *const *warnings; /* a line for each thing that is ignored or missing */
    bool is_lone_model;          /* no camera or setting of its own: a viewer may add a floor */
    bool moves;                  /* even with no clip playing */
    double seconds;              /* after which that motion repeats; 0 if it never does */
} fx_scene_info;

/* Returns NULL and fills `err`, naming the file and the cause. Keeps no pointer to `desc`. */
fx_scene *fx_scene_load(const fx_scene_desc *desc, fx_error *err);
void fx_scene_destroy(fx_scene *scene);
const fx_scene_info *fx_scene_get_info(const fx_scene *scene);

/* Time 0 of the first clip, with the scene's own look and an exposure that suits its lights. */
fx_shot fx_scene_default_shot(const fx_scene *scene);

/* The camera that `shot` uses for a picture of this shape (width over height): its own, else the
 * file's first, else one that frames the model. */
bool fx_scene_camera(const fx_scene *scene, const fx_shot *shot, double aspect, fx_camera *out,
                     fx_error *err);

/* ---- Drawing */

typedef struct fx_renderer fx_renderer;

typedef struct fx_renderer_desc {
    fx_isa isa;
    fx_jobs jobs;
    fx_clock clock;
} fx_renderer_desc;

typedef struct fx_target {
    uint32_t *pixels; /* 0xffRRGGBB in the CPU's byte order, top row first */
    int width, height;
    int pitch; /* pixels from one row to the next */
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
    int64_t draws, triangles;             /* left after culling whole objects */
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

/* ---- Pictures */

typedef struct fx_sink {
    bool (*write)(void *user, const void *data, size_t size); /* false: stop, and fail */
    void *user;
} fx_sink;

bool fx_write_png(const fx_target *picture, fx_sink sink, fx_error *err);

/* A Y4M stream is one header and then any number of frames of the same size. */
bool fx_write_y4m_header(int width, int height, double fps, fx_sink sink, fx_error *err);
bool fx_write_y4m_frame(const fx_target *picture, fx_sink sink, fx_error *err);

/* Hashes the colours, in the same way on every CPU. Pass 0, or the last hash to chain frames. */
uint64_t fx_checksum(const fx_target *picture, uint64_t previous);

#ifdef __cplusplus
}
#endif

#endif
