/* How fast to send. The signs of a full path are a queue and a rate that has stopped rising, so
 * random loss does not slow a link. */
#ifndef BT_LINK_CONGESTION_H
#define BT_LINK_CONGESTION_H

#include "link/pacer.h"
#include "link/pipe.h"

typedef enum bt_gait {
    BT_SEARCHING, /* No limit is known. */
    BT_QUEUEING,  /* A queue stands, or lately did, and the window keeps it short. */
    BT_RESTING,   /* At half the window, so that the path can be timed empty. */
    /* With no queue to steer by, these three take turns: at, above and below the bandwidth. */
    BT_CRUISING,
    BT_PROBING,
    BT_DRAINING
} bt_gait;

typedef struct bt_congestion {
    bt_pipe pipe;
    bt_pacer pacer;
    uint64_t window_bytes; /* As steered. A search or a rest uses another. */
    uint64_t cap_bytes_per_s;

    bt_gait gait;
    unsigned rounds;       /* Since the gait began, or last showed its worth. */
    uint64_t rate_to_beat; /* By a search or a probe. */
    uint64_t rested_us;    /* When the last rest began. */
    uint64_t tried_us;     /* When the bandwidth was last in use. */
    bool backlogged;       /* The last flush left data that the window or the pace held back. */
    bool pressed;          /* In this round, more was offered than the path took. */
} bt_congestion;

/* Forgets the path. Packets that are in flight may still be acknowledged. */
void bt_congestion_restart(bt_congestion *congestion, uint64_t round_trip_us);
/* Keeps the pace, and the rate that is reported, to a limit that a relay has set. 0 is none. */
void bt_congestion_set_cap(bt_congestion *congestion, uint64_t bytes_per_s);

void bt_congestion_begin_flush(bt_congestion *congestion, uint64_t now_us);
void bt_congestion_end_flush(bt_congestion *congestion, bool backlogged);
/* When another packet may go: 0 for now, UINT64_MAX for not before an ack. */
uint64_t bt_congestion_clear_us(const bt_congestion *congestion, size_t in_flight_bytes);

/* An ack that covered `bytes` more. `then` and `backlogged` are from its newest packet's flush. */
typedef struct bt_delivery_report {
    size_t bytes, in_flight_bytes;
    bt_delivered then;
    bool backlogged;
    double loss;
} bt_delivery_report;

void bt_congestion_acked(bt_congestion *congestion, const bt_delivery_report *report,
                         uint64_t now_us);

/* How much to offer now. While no queue stands it is at times above the bandwidth, so that a sender
 * that keeps to it still finds room. It falls to a trickle while acks are overdue. */
uint64_t bt_congestion_rate_bytes_per_s(const bt_congestion *congestion, size_t in_flight_bytes);

#endif
