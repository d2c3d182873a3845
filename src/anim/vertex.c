/* Vertex animation, as in Quake II: every vertex is stored for every frame, on a coarse grid, and
 * playing blends two frames. It can record any motion at all, but memory grows with the clip, and
 * vertices wobble as they hop from one grid point to the next. */
#include "anim/bake.h"

#include "scene/frames.h"
#include "scene/vertices.h"

enum { DEFAULT_RATE = 20, DEFAULT_BITS = 8, DEFAULT_MOST_VERTEX_FRAMES = 4000000 };

typedef struct vertex_bake {
    fx_vertex_frames *frames; /* in the study, for each part; one that is still has no frames */
} vertex_bake;

/* The first is at the clip's start and the last at its end. */
static double frames_in(const fx_take *take, int rate)
{
    return fx_max_real(1, floor(take->seconds * rate + 0.5)) + 1;
}

static double plan(const fx_take *take, int knobs[FX_KNOB_COUNT], fx_knob *dearest)
{
    int *rate = &knobs[FX_KNOB_BAKE_RATE], *bits = &knobs[FX_KNOB_BITS];
    double affordable = DEFAULT_MOST_VERTEX_FRAMES / (take->seconds * (double)take->vertex_count);
    *rate = *rate ? *rate : fx_round_within(affordable, 1, DEFAULT_RATE);
    *bits = *bits ? *bits : DEFAULT_BITS;
    *dearest = *rate > 1 ? FX_KNOB_BAKE_RATE : FX_KNOB_BITS;
    double a_frame = 0;
    for (int i = 0; i < take->cast.moving_count; i++) {
        const fx_primitive *primitive = fx_take_primitive(take, take->cast.moving[i]);
        a_frame += sizeof(fx_frame_grid) + 2.0 * fx_frames_layout(primitive, 1, *bits).word_count *
                                               (primitive->vertex_count + 32);
    }
    /* Twice: once as baked, and once in the order in which the pipeline reads vertices. */
    return fx_bake_mesh_bytes(take) + 2 * a_frame * frames_in(take, *rate);
}

static bool start(fx_bake *bake, fx_error *err)
{
    const fx_cast *cast = &bake->take->cast;
    const int *knobs = bake->recipe.knobs;
    int count = fx_round_within(frames_in(bake->take, knobs[FX_KNOB_BAKE_RATE]), 2, 1 << 30);
    bake->info.frames = count;
    bake->step_count = count + cast->instance_count;
    vertex_bake *data = bake->data = FX_NEW(&bake->study, vertex_bake, 1);
    if (!data || !(data->frames = FX_NEW(&bake->study, fx_vertex_frames, cast->instance_count)))
        return fx_fail_memory(err);
    for (int i = 0; i < cast->moving_count; i++) {
        fx_vertex_frames *f = &data->frames[cast->moving[i]];
        *f = fx_frames_layout(fx_take_primitive(bake->take, cast->moving[i]), count,
                              knobs[FX_KNOB_BITS]);
        f->grids = FX_NEW(&bake->study, fx_frame_grid, count);
        f->words =
            fx_arena_alloc(&bake->study, (size_t)count,
                           sizeof *f->words * (size_t)f->word_count * (size_t)f->vertex_count);
    }
    return bake->study.failed ? fx_fail_memory(err)
                              : fx_bake_reserve(bake, cast->instance_count, err);
}

/* The parts of one node share a grid, or they would crack apart where two materials meet. */
static bool record_node(fx_bake *bake, const fx_instance *parts, int first, int end, int frame)
{
    const vertex_bake *data = bake->data;
    fx_primitive *posed = FX_NEW(&bake->scratch, fx_primitive, end - first);
    fx_box box = FX_EMPTY_BOX;
    double middle[3];
    fx_box_sphere(&bake->take->outline.bounds, middle);
    for (int part = first; part < end; part++) {
        if (!posed || !fx_freeze(fx_take_primitive(bake->take, part), &parts[part], middle,
                                 &bake->scratch, &posed[part - first]))
            return false;
        fx_box own = fx_exact_bounds(&posed[part - first], &(fx_instance){.world = FX_IDENTITY});
        fx_box_add_box(&box, &own);
    }
    for (int part = first; part < end; part++) {
        fx_frames_store(&data->frames[part], frame, &posed[part - first], &box);
        bake->pieces[part].primitive.frames = &data->frames[part];
    }
    return true;
}

static bool record_frame(fx_bake *bake, int frame, fx_error *err)
{
    const fx_take *take = bake->take;
    int count = take->cast.instance_count;
    const fx_instance *parts =
        fx_take_parts(take, take->seconds * frame / (bake->info.frames - 1), &bake->scratch);
    if (!parts)
        return fx_fail_memory(err);
    for (int part = 0; frame == 0 && part < count; part++)
        if (!fx_bake_freeze_piece(bake, part, &parts[part], err))
            return false;
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && parts[end].node == parts[first].node)
            end++;
        if (fx_bake_part_moves(bake, first) && !record_node(bake, parts, first, end, frame))
            return fx_fail_memory(err);
    }
    return true;
}

static bool step(fx_bake *bake, int index, fx_error *err)
{
    return index < bake->info.frames ? record_frame(bake, index, err)
                                     : fx_bake_shape_piece(bake, index - bake->info.frames, err);
}

static int play(const fx_bake *bake, const fx_cue *cue, fx_arena *arena, fx_instance *instances)
{
    (void)arena;
    for (int i = 0; i < bake->instance_count; i++)
        instances[i].frame = cue->time / bake->info.seconds * (bake->info.frames - 1);
    return bake->instance_count;
}

const fx_method fx_vertex_method = {NULL, plan, start, step, play};
