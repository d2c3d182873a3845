/* Turns a snapshot into the integers of one view. Each call returns false if memory runs out. */
#ifndef FX_SCENE_DESCRIBE_H
#define FX_SCENE_DESCRIBE_H

#include "scene/optics.h"
#include "scene/snapshot.h"

typedef struct fx_describer {
    fx_optics optics;
    const fx_camera *camera;
    const fx_look *look;
    const fx_snapshot *snapshot;
    fx_arena *arena;
    struct fx_editor *editor; /* may be NULL */
    double nearest, farthest; /* the z of all that may be seen, once the view is described */
    int level;                /* how many portals it is seen through */
    double entry_z;           /* the least of the last of them */
    int screen_count;         /* openings that are tried as hiding whole instances */
    const struct fx_portal *screens[8];
    int64_t child_draws, child_triangles;
    struct fx_pass_list *passes;      /* that water adds to; may be NULL */
    const struct fx_water *for_water; /* not NULL: it is one of the views that this samples, */
    bool is_submerged;                /* and keeps what is below the surface */
} fx_describer;

/* Stands between describing a frame and drawing it. `watch` gives each view a probe, and `edit` may
 * then change anything in the frame. They return NULL or false if memory runs out. */
typedef struct fx_editor fx_editor;
struct fx_editor {
    struct fx_probe *(*watch)(fx_editor *editor, const fx_describer *describer);
    bool (*edit)(fx_editor *editor, fx_frame *frame);
};

/* Culls and sorts the instances, fits the optics' depth to them, and fills all of `view`. */
bool fx_describe_view(fx_describer *describer, fx_viewpoint *view);

/* In describe_portals.c. The first is the same, with views in up to so many of the portals that
 * are seen. The second widens `nearest` and `farthest` to hold their openings, and finds the
 * screens, behind which the third looks. */
#define FX_MAX_CHILD_VIEWS 64
bool fx_describe_views(fx_describer *describer, fx_viewpoint *view, int most_children);
void fx_hold_portals(fx_describer *describer);
bool fx_is_screened(const fx_describer *describer, const fx_instance *instance);

/* An instance on its way to a draw. */
typedef struct fx_placed_instance {
    const fx_instance *instance;
    fx_affine to_view;   /* from the world; a backdrop has one of its own */
    fx_affine *matrices; /* from the shape's integers to view space: one, or one for each joint */
    int matrix_count;
    fx_box reach;     /* of any position that the integers can hold */
    double dual_unit; /* the length of one step of a mesh that is stretched for its duals */
} fx_placed_instance;

/* The two halves of making a draw, before and after the optics' depth is fitted. */
bool fx_place_instance(fx_placed_instance *placed, fx_arena *arena);
bool fx_describe_draw(const fx_describer *describer, const fx_placed_instance *placed,
                      fx_draw *draw);

/* In describe_deformers.c. A stretch takes a point that is measured from the shape's origin to
 * another; `index` is among the shape's joints. */
const fx_frame_mix *fx_describe_frames(const fx_instance *instance, fx_arena *arena);
fx_affine fx_centred_stretch(const fx_instance *instance, int index);
double fx_dual_unit(const fx_instance *instance);
const fx_dual_joint *fx_describe_duals(const fx_instance *instance, double unit, fx_arena *arena);

/* In describe_planes.c. `scales` take view space to the draw's clip space. */
void fx_describe_planes(const fx_describer *describer, const fx_placed_instance *placed,
                        const double scales[3], fx_draw *draw);

bool fx_describe_light(const fx_describer *describer, fx_viewpoint *view);

/* In describe_shadows.c. The first is how far from `nearest` a parallel view's casters lie, since
 * its integers must hold them too. The second follows the view's draws and light. */
double fx_caster_reach(const fx_describer *describer);
bool fx_describe_shadows(const fx_describer *describer, fx_viewpoint *view);

/* In describe_coarse.c. It comes last, and does nothing unless the preset asks. */
bool fx_describe_coarse(const fx_describer *describer, fx_viewpoint *view, fx_draw *draws);

/* In describe_motes.c. The first widens `nearest` and `farthest` to hold them. */
void fx_hold_motes(fx_describer *describer);
bool fx_describe_motes(const fx_describer *describer, fx_viewpoint *view);

static inline uint32_t fx_exposed_q16(const fx_look *look, double linear)
{
    return (uint32_t)fx_round_within(linear * look->exposure * 65536, 0, INT32_MAX);
}

#endif
