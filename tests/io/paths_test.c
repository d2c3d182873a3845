#include <string.h>

#include "io/images.h"
#include "platform/files.h"
#include "tests/support/check.h"
#include "tests/support/memory_files.h"

static void names_are_taken_from_the_folder_of_their_file(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"m.gltf", "a.png", "a.png"},
        {"/x/y/m.gltf", "t/a.png", "/x/y/t/a.png"},
        {"x/m.gltf", ".\\t\\\\a.png", "x/t/a.png"},
        {"x/m.gltf", "t/u/../../v/a.png", "x/v/a.png"},
        {"x/m.gltf", "../t/../../a.png", "x/../../a.png"},
        {"x/m.gltf", "t/10:30.png", "x/t/10:30.png"},
        {"x/m.gltf", "/a.png", NULL},
        {"x/m.gltf", "\\\\server\\a.png", NULL},
        {"x/m.gltf", "C:\\a.png", NULL},
        {"m.gltf", "t/../C:/a.png", NULL},
        {"x/m.gltf", "https://example.invalid/a.png", NULL},
    };
    fx_arena arena = {0};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *path = fx_resolve_path(cases[i][0], cases[i][1], &arena, NULL);
        assert_string_equal(path ? path : "refused", cases[i][2] ? cases[i][2] : "refused");
    }
    fx_arena_free(&arena);
}

static void a_texture_is_found_from_its_authors_own_path(void **state)
{
    (void)state;
    memory_disk disk = {.files = {{"x/a.png", text_bytes("a")},
                                  {"x/textures/b.png", text_bytes("b")},
                                  {"x/../textures/c.png", text_bytes("c")},
                                  {"/home/d.png", text_bytes("d")},
                                  {"x/textures/e.jpeg", text_bytes("e")},
                                  {"x/skins/f.pcx", text_bytes("old")},
                                  {"x/skins/f.png", text_bytes("f")},
                                  {"x/a.jpg", text_bytes("g")}}};
    static const struct {
        const char *name;
        int image;
    } cases[] = {{"C:\\Users\\me\\a.png", 0},
                 {"/home/me/b.png", 1},
                 {"..\\art\\c.png", 2},
                 {"./a.png", 0},
                 {"D:\\e.JPG", 3},
                 {"skins/f.pcx", 4},
                 {"skins/f", 4},
                 {"art/a.jpg", 5},
                 {"/home/d.png", FX_NONE}};
    fx_files files = memory_files(&disk);
    fx_model model = {0};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        int image;
        assert_true(fx_find_texture("x/m.fbx", cases[i].name, &files, &model, &image, NULL));
        assert_int_equal(image, cases[i].image);
    }
    assert_string_equal(model.images[4].name, "x/skins/f.png");
    assert_true(model.warning_count == 1 && disk.unreleased == 0);
    assert_non_null(strstr(model.warnings[0], "beside the model"));
    fx_model_free(&model);
}

static void letter_case_is_matched_in_folders_and_files(void **state)
{
    (void)state;
    char found[] = "TESTS/Io/Paths_Test.C", missing[] = "tests/io/None.c";
    file_match_case(found);
    file_match_case(missing);
    assert_true(file_exists(found));
    assert_string_equal(missing, "tests/io/None.c");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_taken_from_the_folder_of_their_file),
        cmocka_unit_test(a_texture_is_found_from_its_authors_own_path),
        cmocka_unit_test(letter_case_is_matched_in_folders_and_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
