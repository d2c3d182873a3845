/* A shape's skin, morph targets and vertex frames, and the bounds of what they make of it. */
#include "scene/shape.h"

#include "base/fixed.h"
#include "scene/frames.h"

typedef struct skin_builder {
    fx_shape *shape;
    const fx_primitive *primitive;
    int *joint_places;        /* for each joint of the skin: 1 + its place in the shape's joints */
    uint32_t *influence_of;   /* likewise: 1 + its latest influence */
    fx_influence *influences; /* NULL while they are only counted */
    uint32_t influence_count;
} skin_builder;

/* Rounds the running sum, so that the weights come to exactly 2^15. */
static void add_vertex(skin_builder *b, uint32_t vertex, int lane, uint32_t group_start)
{
    const fx_primitive *primitive = b->primitive;
    const float *position = primitive->positions[vertex];
    size_t first = (size_t)vertex * (size_t)primitive->influences,
           end = first + (size_t)primitive->influences;
    double total = 0, sum = 0;
    for (size_t i = first; i < end; i++)
        total += primitive->weights[i];
    int given = 0;
    for (size_t i = first; i < end; i++) {
        sum += primitive->weights[i];
        int weight = fx_round_within(sum / total * 32768, 0, 32768) - given,
            joint = primitive->joints[i];
        if (!weight)
            continue;
        given += weight;
        if (b->influence_of[joint] <= group_start)
            b->influence_of[joint] = ++b->influence_count;
        if (!b->joint_places[joint])
            b->joint_places[joint] = ++b->shape->joint_count;
        if (!b->influences)
            continue;
        fx_influence *influence = &b->influences[b->influence_of[joint] - 1];
        influence->joint = (uint32_t)b->joint_places[joint] - 1;
        influence->weight_q15[lane] += (uint16_t)weight;
        fx_shape_joint *own = &b->shape->joints[influence->joint];
        own->joint = joint;
        fx_box_add_point(&own->bounds, (const double[]){position[0], position[1], position[2]});
    }
}

static void add_groups(skin_builder *b, const fx_clustering *clustering, uint32_t *starts)
{
    memset(b->influence_of, 0, FX_MAX_JOINTS * sizeof *b->influence_of);
    b->influence_count = 0;
    for (uint32_t v = 0; v < clustering->vertex_count; v++) {
        if (v % FX_MAX_LANES == 0)
            starts[v / FX_MAX_LANES] = b->influence_count;
        add_vertex(b, clustering->source_vertices[v], (int)(v % FX_MAX_LANES),
                   starts[v / FX_MAX_LANES]);
    }
    starts[clustering->vertex_count / FX_MAX_LANES] = b->influence_count;
}

bool fx_shape_add_skin(fx_shape *shape, const fx_primitive *primitive,
                       const fx_clustering *clustering, fx_arena *arena, fx_arena *scratch)
{
    if (!primitive->influences)
        return true;
    skin_builder b = {.shape = shape,
                      .primitive = primitive,
                      .joint_places = FX_NEW(scratch, int, FX_MAX_JOINTS),
                      .influence_of = FX_NEW_RAW(scratch, uint32_t, FX_MAX_JOINTS)};
    uint32_t *starts = FX_NEW_RAW(arena, uint32_t, clustering->vertex_count / FX_MAX_LANES + 1);
    if (scratch->failed || !starts)
        return false;
    add_groups(&b, clustering, starts);
    b.influences = FX_NEW(arena, fx_influence, b.influence_count);
    shape->joints = FX_NEW(arena, fx_shape_joint, shape->joint_count);
    if (arena->failed)
        return false;
    for (int j = 0; j < shape->joint_count; j++)
        shape->joints[j].bounds = FX_EMPTY_BOX;
    add_groups(&b, clustering, starts);
    shape->geometry.influences = b.influences;
    shape->geometry.first_influence = starts;
    return true;
}

/* Returns whether any offset is not zero. */
static bool quantize_offsets(int16_t *rows, const fx_shape *shape, const fx_morph_target *target,
                             double step, const uint32_t *vertices, int count)
{
    float(*const sources[3])[3] = {target->positions, target->normals, target->tangents};
    int any = 0;
    for (int row = 0; row < shape->geometry.morph_row_count; row++) {
        float(*source)[3] = sources[row / 3];
        double unit = row < 3 ? shape->unit[row] * step : 1.0 / FX_UNIT_Q14,
               scale = unit > 0 ? 1 / unit : 0;
        for (int i = 0; i < count; i++) {
            int offset =
                source ? fx_round_within(source[vertices[i]][row % 3] * scale, -32767, 32767) : 0;
            *rows++ = (int16_t)offset;
            any |= offset;
        }
    }
    return any;
}

