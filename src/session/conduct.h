/* A machine that sends too much, or a member that takes nothing in, is slowed and then dropped. */
#ifndef BT_SESSION_CONDUCT_H
#define BT_SESSION_CONDUCT_H

#include "link/endpoint.h"

#include <baton/session.h>

/* Two token buckets, each as the time at which it will be full. All zero is full. */
typedef struct bt_chatter {
    uint64_t allowed_us; /* For a link's messages, */
    uint64_t excess_us;  /* and for those that the first had no room for. */
} bt_chatter;

/* How a member is taking in its view. All zero is a fresh start. */
typedef struct bt_uptake {
    uint64_t checked_us;
    uint64_t acknowledged_tick, next_frame; /* When it last made headway. */
    size_t backlog_bytes;
    uint64_t stuck_us;
    uint64_t stuck_awake_us; /* The part of that since it last pulsed. */
} bt_uptake;

struct bt_caller;

/* Counts a message. False if it is to be ignored, and then the caller may be gone. */
bool bt_conduct_admit(baton_session *session, struct bt_caller *caller, bool reliable);
/* On the host: drops the members that have long acknowledged nothing. */
void bt_conduct_step(baton_session *session);

#endif
