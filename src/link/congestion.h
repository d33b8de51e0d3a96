/* How fast to send. The model is the path's bandwidth and its least round trip, after BBR
 * (Cardwell and others, 2016). Loss plays no part in it, so random loss does not slow a link. */
#ifndef BT_LINK_CONGESTION_H
#define BT_LINK_CONGESTION_H

#include <baton/core.h>

enum {
    BT_RATE_ROUNDS = 10
};

/* What had been delivered when a packet left. Its ack turns this into a rate. */
typedef struct bt_delivery {
    uint64_t bytes, at_us;
} bt_delivery;

typedef struct bt_congestion {
    bt_delivery delivered;
    uint64_t round_end_bytes;       /* A round ends with the ack of a packet sent after it began. */
    uint64_t rates[BT_RATE_ROUNDS]; /* The best of each recent round, in bytes a second. */
    size_t rate_at;
    uint64_t least_round_trip_us;
    uint64_t ack_gap_us; /* Acks come in bunches, a frame apart. */

    bool cruising;         /* The bandwidth has been found. */
    uint64_t plateau_rate; /* Until then: the rate that is to be beaten. */
    unsigned phase, rounds_in_phase;

    bool backlogged; /* The last flush left data that the window or the pace held back. */
    uint64_t backlogged_us;
    int64_t credit_bytes;
    uint64_t credited_us;
    uint64_t cap_bytes_per_s;
} bt_congestion;

/* Forgets the path. Packets that are in flight may still be acknowledged. */
void bt_congestion_restart(bt_congestion *congestion, uint64_t round_trip_us);

/* Keeps the pace, and the rate that is reported, to a limit that a relay has set. 0 is none. */
void bt_congestion_set_cap(bt_congestion *congestion, uint64_t bytes_per_s);

/* Each flush is a begin, any sends, and an end. */
void bt_congestion_begin_flush(bt_congestion *congestion, uint64_t now_us);
bt_delivery bt_congestion_sent(bt_congestion *congestion, size_t bytes, size_t in_flight_bytes,
                               uint64_t now_us);
void bt_congestion_end_flush(bt_congestion *congestion, bool backlogged, uint64_t now_us);
/* When another packet may go: 0 for now, UINT64_MAX for not before an ack. */
uint64_t bt_congestion_clear_us(const bt_congestion *congestion, size_t in_flight_bytes);

/* An ack that covered `bytes` more. `then` and `backlogged` are from its newest packet's flush. */
typedef struct bt_delivery_report {
    size_t bytes, in_flight_bytes;
    bt_delivery then;
    bool backlogged;
    uint64_t least_round_trip_us;
} bt_delivery_report;

void bt_congestion_acked(bt_congestion *congestion, const bt_delivery_report *report,
                         uint64_t now_us);

/* What the path is thought to carry. While it has not been filled, more than it has carried. */
uint64_t bt_congestion_rate_bytes_per_s(const bt_congestion *congestion);

#endif
