/* Where the fixed-point kernels put a vertex: a camera zooms in on the place that an evaluator in
 * doubles gives, from two sides, and the point must be drawn in the middle. */
#include "tests/anim/rig.h"

#include "scene/vertices.h"

enum { SIDE = 16 };

static void assert_drawn_at(const fx_snapshot *snapshot, const double point[3], double tolerance,
                            fx_isa isa)
{
    fx_painter *painter = fx_painter_create(&(fx_renderer_desc){.isa = isa}, NULL);
    for (int axis = 0; axis < 3; axis += 2) {
        fx_camera camera = {.up = {0, 1, 0}, .fov_degrees = 2 * atan(tolerance) * 180 / FX_PI};
        for (int k = 0; k < 3; k++) {
            camera.target[k] = point[k];
            camera.eye[k] = point[k] + (k == axis ? 4 : 0); /* so that `tolerance` is 2 pixels */
        }
        camera.znear = 3.98; /* other points stay out of the picture */
        camera.zfar = 4.02;
        uint32_t pixels[SIDE * SIDE] = {0};
        fx_look look = {.view = FX_VIEW_ALBEDO, .exposure = 1};
        assert_true(
            fx_paint(painter, snapshot, &camera, &look,
                     &(fx_target){.pixels = pixels, .width = SIDE, .height = SIDE, .pitch = SIDE},
                     &(fx_stats){0}, NULL));
        double x = 0, y = 0, count = 0;
        for (int i = 0; i < SIDE * SIDE; i++) {
            int column = i % SIDE, row = i / SIDE, is_lit = (pixels[i] & 0xffffff) != 0;
            x += is_lit * (column + 0.5);
            y += is_lit * (row + 0.5);
            count += is_lit;
        }
        assert_close(x / count, SIDE / 2.0, 2);
        assert_close(y / count, SIDE / 2.0, 2);
    }
    fx_painter_destroy(painter);
}

static fx_isa isa_for(int vertex)
{
    fx_isa isa = (fx_isa)(vertex % FX_ISA_COUNT);
    return fx_isa_available(isa) ? isa : FX_ISA_SCALAR;
}

static fx_bake *bake_and_play(rig *r, const fx_recipe *recipe, double time, fx_snapshot *out)
{
    fx_error err;
    fx_bake *bake = fx_bake_begin(recipe, &err);
    if (!bake || !fx_bake_whole(bake, &err))
        fail_msg("%s", err.message);
    *out = (fx_snapshot){.instances = FX_NEW(&r->model.arena, fx_instance, 1000)};
    fx_cue cue = {.time = time, .placement = FX_IDENTITY};
    out->instance_count = fx_bake_play(bake, &cue, &r->model.arena, out->instances);
    return bake;
}

/* The figure is about 1.5 across. */
static void check_technique(fx_technique technique, const int knobs[FX_KNOB_COUNT], double time,
                            double tolerance)
{
    rig *r = rig_create(technique);
    rig_prepare(r);
    fx_recipe recipe = rig_recipe(r, technique);
    memcpy(recipe.knobs, knobs, sizeof recipe.knobs);
    fx_snapshot snapshot;
    fx_bake *bake = bake_and_play(r, &recipe, time, &snapshot);
    for (int v = 0; v < RIG_VERTICES; v++) {
        double want[3];
        rig_vertex(r, v, time, want);
        assert_drawn_at(&snapshot, want, tolerance, isa_for(v));
    }
    fx_bake_destroy(bake);
    rig_destroy(r);
}

static void skins_and_morph_targets_match_the_evaluator(void **state)
{
    (void)state;
    check_technique(FX_TECHNIQUE_FILE, (int[FX_KNOB_COUNT]){0}, 1.37, 1e-4);
    check_technique(FX_TECHNIQUE_SKINNED, (int[FX_KNOB_COUNT]){[FX_KNOB_WEIGHTS] = 8}, 0.41, 1e-4);
}

