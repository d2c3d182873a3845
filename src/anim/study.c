/* What a bake gets wrong at the vertices, and the overlays that show how it works. */
#include "anim/sprite.h"

#include "anim/channel.h"
#include "scene/vertices.h"

#include <string.h>

enum { MOST_SAMPLES = 32, FEWEST_SAMPLES = 8, VERTEX_SAMPLES = 200000 };
#define GOLDEN 0.6180339887498949
#define HOTTEST 0.1 /* the error that is painted white, as a share of the figure's size */

static bool check_study(const fx_bake *bake, fx_error *err)
{
    if (!bake->info.is_done || !bake->take)
        return fx_fail(err, FX_BAD_ARGUMENT, "the bake is unfinished, or has been trimmed");
    return true;
}

/* These fall into step with no frame rate. */
static double sample_time(const fx_bake *bake, int index)
{
    double turns = 0.1 + index * GOLDEN;
    return bake->info.seconds * (turns - floor(turns));
}

typedef struct tally {
    double squares, worst_square, count;
    float **by_vertex; /* NULL, or for each piece and vertex, its sum of squares */
} tally;

static double add_error(tally *t, const double got[3], const double want[3])
{
    double off[3] = {got[0] - want[0], got[1] - want[1], got[2] - want[2]};
    double square = fx_dot(off, off);
    t->squares += square;
    t->worst_square = fx_max_real(t->worst_square, square);
    t->count++;
    return square;
}

static bool compare_meshes(const fx_bake *bake, double time, fx_arena *arena, tally *t)
{
    fx_cue cue = {.time = time, .placement = FX_IDENTITY};
    fx_instance *played = FX_NEW(arena, fx_instance, bake->instance_count);
    const fx_instance *parts = fx_take_parts(bake->take, time, arena);
    if (!played || !parts || fx_bake_play(bake, &cue, arena, played) < 0)
        return false;
    for (int i = 0; i < bake->instance_count; i++) {
        const fx_piece *piece = &bake->pieces[i];
        for (int v = 0; v < piece->primitive.vertex_count; v++) {
            double got[3], want[3];
            fx_vertex_position(&piece->primitive, &played[i], v, got);
            fx_vertex_position(fx_take_primitive(bake->take, piece->part), &parts[piece->part],
                               piece->sources ? piece->sources[v] : v, want);
            double square = add_error(t, got, want);
            if (t->by_vertex)
                t->by_vertex[i][v] += (float)square;
        }
    }
    return true;
}

/* A sprite pictures each vertex where it was at another time, and turned by up to half the step
 * between two angles. `phase`, from 0 to 1, goes through that step. */
static bool compare_sprite(const fx_bake *bake, double time, double phase, fx_arena *arena,
                           tally *t)
{
    fx_points want = fx_take_points(bake->take, time, VERTEX_SAMPLES, arena);
    fx_points shown =
        fx_take_points(bake->take, fx_sprite_frame_time(bake, time), VERTEX_SAMPLES, arena);
    double turn = 2 * FX_PI * (phase - 0.5) / bake->info.knobs[FX_KNOB_ANGLES];
    double sine = fx_sin(turn), cosine = fx_cos(turn), middle[3];
    fx_box_sphere(&bake->take->outline.bounds, middle);
    for (int i = 0; want.at && i < shown.count; i++) {
        double x = shown.at[i][0] - middle[0], z = shown.at[i][2] - middle[2];
        double got[3] = {middle[0] + cosine * x + sine * z, shown.at[i][1],
                         middle[2] - sine * x + cosine * z};
        add_error(t, got, want.at[i]);
    }
    return want.at && shown.at;
}

static int sample_count(const fx_bake *bake)
{
    return fx_round_within(VERTEX_SAMPLES / (double)bake->take->vertex_count, FEWEST_SAMPLES,
                           MOST_SAMPLES);
}

static bool compare_over_clip(const fx_bake *bake, tally *t)
{
    fx_arena arena = {0};
    bool ok = true;
    for (int i = 0, samples = sample_count(bake); ok && i < samples; i++) {
        double time = sample_time(bake, i);
        fx_arena_reset(&arena);
        ok = bake->pieces ? compare_meshes(bake, time, &arena, t)
                          : compare_sprite(bake, time, (i + 0.5) / samples, &arena, t);
    }
    fx_arena_free(&arena);
    return ok;
}

