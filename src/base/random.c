/* SplitMix64 (Steele, Lea and Flood, 2014): a counter passed through a mixing function. */
#include "base/numbers.h"

#include <baton/maths.h>

void baton_random_seed(baton_random *random, uint64_t seed) {
    if (random) random->state = bt_mix(seed);
}

uint64_t baton_random_next(baton_random *random) {
    if (!random) return 0;
    random->state += UINT64_C(0x9E3779B97F4A7C15);
    return bt_mix(random->state);
}

uint64_t baton_random_below(baton_random *random, uint64_t bound) {
    if (!random || bound == 0) return 0;
    /* Values below 2^64 mod `bound` would favour the low results. */
    uint64_t uneven = (0 - bound) % bound;
    uint64_t value = baton_random_next(random);
    while (value < uneven) value = baton_random_next(random);
    return value % bound;
}

double baton_random_unit(baton_random *random) {
    return (double)(baton_random_next(random) >> 11) * 0x1p-53;
}
