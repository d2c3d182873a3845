#include "tests/support/check.h"

#include <stdlib.h>
#include <string.h>

#include "app/builtin.h"
#include "app/sources.h"
#include "app/text.h"
#include "platform/files.h"

static void embedded_files_equal_those_on_disk(void **state)
{
    (void)state;
    assert_non_null(builtin_files[0]);
    for (const builtin_file *const *file = builtin_files; *file; file++) {
        char path[256] = "data/";
        append(path, sizeof path, "%s", (*file)->path);
        fx_bytes disk;
        assert_true(file_read(path, &disk, NULL));
        assert_int_equal(disk.size, (*file)->bytes.size);
        assert_true(memcmp(disk.data, (*file)->bytes.data, disk.size) == 0);
        assert_false(has_suffix(path, ".py"));
        free((void *)disk.data);
    }
}

static void paths_are_normalised_but_cannot_leave(void **state)
{
    (void)state;
    const builtin_file *dancer = builtin_find("builtin:models/dancer.glb");
    assert_non_null(dancer);
    assert_ptr_equal(builtin_find("builtin:scenes/../models/./dancer.glb"), dancer);
    assert_ptr_equal(builtin_find("builtin:a/b\\..\\..//Models/dancer.glb"), dancer);
    assert_null(builtin_find("builtin:../models/dancer.glb"));
    assert_null(builtin_find("builtin:scenes/../../data/models/dancer.glb"));
    assert_null(builtin_find("builtin:"));
    assert_null(builtin_find("models/dancer.glb"));
}

static void built_in_files_are_neither_copied_nor_watched(void **state)
{
    (void)state;
    sources list = {0};
    fx_files files = sources_files(&list);
    fx_bytes bytes;
    assert_true(files.read(files.user, "builtin:models/dancer.glb", &bytes, NULL));
    assert_ptr_equal(bytes.data, builtin_find("builtin:models/dancer.glb")->bytes.data);
    files.release(files.user, bytes);
    assert_null(list.first);
}

static void every_scene_is_described(void **state)
{
    (void)state;
    builtin_scene scene, found;
    for (int i = 0; builtin_scene_at(i, &scene); i++) {
        assert_true(strlen(scene.summary) > 10);
        assert_true(builtin_scene_named(scene.name, &found));
        assert_non_null(builtin_find(found.path));
    }
    assert_false(builtin_scene_named("no such scene", &found));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(embedded_files_equal_those_on_disk),
        cmocka_unit_test(paths_are_normalised_but_cannot_leave),
        cmocka_unit_test(built_in_files_are_neither_copied_nor_watched),
        cmocka_unit_test(every_scene_is_described),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
