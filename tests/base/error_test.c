#include "base/error.h"
#include "tests/support/check.h"

#include <string.h>

static void a_failure_keeps_its_status_as_places_are_added(void **state)
{
    (void)state;
    fx_error err;
    assert_false(fx_fail(&err, FX_OVER_LIMIT, "%d joints, in %s", 5000, "100%s"));
    assert_false(fx_fail_in(&err, "skins[%d]", 2));
    assert_false(fx_fail_in(&err, "%s", "a%n.glb"));
    assert_int_equal(err.status, FX_OVER_LIMIT);
    assert_string_equal(err.message, "a%n.glb: skins[2]: 5000 joints, in 100%s");
    assert_false(fx_fail_memory(&err));
    assert_int_equal(err.status, FX_NO_MEMORY);
}

static void the_error_is_optional(void **state)
{
    (void)state;
    assert_false(fx_fail(NULL, FX_BAD_INPUT, "cause"));
    assert_false(fx_fail_in(NULL, "place"));
    assert_false(fx_fail_memory(NULL));
}

/* The edges of RFC 3629's table of well-formed sequences. */
static void only_printable_utf8_gets_through(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {" ~", " ~"},
        {"a\nb\r\t\x7f", "a?b???"},
        {"\x1b[2J", "?[2J"},
        {"\xc2\x9b", "??"}, /* the one-character escape of terminals */
        {"\xc2\xa0\xdf\xbf", "\xc2\xa0\xdf\xbf"},
        {"\xe0\xa0\x80\xed\x9f\xbf\xee\x80\x80", "\xe0\xa0\x80\xed\x9f\xbf\xee\x80\x80"},
        {"\xf0\x90\x80\x80\xf4\x8f\xbf\xbf", "\xf0\x90\x80\x80\xf4\x8f\xbf\xbf"},
        {"\xc0\xaf", "??"},
        {"\xe0\x9f\xbf", "???"},
        {"\xf0\x8f\xbf\xbf", "????"},
        {"\xed\xa0\x80", "???"},
        {"\xf4\x90\x80\x80", "????"},
        {"\x80x\xff", "?x?"},
        {"x\xe2\x82", "x??"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fx_error err;
        fx_fail(&err, FX_BAD_INPUT, "%s", cases[i][0]);
        assert_string_equal(err.message, cases[i][1]);
    }
}

static void a_long_place_leaves_room_for_the_cause(void **state)
{
    (void)state;
    char place[2001] = "";
    for (int i = 0; i < 2000; i++)
        place[i] = "\xc3\xa9"[i % 2];
    fx_error err;
    fx_fail(&err, FX_BAD_INPUT, "the cause");
    fx_fail_in(&err, "%s", place);
    assert_non_null(strstr(err.message, ": the cause"));
    for (const char *c = strchr(err.message, '\xc3'); c; c = strchr(c + 1, '\xc3'))
        assert_true(c[1] == '\xa9');
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failure_keeps_its_status_as_places_are_added),
        cmocka_unit_test(the_error_is_optional),
        cmocka_unit_test(only_printable_utf8_gets_through),
        cmocka_unit_test(a_long_place_leaves_room_for_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
