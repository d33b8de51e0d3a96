/* What acks have shown of a path: how much it carries, how long it takes when empty, and whether
 * a queue stands in it. */
#ifndef BT_LINK_PIPE_H
#define BT_LINK_PIPE_H

#include <baton/core.h>

enum {
    BT_RATE_ROUNDS = 10,
    BT_RECENT_TRIPS = 3,
    BT_SHORTEST_ROUND_US = 1000,
    BT_LONGEST_FRAME_US = 64000
};

/* What had been delivered when a packet left. Its ack turns this into a rate. */
typedef struct bt_delivered {
    uint64_t bytes, at_us;
} bt_delivered;

typedef struct bt_pipe {
    bt_delivered delivered;
    uint64_t round_end_bytes;       /* A round ends with the ack of a packet sent after it began. */
    uint64_t rates[BT_RATE_ROUNDS]; /* The best of each recent round, in bytes a second. */
    size_t rate_at;
    uint64_t bandwidth, latest_rate; /* The best of those, and the newest sample. */

    uint64_t empty_trips_us[2]; /* The least round trip of this period, and of the last. */
    uint64_t period_end_us;
    uint64_t empty_at_us; /* When a round trip was last about that short. */
    uint64_t recent_trips_us[BT_RECENT_TRIPS];
    size_t trip_at;
    uint64_t ack_gap_us; /* Acks come in bunches, a frame apart. */
} bt_pipe;

/* Forgets the path. Packets that are in flight may still be acknowledged. */
void bt_pipe_restart(bt_pipe *pipe, uint64_t round_trip_us);

/* To be kept with a packet that leaves now. `idle` is whether no other is on its way. */
bt_delivered bt_pipe_mark(bt_pipe *pipe, bool idle, uint64_t now_us);
void bt_pipe_note_round_trip(bt_pipe *pipe, uint64_t sample_us, uint64_t now_us);
/* An ack has covered `bytes` more, and `then` is its newest packet's mark. True if a round ends. */
bool bt_pipe_note_delivery(bt_pipe *pipe, size_t bytes, bt_delivered then, uint64_t now_us);
/* Lets the oldest round's rate go. Only a round that tried the path's limit should. */
void bt_pipe_age(bt_pipe *pipe);

/* From a packet to its ack with no queue, the wait for a frame included. */
uint64_t bt_pipe_round_us(const bt_pipe *pipe);
/* How much longer than that it takes now. */
uint64_t bt_pipe_queue_us(const bt_pipe *pipe);
/* 0 until the path has been timed. */
uint64_t bt_pipe_latest_trip_us(const bt_pipe *pipe);

#endif
