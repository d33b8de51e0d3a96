/* Runs the swarm for as long as one likes. */
#include "swarm/batch.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    BATCH_SEEDS = 1000
};

static uint64_t only_seed;

TEST(the_seed_keeps_every_promise) {
    swarm_run(only_seed, &(swarm_tally){0});
}

static bool parse(const char *text, uint64_t *number) {
    char *end;
    *number = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end && *number < UINT64_MAX / 2;
}

static int soak(uint64_t first, uint64_t count) {
    swarm_tally tally = {0};
    uint64_t failures = 0;
    for (uint64_t seed = first, end = first + count; seed < end;) {
        uint64_t batch_end = end - seed > BATCH_SEEDS ? seed + BATCH_SEEDS : end;
        seed = batch_run(seed, batch_end, &tally);
        if (seed < batch_end) {
            printf("seed %" PRIu64 " failed; replay it with: BATON_TRACE=1 ./dev soak 1 %" PRIu64
                   "\n",
                   seed, seed);
            failures++;
            seed++;
        }
        if (seed != batch_end) continue;
        printf("%" PRIu64 " passed, %" PRIu64 " failed: %" PRIu64
               " changes of host or side, %" PRIu64 " by the witness's vote, %" PRIu64
               " seeds adrift, %" PRIu64 " yields, %" PRIu64 " requests confirmed\n",
               tally.seeds, failures, tally.takeovers, tally.witnessed, tally.drifts, tally.yields,
               tally.confirmed);
    }
    return failures ? 1 : 0;
}

int main(int argc, char **argv) {
    uint64_t count = 10000;
    uint64_t first = 0;
    if (argc > 3 || (argc > 1 && !parse(argv[1], &count)) ||
        (argc > 2 && !parse(argv[2], &first))) {
        (void)fprintf(stderr,
                      "usage: ./dev soak [SEEDS [FIRST]]\n"
                      "Runs 10,000 seeds from 0 by default. One seed alone says why it fails.\n");
        return 2;
    }
    if (count != 1) return soak(first, count);
    only_seed = first;
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_seed_keeps_every_promise)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
