/* Whatever happens to the party, a transfer ends once at each end that knows of it, and what is
 * delivered is what was sent. */
#ifndef TESTS_SWARM_TRANSFERS_H
#define TESTS_SWARM_TRANSFERS_H

#include "swarm.h"

/* Offers one to the host or, from a host, to one of its players. */
void transfers_offer(swarm *self, const peer *from);
void transfers_on_event(swarm *self, const peer *at, const baton_event *event);
bool transfers_have_ended(swarm *self);

#endif
