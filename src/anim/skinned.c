/* Skinning: each vertex follows a few joints, by weight. The skeleton and its keys are stored, and
 * the mesh once. Blending matrices collapses a twisted limb like a sweet wrapper; blending dual
 * quaternions does not. With every weight kept and matrices blended, it is the file's own way. */
#include "anim/bake.h"

#include <string.h>

enum { DEFAULT_WEIGHTS = 4 };

typedef struct binding {
    int node, skin, main_joint;
} binding;

typedef struct skinned {
    fx_puppet puppet;
    binding *bindings; /* for each instance */
    int *first_users;  /* while baking: for each primitive, the first part that shows it, plus 1 */
} skinned;

static const char *unsuited(const fx_take *take)
{
    return take->has_skin ? NULL : "the model has no skin: no vertex is weighted to joints";
}

static double plan(const fx_take *take, int knobs[FX_KNOB_COUNT], fx_knob *dearest)
{
    (void)take;
    *dearest = FX_KNOB_COUNT;
    knobs[FX_KNOB_WEIGHTS] = knobs[FX_KNOB_WEIGHTS] ? knobs[FX_KNOB_WEIGHTS] : DEFAULT_WEIGHTS;
    return 0; /* no more than the scene holds already */
}

static bool start(fx_bake *bake, fx_error *err)
{
    const fx_take *take = bake->take;
    skinned *data = bake->data = FX_NEW(&bake->held, skinned, 1);
    if (!data || !fx_take_copy_puppet(take, &data->puppet, &bake->held))
        return fx_fail_memory(err);
    bake->step_count = take->cast.instance_count;
    data->bindings = FX_NEW(&bake->held, binding, take->cast.instance_count);
    data->first_users = FX_NEW(&bake->work, int, take->puppet.model.primitive_count);
    if (!data->bindings || !data->first_users)
        return fx_fail_memory(err);
    return fx_bake_reserve(bake, take->cast.instance_count, err);
}

/* Keeps a vertex's `kept` heaviest weights, and makes them sum to 1 again. */
static void keep_heaviest(const fx_primitive *from, size_t vertex, const fx_primitive *to)
{
    int kept = to->influences;
    uint16_t *joints = to->joints + vertex * (size_t)kept;
    float *weights = to->weights + vertex * (size_t)kept, total = 0;
    for (int i = 0; i < from->influences; i++) {
        size_t source = vertex * (size_t)from->influences + (size_t)i;
        int at = kept;
        while (at > 0 && weights[at - 1] < from->weights[source])
            at--;
        if (at == kept)
            continue;
        memmove(weights + at + 1, weights + at, (size_t)(kept - at - 1) * sizeof *weights);
        memmove(joints + at + 1, joints + at, (size_t)(kept - at - 1) * sizeof *joints);
        weights[at] = from->weights[source];
        joints[at] = from->joints[source];
    }
    for (int i = 0; i < kept; i++)
        total += weights[i];
    for (int i = 0; i < kept; i++)
        weights[i] /= total;
}

static bool limit_weights(fx_primitive *primitive, int most, fx_arena *arena)
{
    fx_primitive from = *primitive;
    if (from.influences <= most)
        return true;
    primitive->influences = most;
    primitive->joints = FX_NEW(arena, uint16_t, (size_t)from.vertex_count * (size_t)most);
    primitive->weights = FX_NEW(arena, float, (size_t)from.vertex_count *(size_t)most);
    if (arena->failed)
        return false;
    for (size_t i = 0; i < (size_t)from.vertex_count; i++)
        keep_heaviest(&from, i, primitive);
    return true;
}