static double size_of(const fx_bake *bake)
{
    double size = 0;
    for (int i = 0; i < 3; i++)
        size = fx_max_real(size, bake->info.max[i] - bake->info.min[i]);
    return size > 0 ? size : 1;
}

bool fx_bake_vertex_error(const fx_bake *bake, fx_vertex_error *out, fx_error *err)
{
    tally t = {0};
    if (!check_study(bake, err))
        return false;
    if (!compare_over_clip(bake, &t))
        return fx_fail_memory(err);
    *out = (fx_vertex_error){sqrt(t.squares / fx_max_real(t.count, 1)), sqrt(t.worst_square),
                             size_of(bake)};
    return true;
}

/* ---- The skeleton */

/* Numbers the joints: those of the skins, or with no skin, the nodes that the clip moves. Each
 * node gets its joint's index plus 1, or 0. */
static int *number_joints(const fx_take *take, fx_arena *arena, int *count)
{
    const fx_model *model = &take->puppet.model;
    int *numbers = FX_NEW(arena, int, model->node_count);
    if (!numbers)
        return NULL;
    for (int s = 0; s < model->skin_count; s++)
        for (int j = 0; j < model->skins[s].joint_count; j++)
            numbers[model->skins[s].joints[j]] = 1;
    for (int i = 0; model->skin_count == 0 && i < model->clips->channel_count; i++)
        numbers[model->clips->channels[i].node] |= model->clips->channels[i].path != FX_WEIGHTS;
    numbers[0] = *count = 0;
    for (int i = 1; i < model->node_count; i++)
        numbers[i] = numbers[i] ? ++*count : 0;
    return numbers;
}

static int joint_at_or_above(const fx_model *model, const int *numbers, int node)
{
    while (node > 0 && !numbers[node])
        node = model->nodes[node].parent;
    return numbers[node] - 1;
}

int fx_bake_bones(const fx_bake *bake, double time, fx_bone *out, int capacity)
{
    if (!bake->take)
        return 0;
    const fx_puppet *puppet = &bake->take->puppet;
    fx_arena arena = {0};
    fx_pose pose;
    int count = 0, *numbers = number_joints(bake->take, &arena, &count);
    if (!numbers ||
        !fx_pose_clip(&pose, &puppet->hierarchy, 0, fx_loop_time(time, bake->info.seconds), &arena))
        count = 0;
    for (int i = 0; count && i < puppet->model.node_count; i++) {
        if (!numbers[i] || numbers[i] > capacity)
            continue;
        const fx_node *node = &puppet->model.nodes[i];
        const fx_affine *world = fx_pose_world(&pose, i);
        out[numbers[i] - 1] = (fx_bone){node->name,
                                        joint_at_or_above(&puppet->model, numbers, node->parent),
                                        {world->m[0][3], world->m[1][3], world->m[2][3]}};
    }
    fx_arena_free(&arena);
    return count;
}

/* ---- Painted meshes */

uint32_t fx_heat_color(double heat)
{
    static const uint8_t ramp[5][3] = {
        {52, 66, 130}, {150, 60, 160}, {236, 84, 70}, {255, 190, 50}, {255, 255, 225}};
    double along = 4 * fx_clamp_real(heat, 0, 1);
    int stop = along < 3 ? (int)along : 3;
    uint32_t color = 0;
    for (int k = 0; k < 3; k++) {
        double level = ramp[stop][k] + (along - stop) * (ramp[stop + 1][k] - ramp[stop][k]);
        color = color << 8 | (uint32_t)fx_round_within(level, 0, 255);
    }
    return color;
}

static bool find_errors(const fx_bake *bake, float **heat)
{
    if (!compare_over_clip(bake, &(tally){.by_vertex = heat}))
        return false;
    double scale = 1 / (HOTTEST * size_of(bake)), samples = sample_count(bake);
    for (int i = 0; i < bake->instance_count; i++)
        for (int v = 0; v < bake->pieces[i].primitive.vertex_count; v++)
            heat[i][v] = (float)sqrt(scale * sqrt(heat[i][v] / samples));
    return true;
}

