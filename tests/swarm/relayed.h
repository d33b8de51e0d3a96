/* What a seed does differently when its party has a relay. Without one, each call here does what a
 * party with no relay needs. */
#ifndef TESTS_SWARM_RELAYED_H
#define TESTS_SWARM_RELAYED_H

#include "swarm.h"

peer *relayed_add_machine(swarm *self);
/* With a relay, it waits for the code. */
void relayed_host(swarm *self, peer *first);
/* By the code that `friend` has, or else at its address. */
void relayed_join(swarm *self, peer *joiner, const peer *friend);

/* Whether this host's relay has told it that it holds a code. */
bool relayed_holds_code(const peer *leader);
/* Whether two members have been given the same code, and can reach the relay. */
bool relayed_share_code(const swarm *self, const peer *one, const peer *other);
/* Every host that has a code holds it, or shares it with the one host that does. */
bool relayed_codes_are_held(const swarm *self);

#endif
