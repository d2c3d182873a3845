/* Formats other than glTF. */
#include <signal.h>
#include <stdio.h>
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

static const fx_material *material_of(const fx_model *m, int primitive)
{
    return &m->materials[m->primitives[primitive].material];
}

static const uint8_t *texels_of(const fx_model *m, int primitive, fx_map_kind kind)
{
    int image = material_of(m, primitive)->maps[kind].image;
    assert_int_not_equal(image, FX_NONE);
    return m->images[image].rgba;
}

/* With a.png, b.png and c.png beside it. */
static fx_model load_with_pictures(const char *path, const char *text, const char *mtl)
{
    byte_buffer pngs[] = {two_texels(0x102030, 0x405060), two_texels(0x707070, 0x909090),
                          two_texels(0x8080ff, 0xb0a0ff)};
    fx_model m = load(&(memory_disk){.files = {{path, text_bytes(text)},
                                               {"look.mtl", text_bytes(mtl)},
                                               {"a.png", buffer_bytes(&pngs[0])},
                                               {"b.png", buffer_bytes(&pngs[1])},
                                               {"c.png", buffer_bytes(&pngs[2])}}});
    for (int i = 0; i < 3; i++)
        free(pngs[i].data);
    return m;
}

static fx_model load_mtl(const char *mtl)
{
    fx_model m = load_with_pictures("a.obj", obj, mtl);
    if (m.warning_count)
        fail_msg("%s", m.warnings[0]);
    return m;
}

static void an_obj_and_its_mtl_may_be_typed_loosely(void **state)
{
    (void)state;
    fx_model m = load_with_pictures(
        "a.obj",
        "MTLLIB look.mtl # paints\rv 0 0 0\n  v 2 0 0\n\tV\xc2\xa0"
        "2 1 0#top\n\nusemtl Material #25 \n F 1 2 3 # one\nusemtl Material #26\nf 3 2 1",
        " newmtl Material #25\t\r\n KD 0.25 # grey\r\nMAP_KE\t\"a.png\" \r\nTR 0.25\r\n"
        "newmtl Material #26\nmap_Kd b.png # wood");
    assert_true(m.warning_count == 0 && m.primitive_count == 2);
    assert_memory_equal(m.primitives->positions, ((float[]){0, 0, 0, 2, 0, 0, 2, 1, 0}), 36);
    assert_string_equal(material_of(&m, 0)->name, "Material #25");
    assert_memory_equal(material_of(&m, 0)->color, ((float[]){0.25f, 0.25f, 0.25f, 0.75f}), 16);
    assert_int_equal(texels_of(&m, 0, FX_MAP_EMISSION)[0], 0x10);
    assert_int_equal(texels_of(&m, 1, FX_MAP_COLOR)[0], 0x70);
    fx_model_free(&m);
}

static void a_map_in_an_mtl_has_its_options(void **state)
{
    (void)state;
    fx_model m = load_mtl("newmtl paint\nmap_Kd -blendu off -s 2 3 -o 0.5 -0.25 0 -clamp on a.png\n"
                          "map_Bump -mm 0 1 -bm 0.5 c.png\n");
    const fx_map *map = &material_of(&m, 0)->maps[FX_MAP_COLOR];
    /* With v pointing down, 1 - v' = 3 (1 - v) - 0.25. */
    assert_memory_equal(map->transform, ((float[]){2, 0, 0.5f, 0, 3, -1.75f}), 24);
    assert_int_equal(map->sampler.wrap[1], FX_WRAP_CLAMP);
    assert_close(material_of(&m, 0)->normal_scale, 0.5, 0);
    fx_model_free(&m);
}

static void assert_rough_metal(fx_model m, double roughness, double metalness, const char *texels)
{
    const fx_material *material = material_of(&m, 0);
    assert_true(!material->is_classic && m.warning_count == 0);
    assert_close(material->roughness, roughness, 1e-6);
    assert_close(material->metalness, metalness, 1e-6);
    for (size_t i = 0; texels && i < 4; i++) /* green and blue of two texels */
        assert_int_equal(texels_of(&m, 0, FX_MAP_ROUGHNESS)[i / 2 * 4 + 1 + i % 2],
                         (uint8_t)texels[i]);
    fx_model_free(&m);
}

