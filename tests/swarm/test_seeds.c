/* A few hundred seeds of the swarm. `./dev soak` runs more. */
#include "swarm.h"

#include <inttypes.h>

static uint64_t last_seed;

static int name_the_seed(void **state) {
    (void)state;
    print_message("the last seed run was %" PRIu64 "\n", last_seed);
    return 0;
}

TEST(fresh_seeds_keep_every_promise) {
    swarm_tally tally = {0};
    for (last_seed = 0; last_seed < 300; last_seed++) swarm_run(last_seed, &tally);
    assert_true(tally.takeovers > tally.seeds / 2);
    assert_true(tally.yields > 0);
    assert_true(tally.agreed_ticks > 1000);
    assert_true(tally.witnessed > 0);
    assert_true(tally.withheld > 1000 && tally.joints_seen > 1000);
    assert_true(tally.copies_loaded > 300 && tally.committed > 300);
    assert_true(tally.mixed > 0);
}

TEST(seeds_that_once_failed_keep_every_promise) {
    static const uint64_t plain[] = {
        51,   277,    288,    1518,   1771,   1898,   1983,   2009,   2058,   4572,  5579,  7750,
        9042, 12856,  13788,  13849,  14278,  14658,  14996,  25390,  28690,  37936, 53552, 55330,
        79,   133530, 133590, 161046, 170800, 400121, 401037, 432085, 432369, 519157};
    static const uint64_t mixed[] = {26,   167,   177,   308,   2335,  3249,
                                     9081, 10138, 11069, 59985, 105996};
    swarm_tally tally = {0};
    for (size_t i = 0; i < sizeof plain / sizeof *plain; i++)
        swarm_run(last_seed = SWARM_PLAIN + plain[i], &tally);
    for (size_t i = 0; i < sizeof mixed / sizeof *mixed; i++)
        swarm_run(last_seed = mixed[i], &tally);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(fresh_seeds_keep_every_promise, name_the_seed),
        cmocka_unit_test_teardown(seeds_that_once_failed_keep_every_promise, name_the_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
