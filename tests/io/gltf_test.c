#include <stdio.h>
#include <string.h>

#include "io/read.h"
#include "tests/support/check.h"
#include "tests/support/gltf_sample.h"

enum { ROOT, BASE, TIP, SQUARE, EYE }; /* the sample's nodes, parents first */

static fx_model load_file(byte_buffer file)
{
    fx_model model = {0};
    fx_error err;
    if (!read_glb(file, &model, &err))
        fail_msg("%s", err.message);
    return model;
}

static fx_model load(const char *const *edits)
{
    return load_file(sample_glb(edits));
}

#define assert_floats(got, ...)                                                                    \
    do {                                                                                           \
        const double wanted[] = {__VA_ARGS__};                                                     \
        for (size_t i_ = 0; i_ < sizeof wanted / sizeof *wanted; i_++)                             \
            assert_close((got)[i_], wanted[i_], 1e-6);                                             \
    } while (0)

static void interleaved_and_quantised_attributes_become_floats(void **state)
{
    (void)state;
    fx_model m = load(NULL);
    const fx_primitive *p = m.primitives;
    assert_int_equal(m.warning_count, 0);
    assert_int_equal(p->vertex_count, 4);
    assert_memory_equal(p->indices, ((uint32_t[]){0, 1, 2, 2, 1, 3}), 6 * sizeof(uint32_t));
    assert_floats(p->positions[1], 1, 0, 0);
    assert_floats(p->normals[1], 0, 0, 1);
    assert_floats(p->tangents[1], 1, 0, 0, 1);
    assert_floats(p->uvs[0][1], 1, 1);
    assert_floats(p->colors[1], 1, 0.2, 0, 1);
    fx_model_free(&m);
}

static void nodes_come_parents_first_with_what_hangs_on_them(void **state)
{
    (void)state;
    fx_model m = load(NULL);
    static const char *const names[] = {"root", "base", "tip", "square", "eye"};
    static const int parents[] = {FX_NONE, ROOT, BASE, ROOT, ROOT};
    for (int i = 0; i < 5; i++) {
        assert_string_equal(m.nodes[i].name, names[i]);
        assert_int_equal(m.nodes[i].parent, parents[i]);
        assert_false(m.nodes[i].is_hidden);
        assert_int_equal(m.nodes[i].casts_no_shadow, i == SQUARE);
    }
    assert_floats(m.nodes[BASE].rotation, 0, 0, 0, 1);
    assert_floats(m.nodes[EYE].matrix->m[1], 0, 1, 0, 0.25);
    assert_string_equal(m.nodes[SQUARE].tags[0].key, "note");
    assert_string_equal(m.nodes[SQUARE].tags[0].value, "x");
    assert_string_equal(m.nodes[SQUARE].tags[1].value, "1.5");
    assert_close(m.lenses[m.nodes[EYE].lens].fov_degrees, 57.29577951, 1e-6);
    const fx_light *l = &m.lights[m.nodes[EYE].light];
    assert_true(l->kind == FX_LIGHT_SPOT && l->casts_no_shadow);
    assert_floats(((float[]){l->intensity, l->range, l->inner_angle, l->outer_angle}), 9, 20, 0.25,
                  0.78539816);
    fx_model_free(&m);
}

static void skins_morphs_and_clips_are_read(void **state)
{
    (void)state;
    fx_model m = load(NULL);
    const fx_primitive *p = m.primitives;
    assert_memory_equal(m.skins->joints, ((int[]){BASE, TIP}), 2 * sizeof(int));
    assert_floats(m.skins->inverse_binds[1].m[1], 0, 1, 0, -1);
    assert_floats(p->weights + 2 * 4, 0.25, 0.75, 0, 0);
    assert_floats(p->joints + 2 * 4, 0, 1, 0, 0);
    for (int v = 0; v < 4; v++)
        assert_floats(p->targets->positions[v], 0, 0, v == 2 ? 0.5 : 0);
    assert_string_equal(m.meshes->target_names[0], "smile");
    assert_floats(m.meshes->weights, 0.25);
    assert_floats(m.nodes[SQUARE].weights, 0.5);
    const fx_channel *c = m.clips->channels;
    assert_close(m.clips->seconds, 2, 0);
    assert_true(c[0].node == TIP && c[0].path == FX_ROTATION && c[0].width == 4);
    assert_floats(c[0].values, 0, 0, 0, 1, 0, 0, -1, 0);
    assert_true(c[1].node == SQUARE && c[1].interpolation == FX_STEP && c[1].width == 1);
    fx_model_free(&m);
}