static bool step(fx_bake *bake, int part, fx_error *err)
{
    skinned *data = bake->data;
    const fx_cast *cast = &bake->take->cast;
    const fx_instance *original = &cast->instances[part];
    int primitive = cast->primitives[part], first_user = data->first_users[primitive] - 1;
    data->bindings[part] = (binding){
        original->node, original->joints ? data->puppet.model.nodes[original->node].skin : FX_NONE,
        cast->main_joints[primitive]};
    fx_piece *piece = &bake->pieces[part];
    if (first_user >= 0) {
        *piece = (fx_piece){.part = part, .primitive = bake->pieces[first_user].primitive};
        bake->instances[part] = bake->instances[first_user];
        bake->instances[part].casts_no_shadow = original->casts_no_shadow;
        return true;
    }
    data->first_users[primitive] = part + 1;
    *piece = (fx_piece){.part = part, .primitive = *fx_take_primitive(bake->take, part)};
    if (bake->recipe.technique == FX_TECHNIQUE_SKINNED &&
        !limit_weights(&piece->primitive, bake->recipe.knobs[FX_KNOB_WEIGHTS], &bake->study))
        return fx_fail_memory(err);
    return fx_bake_shape_piece(bake, part, err);
}

/* The joints as seen from `base`, which takes with it the scale that they have in common. NULL if
 * it has no inverse, or if memory runs out. */
static const fx_dual *make_duals(const fx_skin *skin, const fx_affine *joints,
                                 const fx_affine *base, fx_arena *arena)
{
    fx_affine from_base;
    fx_dual *duals =
        fx_affine_invert(base, &from_base) ? FX_NEW_RAW(arena, fx_dual, skin->joint_count) : NULL;
    for (int j = 0; duals && j < skin->joint_count; j++) {
        fx_affine relative = fx_affine_mul(&from_base, &joints[j]), bind = FX_IDENTITY;
        fx_affine_invert(&skin->inverse_binds[j], &bind);
        duals[j] =
            fx_dual_from_affine(&relative, (double[3]){bind.m[0][3], bind.m[1][3], bind.m[2][3]});
    }
    return duals;
}

static bool bind_skin(const fx_bake *bake, const binding *b, const fx_cue *cue, fx_pose *pose,
                      fx_instance *instance)
{
    const fx_skin *skin = &pose->hierarchy->model->skins[b->skin];
    const fx_affine *joints = fx_pose_joints(pose, b->skin);
    fx_affine *placed = FX_NEW_RAW(pose->arena, fx_affine, skin->joint_count);
    if (!joints || !placed)
        return false;
    for (int j = 0; j < skin->joint_count; j++)
        placed[j] = fx_affine_mul(&cue->placement, &joints[j]);
    instance->joints = placed;
    instance->world = joints[b->main_joint];
    if (bake->info.knobs[FX_KNOB_DUAL_QUATERNION])
        instance->duals = make_duals(skin, joints, &instance->world, pose->arena);
    return !pose->arena->failed;
}

static int play(const fx_bake *bake, const fx_cue *cue, fx_arena *arena, fx_instance *instances)
{
    const skinned *data = bake->data;
    fx_pose pose;
    /* For each skin, the first instance that it moves. The others share that one's joints. */
    const fx_instance **firsts = FX_NEW(arena, const fx_instance *, data->puppet.model.skin_count);
    if (!firsts || !fx_bake_pose(&data->puppet, cue, arena, &pose))
        return -1;
    for (int i = 0; i < bake->instance_count; i++) {
        const binding *b = &data->bindings[i];
        fx_instance *instance = &instances[i];
        instance->weights = fx_pose_weights(&pose, b->node);
        if (b->skin == FX_NONE) {
            instance->world = *fx_pose_world(&pose, b->node);
        } else if (firsts[b->skin]) {
            const fx_instance *first = firsts[b->skin];
            instance->joints = first->joints;
            instance->duals = first->duals;
            instance->world = first->duals ? first->world : pose.joints[b->skin][b->main_joint];
        } else if (bind_skin(bake, b, cue, &pose, instance)) {
            firsts[b->skin] = instance;
        } else {
            return -1;
        }
    }
    return bake->instance_count;
}

const fx_method fx_skinned_method = {unsuited, plan, start, step, play};
const fx_method fx_file_method = {NULL, plan, start, step, play};
