/* The simulator's datagrams: a pool of them, and a schedule of those in flight. */
#ifndef BT_DRIVER_FLIGHTS_H
#define BT_DRIVER_FLIGHTS_H

#include "base/memory.h"

#include <baton/sim.h>

typedef struct bt_flight {
    struct bt_flight *next; /* In the pool, or in a socket buffer. */
    baton_machine from;     /* 0 if nothing on the way applies to it. */
    bool crossed_downlink;
    baton_datagram datagram; /* As its receiver sees it. */
} bt_flight;

typedef struct bt_arrival {
    uint64_t time_us;
    uint64_t order; /* Breaks ties, first come first served. */
    bt_flight *flight;
} bt_arrival;

/* Zero all but the allocator and the limit. */
typedef struct bt_flights {
    const baton_allocator *allocator;
    size_t limit;
    size_t made;
    bt_flight *spare;
    BT_ARRAY(bt_arrival) heap; /* Has room for every flight made, so scheduling never fails. */
    uint64_t next_order;
} bt_flights;

/* Every flight must be spare or scheduled. */
void bt_flights_free(bt_flights *flights);

/* A flight that carries what was `sent`, with its two addresses exchanged; or NULL, at the limit
 * or out of memory. */
bt_flight *bt_flights_take(bt_flights *flights, const baton_datagram *sent);
void bt_flights_give_back(bt_flights *flights, bt_flight *flight);

void bt_flights_schedule(bt_flights *flights, bt_flight *flight, uint64_t time_us);
/* UINT64_MAX if nothing is scheduled. */
uint64_t bt_flights_next_us(const bt_flights *flights);
/* Takes the earliest flight off the schedule, which must have one. */
bt_flight *bt_flights_pop(bt_flights *flights);

#endif
