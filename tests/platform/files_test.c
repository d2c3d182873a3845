#include "tests/support/check.h"

#include <stdlib.h>
#include <string.h>

#include "platform/files.h"

static char path[4096];

static bool save(const char *text, output_mode mode, bool is_complete, fx_error *err)
{
    output *out = output_open(path, mode, err);
    if (!out)
        return false;
    fx_sink sink = output_sink(out);
    assert_true(sink.write(sink.user, text, strlen(text)));
    return output_close(out, is_complete, err);
}

static void assert_file_holds(const char *text)
{
    fx_bytes bytes;
    assert_true(file_read(path, &bytes, NULL));
    assert_int_equal(bytes.size, strlen(text));
    assert_memory_equal(bytes.data, text, bytes.size);
    free((void *)bytes.data);
}

static int remove_file(void **state)
{
    (void)state;
    remove(path);
    return 0;
}

static void a_file_is_replaced_only_once_it_is_complete(void **state)
{
    (void)state;
    assert_false(save("half", OUTPUT_REPLACE, false, NULL));
    assert_false(file_exists(path));
    assert_true(save("old", OUTPUT_REPLACE, true, NULL));
    assert_false(save("half", OUTPUT_REPLACE, false, NULL));

    output *out = output_open(path, OUTPUT_REPLACE, NULL);
    assert_true(output_sink(out).write(out, "new\r\n\n", 6));
    assert_file_holds("old");
    assert_true(output_close(out, true, NULL));
    assert_file_holds("new\r\n\n");
}

static void a_new_file_never_takes_the_place_of_another(void **state)
{
    (void)state;
    fx_error err;
    assert_false(save("half", OUTPUT_NEW, false, &err));
    assert_true(save("first", OUTPUT_NEW, true, &err));
    assert_false(save("second", OUTPUT_NEW, true, &err));
    assert_int_equal(err.status, FX_WRITE_FAILED);
    assert_file_holds("first");
}

static void the_stamp_follows_the_file(void **state)
{
    (void)state;
    assert_true(file_stamp(path) == 0);
    assert_true(save("", OUTPUT_REPLACE, true, NULL));
    assert_file_holds("");
    uint64_t stamp = file_stamp(path);
    assert_true(stamp != 0 && stamp == file_stamp(path));
    assert_true(save("more", OUTPUT_REPLACE, true, NULL));
    assert_true(stamp != file_stamp(path));
}

static void a_folder_is_not_read(void **state)
{
    (void)state;
    fx_bytes bytes;
    fx_error err;
    assert_false(file_read("tests", &bytes, &err));
    assert_non_null(strstr(err.message, "folder"));
    assert_false(file_exists("tests"));
}

int main(int argc, char **argv)
{
    (void)argc;
    snprintf(path, sizeof path, "%s.scratch", argv[0]);
    remove(path);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_file_is_replaced_only_once_it_is_complete, remove_file),
        cmocka_unit_test_teardown(a_new_file_never_takes_the_place_of_another, remove_file),
        cmocka_unit_test_teardown(the_stamp_follows_the_file, remove_file),
        cmocka_unit_test(a_folder_is_not_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