/* The weights that the technique plays by: all or nothing for a solid piece, the ones it kept for
 * a skin, and the file's where they have been baked away. */
static void find_weights(const fx_bake *bake, int index, const int *numbers, int joint, float *heat)
{
    const fx_piece *piece = &bake->pieces[index];
    const fx_model *model = &bake->take->puppet.model;
    const fx_instance *part = &bake->take->cast.instances[piece->part];
    const fx_primitive *p = piece->primitive.influences
                                ? &piece->primitive
                                : fx_take_primitive(bake->take, piece->part);
    bool is_solid = piece->carrier != 0 || !part->joints;
    int carrier = piece->carrier ? piece->carrier : part->node;
    for (int v = 0; v < piece->primitive.vertex_count; v++) {
        heat[v] = is_solid && joint_at_or_above(model, numbers, carrier) == joint ? 1.0f : 0.0f;
        for (int i = 0; !is_solid && i < p->influences; i++) {
            size_t at = (size_t)v * (size_t)p->influences + (size_t)i;
            const fx_skin *skin = &model->skins[model->nodes[part->node].skin];
            if (p->weights[at] > 0 && numbers[skin->joints[p->joints[at]]] - 1 == joint)
                heat[v] += p->weights[at];
        }
    }
}

static bool paint_pieces(fx_bake *bake, float *const *heat, fx_error *err)
{
    fx_material material = fx_default_material();
    material.metalness = 0;
    material.double_sided = true;
    fx_model model = {.material_count = 1, .materials = &material};
    const fx_surface **plain = fx_surfaces_create(&model, &(fx_jobs){0}, &bake->paint, err);
    if (!plain)
        return false;
    fx_instance *painted = FX_NEW(&bake->paint, fx_instance, bake->instance_count);
    for (int i = 0; i < bake->instance_count; i++) {
        fx_primitive primitive = bake->pieces[i].primitive;
        primitive.colors = fx_arena_alloc(&bake->scratch, (size_t)primitive.vertex_count,
                                          sizeof *primitive.colors);
        if (!painted || !primitive.colors)
            return fx_fail_memory(err);
        for (int v = 0; v < primitive.vertex_count; v++) {
            uint32_t color = fx_heat_color(heat[i][v]) << 8 | 255;
            for (int k = 0; k < 4; k++) {
                float level = (float)(color >> (24 - 8 * k) & 255) / 255;
                primitive.colors[v][k] = level * level;
            }
        }
        painted[i].surface = plain[0];
        painted[i].shape = fx_shape_create(&primitive, plain[0], &bake->paint, err);
        if (!painted[i].shape)
            return false;
    }
    bake->painted = painted;
    return true;
}

static bool paint(fx_bake *bake, fx_paint_kind kind, int joint, fx_error *err)
{
    float **heat = FX_NEW(&bake->scratch, float *, bake->instance_count);
    for (int i = 0; heat && i < bake->instance_count; i++)
        heat[i] = FX_NEW(&bake->scratch, float, bake->pieces[i].primitive.vertex_count);
    int joint_count, *numbers = number_joints(bake->take, &bake->scratch, &joint_count);
    if (!heat || bake->scratch.failed || (kind == FX_PAINT_ERROR && !find_errors(bake, heat)))
        return fx_fail_memory(err);
    for (int i = 0; kind == FX_PAINT_WEIGHTS && i < bake->instance_count; i++)
        find_weights(bake, i, numbers, joint, heat[i]);
    return paint_pieces(bake, heat, err);
}

bool fx_bake_paint(fx_bake *bake, fx_paint_kind kind, int bone, fx_error *err)
{
    if (!check_study(bake, err))
        return false;
    bake->painted = NULL;
    fx_arena_free(&bake->paint);
    bool ok = kind == FX_PAINT_NONE || !bake->pieces || paint(bake, kind, bone, err);
    fx_arena_free(&bake->scratch);
    return ok;
}
