/* Movement for a benchmark to play: a recording, or wanderers. */
#ifndef BENCH_MOTION_H
#define BENCH_MOTION_H

#include "trace/trace.h"

typedef struct motion {
    trace frames;
    uint32_t rate_hz;
    /* For each row of movement on a plane, whose positions are then x and y alone. Otherwise NULL.
     */
    double *yaws;
} motion;

/* False if there is no such file. */
bool motion_load(const char *path, uint32_t rate_hz, motion *loaded);
motion motion_wander(size_t wanderers, size_t ticks, uint64_t seed);
void motion_free(motion *moves);

#endif
