#include "tests/anim/rig.h"

#include "anim/borrow.h"
#include "scene/vertices.h"

static void assert_node_at(const rig *r, const fx_pose *pose, int node, double time)
{
    double want[3] = {3, -4, 5}, got[3];
    fx_affine_point(fx_pose_world(pose, node), want, got);
    rig_to_world(r, node, time, want);
    for (int k = 0; k < 3; k++)
        assert_close(got[k], want[k], 1e-6);
}

static void vertices_are_morphed_and_then_skinned(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        rig *r = rig_create(seed);
        rig_prepare(r);
        double time = RIG_SECONDS * (double)seed / 7, got[3], want[3];
        fx_pose pose;
        fx_snapshot snapshot;
        assert_true(fx_pose_clip(&pose, &r->hierarchy, 0, time, &r->model.arena));
        assert_true(fx_cast_snapshot(&r->cast, &pose, 0, 0, &snapshot));
        fx_box bounds = fx_instance_bounds(snapshot.instances);
        for (int v = 0; v < RIG_VERTICES; v++) {
            fx_vertex_position(r->model.primitives, snapshot.instances, v, got);
            rig_vertex(r, v, time, want);
            for (int k = 0; k < 3; k++) {
                assert_close(got[k], want[k], 1e-6);
                assert_true(bounds.min[k] <= want[k] && want[k] <= bounds.max[k]);
            }
        }
        rig_destroy(r);
    }
}

/* Each joint keeps its axis, so a blend of two moments is the moment between them. */
static void a_cross_fade_blends_each_joint(void **state)
{
    (void)state;
    rig *r = rig_create(1);
    rig_prepare(r);
    for (int i = 0; i <= 4; i++) {
        fx_player player = {
            .node_count = RIG_NODES, .time = 0.2, .fade = i / 4.0, .next_time = 1.8};
        double between = 0.2 + 1.6 * player.fade;
        fx_pose pose;
        assert_true(fx_pose_begin(&pose, &r->hierarchy, &r->model.arena) &&
                    fx_pose_play(&pose, &player));
        fx_pose_finish(&pose);
        for (int node = 0; node < RIG_NODES; node++)
            assert_node_at(r, &pose, node, between);
        assert_close(fx_pose_weights(&pose, RIG_MESH)[0], between / RIG_SECONDS, 1e-6);
    }
    rig_destroy(r);
}

static void shared_curves_move_every_node_that_uses_them(void **state)
{
    (void)state;
    rig *r = rig_create(2);
    fx_channel *channels = r->model.clips->channels;
    for (int i = 10; i <= RIG_JOINTS; i++) {
        const fx_channel *twin = &channels[1 + i % 7];
        int node = channels[i].node;
        channels[i] = *twin;
        channels[i].node = node;
        r->rates[node] = r->rates[twin->node];
        memcpy(r->axes[node], r->axes[twin->node], sizeof r->axes[0]);
    }
    rig_prepare(r);
    fx_pose pose;
    assert_true(fx_pose_clip(&pose, &r->hierarchy, 0, 1.3, &r->model.arena));
    for (int node = 0; node < RIG_NODES; node++)
        assert_node_at(r, &pose, node, 1.3);
    rig_destroy(r);
}

static void still_nodes_cost_a_frame_nothing(void **state)
{
    (void)state;
    size_t bytes[2];
    for (int round = 0; round < 2; round++) {
        rig *r = rig_create(3);
        for (int i = 0; i < round * 100000; i++)
            fx_model_add_node(&r->model)->parent = RIG_ROOT;
        rig_prepare(r);
        fx_arena frame = {0};
        fx_pose pose;
        assert_true(fx_pose_clip(&pose, &r->hierarchy, 0, 1, &frame));
        bytes[round] = frame.bytes;
        fx_arena_free(&frame);
        rig_destroy(r);
    }
    assert_int_equal(bytes[0], bytes[1]);
}

static void name_nodes(rig *r, const char *prefix)
{
    for (int i = 0; i < RIG_NODES; i++) {
        char name[64];
        snprintf(name, sizeof name, "%s%d", prefix, i);
        r->model.nodes[i].name = fx_arena_strdup(&r->model.arena, name);
    }
}

static void clips_are_borrowed_by_name_whatever_the_prefix(void **state)
{
    (void)state;
    rig *r = rig_create(4), *lender = rig_create(5);
    fx_error err;
    name_nodes(r, "mixamorig:Bone");
    name_nodes(lender, "Tail");
    assert_false(fx_borrow_clips(&r->model, 0, RIG_NODES, &lender->model, "a/Run.glb", &err));
    assert_non_null(strstr(err.message, "a/Run.glb: the model has none of the joints"));

    name_nodes(lender, "mixamorig7:bone");
    lender->model.clips->name = "mixamo.com";
    lender->model.nodes[RIG_MESH].name = "Cape";
    assert_true(fx_borrow_clips(&r->model, 0, RIG_NODES, &lender->model, "a/Run.glb", &err));
    memcpy(r->axes, lender->axes, sizeof r->axes);
    memcpy(r->rates, lender->rates, sizeof r->rates);
    rig_destroy(lender);
    assert_string_equal(r->model.clips[1].name, "Run");
    assert_non_null(strstr(r->model.warnings[0], "Cape"));
    rig_prepare(r);
    fx_pose pose;
    assert_true(fx_pose_clip(&pose, &r->hierarchy, 1, 0.7, &r->model.arena));
    for (int node = 0; node < RIG_NODES; node++)
        assert_node_at(r, &pose, node, 0.7);
    rig_destroy(r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vertices_are_morphed_and_then_skinned),
        cmocka_unit_test(a_cross_fade_blends_each_joint),
        cmocka_unit_test(shared_curves_move_every_node_that_uses_them),
        cmocka_unit_test(still_nodes_cost_a_frame_nothing),
        cmocka_unit_test(clips_are_borrowed_by_name_whatever_the_prefix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
