#include "base/arena.h"
#include "tests/support/check.h"

#include <string.h>

enum { BLOCKS = 300 };

static size_t random_size(uint64_t *seed)
{
    return (size_t)seeded_below(seed, 2 << seeded_below(seed, 17));
}

static void assert_filled(const uint8_t *block, size_t size, uint8_t value)
{
    for (size_t i = 0; i < size; i++)
        if (block[i] != value)
            fail_msg("byte %zu of %zu is %d, not %d", i, size, block[i], value);
}

static void blocks_are_aligned_zeroed_and_apart(void **state)
{
    (void)state;
    fx_arena arena = {0};
    for (uint64_t round = 0; round < 3; round++) {
        uint8_t *blocks[BLOCKS];
        size_t sizes[BLOCKS], total = 0;
        uint64_t seed = round;
        for (int i = 0; i < BLOCKS; i++) {
            total += sizes[i] = random_size(&seed);
            blocks[i] = fx_arena_alloc(&arena, sizes[i], 1);
            assert_non_null(blocks[i]);
            assert_int_equal((uintptr_t)blocks[i] % (sizes[i] >= 64 ? 64 : 16), 0);
            assert_filled(blocks[i], sizes[i], 0);
            memset(blocks[i], i | 1, sizes[i]);
        }
        for (int i = 0; i < BLOCKS; i++)
            assert_filled(blocks[i], sizes[i], (uint8_t)(i | 1));
        assert_int_equal(arena.bytes, total);
        fx_arena_reset(&arena);
    }
    fx_arena_free(&arena);
}

static void the_same_requests_after_a_reset_get_the_same_memory(void **state)
{
    (void)state;
    fx_arena arena = {0};
    void *first[BLOCKS];
    uint64_t seed = 1;
    for (int i = 0; i < BLOCKS; i++)
        first[i] = fx_arena_alloc_raw(&arena, random_size(&seed), 1);
    fx_arena_reset(&arena);
    seed = 1;
    for (int i = 0; i < BLOCKS; i++)
        assert_ptr_equal(fx_arena_alloc_raw(&arena, random_size(&seed), 1), first[i]);
    fx_arena_free(&arena);
}

/* AddressSanitizer stops this test if the slack is missing. */
static void a_block_that_fills_its_chunk_has_slack(void **state)
{
    (void)state;
    enum { SIZE = 3 << 20 };
    fx_arena arena = {0};
    uint8_t *block = fx_arena_alloc_raw(&arena, SIZE, 1);
    memset(block + SIZE - 1, 7, 1 + FX_ARENA_SLACK);
    assert_filled(block + SIZE - 1, 1 + FX_ARENA_SLACK, 7);
    fx_arena_free(&arena);
}

static void a_size_that_wraps_fails_until_a_reset(void **state)
{
    (void)state;
    fx_arena arena = {0};
    assert_null(fx_arena_alloc(&arena, SIZE_MAX / 8 + 2, 8));
    assert_null(fx_arena_alloc(&arena, SIZE_MAX - 8, 1));
    assert_null(FX_NEW(&arena, int, -1));
    assert_non_null(FX_NEW(&arena, int, 1));
    assert_true(arena.failed);
    fx_arena_reset(&arena);
    assert_false(arena.failed);
    fx_arena_free(&arena);
}

static void a_growing_array_keeps_its_items_in_linear_memory(void **state)
{
    (void)state;
    enum { COUNT = 5000 };
    fx_arena arena = {0};
    int *items = NULL;
    for (int i = 0; i < COUNT; i++) {
        items = fx_arena_grow(&arena, items, (size_t)i, sizeof *items);
        assert_int_equal(items[i], 0);
        items[i] = i + 1;
        assert_string_equal(fx_arena_strdup(&arena, "abc"), "abc");
    }
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(items[i], i + 1);
    assert_in_range(arena.bytes, 1, COUNT * (4 * sizeof *items + sizeof "abc"));
    fx_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_are_aligned_zeroed_and_apart),
        cmocka_unit_test(the_same_requests_after_a_reset_get_the_same_memory),
        cmocka_unit_test(a_block_that_fills_its_chunk_has_slack),
        cmocka_unit_test(a_size_that_wraps_fails_until_a_reset),
        cmocka_unit_test(a_growing_array_keeps_its_items_in_linear_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