static void vertex_frames_are_within_a_step_of_their_grid(void **state)
{
    (void)state;
    for (int bits = 9; bits <= 16; bits++)
        check_technique(FX_TECHNIQUE_VERTEX,
                        (int[FX_KNOB_COUNT]){[FX_KNOB_BAKE_RATE] = 120, [FX_KNOB_BITS] = bits},
                        1.2345, 2.0 / (1 << bits) + 3e-5);
}

static void many_key_poses_follow_the_clip(void **state)
{
    (void)state;
    check_technique(FX_TECHNIQUE_MORPH, (int[FX_KNOB_COUNT]){[FX_KNOB_TARGETS] = 64}, 0.777, 5e-4);
}

static void rigid_pieces_are_exact_where_one_joint_has_a_vertex(void **state)
{
    (void)state;
    rig *r = rig_create(9);
    fx_primitive *mesh = r->model.primitives;
    for (int i = 0; i < RIG_VERTICES * RIG_INFLUENCES; i++)
        mesh->weights[i] = i % RIG_INFLUENCES == 2 ? 1.0f : 0.0f;
    for (int t = 0; t < RIG_TARGETS; t++)
        memset(mesh->targets[t].positions, 0, RIG_VERTICES * sizeof(float[3]));
    rig_prepare(r);
    fx_recipe recipe = rig_recipe(r, FX_TECHNIQUE_RIGID);
    fx_snapshot snapshot;
    fx_bake *bake = bake_and_play(r, &recipe, 1.5, &snapshot);
    for (int i = 0; i < snapshot.instance_count; i++)
        assert_true(!snapshot.instances[i].joints && !snapshot.instances[i].weights);
    for (int v = 0; v < RIG_VERTICES; v++) {
        double want[3];
        rig_vertex(r, v, 1.5, want);
        assert_drawn_at(&snapshot, want, 1e-4, isa_for(v));
    }
    fx_bake_destroy(bake);
    rig_destroy(r);
}

/* A joint that stays and one that twists by 2 a, weighted 1 - w and w, turn a vertex about the same
 * axis by 2 atan(w sin a / (1 - w + w cos a)), and leave its distance from the axis alone. */
static void dual_quaternions_twist_without_pinching(void **state)
{
    (void)state;
    rig *r = rig_create(10);
    fx_primitive *mesh = r->model.primitives;
    enum { STAYS = RIG_FIRST_JOINT, TWISTS };
    const double pivot[3] = {20, -10, 5}, time = 1.9;
    r->rates[STAYS] = 0;
    r->rates[TWISTS] = 1.5;
    for (int j = 0; j < 2; j++) {
        r->model.clips->channels[1 + j] = rig_turning(r, STAYS + j, &(uint64_t){0});
        memcpy(r->model.nodes[STAYS + j].scale, (float[3]){1, 1, 1}, sizeof(float[3]));
        r->model.skins->inverse_binds[j] =
            fx_affine_shift((double[3]){-j * pivot[0], -j * pivot[1], -j * pivot[2]});
    }
    memcpy(r->model.nodes[TWISTS].translation, pivot, sizeof pivot);
    mesh->influences = 2;
    for (int v = 0; v < RIG_VERTICES; v++) {
        for (int j = 0; j < 2; j++) {
            mesh->joints[2 * v + j] = (uint16_t)j;
            mesh->weights[2 * v + j] = (float)(j ? v : RIG_VERTICES - 1 - v) / (RIG_VERTICES - 1);
            memset(mesh->targets[j].positions[v], 0, sizeof(float[3]));
        }
    }
    rig_prepare(r);
    fx_recipe recipe = rig_recipe(r, FX_TECHNIQUE_SKINNED);
    recipe.knobs[FX_KNOB_DUAL_QUATERNION] = 1;
    fx_snapshot snapshot;
    fx_bake *bake = bake_and_play(r, &recipe, time, &snapshot);
    for (int v = 0; v < RIG_VERTICES; v++) {
        double w = mesh->weights[2 * v + 1], half = r->rates[TWISTS] * time / 2, want[3];
        for (int k = 0; k < 3; k++)
            want[k] = mesh->positions[v][k] - pivot[k];
        rig_turn(r->axes[TWISTS], 2 * atan2(w * sin(half), 1 - w + w * cos(half)), want);
        for (int k = 0; k < 3; k++)
            want[k] += pivot[k];
        rig_to_world(r, STAYS, time, want);
        assert_drawn_at(&snapshot, want, 1e-4, isa_for(v));
    }
    fx_bake_destroy(bake);
    rig_destroy(r);
}

