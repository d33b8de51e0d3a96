/* A banned player is in no world that holds the ban, and a ban that was confirmed is never lost. */
#ifndef TESTS_SWARM_BANS_H
#define TESTS_SWARM_BANS_H

#include "swarm.h"

void bans_impose(swarm *self, const peer *leader, const peer *victim);
void bans_on_event(swarm *self, const peer *at, const baton_event *event);
void bans_after_frame(const peer *leader);
/* `inherited` is whether the leader answers for every lineage, and not only for its own. */
void bans_check(const swarm *self, const peer *leader, bool inherited);

#endif