static void assert_glossy(fx_model m, double glossiness)
{
    assert_true(material_of(&m, 0)->is_classic && m.warning_count == 0);
    assert_close(material_of(&m, 0)->glossiness, glossiness, 1e-6);
    assert_memory_equal(texels_of(&m, 0, FX_MAP_SPECULAR_COLOR), "\x10\x20\x30\x70\x40\x50\x60\x90",
                        8);
    fx_model_free(&m);
}

static void an_mtl_has_roughness_metalness_or_glossiness(void **state)
{
    (void)state;
    assert_rough_metal(load_mtl("newmtl paint\nPr 0.25\nPm 0.5\n"), 0.25, 0.5, NULL);
    assert_rough_metal(load_mtl("newmtl paint\nmap_Pr a.png\n"), 1, 0, "\x20\x30\x50\x60");
    assert_rough_metal(load_mtl("newmtl paint\nmap_Pr a.png\nPm 0.5\n"), 1, 0.5,
                       "\x20\xff\x50\xff");
    assert_rough_metal(load_mtl("newmtl paint\nPr 0.25\nmap_Pm b.png\n"), 0.25, 1,
                       "\xff\x70\xff\x90");
    assert_rough_metal(load_mtl("# Blender 4.1 MTL File: 'None'\nnewmtl paint\nmap_Ns a.png\n"
                                "map_refl b.png\n"),
                       1, 1, "\x20\x70\x50\x90");
    assert_glossy(load_mtl("newmtl paint\nNs 16\nmap_Ks a.png\nmap_Ns b.png\n"), 3.0 / 7);
}

/* A triangle whose material has a.png and b.png as two of its properties. */
static fx_model load_fbx(const char *maker, const char *first, const char *second)
{
    char text[2048];
    snprintf(
        text, sizeof text,
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\nCreator: \"%s\"\n}\n"
        "Objects: {\nGeometry: 1, \"Geometry::g\", \"Mesh\" {\n"
        "Vertices: *9 {\na: 0,0,0,1,0,0,0,1,0\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n"
        "LayerElementMaterial: 0 {\nMappingInformationType: \"AllSame\"\n"
        "ReferenceInformationType: \"IndexToDirect\"\nMaterials: *1 {\na: 0\n}\n}\n"
        "Layer: 0 {\nLayerElement: {\nType: \"LayerElementMaterial\"\nTypedIndex: 0\n}\n}\n}\n"
        "Model: 2, \"Model::m\", \"Mesh\" {\nVersion: 232\n}\n"
        "Material: 3, \"Material::paint\", \"\" {\nShadingModel: \"phong\"\nProperties70: {\n"
        "P: \"ShininessExponent\", \"Number\", \"\", \"A\",36\n"
        "P: \"ReflectionFactor\", \"Number\", \"\", \"A\",0.5\n}\n}\n"
        "Texture: 4, \"Texture::a\", \"\" {\nRelativeFilename: \"a.png\"\n}\n"
        "Texture: 5, \"Texture::b\", \"\" {\nRelativeFilename: \"b.png\"\n}\n}\n"
        "Connections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\nC: \"OO\",3,2\n"
        "C: \"OP\",4,3,\"%s\"\nC: \"OP\",5,3,\"%s\"\n}\n",
        maker, first, second);
    return load_with_pictures("a.fbx", text, "");
}

static void an_fbx_means_by_shininess_what_its_maker_does(void **state)
{
    (void)state;
    const char *blender = "Blender (stable FBX IO) - 3.4.1 - 4.37.1";
    assert_rough_metal(load_fbx(blender, "ShininessExponent", "ReflectionFactor"), 1, 1,
                       "\x20\x70\x50\x90");
    /* Blender's exponent is (10 (1 - roughness))^2. */
    assert_rough_metal(load_fbx(blender, "DiffuseColor", "EmissiveColor"), 0.4, 0.5, NULL);
    assert_glossy(
        load_fbx("FBX SDK/FBX Plugins version 2020.2", "SpecularColor", "ShininessExponent"), 1);
    assert_glossy(load_fbx("Blender (stable FBX IO) - 2.79 (sub 0) - 3.7.17", "SpecularColor",
                           "ShininessExponent"),
                  1);
}

