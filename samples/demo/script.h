/* The demo's story: who is in it, how long it lasts, and when things happen.
 *
 * Its clock is the count of ticks played, which lives in the world, and so stops in a takeover.
 */
#ifndef DEMO_SCRIPT_H
#define DEMO_SCRIPT_H

#include "trace/trace.h"

enum {
    ACTORS = 4, /* Numbered from 0. The first hosts, and the last joins late. */
    LATE_ACTOR = ACTORS - 1,
    KILLS = 2,
    STARTING_COINS = 100,
    MAX_TRADES = 320, /* From one actor. */
    STORY_SECONDS = 12
};

typedef struct script {
    const trace *crowd; /* One frame is played in each tick. */
    uint64_t seed;
    uint32_t rate_hz;
    int64_t ticks; /* Those of the crowd, or more if that would be too short for the story. */
    int64_t late_join_tick;
    int64_t kill_ticks[KILLS];
    uint64_t trade_interval_us;
} script;

/* A `rate_hz` of 0 asks for the rate at which the crowd lasts about STORY_SECONDS. */
script script_write(const trace *crowd, uint32_t rate_hz, uint64_t seed);

const char *actor_name(size_t actor);

#endif
