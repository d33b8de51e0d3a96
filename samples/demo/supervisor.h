/* Running the story with a real process for each actor. */
#ifndef DEMO_SUPERVISOR_H
#define DEMO_SUPERVISOR_H

#include <baton/impair.h>

#include "demo/director.h"

/* Narrates to `out`, and returns once the story is over and every process has gone. What happened
 * is then in the director's tally. `impairment` may be NULL. */
void supervise(director *show, const baton_impairment *impairment, FILE *out);

#endif