static void dual_quaternions_match_their_float_form_under_scaled_joints(void **state)
{
    (void)state;
    rig *r = rig_create(11);
    for (int node = 0; node < RIG_NODES; node++) /* a mirror among them has no nearer sign */
        for (int k = 0; k < 3; k++)
            r->model.nodes[node].scale[k] = fabsf(r->model.nodes[node].scale[k]);
    r->model.nodes[RIG_ROOT].scale[0] *= -1;
    rig_prepare(r);
    fx_recipe recipe = rig_recipe(r, FX_TECHNIQUE_SKINNED);
    recipe.knobs[FX_KNOB_DUAL_QUATERNION] = 1;
    recipe.knobs[FX_KNOB_WEIGHTS] = RIG_INFLUENCES;
    fx_snapshot snapshot;
    fx_bake *bake = bake_and_play(r, &recipe, 0.9, &snapshot);
    for (int v = 0; v < RIG_VERTICES; v++) {
        double want[3];
        fx_vertex_position(r->model.primitives, snapshot.instances, v, want);
        assert_drawn_at(&snapshot, want, 1e-4, isa_for(v));
    }
    fx_bake_destroy(bake);
    rig_destroy(r);
}

/* The width of the bounds of a stiff figure whose root follows `path`. */
static double width_when_held(const float *path, int keys, bool *is_held)
{
    static const float times[3] = {0, RIG_SECONDS, 0}, there_and_back[3] = {0, 1, RIG_SECONDS};
    rig *r = rig_create(12);
    r->model.clips->channels[0] = (fx_channel){
        RIG_ROOT, FX_TRANSLATION, FX_LINEAR, keys, 3, keys == 2 ? times : there_and_back, path};
    r->model.clips->channel_count = 1;
    rig_prepare(r);
    fx_recipe recipe = rig_recipe(r, FX_TECHNIQUE_VERTEX);
    recipe.in_place = true;
    fx_bake *bake = fx_bake_begin(&recipe, NULL);
    assert_non_null(bake);
    double width = bake->info.max[0] - bake->info.min[0];
    *is_held = bake->info.is_held;
    fx_bake_destroy(bake);
    rig_destroy(r);
    return width;
}

static void root_motion_is_taken_out_but_a_jump_and_a_sway_are_kept(void **state)
{
    (void)state;
    bool is_held;
    double own = width_when_held((float[]){0, 0, 0, 0, 5, 0}, 2, &is_held);
    assert_false(is_held);
    assert_close(width_when_held((float[]){0, 0, 0, 3, 0, 4}, 2, &is_held), own, 1e-4);
    assert_true(is_held);
    assert_close(width_when_held((float[]){0, 0, 0, 30, 0, 0, 0, 0, 0}, 3, &is_held), own, 1e-4);
    assert_close(width_when_held((float[]){0, 0, 0, 0.1f, 0, 0, 0, 0, 0}, 3, &is_held), own + 0.1,
                 1e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skins_and_morph_targets_match_the_evaluator),
        cmocka_unit_test(vertex_frames_are_within_a_step_of_their_grid),
        cmocka_unit_test(many_key_poses_follow_the_clip),
        cmocka_unit_test(rigid_pieces_are_exact_where_one_joint_has_a_vertex),
        cmocka_unit_test(dual_quaternions_twist_without_pinching),
        cmocka_unit_test(dual_quaternions_match_their_float_form_under_scaled_joints),
        cmocka_unit_test(root_motion_is_taken_out_but_a_jump_and_a_sway_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
