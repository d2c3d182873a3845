#include <string.h>

#include "io/read.h"
#include "tests/support/check.h"
#include "tests/support/gltf_sample.h"

static void expect_fault(byte_buffer file, fx_status status, const char *words)
{
    fx_model model = {0};
    fx_error err = {0};
    bool ok = read_glb(file, &model, &err);
    fx_model_free(&model);
    if (ok || err.status != status || strstr(err.message, "folder/sample.glb: ") != err.message ||
        !strstr(err.message, words))
        fail_msg("wanted status %d and \"%s\", got %d and \"%s\"", status, words, err.status,
                 err.message);
}

static void expect_faults(const char *const (*cases)[3], size_t count, fx_status status)
{
    for (size_t i = 0; i < count; i++)
        expect_fault(sample_glb(EDITS(cases[i][0], cases[i][1])), status, cases[i][2]);
}

static void an_inconsistent_file_names_the_place_and_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"'mesh':0", "'mesh':1", "nodes[2].mesh: meshes[1] is out of range"},
        {"'mesh':0", "'mesh':-1", "nodes[2].mesh: should be a whole number"},
        {"'mesh':0", "'mesh':0.5", "nodes[2].mesh: should be a whole number"},
        {"'mesh':0", "'mesh':'0'", "nodes[2].mesh: should be a number"},
        {"'NORMAL':1", "'NORMAL':99", "meshes[0].primitives[0].attributes.NORMAL: accessors[99]"},
        {"'NORMAL':1", "'NORMAL':2", "accessors[2] is a VEC2"},
        {"'COLOR_0':3", "'COLOR_0':10", "2 elements, but POSITION has 4"},
        {",'WEIGHTS_0':5", "", "\"WEIGHTS_0\" is missing"},
        {"'count':4", "'count':5", "accessors[0]: 5 elements need 140 bytes"},
        {"'count':4", "'count':3", "vertex index 3 is out of range"},
        {"'count':4", "'count':4,'byteOffset':4294967296", "accessors[0]: 4 elements need"},
        {"'byteStride':32", "'byteStride':8", "only 8 apart"},
        {"'byteLength':40", "'byteLength':400", "bufferViews[1]: 400 bytes at 128"},
        {"'byteLength':456", "'byteLength':460", "buffers[0]: the data is cut short"},
        {"'byteLength':456", "'byteLength':456,'uri':'a.bin'", "folder/a.bin: no such file"},
        {"'byteLength':456", "'byteLength':456,'uri':'%2Fa.bin'", "never read"},
        {"'byteLength':456", "'byteLength':456,'uri':'a%00.bin'", "%00"},
        {"'byteLength':456", "'byteLength':456,'uri':'data:;base64,A*A'", "data URI is damaged"},
        {"'byteOffset':8,", "'byteOffset':28,", "sparse.indices: index 0 is out of range"},
        {"'name':'tip'", "'children':[4]", "a cycle"},
        {"'name':'root','children':[", "'children':[4,", "a cycle"},
        {"'name':'tip'", "'children':[2]", "already a child"},
        {"[0,1,0]", "[0,1e999,0]", "nodes[0].translation[1]: the number is too large"},
        {"[0,1,0]", "[0,NaN,0]", "invalid JSON at line 1"},
        {"[0,1,0]", "[0,1]", "should have 3 numbers"},
        {"'byteOffset':140", "'byteOffset':148", "accessors[9]: element 1 is NaN"},
        {"'byteOffset':140", "'byteOffset':144", "animations[0].samplers[0]: key times go back"},
        {"'STEP'", "'CUBICSPLINE'", "2 keys need 6 numbers"},
        {"'output':10", "'output':9", "wrong type"},
        {"'joints':[1,0]", "'joints':[1]", "meshes[0] uses joint 1, which is out of range"},
        {"'joints':[1,0]", "'joints':[1,0,4]", "2 matrices for 3 joints"},
        {"'MASK'", "'mask'", "materials[0].alphaMode"},
        {"'yfov':1", "'yfov':60", "cameras[0].perspective: yfov"},
        {"'mode':4", "'mode':7", "mode 7"},
        {"'asset'", "'other'", "not glTF"},
        {"456}]}", "456}]}{}", "invalid JSON"},
    };
    expect_faults(cases, sizeof cases / sizeof *cases, FX_BAD_INPUT);
}

