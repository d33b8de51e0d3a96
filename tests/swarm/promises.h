/* Succession's seven promises, as checks. The game of session/market.h checks some by itself: that
 * a host starts from a whole tick, that no request runs twice in one world, that no id is used
 * again, and that no tick number runs backward. */
#ifndef TESTS_SWARM_PROMISES_H
#define TESTS_SWARM_PROMISES_H

#include "swarm.h"

void promises_after_frame(peer *self);
bool promises_on_event(peer *self, const baton_event *event);
/* Between frames, and after every fault. */
void promises_note_deaths(swarm *self);

/* NULL if every live member plays, under one host for each lineage, and has no request open. */
const char *promises_find_unsettled(swarm *self);
bool promises_views_agree(swarm *self);
void promises_check_outcomes(swarm *self);

#endif
