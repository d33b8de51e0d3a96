/* The packets that a link has sent, until their fate is known: acks, loss and probes. It tells the
 * outboxes what arrived and what did not, and feeds the models of the path. */
#ifndef BT_LINK_FLIGHT_H
#define BT_LINK_FLIGHT_H

#include "base/compiler.h"
#include "link/congestion.h"
#include "link/endpoint.h"
#include "link/meter.h"
#include "link/outbox.h"
#include "link/round_trip.h"

enum {
    BT_MAX_PACKET_SEGMENTS = 12
};

/* The segments in one packet. */
typedef struct bt_cargo {
    uint8_t count;
    uint8_t streams[BT_MAX_PACKET_SEGMENTS];
    uint64_t numbers[BT_MAX_PACKET_SEGMENTS];
} bt_cargo;

typedef struct bt_flight {
    bt_round_trip round_trip;
    bt_congestion congestion;

    bt_tape packets;        /* By number; its end is the next packet's. */
    uint64_t acked_end;     /* One past the newest packet that was acknowledged. */
    uint64_t undecided;     /* Every packet before this is acknowledged or lost. */
    size_t in_flight_bytes; /* Of undecided packets. */
    size_t carriers;        /* Those of them with segments. */
    uint64_t loss_due_us;
    uint64_t reordering_us; /* How late a packet has proved able to come; 0 if none has. */

    uint64_t probe_from_us;
    unsigned probes;        /* Since the last ack. */
    unsigned probe_packets; /* That may go out whatever the window says. */

    unsigned recent_packets, recent_losses;
    bt_meter meter;

    unsigned filled; /* A bit for each outbox that holds anything. The others need no look. */
    bt_outbox outboxes[BT_LINK_STREAMS];
} bt_flight;

void bt_flight_start(bt_flight *flight, uint64_t first_number);
void bt_flight_free(const baton_allocator *allocator, bt_flight *flight);
void bt_flight_trim(const baton_allocator *allocator, bt_flight *flight, size_t keep_bytes);

/* False if memory ran out. */
bool bt_flight_put(const baton_allocator *allocator, bt_flight *flight, unsigned stream,
                   bt_span message);
size_t bt_flight_queued_bytes(const bt_flight *flight);

/* Prefetches the oldest packet's record, which the next ack is about, and room for the next. */
void bt_flight_prefetch(const bt_flight *flight);

static inline uint64_t bt_flight_next_number(const bt_flight *flight) {
    return flight->packets.end;
}

/* Whether the peer may be too far behind to make sense of a short number. */
bool bt_flight_needs_wide_number(const bt_flight *flight);
/* Makes room to record one more packet. */
bool bt_flight_reserve(const baton_allocator *allocator, bt_flight *flight);
void bt_flight_sent(const baton_allocator *allocator, bt_flight *flight, size_t bytes, bool prompt,
                    const bt_cargo *cargo, uint64_t now_us);

/* Takes the ack of the peer's newest packet. False if it names a packet that was never sent. */
bool bt_flight_take_ack(bt_flight *flight, const bt_header *header, bt_span long_ack,
                        uint64_t now_us);
void bt_flight_run_timers(bt_flight *flight, uint64_t now_us);
/* When another packet of segments may go: 0 for now, UINT64_MAX for not before an ack. */
uint64_t bt_flight_clear_us(const bt_flight *flight);
uint64_t bt_flight_due_us(const bt_flight *flight);

/* The share of recent packets that were lost. */
double bt_flight_loss(const bt_flight *flight);
/* How many spare copies a small segment needs at the measured loss. */
unsigned bt_flight_spares(const bt_flight *flight);

#endif
