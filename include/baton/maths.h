/* Random numbers that are the same on every platform. */
#ifndef BATON_MATHS_H
#define BATON_MATHS_H

#include <baton/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A seeded generator for games and tests, never for keys. Its sequence will not change. */
typedef struct baton_random {
    uint64_t state;
} baton_random;

BATON_API void baton_random_seed(baton_random *random, uint64_t seed);
BATON_API uint64_t baton_random_next(baton_random *random);
/* Evenly from 0 to `bound` - 1; 0 for a `bound` of 0. */
BATON_API uint64_t baton_random_below(baton_random *random, uint64_t bound);
/* Evenly in [0, 1). */
BATON_API double baton_random_unit(baton_random *random);

#ifdef __cplusplus
}
#endif
#endif
