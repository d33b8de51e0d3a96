/* The host's end of one stream of frames: to a player's view, or to an heir's mirror.
 *
 * A frame is applied whole or not at all. It is the difference from what the receiver has
 * acknowledged, so a lost frame needs no repair. */
#ifndef BT_REPLICATE_SENDER_H
#define BT_REPLICATE_SENDER_H

#include "base/reader.h"
#include "base/writer.h"

#include <baton/world.h>

typedef struct bt_sender bt_sender;

typedef struct bt_sender_config {
    baton_world *world;
    const baton_allocator *allocator; /* Outlives the sender. */
    bool mirror;                      /* Everything, in whole ticks, whatever the budget. */
    baton_player viewer;
    double interest_radius; /* 0 for everything. */
    /* Numbers go on from the link's previous stream, so that its stragglers are told apart. */
    uint64_t first_number;
    size_t max_unreliable_bytes; /* A larger frame goes reliably. */
} bt_sender_config;

typedef enum bt_delivery {
    BT_DELIVER_NOTHING, /* Too many frames are unacknowledged. */
    BT_DELIVER_UNRELIABLY,
    /* It must arrive, in order: a stream's first frame, a large one, and those that follow until
     * it is acknowledged. */
    BT_DELIVER_RELIABLY
} bt_delivery;

baton_result bt_sender_create(const bt_sender_config *config, bt_sender **sender);
void bt_sender_destroy(bt_sender *sender);

/* Notes what changed in the world. Every sender must do so before bt_world_forget_despawns,
 * whether or not it writes a frame. After an error (MEMORY) from this or from bt_sender_write,
 * the stream must start again. */
baton_result bt_sender_observe(bt_sender *sender);
/* Appends the frame for the end of `tick`, which is above any before it, as last observed. What
 * does not fit in about `budget_bytes` waits, and nothing waits for ever. Records and own types
 * never wait. */
baton_result bt_sender_write(bt_sender *sender, uint64_t tick, size_t budget_bytes,
                             bt_writer *frame, bt_delivery *delivery);
/* Fails the reader, and changes nothing, if the acknowledgement is malformed or impossible. An old
 * one, or one for an earlier stream, is ignored. Errors: MEMORY, as above. */
baton_result bt_sender_read_ack(bt_sender *sender, bt_reader *reader);

/* The tick of the newest frame that was acknowledged, or 0. */
uint64_t bt_sender_acknowledged_tick(const bt_sender *sender);
uint64_t bt_sender_next_number(const bt_sender *sender);
/* What bt_receiver_checksum gives once the receiver has caught up. */
uint64_t bt_sender_checksum(bt_sender *sender);

#endif
