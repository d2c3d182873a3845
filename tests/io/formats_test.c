/* Formats other than glTF. */
#include <signal.h>
#include <string.h>

#include "io/read.h"
#include "platform/rehearsal.h"
#include "tests/support/check.h"
#include "tests/support/memory_files.h"

static const char obj[] = "mtllib look.mtl\r\nv 0 0 0\r\nv 2 0 0\r\nv 2 1 0\r\nv 0 1 0\r\n"
                          "vt 0 0\r\nvt 1 0\r\nvt 1 1\r\nvt 0 1\r\n"
                          "usemtl paint\r\nf 1/1 2/2 3/3 4/4\r\n";

static bool read_first(memory_disk *disk, fx_model *model, fx_error *err)
{
    fx_files files = memory_files(disk);
#ifdef FX_ASSIMP_LIBRARY
    files.rehearse = rehearse;
#endif
    bool ok = fx_read_model(disk->files[0].path, &files, &(fx_jobs){0}, model, err);
    assert_int_equal(disk->unreleased, 0);
    return ok;
}

static void expect_fault(const char *path, const char *text, const char *words)
{
    fx_model model = {0};
    fx_error err = {0};
    bool ok = read_first(&(memory_disk){.files = {{path, text_bytes(text)}}}, &model, &err);
    if (ok || strstr(err.message, path) != err.message || !strstr(err.message, words))
        fail_msg("wanted \"%s\", got \"%s\"", words, err.message);
    fx_model_free(&model);
}

