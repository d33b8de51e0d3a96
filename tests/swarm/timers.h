/* Timers carry over a takeover: in any world, one that was set fires once, or is still to. */
#ifndef TESTS_SWARM_TIMERS_H
#define TESTS_SWARM_TIMERS_H

#include "swarm.h"

void timers_set(swarm *self, const peer *leader);
void timers_on_fired(const peer *leader, const char *name);
void timers_check(const swarm *self, const peer *leader);

#endif
