#include "tests/support/check.h"

#include "app/viewer/governor.h"

/* What each level really costs, as a share of the first. Neither is what the governor guesses. */
static const double by_pixels[DETAIL_LEVELS] = {1, 0.9, 0.5, 0.23, 0.13, 0.06, 0.035, 0.016};
static const double with_cliff[DETAIL_LEVELS] = {1, 0.2, 0.15, 0.1, 0.08, 0.06, 0.05, 0.04};

/* Returns how often the level changed. Each frame's cost is off by up to a tenth. */
static int play(governor *g, const double *shares, double best_ms, double seconds)
{
    int changes = 0;
    for (int frame = 0; seconds > 0; frame++) {
        const int level = g->level;
        const double ms = best_ms * shares[level] * (0.9 + 0.02 * (frame * 7 % 11));
        governor_note(g, ms, DETAIL_LEVELS);
        changes += g->level != level;
        seconds -= (ms > 16.7 ? ms : 16.7) / 1000;
    }
    return changes;
}

static void any_machine_soon_holds_the_rate_and_stays(void **state)
{
    (void)state;
    for (int best_ms = 2; best_ms < 1500; best_ms += 1 + best_ms / 10) {
        governor g = {0};
        play(&g, by_pixels, best_ms, 20);
        assert_in_range(play(&g, by_pixels, best_ms, 600), 0, 6);
        assert_true(best_ms * by_pixels[g.level] < 1000.0 / 30);
        assert_true(g.level == 0 || best_ms * by_pixels[g.level - 1] > FRAME_BUDGET_MS / 2);
    }
}

static void a_level_that_fails_is_tried_ever_less(void **state)
{
    (void)state;
    governor g = {0};
    play(&g, with_cliff, 60, 60);
    assert_in_range(play(&g, with_cliff, 60, 600), 0, 4);
    assert_int_equal(g.level, 1);
}

static void it_recovers_when_the_scene_gets_cheap(void **state)
{
    (void)state;
    governor g = {0};
    play(&g, by_pixels, 300, 5);
    assert_true(g.level >= 5);
    play(&g, by_pixels, 10, 12);
    assert_int_equal(g.level, 0);
}

/* As when a camera circles a crowd, or a virtual machine shares its core. */
static void a_cost_that_swings_is_soon_not_followed(void **state)
{
    (void)state;
    for (int seconds = 1; seconds <= 6; seconds++) {
        for (int best_ms = 20; best_ms < 400; best_ms += best_ms / 4) {
            governor g = {0};
            int changes = 0;
            for (int swing = 0; swing * seconds < 360; swing++) {
                int now = play(&g, by_pixels, best_ms * (swing % 2 ? 2.2 : 1), seconds);
                changes += swing >= 16 && swing * seconds >= 30 ? now : 0;
            }
            assert_in_range(changes, 0, 2);
        }
    }
}

static void only_lasting_slowness_at_the_last_level_is_too_much(void **state)
{
    (void)state;
    governor g = {0};
    play(&g, by_pixels, 1500, 20);
    assert_false(governor_is_overwhelmed(&g));
    governor_note(&g, 60000, DETAIL_LEVELS);
    assert_false(governor_is_overwhelmed(&g));
    play(&g, by_pixels, 1500, 1);
    play(&g, by_pixels, 4000, 2);
    assert_false(governor_is_overwhelmed(&g));
    play(&g, by_pixels, 4000, 2);
    assert_true(governor_is_overwhelmed(&g));
}

static void stalls_count_for_nothing_but_uneven_slowness_does(void **state)
{
    (void)state;
    governor g = {0};
    for (int frame = 1; frame < 1000; frame++)
        governor_note(&g, frame % 50 ? 15 : 900, DETAIL_LEVELS);
    assert_int_equal(g.level, 0);
    for (int frame = 0; frame < 60; frame++)
        governor_note(&g, frame % 3 ? 50 : 20, 2);
    assert_int_equal(g.level, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_machine_soon_holds_the_rate_and_stays),
        cmocka_unit_test(a_level_that_fails_is_tried_ever_less),
        cmocka_unit_test(it_recovers_when_the_scene_gets_cheap),
        cmocka_unit_test(a_cost_that_swings_is_soon_not_followed),
        cmocka_unit_test(only_lasting_slowness_at_the_last_level_is_too_much),
        cmocka_unit_test(stalls_count_for_nothing_but_uneven_slowness_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