static void what_is_unsupported_says_how_to_export(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"'scene':0", "'extensionsRequired':['KHR_draco_mesh_compression']",
         "KHR_draco_mesh_compression, which is not supported; export with compression off"},
        {"'scene':0", "'extensionsRequired':['KHR_texture_basisu']", "PNG or JPEG"},
        {"'2.0'", "'1.0'", "export glTF 2.0"},
        {"'2.0'", "'2.1','minVersion':'2.1'", "export glTF 2.0"},
    };
    expect_faults(cases, sizeof cases / sizeof *cases, FX_UNSUPPORTED);
}

static void every_truncation_is_a_clean_error(void **state)
{
    (void)state;
    byte_buffer whole = sample_glb(NULL);
    for (size_t size = 0; size < whole.size; size++) {
        for (int is_header_mended = 0; is_header_mended <= (size >= 12); is_header_mended++) {
            byte_buffer cut = {0};
            buffer_add(&cut, whole.data, size);
            for (int k = 0; is_header_mended && k < 4; k++)
                cut.data[8 + k] = (uint8_t)(size >> 8 * k);
            expect_fault(cut, FX_BAD_INPUT, "");
        }
    }
    free(whole.data);
}

/* A file of `head`, `count` times `item`, and `tail`. */
static byte_buffer repeated(const char *head, const char *item, int count, const char *tail)
{
    static const char start[] = "{'asset':{'version':'2.0'},";
    byte_buffer json = {0};
    buffer_add(&json, start, strlen(start));
    buffer_add(&json, head, strlen(head));
    for (int i = 0; i < count; i++)
        buffer_add(&json, item, strlen(item));
    buffer_add(&json, tail, strlen(tail));
    byte_buffer file = pack_glb((const char *)json.data, text_bytes(""));
    free(json.data);
    return file;
}

#define ZEROS(count)                                                                               \
    "'accessors':[{'componentType':5126,'type':'VEC3','count':" #count "}],"                       \
    "'meshes':[{'primitives':[{'mode':0,'attributes':{'POSITION':0}"

static void a_small_file_cannot_ask_for_a_huge_scene(void **state)
{
    (void)state;
    expect_fault(repeated(ZEROS(4000000000), "", 0, "}]}]}"), FX_OVER_LIMIT, "limit is 100000000");
    expect_fault(repeated(ZEROS(90000000), "", 0, "}]}]}"), FX_OVER_LIMIT, "limit of 256 MB");
    expect_fault(repeated(ZEROS(90000) "}]}],'nodes':[", "{'mesh':0},", 600, "{}]}"), FX_OVER_LIMIT,
                 "limit of 50000000 triangles");
    expect_fault(repeated(ZEROS(3) ",'targets':[", "{},", 1024, "{}]}]}]}"), FX_OVER_LIMIT,
                 "1025 morph targets");
    expect_fault(repeated("'nodes':[{}],'skins':[{'joints':[", "0,", 4096, "0]}]}"), FX_OVER_LIMIT,
                 "4097 joints");
    /* The joints are read from the positions' bytes, and no skin bounds them. */
    expect_fault(sample_glb(EDITS("'skin':0,", "", "'byteOffset':24,'componentType':5121",
                                  "'byteOffset':2,'componentType':5123")),
                 FX_OVER_LIMIT, "joints");
    expect_fault(repeated("'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point'}]}},"
                          "'nodes':[",
                          "{'extensions':{'KHR_lights_punctual':{'light':0}}},", 1025, "{}]}"),
                 FX_OVER_LIMIT, "1024 lights");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_inconsistent_file_names_the_place_and_the_cause),
        cmocka_unit_test(what_is_unsupported_says_how_to_export),
        cmocka_unit_test(every_truncation_is_a_clean_error),
        cmocka_unit_test(a_small_file_cannot_ask_for_a_huge_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