static void materials_that_share_a_picture_keep_their_own_holes(void **state)
{
    (void)state;
    fx_model m = load_with_pictures(
        "a.obj",
        "mtllib look.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl p\nf 1 2 3\nusemtl q\nf 1 2 3\n"
        "usemtl r\nf 1 2 3\nusemtl s\nf 1 2 3\nusemtl t\nf 1 2 3\n",
        "newmtl p\nmap_Kd a.png\nmap_d b.png\nnewmtl q\nmap_Kd a.png\nmap_d c.png\n"
        "newmtl r\nmap_Kd a.png\nd 0.5\nnewmtl s\nKd 0.5 0 0\nmap_d b.png\n"
        "newmtl t\nmap_Kd a.png\nmap_d b.png\n");
    assert_memory_equal(texels_of(&m, 0, FX_MAP_COLOR), "\x10\x20\x30\x70", 4);
    assert_memory_equal(texels_of(&m, 1, FX_MAP_COLOR), "\x10\x20\x30\x80", 4);
    assert_memory_equal(texels_of(&m, 2, FX_MAP_COLOR), "\x10\x20\x30\xff", 4);
    assert_memory_equal(texels_of(&m, 3, FX_MAP_COLOR), "\xff\xff\xff\x70", 4);
    assert_close(material_of(&m, 3)->color[0], 0.5, 0);
    assert_ptr_equal(texels_of(&m, 4, FX_MAP_COLOR), texels_of(&m, 0, FX_MAP_COLOR));
    fx_model_free(&m);
}

static void missing_materials_are_a_warning(void **state)
{
    (void)state;
    fx_model m = load(&(memory_disk){.files = {{"x/a.obj", text_bytes(obj)}}});
    assert_true(m.primitive_count == 1 && m.warning_count == 1);
    assert_non_null(strstr(m.warnings[0], "x/look.mtl"));
    fx_model_free(&m);
    m = load_with_pictures("a.obj", obj, "newmtl varnish\nKa 0 0 0\n");
    assert_true(m.warning_count == 1 && strstr(m.warnings[0], "\"paint\" is missing"));
    fx_model_free(&m);
    m = load_with_pictures("a.obj", obj, "\xff\xfen");
    assert_true(m.warning_count == 1 && strstr(m.warnings[0], "look.mtl: the text is UTF-16"));
    fx_model_free(&m);
}

static void an_stl_gets_true_normals_and_a_cloud_its_points(void **state)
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
    m = load(&(memory_disk){.files = {{"a.obj", text_bytes("v 0 0 0\nv 1 2 3\nv 4 5 6\n")}}});
    assert_true(m.primitives->topology == FX_POINTS && m.primitives->index_count == 3);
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

/* A triangle that is symmetric about x = 0, and three joints. The root is turned a quarter about Z,
 * so its children, at `x` and `y` and opposite, are at (-y, x) and opposite in the file. */
static byte_buffer iqm_figure(const char *first, const char *second, float x, float y)
{
    enum { TEXT = 124, MESH = TEXT + 64, ARRAY = MESH + 24, POSITIONS = ARRAY + 20 };
    enum { TRIANGLE = POSITIONS + 36, JOINTS = TRIANGLE + 12, SIZE = JOINTS + 3 * 48, FLOAT = 7 };
    const uint32_t header[27] = {2, SIZE,  0, 64,       TEXT, 1, MESH,  1,
                                 3, ARRAY, 1, TRIANGLE, 0,    3, JOINTS};
    const uint32_t mesh_and_array[] = {0, 0, 0, 3, 0, 1, 0, 0, FLOAT, 3, POSITIONS};
    char text[64] = "";
    snprintf(text + 1, 31, "%s", first);
    snprintf(text + 32, 32, "%s", second);
    byte_buffer file = {0};
    buffer_add(&file, "INTERQUAKEMODEL", 16);
    for (int i = 0; i < 27; i++)
        buffer_add_little(&file, header[i], 4);
    buffer_add(&file, text, sizeof text);
    for (int i = 0; i < 11; i++)
        buffer_add_little(&file, mesh_and_array[i], 4);
    buffer_add_floats(&file, (float[]){-1, 0, 0, 1, 0, 0, 0, 0, 2}, 9);
    for (uint32_t i = 0; i < 3; i++)
        buffer_add_little(&file, i, 4);
    const float poses[3][10] = {{5, 5, 1, 0, 0, 0.70710678f, 0.70710678f, 1, 1, 1},
                                {x, y, 0, 0, 0, 0, 1, 1, 1, 1},
                                {-x, -y, 0, 0, 0, 0, 1, 1, 1, 1}};
    for (int i = 0; i < 3; i++) {
        buffer_add_little(&file, (uint32_t[]){0, 1, 32}[i], 4);
        buffer_add_little(&file, i ? 0 : UINT32_MAX, 4);
        buffer_add_floats(&file, poses[i], 10);
    }
    return file;
}

