/* Random numbers and elementary functions that are the same on every platform. */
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

/* As the C library's functions of the same names, special cases included, except that these give
 * the same bits wherever a double is IEEE 754's and rounds to nearest, and never set errno. A NaN
 * result is always the same NaN. Angles are in radians. */
BATON_API double baton_sin(double angle);
BATON_API double baton_cos(double angle);
BATON_API double baton_tan(double angle);
BATON_API double baton_asin(double x);
BATON_API double baton_acos(double x);
BATON_API double baton_atan2(double y, double x);
BATON_API double baton_exp(double x);
/* These are exact where a double can hold the answer, as for log10(1000) and pow(10, 3). */
BATON_API double baton_log(double x);
BATON_API double baton_log2(double x);
BATON_API double baton_log10(double x);
BATON_API double baton_pow(double base, double exponent);

#ifdef __cplusplus
}
#endif
#endif