bool fx_shape_add_morphs(fx_shape *shape, const fx_primitive *primitive,
                         const fx_clustering *clustering, fx_arena *arena)
{
    int row_count = 3;
    for (int m = 0; m < shape->morph_count && primitive->normals; m++) {
        const fx_morph_target *target = &primitive->targets[m];
        row_count = fx_max(row_count, target->tangents && primitive->tangents ? 9
                                      : target->normals                       ? 6
                                                                              : 3);
    }
    shape->geometry.morph_row_count = row_count;
    for (int m = 0; m < shape->morph_count; m++) {
        fx_shape_morph *morph = &shape->morphs[m];
        for (int k = 0; k < 3; k++)
            if (shape->unit[k] > 0)
                morph->step = fx_max_real(
                    morph->step, fx_max_real(morph->offsets.max[k], -morph->offsets.min[k]) /
                                     shape->unit[k] / 32767);
        fx_morph_rows *clusters = FX_NEW(arena, fx_morph_rows, clustering->cluster_count);
        for (int c = 0; clusters && c < clustering->cluster_count; c++) {
            const fx_cluster *cluster = &clustering->clusters[c];
            int count = fx_padded(cluster->vertex_count);
            int16_t rows[9 * FX_CLUSTER_VERTICES];
            if (quantize_offsets(rows, shape, &primitive->targets[m], morph->step,
                                 clustering->source_vertices + cluster->first_vertex, count))
                clusters[c] =
                    fx_arena_copy(arena, rows, (size_t)row_count * (size_t)count, sizeof *rows);
        }
        morph->clusters = clusters;
    }
    return !arena->failed;
}

bool fx_shape_add_frames(fx_shape *shape, const fx_primitive *primitive,
                         const fx_clustering *clustering, fx_arena *arena)
{
    const fx_vertex_frames *source = primitive->frames;
    size_t rows = (size_t)source->frame_count * (size_t)source->word_count;
    fx_vertex_frames *frames = fx_arena_copy(arena, source, 1, sizeof *source);
    uint16_t *word = fx_arena_alloc_raw(arena, rows, clustering->vertex_count * sizeof *word);
    if (!frames || !word)
        return false;
    frames->vertex_count = (int)clustering->vertex_count;
    frames->grids =
        fx_arena_copy(arena, source->grids, (size_t)source->frame_count, sizeof *source->grids);
    frames->words = word;
    for (size_t row = 0; row < rows; row++)
        for (uint32_t v = 0; v < clustering->vertex_count; v++)
            *word++ =
                source->words[row * (size_t)source->vertex_count + clustering->source_vertices[v]];
    for (const fx_frame_grid *grid = source->grids; grid < source->grids + source->frame_count;
         grid++) {
        fx_box box;
        for (int k = 0; k < 3; k++) {
            box.min[k] = grid->low[k];
            box.max[k] = grid->low[k] + (double)grid->step[k] * ((1 << source->bits) - 1);
        }
        fx_box_add_box(&shape->bounds, &box);
    }
    shape->frames = frames;
    shape->geometry.frame_bits = source->bits;
    shape->geometry.frame_direction_bits = source->direction_bits;
    return frames->grids != NULL;
}

/* Dual quaternions take the arc between two joints' results, which bulges by up to half a chord. */
static fx_box with_arcs(const fx_box *box)
{
    double longest = 0;
    fx_box wide;
    for (int k = 0; k < 3; k++)
        longest = fx_max_real(longest, box->max[k] - box->min[k]);
    for (int k = 0; k < 3; k++) {
        wide.min[k] = box->min[k] - longest / 2;
        wide.max[k] = box->max[k] + longest / 2;
    }
    return wide;
}

static fx_box widened(const fx_box *box, const fx_box *offsets)
{
    fx_box wide;
    for (int k = 0; k < 3; k++) {
        wide.min[k] = box->min[k] + offsets->min[k];
        wide.max[k] = box->max[k] + offsets->max[k];
    }
    return wide;
}

/* A skinned vertex is a blend of where its joints would each take it, so it lies within theirs. */
fx_box fx_instance_bounds_in(const fx_instance *instance, const fx_affine *outer)
{
    const fx_shape *shape = instance->shape;
    fx_box offsets = {0}, bounds = FX_EMPTY_BOX;
    for (int m = 0; instance->weights && m < shape->morph_count; m++) {
        for (int k = 0; k < 3; k++) {
            double a = instance->weights[m] * shape->morphs[m].offsets.min[k];
            double b = instance->weights[m] * shape->morphs[m].offsets.max[k];
            offsets.min[k] += fx_min_real(a, b);
            offsets.max[k] += fx_max_real(a, b);
        }
    }
    bool is_skinned = fx_is_skinned(instance);
    for (int j = 0; j < (is_skinned ? shape->joint_count : 1); j++) {
        const fx_affine *own =
            is_skinned ? &instance->joints[shape->joints[j].joint] : &instance->world;
        fx_affine placement = outer ? fx_affine_mul(outer, own) : *own;
        fx_box box = widened(is_skinned ? &shape->joints[j].bounds : &shape->bounds, &offsets);
        box = fx_box_transformed(&box, &placement);
        fx_box_add_box(&bounds, &box);
    }
    for (int k = 0; k < 3 && fx_sway_of(instance) > 0; k++) {
        double reach = fx_sway_of(instance) * (outer ? sqrt(fx_dot(outer->m[k], outer->m[k])) : 1);
        bounds.min[k] -= reach, bounds.max[k] += reach;
    }
    return is_skinned && instance->duals ? with_arcs(&bounds) : bounds;
}

fx_box fx_instance_bounds(const fx_instance *instance)
{
    return fx_instance_bounds_in(instance, NULL);
}
