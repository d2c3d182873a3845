/* A rigid hierarchy: the mesh is cut into solid pieces, each triangle going to the joint that
 * carries most of it. A frame costs one matrix a piece and no work at the vertices, and the pieces
 * part where a joint bends. Morph targets stay as they are at rest. */
#include "anim/bake.h"

#include "scene/clusters.h"
#include "scene/vertices.h"

#include <string.h>

typedef struct carrier {
    int node, skin, joint; /* a joint of a skin, or with FX_NONE for those, the node itself */
} carrier;

/* A part's triangles, sorted by the joint that they go to. */
typedef struct partition {
    int joint_count;
    int *starts; /* for each joint and one more, where its triangles begin in `triangles` */
    int *triangles;
} partition;

typedef struct rigid {
    fx_puppet puppet;
    carrier *carriers;     /* for each instance */
    partition *partitions; /* while baking: for each part */
    int next_piece;
} rigid;

static const char *unsuited(const fx_take *take)
{
    return take->moves_nodes ? NULL : "the clip moves only morph targets, and no joint or node";
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the other methods write to it */
static double plan(const fx_take *take, int knobs[FX_KNOB_COUNT], fx_knob *dearest)
{
    (void)knobs;
    *dearest = FX_KNOB_COUNT;
    return 1.5 * fx_bake_mesh_bytes(take);
}

/* `totals` has a zero for each joint, and is left so. */
static int heaviest_joint(const fx_primitive *p, int triangle, float *totals)
{
    int corners = fx_corner_count(p), best = FX_NONE;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < corners * p->influences; i++) {
            size_t at =
                (size_t)p->indices[triangle * corners + i / p->influences] * (size_t)p->influences +
                (size_t)(i % p->influences);
            int joint = p->joints[at];
            if (p->weights[at] == 0)
                continue;
            totals[joint] = pass == 0 ? totals[joint] + p->weights[at] : 0;
            if (pass == 0 && (best == FX_NONE || totals[joint] > totals[best]))
                best = joint;
        }
    }
    return best;
}

/* Returns how many pieces it makes, or -1 if memory runs out. */
static int divide_part(fx_bake *bake, int part, partition *out)
{
    const fx_model *model = &bake->take->puppet.model;
    const fx_instance *instance = &bake->take->cast.instances[part];
    const fx_primitive *p = fx_take_primitive(bake->take, part);
    int count = p->index_count / fx_corner_count(p), pieces = 0;
    out->joint_count =
        instance->joints ? model->skins[model->nodes[instance->node].skin].joint_count : 1;
    out->starts = FX_NEW(&bake->work, int, out->joint_count + 2);
    out->triangles = FX_NEW(&bake->work, int, count);
    fx_arena_reset(&bake->scratch);
    int *joints = FX_NEW(&bake->scratch, int, count);
    float *totals = FX_NEW(&bake->scratch, float, out->joint_count);
    if (bake->work.failed || bake->scratch.failed)
        return -1;
    for (int i = 0; i < count; i++) {
        joints[i] = instance->joints ? heaviest_joint(p, i, totals) : 0;
        pieces += out->starts[joints[i] + 2]++ == 0;
    }
    for (int j = 0; j < out->joint_count; j++)
        out->starts[j + 2] += out->starts[j + 1];
    for (int i = 0; i < count; i++)
        out->triangles[out->starts[joints[i] + 1]++] = i;
    return pieces;
}

static bool start(fx_bake *bake, fx_error *err)
{
    int parts = bake->step_count = bake->take->cast.instance_count, pieces = 0;
    rigid *data = bake->data = FX_NEW(&bake->held, rigid, 1);
    if (!data || !fx_take_copy_puppet(bake->take, &data->puppet, &bake->held))
        return fx_fail_memory(err);
    data->partitions = FX_NEW(&bake->work, partition, parts);
    for (int i = 0; i < parts; i++) {
        int made = data->partitions ? divide_part(bake, i, &data->partitions[i]) : -1;
        if (made < 0)
            return fx_fail_memory(err);
        pieces += made;
    }
    data->carriers = FX_NEW(&bake->held, carrier, pieces);
    return data->carriers ? fx_bake_reserve(bake, pieces, err) : fx_fail_memory(err);
}

