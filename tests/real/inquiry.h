/* The questions that a test asks of a troupe. Those that are away are left out of each. */
#ifndef TESTS_REAL_INQUIRY_H
#define TESTS_REAL_INQUIRY_H

#include "real/troupe.h"

/* Starts this many on loopback, and awaits order. */
void gather(troupe *all, size_t count);
/* Waits until all play under one host, in a line of just themselves that is as full as it can be,
 * and each has had a further order confirmed there. */
void await_order(troupe *all);

/* As the first peer that is not away has last told it. */
peer *host_of(troupe *all);
peer *first_heir_of(troupe *all);

/* Ends the story. Every peer still has its first seat and has had every answer, and all show the
 * same ledgers. In those no order ran twice, and each ran as its sender was told, even if that
 * sender is dead. Then each peer exits cleanly. */
void assert_nothing_confirmed_is_lost(troupe *all);

#endif
