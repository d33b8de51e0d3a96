/* Some seeds play all three modes. The arena checks that a confirmed tick is the same everywhere,
 * and that no one is blamed for a desync. */
#ifndef TESTS_SWARM_MATCHES_H
#define TESTS_SWARM_MATCHES_H

#include "swarm.h"

void matches_open(swarm *self, uint64_t seed);
void matches_on_event(const swarm *self, const peer *member, const baton_event *event);
/* The host starts or ends a match, edits it, or gives a runner away. */
void matches_meddle(swarm *self, const peer *leader);
void matches_rest(const swarm *self);
/* Everyone is in the host's match if it has one, which is moving, and no prediction is off. */
bool matches_are_level(const swarm *self);

#endif