static void *gather(const void *items, size_t size, const fx_piece *piece, fx_arena *arena)
{
    size_t count = (size_t)piece->primitive.vertex_count;
    char *out = items ? fx_arena_alloc_raw(arena, count, size) : NULL;
    for (size_t i = 0; out && i < count; i++)
        memcpy(out + i * size, (const char *)items + (size_t)piece->sources[i] * size, size);
    return out;
}

/* `renumbered` has a zero for each of the whole's vertices, and is left so. */
static bool cut_piece(const fx_primitive *whole, const int *triangles, int count, int *renumbered,
                      fx_arena *arena, fx_piece *piece)
{
    int corners = fx_corner_count(whole);
    fx_primitive *p = &piece->primitive;
    *p = (fx_primitive){.material = whole->material,
                        .topology = whole->topology,
                        .index_count = count * corners,
                        .is_faceted = whole->is_faceted};
    p->indices = FX_NEW_RAW(arena, uint32_t, p->index_count);
    piece->sources = FX_NEW_RAW(arena, int, p->index_count);
    if (arena->failed)
        return false;
    for (int i = 0; i < p->index_count; i++) {
        uint32_t source = whole->indices[triangles[i / corners] * corners + i % corners];
        if (!renumbered[source]) {
            piece->sources[p->vertex_count] = (int)source;
            renumbered[source] = ++p->vertex_count;
        }
        p->indices[i] = (uint32_t)renumbered[source] - 1;
    }
    for (int i = 0; i < p->vertex_count; i++)
        renumbered[piece->sources[i]] = 0;
    p->positions = gather(whole->positions, sizeof *p->positions, piece, arena);
    p->normals = gather(whole->normals, sizeof *p->normals, piece, arena);
    p->tangents = gather(whole->tangents, sizeof *p->tangents, piece, arena);
    p->colors = gather(whole->colors, sizeof *p->colors, piece, arena);
    for (int set = 0; set < 2; set++)
        p->uvs[set] = gather(whole->uvs[set], sizeof *p->uvs[set], piece, arena);
    return !arena->failed;
}

static bool step(fx_bake *bake, int part, fx_error *err)
{
    rigid *data = bake->data;
    const partition *division = &data->partitions[part];
    const fx_instance *instance = &bake->take->cast.instances[part];
    fx_instance unplaced = {.world = FX_IDENTITY, .weights = instance->weights};
    fx_primitive whole;
    if (!fx_freeze(fx_take_primitive(bake->take, part), &unplaced, (double[3]){0}, &bake->scratch,
                   &whole))
        return fx_fail_memory(err);
    int *renumbered = FX_NEW(&bake->scratch, int, whole.vertex_count);
    int skin = instance->joints ? data->puppet.model.nodes[instance->node].skin : FX_NONE;
    for (int joint = 0; joint < division->joint_count; joint++) {
        int first = division->starts[joint], count = division->starts[joint + 1] - first;
        if (count == 0)
            continue;
        int piece = data->next_piece++;
        data->carriers[piece] = (carrier){instance->node, skin, joint};
        bake->pieces[piece].part = part;
        bake->pieces[piece].carrier =
            skin == FX_NONE ? instance->node : data->puppet.model.skins[skin].joints[joint];
        if (!renumbered || !cut_piece(&whole, division->triangles + first, count, renumbered,
                                      &bake->study, &bake->pieces[piece]))
            return fx_fail_memory(err);
        if (!fx_bake_shape_piece(bake, piece, err))
            return false;
    }
    return true;
}

static int play(const fx_bake *bake, const fx_cue *cue, fx_arena *arena, fx_instance *instances)
{
    const rigid *data = bake->data;
    fx_pose pose;
    if (!fx_bake_pose(&data->puppet, cue, arena, &pose))
        return -1;
    for (int i = 0; i < bake->instance_count; i++) {
        const carrier *c = &data->carriers[i];
        if (c->skin == FX_NONE) {
            instances[i].world = *fx_pose_world(&pose, c->node);
        } else {
            const fx_skin *skin = &data->puppet.model.skins[c->skin];
            instances[i].world = fx_affine_mul(fx_pose_world(&pose, skin->joints[c->joint]),
                                               &skin->inverse_binds[c->joint]);
        }
    }
    return bake->instance_count;
}

const fx_method fx_rigid_method = {unsuited, plan, start, step, play};
