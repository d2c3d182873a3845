#include "tests/asm/operations.h"
#include "tests/support/check.h"

enum { ROUNDS = 400 };

typedef struct instance {
    const char *name;
    int (*apply)(const operands *in, result *results);
    bool is_available;
} instance;

/* Half are the values at which instructions saturate or wrap, and the rest of every magnitude. */
static uint32_t random_lane(uint64_t *seed, int width)
{
    uint32_t sign = 1u << (width - 1), bits = (uint32_t)seeded_bits(seed);
    const uint32_t edges[] = {0,        1,      ~0u,    sign,       sign - 1,
                              sign + 1, 0x8000, 0x7fff, 0x80008000, ~0x8000u};
    if (seeded_below(seed, 2))
        return edges[seeded_below(seed, sizeof edges / sizeof *edges)];
    return (uint32_t)((int32_t)bits >> seeded_below(seed, 32));
}

static operands random_operands(uint64_t seed)
{
    operands in = {.bits = (uint32_t)seeded_bits(&seed)};
    in.shift = seeded_below(&seed, 32);
    for (int k = 0; k < 3; k++) {
        in.factors[k] = (int32_t)random_lane(&seed, 32);
        for (int i = 0; i < LANES; i++) {
            in.shorts[k][i] = (uint16_t)random_lane(&seed, 16);
            in.words[k][i] = random_lane(&seed, 32);
            in.offsets[i] = (uint32_t)seeded_below(&seed, 256);
        }
    }
    for (int i = 0; i < 2 * LANES * ROW_BYTES; i++)
        in.bytes[i % 2][i / 2] = (int8_t)random_lane(&seed, 8);
    return in;
}

static void assert_as_scalar(const instance *isa, int round)
{
    operands in = random_operands((uint64_t)round);
    result want[MAX_RESULTS] = {0}, got[MAX_RESULTS] = {0};
    int count = fx_apply_operations_scalar(&in, want);
    assert_in_range(count, 1, MAX_RESULTS);
    assert_int_equal(isa->apply(&in, got), count);
    for (int k = 0; k < count; k++)
        for (size_t i = 0; i < sizeof want->words / sizeof *want->words; i++)
            if (got[k].words[i] != want[k].words[i])
                fail_msg("%s, seed %d: word %d of %s is %08x, not %08x", isa->name, round, (int)i,
                         want[k].name, (unsigned)got[k].words[i], (unsigned)want[k].words[i]);
}

#define INSTANCE(isa, suffix, is_available) {#isa, fx_apply_operations_##isa, is_available},

static void every_operation_gives_the_bits_of_its_scalar_definition(void **state)
{
    (void)state;
    const instance all[] = {FX_EACH_ISA(INSTANCE)};
    for (size_t i = 1; i < sizeof all / sizeof *all; i++)
        for (int round = 0; round < ROUNDS && all[i].is_available; round++)
            assert_as_scalar(&all[i], round);
}

/* MMX shares its registers with the x87, which gives NaN unless they were handed back. */
static void floating_point_works_after_a_kernel(void **state)
{
    (void)state;
    const instance all[] = {FX_EACH_ISA(INSTANCE)};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        volatile double half = 0.5;
        if (all[i].is_available)
            all[i].apply(&(operands){0}, (result[MAX_RESULTS]){0});
        assert_close(half * 3, 1.5, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operation_gives_the_bits_of_its_scalar_definition),
        cmocka_unit_test(floating_point_works_after_a_kernel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