static void a_second_set_of_joints_shares_the_weight(void **state)
{
    (void)state;
    fx_model m = load(EDITS("'JOINTS_0'", "'WEIGHTS_1':5,'JOINTS_1':4,'JOINTS_0'"));
    assert_int_equal(m.primitives->influences, 8);
    assert_floats(m.primitives->weights + 3 * 8, 0.125, 0.375, 0, 0, 0.125, 0.375, 0, 0);
    fx_model_free(&m);
}

static void an_animated_matrix_is_taken_apart(void **state)
{
    (void)state;
    fx_model m =
        load(EDITS("'translation':[0,1,0]", "'matrix':[0,-2,0,0,-3,0,0,0,0,0,4,0,5,6,7,1]"));
    const fx_node *tip = &m.nodes[TIP];
    assert_null(tip->matrix);
    fx_affine whole = fx_affine_from_trs(tip->translation, tip->rotation, tip->scale);
    assert_floats(whole.m[0], 0, -3, 0, 5);
    assert_floats(whole.m[1], -2, 0, 0, 6);
    assert_floats(whole.m[2], 0, 0, 4, 7);
    fx_model_free(&m);
}

static void materials_have_their_factors_samplers_and_only_used_images(void **state)
{
    (void)state;
    fx_model m = load(NULL);
    const fx_material *paint = m.materials;
    assert_true(paint->alpha_mode == FX_ALPHA_MASK && paint->double_sided && !paint->is_classic);
    assert_floats(paint->emission, 4, 2, 0);
    assert_floats(((float[]){paint->roughness, paint->metalness, paint->normal_scale}), 0.5, 1, 2);
    fx_sampler s = paint->maps[FX_MAP_COLOR].sampler;
    assert_true(s.nearest_magnified && !s.nearest_minified && s.mip == FX_MIP_NEAREST);
    assert_true(s.wrap[0] == FX_WRAP_CLAMP && s.wrap[1] == FX_WRAP_MIRROR);
    assert_int_equal(m.image_count, 1);
    assert_memory_equal(m.images->rgba + 4, "\x90\x80\xf0\xff", 4);
    fx_model_free(&m);

    m = load(EDITS("'KHR_materials_emissive_strength'",
                   ("'KHR_materials_pbrSpecularGlossiness':{'glossinessFactor':0.75,"
                    "'specularGlossinessTexture':{'index':0}},'KHR_materials_emissive_strength'")));
    assert_true(m.materials->is_classic && m.materials->glossiness == 0.75f);
    assert_int_equal(m.materials->maps[FX_MAP_SPECULAR_COLOR].image, 0);
    assert_int_equal(m.materials->maps[FX_MAP_COLOR].image, FX_NONE);
    fx_model_free(&m);
}

