/* The round-trip estimate. It leaves out the time that the peer held an ack, but not the time
 * that a datagram waited for either end's next frame, which no one can see. */
#ifndef BT_LINK_ROUND_TRIP_H
#define BT_LINK_ROUND_TRIP_H

#include <baton/core.h>

typedef struct bt_round_trip {
    uint64_t smoothed_us, deviation_us;
    uint64_t ack_delay_us; /* The longest that the peer has lately held a prompt ack. */
    bool measured;
} bt_round_trip;

/* The guess stands until the first sample. */
void bt_round_trip_start(bt_round_trip *trip, uint64_t guess_us);
void bt_round_trip_sample(bt_round_trip *trip, uint64_t sample_us);
void bt_round_trip_note_ack_delay(bt_round_trip *trip, uint64_t delay_us);
/* How long after a prompt packet its ack is overdue. */
uint64_t bt_round_trip_overdue_us(const bt_round_trip *trip);

#endif
