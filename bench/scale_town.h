/* A dedicated host and its viewers in a square of evenly spread things, of which a tenth wander. */
#ifndef BENCH_SCALE_TOWN_H
#define BENCH_SCALE_TOWN_H

#include <baton/baton.h>

#include "party.h"
#include "scale_meter.h"
#include "wander.h"

enum {
    TOWN_RADIUS_M = 100,
    TOWN_SEEN = 500, /* Things within that radius. */
    TOWN_TICK_US = 1000000 / WANDER_RATE_HZ
};

typedef struct town_plan {
    size_t viewers, things;
    size_t outlying; /* More that rest, far from everyone. */
    bool sees_all;   /* There is no radius. */
    bool heir;       /* A standby joins too. */
    uint32_t round_trip_ms;
} town_plan;

typedef struct town_walker {
    baton_entity entity;
    wanderer body;
} town_walker;

typedef struct town {
    town_plan plan;
    party group;
    baton_session_config config;
    baton_type type;
    baton_field position, yaw;
    baton_random random;
    town_walker *walkers; /* The wanderers, and then an avatar for each player that has joined. */
    size_t walker_count;
    bool still;
    baton_session *host;
    meter *gauge;
    size_t steps;
    double receive_ms, send_ms; /* The host's processor time in the last step. */
    double send_wall_ms;
} town;

double town_side_m(size_t things);

/* Returns once the viewers are in, with room for one more. */
town *town_found(const town_plan *plan);
void town_raze(town *place);
baton_session *town_admit(town *place, baton_member_kind kind);

/* Sends everyone home, and starts a host that will live through the same steps again, alone. */
void town_rewind(town *place);

/* A frame on each machine, host first; then `elapsed_us` passes. */
void town_step(town *place, uint64_t elapsed_us);
/* Stops the walking, and gives up unless each viewer comes to have just what it should. Returns how
 * many things that is, on average. */
double town_check(town *place);

#endif