static void a_specular_colour_dims_the_highlights_of_what_is_not_metal(void **state)
{
    (void)state;
    static const struct {
        const char *metalness, *color;
        double specular;
        int warnings;
    } cases[] = {{"0", "0,0,0", 0, 0},
                 {"0", "0.5,0.5,0.5", 0.4, 0},
                 {"0", "2,2,2", 1, 0},
                 {"1", "0,0,0", 0.8, 0},
                 {"0", "0.5,0,0", 0.4, 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char metalness[64], extension[160];
        snprintf(metalness, sizeof metalness, "'metallicFactor':%s,'roughnessFactor'",
                 cases[i].metalness);
        snprintf(extension, sizeof extension,
                 "'KHR_materials_specular':{'specularFactor':0.8,'specularColorFactor':[%s]},"
                 "'KHR_materials_emissive_strength'",
                 cases[i].color);
        fx_model m = load(
            EDITS("'roughnessFactor'", metalness, "'KHR_materials_emissive_strength'", extension));
        assert_close(m.materials->specular, cases[i].specular, 1e-6);
        assert_int_equal(m.warning_count, cases[i].warnings);
        fx_model_free(&m);
    }
}

static void a_texture_transform_may_also_choose_any_uv_set(void **state)
{
    (void)state;
    fx_model m = load(EDITS("'TEXCOORD_0'", "'TEXCOORD_3'", "'scale':2",
                            ("'extensions':{'KHR_texture_transform':{'offset':[0,1],"
                             "'rotation':1.57079632679,'scale':[0.5,0.5],'texCoord':3}}")));
    const fx_map *map = &m.materials->maps[FX_MAP_NORMAL];
    assert_floats(map->transform[0], 0, 0.5, 0);
    assert_floats(map->transform[1], -0.5, 0, 1);
    assert_int_equal(map->uv_set, 1);
    assert_null(m.primitives->uvs[0]);
    assert_floats(m.primitives->tangents[0], 0, -1, 0, 1); /* u' grows with v, which runs down */
    fx_model_free(&m);
}

static void every_mode_becomes_a_plain_list(void **state)
{
    (void)state;
    static const char *const lists[] = {"0123", "0123",   "01122330", "011223",
                                        "012",  "012132", "120230"};
    for (int mode = 0; mode < 7; mode++) {
        char edit[16], got[16] = "";
        snprintf(edit, sizeof edit, "'mode':%d", mode);
        fx_model m = load(EDITS("'indices':6,'mode':4", edit));
        const fx_primitive *p = m.primitives;
        for (int i = 0; i < p->index_count; i++)
            got[i] =
                (char)('0' + p->positions[p->indices[i]][0] + 2 * p->positions[p->indices[i]][1]);
        assert_string_equal(got, lists[mode]);
        assert_int_equal(p->topology, mode == 0 ? FX_POINTS : mode < 4 ? FX_LINES : FX_TRIANGLES);
        fx_model_free(&m);
    }
}

static void a_primitive_keeps_only_the_vertices_that_it_uses(void **state)
{
    (void)state;
    fx_model m = load(
        EDITS("5125,'type':'SCALAR','count':6", "5125,'type':'SCALAR','count':3,'byteOffset':12"));
    const fx_primitive *p = m.primitives;
    assert_int_equal(p->vertex_count, 3);
    static const int stored[] = {2, 1, 3};
    for (int i = 0; i < 3; i++) {
        assert_floats(p->positions[p->indices[i]], stored[i] & 1, stored[i] >> 1);
        assert_floats(p->targets->positions[p->indices[i]], 0, 0, stored[i] == 2 ? 0.5 : 0);
    }
    fx_model_free(&m);
}

static void a_second_file_is_offset_past_the_first(void **state)
{
    (void)state;
    fx_model m = load(NULL);
    assert_true(read_glb(sample_glb(NULL), &m, NULL));
    const fx_node *nodes = m.nodes + 5;
    assert_true(nodes[ROOT].parent == FX_NONE && nodes[TIP].parent == 5 + BASE);
    assert_true(nodes[SQUARE].mesh == 1 && nodes[SQUARE].skin == 1);
    assert_true(nodes[EYE].light == 1 && nodes[EYE].lens == 1);
    assert_true(m.meshes[1].first_primitive == 1 && m.primitives[1].material == 1);
    assert_true(m.skins[1].joints[0] == 5 + BASE && m.clips[1].channels->node == 5 + TIP);
    assert_int_equal(m.materials[1].maps[FX_MAP_COLOR].image, 1);
    fx_model_free(&m);
}

static void a_gltf_finds_escaped_names_and_data_uris(void **state)
{
    (void)state;
    byte_buffer binary = sample_binary(), text = {0};
    byte_buffer json = sample_json(
        EDITS("'byteLength':456}",
              ("'byteLength':456,'uri':'./a%20b/\\u00e9%C3%A9.bin'},"
               "{'byteLength':8,'uri':'data:application/octet-stream;base64,AAAAAAAAQEA='}"),
              "'byteLength':128}]", "'byteLength':128},{'buffer':1,'byteLength':8}]",
              "'bufferView':2,'byteOffset':140", "'bufferView':4"));
    buffer_add(&text, "\xef\xbb\xbf\r\n", 5);
    buffer_add(&text, json.data, json.size);
    buffer_add(&text, "\r\n", 2);
    memory_disk disk = {.files = {{"x/M.GLTF", buffer_bytes(&text)},
                                  {"x/a b/\xc3\xa9\xc3\xa9.bin", buffer_bytes(&binary)}}};
    fx_files files = memory_files(&disk);
    fx_model m = {0};
    assert_true(fx_read_model("x/M.GLTF", &files, &(fx_jobs){0}, &m, NULL));
    assert_close(m.clips->seconds, 3, 0);
    assert_true(disk.reads == 2 && disk.unreleased == 0);
    fx_model_free(&m);
    free(binary.data);
    free(json.data);
    free(text.data);
}

static void a_chain_of_100000_nodes_needs_no_deep_stack(void **state)
{
    (void)state;
    enum { COUNT = 100000 };
    static char json[24 * COUNT];
    int length = sprintf(json, "{'asset':{'version':'2.0'},'nodes':[{}");
    for (int i = 1; i < COUNT; i++)
        length += sprintf(json + length, ",{'children':[%d]}", i - 1);
    sprintf(json + length, "]}");
    fx_model m = load_file(pack_glb(json, text_bytes("")));
    assert_int_equal(m.node_count, COUNT);
    for (int i = 0; i < COUNT; i++)
        assert_true(m.nodes[i].parent == i - 1);
    fx_model_free(&m);
}

static void what_is_ignored_is_named_in_a_warning(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"'KHR_materials_emissive_strength'", "'KHR_materials_sheen'", "KHR_materials_sheen"},
        {"['KHR_lights_punctual']", "['EXT_\\u001b[2J']", "EXT_?[2J"},
        {"'COLOR_0'", "'COLOR_1'", "COLOR_1"},
        {"{'POSITION':7}", "{'TEXCOORD_0':2}", "morphing of TEXCOORD_0"},
        {"{'nodes':[4]}", "{'nodes':[4]},{}", "only scenes[0]"},
        {"{'nodes':[4]}", "{'nodes':[1]}", "outside the scene"},
        {"'node':0,'path':'rotation'", "'path':'pointer'", "\"pointer\" is ignored"},
        {"'roughnessFactor':0.5", "'roughnessFactor':5", "roughnessFactor is out of range"},
        {"'source':0", "'source':1", "missing texture folder/unused.png: no such file"},
        {"{'bufferView':3}", "{'uri':'file:///a.png'}", "never read"},
        {"{'bufferView':3}", "{'bufferView':2}", "not a PNG"},
        {"328,'byteLength':128", "328,'byteLength':50", "images[0]: the image is damaged"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fx_model m = load(EDITS(cases[i][0], cases[i][1]));
        if (m.warning_count != 1 || !strstr(m.warnings[0], cases[i][2]))
            fail_msg("wanted \"%s\", got \"%s\"", cases[i][2], m.warning_count ? *m.warnings : "");
        bool has_image = !strstr(m.warnings[0], "missing texture");
        assert_int_equal(m.materials->maps[FX_MAP_COLOR].image, has_image ? 0 : FX_NONE);
        assert_int_equal(m.primitive_count, 1);
        fx_model_free(&m);
    }
}