static void a_file_that_is_no_model_says_what_it_is(void **state)
{
    (void)state;
    expect_fault("a.blend", "BLENDER", "it takes .glb, .gltf, .obj");
    expect_fault("a.glb", "", "empty");
    expect_fault("a.glb", "PK\3\4", "unpack it");
    expect_fault("a.fbx", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
    expect_fault("a.gltf", "\xff\xfe{", "UTF-16");
}

#ifdef FX_ASSIMP_LIBRARY

static fx_model load(memory_disk *disk)
{
    fx_model model = {0};
    fx_error err;
    if (!read_first(disk, &model, &err))
        fail_msg("%s", err.message);
    return model;
}

static byte_buffer two_texels(uint32_t left, uint32_t right)
{
    byte_buffer png = {0};
    assert_true(fx_write_png(
        &(fx_target){.pixels = (uint32_t[]){left, right}, .width = 2, .height = 1, .pitch = 2},
        buffer_sink(&png), NULL));
    return png;
}

static void an_obj_has_its_materials_and_maps(void **state)
{
    (void)state;
    byte_buffer blue = two_texels(0x8080ff, 0x8080ff), grey = two_texels(0x000000, 0xc0c0c0);
    memory_disk disk = {
        .files = {
            {"x/Wall 1%20.OBJ", text_bytes(obj)},
            {"x/look.mtl", text_bytes("\xef\xbb\xbfnewmtl paint\nKs 0.5 0.5 0.5\nNs 16\n"
                                      "map_Kd C:\\Users\\me\\color.png\nmap_d .\\maps\\cut.png\n"
                                      "map_bump normal.png\n")},
            {"x/color.png", buffer_bytes(&blue)},
            {"x/normal.png", buffer_bytes(&blue)},
            {"x/maps/cut.png", buffer_bytes(&grey)},
        }};
    fx_model m = load(&disk);
    assert_int_equal(m.warning_count, 0);
    const fx_primitive *p = m.primitives;
    assert_int_equal(p->index_count, 6);
    for (int v = 0; v < p->vertex_count; v++) {
        assert_close(p->uvs[0][v][1], 1 - p->positions[v][1], 0);
        assert_true(p->normals[v][2] == 1 && p->tangents[v][0] == 1 && p->tangents[v][3] == 1);
    }
    const fx_material *paint = &m.materials[p->material];
    assert_true(paint->is_classic && paint->alpha_mode == FX_ALPHA_MASK);
    assert_close(pow(2, 8 - 7 * (1 - paint->glossiness)), 16, 1e-4);
    assert_close(paint->specular_color[0], 0.5, 0);
    assert_memory_equal(m.images[paint->maps[FX_MAP_COLOR].image].rgba,
                        "\x80\x80\xff\x00\x80\x80\xff\xc0", 8);
    fx_model_free(&m);

    disk.files[3].bytes = buffer_bytes(&grey);
    m = load(&disk);
    assert_true(m.warning_count == 1 && strstr(m.warnings[0], "height map x/normal.png"));
    fx_model_free(&m);
    free(blue.data);
    free(grey.data);
}

static void missing_materials_are_a_warning(void **state)
{
    (void)state;
    fx_model m = load(&(memory_disk){.files = {{"x/a.obj", text_bytes(obj)}}});
    assert_true(m.primitive_count == 1 && m.warning_count == 1);
    assert_non_null(strstr(m.warnings[0], "x/look.mtl"));
    fx_model_free(&m);
}

static void an_stl_gets_true_normals_and_a_ply_its_colours(void **state)
{
    (void)state;
    static const char stl[] = "solid a\nfacet normal 1 0 0\nouter loop\nvertex 0 0 0\n"
                              "vertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a\n";
    static const char ply[] = "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\n"
                              "property float y\nproperty float z\nproperty uchar red\n"
                              "property uchar green\nproperty uchar blue\nend_header\n"
                              "0 0 0 255 51 0\n1 2 3 0 0 0\n";
    fx_model m = load(&(memory_disk){.files = {{"a.stl", text_bytes(stl)}}});
    assert_close(m.primitives->normals[0][2], 1, 0);
    fx_model_free(&m);
    m = load(&(memory_disk){.files = {{"a.ply", text_bytes(ply)}}});
    assert_true(m.primitives->topology == FX_POINTS && m.primitives->index_count == 2);
    assert_close(m.primitives->colors[0][1], 0.2 * 0.2, 1e-6);
    fx_model_free(&m);
}

/* One triangle on two joints, Z up. The second joint rises by 2 in half a second. */
static void an_md5_stands_up_with_its_skin_and_clip(void **state)
{
    (void)state;
    static const char mesh[] =
        "MD5Version 10\ncommandline \"\"\nnumJoints 2\nnumMeshes 1\n"
        "joints {\n\"hip\" -1 ( 0 0 0 ) ( 0 0 0 )\n\"head\" 0 ( 0 0 3 ) ( 0 0 0 )\n}\n"
        "mesh {\nshader \"\"\nnumverts 3\nvert 0 ( 0 0 ) 0 1\nvert 1 ( 0 0 ) 1 1\n"
        "vert 2 ( 0 0 ) 2 1\nnumtris 1\ntri 0 0 1 2\nnumweights 3\nweight 0 0 1 ( 0 1 0 )\n"
        "weight 1 0 1 ( 0 -1 0 )\nweight 2 1 1 ( 1 0 0 )\n}\n";
    static const char clip[] =
        "MD5Version 10\ncommandline \"\"\nnumFrames 2\nnumJoints 2\nframeRate 2\n"
        "numAnimatedComponents 1\nhierarchy {\n\"hip\" -1 0 0\n\"head\" 0 4 0\n}\n"
        "baseframe {\n( 0 0 0 ) ( 0 0 0 )\n( 0 0 3 ) ( 0 0 0 )\n}\nframe 0 {\n3\n}\n"
        "frame 1 {\n5\n}\n";
    fx_model m = load(&(memory_disk){
        .files = {{"x/imp.md5mesh", text_bytes(mesh)}, {"x/imp.md5anim", text_bytes(clip)}}});
    double nose[3];
    fx_affine_point(m.nodes->matrix, (double[]){1, 0, 3}, nose);
    assert_true(nose[0] == 0 && nose[1] == 3 && nose[2] == 1);
    const fx_primitive *p = m.primitives;
    int head = m.skins->joints[1];
    assert_string_equal(m.nodes[head].name, "head");
    assert_close(m.skins->inverse_binds[1].m[2][3], -3, 1e-6);
    for (int v = 0; v < p->vertex_count; v++)
        assert_int_equal(p->joints[v * p->influences], p->positions[v][2] > 1);
    assert_close(m.clips->seconds, 0.5, 1e-6);
    const fx_channel *c = m.clips->channels;
    while (c->node != head || c->path != FX_TRANSLATION)
        c++;
    assert_close(c->values[5], 5, 1e-6);
    fx_model_free(&m);
}

static void a_damaged_file_is_one_line(void **state)
{
    (void)state;
    expect_fault("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n", "out of range");
    expect_fault("a.obj", "v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n", "NaN");
    expect_fault("a.fbx", "this is no model at all", "not a valid .fbx file");
    /* Assimp 5.2 aborts on this one. */
    expect_fault("a.ply",
                 "ply\nformat ascii 1.0\nelement vertex 9\nproperty float x\n"
                 "element face 2\nproperty list uchar int vertex_indices\nend_header\n0\n",
                 "");
}

static void crash(void *has_run)
{
    *(bool *)has_run = true;
    raise(SIGKILL);
}

static void a_crash_in_a_rehearsal_touches_nothing(void **state)
{
    (void)state;
    bool has_run = false;
    assert_false(rehearse(crash, &has_run, 0));
    assert_false(has_run);
}

#else

static void without_assimp_the_error_says_what_to_do(void **state)
{
    (void)state;
    expect_fault("a.obj", obj, "install libassimp-dev");
}

#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_is_no_model_says_what_it_is),
#ifdef FX_ASSIMP_LIBRARY
        cmocka_unit_test(an_obj_has_its_materials_and_maps),
        cmocka_unit_test(missing_materials_are_a_warning),
        cmocka_unit_test(an_stl_gets_true_normals_and_a_ply_its_colours),
        cmocka_unit_test(an_md5_stands_up_with_its_skin_and_clip),
        cmocka_unit_test(a_damaged_file_is_one_line),
        cmocka_unit_test(a_crash_in_a_rehearsal_touches_nothing),
#else
        cmocka_unit_test(without_assimp_the_error_says_what_to_do),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
