/* A made-up recording of people who cross a corridor in both directions. */
#ifndef DEMO_CROWD_H
#define DEMO_CROWD_H

#include "trace/trace.h"

/* It lasts STORY_SECONDS, with `walkers` in every frame. The caller frees it, even on failure. */
bool crowd_generate(size_t walkers, uint32_t rate_hz, uint64_t seed, trace *crowd, problem *why);

#endif