/* `front` is the figure's in the file's X and Y, with Z up. */
static void assert_faces_the_camera(const char *path, fx_bytes file, double front_x, double front_y)
{
    fx_model m = load(&(memory_disk){.files = {{path, file}}});
    double nose[3];
    fx_affine_point(m.nodes->matrix, (double[]){front_x, front_y, 3}, nose);
    assert_true(nose[0] == 0 && nose[1] == 3 && nose[2] == 1);
    assert_close(fx_affine_determinant(m.nodes->matrix), 1, 0);
    fx_model_free(&m);
}

static void a_figure_faces_as_its_left_and_right_joints_say(void **state)
{
    (void)state;
    static const struct {
        const char *left, *right;
        float x, y;
        double front[2]; /* left, crossed with up */
    } cases[] = {
        {"arm_L.001", "arm_r.001", 0, 1, {0, 1}},
        {"Bip01 L Hand", "Bip01 R Hand", 1, 0, {1, 0}},
        {"rig:LeftFoot", "rig:RightFoot", -1, 0, {-1, 0}},
        {"LThigh", "thighR", 0, -1, {0, -1}},
        {"LEFT_LEG", "RIGHT_LEG", 0, 1, {0, 1}},
        {"Leg", "Root", 0, 1, {0, -1}}, /* no sides: its symmetry decides */
        {"CTRL", "upright", 1, 0, {0, -1}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        byte_buffer file = iqm_figure(cases[i].left, cases[i].right, cases[i].x, cases[i].y);
        assert_faces_the_camera("a.iqm", buffer_bytes(&file), cases[i].front[0], cases[i].front[1]);
        free(file.data);
    }
    static const char md5[] =
        "MD5Version 10\ncommandline \"\"\nnumJoints 2\nnumMeshes 1\n"
        "joints {\n\"hand.L\" -1 ( -1 0 0 ) ( 0 0 0 )\n\"hand.R\" -1 ( 1 0 0 ) ( 0 0 0 )\n}\n"
        "mesh {\nshader \"\"\nnumverts 3\nvert 0 ( 0 0 ) 0 1\nvert 1 ( 0 0 ) 1 1\n"
        "vert 2 ( 0 0 ) 2 1\nnumtris 1\ntri 0 0 1 2\nnumweights 3\nweight 0 0 1 ( 0 0 0 )\n"
        "weight 1 1 1 ( 0 0 0 )\nweight 2 1 1 ( 2 0 1 )\n}\n";
    assert_faces_the_camera("a.md5mesh", text_bytes(md5), 0, 1);
}

static void a_damaged_file_is_one_line(void **state)
{
    (void)state;
    expect_fault("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n", "out of range");
    expect_fault("a.obj", "v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n", "NaN");
    expect_fault("a.obj", "\xff\xfev", "UTF-16");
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
        cmocka_unit_test(an_obj_and_its_mtl_may_be_typed_loosely),
        cmocka_unit_test(a_map_in_an_mtl_has_its_options),
        cmocka_unit_test(an_mtl_has_roughness_metalness_or_glossiness),
        cmocka_unit_test(an_fbx_means_by_shininess_what_its_maker_does),
        cmocka_unit_test(materials_that_share_a_picture_keep_their_own_holes),
        cmocka_unit_test(a_figure_faces_as_its_left_and_right_joints_say),
        cmocka_unit_test(missing_materials_are_a_warning),
        cmocka_unit_test(an_stl_gets_true_normals_and_a_cloud_its_points),
        cmocka_unit_test(an_md5_stands_up_with_its_skin_and_clip),
        cmocka_unit_test(a_damaged_file_is_one_line),
        cmocka_unit_test(a_crash_in_a_rehearsal_touches_nothing),
#else
        cmocka_unit_test(without_assimp_the_error_says_what_to_do),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
