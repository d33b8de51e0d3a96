/* One machine in the story. It trades, plays the crowd whenever it is host, and reports what it
 * sees. It knows only its transport, so it runs in a process or in the simulator alike. */
#ifndef DEMO_ACTOR_H
#define DEMO_ACTOR_H

#include <baton/maths.h>

#include "demo/report.h"

typedef struct actor {
    /* Set by the caller, who leaves the rest zero. */
    size_t index;
    const script *story;
    baton_transport *transport;
    report_sink sink;

    baton_session *session;
    game rules;
    baton_random random;
    bool taking_over;             /* It has become host, and has not yet played. */
    uint64_t term, state_time_us; /* Of the newest state that it has had. */
    int64_t compared_tick;
    double worst_ever_m;
    uint64_t next_trade_us, next_audit_us;
    uint64_t requests[MAX_TRADES]; /* By trade number. */
    size_t asked, answered;
} actor;

/* Joins the session at `address`, or with NULL hosts one. These two report a fault, and are false,
 * when the actor cannot go on. */
bool actor_start(actor *self, const char *address);
bool actor_frame(actor *self);

/* Sends nothing. The transport stays the caller's. */
void actor_stop(actor *self);

#endif
