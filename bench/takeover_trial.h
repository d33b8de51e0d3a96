/* One seeded takeover on the simulator, with default settings. Every player makes requests
 * throughout, and each machine runs a frame when baton_wait would return. */
#ifndef BENCH_TAKEOVER_TRIAL_H
#define BENCH_TAKEOVER_TRIAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    TRIAL_MAX_PLAYERS = 16,
    TRIAL_ROUND_TRIP_MS = 100,
    TRIAL_LOSS_PERCENT = 5 /* Each way. */
};

typedef struct trial_plan {
    size_t players, entities;
    bool on_purpose; /* The host leaves. Otherwise it crashes. */
    uint64_t seed;
} trial_plan;

typedef struct trial_result {
    /* For each survivor, from its last state from the old host: until its first from the new, and
     * until it showed all of a tick that the new host had played. */
    double pause_ms[TRIAL_MAX_PLAYERS - 1], whole_ms[TRIAL_MAX_PLAYERS - 1];
    double lost_ms;      /* Played by the old host, and not in the world that the new began with. */
    double seen_lost_ms; /* The most that a survivor was told it had seen and lost. */
    double tick_ms, send_ms;
    int64_t confirmed, confirmed_lost; /* Requests. */
} trial_result;

/* Gives up, naming the plan, if the survivors do not end with one host, whole views, and every
 * request of theirs confirmed. */
trial_result trial_run(const trial_plan *plan);

#endif
