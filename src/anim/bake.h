/* A clip turned into one technique's own data, and played from that data alone.
 *
 * A bake is made in small steps, so that a window stays alive and can show progress. What playing
 * needs is in `held`. The take and the float meshes are in `study`, which measuring and the
 * overlays need, and which can be dropped. */
#ifndef FX_ANIM_BAKE_H
#define FX_ANIM_BAKE_H

#include "anim/take.h"
#include "scene/painter.h"

/* What a bake is made from. The pointers must stay good until its last step. */
typedef struct fx_recipe {
    fx_figure figure; /* its model still has its geometry */
    const fx_shape *const *shapes;
    const fx_surface *const *surfaces;
    fx_technique technique;
    int knobs[FX_KNOB_COUNT]; /* 0: the default */
    bool in_place;
    size_t memory_limit; /* 0: FX_BAKE_MEMORY_LIMIT */

    /* A sprite is photographed with these. With no lights it gets the default rig. */
    fx_painter *painter;
    fx_look look;
    bool for_export;
    int light_count;
    const fx_placed_light *lights;
} fx_recipe;

/* When and where one copy of the figure plays. */
typedef struct fx_cue {
    double time; /* looped */
    fx_affine placement;
    const fx_camera *camera;
    const fx_look *look;
    int setting_count;
    const fx_morph_setting *settings;
    bool shows_paint;
} fx_cue;

/* The float mesh that one of a bake's instances was made from. */
typedef struct fx_piece {
    int part; /* of the take */
    fx_primitive primitive;
    int *sources; /* for each vertex, the part's; NULL: the same */
    int carrier;  /* the node that a solid piece follows, or 0 */
} fx_piece;

typedef struct fx_method fx_method;

struct fx_bake {
    const fx_method *method;
    fx_recipe recipe; /* with every knob filled in */
    fx_bake_info info;
    fx_profile outline;
    int step, step_count;
    bool has_failed;

    fx_arena held;
    void *data; /* the method's own */
    int instance_count;
    fx_instance *instances; /* a frame starts from a copy of these */

    fx_arena study;
    fx_take *take;    /* NULL once the study is dropped */
    fx_piece *pieces; /* for each instance; NULL for a sprite */

    fx_arena work;    /* freed after the last step */
    fx_arena scratch; /* reset for each step */
    fx_arena paint;
    fx_instance *painted; /* shapes and surfaces to draw in the instances' stead, or NULL */
};

/* One technique. Each has a file of its own. */
struct fx_method {
    /* Why the take cannot be played this way, or NULL. */
    const char *(*unsuited)(const fx_take *take);

    /* Fills in the knobs left at 0. Returns about how many bytes the bake will need at its peak,
     * and which knob does most to lower that (FX_KNOB_COUNT if none does). */
    double (*plan)(const fx_take *take, int knobs[FX_KNOB_COUNT], fx_knob *dearest);

    bool (*start)(fx_bake *bake, fx_error *err); /* sets `step_count` and the instances */
    bool (*step)(fx_bake *bake, int step, fx_error *err);

    /* Poses a copy of the instances, with `world` in the figure's own space. `cue->time` is within
     * the clip. Returns how many of them are to be drawn, or -1 if memory runs out. */
    int (*play)(const fx_bake *bake, const fx_cue *cue, fx_arena *arena, fx_instance *instances);
};

extern const fx_method fx_file_method, fx_sprite_method, fx_rigid_method, fx_vertex_method,
    fx_morph_method, fx_skinned_method;

/* Checks the recipe and plans the work, which fx_bake_step then does. NULL on failure. */
fx_bake *fx_bake_begin(const fx_recipe *recipe, fx_error *err);

/* All the steps, and then fx_bake_trim. */
bool fx_bake_whole(fx_bake *bake, fx_error *err);

/* Writes up to `instance_count` instances, and returns how many, or -1 if memory runs out. */
int fx_bake_play(const fx_bake *bake, const fx_cue *cue, fx_arena *arena, fx_instance *out);

/* ---- For the methods */

bool fx_bake_reserve(fx_bake *bake, int instance_count, fx_error *err); /* and as many pieces */

/* Makes the shape and the instance for a piece that has been filled in. */
bool fx_bake_shape_piece(fx_bake *bake, int piece, fx_error *err);

/* Fills in a piece as its part stands in `pose`: no joints, no morph targets. Its vertices are
 * measured from the middle of the take's bounds, where its instance is placed. */
bool fx_bake_freeze_piece(fx_bake *bake, int part, const fx_instance *pose, fx_error *err);

bool fx_bake_part_moves(const fx_bake *bake, int part);
double fx_bake_mesh_bytes(const fx_take *take); /* about what one copy of its meshes takes */

/* Poses a puppet for a cue. */
bool fx_bake_pose(const fx_puppet *puppet, const fx_cue *cue, fx_arena *arena, fx_pose *pose);

#endif
