/* A sender and a receiver, and a network between them that counts time in sends. */
#ifndef TESTS_REPLICATE_STREAM_H
#define TESTS_REPLICATE_STREAM_H

#include "base/memory.h"
#include "game.h"
#include "replicate/receiver.h"
#include "replicate/sender.h"
#include "replicate/survey.h"

typedef struct packet {
    uint8_t *data;
    size_t length;
    uint64_t due;
    enum {
        UNRELIABLE_FRAME,
        RELIABLE_FRAME,
        ACK
    } kind;
} packet;

typedef struct weather {
    unsigned delay, jitter; /* Each way. */
    double loss, duplication;
    bool instant_acks;
} weather;

typedef struct stream_config {
    baton_world *world;
    const baton_allocator *allocator;
    bool mirror, resumes;
    baton_player viewer;
    double interest_radius;
    uint64_t first_number;
    size_t max_unreliable_bytes;
    /* NULL for the stream's own. Otherwise the caller shares them out, and updates the survey. */
    bt_survey *survey;
    struct bt_draft *draft;
} stream_config;

/* Set what is above the blank line, and then call stream_open. */
typedef struct stream {
    stream_config config; /* Its `world`, `viewer`, and any other that is not the default. */
    size_t budget_bytes;  /* 0 for no limit. */
    weather weather;
    baton_world *view; /* Made if NULL. The stream destroys it. */
    void (*on_applied)(struct stream *, const bt_frame_report *);
    void *context;

    baton_allocator libc;
    bt_survey survey;
    struct bt_draft *draft;
    bt_sender *sender;
    bt_receiver *receiver;
    baton_random random;
    BT_ARRAY(packet) in_flight;
    uint64_t now, reliable_due;
    bt_writer frame; /* The newest that was written, */
    bt_delivery delivery;
    bt_frame_report report; /* and the newest that was applied. */
    size_t sent_bytes;
} stream;

void stream_open(stream *link);
void stream_close(stream *link);
/* A new stream on the same link, with the old one's unreliable packets still on their way. */
void stream_restart(stream *link);

/* The sending end alone, for a test that expects it to fail. */
baton_result stream_create_sender(stream *link);
void stream_destroy_sender(stream *link);

/* A round of the survey in which no frame is written. */
void stream_observe(stream *link);
/* Writes a frame, and no more. */
void stream_write(stream *link, uint64_t tick);
/* Hands the newest frame to the receiver, or the receiver's acknowledgement to the sender. */
bt_frame_report stream_deliver(stream *link);
void stream_acknowledge(stream *link);
/* One send over the network. */
void stream_step(stream *link, uint64_t tick);

/* A stream to the game's first player that has joined, on a perfect network. */
void stream_join(stream *link, game *played);
/* Ends the game's tick and takes a step, `count` times. */
void run(stream *link, game *played, unsigned count);
/* Ends the game's tick and writes its frame. */
void write_next(stream *link, game *played);
void assert_caught_up(stream *link);

#endif
