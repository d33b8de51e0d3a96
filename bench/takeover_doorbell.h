/* A transport that can say whether a datagram is waiting. That is what ends a real baton_wait, and
 * the simulator's own wait returns at once. */
#ifndef BENCH_TAKEOVER_DOORBELL_H
#define BENCH_TAKEOVER_DOORBELL_H

#include <baton/transport.h>

typedef struct doorbell {
    baton_transport *inner;
    baton_datagram first;
    bool has_first;
} doorbell;

/* The new transport owns `inner`. `bell` must outlive it, and stay where it is. */
baton_transport *doorbell_fit(doorbell *bell, baton_transport *inner);
bool doorbell_is_ringing(doorbell *bell);

#endif