static void what_the_specification_allows_is_read(void **state)
{
    (void)state;
    fx_model m = load(EDITS(
        "'name':'tip'", "'name':'first','name':'last'", "'2.0'", "'2.1','minVersion':'1.0'",
        "'mesh':0", "'mesh':0.0e1", "'bufferView':2,'byteOffset':140", "'bufferView':4",
        "'byteLength':128}]", "'byteLength':128},{'buffer':1,'byteLength':8}]", "'byteLength':456}",
        "'byteLength':456},{'byteLength':8,'uri':' da\\tta:;base64,AAAAAAAAQEA=\\n'}"));
    assert_string_equal(m.nodes[TIP].name, "last");
    assert_close(m.clips->seconds, 3, 0);
    fx_model_free(&m);
}

static void copies_of_an_image_are_decoded_once(void **state)
{
    (void)state;
    byte_buffer binary = sample_binary();
    byte_buffer file = sample_glb(
        EDITS("'textures':[", "'textures':[{'source':1},{'source':2},", "{'index':0,'scale'",
              "{'index':1,'scale'", "'alphaMode'", "'emissiveTexture':{'index':2},'alphaMode'",
              "'unused.png'}", "' copy.png '},{'bufferView':4}", "'byteLength':128}]",
              "'byteLength':128},{'buffer':0,'byteOffset':328,'byteLength':128}]"));
    memory_disk disk = {
        .files = {{"a.glb", buffer_bytes(&file)}, {"copy.png", sample_png(&binary)}}};
    fx_files files = memory_files(&disk);
    fx_model m = {0};
    assert_true(fx_read_model("a.glb", &files, &(fx_jobs){0}, &m, NULL));
    const fx_map *maps = m.materials->maps;
    assert_true(m.image_count == 2 && m.images[0].rgba && !m.images[1].rgba);
    assert_true(!maps[FX_MAP_COLOR].image && !maps[FX_MAP_NORMAL].image &&
                !maps[FX_MAP_EMISSION].image);
    fx_model_free(&m);
    free(file.data);
    free(binary.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interleaved_and_quantised_attributes_become_floats),
        cmocka_unit_test(nodes_come_parents_first_with_what_hangs_on_them),
        cmocka_unit_test(skins_morphs_and_clips_are_read),
        cmocka_unit_test(a_second_set_of_joints_shares_the_weight),
        cmocka_unit_test(an_animated_matrix_is_taken_apart),
        cmocka_unit_test(materials_have_their_factors_samplers_and_only_used_images),
        cmocka_unit_test(a_specular_colour_dims_the_highlights_of_what_is_not_metal),
        cmocka_unit_test(a_texture_transform_may_also_choose_any_uv_set),
        cmocka_unit_test(every_mode_becomes_a_plain_list),
        cmocka_unit_test(a_primitive_keeps_only_the_vertices_that_it_uses),
        cmocka_unit_test(a_second_file_is_offset_past_the_first),
        cmocka_unit_test(a_gltf_finds_escaped_names_and_data_uris),
        cmocka_unit_test(a_chain_of_100000_nodes_needs_no_deep_stack),
        cmocka_unit_test(what_is_ignored_is_named_in_a_warning),
        cmocka_unit_test(what_the_specification_allows_is_read),
        cmocka_unit_test(copies_of_an_image_are_decoded_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
